package provider

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"regexp"
	"strings"
	"testing"

	"terraform-provider-metastore/internal/hmsclient/wire"
	"terraform-provider-metastore/internal/testenv"
	"terraform-provider-metastore/internal/testenv/proxy"
)

// recordedStatements returns the recorded DDL that Spark accepts, moved into the lake. It leaves
// out the tables whose classes Spark does not ship.
func recordedStatements(l *lake) []string {
	content, err := os.ReadFile("../ddl/testdata/ddl.jsonl")
	l.must(err)
	tableName := regexp.MustCompile("(?is)(CREATE\\s+(?:EXTERNAL\\s+)?TABLE\\s+(?:IF\\s+NOT\\s+EXISTS\\s+)?)[\\w.`]+")
	foreignClass := regexp.MustCompile(`org\.openx|org\.apache\.hudi`)
	var statements []string
	for line := range bytes.Lines(content) {
		var row struct {
			Name, DDL string
			Table     json.RawMessage
		}
		l.must(json.Unmarshal(line, &row))
		if row.Table != nil && !foreignClass.MatchString(row.DDL) {
			statement := tableName.ReplaceAllString(row.DDL, "${1}"+l.db+"."+row.Name+" ")
			statements = append(statements, strings.TrimRight(strings.ReplaceAll(statement, "/tmp/lake", "$DIR"), "; \r\n"))
		}
	}
	return statements
}

func sparkStatements() []string {
	var wide, statements []string
	for i := range 300 {
		wide = append(wide, fmt.Sprintf("measure%d DECIMAL(12, 4) COMMENT 'reading %d'", i, i))
	}
	const flat = "userId BIGINT COMMENT 'key', city VARCHAR(20)"
	for _, source := range []string{"parquet", "orc", "json", "csv"} {
		statements = append(statements,
			fmt.Sprintf("CREATE TABLE $DB.%[1]s_managed (%[2]s) USING %[1]s", source, flat),
			fmt.Sprintf("CREATE TABLE $DB.%[1]s_parts (%[2]s, eventDay DATE) USING %[1]s PARTITIONED BY (eventDay) LOCATION 'file:$DIR/%[1]s_parts'", source, flat),
			fmt.Sprintf("CREATE TABLE $DB.%[1]s_buckets (%[2]s) USING %[1]s OPTIONS (compression 'none') CLUSTERED BY (userId) SORTED BY (city) INTO 4 BUCKETS "+
				"COMMENT 'buckets' TBLPROPERTIES ('team' = 'maps')", source, flat),
			fmt.Sprintf("CREATE TABLE $DB.%[1]s_wide (%[2]s) USING %[1]s", source, strings.Join(wide, ", ")))
	}
	return append(statements,
		"CREATE TABLE $DB.nested (a ARRAY<STRUCT<zipCode: INT NOT NULL COMMENT 'zip'>>, m MAP<STRING, TINYINT>) USING json",
		"CREATE TABLE $DB.ntz (at TIMESTAMP_NTZ) USING parquet",
		"CREATE VIEW $DB.plain_view AS SELECT userId, city FROM $DB.parquet_managed",
		"CREATE VIEW $DB.named_view (who COMMENT 'user', total) COMMENT 'sums' AS\n  SELECT userId, count(*) AS n\n  FROM $DB.orc_parts -- all days\n  GROUP BY 1",
		"CREATE VIEW $DB.null_view AS WITH one AS (SELECT NULL AS nothing, '${x}' AS text) SELECT * FROM one")
}

func TestAccAdoptALakeThatSparkMade(t *testing.T) {
	l := sparkLake(t)
	l.createDatabase()
	l.spark(append(recordedStatements(l), sparkStatements()...)...)
	l.createTable("malformed", []string{"a array<int"})
	names := l.tableNames()
	if len(names) < 40 {
		t.Fatalf("only %d tables", len(names))
	}

	watched := proxy.New(t, l.hive)
	watched.Intercept(func(call proxy.Call) proxy.Fault {
		if call.Writes() {
			t.Errorf("adoption wrote to the server: %s", call.Method)
		}
		return ""
	})
	w := l.workspace()
	w.write("main.tf", fmt.Sprintf("provider \"metastore\" {\n uris = [%q]\n}", watched.URI()))
	w.write("main.tfquery.hcl", l.expand(`
list "metastore_database" "all" {
  provider = metastore
  config { name_regex = "^$DB$" }
}
list "metastore_table" "all" {
  provider = metastore
  config { database = "$DB" }
}
list "metastore_view" "all" {
  provider = metastore
  config { database = "$DB" }
}`))
	w.succeeds("query -generate-config-out=generated.tf", "Imported without its columns")
	generated := strings.Join(strings.Fields(w.read("generated.tf")), " ")
	for text, wanted := range map[string]bool{
		`format = "parquet"`: true, `name = "userId"`: true, `team = "maps"`: true, `format = "csv"`: true,
		"transient_lastDdlTime": false, "spark.sql.sources.schema": false, "totalSize": false, "PLACEHOLDER": false,
		"MapredParquetOutputFormat": false, `name = "col"`: false,
	} {
		l.want("the generated configuration has "+text, strings.Contains(generated, text), wanted)
	}
	w.succeeds("apply -auto-approve", fmt.Sprintf("%d imported, 0 added, 0 changed, 0 destroyed", len(names)+1))
	wantNoDrift(w)

	for _, source := range []string{"parquet", "json"} {
		l.spark("INSERT INTO $DB."+source+"_managed VALUES (1, 'Oslo')",
			"INSERT INTO $DB."+source+"_parts VALUES (1, 'Oslo', DATE '2026-01-01')",
			"ALTER TABLE $DB."+source+"_parts ADD PARTITION (eventDay = '2026-01-02')",
			"ANALYZE TABLE $DB."+source+"_managed COMPUTE STATISTICS FOR ALL COLUMNS",
			"ANALYZE TABLE $DB."+source+"_parts PARTITION (eventDay) COMPUTE STATISTICS")
	}
	l.spark("ANALYZE TABLES IN $DB COMPUTE STATISTICS NOSCAN")
	wantNoDrift(w)
}

