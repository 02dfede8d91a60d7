package catalog

import (
	"cmp"

	"terraform-provider-metastore/internal/engines"
	"terraform-provider-metastore/internal/projection"
)

// otherSerdes are those that no format has, and of which something is known all the same.
var otherSerdes = map[string]engines.Encoding{
	hivePackage + "serde2.columnar.ColumnarSerDe":    engines.RCText,
	hivePackage + "serde2.JsonSerDe":                 engines.JSON, // From Hive 3 on, HCatalog's is a wrapper around it.
	hivePackage + "serde2.RegexSerDe":                engines.Regex,
	hivePackage + "contrib.serde2.RegexSerDe":        engines.Regex,
	hivePackage + "serde2.MultiDelimitSerDe":         engines.MultiDelimit,
	hivePackage + "contrib.serde2.MultiDelimitSerDe": engines.MultiDelimit,
	"org.openx.data.jsonserde.JsonSerDe":             engines.OpenXJSON,
}

var sourceEncodings = map[string]engines.Encoding{
	"parquet":                      engines.SparkParquet,
	"org.apache.spark.sql.parquet": engines.SparkParquet,
	"orc":                          engines.SparkORC,
	"avro":                         engines.SparkAvro,
	"com.databricks.spark.avro":    engines.SparkAvro,
	"json":                         engines.SparkJSON,
	"org.apache.spark.sql.json":    engines.SparkJSON,
	"csv":                          engines.SparkCSV,
	"com.databricks.spark.csv":     engines.SparkCSV,
}

// Encoding returns the way in which the serde keeps rows in files.
func (s Storage) Encoding() engines.Encoding {
	f, known := findFormat(func(f format) bool {
		return f.storage.Serde == s.Serde && f.storage.InputFormat == s.InputFormat
	})
	if !known {
		f, known = findFormat(func(f format) bool { return f.storage.Serde == s.Serde })
	}
	switch {
	case !known:
		return cmp.Or(otherSerdes[s.Serde], engines.UnknownEncoding)
	case f.name == "hudi":
		return engines.Parquet
	}
	return engines.Encoding(f.name)
}

// Files describes the table's files, for asking which engines misread them after a change of columns that cascades or does not.
func (t StoredTable) Files(cascade bool) engines.Files {
	files := engines.Files{Serde: t.Storage.Encoding(), SparkOnly: t.hasPlaceholderColumn(), Matching: Table(t.Fields).settings().Matching()}
	files.Projecting = projection.Engines(t.Parameters)
	if t.hasSparkSource() {
		files.Source = cmp.Or(sourceEncodings[t.sparkProvider()], engines.UnknownEncoding)
	}
	switch {
	case len(t.PartitionKeys) == 0:
		files.Partitioning = engines.Unpartitioned
	case cascade:
		files.Partitioning = engines.Cascaded
	default:
		files.Partitioning = engines.NotCascaded
	}
	return files
}
