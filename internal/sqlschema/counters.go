package sqlschema

import (
	"cmp"
	"context"
	"database/sql"
	"fmt"
	"slices"
	"strings"
)

// A counter is a row that holds the next id to be handed out. One that is not above every id in
// use makes the metastore fail on duplicate keys.
type counter struct {
	table, column string
	// keyColumn and keyValue, an SQL literal, identify the row in a table that has a key.
	keyColumn, keyValue string
	// entity tells apart the rows of SEQUENCE_TABLE.
	entity string
	// ids are the columns, as TABLE.COLUMN, that hold the ids handed out.
	ids []string
	// since is the version from which the row is part of a new schema. Otherwise the metastore adds it on first use.
	since string
}

func entityCounter(entity, id string) counter {
	return counter{
		table: "SEQUENCE_TABLE", column: "NEXT_VAL", entity: entity, ids: []string{id},
		keyColumn: "SEQUENCE_NAME", keyValue: "'org.apache.hadoop.hive.metastore.model." + entity + "'",
	}
}

func (c counter) requiredFrom(version string) counter {
	c.since = version
	return c
}

func (c counter) isRequired(version string) bool {
	return c.since != "" && !isOlder(version, c.since)
}

var counters = []counter{
	entityCounter("MColumnDescriptor", "CDS.CD_ID"),
	entityCounter("MDatabase", "DBS.DB_ID"),
	entityCounter("MDBPrivilege", "DB_PRIVS.DB_GRANT_ID"),
	entityCounter("MFunction", "FUNCS.FUNC_ID"),
	entityCounter("MGlobalPrivilege", "GLOBAL_PRIVS.USER_GRANT_ID"),
	entityCounter("MIndex", "IDXS.INDEX_ID"),
	entityCounter("MPartition", "PARTITIONS.PART_ID"),
	entityCounter("MPartitionColumnStatistics", "PART_COL_STATS.CS_ID"),
	entityCounter("MRole", "ROLES.ROLE_ID"),
	entityCounter("MSerDeInfo", "SERDES.SERDE_ID"),
	entityCounter("MStorageDescriptor", "SDS.SD_ID"),
	entityCounter("MStringList", "SKEWED_STRING_LIST.STRING_LIST_ID"),
	entityCounter("MTable", "TBLS.TBL_ID"),
	entityCounter("MTableColumnStatistics", "TAB_COL_STATS.CS_ID"),
	entityCounter("MTablePrivilege", "TBL_PRIVS.TBL_GRANT_ID"),
	entityCounter("MNotificationLog", "NOTIFICATION_LOG.NL_ID").requiredFrom("3.1.0"),
	entityCounter("MTxnWriteNotificationLog", "TXN_WRITE_NOTIFICATION_LOG.WNL_ID").requiredFrom("4.0.0"),
	{table: "NEXT_LOCK_ID", column: "NL_NEXT", since: "1.2.0", ids: []string{"HIVE_LOCKS.HL_LOCK_EXT_ID"}},
	{table: "NEXT_COMPACTION_QUEUE_ID", column: "NCQ_NEXT", since: "1.2.0", ids: []string{"COMPACTION_QUEUE.CQ_ID", "COMPLETED_COMPACTIONS.CC_ID"}},
	{table: "NEXT_TXN_ID", column: "NTXN_NEXT", since: "1.2.0", ids: []string{"TXNS.TXN_ID", "COMPLETED_TXN_COMPONENTS.CTC_TXNID"}},
	{
		table: "NOTIFICATION_SEQUENCE", column: "NEXT_EVENT_ID", since: "3.1.0", ids: []string{"NOTIFICATION_LOG.EVENT_ID"},
		keyColumn: "NNI_ID", keyValue: "1",
	},
	{table: "TXN_LOCK_TBL", column: "TXN_LOCK", since: "4.0.0"}, // only ever locked, but it must exist
}

func (c counter) subject() string {
	return strings.TrimSuffix(c.table+"."+c.entity, ".")
}

// row selects the counter's row.
func (c counter) row() string {
	if c.entity == "" {
		return "FROM " + tableRef(c.table)
	}
	return fmt.Sprintf("FROM %s WHERE %s = %s", tableRef(c.table), columnRef(c.table, c.keyColumn), c.keyValue)
}

// highest is an expression for the highest value in those columns that pass keep, or 0.
func highest(schema *catalog, ids []string, keep func(*table, string) bool) string {
	var terms []string
	for _, id := range ids {
		tableName, columnName, _ := strings.Cut(id, ".")
		t := schema.tableInAnyCase(tableName)
		if c := t.columnInAnyCase(columnName); c != nil && keep(t, c.Name) {
			terms = append(terms, fmt.Sprintf("(SELECT COALESCE(MAX(%s), 0) FROM %s)", tableRef(id), tableRef(tableName)))
		}
	}
	if len(terms) > 1 {
		return "GREATEST(" + strings.Join(terms, ", ") + ")"
	}
	return cmp.Or(strings.Join(terms, ""), "0")
}

