package tfcatalog_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"terraform-provider-metastore/internal/hmsclient/wire"
	"terraform-provider-metastore/internal/provider/providertest"
	"terraform-provider-metastore/internal/testenv"
)

// A tunedHive has an external warehouse directory of its own.
type tunedHive struct {
	*testenv.Hive
	external string
}

func (h tunedHive) Stop() {
	h.Hive.Stop()
	_ = os.RemoveAll(h.external) // It is in the temporary directory.
}

// sharedTunedHive also limits the partitions of a request. On Hive 3 its default catalog is "lake".
func sharedTunedHive(t *testing.T, version testenv.HiveVersion) tunedHive {
	return testenv.Shared(t, "tuned Hive "+string(version), func() (h tunedHive, err error) {
		if h.external, err = os.MkdirTemp("", "external-"); err != nil { //nolint:usetesting // The server outlives the test that starts it.
			return h, err
		}
		options := testenv.HiveOptions{
			Version:    version,
			Properties: map[string]string{"hive.metastore.warehouse.external.dir": "file:" + h.external, "metastore.limit.partition.request": "20"},
			// An alter then keeps an s3a:// location as it is, and reaches for no bucket.
			CoreSite: map[string]string{"fs.s3a.impl": "org.apache.hadoop.fs.RawLocalFileSystem"},
		}
		if version == testenv.Hive31 {
			options.Properties["metastore.catalog.default"] = "lake"
		}
		h.Hive, err = testenv.StartHive(t.Context(), options)
		return h, err
	})
}

func storedDatabase(l *providertest.Lab) wire.Struct {
	request := wire.Args(wire.String(l.DB), wire.String("hive"), wire.Strings([]string{"MANAGE_RAW_METADATA"}))
	return wire.As[wire.Struct](l.Call("get_database_req", request))
}

func defaultTable(label, name string) string {
	return fmt.Sprintf("\nresource \"metastore_table\" %q {\n database = metastore_database.db.name\n name = %q\n format = \"text\"\n%s}", label, name, columnList("id int"))
}

// wantDefaultDirectory checks that the server puts the table t there, and that the plan knows it.
func wantDefaultDirectory(l *providertest.Lab, w *providertest.Workspace, directory string, write func(tables string)) {
	l.T.Helper()
	write(defaultTable("t", "t") + "\noutput \"result\" { value = metastore_table.t.location }")
	w.Succeeds("apply -auto-approve")
	l.Want("location", providertest.Result[string](w), directory)
	write(defaultTable("t", "renamed"))
	w.Succeeds("apply -auto-approve", "0 added")
	write(defaultTable("t", "renamed") + defaultTable("second", "t"))
	w.Fails("plan", "Two tables would share a directory", directory)
}

func TestAccDatabaseInTheManagedWarehouse(t *testing.T) {
	t.Parallel()
	hive := sharedTunedHive(t, testenv.Hive4)
	l := providertest.NewLab(t, hive.Hive)
	location := "file:" + hive.Warehouse() + "/" + l.DB + ".db"
	database := func(body string) string {
		return "resource \"metastore_database\" \"db\" {\n name = \"$DB\"\n" + body + "\n}"
	}
	w := l.Workspace(database(`location = "` + location + `"`))
	w.Succeeds("apply -auto-approve", "1 added")

	commented := database(`comment = "Ours"`)
	w.Write("main.tf", l.Config(commented))
	w.Fails("plan -replace=metastore_database.db", "would leave its directory behind")
	wantDefaultDirectory(l, w, "file:"+hive.external+"/"+l.DB+".db/t", func(tables string) { w.Write("main.tf", l.Config(commented, tables)) })
	l.Want("comment and location", []string{storedDatabase(l).Text(2), storedDatabase(l).Text(3)}, []string{"Ours", location})
}

func TestAccDefaultDirectoryWithinTheOnlyWarehouse(t *testing.T) {
	l := providertest.LabOn(t, testenv.Hive4)
	database := `resource "metastore_database" "db" {
  name     = "$DB"
  location = "file:` + l.Hive.Warehouse() + `/custom_$DB"
}`
	w := l.Workspace()
	wantDefaultDirectory(l, w, "file:"+l.Hive.Warehouse()+"/"+l.DB+".db/t", func(tables string) { w.Write("main.tf", l.Config(database, tables)) })
}

func TestAccSlowManagedLocationThatExists(t *testing.T) {
	l := providertest.LabOn(t, testenv.Hive4)
	l.Plant("managed")
	w := l.Workspace(`
resource "metastore_database" "db" {
  name             = "$DB"
  managed_location = "file:$DIR/managed"
}`)
	w.Succeeds("apply -auto-approve", "1 added")
	l.Want("managed location", storedDatabase(l).Text(10), "file:"+l.Dir+"/managed")
	w.Succeeds("plan -detailed-exitcode")
	l.WantPlanted("managed")
}

func TestAccPartitionsWithinTheServersLimit(t *testing.T) {
	t.Parallel()
	l := providertest.NewLab(t, sharedTunedHive(t, testenv.Hive4).Hive)
	w := l.Workspace(partitionedTable("t", `{ for i in range(30) : "day=2026-01-01/at=${i}" => {} }`))
	w.Succeeds("apply -auto-approve")
	l.Want("partitions", len(l.PartitionNames("t")), 30)
	w.Succeeds("destroy -auto-approve")
	l.WantNoDatabase()
}

func siteFileWorkspace(l *providertest.Lab) (w *providertest.Workspace, write func(tables string)) {
	site := filepath.Join(l.T.TempDir(), "hive-site.xml")
	l.Must(testenv.WriteSiteFile(site, map[string]string{"hive.metastore.uris": l.Hive.URI(), "metastore.catalog.default": "hive"}))
	w = l.Workspace()
	return w, func(tables string) {
		w.Write("main.tf", fmt.Sprintf("provider \"metastore\" {\n site_files = [%q]\n}", site)+l.Expand(providertest.LabDatabase+tables))
	}
}

func TestAccSlowSiteFileChoosesTheBuiltInCatalog(t *testing.T) {
	t.Parallel()
	hive := sharedTunedHive(t, testenv.Hive31)
	l := providertest.NewLab(t, hive.Hive)
	l.Call("create_catalog", wire.Args(wire.Args(wire.String("lake"), nil, wire.String("file:"+l.Dir+"_catalog"))))
	w, write := siteFileWorkspace(l)
	wantDefaultDirectory(l, w, "file:"+hive.external+"/"+l.DB+".db/t", write)
	for name, wanted := range map[string]string{"hive": l.DB, "lake": ""} {
		found := wire.As[wire.List](l.Call("get_databases", wire.String("@"+name+"#"+l.DB))).Strings()
		l.Want("databases in "+name, strings.Join(found, ","), wanted)
	}
}

func TestAccSiteFileNamesTheBuiltInCatalogBeforeHive3(t *testing.T) {
	l := providertest.LabOn(t, testenv.Hive23)
	w, write := siteFileWorkspace(l)
	write(defaultTable("t", "t"))
	w.Succeeds("apply -auto-approve", "2 added")
	l.Want("tables", l.TableNames(), []string{"t"})
}
