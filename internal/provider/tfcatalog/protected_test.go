package tfcatalog_test

import (
	"fmt"
	"strings"
	"sync"
	"testing"

	"terraform-provider-metastore/internal/hmsclient/wire"
	"terraform-provider-metastore/internal/provider/providertest"
	"terraform-provider-metastore/internal/testenv"
	"terraform-provider-metastore/internal/testenv/proxy"
)

func importedTable(label, body string) string {
	if !strings.Contains("\n"+body, "\nname =") {
		body += fmt.Sprintf("\nname = %q", label)
	}
	return fmt.Sprintf("import {\n to = metastore_table.%[1]s\n id = \"$DB.%[1]s\"\n}\nresource \"metastore_table\" %[1]q {\n database = \"$DB\"\n%[2]s\n}\n", label, body)
}

func TestAccCatalogProtectedTables(t *testing.T) {
	providertest.OnEveryHive(t, func(_ *testing.T, l *providertest.Lab) {
		l.CreateDatabase()
		l.Plant("managed", "purged")
		// Hive 4 stores this one as external, but marked to be moved and purged.
		l.CreateTable("managed", []string{"id int"}, providertest.SetField(wire.String("MANAGED_TABLE"), 12), providertest.SetParameters(map[string]string{"EXTERNAL": ""}))
		l.CreateTable("purged", []string{"id int"}, providertest.SetParameters(map[string]string{"external.table.purge": "true"}))
		l.CreateTable("delta", []string{"col array<string>"}, providertest.SetParameters(map[string]string{"spark.sql.sources.provider": "delta"}))
		storedType := l.RawTable("managed").Text(12)
		config := func(managed, purged, delta string) string {
			return l.Config(importedTable("managed", managed), importedTable("purged", purged), importedTable("delta", delta))
		}
		w := l.Workspace()
		w.Write("main.tf", config(`comment = "Ours"`, `comment = "Ours"`, ""))
		w.Succeeds("apply -auto-approve", "3 imported, 0 added, 2 changed")
		l.Want("type", l.RawTable("managed").Text(12), storedType)

		const elsewhere, comment = `location = "file://$DIR/elsewhere"`, `comment = "Ours"`
		w.Write("main.tf", config(`name = "renamed"`+"\n"+elsewhere, elsewhere, ""))
		w.Fails("plan", "the server would move its files", "The location of "+l.DB+".managed cannot change", "external.table.purge is set")

		w.Write("main.tf", config(comment, comment, comment))
		if l.Hive.Version() == testenv.Hive23 || l.AtLeast(testenv.Hive4) {
			w.Succeeds("apply -auto-approve", "1 changed")
			l.WantParameters("delta", map[string]string{"comment": "Ours"})
		} else {
			w.Fails("plan", "is stored in Delta", "has no compare-and-set")
		}

		w.Write("main.tf", l.Config())
		w.Succeeds("apply -auto-approve", "3 destroyed")
		l.WantPlanted("managed", "purged")
	})
}

func TestAccCatalogMisspelledStoredType(t *testing.T) {
	providertest.OnEveryHive(t, func(_ *testing.T, l *providertest.Lab) {
		l.CreateDatabase()
		l.Plant("t")
		l.CreateTable("t", []string{"d decimal(10, 2)"})
		const body = "format = \"text\"\nlocation = \"file://$DIR/t\"\n" + `columns = [{ name = "d", type = "decimal(10,2)" }]`
		w := l.Workspace(importedTable("t", body))
		w.Succeeds("apply -auto-approve", "1 imported, 0 added, 0 changed")
		w.Write("main.tf", l.Config(importedTable("t", body+"\n"+`comment = "Ours"`)))
		if l.Hive.Version() == testenv.Hive23 {
			w.Fails("plan", `is stored as "decimal(10, 2)"`, "terraform taint")
			w.Succeeds("taint metastore_table.t")
		}
		w.Succeeds("apply -auto-approve")
		l.WantParameters("t", map[string]string{"comment": "Ours"})
		l.WantPlanted("t")
	})
}

// Spark commits at the worst moment: after the provider has read the table, and before its write arrives.
func TestAccIcebergKeepsEveryCommit(t *testing.T) {
	l := sparkLab(t)
	l.CreateDatabase()
	l.Spark("CREATE TABLE iceberg.$DB.t (id INT) USING iceberg", "INSERT INTO iceberg.$DB.t VALUES (0)")
	racing := proxy.New(t, l.Hive)
	config := func(body string) string {
		return fmt.Sprintf("provider \"metastore\" {\n uris = [%q]\n}\n", racing.URI()) + l.Expand(importedTable("t", body))
	}
	w := l.Workspace()
	w.Write("main.tf", config(""))
	w.Succeeds("apply -auto-approve", "1 imported, 0 added, 0 changed")

	const commits = 3
	var mu sync.Mutex
	var made int
	racing.Intercept(func(call proxy.Call) proxy.Fault {
		mu.Lock()
		defer mu.Unlock()
		if call.Writes() && made < commits {
			made++
			if _, err := testenv.SharedSpark(t).Query(t.Context(), fmt.Sprintf("INSERT INTO iceberg.%s.t VALUES (%d)", l.DB, made)); err != nil {
				t.Error(err)
			}
		}
		return ""
	})
	const tagged = `parameters = { team = "maps" }` + "\n" + `warn_only = ["iceberg_parameters"]`
	w.Write("main.tf", config(tagged))
	w.Succeeds("apply -auto-approve", "1 changed")
	l.WantParameters("t", map[string]string{"team": "maps"})
	l.Spark("REFRESH TABLE iceberg.$DB.t")
	l.WantRows("SELECT id FROM iceberg.$DB.t ORDER BY id", "0", "1", "2", "3")

	l.Spark("ALTER TABLE iceberg.$DB.t ADD COLUMN note STRING", "INSERT INTO iceberg.$DB.t VALUES (4, 'x')")
	providertest.WantNoDrift(w)
	w.Write("main.tf", config(`columns = [{ name = "id", type = "bigint" }]`))
	w.Fails("plan", "keeps the value in its own metadata")
	w.Write("main.tf", config(tagged))
	w.Fails("plan -destroy", "only its entry says which commit is current")
}
