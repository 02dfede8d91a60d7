package lake_test

import (
	"context"
	"fmt"
	"io/fs"
	"iter"
	"maps"
	"slices"
	"testing"
	"time"

	"github.com/parquet-go/parquet-go"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/lake"
	"terraform-provider-metastore/internal/storage"
)

// Files whose one column is c.
const (
	ints    = "<parquet_int32_as_int"
	longs   = "<parquet_int64_as_bigint"
	words   = "<parquet_string_as_string"
	orcInts = "<orc_int32_as_int"
)

// days gives many partitions, whose first and last hold other files than the rest.
func days(first, rest, last string) []string {
	paths := []string{"year=2025/day=1/f" + first, "year=2026/day=100/f" + last}
	for day := 2; day < 100; day++ {
		paths = append(paths, fmt.Sprintf("year=2025/day=%d/f%s", day, rest), fmt.Sprintf("YEAR=2026/day=%d/f%s", day, rest))
	}
	return paths
}

func TestCheck(t *testing.T) {
	const byDay = "year int, day int"
	for name, c := range map[string]struct {
		files                 []string
		format, columns, keys string
		want                  []string
	}{
		"nothing yet":    {nil, "parquet", "c int", byDay, nil},
		"a later column": {days(ints, ints, ints), "parquet", "c int, added string", byDay, nil},
		"wrong type": {[]string{"f" + words}, "parquet", "added int, C int", "",
			[]string{`error|columns[1].type|/f stores C as string. Read as int, the query fails in Spark 3.5, Spark 4 and Trino. Write type = "string".`}},
		"the oldest partition": {days(ints, longs, longs), "parquet", "c bigint", byDay,
			[]string{"error|columns[0].type|year=2025/day=1/f|fails in Spark 3.5.|1 of the 8 files|Write such files again"}},
		"the newest partition": {days(ints, ints, longs), "parquet", "c int", byDay,
			[]string{"error|columns[0].type|year=2026/day=100/f|No single type reads all"}},
		"files that disagree": {days(ints, ints, words), "parquet", "c int", byDay, []string{"error|columns[0].type|No single type reads all"}},
		"inside a struct": {[]string{"f<parquet_struct_x_int_y_int_as_string"}, "parquet", "c struct<y:string>", "",
			[]string{`error|columns[0].type|stores c.y as int|Write type = "struct<x:int,y:int>".`}},
		"a near miss":           {[]string{"f<parquet_upper_case_in_file"}, "parquet", "a_a int, s string", "", []string{`error|columns[0].name|The files have "Aa"`}},
		"a malformed type":      {[]string{"f" + ints}, "parquet", "c nonsense", "", nil},
		"wrong format":          {days(orcInts, orcInts, orcInts), "parquet", "c int", byDay, []string{`error|format|Write format = "orc".`}},
		"one foreign file":      {days(ints, ints, orcInts), "parquet", "c int", byDay, []string{"error|location|day=100/f is in ORC|Move the file away"}},
		"nested text":           {[]string{"2026/f"}, "json", "c int", "", []string{`error|location|holds "2026"|fails the query in Spark`}},
		"files far down":        {[]string{"2026/01/31/f" + ints}, "parquet", "c int", "", []string{`error|location|holds "2026"|not read`}},
		"an empty subdirectory": {[]string{"2026/01/", "f" + ints}, "parquet", "c int", "", nil},
		"Delta":                 {[]string{"f" + ints, "_delta_log/0.json"}, "parquet", "c int", "", []string{"error|location|in Delta"}},
		"Hudi":                  {[]string{"n=1/f" + ints, ".hoodie/hoodie.properties"}, "parquet", "c int", "n int", []string{"error|location|in Hudi"}},
		"lost digits":           {[]string{"f<orc_decimal_9_2_as_bigint"}, "orc", "c int", "", []string{`error|columns[0].type|loses digits|"decimal(9,2)"`}},
		"ORC out of order": {[]string{"f<orc_same_columns"}, "orc", "b int, a int", "",
			[]string{`error|columns[0].type|"a" at the position of b|in Trino.`, "error|columns[1].type"}},
		"ORC with another in its position": {[]string{"f<orc_same_columns"}, "orc", "a int, z int", "",
			[]string{`error|columns[1].type|"b" at the position of z|in Trino.`}},
		"ORC named like its positions": {[]string{"f<orc_col0_names"}, "orc", "col0 int, col1 int, col2 string", "", nil},
		"text stays text":              {[]string{"f"}, "csv", "c int", "", nil},
		"keys out of order":            {days(ints, ints, ints), "parquet", "c int", "day int, year int", []string{"warning|partition_keys[0]|day=<int>|year=2025"}},
		"a key too few":                {days(ints, ints, ints), "parquet", "c int", "year int", []string{`error|partition_keys|Add day to the partition keys`}},
		"an old copy beside the data": {[]string{"f" + ints, "old/f" + ints, "_temporary/0/f"}, "parquet", "c int", "",
			[]string{`warning|location|holds "old"`}},
	} {
		t.Run(name, func(t *testing.T) {
			wantProblems(t, checker.Check(t.Context(), newTable(newLake(t, c.files...), c.format, c.columns, c.keys)), c.want...)
		})
	}
}

