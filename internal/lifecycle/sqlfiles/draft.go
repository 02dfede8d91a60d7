package sqlfiles

import (
	"context"
	"runtime"
	"slices"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/ddl"
	"terraform-provider-metastore/internal/hmsclient"
	"terraform-provider-metastore/internal/lifecycle"
	"terraform-provider-metastore/internal/plan"
	"terraform-provider-metastore/internal/problem"
)

// A lakeDraft says what becomes of each object of a lake. Making one claims nothing and writes nothing.
type lakeDraft struct {
	*lifecycle.Session
	arguments                  plan.DDL
	allowUnsafe, force, forget plan.IDSet
	held                       members
	report                     *lakeReport
	// server returns nil if the draft must do without one. It connects on first use.
	server   func() *hmsclient.Client
	snapshot hmsclient.Snapshot

	sql *ddl.Lake
	// steps are in an order of creation, and renames are those of them that must go one after another.
	steps, renames   []*objectStep
	stepOf           map[string]*objectStep
	drops, forgotten []*member
	// notFormerly has, by declared id, the declared objects that once had that id.
	notFormerly map[string][]string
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

func (l sqlLakes) newDraft(arguments plan.DDL, held members, server func() *hmsclient.Client, report *lakeReport) *lakeDraft {
	return &lakeDraft{
		Session: l.Session, arguments: arguments, held: held, server: server, report: report,
		allowUnsafe: plan.IDSetOf(arguments.AllowUnsafe), force: plan.IDSetOf(arguments.ForceDestroy), forget: plan.IDSetOf(arguments.Forget),
	}
}

func (d *lakeDraft) switchesFor(ids ...string) switches {
	return switches{cascade: d.arguments.Cascade, allowUnsafe: d.allowUnsafe.Has(ids...), force: d.force.Has(ids...)}
}

func (d *lakeDraft) changeOf(step *objectStep) objectChange {
	change := objectChange{declared: withoutParts(step.declared), switches: d.switchesFor(step.id)}
	if step.held != nil {
		change.prior, change.switches = step.prior, d.switchesFor(step.id, step.held.id)
	}
	return change
}

// complete works out each step. It returns the context in which reads are answered from the snapshot.
func (d *lakeDraft) complete(ctx context.Context) context.Context {
	ctx = d.snapshot.Within(ctx)
	var newcomers []catalog.Key
	for _, step := range d.steps {
		if step.held == nil || step.isRename() {
			newcomers = append(newcomers, step.key(), step.key().Parent())
		}
	}
	if !d.fetch(ctx, (*hmsclient.Snapshot).Seek, newcomers) {
		return ctx
	}
	d.resolveViews(ctx)
	kinds, trial := kindsOf(d.Session, nil), newTrial(d.Session)
	width := runtime.GOMAXPROCS(0)
	if len(newcomers) > 0 {
		width = d.parallelism()
	}
	inParallel(ctx, width, d.steps, func(step *objectStep) {
		if step.declared == nil || d.sql.IsUnread(step.id) {
			return
		}
		switch statement := statementOf(step.declared); {
		case hasStandIn(statement):
		case step.held != nil && statement == step.held.statement:
			step.statement = statement
		case d.report.about(step.declared, checkNoSecrets(step.declared)):
		case step.declared.Kind == ddl.Table && d.report.inFiles(step.declared.Findings(step.declared.Table.Validate())):
		case step.held != nil && d.settle(kinds, step):
		default:
			d.settleNew(ctx, trial, step, statement)
		}
	})
	d.report.failed("plan the lake", ctx.Err())
	return ctx
}

// fetch brings objects into the snapshot. It returns false only after an error.
func (d *lakeDraft) fetch(ctx context.Context, how func(*hmsclient.Snapshot, context.Context, *hmsclient.Client, []catalog.Key) error, keys []catalog.Key) bool {
	return len(keys) == 0 || d.server() == nil || !d.report.failed("read the lake", how(&d.snapshot, ctx, d.server(), keys))
}

func (d *lakeDraft) parallelism() int {
	if client := d.server(); client != nil {
		return client.Parallelism()
	}
	return 1
}

// settle works out the step from a member. It returns false if that is of another kind:
// then it makes room or, if it may not be dropped, the step goes by what the server has.
func (d *lakeDraft) settle(kinds map[ddl.Kind]objectKind, step *objectStep) bool {
	prior, ps := step.held.recall()
	if d.report.about(step.declared, ps) {
		return true
	}
	if prior.Value.Kind != step.declared.Kind {
		if d.mayDrop(step.held) {
			step.displaced = step.held
		}
		step.held = nil
		return false
	}
	step.prior = prior
	planned, action := kinds[step.declared.Kind].settle(d.changeOf(step))
	if action == plan.Replace {
		step.action, step.planned, step.statement = action, step.declared, statementOf(step.declared)
		step.constraints.Added = step.declared.Constraints
		return true
	}
	// The engine also sees what no statement shows, such as a default that is spelt out.
	if statementOf(planned) != statementOf(withoutParts(prior.Value)) {
		step.action = plan.Update
	}
	step.constraints = catalog.ChangeConstraints(prior.Value.Constraints, step.declared.Constraints, prior.Memory.Owned[ownedConstraints])
	planned.Constraints, planned.Partitions = slices.Concat(step.constraints.Kept, step.constraints.Added), settlePartitions(step)
	if step.statement = statementOf(planned); step.statement == statementOf(prior.Value) {
		step.statement = step.held.statement
	} else {
		step.planned = planned
	}
	return true
}

// settleNew works out the step to an object that is created or, if it exists and matches, taken over.
func (d *lakeDraft) settleNew(ctx context.Context, trial lakeTrial, step *objectStep, statement string) {
	if step.displaced == nil && !step.reusesName && d.server() != nil {
		var ps problem.List
		if step.prior, ps = trial.match(ctx, d.server(), step.declared); d.report.about(step.declared, ps) {
			return
		}
	}
	if step.prior == nil {
		step.action = plan.Create
	}
	step.planned, step.statement, step.constraints.Added = step.declared, statement, step.declared.Constraints
}

// objects returns the planned value of the attribute.
func (d *lakeDraft) objects() map[string]plan.Text {
	objects := make(map[string]plan.Text, len(d.steps))
	for _, step := range d.steps {
		if objects[step.id] = plan.Set(step.statement); step.statement == "" {
			objects[step.id] = plan.Unknown[string]()
		}
	}
	return objects
}
