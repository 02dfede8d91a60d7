package iceberg

import (
	"encoding/json"
	"maps"
	"slices"
	"strconv"
	"strings"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/checks"
	"terraform-provider-metastore/internal/problem"
	"terraform-provider-metastore/internal/remedy"
)

// LockProperty tells engines whether to lock a table for a commit.
const LockProperty = "engine.hive.lock-enabled"

// Other properties that bear on a commit.
const (
	commentProperty          = "comment"
	hiveEngineProperty       = "engine.hive.enabled"
	compressionProperty      = "write.metadata.compression-codec"
	metadataPathProperty     = "write.metadata.path"
	previousVersionsProperty = "write.metadata.previous-versions-max"
	nameMappingProperty      = "schema.name-mapping.default"
	encryptionProperty       = "encryption.key-id"
	collectsProperty         = "gc.enabled"
	sortOrderProperty        = "sort-order"
	identifiersProperty      = "identifier-fields"
)

// reservedProperty says why a configuration cannot own a property, or returns "".
func reservedProperty(key, value string) string {
	switch key {
	case "format-version":
		return "it is the format_version attribute; set format_version instead"
	case sortOrderProperty, identifiersProperty:
		return "Spark only shows the sort order and the identifier columns under such names"
	case "uuid", tableTypeParameter, storageHandlerParameter:
		return "every commit sets it"
	case nameMappingProperty:
		return "it follows the columns by itself"
	case encryptionProperty:
		return "this provider cannot commit to an encrypted table"
	}
	// Each property is copied into the metastore's parameters.
	return catalog.ReservedParameter(key, value)
}

// commitChoices has the choices that this provider's own commits go by. What only engines read is left to [Table.Hazards].
var commitChoices = map[string][]string{
	LockProperty: {"true", "false"}, hiveEngineProperty: {"true", "false"}, compressionProperty: {"none", "gzip"},
}

func checkProperties(ps *problem.List, properties map[string]string) {
	for _, key := range slices.Sorted(maps.Keys(properties)) {
		at, value := problem.Path{"properties", problem.MapKey(key)}, properties[key]
		_, notCount := strconv.ParseUint(value, 10, 31)
		switch reason, choices := reservedProperty(key, value), commitChoices[key]; {
		case reason != "":
			reserved := checks.ReservedParameter.Errorf(ps, at, "Reserved property", "Remove %q: %s.", key, reason)
			if key == sortOrderProperty || key == identifiersProperty {
				reserved.Advise(remedy.DeclareOrder)
			}
		case choices != nil && !slices.Contains(choices, strings.ToLower(value)):
			checks.IcebergProperty.Errorf(ps, at, "Invalid property",
				"%s is %s, not %.200q.", key, strings.Join(choices, " or "), value).DependsOn(at)
		case key == previousVersionsProperty && notCount != nil:
			checks.IcebergProperty.Errorf(ps, at, "Invalid property", "%s is a whole number, not %.200q.", key, value).DependsOn(at)
		case key == metadataPathProperty && catalog.LocationScheme(value) == "":
			checks.IcebergProperty.Errorf(ps, at, "Invalid property",
				"%s is a location with a scheme, such as s3://bucket/path, not %.200q.", key, value).DependsOn(at)
		case slices.Contains(pathProperties, key) && catalog.IsAmbiguousOnS3(value):
			checks.IcebergProperty.Warnf(ps, at, "Engines disagree on the directory",
				"Trino takes %s as it is written. Spark does so only with Iceberg's S3FileIO, and otherwise uses %.200q. "+
					"Each then fails on the files that the other writes. Write the location that way, without doubled slashes.",
				key, catalog.CanonicalLocation(value)).DependsOn(at)
		}
	}
}

// newTableProperties are those that Iceberg's library gives to every new table. Its default codec for older ones is gzip.
func newTableProperties() map[string]string {
	return map[string]string{"write.parquet.compression-codec": "zstd"}
}

// setProperties removes the keys that only before owned, and sets those of after.
func (m *Metadata) setProperties(before, after Table) {
	for key := range before.Properties {
		delete(m.Properties, key)
	}
	maps.Copy(m.Properties, after.Properties)
	if mark := after.Lineage.Mark; mark != "" {
		m.Properties[catalog.LineageParameter] = catalog.LineageValue(after.Key(), mark)
	}
	if after.Comment != "" {
		m.Properties[commentProperty] = after.Comment
	} else if before.Comment != "" {
		delete(m.Properties, commentProperty)
	}
}

// columnPropertyPrefixes begin the properties whose keys end in a column's path.
var columnPropertyPrefixes = []string{metricsPrefix, "write.parquet.bloom-filter-enabled.column.", "write.parquet.stats-enabled.column."}

const metricsPrefix = "write.metadata.metrics.column."

// followColumns carries the properties that name columns from an old schema over to m's.
// Those of a renamed column move, and those of a dropped one go.
func (m *Metadata) followColumns(old schema) {
	moved := map[string]string{}
	for l := range old.root.walk() {
		for _, prefix := range columnPropertyPrefixes {
			key := prefix + l.path().dotted()
			if value, present := m.Properties[key]; present {
				delete(m.Properties, key)
				if now := m.schema.root.byID(l.last().id); now != nil {
					moved[prefix+now.path().dotted()] = value
				}
			}
		}
	}
	maps.Copy(m.Properties, moved)

	var mapping []any
	if text, present := m.Properties[nameMappingProperty]; present && decode([]byte(text), &mapping) == nil {
		m.Properties[nameMappingProperty] = string(encode(remap(object{"fields": mapping}.fields(), old.root, m.schema.root)))
	}
}

// remap updates a name mapping, through which engines read imported files that have no field ids.
// A renamed field answers to its old names too, unless another field has taken one.
func remap(mapping []object, old, now dataType) []object {
	for _, f := range now.fields {
		var was field
		if at := slices.IndexFunc(old.fields, func(other field) bool { return other.id == f.id }); at >= 0 {
			was = old.fields[at]
		}
		isOwn := func(entry object) bool { return entry.number("field-id") == f.id }
		if was.id == 0 {
			mapping = append(mapping, object{"field-id": json.Number(strconv.Itoa(f.id))})
		}
		for i, entry := range mapping {
			if was.name != f.name {
				names := slices.DeleteFunc(append([]any{}, entry.list("names")...), func(name any) bool { return name == f.name })
				if isOwn(entry) {
					names = append(names, f.name)
				}
				entry = entry.with(object{"names": names})
			}
			if isOwn(entry) && f.dataType.isContainer() {
				entry = entry.with(object{"fields": remap(entry.fields(), was.dataType, f.dataType)})
			}
			mapping[i] = entry
		}
	}
	return mapping
}

// IsLockless reports whether engines commit without a lock. It reads the property as engines do: any value but true turns locks off.
func (m Metadata) IsLockless() bool {
	mode, set := m.Properties[LockProperty]
	return set && !strings.EqualFold(mode, "true")
}

// IsEncrypted reports whether Iceberg's own library encrypts the table.
func (m Metadata) IsEncrypted() bool { return m.Properties[encryptionProperty] != "" }
