package sqlfiles_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/parquet-go/parquet-go"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/checks"
	"terraform-provider-metastore/internal/ddl/ddltest"
	"terraform-provider-metastore/internal/engines"
	"terraform-provider-metastore/internal/lifecycle"
	lt "terraform-provider-metastore/internal/lifecycle/lifecycletest"
	"terraform-provider-metastore/internal/lifecycle/sqlfiles"
	"terraform-provider-metastore/internal/plan"
	"terraform-provider-metastore/internal/sqlfolder"
	"terraform-provider-metastore/internal/storage"
	"terraform-provider-metastore/internal/testenv"
)

// exportTo writes some databases into a folder of the world's directory.
func exportTo(w *lt.World, name string, e sqlfiles.Exporter, databases ...string) sqlfiles.Exported {
	w.T.Helper()
	e.Session = w.Session()
	exported, ps := e.Export(w.T.Context(), databases)
	lt.Findings{T: w.T, List: ps}.Succeeds()
	w.Must(sqlfolder.Write(w.T.Context(), w.Path(name), exported.Files))
	return exported
}

// declareExported is the configuration that the command prints.
func declareExported(w *lt.World, path string, exported sqlfiles.Exported, variables map[string]string) *lt.Resource[plan.DDL] {
	config := plan.DDL{Paths: lt.Texts(path), RegisterExisting: lt.Texts("*")}
	if exported.WarnOnly != nil {
		config.WarnOnly = lt.Texts(exported.WarnOnly...)
	}
	if variables != nil {
		config.Variables = plan.TextMap(variables)
	}
	return lt.Declare(w, sqlfiles.New, config)
}

func applyWithWarnings(w *lt.World) {
	w.T.Helper()
	w.Plan().Apply().Succeeds()
	w.Plan().WantActions()
}

func textOf(exported sqlfiles.Exported) string {
	var text strings.Builder
	for _, file := range exported.Files {
		text.WriteString(file.Text)
	}
	return text.String()
}

func wantParts(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if unwanted, isNegated := strings.CutPrefix(part, "!"); strings.Contains(text, unwanted) == isNegated {
			t.Errorf("want %q of:\n%s", part, text)
		}
	}
}

// withDays returns a world in which sales.t has the partitions day=1 and day=2, in the directories of their names.
func withDays(t *testing.T) *lt.World {
	t.Helper()
	f := madeElsewhere(t, "CREATE DATABASE sales", "CREATE EXTERNAL TABLE sales.t (a string, b bigint) PARTITIONED BY (day string) "+
		"ROW FORMAT DELIMITED FIELDS TERMINATED BY ',' NULL DEFINED AS '-' LOCATION '$DIR/t'")
	w := f.Elsewhere()
	addDayIn(w, "day=1", "t/day=1")
	addDayIn(w, "day=2", "t/day=2")
	return w
}

func addDayIn(w *lt.World, name, directory string) {
	w.WriteFile("data/"+directory+"/rows", "x,1\n")
	w.AddPartitionAt("sales.t", name, w.Location("data/"+directory))
}

// readingsOf has all that decides the rows of each partition of sales.t.
func readingsOf(w *lt.World) map[string]string {
	names, err := w.Other.PartitionNames(w.T.Context(), w.Table("sales.t"))
	w.Must(err)
	readings := map[string]string{}
	for _, name := range names {
		p := w.Partition("sales.t", name)
		readings[name] = fmt.Sprint(p.Location, p.Storage, p.SerdeParameters, p.Columns)
	}
	return readings
}

