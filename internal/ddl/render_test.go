package ddl

import (
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"terraform-provider-metastore/internal/catalog"
)

// TestMain seeds the property tests. The flag -rapid.seed overrides it.
func TestMain(m *testing.M) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
	os.Exit(m.Run())
}

func TestRender(t *testing.T) {
	const want = "CREATE EXTERNAL TABLE `sales`.`trips` (\n" +
		"  `fare` decimal(10,2) COMMENT 'the clerk\\'s\\073 \\044{x}',\n" +
		"  `geo` struct<`Lat`:double>,\n" +
		"  `either` uniontype<int,char(3)>,\n" +
		"  `broken` 'int) LOCATION \\'/x'\n" +
		")\n" +
		"COMMENT 'one\\ntwo'\n" +
		"PARTITIONED BY (\n  `day` date\n)\n" +
		"CLUSTERED BY (`fare`) INTO 4 BUCKETS\n" +
		"STORED AS PARQUET\n" +
		"LOCATION 's3://lake/trips'\n" +
		"TBLPROPERTIES (\n  'team' = 'rides'\n)"
	got := Render(catalog.Table{
		Database: "sales", Name: "trips", Type: catalog.ExternalTable, Comment: "one\ntwo", Location: "s3://lake/trips",
		Storage: storageOf("parquet"),
		Columns: []catalog.Column{
			{Name: "fare", Type: "decimal(10, 2)", Comment: "the clerk's; ${x}"},
			{Name: "geo", Type: "struct<Lat:double>"},
			{Name: "either", Type: "uniontype<int,char(3)>"},
			{Name: "broken", Type: "int) LOCATION '/x"},
		},
		PartitionKeys:   []catalog.Column{{Name: "day", Type: "date"}},
		Bucketing:       &catalog.Bucketing{Count: 4, Columns: []string{"fare"}},
		Parameters:      map[string]string{"EXTERNAL": "TRUE", "numRows": "3", "team": "rides"},
		SerdeParameters: map[string]string{"serialization.format": "1"},
	})
	if got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestRenderManagedTable(t *testing.T) {
	const want = "CREATE TABLE `default`.`t` (\n  `a` int\n)\nSTORED AS TEXTFILE"
	if got := Render(plainTable(func(t *catalog.Table) { t.Type = catalog.ManagedTable })); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestRenderedDDLParsesBack(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		table := drawTable(t)
		assertParses(t, Render(table), table)
	})
}

// anyText mixes any characters but NUL with the pieces that SQL gives a meaning.
var anyText = rapid.Map(rapid.SliceOfN(rapid.OneOf(
	rapid.SampledFrom([]string{"'", `"`, "`", `\`, `\%`, `\u0041`, "${x}", ";", "--", "/*", "\r\n", "\t", "\x01", "7", "\ufeff", "|"}),
	rapid.StringN(0, 3, -1),
), 0, 8), func(pieces []string) string { return strings.ReplaceAll(strings.Join(pieces, ""), "\x00", "") })

func drawType(t *rapid.T, depth int) string {
	primitives := []string{"int", "string", "decimal(12,3)", "varchar(9)", "timestamp", "binary"}
	switch choice := rapid.IntRange(0, 3*min(depth, 1)).Draw(t, "kind"); choice {
	case 1:
		return "array<" + drawType(t, depth-1) + ">"
	case 2:
		return "map<string," + drawType(t, depth-1) + ">"
	case 3:
		return "struct<Select:" + drawType(t, depth-1) + ",unit price:" + drawType(t, depth-1) + ">"
	}
	return rapid.SampledFrom(primitives).Draw(t, "primitive")
}

func drawColumns(t *rapid.T, suffix string, least, depth int) []catalog.Column {
	var columns []catalog.Column
	for i := range rapid.IntRange(least, 4).Draw(t, "count") {
		columns = append(columns, catalog.Column{
			Name:    fmt.Sprint(rapid.StringMatching(`([a-zé0-9_'"(\\-][a-z /*-]{0,5})?`).Draw(t, "name"), suffix, i),
			Type:    drawType(t, depth),
			Comment: anyText.Draw(t, "comment"),
		})
	}
	return columns
}

func drawTable(t *rapid.T) catalog.Table {
	name := rapid.OneOf(rapid.StringMatching(`[a-z0-9_]{1,8}`), rapid.Just("table"))
	properties := rapid.MapOfN(rapid.Map(anyText, func(text string) string { return "k" + text + "y" }), anyText, 0, 3)
	format := rapid.SampledFrom(catalog.FormatNames()).Draw(t, "format")
	depth := 3
	if format == "csv" {
		depth = 0
	}
	table := catalog.Table{
		Database: name.Draw(t, "database"), Name: name.Draw(t, "table"), Type: catalog.ExternalTable,
		Comment:  anyText.Draw(t, "comment"),
		Location: rapid.StringMatching(`(s3://lake(/[a-zé'%;][a-z '#]{0,3}x){1,3})?`).Draw(t, "location"),
		Storage:  storageOf(format),
		Columns:  drawColumns(t, "c", 1, depth), PartitionKeys: drawColumns(t, "p", 0, 0),
		Parameters: properties.Draw(t, "parameters"), SerdeParameters: properties.Draw(t, "serde parameters"),
	}
	table.SerdeParameters["serialization.format"] = rapid.SampledFrom([]string{"1", "\t"}).Draw(t, "serialization")
	if slices.Contains(dataSources, format) && table.Location != "" && rapid.Bool().Draw(t, "data source") {
		table.Parameters[catalog.SparkProviderParameter], table.SerdeParameters["path"] = format, table.Location
	}

	var names []string
	for _, column := range table.Columns[:rapid.IntRange(1, len(table.Columns)).Draw(t, "referenced")] {
		names = append(names, column.Name)
	}
	if rapid.Bool().Draw(t, "bucketed") {
		table.Bucketing = &catalog.Bucketing{Count: rapid.Int64Range(1, 999).Draw(t, "buckets"), Columns: names}
		for _, name := range names[1:] {
			table.Bucketing.SortBy = append(table.Bucketing.SortBy, catalog.SortColumn{Column: name, Descending: rapid.Bool().Draw(t, "descending")})
		}
	}
	if rapid.Bool().Draw(t, "skewed") {
		values := rapid.SliceOfN(rapid.SliceOfN(anyText, len(names), len(names)), 1, 3).Draw(t, "values")
		table.Skew = &catalog.Skew{Columns: names, Values: values, StoredAsDirectories: rapid.Bool().Draw(t, "directories")}
	}
	return table
}
