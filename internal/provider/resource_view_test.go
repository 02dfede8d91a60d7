package provider

import (
	"fmt"
	"testing"

	"github.com/hashicorp/terraform-plugin-testing/helper/resource"
	"github.com/hashicorp/terraform-plugin-testing/plancheck"

	"terraform-provider-metastore/internal/hmsclient/wire"
)

func TestAccCatalogView(t *testing.T) {
	onEveryHive(t, func(_ *testing.T, l *lake) {
		const address = "metastore_view.v"
		config := func(name, sql, columnType string) string {
			return l.config(lakeDatabase, fmt.Sprintf(`
resource "metastore_view" "v" {
  database = metastore_database.db.name
  name     = %q
  comment  = "One row"
  sql      = %q
  columns  = [{ name = "one", type = %q }]
}`, name, sql, columnType))
		}
		wantView := func(name, sql, column string) resource.TestCheckFunc {
			return then(func() {
				raw := l.rawTable(name)
				l.want("view", []any{raw.Text(12), raw.Text(10), raw.Text(11), raw.Struct(7).Get(2)}, []any{"VIRTUAL_VIEW", sql, sql, nil})
				l.wantColumns(name, column)
				l.wantParameters(name, map[string]string{"comment": "One row", "EXTERNAL": ""})
			})
		}
		first, wantFirst := config("v", "SELECT 1 AS one;\n", "INT"), wantView("v", "SELECT 1 AS one", "one int")
		steps := append([]resource.TestStep{{Config: first, Check: wantFirst}}, importSteps(address)...)
		l.run(append(steps,
			resource.TestStep{Config: config("v", "  SELECT 1\r\n  AS one", "integer"), ConfigPlanChecks: plansNothing},
			resource.TestStep{
				PreConfig: func() { l.alterTable("v", setField(wire.String("SELECT 2 AS one"), 10)) },
				Config:    first, ConfigPlanChecks: plansAction(address, plancheck.ResourceActionUpdate), Check: wantFirst,
			},
			resource.TestStep{
				Config: config("renamed", "SELECT true AS one", "boolean"), ConfigPlanChecks: plansAction(address, plancheck.ResourceActionUpdate),
				Check: wantView("renamed", "SELECT true AS one", "one boolean"),
			},
		)...)
		l.wantNoDatabase()
	})
}
