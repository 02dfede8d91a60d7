package remedy

// The remedies for what a server cannot do.
var (
	DeclareOverFiles = worded(
		"Keep the old name, with a view under the new name if you like. "+
			"Or declare the new name as another resource with the same location, register its partitions, and then destroy this resource. "+
			"Grants and column statistics do not move to the new table.",
		"Keep the old name, with a view under the new name if you like. "+
			"Or, in place of the RENAME TO or the entry in renamed, add a CREATE TABLE for the new name with the same LOCATION, "+
			"register its partitions, and then drop the old table. Grants and column statistics do not move to the new table.")
	DeclareAnew = worded(
		"Declare the new name as another resource, with no moved block, and remove this resource.",
		"In place of the RENAME TO or the entry in renamed, drop the object under its old name and create it under the new name.")
	RenameInEngine = worded(
		"Keep the old name. Or rename the table in Spark or Trino, which copy its entry, and then import it under the new name.",
		"Keep the old name. Or run the RENAME TO in Spark or Trino, which copy the table's entry. The next plan then adopts the table.")
	ForceDatabaseDrop = worded(
		"If you know that the database is empty, apply force_destroy = true first. To keep the database, use a removed block with destroy = false.",
		"If you know that the database is empty, list its name in force_destroy. Before a destroy, you must apply that change first. "+
			"To keep the database, list it in forget.")
	ForceDatabaseReplace = worded(
		"If you know that the database is empty, set force_destroy = true. A new name replaces a database, and no table moves to the new database.",
		"If you know that the database is empty, list its name in force_destroy.")
	LocateEither = worded(
		"Set location on the table, or on its metastore_database and refer to that resource's name here.",
		"Give the table's statement a LOCATION, or give a LOCATION to the CREATE DATABASE.")
	SetOwner = worded(
		"Set owner.",
		"Add an ALTER VIEW ... SET OWNER USER.")
	LeaveOwnerOut = worded(
		"Leave owner out.",
		"Take the owner out of the statements, as metastore export does with -no-owners.")
)
