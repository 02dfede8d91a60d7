package remedy

import (
	"fmt"
	"strings"
)

// The remedies for a table's columns, format and files.
var (
	AllowNewColumns = worded(
		"If no data file was written with the old columns, set allow_unsafe_column_changes.",
		"If no data file was written with the old columns, list the table in allow_unsafe_column_changes.")
	AllowNewLayout = worded(
		"Give the table a new location too, and write the files again there. "+
			"Or, if the files suit the change, set allow_unsafe_column_changes. "+
			`Either way, partitions follow only through a metastore_partition_sync that has "format" and "location" in its inherit.`,
		"Give the table a new LOCATION too, and write the files again there. "+
			"Or, if the files suit the change, list the table in allow_unsafe_column_changes. "+
			`Either way, partitions follow only through a metastore_partition_sync that has "format" and "location" in its inherit.`)
	BareName = worded(
		"Write the bare name, which needs no quoting here.",
		"Choose a name without back-quotes.")
	SingleBackslash = worded(
		`The backslash is a character of its own here: write a real tab as "\t" and a control character as "\u0001", with one backslash.`,
		`The backslash is a character of its own here: write a real tab as '\t' and a control character as '\001', with one backslash.`)
	SetSeparator = worded(
		"Set separatorChar.",
		"Set 'separatorChar' in SERDEPROPERTIES.")
	TextForNesting = worded(
		`Use format = "text", which can hold such a type, or use a string column.`,
		"Write STORED AS TEXTFILE without the serde, since a text table can hold such a type. Or use a string column.")
	SetAvroSchema = worded(
		`Set "avro.schema.literal" in parameters to the files' schema.`,
		"Set 'avro.schema.literal' in TBLPROPERTIES to the files' schema.")
	ListPartitions = worded(
		"Check the keys and their order, or list each partition with its location in a metastore_partitions.",
		"Check the keys and their order, or give each partition an ALTER TABLE ... ADD PARTITION with its LOCATION.")
	TrinoDialect = worded(
		`Set dialect = "trino", and the provider sets the parameters that Trino needs.`,
		"Declare a view in Trino's form as a metastore_view.")
	WarnOfFiles = alike(`To go on regardless, set check_files = "warn" in the provider's storage.`)
)

// clauses declare the formats that have no keyword of their own name.
var clauses = map[string]string{
	"text": "STORED AS TEXTFILE",
	"csv":  "ROW FORMAT SERDE 'org.apache.hadoop.hive.serde2.OpenCSVSerde'",
	"json": "ROW FORMAT SERDE 'org.apache.hive.hcatalog.data.JsonSerDe'",
	"hudi": "ROW FORMAT SERDE 'org.apache.hadoop.hive.ql.io.parquet.serde.ParquetHiveSerDe' " +
		"STORED AS INPUTFORMAT 'org.apache.hudi.hadoop.HoodieParquetInputFormat' " +
		"OUTPUTFORMAT 'org.apache.hadoop.hive.ql.io.parquet.MapredParquetOutputFormat'",
}

// UseFormat gives a table another format.
type UseFormat struct {
	// Format is the short name, such as parquet.
	Format string
	// ForClasses says that it takes the place of classes which the table names.
	ForClasses bool
}

// InAttributes implements [problem.Remedy].
func (r UseFormat) InAttributes() string {
	if r.ForClasses {
		return fmt.Sprintf("Set format = %q instead of the three classes.", r.Format)
	}
	return fmt.Sprintf("Write format = %q.", r.Format)
}

// InSQL implements [problem.Remedy].
func (r UseFormat) InSQL() string {
	if r.ForClasses {
		return "Write " + r.Clause() + " instead of the classes."
	}
	return "Write " + r.Clause() + "."
}

// Clause is what a CREATE TABLE says for the format.
func (r UseFormat) Clause() string {
	if clause, found := clauses[r.Format]; found {
		return clause
	}
	return "STORED AS " + strings.ToUpper(r.Format)
}

// ChooseFormat offers the formats that have a short name.
type ChooseFormat struct {
	Formats []string
}

// InAttributes implements [problem.Remedy].
func (r ChooseFormat) InAttributes() string {
	return "For a usual format, set format to one of " + strings.Join(r.Formats, ", ") + "."
}

// InSQL implements [problem.Remedy].
func (r ChooseFormat) InSQL() string {
	return "For a usual format, write STORED AS with its keyword, such as PARQUET or TEXTFILE."
}

// UseType gives a column another type.
type UseType struct {
	Type string
}

// InAttributes implements [problem.Remedy].
func (r UseType) InAttributes() string { return fmt.Sprintf("Write type = %.2000q.", r.Type) }

// InSQL implements [problem.Remedy].
func (r UseType) InSQL() string { return fmt.Sprintf("Give the column the type %.2000s.", r.Type) }

// Relocate has a sync move a partition to its copy in the table's new location.
type Relocate struct {
	Location string
}

// InAttributes implements [problem.Remedy].
func (r Relocate) InAttributes() string {
	return "The directory in question is a partition's old location. " +
		`You can ignore the finding if a metastore_partition_sync with "location" in its inherit moves the partition to its copy in ` + r.Location + "."
}

// InSQL implements [problem.Remedy]. A sync is a resource of its own beside SQL files too.
func (r Relocate) InSQL() string { return r.InAttributes() }
