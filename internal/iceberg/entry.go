package iceberg

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"strconv"
	"strings"

	"terraform-provider-metastore/internal/catalog"
)

// Parameters of a table's entry in the metastore.
const (
	tableTypeParameter      = "table_type"
	metadataParameter       = "metadata_location"
	previousParameter       = "previous_metadata_location"
	storageHandlerParameter = "storage_handler"
	purgeParameter          = "external.table.purge"
)

var (
	plainStorage = catalog.Storage{
		Serde:        "org.apache.hadoop.hive.serde2.lazy.LazySimpleSerDe",
		InputFormat:  "org.apache.hadoop.mapred.FileInputFormat",
		OutputFormat: "org.apache.hadoop.mapred.FileOutputFormat",
	}
	// hiveEngineStorage lets Hive itself query the table.
	hiveEngineStorage = catalog.Storage{
		Serde:        hiveEnginePackage + "HiveIcebergSerDe",
		InputFormat:  hiveEnginePackage + "HiveIcebergInputFormat",
		OutputFormat: hiveEnginePackage + "HiveIcebergOutputFormat",
	}
)

const hiveEnginePackage = "org.apache.iceberg.mr.hive."

// NewEntry returns the entry of a new table in the metastore, which points at no metadata file yet.
func NewEntry(t Table) catalog.StoredTable {
	return catalog.Stored(catalog.Table{
		Database: strings.ToLower(t.Database), Name: strings.ToLower(t.Name), Owner: t.Owner, Type: catalog.ExternalTable,
		Storage: plainStorage, Parameters: map[string]string{catalog.ExternalParameter: "TRUE"},
	})
}

// PointEntry returns the entry pointing at file, with the copy of its metadata m that Iceberg's own
// client keeps there. base is the metadata that the entry had.
func PointEntry(entry catalog.StoredTable, base, m Metadata, file string, server catalog.Server) (catalog.StoredTable, error) {
	if server.GlueIcebergEntries {
		return pointGlueEntry(entry, base, m, file), nil
	}
	parameters := maps.Clone(entry.Parameters)
	for key := range base.Properties {
		if _, stays := m.Properties[key]; !stays {
			delete(parameters, parameterFor(key))
		}
	}
	for key, value := range m.Properties {
		parameters[parameterFor(key)] = value
	}
	// It would let the server delete the table's files, so it stays only where an engine has set it.
	if strings.EqualFold(parameters[purgeParameter], "true") && !strings.EqualFold(entry.Parameters[purgeParameter], "true") {
		delete(parameters, purgeParameter)
	}
	delete(parameters, commentProperty)
	delete(parameters, "hive.metastore.table.owner")
	delete(parameters, "COLUMN_STATS_ACCURATE")
	pointAt(parameters, file)
	if m.UUID != "" {
		parameters["uuid"] = m.UUID
	}

	copies, err := m.copies()
	for key, value := range copies {
		parameters[key] = value
		if value == "" || len(value) > server.MaxIcebergCopy() {
			delete(parameters, key)
		}
	}
	// Without the property each engine goes by its own settings, so the entry stays as it is.
	switch enabled := cmp.Or(m.Properties[hiveEngineProperty], "false"); {
	case strings.EqualFold(enabled, "true"):
		entry.Storage, parameters[storageHandlerParameter] = hiveEngineStorage, hiveEnginePackage+"HiveIcebergStorageHandler"
	case m.Properties[hiveEngineProperty] != "" || base.Properties[hiveEngineProperty] != "":
		entry.Storage = plainStorage
		delete(parameters, storageHandlerParameter)
	}
	if !catalog.SameLocation(m.Location, entry.Location) {
		entry.Location = m.Location
	}
	entry.Parameters, entry.Comment, entry.Columns = parameters, m.Properties[commentProperty], m.HiveColumns(entry.Columns)
	return entry, err
}

func pointAt(parameters map[string]string, file string) {
	if previous := parameters[metadataParameter]; previous != "" {
		parameters[previousParameter] = previous
	}
	parameters[tableTypeParameter], parameters[metadataParameter] = "ICEBERG", file
}

// parameterFor gives Hive's name for the one property that it knows by another.
func parameterFor(property string) string {
	if property == collectsProperty {
		return purgeParameter
	}
	return property
}

