package tfcatalog_test

import (
	"fmt"
	"testing"

	"github.com/hashicorp/terraform-plugin-testing/helper/resource"
	"github.com/hashicorp/terraform-plugin-testing/plancheck"

	"terraform-provider-metastore/internal/hmsclient/wire"
	"terraform-provider-metastore/internal/provider/providertest"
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
	providertest.OnEveryHive(t, func(_ *testing.T, l *providertest.Lab) {
		const address = "metastore_database.db"
		config := func(comment, dir, rest string) string {
			return l.Config(fmt.Sprintf(`
resource "metastore_database" "db" {
  name     = upper("$DB")
  comment  = %q
  location = "file://$DIR/%s/"
  %s
}`, comment, dir, rest))
		}
		first := config("Sales", "a", `owner = "ann"`+"\n"+`parameters = { team = "rides", tier = "gold" }`)
		wantFirst := providertest.Then(func() {
			raw := l.RawDatabase()
			l.Want("database", []string{raw.Text(1), raw.Text(2), raw.Text(3), raw.Text(6)}, []string{l.DB, "Sales", "file:" + l.Dir + "/a", "ann"})
			l.Want("team", raw.Map(4).Strings()["team"], "rides")
			l.Want("tier", raw.Map(4).Strings()["tier"], "gold")
		})
		drift := func(edit providertest.RawEdit) resource.TestStep {
			return resource.TestStep{
				PreConfig: func() { l.Call("alter_database", wire.String(l.DB), edit(l.RawDatabase())) },
				Config:    first, ConfigPlanChecks: providertest.PlansAction(address, plancheck.ResourceActionUpdate), Check: wantFirst,
			}
		}

		l.Plant("a")
		steps := append([]resource.TestStep{{Config: first, Check: wantFirst}}, importSteps(address)...)
		steps = append(steps,
			resource.TestStep{
				PreConfig: func() { l.Call("drop_database", wire.String(l.DB), wire.Bool(false), wire.Bool(false)) },
				Config:    first, ConfigPlanChecks: providertest.PlansAction(address, plancheck.ResourceActionCreate), Check: wantFirst,
			},
			drift(providertest.SetField(wire.String("mallory"), 6)),
			drift(providertest.SetField(wire.StringMap(map[string]string{"team": "other", "foreign": "kept"}), 4)),
			resource.TestStep{
				Config: config("Sales", "a", `parameters = { team = "maps" }`),
				Check: providertest.Then(func() {
					l.Want("parameters", l.RawDatabase().Map(4).Strings(), map[string]string{"team": "maps", "foreign": "kept"})
					l.Want("owner", l.RawDatabase().Text(6), "ann")
				}),
			},
		)
		if l.AtLeast(testenv.Hive31) {
			steps = append(steps, resource.TestStep{Config: first},
				drift(providertest.SetField(wire.String("Other"), 2)),
				drift(providertest.SetField(wire.String("file:"+l.Dir+"/b"), 3)),
				providertest.RefusedPlan(config("", "a", ""), "never clears a database's comment"))
		} else {
			steps = append(steps, providertest.RefusedPlan(config("Other", "b", ""), "never changes a database's comment", "never changes a database's location"))
		}
		managed := config("Sales", "a", `managed_location = "file://$DIR/managed"`)
		if l.AtLeast(testenv.Hive4) {
			steps = append(steps,
				resource.TestStep{Config: managed, Check: providertest.Then(func() { l.Want("managed", l.RawDatabase().Text(10), "file:"+l.Dir+"/managed") })},
				resource.TestStep{PreConfig: func() { l.Plant("managed") }, Config: first})
		} else {
			steps = append(steps, providertest.RefusedPlan(managed, "A managed location needs Hive 4"))
		}
		l.Run(append(steps, resource.TestStep{Config: first})...)

		l.WantNoDatabase()
		l.WantPlanted("a")
		if l.AtLeast(testenv.Hive4) {
			l.WantPlanted("managed")
		}
	})
}

func TestAccCatalogDatabaseGuards(t *testing.T) {
	l := providertest.LabOn(t, testenv.Hive31)
	adopted := l.Config(providertest.LabDatabase, "import {\n to = metastore_database.db\n id = \"`$DB`\"\n}")
	l.CreateDatabase()
	l.CreateTable("foreign_table", []string{"id int"})
	l.Run(
		providertest.RefusedPlan(l.Config(providertest.LabDatabase), "The database already exists", "import {", `id = "`+l.DB+`"`),
		resource.TestStep{Config: adopted, ConfigPlanChecks: providertest.PlansAction("metastore_database.db", plancheck.ResourceActionNoop)},
		resource.TestStep{Config: l.Config(), ExpectError: providertest.Saying("Database is not empty", "foreign_table")},
		resource.TestStep{PreConfig: func() { l.DropTable("foreign_table") }, Config: l.Config(), Check: providertest.Then(l.WantNoDatabase)},
	)
}

// A new name replaces a database, and its tables move across if the new one is made first.
func TestAccCatalogDatabaseRenamed(t *testing.T) {
	providertest.OnEveryHive(t, func(_ *testing.T, l *providertest.Lab) {
		config := func(name string) string {
			return l.Config(`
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
		old := l.DB + "_old"
		l.Run(
			resource.TestStep{Config: config(old), Check: resource.TestCheckResourceAttr("metastore_table.t", "location", "file:"+l.Dir+"/"+old+"/t")},
			resource.TestStep{
				PreConfig: func() { l.Plant(old, old+"/t") },
				Config:    config(l.DB), ConfigPlanChecks: providertest.PlansAction("metastore_table.t", plancheck.ResourceActionUpdate),
				Check: providertest.Then(func() { l.Want("location", l.RawTable("t").Struct(7).Text(2), "file:"+l.Dir+"/"+old+"/t") }),
			},
		)
		l.WantPlanted(old, old+"/t")
	})
}
