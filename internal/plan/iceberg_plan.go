package plan

import (
	"slices"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/checks"
	"terraform-provider-metastore/internal/iceberg"
	"terraform-provider-metastore/internal/problem"
)

// IcebergPlan is the plan for an Iceberg table. No change replaces one.
type IcebergPlan struct {
	Planned IcebergTable
	Action  Action

	config, state IcebergTable
	owned         Ownership
}

// ForIcebergTable plans a configuration against its state, which is nil for a create.
func ForIcebergTable(config IcebergTable, state *IcebergTable, owned Ownership) IcebergPlan {
	if state == nil {
		return IcebergPlan{Planned: config.asNew(), Action: Create, config: config}
	}
	p := IcebergPlan{Planned: icebergRules.plan(config, *state, owned).withDefaults(), config: config, state: *state, owned: owned}
	if Equal(p.Planned, p.state) {
		return p
	}
	p.Action = Update
	if !config.RenamedColumns.IsNull() && !Equal(p.Planned.Columns, state.Columns) {
		// A list that is left to the table goes by field ids, and so follows a rename.
		for name, list := range p.Planned.lists() {
			if p.leavesAlone(name) && len(list.Content) > 0 {
				*list = Unknown[[]Text]()
			}
		}
	}
	return p
}

// lists returns the attributes that refer to columns.
func (t *IcebergTable) lists() map[string]*List[string] {
	return map[string]*List[string]{"partition_by": &t.PartitionBy, "sort_by": &t.SortBy, "identifier_columns": &t.IdentifierColumns}
}

func (p IcebergPlan) leavesAlone(list string) bool {
	return p.config.lists()[list].IsNull() && !p.owned.has(list)
}

func unknownIfNull[T any](value *Value[T]) {
	if value.IsNull() {
		*value = Unknown[T]()
	}
}

// asNew leaves open what the server, or the file that is registered, will decide.
func (t IcebergTable) asNew() IcebergTable {
	unknownIfNull(&t.Location)
	unknownIfNull(&t.Owner)
	if t.RegisterFrom.IsNull() {
		t.FormatVersion = t.FormatVersion.Or(iceberg.DefaultFormatVersion)
		return t.withDefaults()
	}
	unknownIfNull(&t.Comment)
	unknownIfNull(&t.FormatVersion)
	unknownIfNull(&t.Columns)
	for _, list := range t.lists() {
		unknownIfNull(list)
	}
	return t.withDefaults()
}

// Columns returns what a view could read of the table, or nil if its columns are not managed. A name or type that is not known is empty.
func (p IcebergPlan) Columns() []catalog.Column {
	switch columns := p.Planned.Columns; {
	case columns.IsNull():
		return nil
	case columns.IsUnknown():
		return make([]catalog.Column, 1)
	}
	return p.Planned.Declared().EntryColumns()
}

// DefaultsLocation reports whether a new table is known to go in its database's directory.
func (p IcebergPlan) DefaultsLocation() bool { return p.config.Location.IsNull() }

// Registration returns how a table with register_from comes to be.
func (t IcebergTable) Registration() iceberg.Registration {
	return iceberg.Registration{Table: t.Declared(), MetadataFile: t.RegisterFrom.Content, AllowUnsafeColumnChanges: t.mayDropColumns()}
}

// CheckCreate finds what is wrong with a new table, beyond what [IcebergTable.Validate] finds, and with no server.
func (p IcebergPlan) CheckCreate() (ps problem.List) {
	switch {
	case !p.config.RegisterFrom.IsNull():
		return nil
	case p.config.Columns.IsNull():
		checks.ColumnCount.Errorf(&ps, problem.Path{"columns"}, "No columns",
			"A new table needs columns. To restore a table that has metadata, set register_from.")
	default:
		ps = p.Proven(p.Planned.Declared().Validate())
	}
	return ps
}

