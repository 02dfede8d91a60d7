package catalog

import (
	"slices"

	"terraform-provider-metastore/internal/engines"
	"terraform-provider-metastore/internal/hivetype"
)

// Server is what the rules need to know about a catalog's server. Each store states its own.
// The zero Server stands for one that is not at hand: it has the widest limits, and refuses no type or location.
type Server struct {
	// Name is how messages speak of it, such as "Hive 3".
	Name string
	// MajorVersion and ReportedVersion are only shown to users. No rule goes by them.
	MajorVersion    int
	ReportedVersion string

	// AltersDatabases says that a database's comment and location can change. Other servers report success and do nothing.
	AltersDatabases bool
	// AltersFunctionResources says the same of a function's jars, files and archives.
	AltersFunctionResources bool
	// ClearsDatabaseComments says that a database's comment can be taken away again.
	ClearsDatabaseComments bool
	// HasManagedLocations says that a database has a second directory, for managed tables.
	HasManagedLocations bool
	// MayCompareAndSet says that an alter may prove conditional. Only the store can tell, and only of a table that exists.
	MayCompareAndSet bool

	// LacksRenames says that no table, view or function can get another name or database.
	LacksRenames bool
	// LacksCascade says that the change of a table never reaches its partitions, so the client must change each.
	LacksCascade bool
	// LacksDatabaseOwners says that a database's owner is not stored.
	LacksDatabaseOwners bool
	// LacksDefaultLocations says that there is no warehouse: a database may have no location, and its tables then need their own.
	LacksDefaultLocations bool
	// DropsDatabaseContents says that a database is dropped with whatever it holds, and that a listing may not show all of that.
	DropsDatabaseContents bool
	// DropsPartitionsLater says that the partitions of a dropped table go in the background, so a new table of its name may see them.
	DropsPartitionsLater bool
	// HasLinks says that a database or table may be [StoredTable.ReadOnly].
	HasLinks bool
	// ViewsNeedOwner says that Trino fails on a view in Hive's form that has no owner.
	ViewsNeedOwner bool
	// StoresAsGiven says that the server makes no directory, completes no location, and lets partition keys change.
	StoresAsGiven bool
	// SplitsBatches says that some partitions of one call may be written while others are refused.
	SplitsBatches bool
	// VersionsTables says that the condition of a put is a version, which every write advances. No engine takes a lock there.
	VersionsTables bool
	// GlueIcebergEntries says that the entry of an Iceberg table is that of Iceberg's client for Glue, which copies no properties.
	GlueIcebergEntries bool
	// FunctionQuota, if set, is how many functions an account may have unless it has asked for more.
	FunctionQuota int

	// KeepsBarePaths says that an alter does not fill in the scheme of a location, as a create does.
	KeepsBarePaths bool
	// RefusesRootLocation says that a bare bucket or "/" cannot be a table's location.
	RefusesRootLocation bool
	// PrefersExternalRoot says that new external tables go in the external warehouse, if there is one, wherever their database is.
	PrefersExternalRoot bool
	// ReservesWarehouse says that new databases and external tables are kept out of the managed warehouse.
	ReservesWarehouse bool

	// RenameStrandsStatistics says that the statistics of partitions' columns stay under a table's old name,
	// and then keep the server from dropping the partitions or the table.
	RenameStrandsStatistics bool

	// TypeCheck is nil if a column can be given any type.
	TypeCheck *TypeCheck

	// ConstraintKinds are those that the server stores.
	ConstraintKinds []ConstraintKind
	// StrandsPrimaryKeys says that a change of a partitioned table's columns may have left its primary key tied to
	// the old ones. A foreign key that is added to it afterwards is stored, but never listed.
	StrandsPrimaryKeys bool
	// MatchesKeyTypes says that a foreign key's columns must have the types of those that it refers to.
	MatchesKeyTypes bool
	// RefusesKeysToOwnTable says that a table which exists cannot be given a foreign key to itself.
	RefusesKeysToOwnTable bool

	// ExposesSecrets says that others on the network could read a secret in a write, and that the user has not accepted it.
	ExposesSecrets bool

	// Engines are those that use the catalog. They come from the provider's settings, and not from the store.
	Engines engines.Listed

	Limits Limits
	// Successors are named in the advice where this server lacks an ability.
	Successors Successors
}

// A TypeCheck is a server's refusal of the changes of type that it deems incompatible.
type TypeCheck struct {
	// Setting is the server's setting that turns the check on.
	Setting string
	// Accepts predicts whether a column position may go from one type to another that is spelt differently.
	Accepts func(from, to hivetype.Type) bool
	// ParsesStoredTypes says that every alter fails while a stored type is not canonical.
	ParsesStoredTypes bool
}

// Successors name, for some abilities, the releases of a server that have them, such as "Hive 4". One is empty if none does.
type Successors struct {
	AltersDatabases, HasManagedLocations, ComparesAndSets string
}

func (s Server) String() string { return s.Name }

// StoresConstraint reports whether the server has constraints of a kind.
func (s Server) StoresConstraint(kind ConstraintKind) bool {
	return slices.Contains(s.ConstraintKinds, kind)
}

// CanAdd reports whether the server lets a table that exists be given a constraint.
func (s Server) CanAdd(c BoundConstraint) bool {
	refersToOwnTable := c.Kind == ForeignKey && c.ParentKey() == c.Table
	return s.StoresConstraint(c.Kind) && (!refersToOwnTable || !s.RefusesKeysToOwnTable)
}

// AcceptsTypeChange predicts whether the server lets a column position go from one type to another.
func (s Server) AcceptsTypeChange(from, to hivetype.Type) bool {
	return s.TypeCheck == nil || from.String() == to.String() || s.TypeCheck.Accepts(from, to)
}

func (s Server) parsesStoredTypes() bool { return s.TypeCheck != nil && s.TypeCheck.ParsesStoredTypes }

// anyServer stands for a server that is not at hand.
var anyServer Server
