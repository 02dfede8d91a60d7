package ddl

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/engines"
	"terraform-provider-metastore/internal/hivetype"
)

// Render returns the statement that creates a table, without a closing semicolon. It is
// in Hive's dialect, or in Spark's for a table made with USING. It leaves out the owner, which DDL
// cannot set, and volatile parameters.
func Render(t catalog.Table) string {
	return renderTable(t, nil)
}

func renderTable(t catalog.Table, cs constraints) string {
	if fitsUsing(t) {
		return joinLines(dataSourceLines(t, cs)...)
	}
	return joinLines(tableLines(t, cs)...)
}

func joinLines(lines ...string) string {
	return strings.Join(slices.DeleteFunc(lines, func(line string) bool { return line == "" }), "\n")
}

func tableLines(t catalog.Table, cs constraints) []string {
	create := "CREATE EXTERNAL TABLE "
	if t.Type == catalog.ManagedTable {
		create = "CREATE TABLE "
	}
	return []string{
		create + qualifiedName(t) + block("", cs.renderWith(t.Columns)),
		textClause("COMMENT", t.Comment),
		block("PARTITIONED BY", each(t.PartitionKeys, cs.renderColumn)),
		renderBucketing(t.Bucketing),
		renderSkew(t.Skew),
		renderStorage(t),
		locationClause("LOCATION", t.Location),
		renderParameters(t.Parameters),
	}
}

func fitsUsing(t catalog.Table) bool {
	source := dataSourceOf(t)
	return slices.Contains(dataSources, source) && t.Storage == storageOf(source) && len(t.Columns) > 0 && t.Skew == nil &&
		(source != "text" || holdsLines(t.Columns))
}

// dataSourceLines exists because Spark refuses its own spark.sql.* keys in TBLPROPERTIES.
func dataSourceLines(t catalog.Table, cs constraints) []string {
	options, parameters := writtenSerdeParameters(t), maps.Clone(t.Parameters)
	maps.DeleteFunc(options, func(key, _ string) bool { return strings.EqualFold(key, catalog.PathParameter) })
	delete(parameters, catalog.SparkProviderParameter)
	return []string{
		"CREATE TABLE " + qualifiedName(t) + block("", cs.renderWith(slices.Concat(t.Columns, t.PartitionKeys))),
		"USING " + dataSourceOf(t),
		block("OPTIONS", renderProperties(options)),
		block("PARTITIONED BY", each(t.PartitionKeys, func(key catalog.Column) string { return quoteName(key.Name) })),
		renderBucketing(t.Bucketing),
		textClause("COMMENT", t.Comment),
		locationClause("LOCATION", t.Location),
		renderParameters(parameters),
	}
}

func qualifiedName(t catalog.Table) string {
	return quoteName(t.Database) + "." + quoteName(t.Name)
}

// foreignTypePattern matches types that only one engine knows, such as uniontype<int,char(3)>.
var foreignTypePattern = regexp.MustCompile(`^(?:[\w<>,: ]|\([\d, ]+\))+$`)

// renderType quotes what is not a type at all, since a server stores any text that it is sent.
func renderType(text string) string {
	switch text {
	case "string", "bigint", "int", "double", "boolean", "timestamp", "date": // the commonest types
		return text
	}
	if parsed, err := hivetype.ParseForSpark(text); err == nil {
		return parsed.SQL()
	}
	if foreignTypePattern.MatchString(text) {
		return text
	}
	return quoteString(text)
}

func renderBucketing(b *catalog.Bucketing) string {
	if b == nil {
		return ""
	}
	clause := "CLUSTERED BY " + tuple(each(b.Columns, quoteName))
	if len(b.SortBy) > 0 {
		clause += " SORTED BY " + tuple(each(b.SortBy, func(sort catalog.SortColumn) string {
			if sort.Descending {
				return quoteName(sort.Column) + " DESC"
			}
			return quoteName(sort.Column) + " ASC"
		}))
	}
	return fmt.Sprintf("%s INTO %d BUCKETS", clause, b.Count)
}

func renderSkew(s *catalog.Skew) string {
	if s == nil {
		return ""
	}
	values := each(s.Values, func(entry []string) string {
		if len(entry) == 1 {
			return quoteString(entry[0])
		}
		return tuple(each(entry, quoteString))
	})
	clause := "SKEWED BY " + tuple(each(s.Columns, quoteName)) + " ON " + tuple(values)
	if s.StoredAsDirectories {
		clause += " STORED AS DIRECTORIES"
	}
	return clause
}

// writtenSerdeParameters leaves out the one that every engine adds by itself.
func writtenSerdeParameters(t catalog.Table) map[string]string {
	parameters := maps.Clone(t.SerdeParameters)
	if parameters[serializationFormat] == defaultSerializationFormat {
		delete(parameters, serializationFormat)
	}
	return parameters
}

func renderStorage(t catalog.Table) string {
	parameters := writtenSerdeParameters(t)
	keyword := formatKeyword(t.Storage.Format())
	if keyword != "" && len(parameters) == 0 && len(t.Columns) > 0 {
		return "STORED AS " + keyword
	}

	var lines []string
	if t.Storage.Serde != "" {
		lines = append(lines, "ROW FORMAT SERDE "+quoteString(t.Storage.Serde))
	}
	if len(parameters) > 0 {
		lines = append(lines, block("WITH SERDEPROPERTIES", renderProperties(parameters)))
	}
	if t.Storage.InputFormat != "" && t.Storage.OutputFormat != "" {
		lines = append(lines, "STORED AS",
			"  INPUTFORMAT "+quoteString(t.Storage.InputFormat),
			"  OUTPUTFORMAT "+quoteString(t.Storage.OutputFormat))
	}
	return strings.Join(lines, "\n")
}

func formatKeyword(format string) string {
	for keyword, name := range fileFormats {
		if name == format {
			return strings.ToUpper(keyword)
		}
	}
	return ""
}

func renderParameters(parameters map[string]string) string {
	parameters = maps.Clone(parameters)
	maps.DeleteFunc(parameters, func(key, _ string) bool { return isImplied(key) })
	return block("TBLPROPERTIES", renderProperties(parameters))
}

// isImplied reports whether a table parameter is set by the server or an engine, not by DDL.
func isImplied(key string) bool {
	return strings.EqualFold(key, catalog.ExternalParameter) || catalog.IsVolatileParameter(key)
}

func renderProperties(properties map[string]string) []string {
	return each(slices.Sorted(maps.Keys(properties)), func(key string) string {
		if key == catalog.PathParameter || key == engines.AvroSchemaURLKey {
			return quoteString(key) + " = " + quoteLocation(properties[key])
		}
		return quoteString(key) + " = " + quoteString(properties[key])
	})
}

func textClause(keyword, text string) string {
	if text == "" {
		return ""
	}
	return keyword + " " + quoteString(text)
}

func locationClause(keyword, location string) string {
	if location == "" {
		return ""
	}
	return keyword + " " + quoteLocation(location)
}

// block writes a list with one item on each line, or nothing if it is empty.
func block(keyword string, items []string) string {
	if len(items) == 0 {
		return ""
	}
	return keyword + " (\n  " + strings.Join(items, ",\n  ") + "\n)"
}

func tuple(items []string) string {
	return "(" + strings.Join(items, ", ") + ")"
}

func each[T, R any](items []T, render func(T) R) []R {
	rendered := make([]R, len(items))
	for i, item := range items {
		rendered[i] = render(item)
	}
	return rendered
}
