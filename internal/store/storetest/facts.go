package storetest

import (
	"slices"
	"strings"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/store"
)

var factCases = []contractCase{
	{"facts are stated", factsAreStated},
	{"the limits hold", limitsHold},
	{"a shared read is a read", sharedReadIsARead},
}

func factsAreStated(f *fixture) {
	name, err := f.Catalog(f.ctx)
	f.ok(err)
	perCall, err := f.PartitionsPerCall(f.ctx)
	f.ok(err)
	options := f.Options()
	if name == "" || f.server.Name == "" || perCall < 1 || options.TablesPerCall < 1 || options.Parallelism < 1 {
		f.Errorf("got the catalog %q of %q, %d partitions for a call, and %+v", name, f.server.Name, perCall, options)
	}
	if catalogs, ok := f.Store.(store.Catalogs); ok {
		names, err := catalogs.CatalogNames(f.ctx)
		f.ok(err)
		if len(names) > 0 && !slices.Contains(names, name) {
			f.Errorf("the catalog %q is not among %q", name, names)
		}
	}
	if _, ok := f.Store.(store.Constraints); !ok && len(f.server.ConstraintKinds) > 0 {
		f.Error("the server lists kinds of constraint, but the store has no calls for them")
	}
}

func limitsHold(f *fixture) {
	limits := f.server.Limits
	longest := f.fresh(strings.Repeat("t", limits.TableName))
	longest.Location = f.location("t") // The name may be too long for a directory.
	longest.Columns = []catalog.Column{{Name: strings.Repeat("c", limits.ColumnName), Type: "int"}}
	f.equal("a column of the longest name", f.add(longest).Columns, longest.Columns)

	// The longest comment is not tried: a Hive 4.0 that has made its own SQL tables holds less than its schema does.
	tooLong := f.fresh("t")
	tooLong.Columns[0].Comment = strings.Repeat("x", limits.ColumnComment+1)
	f.fails("a comment past the limit", f.AddTable(f.ctx, tooLong), store.ErrRefused)
	_, err := f.Table(f.ctx, tooLong.Key())
	f.fails("the refused table", err, store.ErrNotFound)
}

func sharedReadIsARead(f *fixture) {
	_, err := store.ReadTable(f.ctx, f.Store, catalog.TableKey(f.db, "t"))
	f.fails("a missing table", err, store.ErrNotFound)
	added := f.add(f.fresh("t"))
	got, err := store.ReadTable(f.ctx, f.Store, shouted(catalog.TableKey(f.db, "t")))
	f.ok(err)
	f.equal("the table that was just added", got, added.StoredTable)
}
