package checks

// These checks look at what a `metastore_ddl` resource will drop, rename and adopt. Several of them only tell you what the plan
// does.
var (
	// UndeclaredObjects reports the tables, views and functions in the resource's `databases` that no resource declares. No plan changes
	// or drops those objects.
	UndeclaredObjects = advisory("undeclared_objects")

	// LineageUnknown finds [migrations](migrations.md) of which the plan cannot tell whether they have already been run. A wrong guess
	// could rename or drop the wrong table or column.
	LineageUnknown = binding("lineage_unknown")

	// RenamedEntry finds an entry of `renamed` that cannot be carried out.
	RenamedEntry = binding("renamed_entry")

	// ForgetEntry finds an entry of `forget` that names a table where the plan would drop a function of that name, or the reverse. The
	// id of a function ends in `()`.
	ForgetEntry = binding("forget_entry")

	// ForgetIdle finds an entry of `forget` that matches no object, in a plan that drops objects. The entry may be misspelt.
	ForgetIdle = advisory("forget_idle")

	// ForgetContents finds a database in `forget` whose contents the plan drops. The id of a database does not cover the objects in the
	// database.
	ForgetContents = advisory("forget_contents")

	// DropsUnknown finds an argument that decides what is dropped, and that is not known until the apply. An apply may drop only what
	// its plan showed.
	DropsUnknown = binding("drops_unknown")

	// ReplaceAll finds a replacement of the whole resource, as with `-replace`. That replacement would drop every object in the SQL
	// files.
	ReplaceAll = binding("replace_all")

	// MissingFiles finds signs that SQL files were lost by accident, such as a folder that is gone or a file that is empty or cut off.
	// The plan would otherwise drop the objects of those files, or undo their `ALTER` and `DROP` statements. The check also stops the
	// drop of an object that only a migration's rollback had kept.
	MissingFiles = waivable("missing_files")

	// TableNotSynced finds a synced table whose directories cannot be listed, or whose partitions the provider may not change. If you
	// waive the check, the table's partitions are left as they are.
	TableNotSynced = waivable("table_not_synced")

	// ManyPartitionsGone finds a synced table that would lose more than a tenth of its partitions because their directories are missing.
	// The provider may be looking at the wrong storage.
	ManyPartitionsGone = waivable("many_partitions_gone")

	// SyncIdle finds an entry of `sync_partitions` that matches no table with partition keys. The entry may be misspelt.
	SyncIdle = advisory("sync_idle")

	// ObjectsDropped reports the objects that the plan drops. No data file is deleted.
	ObjectsDropped = advisory("objects_dropped")

	// ObjectsReplaced reports the objects that the plan drops in order to create other objects under the same names.
	ObjectsReplaced = advisory("objects_replaced")

	// ObjectsRenamed reports the objects that the plan renames in place. Terraform's diff goes by names, so it cannot show a rename.
	ObjectsRenamed = advisory("objects_renamed")

	// ColumnsRenamed reports the columns and fields of Iceberg tables that the plan renames. Each of them keeps its values.
	ColumnsRenamed = advisory("columns_renamed")

	// LineageRenewed reports the tables whose earlier statements have left the SQL files, as when you squash migrations. The plan
	// records the new history, and changes nothing else in those tables.
	LineageRenewed = advisory("lineage_renewed")

	// ObjectsTakenOver reports the existing objects that the plan adopts. From this apply on, the resource can change and drop those
	// objects.
	ObjectsTakenOver = advisory("objects_taken_over")

	// ObjectsStay reports objects that leave the state but stay in the metastore, although `forget` does not list them. The `default`
	// database is an example.
	ObjectsStay = advisory("objects_stay")

	// PartlyCreated reports the objects that a failed first apply has created. They stay in the metastore, and the next apply adopts
	// them.
	PartlyCreated = advisory("partly_created")

	// LeftOut reports an object that an import, an export or a query leaves out, because no statement or resource could declare it.
	LeftOut = advisory("left_out")
)
