package lifecycle

import (
	"context"
	"errors"
	"maps"
	"runtime"
	"slices"
	"strings"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/ddl"
	"terraform-provider-metastore/internal/hmsclient"
	"terraform-provider-metastore/internal/plan"
	"terraform-provider-metastore/internal/problem"
	"terraform-provider-metastore/internal/sqlfolder"
)

// A lakeDraft says what becomes of each object of a lake. Making one claims nothing and writes nothing.
type lakeDraft struct {
	*Session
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

// standIn fills a variable that is not known until apply. Whatever it shows up in is not known either.
const standIn = "not_known_until_apply"

func hasStandIn(text string) bool { return strings.Contains(text, standIn) }

func withoutStandIns(findings ddl.Findings) ddl.Findings {
	return slices.DeleteFunc(findings, func(f ddl.Finding) bool { return hasStandIn(f.Message) })
}

// read returns false if the files cannot be read at all.
func (d *lakeDraft) read() bool {
	orStandIn := func(value plan.Text) string {
		if value.IsUnknown() {
			return standIn
		}
		return value.Content
	}
	options := ddl.Options{
		Variables: map[string]string{}, Database: orStandIn(d.arguments.Database),
		SkipUnsupported: d.arguments.SkipUnsupported.Content, DeferTableChecks: true,
	}
	for name, value := range d.arguments.Variables.Content {
		options.Variables[name] = orStandIn(value)
	}
	sql, findings, err := sqlfolder.Read(plan.Texts(d.arguments.Paths), options)
	d.sql = sql
	d.report.inFiles(withoutStandIns(findings))
	return !d.report.add(pathProblems(err))
}

func pathProblems(err error) (ps problem.List) {
	if joined, ok := err.(interface{ Unwrap() []error }); ok { //nolint:errorlint // Only the outermost error is a list.
		for _, each := range joined.Unwrap() {
			ps.Add(pathProblems(each))
		}
	} else if err != nil {
		at := problem.Path{"paths"}
		if wrong, ok := errors.AsType[*sqlfolder.PathError](err); ok {
			at = at.To(wrong.Index)
		}
		ps.Errorf(at, "Cannot read the SQL files", "%v.", err)
	}
	return ps
}

// pair gives each declared object its member, and finds the members that are left over.
func (d *lakeDraft) pair() {
	d.stepOf = make(map[string]*objectStep, len(d.sql.Objects))
	add := func(id string, declared *ddl.Object) {
		if d.stepOf[id] == nil {
			d.stepOf[id] = &objectStep{id: id, declared: declared, held: d.held[id]}
			d.steps = append(d.steps, d.stepOf[id])
		}
	}
	for _, o := range d.sql.Objects {
		add(o.ID(), o)
	}
	for _, id := range d.sql.Unread() {
		add(id, nil)
	}
	leaving := maps.Clone(d.held)
	maps.DeleteFunc(leaving, func(id string, _ *member) bool { return d.stepOf[id] != nil })
	for _, rename := range d.findRenames() {
		step := d.stepOf[rename.To]
		if step.held, d.renames = d.held[rename.From], append(d.renames, step); rename.Displaces {
			step.displaced = d.held[rename.To]
		}
		if successor := d.stepOf[rename.From]; successor != nil {
			successor.held, successor.reusesName = nil, true
		}
		delete(leaving, rename.From)
	}
	d.checkRenamed(leaving)
	for _, id := range d.sql.Skipped {
		if m := leaving[id]; m != nil {
			d.forgotten = append(d.forgotten, m)
			delete(leaving, id)
		}
	}
	drops, forgotten := droppable(leaving.sorted(), d.forget)
	d.drops, d.forgotten = drops, append(d.forgotten, forgotten...)
}

func (d *lakeDraft) findRenames() []plan.Rename {
	formerly := plan.FormerIDs(d.arguments.Renames())
	maps.DeleteFunc(formerly, func(id string, _ []string) bool { return d.sql.Object(id) == nil })
	for _, o := range d.sql.Objects {
		for _, id := range slices.Backward(o.FormerIDs) {
			formerly[o.ID()] = append(formerly[o.ID()], id)
		}
	}
	d.notFormerly = map[string][]string{}
	for _, to := range slices.Sorted(maps.Keys(formerly)) {
		for _, from := range formerly[to] {
			d.notFormerly[from] = append(d.notFormerly[from], to)
		}
	}
	return plan.Renaming{
		Formerly:   formerly,
		IsHeld:     func(id string) bool { return d.held[id] != nil },
		IsDeclared: func(id string) bool { return d.stepOf[id] != nil },
		CanBecome: func(from, to string) bool {
			return d.held[from].Kind == d.sql.Object(to).Kind && !slices.Contains(d.held[from].NotFormerly, to)
		},
		Displaces: func(from, to string) bool {
			return slices.Contains(d.sql.Object(to).FormerIDs, from) && d.held[from].Listed && d.mayDrop(d.held[to])
		},
	}.Renames()
}

func (d *lakeDraft) mayDrop(m *member) bool {
	drops, _ := droppable([]*member{m}, d.forget)
	return len(drops) > 0
}

// checkRenamed keeps a slip in the renamed argument from dropping what was to be renamed.
func (d *lakeDraft) checkRenamed(leaving members) {
	renames := d.arguments.Renames()
	var ps problem.List
	for _, from := range slices.Sorted(maps.Keys(renames)) {
		m, to := leaving[from], renames[from]
		if m == nil || slices.Contains(m.NotFormerly, to) || d.sql.IsUnread(to) {
			continue
		}
		reason := "the files do not declare the new name"
		if o := d.sql.Object(to); o != nil && o.Kind != m.Kind {
			reason = "the files declare that as another kind of object"
		} else if o != nil {
			reason = "the lake has another object of that name; remove that one first, in an apply of its own"
		}
		ps.Errorf(problem.Path{"renamed"}, "Cannot rename", "%s cannot become %s: %s. To drop %[1]s, take it out of renamed.", from, to, reason)
	}
	d.report.add(ps)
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
	kinds, trial := kindsOf(d.Session, nil), d.trial()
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

// settle works out the step from a member. It returns false if that is of another kind, and must make room.
func (d *lakeDraft) settle(kinds map[ddl.Kind]objectKind, step *objectStep) bool {
	prior, ps := step.held.recall()
	if d.report.about(step.declared, ps) {
		return true
	}
	if prior.Value.Kind != step.declared.Kind {
		if step.held, step.displaced = nil, step.held; !d.mayDrop(step.displaced) {
			d.report.about(step.declared, otherKind(step.id, string(prior.Value.Kind)))
			return true
		}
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
