package remedy

import "fmt"

// The remedies for a drop or a replacement that is refused.
var (
	ForceDrop = worded(
		"To drop it, apply force_destroy = true first; to keep it, use a removed block.",
		"To drop it, list it in force_destroy (and apply that, before a destroy); to keep it, list it in forget.")
	ForceReplace = worded(
		"To replace it, set force_destroy = true.",
		"To replace it, list it in force_destroy.")
	ForceRepartition = worded(
		"To go ahead, set force_destroy = true.",
		"To go ahead, list it in force_destroy.")
	ForceDropUnread = worded(
		"If the file is lost for good, apply force_destroy = true and then destroy the table, both with -refresh=false.",
		"If the file is lost for good, list the table in force_destroy, and take its statement out of the files. To only stop managing it, list it in forget instead.")
	KeepObject = worded(
		"To stop managing it, use a removed block with destroy = false.",
		"To stop managing it, list it in forget.")
	EmptyDatabase = worded(
		"Destroy or move them first, or stop managing the database with a removed block. "+
			"If resources manage them, have those refer to this database's resource, so that they go first.",
		"Destroy or move them first, or list the database in forget. "+
			"If other resources manage them, name this one in their depends_on, so that they go first.")
	PlanWithRefresh = alike("If this plan has -refresh=false and destroys those too, plan with a refresh.")
	DestroyUnread   = alike("If this stops a destroy, run that with -refresh=false, which reads no files.")
	RecreateEntry   = worded(
		"Run terraform taint on the table, so that the next apply recreates its entry; its files stay.",
		"Take its statement out of the files and apply, and then put it back, so that its entry is recreated; its files stay.")
)

// KeepOutsideChange is the remedy for a plan that would undo what another client has done.
var KeepOutsideChange = worded(
	"To keep a change, write it into the configuration, or list its attribute in ignore_changes.",
	"To keep an object as the metastore has it, take that into the files with metastore export -update FOLDER ID. "+
		"To leave one dropped, remove its statement.")

// The remedies for where an object is, and what it is called.
var (
	CreateDatabase = worded(
		"Create it with metastore_database, and refer to that resource's name here.",
		"Add its CREATE DATABASE to the files or, if a resource creates it, name that in depends_on.")
	CreateTable = worded(
		"Check the name, or create it with metastore_table and refer to that resource's name here.",
		"Check the name, or add its CREATE TABLE to the files.")
	NameDatabaseApart = worded(
		"The database goes in the database attribute.",
		"Put the database and the name in back-quotes of their own, as in `sales`.`trips`.")
	SetLocation = worded(
		"Set location to the one that you want.",
		"Give its statement the LOCATION that you want.")
)

const movedBlock = "If its resource has a new address, such as another name, module or for_each key, say so with a moved block:\n\n" +
	"  moved {\n    from = <the old address>\n    to   = <the new address>\n  }"

// The remedies for two resources that clash. The other one may be of either sort, so some name both ways.
var (
	Moved = alike(movedBlock)
	LetGo = alike("To let go of it without dropping it, use a removed block with destroy = false or, in a metastore_ddl, list it in forget " +
		"(and apply that, before the resource itself is removed). To drop it and make it anew, destroy it in one apply and declare it in the next.")
	RegroupPartitions = worded(
		"To split or merge resources, let go of each one that loses partitions with a removed block that has destroy = false, "+
			"and list all the partitions under other addresses. A resource takes over the partitions that it finds in place.",
		"To move partitions between resources, first let go of the one that loses them: with a removed block that has destroy = false or, "+
			"in a metastore_ddl, by listing their table in forget. A resource takes over the partitions that it finds in place.")
	DeclareOnce = worded(
		"Give one another name, or remove it: if it is in the state, with a removed block that has destroy = false.",
		"Give one another name, or remove its statement: if it is in the state, list it in forget too.")
	KeepDatabase = worded(
		"Remove that too, or have it refer to the name of the metastore_database that it belongs in.",
		"Remove that too, or list the database in forget in the metastore_ddl that drops it (and apply that, before the resource itself is removed).")
	SyncAfterList = worded(
		"Name the metastore_partitions in the sync's depends_on, so that it leaves them alone. If SQL files sync the table, list them there with ADD PARTITION.",
		"Name the metastore_ddl in the depends_on of the resource that syncs the table, so that it leaves them alone.")
	OneLocation = worded(
		`Remove the entries' location, or "location" from inherit.`,
		`Remove the LOCATION of their ADD PARTITION, or "location" from the sync's inherit.`)
	HandToSync = worded(
		"To hand them to the sync as they are, replace that resource by a removed block that has destroy = false, "+
			"and list under another address any that you still want listed. To be rid of them, remove their directories too.",
		"To keep them as they are, keep their ADD PARTITION in the files. To be rid of them, remove their directories too.")
)

// The remedies that only SQL files need.
var (
	SkipUnsupported     = worded("", "To pass over such statements with a warning, set skip_unsupported.")
	DestroyWithoutFiles = worded("", "To destroy this resource once its files are gone, run terraform destroy -refresh=false, "+
		"or remove it from the configuration.")
	ProvideFiles = worded("", "Correct the path, or make the folder and put a .sql file in it. A relative path begins where Terraform runs, "+
		"so write \"${path.module}/sql\" for a folder beside the configuration. metastore export writes such a folder from a metastore that exists.")
	BringFilesBack  = worded("", "Correct the path, or bring the files back. Nothing is dropped while they are missing.")
	KeepToDatabases = worded("", "Correct the name, remove the statement, or list its database in databases. "+
		"A name without a database is in that of the file's last USE, or else in the resource's database. "+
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
	return fmt.Sprintf("If no resource holds it yet, import it to this resource's address:\n\n  import {\n    to = %s\n    id = %q\n  }\n\n"+
		"If this resource is being replaced, remove create_before_destroy from it and from what depends on it: one name cannot be held twice. "+
		"If the apply has set the object aside as deposed, run terraform state rm on the resource before the import.",
		r.Address, r.ID)
}

// InSQL implements [problem.Remedy].
func (r Import) InSQL() string {
	return "If no resource holds it yet, plan again: an object that matches its statement is taken over."
}
