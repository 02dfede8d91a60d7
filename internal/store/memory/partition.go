package memory

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strconv"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/store"
)

type partition struct {
	catalog.StoredPartition
	handle handle
}

// tableForBatch returns the table of a call that names so many partitions.
func (s *server) tableForBatch(key catalog.Key, size int) (*table, error) {
	t := s.table(key)
	switch {
	case t == nil:
		return nil, notFound(key)
	case size > s.partitionsPerCall:
		return nil, refused("%d partitions are too many for one call", size)
	}
	return t, nil
}

// PartitionNames implements [store.Partitions].
func (s *Store) PartitionNames(ctx context.Context, table catalog.Key, limit int) ([]string, error) {
	return read(ctx, s, Call{Method: "PartitionNames", Key: table}, func() ([]string, error) {
		t := s.server.table(table)
		if t == nil {
			return nil, notFound(table)
		}
		names := sortedNames(t.partitions)
		if limit != store.AllPartitions && limit < len(names) {
			names = names[:limit]
		}
		return names, nil
	})
}

// Partitions implements [store.Partitions]. It answers in the reverse order, since a caller may not rely on any.
func (s *Store) Partitions(ctx context.Context, table catalog.Key, names []string) ([]store.Partition, error) {
	return read(ctx, s, Call{Method: "Partitions", Key: table, Names: names}, func() (found []store.Partition, _ error) {
		t, err := s.server.tableForBatch(table, len(names))
		if err != nil {
			return nil, err
		}
		for _, name := range slices.Backward(slices.Compact(slices.Sorted(slices.Values(names)))) {
			if p := t.partitions[name]; p != nil {
				found = append(found, store.Partition{StoredPartition: copyPartition(p.StoredPartition), Handle: p.handle})
			}
		}
		return found, nil
	})
}

// AddPartitions implements [store.Partitions]. It adds all or none.
func (s *Store) AddPartitions(ctx context.Context, table store.Table, fresh []catalog.Partition) error {
	call := Call{Method: "AddPartitions", Key: table.Key()}
	for _, p := range fresh {
		call.Names = append(call.Names, table.PartitionName(p.Values))
	}
	return s.write(ctx, call, func() error { return s.server.addPartitions(table, fresh) })
}

// addPartitions takes the storage from the table as it was read, and the directory from the table as it is.
func (s *server) addPartitions(was store.Table, fresh []catalog.Partition) error {
	_, errHandle := handleOf(was.Handle)
	t, err := s.tableForBatch(was.Key(), len(fresh))
	if err := cmp.Or(errHandle, err); err != nil {
		return err
	}
	added := map[string]catalog.Partition{}
	for _, p := range fresh {
		if len(p.Values) == 0 || len(p.Values) != len(t.PartitionKeys) {
			return refused("%q do not match the partition keys of %s", p.Values, t.ID())
		}
		name := t.PartitionName(p.Values)
		if t.partitions[name] != nil {
			continue
		}
		p.Location = qualified(cmp.Or(p.Location, t.Location+"/"+name))
		if err := s.makeDirectory(p.Location); err != nil {
			return err
		}
		added[name] = p
	}
	created := s.timeOfCreation()
	for name, p := range added {
		stored := copyPartition(catalog.StoredPartition{Partition: p, Columns: was.Columns, Storage: was.Storage, SerdeParameters: was.SerdeParameters})
		stored.Created = created
		s.stamp(stored.Parameters)
		t.partitions[name] = &partition{StoredPartition: stored}
	}
	return nil
}

// stamp gives an object's parameters the time, unless they have one.
func (s *server) stamp(parameters map[string]string) {
	if parameters[catalog.DDLTimeParameter] == "" {
		parameters[catalog.DDLTimeParameter] = strconv.FormatInt(s.now, 10)
	}
}

// PutPartitions implements [store.Partitions]. It puts all or none.
func (s *Store) PutPartitions(ctx context.Context, table catalog.Key, changed []store.Partition) error {
	call := Call{Method: "PutPartitions", Key: table, Names: s.server.namesOf(table, changed)}
	return s.write(ctx, call, func() error { return s.server.putPartitions(table, changed) })
}

func (s *server) namesOf(key catalog.Key, partitions []store.Partition) (names []string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if t := s.table(key); t != nil {
		for _, p := range partitions {
			names = append(names, t.PartitionName(p.Values))
		}
	}
	return names
}

func (s *server) putPartitions(key catalog.Key, changed []store.Partition) error {
	t, err := s.tableForBatch(key, len(changed))
	if err != nil {
		return err
	}
	next := map[string]*partition{}
	for _, p := range changed {
		name := t.PartitionName(p.Values)
		h, err := handleOf(p.Handle)
		if err != nil {
			return err
		}
		if t.partitions[name] == nil {
			return refused("%s has no partition %s", key, name)
		}
		stored := copyPartition(p.StoredPartition)
		stored.Created, stored.Location = t.partitions[name].Created, s.alteredLocation(stored.Location)
		lowerColumns(stored.Columns)
		s.stamp(stored.Parameters)
		next[name] = &partition{StoredPartition: stored, handle: h}
	}
	maps.Copy(t.partitions, next)
	return nil
}

// RemovePartitions implements [store.Partitions].
func (s *Store) RemovePartitions(ctx context.Context, table catalog.Key, names []string) error {
	return s.write(ctx, Call{Method: "RemovePartitions", Key: table, Names: names}, func() error {
		t, err := s.server.tableForBatch(table, len(names))
		if err != nil {
			return err
		}
		for _, name := range names {
			delete(t.partitions, name)
		}
		return nil
	})
}
