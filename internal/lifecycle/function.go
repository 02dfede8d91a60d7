package lifecycle

import (
	"cmp"
	"context"
	"errors"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/plan"
	"terraform-provider-metastore/internal/problem"
	"terraform-provider-metastore/internal/run"
	"terraform-provider-metastore/internal/store"
	"terraform-provider-metastore/internal/writer"
)

type functions struct {
	*Session
}

// Functions returns the operations of metastore_function.
func (s *Session) Functions() Operations[plan.Function] {
	return keepingSecrets(s, guardingViews[plan.Function](s, functions{s}))
}

// FunctionsInFiles returns the operations for the functions of SQL files.
func (s *Session) FunctionsInFiles() Operations[plan.Function] { return functions{s} }

func (f functions) Plan(ctx context.Context, proposal Proposal[plan.Function]) (_ Planned[plan.Function], ps problem.List) {
	value, action := plan.ForFunction(proposal.Config, proposal.State, proposal.Memory.Owned)
	planned := Planned[plan.Function]{Value: value, Memory: proposal.Memory}
	to, named := value.Key()
	if value.Database.IsSet() && !proposal.Memory.IsReplacement() {
		ps.Add(f.run.Claim(to.Parent(), run.ReliesOn))
	}
	if action == plan.Create {
		planned.Memory = f.claimCreation(to, named, proposal.Memory, &ps)
	} else {
		planned.Memory.PlannedFrom, _ = proposal.State.Key()
		ps.Add(f.claimExisting(planned.Memory.PlannedFrom, to, named))
	}
	if action == plan.Nothing || action == plan.Update && plan.OnlyWaiversDiffer(*proposal.State, value) || ps.Stops() {
		return planned, ps
	}
	live, ok := f.ServerForPlan(ctx, &ps)
	if ps.Stops() || ps.Add(value.CheckOn(live.Server, proposal.State)) || !named || ps.Add(f.CheckWritableWithin(ctx, to)) {
		return planned, ps
	}
	if action == plan.Create && !planned.Memory.IsReplacement() {
		ps.Add(f.warnOfFunctionQuota(ctx, live, to))
	}
	if !ok || to == planned.Memory.PlannedFrom || !f.nameIsTaken(ctx, live, to, &ps) {
		return planned, ps
	}
	if action == plan.Create {
		ps.Add(alreadyExists("function", to, "metastore_function."+to.Function))
	} else {
		ps.Add(catalog.NameTaken(to))
	}
	return planned, ps
}

func (f functions) PlanDestroy(ctx context.Context, prior Record[plan.Function]) problem.List {
	key, _ := prior.Value.Key()
	return append(f.run.Claim(key, run.Drops), f.CheckWritableWithin(ctx, key)...)
}

func (f functions) Create(ctx context.Context, config, planned plan.Function) (_ *Record[plan.Function], ps problem.List) {
	c, ok := f.Connect(ctx, &ps)
	if !ok {
		return nil, ps
	}
	key, _ := planned.Key()
	stored, err := c.CreateFunction(ctx, planned.Declared())
	if errors.Is(err, store.ErrExists) {
		return nil, alreadyExists("function", key, "metastore_function."+key.Function)
	}
	// A function that may exist goes into state, tainted, and the next refresh finds out whether it does.
	if ps.Failed("create function "+key.String(), err) && !writer.IsUnconfirmed(err) {
		return nil, ps
	}
	state, owned := planned.Created(config)
	return &Record[plan.Function]{state, Memory{Owned: owned, Held: c.Holding(key, stored.Origin)}}, ps
}

func (f functions) Refresh(ctx context.Context, prior Record[plan.Function]) (_ *Record[plan.Function], ps problem.List) {
	key, _ := prior.Value.Key()
	c, ok := f.ConnectForRefresh(ctx, key.String(), &ps)
	if !ok {
		f.run.NoteRefresh(run.Refreshed{Key: key})
		return &prior, ps
	}
	held := prior.Memory.Held
	if ps.Add(c.CheckCatalog(held)) {
		return &prior, ps
	}
	stored, _, err := finder[catalog.Function]{
		read:      func(database, name string) (catalog.Function, error) { return c.Function(ctx, database, name) },
		isMissing: isNotFound,
		isAnother: func(found catalog.Function) bool { return held.Origin.Differs(found.Origin) },
	}.find(key.Database, key.Function, prior.Memory.RenamingTo)
	if errors.Is(err, store.ErrNotFound) {
		return nil, ps
	}
	if ps.Failed("read function "+key.String(), err) {
		return &prior, ps
	}
	f.run.NoteRefresh(run.Refreshed{Key: stored.Key(), Origin: stored.Origin})
	memory := Memory{Owned: prior.Memory.Owned, Held: c.Holding(stored.Key(), stored.Origin)}
	return &Record[plan.Function]{prior.Value.Refreshed(stored, memory.Owned), memory}, madeAnew(held, stored.Origin)
}

func (f functions) Update(ctx context.Context, prior Record[plan.Function], config, planned plan.Function) (_ Record[plan.Function], ps problem.List) {
	prior.Memory = prior.Memory.Applied()
	from, _ := prior.Value.Key()
	c, ok := f.ConnectTo(ctx, prior.Memory.Held, &ps)
	if !ok {
		return prior, ps
	}
	change := prior.Value.ChangeTo(planned)
	change.Origin = prior.Memory.heldAs(from).Origin
	stored, err := c.UpdateFunction(ctx, change)
	if writer.IsUnconfirmed(err) && change.Renames() {
		prior.Memory.RenamingTo = change.After.ID()
	}
	// It may have been made anew for its resources, and the next refresh must not take it for another client's.
	if writer.IsUnconfirmed(err) && !change.Before.SameResources(change.After) {
		prior.Memory.Held.Origin = catalog.Origin{}
	}
	if FailedToChange(&ps, "update function "+from.String(), from, err) {
		return prior, ps
	}
	return Record[plan.Function]{planned, Memory{Owned: config.Owns(prior.Memory.Owned), Held: c.Holding(stored.Key(), stored.Origin)}}, ps
}

func (f functions) Delete(ctx context.Context, prior Record[plan.Function]) (ps problem.List) {
	key, _ := prior.Value.Key()
	c, held, ok := f.beginDrop(ctx, key, prior.Memory, &ps)
	if !ok {
		return ps
	}
	ps.Failed("drop function "+key.String(), c.DropFunction(ctx, key, held.Origin))
	return ps
}

// Import takes a table's key for that of the function of the same name, since an id does not tell them apart.
func (f functions) Import(ctx context.Context, key catalog.Key) (_ *Record[plan.Function], ps problem.List) {
	c, ok := f.Connect(ctx, &ps)
	if !ok {
		return nil, ps
	}
	stored, err := c.Function(ctx, key.Database, cmp.Or(key.Function, key.Table))
	if ps.Failed("import function "+key.String(), err) {
		return nil, ps
	}
	state, warnings := plan.ImportFunction(stored)
	return &Record[plan.Function]{state, Memory{Held: c.Holding(stored.Key(), stored.Origin)}}, warnings
}
