package catalog

import (
	"testing"

	"terraform-provider-metastore/internal/engines"
)

func TestOnlyAnEngineThatProjectsOverlooksThePartitionsOwnColumns(t *testing.T) {
	parquet, _ := findFormat(func(f format) bool { return f.name == "parquet" })
	for ignores, fails := range map[string]bool{"false": false, "true": true} {
		table := Stored(Table{
			Storage: parquet.storage, PartitionKeys: []Column{{Name: "day", Type: "string"}},
			Parameters: map[string]string{"projection.enabled": "true", "trino.partition_projection.ignore": ignores},
		})
		if got := table.Files(false).Misreaders(engines.Insert, engines.InStruct).Has(engines.Trino); got != fails {
			t.Errorf("with ignore = %s, whether Trino fails on a field that is not cascaded: got %t", ignores, got)
		}
	}
}