func anyColumn(*table, string) bool { return true }

// leadsKey keeps a drift check from scanning whole tables.
func leadsKey(t *table, name string) bool {
	return slices.ContainsFunc(t.Keys, func(k key) bool { return len(k.Columns) > 0 && k.Columns[0] == name })
}

func (c counter) insert(schema *catalog) template {
	columns, values := columnRef("", c.column), highest(schema, c.ids, anyColumn)+" + 1"
	if c.keyColumn != "" {
		columns, values = columnRef("", c.keyColumn)+", "+columns, c.keyValue+", "+values
	}
	return template(fmt.Sprintf("INSERT INTO %s (%s) SELECT %s FROM (SELECT 1) AS one WHERE NOT EXISTS (SELECT 1 %s)",
		tableRef(c.table), columns, values, c.row()))
}

func (c counter) raise(schema *catalog) template {
	next := highest(schema, c.ids, anyColumn) + " + 1"
	statement := fmt.Sprintf("UPDATE %s SET %s = %s WHERE %[2]s < %[3]s", tableRef(c.table), columnRef("", c.column), next)
	if c.entity != "" {
		statement += fmt.Sprintf(" AND %s = %s", columnRef("", c.keyColumn), c.keyValue)
	}
	return template(statement)
}

// A reading is a counter's value, if it has one, and the highest id in use.
type reading struct {
	next    sql.NullInt64
	highest int64
}

// transactionsSubject names the reading that tells whether TXNS has any row.
const transactionsSubject = "TXNS"

// readCounters uses one statement, so that a busy metastore cannot make a counter seem behind.
func (s *session) readCounters(ctx context.Context, schema *catalog) (map[string]reading, error) {
	var subjects, selects []string
	add := func(subject, next, highestID string) {
		subjects = append(subjects, subject)
		selects = append(selects, fmt.Sprintf("SELECT %d, %s, %s", len(selects), next, highestID))
	}
	expand := func(expression string) string {
		if sql, complete := template(expression).expand(s.dialect, schema); complete {
			return sql
		}
		return "NULLIF(0, 0)" // a NULL that has a type
	}

	for _, c := range counters {
		add(c.subject(), expand("(SELECT MIN("+columnRef(c.table, c.column)+") "+c.row()+")"), expand(highest(schema, c.ids, leadsKey)))
	}
	add(transactionsSubject, expand("(SELECT MAX({TXNS.TXN_ID}) FROM {TXNS})"), "0")
	for _, id := range generatedIDs {
		if c := columnByID(schema, id); c != nil && c.sequence != "" {
			add(id, nextOfSequence(c.sequence), expand(highest(schema, []string{id}, anyColumn)))
		}
	}

	readings := map[string]reading{}
	err := s.query(ctx, strings.Join(selects, " UNION ALL "), nil, func(rows *sql.Rows) error {
		var index int
		var r reading
		err := rows.Scan(&index, &r.next, &r.highest)
		readings[subjects[index]] = r
		return err
	})
	return readings, err
}

// generatedIDs are the columns that the database numbers. MySQL keeps its own counters ahead;
// PostgreSQL's sequences fall behind when rows are copied in.
var generatedIDs = []string{"MASTER_KEYS.KEY_ID", "TXNS.TXN_ID"}

func columnByID(schema *catalog, id string) *column {
	tableName, columnName, _ := strings.Cut(id, ".")
	return schema.table(tableName).column(columnName)
}

// diffCounters lists the rows that are missing or behind, in the tables that exist.
func diffCounters(d dialect, version string, schema *catalog, readings map[string]reading) []difference {
	var differences []difference
	report := func(kind findingKind, subject string, c counter, description string) {
		differences = append(differences, difference{kind: kind, subject: subject, counter: c, description: description})
	}
	model := d.model(version)
	const behind = " would hand out an id that is already in use."

	for _, c := range counters {
		switch r := readings[c.subject()]; {
		case model.tableInAnyCase(c.table) == nil, schema.tableInAnyCase(c.table).columnInAnyCase(c.column) == nil:
		case !r.next.Valid && (c.isRequired(version) || r.highest > 0):
			report(missingRow, c.subject(), c, "The counter "+c.subject()+" has no row.")
		case r.next.Valid && r.next.Int64 <= r.highest && len(c.ids) > 0:
			report(counterBehind, c.subject(), c, "The counter "+c.subject()+behind)
		}
	}
	if !isOlder(version, "4.0.0") && schema.table("TXNS") != nil && !readings[transactionsSubject].next.Valid {
		report(missingRow, transactionsSubject, counter{}, "TXNS is empty, and Hive 4 takes the latest transaction id from it.")
	}
	for _, id := range generatedIDs {
		if r := readings[id]; r.next.Valid && r.next.Int64 <= r.highest {
			report(counterBehind, id, counter{}, "The sequence of "+id+behind)
		}
	}
	return differences
}
