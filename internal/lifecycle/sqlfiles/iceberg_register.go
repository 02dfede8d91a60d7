package sqlfiles

import (
	"context"
	"errors"
	"slices"
	"time"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/checks"
	"terraform-provider-metastore/internal/ddl"
	"terraform-provider-metastore/internal/iceberg"
	icetables "terraform-provider-metastore/internal/iceberg/tables"
	"terraform-provider-metastore/internal/plan"
	"terraform-provider-metastore/internal/problem"
	"terraform-provider-metastore/internal/remedy"
	"terraform-provider-metastore/internal/run"
	"terraform-provider-metastore/internal/store"
)

// A new Iceberg table is registered, and not created, if a CALL or register_existing says so. This file finds its metadata
// file, and iceberg_register_statement.go holds that against its statement. The rest is as with register_from in its own resource.

// icebergTables returns false if the draft must do without the server or without files.
func (d *draft) icebergTables() (icetables.Tables, bool) {
	if d.server() == nil || d.Files().Unresolved {
		return icetables.Tables{}, false
	}
	return d.Iceberg(d.server()), true
}

// mayRegister says whether a step's table is registered if it is new and has metadata. A table whose name the files take
// from another Iceberg table is meant to be another, and must not get that one's rows from the directory that it leaves.
func (d *draft) mayRegister(step *objectStep) plan.Flag {
	switch {
	case step.declared == nil || step.declared.Kind != ddl.Iceberg:
		return plan.Set(false)
	case step.declared.Registration() != nil:
		return plan.Set(true)
	case step.reusesName || step.displaced != nil && step.displaced.Kind == ddl.Iceberg:
		return plan.Set(false)
	}
	return d.registerExisting.Has(step.id)
}

// workOutRegistration follows workOut. It turns the create of an Iceberg table into a registration.
func (d *draft) workOutRegistration(ctx context.Context, step *objectStep) {
	if step.statement == "" || !plan.Maybe(d.mayRegister(step)) {
		return
	}
	if step.action != plan.Create {
		step.registerFrom = plan.Text{} // completeCalls may have looked before the table was found.
		d.report.about(step.declared, d.checkIdleCall(ctx, step))
		return
	}
	m, ps := d.findMetadata(ctx, step)
	if step.registerFrom.IsSet() {
		ps.Add(d.startFrom(step, m))
	}
	if d.report.about(step.declared, ps) || step.statement == "" {
		step.action, step.planned, step.statement = plan.Nothing, nil, ""
	} else if step.registerFrom.IsSet() {
		d.report.about(step.declared, step.announceRegistration(m))
	}
}

func (s *objectStep) announceRegistration(m iceberg.Metadata) (ps problem.List) {
	checks.IcebergRegistered.Warnf(&ps, ddl.RegistrationPath, "Iceberg tables are registered",
		"%s is registered, with the rows that it had, from %s, which was written at %s.", s.id, s.registerFrom.Content, m.Written().Format(time.RFC3339))
	return ps
}

// findMetadata gives a step its registerFrom, and returns the content of that file.
func (d *draft) findMetadata(ctx context.Context, step *objectStep) (m iceberg.Metadata, ps problem.List) {
	tables, ok := d.icebergTables()
	switch call := step.declared.Registration(); {
	case step.registerFrom.IsSet():
	case !ok || d.mayRegister(step).IsUnknown() || call != nil && hasStandIn(call.Source()):
		step.registerFrom = plan.Unknown[string]()
	case call != nil && call.File != "":
		step.registerFrom = plan.Set(call.File)
	default:
		step.registerFrom, ps = d.findLastFile(ctx, tables, step)
	}
	if !step.registerFrom.IsSet() {
		return m, ps
	}
	m, err := icetables.ReadMetadata(ctx, tables.Files, step.registerFrom.Content)
	if err != nil {
		checks.IcebergMetadata.Errorf(&ps, ddl.RegistrationPath, "Unreadable metadata file", "%v.", err)
		step.registerFrom = plan.Text{}
	} else if step.declared.Registration() == nil {
		ps.Add(d.checkIsNotDropped(step, m))
	}
	return m, ps
}

