package sqlfiles_test

import (
	"fmt"
	"os"
	"path"
	"strings"
	"testing"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/checks"
	"terraform-provider-metastore/internal/ddl"
	"terraform-provider-metastore/internal/glue/gluetest/clients"
	icetables "terraform-provider-metastore/internal/iceberg/tables"
	"terraform-provider-metastore/internal/lifecycle"
	lt "terraform-provider-metastore/internal/lifecycle/lifecycletest"
	"terraform-provider-metastore/internal/lifecycle/sqlfiles"
	"terraform-provider-metastore/internal/plan"
)

const twoColumns = "CREATE TABLE t (a string, b string) USING iceberg"

// lost returns a folder whose statements have made an Iceberg table with rows, which the metastore and the state have since lost.
func lost(t *testing.T, id string, statements ...string) (_ folder, lastFile string) {
	t.Helper()
	f := applied(t, statements...)
	f.AddSnapshot(id)
	return f, f.lose(id)
}

// lose returns the table's last metadata file.
func (f folder) lose(id string) string {
	lastFile := f.Table(id).IcebergMetadataFile()
	f.Drop(id)
	f.State, f.Config.RegisterExisting = nil, lt.Texts("*")
	return lastFile
}

// commit adds a metadata file as an engine would, with these replacements of text, and returns it.
func (f folder) commit(previous string, replacements ...string) string {
	m, err := icetables.ReadMetadata(f.T.Context(), f.Files.Store, previous)
	f.Must(err)
	m, err = m.Succeeding(previous, m.Written().Add(1e6))
	f.Must(err)
	content, err := m.MarshalJSON()
	f.Must(err)
	file := m.NextFile(previous, catalog.TableKey("an", "engine"))
	f.Must(os.WriteFile(strings.TrimPrefix(file, "file:"), []byte(strings.NewReplacer(replacements...).Replace(string(content))), 0o600))
	return file
}

func (f folder) plannedRegistrations() plan.Map[string] {
	planned, ps := sqlfiles.New(f.Session()).Plan(f.T.Context(), lifecycle.Proposal[plan.DDL]{Config: f.Config})
	f.Must(ps.Err())
	return planned.Value.LastChanges.Content.Registered
}

func (f folder) wantRegistered(id, file string) {
	f.T.Helper()
	lt.Want(f.World, "the registrations in the plan", plan.Entries(f.plannedRegistrations()), map[string]string{id: file})
	f.Apply(checks.IcebergRegistered)
	lt.Want(f.World, "the metadata file", f.Table(id).IcebergMetadataFile(), file)
}

// wantFields takes each column of db.t as its name and its field id.
func (f folder) wantFields(fields ...string) {
	f.T.Helper()
	const id = "db.t"
	schema := f.Table(id).Parameters["current-schema"]
	for _, field := range fields {
		name, number, _ := strings.Cut(field, " ")
		f.wantIn(schema, fmt.Sprintf(`"id":%s,"name":%q`, number, name))
	}
	lt.Want(f.World, "the columns and the snapshots", []string{fmt.Sprint(len(f.Table(id).Columns)), f.Table(id).Parameters["snapshot-count"]},
		[]string{fmt.Sprint(len(fields)), "1"})
}

func TestALostIcebergTableIsRegisteredFromItsLastFile(t *testing.T) {
	for name, c := range map[string]struct {
		id         string
		statements []string
	}{
		"at a location":      {"db.t", []string{twoColumns + inX}},
		"at the default one": {"db.t", []string{twoColumns}},
		"with all it can have": {"db.t", []string{
			twoColumns + " PARTITIONED BY (bucket(4, a)) COMMENT 'c' TBLPROPERTIES ('format-version'='1', 'k'='v')",
			"ALTER TABLE t WRITE ORDERED BY b", "ALTER TABLE t SET OWNER USER etl",
		}},
		"with a path for metadata": {"db.t", []string{twoColumns + inX + " TBLPROPERTIES ('write.metadata.path'='$DIR/m')"}},
		"after migrations": {"db.u", []string{
			twoColumns, "ALTER TABLE t RENAME COLUMN a TO c", "ALTER TABLE t RENAME COLUMN b TO a", "ALTER TABLE t RENAME COLUMN c TO b", "ALTER TABLE t RENAME TO u",
		}},
	} {
		t.Run(name, func(t *testing.T) {
			f, file := lost(t, c.id, c.statements...)
			f.wantRegistered(c.id, f.commit(file))
		})
	}
}

