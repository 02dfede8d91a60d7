package catalog

import (
	"maps"
	"testing"
)

func TestAnImportLeavesOutTrinosStamps(t *testing.T) {
	stamped := map[string]string{"trino_query_id": "20260101_1", "trino_version": "483", "presto_query_id": "1", "team": "rides"}
	want := map[string]string{"team": "rides"}
	var table StoredTable
	table.Parameters = stamped
	if got := table.DeclarableParameters(); !maps.Equal(got, want) {
		t.Errorf("a table keeps %v", got)
	}
	if got := table.DeclarablePartition("day=1", Partition{Parameters: stamped}).Parameters; !maps.Equal(got, want) {
		t.Errorf("a partition keeps %v", got)
	}
}
