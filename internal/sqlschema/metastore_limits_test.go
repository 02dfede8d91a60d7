package sqlschema

import (
	"fmt"
	"strings"

	hive "terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/hmsclient"
	"terraform-provider-metastore/internal/hmsclient/wire"
)

func (m metastore) textTable(name string, column hive.Column) hive.Table {
	storage, _ := hive.StorageOf("text")
	return hive.Table{Database: "sales", Name: name, Storage: storage, Location: "file:" + m.t.TempDir(), Columns: []hive.Column{column}}
}

// wantLimitsPredicted holds what a plan says of long columns against what the server does with them.
func (m metastore) wantLimitsPredicted() {
	m.t.Helper()
	server, err := m.Server(m.t.Context())
	m.must(err)
	var columns []hive.Column
	for _, length := range []int{256, 257, 4000, 4001} {
		columns = append(columns, hive.Column{Name: "c", Type: "int", Comment: strings.Repeat("x", length)})
	}
	for _, length := range []int{4000, 4001, 32672, 32673} {
		columns = append(columns, hive.Column{Name: "c", Type: "struct<" + strings.Repeat("x", length-len("struct<:int>")) + ":int>"})
	}

	for i, c := range columns {
		table := m.textTable(fmt.Sprint("limit_", i), c)
		fields := wire.Structs([]wire.Struct{wire.Args(wire.String(c.Name), wire.String(c.Type), wire.String(c.Comment))})
		storage := wire.Args(fields, wire.String(table.Location), nil, nil, nil, nil, wire.Args(nil, wire.String(table.Storage.Serde)))
		_, err := m.client.Call(m.t.Context(), hmsclient.Method{Name: "create_table"}, wire.Args(wire.Args(
			wire.String(table.Name), wire.String(table.Database), nil, nil, nil, nil, storage, wire.Structs(nil),
			wire.StringMap(map[string]string{"EXTERNAL": "TRUE"}), nil, nil, wire.String(hive.ExternalTable))))
		if err == nil { // Hive 3.1 and 4.0 report success, and MySQL cuts the text short
			stored, readErr := m.Table(m.t.Context(), table.Database, table.Name)
			m.must(readErr)
			if got := stored.Columns[0]; got.Comment != c.Comment || got.Type != c.Type {
				err = fmt.Errorf("stored %d and %d", len(got.Comment), len(got.Type))
			}
		}
		if predicted := table.CheckCreate(server).Err(); (predicted == nil) != (err == nil) {
			m.t.Errorf("a comment of %d and a type of %d characters: the plan says %.200v, and the server %.200v", len(c.Comment), len(c.Type), predicted, err)
		}
	}
}

// wantLatin1Named sends text to the columns that are latin1 on MySQL even in a new schema.
func (m metastore) wantLatin1Named() {
	m.t.Helper()
	_, err := m.CreateTable(m.t.Context(), m.textTable("named", hive.Column{Name: "名前", Type: "int"}))
	wantError(m.t, err, `character set latin1, which cannot hold "名前"`)
	_, err = m.ChangePartitions(m.t.Context(), hive.PartitionEdit{Table: hive.TableKey("sales", "trips"), Changes: map[string]hive.PartitionChange{
		"day=東京": {After: &hive.Partition{Values: []string{"東京"}}},
	}})
	wantError(m.t, err, "character set latin1", "東京")
}
