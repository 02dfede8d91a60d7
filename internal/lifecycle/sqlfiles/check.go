package sqlfiles

import (
	"context"
	"errors"
	"maps"
	"slices"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/checks"
	"terraform-provider-metastore/internal/ddl"
	"terraform-provider-metastore/internal/lifecycle"
	"terraform-provider-metastore/internal/plan"
	"terraform-provider-metastore/internal/problem"
	"terraform-provider-metastore/internal/run"
	"terraform-provider-metastore/internal/store"
)

// check makes the claims and the checks of every step, in the order of the apply.
func (d *draft) check(ctx context.Context) {
	// If the files have an error, an object that seems to have left them may only be unreadable. So its drop is not checked.
	filesHaveErrors := d.report.hasError()
	var changed []*objectStep
	touched := slices.Clone(d.drops)
	functions := map[functionQuestion]bool{}
	for _, step := range d.steps {
		d.checkQuery(ctx, step, functions)
		d.checkCaveats(step)
		if !step.changes() {
			d.claim(step)
			continue
		}
		changed = append(changed, step)
		for _, m := range []*member{step.held, step.displaced} {
			if m != nil {
				touched = append(touched, m)
			}
		}
	}
	touchedKeys := keysOf(touched)
	if len(changed)+len(d.drops) == 0 || !d.fetch(ctx, d.snapshot.Read, touchedKeys) || !d.checkMarks(ctx, touched) {
		return
	}
	d.checkDatabasesExist(ctx, changed)
	kinds := kindsOf(d.Session, &lifecycle.Batch{DroppedConstraints: d.checkConstraints(ctx, changed)})
	checkStep := func(step *objectStep) { d.checkStep(ctx, kinds, step) }
	checkDrop := func(m *member) { d.checkDrop(ctx, kinds, m) }
	databases, renames, others := d.inOrder(changed)
	inParallel(ctx, d.parallelism(), databases, checkStep)
	inParallel(ctx, 1, renames, checkStep)
	inParallel(ctx, 1, d.rings, func(ring []*objectStep) { d.checkRing(ctx, kinds, ring) })
	inParallel(ctx, d.parallelism(), others, checkStep)
	if contents, databases := splitDatabases(d.drops); !filesHaveErrors {
		inParallel(ctx, d.parallelism(), contents, checkDrop)
		inParallel(ctx, d.parallelism(), databases, checkDrop)
		d.checkCircles(ctx, changed)
		d.checkOtherViews(ctx, changed, touchedKeys)
	}
	d.report.failed("plan the objects", ctx.Err())
}

// inOrder separates the steps that others wait for.
func (d *draft) inOrder(steps []*objectStep) (databases, renames, others []*objectStep) {
	for _, step := range steps {
		if step.declared.Kind == ddl.Database {
			databases = append(databases, step)
		} else if !step.isRename() {
			others = append(others, step)
		}
	}
	return databases, slices.DeleteFunc(slices.Clone(d.renames), func(step *objectStep) bool { return !step.changes() }), others
}

// claim makes the claims of an object that its own resource does not plan: one that needs no write, or is not known yet.
func (d *draft) claim(step *objectStep) {
	key := step.key()
	var ps problem.List
	// A step whose name passes from one object to another comes here only while its statement is unknown.
	switch {
	case step.isRename():
		ps = d.Run().Rename(step.held.key(), key)
		if d.stepOf[step.held.id] != nil {
			d.vacate(step.held.key())
		}
	case step.reusesName || step.displaced != nil:
		// The apply will claim the name, once it is free.
	default:
		role := run.Creates
		// A database that is taken over counts as kept, since other resources would take a created one to be empty.
		if step.held != nil || step.isTakeover() && key == key.Parent() {
			role = run.Keeps
		}
		ps = d.Run().Claim(key, role)
	}
	if key != key.Parent() {
		ps.Add(d.Run().Claim(key.Parent(), run.ReliesOn))
	}
	if step.statement == "" {
		ps.Add(d.checkUnknown(step))
		d.announceUnknown(step)
	} else {
		ps.Add(d.standingHazards(step.declared))
		ps.Add(d.CheckWasReached(key))
	}
	if step.statement != "" && !step.changes() && len(step.declared.Partitions) > 0 {
		ps.Add(d.Run().ListPartitions(key, slices.Collect(maps.Keys(step.declared.Partitions))))
	}
	d.report.about(step.declared, ps)
}

// announceUnknown tells the run's syncs, and the views of other resources, that a table or view may change.
func (d *draft) announceUnknown(step *objectStep) {
	key := step.key()
	if key.Table == "" || step.declared == nil || d.report.hasError() {
		return
	}
	planned := run.PlannedObject{Columns: make([]catalog.Column, 1)}
	if step.declared.Kind == ddl.Table {
		p := d.planUnknownTable(step)
		planned.Table = &p
		if columns := p.Columns(); !slices.ContainsFunc(columns, func(c catalog.Column) bool { return hasStandIn(c.Name + c.Type) }) {
			planned.Columns = columns
			planned.PartitionKeys, planned.KeysKnown = p.PartitionKeys()
		}
	}
	d.Run().Plan(key, planned)
}

