package ontrino_test

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/command"
	"terraform-provider-metastore/internal/engines"
	"terraform-provider-metastore/internal/provider/ontrino/laketest"
	"terraform-provider-metastore/internal/provider/providertest"
	"terraform-provider-metastore/internal/testenv"
)

func TestAccSlowALakeGoesFromHiveToGlueAndBack(t *testing.T) {
	t.Parallel()
	e := testenv.SharedEngines(t)
	hive, glue := providertest.NewLab(t, e.Hive), providertest.NewGlueLab(t)
	onHive := func(engine engines.Set, statement string) ([]testenv.Row, error) {
		return e.Query(t, engine, statement)
	}
	lake := laketest.Lake{Name: hive.DB, Root: "file:" + hive.Dir}
	lake.Make(t, onHive)
	projected := hive.DB + ".projected"
	for _, hour := range []string{"01", "02"} {
		partitionsLab{Lab: hive}.writeRow("projected/h"+hour, "7")
	}
	e.SQL(t, engines.Trino, hive.Expand(`CREATE TABLE $DB.projected (id int, k int WITH (partition_projection_type = 'integer',
		partition_projection_range = ARRAY['1', '2'], partition_projection_digits = 2)) WITH (format = 'TEXTFILE', partitioned_by = ARRAY['k'],
		external_location = 'file:$DIR/projected', partition_projection_enabled = true, partition_projection_location_template = 'file:$DIR/projected/h${k}')`))
	byTrino, bySpark, files := lake.Read(t, onHive, engines.Trino), lake.Read(t, onHive, engines.Spark4), lake.Files(t, nil)
	projectedRows := []testenv.Row{{"7", "1"}, {"7", "2"}}

	hiveSettings := providertest.Literal{"uris": []string{e.Hive.URI()}}
	carry(t, lake, hiveSettings, glue.Settings(), "-no-owners")
	// Trino's view names the catalogs on Hive, so the lake stays there meanwhile.
	catalogs := e.AttachGlue(t, glue.Glue, nil)
	tableName := regexp.MustCompile(`FROM (iceberg\.)?`)
	onGlue := func(engine engines.Set, statement string) ([]testenv.Row, error) {
		return e.Query(t, engine, tableName.ReplaceAllStringFunc(statement, func(found string) string {
			if found == "FROM " {
				return found + catalogs.Hive + "."
			}
			return "FROM " + catalogs.Iceberg + "."
		}))
	}
	wantSameWhereRead(t, byTrino, lake.Read(t, onGlue, engines.Trino))
	hive.Want("the projected rows in Glue", e.SQL(t, engines.Trino, "SELECT * FROM "+catalogs.Hive+"."+projected), projectedRows)
	hive.Want("the lake's files", lake.Files(t, nil), files)

	// What a job commits in Glue comes back too.
	e.SQL(t, engines.Trino, fmt.Sprintf("CREATE TABLE %s.%s.later AS SELECT 1 id", catalogs.Iceberg, hive.DB))
	e.SQL(t, engines.Trino, fmt.Sprintf("INSERT INTO %s.%s.later VALUES 2", catalogs.Iceberg, hive.DB))
	files = lake.Files(t, nil)
	forget(hive, lake)
	carry(t, lake, glue.Settings(), hiveSettings, "-glue")
	lake.WantSame(t, onHive, engines.Trino, byTrino)
	lake.WantSame(t, onHive, engines.Spark4, bySpark)
	hive.Want("the projected rows", e.SQL(t, engines.Trino, "SELECT * FROM "+projected), projectedRows)
	hive.Want("the rows from Glue", e.SQL(t, engines.Trino, "SELECT * FROM iceberg."+hive.DB+".later"), []testenv.Row{{"1"}, {"2"}})
	hive.Want("the lake's files", lake.Files(t, nil), files)
}

// wantSameWhereRead passes over what Trino refused at first: its catalog on Glue also tries Spark's views.
func wantSameWhereRead(t *testing.T, before, now laketest.Reading) {
	t.Helper()
	for query, rows := range before {
		if rows != nil && fmt.Sprint(now[query]) != fmt.Sprint(rows) {
			t.Errorf("%s gave %v, and gives %v in Glue", query, rows, now[query])
		}
	}
}

// carry exports a lake from one catalog and applies it to another, each given by the provider's settings.
func carry(t *testing.T, lake laketest.Lake, from, to providertest.Literal, option string) {
	t.Helper()
	w := providertest.NewWorkspace(t, providertest.Factories)
	w.Write("from.json", string(providertest.Must(json.Marshal(from))))
	var printed, said strings.Builder
	arguments := []string{"export", "-partitions", option, "-settings", filepath.Join(w.Dir, "from.json"), filepath.Join(w.Dir, "sql")}
	if status := command.Run(t.Context(), "test", append(arguments, lake.Databases()...), &printed, &said); status != 0 {
		t.Fatalf("the export ended with %d:\n%s", status, said.String())
	}
	resource, _, _ := strings.Cut(printed.String(), "# Keep this block")
	w.Write("main.tf", providertest.ProviderBlock(to, "")+resource)
	w.Succeeds("init")
	w.Succeeds("apply -auto-approve", "1 added")
	w.Succeeds("plan -detailed-exitcode")
}

// forget takes a lake out of its metastore, and leaves its files.
func forget(l *providertest.Lab, lake laketest.Lake) {
	ctx, metastore := l.T.Context(), l.Client().Store()
	for _, database := range lake.Databases() {
		for _, name := range providertest.Must(metastore.TableNames(ctx, database)) {
			l.Must(metastore.RemoveTable(ctx, providertest.Must(metastore.Table(ctx, catalog.TableKey(database, name)))))
		}
		for _, name := range providertest.Must(metastore.FunctionNames(ctx, database)) {
			l.Must(metastore.RemoveFunction(ctx, catalog.FunctionKey(database, name)))
		}
		l.Must(metastore.RemoveDatabase(ctx, database))
	}
}
