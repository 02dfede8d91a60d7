package command

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"terraform-provider-metastore/internal/textcheck/secrettest"
)

// inFolderWith moves the test into a new folder with these files.
func inFolderWith(t *testing.T, files map[string]string) {
	t.Chdir(t.TempDir())
	for name, text := range files {
		if err := os.MkdirAll(filepath.Dir(name), 0o750); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(name, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
}

func checkAsJSON(t *testing.T, args ...string) (result checkResult) {
	t.Helper()
	got := runCommand(t.Context(), append([]string{"check", "-format", "json"}, args...)...)
	if err := json.Unmarshal([]byte(got.stdout), &result); err != nil || result.Findings == nil {
		t.Fatalf("%v: %+v", err, got)
	}
	if got.status != min(result.Errors, StatusFailed) {
		t.Errorf("status %d with %d errors", got.status, result.Errors)
	}
	return result
}

func (r checkResult) briefly() string {
	var each []string
	for _, f := range r.Findings {
		each = append(each, f.Severity+" "+f.Check)
	}
	return strings.Join(slices.Compact(each), ", ")
}

const (
	orcTable = "CREATE EXTERNAL TABLE sales.t (a int) STORED AS ORC"
	csvTable = "CREATE EXTERNAL TABLE sales.t (a int) ROW FORMAT SERDE 'org.apache.hadoop.hive.serde2.OpenCSVSerde' STORED AS TEXTFILE"
)

func TestEachOptionOfCheckChangesWhatItFinds(t *testing.T) {
	longComment := "CREATE EXTERNAL TABLE sales.t (a int COMMENT '" + strings.Repeat("x", 300) + "') STORED AS ORC"
	namesMetadata := "CREATE TABLE sales.t (a int) USING iceberg LOCATION 'file:/lake/t' TBLPROPERTIES ('metadata_location' = 'file:/lake/u/1.metadata.json')"
	for _, c := range []struct{ options, sql, without, with string }{
		{"-var env=dev", "CREATE DATABASE ${env}_sales", "error invalid_sql", ""},
		{"-file-var 1.sql:env=dev", "CREATE DATABASE ${env}_sales", "error invalid_sql", ""},
		{"-write-only-vars pw", orcTable + " TBLPROPERTIES ('password' = '${pw}')", "error invalid_sql", ""},
		{"-database sales", orcTable + "; ALTER TABLE t ADD COLUMNS (b int)", "error needs_engine", ""},
		{"-databases web", orcTable, "", "error outside_databases"},
		{"-register-existing *", namesMetadata, "error iceberg_other_metadata", ""},
		{"-dialect spark", "CREATE EXTERNAL TABLE sales.t (a int) LOCATION '/t'", "error dialect", ""},
		{"-skip-unsupported", orcTable + "; CREATE TABLE sales.u AS SELECT 1", "error needs_engine", "warning needs_engine"},
		{"-sync-partitions sales.*", orcTable, "", "warning sync_idle"},
		{"-warn-only typed_csv:sales.t", csvTable, "error typed_csv", "warning typed_csv"},
		{"-warn-only typed_csv:sales.u", csvTable, "error typed_csv", "error typed_csv"},
		{"-engines spark3", "CREATE EXTERNAL TABLE sales.t (a int) LOCATION '/t'", "error dialect", ""},
		{"-trino-catalogs lake", "-- dialect: trino\nCREATE TABLE sales.t (a int) WITH (format = 'ORC'); CREATE VIEW sales.v AS SELECT a FROM lake.sales.t", "error invalid_sql", ""},
		{"-hive 3.1", longComment, "", "error comment_length"},
		{"-hive 4.0.1", longComment, "", ""},
		{"-glue", "CREATE DATABASE `my-db`", "error object_name", ""},
		{"-glue", "CREATE EXTERNAL TABLE sales.t (a int NOT NULL) STORED AS ORC LOCATION 's3://lake/t'", "", "error constraint_not_stored"},
	} {
		t.Run(c.options, func(t *testing.T) {
			inFolderWith(t, map[string]string{"sql/1.sql": c.sql})
			without, with := checkAsJSON(t, "sql"), checkAsJSON(t, append([]string{"sql"}, strings.Fields(c.options)...)...)
			if without.briefly() != c.without || with.briefly() != c.with {
				t.Errorf("without: %+v\nwith: %+v", without, with)
			}
		})
	}
}

func TestCheckTakesPathsAsPeopleGiveThem(t *testing.T) {
	inFolderWith(t, map[string]string{
		"sql/t.sql":      orcTable,
		"more sql/v.hql": "\ufeff-- a view\r\nCREATE VIEW sales.v AS\r\n  SELECT b FROM sales.t;\r\n",
	})
	absolute, err := filepath.Abs("more sql")
	if err != nil {
		t.Fatal(err)
	}
	for _, paths := range [][]string{{"."}, {"./sql/", "more sql/"}, {"more sql/v.hql", "sql/t.sql"}, {"sql", "sql/t.sql", absolute}} {
		got := runCommand(t.Context(), append([]string{"check"}, paths...)...)
		if got.status != StatusFailed || strings.Count(got.stdout, "\n") != 1 || !strings.Contains(got.stdout, "more sql/v.hql:3:10: error: ") ||
			got.stderr != "Found 1 error and 0 warnings.\n" {
			t.Errorf("%q: %+v", paths, got)
		}
	}
	got := runCommand(t.Context(), "check", "sql", "nowhere")
	if got.status != StatusFailed || !strings.Contains(got.stdout, "nowhere") || strings.Contains(got.stdout, "Terraform") {
		t.Errorf("a missing folder: %+v", got)
	}
}

func TestCheckPassesWhatOnlyAMetastoreCanJudge(t *testing.T) {
	for sql, want := range map[string]string{
		"CREATE VIEW sales.v AS SELECT a FROM web.clicks":                                             "",
		"CREATE VIEW sales.v AS SELECT a FROM sales.tripz":                                            "warning view_unchecked",
		"CREATE VIEW sales.v AS SELECT CAST(web.shout(a) AS string) AS loud FROM sales.t":             "",
		"CREATE VIEW sales.v AS SELECT CAST(sales.shoutt(a) AS string) AS loud FROM sales.t":          "warning view_unchecked",
		"CREATE EXTERNAL TABLE u (a int, FOREIGN KEY (a) REFERENCES web.p (a) DISABLE) STORED AS ORC": "",
	} {
		inFolderWith(t, map[string]string{"1.sql": orcTable + ";\n" + sql})
		if got := checkAsJSON(t, "1.sql"); got.briefly() != want {
			t.Errorf("%s: %+v", sql, got)
		}
	}
}

func TestCheckFindsWhatEveryMetastoreWouldRefuse(t *testing.T) {
	const (
		database = "CREATE DATABASE sales LOCATION 'file:/lake/sales';\n"
		iceberg  = "CREATE TABLE sales.i (a int) USING iceberg"
	)
	for sql, want := range map[string]string{
		database + orcTable + "; " + iceberg:                                                                                "",
		database + orcTable + " LOCATION 'file:/lake/sales/i'; " + iceberg:                                                  "error shared_directory",
		database + iceberg + " LOCATION 'file:/lake/sales/t'; " + orcTable:                                                  "error shared_directory",
		strings.Replace(csvTable, "ROW", "PARTITIONED BY (n int) ROW", 1) + "; ALTER TABLE sales.t ADD PARTITION (n = 'x')": "error typed_csv, error partition_value",
	} {
		inFolderWith(t, map[string]string{"1.sql": sql})
		if got := checkAsJSON(t, "1.sql"); got.briefly() != want {
			t.Errorf("%s: %+v", sql, got)
		}
	}
}

func TestEachSentenceOfAFindingHasOneStop(t *testing.T) {
	inFolderWith(t, map[string]string{"1.sql": "CREATE EXTERNAL TABLE t (a integr) STORED AS ORC; INSERT INTO t VALUES (1); CREATE TABEL u"})
	got := runCommand(t.Context(), "check", "1.sql").stdout
	for _, want := range []string{"int? Check: ", "there. To skip", `"TABEL". Check: `} {
		if !strings.Contains(got, want) {
			t.Errorf("no %q in\n%s", want, got)
		}
	}
}

func TestCheckListsMoreWarningsThanAPlanShows(t *testing.T) {
	var sql strings.Builder
	for i := range 70 {
		sql.WriteString(strings.Replace(csvTable, "sales.t", "sales.t"+strings.Repeat("x", i), 1) + ";\n")
	}
	inFolderWith(t, map[string]string{"1.sql": sql.String()})
	if got := checkAsJSON(t, "-warn-only", "typed_csv", "1.sql"); got.Warnings != 70 || got.Findings[69].Line != 70 {
		t.Errorf("got %d warnings", got.Warnings)
	}
}

func TestCheckRefusesAWrongCommandLine(t *testing.T) {
	for line, want := range map[string]string{
		"":                           "at least one file",
		"sql -format xml":            "text, json or github",
		"sql -dialect mysql":         "-dialect takes",
		"sql -engines flink":         `"flink" is not one of`,
		"sql -hive 4":                "not a release",
		"sql -hive 3 -glue":          "either",
		"sql -var env":               "-var env=prod",
		"sql -file-var env=dev":      "a path, a name and a value",
		"sql -warn-only invalid_sql": "-warn-only: ",
		"sql -databases a.b":         "-databases: ",
	} {
		if got := runCommand(t.Context(), strings.Fields("check "+line)...); got.status != StatusUsage || got.stdout != "" || !strings.Contains(got.stderr, want) {
			t.Errorf("%s: %+v", line, got)
		}
	}
}

func TestAnInterruptedCheckGivesNoVerdict(t *testing.T) {
	inFolderWith(t, map[string]string{"1.sql": orcTable})
	ctx, interrupt := context.WithCancel(t.Context())
	interrupt()
	if got, want := runCommand(ctx, "check", "1.sql"), (outcome{StatusInterrupted, "", "metastore check: interrupted\n"}); got != want {
		t.Errorf("got %+v", got)
	}
}

func TestAFindingIsOneLineWhateverItQuotes(t *testing.T) {
	inFolderWith(t, map[string]string{"lake/sql/keep": ""})
	root, err := os.Getwd()
	if err != nil {
		t.Fatal(err)
	}
	t.Setenv("GITHUB_WORKSPACE", root)
	t.Chdir("lake")
	f := finding{File: "./sql/a,b:100%.sql", Line: 2, Column: 3, Severity: "error", Title: "One, two: three", Message: "50%0A\r\n\n::notice::\x1b[2J"}
	want := `::error file=lake/sql/a%2Cb%3A100%25.sql,line=2,col=3,title=One%2C two%3A three::./sql/a,b:100%25.sql:2:3: 50%250A%0D%0A%0A::notice::\x1b[2J
./sql/a,b:100%.sql:2:3: error: One, two: three: 50%0A\r ::notice::\x1b[2J
`
	var got strings.Builder
	for _, format := range []string{"github", "text"} {
		if err := findingFormats[format](&got, checkResult{Findings: []finding{f}}); err != nil {
			t.Fatal(err)
		}
	}
	if got.String() != want {
		t.Errorf("got\n%swant\n%s", &got, want)
	}
}

func TestCheckPrintsNoSecret(t *testing.T) {
	secrets := secrettest.Settings()
	maps.Copy(secrets, secrettest.Texts())
	for name, secret := range secrets {
		property := fmt.Sprintf("TBLPROPERTIES ('%s' = '%s')", name, secret)
		scripts := []string{orcTable + " " + property, orcTable + " LOCATION '${given}' STORED '${given}'"}
		if _, isKnownByForm := secrettest.Texts()[name]; isKnownByForm {
			scripts = append(scripts, orcTable+" LOCATION '"+secret+"' "+property, orcTable+" '"+secret+"'", "CREATE ${given}",
				"CREATE VIEW v AS SELECT 1 AS '"+secret+"'")
		}
		for _, sql := range scripts {
			inFolderWith(t, map[string]string{"1.sql": sql})
			got := runCommand(t.Context(), "check", "-format", "json", "-var", "given="+secret, "1.sql")
			if leak := secrettest.Leak(got.stdout + got.stderr); leak != "" || got.status != StatusFailed {
				t.Errorf("%s: status %d, %s", sql, got.status, leak)
			}
		}
	}
}
