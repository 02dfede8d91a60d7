package remedy

import "fmt"

// The remedies for a drop or a replacement that is refused.
var (
	ForceDrop = worded(
		"To drop the table, apply force_destroy = true first. To keep the table, use a removed block with destroy = false.",
		"To drop the table, list it in force_destroy. Before a destroy, you must apply that change first. To keep the table, list it in forget.")
	ForceReplace = worded(
		"To replace the table, set force_destroy = true.",
		"To replace the table, list it in force_destroy.")
	ForceRepartition = worded(
		"To go ahead, set force_destroy = true.",
		"To go ahead, list the table in force_destroy.")
	ForceDropUnread = worded(
		"If the metadata file is lost for good, apply force_destroy = true and then destroy the table, both with -refresh=false.",
		"If the metadata file is lost for good, list the table in force_destroy, and take its statement out of the files. "+
			"To only stop managing the table, list it in forget instead.")
	KeepObject = worded(
		"To stop managing the object, use a removed block with destroy = false.",
		"To stop managing the object, list it in forget.")
	EmptyDatabase = worded(
		"Destroy or move the database's objects first, or stop managing the database with a removed block. "+
			"If resources manage those objects, have each refer to this database's resource, so that Terraform destroys the objects first.",
		"Destroy or move the database's objects first, or list the database in forget. "+
			"If other resources manage those objects, name this resource in their depends_on, so that Terraform destroys the objects first.")
	PlanWithRefresh = alike("If this plan has -refresh=false and destroys the object's contents too, plan with a refresh.")
	DestroyUnread   = alike("If this error stops a destroy, run the destroy with -refresh=false, which reads no files.")
	RecreateEntry   = worded(
		"Run terraform taint on the table, so that the next apply recreates its entry. The data files stay.",
		"Take the table's statement out of the files and apply. "+
			"Then put the statement back and apply again, so that the table's entry is recreated. The data files stay.")
)

// KeepOutsideChange is the remedy for a plan that would undo what another client has done.
var KeepOutsideChange = worded(
	"To keep a change, write it into the configuration, or list its attribute in ignore_changes.",
	"To keep an object as the metastore has it, update the files with metastore export -update FOLDER ID. "+
		"To leave a dropped object dropped, remove its statement.")

// The remedies for where an object is, and what it is called.
var (
	CreateDatabase = worded(
		"Create the database with metastore_database, and refer to that resource's name here.",
		"Add a CREATE DATABASE to the files. If another resource creates the database, name that resource in depends_on.")
	CreateTable = worded(
		"Check the name, or create the table with metastore_table and refer to that resource's name here.",
		"Check the name, or add the table's CREATE TABLE to the files.")
	NameDatabaseApart = worded(
		"The database goes in the database attribute.",
		"Put the database and the name in back-quotes of their own, as in `sales`.`trips`.")
	SetLocation = worded(
		"Set location to the directory that you want.",
		"Give the statement the LOCATION that you want.")
)

const movedBlock = "If the object's resource has a new address, such as another name, module or for_each key, say so with a moved block:\n\n" +
	"  moved {\n    from = <the old address>\n    to   = <the new address>\n  }"

// The remedies for two resources that clash. The other one may be of either sort, so some name both ways.
var (
	Moved = alike(movedBlock)
	LetGo = alike("To stop managing the object without dropping it, use a removed block with destroy = false. " +
		"In a metastore_ddl, list it in forget instead, and apply that change before you remove the resource itself. " +
		"To drop the object and create it again, destroy it in one apply and declare it in the next.")
	RegroupPartitions = worded(
		"To split or merge resources, replace each resource that loses partitions with a removed block that has destroy = false, "+
			"and list all the partitions under other addresses. A resource adopts the partitions that already exist.",
		"To move partitions between resources, first stop managing them in the old resource. "+
			"Use a removed block that has destroy = false or, in a metastore_ddl, list their table in forget. "+
			"The new resource adopts the partitions that already exist.")
	DeclareOnce = worded(
		"Give one of the two another name, or remove its resource. If that resource is in the state, use a removed block that has destroy = false.",
		"Give one of the two another name, or remove its statement. If the object is in the state, list it in forget too.")
	KeepDatabase = worded(
		"Remove that object too, or have it refer to the name of the metastore_database that it belongs in.",
		"Remove that object too, or list the database in forget in the metastore_ddl that drops it, "+
			"and apply that change before you remove the resource itself.")
	SyncAfterList = worded(
		"Name the metastore_partitions in the depends_on of the metastore_partition_sync, "+
			"so that the partition sync leaves the listed partitions alone. "+
			"If SQL files sync the table, list the partitions in those files with ADD PARTITION.",
		"Name the metastore_ddl in the depends_on of the resource that syncs the table, "+
			"so that the partition sync leaves the listed partitions alone.")
	OneLocation = worded(
		`Remove the location from the listed partitions, or remove "location" from the partition sync's inherit.`,
		`Remove the LOCATION from each ADD PARTITION, or remove "location" from the partition sync's inherit.`)
	HandToSync = worded(
		"To leave the partitions to the partition sync as they are, replace the resource that lists them with a removed block that has "+
			"destroy = false. List under another address any partitions that you still want listed. "+
			"To drop the partitions for good, remove their directories too.",
		"To keep the partitions as they are, keep their ADD PARTITION in the files. To drop them for good, remove their directories too.")
)

// The remedies that only SQL files need.
var (
	SkipUnsupported     = worded("", "To skip such statements with a warning, set skip_unsupported.")
	DestroyWithoutFiles = worded("", "To destroy this resource once its files are gone, run terraform destroy -refresh=false, "+
		"or remove it from the configuration.")
	ProvideFiles = worded("", "Correct the path, or create the folder and put a .sql file in it. "+
		`A relative path begins where Terraform runs, so write "${path.module}/sql" for a folder beside the configuration. `+
		"The command metastore export writes such a folder from an existing metastore.")
	BringFilesBack  = worded("", "Correct the path, or bring the files back. Nothing is dropped while they are missing.")
	KeepToDatabases = worded("", "Correct the name, remove the statement, or list its database in databases. "+
		"A name without a database belongs to the database of the file's last USE, or else to the resource's database. "+
		"If the statement is removed, its object stays in the metastore.")
	MatchConstraint = worded("", "Nothing is overwritten. Write the constraint as the metastore has it, apply, and then change it.")
	ImportDatabases = worded("", "Nothing is overwritten. To have the plan show the change, import the databases, with their names joined by commas:\n\n"+
		"  import {\n    to = metastore_ddl.<name>\n    id = \"<database>,<database>\"\n  }\n\n"+
		"If the resource is in the state already, write the statement as the metastore has it, apply, and then change it.")
)

// Import takes an object that exists already into the state.
type Import struct {
	// Address is the resource's, such as metastore_table.trips.
	Address, ID string
}

// InAttributes implements [problem.Remedy].
func (r Import) InAttributes() string {
	return fmt.Sprintf("If no resource manages the object yet, import it to this resource's address:\n\n"+
		"  import {\n    to = %s\n    id = %q\n  }\n\nIf this resource is being replaced, "+
		"remove create_before_destroy from it and from what depends on it, because two objects cannot have one name. "+
		"If the apply has set the object aside as deposed, run terraform state rm on the resource before the import.",
		r.Address, r.ID)
}

// InSQL implements [problem.Remedy].
func (r Import) InSQL() string {
	return "If no resource manages the object yet, plan again. The plan adopts an existing object that matches its statement."
}
