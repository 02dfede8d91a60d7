package ddl

import (
	"maps"
	"strconv"
	"strings"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/problem"
)

// A definition reads what follows a table's name.
type definition struct {
	*scanner
	table   catalog.Table
	storage storageClauses
	// offsets says where each attribute was written, by its printed path.
	offsets map[string]int
	// columnOffsets joins offsets once the partition keys have left the columns.
	columnOffsets []int
}

// clauses may come in any order, as Spark allows. Each fills the attribute that it names.
var clauses = []struct {
	phrase, attribute string
	read              func(*definition)
}{
	{"COMMENT", "comment", func(d *definition) { d.table.Comment = d.quoted("the table's comment") }},
	{"LOCATION", "location", func(d *definition) { d.table.Location = d.quoted("a location") }},
	{"PARTITIONED BY", "partition_keys", (*definition).partitionKeys},
	{"CLUSTERED BY", "bucketing", (*definition).bucketing},
	{"SKEWED BY", "skew", (*definition).skew},
	{"ROW FORMAT", "serde", (*definition).rowFormat},
	{"WITH SERDEPROPERTIES", "serde_parameters", (*definition).serdeProperties},
	{"STORED AS", "input_format", (*definition).storedAs},
	{"USING", "format", (*definition).using},
	{"OPTIONS", "options", (*definition).options},
	{"TBLPROPERTIES", "parameters", (*definition).tableProperties},
}

const queryAdvice = "a table made from a query needs an engine to run it; create it there and import it"

var refusedClauses = []refusal{
	{"AS", queryAdvice},
	{"SELECT", queryAdvice},
	{"LIKE", "LIKE copies a table that only the server knows; paste that table's SHOW CREATE TABLE instead"},
	{"STORED BY", "a storage handler sets its table up outside the metastore; create the table in Hive and import it"},
	{"CLUSTER BY", "CLUSTER BY belongs to table formats such as Delta; create the table in Spark and import it"},
	{"DEFAULT COLLATION", "a metastore has no collations; remove the clause"},
	{"WITH (", "WITH (...) is Trino's dialect; paste Hive's, Spark's or Athena's SHOW CREATE TABLE instead"},
}

func readDefinition(s *scanner, named catalog.Table, start int) catalog.Table {
	d := &definition{scanner: s, table: named, offsets: map[string]int{}}
	d.table.Type = catalog.ExternalTable
	d.table.Parameters = map[string]string{}
	d.table.SerdeParameters = map[string]string{serializationFormat: defaultSerializationFormat}
	d.mark(start)
	if d.sees("(") {
		d.mark(d.peek().start, "columns")
		d.list(d.column)
	}
	for !d.atStatementEnd() && !d.refuses(refusedClauses) {
		d.clause()
	}
	if d.err == nil {
		d.finish()
	}
	return d.table
}

func (d *definition) clause() {
	start := d.peek().start
	for _, clause := range clauses {
		if !d.accept(clause.phrase) {
			continue
		}
		if d.has(clause.attribute) {
			d.failAt(start, "%s is given twice; keep one", clause.phrase)
		}
		d.mark(start, clause.attribute)
		clause.read(d)
		return
	}
	d.expected(`";" or a clause such as PARTITIONED BY, ROW FORMAT, STORED AS, LOCATION or TBLPROPERTIES`)
}

func (d *definition) finish() {
	d.movePartitionColumns()
	d.settleStorage()
	d.adoptAvroSchema()
	d.adoptSparkCopy()
	d.spellNames()
	maps.DeleteFunc(d.table.Parameters, func(key, _ string) bool { return isImplied(key) })
	if d.table.Columns == nil && d.storage.serde == "" && d.table.Storage.Format() != "avro" {
		d.failOn(nil, "the table has no columns; list them after its name")
	}
	d.validate()
	// Another spelling can hide a fault, and it can uncover one.
	if canonical := catalog.CanonicalLocation(d.table.Location); canonical != d.table.Location {
		d.table.Location = canonical
		d.validate()
	}
}

func (d *definition) validate() {
	for _, problem := range d.table.Validate() {
		if !problem.Warning {
			d.failOn(problem.Path, "%s: %s", strings.ToLower(problem.Summary), strings.TrimSuffix(problem.Detail, "."))
		}
	}
}

func (d *definition) mark(offset int, at ...any) {
	d.offsets[problem.Path(at).String()] = offset
}

func (d *definition) has(attribute string) bool {
	_, ok := d.offsets[attribute]
	return ok
}

// failOn reports an error where the attribute was written, or else the nearest one that holds it.
func (d *definition) failOn(at problem.Path, format string, args ...any) {
	for length := len(at); length >= 0; length-- {
		if offset, ok := d.offsets[at[:length].String()]; ok {
			d.failAt(offset, format, args...)
			return
		}
	}
}

func (d *definition) tableProperties() {
	d.properties(func(key, value string, offset int) {
		if key != catalog.CommentParameter {
			d.mark(offset, "parameters", problem.MapKey(key))
			d.table.Parameters[key] = value
		} else if !d.has("comment") { // Hive lets the COMMENT clause win.
			d.table.Comment = value
		}
	})
}

func (d *definition) bucketing() {
	bucketing := &catalog.Bucketing{Columns: d.names()}
	if d.accept("SORTED BY") {
		d.list(func() {
			sort := catalog.SortColumn{Column: d.name("a column's name")}
			sort.Descending = !d.accept("ASC") && d.accept("DESC")
			bucketing.SortBy = append(bucketing.SortBy, sort)
		})
	}
	d.expect("INTO")
	count, err := strconv.ParseInt(d.peek().text, 10, 64)
	if err != nil {
		d.expected("the number of buckets")
	}
	d.next()
	d.expect("BUCKETS")
	bucketing.Count = count
	d.table.Bucketing = bucketing
}

func (d *definition) skew() {
	skew := &catalog.Skew{Columns: d.names()}
	d.expect("ON")
	d.list(func() {
		var values []string
		value := func() { values = append(values, d.constant("a skewed value")) }
		if d.sees("(") {
			d.list(value)
		} else {
			value()
		}
		skew.Values = append(skew.Values, values)
	})
	skew.StoredAsDirectories = d.accept("STORED AS DIRECTORIES")
	d.table.Skew = skew
}
