package sqlfiles

import (
	"context"
	"runtime"
	"slices"
	"sync"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/ddl"
	"terraform-provider-metastore/internal/lifecycle"
	"terraform-provider-metastore/internal/lineage"
	"terraform-provider-metastore/internal/plan"
	"terraform-provider-metastore/internal/problem"
	"terraform-provider-metastore/internal/store"
	"terraform-provider-metastore/internal/writer"
)

// A draft says what becomes of each object of the files and of the state. Making one claims nothing and writes nothing.
type draft struct {
	*lifecycle.Session
	arguments                  plan.DDL
	allowUnsafe, force, forget plan.IDSet
	synced, registerExisting   plan.IDSet
	fence                      plan.IDSet
	held                       members
	report                     *reporter
	// namesDialect is set if the configuration has the argument dialect, and does not leave it to the default.
	namesDialect bool
	// isReplanned is set if Terraform is known to plan again for an apply, which need not repeat the searches that only warn.
	isReplanned bool
	// server returns nil if the draft must do without one. It connects on first use.
	server func() *writer.Writer
	// snapshot answers the reads of the session and of the server.
	snapshot *store.Snapshot

	reading reading
	sql     *ddl.Declarations
	// entries are those of the renamed argument, and through is what applied_through says, or nil.
	entries map[string]string
	through *lineage.Moment
	// storedLocation is set while members are paired.
	storedLocation func(*member) string

	// steps are in an order of creation. renames are those of them that must go one after another, but for the rings.
	steps, renames []*objectStep
	// rings have the steps whose tables each get the name of another. Each step gets that of the one before it.
	rings            [][]*objectStep
	stepOf           map[string]*objectStep
	drops, forgotten []*member
	// ends has the life of each member that a statement drops.
	ends pairing
}

// An objectStep is the way to one declared object.
type objectStep struct {
	id string
	// declared is nil if its statement could not be read.
	declared *ddl.Object
	// held is the member that becomes the object, and displaced is one that must be dropped to make room.
	held, displaced *member
	// reusesName is set if a member leaves the id for another.
	reusesName bool
	// formerID is the id that the table or view had when it was paired, or "".
	formerID string
	// stamp is that of the mark which it has after the step, and mark is nil unless the step writes one.
	stamp lineage.Stamp
	mark  *lineage.Mark
	// renewsRecord is set if the files have outdated the member's record.
	renewsRecord bool
	// fates and directory are those of a [catalog.Lineage].
	fates     lineage.Fates
	directory string
	// registerFrom is the metadata file of a new Iceberg table that is registered. hasIdleCall marks one that exists, and is not the table that its CALL names.
	registerFrom plan.Text
	hasIdleCall  bool
	// searched has the locations at which its metadata is looked for, unless a CALL names the file.
	searched []string

	// statement is the planned one, or empty while it cannot be known.
	statement string
	// The rest is set only if the object changes. The action is that of the object without its parts.
	action      plan.Action
	prior       *heldObject
	planned     *ddl.Object
	constraints catalog.ConstraintChange
}

func (s *objectStep) key() catalog.Key { return ddl.KeyOf(s.id) }
func (s *objectStep) changes() bool    { return s.planned != nil }
func (s *objectStep) isRename() bool   { return s.held != nil && s.held.id != s.id }
func (s *objectStep) isTakeover() bool { return s.held == nil && s.prior != nil }

func (r resource) newDraft(arguments plan.DDL, held members, connect func() *writer.Writer, report *reporter) *draft {
	snapshot := new(store.Snapshot)
	server := sync.OnceValue(func() *writer.Writer {
		if w := connect(); w != nil {
			return w.Through(snapshot)
		}
		return nil
	})
	return &draft{
		Session: r.Through(snapshot), snapshot: snapshot, arguments: arguments, held: held, server: server, report: report,
		allowUnsafe: plan.IDSetOf(arguments.AllowUnsafe), force: plan.IDSetOf(arguments.ForceDestroy), forget: plan.IDSetOf(arguments.Forget),
		synced: plan.IDSetOf(arguments.SyncPartitions), entries: arguments.Renames(), ends: pairing{},
		registerExisting: plan.IDSetOf(arguments.RegisterExisting), fence: plan.IDSetOf(arguments.Databases),
	}
}

// switchesFor takes an object's id, and then its old one if it is renamed.
func (d *draft) switchesFor(ids ...string) switches {
	return switches{
		cascade: d.arguments.Cascade, allowUnsafe: d.allowUnsafe.Has(ids...), force: d.force.Has(ids...),
		warnOnly: plan.WarnOnlyFor(d.report.waivers, ids[0]), writeOnly: d.arguments.VariablesWO,
	}
}

func (d *draft) changeOf(step *objectStep) objectChange {
	change := objectChange{declared: withoutParts(step.declared).With(step.lineage()), switches: d.switchesFor(step.id)}
	if step.held != nil {
		change.prior, change.switches = step.prior, d.switchesFor(step.id, step.formerID)
		change.cascade, _ = d.cascadeOf(step) // checkPartitions gives the warning.
	} else if step.action == plan.Update {
		change.prior = step.prior
	}
	change.registerFrom = step.registerFrom
	return change
}

