package checks

// These checks look at the partitions that you list, and at the partitions that a [partition sync](partition-sync.md) finds in directories.
var (
	// PartitionName finds a partition name that is malformed, is listed twice, or does not have all of the table's partition keys in
	// their order.
	PartitionName = binding("partition_name")

	// PartitionValue finds a partition value that does not fit the type of its key. Engines would read the value as `NULL`, or fail.
	PartitionValue = waivable("partition_value")

	// NotPartitioned finds listed partitions or a partition sync for a table that has no partition keys.
	NotPartitioned = binding("not_partitioned")

	// PartitionsListedElsewhere reports that a partition which you removed from one resource is not dropped, because another resource
	// has listed it since.
	PartitionsListedElsewhere = advisory("partitions_listed_elsewhere")

	// ImportedPartitions reports imported partitions that leave the state but stay in the metastore, because no apply has ever listed
	// them.
	ImportedPartitions = advisory("imported_partitions")

	// PartitionsReplaced reports that partitions are dropped and added again, because their table is replaced. The partitions lose their
	// statistics.
	PartitionsReplaced = advisory("partitions_replaced")

	// PartitionsTableUnknown reports listed partitions whose table is not known until the apply. If it turns out to be another table,
	// the partitions are dropped from their present table.
	PartitionsTableUnknown = advisory("partitions_table_unknown")

	// PartitionsChangeTable reports partitions that are added to another table, and then dropped from their present table.
	PartitionsChangeTable = advisory("partitions_change_table")

	// MaxDrop finds a plan that would drop more than `max_drop` allows, which often means a wrong location or a missing SQL file. A
	// partition sync counts partitions, and `metastore_ddl` counts the objects that no `DROP` statement names.
	MaxDrop = binding("max_drop")

	// SyncFailed reports that a partition sync could not list the directories or the partitions, or that a table's update did not reach
	// all of its partitions.
	SyncFailed = binding("sync_failed")

	// SyncNotListed reports a location that the plan cannot list yet. The plan therefore cannot show which partitions will be registered
	// or moved there.
	SyncNotListed = advisory("sync_not_listed")

	// SyncPreview reports what a partition sync will do, in the cases where the attribute `drift` cannot show it in the plan.
	SyncPreview = advisory("sync_preview")

	// SyncOddDirectories finds directories that a partition sync skips, so that no engine reads their rows. It also finds directory
	// names whose values engines read differently than they look.
	SyncOddDirectories = advisory("sync_odd_directories")

	// SyncDirectoryMissing finds a synced table whose directory does not exist, as seen from where Terraform runs. No partition can be
	// registered.
	SyncDirectoryMissing = advisory("sync_directory_missing")

	// SyncFindsNothing finds a location without a single partition directory. The cause is more often a wrong location than a total
	// loss, so no partition is dropped.
	SyncFindsNothing = advisory("sync_finds_nothing")

	// SyncUnchecked reports partitions whose locations the provider cannot list. Those partitions are not dropped.
	SyncUnchecked = advisory("sync_unchecked")

	// SyncMayDrop reports partitions that have no directory. The apply drops them if their directories are still missing.
	SyncMayDrop = advisory("sync_may_drop")

	// SyncDropsLater reports partitions without a directory that only the next apply will drop. An apply drops only the partitions that
	// a refresh has already recorded as missing.
	SyncDropsLater = advisory("sync_drops_later")

	// SyncKeepsFormat reports partitions that move to the table's location but keep a format of their own. Engines would misread the
	// files there if those are in the table's format.
	SyncKeepsFormat = advisory("sync_keeps_format")

	// SyncNotRelocated reports partitions that stay in their old location, because their directories in the table's location have no
	// files yet.
	SyncNotRelocated = advisory("sync_not_relocated")

	// SyncDirectoryTaken reports a directory that is not registered, because it is already the location of a partition with another
	// name. Its rows would otherwise count twice.
	SyncDirectoryTaken = advisory("sync_directory_taken")

	// SyncDirectoryShared finds two partitions with the same directory. Queries count the rows in that directory twice.
	SyncDirectoryShared = advisory("sync_directory_shared")

	// SyncLocationGone finds a partition whose location no longer exists, while the table has a directory with the partition's name.
	// Engines miss the partition's rows, or fail.
	SyncLocationGone = advisory("sync_location_gone")
)
