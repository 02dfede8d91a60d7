package remedy

// The ways forward for a table whose partitions are projected.
var (
	IgnoreProjection = alike(`Or have Trino read the registered partitions: set the parameter trino.partition_projection.ignore to "true".`)
	WritePlaceholder = worded(
		"In a string of Terraform's, write it with two dollar signs, as $${key}.",
		"Give no variable the name of a partition key, since its value would take the placeholder's place.")
)
