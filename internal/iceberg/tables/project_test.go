package tables_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"terraform-provider-metastore/internal/hmsclient"
	"terraform-provider-metastore/internal/iceberg"
	"terraform-provider-metastore/internal/iceberg/tables"
	"terraform-provider-metastore/internal/provider"
	"terraform-provider-metastore/internal/provider/providertest"
	"terraform-provider-metastore/internal/storage"
	"terraform-provider-metastore/internal/testenv"
	"terraform-provider-metastore/internal/testenv/proxy"
	"terraform-provider-metastore/internal/writer"
)

// A project is a database, and a provider that reaches it through a proxy.
type project struct {
	*providertest.Lab
	proxy    *proxy.Proxy
	settings providertest.Literal
	driver   providertest.Driver
	// direct looks at the tables behind the provider's back.
	direct tables.Tables
	client *hmsclient.Client
}

func newProject(t *testing.T, hive *testenv.Hive) *project {
	t.Helper()
	client := providertest.Must(hmsclient.New(hmsclient.Config{URIs: []string{hive.URI()}}))
	t.Cleanup(client.Close)
	p := &project{Lab: providertest.NewLab(t, hive), proxy: proxy.New(t, hive), client: client, direct: tables.Tables{Metastore: writer.New(client), Files: storage.New(storage.Config{})}}
	p.settings = providertest.Literal{"uris": []string{p.proxy.URI()}, "user": "terraform"}
	p.driver.NewServer = func() tfprotov6.ProviderServer { return provider.NewServer("test") }
	p.CreateDatabase()
	return p
}

// usualProject is on the metastore that both engines use.
func usualProject(t *testing.T) *project {
	t.Helper()
	t.Parallel()
	return newProject(t, tables.LockingHive(t, testenv.Hive23))
}

func (p *project) table(name string, columns ...string) iceberg.Table {
	return iceberg.Table{Database: p.DB, Name: name, Columns: tables.Columns(columns...)}
}

// arguments leaves out what is zero.
func arguments(t iceberg.Table) providertest.Literal {
	var columns []providertest.Literal
	for _, c := range t.Columns {
		columns = append(columns, providertest.Literal{"name": c.Name, "type": c.Type, "required": c.Required, "comment": c.Comment})
	}
	all := providertest.Literal{
		"database": t.Database, "name": t.Name, "location": t.Location, "comment": t.Comment, "format_version": t.FormatVersion,
		"columns": columns, "renamed_columns": t.RenamedColumns, "properties": t.Properties,
		"partition_by": t.PartitionBy, "sort_by": t.SortBy, "identifier_columns": t.IdentifierColumns,
		"allow_unsafe_column_changes": true,
	}
	maps.DeleteFunc(all, func(_ string, value any) bool { return reflect.ValueOf(value).IsZero() })
	return all
}

func declaring(table iceberg.Table) []providertest.Declaration {
	return []providertest.Declaration{{Address: "metastore_iceberg_table.t", Config: arguments(table)}}
}

// apply makes Terraform's calls without the cost of starting it.
func (p *project) apply(table iceberg.Table) error {
	return p.driver.Apply(p.T.Context(), p.settings, declaring(table))
}

func (p *project) wantEmptyPlan(table iceberg.Table) {
	p.T.Helper()
	changes, err := p.driver.Plan(p.T.Context(), p.settings, declaring(table))
	p.Must(err)
	p.Want("planned changes", len(changes), 0)
}

// write gives a workspace the provider and these tables, by their labels.
func (p *project) write(w *providertest.Workspace, tables map[string]providertest.Literal) {
	config := providertest.Literal{"provider": providertest.Literal{"metastore": p.settings}}
	if len(tables) > 0 {
		config["resource"] = providertest.Literal{"metastore_iceberg_table": tables}
	}
	w.Write("main.tf.json", string(providertest.Must(json.Marshal(config))))
}

func (p *project) read(name string) tables.Stored {
	p.T.Helper()
	stored, err := p.direct.Read(p.T.Context(), p.table(name).Key())
	p.Must(err)
	return stored
}