func TestATableIsRegisteredInADatabaseThatTheSameApplyMakes(t *testing.T) {
	for _, location := range []string{"", " LOCATION '$DIR/sales'"} {
		t.Run(location, func(t *testing.T) {
			f, file := lost(t, "sales.t", "CREATE DATABASE sales"+location, iceberg("sales.t"))
			f.Drop("sales")
			f.wantRegistered("sales.t", file)
		})
	}
}

func TestATableIsRegisteredInGlue(t *testing.T) {
	glue := clients.StoppedStandIn()
	w := lt.NewWorldOn(t, clients.UnderTest(glue), clients.Other(glue), glue.Writes)
	f := declareFolder(w, "sql", twoColumns+inX, "ALTER TABLE t RENAME COLUMN a TO c", "ALTER TABLE t RENAME COLUMN b TO a", "ALTER TABLE t RENAME COLUMN c TO b")
	f.Apply()
	f.AddSnapshot("db.t")
	f.wantRegistered("db.t", f.commit(f.lose("db.t")))
	f.WantColumns("db.t", "b", "a")

	f.State = nil
	f.write("CREATE TABLE u (b string, a string) USING iceberg" + inX)
	f.Plan().Fails(checks.IcebergRegisteredTwice)
}

func TestOnlyTheListedTablesAreRegistered(t *testing.T) {
	f, file := lost(t, "db.t", twoColumns)
	f.Config.RegisterExisting = lt.Texts("other.*", "db.u")
	f.Plan().Fails(checks.IcebergOtherMetadata)
	f.wantError(t, "register_table")

	f.Config.RegisterExisting = lt.Texts("DB.*")
	f.write(twoColumns, iceberg("fresh"))
	f.wantIn(fmt.Sprint(f.Plan().List), "db.fresh is in register_existing, but no metadata")
	f.wantRegistered("db.t", file)
}

func TestASavedPlanRegistersNoOtherFileThanItShowed(t *testing.T) {
	f, file := lost(t, "db.t", twoColumns)
	p := f.Plan()
	file = f.commit(file)
	p.Apply().Fails(lt.InconsistentPlan)

	p = f.Plan()
	p.BeforeWrite = func() { file = f.commit(file) }
	p.Apply().Fails(checks.StalePlan)
	f.WantObjects()
	f.wantRegistered("db.t", file)
}

func TestWhatIsRegisteredIsUnknownWhileItsArgumentsAre(t *testing.T) {
	for name, blur := range map[string]func(*plan.DDL){
		"the list": func(config *plan.DDL) { config.RegisterExisting = plan.Unknown[[]plan.Text]() },
		"a variable": func(config *plan.DDL) {
			config.Variables = plan.Set(map[string]plan.Text{"root": plan.Unknown[string]()})
		},
	} {
		t.Run(name, func(t *testing.T) {
			f, file := lost(t, "db.t", twoColumns+inX)
			f.write(twoColumns + " LOCATION '${root}/x'")
			f.Config.Variables, f.Blur = plan.TextMap(map[string]string{"root": f.Location("data")}), blur
			f.Apply()
			lt.Want(f.World, "the metadata file", f.Table("db.t").IcebergMetadataFile(), file)
		})
	}
}