func TestExportedPartitionsComeBackAsTheyWere(t *testing.T) {
	const repair, first, second = "MSCK REPAIR TABLE `sales`.`t`;", "`day` = '1'", "`day` = '2'"
	alter := func(edit func(*catalog.StoredPartition)) func(*lt.World) {
		return func(w *lt.World) { w.AlterPartition("sales.t", "day=2", edit) }
	}
	for name, c := range map[string]struct {
		change func(*lt.World)
		want   []string
	}{
		"all in their directories": {func(*lt.World) {}, []string{repair, "!PARTITION ("}},
		"other spellings": {func(w *lt.World) {
			addDayIn(w, "day=3", "t/DAY=3")
			addDayIn(w, "day=a/b:c", "t/day=a%2Fb%3Ac")
			addDayIn(w, "day=__HIVE_DEFAULT_PARTITION__", "t/day=__HIVE_DEFAULT_PARTITION__")
		}, []string{repair, "!PARTITION ("}},
		"one elsewhere": {func(w *lt.World) { addDayIn(w, "day=it's; ${x}", "old/3") }, []string{repair, "/old/3'", "!" + first}},
		"one elsewhere that left its directory behind": {func(w *lt.World) {
			w.AlterPartition("sales.t", "day=2", func(p *catalog.StoredPartition) { p.Location = w.Location("data/v2") })
		}, []string{repair, second, "!" + first}},
		"one without a directory":    {func(w *lt.World) { w.Must(os.RemoveAll(w.Path("data/t/day=2"))) }, []string{repair, second, "!" + first}},
		"an unregistered directory":  {func(w *lt.World) { w.WriteFile("data/t/day=3/rows", "") }, []string{"!MSCK", first, second}},
		"one in another's directory": {func(w *lt.World) { addDayIn(w, "day=3", "t/day=4") }, []string{"!MSCK", first, second}},
		"two spellings of one":       {func(w *lt.World) { w.WriteFile("data/t/day=%31/rows", "") }, []string{"!MSCK", first, second}},
		"no directory at all":        {func(w *lt.World) { w.Must(os.RemoveAll(w.Path("data/t"))) }, []string{"!MSCK", first, second}},
		"another format": {alter(func(p *catalog.StoredPartition) {
			p.Storage, _ = catalog.StorageOf("orc")
			p.SerdeParameters = map[string]string{"serialization.format": "1"}
		}), []string{repair, second + ") SET FILEFORMAT ORC;", "UNSET SERDEPROPERTIES ('field.delim', 'serialization.null.format')"}},
		"other classes": {alter(func(p *catalog.StoredPartition) { p.Storage.InputFormat = "com.example.Lines" }), []string{"INPUTFORMAT 'com.example.Lines'"}},
		"another delimiter": {alter(func(p *catalog.StoredPartition) { p.SerdeParameters["field.delim"] = ";" }),
			[]string{repair, `SET SERDEPROPERTIES ('field.delim' = '\073')`}},
		"another type":  {alter(func(p *catalog.StoredPartition) { p.Columns[1].Type = "int" }), []string{repair, "REPLACE COLUMNS (`a` string, `b` int)"}},
		"fewer columns": {alter(func(p *catalog.StoredPartition) { p.Columns = p.Columns[:1] }), []string{repair, "REPLACE COLUMNS (`a` string)"}},
		"a managed table": {func(w *lt.World) {
			addDayIn(w, "day=3", "old/3")
			w.AlterTable("sales.t", func(table *catalog.StoredTable) {
				table.Type = catalog.ManagedTable
				delete(table.Parameters, catalog.ExternalParameter)
			})
		}, []string{repair, "/old/3'"}},
	} {
		t.Run(name, func(t *testing.T) {
			w := withDays(t)
			c.change(w)
			want, exported := readingsOf(w), exportTo(w, "exported", sqlfiles.Exporter{Partitions: true}, "sales")
			wantParts(t, textOf(exported), c.want...)

			rebuilt := lt.NewSerialWorld(t)
			declareExported(rebuilt, w.Path("exported"), exported, nil)
			applyWithWarnings(rebuilt)
			lt.Want(w, "the rebuilt partitions", readingsOf(rebuilt), want)

			declareExported(w, w.Path("exported"), exported, nil).Import("sales").Passes()
			applyWithWarnings(w)
			lt.Want(w, "the imported partitions", readingsOf(w), want)
		})
	}
}

