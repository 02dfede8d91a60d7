package ddl

import (
	"slices"
	"strings"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/ddl/query"
	"terraform-provider-metastore/internal/engines"
	"terraform-provider-metastore/internal/iceberg"
	"terraform-provider-metastore/internal/problem"
)

// Kind says what an Object is.
type Kind string

// The kinds of object that SQL files can declare.
const (
	Database Kind = "database"
	Table    Kind = "table"
	Iceberg  Kind = "Iceberg table"
	View     Kind = "view"
	Function Kind = "function"
)

// Object is one thing in a metastore, as it stands after every statement about it.
// Its Kind says which of the fields are set. Private state can hold one, so its JSON keys, and those of all that it holds, never change.
type Object struct {
	Kind     Kind             `json:"Kind"`
	Database catalog.Database `json:"Database"`
	Function catalog.Function `json:"Function"`
	Iceberg  *iceberg.Table   `json:"Iceberg"`
	// Table is a table or a view. A view's columns are complete after [Declarations.ResolveViews].
	Table       catalog.Table        `json:"Table"`
	Constraints []catalog.Constraint `json:"Constraints"`
	// Partitions are those that ADD PARTITION names, by the name that a server gives them.
	Partitions catalog.DeclaredPartitions `json:"Partitions"`
	// PartitionFormats are of those among them that statements give a format or columns of their own.
	PartitionFormats map[string]PartitionFormat `json:"PartitionFormats,omitzero"`

	// FormerIDs are the ids that RENAME TO took from the object, oldest first. Another may have one by now.
	FormerIDs []string `json:"FormerIDs"`
	// Uses lists, by id, the tables and views that a view reads, and the columns that it reads in each.
	Uses map[string][]string `json:"Uses"`
	// ExpandedSQL is a view's query with the view's own column names, which engines must run in
	// place of Table.SQL. It is empty where the query already gives those names.
	ExpandedSQL string `json:"ExpandedSQL"`

	at           place
	marks        []mark
	columnPlaces []place
	columnIntent catalog.ColumnIntent
	query        *query.Query
	queryPlace   func(offset int) place
	// refusals and calls are for [Declarations.Refusals].
	refusals []query.Fault
	calls    []query.Call
	// ownCatalog is for [Object.WithOwnCatalog], and columnComments wait for the columns of a view of Trino's.
	ownCatalog     string
	columnComments []columnComment
	// isBroken and brokenByPlan are for [Object.IsBroken] and [Object.IsBrokenByPlan].
	isBroken, brokenByPlan bool
	// loneID is set for the object of a [LoneView], whose Table has the database of its query's bare names.
	loneID string
	// engines choose the rules by which a view of Trino's is typed.
	engines engines.Listed
	// hasCanonicalQuery is set by [CanonicalView].
	hasCanonicalQuery bool
	// notesTypes marks a view whose script gives the types that its columns have. [Object.Standalone] has emptied the others.
	notesTypes bool
	// past is nil for a database, a function, and an object that is read on its own.
	past *past
	// amendedIn is for [Object.Amendments].
	amendedIn []*source
	// columnChanges are for [Object.Cascades].
	columnChanges columnChanges
	// hasOddNumbers is set once a partition spells a number as a DROP PARTITION might not, such as 01.
	hasOddNumbers bool
	// sync is for [Object.Sync], and counted is what the limits have counted of the object.
	sync    Sync
	counted size
	// writesRepair is set by [Object.WithRepair], and writesForSpark by [Object.ForSpark].
	writesRepair, writesForSpark bool
	// repairedDrops are for [Object.DropsBeforeRepair].
	repairedDrops []partitionFilter
	// caveats are for [Object.Caveats], and removals for [Object.UndeclaredPartitions] and its like.
	caveats  []caveat
	removals []removal
	// pinned are the partitions whose location no statement gives, formerPartitions those that the files
	// add and drop again, and strandedPartitions the renamed ones whose directory is not known.
	pinned             map[string]bool
	formerPartitions   map[string]place
	strandedPartitions []string
	// ofSpark and ofTrino say whose CREATE it is. saysUsing marks one with a data source, even if it is read as a Hive table.
	ofSpark, ofTrino, saysUsing bool
	// lostCapitals is set if a partition key was written with capitals, and is kept without.
	lostCapitals bool
	// backfills are for [Object.SparkCopy].
	backfills map[string]string
	// zoneless marks an Iceberg table in a dialect whose timestamp is Spark's timestamp_ntz: all but Spark's.
	zoneless bool
	// impliesRanges is set if only a WRITE ORDERED BY has given an Iceberg table its distribution mode.
	impliesRanges bool
	// registration is for [Object.Registration].
	registration *Registration
	// metadataFile is for [Object.MetadataFile].
	metadataFile string
	index        int // among all that the files have created
}