func TestARegisteredTableIsMadeAsItsStatementHasIt(t *testing.T) {
	const first = twoColumns + " PARTITIONED BY (a)" + inX
	for name, c := range map[string]struct {
		statements, fields []string
		shown              string
	}{
		"another column and order": {[]string{"CREATE TABLE t (c int, b string, a string) USING iceberg PARTITIONED BY (a)" + inX}, []string{"a 1", "b 2", "c 3"}, "lacks `c` int"},
		"no partitions":            {[]string{twoColumns + inX}, []string{"a 1", "b 2"}, "also has PARTITIONED BY"},
		"a property":               {[]string{first + " TBLPROPERTIES ('k'='v')"}, []string{"a 1", "b 2"}, "has another value, or none, for k"},
		"a rename":                 {[]string{first, "ALTER TABLE t RENAME COLUMN b TO c"}, []string{"a 1", "c 2"}, "where the files have `c` string"},
		"a move":                   {[]string{first, "ALTER TABLE t SET LOCATION '$DIR/y'"}, []string{"a 1", "b 2"}, "/y'"},
	} {
		t.Run(name, func(t *testing.T) {
			f, _ := lost(t, "db.t", first)
			f.write(c.statements...)
			p := f.Plan()
			f.wantIn(fmt.Sprint(p.List), "Registered tables are changed", c.shown)
			p.Apply().Succeeds()
			f.wantFields(c.fields...)
			f.Plan().WantActions()
		})
	}
}

func TestARegistrationSwapsColumnsOnlyIfItKnowsThatTheyAreYetToBe(t *testing.T) {
	f, _ := lost(t, "db.t", twoColumns)
	f.write(twoColumns, "ALTER TABLE t RENAME COLUMN a TO c", "ALTER TABLE t RENAME COLUMN b TO a", "ALTER TABLE t RENAME COLUMN c TO b")
	f.Config.AppliedThrough = plan.Set("1.sql:1")
	f.Apply(checks.IcebergRegistered, checks.ColumnsRenamed)
	f.wantFields("a 2", "b 1")

	f.Config.AppliedThrough = plan.Text{}
	f.wantRegistered("db.t", f.lose("db.t"))
}

func TestFilesWithoutTheHistoryRegisterATableThatHasAMark(t *testing.T) {
	for columns, changes := range map[string][]string{
		"c string, b string":           {"RENAME COLUMN a TO c"},
		"b string, a string":           {"RENAME COLUMN a TO c", "RENAME COLUMN b TO a", "RENAME COLUMN c TO b"},
		"a string, b string":           {"DROP COLUMN b", "ADD COLUMN b string"},
		"a string, c string, b string": {"RENAME COLUMN b TO c", "ADD COLUMN b string"},
	} {
		t.Run(columns, func(t *testing.T) {
			f, file := lost(t, "db.t", twoColumns, "ALTER TABLE t "+strings.Join(changes, "; ALTER TABLE t "))
			f.write("CREATE TABLE t (" + columns + ") USING iceberg")
			f.wantRegistered("db.t", file)
		})
	}
}

func TestARegistrationNeverDropsAColumn(t *testing.T) {
	for name, statements := range map[string][]string{
		"left out":     {iceberg("t")},
		"another name": {"CREATE TABLE t (a string, c string) USING iceberg"},
		"dropped":      {twoColumns, "ALTER TABLE t DROP COLUMN b"},
	} {
		t.Run(name, func(t *testing.T) {
			f, _ := lost(t, "db.t", twoColumns)
			f.write(statements...)
			f.Config.AllowUnsafe, f.Config.WarnOnly = lt.Texts("*"), lt.Texts("iceberg_column_drop")
			f.Plan().Fails(checks.IcebergRegistration)
			f.wantError(t, "`b` string")
		})
	}
}

func TestARegistrationThatFailsIsFinishedByTheNextApply(t *testing.T) {
	f, _ := lost(t, "db.t", twoColumns)
	f.write(twoColumns, "ALTER TABLE t RENAME COLUMN b TO c")
	p := f.Plan()
	f.Refuse("AddTable")
	p.Apply().Fails(checks.OperationFailed)
	f.Mend()
	f.Apply(checks.IcebergRegistered)
	f.wantFields("a 1", "c 2")
}

