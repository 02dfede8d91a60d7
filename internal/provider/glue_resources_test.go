package provider_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/glue/gluetest"
	"terraform-provider-metastore/internal/provider"
	"terraform-provider-metastore/internal/provider/providertest"
	"terraform-provider-metastore/internal/provider/providertest/standin"
)

// onGlue plans and applies through the provider's own settings, with stand-ins for Terraform and for Glue.
type onGlue struct {
	*providertest.GlueLab
	provider  *standin.Provider
	terraform *standin.Terraform
	settings  providertest.Literal
}

func newOnGlue(t *testing.T) *onGlue {
	l := providertest.NewGlueLab(t)
	p := providertest.Must(standin.NewProvider(t.Context(), func() tfprotov6.ProviderServer { return provider.NewServer("test") }))
	return &onGlue{GlueLab: l, provider: p, terraform: standin.New(p, 1), settings: l.Settings()}
}

func (g *onGlue) plan(options standin.Options, config string) (*standin.Plan, standin.Diagnostics) {
	return g.terraform.Plan(g.T.Context(), options, providertest.ProviderBlock(g.settings, ""), g.Expand(config))
}

func (g *onGlue) succeeds(said standin.Diagnostics) {
	g.T.Helper()
	if said.HasError() {
		g.T.Fatal(said)
	}
}

// apply also requires the next plan to be empty.
func (g *onGlue) apply(config string) {
	g.T.Helper()
	plan, said := g.plan(standin.Options{}, config)
	g.succeeds(said)
	g.succeeds(g.terraform.Apply(g.T.Context(), plan))
	g.wantEmptyPlan(config)
}

func (g *onGlue) wantEmptyPlan(config string) {
	g.T.Helper()
	plan, said := g.plan(standin.Options{}, config)
	g.succeeds(said)
	for _, change := range plan.Changes {
		g.Want("the action for "+change.Address, change.Action, standin.NoOp)
	}
}

func (g *onGlue) writeSQL(sql string) {
	g.T.Helper()
	g.MakeDirectories("sql")
	g.Must(os.WriteFile(filepath.Join(g.Dir, "sql", "lake.sql"), []byte(g.Expand(sql)), 0o644))
}

// commitAsTrino leaves of an Iceberg table's entry what a commit by Trino does.
func (g *onGlue) commitAsTrino(database, name string) {
	g.T.Helper()
	table, _ := g.Call("GetTable", gluetest.Object{"DatabaseName": database, "Name": name})["Table"].(gluetest.Object)
	parameters, _ := table["Parameters"].(gluetest.Object)
	g.Call("UpdateTable", gluetest.Object{"DatabaseName": database, "TableInput": gluetest.Object{
		"Name": name, "TableType": "EXTERNAL_TABLE",
		"Parameters": gluetest.Object{"table_type": "ICEBERG", "metadata_location": parameters["metadata_location"]},
	}})
}

const everyResource = `
resource "metastore_database" "this" {
  name          = "$DB"
  comment       = "First"
  location      = "file://$DIR/lake"
  force_destroy = true
}
resource "metastore_table" "trips" {
  database       = metastore_database.this.name
  name           = "Trips"
  comment        = "First"
  format         = "text"
  columns        = [{ name = "id", type = "BIGINT", comment = "First" }, { name = "city", type = "string" }]
  partition_keys = [{ name = "day", type = "date" }]
  skew           = { columns = ["city"], values = [["Oslo"]] }
  force_destroy  = true
}
resource "metastore_partitions" "trips" {
  database   = metastore_table.trips.database
  table      = metastore_table.trips.name
  partitions = { "day=2026-01-01" = { parameters = { note = "First" } } }
}
resource "metastore_table" "fares" {
  database       = metastore_database.this.name
  name           = "fares"
  format         = "text"
  columns        = [{ name = "amount", type = "int" }]
  partition_keys = [{ name = "day", type = "date" }]
  force_destroy  = true
}
resource "metastore_partition_sync" "fares" {
  database = metastore_table.fares.database
  table    = metastore_table.fares.name
}
resource "metastore_view" "hive" {
  database = metastore_database.this.name
  name     = "in_hive"
  comment  = "First"
  sql      = "SELECT id FROM ${metastore_table.trips.id}"
}
resource "metastore_view" "trino" {
  database = metastore_database.this.name
  name     = "in_trino"
  comment  = "First"
  dialect  = "trino"
  sql      = "SELECT 1 AS one"
}
resource "metastore_function" "mask" {
  database = metastore_database.this.name
  name     = "mask"
  class    = "com.example.First"
  jars     = ["s3://code/First.jar"]
}
resource "metastore_iceberg_table" "events" {
  database = metastore_database.this.name
  name     = "events"
  comment  = "First"
  owner    = "ada"
  columns  = [{ name = "id", type = "bigint", comment = "First" }]
}
resource "metastore_ddl" "maps" {
  paths = ["$DIR/sql"]
}`

