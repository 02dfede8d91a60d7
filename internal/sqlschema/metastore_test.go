package sqlschema

import (
	"maps"
	"path"
	"slices"
	"testing"

	hive "terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/hmsclient"
	"terraform-provider-metastore/internal/hmsclient/wire"
	"terraform-provider-metastore/internal/testenv"
	"terraform-provider-metastore/internal/writer"
)

const chineseComment = "车费，含税 🚕"

// A metastore is a real one that runs on a fixture, and verifies its schema version. It logs in as the fixture's user.
type metastore struct {
	*writer.Writer
	client *hmsclient.Client
	t      *testing.T
	server *testenv.Hive
}

func (f fixture) serve(t *testing.T, version testenv.HiveVersion, use func(metastore)) {
	t.Helper()
	database := f.server.JDBC(f.Name)
	database.User = f.Username
	database.Password, _ = f.Password(t.Context())
	serveOn(t, version, database, use)
}

// serveOn runs a metastore for as long as use does.
func serveOn(t *testing.T, version testenv.HiveVersion, database *testenv.JDBCDatabase, use func(metastore)) {
	t.Helper()
	server := testenv.NewHive(t, testenv.HiveOptions{
		Version: version, Database: database,
		Properties: map[string]string{"metastore.txn.opentxn.timeout": "60s"},
	})
	defer server.Kill()
	client, err := hmsclient.New(hmsclient.Config{URIs: []string{server.URI()}, User: "tester"})
	if err != nil {
		t.Fatal(err)
	}
	defer client.Close()
	use(metastore{Writer: writer.New(client), client: client, t: t, server: server})
}

func (m metastore) must(err error) {
	m.t.Helper()
	if err != nil {
		m.t.Fatalf("Hive %s: %v\n%s", m.server.Version(), err, m.server.Log())
	}
}

func (m metastore) call(name string, args ...wire.Value) wire.Struct {
	m.t.Helper()
	result, err := m.client.Call(m.t.Context(), hmsclient.Method{Name: name, Writes: true}, wire.Args(args...))
	m.must(err)
	return wire.As[wire.Struct](result)
}

// createObjects makes a database with a table, and two partitions.
func (m metastore) createObjects(database string) {
	m.t.Helper()
	ctx := m.t.Context()
	_, err := m.CreateDatabase(ctx, hive.Database{Name: database, Comment: chineseComment, Location: "file:" + m.t.TempDir() + "/東京"})
	m.must(err)
	storage, _ := hive.StorageOf("parquet")
	_, err = m.CreateTable(ctx, hive.Table{
		Database: database, Name: "trips", Comment: chineseComment, Location: "file:" + m.t.TempDir() + "/東京", Storage: storage,
		Columns:       []hive.Column{{Name: "fare", Type: "bigint", Comment: chineseComment}, {Name: "tags", Type: "map<string,int>"}},
		PartitionKeys: []hive.Column{{Name: "day", Type: "string", Comment: chineseComment}},
		Parameters:    map[string]string{"team": chineseComment},
	})
	m.must(err)
	_, err = m.ChangePartitions(ctx, hive.PartitionEdit{Table: hive.TableKey(database, "trips"), Changes: map[string]hive.PartitionChange{
		"day=1": {After: &hive.Partition{Values: []string{"1"}, Parameters: map[string]string{"note": chineseComment}}},
		"day=2": {After: &hive.Partition{Values: []string{"2"}}},
	}})
	m.must(err)
}

type objects struct {
	Database   hive.Database
	Table      hive.StoredTable
	Partitions map[string]hive.Partition
}

func (m metastore) readObjects() (o objects) {
	m.t.Helper()
	const database = "sales"
	var err error
	o.Database, err = m.Database(m.t.Context(), database)
	m.must(err)
	o.Table, err = m.Table(m.t.Context(), database, "trips")
	m.must(err)
	o.Partitions, err = m.Partitions(m.t.Context(), o.Table, []string{"day=1", "day=2"})
	m.must(err)

	o.Database.Origin.Serial, o.Table.Origin.Serial = 0, 0 // only Hive 4 tells a row's number

	wantEqual(m.t, "texts", []string{
		o.Database.Comment, o.Table.Comment, o.Table.Columns[0].Comment, o.Table.PartitionKeys[0].Comment,
		o.Table.Parameters["team"], o.Partitions["day=1"].Parameters["note"],
	}, slices.Repeat([]string{chineseComment}, 6))
	wantEqual(m.t, "locations", []string{path.Base(o.Database.Location), path.Base(o.Table.Location), path.Base(path.Dir(o.Partitions["day=1"].Location))},
		slices.Repeat([]string{"東京"}, 3))
	return o
}

