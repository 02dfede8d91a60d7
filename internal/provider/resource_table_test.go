package provider

import (
	"fmt"
	"strings"
	"testing"

	"github.com/hashicorp/terraform-plugin-testing/helper/resource"
	"github.com/hashicorp/terraform-plugin-testing/plancheck"

	"terraform-provider-metastore/internal/hmsclient/wire"
	"terraform-provider-metastore/internal/testenv"
)

// fullTable sets every attribute, in spellings that the server does not store.
const fullTable = `
  database = metastore_database.db.name
  comment  = "Trips, één per row"
  owner    = "ann"
  format   = "Text"
  columns = [
    { name = "tripId", type = "INTEGER", comment = "key" },
    { name = "fare", type = "decimal(10, 2)" },
    { name = "stops", type = "ARRAY<STRUCT<cityName: STRING, at: TIMESTAMP>>", comment = "" },
  ]
  partition_keys   = [{ name = "Day", type = "DATE", comment = "start" }]
  parameters       = { team = "rides", empty = "" }
  serde_parameters = { "field.delim" = "\t" }
  bucketing        = { count = 4, columns = ["tripId"], sort_by = [{ column = "fare", descending = true }] }
  skew             = { columns = ["tripId", "fare"], values = [["1", "2.5"], ["7", "0"]], stored_as_directories = true }
`

var fullColumns = []string{"tripid int -- key", "fare decimal(10,2)", "stops array<struct<cityName:string,at:timestamp>>"}

func (l *lake) wantFullTable(name string) {
	l.t.Helper()
	raw := l.rawTable(name)
	storage := raw.Struct(7)
	l.wantColumns(name, fullColumns...)
	l.wantParameters(name, map[string]string{"EXTERNAL": "TRUE", "comment": "Trips, één per row", "team": "rides", "DO_NOT_UPDATE_STATS": ""})
	l.want(name, []string{raw.Text(3), raw.Text(12), storage.Text(2), storage.Text(3), storage.Text(4), storage.Struct(7).Text(2)}, []string{
		"ann", "EXTERNAL_TABLE", "file:" + l.dir + "/" + name, "org.apache.hadoop.mapred.TextInputFormat",
		"org.apache.hadoop.hive.ql.io.HiveIgnoreKeyTextOutputFormat", "org.apache.hadoop.hive.serde2.lazy.LazySimpleSerDe",
	})
	l.want("keys of "+name, columnTexts(raw.List(8)), []string{"day date -- start"})
	l.want("delimiter of "+name, storage.Struct(7).Map(3).Strings()["field.delim"], "\t")
	l.want("bucketing of "+name, []any{storage.Get(6), storage.List(8).Strings(), storage.List(9).Structs()},
		[]any{wire.I32(4), []string{"tripid"}, []wire.Struct{wire.Args(wire.String("fare"), wire.I32(0))}})
	l.want("skew of "+name, []any{storage.Struct(11).List(1).Strings(), wire.Convert(storage.Struct(11).List(2), wire.List.Strings), storage.Get(12)},
		[]any{[]string{"tripid", "fare"}, [][]string{{"1", "2.5"}, {"7", "0"}}, wire.Bool(true)})
}

func TestAccCatalogTableLifecycle(t *testing.T) {
	onEveryHive(t, func(_ *testing.T, l *lake) {
		const address = "metastore_table.t"
		config := func(name, body string) string {
			return l.config(lakeDatabase, fmt.Sprintf("resource \"metastore_table\" \"t\" {\n name = %q\n location = \"$DIR//trips/\"\n %s }", name, body))
		}
		first := config("Trips", fullTable)
		wantFirst := then(func() { l.wantFullTable("trips") })
		respelled := strings.NewReplacer("tripId", "TRIPID", "INTEGER", "int", `"Text"`, `"text"`, "10, 2", "10,2").Replace(fullTable)
		changed := strings.NewReplacer(`"INTEGER", comment = "key"`, `"bigint"`, `comment = "" },`, `comment = "" }, { name = "tip", type = "float" },`,
			`team = "rides",`, "", `comment  = "Trips, één per row"`, "", `"start"`, `"first"`).Replace(fullTable)

		l.plant(".", "trips", "trips/day=2026-01-01")
		steps := append([]resource.TestStep{{Config: first, Check: wantFirst}}, importSteps(address)...)
		l.run(append(steps,
			resource.TestStep{Config: config("TRIPS", respelled), ConfigPlanChecks: plansNothing},
			resource.TestStep{
				PreConfig: func() { l.dropTable("trips") },
				Config:    first, ConfigPlanChecks: plansAction(address, plancheck.ResourceActionCreate), Check: wantFirst,
			},
			resource.TestStep{
				PreConfig: func() {
					l.alterTable("trips", setParameters(map[string]string{"foreign": "kept"}), setField(wire.I32(7), 6))
					l.addPartition("trips", "2026-01-01")
				},
				Config: config("journeys", changed+"cascade = true\n"), ConfigPlanChecks: plansAction(address, plancheck.ResourceActionUpdate),
				Check: then(func() {
					columns := []string{"tripid bigint", fullColumns[1], fullColumns[2], "tip float"}
					l.want("tables", l.tableNames(), []string{"journeys"})
					l.wantColumns("journeys", columns...)
					l.wantParameters("journeys", map[string]string{"foreign": "kept", "team": "", "comment": "", "EXTERNAL": "TRUE"})
					l.want("retention", l.rawTable("journeys").Get(6), wire.I32(7))
					l.want("keys", columnTexts(l.rawTable("journeys").List(8)), []string{"day date -- first"})
					l.want("partition's columns", columnTexts(l.rawPartition("journeys", "2026-01-01").Struct(6).List(1)), columns)
					l.wantPlanted("trips", "trips/day=2026-01-01")
				}),
			},
			resource.TestStep{Config: l.config(lakeDatabase), ExpectError: saying("cannot be dropped while it has partitions", "force_destroy")},
			refusedPlan(config("journeys", strings.Replace(changed, "DATE", "string", 1)), "Table has partitions", "force_destroy = true"),
			resource.TestStep{
				Config:           config("journeys", strings.Replace(changed, "DATE", "string", 1)+"force_destroy = true\n"),
				ConfigPlanChecks: plansAction(address, plancheck.ResourceActionDestroyBeforeCreate),
				Check: then(func() {
					l.want("keys", columnTexts(l.rawTable("journeys").List(8)), []string{"day string -- first"})
					l.want("partitions", len(l.partitionNames("journeys")), 0)
					l.wantPlanted("trips", "trips/day=2026-01-01")
					l.addPartition("journeys", "2026-01-01")
				}),
			},
		)...)
		l.wantNoDatabase()
		l.wantPlanted(".", "trips", "trips/day=2026-01-01")
	})
}

