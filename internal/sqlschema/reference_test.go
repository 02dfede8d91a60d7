package sqlschema

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// A reference is a recording of a database that Apache's scripts, or DataNucleus, made.
type reference struct {
	catalog
	Rows map[string][]map[string]any `json:"rows"`
}

func loadReference(t testing.TB, engine Engine, name string) *reference {
	t.Helper()
	data, err := os.ReadFile(filepath.Join("testdata", "reference", string(engine)+"-"+name+".json"))
	if err != nil {
		t.Fatal(err)
	}
	var r reference
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(&r); err != nil {
		t.Fatal(err)
	}
	return &r
}

// dump returns the rows in the form of [fixture.dump].
func (r *reference) dump() map[string][]string {
	tables := map[string][]string{}
	for _, t := range r.Tables {
		var lines []string
		for _, row := range r.Rows[t.Name] {
			var values []string
			for _, name := range slices.Sorted(maps.Keys(row)) {
				values = append(values, fmt.Sprint(row[name]))
			}
			lines = append(lines, strings.Join(values, " "))
		}
		slices.Sort(lines)
		tables[t.Name] = lines
	}
	return tables
}

// build makes a recorded database's tables, with no rows.
func (f fixture) build(recorded *catalog) {
	f.t.Helper()
	p := newPlanner(&inspection{dialect: f.Engine.dialect(), catalog: &catalog{}}, Request{}, "")
	for _, t := range referencedFirst(recorded.Tables) {
		p.createTable(t)
	}
	for _, t := range recorded.Tables {
		for _, d := range diffForeignKeys(t, p.schema.table(t.Name), p.schema) {
			p.alter(t.Name, alteration{addForeignKeys: []foreignKey{d.foreignKey}})
		}
	}
	f.runAll(p.statements)
}

func (f fixture) runAll(statements []string) {
	f.t.Helper()
	s := f.session()
	defer s.close()
	if err := s.run(f.t.Context(), statements); err != nil {
		f.t.Fatal(err)
	}
}

// describe lists what inspection can see of a catalog: columns in order, and the rest by name.
// Collations count only where the like column of declared has one, as others follow the database's.
func describe(engine Engine, c, declared *catalog) map[string][]string {
	tables := map[string][]string{}
	for _, t := range c.Tables {
		var columns, others []string
		for _, col := range t.Columns {
			if like := declared.table(t.Name).column(col.Name); like != nil && like.Collation == "" {
				col.Collation = ""
			}
			columns = append(columns, fmt.Sprintln(col.Name, col.Type, col.NotNull, col.Default, col.Generated, col.Collation))
		}
		for _, k := range t.Keys {
			others = append(others, fmt.Sprintln(k.Name, k.Kind, k.Columns, k.Method))
		}
		for _, f := range t.ForeignKeys {
			others = append(others, fmt.Sprintln(f.Name, f.Columns, f.RefTable, f.RefColumns, f.Deferrable, f.Cascade && engine == Postgres))
		}
		for _, check := range t.Checks {
			others = append(others, check.Name)
		}
		slices.Sort(others)
		tables[t.Name] = append(columns, others...)
	}
	return tables
}

func (f fixture) describe() map[string][]string {
	f.t.Helper()
	return describe(f.Engine, f.catalog(), &catalog{})
}

func TestModelsEqualTheReferences(t *testing.T) {
	for engine, data := range map[Engine][]byte{Postgres: postgresModel, MySQL: mysqlModel} {
		for version, model := range byVersion(decodeModel(data)) {
			want := &loadReference(t, engine, version).catalog
			wantEqual(t, fmt.Sprint(engine, " ", version), describe(Postgres, model, &catalog{}), describe(Postgres, want, &catalog{}))
		}
	}
}

func TestUpgradedDatabasesHaveNoFindings(t *testing.T) {
	for _, engine := range []Engine{Postgres, MySQL} {
		for _, name := range []string{"3.1.0-from-2.3.0", "4.0.0-from-2.3.0", "4.0.0-from-3.1.0"} {
			version, _, _ := strings.Cut(name, "-")
			found := inspection{dialect: engine.dialect(), catalog: &loadReference(t, engine, name).catalog}
			for _, d := range found.differences(version, found.catalog) {
				t.Errorf("%s %s: %s", engine, name, d.description)
			}
			if next, _ := upgradeFrom(version); next.hasBegun(&found) {
				t.Errorf("%s %s is taken for an interrupted upgrade", engine, name)
			}
		}
	}
}

// A statement that names something unknown is left out of a plan, so a slip would be silent.
func TestEveryTemplateNamesWhatExists(t *testing.T) {
	for _, d := range []dialect{postgresDialect{}, mysqlDialect{}} {
		check := func(version string, statement template) {
			if sql, complete := statement.expand(d, d.model(version)); !complete {
				t.Errorf("%s %s lacks a name in: %s", d.engine(), version, sql)
			}
		}
		for _, u := range upgrades {
			for _, migration := range u.migrations {
				check(u.to, migration)
			}
			for _, f := range u.fills {
				check(u.to, f.statement())
			}
			for _, g := range u.guards {
				check(u.from, g.rows)
			}
		}
		for _, version := range versions {
			for _, table := range d.model(version).Tables {
				for _, c := range table.Checks {
					g, guarded := checkGuards[c.Name]
					wantEqual(t, c.Name+" has a guard", guarded, true)
					check(version, g.rows)
				}
			}
		}
		for _, c := range counters {
			version := max(c.since, "3.1.0")
			check(version, c.insert(d.model(version)))
			for _, id := range c.ids {
				check(version, template(tableRef(id)))
			}
		}
	}
}