func TestALogIsFoundBeyondTheListedFiles(t *testing.T) {
	paths := []string{"_delta_log/0.json"}
	for i := range 1001 {
		paths = append(paths, fmt.Sprint(i, ints))
	}
	wantProblems(t, lake.Checker{Files: filesFirst{localFiles}}.Check(t.Context(), newTable(newLake(t, paths...), "parquet", "c int", "")), "error|location|in Delta")
}

// filesFirst lists directories last, as S3 does with one whose name sorts last.
type filesFirst struct{ storage.Reader }

func (r filesFirst) List(ctx context.Context, directory string) iter.Seq2[storage.Entry, error] {
	return func(yield func(storage.Entry, error) bool) {
		for _, directories := range []bool{false, true} {
			for entry, err := range r.Reader.List(ctx, directory) {
				if entry.Dir == directories && !yield(entry, err) {
					return
				}
			}
		}
	}
}

func TestOneAvroSchemaIsInferredForAllFiles(t *testing.T) {
	_, root := recordedCases(t)
	got, ps := checker.Infer(t.Context(), root+"avro_literal_of_two_schemas")
	wantProblems(t, append(ps, checker.Check(t.Context(), got.Table(root+"avro_literal_of_two_schemas"))...))
	if !slices.Equal(got.Columns, columns("id int, state string, coupon string, shop string")) {
		t.Errorf("got %+v", got)
	}
}

func TestAColumnWithAColonIsInferred(t *testing.T) {
	type row struct {
		Team string `parquet:"user:team"`
	}
	root := t.TempDir()
	if err := parquet.WriteFile(root+"/f", []row{{"maps"}}); err != nil {
		t.Fatal(err)
	}
	got, ps := checker.Infer(t.Context(), "file:"+root)
	if wantProblems(t, ps); !slices.Equal(got.Columns, columns("user:team string")) {
		t.Errorf("got %+v", got)
	}
}

func TestCheckIsBoundedAndFindsAStrayFile(t *testing.T) {
	paths := days(ints, ints, ints)
	for i := range 50 {
		paths = append(paths, fmt.Sprintf("year=2025/day=1/part-%d%s", i, ints))
	}
	files := &watched{Reader: localFiles}
	table := newTable(newLake(t, slices.Insert(paths, len(paths)-20, "year=2025/day=1/notes.txt")...), "parquet", "c int", "year int, day int")
	wantProblems(t, lake.Checker{Files: files}.Check(t.Context(), table), "error|location|notes.txt is not in Parquet")
	if len(files.listed) > 1+2*lake.SampledDirectories || len(files.read) > lake.SampledFiles {
		t.Errorf("listed %d directories and read %d ranges", len(files.listed), len(files.read))
	}
}

func TestCheckLooksFurtherIfTheSampledPartitionsAreEmpty(t *testing.T) {
	paths := []string{"n=2/f" + words}
	for n := range 40 {
		paths = append(paths, fmt.Sprintf("n=%d/", n))
	}
	wantProblems(t, checker.Check(t.Context(), newTable(newLake(t, paths...), "parquet", "c int", "n int")), "error|columns[0].type")
}

func TestCheckWhenTheStorageFails(t *testing.T) {
	table := newTable(newLake(t, "n=1/f"+words), "parquet", "c int", "n int")
	wantProblems(t, lake.Checker{Files: failing("n=1", fs.ErrPermission)}.Check(t.Context(), table), "error|location|n=1: permission denied")
	wantProblems(t, lake.Checker{Files: failing("/f", fs.ErrPermission)}.Check(t.Context(), table), "error|location|/f: permission denied")
	wantProblems(t, lake.Checker{Files: failing("/f", fs.ErrNotExist)}.Check(t.Context(), table))

	cutShort(t, table.Location+"/n=1/f", 2*time.Hour)
	wantProblems(t, checker.Check(t.Context(), table), "error|location|n=1/f is damaged or incomplete")
	table.Location += "/n=1/f"
	wantProblems(t, checker.Check(t.Context(), table), "warning|location|a file, not a directory")
	table.Location = "gs://bucket/table"
	wantProblems(t, checker.Check(t.Context(), table), "warning|location|gs://bucket/table: not checked")
}

