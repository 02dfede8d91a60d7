// Package ddltest makes random folders of SQL scripts that both Spark and package ddl can run.
package ddltest

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"terraform-provider-metastore/internal/ddl"
)

// Options say what to generate. The same options give the same scripts.
type Options struct {
	Seed uint64
	// Prefix begins the name of each database, so that several folders can share a metastore.
	Prefix string
	// Root is the location beneath which all tables lie, such as file:/tmp/lake.
	Root string
	// Steps is the number of tables made and changes to them. Views and functions come on top.
	Steps int
}

// Migrations are a folder of numbered scripts.
type Migrations struct {
	Variables map[string]string
	// Scripts holds the statements of each file.
	Scripts [][]string
}

// Files returns the scripts as files, in order.
func (m Migrations) Files() []ddl.File {
	files := make([]ddl.File, len(m.Scripts))
	for i, statements := range m.Scripts {
		files[i] = ddl.File{Path: fmt.Sprintf("V%d__step.sql", i+1), Text: strings.Join(statements, ";\n\n") + ";\n"}
	}
	return files
}

// sparkReset returns a Spark session to the settings in which a file starts.
var sparkReset = []string{"USE default", "SET hive.default.fileformat=textfile"}

// ForSpark returns all statements as one Spark session must run them. The session's settings are
// Spark's defaults again afterwards.
func (m Migrations) ForSpark() []string {
	const hiveByDefault = "spark.sql.legacy.createHiveTableByDefault"
	statements := []string{"SET " + hiveByDefault + "=true"}
	for name, value := range m.Variables {
		statements = append(statements, "SET hivevar:"+name+"="+value)
	}
	for _, script := range m.Scripts {
		statements = slices.Concat(statements, script, sparkReset)
	}
	return append(statements, "RESET "+hiveByDefault)
}

type column struct {
	name, sqlType string
}

type table struct {
	database, name string
	columns        []column
	partitioned    bool
	partitions     []string
	properties     []string
}

type generator struct {
	*rand.Rand
	migrations Migrations
	databases  []string
	current    string // the database of the file's USE
	tables     []*table
	names      int
}

// Generate returns scripts that create databases and tables, alter them, and end with views and functions.
// Views come last because Spark fixes the meaning of "*" when it creates one.
func Generate(options Options) Migrations {
	g := &generator{Rand: rand.New(rand.NewPCG(options.Seed, 0)), databases: []string{"${env}_raw", "${hivevar:env}_mart"}}
	g.migrations.Variables = map[string]string{"env": options.Prefix, "root": options.Root}
	g.migrations.Scripts = [][]string{{
		"CREATE DATABASE IF NOT EXISTS " + g.databases[0],
		"CREATE SCHEMA " + g.databases[1] + " COMMENT " + g.text() + " LOCATION '${root}/mart' WITH DBPROPERTIES ('tier' = 'gold')",
		"ALTER DATABASE " + g.databases[0] + " SET DBPROPERTIES ('team' = " + g.text() + ")",
	}}
	for step := range options.Steps {
		if step%6 == 0 {
			g.startFile()
		}
		if len(g.tables) < 2 || g.IntN(3) == 0 {
			g.createTable()
		} else {
			g.changeTable(pick(g, g.tables...))
		}
	}
	g.startFile()
	g.add("CREATE FUNCTION %s.shout AS 'org.apache.hadoop.hive.ql.udf.generic.GenericUDFUpper'", g.databases[1])
	for form := range viewForms {
		g.createView(form)
	}
	return g.migrations
}

func pick[T any](g *generator, choices ...T) T { return choices[g.IntN(len(choices))] }

func (g *generator) add(format string, args ...any) {
	script := &g.migrations.Scripts[len(g.migrations.Scripts)-1]
	*script = append(*script, pick(g, "", "", "-- it's a note\n", "/* a; b */ ")+fmt.Sprintf(format, args...))
}

func (g *generator) startFile() {
	g.migrations.Scripts = append(g.migrations.Scripts, []string{"SET hivevar:folder=${root}/" + g.name("f")})
	g.current = pick(g, g.databases...)
	g.add("USE %s", g.current)
	if g.IntN(2) == 0 {
		script := &g.migrations.Scripts[len(g.migrations.Scripts)-1]
		*script = append(*script, "SET hive.default.fileformat="+pick(g, "ORC", "parquet", "SequenceFile"))
	}
}

