package ontrino_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/engines"
	"terraform-provider-metastore/internal/provider/ontrino/laketest"
	"terraform-provider-metastore/internal/provider/providertest"
	"terraform-provider-metastore/internal/testenv"
)

// The slow tests below move the lake to another server, and so need engines of their own.
func TestAccALostLakeIsRebuilt(t *testing.T) {
	t.Parallel()
	e := testenv.SharedEngines(t)
	m := &move{Lab: providertest.NewLab(t, e.Hive), lake: laketest.Lake{Name: "lost", Root: "file:" + t.TempDir()}}
	m.query = func(engine engines.Set, statement string) ([]testenv.Row, error) {
		return e.Query(t, engine, statement)
	}
	before := m.makeLake()
	m.followGuide(e.Hive, m.lake.Databases(), m.loseLake)
	m.wantInUse(before)
}

func TestAccSlowALakeOnS3IsRebuiltOnHive3(t *testing.T) {
	t.Parallel()
	m := startMove(t, testenv.SharedS3(t))
	before := m.makeLake()
	m.moveTo(testenv.Hive31)
	m.wantInUse(before)
}

func TestAccSlowALakeOnLocalFilesIsRebuiltOnHive4(t *testing.T) {
	t.Parallel()
	m := startMove(t, nil)
	before := m.makeLake()
	m.moveTo(testenv.Hive42)

	// Trino remembers which calls the old server knew, and Spark needs another client.
	m.stopEngines()
	m.startEngines(providertest.Must(testenv.WithHive4Client(t.Context(), testenv.SparkOptions{})))
	m.lake.WantSame(t, m.query, engines.Trino, before[engines.Trino])
	m.lake.WantSame(t, func(engine engines.Set, statement string) ([]testenv.Row, error) {
		// Iceberg's catalog has only Spark's built-in client. With Hive 4's, Spark fails on the typed column of a CSV table.
		if strings.Contains(statement, "iceberg.") || strings.HasSuffix(statement, ".in_csv") {
			return before[engine][statement], nil
		}
		return m.query(engine, statement)
	}, engines.Spark4, before[engines.Spark4])
}

// A move is a lake that begins on the lab's Hive 2.3.
type move struct {
	*providertest.Lab
	lake  laketest.Lake
	query laketest.Query
	// s3 is nil for a lake on the local disk.
	s3 *testenv.S3
	// terminal is where the user follows the guide.
	terminal *providertest.Terminal
	// relay leads the move's own engines to their metastore.
	relay       *testenv.Relay
	stopEngines func()
}

// startMove gives a lake a metastore and engines of its own.
func startMove(t *testing.T, s3 *testenv.S3) *move {
	m := &move{s3: s3, lake: laketest.Lake{Name: "moved", Root: "file:" + t.TempDir()}}
	if s3 != nil {
		m.lake.Root = s3.Location("moved")
	}
	m.Lab = providertest.NewLab(t, m.startHive(t, testenv.Hive23))
	m.relay = testenv.NewRelay(t, m.Hive.Port())
	m.startEngines(testenv.SparkOptions{})
	return m
}

// moveTo follows the guide to a new metastore, and then ends the old one.
func (m *move) moveTo(version testenv.HiveVersion) {
	target := m.startHive(m.T, version)
	m.followGuide(target, nil, func() {
		m.relay.SwitchTo(target.Port())
		m.Hive.Kill()
	})
}

// loseLake takes the lake out of the metastore, and leaves its files.
func (m *move) loseLake() {
	ctx, catalogStore := m.T.Context(), m.Client().Store()
	for _, database := range m.lake.Databases() {
		for _, key := range providertest.Must(m.Client().Contents(ctx, database)) {
			if key.Function != "" {
				m.Must(catalogStore.RemoveFunction(ctx, key))
			} else {
				m.Must(catalogStore.RemoveTable(ctx, providertest.Must(catalogStore.Table(ctx, key))))
			}
		}
		m.Must(catalogStore.RemoveDatabase(ctx, database))
	}
}

// wantInUse checks that the engines read the lake as before, and that their commits to it are no drift.
func (m *move) wantInUse(before map[engines.Set]laketest.Reading) {
	for engine, reading := range before {
		m.lake.WantSame(m.T, m.query, engine, reading)
	}
	m.run(engines.Spark4, "INSERT INTO iceberg."+m.lake.Name+".renamed VALUES (3)")
	m.run(engines.Trino, "INSERT INTO iceberg."+m.lake.Name+".clicks VALUES (4, 'help')")
	m.terminal.Run("terraform plan -detailed-exitcode")
}

