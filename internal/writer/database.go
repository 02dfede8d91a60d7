package writer

import (
	"cmp"
	"context"
	"errors"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/remedy"
	"terraform-provider-metastore/internal/store"
)

// CreateDatabase creates a database and returns it as stored. It returns store.ErrExists rather than overwrite one.
func (w *Writer) CreateDatabase(ctx context.Context, declared catalog.Database) (catalog.Database, error) {
	stored, err := w.createDatabase(ctx, declared)
	if declared.ManagedLocation == "" || !errors.Is(err, store.ErrManagedDirectoryExists) {
		return stored, err
	}
	// The directory is there already, as after a destroy, and the server takes it only in an update.
	bare := declared
	bare.ManagedLocation = ""
	if stored, err = w.createDatabase(ctx, bare); err != nil {
		return stored, err
	}
	completed, err := w.UpdateDatabase(ctx, catalog.DatabaseChange{Before: bare, After: declared, Origin: stored.Origin})
	if err != nil && !IsUnconfirmed(err) {
		return stored, &UnconfirmedError{Err: err}
	}
	return completed, err
}

func (w *Writer) createDatabase(ctx context.Context, declared catalog.Database) (stored catalog.Database, _ error) {
	defer w.lockName(declared.Key())()
	server, err := w.Server(ctx)
	if err := cmp.Or(err, w.refusal(declared.CheckCreate(server))); err != nil {
		return stored, err
	}
	change := storable(catalog.DatabaseChange{After: declared}, server)
	fresh := change.Apply(catalog.Database{Name: declared.Key().Database})
	if !server.LacksDatabaseOwners {
		fresh.Owner = cmp.Or(fresh.Owner, w.store.Options().User)
	}
	add := func(ctx context.Context) error { return w.store.AddDatabase(ctx, fresh) }
	err = w.converge(ctx, func(ctx context.Context, sent bool) (*pendingWrite, error) {
		found, err := w.store.Database(ctx, declared.Name)
		stored = found.Database
		if errors.Is(err, store.ErrNotFound) {
			return &pendingWrite{differences: existence, send: add, content: fresh}, nil
		}
		return nil, cmp.Or(err, checkCreated(sent, stored.Differences(change.Apply(stored))))
	})
	return stored, err
}

// UpdateDatabase applies a change to the database as it now is, and returns it as stored.
func (w *Writer) UpdateDatabase(ctx context.Context, change catalog.DatabaseChange) (stored catalog.Database, _ error) {
	name := change.Before.Name
	defer w.lockName(catalog.DatabaseKey(name))()
	server, err := w.Server(ctx)
	if err != nil {
		return stored, err
	}
	err = w.converge(ctx, func(ctx context.Context, _ bool) (*pendingWrite, error) {
		found, err := w.store.Database(ctx, name)
		if err != nil {
			return nil, err
		}
		stored = found.Database
		if err := change.Origin.CheckUnchanged(name, stored.Origin).Err(); err != nil {
			return nil, err
		}
		wanted := storable(change, server).Apply(stored)
		differences := stored.Differences(wanted)
		if len(differences) == 0 {
			return nil, nil
		}
		put := func(ctx context.Context) error { return w.store.PutDatabase(ctx, found, wanted) }
		return &pendingWrite{differences: differences, send: put, content: wanted, refusal: w.refusal(change.Check(stored, server))}, nil
	})
	return stored, err
}

// storable takes out of a change the owner that a server has no place for. The checks refuse one, unless that is waived.
func storable(change catalog.DatabaseChange, server catalog.Server) catalog.DatabaseChange {
	if server.LacksDatabaseOwners {
		change.After.Owner = ""
	}
	return change
}

// DropDatabase removes an empty database and leaves its directory. A missing one is no error.
// It is refused where the server cannot prove that a database is empty.
func (w *Writer) DropDatabase(ctx context.Context, name string, planned catalog.Origin) error {
	return w.dropDatabase(ctx, name, planned, false)
}

// ForceDropDatabase is DropDatabase for a caller who vouches that the database holds nothing unseen. What can be seen still stops it.
func (w *Writer) ForceDropDatabase(ctx context.Context, name string, planned catalog.Origin) error {
	return w.dropDatabase(ctx, name, planned, true)
}

func (w *Writer) dropDatabase(ctx context.Context, name string, planned catalog.Origin, force bool) error {
	defer w.lockName(catalog.DatabaseKey(name))()
	server, err := w.Server(ctx)
	if err != nil {
		return err
	}
	remove := func(ctx context.Context) error { return w.store.RemoveDatabase(ctx, name) }
	return w.converge(ctx, func(ctx context.Context, sent bool) (*pendingWrite, error) {
		found, err := w.store.Database(ctx, name)
		if err != nil {
			return nil, store.IgnoreNotFound(err)
		}
		if stale := planned.CheckUnchanged(name, found.Origin); stale.HasError() {
			return nil, staleUnlessSent(stale, sent)
		}
		if err := cmp.Or(found.CheckWritable().Err(), server.CheckForced(found.Key(), force, remedy.ForceDatabaseDrop).Err()); err != nil {
			return nil, err
		}
		contents, err := w.Contents(ctx, name)
		if err != nil {
			return nil, err
		}
		return &pendingWrite{differences: existence, send: remove}, catalog.CheckDatabaseDrop(name, contents).Err()
	})
}

// checkDatabaseExists is for a database that an object is about to be put in.
func (w *Writer) checkDatabaseExists(ctx context.Context, name string) error {
	_, err := w.store.Database(ctx, name)
	if errors.Is(err, store.ErrNotFound) {
		return catalog.MissingDatabase(name).Err()
	}
	return err
}