// ChangeTo returns the update from a state to its final plan, and whether the table has any part in it.
func (t IcebergTable) ChangeTo(config, planned IcebergTable, owned Ownership) (iceberg.Change, bool) {
	return IcebergPlan{Planned: planned, config: config, state: t, owned: owned}.Change()
}

// Warnings says what an update does that its diff does not show.
func (p IcebergPlan) Warnings() problem.List {
	_, _, ps := icebergRules.beforeAndAfter(p.state, p.Planned, p.owned)
	return ps
}

// Change returns an update as a change to the table, and false if only what steers the provider changes.
// What is not known yet counts as unchanged. What the configuration does not own is left out at both
// ends, so that it stays as the table has it when the change is made.
func (p IcebergPlan) Change() (_ iceberg.Change, writes bool) {
	before, after, _ := icebergRules.beforeAndAfter(p.state, p.Planned, p.owned)
	writes = !Equal(before.Declared(), after.Declared())
	for name, list := range before.lists() {
		if p.leavesAlone(name) {
			*list, *after.lists()[name] = List[string]{}, List[string]{}
		}
	}
	if p.config.Comment.IsNull() && !p.owned.has("comment") {
		before.Comment, after.Comment = Text{}, Text{}
	}
	after.Owner, after.FormatVersion = ifConfigured(after.Owner, p.config.Owner), ifConfigured(after.FormatVersion, p.config.FormatVersion)
	after.Columns = ifConfigured(after.Columns, p.config.Columns)
	c := iceberg.Change{Before: before.Declared(), After: after.Declared(), AllowUnsafeColumnChanges: p.Planned.mayDropColumns()}
	for key, value := range c.After.Properties {
		if old, had := c.Before.Properties[key]; had && old == value && !hasKey(p.config.Properties.Content, key) {
			delete(c.Before.Properties, key)
			delete(c.After.Properties, key)
		}
	}
	return c, writes
}

func ifConfigured[T any](planned, configured Value[T]) Value[T] {
	if configured.IsNull() {
		return configured
	}
	return planned
}

func eachIcebergColumn(attribute string) problem.Path {
	return problem.Path{"columns", problem.Every{}, attribute}
}

var (
	// matchingInputs decide which stored column a declared one continues.
	matchingInputs = []problem.Path{eachIcebergColumn("name"), {"renamed_columns", problem.Every{}}, {"format_version"}}
	// layoutInputs decide, with those, what a partition spec, a sort order and the identifiers need of the columns.
	layoutInputs = []problem.Path{
		eachIcebergColumn("type"), eachIcebergColumn("required"),
		{"partition_by", problem.Every{}}, {"sort_by", problem.Every{}}, {"identifier_columns", problem.Every{}},
	}
)

// Proven returns those findings of a check of the planned table that validation has not reported,
// and that hold whatever the unknown values turn out to be.
func (p IcebergPlan) Proven(found problem.List) problem.List {
	if len(found) == 0 {
		return nil
	}
	found = found.Without(p.config.Declared().Validate())
	for i, finding := range found {
		if len(finding.Path) == 0 {
			continue
		}
		drops := finding.Check == checks.IcebergColumnDrop
		switch attribute := finding.Path[0]; {
		case attribute == "renamed_columns", attribute == "columns" && (len(finding.Path) > 1 || drops):
			found[i].Needs = slices.Concat(finding.Needs, matchingInputs)
		case attribute == "columns", attribute == "partition_by", attribute == "sort_by", attribute == "identifier_columns":
			found[i].Needs = slices.Concat(finding.Needs, matchingInputs, layoutInputs)
		}
	}
	return found.Proven(Unknowns(p.config))
}

// mayDropColumns takes a waiver for the switch, since the change must then be worked out as if it were allowed.
func (t IcebergTable) mayDropColumns() bool {
	waivers := Waivers(t)
	return Maybe(t.AllowUnsafe) || waivers.Unknown || waivers.Waives(checks.IcebergColumnDrop)
}
