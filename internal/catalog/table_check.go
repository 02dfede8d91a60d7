package catalog

import (
	"slices"
	"strings"
)

// CheckCreate finds what this server would refuse in a new table or view.
func (t Table) CheckCreate(server Server) Problems {
	ps := t.validateFor(server)
	if t.IsView() {
		return ps
	}
	if t.Storage == (Storage{}) {
		ps.errorf(Path{"format"}, "No format",
			"Set format to one of %s, or set serde, input_format and output_format.", strings.Join(FormatNames(), ", ")).
			dependsOn("serde", "input_format", "output_format")
	} else {
		ps.checkStorageComplete(t.Storage)
	}
	if t.hasSparkSource() && t.Location == "" {
		ps.errorf(Path{"location"}, "No location", "A table with the parameter %s needs a location, for Spark's path option.", SparkProviderParameter)
	}
	if server.refusesRootLocation() && t.Location != "" && parseLocation(t.Location).path == "/" {
		ps.errorf(Path{"location"}, "Not supported by this server",
			"%s refuses a table at the root of a bucket or file system. Use a directory within it.", server)
	}
	if _, named := t.Parameters["avro.schema.url"]; t.Columns == nil && !t.isHudi() && !named && t.Parameters["avro.schema.literal"] == "" {
		ps.warnf(Path{"columns"}, "Table without columns",
			"%s is created with no columns, and cannot be queried until an engine adds them.", t.ID()).dependsOn("format", "parameters")
	}
	return ps
}

func (ps *Problems) checkStorageComplete(s Storage) {
	for attribute, class := range s.byAttribute() {
		if class == "" {
			ps.errorf(Path{attribute}, "Incomplete storage",
				"serde, input_format and output_format go together. For text files the last two are %s and %s.", textInput, textOutput)
		}
	}
}

// Check finds what makes the change to the stored table current unsafe, or what the server would refuse.
func (c TableChange) Check(current Table, server Server) Problems {
	if ps := current.CheckKind(c.After); len(ps) > 0 {
		return ps
	}
	changed := current.Differences(c.Apply(current))
	if len(changed) == 0 {
		return nil
	}
	if ps := c.checkProtected(current, server, changed); ps.Err() != nil {
		return ps
	}

	ps := c.checkLimits(server)
	shown := current.AsDeclared()
	if c.changesColumns() && c.Before.Columns != nil && !SameColumns(shown.Columns, c.Before.Columns) &&
		!SameColumns(shown.Columns, c.After.Columns) {
		ps.errorf(Path{"columns"}, "Columns changed since the plan",
			"Someone has changed the columns of %s, and this update would undo that unseen. Plan again.", current.ID())
	}
	if current.IsView() {
		return ps
	}
	ps.checkStoredTypes(current, server)
	if c.changesColumns() {
		ps = append(ps, c.checkColumns(current, server)...)
	}
	if c.changesStorage() {
		ps.checkStorageComplete(c.After.Storage)
	}
	c.checkLayout(&ps, shown)
	return ps
}

// checkLimits applies the server's lengths to what changes. What is already stored has proved to fit.
func (c TableChange) checkLimits(server Server) Problems {
	existing := c.Before.validateFor(server)
	return slices.DeleteFunc(c.After.validateFor(server), func(p Problem) bool {
		return p.Warning || slices.ContainsFunc(existing, func(old Problem) bool { return old.Detail == p.Detail })
	})
}

// CheckKind refuses to treat a stored view as a table, or the reverse.
func (t Table) CheckKind(declared Table) Problems {
	var ps Problems
	switch {
	case t.IsView() && !declared.IsView():
		ps.errorf(nil, "Not a table", "%s is a view. Manage it with metastore_view.", t.ID())
	case !t.IsView() && declared.IsView():
		ps.errorf(nil, "Not a view", "%s is a table. Manage it with metastore_table.", t.ID())
	case t.IsView() && !t.IsPlainView():
		ps.errorf(nil, "Not a plain view",
			"%s is a materialized or Trino view, whose definition only its engine can maintain.", t.ID())
	}
	return ps
}

