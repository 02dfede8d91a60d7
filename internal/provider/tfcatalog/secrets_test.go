package tfcatalog_test

import (
	"strings"
	"testing"

	"terraform-provider-metastore/internal/hmsclient/wire"
	"terraform-provider-metastore/internal/provider/providertest"
	"terraform-provider-metastore/internal/testenv"
)

// Every secret on the server has this in it.
const canary = "hunter2"

// labWithSecrets is on a server that takes s3a:// for its local file system, so that it reaches for no bucket.
func labWithSecrets(t *testing.T) *providertest.Lab {
	l := providertest.NewLab(t, sharedTunedHive(t, testenv.Hive4).Hive)
	secretLocation := func(name string) wire.String {
		return wire.String("s3a://KEY:" + canary + "@lake" + l.Dir + "/" + name)
	}
	l.CreateDatabase()
	l.Call("alter_database", wire.String(l.DB), l.RawDatabase().With(4, wire.StringMap(map[string]string{"api.token": canary, "team": "maps"})).With(10, secretLocation("managed")))
	l.CreateTable("t", []string{"id int"}, providertest.SetField(providertest.RawColumns("day string"), 8))
	l.AddPartition("t", "monday")
	partition := l.RawPartition("t", "monday").With(7, wire.StringMap(map[string]string{"fs.s3a.secret.key": canary, "team": "maps"}))
	l.Call("alter_partition_with_environment_context", wire.String(l.DB), wire.String("t"), providertest.SetField(secretLocation("monday"), 6, 2)(partition),
		wire.Args(wire.StringMap(map[string]string{"DO_NOT_UPDATE_STATS": "true"})))
	l.AlterTable("t", providertest.SetField(secretLocation("t"), 7, 2),
		providertest.SetParameters(map[string]string{"hive.sql.dbcp.password": canary, "hive.sql.jdbc.url": "jdbc:mysql://db/x?password=" + canary, "team": "maps"}),
		providertest.SetField(wire.StringMap(map[string]string{"password": canary, "path": string(secretLocation("t"))}), 7, 7, 3))
	return l
}

func TestAccSecretsStayOnTheServer(t *testing.T) {
	l := labWithSecrets(t)
	w := providertest.NewPluginWorkspace(t)
	var printed strings.Builder
	run := func(command string, wanted ...string) { printed.WriteString(w.Succeeds(command, wanted...)) }
	w.Write("main.tf", l.Config())
	w.Write("main.tfquery.hcl", l.Expand(`
list "metastore_database" "all" {
  provider = metastore
  config { name_regex = "^$DB$" }
}
list "metastore_table" "all" {
  provider = metastore
  config { database = "$DB" }
}`))
	run("query -generate-config-out=generated.tf", "Imported without its secrets", "stays on the server")
	printed.WriteString(w.Read("generated.tf"))
	w.Write("generated.tf", "")

	write := func(parameters, table string) {
		w.Write("main.tf", l.Config(importedTable("t", "parameters = "+parameters+"\n"+table), `
import {
  to = metastore_database.db
  id = "$DB"
}
resource "metastore_database" "db" {
  name       = "$DB"
  parameters = `+parameters+`
}
import {
  to = metastore_partitions.t
  id = "$DB.t"
}
resource "metastore_partitions" "t" {
  database   = metastore_table.t.database
  table      = metastore_table.t.name
  partitions = { "day=monday" = { parameters = `+parameters+` } }
}
data "metastore_database" "db" { name = "$DB" }
data "metastore_tables" "all" { database = "$DB" }
data "metastore_table" "t" {
  database = "$DB"
  name     = "t"
}
data "metastore_partitions" "t" {
  database = "$DB"
  table    = "t"
}
output "result" { value = data.metastore_table.t.ddl }`))
	}
	write(`{ team = "maps" }`, "")
	run("apply -auto-approve", "3 imported, 0 added, 0 changed", "s3a://<redacted>@lake")
	printed.WriteString(w.Read("terraform.tfstate"))

	write(`{ team = "maps", "own.password" = "declared" }`, "")
	run("apply -auto-approve", "Secret in a parameter", "3 changed")
	table, partition, database := l.RawTable("t"), l.RawPartition("t", "monday"), l.RawDatabase()
	for what, stored := range map[string]string{
		"table's location": table.Struct(7).Text(2), "table's password": table.Map(9).Strings()["hive.sql.dbcp.password"],
		"serde's password": table.Struct(7).Struct(7).Map(3).Strings()["password"], "partition's location": partition.Struct(6).Text(2),
		"partition's key": partition.Map(7).Strings()["fs.s3a.secret.key"], "database's token": database.Map(4).Strings()["api.token"],
		"database's managed location": database.Text(10),
	} {
		l.Want("the server keeps the "+what, strings.Contains(stored, canary), true)
	}
	l.WantParameters("t", map[string]string{"own.password": "declared"})

	l.AlterTable("t", providertest.SetParameters(map[string]string{"own.password": "rotated-" + canary}))
	run("apply -auto-approve", `"<redacted>" -> "declared"`, "1 changed")

	write(`{ team = "maps" }`, "format = \"text\"\nforce_destroy = true")
	printed.WriteString(w.Run("plan -replace=metastore_table.t", false, []string{"would leave its files behind", "s3a://<redacted>@lake"}))
	for what, text := range map[string]string{"output": printed.String(), "state": w.Read("terraform.tfstate"), "log": w.Read("trace.log")} {
		if at := strings.Index(text, canary); at >= 0 {
			t.Errorf("the %s has a secret: %s", what, text[max(0, at-200):at+len(canary)])
		}
	}
}
