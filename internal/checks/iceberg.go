package checks

// These checks look at the definition, the commits, the location and the registration of an [Iceberg table](iceberg.md).
var (
	// IcebergFormatVersion finds a format version that does not exist, or that is too low for the type of a column.
	IcebergFormatVersion = binding("iceberg_format_version")

	// IcebergProperty finds a malformed value in a property that the provider needs for its own commits. A path on S3 with a doubled
	// slash gives a warning, because engines disagree on its directory.
	IcebergProperty = binding("iceberg_property")

	// IcebergMetricsColumn finds a metrics property for a column that the table does not have. An engine would then refuse to change the
	// table's properties.
	IcebergMetricsColumn = waivable("iceberg_metrics_column")

	// IcebergLayout finds a partition field, a sort field or an identifier column that is malformed, is listed twice, or does not suit
	// its column.
	IcebergLayout = binding("iceberg_layout")

	// IcebergEvolution finds a change that Iceberg forbids, such as a narrower type, a new required column or a lower format version.
	IcebergEvolution = binding("iceberg_evolution")

	// IcebergColumnInUse finds a change to a column that the partition spec, the sort order or the identifier columns depend on. Engines
	// may fail to load the table after such a change.
	IcebergColumnInUse = binding("iceberg_column_in_use")

	// IcebergColumnDrop finds a column that would be dropped. Its values are lost, and adding the column again does not bring them back.
	// Waiving this check has the same effect as `allow_unsafe_column_changes`.
	IcebergColumnDrop = waivable("iceberg_column_drop")

	// IcebergRename finds a column rename that is malformed, that renames nothing, or whose new name is taken. A misspelt rename would
	// otherwise drop the column with its values.
	IcebergRename = binding("iceberg_rename")

	// IcebergEarlierRename reports that an old entry of `renamed_columns` takes effect again. The column's values move to the new name,
	// and a column with the old name is added empty.
	IcebergEarlierRename = advisory("iceberg_earlier_rename")

	// IcebergCommit finds a commit that could undo an engine's commit, because the metastore lacks the locks or the compare-and-set that
	// the table needs.
	IcebergCommit = binding("iceberg_commit")

	// IcebergLaterCommits finds a table whose `engine.hive.lock-enabled` asks for a kind of commit that the metastore lacks, so that
	// later changes would be refused. Without that property the finding is a warning, because each engine's own settings then decide.
	IcebergLaterCommits = waivable("iceberg_later_commits")

	// IcebergUnfinished reports that an earlier commit left the metastore's copy of the columns incomplete. This update completes the
	// copy.
	IcebergUnfinished = advisory("iceberg_unfinished")

	// IcebergLockLeft reports that a commit succeeded, but that its lock could not be released. Other writers may have to wait for that
	// lock.
	IcebergLockLeft = advisory("iceberg_lock_left")

	// IcebergLocation finds a location in which the provider cannot write the table's metadata.
	IcebergLocation = binding("iceberg_location")

	// IcebergLocationUnchecked reports a location that the plan could not inspect, or in which the plan's credentials may not write. The
	// apply may fail there, or the location may belong to another table.
	IcebergLocationUnchecked = advisory("iceberg_location_unchecked")

	// IcebergLocationInUse finds a new table location that already holds files. The table would not have their rows, and
	// `remove_orphan_files` in an engine would delete them.
	IcebergLocationInUse = waivable("iceberg_location_in_use")

	// IcebergOtherMetadata finds a new table location that holds another Iceberg table's metadata, or that the apply cannot list.
	// Running `remove_orphan_files` on the new table would delete the other table's files. Metadata of an earlier table of the same name
	// that never had rows gives a warning.
	IcebergOtherMetadata = waivable("iceberg_other_metadata")

	// IcebergSharedDirectory finds an Iceberg table whose directory is the same as another table's, contains it, or lies inside it.
	// Running `remove_orphan_files` could delete the other table's files. Tables that already share a directory give a warning.
	IcebergSharedDirectory = waivable("iceberg_shared_directory")

	// IcebergFilesStay reports that only new files go to a table's new location. The table still reads the files in its old location, so
	// keep those files.
	IcebergFilesStay = advisory("iceberg_files_stay")

	// IcebergUnregistered reports the last metadata file of a dropped table. You can register the table again from that file.
	IcebergUnregistered = advisory("iceberg_unregistered")

	// IcebergMetadata finds a metadata file that is misnamed, unreadable or incomplete. It also finds a plan without a refresh after a
	// `moved` block, where the provider has not yet read the metadata.
	IcebergMetadata = binding("iceberg_metadata")

	// IcebergLaterMetadata finds a `register_from` or a `register_table` call whose file is not the table's latest metadata. Every
	// engine would miss the rows of the later commits. The finding is a warning if the provider cannot tell whether there are later
	// commits.
	IcebergLaterMetadata = waivable("iceberg_later_metadata")

	// IcebergLostCommits finds a replacement that would register a table from an older file than its current metadata. The commits since
	// that file would be lost.
	IcebergLostCommits = waivable("iceberg_lost_commits")

	// IcebergRegisteredTwice finds the registration of a table that the metastore already has under another name. Each of the two tables
	// would delete the other's files as its snapshots expire.
	IcebergRegisteredTwice = binding("iceberg_registered_twice")

	// IcebergRegistered reports from which file a table in SQL files is [registered](registering.md), and what its statement then
	// changes. It also reports a table in `register_existing` that is created empty, and a `register_table` call that has no effect.
	IcebergRegistered = advisory("iceberg_registered")

	// IcebergUnsureMetadata finds a location whose files do not show which metadata file is the table's latest, or metadata that may
	// belong to a table which the SQL files drop. The wrong file would give the table the wrong rows, so you must name the file.
	IcebergUnsureMetadata = binding("iceberg_unsure_metadata")

	// IcebergRegistration finds a registration that would drop a column, or whose metadata belongs to a table at another location. It
	// also finds a `register_table` call that has no metadata to register, or whose table name is taken.
	IcebergRegistration = binding("iceberg_registration")

	// IcebergOthersUnchecked reports that the provider could not search other databases for a table that already uses the new table's
	// directory.
	IcebergOthersUnchecked = advisory("iceberg_others_unchecked")

	// IcebergParameters finds a new or changed parameter on a `metastore_table` that is an Iceberg table. Engines read properties from
	// Iceberg's metadata, so the parameter would have no effect. Existing parameters give a warning.
	IcebergParameters = waivable("iceberg_parameters")
)
