package remedy

// The remedies for what a server cannot do.
var (
	DeclareOverFiles = worded(
		"Keep the old name, with a view under the new one if you like. Or declare the new name as another resource with the same location, "+
			"register its partitions, and then destroy this one. Grants and column statistics do not follow.",
		"Keep the old name, with a view under the new one if you like. Or, in place of the RENAME TO or the entry in renamed, add a CREATE TABLE "+
			"for the new name with the same LOCATION, register its partitions, and then drop the old one. Grants and column statistics do not follow.")
	DeclareAnew = worded(
		"Declare the new name as another resource, with no moved block, and remove this one.",
		"In place of the RENAME TO or the entry in renamed, drop the old name and create the new one.")
	RenameInEngine = worded(
		"Keep the old name. Or rename the table in Spark or Trino, which copy its entry, and then import it under the new name.",
		"Keep the old name. Or run the RENAME TO in Spark or Trino, which copy the table's entry, and the next plan takes the table over.")
	ForceDatabaseDrop = worded(
		"If you know that it is, apply force_destroy = true first; to keep it, use a removed block with destroy = false.",
		"If you know that it is, list its name in force_destroy (and apply that, before a destroy); to keep it, list it in forget.")
	ForceDatabaseReplace = worded(
		"If you know that it is, set force_destroy = true. A new name replaces a database, and no table moves along.",
		"If you know that it is, list its name in force_destroy.")
	LocateEither = worded(
		"Set location on the table, or on its metastore_database and refer to that resource's name here.",
		"Give its statement a LOCATION, or give one to its CREATE DATABASE.")
	SetOwner = worded(
		"Set owner.",
		"Add an ALTER VIEW ... SET OWNER USER.")
	LeaveOwnerOut = worded(
		"Leave owner out.",
		"Take the owner out of its statements, as the export command does with -no-owners.")
)