func TestACopyOfATablesDirectoryIsNotRegistered(t *testing.T) {
	f, file := lost(t, "db.t", twoColumns+inX)
	f.Must(os.CopyFS(f.Path("data/copy"), os.DirFS(f.Path("data/x"))))
	f.write(twoColumns + " LOCATION '$DIR/copy'")
	f.Plan().Fails(checks.IcebergRegistration)
	f.write("CALL system.register_table('db', 't', '$DIR/copy')")
	f.Plan().Fails(checks.IcebergRegistration)
	call := "CALL system.register_table('db.t', '$DIR/copy/metadata/" + path.Base(file) + "')"
	f.write(call)
	f.Plan().Fails(checks.IcebergRegistration)
	f.write(twoColumns, call)
	f.Plan().Fails(checks.IcebergRegistration)

	later := f.commit(file)
	f.write(twoColumns+inX, call)
	f.Plan().Says(checks.IcebergLaterMetadata, later)
}

func TestAPathForMetadataBringsBackNoTableOfAnotherLocation(t *testing.T) {
	const shared = " TBLPROPERTIES ('write.metadata.path'='$DIR/m')"
	f, file := lost(t, "db.t", twoColumns+shared)
	f.write("CREATE TABLE u (a string, b string) USING iceberg" + shared)
	f.Plan().Fails(checks.IcebergRegistration)
	f.write(twoColumns + shared)
	f.wantRegistered("db.t", file)
}

func TestATableIsFoundInTheDirectoryOfTheDatabaseThatItHasLeft(t *testing.T) {
	f := applied(t, "CREATE DATABASE other", twoColumns)
	f.AddSnapshot("db.t")
	f.write("CREATE DATABASE other", twoColumns, "ALTER TABLE t RENAME TO other.u")
	f.Apply(checks.ObjectsRenamed)
	file := f.lose("other.u")
	f.Drop("other")
	f.wantRegistered("other.u", file)
}

func TestACallThatStaysInTheFilesLosesNoCommitSinceAMove(t *testing.T) {
	for _, move := range []string{"SET LOCATION '$DIR/y'", "SET TBLPROPERTIES ('write.metadata.path'='$DIR/m')"} {
		t.Run("", func(t *testing.T) {
			f, file := lost(t, "db.t", twoColumns+inX)
			f.write(twoColumns+inX, "CALL system.register_table('db.t', '"+file+"')", "ALTER TABLE t "+move)
			f.Plan().Apply().Succeeds()
			later := f.commit(f.lose("db.t"))
			p := f.Plan()
			p.Fails(checks.IcebergLaterMetadata)
			p.Says(checks.IcebergLaterMetadata, later)
		})
	}
}

func TestALaterTableDoesNotGetTheRowsOfOneThatAnEarlierApplyDropped(t *testing.T) {
	for name, c := range map[string]struct{ first, id, later string }{
		"at the default location": {twoColumns, "db.t", twoColumns},
		"at a location":           {twoColumns + inX, "db.t", twoColumns + inX},
		"under another name":      {twoColumns + inX, "db.u", "CREATE TABLE u (a string, b string) USING iceberg" + inX},
	} {
		t.Run(name, func(t *testing.T) {
			f := applied(t, keep, c.first)
			f.AddSnapshot("db.t")
			file := f.Table("db.t").IcebergMetadataFile()
			f.Config.RegisterExisting, f.Config.ForceDestroy = lt.Texts("*"), lt.Texts("*")
			f.write(keep, c.first, "DROP TABLE t")
			f.Plan().Apply().Succeeds()

			f.write(keep, c.first, "DROP TABLE t", c.later)
			call := "CALL system.register_table('" + c.id + "', '" + file + "')"
			p := f.Plan()
			p.Fails(checks.IcebergUnsureMetadata)
			p.Says(checks.IcebergUnsureMetadata, call, "1.sql:3")
			f.write(keep, c.first, "DROP TABLE t", c.later, call)
			f.Apply(checks.IcebergRegistered)
			lt.Want(f.World, "the metadata file", f.Table(c.id).IcebergMetadataFile(), file)
		})
	}
}

