package iceberg

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/google/uuid"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/checks"
	"terraform-provider-metastore/internal/problem"
	"terraform-provider-metastore/internal/remedy"
)

// A Change is what a plan showed: the way from one declared form to another. It names no field id
// and no file, so it can be applied to metadata that is newer than the plan, and applied twice.
// What is empty at both ends stays as the table has it.
type Change struct {
	// Before is the table as it was read for the plan, with the properties and renames that were then declared.
	Before, After Table
	// UUID, if set, is that of the table that the plan saw. Another table of its name is refused.
	UUID                     string
	AllowUnsafeColumnChanges bool
}

// Check finds what is wrong with the change in itself. A check against the stored metadata also knows the table's past.
func (c Change) Check() problem.List {
	m, ps := c.Before.NewMetadata()
	if ps.HasError() {
		return nil // An engine made what cannot be declared, so only the stored metadata can tell.
	}
	c.UUID = ""
	_, _, ps = c.Apply(m)
	return ps
}

// Apply returns the metadata with the change made, and whether anything was left to change.
// It refuses if someone else has changed the columns, or anything else that the change would overwrite.
func (c Change) Apply(current Metadata) (next Metadata, changed bool, ps problem.List) {
	stored := current.Describe()
	if c.After.KeepsColumns {
		c.Before.Columns, c.After.Columns = stored.Columns, stored.Columns
	}
	after := c.After.withSecretsOf(stored)
	after.FormatVersion = cmp.Or(after.FormatVersion, current.FormatVersion)
	d, ps := after.parse(current.schema.root)
	ps = append(ps, c.checkBase(current, stored)...)
	if ps.HasError() {
		return current, false, ps
	}

	next = current.clone()
	next.UUID = cmp.Or(next.UUID, uuid.NewString()) // Format 1 did not need one.
	next.raiseFormat(after.FormatVersion)
	if c.moves(current) {
		next.Location = cleanLocation(after.Location)
		checks.IcebergFilesStay.Warnf(&ps, problem.Path{"location"}, "Existing files stay",
			"Only new files go to %s. The table goes on reading the old files under %s, so keep those files.", next.Location, current.Location)
	}
	dropped, found := c.applySchema(&next, d, stored)
	ps = append(ps, found...)
	if ps.HasError() {
		return current, false, ps
	}
	// Under the new schema, the stored spec and order may already read as declared: they go by id.
	evolved := next.Describe()
	if governs(SameTerms, stored.PartitionBy, c.Before.PartitionBy, after.PartitionBy) && !SameTerms(evolved.PartitionBy, after.PartitionBy) {
		next.partitionBy(d.partitionBy)
		if result := next.Describe().PartitionBy; !SameTerms(result, after.PartitionBy) {
			checks.IcebergEvolution.Errorf(&ps, problem.Path{"partition_by"}, forbiddenChange,
				"In format 1, partition fields keep their order and new ones come last.").Advise(remedy.OrderPartitionFields{Fields: result})
		}
	}
	if governs(SameTerms, stored.SortBy, c.Before.SortBy, after.SortBy) && !SameTerms(evolved.SortBy, after.SortBy) {
		next.sortBy(d.sortBy)
	}
	next.setProperties(c.Before, after)
	if next.schemas.current != current.schemas.current {
		ps = append(ps, next.checkDependents(current.schema)...)
	}
	if ps.HasError() {
		return current, false, ps
	}
	if len(dropped) > 0 {
		// Terraform shows only the first of several warnings that have one summary.
		checks.IcebergColumnDrop.Warnf(&ps, problem.Path{"columns"}, "Columns are dropped from "+c.Before.Key().String(),
			"The values of %s are lost, and adding a column of the same name does not bring the values back.", strings.Join(dropped, ", ")).
			Advise(remedy.DeclareRenames)
	}
	return next, next.differs(current), ps
}

// withSecretsOf gives each comment that an import has redacted its stored text.
func (t Table) withSecretsOf(stored Table) Table {
	t.Comment, t.Columns = catalog.CommentToWrite(t.Comment, stored.Comment), slices.Clone(t.Columns)
	old := make([]catalog.Column, len(stored.Columns))
	for i, c := range stored.Columns {
		old[i] = catalog.Column{Name: c.Name, Comment: c.Comment}
	}
	for i, c := range t.Columns {
		t.Columns[i].Comment = catalog.Column{Name: c.Name, Comment: c.Comment}.CommentToWrite(old)
	}
	return t
}

func (m Metadata) differs(other Metadata) bool {
	return m.FormatVersion != other.FormatVersion || m.Location != other.Location || !maps.Equal(m.Properties, other.Properties) ||
		m.schemas.current != other.schemas.current || m.specs.current != other.specs.current || m.orders.current != other.orders.current
}

func (c Change) moves(current Metadata) bool {
	return c.After.Location != "" && !catalog.SameLocation(c.After.Location, current.Location) && !catalog.SameLocation(c.After.Location, c.Before.Location)
}

// governs is false for what the change leaves alone, and the table has otherwise.
func governs(same func(a, b []string) bool, stored, before, after []string) bool {
	return same(stored, before) || !same(before, after)
}

