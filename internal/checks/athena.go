package checks

// These checks look at partition projection, which Athena and Trino use, and at what else [Athena](athena.md) requires.
var (
	// Projection finds a projection parameter on which Athena or Trino would fail or miss rows. A parameter that merely has no effect
	// gives a warning.
	Projection = waivable("projection")

	// ProjectionUnused finds projection parameters on a table whose `projection.enabled` is neither `true` nor `false`. Engines then
	// read only the registered partitions.
	ProjectionUnused = advisory("projection_unused")

	// ProjectionChange finds a change after which the projection would miss registered partitions, or would go on reading the table's
	// old location. Turning projection off gives a warning if the table has no registered partitions.
	ProjectionChange = waivable("projection_change")

	// PartitionsProjected finds a partition sync that has no effect on queries, because every listed engine projects the table's
	// partitions.
	PartitionsProjected = advisory("partitions_projected")

	// AthenaName finds a database, table, view, column or field name with a character that Athena does not support. A query that uses
	// the name can fail.
	AthenaName = advisory("athena_name")

	// AthenaType finds a column of the type `void`, which Athena does not have.
	AthenaType = waivable("athena_type")

	// AthenaSerde finds a serde that Athena's documentation does not list. Athena cannot load any other serde.
	AthenaSerde = waivable("athena_serde")

	// AthenaLocation finds a location that Athena cannot read, because it does not begin with `s3://` and a bucket name. An `s3a://`
	// location is an example.
	AthenaLocation = waivable("athena_location")
)