func TestManyPartitionsAreNotListedForAnAddedColumn(t *testing.T) {
	w := withDays(t)
	for day := 3; day <= 1001; day++ {
		w.Must(os.Mkdir(w.Path(fmt.Sprint("data/t/day=", day)), 0o750))
		w.AddPartitions("sales.t", fmt.Sprint("day=", day))
	}
	w.AlterTable("sales.t", func(table *catalog.StoredTable) {
		table.Columns = append(table.Columns, catalog.Column{Name: "c", Type: "int"})
	})
	exported := exportTo(w, "exported", sqlfiles.Exporter{Partitions: true}, "sales")
	wantParts(t, textOf(exported), "MSCK", "!PARTITION (")
	wantParts(t, strings.Join(exported.Losses, "\n"), "older partitions of sales.t")

	w.AlterTable("sales.t", func(table *catalog.StoredTable) { table.Parameters["serialization.last.column.takes.rest"] = "true" })
	wantParts(t, textOf(exportTo(w, "listed", sqlfiles.Exporter{Partitions: true}, "sales")), "!MSCK", "REPLACE COLUMNS")
}

func TestNoRepairAddsAPartitionThatIsLeftOut(t *testing.T) {
	w := withDays(t)
	w.AlterPartition("sales.t", "day=2", func(p *catalog.StoredPartition) { p.Location = "s3a://key:hunter2@lake/2" })
	wantParts(t, textOf(exportTo(w, "exported", sqlfiles.Exporter{Partitions: true}, "sales")), "!MSCK", "/t/day=1'", "!'2'", "!hunter2")
}

func TestEveryNameGetsAFileThatIsRead(t *testing.T) {
	long := strings.Repeat("n", 254)
	f := madeElsewhere(t, table("5g_up"), table("5g_down"), table("aux"), table(long+"a")+" LOCATION '$DIR/a'", table(long+"b")+" LOCATION '$DIR/b'")
	exported := exportTo(f.World, "exported", sqlfiles.Exporter{}, "db")
	rebuilt := lt.NewSerialWorld(t)
	declareExported(rebuilt, f.Path("exported"), exported, nil)
	f.Must(os.Remove(f.Path("exported/db/database.sql"))) // Every world has that database.
	applyWithWarnings(rebuilt)
	rebuilt.WantObjects("db.5g_down", "db.5g_up", "db.aux", "db."+long+"a", "db."+long+"b")
	_, err := os.Stat(f.Path("exported/db/tables/%61ux.sql"))
	f.Must(err)
}

// denyS3 gives the provider an S3 endpoint on loopback that denies all.
func denyS3(w *lt.World) {
	server := httptest.NewServer(http.HandlerFunc(func(reply http.ResponseWriter, _ *http.Request) { reply.WriteHeader(http.StatusForbidden) }))
	w.T.Cleanup(server.Close)
	w.Files.Store = storage.New(storage.Config{S3: storage.S3Config{AWS: testenv.S3Reader.AWS, Endpoint: server.URL, UsePathStyle: true}})
}

func TestPartitionsOutOfReachAreListed(t *testing.T) {
	f := madeElsewhere(t, partitioned("t", "day")+" LOCATION 's3a://lake/t'")
	denyS3(f.World)
	f.AddPartitions("db.t", "day=1")
	f.AddPartitionAt("db.t", "day=2", "s3a://key:hunter2@lake/2")
	exported := exportTo(f.World, "exported", sqlfiles.Exporter{Partitions: true}, "db")
	wantParts(t, textOf(exported), "!MSCK", "PARTITION (`day` = '1') LOCATION 's3a://lake/t/day=1'", "!hunter2")
	wantParts(t, strings.Join(append(exported.Notes, exported.Losses...), "\n"), "db.t (its directories cannot be listed", "day=2 of db.t", "!hunter2")
}

