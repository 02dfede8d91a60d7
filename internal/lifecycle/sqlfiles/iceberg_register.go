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
		"%s is registered from %s, which was written at %s.", s.id, s.registerFrom.Content, m.Written().Format(time.RFC3339))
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
	}
	return m, ps
}

// findLastFile returns null if there is none. It looks at the table's earlier locations too, since a move may be yet to be made.
func (d *draft) findLastFile(ctx context.Context, tables icetables.Tables, step *objectStep) (_ plan.Text, ps problem.List) {
	call, locations := step.declared.Registration(), step.declared.Locations()
	if call != nil {
		locations = []string{call.Location}
	}
	var searched []string
	for _, location := range slices.Backward(locations) {
		if location == "" {
			directory := d.defaultLocation(ctx, step, &ps)
			if directory.IsUnknown() {
				return directory, ps
			}
			location = directory.Content
		}
		if location = catalog.CanonicalLocation(location); catalog.LocationScheme(location) == "" {
			continue // The check of the create says what is wrong.
		}
		file, doubts, err := tables.FindLast(ctx, step.key(), location, step.declared.Iceberg.Properties)
		if ps.Failed("look for the metadata of "+step.id, err) || ps.Add(doubts) || file != "" {
			return plan.OptionalText(file), ps
		}
		searched = append(searched, location)
	}
	if call != nil {
		checks.IcebergRegistration.Errorf(&ps, ddl.RegistrationPath, "Nothing to register",
			"%s has no metadata of an Iceberg table, from which %s could be registered. Correct the table_location.", call.Location, step.id)
	} else if len(searched) > 0 {
		checks.IcebergRegistered.Warnf(&ps, problem.Path{"location"}, "Iceberg tables are created empty",
			"%s is in register_existing, but no metadata was found at %s. If it is to have rows, correct its location.", step.id, catalog.Sample(searched))
	}
	return plan.Text{}, ps
}

// defaultLocation returns the one that a new table would get, or null if its database has no directory.
func (d *draft) defaultLocation(ctx context.Context, step *objectStep, ps *problem.List) plan.Text {
	database, parent := step.key().Parent(), ""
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
	return plan.Set(icetables.DefaultLocation(parent, step.lineage().DirectoryOf(step.key())))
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
