package plan_test

import (
	"strings"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/plan"
)

func withColumns(spec string) func(*plan.Table) {
	return func(c *plan.Table) { c.Columns = columns(spec) }
}

func withRegex(pattern string) func(*plan.Table) {
	return func(c *plan.Table) {
		text, _ := catalog.StorageOf("text")
		c.Format, c.Serde = plan.Text{}, plan.Set("org.apache.hadoop.hive.serde2.RegexSerDe")
		c.InputFormat, c.OutputFormat = plan.Set(text.InputFormat), plan.Set(text.OutputFormat)
		c.SerdeParameters = plan.TextMap(map[string]string{"input.regex": pattern})
	}
}

var sharedMistakes = []mistake[plan.Table]{
	{summary: "Invalid database name", make: func(c *plan.Table) { c.Database = plan.Set("a b") }, proof: []at{{"database"}}},
	{summary: "Invalid column type", make: withColumns("id bigint, city strng, zone string"), proof: []at{{"columns", 1, "type"}, {"dialect"}}},
	{summary: "Duplicate column", make: withColumns("id bigint, city string, ID string"), proof: []at{{"columns", 0, "name"}, {"columns", 2, "name"}, {"dialect"}}},
	{summary: "Empty value", make: func(c *plan.Table) { c.Owner = plan.Set("") }, proof: []at{{"owner"}}},
	{
		summary: "Null element", make: func(c *plan.Table) { c.Parameters.Content["tier"] = plan.Text{} },
		proof: []at{{"parameters", key("tier")}},
	},
	{
		// The key alone is the mistake, so its value may be unknown.
		summary: "Reserved parameter", make: func(c *plan.Table) { c.Parameters.Content["numRows"] = plan.Set("1") },
		proof: []at{{"parameters", key("team")}},
	},
	{
		summary: "Value too long", onCreate: true, proof: []at{{"columns", 0, "comment"}, {"dialect"}},
		make: func(c *plan.Table) { c.Columns.Content[0].Content.Comment = plan.Set(strings.Repeat("x", 4001)) },
	},
}

var (
	everyName = []at{{"columns", 0, "name"}, {"columns", 1, "name"}, {"columns", 2, "name"}}
	// A change is unsafe only while the switch is known to be off.
	unsafe  = []at{{"allow_unsafe_column_changes"}, {"renamed_columns"}}
	storage = []at{{"format"}, {"serde"}, {"input_format"}, {"output_format"}}
)

var tableMistakes = []mistake[plan.Table]{
	{summary: "Change would misread existing files", make: withColumns("id bigint, town string, zone string"), proof: append(unsafe, everyName...)},
	{
		summary: "Change would misread existing files", make: withColumns("id bigint, city string, zone varchar(3)"),
		proof: append(unsafe, at{"columns", 2, "name"}, at{"columns", 2, "type"}),
	},
	{summary: "Change refused by this server", make: withColumns("id int, city string, zone string"), proof: []at{{"columns", 0, "type"}}},
	{
		summary: "Change would misread existing files", make: func(c *plan.Table) { c.Format = plan.Set("orc") },
		proof: append(append(unsafe, storage...), at{"location"}),
	},
	{
		summary: "Change would misread existing files", proof: append(unsafe, at{"location"}, at{"bucketing", "columns"}),
		make: func(c *plan.Table) {
			c.Bucketing = plan.Set(plan.Bucketing{Count: plan.Set[int64](2), Columns: plan.TextList([]string{"id"})})
		},
	},
	{
		summary: "Unknown column", proof: append([]at{{"bucketing", "columns"}}, everyName...),
		make: func(c *plan.Table) {
			c.Bucketing = plan.Set(plan.Bucketing{Count: plan.Set[int64](2), Columns: plan.TextList([]string{"nothing"})})
		},
	},
	{
		summary: "Wrong number of skewed values", proof: []at{{"skew", "columns"}, {"skew", "values", 0, 0}},
		make: func(c *plan.Table) {
			c.Skew = plan.Set(plan.Skew{Columns: plan.TextList([]string{"id"}), Values: plan.ListOf([][]string{{"1", "2"}}, plan.TextList)})
		},
	},
	{
		summary: "Partition key repeats a column", make: func(c *plan.Table) { c.PartitionKeys = columns("city string") },
		proof: []at{{"partition_keys", 0, "name"}, {"columns", 1, "name"}},
	},
	{summary: "Format and class clash", make: func(c *plan.Table) { c.Serde = plan.Set("com.example.Serde") }, proof: []at{{"format"}, {"serde"}}},
	{
		summary: "Expression does not fit the columns", make: withRegex("(a)(b)"),
		proof: append([]at{{"serde_parameters", key("input.regex")}, {"columns", 0, "name"}, {"parameters", key("team")}}, storage...),
	},
	{summary: "No format", onCreate: true, make: func(c *plan.Table) { c.Format = plan.Text{} }, proof: storage},
}
