package remedy

// The ways forward for a table whose partitions are projected.
var (
	IgnoreProjection = alike(`Or have Trino read the registered partitions: set the parameter trino.partition_projection.ignore to "true".`)
	WritePlaceholder = worded(
		"In a Terraform string, write the placeholder with two dollar signs, as $${key}.",
		"Do not name a variable after a partition key, since the variable's value would replace the placeholder.")
)