func TestCheckDirectories(t *testing.T) {
	root := newLake(t, "2025/f"+ints, "2026/f"+words)
	table := newTable(root, "parquet", "c int", "year int")
	wantProblems(t, checker.CheckDirectories(t.Context(), table, []string{root + "/2024", root + "/2025", root + "/2026"}),
		"error|columns[0].type|2026/f")
}

func TestCheckReadsTheAvroSchemaAtItsURL(t *testing.T) {
	root := newLake(t, "f<avro_literal_upper_case_name")
	schema := `{"type": "record", "name": "row", "fields": [{"name": "Cc", "type": "long"}]}`
	if err := localFiles.Creator().Create(t.Context(), root+"/_schema.avsc", []byte(schema)); err != nil {
		t.Fatal(err)
	}
	table := newTable(root, "avro", "cc bigint", "")
	wantProblems(t, checker.Check(t.Context(), table), "error|columns[0].type|avro.schema.literal")
	table.SerdeParameters = map[string]string{"avro.schema.url": root + "/_schema.avsc"}
	wantProblems(t, checker.Check(t.Context(), table))
}

func TestTablesThatAreMoreThanTheirFilesAreNotChecked(t *testing.T) {
	for name, value := range map[string]string{"transactional": "true", "table_type": "ICEBERG", catalog.SparkProviderParameter: "avro"} {
		table := newTable(newLake(t, "f"), "orc", "c int", "")
		table.Parameters = map[string]string{name: value}
		wantProblems(t, checker.Check(t.Context(), table))
	}
}

func TestInfer(t *testing.T) {
	for name, c := range map[string]struct {
		files                 []string
		format, columns, keys string
		want                  []string
	}{
		"widened": {days(ints, ints, longs), "parquet", "c bigint", "year int, day int", []string{"warning|location|Spark 3.5"}},
		"merged":  {[]string{"a" + ints, "b<parquet_upper_case_in_file"}, "parquet", "c int, aa int, bb int, s string", "", nil},
		"types of keys": {
			[]string{"d=2026-01-31/n=9999999999/at=10%3A00/f" + orcInts, "d=__HIVE_DEFAULT_PARTITION__/n=01/at=7/f" + orcInts, "_tmp.d=1/", "old/f"},
			"orc", "c int", "d date, n bigint, at string", []string{`warning|location|"01" without the zero`}},
		"a padded code":              {[]string{"zip=00501/month=03/f" + ints, "zip=94110/month=12/f" + ints}, "parquet", "c int", "zip string, month int", nil},
		"ORC with and without names": {[]string{"d=1/f<orc_col0_names", "d=2/f<orc_same_columns", "d=3/f<orc_col0_names"}, "orc", "a int, b int, s string", "d int", nil},
		"ORC with more columns than names": {[]string{"d=1/f<orc_col0_names", "d=2/f" + orcInts}, "orc", "c int, _col1 int, _col2 string", "d int",
			[]string{"warning|location|by their position"}},
		"a variant": {[]string{"f<parquet_undeclared_variant_column"}, "parquet", "a int", "",
			[]string{`warning|location|type of "b"`, "warning|location|type variant|fails in Spark 3.5."}},
		"a map without values":        {[]string{"f<parquet_undeclared_keys_only_map_column"}, "parquet", "a int", "", []string{`warning|location|type of "b"`}},
		"an interval":                 {[]string{"f<parquet_spark_day_interval_as_bigint"}, "parquet", "c bigint", "", []string{"warning|location|as interval"}},
		"a key that the files repeat": {[]string{"S=x/f<avro_same_columns"}, "avro", "a int, b int", "s string", nil},
		"text":                        {[]string{"n=1/f"}, "", "", "n int", []string{"warning|location|not a Parquet, ORC or Avro file"}},
		"Delta":                       {[]string{"f" + ints, "_delta_log/0.json"}, "parquet", "c int", "", []string{"warning|location|in Delta"}},
		"nothing":                     {[]string{"_SUCCESS", "trips/f" + ints}, "", "", "", []string{`error|location|No data file|holds "trips"`}},
	} {
		t.Run(name, func(t *testing.T) {
			got, ps := checker.Infer(t.Context(), newLake(t, c.files...))
			wantProblems(t, ps, c.want...)
			if got.Format != c.format || !slices.Equal(got.Columns, columns(c.columns)) || !slices.Equal(got.PartitionKeys, columns(c.keys)) || got.Parameters != nil {
				t.Errorf("got %+v", got)
			}
		})
	}

	got, ps := checker.Infer(t.Context(), newLake(t, "f<avro_upper_case_in_file"))
	if wantProblems(t, ps); !slices.Equal(slices.Collect(maps.Keys(got.Parameters)), []string{"avro.schema.literal"}) {
		t.Errorf("Avro fields with capitals get the parameters %v", got.Parameters)
	}
}
