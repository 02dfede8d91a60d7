// Package laketest has Spark and Trino make a lake with every kind of object, and read it. Tests that move a lake
// to another catalog compare what the engines read before and after.
package laketest

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"terraform-provider-metastore/internal/engines"
	"terraform-provider-metastore/internal/testenv"
)

// A Query runs a statement in Spark 4 or in Trino. In both, a Hive table is db.name and an Iceberg table iceberg.db.name.
type Query func(engine engines.Set, statement string) ([]testenv.Row, error)

// A Lake is two databases, whose names begin with its own, and whose files all lie under Root.
type Lake struct {
	Name, Root string
}

// Databases returns that of the tables and that of the views.
func (l Lake) Databases() []string { return []string{l.Name, l.Name + "_marts"} }

func (l Lake) expand(statement string) string {
	return strings.NewReplacer("$DB", l.Databases()[0], "$MARTS", l.Databases()[1], "$ROOT", l.Root).Replace(statement)
}

// Make has the engines create the lake.
func (l Lake) Make(t *testing.T, query Query) {
	t.Helper()
	for _, o := range objects {
		for _, statement := range o.statements {
			if _, err := query(o.maker, l.expand(strings.ReplaceAll(statement, "@", o.name))); err != nil {
				t.Errorf("%s: %s: %v", o.maker, statement, err)
			}
		}
	}
}

// A Reading has the sorted rows of each query.
type Reading map[string][]testenv.Row

// Read has an engine read every table and view that it can, and the history of every Iceberg table.
func (l Lake) Read(t *testing.T, query Query, engine engines.Set) Reading {
	t.Helper()
	reading := Reading{}
	for _, o := range objects {
		for _, statement := range o.queries(engine) {
			statement = l.expand(statement)
			rows, err := query(engine, statement)
			if err != nil || len(rows) == 0 {
				t.Errorf("%s has no rows for %s: %v", engine, statement, err)
			}
			slices.SortFunc(rows, func(a, b testenv.Row) int { return strings.Compare(fmt.Sprint(a), fmt.Sprint(b)) })
			reading[statement] = rows
		}
	}
	return reading
}

// WantSame fails the test unless an engine reads the lake as it did before.
func (l Lake) WantSame(t *testing.T, query Query, engine engines.Set, before Reading) {
	t.Helper()
	if diff := cmp.Diff(before, l.Read(t, query, engine)); diff != "" {
		t.Errorf("%s reads the lake otherwise (-before +now):\n%s", engine, diff)
	}
}

func (o object) queries(engine engines.Set) []string {
	if o.name == "" || o.onlyMakerReads && engine != o.maker {
		return nil
	}
	queries := []string{"SELECT * FROM " + o.name}
	table, isIceberg := strings.CutPrefix(o.name, "iceberg.$DB.")
	switch {
	case isIceberg && engine == engines.Trino:
		return append(queries,
			fmt.Sprintf(`SELECT snapshot_id, parent_id, operation, manifest_list FROM iceberg.$DB."%s$snapshots"`, table),
			fmt.Sprintf(`SELECT file FROM iceberg.$DB."%s$metadata_log_entries"`, table))
	case isIceberg && o.tag != "":
		queries = append(queries, fmt.Sprintf("SELECT * FROM %s VERSION AS OF '%s'", o.name, o.tag))
		fallthrough
	case isIceberg:
		return append(queries, "SELECT snapshot_id, parent_id, operation, manifest_list FROM "+o.name+".snapshots")
	}
	return queries
}
