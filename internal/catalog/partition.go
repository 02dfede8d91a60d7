package catalog

import (
	"maps"
	"strings"

	"terraform-provider-metastore/internal/checks"
	"terraform-provider-metastore/internal/problem"
)

// Partition is one directory of a partitioned table. Its storage is the table's.
type Partition struct {
	Values     []string          `json:"Values"`
	Location   string            `json:"Location"`
	Parameters map[string]string `json:"Parameters"`
	// Created is set by the server, in seconds since the epoch.
	Created int64 `json:"Created"`
}

// Same reports whether a declared partition differs from a recorded one in spelling at most.
func (p Partition) Same(recorded Partition) bool {
	return SameLocation(p.Location, recorded.Location) && maps.Equal(p.Parameters, recorded.Parameters)
}

// NarrowedTo returns p without the location and parameters that declared does not mention.
func (p Partition) NarrowedTo(declared Partition) Partition {
	if declared.Location == "" {
		p.Location = ""
	}
	p.Parameters = maps.Clone(p.Parameters)
	maps.DeleteFunc(p.Parameters, func(key, _ string) bool {
		_, mentioned := declared.Parameters[key]
		return !mentioned
	})
	return p
}

// defaultPartitionLocation returns where a stored table's partition lives unless it says otherwise.
func (t StoredTable) defaultPartitionLocation(name string) string {
	return strings.TrimSuffix(t.AsDeclared().Location, "/") + "/" + name
}

// NewPartition returns a declared partition as it is first sent to a server.
func (t StoredTable) NewPartition(name string, declared Partition) Partition {
	fresh := PartitionChange{After: &declared}.Apply(Partition{})
	// The server would put it under the table's real location, which here is a dummy.
	if fresh.Location == "" && strings.HasSuffix(t.Location, sparkPlaceholderPath) {
		fresh.Location = t.defaultPartitionLocation(name)
	}
	return fresh
}

// PartitionEdit is a planned change of some of a table's partitions.
type PartitionEdit struct {
	Table Key
	// Origin is that of the table for which the edit was planned.
	Origin Origin
	// Newest is when the latest of the partitions that the plan saw was created, or zero if that is not known.
	Newest int64
	// Changes are by the server's spelling of the partitions' names.
	Changes map[string]PartitionChange
	// Marks are those of the resource that makes the edit.
	Marks Marks
}

// Added returns the partition that an edit adds to a table.
func (e PartitionEdit) Added(name string, table StoredTable) Partition {
	change := e.Changes[name]
	added := e.Marks.On(*change.After)
	if added.Location == "" && change.Directory != "" {
		added.Location = table.defaultPartitionLocation(change.Directory)
	}
	return added
}

// Altered returns the stored partition current as an edit that keeps it leaves it, and whether that takes a write.
// One that the resource listed before gets a write for the mark alone only if it has another's.
func (e PartitionEdit) Altered(name string, current Partition) (_ Partition, differs bool) {
	change := e.Changes[name]
	altered := e.Marks.On(change.Apply(current))
	claims := change.Before == nil || e.Marks.IsAnothers(current)
	return altered, change.Alters(current) || claims && altered.Parameters[ListedByParameter] != current.Parameters[ListedByParameter]
}

// CheckUnchanged refuses to alter or drop a stored partition that is newer than any that the plan saw.
func (e PartitionEdit) CheckUnchanged(name string, current Partition) problem.List {
	if e.Changes[name].Before == nil || current.Created <= e.Newest {
		return nil
	}
	return Origin{Created: e.Newest}.CheckUnchanged("the partition "+name+" of "+e.Table.String(), Origin{Created: current.Created})
}

// PartitionChange is a planned change of one partition: Before is nil if it is added, and After
// if it is dropped. As in a TableChange, only what differs between the two is written.
type PartitionChange struct {
	Before, After *Partition
	// Directory is where, within the table's location, a new partition without a location goes, unless that is its name.
	Directory string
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
func (c PartitionChange) CheckExisting(name string, current Partition) problem.List {
	if c.Before != nil {
		return nil
	}
	var ps problem.List
	const advice = "Nothing is overwritten. Declare the partition as the metastore has it, apply, and then change it."
	if movesLocation(current.Location, c.After.Location) {
		checks.AlreadyExists.Errorf(&ps, problem.Path{"partitions"}, "Partition already exists",
			"%s exists at another location, %s. %s", name, current.Location, advice)
	}
	seen := ParametersAsSeen(current.Parameters, c.After.Parameters)
	for _, key := range sortedKeys(c.After.Parameters) {
		if stored, ok := seen[key]; ok && stored != composed(c.After.Parameters[key]) {
			checks.AlreadyExists.Errorf(&ps, problem.Path{"partitions"}, "Partition already exists",
				"%s exists with %s = %q. %s", name, key, stored, advice)
		}
	}
	return ps
}

// CheckPartitionable refuses a stored table whose partitions are not the metastore's to change.
func (t StoredTable) CheckPartitionable() problem.List {
	var ps problem.List
	at := problem.Path{"table"}
	switch {
	case t.ReadOnly != "":
		return t.CheckWritable()
	case t.IsView():
		checks.ObjectKind.Errorf(&ps, at, "Not a table", "%s is a view.", t.ID())
	case t.TableFormat() != "":
		checks.ProtectedTable.Errorf(&ps, at, "Protected table", "%s keeps its partitions in its own %s metadata.", t.ID(), t.TableFormat())
	case t.isTransactional() || t.isManaged() || t.isPurged():
		checks.ProtectedTable.Errorf(&ps, at, "Protected table",
			"%s is managed, transactional or marked with %s, so dropping it in an engine would delete the files of every partition added here.",
			t.ID(), purgeParameter)
	}
	return ps
}