func (m metastore) writeStatistics(database string) {
	m.t.Helper()
	db, table := wire.String(database), wire.String("trips")
	longs := wire.Args(nil, wire.Args(wire.I64(1), wire.I64(99), wire.I64(0), wire.I64(42)))
	columns := wire.Structs([]wire.Struct{wire.Args(wire.String("fare"), wire.String("bigint"), longs)})
	m.call("update_table_column_statistics", wire.Args(wire.Args(wire.Bool(true), db, table), columns))
	m.call("update_partition_column_statistics", wire.Args(wire.Args(wire.Bool(false), db, table, wire.String("day=1")), columns))
}

func (m metastore) wantStatistics(database string) {
	m.t.Helper()
	db, table, column := wire.String(database), wire.String("trips"), wire.String("fare")
	for _, statistics := range []wire.Struct{
		m.call("get_table_column_statistics", db, table, column),
		m.call("get_partition_column_statistics", db, table, wire.String("day=1"), column),
	} {
		columns := statistics.List(2).Structs()
		if len(columns) != 1 {
			m.t.Fatalf("Hive %s has statistics for %d columns, want 1", m.server.Version(), len(columns))
		}
		wantEqual(m.t, "distinct values", columns[0].Struct(3).Struct(2).Get(4), wire.I64(42))
	}
}

func (m metastore) openTransaction() wire.I64 {
	m.t.Helper()
	opened := m.call("open_txns", wire.Args(wire.I32(1), wire.String("tester"), wire.String("localhost")))
	return wire.Convert(opened.List(1), func(id wire.I64) wire.I64 { return id })[0]
}

// writeInTransaction locks the table for an insert, which is what records a transaction's components.
func (m metastore) writeInTransaction(end string) wire.I64 {
	m.t.Helper()
	const sharedRead, tableLevel, insert = wire.I32(1), wire.I32(2), wire.I32(2)
	id := m.openTransaction()
	component := wire.Args(sharedRead, tableLevel, wire.String("sales"), wire.String("trips"), nil, insert, wire.Bool(true))
	m.call("lock", wire.Args(wire.Structs([]wire.Struct{component}), id, wire.String("tester"), wire.String("localhost")))
	m.call(end, wire.Args(id))
	return id
}

func TestAccMetastoresRunOnNewSchemas(t *testing.T) {
	onEachEngine(t, func(t *testing.T, server *testenv.SQLServer) {
		// Hive 2.3 has its turn below.
		releases := map[string]testenv.HiveVersion{
			"1.2.0": testenv.Hive12, "3.1.0": testenv.Hive31, "4.0.0": testenv.Hive4, "4.1.0": testenv.Hive41, "4.2.0": testenv.Hive42,
		}
		few := map[string][]string{"postgres": {"4.2.0"}, "mysql": {"3.1.0"}}[server.Engine]
		for _, version := range testenv.FewOrAll(few, slices.Sorted(maps.Keys(releases))) {
			t.Run(version, func(t *testing.T) {
				release := releases[version]
				admin, f := ownedFixture(t, server)
				f.mustApply(Request{Version: version})
				var before objects
				f.serve(t, release, func(m metastore) {
					m.createObjects("sales")
					before = m.readObjects()
					wantEqual(t, "partitions", len(before.Partitions), 2)
					wantEqual(t, "first transaction", m.openTransaction(), wire.I64(1))
					if f.Engine == MySQL { // some of PostgreSQL's columns are wider, which a plan cannot know
						m.wantLimitsPredicted()
						m.wantLatin1Named()
					}
				})
				f.wantFindings(version)
				if release != testenv.Hive42 {
					f.wantServedAfterUpgradeBy(t, admin, version, before)
				}
			})
		}
	})
}

// wantServedAfterUpgradeBy has an administrator upgrade to the newest version, and a metastore go on as the fixture's user.
func (f fixture) wantServedAfterUpgradeBy(t *testing.T, admin fixture, from string, before objects) {
	t.Helper()
	admin.mustApply(Request{Version: "4.2.0", Managed: from})
	f.serve(t, testenv.Hive42, func(m metastore) {
		wantEqual(t, "objects at 4.2.0", m.readObjects(), before)
		m.createObjects("made_by_4_2")
		m.writeStatistics("sales")
		m.wantStatistics("sales")
		m.writeInTransaction("commit_txn")
	})
	f.wantFindings("4.2.0")
}

