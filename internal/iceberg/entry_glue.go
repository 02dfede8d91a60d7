package iceberg

import (
	"maps"
	"slices"
	"strings"

	"terraform-provider-metastore/internal/catalog"
)

// trinoCacheParameter names the metadata file that Trino's copy of the columns and the comment describes.
// Without it Trino reads the metadata.
const trinoCacheParameter = "trino_table_metadata_info_valid_for"

// pointGlueEntry is [PointEntry] as Iceberg's client for Glue does it, which copies no property.
// A comment that only the entry has, as from Glue's console, stays until the metadata gets one.
func pointGlueEntry(entry catalog.StoredTable, base, m Metadata, file string) catalog.StoredTable {
	if entry.IcebergMetadataFile() == "" { // It is new, and has what only a Hive Metastore needs.
		entry.Storage, entry.Parameters = catalog.Storage{}, map[string]string{}
	}
	entry.Parameters = maps.Clone(entry.Parameters)
	delete(entry.Parameters, trinoCacheParameter)
	pointAt(entry.Parameters, file)

	if !catalog.SameLocation(m.Location, entry.Location) {
		entry.Location = m.Location
	}
	for _, key := range pathProperties { // An earlier one stays, as its files do.
		if location := m.Properties[key]; location != "" && !slices.Contains(entry.OtherLocations, location) {
			entry.OtherLocations = append(slices.Clip(entry.OtherLocations), location)
		}
	}
	if comment := m.Properties[commentProperty]; comment != "" || base.Properties[commentProperty] != "" {
		entry.Comment = comment
	}
	entry.IcebergFields = m.glueFields(commentsOnlyIn(entry, base))
	entry.Columns = convert(entry.IcebergFields[:m.ColumnCount()], func(f catalog.IcebergField) catalog.Column { return f.Column })
	return entry
}

// commentsOnlyIn returns, by field id, the comments of an entry's columns that its metadata lacks.
func commentsOnlyIn(entry catalog.StoredTable, m Metadata) map[int]string {
	byName := make(map[string]string, len(entry.Columns))
	for _, column := range entry.Columns {
		byName[column.Name] = column.Comment
	}
	comments := map[int]string{}
	for _, f := range m.schema.root.fields {
		if f.comment == "" {
			comments[f.id] = byName[strings.ToLower(f.name)]
		}
	}
	return comments
}

// glueFields returns the current columns, and then the first of each other name that an earlier schema has.
func (m Metadata) glueFields(otherComments map[int]string) []catalog.IcebergField {
	fields, listed := make([]catalog.IcebergField, 0, m.ColumnCount()), map[string]bool{}
	add := func(f field, former bool) {
		column := catalog.Column{Name: strings.ToLower(f.name), Type: hiveType(f.dataType, plainTimestamp), Comment: f.comment}
		if column.Comment == "" {
			column.Comment = otherComments[f.id]
		}
		if !former || !listed[column.Name] {
			fields, listed[column.Name] = append(fields, catalog.IcebergField{Column: column, ID: f.id, Required: f.required, Former: former}), true
		}
	}
	for _, f := range m.schema.root.fields {
		add(f, false)
	}
	for _, earlier := range m.schemas.all() {
		for _, f := range decodeSchema(earlier).root.fields {
			add(f, true)
		}
	}
	return fields
}
