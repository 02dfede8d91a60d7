package storetest

import (
	"os"
	"strings"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/store"
)

var fileCases = []contractCase{
	{"default locations are as the warehouse says", defaultLocations},
	{"locations are spelled as stated", locationsAreSpelled},
	{"no removal or rename touches a file", noFileIsTouched},
	{"a managed table's files move with its name, and outlive it", managedFilesMove},
}

// writeFile puts a file in a directory, and returns its location.
func (f *fixture) writeFile(directory string) string {
	f.Helper()
	f.ok(os.MkdirAll(localPath(directory), 0o755))
	f.ok(os.WriteFile(localPath(directory+"/rows"), []byte("1\n"), 0o644))
	return directory + "/rows"
}

func defaultLocations(f *fixture) {
	warehouse, err := f.Warehouse(f.ctx)
	f.ok(err)
	name := unusedName()
	f.ok(f.AddDatabase(f.ctx, catalog.Database{Name: name}))
	plain := f.database(name)
	f.equal("whether a database is left without a location", plain.Location == "", f.server.LacksDefaultLocations)
	f.equal("a database's location", plain.Location, warehouse.DatabaseLocation(plain.Key()))

	placed := catalog.Database{Name: unusedName(), Location: f.location("placed")}
	f.ok(f.AddDatabase(f.ctx, placed))
	for _, database := range []catalog.Database{plain.Database, placed} {
		fresh := f.fresh("t", "day string")
		fresh.Database = database.Name
		if database.Location == "" {
			f.fails("a table that would have no location", f.AddTable(f.ctx, fresh), store.ErrRefused)
			continue
		}
		table := f.add(fresh)
		parent := warehouse.TableParent(database.Key(), database.Location)
		f.equal("a table's location", table.Location, catalog.DefaultTableLocation(parent, table.Key()))
		f.ok(f.AddPartitions(f.ctx, table, days("1")))
		f.equal("whether a new partition's directory is made", isOnDisk(table.Location+"/day=1"), !f.server.StoresAsGiven)
	}
}

func locationsAreSpelled(f *fixture) {
	bare := func(name string) string { return strings.TrimPrefix(f.location(name), "file:") }
	fresh := f.fresh("t")
	fresh.Location = bare("first") + "//"
	table := f.add(fresh)
	want := f.location("first")
	if f.server.StoresAsGiven {
		want = fresh.Location
	}
	f.equal("a new table's location", table.Location, want)
	f.equal("whether its directory is made", isOnDisk(table.Location), !f.server.StoresAsGiven)

	table = f.put(table, store.Put{}, func(t *catalog.StoredTable) { t.Location = bare("second") })
	want = f.location("second")
	if f.server.KeepsBarePaths {
		want = bare("second")
	}
	f.equal("the location after a put", table.Location, want)
	f.equal("whether a put makes the directory", isOnDisk(want), false)

	// The table has partition keys, so that no server lists the files under it.
	atRoot := f.fresh("at_root", "day string")
	atRoot.Location = "file:/"
	f.failsIf(f.server.RefusesRootLocation, "a table at the root", f.AddTable(f.ctx, atRoot), store.ErrRefused)
}

func noFileIsTouched(f *fixture) {
	database := catalog.Database{Name: unusedName(), Location: f.location("database")}
	f.ok(f.AddDatabase(f.ctx, database))
	fresh := f.fresh("old", "day string")
	fresh.Database, fresh.Parameters["external.table.purge"] = database.Name, "true"
	table := f.add(fresh)
	f.ok(f.AddPartitions(f.ctx, table, days("1", "2")))
	files := []string{f.writeFile(database.Location), f.writeFile(table.Location + "/day=1"), f.writeFile(table.Location + "/day=2")}

	table = f.put(table, store.Put{}, func(t *catalog.StoredTable) { t.Name = f.otherName(t.Name, "new") })
	f.ok(f.RemovePartitions(f.ctx, table.Key(), []string{"day=1"}))
	f.ok(f.RemoveTable(f.ctx, table))
	f.ok(f.RemoveDatabase(f.ctx, database.Name))
	for _, file := range files {
		f.equal("whether there is still "+file, isOnDisk(file), true)
	}
}

func managedFilesMove(f *fixture) {
	fresh := f.fresh("old")
	delete(fresh.Parameters, catalog.ExternalParameter)
	was := f.add(fresh)
	if !f.server.LacksRenames {
		f.equal("whether a table without the parameter EXTERNAL moves", was.RenameMovesFiles(), true)
	}
	f.writeFile(was.Location)
	name := f.otherName("old", "new")
	now := f.put(was, store.Put{}, func(t *catalog.StoredTable) { t.Name = name })
	f.equal("the location", now.Location, strings.TrimSuffix(was.Location, "old")+name)
	f.ok(f.RemoveTable(f.ctx, now))
	f.equal("whether the file is in the new directory", isOnDisk(now.Location+"/rows"), true)
}
