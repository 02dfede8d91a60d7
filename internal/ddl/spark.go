package ddl

import (
	"slices"
	"strings"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/engines"
	"terraform-provider-metastore/internal/hivetype"
	"terraform-provider-metastore/internal/problem"
)

// An option is one entry of Spark's OPTIONS.
type option struct {
	key, value string
	offset     int
}

func (d *definition) using() {
	if d.peek().kind != word && d.peek().kind != quotedName {
		d.expected("a data source such as parquet")
	}
	d.storage.provider = strings.ToLower(d.propertyKey())
}

func (d *definition) options() {
	d.properties(func(key, value string, offset int) {
		d.storage.options = append(d.storage.options, option{key, value, offset})
	})
}

// dataSources are those of Spark's that need nothing but files and an entry in the metastore.
var dataSources = []string{"parquet", "orc", "avro", "csv", "json", "text"}

// applyDataSource turns Spark's USING and OPTIONS into what Spark stores for them.
func (d *definition) applyDataSource() {
	using, provider := problem.Path{"format"}, d.storage.provider
	switch {
	case !d.has("format"):
		if d.has("options") {
			d.failOn(problem.Path{"options"}, "OPTIONS belongs to USING; write WITH SERDEPROPERTIES or TBLPROPERTIES")
		}
	case d.has("serde") || d.has("input_format"):
		d.failOn(using, "USING cannot stand beside ROW FORMAT or STORED AS; keep one")
	case provider == "hive":
		d.applyOptions(d.applyHiveOption)
	case !slices.Contains(dataSources, provider):
		d.unsupported(d.object.placeOf(using), "only Spark can set up a table USING %.40s; create it there and import it", provider)
	default:
		d.storage.storedAs = storageOf(provider)
		d.applyOptions(func(o option) { d.setSerdeParameter(o.key, o.value, o.offset) })
		d.table.Parameters[catalog.SparkProviderParameter] = provider
		if d.table.Location != "" {
			d.table.SerdeParameters[catalog.PathParameter] = catalog.CanonicalLocation(d.table.Location)
		}
		d.object.saysUsing = true
		d.finishDataSource()
	}
}

// finishDataSource refuses a table that lacks what Spark's copy of it must hold. In Hive's dialect,
// one without a location becomes a Hive table if that reads the files in the same way.
func (d *definition) finishDataSource() {
	provider := d.storage.provider
	if provider == "text" && len(d.table.Columns) == 0 {
		d.insertColumn(0, catalog.Column{Name: "value", Type: "string"}, d.object.at)
	}
	switch {
	case d.table.Columns == nil:
		d.unsupported(d.object.at, "Spark would take the columns from the files; list them after the table's name")
	case provider == "text" && !holdsLines(d.table.Columns) && len(d.noted) == 0:
		d.failOn(problem.Path{"columns"}, "a table USING text has one column, of the type string, besides its partition keys")
	case d.table.Location != "" || d.inSpark() || d.typedViews || d.has("bucketing") || slices.ContainsFunc(d.table.Columns, hasSparksType):
	case provider == "parquet" || provider == "orc" || provider == "avro":
		delete(d.table.Parameters, catalog.SparkProviderParameter)
		if slices.ContainsFunc(slices.Concat(d.table.Columns, d.table.PartitionKeys), hasCapitals) {
			d.object.doubt(d.object.at, engines.Spark, "Spark keeps the capitals in this table's names, "+
				"and in its partitions' directories. Without a LOCATION, the provider reads the statement as a Hive table, "+
				"whose names have no capitals").quiet = true
		}
	}
}

// holdsLines reports whether the source text can read these columns.
func holdsLines(columns []catalog.Column) bool {
	return len(columns) == 1 && columns[0].Type == "string"
}

const sparkSchema = "spark.sql.sources.schema"

// adoptSparkCopy reads Hive's SHOW CREATE TABLE of a data source table, whose true columns,
// location and bucketing may stand only in its properties. Those of any table of Spark's have the letter case of its names.
func (d *definition) adoptSparkCopy() {
	hasCopy := d.table.Parameters[sparkSchema] != "" || d.table.Parameters[sparkSchema+".numParts"] != ""
	if d.has("format") || dataSourceOf(*d.table) == "" && !hasCopy {
		return
	}
	d.object.ofSpark = d.object.ofSpark || hasCopy
	if format := catalog.Stored(*d.table).TableFormat(); format != "" {
		at := d.object.placeOf(problem.Path{"parameters", problem.MapKey(catalog.SparkProviderParameter)})
		d.unsupported(at, "only an engine can set up a %s table; create it there and import it", format)
	}
	*d.table = catalog.Stored(*d.table).AsDeclared()
}

// dataSourceOf returns the source of a table that Spark reads by its own means, or "".
func dataSourceOf(t catalog.Table) string {
	provider := strings.ToLower(t.Parameters[catalog.SparkProviderParameter])
	if provider == "hive" {
		return ""
	}
	return provider
}

func (d *definition) applyOptions(apply func(option)) {
	for _, o := range d.storage.options {
		switch {
		case !strings.EqualFold(o.key, catalog.PathParameter):
			apply(o)
		case d.has("location"):
			d.failAt(o.offset, "the path option and LOCATION say the same thing; keep one")
		default:
			d.mark(o.offset, "location")
			d.table.Location = o.value
		}
	}
}

// hiveDelimiterOptions gives the serde parameters behind the options of USING hive.
var hiveDelimiterOptions = map[string][]string{
	"fielddelim":      {"field.delim"},
	"escapedelim":     {"escape.delim"},
	"collectiondelim": {oldCollectionDelimiter, collectionDelimiter},
	"mapkeydelim":     {"mapkey.delim"},
	"linedelim":       {"line.delim"},
}

func (d *definition) applyHiveOption(o option) {
	switch name := strings.ToLower(o.key); name {
	case "fileformat":
		storage, ok := storageOfKeyword(strings.ToLower(o.value))
		if !ok {
			d.failAt(o.offset, "%.40q is not one of textfile, parquet, orc, avro, sequencefile and rcfile", o.value)
		}
		d.storage.storedAs = storage
	case "inputformat":
		d.storage.storedAs.InputFormat = o.value
	case "outputformat":
		d.storage.storedAs.OutputFormat = o.value
	case "serde":
		d.storage.serde = o.value
	default:
		keys, ok := hiveDelimiterOptions[name]
		if !ok {
			keys = []string{o.key}
		}
		for _, key := range keys {
			d.setSerdeParameter(key, o.value, o.offset)
		}
	}
}

func hasSparksType(c catalog.Column) bool { return hivetype.IsOnlySparks(c.Type) }
