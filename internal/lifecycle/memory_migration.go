package lifecycle

import "terraform-provider-metastore/internal/catalog"

// migratedFromFirstRelease turns the two keys that only 0.1.0 wrote into today's. The table is the one that the resource names.
// A table remembered its id before its last rename, and partitions remembered when their table was created.
func (m Memory) migratedFromFirstRelease(table catalog.Key) Memory {
	if m.RenamedFrom != "" {
		m = m.withFormerName(tableKeyOf(m.RenamedFrom))
	}
	if m.TableCreated != 0 && m.Held.Key != table {
		m.Held = Held{Key: table, Origin: catalog.Origin{Created: m.TableCreated}}
	}
	m.RenamedFrom, m.TableCreated = "", 0
	return m
}