// checkIsNotDropped takes a step's registerFrom away if that may be the metadata of a table which the files drop.
// Its files outlast it, and a later table in its place must not get its rows. One that the provider has made anew has a mark.
func (d *draft) checkIsNotDropped(step *objectStep, m iceberg.Metadata) (ps problem.List) {
	life, history := step.declared.Life(), &d.sql.History
	dropped := history.DroppedIcebergAt(m.Location, ddl.DatabaseOf(life.Names()[0]), step.key().Database)
	if dropped == nil || slices.ContainsFunc(life.Names(), func(id string) bool {
		mark := markIn(m, id)
		return mark.ID != "" && history.LifeOf(mark.Record, id) == life
	}) {
		return nil
	}
	if m.HasSnapshots() {
		checks.IcebergUnsureMetadata.Errorf(&ps, problem.Path{"location"}, "The metadata may belong to a dropped table",
			"%s would get the rows at %s, which may be the rows of the %s that %s drops. "+
				"For an empty table, give the table an empty directory as its LOCATION. "+
				"If the table is to have those rows, add this after its statement:\n\n  %s",
			step.id, m.Location, dropped.Name(), history.Position(dropped.Ended()), remedy.RegisterCall(step.id, step.registerFrom.Content))
	}
	step.registerFrom = plan.Text{}
	return ps
}

// findLastFile returns null if there is none.
func (d *draft) findLastFile(ctx context.Context, tables icetables.Tables, step *objectStep) (_ plan.Text, ps problem.List) {
	var known bool
	if step.searched, known = d.locationsToSearch(ctx, step, &ps); !known {
		return plan.Unknown[string](), ps
	}
	for _, location := range step.searched {
		file, doubts, err := tables.FindLast(ctx, step.key(), location, step.declared.Iceberg.Properties)
		if ps.Failed("look for the metadata of "+step.id, err) || ps.Add(doubts) || file != "" {
			return plan.OptionalText(file), ps
		}
	}
	if call := step.declared.Registration(); call != nil {
		checks.IcebergRegistration.Errorf(&ps, ddl.RegistrationPath, "Nothing to register",
			"%s has no metadata of an Iceberg table, from which %s could be registered. Correct the table_location.", call.Location, step.id)
	} else if len(step.searched) > 0 {
		checks.IcebergRegistered.Warnf(&ps, problem.Path{"location"}, "Iceberg tables are created empty",
			"%s is in register_existing, but no metadata was found at %s. If the table is to have rows, correct its location.",
			step.id, catalog.Sample(step.searched))
	}
	return plan.Text{}, ps
}

// locationsToSearch returns a table's last location, and then its earlier ones, since a move may be yet to be made.
func (d *draft) locationsToSearch(ctx context.Context, step *objectStep, ps *problem.List) (locations []string, known bool) {
	stated := step.declared.Locations()
	if call := step.declared.Registration(); call != nil {
		stated = []string{call.Location}
	}
	for _, location := range slices.Backward(stated) {
		if location != "" {
			locations = append(locations, catalog.CanonicalLocation(location))
			continue
		}
		for _, name := range d.defaultDirectoriesOf(step) {
			directory := d.defaultLocation(ctx, name, ps)
			if directory.IsUnknown() {
				return nil, false
			}
			locations = append(locations, catalog.CanonicalLocation(directory.Content))
		}
	}
	// The check of the create says what is wrong with a location that has no scheme.
	return slices.DeleteFunc(locations, func(location string) bool { return catalog.LocationScheme(location) == "" }), true
}

// defaultDirectoriesOf returns the name whose directory a table would get now. If it was renamed or moved after
// an earlier apply had made it, it may have that of its first name instead.
func (d *draft) defaultDirectoriesOf(step *objectStep) []catalog.Key {
	names := []catalog.Key{step.lineage().DirectoryOf(step.key())}
	if life := step.declared.Life(); !d.sharesFirstDirectory(life) {
		names = append(names, ddl.KeyOf(life.Names()[0]))
	}
	return slices.Compact(names)
}

// defaultLocation returns the one that a new table of this name would get, or null if its database has no directory.
func (d *draft) defaultLocation(ctx context.Context, table catalog.Key, ps *problem.List) plan.Text {
	database, parent := table.Parent(), ""
	declared := d.sql.Object(database.Database)
	if declared != nil {
		parent = declared.Database.Location
	}
	if parent == "" {
		_, err := d.server().Database(ctx, database.Database)
		parent = d.ForeseeDirectory(ctx, database, declared != nil && errors.Is(err, store.ErrNotFound), ps)
	}
	switch {
	case hasStandIn(parent), parent == "" && declared == nil && d.Run().Has(database, run.Creates, run.Arrives):
		return plan.Unknown[string]()
	case parent == "":
		return plan.Text{}
	}
	return plan.Set(icetables.DefaultLocation(parent, table))
}

// registrations returns the planned value of last_changes.registered.
func (d *draft) registrations() plan.Map[string] {
	files := map[string]string{}
	for _, step := range d.steps {
		isNew := step.held == nil || step.held.Kind != ddl.Iceberg
		if step.registerFrom.IsUnknown() || step.statement == "" && isNew && plan.Maybe(d.mayRegister(step)) {
			return plan.Unknown[map[string]plan.Text]()
		} else if step.registerFrom.IsSet() {
			files[step.id] = step.registerFrom.Content
		}
	}
	return plan.TextMap(files)
}