func TestATableThatWasMadeInThePlaceOfADroppedOneIsRegistered(t *testing.T) {
	f := applied(t, keep, twoColumns)
	f.Config.RegisterExisting = lt.Texts("*")
	f.write(keep, twoColumns, "DROP TABLE t")
	f.Plan().Apply().Succeeds()
	f.write(keep, twoColumns, "DROP TABLE t", iceberg("t"))
	f.Apply(checks.IcebergOtherMetadata)
	f.AddSnapshot("db.t")
	file := f.lose("db.t")
	f.Drop("db.keep")
	f.wantRegistered("db.t", file)
}

func TestATableThatTheMetastoreHasIsNotRegisteredUnderASecondName(t *testing.T) {
	f := applied(t, twoColumns+inX)
	f.AddSnapshot("db.t")
	other := declareFolder(f.Elsewhere(), "other", "CREATE TABLE u (a string, b string) USING iceberg"+inX)
	other.Config.RegisterExisting = lt.Texts("*")
	other.Plan().Fails(checks.IcebergRegisteredTwice)
}

func TestATableThatTheFilesMakeAnewDoesNotGetItsOldRowsBack(t *testing.T) {
	f := applied(t, twoColumns+inX)
	f.AddSnapshot("db.t")
	f.write(twoColumns+inX, "DROP TABLE t", twoColumns+inX)
	f.Config.RegisterExisting, f.Config.ForceDestroy = lt.Texts("*"), lt.Texts("*")
	f.Plan().Fails(checks.IcebergOtherMetadata)
}

func TestACallSettlesWhichFileIsRegistered(t *testing.T) {
	const create = twoColumns + inX
	for _, statements := range [][]string{
		{"CALL system.register_table('db.t', '$FILE')"},
		{`call Lake.SYSTEM.Register_Table(metadata_file => "$FILE", TABLE => 'lake.` + "`DB`" + `.T')`},
		{"CALL register_table('t', metadata_file=>'$FILE')"},
		{"CALL iceberg.system.register_table('db', 't', '$DIR/x/', '$NAME')"},
		{"-- dialect: trino\nCALL \"iceberg\".system.register_table(table_name => 't', schema_name => 'db', table_location => '$DIR/x', metadata_file_name => '$NAME')"},
		{create, "CALL system.register_table('db.t', '$FILE')"},
		{"CALL system.register_table('db.t', '$FILE')", create},
		{"CALL system.register_table('db.t', '$FILE')", strings.Replace(twoColumns, "TABLE", "TABLE IF NOT EXISTS", 1)},
	} {
		t.Run("", func(t *testing.T) {
			f, base := lost(t, "db.t", create)
			file, failed := f.commit(base), f.commit(base)
			f.Plan().Fails(checks.IcebergUnsureMetadata)
			f.wantError(t, "CALL system.register_table('db.t', '"+failed+"');")

			f.Config.RegisterExisting = lt.Texts()
			f.write(strings.NewReplacer("$FILE", file, "$NAME", path.Base(file)).Replace(strings.Join(statements, ";\n")), view("v", "t"))
			f.wantRegistered("db.t", file)
			lt.Want(f.World, "the view's column", f.Table("db.v").AsDeclared().Columns[0].Name, "a")

			later := f.commit(file)
			f.AlterTable("db.t", func(table *catalog.StoredTable) { table.Parameters["metadata_location"] = later })
			f.Must(os.Remove(strings.TrimPrefix(file, "file:")))
			f.Plan().Passes()
			f.Plan().WantActions()
			f.State = nil
			f.WithoutWrites(func() { f.Apply(checks.ObjectsTakenOver) })
		})
	}
}

