package catalog

import "strings"

// glueCatalogPrefix cannot begin the name of one of Hive's catalogs, which has no colon.
const glueCatalogPrefix = "glue:"

// GlueCatalogName is how a state and an identity name the Glue Data Catalog of one account in one region.
func GlueCatalogName(region, catalogID string) string {
	return glueCatalogPrefix + region + ":" + catalogID
}

// IsGlueCatalogName reports whether [GlueCatalogName] has made a name.
func IsGlueCatalogName(name string) bool { return strings.HasPrefix(name, glueCatalogPrefix) }

// GlueServer returns the abilities and the limits of the Glue Data Catalog, which are the same in every account.
// Where AWS does not say how Glue behaves, they assume the worse.
func GlueServer() Server {
	const name, description, location, parameter = 255, 2048, 2056, 512_000
	return Server{
		Name: "Glue",

		AltersDatabases:         true,
		ClearsDatabaseComments:  true,
		AltersFunctionResources: true,
		MayCompareAndSet:        true,
		KeepsBarePaths:          true,

		LacksRenames:          true,
		LacksCascade:          true,
		LacksDatabaseOwners:   true,
		LacksDefaultLocations: true,
		DropsDatabaseContents: true,
		DropsPartitionsLater:  true,
		HasLinks:              true,
		ViewsNeedOwner:        true,
		StoresAsGiven:         true,
		SplitsBatches:         true,
		VersionsTables:        true,
		GlueIcebergEntries:    true,
		FunctionQuota:         100,

		Limits: Limits{
			InBytes: true, OneLine: true, Hyphens: true, SchemeRequired: true,
			DatabaseName: name, DatabaseComment: description, DatabaseLocation: 1024, DatabaseParameterKey: name, DatabaseParameter: parameter,
			DatabaseOwner: name,
			TableName:     name, TableComment: description, TableOwner: name, Location: location, SerdeClass: name, FormatClass: 128,
			ParameterKey: name, ViewText: 409_600, LongText: parameter,
			ColumnName: name, ColumnType: 131_072, ColumnComment: name,
			PartitionKeyName: name, PartitionKeyComment: name, PartitionName: maxLongText, PartitionValue: 1024, PartitionParameter: parameter,
			SkewedValue: name, SkewedEntry: name,
			FunctionName: name, FunctionClass: name, FunctionResource: 1024, FunctionResources: 1000,
		},
	}
}