// copies returns the parameters that repeat parts of the metadata. One that must be absent is "".
func (m Metadata) copies() (map[string]string, error) {
	copies := map[string]string{
		"current-schema": string(encode(m.schema.encode(m.schemas.current))), "default-partition-spec": "", "default-sort-order": "",
		"current-snapshot-id": "", "current-snapshot-timestamp-ms": "", "current-snapshot-summary": "",
	}
	if slices.ContainsFunc(m.spec, func(f partitionField) bool { return f.transform != void }) {
		copies["default-partition-spec"] = string(encode(encodeSpec(m.specs.current, m.spec)))
	}
	if len(m.order) > 0 {
		copies["default-sort-order"] = string(encode(encodeOrder(m.orders.current, m.order)))
	}

	var current json.Number
	var snapshots []struct {
		ID      json.Number     `json:"snapshot-id"`
		Millis  json.Number     `json:"timestamp-ms"`
		Summary json.RawMessage `json:"summary"`
	}
	if err := cmp.Or(m.member("current-snapshot-id", &current), m.member("snapshots", &snapshots)); err != nil {
		return nil, err
	}
	copies["snapshot-count"] = strconv.Itoa(len(snapshots))
	for _, snapshot := range snapshots {
		if snapshot.ID != current {
			continue
		}
		copies["current-snapshot-id"], copies["current-snapshot-timestamp-ms"] = current.String(), snapshot.Millis.String()
		var summary object
		if decode(snapshot.Summary, &summary) == nil { // Format 1 did not need one.
			copies["current-snapshot-summary"] = string(encode(summary.with(object{"operation": nil})))
		}
		for parameter, total := range map[string]string{"numFiles": "total-data-files", "numRows": "total-records", "totalSize": "total-files-size"} {
			if value := summary.text(total); value != "" {
				copies[parameter] = value
			}
		}
	}
	return copies, nil
}

// How an engine copies a timestamp with a zone depends on its Hive client, not on the server.
// Spark's cannot read the second spelling, so that is used only where an engine has brought it in.
const (
	plainTimestamp = "timestamp"
	zonedTimestamp = "timestamp with local time zone"
)

// HiveColumns returns the columns of the table's entry, which now has those of stored.
func (m Metadata) HiveColumns(stored []catalog.Column) []catalog.Column {
	zoned := plainTimestamp
	if slices.ContainsFunc(stored, func(c catalog.Column) bool { return strings.Contains(c.Type, zonedTimestamp) }) {
		zoned = zonedTimestamp
	}
	return convert(m.schema.root.fields, func(f field) catalog.Column {
		return catalog.Column{Name: strings.ToLower(f.name), Type: hiveType(f.dataType, zoned), Comment: f.comment}
	})
}

// EntryColumns returns the declared columns in the types of a metastore. A type that cannot be read is empty.
func (t Table) EntryColumns() []catalog.Column {
	return convert(t.Columns, func(c Column) catalog.Column {
		parsed, err := parseType(c.Type)
		if err != nil {
			parsed = dataType{}
		}
		return catalog.Column{Name: strings.ToLower(c.Name), Type: hiveType(parsed, plainTimestamp), Comment: c.Comment}
	})
}

// hiveNames holds the nearest Hive type for each that Hive lacks or spells otherwise.
var hiveNames = map[string]string{
	"long": "bigint", "time": "string", "uuid": "string", "fixed": "binary", "geometry": "binary", "geography": "binary",
	"timestamp_ns": plainTimestamp, "unknown": "void", "variant": "struct<metadata:binary,value:binary>",
}

func hiveType(t dataType, zoned string) string {
	inner := strings.Join(convert(t.fields, func(f field) string {
		if t.name == structType {
			return f.name + ":" + hiveType(f.dataType, zoned)
		}
		return hiveType(f.dataType, zoned)
	}), ",")
	switch t.name {
	case listType:
		return "array<" + inner + ">"
	case structType, mapType:
		return t.name + "<" + inner + ">"
	case "timestamptz", "timestamptz_ns":
		return zoned
	}
	return cmp.Or(hiveNames[t.family()], strings.ReplaceAll(t.name, " ", ""))
}
