package sqlfiles_test

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/checks"
	lt "terraform-provider-metastore/internal/lifecycle/lifecycletest"
	"terraform-provider-metastore/internal/lifecycle/sqlfiles"
	"terraform-provider-metastore/internal/plan"
	"terraform-provider-metastore/internal/problem"
	"terraform-provider-metastore/internal/sqlfolder"
)

// A team has a folder, whose files have been applied with the variables env = prod and root.
type team struct {
	*lt.World
	*lt.Resource[plan.DDL]
	exporter sqlfiles.Exporter
}

func newTeam(t *testing.T, dialect string, files map[string]string) team {
	t.Helper()
	w := lt.NewWorld(t)
	for name, text := range files {
		w.WriteFile("sql/"+name, text)
	}
	variables := map[string]string{"env": "prod", "root": w.Location("data")}
	config := plan.DDL{Paths: lt.Texts(w.Path("sql")), Database: plan.Set("db"), Dialect: plan.Set(dialect), Variables: plan.TextMap(variables)}
	tm := team{w, lt.Declare(w, sqlfiles.New, config), sqlfiles.Exporter{Variables: variables}}
	applyWithWarnings(w)
	return tm
}

// drift has another configuration give the team's objects these statements, as an engine would.
func (tm team) drift(databases string, statements string) {
	tm.T.Helper()
	w := tm.Elsewhere()
	w.WriteFile("theirs/1.sql", statements)
	config := tm.Config
	config.Paths, config.AllowUnsafe, config.ForceDestroy = lt.Texts(w.Path("theirs")), lt.Texts("*"), lt.Texts("*")
	lt.Declare(w, sqlfiles.New, config).Import(databases).Succeeds()
	w.Plan().Apply().Succeeds()
}

func (tm team) files() map[string]string {
	files := map[string]string{}
	tm.Must(fs.WalkDir(os.DirFS(tm.Path("sql")), ".", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			var text []byte
			text, err = os.ReadFile(filepath.Join(tm.Path("sql"), path))
			files[path] = string(text)
		}
		return err
	}))
	return files
}

func (tm team) tryUpdate(ids ...string) (sqlfiles.Updated, lt.Findings) {
	tm.T.Helper()
	tm.exporter.Session = tm.Session()
	var updated sqlfiles.Updated
	var ps problem.List
	tm.WithoutWrites(func() { updated, ps = tm.exporter.Update(tm.T.Context(), tm.Config, ids) })
	tm.Must(sqlfolder.Commit(tm.T.Context(), updated.Changes))
	return updated, lt.Findings{T: tm.T, List: ps}
}

// update also checks that a second run changes nothing.
func (tm team) update(ids ...string) (notes string) {
	tm.T.Helper()
	updated, found := tm.tryUpdate(ids...)
	found.Succeeds()
	again, _ := tm.tryUpdate(ids...)
	lt.Want(tm.World, "the changes of a second run", again.Changes, nil)
	return strings.Join(updated.Notes, "\n")
}

func (tm team) wantFiles(want map[string]string) {
	tm.T.Helper()
	if difference := cmp.Diff(want, tm.files()); difference != "" {
		tm.T.Fatal(difference)
	}
}

