package writer

import (
	"context"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/store"
)

// CheckWritableWithin refuses a write to a table, view or function whose database is a link to another. Nothing in
// the object itself shows that, and the server would pass the write on. Each database that is no link is read once.
func (w *Writer) CheckWritableWithin(ctx context.Context, object catalog.Key) error {
	server, err := w.Server(ctx)
	if err != nil || !server.HasLinks {
		return err
	}
	if _, isKnown := w.writableDatabases.Load(object.Database); isKnown {
		return nil
	}
	database, err := w.Database(ctx, object.Database)
	if err != nil {
		return store.IgnoreNotFound(err)
	}
	if err := database.CheckWritableWithin(object).Err(); err != nil {
		return err
	}
	w.writableDatabases.Store(object.Database, true)
	return nil
}

// convergeWithin is converge for an object in a database. One that needs no write may be anywhere.
func (w *Writer) convergeWithin(ctx context.Context, object catalog.Key, inspect inspector) error {
	return w.converge(ctx, func(ctx context.Context, sent bool) (*pendingWrite, error) {
		pending, err := inspect(ctx, sent)
		if pending != nil && err == nil && !sent {
			err = w.CheckWritableWithin(ctx, object)
		}
		return pending, err
	})
}