// This is the recipe for OpenTofu, which has no query command.
func TestAccCatalogImportEveryTable(t *testing.T) {
	onEveryHive(t, func(_ *testing.T, l *lake) {
		l.createDatabase()
		l.createTable("good", []string{"id int -- key"}, setParameters(map[string]string{"team": "maps"}))
		l.createTable("malformed", []string{"a array<int"})
		l.createTable("spaced", []string{"d decimal(10, 2)"})
		l.createTable("odd_view", []string{"one int"}, setField(wire.String("VIRTUAL_VIEW"), 12), setField(wire.String("SELECT 1 AS one"), 10),
			setField(wire.String(""), 7, 2), setParameters(map[string]string{"EXTERNAL": ""}))
		w := l.workspace(`
data "metastore_tables" "all" {
  database = "$DB"
}
output "imports" {
  value = join("", [for name, table in data.metastore_tables.all.tables :
    "import {\n  to = metastore_${table.table_type == "VIRTUAL_VIEW" ? "view" : "table"}.${name}\n  id = \"${table.id}\"\n}\n"])
}`)
		w.succeeds("apply -auto-approve")
		var outputs struct {
			Outputs struct{ Imports struct{ Value string } }
		}
		l.must(json.Unmarshal([]byte(w.read("terraform.tfstate")), &outputs))
		w.write("imports.tf", outputs.Outputs.Imports.Value)
		w.succeeds("plan -generate-config-out=generated.tf", "Imported without its columns")
		w.succeeds("apply -auto-approve", "4 imported, 0 added, 0 changed")
		wantNoDrift(w)
		w.succeeds("destroy -auto-approve", "4 destroyed")
		l.want("tables", len(l.tableNames()), 0)
	})
}

func TestAccCatalogImportLeadsToNoRemoval(t *testing.T) {
	l := lakeOn(t, testenv.Hive31)
	l.createDatabase()
	l.createTable("t", []string{"id int"}, setParameters(map[string]string{"team": "maps", "foreign": "kept", "comment": "Theirs"}),
		setField(rawColumns("day date"), 8))
	table := func(body string) string {
		return "resource \"metastore_table\" \"t\" {\n database = \"$DB\"\n name = \"T\"\n format = \"text\"\n" + body + "\n}"
	}
	w := l.workspace(table(`parameters = { team = "maps" }`))
	w.fails("plan", "The table already exists", "to = metastore_table.T", `id = "`+l.db+`.t"`)
	w.fails("import metastore_table.t t", "The id has the form database.name")
	w.succeeds("import metastore_table.t " + l.db + ".t")
	wantNoDrift(w)

	w.write("main.tf", l.config(table(`parameters = { tier = "gold" }`)))
	w.succeeds("apply -auto-approve", "Imported keys stay on the server", "foreign, team")
	l.wantParameters("t", map[string]string{"team": "maps", "foreign": "kept", "comment": "Theirs", "tier": "gold"})

	w.write("main.tf", l.config(table("")))
	w.succeeds("apply -auto-approve", "1 changed")
	l.wantParameters("t", map[string]string{"team": "maps", "foreign": "kept", "comment": "Theirs", "tier": ""})
	l.wantColumns("t", "id int")
	l.want("keys", columnTexts(l.rawTable("t").List(8)), []string{"day date"})
	wantNoDrift(w)
}

func TestAccCatalogEngineOwnedColumns(t *testing.T) {
	l := lakeOn(t, testenv.Hive31)
	table := func(body string) string {
		return lakeDatabase + "\nresource \"metastore_table\" \"t\" {\n database = metastore_database.db.name\n name = \"t\"\n format = \"hudi\"\n" +
			"partition_keys = [{ name = \"day\", type = \"string\" }]\n" + body + "\n}"
	}
	w := l.workspace(table(`columns = [{ name = "id", type = "int" }]`))
	w.succeeds("apply -auto-approve")
	w.write("main.tf", l.config(table("")))
	w.succeeds("apply -auto-approve", "1 changed")
	l.wantColumns("t", "id int")

	l.alterTable("t", setField(rawColumns("id int", "synced string"), 7, 1), setParameters(map[string]string{"last_commit_time_sync": "1"}))
	l.addPartition("t", "monday")
	wantNoDrift(w)
	w.write("main.tf", l.config(table(`comment = "Synced"`+"\n"+`location = "file://$DIR/new"`)))
	w.succeeds("apply -auto-approve", "keep their old locations", "1 changed")
	l.wantColumns("t", "id int", "synced string")
	w.succeeds("plan -destroy", "Warning: Table has partitions")
}