const importOfEveryResource = `
import {
  to = metastore_database.this
  id = "$DB"
}
import {
  to = metastore_table.trips
  id = "$DB.trips"
}
import {
  to = metastore_partitions.trips
  id = "$DB.trips"
}
import {
  to = metastore_table.fares
  id = "$DB.fares"
}
import {
  to = metastore_partition_sync.fares
  id = "$DB.fares"
}
import {
  to = metastore_view.hive
  id = "$DB.in_hive"
}
import {
  to = metastore_view.trino
  id = "$DB.in_trino"
}
import {
  to = metastore_function.mask
  id = "$DB.mask"
}
import {
  to = metastore_iceberg_table.events
  id = "$DB.events"
}
import {
  to = metastore_ddl.maps
  id = "maps"
}`

const mapsSQL = `
CREATE DATABASE maps LOCATION 'file://$DIR/maps';
CREATE EXTERNAL TABLE maps.roads (id int) STORED AS PARQUET;
CREATE TABLE maps.stops (a string, b string) USING iceberg;
`

func (g *onGlue) applyEveryResource() {
	g.T.Helper()
	g.writeSQL(mapsSQL)
	g.MakeDirectories("lake/fares/day=2026-01-01")
	g.Must(os.WriteFile(filepath.Join(g.Dir, "lake/fares/day=2026-01-01/rows"), []byte("1\n"), 0o644))
	g.apply(everyResource)
}

func TestEveryResourceWorksInGlue(t *testing.T) {
	t.Setenv("HIVE_METASTORE_URIS", "not even an address")
	g := newOnGlue(t)
	g.applyEveryResource()
	g.Call("GetPartition", gluetest.Object{"DatabaseName": g.DB, "TableName": "fares", "PartitionValues": []string{"2026-01-01"}})

	g.commitAsTrino(g.DB, "events")
	g.commitAsTrino("maps", "stops")
	g.wantEmptyPlan(everyResource)

	changed := strings.ReplaceAll(everyResource, "First", "Second")
	g.apply(changed)

	g.Glue.ResetCounts()
	g.terraform = standin.New(g.provider, 2)
	g.apply(changed + importOfEveryResource)
	g.Want("the writes of an import, but for the mark on the listed partition", g.Glue.Writes()-g.Glue.Calls("BatchUpdatePartition"), 0)
}

// The swap leaves the same names, so only the table's mark can tell a state from before it that it has been made.
func TestAnIcebergTablesMarkOutlastsTrinosCommitsInGlue(t *testing.T) {
	const config = `resource "metastore_ddl" "maps" { paths = ["$DIR/sql"] }`
	g := newOnGlue(t)
	g.writeSQL(mapsSQL)
	g.apply(config)
	killed := g.terraform.Fork(2)
	g.writeSQL(mapsSQL + `
		ALTER TABLE maps.stops RENAME COLUMN a TO parked;
		ALTER TABLE maps.stops RENAME COLUMN b TO a;
		ALTER TABLE maps.stops RENAME COLUMN parked TO b;
		ALTER TABLE maps.stops ALTER COLUMN a FIRST;`)
	g.apply(config)
	g.commitAsTrino("maps", "stops")

	g.Glue.ResetCounts()
	g.terraform = killed
	g.apply(config)
	g.Want("the writes from the older state", g.Glue.Writes(), 0)
}