// overwrites is true for what the change sets, and someone else has set otherwise since the plan.
func overwrites(same func(a, b []string) bool, stored, before, after []string) bool {
	return !same(stored, before) && !same(stored, after) && !same(before, after)
}

const changedMeanwhile = "The table changed since the plan"

func (c Change) checkBase(current Metadata, stored Table) problem.List {
	ps := CheckUUID(c.Before.Key(), c.UUID, current.UUID)
	if ps != nil {
		return ps
	}
	conflicts := map[string]bool{
		"columns":            !SameColumns(stored.Columns, c.Before.Columns) && !SameColumns(stored.Columns, c.After.Columns),
		"identifier_columns": overwrites(SameIdentifiers, stored.IdentifierColumns, c.Before.IdentifierColumns, c.After.IdentifierColumns),
		"partition_by":       overwrites(SameTerms, stored.PartitionBy, c.Before.PartitionBy, c.After.PartitionBy),
		"sort_by":            overwrites(SameTerms, stored.SortBy, c.Before.SortBy, c.After.SortBy),
	}
	for _, attribute := range slices.Sorted(maps.Keys(conflicts)) {
		if conflicts[attribute] {
			checks.StalePlan.Errorf(&ps, problem.Path{attribute}, changedMeanwhile,
				"Someone else changed the %s of %s. Plan again to see the difference.", attribute, c.Before.Key())
		}
	}
	if wanted := c.After.FormatVersion; wanted > 0 && wanted < current.FormatVersion {
		checks.IcebergEvolution.Errorf(&ps, problem.Path{"format_version"}, forbiddenChange,
			"%s has format version %d, which cannot be lowered.",
			c.Before.Key(), current.FormatVersion).Advise(remedy.SetFormatVersion{Version: current.FormatVersion})
	}
	return ps
}

// CheckUUID refuses a table that is not the one that the plan saw, if it saw one.
func CheckUUID(table catalog.Key, planned, found string) (ps problem.List) {
	if planned != "" && planned != found {
		checks.StalePlan.Errorf(&ps, nil, changedMeanwhile,
			"%s was recreated, and is not the table that the plan showed. Plan again.", table)
	}
	return ps
}

func (c Change) applySchema(m *Metadata, d declaration, stored Table) (dropped []string, _ problem.List) {
	old := m.schema
	e := evolution{
		renames: c.renames(), fates: c.pendingFates(*m, stored),
		allowUnsafe: c.AllowUnsafeColumnChanges, formatVersion: m.FormatVersion, lastID: &m.lastColumnID, everyName: sync.OnceValue(m.everyName),
	}
	s := old
	if !c.After.KeepsColumns {
		s.root = e.evolveType(site{}, old.root, d.root)
	}
	if e.problems.HasError() {
		return nil, e.problems
	}
	if governs(SameIdentifiers, stored.IdentifierColumns, c.Before.IdentifierColumns, c.After.IdentifierColumns) {
		s = identified(s.root, d.identifiers)
	}
	if len(e.fates) > 0 || !SameColumns(stored.Columns, c.After.Columns) || !slices.Equal(s.identifiers, old.identifiers) {
		m.setSchema(s)
		m.followColumns(old)
	}
	return e.dropped, e.problems
}

// checkDependents refuses a new schema under which engines could not load a partition spec, the sort order or the identifiers.
func (m Metadata) checkDependents(old schema) (ps problem.List) {
	at := problem.Path{"columns"}
	const cleanUp = "An earlier partition spec stays until an engine expires its snapshots with clean_expired_metadata."
	dropped := func(id int) bool { return old.root.byID(id) != nil && m.schema.root.byID(id) == nil }
	reported := map[int]bool{}
	for _, f := range m.everyPartitionField() {
		switch {
		case reported[f.id]:
			continue
		case dropped(f.sourceID) && slices.ContainsFunc(m.spec, f.sameValues): // An earlier spec is left to [Change.Hazards].
			checks.IcebergColumnInUse.Errorf(&ps, at, "The partition spec needs the column",
				"The table's partition spec names %s, and Spark and Trino cannot load the table without that column. "+
					"In format 1, a spec names every column that the table was ever partitioned by. "+
					"Keep the column, under another name if you like.", old.pathOf(f.sourceID))
		case m.schema.hidesColumn(f.name, f.sourceID) && !old.hidesColumn(f.name, f.sourceID):
			checks.IcebergColumnInUse.Errorf(&ps, at, "A partition field has the name",
				"The table has or had a partition field named %s, and Spark and Trino could not load the table with another column of that "+
					"name. Choose another name. %s", f.name, cleanUp)
		default:
			continue
		}
		reported[f.id] = true
	}
	for _, f := range m.order {
		if dropped(f.sourceID) {
			checks.IcebergColumnInUse.Errorf(&ps, at, "The sort order needs the column",
				"The table is sorted by %s, which would be dropped.", old.pathOf(f.sourceID)).
				Advise(remedy.SortWithout)
		}
	}
	for _, id := range m.schema.identifiers {
		if l := m.schema.root.byID(id); l == nil || l.isNullable() {
			checks.IcebergColumnInUse.Errorf(&ps, at, "The column identifies rows",
				"%s is an identifier column, so it must stay, and stay required.", old.pathOf(id)).
				Advise(remedy.IdentifyWithout)
		}
	}
	return ps
}
