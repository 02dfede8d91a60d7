package ddl

import (
	"slices"
	"strings"

	"terraform-provider-metastore/internal/checks"
	"terraform-provider-metastore/internal/problem"
)

// A Sync says how a table's partitions follow its directories. Private state holds one, so its JSON keys never change.
type Sync struct {
	// Adds registers each directory, and Drops unregisters each partition whose directory is gone.
	Adds  bool `json:"adds,omitzero"`
	Drops bool `json:"drops,omitzero"`
	// KeptOut has what DROP PARTITION has matched since the last statement that adds. Their directories stay, and must not bring them back.
	KeptOut []partitionFilter `json:"kept_out,omitzero"`
	// ByPattern is set if nothing names the table itself. One that cannot be synced, such as a managed one, is then passed over.
	ByPattern bool `json:"by_pattern,omitzero"`
}

// SyncPath leads [Object.Position] to the last statement that syncs a table.
var SyncPath = problem.Path{"sync"}

// Sync returns what MSCK REPAIR TABLE and its like say about a table.
func (o *Object) Sync() Sync { return o.sync }

// WithRepair returns the table with, or without, an MSCK REPAIR TABLE at the end of its [Object.Script].
func (o *Object) WithRepair(repairs bool) *Object {
	o = new(*o)
	o.writesRepair, o.sync.Adds = repairs, repairs
	return o
}

func (o *Object) renderRepair() string { return "MSCK REPAIR TABLE " + qualifiedName(o.Table) }

// DropsBeforeRepair returns a test for the names of the partitions that a DROP PARTITION leaves to a later repair, or nil if there is none.
func (o *Object) DropsBeforeRepair() func(name string) bool {
	if len(o.repairedDrops) == 0 {
		return nil
	}
	isDropped, staysOut := anyMatches(o.repairedDrops), o.sync.KeepsOut()
	return func(name string) bool { return isDropped(name) && !staysOut(name) }
}

// IsOn reports whether the table is synced at all.
func (s Sync) IsOn() bool { return s.Adds || s.Drops }

// Equal reports whether two syncs do the same.
func (s Sync) Equal(other Sync) bool {
	return s.Adds == other.Adds && s.Drops == other.Drops && s.ByPattern == other.ByPattern && slices.EqualFunc(s.KeptOut, other.KeptOut, slices.Equal)
}

// KeepsOut returns a test of a partition's name.
func (s Sync) KeepsOut() func(name string) bool { return anyMatches(s.KeptOut) }

// syncStatement reads a statement that syncs a table's partitions, and reports whether one came next.
func (s *script) syncStatement() bool {
	start := s.peek().start
	switch {
	case s.tablesOnly && s.sees("MSCK", "REPAIR"), s.sees("MSCK TABLE"): // Without REPAIR, Hive only reports.
		s.abandoned = true
	case s.acceptAny("MSCK", "REPAIR"):
		s.accept("REPAIR")
		s.expect("TABLE")
		s.repairTable()
	case s.acceptsSyncProcedure():
		s.callSyncProcedure()
	case s.accept("ALTER TABLE"):
		ifExists := s.accept("IF EXISTS")
		name := s.tableName()
		if !s.accept("RECOVER PARTITIONS") {
			s.pos, s.err = start, nil // The reader of ALTER finds any error again.
			return false
		}
		if ifExists && s.lacksTable(name.id()) {
			s.passOverUndeclared(name)
		} else {
			s.syncTable(name, Sync{Adds: true})
		}
	default:
		return false
	}
	return true
}

func (s *script) repairTable() {
	name, sync := s.tableName(), Sync{Adds: true}
	switch {
	case s.accept("ADD PARTITIONS"):
	case s.accept("DROP PARTITIONS"):
		sync = Sync{Drops: true}
	case s.accept("SYNC PARTITIONS"):
		sync.Drops = true
	}
	if s.sees("(", "PARTITION") {
		s.unsupported(s.here(), "a partition sync covers the whole table here; leave out the choice of partitions, or run the statement in an engine")
	}
	s.syncTable(name, sync)
}

const syncProcedure = "sync_partition_metadata"

// acceptsSyncProcedure takes any catalog, since in Trino only one of Hive's has the procedure.
func (s *script) acceptsSyncProcedure() bool {
	_, accepted := s.acceptsProcedure(syncProcedure)
	return accepted
}

var (
	syncParameters = []string{"schema_name", "table_name", "mode", "case_sensitive"}
	syncModes      = map[string]Sync{"add": {Adds: true}, "drop": {Drops: true}, "full": {Adds: true, Drops: true}}
)

// callSyncProcedure reads the arguments of Trino's procedure, by position or by name.
func (s *script) callSyncProcedure() {
	at := s.here()
	values := s.bind(syncProcedure, syncParameters, s.arguments())
	name := objectName{database: strings.ToLower(values["schema_name"]), name: strings.ToLower(values["table_name"]), at: at}
	sync, known := syncModes[strings.ToLower(values["mode"])]
	if name.database == "" || name.name == "" || !known {
		s.failIn(at, "sync_partition_metadata needs a schema_name, a table_name, and the mode 'ADD', 'DROP' or 'FULL'")
	}
	s.syncTable(name, sync)
}

// syncTable adds to what earlier statements said, since each of them goes on holding.
func (s *script) syncTable(name objectName, sync Sync) {
	id := name.id()
	if s.tablesOnly || s.temporary.find(name) != "" || s.unread[id] {
		s.abandoned = true
		return
	}
	s.endStatement()
	o := s.byID[id]
	switch {
	case s.err != nil:
	case o == nil && s.postpone(id, id):
	case o == nil:
		s.missingTarget(id, name.at)
	case o.Kind != Table:
		s.failIn(name.at, "the %s %s has no partitions in the metastore; remove the statement", o.Kind, id)
	case len(o.Table.PartitionKeys) == 0:
		s.report(name.at.locate(checks.IdleStatement.Warnf(new(problem.List), nil, "A statement does nothing",
			"%s has no partition keys, so engines read all its files without a partition sync; remove the statement", id)))
	default:
		s.syncs = id
		o.mark(s.place(s.start), "sync", nil)
		o.sync.Adds, o.sync.Drops = o.sync.Adds || sync.Adds, o.sync.Drops || sync.Drops
		if sync.Adds {
			o.repairedDrops, o.sync.KeptOut = append(o.repairedDrops, o.sync.KeptOut...), nil
		}
	}
}
