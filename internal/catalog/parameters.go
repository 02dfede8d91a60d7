package catalog

import (
	"maps"
	"slices"
	"strings"
)

// Parameters to which the server or an engine gives a meaning.
const (
	ExternalParameter = "EXTERNAL"
	CommentParameter  = "comment"
	DDLTimeParameter  = "transient_lastDdlTime"

	purgeParameter           = "external.table.purge"
	translatedParameter      = "TRANSLATED_TO_EXTERNAL"
	transactionalParameter   = "transactional"
	tableTypeParameter       = "table_type"
	icebergMetadataParameter = "metadata_location"

	// icebergView is the table_type of a view whose definition is in Iceberg's metadata.
	icebergView = "iceberg-view"
)

// volatileKeys change as engines write, analyse, commit or sync.
var volatileKeys = []string{
	DDLTimeParameter, "last_modified_by", "last_modified_time", "DO_NOT_UPDATE_STATS",
	"numFiles", "numFilesErasureCoded", "numPartitions", "numRows", "rawDataSize", "totalSize",
	"COLUMN_STATS_ACCURATE", "STATS_GENERATED", "STATS_GENERATED_VIA_STATS_TASK",
	"last_commit_time_sync", "last_commit_completion_time_sync", "hudi_writer_version",
	icebergMetadataParameter, "previous_metadata_location", "snapshot-count", "current-schema",
	"default-partition-spec", "default-sort-order",
	"delta.lastCommitTimestamp", "delta.lastUpdateVersion",
	InheritedParameter, ListedByParameter, LineageParameter, UnfinishedParameter,
	"spark.sql.create.version", "spark.sql.partitionProvider",
}

var volatilePrefixes = []string{
	"spark.sql.statistics.", sparkSchemaParameter, "current-snapshot-", "impala.events.", "impala.lastComputeStatsTime",
	"view.query.out.", "view.catalogAndNamespace.", "view.sqlConfig.", "view.referredTemp", "view.schemaMode",
	historyParameter,
}

// IsVolatileParameter reports whether the server or an engine keeps rewriting a table or partition
// parameter, so that no configuration can own it.
func IsVolatileParameter(key string) bool {
	return slices.Contains(volatileKeys, key) ||
		slices.ContainsFunc(volatilePrefixes, func(prefix string) bool { return strings.HasPrefix(key, prefix) })
}

// ReservedParameter says why a configuration cannot give a table this parameter, or returns "".
func ReservedParameter(key, value string) string {
	switch {
	case strings.HasPrefix(key, historyParameter):
		return "the provider keeps its record of the table's former columns there"
	case key == InheritedParameter, key == ListedByParameter, key == LineageParameter, key == UnfinishedParameter:
		return "the provider sets it itself"
	case IsVolatileParameter(key):
		return "the server or an engine rewrites it, so it would never stop drifting; read it from the data source instead"
	case strings.EqualFold(key, ExternalParameter):
		return "every table that this provider creates is external, and the provider sets the parameter itself"
	case key == CommentParameter:
		return "it is the comment attribute; set comment instead"
	case strings.EqualFold(key, purgeParameter) && isTrue(value):
		return "it makes the server delete the table's files when anyone drops the table"
	case key == translatedParameter:
		return "it makes the server move the table's files on a rename"
	case strings.EqualFold(key, transactionalParameter) && isTrue(value), key == "transactional_properties":
		return "an external table cannot be transactional"
	case key == tableTypeParameter && strings.EqualFold(value, "iceberg"):
		return "an Iceberg table needs metadata files; declare it as a metastore_iceberg_table"
	case key == tableTypeParameter && strings.EqualFold(value, icebergView):
		return "an Iceberg view needs metadata files that only an engine can write"
	}
	return ""
}

// isTrue reads a flag as Java's Boolean.parseBoolean does.
func isTrue(value string) bool {
	return strings.EqualFold(value, "true")
}

// mergeParameters applies to current what changed from before to after, and nothing else.
func mergeParameters(current, before, after map[string]string) map[string]string {
	before, after = parametersSpelledAs(before, current), parametersSpelledAs(after, current)
	merged := make(map[string]string, len(current)+len(after))
	maps.Copy(merged, current)
	for key := range before {
		if _, kept := after[key]; !kept {
			delete(merged, key)
		}
	}
	for key, value := range after {
		if old, had := before[key]; !had || old != value {
			merged[key] = value
		}
	}
	return merged
}

func sortedKeys[V any](m map[string]V) []string {
	return slices.Sorted(maps.Keys(m))
}