func TestAccUpgradeServesTheSameObjectsAndMatchesApachesScripts(t *testing.T) {
	onSampledEngines(t, func(t *testing.T, server *testenv.SQLServer) {
		f, owner := ownedFixture(t, server)
		owner.mustApply(Request{Version: "2.3.0"})
		var before objects
		var latest wire.I64
		owner.serve(t, testenv.Hive23, func(m metastore) {
			m.createObjects("sales")
			m.writeStatistics("sales")
			m.writeInTransaction("abort_txn")
			latest = m.writeInTransaction("commit_txn")
			before = m.readObjects()
		})
		f.wantFindings("2.3.0")
		f.addRowsToMigrate()

		for _, step := range []struct {
			from, to string
			release  testenv.HiveVersion
		}{{"2.3.0", "3.1.0", testenv.Hive31}, {"3.1.0", "4.0.0", testenv.Hive4}} {
			apache := f.copy()
			if f.Engine == MySQL && step.to == "4.0.0" {
				// Apache's script would turn these columns back into latin1, and fail on their text.
				apache.exec("UPDATE {COLUMNS_V2} SET {.COMMENT} = NULL", "DELETE FROM {PARTITION_PARAMS} WHERE {.PARAM_KEY} = 'note'")
			}
			apache.upgradeWithApacheScripts(step.from, step.to)
			if f.Engine == MySQL && step.to == "4.0.0" {
				apache.restoreTextFrom(f)
			}
			f.mustApply(Request{Version: step.to, Managed: step.from})
			wantEqual(t, "rows at "+step.to, f.dump(), apache.dump())

			owner.serve(t, step.release, func(m metastore) {
				wantEqual(t, "objects at "+step.to, m.readObjects(), before)
				m.wantStatistics("sales")
				next := m.writeInTransaction("commit_txn")
				wantEqual(t, "next transaction", next, latest+1)
				latest = next
				m.createObjects("made_by_" + step.to[:1])
			})
			f.wantFindings(step.to)
		}

		const statistics = "SELECT {PART_COL_STATS.PART_ID}, {.COLUMN_NAME}, {.NUM_DISTINCTS} FROM {PART_COL_STATS}"
		want := f.rows(statistics)
		f.mustApply(Request{Version: "4.1.0", Managed: "4.0.0"})
		f.wantFindings("4.1.0")
		wantEqual(t, "statistics at 4.1.0", f.rows(statistics), want)
		owner.wantServedAfterUpgradeBy(t, f, "4.1.0", before)
	})
}

// restoreTextFrom does what users of Apache's scripts must: convert the columns again, and put the text back.
func (f fixture) restoreTextFrom(original fixture) {
	f.t.Helper()
	f.runAll([]string{
		"ALTER TABLE COLUMNS_V2 MODIFY COMMENT varchar(4000) COLLATE utf8mb4_bin",
		"ALTER TABLE PARTITION_PARAMS MODIFY PARAM_VALUE mediumtext COLLATE utf8mb4_bin",
		"UPDATE COLUMNS_V2 AS c JOIN " + original.Name + ".COLUMNS_V2 AS o USING (CD_ID, COLUMN_NAME) SET c.COMMENT = o.COMMENT",
		"INSERT INTO PARTITION_PARAMS SELECT * FROM " + original.Name + ".PARTITION_PARAMS WHERE PARAM_KEY = 'note'",
	})
}

func TestAccCompleteWhatARealMetastoreAutoCreated(t *testing.T) {
	t.Parallel()
	f := emptyFixture(t, testenv.SharedSQL(t, "postgres"))
	jdbc := f.server.JDBC(f.Name)
	jdbc.CreateSchema = true
	var before objects
	serveOn(t, testenv.Hive23, jdbc, func(m metastore) {
		m.createObjects("sales")
		before = m.readObjects()
	})

	f.wantRefusal(Request{Version: "2.3.0"}, "DataNucleus", "complete_existing = true")
	f.mustApply(Request{Version: "2.3.0", Complete: true})
	f.mustApply(Request{Version: "4.0.0", Managed: "2.3.0"})
	f.wantFindings("4.0.0")
	f.serve(t, testenv.Hive4, func(m metastore) {
		wantEqual(t, "objects", m.readObjects(), before)
		m.createObjects("more")
	})
}
