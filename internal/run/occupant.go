package run

import (
	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/iceberg"
	"terraform-provider-metastore/internal/problem"
)

// An Occupant is a table with the directories that it has, or is to get.
type Occupant struct {
	// Formerly is the table's name before a rename, or that of the table which it replaces.
	Table, Formerly catalog.Key
	Directories     catalog.Directories
	Iceberg         bool
	Arrival         Arrival
	// Waivers are those of a table that arrives. They hold also where another resource comes second, and so finds the clash.
	Waivers problem.Waivers
}

// An Arrival says how a table comes by its directories.
type Arrival uint8

// The arrivals.
const (
	// AlreadyThere had them before the run.
	AlreadyThere Arrival = iota
	// ByMove exists, and is given another location.
	ByMove
	// ByCreate is new, and names its location.
	ByCreate
	// ByDefault is new, and has no location.
	ByDefault
)

// OccupantOf goes by a table's entry, which for an Iceberg table has a copy of its properties. A view has no directories.
func OccupantOf(stored catalog.StoredTable) Occupant {
	o := Occupant{Table: stored.Key(), Iceberg: stored.IcebergMetadataFile() != ""}
	switch {
	case stored.IsView():
	case o.Iceberg:
		o.Directories = iceberg.Directories(stored.Location, stored.Parameters, stored.OtherLocations...)
	case stored.SerdeParameters[catalog.PathParameter] != "": // Spark may keep the true location there.
		o.Directories = catalog.DirectoriesAt(stored.AsDeclared().Location)
	default:
		o.Directories = catalog.DirectoriesAt(stored.Location)
	}
	return o
}

// isOther reports whether two occupants are different tables.
func (o Occupant) isOther(other Occupant) bool {
	return o.Table != other.Table && o.Formerly != other.Table && o.Table != other.Formerly
}