func (g *generator) name(stem string) string {
	g.names++
	return fmt.Sprint(stem, g.names)
}

func (g *generator) text() string {
	return pick(g, `'plain'`, `'the clerk\'s'`, `"a -- b"`, `'for ${env}'`, `'tab\there'`, `'a, (b)'`)
}

// refer names a table in one of the ways that the file's USE allows.
func (g *generator) refer(t *table) string {
	name := pick(g, t.name, strings.ToUpper(t.name), "`"+t.name+"`")
	if t.database == g.current && g.IntN(2) == 0 {
		return name
	}
	return t.database + "." + name
}

var columnTypes = []string{
	"INT", "bigint", "STRING", "double", "DECIMAL(12, 2)", "decimal", "boolean", "timestamp", "date", "varchar(20)", "INTEGER",
	"ARRAY<string>", "map<string, BIGINT>", "STRUCT<city: STRING, zip: INT>",
}

// addColumn gives a table a column, and returns its definition.
func (g *generator) addColumn(t *table) string {
	c := column{g.name("c"), pick(g, columnTypes...)}
	t.columns = append(t.columns, c)
	return pick(g, c.name, "`"+strings.ToUpper(c.name)+"`") + " " + c.sqlType + pick(g, "", " COMMENT "+g.text())
}

func (g *generator) createTable() {
	t := &table{database: pick(g, g.databases...), name: g.name("t")}
	location := "LOCATION '${hivevar:folder}/" + t.name + pick(g, "'", "/'")
	if len(g.tables) > 0 && g.IntN(4) == 0 {
		source := pick(g, g.tables...)
		t.columns, t.partitioned = slices.Clone(source.columns), source.partitioned
		g.add("CREATE TABLE %s LIKE %s %s", g.refer(t), g.refer(source), location)
		g.tables = append(g.tables, t)
		return
	}
	// Every table has these three, for views to join on and take apart.
	t.columns = []column{{"id", "bigint"}, {"tags", "array<string>"}, {"place", "struct<city:string,zip:int>"}}
	definitions := []string{"id bigint", "tags array<string>", "place struct<city:string,zip:int>"}
	for range 1 + g.IntN(4) {
		definitions = append(definitions, g.addColumn(t))
	}
	clauses := []string{pick(g, "", "COMMENT "+g.text())}
	t.partitioned = g.IntN(2) == 0
	if t.partitioned {
		clauses = append(clauses, "PARTITIONED BY (day STRING, hour INT COMMENT 'UTC')")
	}
	// NULL DEFINED AS is not among these, since Spark reads it and stores nothing.
	clauses = append(clauses, pick(g, "", "STORED AS PARQUET", "stored as orc", "STORED AS RCFILE",
		`ROW FORMAT DELIMITED FIELDS TERMINATED BY '\t' STORED AS TEXTFILE`), location)
	if g.IntN(2) == 0 {
		t.properties = []string{"origin"}
		clauses = append(clauses, "TBLPROPERTIES ('origin' = "+g.text()+")")
	}
	g.add("CREATE EXTERNAL TABLE %s%s (\n  %s\n)\n%s", pick(g, "", "IF NOT EXISTS "), g.refer(t), strings.Join(definitions, ",\n  "), strings.Join(clauses, "\n"))
	g.tables = append(g.tables, t)
}

