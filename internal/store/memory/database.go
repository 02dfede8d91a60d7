package memory

import (
	"cmp"
	"context"
	"regexp"
	"strings"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/store"
)

type database struct {
	catalog.Database
	handle    handle
	tables    map[string]*table
	functions map[string]*function
}

var legalName = regexp.MustCompile(`^[\w/]+$`)

func (s *server) newDatabase(value catalog.Database) *database {
	value.Origin = catalog.Origin{}
	if s.release.Major >= 4 {
		value.Origin.Created = s.timeOfCreation()
	}
	return &database{Database: copyDatabase(value), tables: map[string]*table{}, functions: map[string]*function{}}
}

// DatabaseNames implements [store.Databases].
func (s *Store) DatabaseNames(ctx context.Context) ([]string, error) {
	return read(ctx, s, Call{Method: "DatabaseNames"}, func() ([]string, error) { return sortedNames(s.server.databases), nil })
}

// Database implements [store.Databases].
func (s *Store) Database(ctx context.Context, name string) (store.Database, error) {
	key := catalog.DatabaseKey(name)
	return read(ctx, s, Call{Method: "Database", Key: key}, func() (store.Database, error) {
		d := s.server.databases[key.Database]
		if d == nil {
			return store.Database{}, notFound(key)
		}
		return store.Database{Database: copyDatabase(d.Database), Handle: d.handle}, nil
	})
}

// AddDatabase implements [store.Databases].
func (s *Store) AddDatabase(ctx context.Context, fresh catalog.Database) error {
	return s.write(ctx, Call{Method: "AddDatabase", Key: fresh.Key()}, func() error { return s.server.addDatabase(fresh) })
}

func (s *server) addDatabase(fresh catalog.Database) error {
	key := fresh.Key()
	fresh.Name = key.Database
	fresh.Location = qualified(cmp.Or(fresh.Location, s.warehouse.DatabaseLocation(key)))
	fresh.ManagedLocation = qualified(fresh.ManagedLocation)
	if !s.abilities.HasManagedLocations {
		fresh.ManagedLocation = ""
	}
	switch {
	case s.databases[key.Database] != nil:
		return exists(key)
	case !legalName.MatchString(fresh.Name):
		return refused("%s is not a valid database name", fresh.Name)
	case s.hasDirectory(fresh.ManagedLocation):
		return store.ErrManagedDirectoryExists
	}
	if err := cmp.Or(s.makeDirectory(fresh.Location), s.makeDirectory(fresh.ManagedLocation)); err != nil {
		return err
	}
	s.databases[key.Database] = s.newDatabase(fresh)
	return nil
}

// PutDatabase implements [store.Databases].
func (s *Store) PutDatabase(ctx context.Context, was store.Database, now catalog.Database) error {
	return s.write(ctx, Call{Method: "PutDatabase", Key: was.Key()}, func() error { return s.server.putDatabase(was, now) })
}

func (s *server) putDatabase(was store.Database, now catalog.Database) error {
	h, err := handleOf(was.Handle)
	if err != nil {
		return err
	}
	d := s.databases[was.Key().Database]
	if d == nil {
		return notFound(was.Key())
	}
	d.handle, d.Owner, d.Parameters = h, now.Owner, copyMap(now.Parameters)
	if s.abilities.AltersDatabases {
		d.Location = cmp.Or(qualified(now.Location), d.Location)
		if strings.TrimSpace(now.Comment) != "" {
			d.Comment = now.Comment
		}
	}
	if s.abilities.HasManagedLocations {
		d.ManagedLocation = cmp.Or(qualified(now.ManagedLocation), d.ManagedLocation)
	}
	return nil
}

// RemoveDatabase implements [store.Databases].
func (s *Store) RemoveDatabase(ctx context.Context, name string) error {
	key := catalog.DatabaseKey(name)
	return s.write(ctx, Call{Method: "RemoveDatabase", Key: key}, func() error {
		switch d := s.server.databases[key.Database]; {
		case d == nil && (s.server.release.Major == 2 || s.server.release.Major == 3):
			return refused("NullPointerException")
		case d == nil:
			return notFound(key)
		case key.Database == "default":
			return refused("cannot drop the default database")
		case len(d.tables) > 0 || len(d.functions) > 0:
			return refused("the database %s is not empty", key)
		}
		delete(s.server.databases, key.Database)
		return nil
	})
}
