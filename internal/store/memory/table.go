package memory

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/store"
)

type table struct {
	catalog.StoredTable
	handle      handle
	partitions  map[string]*partition
	constraints []*constraint
	// generation counts the changes of columns that left the table's keys tied to the old ones.
	generation int
}

// table returns nil if there is none.
func (s *server) table(key catalog.Key) *table {
	if d := s.databases[strings.ToLower(key.Database)]; d != nil {
		return d.tables[strings.ToLower(key.Table)]
	}
	return nil
}

// TableNames implements [store.Tables].
func (s *Store) TableNames(ctx context.Context, database string) ([]string, error) {
	key := catalog.DatabaseKey(database)
	return read(ctx, s, Call{Method: "TableNames", Key: key}, func() ([]string, error) {
		if d := s.server.databases[key.Database]; d != nil {
			return sortedNames(d.tables), nil
		}
		return nil, nil
	})
}

// Table implements [store.Tables].
func (s *Store) Table(ctx context.Context, key catalog.Key) (store.Table, error) {
	return read(ctx, s, Call{Method: "Table", Key: key}, func() (store.Table, error) {
		t := s.server.table(key)
		if t == nil {
			return store.Table{}, notFound(key)
		}
		return store.Table{StoredTable: copyTable(t.StoredTable), Handle: t.handle}, nil
	})
}

// Tables implements [store.Tables]. It answers in the reverse order, since a caller may not rely on any.
func (s *Store) Tables(ctx context.Context, database string, names []string) ([]catalog.StoredTable, error) {
	call := Call{Method: "Tables", Key: catalog.DatabaseKey(database), Names: names}
	return readWithFault(ctx, s, call, func(fault Fault) (tables []catalog.StoredTable, _ error) {
		d := s.server.databases[call.Key.Database]
		switch {
		case d == nil:
			return nil, refused("could not find the database %s", database)
		case len(names) > s.server.options.TablesPerCall:
			return nil, refused("%d tables are too many for one call", len(names))
		}
		asked := copyList(names)
		lowerNames(asked)
		slices.Sort(asked)
		for _, name := range slices.Backward(slices.Compact(asked)) {
			if t := d.tables[name]; t != nil && !slices.Contains(fault.Hidden, name) {
				tables = append(tables, copyTable(t.StoredTable))
			}
		}
		return tables, nil
	})
}

// AddTable implements [store.Tables].
func (s *Store) AddTable(ctx context.Context, fresh catalog.StoredTable) error {
	return s.write(ctx, Call{Method: "AddTable", Key: fresh.Key()}, func() error { return s.server.addTable(asStored(fresh)) })
}

func (s *server) addTable(fresh catalog.StoredTable) error {
	d := s.databases[fresh.Database]
	switch {
	case d == nil:
		return refused("the database %s does not exist", fresh.Database)
	case d.tables[fresh.Name] != nil:
		return exists(fresh.Key())
	}
	fresh.Location = qualified(fresh.Location)
	if fresh.Location == "" && !fresh.IsView() {
		fresh.Location = s.defaultLocation(fresh.Key())
	}
	if err := cmp.Or(s.checkFits(fresh), s.checkLocation(fresh.Location)); err != nil {
		return err
	}
	if err := s.makeDirectory(fresh.Location); err != nil {
		return err
	}
	s.translateManaged(&fresh)
	fresh.Origin = catalog.Origin{Created: s.timeOfCreation()}
	if s.release.Major >= 4 {
		s.serial++
		fresh.Origin.Serial = s.serial
	}
	s.stamp(fresh.Parameters)
	d.tables[fresh.Name] = &table{StoredTable: fresh, partitions: map[string]*partition{}}
	return nil
}

// defaultLocation needs the table's database to exist.
func (s *server) defaultLocation(key catalog.Key) string {
	return catalog.DefaultTableLocation(s.warehouse.TableParent(key.Parent(), s.databases[key.Database].Location), key)
}