func (g *generator) changeTable(t *table) {
	alter := func(format string, args ...any) { g.add("ALTER TABLE %s %s", g.refer(t), fmt.Sprintf(format, args...)) }
	switch choice := g.IntN(11); {
	case choice == 0:
		alter("ALTER COLUMN %s COMMENT %s", pick(g, t.columns...).name, g.text())
	case choice == 1:
		c := pick(g, t.columns...)
		alter("CHANGE COLUMN %s %[1]s %s COMMENT %s", c.name, c.sqlType, g.text())
	case choice == 2 && len(t.properties) > 0:
		alter("UNSET TBLPROPERTIES ('%s')", t.properties[0])
		t.properties = t.properties[1:]
	case choice <= 3:
		t.properties = append(t.properties, g.name("key"))
		alter("SET TBLPROPERTIES ('%s' = %s)", t.properties[len(t.properties)-1], g.text())
	case choice == 4:
		alter("SET SERDEPROPERTIES ('%s' = %s)", g.name("key"), g.text())
	case choice == 5 && len(t.partitions) == 0:
		alter("SET LOCATION '${folder}/%s'", g.name("moved"))
	case choice == 6:
		name := g.name("t")
		alter("RENAME TO %s.%s", t.database, name)
		t.name = name
	case choice == 7 && len(g.tables) > 3:
		g.add("DROP TABLE %s", g.refer(t))
		g.tables = slices.DeleteFunc(g.tables, func(other *table) bool { return other == t })
	case choice == 8 && len(t.partitions) > 1:
		alter("DROP IF EXISTS PARTITION (%s)", t.partitions[0])
		t.partitions = t.partitions[1:]
	case choice < 10 && t.partitioned:
		for range 2 {
			t.partitions = append(t.partitions, fmt.Sprintf("day = '%s', hour = %d", g.name("day "), g.IntN(24)))
			alter("ADD IF NOT EXISTS PARTITION (%s)%s", t.partitions[len(t.partitions)-1], pick(g, "", " LOCATION '${folder}/"+g.name("p")+"'"))
		}
	default:
		alter("ADD COLUMNS (%s, %s)", g.addColumn(t), g.addColumn(t))
	}
}

// viewForms are queries over the tables {a} and {b}, with {x} and {y} for a column of each.
// {v} is the view before, and {f} a function.
var viewForms = []string{
	"AS SELECT * FROM {a}",
	"COMMENT 'joined' AS select a.id, a.{x} AS first_one, b.{y} second_one from {a} a left outer join {b} as b on a.id == b.id where b.id != -1",
	"(n COMMENT 'how many', who) AS SELECT CAST(count(*) AS INTEGER) AS total, place.city FROM {a} GROUP BY place.city HAVING count(*) > 0",
	"AS WITH recent AS (SELECT id, {x} AS kept, id + 1 AS unused FROM {a}) SELECT r.kept, s.* FROM recent r, (SELECT tags[0] tag, place.* FROM {b}) s",
	"AS SELECT id, CAST({f}(tag) AS string) AS loud, tag FROM {a} LATERAL VIEW OUTER explode(tags) e AS tag",
	"AS SELECT * FROM (SELECT tags, id FROM {a}) l JOIN (SELECT place, id FROM {b}) r USING (id)",
	"AS SELECT id, tags FROM {a} UNION ALL SELECT id, tags FROM {b} WHERE id IN (SELECT max(id) FROM {a})",
	"TBLPROPERTIES ('audience' = 'all') AS SELECT v.* FROM {v} v LEFT SEMI JOIN {a} a ON a.id = v.id",
	"AS SELECT CAST(sum(id) OVER (PARTITION BY place.zip ORDER BY id DESC ROWS BETWEEN 1 PRECEDING AND CURRENT ROW) AS decimal(20, 1)) running,\n" +
		"  CAST(CASE WHEN id BETWEEN 1 AND 2 THEN \"low\" ELSE '${env}' END AS STRING) band -- coarse\nFROM {b} ORDER BY band ASC LIMIT 5",
}

func (g *generator) createView(form int) {
	a, b := pick(g, g.tables...), pick(g, g.tables...)
	text := strings.NewReplacer(
		"{a}", g.refer(a), "{b}", g.refer(b), "{x}", pick(g, a.columns...).name, "{y}", pick(g, b.columns...).name,
		"{v}", fmt.Sprint("v", form-1), "{f}", g.databases[1]+".shout",
	).Replace(viewForms[form])
	if strings.HasPrefix(text, "AS") && g.IntN(3) == 0 {
		g.add("CREATE VIEW v%d AS SELECT id FROM %s", form, g.refer(a))
		g.add("%s v%d %s", pick(g, "ALTER VIEW", "CREATE OR REPLACE VIEW"), form, text)
		return
	}
	g.add("CREATE VIEW v%d %s", form, text)
}
