package provider

import (
	"errors"
	"maps"
	"slices"
	"strings"

	"terraform-provider-metastore/internal/hmsclient"
	"terraform-provider-metastore/internal/hmsclient/wire"
	"terraform-provider-metastore/internal/testenv"
)

// The second client goes by Thrift's field numbers, so that it shares no conversion with the provider.

func (l *lake) call(method string, args ...wire.Value) wire.Value {
	l.t.Helper()
	result, err := l.client.Call(l.t.Context(), hmsclient.Method{Name: method}, wire.Args(args...))
	l.must(err)
	return result
}

func (l *lake) rawDatabase() wire.Struct {
	l.t.Helper()
	return wire.As[wire.Struct](l.call("get_database", wire.String(l.db)))
}

func (l *lake) rawTable(name string) wire.Struct {
	l.t.Helper()
	db, table := wire.String(l.db), wire.String(name)
	if l.hive.Version() == testenv.Hive12 {
		return wire.As[wire.Struct](l.call("get_table", db, table))
	}
	return wire.As[wire.Struct](l.call("get_table_req", wire.Args(db, table))).Struct(1)
}

func (l *lake) tableNames() []string {
	l.t.Helper()
	return slices.Sorted(slices.Values(wire.As[wire.List](l.call("get_all_tables", wire.String(l.db))).Strings()))
}

func (l *lake) partitionNames(table string) []string {
	l.t.Helper()
	names := l.call("get_partition_names", wire.String(l.db), wire.String(table), wire.I16(-1))
	return slices.Sorted(slices.Values(wire.As[wire.List](names).Strings()))
}

func (l *lake) rawPartition(table string, values ...string) wire.Struct {
	l.t.Helper()
	return wire.As[wire.Struct](l.call("get_partition", wire.String(l.db), wire.String(table), wire.Strings(values)))
}

func (l *lake) createDatabase() {
	l.t.Helper()
	l.call("create_database", wire.Args(wire.String(l.db), nil, wire.String("file:"+l.dir)))
}

func (l *lake) wantNoDatabase() {
	l.t.Helper()
	if _, err := l.client.Database(l.t.Context(), l.db); !errors.Is(err, hmsclient.ErrNotFound) {
		l.t.Errorf("database %s is still there: %v", l.db, err)
	}
}

// createTable makes an external text table with the columns "name type", as changed by edits.
func (l *lake) createTable(name string, columns []string, edits ...rawEdit) {
	l.t.Helper()
	serde := wire.Args(nil, wire.String("org.apache.hadoop.hive.serde2.lazy.LazySimpleSerDe"), wire.StringMap(nil))
	storage := wire.Args(rawColumns(columns...), wire.String("file:"+l.dir+"/"+name), wire.String("org.apache.hadoop.mapred.TextInputFormat"),
		wire.String("org.apache.hadoop.hive.ql.io.HiveIgnoreKeyTextOutputFormat"), nil, nil, serde)
	table := wire.Args(wire.String(name), wire.String(l.db), wire.String("etl"), nil, nil, nil, storage, rawColumns(),
		wire.StringMap(map[string]string{"EXTERNAL": "TRUE"}), nil, nil, wire.String("EXTERNAL_TABLE"))
	for _, edit := range edits {
		table = edit(table)
	}
	l.call("create_table", table)
}

func (l *lake) alterTable(name string, edits ...rawEdit) {
	l.t.Helper()
	table := l.rawTable(name)
	for _, edit := range edits {
		table = edit(table)
	}
	l.call("alter_table", wire.String(l.db), wire.String(name), table)
}

func (l *lake) dropTable(name string) {
	l.t.Helper()
	l.call("drop_table", wire.String(l.db), wire.String(name), wire.Bool(false))
}

// addPartition adds one as a job would.
func (l *lake) addPartition(table string, values ...string) {
	l.t.Helper()
	storage := l.rawTable(table).Struct(7).With(2, nil)
	l.call("add_partition", wire.Args(wire.Strings(values), wire.String(l.db), wire.String(table), nil, nil, storage, wire.StringMap(nil)))
}

type rawEdit func(wire.Struct) wire.Struct

// setField replaces the value at the end of a path of field numbers.
func setField(value wire.Value, ids ...int16) rawEdit {
	return func(s wire.Struct) wire.Struct {
		if len(ids) == 1 {
			return s.With(ids[0], value)
		}
		return s.With(ids[0], setField(value, ids[1:]...)(s.Struct(ids[0])))
	}
}

// setParameters sets table parameters, and removes those given as "".
func setParameters(changes map[string]string) rawEdit {
	return func(table wire.Struct) wire.Struct {
		parameters := table.Map(9).Strings()
		maps.Copy(parameters, changes)
		maps.DeleteFunc(parameters, func(_, value string) bool { return value == "" })
		return table.With(9, wire.StringMap(parameters))
	}
}

func rawColumns(columns ...string) wire.List {
	return wire.ListOf(columns, func(column string) wire.Struct {
		column, comment, _ := strings.Cut(column, " -- ")
		name, kind, _ := strings.Cut(column, " ")
		return wire.Args(wire.String(name), wire.String(kind), wire.OptionalText(comment))
	})
}

// columnTexts is the reverse of rawColumns.
func columnTexts(columns wire.List) []string {
	return wire.Convert(columns, func(column wire.Struct) string {
		return strings.TrimSuffix(column.Text(1)+" "+column.Text(2)+" -- "+column.Text(3), " -- ")
	})
}

func (l *lake) wantColumns(table string, columns ...string) {
	l.t.Helper()
	l.want("columns of "+table, columnTexts(l.rawTable(table).Struct(7).List(1)), columns)
}

// wantParameters checks some of a table's parameters, where "" means absent.
func (l *lake) wantParameters(table string, parameters map[string]string) {
	l.t.Helper()
	stored := l.rawTable(table).Map(9).Strings()
	for key, value := range parameters {
		l.want("parameter "+key+" of "+table, stored[key], value)
	}
}
