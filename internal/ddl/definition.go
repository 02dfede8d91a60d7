package ddl

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/engines"
	"terraform-provider-metastore/internal/problem"
)

// A definition reads what a CREATE or an ALTER says about a table.
type definition struct {
	*script
	object   *Object
	table    *catalog.Table // the object's
	storage  storageClauses
	like     *Object // the table that LIKE names
	external bool    // whether the statement says so
}

func (s *script) define(o *Object) *definition {
	return &definition{script: s, object: o, table: &o.Table}
}

// clauses may come in any order, as Spark allows. Each fills the attribute that it names.
var clauses = []struct {
	phrase, attribute string
	read              func(*definition)
}{
	{"COMMENT", "comment", func(d *definition) { d.table.Comment = d.quoted("the table's comment") }},
	{"LOCATION", "location", func(d *definition) { d.table.Location = d.location() }},
	{"PARTITIONED BY", "partition_keys", (*definition).partitionKeys},
	{"CLUSTERED BY", "bucketing", (*definition).bucketing},
	{"SKEWED BY", "skew", (*definition).skew},
	{"ROW FORMAT", "serde", (*definition).rowFormat},
	{"WITH SERDEPROPERTIES", "serde_parameters", (*definition).serdeProperties},
	{"STORED AS", "input_format", (*definition).storedAs},
	{"STORED BY", "handler", (*definition).storedBy},
	{"WRITE", "sort_by", (*definition).writeOrder},
	{"WITH", "properties", (*definition).trinoProperties},
	{"USING", "format", (*definition).using},
	{"OPTIONS", "options", (*definition).options},
	{"TBLPROPERTIES", "parameters", (*definition).tableProperties},
}

const queryAdvice = "a table made from a query needs an engine to run it; create it there and import it"

var refusedClauses = []refusal{
	{"AS", queryAdvice},
	{"SELECT", queryAdvice},
	{"CLUSTER BY", "CLUSTER BY belongs to table formats such as Delta; create the table in Spark and import it"},
	{"PARTITION BY", "PARTITION BY belongs to Kudu and other databases; a Hive table is PARTITIONED BY"},
	{"SHALLOW CLONE", "a clone needs an engine to create it; create it there and import it"},
	{"DEEP CLONE", "a clone needs an engine to create it; create it there and import it"},
	{"DEFAULT COLLATION", "a metastore has no collations; remove the clause"},
}

// read reads what follows the name in a CREATE TABLE.
func (d *definition) read() {
	d.table.Parameters = map[string]string{}
	d.table.SerdeParameters = map[string]string{serializationFormat: defaultSerializationFormat}
	switch {
	case d.like != nil:
		d.copyLike()
		d.load.countCopy(*d.table)
	case d.sees("( SELECT", "( WITH"):
		d.unsupported(d.here(), queryAdvice)
	case d.sees("("):
		d.mark(d.peek().start, "columns")
		d.list(d.column)
	}
	for !d.atStatementEnd() && !d.refuses(refusedClauses) {
		d.clause()
	}
	if d.err == nil {
		d.finish()
		d.doubtLiterals()
	}
}

// copyLike takes what Hive does: the columns and the layout of the files, but no location, comment,
// constraint or property other than an Avro schema.
func (d *definition) copyLike() {
	source := d.like.Table
	d.table.Columns, d.table.PartitionKeys = slices.Clone(source.Columns), slices.Clone(source.PartitionKeys)
	d.object.columnPlaces = slices.Clone(d.like.columnPlaces)
	if d.inSpark() {
		d.copyDefaults()
	}
	d.table.Bucketing, d.table.Skew = cloneBucketing(source.Bucketing), cloneSkew(source.Skew)
	maps.Copy(d.table.SerdeParameters, source.SerdeParameters)
	delete(d.table.SerdeParameters, catalog.PathParameter)
	for _, key := range []string{engines.AvroSchemaKey, engines.AvroSchemaURLKey} {
		if value, ok := source.Parameters[key]; ok {
			d.table.Parameters[key] = value
		}
	}
}

func cloneBucketing(b *catalog.Bucketing) *catalog.Bucketing {
	if b == nil {
		return nil
	}
	return &catalog.Bucketing{Count: b.Count, Columns: slices.Clone(b.Columns), SortBy: slices.Clone(b.SortBy)}
}

func cloneSkew(s *catalog.Skew) *catalog.Skew {
	if s == nil {
		return nil
	}
	return &catalog.Skew{Columns: slices.Clone(s.Columns), Values: s.Values, StoredAsDirectories: s.StoredAsDirectories}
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
	if d.isIceberg() {
		d.finishIceberg()
		return
	}
	d.refuseTransforms()
	d.movePartitionColumns()
	d.finishStorage()
	d.adoptAvroSchema()
	d.adoptSparkCopy()
	d.spellNames()
	d.finishParameters()
	if d.table.Columns == nil && d.like == nil && d.storage.serde == "" && d.table.Storage.Format() != "avro" {
		d.failOn(nil, "the table has no columns; list them after its name")
	}
}

func (d *definition) finishParameters() {
	maps.DeleteFunc(d.table.Parameters, func(key, _ string) bool { return isImplied(key) })
}

func (d *definition) mark(offset int, attribute string) {
	d.object.mark(d.place(offset), attribute, nil)
}

func (d *definition) has(attribute string) bool {
	return slices.ContainsFunc(d.object.marks, func(m mark) bool { return m.attribute == attribute && m.step == nil })
}

// failOn reports an error where the attribute was written, or else the nearest one that holds it.
func (d *definition) failOn(at problem.Path, format string, args ...any) {
	d.failIn(d.object.placeOf(at), format, args...)
}

func (d *definition) tableProperties() {
	hasClause := d.has("comment")
	d.properties(func(key, value string, offset int) {
		if key != catalog.CommentParameter || !hasClause { // Hive lets the COMMENT clause win.
			d.setParameter(key, value, offset)
		}
	})
}

func (d *definition) setParameter(key, value string, offset int) {
	key, value = d.asAthenaStores(key, value)
	d.noteLostParameter(key, value, d.place(offset))
	switch {
	case key == catalog.CommentParameter:
		d.table.Comment = value
	case strings.EqualFold(key, "transactional") && strings.EqualFold(value, "true"):
		d.unsupported(d.place(offset), transactionalAdvice)
	default:
		d.object.mark(d.place(offset), "parameters", problem.MapKey(key))
		d.table.Parameters[key] = value
		d.object.impliesRanges = d.object.impliesRanges && key != distributionProperty
	}
}

// printedParameters are those that SHOW CREATE TABLE prints and that describe no table, wherever they are pasted.
var printedParameters = []string{catalog.DDLTimeParameter, "last_modified_by", "last_modified_time"}

// noteLostParameter notes one that is left to the server and the engines, where the statement means to set it.
// In a CREATE those are taken for what SHOW CREATE TABLE has printed.
func (d *definition) noteLostParameter(key, value string, at place) {
	switch {
	case !isImplied(key) || slices.Contains(printedParameters, key):
	case strings.EqualFold(key, catalog.ExternalParameter):
		if !strings.EqualFold(value, "true") {
			d.object.ignore(at, "This property makes a table managed, so that a drop deletes its files, "+
				"but the provider creates only external tables. Remove the property.")
		}
	case d.creates == "" || d.object.Kind == View && strings.HasPrefix(key, "view."):
		d.object.ignore(at, "The server or an engine keeps rewriting %.200q, so the provider never sets it. "+
			"Remove the property, and set it in an engine.", key)
	}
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