// checkProtected refuses what could corrupt a table that something else governs, or make the
// server move or later delete its files.
func (c TableChange) checkProtected(current Table, server Server, changed []string) Problems {
	var ps Problems
	refuse := func(reason string, attributes ...string) {
		for _, attribute := range attributes {
			if slices.Contains(changed, attribute) {
				ps.errorf(Path{attribute}, "Protected table", "The %s of %s cannot change here: %s.", attribute, current.ID(), reason)
			}
		}
	}
	shown := current.AsDeclared()
	wanted := c.merge(shown)
	changed = slices.Concat(changed, shown.Differences(wanted)) // Spark's copy hides some in the parameters.

	switch format := current.TableFormat(); {
	case current.isTransactional():
		refuse("the table is transactional, so only Hive can alter it, within a transaction", slices.Compact(slices.Sorted(slices.Values(changed)))...)
	case format != "" && !server.mayCompareAndSet():
		return noCompareAndSet(current, server)
	case format != "":
		refuse("it is a "+format+" table, which keeps that in its own metadata; change it through an engine",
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
		refuse("Spark made it with USING "+current.sparkProvider()+", and would go on reading it as before", "format", "bucketing")
	}
	return ps
}

// NoCompareAndSet is the error for a change to an Iceberg or Delta table that the server cannot make conditional.
func NoCompareAndSet(t Table, server Server) error {
	return noCompareAndSet(t, server)
}

func noCompareAndSet(t Table, server Server) Problems {
	var ps Problems
	ps.errorf(nil, "Protected table",
		"%s is a %s table, and this %s server has no compare-and-set, so an update could undo a concurrent commit. "+
			"Make the change through an engine, or use Hive 2.3.10 or 4.", t.ID(), t.TableFormat(), server)
	return ps
}

// checkLayout covers the changes, other than to columns, after which existing files are misread.
func (c TableChange) checkLayout(ps *Problems, shown Table) {
	wanted := c.merge(shown)
	if c.AllowUnsafe || wanted.Location != shown.Location {
		return
	}
	const remedy = "Give the table a new location too or, if the files suit the change, set allow_unsafe_column_changes."
	if shown.Storage.conflictsWith(wanted.Storage) {
		ps.errorf(Path{"format"}, "Change would misread existing files",
			"The files of %s are %s and would be read as %s. %s", shown.ID(), shown.Storage.describe(), wanted.Storage.describe(), remedy)
	}
	if wanted.Bucketing != nil && !wanted.Bucketing.Same(shown.Bucketing) {
		ps.errorf(Path{"bucketing"}, "Change would misread existing files",
			"The files of %s were not written with this bucketing, so joins and filters would miss rows. %s", shown.ID(), remedy)
	}
}

// conflictsWith reports whether files of one known format would be given to the reader of another.
func (s Storage) conflictsWith(other Storage) bool {
	a, knownA := findFormat(func(f format) bool { return f.storage == s })
	b, knownB := findFormat(func(f format) bool { return f.storage == other })
	return knownA && knownB && a.name != b.name && (a.container != b.container || a.container == "")
}

// PartitionWarnings says what the existing partitions of the stored table current keep.
func (c TableChange) PartitionWarnings(current Table) Problems {
	var ps Problems
	shown := current.AsDeclared()
	wanted := c.merge(shown)
	const summary = "Existing partitions do not follow"
	if !SameColumns(shown.Columns, wanted.Columns) && !c.Cascade {
		ps.warnf(Path{"columns"}, summary,
			"The partitions of %s keep their old columns, so Hive reads a new column in them as NULL. Set cascade to update them too.", shown.ID())
	}
	if wanted.Location != shown.Location {
		ps.warnf(Path{"location"}, summary, "The partitions of %s keep their old locations. No file is moved.", shown.ID())
	}
	if wanted.Storage != shown.Storage || !wanted.Bucketing.Same(shown.Bucketing) ||
		slices.Contains(current.Differences(c.Apply(current)), "serde_parameters") && wanted.Location == shown.Location {
		ps.warnf(nil, summary, "The partitions of %s keep their old format, serde parameters and bucketing.", shown.ID())
	}
	return ps
}

// CheckDrop refuses, unless forced, to drop a stored table whose entry holds what its files do not.
func (t Table) CheckDrop(declared Table, hasPartitions, force bool) Problems {
	ps := t.CheckKind(declared)
	const remedy = "Its files stay in any case. To drop it, apply force_destroy = true first; to keep it, use a removed block."
	switch {
	case force || len(ps) > 0:
	case t.isTransactional():
		ps.errorf(nil, "Protected table", "%s is transactional, and its files cannot be read without its write ids. %s", t.ID(), remedy)
	case t.isIceberg():
		ps.errorf(nil, "Protected table", "%s is an Iceberg table, and only its entry says which commit is current (%s). %s",
			t.ID(), t.Parameters[icebergMetadataParameter], remedy)
	case hasPartitions:
		ps.errorf(nil, "Table has partitions", "Dropping %s would drop its partitions with it. %s", t.ID(), remedy)
	}
	return ps
}