// planUnknownTable leaves the location unknown wherever the stand-in is, so that no files are judged by one.
func (d *draft) planUnknownTable(step *objectStep) plan.TablePlan {
	kind, with := resourceKind[plan.Table]{translation: tableTranslation{}}, d.switchesFor(step.id)
	config := kind.Configure(withoutParts(step.declared), with)
	config.Location = plan.Unknown[string]()
	if step.held != nil && step.held.Kind == ddl.Table {
		if prior, _ := step.held.recall(); prior != nil { // checkUnknown reports one that is damaged.
			state := kind.recall(*prior, with)
			return plan.ForTable(config, &state.Value, state.Memory.Owned)
		}
	}
	return plan.ForTable(config, nil, nil)
}

// checkUnknown refuses to leave a statement unknown if that could hide a drop.
func (d *draft) checkUnknown(step *objectStep) problem.List {
	if step.held == nil || step.held.Kind != ddl.Table && step.declared != nil && step.declared.Kind == step.held.Kind || d.report.hasError() {
		return nil
	}
	prior, ps := step.held.recall()
	if prior == nil || step.displaced == nil && step.declared != nil && dropsNothingOf(prior.Value, step.declared) {
		return ps
	}
	return cannotSayWhatIsDropped(d.held, nil, "the statement of "+step.id+", which may replace it or drop partitions, is")
}

func dropsNothingOf(prior, declared *ddl.Object) bool {
	for name := range prior.Partitions {
		if _, kept := declared.Partitions[name]; !kept {
			return false
		}
	}
	return prior.Kind == declared.Kind && slices.EqualFunc(prior.Table.PartitionKeys, declared.Table.PartitionKeys, catalog.Column.SameShape)
}

func (d *draft) checkDatabasesExist(ctx context.Context, changed []*objectStep) {
	seen := map[catalog.Key]bool{}
	for _, step := range changed {
		database := step.key().Parent()
		if seen[database] || step.held != nil && !step.isRename() || d.stepOf[database.Database] != nil || d.server() == nil {
			continue
		}
		seen[database] = true
		if _, err := d.server().Database(ctx, database.Database); errors.Is(err, store.ErrNotFound) && !d.Run().Has(database, run.Creates, run.Arrives) {
			d.report.about(step.declared, catalog.MissingDatabase(database.Database))
		}
	}
}

func (d *draft) checkStep(ctx context.Context, kinds map[ddl.Kind]objectKind, step *objectStep) {
	if step.displaced != nil {
		d.checkDrop(ctx, kinds, step.displaced)
		d.report.about(step.declared, d.checkDirectoryOfDisplaced(ctx, step))
		d.vacate(step.key())
	}
	found := d.checkObject(ctx, kinds, step)
	if d.report.about(step.declared, found); !found.Stops() {
		d.report.about(step.declared, d.checkPartitions(ctx, step))
	}
	if step.isRename() && d.stepOf[step.held.id] != nil {
		d.passNames(ctx, step)
	}
}

// checkRing checks the renames of a ring as if they were made at once.
func (d *draft) checkRing(ctx context.Context, kinds map[ddl.Kind]objectKind, ring []*objectStep) {
	ring = slices.DeleteFunc(slices.Clone(ring), func(step *objectStep) bool { return !step.changes() })
	var passed []*objectStep
	for _, step := range ring {
		// Each new name is taken, by a table that gives it up.
		if refused := d.report.about(step.declared, d.checkObject(ctx, kinds, step).Except(checks.AlreadyExists)); !refused {
			passed = append(passed, step)
		}
	}
	d.passNames(ctx, ring...)
	for _, step := range passed {
		d.report.about(step.declared, d.checkPartitions(ctx, step))
	}
}

// checkObject has the object's own resource plan a step.
func (d *draft) checkObject(ctx context.Context, kinds map[ddl.Kind]objectKind, step *objectStep) problem.List {
	if step.action == plan.Nothing {
		d.claim(step)
		return nil
	}
	// checkDatabasesExist has reported a missing database.
	ps := kinds[step.declared.Kind].plan(ctx, d.changeOf(step)).Except(checks.NoSuchDatabase)
	if len(step.declared.Partitions) > 0 || d.syncOf(step.declared).Adds {
		ps = ps.Except(checks.UnregisteredPartitions)
	}
	return append(ps, step.checkNamedMetadata()...)
}

// passNames frees the old names of renamed tables for their successors. Each keeps its directory, which its successor must not get.
func (d *draft) passNames(ctx context.Context, renames ...*objectStep) {
	var names []catalog.Key
	for _, step := range renames {
		from := step.held.key()
		if names = append(names, from); d.server() != nil {
			if stored, err := d.server().Table(ctx, from.Database, from.Table); err == nil {
				d.report.about(step.declared, d.Run().ClaimDirectories(run.OccupantOf(stored)))
			}
		}
	}
	d.vacate(names...)
}

func (d *draft) vacate(keys ...catalog.Key) {
	d.Run().Vacate(keys...)
	for _, key := range keys {
		d.snapshot.Hide(key)
	}
}

func (d *draft) checkDrop(ctx context.Context, kinds map[ddl.Kind]objectKind, m *member) {
	prior, ps := m.recall()
	if prior != nil {
		ps.Add(d.claimPartitionDrops(ctx, m, *prior))
		ps.Add(kinds[m.Kind].planDrop(ctx, *prior, d.switchesFor(d.idsOfLeaver(m)...)))
	}
	d.report.at(d.dropStatement(m), m.id, ps...)
}
