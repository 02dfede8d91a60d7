package memory

import (
	"errors"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/store"
)

// A handle has what an object holds beyond its value. A put stores the handle that it is given.
type handle struct {
	// marked stands for a field that only another client knows.
	marked bool
	// created is a function's time of creation, which servers before Hive 3 take from the client.
	created int64
}

// handleOf fails, with no refusal, for a value that was not read from such a store.
func handleOf(given store.Handle) (handle, error) {
	h, ok := given.(handle)
	if !ok {
		return h, errors.New("the object was not read from this store")
	}
	return h, nil
}

// Mark sets a field that no [store.Store] shows, on an object or, if one is named, on a table's partition.
// A test can then see whether the field survives.
func (s *Store) Mark(key catalog.Key, partition string) error {
	return s.server.withHandle(key, partition, func(h *handle) { h.marked = true })
}

// IsMarked reports whether an object has the field that Mark sets.
func (s *Store) IsMarked(key catalog.Key, partition string) (marked bool, _ error) {
	err := s.server.withHandle(key, partition, func(h *handle) { marked = h.marked })
	return marked, err
}

func (s *server) withHandle(key catalog.Key, partition string, use func(*handle)) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	d, t, f := s.databases[key.Database], s.table(key), s.function(key)
	switch {
	case t != nil && t.partitions[partition] != nil:
		use(&t.partitions[partition].handle)
	case t != nil && partition == "":
		use(&t.handle)
	case f != nil:
		use(&f.handle)
	case d != nil && key == key.Parent():
		use(&d.handle)
	default:
		return notFound(key)
	}
	return nil
}
