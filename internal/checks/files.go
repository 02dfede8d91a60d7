package checks

// These checks compare a table with a sample of its [data files](file-checks.md), or report on the columns that `metastore_files`
// infers from files.
var (
	// FileFormat finds a sampled file that is not in the table's format. Queries that read the file would fail.
	FileFormat = waivable("file_format")

	// FileColumns finds a column whose type does not fit a sampled file. A listed engine would fail, return wrong values or lose digits.
	FileColumns = waivable("file_columns")

	// FileColumnMissing finds a column that is in no sampled file, while the files have a column with a similar name. The name is
	// probably misspelt, and the column would read as `NULL`.
	FileColumnMissing = waivable("file_column_missing")

	// FileDamaged finds a sampled file that is cut short or damaged. Queries that read the file would fail.
	FileDamaged = waivable("file_damaged")

	// FileSubdirectory finds data files in a subdirectory of the directory that engines read. Engines would skip those files, or fail.
	FileSubdirectory = waivable("file_subdirectory")

	// FileDirectories finds directories whose names do not match the table's partition keys or its projection, so that their rows are
	// not read. It also finds an empty location on S3 that is written with a doubled slash.
	FileDirectories = advisory("file_directories")

	// LocationMissing finds a table without partition keys that would move to a directory which does not exist. The metastore does not
	// create the directory, so queries would fail.
	LocationMissing = waivable("location_missing")

	// UnregisteredPartitions finds a new table whose location already has partition directories. The table returns none of their rows
	// until the partitions are registered.
	UnregisteredPartitions = advisory("unregistered_partitions")

	// FilesUnreadable reports that the provider could not list a location or read a file.
	FilesUnreadable = binding("files_unreadable")

	// NoFiles finds a location that has no readable data file from which to infer columns.
	NoFiles = binding("no_files")

	// FilesNotChecked reports files that the provider could not compare with the table, such as archived files or a file that a job may
	// still be writing.
	FilesNotChecked = advisory("files_not_checked")

	// FilesOutOfReach reports, once in a run, that a provider without the `storage` setting could not read some files. The tables over
	// those files are not checked against them.
	FilesOutOfReach = advisory("files_out_of_reach")

	// NotAPlainTable finds a plain table over the directory of an Iceberg, Delta or Hudi table. Such a directory also keeps outdated
	// files, so every engine would return wrong rows.
	NotAPlainTable = waivable("not_a_plain_table")

	// InferredStrays reports directories that are not taken for partitions, because their values do not fit the type that was inferred
	// for the partition key.
	InferredStrays = advisory("inferred_strays")

	// InferredZeros finds a partition key that is inferred as a number although a value begins with a zero. Engines would return the
	// value without the zero.
	InferredZeros = advisory("inferred_zeros")

	// ColumnsNotInferred reports that no sampled file records its columns, so the inferred format and columns are empty.
	ColumnsNotInferred = advisory("columns_not_inferred")

	// ColumnsUnnamed reports files that call their columns `_col0`, `_col1` and so on. You can give those columns any names, in the same
	// order.
	ColumnsUnnamed = advisory("columns_unnamed")

	// ColumnsLeftOut reports columns of the files that are missing from the inferred columns. Either a table cannot have their name or
	// type, or no single Avro schema reads all the files.
	ColumnsLeftOut = advisory("columns_left_out")
)