// ComparesAndSets implements [store.Tables].
func (s *Store) ComparesAndSets(ctx context.Context, table store.Table) (bool, error) {
	return read(ctx, s, Call{Method: "ComparesAndSets", Key: table.Key()}, func() (bool, error) { return s.server.comparesAndSets(), nil })
}

func (s *server) comparesAndSets() bool { return s.abilities.MayCompareAndSet && !s.lacksComparison }

// PutTable implements [store.Tables].
func (s *Store) PutTable(ctx context.Context, was store.Table, now catalog.StoredTable, how store.Put) error {
	return s.write(ctx, Call{Method: "PutTable", Key: was.Key()}, func() error { return s.server.putTable(was, asStored(now), how) })
}

func (s *server) putTable(was store.Table, now catalog.StoredTable, how store.Put) error {
	h, err := handleOf(was.Handle)
	if err != nil {
		return err
	}
	t := s.table(was.Key())
	if t == nil {
		return refused("the table %s does not exist", was.ID())
	}
	version, hasVersion := was.Parameters[was.VersionParameter()]
	if s.comparesAndSets() && hasVersion && !how.Unconditional && t.Parameters[was.VersionParameter()] != version {
		return fmt.Errorf("%w: %s has been modified", store.ErrConflict, t.ID())
	}
	if err := cmp.Or(s.checkFits(now), s.checkAlter(t.StoredTable, now)); err != nil {
		return err
	}
	changesColumns := !slices.Equal(t.Columns, now.Columns)
	if changesColumns && s.constraintsForbidNewColumns(t, how) {
		return refused("constraints refer to the columns of %s", t.ID())
	}

	if now.Location != t.Location {
		now.Location = s.alteredLocation(now.Location)
	}
	renames := now.Key() != t.Key()
	if renames {
		if now.Location, err = s.rename(t, now); err != nil {
			return err
		}
	}
	if changesColumns && s.strandsKeys(t, how) {
		t.generation++
	}
	if how.Cascade && changesColumns && !renames {
		for _, p := range t.partitions {
			p.Columns = copyList(now.Columns)
		}
	}
	last, _ := strconv.ParseInt(now.Parameters[catalog.DDLTimeParameter], 10, 64) // Absent or malformed counts as zero.
	now.Parameters[catalog.DDLTimeParameter] = strconv.FormatInt(max(s.now, last+1), 10)
	now.Origin = t.Origin
	t.StoredTable, t.handle = now, h
	return nil
}

// rename files a table under its new name, and returns its location.
func (s *server) rename(t *table, now catalog.StoredTable) (location string, _ error) {
	target := s.databases[now.Database]
	switch {
	case target == nil:
		return "", refused("the database %s does not exist", now.Database)
	case target.tables[now.Name] != nil:
		return "", refused("the new table %s already exists", now.ID())
	}
	location = now.Location
	if t.RenameMovesFiles() && location == t.Location && location == s.defaultLocation(t.Key()) {
		location = s.defaultLocation(now.Key())
		if err := s.moveDirectory(t.Location, location); err != nil {
			return "", err
		}
		for _, p := range t.partitions {
			if rest, beneath := strings.CutPrefix(p.Location, t.Location+"/"); beneath {
				p.Location = location + "/" + rest
			}
		}
	}
	delete(s.databases[t.Database].tables, t.Name)
	target.tables[now.Name] = t
	return location, nil
}

// RemoveTable implements [store.Tables]. Like Hive, it goes by the name alone.
func (s *Store) RemoveTable(ctx context.Context, was store.Table) error {
	key := was.Key()
	return s.write(ctx, Call{Method: "RemoveTable", Key: key}, func() error {
		t := s.server.table(key)
		if t == nil {
			return notFound(key)
		}
		s.server.loseConstraints(t)
		delete(s.server.databases[key.Database].tables, key.Table)
		return nil
	})
}
