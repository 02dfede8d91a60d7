package tfcatalog_test

import (
	"testing"

	"github.com/hashicorp/terraform-plugin-testing/helper/resource"
	"github.com/hashicorp/terraform-plugin-testing/plancheck"

	"terraform-provider-metastore/internal/provider/providertest"
	"terraform-provider-metastore/internal/testenv"
)

// The tests beside engines are in package iceberg.
func TestAccCatalogIcebergTable(t *testing.T) {
	l := providertest.LabOn(t, testenv.Hive23)
	const address = "metastore_iceberg_table.t"
	config := func(body string) string {
		return l.Config(providertest.LabDatabase, `resource "metastore_iceberg_table" "t" {
			database   = metastore_database.db.name
			properties = { "engine.hive.lock-enabled" = "false" }
			`+body+"\n}")
	}
	resource.Test(t, resource.TestCase{ProtoV6ProviderFactories: providertest.ComparingFactories(t), Steps: []resource.TestStep{
		{
			Config: config(`name = "Events"
				columns = [{ name = "id", type = "INT", required = true }]`),
			Check: resource.TestCheckResourceAttr(address, "location", "file:"+l.Dir+"/events"),
		},
		{
			Config: config(`name = "clicks"
				columns         = [{ name = "at", type = "timestamp" }, { name = "key", type = "bigint", required = true }]
				renamed_columns = { id = "key" }
				partition_by    = ["day(at)"]`),
			ConfigPlanChecks: providertest.PlansAction(address, plancheck.ResourceActionUpdate),
			Check:            providertest.Then(func() { l.WantColumns("clicks", "at timestamp", "key bigint") }),
		},
		{
			ResourceName: address, ImportState: true, ImportStateVerify: true,
			ImportStateVerifyIgnore: []string{"renamed_columns", "properties", "sort_by", "identifier_columns"},
		},
	}})
	l.WantNoDatabase()
}
