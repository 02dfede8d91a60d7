package memory

import (
	"context"
	"strings"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/store"
)

type function struct {
	catalog.Function
	handle handle
}

// function returns nil if there is none.
func (s *server) function(key catalog.Key) *function {
	if d := s.databases[strings.ToLower(key.Database)]; d != nil {
		return d.functions[strings.ToLower(key.Function)]
	}
	return nil
}

// FunctionNames implements [store.Functions].
func (s *Store) FunctionNames(ctx context.Context, database string) ([]string, error) {
	key := catalog.DatabaseKey(database)
	return read(ctx, s, Call{Method: "FunctionNames", Key: key}, func() ([]string, error) {
		if d := s.server.databases[key.Database]; d != nil {
			return sortedNames(d.functions), nil
		}
		return nil, nil
	})
}

// Function implements [store.Functions].
func (s *Store) Function(ctx context.Context, key catalog.Key) (store.Function, error) {
	return read(ctx, s, Call{Method: "Function", Key: key}, func() (store.Function, error) {
		f := s.server.function(key)
		if f == nil {
			return store.Function{}, notFound(key)
		}
		return store.Function{Function: copyFunction(f.Function), Handle: f.handle}, nil
	})
}

// AddFunction implements [store.Functions].
func (s *Store) AddFunction(ctx context.Context, fresh store.Function) error {
	return s.write(ctx, Call{Method: "AddFunction", Key: fresh.Key()}, func() error { return s.server.addFunction(fresh) })
}

func (s *server) addFunction(fresh store.Function) error {
	key := fresh.Key()
	switch {
	case s.databases[key.Database] == nil:
		return notFound(key.Parent())
	case s.function(key) != nil:
		return exists(key)
	case !legalName.MatchString(key.Function):
		return refused("%s is not a valid function name", key.Function)
	}
	h, isMadeAgain := fresh.Handle.(handle)
	if !isMadeAgain || s.release.Major >= 3 {
		h.created = s.timeOfCreation()
	}
	s.keepFunction(fresh.Function, h)
	return nil
}

func (s *server) keepFunction(value catalog.Function, h handle) {
	key := value.Key()
	value.Database, value.Name, value.Origin = key.Database, key.Function, catalog.Origin{Created: h.created}
	s.databases[key.Database].functions[key.Function] = &function{Function: copyFunction(value), handle: h}
}

// PutFunction implements [store.Functions].
func (s *Store) PutFunction(ctx context.Context, was store.Function, now catalog.Function) error {
	return s.write(ctx, Call{Method: "PutFunction", Key: was.Key()}, func() error { return s.server.putFunction(was, now) })
}

func (s *server) putFunction(was store.Function, now catalog.Function) error {
	h, err := handleOf(was.Handle)
	from, to := was.Key(), now.Key()
	f := s.function(from)
	switch {
	case err != nil:
		return err
	case f == nil:
		return refused("the function %s does not exist", from)
	case s.databases[to.Database] == nil:
		return refused("the database %s does not exist", to.Database)
	case to != from && s.function(to) != nil:
		return refused("the function %s already exists", to)
	}
	if !s.abilities.AltersFunctionResources {
		now.Jars, now.Files, now.Archives = f.Jars, f.Files, f.Archives
	}
	h.created = f.handle.created
	delete(s.databases[from.Database].functions, from.Function)
	s.keepFunction(now, h)
	return nil
}

// RemoveFunction implements [store.Functions].
func (s *Store) RemoveFunction(ctx context.Context, key catalog.Key) error {
	return s.write(ctx, Call{Method: "RemoveFunction", Key: key}, func() error {
		f := s.server.function(key)
		if f == nil {
			return notFound(key)
		}
		delete(s.server.databases[f.Database].functions, f.Name)
		return nil
	})
}
