package ddl

import (
	"strings"

	"terraform-provider-metastore/internal/catalog"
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

// applyDataSource turns Spark's USING and OPTIONS into the Hive table that reads the same files.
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
	case provider != "parquet" && provider != "orc" && provider != "avro":
		d.failOn(using, "no Hive table reads files as Spark's %.40s source does; "+
			"create the table in Spark and import it, or write it with ROW FORMAT and STORED AS", provider)
	case d.has("bucketing"):
		d.failOn(using, "Spark hashes the buckets of a USING table in its own way, which Hive's bucketing would misread; "+
			"create the table in Spark and import it")
	default:
		d.storage.storedAs = storageOf(provider)
		d.applyOptions(func(o option) { d.setSerdeParameter(o.key, o.value, o.offset) })
		if d.table.Location != "" {
			d.table.SerdeParameters["path"] = catalog.CanonicalLocation(d.table.Location)
		}
	}
}

func (d *definition) applyOptions(apply func(option)) {
	for _, o := range d.storage.options {
		switch {
		case !strings.EqualFold(o.key, "path"):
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
