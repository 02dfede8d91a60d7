package tfcatalog_test

import (
	"strconv"
	"testing"

	"github.com/hashicorp/terraform-plugin-testing/helper/resource"

	"terraform-provider-metastore/internal/provider/providertest"
	"terraform-provider-metastore/internal/testenv"
)

func TestAccCatalogDataSources(t *testing.T) {
	providertest.OnEveryHive(t, func(_ *testing.T, l *providertest.Lab) {
		l.CreateDatabase()
		l.CreateTable("t", []string{"id int -- key"}, providertest.SetParameters(map[string]string{"comment": "Trips"}), providertest.SetField(providertest.RawColumns("day date"), 8))
		l.CreateTable("other", []string{"id int"})
		l.AddPartition("t", "2026-01-01")

		var checks []resource.TestCheckFunc
		for source, attributes := range map[string]map[string]string{
			"server": {
				"major_version": string(l.Hive.Version()[:1]), "warehouse_dir": "file:" + l.Hive.Warehouse(),
				"checks_type_changes": strconv.FormatBool(l.AtLeast(testenv.Hive23)),
			},
			"database":  {"id": l.DB, "location": "file:" + l.Dir},
			"databases": {"names.#": "1", "names.0": l.DB},
			"table": {
				"id": l.DB + ".t", "format": "text", "comment": "Trips", "table_type": "EXTERNAL_TABLE", "owner": "etl",
				"columns.0.comment": "key", "partition_keys.0.type": "date",
				"parameters.transient_lastDdlTime": l.RawTable("t").Map(9).Strings()["transient_lastDdlTime"],
			},
			"tables": {"names.#": "1", "names.0": "t", "view_names.#": "0", "tables.t.location": "file:" + l.Dir + "/t"},
			"partitions": {
				"names.0": "day=2026-01-01", "partitions.day=2026-01-01.values.day": "2026-01-01",
				"partitions.day=2026-01-01.location": "file:" + l.Dir + "/t/day=2026-01-01",
			},
		} {
			for name, want := range attributes {
				checks = append(checks, resource.TestCheckResourceAttr("data.metastore_"+source+".it", name, want))
			}
		}
		if l.AtLeast(testenv.Hive31) {
			checks = append(checks, resource.TestCheckResourceAttr("data.metastore_server.it", "catalogs.0", "hive"))
		}
		checks = append(checks, resource.TestCheckOutput("type", "map<string,int>"), resource.TestCheckOutput("reparsed", "id key day Trips"))

		l.Run(
			providertest.RefusedPlan(l.Config(`data "metastore_tables" "it" { database = "no_such_database" }`), "no such object", "no_such_database"),
			resource.TestStep{Check: resource.ComposeAggregateTestCheckFunc(checks...), Config: l.Config(`
terraform {
  required_providers {
    metastore = {}
  }
}
data "metastore_server" "it" {}
data "metastore_database" "it" { name = upper("$DB") }
data "metastore_databases" "it" { name_regex = "^$DB$" }
data "metastore_table" "it" {
  database = "$DB"
  name     = "T"
}
data "metastore_tables" "it" {
  database   = "$DB"
  name_regex = "^t"
}
data "metastore_partitions" "it" {
  database = "$DB"
  table    = "t"
}
output "type" { value = provider::metastore::normalize_type("MAP<STRING, INTEGER>") }
output "reparsed" {
  value = one([for t in provider::metastore::parse_ddl(data.metastore_table.it.ddl) :
  "${t.columns[0].name} ${t.columns[0].comment} ${t.partition_keys[0].name} ${t.comment}"])
}`)},
		)
	})
}
