package ontrino_test

import (
	"fmt"
	"strings"
	"testing"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/checks"
	"terraform-provider-metastore/internal/engines"
	"terraform-provider-metastore/internal/problem"
	"terraform-provider-metastore/internal/projection/projectiontest"
)

// A projection is refused for Trino exactly if Trino fails on it, or misses a row.
func TestAccProjectionsAreRefusedAsTrinoFails(t *testing.T) {
	l := newPartitionsLab(t)
	text, _ := catalog.StorageOf("text")
	client := l.Client().Waiving(problem.Waivers{Entries: []string{checks.Projection.Name}})
	for i, c := range projectiontest.Cases {
		name, directories := fmt.Sprint("t", i), strings.Fields(c.Directories)
		for _, directory := range directories {
			l.writeRow(name+"/"+directory, "1")
		}
		root := l.Expand("file:$DIR/" + name)
		table := catalog.Table{
			Database: l.Expand("$DB"), Name: name, Type: catalog.ExternalTable, Location: root, Storage: text, Parameters: c.Table(root).Parameters,
			Columns: []catalog.Column{{Name: "id", Type: "int"}}, PartitionKeys: []catalog.Column{{Name: "k", Type: c.KeyType}},
		}
		_, err := client.CreateTable(t.Context(), table)
		l.Must(err)
		query := "SELECT id, k FROM " + table.ID()
		if strings.Contains(c.Settings, "injected") {
			query += " WHERE k = " + map[string]string{"string": "'a'", "int": "1"}[c.KeyType]
		}
		rows, err := l.engines.Query(t, engines.Trino, query)
		found := table.Hazards(engines.List(engines.Trino))
		if fails := err != nil || len(rows) != len(directories); fails != found.HasError() {
			t.Errorf("%s %s: Trino gives %v, %v, and the plan finds %+v", c.KeyType, c.Settings, rows, err, found)
		}
	}
}
