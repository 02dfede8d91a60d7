package writer

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/store"
	"terraform-provider-metastore/internal/wait"
)

// CreateFunction creates a function and returns it as stored. It returns store.ErrExists rather than overwrite one.
func (w *Writer) CreateFunction(ctx context.Context, declared catalog.Function) (catalog.Function, error) {
	defer w.lockName(declared.Key())()
	server, err := w.Server(ctx)
	if err := cmp.Or(err, declared.ValidateFor(server).Without(declared.Validate()).Err()); err != nil {
		return catalog.Function{}, err
	}
	fresh := catalog.FunctionChange{After: declared}.Apply(catalog.Function{Owner: w.store.Options().User})
	return w.createFunction(ctx, store.Function{Function: fresh})
}

func (w *Writer) createFunction(ctx context.Context, fresh store.Function) (stored catalog.Function, err error) {
	add := func(ctx context.Context) error { return w.store.AddFunction(ctx, fresh) }
	err = w.convergeWithin(ctx, fresh.Key(), func(ctx context.Context, sent bool) (*pendingWrite, error) {
		found, err := w.store.Function(ctx, fresh.Key())
		if errors.Is(err, store.ErrNotFound) {
			return &pendingWrite{differences: existence, send: add, content: fresh.Function}, w.checkDatabaseExists(ctx, fresh.Database)
		}
		stored = found.Function
		return nil, cmp.Or(err, checkCreated(sent, stored.Differences(fresh.Function)))
	})
	return stored, err
}

// UpdateFunction applies a change to the function as it now is, and returns it as stored.
func (w *Writer) UpdateFunction(ctx context.Context, change catalog.FunctionChange) (catalog.Function, error) {
	from, to := change.Before.Key(), change.After.Key()
	defer w.lockName(from)()
	server, err := w.Server(ctx)
	if err := cmp.Or(err, change.Check(server).Err()); err != nil {
		return catalog.Function{}, err
	}
	var found store.Function
	needsRemaking := func() bool {
		return !server.AltersFunctionResources && !found.SameResources(change.Apply(found.Function))
	}
	err = w.convergeWithin(ctx, from, func(ctx context.Context, sent bool) (_ *pendingWrite, err error) {
		found, err = w.store.Function(ctx, from)
		if errors.Is(err, store.ErrNotFound) && sent && change.Renames() {
			found, err = w.store.Function(ctx, to)
		}
		if err := cmp.Or(err, change.Origin.CheckUnchanged(from.String(), found.Origin).Err()); err != nil {
			return nil, err
		}
		wanted := change.Apply(found.Function)
		if found.Key() != wanted.Key() {
			if err := w.checkFunctionNameIsFree(ctx, to); err != nil {
				return nil, err
			}
		}
		differences := found.Differences(wanted)
		if len(differences) == 0 || needsRemaking() {
			return nil, nil
		}
		put := func(ctx context.Context) error { return w.store.PutFunction(ctx, found, wanted) }
		return &pendingWrite{differences: differences, send: put, content: wanted}, nil
	})
	if err == nil && needsRemaking() {
		return w.remakeFunction(ctx, found, change.Apply(found.Function))
	}
	return found.Function, err
}

// checkFunctionNameIsFree stands in for the server, which may leave that check of a rename to its SQL database.
func (w *Writer) checkFunctionNameIsFree(ctx context.Context, key catalog.Key) error {
	_, err := w.store.Function(ctx, key)
	if errors.Is(err, store.ErrNotFound) {
		return w.checkDatabaseExists(ctx, key.Database)
	}
	return cmp.Or(err, catalog.NameTaken(key).Err())
}

// remakeFunction changes a function's resources on a server that does not alter them. The new function has all
// else of the old one, though perhaps not its origin. If the server refuses it, the old one is put back.
func (w *Writer) remakeFunction(ctx context.Context, old store.Function, wanted catalog.Function) (catalog.Function, error) {
	if ctx.Err() != nil {
		return old.Function, context.Cause(ctx)
	}
	// An interruption must not fall between the two writes.
	ctx, cancel := wait.WithGrace(ctx)
	defer cancel()
	if err := w.dropFunction(ctx, old.Key(), old.Origin); err != nil {
		return old.Function, err
	}
	stored, err := w.createFunction(ctx, store.Function{Function: wanted, Handle: old.Handle})
	if err == nil || IsUnconfirmed(err) {
		return stored, err
	}
	restored, errRestore := w.createFunction(ctx, old)
	if errRestore != nil {
		lost := fmt.Errorf("%s was dropped to change its resources, and could not be created again: %w", old.Key(), err)
		return old.Function, &UnconfirmedError{Err: lost}
	}
	return restored, err
}

// DropFunction removes a function and leaves its jars and files. A missing one is no error.
func (w *Writer) DropFunction(ctx context.Context, key catalog.Key, planned catalog.Origin) error {
	defer w.lockName(key)()
	return w.dropFunction(ctx, key, planned)
}

func (w *Writer) dropFunction(ctx context.Context, key catalog.Key, planned catalog.Origin) error {
	remove := func(ctx context.Context) error { return w.store.RemoveFunction(ctx, key) }
	return w.convergeWithin(ctx, key, func(ctx context.Context, sent bool) (*pendingWrite, error) {
		found, err := w.store.Function(ctx, key)
		if err != nil {
			return nil, store.IgnoreNotFound(err)
		}
		if stale := planned.CheckUnchanged(key.String(), found.Origin); stale.HasError() {
			return nil, staleUnlessSent(stale, sent)
		}
		return &pendingWrite{differences: existence, send: remove}, nil
	})
}
