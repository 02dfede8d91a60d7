package ddl

import (
	"cmp"
	"strconv"
	"strings"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/engines"
)

// These give the keys under which the properties of Trino's Hive connector are stored.
var (
	trinoParameters = map[string]string{
		"avro_schema_url": engines.AvroSchemaURLKey, "avro_schema_literal": engines.AvroSchemaKey, "auto_purge": "auto.purge", "transactional": "transactional",
		"skip_header_line_count": engines.HeaderLinesKey, "skip_footer_line_count": engines.FooterLinesKey,
		"orc_bloom_filter_columns": "orc.bloom.filter.columns", "orc_bloom_filter_fpp": "orc.bloom.filter.fpp",
		"parquet_bloom_filter_columns": "parquet.bloom.filter.columns", "bucketing_version": "bucketing_version",
		"partition_projection_enabled": "projection.enabled", "partition_projection_ignore": "trino.partition_projection.ignore",
		trinoTemplate: athenaTemplate,
	}
	trinoSerdeParameters = map[string]string{
		"textfile_field_separator": "field.delim", "textfile_field_separator_escape": "escape.delim",
		"null_format": "serialization.null.format", "csv_separator": "separatorChar", "csv_quote": "quoteChar", "csv_escape": "escapeChar",
		"regex": "input.regex", "regex_case_insensitive": "input.regex.case.insensitive",
	}
	// trinoProjections are a column's. Each key follows "projection." and the column's name.
	trinoProjections = map[string]string{
		"partition_projection_type": "type", "partition_projection_values": "values", "partition_projection_range": "range",
		"partition_projection_interval": "interval", "partition_projection_digits": "digits", "partition_projection_format": "format",
		"partition_projection_interval_unit": "interval.unit",
	}
)

const trinoTemplate = "partition_projection_location_template"

// trinoFormats are those that STORED AS has no word for. Each is one of those with another serde, and perhaps another input format.
var trinoFormats = map[string]struct{ like, serde, input string }{
	"rcbinary":              {like: "rcfile"},
	"rctext":                {like: "rcfile", serde: "org.apache.hadoop.hive.serde2.columnar.ColumnarSerDe"},
	"csv":                   {like: "csv"},
	"json":                  {like: "json"},
	"openx_json":            {like: "text", serde: "org.openx.data.jsonserde.JsonSerDe"},
	"regex":                 {like: "text", serde: "org.apache.hadoop.hive.serde2.RegexSerDe"},
	"sequencefile_protobuf": {like: "sequencefile", serde: "com.twitter.elephantbird.hive.serde.ProtobufDeserializer"},
	"esri":                  {like: "text", serde: "com.esri.hadoop.hive.serde.EsriJsonSerDe", input: "com.esri.json.hadoop.EnclosedEsriJsonInputFormat"},
	"esri_geo_json":         {like: "text", serde: "com.esri.hadoop.hive.serde.GeoJsonSerDe", input: "com.esri.json.hadoop.EnclosedGeoJsonInputFormat"},
}

func (d *definition) applyHiveProperty(p trinoProperty) {
	switch p.key {
	case "format":
		d.trinoFormat(p)
	case "partitioned_by":
		for i, name := range p.values {
			d.addPartitionKey(catalog.Column{Name: name}, p.places[i])
		}
	case "bucketed_by":
		d.buckets(p.start).Columns = each(p.values, strings.ToLower)
	case "bucket_count":
		d.buckets(p.start).Count, _ = strconv.ParseInt(p.text(), 10, 64) // Zero is refused later.
	case "sorted_by":
		for _, text := range p.values { // The name has no quotes, whatever it holds.
			name, descending := strings.CutSuffix(strings.ToLower(text), " desc")
			sort := catalog.SortColumn{Column: strings.TrimSpace(strings.TrimSuffix(name, " asc")), Descending: descending}
			d.buckets(p.start).SortBy = append(d.buckets(p.start).SortBy, sort)
		}
	case "location":
		d.object.doubt(d.place(p.start), engines.Trino, "In Trino only an Iceberg table has the property location, and this is read as a Hive table")
		d.applySharedProperty(p)
	default:
		if key := trinoParameters[p.key]; key != "" {
			d.setParameter(key, p.text(), p.start)
		} else if key := trinoSerdeParameters[p.key]; key != "" {
			d.setSerdeParameter(key, p.text(), p.start)
		} else {
			d.applySharedProperty(p)
		}
	}
}

func (d *definition) trinoFormat(p trinoProperty) {
	d.mark(p.start, "input_format")
	name := strings.ToLower(p.text())
	storage, known := storageOfKeyword(name)
	if other, isOther := trinoFormats[name]; isOther {
		storage = storageOf(other.like)
		storage.Serde, storage.InputFormat = cmp.Or(other.serde, storage.Serde), cmp.Or(other.input, storage.InputFormat)
	} else if !known {
		d.failAt(p.start, "%.40q is not one of Trino's formats, such as PARQUET, ORC, AVRO, JSON, CSV and TEXTFILE", name)
	}
	d.storage.storedAs = storage
}

func (d *definition) buckets(start int) *catalog.Bucketing {
	if d.table.Bucketing == nil {
		d.mark(start, "bucketing")
		d.table.Bucketing = &catalog.Bucketing{}
	}
	return d.table.Bucketing
}

// trinoColumnProperties reads the list after a column's WITH.
func (d *definition) trinoColumnProperties(column string) {
	d.list(func() {
		p := d.trinoProperty()
		key, value := trinoProjections[p.key], p.text()
		switch key {
		case "":
			d.unsupported(d.place(p.start), "Trino's column property %.60s is not supported; remove it, or create the table in Trino", p.key)
			return
		case "type", "interval.unit":
			value = strings.ToLower(value)
		}
		d.setParameter("projection."+strings.ToLower(column)+"."+key, value, p.start)
	})
}
