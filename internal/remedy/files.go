package remedy

// The remedies for what the checks of files find.
var (
	RegisterPartitions = worded(
		"Add a metastore_partition_sync for the table, or list the partitions in a metastore_partitions. "+
			"If the configuration already has such a resource, you need do nothing, because Terraform plans it after the table.",
		"Add MSCK REPAIR TABLE to the files, list the table in sync_partitions, or give each partition an ALTER TABLE ... ADD PARTITION. "+
			"If the configuration already has a metastore_partition_sync for the table, you need do nothing, "+
			"because Terraform plans that resource after the table.")
	ReachFiles = alike("To check the files, give the provider access: aws for S3, and site_files for HDFS. " +
		"With storage = {}, the provider waits longer, and fails if it cannot read the files. " +
		`To do without the checks and this warning, set storage = { check_files = "off" }.`)
)