func TestAFailedReadFailsTheExport(t *testing.T) {
	for _, method := range []string{"DatabaseNames", "Database", "TableNames", "FunctionNames", "Function", "Constraints", "PartitionNames", "Partitions"} {
		t.Run(method, func(t *testing.T) {
			f := madeElsewhere(t, append([]string{partitioned("sales.p", "day")}, everyKind...)...)
			f.AddPartitions("sales.p", "day=1")
			f.Refuse(method)
			exported, ps := sqlfiles.Exporter{Session: f.Session(), Partitions: true}.Export(t.Context(), []string{"sales"})
			lt.Findings{T: t, List: ps}.Fails(checks.OperationFailed)
			lt.Want(f.World, "the number of files", len(exported.Files), 0)
		})
	}
	t.Run("Iceberg's metadata", func(t *testing.T) {
		f := madeElsewhere(t, everyKind...)
		denyS3(f.World)
		f.AlterTable("sales.i", func(table *catalog.StoredTable) {
			table.Parameters["metadata_location"] = "s3a://lake/i/metadata/1.metadata.json"
		})
		_, ps := sqlfiles.Export(t.Context(), f.Session(), []string{"sales"})
		lt.Findings{T: t, List: ps}.Fails(checks.OperationFailed)
		f.Import("sales").Passes()
	})
}

func TestTheExportNamesWhatARebuildWouldLack(t *testing.T) {
	f := madeElsewhere(t, keep, "CREATE DATABASE sales", partitioned("sales.p", "day"), partitioned("sales.empty", "day"),
		table("sales.t"), table("sales.acid"), view("sales.v", "db.keep"))
	f.AddPartitions("sales.p", "day=1")
	f.AlterTable("sales.acid", func(table *catalog.StoredTable) { table.Parameters["transactional"] = "true" })
	f.AlterTable("sales.t", func(table *catalog.StoredTable) {
		table.Parameters["numRows"], table.Parameters["db.password"], table.Parameters["external.table.purge"] = "7", "hunter2", "true"
	})
	losses := exportTo(f.World, "exported", sqlfiles.Exporter{}, "sales").Losses
	wantParts(t, strings.Join(losses, "\n"), "left out: sales.acid.", "that sales.v reads", "secrets of sales.t.", "partitions of sales.p, so",
		"sales.t is managed", "statistics of sales.t.", "!sales.empty")
	lt.Want(f.World, "the number of losses", len(losses), 6)
}

func TestTheDefaultDatabaseIsExportedForAnyMetastore(t *testing.T) {
	f := madeElsewhere(t, table("default.t"))
	w := f.Elsewhere()
	exported := exportTo(w, "exported", sqlfiles.Exporter{}, "default")
	declareExported(w, w.Path("exported"), exported, nil).Import("default").Passes()
	w.Plan().WantActions()

	rebuilt := lt.NewSerialWorld(t)
	declareExported(rebuilt, w.Path("exported"), exported, nil)
	applyWithWarnings(rebuilt)
	rebuilt.WantObjects("default.t")
}

