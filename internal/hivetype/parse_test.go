package hivetype_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"terraform-provider-metastore/internal/hivetype"
)

// A recording is what Hive 2.3.10 and Spark 4.1.2 made of one type. testdata/README.md has the fields.
type recording struct {
	Type        string
	HiveDDL     outcome `json:"hive_ddl"`
	SparkParse  outcome `json:"spark_parse"`
	Create      outcome `json:"thrift_create"`
	HiveRead    outcome `json:"hive_read"`
	ReadText    outcome `json:"spark_read_text"`
	ReadParquet outcome `json:"spark_read_parquet"`
}

type outcome struct {
	OK            bool
	Stored        string
	CatalogString string `json:"catalog_string"`
}

func recordings(t testing.TB) []recording {
	t.Helper()
	content, err := os.ReadFile("testdata/types.jsonl")
	if err != nil {
		t.Fatal(err)
	}
	var all []recording
	for line := range bytes.Lines(content) {
		var r recording
		if err := json.Unmarshal(line, &r); err != nil {
			t.Fatal(err)
		}
		all = append(all, r)
	}
	return all
}

// Both engines parse these, and Spark then cannot read the table.
var refusedThoughBothParse = []string{"struct<a:int,a:string>", "struct<a:int,A:string>"}

// One engine, or neither, parses these, but their meaning is certain and both read the canonical form.
var acceptedThoughNotBothParse = map[string]string{
	"long": "bigint", "short": "smallint", "real": "float", "DOUBLE  PRECISION": "double",
	"numeric": "decimal(10,0)", "numeric(12,3)": "decimal(12,3)", "dec": "decimal(10,0)",
	"map<string,long>": "map<string,bigint>", "timestamp_ltz": "timestamp", "void": "void",
	"map<struct<k:int>,string>":     "map<struct<k:int>,string>",
	"struct<$ref:string>":           "struct<$ref:string>",
	"struct<2024:int>":              "struct<2024:int>",
	"struct<date:date,from:string>": "struct<date:date,from:string>",
	"struct<a int,b string>":        "struct<a:int,b:string>",
}

func TestRecordedTypes(t *testing.T) {
	for _, r := range recordings(t) {
		t.Run(fmt.Sprintf("%q", r.Type), func(t *testing.T) {
			want := acceptedThoughNotBothParse[r.Type]
			if r.HiveDDL.OK && r.SparkParse.OK && !slices.Contains(refusedThoughBothParse, r.Type) {
				want = r.HiveDDL.Stored
			}
			got, err := hivetype.Normalize(r.Type)
			if got != want || (err == nil) != (want != "") {
				t.Errorf("Normalize = %q, %v; want %q", got, err, want)
			}
			if got == r.Type && (!r.Create.OK || !r.HiveRead.OK || !r.ReadText.OK || !r.ReadParquet.OK) {
				t.Errorf("it would be sent as it is, though a server refused it or an engine could not read it")
			}
			if err == nil && hivetype.IsMisspelled(r.Type) == r.HiveRead.OK {
				t.Errorf("IsMisspelled = %t, but Hive's read ended with ok = %t", !r.HiveRead.OK, r.HiveRead.OK)
			}
		})
	}
}

func TestErrorsSuggestTheFix(t *testing.T) {
	for text, want := range map[string]string{
		"strng":                          "did you mean string?",
		"array<timestamb>":               "did you mean timestamp?",
		"varchar":                        "varchar needs a length, as in varchar(20); write string",
		"array(varchar)":                 "write array<string>",
		"MAP(VARCHAR, INTEGER)":          "write map<string,int>",
		"struct":                         "as in struct<id:int,name:string>",
		"string collate unicode":         "no collations",
		"bool":                           "write boolean",
		"datetime":                       "write timestamp",
		"int(11)":                        "int takes no size",
		"bigint unsigned":                "no unsigned types",
		"struct<a:int not null>":         "no NULL or NOT NULL",
		"int comment 'x'":                "give it to the column itself",
		"timestamp with local time zone": "write timestamp",
		"uniontype<int,string>":          "Spark cannot read a uniontype",
		"decimal(39,0)":                  "precision is 1 to 38, not 39",
		"decimal(2,10)":                  "scale (10) cannot exceed its precision (2)",
		"decimal(10.2)":                  `decimal(precision,scale) at character 11, found ".2)"`,
		"char(256)":                      "length is 1 to 255",
		"struct<user-agent:string>":      `cannot read a struct field named "user-agent"`,
		"struct<a:int,A:int>":            "two fields named",
		"struct<`a:int>":                 "back-quote is never closed",
		"struct<a:int comment 'x>":       "quote is never closed",
		"array<int":                      `expected ">" to close the array, but the type ends`,
		"":                               "expected a type",
		"frobnicator":                    "The types are boolean",
	} {
		if _, err := hivetype.Parse(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("Parse(%q) = %v; want an error with %q", text, err, want)
		}
	}
}

func TestLimits(t *testing.T) {
	nested := func(depth int) string { return strings.Repeat("array<", depth) + "int" + strings.Repeat(">", depth) }
	if _, err := hivetype.Parse(nested(hivetype.MaxDepth)); err != nil {
		t.Errorf("at the limit: %v", err)
	}
	if _, err := hivetype.Parse(nested(hivetype.MaxDepth + 1)); err == nil || !strings.Contains(err.Error(), "more than 100 levels") {
		t.Errorf("past the depth limit: %v", err)
	}
	if _, err := hivetype.Parse(strings.Repeat(" ", hivetype.MaxBytes) + "int"); err == nil || !strings.Contains(err.Error(), "limit of 1 MiB") {
		t.Errorf("past the size limit: %v", err)
	}
}
