package sqlfiles

import (
	"context"
	"errors"
	"io/fs"
	"slices"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/checks"
	"terraform-provider-metastore/internal/ddl"
	"terraform-provider-metastore/internal/iceberg"
	icetables "terraform-provider-metastore/internal/iceberg/tables"
	"terraform-provider-metastore/internal/plan"
	"terraform-provider-metastore/internal/problem"
)

// completeCalls declares each table that has a CALL and no CREATE TABLE as it is found to be. So engines may change it as they like.
// One that cannot be looked at stays unknown.
func (d *draft) completeCalls(ctx context.Context) {
	alone := slices.DeleteFunc(slices.Clone(d.steps), func(step *objectStep) bool {
		isFencedOut := d.isOutside(step.id) && !d.report.waivers.For(step.id).Waives(checks.OutsideDatabases)
		return step.declared == nil || step.declared.Registration() == nil || !step.declared.Registration().IsAlone || isFencedOut
	})
	width := 1
	if slices.ContainsFunc(alone, func(step *objectStep) bool { return step.held == nil }) {
		width = d.parallelism()
	}
	found := make(map[*objectStep]*iceberg.Table, len(alone))
	for _, step := range alone {
		found[step] = new(iceberg.Table)
	}
	inParallel(ctx, width, alone, func(step *objectStep) {
		var ps problem.List
		*found[step], ps = d.tableOfCall(ctx, step)
		d.report.about(step.declared, ps)
	})
	for step, table := range found {
		if len(table.Columns) > 0 {
			d.sql.Complete(step.declared, *table)
		}
	}
}

// tableOfCall returns the member, or else the stored table, or else that of the metadata. It has no columns if none is to be had.
func (d *draft) tableOfCall(ctx context.Context, step *objectStep) (iceberg.Table, problem.List) {
	if step.held != nil && step.held.Kind == ddl.Iceberg {
		held, ps := step.held.recall()
		if held == nil {
			return iceberg.Table{}, ps
		}
		return *held.Value.Iceberg, nil
	}
	if tables, ok := d.icebergTables(); ok && step.displaced == nil && !step.reusesName {
		if stored, err := tables.Read(ctx, step.key()); err == nil { // Its step reports a table that is in the way.
			return statedByCall(step.key(), stored.Metadata), nil
		}
	}
	m, ps := d.findMetadata(ctx, step)
	if !step.registerFrom.IsSet() {
		return iceberg.Table{}, ps
	}
	return statedByCall(step.key(), m), ps
}

// statedByCall leaves out the properties, which may hold secrets and which jobs change with each commit.
func statedByCall(key catalog.Key, m iceberg.Metadata) iceberg.Table {
	t := m.Describe()
	t.Database, t.Name, t.Properties = key.Database, key.Table, nil
	return *icebergTranslation{}.Describe(plan.IcebergTableOf(t)).Iceberg
}

// checkIdleCall finds a CALL that names another table than the one that exists, which an engine would fail on.
func (d *draft) checkIdleCall(ctx context.Context, step *objectStep) (ps problem.List) {
	call := step.declared.Registration()
	if call == nil || hasStandIn(call.Source()) || step.held != nil && step.held.RegisteredFrom == call.Source() {
		return nil
	}
	tables, ok := d.icebergTables()
	if !ok {
		return nil
	}
	key := step.key()
	if step.held != nil {
		key = step.held.key()
	}
	stored, err := tables.Read(ctx, key)
	if err != nil || mayBeTableOf(ctx, tables, stored, call) { // The refresh or the takeover has reported a failure.
		return nil
	}
	step.hasIdleCall = true
	const idle = "The metastore already has %s, which is not the table that %s describes. " +
		"To register the described table, first drop or rename the existing table, which deletes no file. Otherwise remove the statement."
	if step.held == nil {
		checks.IcebergRegistration.Errorf(&ps, ddl.RegistrationPath, "Another table has the name", idle, key, call.Source())
	} else {
		checks.IcebergRegistered.Warnf(&ps, ddl.RegistrationPath, "A CALL registers nothing", idle, key, call.Source())
	}
	return ps
}

// mayBeTableOf goes by the directory once a file is gone, as old metadata is where a table is set to delete it.
func mayBeTableOf(ctx context.Context, tables icetables.Tables, stored icetables.Stored, call *ddl.Registration) bool {
	named, _ := catalog.DirectoryAt(call.Source())
	isNear := stored.Metadata.Directories().Contain(named)
	if call.File == "" {
		return isNear
	}
	m, err := icetables.ReadMetadata(ctx, tables.Files, call.File)
	if errors.Is(err, fs.ErrNotExist) {
		return isNear
	}
	return err != nil || m.UUID == "" || m.UUID == stored.Metadata.UUID
}

// registeredFrom returns what a CALL names that is known to agree with the step's table, or "".
func (s *objectStep) registeredFrom() string {
	if call := s.declared.Registration(); call != nil && !s.hasIdleCall {
		return call.Source()
	}
	return ""
}