func TestACallAloneLeavesTheTableToEngines(t *testing.T) {
	f, file := lost(t, "db.t", twoColumns+inX)
	call := "CALL system.register_table('db', 't', '$DIR/x')"
	f.write(call)
	f.wantRegistered("db.t", file)
	later := f.commit(file, `"name":"b"`, `"name":"c"`)
	f.AlterTable("db.t", func(table *catalog.StoredTable) { table.Parameters["metadata_location"] = later })
	f.Plan().WantActions()

	f.write(call, "CREATE TABLE t (a string, c string, d int) USING iceberg"+inX)
	f.Apply()
	f.wantFields("a 1", "c 2", "d 3")
	f.write(call)
	f.Plan().WantActions()

	f.write(keep)
	f.Plan().Fails(checks.TableHasData)
}

func TestACallOfAnEarlierFileLosesNoCommitUnlessThatIsAllowed(t *testing.T) {
	f, file := lost(t, "db.t", twoColumns)
	later := f.commit(file)
	f.write("CALL system.register_table('db.t', '" + file + "')")
	f.Plan().Fails(checks.IcebergLaterMetadata)
	f.wantError(t, later)
	f.Config.WarnOnly = lt.Texts("iceberg_later_metadata:db.t")
	f.Apply(checks.IcebergRegistered, checks.IcebergLaterMetadata)
}

func TestACallOfAnotherTableThanTheOneThatExistsIsReported(t *testing.T) {
	f, file := lost(t, "db.t", twoColumns+inX)
	f.Config.RegisterExisting = lt.Texts()
	f.write(twoColumns)
	f.Apply()
	call := "CALL system.register_table('db.t', '" + file + "')"
	f.write(twoColumns, call)
	f.Apply(checks.IcebergRegistered)
	f.Plan().Passes(checks.IcebergRegistered)
	declareFolder(f.Elsewhere(), "other", twoColumns, call).Plan().Fails(checks.IcebergRegistration)

	f.write(twoColumns, "DROP TABLE t", call)
	f.Apply(checks.IcebergRegistered, checks.ObjectsReplaced)
	lt.Want(f.World, "the metadata file", f.Table("db.t").IcebergMetadataFile(), file)
}

func TestACallThatCannotBeCarriedOutSaysWhy(t *testing.T) {
	const file = "'$DIR/x/metadata/00001-a.metadata.json'"
	for statements, reason := range map[string]string{
		"CALL system.register_table('db.t')":                                            "needs a table and its metadata_file",
		"CALL system.register_table(schema_name => 'db', table_name => 't')":            "and a table_location",
		"CALL system.register_table(table => 'db.t', " + file + ", extra => 'x')":       "takes table, metadata_file, each once",
		"CALL system.register_table('other.db.t', " + file + ")":                        "names a catalog",
		"CALL system.register_table('db.', " + file + ")":                               "names no table that a metastore could hold",
		"CALL system.register_table('db.t', '$DIR/x')":                                  "the whole location of one file",
		"CALL system.register_table('db.t', " + file + ")":                              "00001-a.metadata.json",
		"CALL system.register_table('db', 't', '/x')":                                   "needs a scheme",
		"CALL system.register_table('db', 't', '$DIR/x')":                               "has no metadata of an Iceberg table",
		"CALL system.register_table('db', 't', '$DIR/x', 'metadata/v1.metadata.json')":  "without a path",
		"CALL register_table('t', " + file + "); CALL register_table('db', 't', 'f:/')": "registered a second time",
		"CALL register_table('t', " + file + "); " + table("t"):                         "write USING iceberg",
		"CALL register_table('t', " + file + "); ALTER TABLE t ADD COLUMN c int":        "declare it first",
	} {
		t.Run(reason, func(t *testing.T) { declareFolder(lt.NewWorld(t), "sql", statements).wantError(t, reason) })
	}
}

func TestADropTakesACallOutOfTheFiles(t *testing.T) {
	for _, drop := range []string{"DROP TABLE db.t", "DROP DATABASE db CASCADE"} {
		sql, findings := ddl.Read([]ddl.File{{Text: "CALL system.register_table('db', 't', 's3://lake/t');" + drop}}, ddl.Options{})
		if len(sql.Objects)+len(findings) > 0 {
			t.Errorf("%s leaves %v and %v", drop, sql.Objects, findings)
		}
	}
}
