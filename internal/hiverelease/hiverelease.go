// Package hiverelease says what each release of the Hive Metastore can do. Only it compares Hive's versions.
package hiverelease

import (
	"fmt"
	"strings"

	"terraform-provider-metastore/internal/catalog"
)

// A Release is a metastore as far as a client can tell it from others.
type Release struct {
	// Major is found from the methods that the server has.
	Major int
	// Reported is what the server says of itself: "3.0" on every release before Hive 4.
	Reported string
	// TypeCheck is the server's value of TypeCheckSetting, or "" if that is unset.
	TypeCheck string
}

// Server returns the release's abilities and limits.
func (r Release) Server() catalog.Server {
	return catalog.Server{
		Name:            fmt.Sprintf("Hive %d", r.Major),
		MajorVersion:    r.Major,
		ReportedVersion: r.Reported,

		AltersDatabases:     r.Major >= 3,
		HasManagedLocations: r.Major >= 4,
		MayCompareAndSet:    r.Major == 2 || r.AlwaysComparesAndSets(), // Of Hive 2, only 2.3.10 does.

		KeepsBarePaths:      r.Major == 1,
		RefusesRootLocation: r.Major >= 4,
		PrefersExternalRoot: r.Major == 3,
		ReservesWarehouse:   r.Major >= 4,

		RenameStrandsStatistics: r.Major < 4,

		TypeCheck: r.typeCheck(),

		ConstraintKinds:       r.constraintKinds(),
		StrandsPrimaryKeys:    r.Major >= 2, // From 4.1 on, only as left by an earlier release.
		MatchesKeyTypes:       r.Major >= 3,
		RefusesKeysToOwnTable: r.Major >= 3,

		Limits:     r.limits(),
		Successors: catalog.Successors{AltersDatabases: "Hive 3", HasManagedLocations: "Hive 4", ComparesAndSets: "Hive 2.3.10 or 4"},
	}
}

// HasCatalogs reports whether databases are grouped into catalogs.
func (r Release) HasCatalogs() bool { return r.Major >= 3 }

// TakesWriteOptions reports whether the server heeds options such as not to list files, or to cascade.
func (r Release) TakesWriteOptions() bool { return r.Major >= 2 }

// MayStrandStatisticsInMove reports whether a table's own column statistics may stay in its old database when it
// moves to another, after which the table cannot be dropped. That is so on Hive 1.1, which is not told apart from 1.2.
func (r Release) MayStrandStatisticsInMove() bool { return r.Major == 1 }

// AlwaysComparesAndSets reports whether every release that looks like this one can make an alter conditional.
func (r Release) AlwaysComparesAndSets() bool { return r.Major >= 4 }

// FindsReferringKeys reports whether the foreign keys to a table can be listed without naming the database that they are in.
func (r Release) FindsReferringKeys() bool { return r.Major >= 3 }

func (r Release) constraintKinds() []catalog.ConstraintKind {
	switch r.Major {
	case 1:
		return nil
	case 2:
		return []catalog.ConstraintKind{catalog.PrimaryKey, catalog.ForeignKey}
	}
	return []catalog.ConstraintKind{catalog.PrimaryKey, catalog.Unique, catalog.NotNull, catalog.Default, catalog.Check, catalog.ForeignKey}
}

const varchar, mediumText = 4000, 1<<24 - 1

// WidestLimits returns the limits that no release exceeds.
func WidestLimits() catalog.Limits {
	return catalog.Limits{
		DatabaseName: 128, DatabaseComment: varchar, DatabaseLocation: varchar, DatabaseParameterKey: 180, DatabaseParameter: varchar, DatabaseOwner: 128,
		TableName: 256, TableComment: mediumText, TableOwner: 767, Location: varchar, SerdeClass: varchar, FormatClass: varchar,
		ParameterKey: 256, ViewText: mediumText, LongText: mediumText,
		ColumnName: 767, ColumnType: mediumText, ColumnComment: varchar, RoomyColumnComment: varchar,
		PartitionKeyName: 128, PartitionKeyComment: varchar, PartitionName: 767, PartitionValue: 256, PartitionParameter: mediumText,
		SkewedValue:  256,
		FunctionName: 128, FunctionClass: varchar, FunctionResource: varchar,
	}
}

// limits are what the server's SQL columns hold.
func (r Release) limits() catalog.Limits {
	limits := WidestLimits()
	switch {
	case r.Major == 1:
		limits.TableName, limits.ColumnName, limits.ColumnComment = 128, 128, 256
		limits.TableComment, limits.ColumnType, limits.LongText, limits.PartitionParameter = varchar, varchar, varchar, varchar
	case r.Major <= 3:
		limits.ColumnComment, limits.PartitionParameter = 256, varchar
	case strings.HasPrefix(r.Reported, "4.1."), strings.HasPrefix(r.Reported, "4.2."):
		// The SQL columns are as wide as in 4.0, but the server's own mapping of them is not.
		limits.ColumnComment, limits.ColumnType = 256, 32672
	}
	return limits
}
