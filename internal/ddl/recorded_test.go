package ddl

import (
	"encoding/json"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"pgregory.net/rapid"

	"terraform-provider-metastore/internal/catalog"
)

// A recording is a statement with the tables that Hive 2.3.10 and Spark 4.1.2 made of it.
type recording struct {
	Name  string
	DDL   string
	Hive  *recordedTable `json:"hive_table"`
	Spark *recordedTable `json:"table"`
}

type recordedTable struct {
	Database, Name, Location, Serde string
	Columns                         []catalog.Column
	Parameters                      map[string]string
	PartitionKeys                   []catalog.Column  `json:"partition_keys"`
	InputFormat                     string            `json:"input_format"`
	OutputFormat                    string            `json:"output_format"`
	SerdeParameters                 map[string]string `json:"serde_parameters"`
	SkewedColumns                   []string          `json:"skewed_columns"`
	SkewedValues                    [][]string        `json:"skewed_values"`
	StoredAsDirectories             bool              `json:"stored_as_directories"`
}

// recordedRefusals holds our errors for the statements that both engines refuse.
var recordedRefusals = map[string]string{
	"partition_repeats_column": `partition key repeats a column: "dt"`,
	"trailing_comma":           "a comma follows the last item of the list; remove it",
}

func recordings(t testing.TB) []recording {
	t.Helper()
	content, err := os.ReadFile("testdata/ddl.jsonl")
	if err != nil {
		t.Fatal(err)
	}
	var all []recording
	for line := range strings.Lines(string(content)) {
		var r recording
		if err := json.Unmarshal([]byte(line), &r); err != nil {
			t.Fatal(err)
		}
		all = append(all, r)
	}
	return all
}

// want returns Hive's table, or Spark's if only Spark ran the statement, with Parse's documented
// differences: it is external, the server picks a missing location, Hudi's sync time is left out,
// and both Hives get their delimiter key.
func (r recording) want() catalog.Table {
	stored := r.Hive
	if stored == nil {
		stored = r.Spark
	}
	table := catalog.Table{
		Database: stored.Database, Name: stored.Name, Type: catalog.ExternalTable,
		Comment: stored.Parameters["comment"], Columns: stored.Columns, PartitionKeys: stored.PartitionKeys,
		Storage:    catalog.Storage{Serde: stored.Serde, InputFormat: stored.InputFormat, OutputFormat: stored.OutputFormat},
		Parameters: map[string]string{}, SerdeParameters: map[string]string{},
	}
	if r.Name != "managed_defaults" {
		table.Location = stored.Location
	}
	for key, value := range stored.Parameters {
		if key != "EXTERNAL" && key != "comment" && key != "last_commit_time_sync" {
			table.Parameters[key] = value
		}
	}
	for key, value := range stored.SerdeParameters {
		table.SerdeParameters[key] = value
		table.SerdeParameters[strings.Replace(key, "colelction", "collection", 1)] = value
	}
	if r.Name == "spark_using_parquet" { // The recording lacks Spark's parameters, which hold the source and the case of names.
		table.Parameters[catalog.SparkProviderParameter] = "parquet"
		table.Columns[0].Name = "basketId"
	}
	if len(stored.SkewedColumns) > 0 {
		table.Skew = &catalog.Skew{Columns: stored.SkewedColumns, Values: stored.SkewedValues, StoredAsDirectories: stored.StoredAsDirectories}
	}
	return table
}

func assertParses(t rapid.TB, text string, want ...catalog.Table) {
	t.Helper()
	got, err := Parse(text)
	if err != nil {
		t.Fatalf("%v\n%s", err, text)
	}
	if diff := cmp.Diff(want, got, cmpopts.EquateEmpty()); diff != "" {
		t.Fatalf("tables (-want +got):\n%s\n%s", diff, text)
	}
}

func assertRefuses(t *testing.T, text, want string) {
	t.Helper()
	if _, err := Parse(text); err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("%.200s\n got: %v\nwant: %s", text, err, want)
	}
}