// Each attribute drifts on a table of its own, so that none can hide behind another.
func TestAccCatalogTableDrift(t *testing.T) {
	onEveryHive(t, func(_ *testing.T, l *lake) {
		columns := func(first, second string, more ...string) rawEdit {
			return setField(rawColumns(append([]string{first, second, fullColumns[2]}, more...)...), 7, 1)
		}
		drifts := map[string]rawEdit{
			"comment":         setParameters(map[string]string{"comment": "other"}),
			"no_comment":      setParameters(map[string]string{"comment": ""}),
			"owner":           setField(wire.String("mallory"), 3),
			"location":        setField(wire.String("file:"+l.dir+"/elsewhere"), 7, 2),
			"serde":           setField(wire.String("com.example.Serde"), 7, 7, 2),
			"input_format":    setField(wire.String("com.example.Input"), 7, 3),
			"output_format":   setField(wire.String("com.example.Output"), 7, 4),
			"column_name":     columns(fullColumns[0], "price decimal(10,2)"),
			"column_type":     columns(fullColumns[0], "fare decimal(9,2)"),
			"column_comment":  columns("tripid int -- other", fullColumns[1]),
			"column_added":    columns(fullColumns[0], fullColumns[1], "extra string"),
			"key_comment":     setField(rawColumns("day date -- other"), 8),
			"key_type":        setField(rawColumns("day string -- start"), 8),
			"parameter":       setParameters(map[string]string{"team": "other"}),
			"no_parameter":    setParameters(map[string]string{"team": ""}),
			"serde_parameter": setField(wire.StringMap(map[string]string{"field.delim": ","}), 7, 7, 3),
			"bucket_count":    setField(wire.I32(8), 7, 6),
			"sort_order":      setField(wire.Structs(nil), 7, 9),
			"skew":            setField(wire.Bool(false), 7, 12),
		}
		// The testing library cannot read the state of a resource with for_each.
		tables := []string{lakeDatabase}
		var checks []plancheck.PlanCheck
		for name := range drifts {
			tables = append(tables, fmt.Sprintf(
				"resource \"metastore_table\" %[1]q {\n name = %[1]q\n location = \"file://$DIR/%[1]s\"\n allow_unsafe_column_changes = true\n %[2]s }", name, fullTable))
			action := plancheck.ResourceActionUpdate
			if name == "key_type" {
				action = plancheck.ResourceActionDestroyBeforeCreate
			}
			checks = append(checks, plancheck.ExpectResourceAction("metastore_table."+name, action))
		}
		l.run(
			resource.TestStep{Config: l.config(tables...)},
			resource.TestStep{
				PreConfig: func() {
					for name, edit := range drifts {
						l.alterTable(name, edit)
					}
				},
				Config: l.config(tables...), ConfigPlanChecks: resource.ConfigPlanChecks{PreApply: checks},
				Check: then(func() {
					for name := range drifts {
						l.wantFullTable(name)
					}
				}),
			},
		)
	})
}

const unreachableTable = `
resource "metastore_table" "unreachable" {
  database = metastore_database.db.name
  name     = "unreachable"
  format   = "orc"
  location = "cos://bucket/t"
  columns  = [{ name = "id", type = "int" }]
}`

func TestAccCatalogTableRefusals(t *testing.T) {
	onEveryHive(t, func(_ *testing.T, l *lake) {
		config := func(format, columns, rest string) string {
			return l.config(lakeDatabase, fmt.Sprintf(`
resource "metastore_table" "t" {
  database = metastore_database.db.name
  name     = "t"
  format   = %q
  columns  = [for c in split(",", %q) : { name = split(" ", c)[0], type = split(" ", c)[1] }]
  %s
}`, format, columns, rest))
		}
		const allow = "allow_unsafe_column_changes = true"
		steps := []resource.TestStep{
			{Config: config("parquet", "id bigint,city string", "")},
			refusedPlan(config("parquet", "id bigint,town string", ""), `"city" would be renamed "town"`, "allow_unsafe_column_changes"),
			{Config: config("parquet", "id bigint,town string", allow), Check: then(func() { l.wantColumns("t", "id bigint", "town string") })},
			{Config: config("parquet", "id bigint,town string", "") + l.expand(unreachableTable), ExpectError: saying("no driver for cos://")},
		}
		if l.atLeast(testenv.Hive23) {
			steps = append(steps, refusedPlan(config("parquet", "id int,town string", allow),
				`Column "id" would change from bigint to int`, "hive.metastore.disallow.incompatible.col.type.changes"))
		}
		l.run(append(steps, resource.TestStep{Config: config("parquet", "id bigint,town string", allow)})...)
	})
}
