package provider

import (
	"fmt"
	"testing"

	"github.com/hashicorp/terraform-plugin-testing/helper/resource"
	"github.com/hashicorp/terraform-plugin-testing/plancheck"

	"terraform-provider-metastore/internal/hmsclient/wire"
	"terraform-provider-metastore/internal/testenv"
)

// importSteps import a resource in every way that the program under test has, and expect an empty plan.
func importSteps(address string) []resource.TestStep {
	steps := []resource.TestStep{{ResourceName: address, ImportState: true, ImportStateKind: resource.ImportBlockWithID}}
	if !testenv.OpenTofu() { // It has no identities.
		steps = append(steps, resource.TestStep{ResourceName: address, ImportState: true, ImportStateKind: resource.ImportBlockWithResourceIdentity})
	}
	return steps
}

func TestAccCatalogDatabase(t *testing.T) {
	onEveryHive(t, func(_ *testing.T, l *lake) {
		const address = "metastore_database.db"
		config := func(comment, dir, rest string) string {
			return l.config(fmt.Sprintf(`
resource "metastore_database" "db" {
  name     = upper("$DB")
  comment  = %q
  location = "file://$DIR/%s/"
  %s
}`, comment, dir, rest))
		}
		first := config("Sales", "a", `owner = "ann"`+"\n"+`parameters = { team = "rides", tier = "gold" }`)
		wantFirst := then(func() {
			raw := l.rawDatabase()
			l.want("database", []string{raw.Text(1), raw.Text(2), raw.Text(3), raw.Text(6)}, []string{l.db, "Sales", "file:" + l.dir + "/a", "ann"})
			l.want("team", raw.Map(4).Strings()["team"], "rides")
			l.want("tier", raw.Map(4).Strings()["tier"], "gold")
		})
		drift := func(edit rawEdit) resource.TestStep {
			return resource.TestStep{
				PreConfig: func() { l.call("alter_database", wire.String(l.db), edit(l.rawDatabase())) },
				Config:    first, ConfigPlanChecks: plansAction(address, plancheck.ResourceActionUpdate), Check: wantFirst,
			}
		}

		l.plant("a")
		steps := append([]resource.TestStep{{Config: first, Check: wantFirst}}, importSteps(address)...)
		steps = append(steps,
			resource.TestStep{
				PreConfig: func() { l.call("drop_database", wire.String(l.db), wire.Bool(false), wire.Bool(false)) },
				Config:    first, ConfigPlanChecks: plansAction(address, plancheck.ResourceActionCreate), Check: wantFirst,
			},
			drift(setField(wire.String("mallory"), 6)),
			drift(setField(wire.StringMap(map[string]string{"team": "other", "foreign": "kept"}), 4)),
			resource.TestStep{
				Config: config("Sales", "a", `parameters = { team = "maps" }`),
				Check: then(func() {
					l.want("parameters", l.rawDatabase().Map(4).Strings(), map[string]string{"team": "maps", "foreign": "kept"})
					l.want("owner", l.rawDatabase().Text(6), "ann")
				}),
			},
		)
		if l.atLeast(testenv.Hive31) {
			steps = append(steps, resource.TestStep{Config: first},
				drift(setField(wire.String("Other"), 2)),
				drift(setField(wire.String("file:"+l.dir+"/b"), 3)),
				refusedPlan(config("", "a", ""), "never clears a database's comment"))
		} else {
			steps = append(steps, refusedPlan(config("Other", "b", ""), "never changes a database's comment", "never changes a database's location"))
		}
		managed := config("Sales", "a", `managed_location = "file://$DIR/managed"`)
		if l.atLeast(testenv.Hive4) {
			steps = append(steps,
				resource.TestStep{Config: managed, Check: then(func() { l.want("managed", l.rawDatabase().Text(10), "file:"+l.dir+"/managed") })},
				resource.TestStep{PreConfig: func() { l.plant("managed") }, Config: first})
		} else {
			steps = append(steps, refusedPlan(managed, "A managed location needs Hive 4"))
		}
		l.run(append(steps, resource.TestStep{Config: first})...)

		l.wantNoDatabase()
		l.wantPlanted("a")
		if l.atLeast(testenv.Hive4) {
			l.wantPlanted("managed")
		}
	})
}

func TestAccCatalogDatabaseGuards(t *testing.T) {
	l := lakeOn(t, testenv.Hive31)
	adopted := l.config(lakeDatabase, "import {\n to = metastore_database.db\n id = \"`$DB`\"\n}")
	l.createDatabase()
	l.createTable("foreign_table", []string{"id int"})
	l.run(
		refusedPlan(l.config(lakeDatabase), "The database already exists", "import {", `id = "`+l.db+`"`),
		resource.TestStep{Config: adopted, ConfigPlanChecks: plansAction("metastore_database.db", plancheck.ResourceActionNoop)},
		resource.TestStep{Config: l.config(), ExpectError: saying("Database is not empty", "foreign_table")},
		resource.TestStep{PreConfig: func() { l.dropTable("foreign_table") }, Config: l.config(), Check: then(l.wantNoDatabase)},
	)
}

// A new name replaces a database, and its tables move across if the new one is made first.
func TestAccCatalogDatabaseRenamed(t *testing.T) {
	onEveryHive(t, func(_ *testing.T, l *lake) {
		config := func(name string) string {
			return l.config(`
resource "metastore_database" "db" {
  name     = "` + name + `"
  location = "file://$DIR/` + name + `"
  lifecycle { create_before_destroy = true }
}
resource "metastore_table" "t" {
  database = metastore_database.db.name
  name     = "t"
  format   = "text"
  columns  = [{ name = "id", type = "int" }]
}`)
		}
		old := l.db + "_old"
		l.run(
			resource.TestStep{Config: config(old), Check: resource.TestCheckResourceAttr("metastore_table.t", "location", "file:"+l.dir+"/"+old+"/t")},
			resource.TestStep{
				PreConfig: func() { l.plant(old, old+"/t") },
				Config:    config(l.db), ConfigPlanChecks: plansAction("metastore_table.t", plancheck.ResourceActionUpdate),
				Check: then(func() { l.want("location", l.rawTable("t").Struct(7).Text(2), "file:"+l.dir+"/"+old+"/t") }),
			},
		)
		l.wantPlanted(old, old+"/t")
	})
}