func TestAnEmptyPlanMakesFewCallsToGlue(t *testing.T) {
	const config = `
		resource "metastore_ddl" "lake" {
		  paths     = ["$DIR/sql"]
		  databases = ["$DB"]
		}`
	g := newOnGlue(t)
	var sql strings.Builder
	sql.WriteString("CREATE DATABASE $DB LOCATION 'file://$DIR/lake';\n")
	for i := range 120 {
		fmt.Fprintf(&sql, "CREATE EXTERNAL TABLE $DB.t%d (id int) STORED AS PARQUET;\n", i)
	}
	g.writeSQL(sql.String())
	g.apply(config)
	g.Want("the reads of single tables, before and after each create", g.Glue.Calls("GetTable"), 2*120)
	g.Glue.ResetCounts()
	g.wantEmptyPlan(config)
	g.Want("the calls", g.Glue.Counts(), map[string]int{"GetCallerIdentity": 1, "GetDatabase": 1, "GetDatabases": 1, "GetTables": 2, "GetUserDefinedFunctions": 1})
}

func TestAccGlueIsDescribedAndQueried(t *testing.T) {
	t.Parallel()
	g := newOnGlue(t)
	g.applyEveryResource()
	g.Call("CreateUserDefinedFunction", gluetest.Object{
		"DatabaseName": g.DB, "FunctionInput": gluetest.Object{"FunctionName": "trino__double__0a1b", "ClassName": "TrinoFunction"},
	})
	w := g.Workspace(`
		data "metastore_server" "this" {}
		data "metastore_databases" "all" {}
		data "metastore_database" "this" { name = "$DB" }
		data "metastore_tables" "all" { database = "$DB" }
		data "metastore_table" "trips" {
		  database = "$DB"
		  name     = "trips"
		}
		data "metastore_partitions" "trips" {
		  database = "$DB"
		  table    = "trips"
		}
		data "metastore_client_config" "this" { trino = {} }
		output "result" {
		  sensitive = true
		  value = flatten([
		    data.metastore_server.this.store, data.metastore_server.this.catalog, data.metastore_databases.all.names,
		    data.metastore_database.this.comment, data.metastore_tables.all.names, data.metastore_tables.all.view_names,
		    data.metastore_table.trips.comment, data.metastore_partitions.trips.names,
		    [for key in ["", ".glue.catalogid", ".glue.region"] : data.metastore_client_config.this.trino_properties["hive.metastore${key}"]],
		  ])
		}`)
	w.Succeeds("apply -auto-approve")
	g.Want("what the data sources say", providertest.Result[[]string](w), []string{
		"glue", "glue:us-east-1:111122223333", g.DB, "maps", "First", "events", "fares", "trips", "in_hive", "in_trino",
		"First", "day=2026-01-01", "glue", gluetest.Account, gluetest.Region,
	})

	var query strings.Builder
	for _, kind := range []string{"database", "table", "view", "iceberg_table", "function"} {
		fmt.Fprintf(&query, "list \"metastore_%s\" \"all\" {\n  provider = metastore\n}\n", kind)
	}
	w.Write("all.tfquery.hcl", query.String())
	found := w.Succeeds("query", "catalog=glue:us-east-1:111122223333", g.DB+".trips", g.DB+".in_trino", "maps.stops", g.DB+".mask")
	g.Want("whether Trino's routine is mentioned", strings.Contains(found, "trino__"), false)
}

func TestNothingIsWrittenThroughALinkedDatabase(t *testing.T) {
	g := newOnGlue(t)
	g.applyEveryResource()
	g.Call("CreateDatabase", gluetest.Object{"DatabaseInput": gluetest.Object{"Name": "linked", "TargetDatabase": gluetest.Object{"DatabaseName": "maps"}}})
	const roads = `
		import {
		  to = metastore_table.roads
		  id = "linked.roads"
		}
		resource "metastore_table" "roads" {
		  database = "linked"
		  name     = "roads"
		  format   = "parquet"
		  columns  = [{ name = "id", type = "int" }]
		}`
	g.terraform = standin.New(g.provider, 2)
	g.apply(roads)
	for what, config := range map[string]string{"a change": strings.Replace(roads, "format ", "comment = \"New\"\nformat ", 1), "a drop": ""} {
		if _, said := g.plan(standin.Options{}, config); !said.HasError() || !strings.Contains(said.String(), catalog.ResourceLink) {
			t.Errorf("the plan of %s said %s", what, said)
		}
	}
}
