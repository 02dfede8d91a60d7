package catalog

import (
	"maps"
	"slices"
	"strings"

	"terraform-provider-metastore/internal/engines"
)

const (
	regexSerde     = hivePackage + "serde2.RegexSerDe"
	regexParameter = engines.RegexKey
)

// isColumnSetting reports whether a serde parameter describes the columns, so that it must change with them.
func isColumnSetting(key string) bool {
	return slices.Contains([]string{regexParameter, "output.format.string", engines.AvroSchemaKey, engines.AvroSchemaURLKey, "paths"}, key) ||
		strings.HasPrefix(key, "mapping.")
}

// HasColumnSettings reports whether any of the table's serde parameters describes its columns.
func (t StoredTable) HasColumnSettings() bool {
	return slices.ContainsFunc(sortedKeys(t.SerdeParameters), isColumnSetting)
}

// GiveColumnSettings returns a partition's serde parameters with the table's in place of those that describe columns.
func (t StoredTable) GiveColumnSettings(own map[string]string) (settings map[string]string, changed bool) {
	settings = map[string]string{}
	for key, value := range own {
		if !isColumnSetting(key) {
			settings[key] = value
		}
	}
	for key, value := range t.SerdeParameters {
		if isColumnSetting(key) {
			settings[key] = value
		}
	}
	return settings, !maps.Equal(settings, own)
}
