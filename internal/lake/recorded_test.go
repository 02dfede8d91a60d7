package lake_test

import (
	"bytes"
	"encoding/json"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/lake"
	"terraform-provider-metastore/internal/problem"
	"terraform-provider-metastore/internal/remedy"
)

// A recordedCase is a row of testdata/files.jsonl.
type recordedCase struct {
	ID, Format, Spark35, Spark41, Note string
	Columns                            [][2]string
	AvroSchema                         string `json:"avro_schema"`
}

// recordedCases returns the cases, and the location that has a directory for each.
func recordedCases(t *testing.T) (cases []recordedCase, root string) {
	t.Helper()
	for line := range bytes.Lines(must(os.ReadFile("testdata/files.jsonl"))) {
		cases = append(cases, recordedCase{})
		if err := json.Unmarshal(line, &cases[len(cases)-1]); err != nil {
			t.Fatal(err)
		}
	}
	root = t.TempDir()
	if err := os.CopyFS(root, must(recordedFiles())); err != nil {
		t.Fatal(err)
	}
	return cases, "file:" + root + "/"
}

func (c recordedCase) table(root string) catalog.Table {
	table := newTable(root+c.ID, c.Format, "", "")
	for _, column := range c.Columns {
		table.Columns = append(table.Columns, catalog.Column{Name: column[0], Type: column[1]})
	}
	table.Parameters = map[string]string{"avro.schema.literal": c.AvroSchema}
	return table
}

const (
	nothing  = "nothing"
	warning  = "a warning"
	oldSpark = "a warning of Spark 3.5"
	refusal  = "an error"
)

// byValuesOrIntent are the cases whose finding does not follow from Spark's answer alone.
var byValuesOrIntent = []struct{ want, why, ids string }{
	{nothing, "a column that a file lacks is normal, and a footer does not tell it from a renamed one",
		`column_missing|column_renamed|col0_names_(more_declared|in_part)|_as_(array_)?struct_(x_int_y_int_z|z|x_int_z)_int`},
	{nothing, "columns without names cannot be seen to be out of order", `orc_col0_names_reordered`},
	{warning, "the struct may have been replaced on purpose", `_as_struct_p_int_q_int`},
	{warning, "only values that do not fit suffer",
		`parquet_u?int(8|16|32)(_no_dictionary)?_as_(tiny|small)int|(orc|avro)_int(32|64)_as_(float|double)|` +
			`orc_(int\d+|float|double|decimal_9_2|array_bigint)_as_((tiny|small|big)?int|float|boolean|decimal_[59]_\d|array_int)$|` +
			`avro_decimal_9_2_as_decimal|orc_string(_of_dates)?_as_(int|timestamp)|orc_timestamp_as_date`},
	{warning, "it is right if the numbers are times", `(parquet|avro)_int32_as_date|(orc|avro)_int64_small_values_as_timestamp`},
	{warning, "no declared type does better", `(nanos_(utc|ntz)|time_micros|avro_(local_)?timestamp_micros|orc_spark_timestamp_ntz)_as_bigint`},
}

// rightByLuck are the cases that Spark read right only for the values that their files happen to hold.
var rightByLuck = regexp.MustCompile(`_small_values_as_|orc_string_of_|orc_(float|double)_as_decimal`)

func (c recordedCase) wantedFinding() string {
	switch {
	case c.Spark41 == "error":
		return refusal
	case c.Spark41 == "right" && c.Spark35 == "error":
		return oldSpark
	case c.Spark41 == "right" && rightByLuck.MatchString(c.ID):
		return warning
	case c.Spark41 == "right":
		return nothing
	}
	for _, exception := range byValuesOrIntent {
		if regexp.MustCompile(exception.ids).MatchString(c.ID) {
			return exception.want
		}
	}
	return refusal
}

func findingOf(ps problem.List) string {
	switch {
	case ps.HasError():
		return refusal
	case slices.ContainsFunc(ps, func(p problem.Problem) bool { return strings.Contains(p.Detail, "Spark 3.5") }):
		return oldSpark
	case len(ps) > 0:
		return warning
	}
	return nothing
}

func TestCheckAgreesWithSpark(t *testing.T) {
	cases, root := recordedCases(t)
	if len(cases) != 523 {
		t.Fatalf("there are %d cases", len(cases))
	}
	for _, c := range cases {
		t.Run(c.ID, func(t *testing.T) {
			table := c.table(root)
			ps := lake.Check(t.Context(), localFiles, table)
			if got, want := findingOf(ps), c.wantedFinding(); got != want {
				t.Fatalf("got %s, want %s. Spark 3.5: %s, 4.1: %s; %s\n%+v", got, want, c.Spark35, c.Spark41, c.Note, ps)
			}
			if len(ps) != 1 || len(table.Columns) != 1 {
				return
			}
			if advice, given := ps[0].Remedy.(remedy.UseType); given {
				table.Columns[0].Type = advice.Type
				if after := lake.Check(t.Context(), localFiles, table); after.HasError() {
					t.Errorf("after following %+v: %+v", advice, after)
				}
			}
		})
	}
}

func TestInferredTablesAreValidAndReadTheirFiles(t *testing.T) {
	unreadable := regexp.MustCompile(`instant|_by_case_|textfile_files|subdirectory|notes_txt|avro_beside_part_1|union_null_int_string`)
	cases, root := recordedCases(t)
	for _, c := range cases {
		if unreadable.MatchString(c.ID) {
			continue
		}
		inferred, ps := lake.Infer(t.Context(), localFiles, root+c.ID)
		table := inferred.Table(root + c.ID)
		table.Database, table.Name, table.Type = "lake", "files", catalog.ExternalTable
		if ps = slices.Concat(ps, table.Validate(), lake.Check(t.Context(), localFiles, table)); ps.HasError() || len(table.Columns) == 0 {
			t.Errorf("%s gives %+v: %+v", c.ID, inferred, ps)
		}
	}
}