func TestOneExportedFolderIsDevAndProd(t *testing.T) {
	f := madeElsewhere(t,
		"CREATE DATABASE sales_prod COMMENT 'prod, not production' LOCATION '$DIR/prod'",
		"CREATE EXTERNAL TABLE sales_prod.prod_trips (prod_id int, env string, PRIMARY KEY (prod_id) DISABLE) PARTITIONED BY (day string) STORED AS PARQUET "+
			`LOCATION '$DIR/prod/trips' TBLPROPERTIES ('prod.topic' = 'trips\nprod', 'sorted_by' = 'prod_id', 'template' = '\044{env}/prod')`,
		"ALTER TABLE sales_prod.prod_trips ADD PARTITION (day = '0') LOCATION '$DIR/prod/old'",
		"ALTER TABLE sales_prod.prod_trips SET OWNER USER etl_prod",
		"CREATE TABLE sales_prod.events (a string) USING iceberg LOCATION '$DIR/prod/events'",
		"CREATE FUNCTION sales_prod.mask AS 'com.prod.Mask' USING JAR 's3a://jars/prod/mask.jar'",
		"CREATE VIEW sales_prod.v AS SELECT SALES_PROD.prod_trips.prod_id, CAST(sales_prod.mask(env) AS string) AS prod FROM sales_prod.prod_trips WHERE env = 'prod'")
	w := f.Elsewhere()
	w.WriteFile("data/prod/trips/day=1/_SUCCESS", "")
	w.WriteFile("data/test/trips/day=2/_SUCCESS", "")
	w.AddPartitions("sales_prod.prod_trips", "day=1")
	// The root has three slashes, unlike the stored locations, and holds the value of the other variable.
	prod := map[string]string{"env": "prod", "root": "file://" + w.Path("data/prod")}
	exported := exportTo(w, "exported", sqlfiles.Exporter{Partitions: true, Variables: prod}, "sales_prod")
	wantParts(t, textOf(exported), "CREATE DATABASE `sales_${env}`\nCOMMENT '${env}, not production'\nLOCATION '${root}'", "`sales_${env}`.`prod_trips`",
		`'prod.topic' = 'trips\n${env}'`, "'sorted_by' = 'prod_id'", `'\044{env}/${env}'`, "`etl_${env}`", "'com.prod.Mask'", "JAR 's3a://jars/${env}/mask.jar'",
		"env = '${env}'", "AS prod", "!sales_prod", "!SALES_PROD", "!file:")
	lt.Want(w, "the notes", exported.Notes, nil)

	imported := declareExported(w, w.Path("exported"), exported, prod)
	imported.Import("sales_prod").Passes()
	applyWithWarnings(w)
	refreshed, _ := sqlfiles.New(w.Session()).Refresh(t.Context(), *imported.State)
	lt.Want(w, "the refreshed statements", plan.Entries(refreshed.Value.Objects), plan.Entries(imported.State.Value.Objects))
	dev := w.Elsewhere()
	declareExported(dev, w.Path("exported"), exported, map[string]string{"env": "dev", "root": w.Location("data/test")})
	applyWithWarnings(dev)
	w.Plan().WantActions()

	w.WantPartitions("sales_prod.prod_trips", "day=0", "day=1")
	w.WantPartitions("sales_dev.prod_trips", "day=0", "day=2")
	trips := w.Table("sales_dev.prod_trips")
	lt.Want(w, "the table in dev", []string{trips.Location, trips.Owner, trips.Parameters["template"], w.Partition(trips.ID(), "day=0").Location},
		[]string{w.Location("data/test/trips"), "etl_dev", "${env}/dev", w.Location("data/test/old")})
	wantParts(t, w.Table("sales_dev.v").SQL, "FROM sales_dev.prod_trips", "sales_dev.mask(", "env = 'dev'", "!sales_prod")
	wantParts(t, w.Table("sales_dev.events").IcebergMetadataFile(), "/data/test/events/")
}

func TestVariablesThatDoNotServeAreNamed(t *testing.T) {
	f := madeElsewhere(t, table("t")+" LOCATION '$DIR/prod-old/t' TBLPROPERTIES ('note' = 'see @db')", "ALTER TABLE t SET OWNER USER etl")
	exported := exportTo(f.World, "exported", sqlfiles.Exporter{NoOwners: true, Variables: map[string]string{"root": f.Location("data/prod")}}, "db")
	wantParts(t, textOf(exported), "!${root}", "!OWNER")
	wantParts(t, strings.Join(exported.Notes, "\n"), "No file uses the variable root", "A location of db, db.t holds no variable")

	_, ps := sqlfiles.Exporter{Session: f.Session(), Variables: map[string]string{"@db": "other"}}.Export(t.Context(), []string{"db"})
	lt.Findings{T: t, List: ps}.Fails(checks.ArgumentValue)
}