// In each text, «old|new» marks what drifts, and so what the update is to change. All else must stay byte for byte.
func TestAnUpdateChangesOnlyWhatHasDrifted(t *testing.T) {
	side := func(text string, index int) string {
		for strings.Contains(text, "«") {
			before, rest, _ := strings.Cut(text, "«")
			choice, after, _ := strings.Cut(rest, "»")
			text = before + strings.Split(choice, "|")[index] + after
		}
		return text
	}
	for name, c := range map[string]struct{ dialect, text string }{
		"columns with comments": {"hive", `-- Trips, by day.
create external table if not exists trips ( -- keep these short
    tags MAP<STRING, ARRAY<INT>>,  -- free text
«|    tip bigint,
»    «fare INT|fare bigint»,
    id   BIGINT« |, »-- the key
«|    ` + "`select`" + ` string COMMENT 'for ${env}'
»)
partitioned by (day string) stored as parquet
location '${root}/trips'; -- the end
MSCK REPAIR TABLE trips;
create external table other (a int) stored as orc`},
		"commas that begin lines": {"hive", "CREATE EXTERNAL TABLE trips\n( a int\n, b int -- b\n«|, c int\n») STORED AS PARQUET;\n"},
		"one line":                {"hive", "CREATE EXTERNAL TABLE trips («|z int, »a int«|, b int») «|COMMENT 'new' »STORED AS PARQUET TBLPROPERTIES ('k'='v'«|, 'l' = 'w'»);"},
		"a comment and a location": {"hive", "CREATE EXTERNAL TABLE trips (a int)\nCOMMENT «'old'|'it\\'s new'»\nSTORED AS PARQUET\n" +
			"LOCATION '${root}/«trips|moved»'«|\nTBLPROPERTIES (\n  'team' = '${env}'\n)»;\n"},
		"an owner":   {"hive", "CREATE EXTERNAL TABLE trips (a int) STORED AS PARQUET;\n-- Theirs.\n«alter table trips set owner user etl|ALTER TABLE `trips` SET OWNER USER `etl_${env}`»;\n"},
		"a database": {"hive", "CREATE DATABASE IF NOT EXISTS web_${env} COMMENT «'old'|'new'» WITH DBPROPERTIES ('a' = 'b'«|, 'c' = 'd'»);"},
		"a function": {"hive", "create function mask« as 'com.example.Old'|\nAS 'com.example.New'»;\n"},
		"a view": {"hive", "CREATE EXTERNAL TABLE trips (a int, env string) STORED AS PARQUET;\n" +
			"«|-- only these\n»create view v as« select a -- only these\nfrom trips|\nSELECT\n  a\nFROM trips\nWHERE env = '${env}'»;\n"},
		"the comment of a view with a star": {"hive", "CREATE EXTERNAL TABLE trips (a int) STORED AS PARQUET;\ncreate view v comment «'old'|'new'» as select * from trips;\n"},
		"Spark's":                           {"spark", "CREATE TABLE trips (\n  Id INT,\n  day STRING,\n  b INT«|,\n  Tip double»\n) USING parquet PARTITIONED BY (day);\n"},
		"Iceberg": {"spark", "CREATE TABLE trips (\n  a INT NOT NULL«|,\n  seen timestamp»\n) USING iceberg PARTITIONED BY (a);\n" +
			"ALTER TABLE trips WRITE ORDERED BY a;\n"},
		"Trino's": {"trino", "CREATE TABLE trips (\n  a integer,\n«|  tags array(varchar) COMMENT 'it''s',\n»  day varchar\n)\n" +
			"WITH (format = 'PARQUET', partitioned_by = ARRAY['day'], external_location = '${root}/«trips|moved»');\n"},
		"Trino's Iceberg": {"trino", "CREATE TABLE iceberg.db.trips (\n  a integer«|,\n  seen timestamp(6) with time zone»\n) WITH (format = 'PARQUET');\n"},
		"a view of Trino's": {"hive", "-- dialect: trino\nCREATE TABLE trips (a integer) WITH (format = 'PARQUET');\n" +
			"CREATE OR REPLACE VIEW v SECURITY INVOKER AS« SELECT a FROM trips|\nSELECT\n  a\nFROM trips\nWHERE a > 1»;\n"},
		"comments within what is replaced": {"hive", "«|-- the city\n»CREATE EXTERNAL TABLE trips (\n  «s struct<\n    a: int -- the city\n  >|s struct<`a`:int,`b`:int>»\n) STORED AS PARQUET;\n" +
			"«ALTER TABLE trips SET OWNER -- ask first\nUSER etl|-- ask first\nALTER TABLE `trips` SET OWNER USER `ops`»;\n"},
		"placeholders in the names of tables": {"hive", "CREATE EXTERNAL TABLE trips_${env} (a int) STORED AS ORC;\n" +
			"create view v${env} as« select a from trips_${env}|\nSELECT\n  a\nFROM trips_${env}\nWHERE a > 1»;\n" +
			"ALTER VIEW v${env} SET OWNER USER «etl|`ops`»;\n"},
		"placeholders within words, and text without one": {"hive", "CREATE EXTERNAL TABLE trips« (prod int) STORED AS PARQUET TBLPROPERTIES ('a' = 'x${env}y', 'b' = '${env}', 'c' = 'prod')|" +
			" (\n  `prod` int\n)\nSTORED AS ORC\nTBLPROPERTIES (\n  'a' = 'x${env}y',\n  'b' = '${env}',\n  'c' = 'prod'\n)»;\n"},
		"text that is the same in every environment": {"hive", "CREATE EXTERNAL TABLE trips« (a int) COMMENT 'as in prod' STORED AS PARQUET|" +
			" (\n  `a` int\n)\nCOMMENT 'as in prod'\nSTORED AS ORC»;\n"},
		"a migration's forward part":                {"hive", "-- +goose Up\nCREATE EXTERNAL TABLE trips (a int«|, b int») STORED AS ORC;\n-- +goose Down\nDROP TABLE trips;\n"},
		"a format, which takes the whole statement": {"hive", "SET hivevar:dir=old;\n«|-- the key\n»create external table if not exists trips« (a int -- the key\n) stored as parquet location| (\n  `a` int\n)\nSTORED AS ORC\nLOCATION» '${root}/${dir}';\n"},
	} {
		for form, saved := range map[string]func(string) string{
			"plain":   func(text string) string { return text },
			"Windows": func(text string) string { return "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n") },
		} {
			t.Run(name+"/"+form, func(t *testing.T) {
				tm := newTeam(t, c.dialect, map[string]string{"1.sql": saved(side(c.text, 0))})
				ids, databases := []string{"db.*"}, "db"
				if strings.Contains(c.text, "web_") {
					ids, databases = []string{"web_*"}, "web_prod"
				}
				wantParts(t, tm.update(ids...), "!Updated")
				tm.drift(databases, side(c.text, 1))
				notes := tm.update(ids...)
				tm.wantFiles(map[string]string{"1.sql": saved(side(c.text, 1))})
				if strings.Contains(notes, "for the first time") {
					tm.WithoutWrites(func() { tm.Apply() })
				}
				tm.Plan().WantActions()
			})
		}
	}
}