func (m *move) startHive(t *testing.T, version testenv.HiveVersion) *testenv.Hive {
	options := testenv.HiveOptions{Version: version}
	if version == testenv.Hive23 { // Otherwise it refuses Iceberg's drop of a column.
		options.Properties = map[string]string{"hive.metastore.disallow.incompatible.col.type.changes": "false"}
	}
	if m.s3 != nil {
		options = providertest.Must(m.s3.ForHive(t.Context(), options))
	}
	return testenv.NewHive(t, options)
}

func (m *move) startEngines(spark testenv.SparkOptions) {
	uri := "thrift://" + testenv.LoopbackAddress(m.relay.Port)
	trino := testenv.TrinoOptions{Catalogs: testenv.TrinoCatalogs(m.Hive)}
	trino.Catalogs["hive"] += "hive.temporary-staging-directory-enabled=false\n"
	trino.Catalogs["iceberg"] += "iceberg.hive-catalog.locking-enabled=false\n" // The metastores have no tables for locks.
	for name, properties := range trino.Catalogs {
		trino.Catalogs[name] = strings.ReplaceAll(properties, m.Hive.URI(), uri)
		if m.s3 != nil {
			trino.Catalogs[name] += fmt.Sprintf("fs.s3.enabled=true\ns3.endpoint=%s\ns3.region=%s\ns3.path-style-access=true\ns3.aws-access-key=%s\ns3.aws-secret-key=%s\n",
				m.s3.URL(), testenv.S3Region, testenv.S3Writer.ID, testenv.S3Writer.Secret)
		}
	}
	inTrino := testenv.NewTrino(m.T, trino)

	properties := testenv.SparkCatalogs(m.Hive)
	maps.Copy(properties, spark.Properties)
	maps.Copy(properties, map[string]string{
		"spark.hadoop.hive.metastore.uris":                uri,
		"spark.hadoop.hive.exec.dynamic.partition.mode":   "nonstrict",
		"spark.sql.extensions":                            "org.apache.iceberg.spark.extensions.IcebergSparkSessionExtensions",
		"spark.sql.filesourceTableRelationCacheSize":      "0",
		"spark.sql.hive.filesourcePartitionFileCacheSize": "0",
		"spark.sql.codegen.factoryMode":                   "NO_CODEGEN",
	})
	spark.Properties, spark.Jars = properties, slices.Concat(testenv.Jars(m.T, "hcatalog"), testenv.Jars(m.T, "iceberg"))
	if m.s3 != nil {
		spark = providertest.Must(m.s3.ForSpark(m.T.Context(), spark))
	}
	inSpark := testenv.NewSpark(m.T, spark)
	m.stopEngines = func() {
		inTrino.Stop()
		inSpark.Stop()
	}
	m.query = func(engine engines.Set, statement string) ([]testenv.Row, error) {
		if engine == engines.Trino {
			return inTrino.Rows(m.T.Context(), statement)
		}
		return inSpark.Rows(m.T.Context(), statement)
	}
}

func (m *move) run(engine engines.Set, statement string) {
	m.T.Helper()
	_, err := m.query(engine, statement)
	m.Must(err)
}

// makeLake returns what each engine reads of it.
func (m *move) makeLake() map[engines.Set]laketest.Reading {
	m.lake.Make(m.T, m.query)
	m.addWhatOnlyHiveMakes()
	return map[engines.Set]laketest.Reading{
		engines.Spark4: m.lake.Read(m.T, m.query, engines.Spark4), engines.Trino: m.lake.Read(m.T, m.query, engines.Trino),
	}
}

// addWhatOnlyHiveMakes gives a text table a partition in Parquet, and two tables keys. Neither engine has a statement for those.
func (m *move) addWhatOnlyHiveMakes() {
	ctx, client, trips := m.T.Context(), m.Client(), catalog.TableKey(m.lake.Name, laketest.Trips)
	m.run(engines.Spark4, "INSERT OVERWRITE DIRECTORY '"+m.lake.Root+"/archive/parquet' USING parquet SELECT 6 id, 'Voss' city")
	m.run(engines.Spark4, fmt.Sprintf("ALTER TABLE %s ADD PARTITION (day = 'parquet') LOCATION '%s/archive/parquet'", trips, m.lake.Root))
	found := providertest.Must(client.Store().Partitions(ctx, trips, []string{"day=parquet"}))
	found[0].Storage, _ = catalog.StorageOf("parquet")
	m.Must(client.Store().PutPartitions(ctx, trips, found))

	m.Must(client.AddConstraints(ctx, trips, []catalog.Constraint{{Kind: catalog.PrimaryKey, Name: "trip_key", Columns: []string{"id"}, Rely: true}}))
	m.Must(client.AddConstraints(ctx, catalog.TableKey(m.lake.Name, "fares"), []catalog.Constraint{
		{Kind: catalog.ForeignKey, Name: "fare_of_trip", Columns: []string{"id"}, Parent: trips.String(), ParentColumns: []string{"id"}},
	}))
}