func TestTheFormatOfAPartition(t *testing.T) {
	const (
		create = "CREATE EXTERNAL TABLE t (a int) PARTITIONED BY (day string) STORED AS ORC LOCATION '$DIR/t'"
		add    = "ALTER TABLE t ADD PARTITION (day = '1')"
		format = "ALTER TABLE t PARTITION (day = '1') SET FILEFORMAT PARQUET"
	)
	wantFormat := func(f folder, name string) {
		f.T.Helper()
		lt.Want(f.World, "the format", f.Partition("db.t", "day=1").Storage.Format(), name)
	}
	t.Run("is held against the partition's files, and the table's is not", func(t *testing.T) {
		f := declareFolder(lt.NewWorld(t), "sql", create, add, strings.Replace(format, "PARQUET", "AVRO", 1))
		f.Files.Check = lifecycle.FileCheckError
		f.WriteFile("data/t/day=1/_SUCCESS", "")
		f.Must(parquet.WriteFile(f.Path("data/t/day=1/rows"), []struct{ A int32 }{{7}}))
		f.Plan().Fails(checks.FileFormat)
		f.write(create, add, format)
		f.Apply()
		wantFormat(f, "parquet")
	})
	t.Run("changes only if that is allowed, and stays when it leaves the files", func(t *testing.T) {
		f := applied(t, create, add)
		f.write(create, add, format)
		f.Plan().Fails(checks.MisreadFiles)
		f.Config.WarnOnly = lt.Texts("misread_files:db.t")
		f.Apply(checks.MisreadFiles)
		f.write(create, add)
		f.Apply()
		wantFormat(f, "parquet")
	})
	t.Run("drifts", func(t *testing.T) {
		f := applied(t, create, add, format)
		f.AlterPartition("db.t", "day=1", func(p *catalog.StoredPartition) { p.Storage, _ = catalog.StorageOf("avro") })
		f.Plan().Fails(checks.MisreadFiles)
		f.DropPartitions("db.t", "day=1")
		f.Apply(checks.DriftUndone)
		wantFormat(f, "parquet")
	})
	for name, first := range map[string][]string{"a create": nil, "an update": {create}} {
		t.Run("is completed after "+name+" that failed", func(t *testing.T) {
			f := declareFolder(lt.NewWorld(t), "sql", first...)
			if first != nil {
				f.Apply()
			}
			f.write(create, add, format)
			f.Refuse("PutPartitions")
			f.Plan().Apply().Fails(checks.OperationFailed)
			f.Mend()
			applyWithWarnings(f.World)
			wantFormat(f, "parquet")
		})
	}
	t.Run("keeps its columns until a CASCADE", func(t *testing.T) {
		own := []string{create, add, "ALTER TABLE t PARTITION (day = '1') REPLACE COLUMNS (a smallint)", "ALTER TABLE t ADD COLUMNS (b int)"}
		f := applied(t, own[:3]...)
		f.write(own...)
		f.Apply()
		lt.Want(f.World, "the columns", f.Partition("db.t", "day=1").Columns, []catalog.Column{{Name: "a", Type: "smallint"}})
		f.write(append(own, "ALTER TABLE t CHANGE b b bigint")...)
		f.Plan().Fails(checks.PartitionsUnreadable)
		f.write(append(own, "ALTER TABLE t CHANGE b b bigint CASCADE")...)
		f.Apply()
		lt.Want(f.World, "the number of columns", len(f.Partition("db.t", "day=1").Columns), 2)
	})
	t.Run("holds no secret", func(t *testing.T) {
		declareFolder(lt.NewWorld(t), "sql", create, add, "ALTER TABLE t PARTITION (day = '1') SET SERDEPROPERTIES ('db.password' = 'hunter2')").
			Plan().Fails(checks.SecretInStatement)
	})
}