func TestAnUpdateTakesOutWhatHasGone(t *testing.T) {
	tm := newTeam(t, "hive", map[string]string{
		"1.sql": "CREATE EXTERNAL TABLE t (\n  a int,\n  b int, -- soon gone\n  c int,\n  d int\n)\nCOMMENT 'x'\nSTORED AS PARQUET\nTBLPROPERTIES ('k' = '${env}', 'l' = 'w');\n" +
			"-- The old one.\n" + partitioned("old", "day") + ";\nALTER TABLE old ADD PARTITION (day = '1');\nMSCK REPAIR TABLE old;\n" + keep + ";\n",
		"views/v.sql": view("v", "keep") + ";\n",
	})
	tm.AlterTable("db.t", func(table *catalog.StoredTable) {
		table.Columns, table.Comment = []catalog.Column{{Name: "a", Type: "int"}, {Name: "c", Type: "int"}}, ""
		delete(table.Parameters, "k")
	})
	tm.Drop("db.old")
	tm.Drop("db.v")
	before := tm.files()
	_, found := tm.tryUpdate("db.o*", "db.v*")
	found.Passes(checks.LeftOut)
	tm.wantFiles(before)

	wantParts(t, tm.update("DB.`T`", "db.old", "db.v"), "Removed db.old from", "The statement no longer uses ${env}")
	tm.wantFiles(map[string]string{
		"1.sql": "CREATE EXTERNAL TABLE t (\n  a int,\n  -- soon gone\n  c int\n)\nSTORED AS PARQUET\nTBLPROPERTIES ('l' = 'w');\n-- The old one.\n" + keep + ";\n",
	})
	tm.Plan().WantActions()
}

func TestAnUpdateKeepsAnEmptyVariableAndNamesOneThatItLoses(t *testing.T) {
	tm := newTeam(t, "hive", map[string]string{"1.sql": keep})
	tm.Config.Variables.Content["none"] = plan.Set("")
	tm.WriteFile("sql/2.sql", table("${none}t${none}")+" TBLPROPERTIES ('k' = '${env}', 'l' = '${env}');\nALTER TABLE ${none}t${none} SET OWNER USER etl")
	tm.Apply()
	tm.AlterTable("db.t", func(table *catalog.StoredTable) { table.Parameters["l"], table.Owner = "other", "ops" })
	wantParts(t, tm.update("db.t"), "The statement no longer uses ${env} in some place")
	wantParts(t, tm.files()["2.sql"], "ALTER TABLE ${none}t${none} SET OWNER USER `ops`", "'k' = '${env}', 'l' = 'other'")
}

