package plan

import (
	"slices"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/checks"
	"terraform-provider-metastore/internal/problem"
)

// TablePlan is the plan for a table or a view.
type TablePlan struct {
	Planned Table
	Action  Action

	config, state Table
	owned         Ownership
}

// ForTable plans a configuration against its state, which is nil for a create.
func ForTable(config Table, state *Table, owned Ownership) TablePlan {
	p := TablePlan{Planned: config, Action: Create, config: config, owned: owned}
	if state != nil {
		p.state = *state
		p.Planned = config.rules().plan(config, *state, owned)
	}
	p.Planned = p.Planned.withDefaults()
	if !config.View {
		p.Planned = withDerivedStorage(p.Planned, config)
	}
	if !config.View && state != nil {
		p.Planned = settleCascade(p.Planned, *state, config.Cascade, func(t *Table) *Flag { return &t.Cascade })
	}

	switch {
	case state == nil:
		if config.View {
			p.Planned.Dialect = config.Dialect.Or(catalog.HiveDialect.String())
		}
		if !config.View && config.Location.IsNull() {
			p.Planned.Location = Unknown[string]()
		}
	case Equal(p.Planned, *state):
		p.Action = Nothing
	case p.repartitions():
		p.Action = Replace
	default:
		p.Action = Update
	}
	return p
}

// withDerivedStorage derives the classes from the format, or the format from the classes.
func withDerivedStorage(planned, config Table) Table {
	if config.Format.IsNull() {
		switch format := planned.storage().Format(); {
		case planned.Serde.IsUnknown() || planned.InputFormat.IsUnknown() || planned.OutputFormat.IsUnknown():
			planned.Format = Unknown[string]()
		case !catalog.SameName(format, planned.Format.Content):
			planned.Format = OptionalText(format)
		}
		return planned
	}
	derive := func(configured Text, class string) Text {
		switch {
		case !configured.IsNull():
			return configured
		case config.Format.IsUnknown():
			return Unknown[string]()
		}
		return OptionalText(class)
	}
	storage, _ := catalog.StorageOf(config.Format.Content) // Validate has refused any other format.
	planned.Serde = derive(config.Serde, storage.Serde)
	planned.InputFormat = derive(config.InputFormat, storage.InputFormat)
	planned.OutputFormat = derive(config.OutputFormat, storage.OutputFormat)
	return planned
}

// repartitions reports whether the known parts prove other partition keys. A table is never replaced on a guess.
func (p TablePlan) repartitions() bool {
	before, after := declaredColumns(p.state.PartitionKeys), declaredColumns(p.Planned.PartitionKeys.filled(p.state.PartitionKeys))
	return !slices.EqualFunc(before, after, catalog.Column.SameShape)
}

// PartitionKeys returns the keys that the table will have, if their number is known. A name or type that is not is empty.
func (p TablePlan) PartitionKeys() ([]catalog.Column, bool) {
	keys := p.Planned.PartitionKeys
	if keys.IsUnknown() {
		keys = p.config.PartitionKeys
	}
	return declaredColumns(keys), !keys.IsUnknown()
}

// CheckCreate finds what this server would refuse in a new table, beyond what [Table.Validate] finds.
func (p TablePlan) CheckCreate(server catalog.Server) problem.List {
	planned := p.Planned
	planned.Location = p.config.Location // That the server will choose one is known.
	declared := planned.Declared()
	found := declared.CheckCreate(server)
	if len(found) == 0 { // As for most tables, which are then spared two more walks over their columns.
		return nil
	}
	return found.Without(declared.Validate()).Proven(Unknowns(planned))
}

// Warnings says what an update does that its diff does not show.
func (p TablePlan) Warnings() problem.List {
	_, _, ps := p.config.rules().beforeAndAfter(p.state, p.Planned, p.owned)
	unknown := Unknowns(p.config)
	if at := (problem.Path{"partition_keys", problem.Every{}}); unknown.Hide(at.To("name")) || unknown.Hide(at.To("type")) {
		checks.KeysUnknown.Warnf(&ps, at[:1], "Partition keys are not known yet",
			"The plan assumes that the partition keys are unchanged, since other keys would replace %s. "+
				"If the keys prove different, the apply stops before it changes the table, and the next plan shows the replacement.", p.state.ID.Content)
	}
	return ps
}

// Change returns an update as a change to the stored table. What is not known yet counts as unchanged.
func (p TablePlan) Change(stored catalog.StoredTable) catalog.TableChange {
	before, after, _ := p.config.rules().beforeAndAfter(p.state, p.Planned, p.owned)
	unknown := Unknowns(p.Planned)
	if len(unknown) > 0 {
		after = Set(after).filled(Set(TableOf(stored.AsDeclared()))).Content
	}
	return catalog.TableChange{
		Before: before.Declared(), After: after.Declared(), Unknown: unknown, Intent: p.Planned.columnIntent(),
		Cascade: Maybe(p.Planned.Cascade), AllowUnsafe: Maybe(p.Planned.AllowUnsafe),
	}
}

// ChangeTo returns the update from a state to a wholly known plan.
func (t Table) ChangeTo(planned Table, owned Ownership) catalog.TableChange {
	return TablePlan{Planned: planned, config: planned, state: t, owned: owned}.Change(catalog.StoredTable{})
}
