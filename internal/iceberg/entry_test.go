package iceberg

import (
	"strings"
	"testing"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/hiverelease"
)

func TestEntryFollowsTheHiveEngineProperty(t *testing.T) {
	table := tableOf("a int")
	plain := metadataOf(t, table)
	enabled := apply(t, plain, with(table, func(t *Table) { t.Properties = map[string]string{hiveEngineProperty: "TRUE"} }))
	entry := NewEntry(table)
	for _, step := range []struct {
		name       string
		base, next Metadata
		want       catalog.Storage
	}{
		{"set", plain, enabled, hiveEngineStorage},
		{"never set, as where Hive's own settings enable it", plain, plain, hiveEngineStorage},
		{"removed", enabled, plain, plainStorage},
	} {
		var err error
		entry, err = PointEntry(entry, step.base, step.next, "file:/m", catalog.Server{})
		must(t, err)
		_, hasHandler := entry.Parameters[storageHandlerParameter]
		wantEqual(t, step.name, []any{entry.Storage, hasHandler}, []any{step.want, step.want == hiveEngineStorage})
	}
}

func TestEntryKeepsAnEnginesSpellingOfTimestamps(t *testing.T) {
	m := metadataOf(t, tableOf("a timestamp", "b array<timestamp>", "c timestamp_ntz"))
	wantEqual(t, "columns", m.HiveColumns([]catalog.Column{{Name: "a", Type: zonedTimestamp}}),
		[]catalog.Column{{Name: "a", Type: zonedTimestamp}, {Name: "b", Type: "array<" + zonedTimestamp + ">"}, {Name: "c", Type: "timestamp"}})
}

func TestEntryLeavesOutACopyThatTheServerCannotHold(t *testing.T) {
	table := tableOf("a struct<b:int COMMENT '" + strings.Repeat("x", 4000) + "'>")
	for generation, want := range map[int]bool{1: false, 2: true} {
		entry, err := PointEntry(NewEntry(table), Metadata{}, metadataOf(t, table), "file:/m", hiverelease.Release{Major: generation}.Server())
		must(t, err)
		_, copied := entry.Parameters["current-schema"]
		wantEqual(t, "whether the schema is copied", copied, want)
	}
}