func TestAnUpdateOfAnExportGivesTheNextExport(t *testing.T) {
	statements := "CREATE DATABASE sales_${env} LOCATION '${root}';\n" + partitioned("sales_${env}.t", "day") + ";\n" +
		view("sales_${env}.v", "sales_${env}.t") + ";\n" + iceberg("sales_${env}.i") + ";\n"
	tm := newTeam(t, "hive", map[string]string{"1.sql": statements})
	tm.Must(os.RemoveAll(tm.Path("sql")))
	tm.exporter.Partitions = true
	exportTo(tm.World, "sql", tm.exporter, "sales_prod")

	tm.drift("sales_prod", statements+"USE sales_${env}; ALTER TABLE t ADD COLUMNS (b int); ALTER TABLE t SET TBLPROPERTIES ('k' = 'v');"+
		"ALTER TABLE i RENAME COLUMN a TO z; ALTER TABLE i WRITE ORDERED BY z; ALTER VIEW v AS SELECT count(b) AS n FROM t;"+
		"ALTER TABLE t ADD PARTITION (day = '0') LOCATION '${root}/old';"+table("fresh")+";"+function("f"))
	tm.WriteFile("data/t/day=1/rows", "")
	tm.AddPartitions("sales_prod.t", "day=1")
	tm.MakeDatabase("others")
	wantParts(t, tm.update("*"), "Added sales_prod.fresh in", "Updated sales_prod.t in", "!others")
	updated := tm.files()
	applyWithWarnings(tm.World)

	tm.Must(os.RemoveAll(tm.Path("sql")))
	exportTo(tm.World, "sql", tm.exporter, "sales_prod")
	tm.wantFiles(updated)
}

func TestAnUpdateTakesInListedPartitions(t *testing.T) {
	const create = "CREATE EXTERNAL TABLE t (a int) PARTITIONED BY (day string) STORED AS ORC;\n"
	tm := newTeam(t, "hive", map[string]string{"1.sql": create + "ALTER TABLE t ADD PARTITION (day = '1') LOCATION '${root}/1';\n" +
		"ALTER TABLE t ADD PARTITION (day = '2');\nALTER TABLE t PARTITION (day = '1') SET FILEFORMAT PARQUET;\n"})
	tm.AddPartitions("db.t", "day=3")
	tm.DropPartitions("db.t", "day=2")
	tm.AlterPartition("db.t", "day=1", func(p *catalog.StoredPartition) {
		p.Location = tm.Location("data/moved")
		p.Storage, _ = catalog.StorageOf("avro")
	})
	tm.update("db.t")
	tm.wantFiles(map[string]string{"1.sql": create + "ALTER TABLE `t` ADD IF NOT EXISTS\n  PARTITION (`day` = '1') LOCATION '${root}/moved';\n" +
		"ALTER TABLE `t` PARTITION (`day` = '1') SET FILEFORMAT AVRO;\n"})
	tm.Plan().WantActions()
}

func TestAnUpdateWritesTheColumnsOfAStarThatItsTableHasOutgrown(t *testing.T) {
	tm := newTeam(t, "hive", map[string]string{"t.sql": table("t"), "v.sql": "CREATE VIEW v AS SELECT * FROM t"})
	tm.AlterTable("db.t", func(table *catalog.StoredTable) {
		table.Columns = append(table.Columns, catalog.Column{Name: "b", Type: "int"})
	})
	tm.AlterTable("db.v", func(view *catalog.StoredTable) {
		view.Parameters = map[string]string{"view.query.out.numCols": "1", "view.query.out.col.0": "a"}
	})
	tm.update("db.*")
	wantParts(t, tm.files()["v.sql"], "!*")
	tm.Plan().WantActions()
}

func TestAnUpdateKeepsSecretsOutAndTheirVariablesIn(t *testing.T) {
	text := "CREATE EXTERNAL TABLE t (pin string) STORED AS PARQUET TBLPROPERTIES ('db.password' = '${password}', 'pin' = '${pin}');"
	tm := newTeam(t, "hive", map[string]string{"1.sql": keep})
	tm.WriteFile("sql/2.sql", text)
	tm.Config.VariablesWO, tm.Config.VariablesWOVersion = plan.TextMap(map[string]string{"password": "hunter2", "pin": "4711"}), plan.Set[int64](1)
	tm.Apply()
	tm.AlterTable("db.t", func(table *catalog.StoredTable) {
		table.Storage, _ = catalog.StorageOf("orc")
		table.Parameters["api.secret"] = "hunter3"
	})
	tm.update("db.t")
	wantParts(t, tm.files()["2.sql"], "STORED AS ORC", "'db.password' = '${password}'", "'pin' = '${pin}'", "!hunter", "!4711")
	tm.Plan().WantActions()
}