// workOutSteps works out each step.
func (d *draft) workOutSteps(ctx context.Context) {
	var newcomers []catalog.Key
	for _, step := range d.steps {
		if step.held == nil || step.isRename() {
			newcomers = append(newcomers, step.key(), step.key().Parent())
		}
	}
	if !d.fetch(ctx, d.snapshot.Seek, newcomers) {
		return
	}
	d.completeCalls(ctx)
	d.screenProperties(ctx)
	if d.resolveViews(ctx); d.sql.Stopped() {
		return
	}
	kinds, matcher := kindsOf(d.Session, nil), newMatcher(d.Session)
	width := runtime.GOMAXPROCS(0)
	if len(newcomers) > 0 {
		width = d.parallelism()
	}
	inParallel(ctx, width, d.steps, func(step *objectStep) {
		if step.declared != nil && !d.sql.IsUnread(step.id) {
			d.workOut(ctx, kinds, matcher, step)
			d.workOutRegistration(ctx, step)
		}
	})
	d.report.failed("plan the objects", ctx.Err())
}

// workOut gives a step its statement and its action, unless the statement is not known yet or has an error.
func (d *draft) workOut(ctx context.Context, kinds map[ddl.Kind]objectKind, matcher statementMatcher, step *objectStep) {
	declared, statement := step.declared, statementOf(step.declared)
	if hasStandIn(statement) {
		return
	}
	if fitted := d.fit(ctx, matcher, step, statement); d.leaveProtectedPartitions(ctx, step) || fitted {
		declared, statement = step.declared, statementOf(step.declared)
	}
	if step.held != nil && step.held.isVisitor && !d.admitVisitor(ctx, matcher, step) {
		return
	}
	isAsHeld := step.held != nil && statement == step.held.statement
	if !d.followColumns(step, isAsHeld) {
		return
	}
	step.renewsRecord = d.isOutdated(step.held, declared)
	if isAsHeld && !step.isUnfinished() && !step.mustWrite() {
		step.statement = statement
		return
	}
	var prior *heldObject
	var damage problem.List
	if step.held != nil {
		prior, damage = step.held.recall()
	}
	secrets := d.checkNewSecrets(declared, prior)
	refused := d.report.about(declared, secrets)
	// While the error waits for warn_only to be known, so does the statement, which a plan would print.
	if refused || len(secrets) > 0 && d.report.waivers.Unknown {
		return
	}
	if declared.Kind == ddl.Table && d.report.inFiles(declared.Findings(declared.Table.Validate())) {
		return
	}
	if step.held != nil {
		if d.report.about(declared, damage) {
			return
		}
		if prior.Value.Kind == declared.Kind {
			d.workOutChange(kinds[declared.Kind], step, prior)
			return
		}
		// A member of another kind makes room. If it may not be dropped, the step goes by what the server has.
		if d.mayDrop(step.held) {
			step.displaced = step.held
		}
		step.held = nil
	}
	if step.displaced != nil && d.isConvertedAlready(ctx, step) {
		step.displaced = nil
	}
	d.workOutNew(ctx, matcher, step, statement)
}

// fetch brings objects into the snapshot. It returns false only after an error.
func (d *draft) fetch(ctx context.Context, read func(context.Context, store.Store, []catalog.Key) error, keys []catalog.Key) bool {
	return len(keys) == 0 || d.server() == nil || !d.report.failed("read the objects", read(ctx, d.server().Store(), keys))
}

func (d *draft) parallelism() int {
	if client := d.server(); client != nil {
		return client.Parallelism()
	}
	return 1
}

// workOutChange works out the step from a member of the same kind.
func (d *draft) workOutChange(kind objectKind, step *objectStep, prior *heldObject) {
	step.prior = prior
	planned, action := kind.outcome(d.changeOf(step))
	if action == plan.Replace {
		step.action, step.planned, step.statement = action, step.declared, statementOf(step.declared)
		step.constraints.Added = step.declared.Constraints
		d.giveMark(step)
		return
	}
	// The plan engine also finds changes that no statement shows, such as a default that is spelt out. Those need no write.
	if statementOf(planned) != statementOf(withoutParts(prior.Value)) || step.mustWrite() {
		step.action = plan.Update
		d.giveMark(step)
	} else if step.isUnfinished() {
		step.action = plan.Update
	}
	step.constraints = catalog.ChangeConstraints(prior.Value.Constraints, step.declared.Constraints, prior.Memory.Owned[ownedConstraints])
	planned.Constraints = slices.Concat(step.constraints.Kept, step.constraints.Added)
	planned.Partitions, planned.PartitionFormats = d.plannedPartitions(step), step.declared.PartitionFormats
	step.statement = statementOf(planned)
	isAsHeld := step.statement == statementOf(prior.Value)
	if isAsHeld {
		step.statement = step.held.statement
	}
	if !isAsHeld || step.action == plan.Update {
		step.planned = planned
	}
}

// workOutNew works out the step to an object that is created or, if it exists and matches, taken over.
func (d *draft) workOutNew(ctx context.Context, matcher statementMatcher, step *objectStep, statement string) {
	if step.displaced == nil && !step.reusesName && d.server() != nil {
		var ps problem.List
		step.prior, ps = matcher.match(ctx, d.server(), step.declared)
		if d.report.about(step.declared, ps) {
			return
		}
	}
	if step.prior == nil {
		step.action, step.directory = plan.Create, d.directoryOf(step)
		d.noteOwnFormats(step)
		d.giveMark(step)
	} else if step.declared.Kind == ddl.Table && step.prior.Memory.Unfinished { // A killed run has left its partitions to follow.
		step.action = plan.Update
	}
	step.planned, step.statement, step.constraints.Added = step.declared, statement, step.declared.Constraints
}

// objects returns the planned value of the attribute.
func (d *draft) objects() map[string]plan.Text {
	objects := make(map[string]plan.Text, len(d.steps))
	for _, step := range d.steps {
		if step.statement == "" {
			objects[step.id] = plan.Unknown[string]()
		} else {
			objects[step.id] = plan.Set(step.statement)
		}
	}
	return objects
}