// outsideQuotes applies change to the parts of a statement that are neither quoted nor names whose case is kept.
func outsideQuotes(change func(string) string) func(string) string {
	parts := regexp.MustCompile(quotedRunPattern.String() + "|`[^`]*`|basketId|\\bdt\\b|total|/\\*.*?\\*/|(?i:struct)<[^>]*>|(\\w+|.|\\n)")
	return func(text string) string {
		return parts.ReplaceAllStringFunc(text, func(part string) string {
			if parts.FindStringSubmatch(part)[1] == "" {
				return part
			}
			return change(part)
		})
	}
}

var savedForms = map[string]func(string) string{
	"as recorded":       func(text string) string { return text },
	"CRLF":              strings.NewReplacer("\n", "\r\n").Replace,
	"CR":                strings.NewReplacer("\n", "\r").Replace,
	"byte order mark":   func(text string) string { return "\ufeff" + text },
	"semicolons":        func(text string) string { return "\n\n" + text + " ;;\n\n" },
	"header and footer": func(text string) string { return "-- it's; here\nSET a=b/*;\n" + text + "\n-- end" },
	"upper case":        outsideQuotes(strings.ToUpper),
	"lower case":        outsideQuotes(strings.ToLower),
	"tabs":              outsideQuotes(strings.NewReplacer(" ", "\t").Replace),
	"no-break spaces":   outsideQuotes(strings.NewReplacer(" ", "\u00a0").Replace),
	"one line":          outsideQuotes(strings.NewReplacer("\n", " ").Replace),
	"comments":          outsideQuotes(strings.NewReplacer(" ", " /* ', */ ", ",", ", -- (it's\n").Replace),
}

func TestRecordedStatements(t *testing.T) {
	for _, r := range recordings(t) {
		for form, save := range savedForms {
			t.Run(r.Name+"/"+form, func(t *testing.T) {
				if r.Hive == nil && r.Spark == nil {
					assertRefuses(t, save(r.DDL), recordedRefusals[r.Name])
					return
				}
				assertParses(t, save(r.DDL), r.want())
			})
		}
	}
}

func TestRecordedStatementsInOneScript(t *testing.T) {
	var statements []string
	var want []catalog.Table
	for _, r := range recordings(t) {
		if recordedRefusals[r.Name] == "" {
			statements = append(statements, r.DDL)
			want = append(want, r.want())
		}
	}
	assertParses(t, strings.Join(statements, ";\n"), want...)
	assertParses(t, strings.Join(statements, "\n"), want...)
}

// FuzzParse checks that an error has a place, and that whatever parses survives a round trip.
func FuzzParse(f *testing.F) {
	for _, r := range recordings(f) {
		f.Add(r.DDL)
	}
	placed := regexp.MustCompile(`^line [1-9]\d*, column [1-9]\d*: |not UTF-8`)
	f.Add(beelineSession)
	f.Add(sparkTableSeenFromHive)
	f.Add("use a; create table t (a int, b int) using hive options (fileFormat 'orc') clustered by (a) sorted by (b desc) into 2 buckets")
	f.Fuzz(func(t *testing.T, text string) {
		tables, err := Parse(text)
		if err != nil && !placed.MatchString(err.Error()) {
			t.Fatalf("the error has no place: %v", err)
		}
		for _, table := range tables {
			again, err := Parse(Render(table))
			if err != nil || len(again) != 1 || Render(again[0]) != Render(table) {
				t.Fatalf("%s\nparses to %+v, %v", Render(table), again, err)
			}
		}
	})
}

func FuzzAvroColumns(f *testing.F) {
	f.Add(avroSchema)
	f.Fuzz(func(t *testing.T, literal string) {
		if columns, err := avroColumns(literal); (err == nil) == (len(columns) == 0) {
			t.Fatalf("columns %v with error %v", columns, err)
		}
	})
}