func TestAnUpdateFollowsNoLinkOutOfItsFolder(t *testing.T) {
	tm := newTeam(t, "hive", map[string]string{"1.sql": keep})
	tm.WriteFile("shared/t.sql", table("t"))
	tm.Must(os.Symlink(tm.Path("shared"), tm.Path("sql/db")))
	tm.Apply()
	tm.AlterTable("db.t", func(table *catalog.StoredTable) { table.Comment = "new" })
	tm.MakeTable("db.new")
	for _, id := range []string{"db.t", "db.new"} {
		updated, found := tm.tryUpdate(id)
		found.Fails(checks.OperationFailed)
		wantParts(t, found.List.Err().Error(), "a link leads")
		lt.Want(tm.World, "the changes", updated.Changes, nil)
	}
}

func TestANewFileFitsItsFolder(t *testing.T) {
	tm := newTeam(t, "trino", map[string]string{"db/tables/new.sql": "CREATE TABLE taken (a integer) WITH (format = 'ORC');\r\n"})
	tm.exporter.NoOwners = true
	tm.MakeTable("db.new")
	tm.update("db.new")
	wantParts(t, tm.files()["db/tables/new.2.sql"], "-- dialect: hive\r\nCREATE EXTERNAL TABLE `db`.`new` (\r\n", "!OWNER")
	tm.WithoutWrites(func() { tm.Apply(checks.ObjectsTakenOver) })
}

func TestAnUpdateThatIsRefusedChangesNothing(t *testing.T) {
	for name, c := range map[string]struct {
		files         map[string]string
		says, printed string
	}{
		"migrations": {map[string]string{"V1__t.sql": table("t"), "V2__b.sql": "ALTER TABLE t ADD COLUMNS (b int)"},
			"V2__b.sql:1:1", "CREATE EXTERNAL TABLE `t` (\n  `a` string,\n  `b` int,\n  `z` int\n)"},
		"a history in one file": {map[string]string{"1.sql": table("s") + ";\nALTER TABLE s RENAME TO t"}, "1.sql:2:1", "`z` int"},
		"a copy":                {map[string]string{"1.sql": table("t") + "; CREATE TABLE twin LIKE t"}, "would also change db.twin", ""},
		"a notebook's cell": {map[string]string{"1.sql": "-- Databricks notebook source\n-- MAGIC %sql\n-- MAGIC CREATE TABLE t (a string)\n-- MAGIC STORED AS PARQUET"},
			"a notebook's cell", ""},
	} {
		t.Run(name, func(t *testing.T) {
			c.files["keep.sql"] = keep
			tm := newTeam(t, "hive", c.files)
			for _, id := range []string{"db.t", "db.keep"} {
				tm.AlterTable(id, func(table *catalog.StoredTable) {
					table.Columns = append(table.Columns, catalog.Column{Name: "z", Type: "int"})
				})
			}
			updated, found := tm.tryUpdate("db.keep", "db.t")
			if !found.List.HasError() {
				t.Fatal("the update has passed")
			}
			wantParts(t, found.List.Err().Error(), c.says)
			wantParts(t, strings.Join(updated.Unplaced, ""), c.printed)
			tm.wantFiles(c.files)
		})
	}
}

func TestAnUpdateNeedsObjectsAndReadableFiles(t *testing.T) {
	tm := newTeam(t, "hive", map[string]string{"1.sql": keep + ";" + table("t") + " LOCATION '${root}/t'"})
	tm.MakeTable("db.acid")
	tm.AlterTable("db.acid", func(table *catalog.StoredTable) { table.Parameters["transactional"] = "true" })
	fails := func(check problem.Check, ids ...string) {
		t.Helper()
		_, found := tm.tryUpdate(ids...)
		found.Fails(check)
	}
	fails(checks.ArgumentValue, "db.typo")
	fails(checks.ArgumentValue, "typo.*")
	fails(checks.SQLFiles, "db.acid")
	tm.Refuse("TableNames")
	fails(checks.OperationFailed, "db.t")
	tm.Mend()
	tm.WriteFile("sql/2.sql", "DROP TABLE t")
	fails(checks.SQLFiles, "db.t")
	tm.Config.Variables = plan.Map[string]{}
	fails(checks.InvalidSQL, "db.keep")
	tm.Config.Paths = lt.Texts(tm.Path("typo"))
	fails(checks.SQLFiles, "db.keep")
}