// MetadataFile returns the metadata_location that an Iceberg table's CREATE TABLE names, or "". Hive prints
// it with a table's properties, but each commit changes it, so it is no part of the object.
func (o *Object) MetadataFile() string { return o.metadataFile }

// ID returns "database" for a database, "database.name()" for a function, and else "database.name".
func (o *Object) ID() string {
	switch {
	case o.Kind == Database:
		return strings.ToLower(o.Database.Name)
	case o.Kind == Function:
		return functionID(o.Function.ID())
	case o.Table.Name == "" && o.Iceberg != nil:
		return strings.ToLower(o.Iceberg.Database + "." + o.Iceberg.Name)
	}
	return o.Table.ID()
}

// ColumnIntent returns the renames and drops of a table's columns that its ALTER statements made.
func (o *Object) ColumnIntent() catalog.ColumnIntent { return o.columnIntent }

// functionID keeps a function apart from a table of the same name.
func functionID(name string) string { return name + "()" }

// DatabaseOf returns the database in an object's id.
func DatabaseOf(id string) string {
	database, _, _ := strings.Cut(id, ".")
	return database
}

// A mark says where an attribute, or one step into it, was written.
type mark struct {
	attribute string
	step      any
	at        place
}

func (o *Object) mark(at place, attribute string, step any) {
	o.marks = append(o.marks, mark{attribute, step, at})
}

// Position returns where the attribute was last written, or else the nearest thing that holds it.
// Paths are those of the object's own resource, with "constraints" and "partitions" for a table's.
func (o *Object) Position(path problem.Path) Position {
	return o.placeOf(path).position()
}

func (o *Object) placeOf(path problem.Path) place {
	if len(path) == 0 {
		return o.at
	}
	steps := []any{nil}
	if len(path) > 1 {
		if i, ok := path[1].(int); ok && path[0] == "columns" && i < len(o.columnPlaces) {
			return o.columnPlaces[i]
		}
		steps = []any{path[1], nil}
	}
	for _, step := range steps {
		for _, m := range slices.Backward(o.marks) {
			if path[0] == m.attribute && step == m.step {
				return m.at
			}
		}
	}
	return o.at
}

// Findings puts the problems that a check of the object found at their places in the files.
func (o *Object) Findings(problems problem.List) Findings {
	var findings Findings
	for _, p := range problems {
		finding := o.placeOf(p.Path).locate(&p)
		finding.Object = o.ID()
		findings = append(findings, finding)
	}
	return findings
}

// finish checks an object that no statement will change any more, and spells it as a server would.
func (o *Object) finish(deferTableChecks bool) Findings {
	var findings Findings
	switch o.Kind {
	case Database:
		findings = o.Findings(validateLocated(&o.Database.Location, func() problem.List { return o.Database.Validate() }))
		o.Database.ManagedLocation = catalog.CanonicalLocation(o.Database.ManagedLocation)
	case Function:
		findings = o.Findings(o.Function.Validate())
	case Iceberg:
		findings = o.finishIceberg()
	case Table:
		o.finishSparkColumns()
		var problems problem.List
		// A fault in how a location is written would be hidden from a later check.
		if plain := strings.TrimSuffix(o.Table.Location, "/"); deferTableChecks && plain == catalog.CanonicalLocation(o.Table.Location) {
			o.Table.Location = plain
		} else {
			problems = validateTable(&o.Table)
		}
		findings = o.Findings(slices.Concat(problems, o.Table.ValidateConstraints(o.Constraints), o.finishPartitions()))
		o.sortConstraints()
	case View: // It is checked once its columns are known.
	}
	return findings
}

func validateTable(t *catalog.Table) problem.List {
	return validateLocated(&t.Location, func() problem.List { return t.Validate() })
}

// validateLocated runs a check and makes a location canonical. Another spelling can hide a fault, and
// it can uncover one, so an unusual location is checked in both.
func validateLocated(location *string, validate func() problem.List) problem.List {
	written := *location
	if written == "" {
		return validate()
	}
	canonical := catalog.CanonicalLocation(written)
	defer func() { *location = canonical }()
	problems := validate()
	*location = canonical
	if !problems.Stops() && canonical != written && strings.TrimSpace(canonical)+"/" != written {
		return validate()
	}
	return problems
}
