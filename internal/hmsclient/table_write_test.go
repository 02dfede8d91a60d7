package hmsclient_test

import (
	"errors"
	"testing"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/hmsclient"
	"terraform-provider-metastore/internal/hmsclient/wire"
	"terraform-provider-metastore/internal/testenv"
)

func TestAccARenamedTableWithStatisticsCanBeDropped(t *testing.T) {
	for _, version := range testenv.FewOrAll([]testenv.HiveVersion{testenv.Hive12}, []testenv.HiveVersion{testenv.Hive11, testenv.Hive12}) {
		t.Run(string(version), func(t *testing.T) {
			t.Parallel()
			s, other := newSandbox(t, version, hmsclient.Config{}), newSandbox(t, version, hmsclient.Config{})
			for _, renamed := range []catalog.Table{s.table("renamed", "boolean"), other.table("moved", "boolean")} {
				table := s.createWithStatistics(t, "to_be_"+renamed.Name)
				_, err := s.UpdateTable(t.Context(), catalog.TableChange{Before: table, After: renamed})
				if err := errors.Join(err, s.DropTable(t.Context(), catalog.TableDrop{Table: renamed.Key()})); err != nil {
					t.Errorf("%s: %v", renamed.Name, err)
				}
			}

			// Left to itself, only Hive 1.1 cannot drop such a table.
			s.createWithStatistics(t, "by_hand")
			const tableDatabase = 2
			raw := wire.As[wire.Struct](s.call(t, "get_table", wire.String(s.db), wire.String("by_hand")))
			s.call(t, "alter_table", wire.String(s.db), wire.String("by_hand"), raw.With(tableDatabase, wire.String(other.db)))
			err := s.DropTable(t.Context(), catalog.TableDrop{Table: catalog.TableKey(other.db, "by_hand")})
			if (err != nil) != (version == testenv.Hive11) {
				t.Errorf("the drop of a table that another client has moved: %v", err)
			}
		})
	}
}

// createWithStatistics creates a table, and gives its one column statistics as ANALYZE does.
func (s sandbox) createWithStatistics(t *testing.T, name string) catalog.Table {
	t.Helper()
	table := s.mustCreate(t, s.table(name, "boolean"))
	const ofWholeTable, trues, falses, nulls = wire.Bool(true), wire.I64(1), wire.I64(2), wire.I64(0)
	column := wire.Args(wire.String("c"), wire.String("boolean"), wire.Args(wire.Args(trues, falses, nulls)))
	subject := wire.Args(ofWholeTable, wire.String(s.db), wire.String(name))
	s.call(t, "update_table_column_statistics", wire.Args(subject, wire.Structs([]wire.Struct{column})))
	return table
}

func (s sandbox) call(t *testing.T, method string, args ...wire.Value) wire.Value {
	t.Helper()
	result, err := s.client.Call(t.Context(), hmsclient.Method{Name: method}, wire.Args(args...))
	if err != nil {
		t.Fatalf("%s: %v", method, err)
	}
	return result
}
