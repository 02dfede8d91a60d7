package ddl

import (
	"regexp"
	"strconv"
	"strings"

	"terraform-provider-metastore/internal/catalog"
)

var (
	trinoTypeToken = regexp.MustCompile(`"[^"]*"|[\pL\pN_]+|\S`)
	// trinoPrecision matches every precision, since a metastore stores none.
	trinoPrecision = regexp.MustCompile(`(?i)\b(timestamp|time)\s*\(\s*\d+\s*\)`)
)

// hiveTypeOfTrino respells a type. What it does not know it leaves for hivetype to refuse.
func hiveTypeOfTrino(text string) string {
	tokens := trinoTypeToken.FindAllString(trinoPrecision.ReplaceAllString(text, "$1"), -1)
	var open []string // the word before each parenthesis that is not yet closed
	spelt := make([]string, len(tokens))
	for i, t := range tokens {
		previous, next := "", ""
		if i > 0 {
			previous = strings.ToLower(tokens[i-1])
		}
		if i+1 < len(tokens) {
			next = tokens[i+1]
		}
		switch word := strings.ToLower(t); {
		case len(open) > 0 && open[len(open)-1] == "row" && (previous == "(" || previous == ","):
			t = quoteName(strings.Trim(word, `"`)) + ":"
		case word == "(":
			open = append(open, previous)
			if isTrinoContainer(previous) {
				t = "<"
			}
		case word == ")" && len(open) > 0:
			if isTrinoContainer(open[len(open)-1]) {
				t = ">"
			}
			open = open[:len(open)-1]
		case word == "row":
			t = "struct"
		case word == "varbinary":
			t = "binary"
		case word == "varchar" && next != "(":
			t = "string"
		case word == "char" && next != "(":
			t = "char(1)"
		case word == "decimal" && next != "(":
			t = "decimal(38,0)"
		}
		spelt[i] = t
	}
	return strings.Join(spelt, " ")
}

func isTrinoContainer(word string) bool { return word == "row" || word == "array" || word == "map" }

// trinoParameters and trinoSerdeParameters give the keys under which Trino's Hive connector stores a property.
var (
	trinoParameters = map[string]string{
		"avro_schema_url": avroURL, "avro_schema_literal": avroLiteral, "auto_purge": "auto.purge", "transactional": "transactional",
		"skip_header_line_count": "skip.header.line.count", "skip_footer_line_count": "skip.footer.line.count",
		"orc_bloom_filter_columns": "orc.bloom.filter.columns", "orc_bloom_filter_fpp": "orc.bloom.filter.fpp",
		"parquet_bloom_filter_columns": "parquet.bloom.filter.columns", "bucketing_version": "bucketing_version",
		"table_type": tableTypeParameter, "format_version": formatVersionProperty,
	}
	trinoSerdeParameters = map[string]string{
		"textfile_field_separator": "field.delim", "textfile_field_separator_escape": "escape.delim",
		"null_format": "serialization.null.format", "csv_separator": "separatorChar", "csv_quote": "quoteChar", "csv_escape": "escapeChar",
		"regex": "input.regex", "regex_case_insensitive": "input.regex.case.insensitive",
	}
	// trinoSerdes are the formats that are text files, or RCFile, with another serde.
	trinoSerdes = map[string][2]string{
		"rcbinary":   {"rcfile", storageOf("rcfile").Serde},
		"rctext":     {"rcfile", "org.apache.hadoop.hive.serde2.columnar.ColumnarSerDe"},
		"csv":        {"text", storageOf("csv").Serde},
		"json":       {"text", storageOf("json").Serde},
		"openx_json": {"text", "org.openx.data.jsonserde.JsonSerDe"},
		"regex":      {"text", "org.apache.hadoop.hive.serde2.RegexSerDe"},
	}
)

// trinoProperties reads the list after WITH.
func (d *definition) trinoProperties() {
	if d.statementMatches(fromQueryPattern) {
		d.unsupported(d.here(), queryAdvice)
	}
	d.list(func() {
		start := d.peek().start
		key := strings.ToLower(d.propertyKey())
		d.expect("=")
		d.trinoProperty(key, start)
	})
}

