package provider

import (
	"fmt"
	"strings"
	"sync"
	"testing"

	"terraform-provider-metastore/internal/hmsclient/wire"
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
	onEveryHive(t, func(_ *testing.T, l *lake) {
		l.createDatabase()
		l.plant("managed", "purged")
		// Hive 4 stores this one as external, but marked to be moved and purged.
		l.createTable("managed", []string{"id int"}, setField(wire.String("MANAGED_TABLE"), 12), setParameters(map[string]string{"EXTERNAL": ""}))
		l.createTable("purged", []string{"id int"}, setParameters(map[string]string{"external.table.purge": "true"}))
		l.createTable("delta", []string{"col array<string>"}, setParameters(map[string]string{"spark.sql.sources.provider": "delta"}))
		storedType := l.rawTable("managed").Text(12)
		config := func(managed, purged, delta string) string {
			return l.config(importedTable("managed", managed), importedTable("purged", purged), importedTable("delta", delta))
		}
		w := l.workspace()
		w.write("main.tf", config(`comment = "Ours"`, `comment = "Ours"`, ""))
		w.succeeds("apply -auto-approve", "3 imported, 0 added, 2 changed")
		l.want("type", l.rawTable("managed").Text(12), storedType)

		const elsewhere, comment = `location = "file://$DIR/elsewhere"`, `comment = "Ours"`
		w.write("main.tf", config(`name = "renamed"`+"\n"+elsewhere, elsewhere, ""))
		w.fails("plan", "the server would move its files", "The location of "+l.db+".managed cannot change", "external.table.purge is set")

		w.write("main.tf", config(comment, comment, comment))
		if l.hive.Version() == testenv.Hive23 || l.atLeast(testenv.Hive4) {
			w.succeeds("apply -auto-approve", "1 changed")
			l.wantParameters("delta", map[string]string{"comment": "Ours"})
		} else {
			w.fails("plan", "is stored in Delta", "has no compare-and-set")
		}

		w.write("main.tf", l.config())
		w.succeeds("apply -auto-approve", "3 destroyed")
		l.wantPlanted("managed", "purged")
	})
}

func TestAccCatalogMisspelledStoredType(t *testing.T) {
	onEveryHive(t, func(_ *testing.T, l *lake) {
		l.createDatabase()
		l.plant("t")
		l.createTable("t", []string{"d decimal(10, 2)"})
		const body = "format = \"text\"\nlocation = \"file://$DIR/t\"\n" + `columns = [{ name = "d", type = "decimal(10,2)" }]`
		w := l.workspace(importedTable("t", body))
		w.succeeds("apply -auto-approve", "1 imported, 0 added, 0 changed")
		w.write("main.tf", l.config(importedTable("t", body+"\n"+`comment = "Ours"`)))
		if l.hive.Version() == testenv.Hive23 {
			w.fails("plan", `is stored as "decimal(10, 2)"`, "terraform taint")
			w.succeeds("taint metastore_table.t")
		}
		w.succeeds("apply -auto-approve")
		l.wantParameters("t", map[string]string{"comment": "Ours"})
		l.wantPlanted("t")
	})
}

// Spark commits at the worst moment: after the provider has read the table, and before its write arrives.
func TestAccIcebergKeepsEveryCommit(t *testing.T) {
	l := sparkLake(t)
	l.createDatabase()
	l.spark("CREATE TABLE iceberg.$DB.t (id INT) USING iceberg", "INSERT INTO iceberg.$DB.t VALUES (0)")
	racing := proxy.New(t, l.hive)
	config := func(body string) string {
		return fmt.Sprintf("provider \"metastore\" {\n uris = [%q]\n}\n", racing.URI()) + l.expand(importedTable("t", body))
	}
	w := l.workspace()
	w.write("main.tf", config(""))
	w.succeeds("apply -auto-approve", "1 imported, 0 added, 0 changed")

	const commits = 3
	var mu sync.Mutex
	var made int
	racing.Intercept(func(call proxy.Call) proxy.Fault {
		mu.Lock()
		defer mu.Unlock()
		if call.Writes() && made < commits {
			made++
			if _, err := testenv.SharedSpark(t).Query(t.Context(), fmt.Sprintf("INSERT INTO iceberg.%s.t VALUES (%d)", l.db, made)); err != nil {
				t.Error(err)
			}
		}
		return ""
	})
	w.write("main.tf", config(`parameters = { team = "maps" }`))
	w.succeeds("apply -auto-approve", "1 changed")
	l.wantParameters("t", map[string]string{"team": "maps"})
	l.spark("REFRESH TABLE iceberg.$DB.t")
	l.wantRows("SELECT id FROM iceberg.$DB.t ORDER BY id", "0", "1", "2", "3")

	l.spark("ALTER TABLE iceberg.$DB.t ADD COLUMN note STRING", "INSERT INTO iceberg.$DB.t VALUES (4, 'x')")
	wantNoDrift(w)
	w.write("main.tf", config(`columns = [{ name = "id", type = "bigint" }]`))
	w.fails("plan", "keeps that in its own metadata")
	w.write("main.tf", config(`parameters = { team = "maps" }`))
	w.fails("plan -destroy", "only its entry says which commit is current")
}
