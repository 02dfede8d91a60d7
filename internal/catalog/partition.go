package catalog

import (
	"maps"
	"strings"
)

// Partition is one directory of a partitioned table. Its storage is the table's.
type Partition struct {
	Values     []string
	Location   string
	Parameters map[string]string
}

// DefaultPartitionLocation returns where a stored table's partition lives unless it says otherwise.
func (t Table) DefaultPartitionLocation(name string) string {
	return strings.TrimSuffix(t.AsDeclared().Location, "/") + "/" + name
}

// NewPartition returns a declared partition as it is first sent to a server.
func (t Table) NewPartition(name string, declared Partition) Partition {
	fresh := PartitionChange{After: &declared}.Apply(Partition{})
	// The server would put it under the table's real location, which here is a dummy.
	if fresh.Location == "" && strings.HasSuffix(t.Location, sparkPlaceholderPath) {
		fresh.Location = t.DefaultPartitionLocation(name)
	}
	return fresh
}

// PartitionChange is a planned change of one partition: Before is nil if it is added, and After
// if it is dropped. As in a TableChange, only what differs between the two is written.
type PartitionChange struct {
	Before, After *Partition
}

// Apply returns the stored partition current with the change made.
func (c PartitionChange) Apply(current Partition) Partition {
	var before Partition
	if c.Before != nil {
		before = *c.Before
	}
	current.Location = mergeLocation(current.Location, before.Location, c.After.Location)
	current.Parameters = mergeParameters(current.Parameters, before.Parameters, c.After.Parameters)
	return current
}

// Alters reports whether the stored partition current needs a write.
func (c PartitionChange) Alters(current Partition) bool {
	wanted := c.Apply(current)
	return wanted.Location != current.Location || !maps.Equal(wanted.Parameters, current.Parameters)
}

// CheckExisting lets a partition that a job has already added be taken over, unless that would overwrite something.
func (c PartitionChange) CheckExisting(name string, current Partition) Problems {
	if c.Before != nil {
		return nil
	}
	var ps Problems
	const remedy = "Nothing is overwritten. List it as it is and apply, and then change it."
	if movesLocation(current.Location, c.After.Location) {
		ps.errorf(Path{"partitions"}, "Partition already exists", "%s exists at another location, %s. %s", name, current.Location, remedy)
	}
	for _, key := range sortedKeys(c.After.Parameters) {
		if stored, ok := current.Parameters[key]; ok && stored != c.After.Parameters[key] {
			ps.errorf(Path{"partitions"}, "Partition already exists", "%s exists with %s = %q. %s", name, key, stored, remedy)
		}
	}
	return ps
}

// CheckPartitionable refuses a stored table whose partitions are not the metastore's to change.
func (t Table) CheckPartitionable() Problems {
	var ps Problems
	at := Path{"table"}
	switch {
	case t.IsView():
		ps.errorf(at, "Not a table", "%s is a view.", t.ID())
	case t.TableFormat() != "":
		ps.errorf(at, "Protected table", "%s keeps its partitions in its own %s metadata.", t.ID(), t.TableFormat())
	case t.isTransactional() || t.isManaged() || t.isPurged():
		ps.errorf(at, "Protected table",
			"%s is managed, transactional or marked with %s, so dropping it in an engine would delete the files of every partition added here.",
			t.ID(), purgeParameter)
	case len(t.PartitionKeys) == 0:
		ps.errorf(at, "Table is not partitioned", "%s has no partition keys.", t.ID())
	}
	return ps
}
