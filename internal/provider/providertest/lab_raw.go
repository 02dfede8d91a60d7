package providertest

import (
	"errors"
	"maps"
	"slices"
	"strings"

	"terraform-provider-metastore/internal/hmsclient"
	"terraform-provider-metastore/internal/hmsclient/wire"
	"terraform-provider-metastore/internal/store"
	"terraform-provider-metastore/internal/testenv"
)

// The second client goes by Thrift's field numbers, so that it shares no conversion with the provider.

// Call makes one Thrift call, which must succeed.
func (l *Lab) Call(method string, args ...wire.Value) wire.Value {
	l.T.Helper()
	result, err := l.client.Call(l.T.Context(), hmsclient.Method{Name: method}, wire.Args(args...))
	l.Must(err)
	return result
}

// RawDatabase returns the lab's database as the server sends it.
func (l *Lab) RawDatabase() wire.Struct {
	l.T.Helper()
	return wire.As[wire.Struct](l.Call("get_database", wire.String(l.DB)))
}

// RawTable returns a table as the server sends it.
func (l *Lab) RawTable(name string) wire.Struct {
	l.T.Helper()
	db, table := wire.String(l.DB), wire.String(name)
	if !l.AtLeast(testenv.Hive23) {
		return wire.As[wire.Struct](l.Call("get_table", db, table))
	}
	return wire.As[wire.Struct](l.Call("get_table_req", wire.Args(db, table))).Struct(1)
}

// TableNames lists the tables and views, sorted.
func (l *Lab) TableNames() []string {
	l.T.Helper()
	return slices.Sorted(slices.Values(wire.As[wire.List](l.Call("get_all_tables", wire.String(l.DB))).Strings()))
}

// PartitionNames lists a table's partitions, sorted.
func (l *Lab) PartitionNames(table string) []string {
	l.T.Helper()
	names := l.Call("get_partition_names", wire.String(l.DB), wire.String(table), wire.I16(-1))
	return slices.Sorted(slices.Values(wire.As[wire.List](names).Strings()))
}

// RawPartition returns a partition as the server sends it.
func (l *Lab) RawPartition(table string, values ...string) wire.Struct {
	l.T.Helper()
	return wire.As[wire.Struct](l.Call("get_partition", wire.String(l.DB), wire.String(table), wire.Strings(values)))
}

// CreateDatabase makes the lab's database, in its directory.
func (l *Lab) CreateDatabase() {
	l.T.Helper()
	l.Call("create_database", wire.Args(wire.String(l.DB), nil, wire.String("file:"+l.Dir)))
}

// WantNoDatabase checks that the lab's database is gone.
func (l *Lab) WantNoDatabase() {
	l.T.Helper()
	if _, err := l.client.Database(l.T.Context(), l.DB); !errors.Is(err, store.ErrNotFound) {
		l.T.Errorf("database %s is still there: %v", l.DB, err)
	}
}

// CreateTable makes an external text table with the columns "name type", as changed by edits.
func (l *Lab) CreateTable(name string, columns []string, edits ...RawEdit) {
	l.T.Helper()
	serde := wire.Args(nil, wire.String("org.apache.hadoop.hive.serde2.lazy.LazySimpleSerDe"), wire.StringMap(nil))
	storage := wire.Args(RawColumns(columns...), wire.String("file:"+l.Dir+"/"+name), wire.String("org.apache.hadoop.mapred.TextInputFormat"),
		wire.String("org.apache.hadoop.hive.ql.io.HiveIgnoreKeyTextOutputFormat"), nil, nil, serde)
	table := wire.Args(wire.String(name), wire.String(l.DB), wire.String("etl"), nil, nil, nil, storage, RawColumns(),
		wire.StringMap(map[string]string{"EXTERNAL": "TRUE"}), nil, nil, wire.String("EXTERNAL_TABLE"))
	for _, edit := range edits {
		table = edit(table)
	}
	l.Call("create_table", table)
}

// AlterTable reads a table, edits it and writes it back.
func (l *Lab) AlterTable(name string, edits ...RawEdit) {
	l.T.Helper()
	table := l.RawTable(name)
	for _, edit := range edits {
		table = edit(table)
	}
	l.Call("alter_table", wire.String(l.DB), wire.String(name), table)
}

// DropTable leaves the table's files.
func (l *Lab) DropTable(name string) {
	l.T.Helper()
	l.Call("drop_table", wire.String(l.DB), wire.String(name), wire.Bool(false))
}

// AddPartition adds one as a job would.
func (l *Lab) AddPartition(table string, values ...string) {
	l.T.Helper()
	storage := l.RawTable(table).Struct(7).With(2, nil)
	l.Call("add_partition", wire.Args(wire.Strings(values), wire.String(l.DB), wire.String(table), nil, nil, storage, wire.StringMap(nil)))
}

// A RawEdit changes a Thrift struct.
type RawEdit func(wire.Struct) wire.Struct

// SetField replaces the value at the end of a path of field numbers.
func SetField(value wire.Value, ids ...int16) RawEdit {
	return func(s wire.Struct) wire.Struct {
		if len(ids) == 1 {
			return s.With(ids[0], value)
		}
		return s.With(ids[0], SetField(value, ids[1:]...)(s.Struct(ids[0])))
	}
}

// SetParameters sets table parameters, and removes those given as "".
func SetParameters(changes map[string]string) RawEdit {
	return func(table wire.Struct) wire.Struct {
		parameters := table.Map(9).Strings()
		maps.Copy(parameters, changes)
		maps.DeleteFunc(parameters, func(_, value string) bool { return value == "" })
		return table.With(9, wire.StringMap(parameters))
	}
}

// RawColumns makes columns of texts such as "fare double -- a comment".
func RawColumns(columns ...string) wire.List {
	return wire.ListOf(columns, func(column string) wire.Struct {
		column, comment, _ := strings.Cut(column, " -- ")
		name, kind, _ := strings.Cut(column, " ")
		return wire.Args(wire.String(name), wire.String(kind), wire.OptionalText(comment))
	})
}

// ColumnTexts is the reverse of RawColumns.
func ColumnTexts(columns wire.List) []string {
	return wire.Convert(columns, func(column wire.Struct) string {
		return strings.TrimSuffix(column.Text(1)+" "+column.Text(2)+" -- "+column.Text(3), " -- ")
	})
}

// WantColumns checks a table's columns, spelled as for RawColumns.
func (l *Lab) WantColumns(table string, columns ...string) {
	l.T.Helper()
	l.Want("columns of "+table, ColumnTexts(l.RawTable(table).Struct(7).List(1)), columns)
}

// WantParameters checks some of a table's parameters, where "" means absent.
func (l *Lab) WantParameters(table string, parameters map[string]string) {
	l.T.Helper()
	stored := l.RawTable(table).Map(9).Strings()
	for key, value := range parameters {
		l.Want("parameter "+key+" of "+table, stored[key], value)
	}
}
