package memory

// Checkpoint returns a function that puts the server's objects and its clock back as they are now, and can be
// called again and again. It does nothing about locks, or about directories on the disk.
func (s *Store) Checkpoint() (restore func()) {
	server := s.server
	server.mu.Lock()
	defer server.mu.Unlock()
	now, serial, databases := server.now, server.serial, copyAll(server.databases)
	return func() {
		server.mu.Lock()
		defer server.mu.Unlock()
		server.now, server.serial, server.databases = now, serial, copyAll(databases)
	}
}

func copyAll(databases map[string]*database) map[string]*database {
	copyOf := map[*table]*table{}
	copied := copyEach(databases, func(d *database) *database {
		return &database{
			Database: copyDatabase(d.Database), handle: d.handle,
			functions: copyEach(d.functions, func(f *function) *function { return &function{copyFunction(f.Function), f.handle} }),
			tables: copyEach(d.tables, func(t *table) *table {
				partitions := copyEach(t.partitions, func(p *partition) *partition { return &partition{copyPartition(p.StoredPartition), p.handle} })
				copyOf[t] = &table{StoredTable: copyTable(t.StoredTable), handle: t.handle, partitions: partitions}
				return copyOf[t]
			}),
		}
	})
	// A constraint points at tables, perhaps in another database.
	for original, t := range copyOf {
		for _, c := range original.constraints {
			t.constraints = append(t.constraints, &constraint{Constraint: c.Constraint, owner: t, parent: copyOf[c.parent]})
		}
	}
	return copied
}

func copyEach[T any](objects map[string]T, copyOne func(T) T) map[string]T {
	copied := make(map[string]T, len(objects))
	for name, object := range objects {
		copied[name] = copyOne(object)
	}
	return copied
}