func (p *project) wantNoLock(names ...string) {
	p.T.Helper()
	for _, name := range names {
		holders, err := p.client.LockHolders(p.T.Context(), p.table(name).Key())
		p.Must(err)
		p.Want("locks on "+name, holders, []string(nil))
	}
}

// An engine is Spark or Trino, with an Iceberg catalog on a project's metastore.
type engine struct {
	name, catalog string
	project       *project
	sql           func(testing.TB, string) [][]string
	// array, entry and row make values of the three containers.
	array, entry, row string
}

// run returns the last statement's rows, with | between the columns. In a statement, $DB is the project's database.
func (e engine) run(statements ...string) (rows []string) {
	e.project.T.Helper()
	for _, statement := range statements {
		rows = nil
		for _, row := range e.sql(e.project.T, e.expand(statement)) {
			rows = append(rows, strings.Join(row, "|"))
		}
	}
	return rows
}

func (e engine) expand(statement string) string {
	return strings.ReplaceAll(statement, "$DB", e.catalog+"."+e.project.DB)
}

func (e engine) wantRows(query string, rows ...string) {
	e.project.T.Helper()
	e.project.Want(e.name+": "+query, slices.Sorted(slices.Values(e.run(query))), slices.Sorted(slices.Values(rows)))
}

func (p *project) trino() engine {
	p.T.Helper()
	trino := testenv.Shared(p.T, "Trino", func() (*testenv.Trino, error) {
		return testenv.StartTrino(p.T.Context(), testenv.TrinoOptions{Catalogs: map[string]string{"iceberg": testenv.TrinoCatalogs(p.Hive)["iceberg"]}})
	})
	return engine{"Trino", "iceberg", p, trino.SQL, "ARRAY[%s]", "MAP(ARRAY['k'], ARRAY[%s])", "ROW(%s)"}
}

// spark gives the project a catalog of its own, with these Hadoop properties.
func (p *project) spark(hadoop map[string]string) engine {
	p.T.Helper()
	spark, name := p.sparkSession(), fmt.Sprintf("%s_%d", p.DB, len(hadoop))
	settings := map[string]string{"": "org.apache.iceberg.spark.SparkCatalog", ".type": "hive", ".uri": p.Hive.URI(), ".cache-enabled": "false"}
	for key, value := range hadoop {
		settings[".hadoop."+key] = value
	}
	for key, value := range settings {
		spark.SQL(p.T, fmt.Sprintf("SET `spark.sql.catalog.%s%s`=%s", name, key, value))
	}
	return engine{"Spark", name, p, spark.SQL, "array(%s)", "map('k', %s)", "struct(%s)"}
}

// sparkSession is one for all tests, but for those on Hive 4. That has dropped calls which Spark's own client makes.
func (p *project) sparkSession() *testenv.Spark {
	t := p.T
	t.Helper()
	options := testenv.SparkOptions{Jars: testenv.Jars(t, "iceberg"), Properties: map[string]string{
		"spark.sql.extensions":                             "org.apache.iceberg.spark.extensions.IcebergSparkSessionExtensions",
		"spark.hadoop.hive.metastore.uris":                 p.Hive.URI(),
		"spark.hadoop.iceberg.hive.lock-check-max-wait-ms": "100",
	}}
	if p.AtLeast(testenv.Hive4) {
		return testenv.Shared(t, "Spark for Hive 4", func() (*testenv.Spark, error) {
			jars, err := testenv.Hive4.Jars(t.Context())
			if err != nil {
				return nil, err
			}
			options.Jars = append(options.Jars, slices.DeleteFunc(jars, func(jar string) bool { return !strings.Contains(jar, "hive-standalone-metastore-") })...)
			return testenv.StartSpark(t.Context(), options)
		})
	}
	s3 := testenv.SharedS3(t)
	return testenv.Shared(t, "Spark", func() (*testenv.Spark, error) {
		options, err := s3.ForSpark(t.Context(), options)
		if err != nil {
			return nil, err
		}
		return testenv.StartSpark(t.Context(), options)
	})
}
