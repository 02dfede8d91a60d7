package iceberg

import (
	"testing"

	"terraform-provider-metastore/internal/catalog"
)

func TestGluesEntryCopiesNoProperty(t *testing.T) {
	table := with(tableOf("a int"), func(t *Table) {
		t.Comment, t.Properties = "Trips", map[string]string{hiveEngineProperty: "true", "write.data.path": "s3://lake/data"}
	})
	m := metadataOf(t, table)
	entry, err := PointEntry(NewEntry(table), Metadata{}, m, "file:/0", catalog.GlueServer())
	must(t, err)
	wantEqual(t, "a new entry", []any{entry.Parameters, entry.Storage, entry.Comment, entry.OtherLocations},
		[]any{map[string]string{"table_type": "ICEBERG", "metadata_location": "file:/0"}, catalog.Storage{}, "Trips", []string{"s3://lake/data"}})

	entry.Parameters["team"], entry.Parameters[trinoCacheParameter] = "sales", "file:/0"
	entry, err = PointEntry(entry, m, m, "file:/1", catalog.GlueServer())
	must(t, err)
	wantEqual(t, "after a commit", []any{entry.Parameters, entry.OtherLocations}, []any{
		map[string]string{"table_type": "ICEBERG", "metadata_location": "file:/1", "previous_metadata_location": "file:/0", "team": "sales"},
		[]string{"s3://lake/data"},
	})
}

func TestGluesEntryKeepsDroppedColumnsAndItsOwnComments(t *testing.T) {
	table := tableOf("a int", "b string", "c string")
	table.Columns[2].Comment = "Declared"
	base := metadataOf(t, table)
	entry, err := PointEntry(NewEntry(table), Metadata{}, base, "file:/0", catalog.GlueServer())
	must(t, err)
	entry.Comment, entry.Columns[0].Comment = "From the console", "From the console"

	next := apply(t, base, tableOf("a bigint", "c string"))
	entry, err = PointEntry(entry, base, next, "file:/1", catalog.GlueServer())
	must(t, err)
	wantEqual(t, "the comment", entry.Comment, "From the console")
	wantEqual(t, "the fields", entry.IcebergFields, []catalog.IcebergField{
		{Column: catalog.Column{Name: "a", Type: "bigint", Comment: "From the console"}, ID: 1},
		{Column: catalog.Column{Name: "c", Type: "string"}, ID: 3},
		{Column: catalog.Column{Name: "b", Type: "string"}, ID: 2, Former: true},
	})
}
