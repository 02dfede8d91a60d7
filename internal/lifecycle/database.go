package lifecycle

import (
	"context"
	"errors"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/plan"
	"terraform-provider-metastore/internal/problem"
	"terraform-provider-metastore/internal/run"
	"terraform-provider-metastore/internal/store"
	"terraform-provider-metastore/internal/writer"
)

type databases struct {
	*Session
	batch *Batch
}

// Databases returns the operations of metastore_database.
func (s *Session) Databases() Operations[plan.Database] {
	return keepingSecrets(s, databases{Session: s})
}

func (d databases) Create(ctx context.Context, config, planned plan.Database) (_ *Record[plan.Database], ps problem.List) {
	c, ok := d.Connect(ctx, &ps)
	if !ok {
		return nil, ps
	}
	key, _ := planned.Key()
	stored, err := c.Waiving(plan.Waivers(planned)).CreateDatabase(ctx, planned.Declared())
	if errors.Is(err, store.ErrExists) {
		return nil, alreadyExists("database", key, "metastore_database."+key.Database)
	}
	// A database that may exist goes into state, tainted, and the next refresh finds out whether it does.
	if ps.Failed("create database "+key.String(), err) && !writer.IsUnconfirmed(err) {
		return nil, ps
	}
	state, owned := planned.Created(config, stored)
	return &Record[plan.Database]{state, Memory{Owned: owned, Held: c.Holding(key, stored.Origin)}}, ps
}

func (d databases) Refresh(ctx context.Context, prior Record[plan.Database]) (_ *Record[plan.Database], ps problem.List) {
	key, _ := prior.Value.Key()
	c, ok := d.ConnectForRefresh(ctx, key.String(), &ps)
	if !ok {
		d.run.NoteRefresh(run.Refreshed{Key: key})
		return &prior, ps
	}
	stored, err := c.Database(ctx, key.Database)
	if errors.Is(err, store.ErrNotFound) {
		return nil, ps
	}
	if ps.Failed("read database "+key.String(), err) || ps.Add(c.CheckCatalog(prior.Memory.Held)) {
		return &prior, ps
	}
	if recorded := prior.Value.Owner.Content; stored.Owner == "" && recorded != "" {
		server, err := c.Server(ctx)
		if ps.Failed("read database "+key.String(), err) {
			return &prior, ps
		}
		if server.LacksDatabaseOwners { // No apply could set it, so it is no drift.
			stored.Owner = recorded
		}
	}
	d.run.NoteRefresh(run.Refreshed{Key: key, Origin: stored.Origin})
	memory := Memory{Owned: prior.Memory.Owned, Held: c.Holding(key, stored.Origin)}
	return &Record[plan.Database]{prior.Value.Refreshed(stored, memory.Owned), memory}, madeAnew(prior.Memory.Held, stored.Origin)
}

func (d databases) Update(ctx context.Context, prior Record[plan.Database], config, planned plan.Database) (_ Record[plan.Database], ps problem.List) {
	prior.Memory = prior.Memory.Applied()
	key, _ := planned.Key()
	c, ok := d.ConnectTo(ctx, prior.Memory.Held, &ps)
	if !ok {
		return prior, ps
	}
	change, _ := prior.Value.ChangeTo(planned, prior.Memory.Owned)
	change.Origin = prior.Memory.heldAs(key).Origin
	stored, err := c.Waiving(plan.Waivers(planned)).UpdateDatabase(ctx, change)
	if FailedToChange(&ps, "update database "+key.String(), key, err) {
		return prior, ps
	}
	return Record[plan.Database]{planned, Memory{Owned: config.Owns(prior.Memory.Owned), Held: c.Holding(key, stored.Origin)}}, ps
}

func (d databases) Delete(ctx context.Context, prior Record[plan.Database]) (ps problem.List) {
	key, _ := prior.Value.Key()
	c, held, ok := d.beginDrop(ctx, key, prior.Memory, &ps)
	if !ok {
		return ps
	}
	drop := c.DropDatabase
	if prior.Value.ForceDestroy.Content || prior.Memory.Forced {
		drop = c.ForceDropDatabase
	}
	ps.Failed("drop database "+key.String(), drop(ctx, key.Database, held.Origin))
	return ps
}

func (d databases) Import(ctx context.Context, key catalog.Key) (_ *Record[plan.Database], ps problem.List) {
	c, ok := d.Connect(ctx, &ps)
	if !ok {
		return nil, ps
	}
	stored, err := c.Database(ctx, key.Database)
	if ps.Failed("import database "+key.String(), err) {
		return nil, ps
	}
	state, warnings := plan.ImportDatabase(stored)
	return &Record[plan.Database]{state, Memory{Held: c.Holding(key, stored.Origin)}}, warnings
}
