package iceberg

import (
	"testing"

	"terraform-provider-metastore/internal/catalog"
)

// The tests of views are here to share the costly Trino.

func TestAccTrinoViews(t *testing.T) {
	t.Parallel()
	s, _, trino, _ := bothEngines(t)
	read := func(name string) catalog.StoredTable {
		stored, err := s.Metastore.Table(t.Context(), s.db, name)
		must(t, err)
		return stored
	}
	declared := catalog.TrinoView{
		Comment: "Both",
		SQL: `SELECT 1 a, '\' b, CAST(null AS ROW(x int, "Y z" array(varchar))) c, CAST(null AS map(char, decimal)) d, ` +
			`CAST(null AS timestamp with time zone) e, CAST(null AS real) f, INTERVAL '1' DAY g`,
		Columns: []catalog.Column{
			{Name: "a", Type: "int", Comment: "First"}, {Name: "b", Type: "varchar(1)"}, {Name: "c", Type: "struct<x:int,`Y z`:array<string>>"},
			{Name: "d", Type: "map(char, decimal)"}, {Name: "e", Type: "timestamp with time zone"}, {Name: "f", Type: "float"}, {Name: "g", Type: "interval day to second"},
		},
	}
	wantProblem(t, declared.Validate(), "")
	trino.SQL(t, "CREATE VIEW hive."+s.db+".theirs COMMENT 'Both' AS "+declared.SQL)
	trino.SQL(t, "COMMENT ON COLUMN hive."+s.db+".theirs.a IS 'First'")
	s.addView(t, "ours", declared)

	theirs, err := read("theirs").TrinoView()
	must(t, err)
	ours, err := read("ours").TrinoView()
	must(t, err)
	wantEqual(t, "differences", theirs.Differences(declared), []string{})
	wantEqual(t, "the stored columns", ours.Columns, theirs.Columns)
	wantEqual(t, "the entries' differences", read("ours").Differences(read("theirs")), []string{"name", "parameters", "sql"})
	for _, statement := range []string{"SELECT * FROM hive.", "SELECT * FROM iceberg.", "DESCRIBE hive."} {
		wantEqual(t, statement, trino.SQL(t, statement+s.db+".ours"), trino.SQL(t, statement+s.db+".theirs"))
	}
}

func (s sandbox) addView(t *testing.T, name string, view catalog.TrinoView) {
	t.Helper()
	entry := catalog.Stored(catalog.Table{Database: s.db, Name: name, Owner: "tester"}).WithTrinoView(view)
	must(t, s.Metastore.RegisterTable(t.Context(), entry, func(catalog.StoredTable) bool { return true }))
}

func TestAccWhichEngineReadsWhichView(t *testing.T) {
	t.Parallel()
	s, spark, trino, _ := bothEngines(t)
	db, one := s.db, []catalog.Column{{Name: "a", Type: "int"}}
	trino.SQL(t, "CREATE TABLE hive."+db+".t WITH (format = 'PARQUET') AS SELECT 7 a")
	for name, sql := range map[string]string{"hive": "SELECT a FROM " + db + ".t", "hive_with_a_spark_function": "SELECT try_add(a, 0) AS a FROM " + db + ".t"} {
		_, err := s.Metastore.CreateTable(t.Context(), catalog.Table{Database: db, Name: name, Type: catalog.VirtualView, SQL: sql, Columns: one, Owner: "tester"})
		must(t, err)
	}
	spark.SQL(t, "CREATE VIEW "+db+".spark AS SELECT a FROM "+db+".t")
	s.addView(t, "trino", catalog.TrinoView{SQL: "SELECT a FROM hive." + db + ".t", Columns: one})
	s.addView(t, "trino_with_defaults", catalog.TrinoView{SQL: "SELECT a FROM t", Columns: one, Catalog: "hive", Schema: db, RunAsInvoker: true})
	s.addView(t, "trino_without_a_catalog", catalog.TrinoView{SQL: "SELECT a FROM " + db + ".t", Columns: one})

	for view, want := range map[string][]string{
		"hive":                       {"Spark", "Trino with hive-views"},
		"hive_with_a_spark_function": {"Spark"},
		"spark":                      {"Spark", "Trino with hive-views"},
		"trino":                      {"Trino with hive-views", "Trino", "Trino's Iceberg catalog"},
		"trino_with_defaults":        {"Trino with hive-views", "Trino", "Trino's Iceberg catalog"},
		"trino_without_a_catalog":    {},
	} {
		var readers []string
		for _, reader := range [][2]string{{"Spark", ""}, {"Trino with hive-views", "hive."}, {"Trino", "defaults."}, {"Trino's Iceberg catalog", "iceberg."}} {
			query := trino.Query
			if reader[0] == "Spark" {
				query = spark.Query
			}
			rows, err := query(t.Context(), "SELECT a FROM "+reader[1]+db+"."+view)
			if err != nil {
				t.Logf("%s on %s: %.150s", reader[0], view, err)
				continue
			}
			wantEqual(t, reader[0]+"'s rows of "+view, rows, [][]string{{"7"}})
			readers = append(readers, reader[0])
		}
		wantEqual(t, "the readers of "+view, readers, want)
	}
}
