package catalog

import (
	"slices"

	"terraform-provider-metastore/internal/checks"
	"terraform-provider-metastore/internal/problem"
	"terraform-provider-metastore/internal/remedy"
)

// checkProtected refuses what could corrupt a table that something else governs, or make the
// server move or later delete its files.
func (c TableChange) checkProtected(current StoredTable, server Server, changed []string) problem.List {
	var ps problem.List
	refuse := func(reason string, attributes ...string) {
		for _, attribute := range attributes {
			if slices.Contains(changed, attribute) {
				checks.ProtectedTable.Errorf(&ps, problem.Path{attribute}, "Protected table",
					"The %s of %s cannot change here: %s.", attribute, current.ID(), reason)
			}
		}
	}
	shown := current.AsDeclared()
	wanted := c.merge(shown)
	changed = slices.Concat(changed, shown.differences(wanted)) // Spark's copy hides some in the parameters.

	switch format := current.TableFormat(); {
	case current.isTransactional():
		refuse("the table is transactional, so only Hive can alter it, within a transaction", slices.Compact(slices.Sorted(slices.Values(changed)))...)
	case format != "" && !server.MayCompareAndSet:
		return NoCompareAndSet(current, server)
	case format != "":
		refuse(format+" keeps the value in its own metadata; change it through an engine",
			"name", "columns", "partition_keys", "location", "format", "serde_parameters", "bucketing", "skew")
	case current.isManaged():
		refuse("the table is managed, so the server would move its files", "name")
		refuse("the table is managed, so dropping it in an engine would delete the files at the new location", "location")
	case current.isPurged():
		refuse(purgeParameter+" is set, so dropping the table in an engine would delete the files at the new location", "location")
	}
	if isTrue(current.Parameters[translatedParameter]) {
		refuse(translatedParameter+" is set, so the server would move its files", "name")
	}
	if current.hasSparkSource() && current.TableFormat() == "" {
		refuse("Spark created the table with USING "+current.sparkProvider()+", and would go on reading the table as before. "+
			"Write a new table with Spark instead", "format", "bucketing")
	}
	return ps
}

// NoCompareAndSet refuses a change to an Iceberg or Delta table that the server cannot make conditional.
func NoCompareAndSet(t StoredTable, server Server) problem.List {
	var ps problem.List
	checks.ProtectedTable.Errorf(&ps, nil, "Protected table",
		"%s is stored in %s, and this %s server has no compare-and-set, so an update could undo a concurrent commit. "+
			"Make the change through an engine, or use %s.", t.ID(), t.TableFormat(), server, server.Successors.ComparesAndSets)
	return ps
}

// TableDrop is the planned removal of a table or view from the catalog.
type TableDrop struct {
	Table Key
	View  bool
	// Origin is that of the table for which the drop was planned.
	Origin Origin
	// Force permits what [StoredTable.CheckDrop] refuses.
	Force bool
}

// CheckDrop refuses to drop a stored table whose entry holds what its files do not. force_destroy overrides it.
func (t StoredTable) CheckDrop(hasPartitions bool) problem.List {
	return t.checkDrop(hasPartitions, remedy.ForceDrop)
}

// CheckReplace is CheckDrop for a table that is to be made anew.
func (t StoredTable) CheckReplace(hasPartitions bool) problem.List {
	return t.checkDrop(hasPartitions, remedy.ForceReplace)
}

func (t StoredTable) checkDrop(hasPartitions bool, force problem.Remedy) problem.List {
	const filesStay = "The table's files stay in any case."
	var ps problem.List
	switch {
	case t.isTransactional():
		checks.ProtectedTable.Errorf(&ps, nil, "Protected table",
			"%s is transactional, and its files cannot be read without its write ids. %s", t.ID(), filesStay).Advise(force)
	case t.isIceberg():
		checks.ProtectedTable.Errorf(&ps, nil, "Protected table",
			"%s is an Iceberg table, and only its entry says which commit is current (%s). %s",
			t.ID(), t.Parameters[icebergMetadataParameter], filesStay).Advise(force)
	case hasPartitions:
		checks.TableHasData.Errorf(&ps, nil, "Table has partitions",
			"%s cannot be dropped while it has partitions, which would be dropped with the table. %s", t.ID(), filesStay).Advise(force)
	}
	return ps
}

// CheckRepartition refuses to replace a stored table, for the sake of other partition keys, where that would lose something.
func (t StoredTable) CheckRepartition(hasPartitions, force bool) problem.List {
	var ps problem.List
	at := problem.Path{"partition_keys"}
	switch {
	case t.isTransactional() || t.TableFormat() != "":
		checks.ProtectedTable.Errorf(&ps, at, "Protected table",
			"%s is a transactional, Iceberg or Delta table, and a plain external table in its place could not read its files.", t.ID())
	case hasPartitions && !force:
		checks.TableHasData.Errorf(&ps, at, "Table has partitions",
			"A change of the partition keys replaces %s, which drops all its partitions from the metastore. Their files would stay.",
			t.ID()).Advise(remedy.ForceRepartition)
	}
	return ps
}