func TestDrawnLakesAreExportedForAnotherEnvironment(t *testing.T) {
	for seed := range uint64(4) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			w := lt.NewWorld(t)
			drawn := ddltest.Generate(ddltest.Options{Seed: seed, Prefix: "prod", Root: w.Location("prod"), Steps: 20})
			w.Must(sqlfolder.Write(t.Context(), w.Path("sql"), drawn.Files()))
			config := plan.DDL{Paths: lt.Texts(w.Path("sql")), Variables: plan.TextMap(drawn.Variables), Dialect: plan.Set("spark")}
			w.Engines = engines.List(engines.Spark4)
			lt.Declare(w, sqlfiles.New, config)
			applyWithWarnings(w)
			updated, ps := sqlfiles.Exporter{Session: w.Session()}.Update(t.Context(), config, []string{"prod*", "prod*.*"})
			lt.Findings{T: t, List: ps}.Succeeds()
			lt.Want(w, "the changes of an update without drift", updated.Changes, nil)

			variablesOf := func(env string) map[string]string { return map[string]string{"env": env, "root": w.Location("")} }
			exportOf := func(env string) sqlfiles.Exported {
				databases, err := w.Other.DatabaseNames(t.Context())
				w.Must(err)
				databases = slices.DeleteFunc(databases, func(name string) bool { return !strings.HasPrefix(name, env) })
				return exportTo(w, "of_"+env, sqlfiles.Exporter{Variables: variablesOf(env)}, databases...)
			}
			prod, dev := exportOf("prod"), w.Elsewhere()
			declareExported(dev, w.Path("of_prod"), prod, variablesOf("dev"))
			applyWithWarnings(dev)
			if difference := cmp.Diff(textOf(prod), textOf(exportOf("dev"))); difference != "" {
				t.Error(difference)
			}
		})
	}
}

func TestAQueryThatLooksLikeAVariableStaysText(t *testing.T) {
	f := madeElsewhere(t, table("t"), view("v", "t"))
	f.AlterTable("db.v", func(view *catalog.StoredTable) { view.SQL = "SELECT a FROM db.t WHERE a IN ('${env}', '$prod')" })
	variables := map[string]string{"env": "prod"}
	exported := exportTo(f.World, "exported", sqlfiles.Exporter{Variables: variables}, "db")
	wantParts(t, textOf(exported), "'$${env}'", "!'${env}'")
}

func TestSparksCopyOfASchemaComesBack(t *testing.T) {
	f := madeElsewhere(t, "-- dialect: spark\nCREATE DATABASE sales",
		"CREATE TABLE sales.hives (Fare int) PARTITIONED BY (Day string) STORED AS PARQUET",
		"CREATE TABLE sales.t (Id int, a string DEFAULT 'x', b int DEFAULT 1, c int DEFAULT 2) USING parquet",
		"ALTER TABLE sales.t ALTER COLUMN b SET DEFAULT 7", "ALTER TABLE sales.t ALTER COLUMN c DROP DEFAULT")
	w := f.Elsewhere()
	exported := exportTo(w, "exported", sqlfiles.Exporter{}, "sales")
	lt.Want(w, "the losses", exported.Losses, nil)
	declareExported(w, w.Path("exported"), exported, nil).Import("sales").Passes()
	w.Plan().WantActions()

	rebuilt := lt.NewSerialWorld(t)
	declareExported(rebuilt, w.Path("exported"), exported, nil)
	applyWithWarnings(rebuilt)
	for _, id := range []string{"sales.hives", "sales.t"} {
		const schema = "spark.sql.sources.schema"
		wantParts(t, w.Table(id).Parameters[schema], `"fields"`)
		lt.Want(w, "the schema of "+id, rebuilt.Table(id).Parameters[schema], w.Table(id).Parameters[schema])
	}
}
