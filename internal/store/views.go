package store

import "context"

// ViewListing is the call of a store that can list a database's views without most of its tables.
type ViewListing interface {
	// ViewNames lists, in order, every view that is not materialized. It may list tables too.
	ViewNames(ctx context.Context, database string) ([]string, error)
}

// ViewNames is [ViewListing.ViewNames] for any store.
func ViewNames(ctx context.Context, from Tables, database string) ([]string, error) {
	if listing, offered := from.(ViewListing); offered {
		return listing.ViewNames(ctx, database)
	}
	return from.TableNames(ctx, database)
}
