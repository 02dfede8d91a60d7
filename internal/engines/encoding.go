package engines

// An Encoding is a way of keeping rows in files: that of a serde, or that of one of Spark's data sources.
type Encoding string

// The encodings of serdes.
const (
	Parquet      Encoding = "parquet"
	ORC          Encoding = "orc"
	Avro         Encoding = "avro"
	JSON         Encoding = "json"
	Text         Encoding = "text"
	SequenceFile Encoding = "sequencefile"
	CSV          Encoding = "csv"
	// RCFile is that of LazyBinaryColumnarSerDe, and RCText that of ColumnarSerDe.
	RCFile       Encoding = "rcfile"
	RCText       Encoding = "rctext"
	Regex        Encoding = "regex"
	MultiDelimit Encoding = "multidelimit"
	OpenXJSON    Encoding = "openx-json"
)

// The encodings of Spark's data sources.
const (
	SparkParquet Encoding = "spark-parquet"
	SparkORC     Encoding = "spark-orc"
	SparkAvro    Encoding = "spark-avro"
	SparkJSON    Encoding = "spark-json"
	SparkCSV     Encoding = "spark-csv"
)

// UnknownEncoding is that of any other serde or source.
const UnknownEncoding Encoding = "unknown"

// Encodings lists all that were measured.
func Encodings() []Encoding {
	return []Encoding{
		Parquet, ORC, Avro, JSON, Text, SequenceFile, CSV, RCFile, RCText, Regex, MultiDelimit, OpenXJSON,
		SparkParquet, SparkORC, SparkAvro, SparkJSON, SparkCSV,
	}
}

// MeasuredBy returns the engines that the tests have read the encoding with.
func (e Encoding) MeasuredBy() Set {
	switch e {
	case Parquet, ORC, Avro, JSON, Text, SequenceFile, CSV, RCFile, RCText, Regex:
		return Measured
	case MultiDelimit, SparkParquet, SparkORC, SparkAvro, SparkJSON, SparkCSV:
		return Spark
	case OpenXJSON:
		return Trino // Spark would need a jar that no maker publishes.
	}
	return None
}

// Unsupported returns the engines that read no table of the encoding, so that no change to one concerns them.
func (e Encoding) Unsupported() Set {
	if e == MultiDelimit {
		return Trino
	}
	return None
}

// Partitioning says what becomes of a table's partitions, each of which has a copy of the columns, when those change.
type Partitioning uint8

// The cases.
const (
	Unpartitioned Partitioning = iota
	// Cascaded partitions get the new columns.
	Cascaded
	// NotCascaded partitions keep the old columns.
	NotCascaded
	// WrittenLater is NotCascaded for the files that a job then adds to those partitions, which have the new columns.
	WrittenLater

	partitionings
)

// Files describes a table's files, as far as that decides which changes of its columns are safe.
type Files struct {
	Serde Encoding
	// Source is the data source by which Spark reads the table, whatever its serde. It is empty if the table names none.
	Source Encoding
	// SparkOnly is set if the columns stand only in Spark's copy of the schema, so that no other engine can read the table.
	SparkOnly    bool
	Partitioning Partitioning
	// Projecting are the engines that work out the partitions from the table, so that to them each always has its columns.
	Projecting Set
	Matching   Matching
}

func (f Files) partitioningFor(engine Set) Partitioning {
	if f.Partitioning != Unpartitioned && f.Projecting.Has(engine) {
		return Cascaded
	}
	return f.Partitioning
}

// EncodingFor returns the encoding as which one engine reads the files.
func (f Files) EncodingFor(engine Set) Encoding {
	if f.Source != "" && Spark.Has(engine) {
		return f.Source
	}
	return f.Serde
}

// Readers returns the engines that may be able to read the table at all.
func (f Files) Readers() Set {
	if f.SparkOnly {
		return Spark
	}
	return All &^ f.Serde.Unsupported()
}