func (d *definition) trinoProperty(key string, start int) {
	switch key {
	case "format":
		d.mark(start, "input_format")
		d.trinoFormat()
	case "external_location", "location":
		d.mark(start, "location")
		d.table.Location = d.location()
	case "partitioned_by":
		d.array(func(name string, at place) { d.addPartitionKey(catalog.Column{Name: name}, at) })
	case "partitioning":
		d.storage.provider = icebergProvider
		d.array(func(text string, at place) {
			d.storage.transforms = append(d.storage.transforms, d.within(text, at, (*scanner).transform))
		})
	case "bucketed_by":
		d.array(func(name string, _ place) {
			d.buckets(start).Columns = append(d.buckets(start).Columns, strings.ToLower(name))
		})
	case "bucket_count":
		d.buckets(start).Count, _ = strconv.ParseInt(d.constant("the number of buckets"), 10, 64) // Zero is refused later.
	case "sorted_by":
		d.array(func(text string, at place) { d.trinoSort(text, at, start) })
	case "extra_properties":
		d.extraProperties(start)
	default:
		d.trinoParameter(key, start)
	}
}

func (d *definition) trinoParameter(key string, start int) {
	if trinoParameters[key] == "" && trinoSerdeParameters[key] == "" {
		d.unsupported(d.place(start), "Trino's property %.60s is not read; remove it, or create the table in Trino", key)
	}
	var values []string
	if d.sees("ARRAY") {
		d.array(func(value string, _ place) { values = append(values, value) })
	} else {
		values = []string{d.constant("the property's value")}
	}
	if key == "format_version" {
		d.storage.provider = icebergProvider
	}
	if value := strings.Join(values, ","); trinoParameters[key] != "" {
		d.setParameter(trinoParameters[key], value, start)
	} else {
		d.setSerdeParameter(trinoSerdeParameters[key], value, start)
	}
}

func (d *definition) trinoFormat() {
	start := d.peek().start
	name := strings.ToLower(d.quoted("a format"))
	storage, ok := storageOfKeyword(name)
	if other, isOther := trinoSerdes[name]; isOther {
		storage = storageOf(other[0])
		storage.Serde = other[1]
	} else if !ok {
		d.failAt(start, "%.40q is not one of Trino's formats, such as PARQUET, ORC, AVRO, JSON, CSV and TEXTFILE", name)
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

func (d *definition) trinoSort(text string, at place, start int) {
	field := d.within(text, at, (*scanner).sortField)
	if d.mayBeIceberg() {
		d.iceberg().SortBy = append(d.iceberg().SortBy, field)
		return
	}
	name, direction, _ := strings.Cut(field, " ")
	sort := catalog.SortColumn{Column: strings.ToLower(name), Descending: strings.HasPrefix(direction, "DESC")}
	d.buckets(start).SortBy = append(d.buckets(start).SortBy, sort)
}

// extraProperties reads MAP(ARRAY[keys], ARRAY[values]).
func (d *definition) extraProperties(start int) {
	var keys, values []string
	d.expect("MAP (")
	d.array(func(key string, _ place) { keys = append(keys, key) })
	d.expect(",")
	d.array(func(value string, _ place) { values = append(values, value) })
	d.expect(")")
	if len(keys) != len(values) {
		d.failAt(start, "the map has %d keys and %d values", len(keys), len(values))
		return
	}
	for i, key := range keys {
		d.setParameter(key, values[i], start)
	}
}

// array reads ARRAY['a', 'b'].
func (s *scanner) array(item func(value string, at place)) {
	s.expect("ARRAY [")
	for more := !s.sees("]"); more; more = s.accept(",") {
		at := s.here()
		item(s.quoted("a value"), at)
	}
	s.expect("]")
}

// within reads the SQL that one of Trino's strings holds.
func (s *scanner) within(text string, at place, read func(*scanner) string) string {
	inner := &scanner{excerpt: excerpt{text: text}, trino: true}
	result := read(inner)
	if inner.peek().kind != endOfText {
		inner.expected("the end of the string")
	}
	if inner.err != nil {
		s.failIn(at, "%s", inner.err.message)
	}
	return result
}
