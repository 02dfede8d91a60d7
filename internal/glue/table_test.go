package glue_test

import (
	"strings"
	"testing"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/glue/gluetest"
	"terraform-provider-metastore/internal/store"
)

func TestANewTableHasWhatEnginesNeed(t *testing.T) {
	f := newFixture(t)
	storage, _ := catalog.StorageOf("parquet")
	f.ok(f.AddTable(f.ctx, catalog.Table{Database: "sales", Name: "trips", Storage: storage, Columns: []catalog.Column{{Name: "id", Type: "int"}}}.New()))
	f.equal("the type, EXTERNAL and the location", []any{f.stored("TableType"), f.stored("Parameters", "EXTERNAL"), f.stored("StorageDescriptor", "Location")},
		[]any{"EXTERNAL_TABLE", "TRUE", "s3://lake/sales/trips"})
	f.equal("whether the empty list of keys is there", f.stored("PartitionKeys") != nil, true)
	f.equal("what is left out", []any{f.stored("Owner"), f.stored("Description"), f.stored("Parameters", "comment")}, []any{nil, nil, nil})
}

func TestAViewHasASerdeWithoutAClass(t *testing.T) {
	f := newFixture(t)
	view := catalog.Table{
		Database: "sales", Name: "trips", Type: catalog.VirtualView, Dialect: catalog.TrinoDialect, Comment: "All",
		SQL: "SELECT 1 one", Columns: []catalog.Column{{Name: "one", Type: "integer"}},
	}
	f.ok(f.AddTable(f.ctx, view.New()))
	f.equal("the serde", f.stored("StorageDescriptor", "SerdeInfo"), object{})
	f.equal("Trino's marks", []any{f.stored("Description"), f.stored("Parameters", "comment"), f.stored("ViewExpandedText")}, []any{nil, "Presto View", "/* Presto View */"})
	f.equal("the comment", f.table().AsDeclared().Comment, "All")

	inHive := view
	inHive.Dialect, inHive.Columns = catalog.HiveDialect, []catalog.Column{{Name: "one", Type: "int"}}
	f.put(func(t *catalog.StoredTable) { *t = catalog.TableChange{Before: view, After: inHive}.Apply(*t) })
	f.equal("the comments in Hive's form", []any{f.stored("Description"), f.stored("Parameters", "comment")}, []any{"All", "All"})
	f.put(func(t *catalog.StoredTable) { *t = catalog.TableChange{Before: inHive, After: view}.Apply(*t) })
	f.equal("the comments in Trino's form again", []any{f.stored("Description"), f.stored("Parameters", "comment")}, []any{nil, "Presto View"})
}

func TestCommentsAreReadAndWrittenInBothPlaces(t *testing.T) {
	for name, c := range map[string]struct {
		input object
		want  string
	}{
		"Hive's":             {object{"Parameters": object{"comment": "a"}}, "a"},
		"Trino's":            {object{"Description": "b"}, "b"},
		"both":               {object{"Description": "b", "Parameters": object{"comment": "a"}}, "b"},
		"empty and Hive's":   {object{"Description": "", "Parameters": object{"comment": "a"}}, "a"},
		"an empty parameter": {object{"Parameters": object{"comment": ""}}, ""},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t)
			c.input["Name"] = "trips"
			f.plant(c.input)
			both := func() []any { return []any{f.stored("Description"), f.stored("Parameters", "comment")} }
			before := both()
			f.equal("the comment", f.table().Comment, c.want)
			f.put(func(t *catalog.StoredTable) { t.Owner = "ada" })
			f.equal("after another change", both(), before)
			f.equal("the type and the storage, which it lacked", []any{f.stored("TableType"), f.stored("StorageDescriptor")}, []any{nil, nil})
			f.put(func(t *catalog.StoredTable) { t.Comment = "new" })
			f.equal("after a new comment", both(), []any{"new", "new"})
			f.put(func(t *catalog.StoredTable) { t.Comment = "" })
			f.equal("without a comment", both(), []any{nil, nil})
		})
	}
}

func TestAChangeOfColumnsKeepsWhatOthersAdded(t *testing.T) {
	f := newFixture(t)
	f.do("CreateTable", object{
		"DatabaseName": "sales", "PartitionIndexes": []object{{"IndexName": "by_day", "Keys": []string{"day"}}},
		"TableInput": object{"Name": "trips", "PartitionKeys": []object{{"Name": "day", "Type": "int"}}, "StorageDescriptor": object{
			"Columns":    []object{{"Name": "id", "Type": "int", "Parameters": object{"pii": "no"}}},
			"Parameters": object{"classification": "csv"}, "SerdeInfo": object{"Name": "rows"}, "AdditionalLocations": []string{"s3://lake/more"},
		}},
	})
	f.put(func(t *catalog.StoredTable) {
		t.Columns, t.SerdeParameters = []catalog.Column{{Name: "first", Type: "int"}, {Name: "ID", Type: "bigint"}}, map[string]string{"field.delim": "|"}
	})
	f.equal("the storage", f.stored("StorageDescriptor"), object{
		"Columns":    []any{object{"Name": "first", "Type": "int"}, object{"Name": "id", "Type": "bigint", "Parameters": object{"pii": "no"}}},
		"Parameters": object{"classification": "csv"}, "SerdeInfo": object{"Name": "rows", "Parameters": object{"field.delim": "|"}},
		"AdditionalLocations": []any{"s3://lake/more"},
		"Compressed":          false, "NumberOfBuckets": 0.0, "SortColumns": []any{}, "StoredAsSubDirectories": false,
	})
	indexes, err := f.PartitionIndexes(f.ctx, trips)
	f.ok(err)
	f.equal("the indexes", indexes, []catalog.PartitionIndex{{Name: "by_day", Keys: []string{"day"}}})
	versions, _ := f.do("GetTableVersions", object{"DatabaseName": "sales", "TableName": "trips"})["TableVersions"].([]any)
	f.equal("the versions, with the archived one", len(versions), 2)
}

func TestAnImportLeavesOutWhatACrawlerRewrites(t *testing.T) {
	f := newFixture(t)
	f.plant(object{"Name": "trips", "Parameters": object{"classification": "csv", "recordCount": "12", "CRAWL_RUN_ID": "a1"}})
	imported, _ := f.table().Declarable()
	f.equal("the parameters", imported.Parameters, map[string]string{"classification": "csv"})
}

func TestWhatIsOnlyReadIsMarked(t *testing.T) {
	f := newFixture(t)
	f.plant(object{"Name": "trips", "StorageDescriptor": object{"Columns": []object{{"Name": "id", "Type": "int"}}}})
	f.plant(object{"Name": "link", "TargetTable": object{"DatabaseName": "sales", "Name": "trips"}})
	f.plant(object{"Name": "outside", "FederatedTable": object{"Identifier": "x"}})
	f.plant(object{"Name": "governed", "ViewDefinition": object{"IsProtected": true, "Representations": []object{{"Dialect": "ATHENA"}}}})
	f.do("CreateDatabase", object{"DatabaseInput": object{"Name": "shared", "TargetDatabase": object{"DatabaseName": "sales"}}})
	f.do("CreateDatabase", object{"DatabaseInput": object{"Name": "remote", "FederatedDatabase": object{"Identifier": "x"}}})

	kinds := map[string]string{}
	tables, err := f.Tables(f.ctx, "sales", []string{"trips", "link", "outside", "governed"})
	f.ok(err)
	for _, table := range tables {
		kinds[table.ID()] = table.ReadOnly
	}
	for _, name := range []string{"sales", "shared", "remote"} {
		database, err := f.Database(f.ctx, name)
		f.ok(err)
		kinds[database.Name] = database.ReadOnly
	}
	f.equal("the marks", kinds, map[string]string{
		"sales.trips": "", "sales.link": catalog.ResourceLink, "sales.outside": catalog.FederatedObject, "sales.governed": catalog.LakeFormationView,
		"sales": "", "shared": catalog.ResourceLink, "remote": catalog.FederatedObject,
	})

	throughLink, err := f.Table(f.ctx, catalog.TableKey("shared", "trips"))
	f.ok(err)
	f.equal("a table in a linked database", throughLink.ID(), "shared.trips")
	view, err := f.Table(f.ctx, catalog.TableKey("sales", "governed"))
	f.ok(err)
	f.equal("a put that would lose a view's definition", classesOf(f.PutTable(f.ctx, view, view.StoredTable, store.Put{})), []string{"refused"})
}

func icebergEntry(file string) object {
	return object{"Name": "trips", "Parameters": object{"table_type": "ICEBERG", "metadata_location": file}}
}

func TestACommitDoesNotReachATableThatWasMadeAnew(t *testing.T) {
	f := newFixture(t)
	f.plant(icebergEntry("s3://lake/first.json"))
	was := f.table()
	f.do("DeleteTable", object{"DatabaseName": "sales", "Name": "trips"})
	f.plant(icebergEntry("s3://lake/second.json")) // Its version is the same.
	f.equal("the put", classesOf(f.PutTable(f.ctx, was, was.StoredTable, store.Put{})), []string{"refused", "conflict"})
	f.equal("the file", f.table().IcebergMetadataFile(), "s3://lake/second.json")
}

func TestACommitLosesToOneInItsLastMoment(t *testing.T) {
	f := newFixture(t)
	f.plant(icebergEntry("s3://lake/first.json"))
	was := f.table()
	f.glue.Intercept(func(call gluetest.Call) (none gluetest.Fault) {
		if call.IsWrite() {
			f.do("UpdateTable", object{"DatabaseName": "sales", "TableInput": icebergEntry("s3://lake/second.json"), "SkipArchive": true})
		}
		return none
	})
	f.equal("the put", classesOf(f.PutTable(f.ctx, was, was.StoredTable, store.Put{})), []string{"refused", "conflict"})
	f.equal("the file", f.table().IcebergMetadataFile(), "s3://lake/second.json")
}

func TestACopyOfIcebergsCommentsIsLeftOutWhereGlueWouldRefuseIt(t *testing.T) {
	f := newFixture(t)
	f.plant(icebergEntry("s3://lake/first.json"))
	f.put(func(t *catalog.StoredTable) {
		t.Comment = strings.Repeat("x", 2049)
		for i, comment := range []string{"fits", "two\nlines", strings.Repeat("é", 128)} {
			t.IcebergFields = append(t.IcebergFields, catalog.IcebergField{Column: catalog.Column{Name: string(rune('a' + i)), Type: "int", Comment: comment}, ID: i})
		}
	})
	got := f.table()
	f.equal("the comments", []string{got.Comment, got.Columns[0].Comment, got.Columns[1].Comment, got.Columns[2].Comment}, []string{"", "fits", "", ""})
}

func TestACommitKeepsAFieldsParametersAndArchivesNothing(t *testing.T) {
	f := newFixture(t)
	entry := icebergEntry("s3://lake/first.json")
	entry["StorageDescriptor"] = object{"Columns": []object{{"Name": "ssn", "Type": "string", "Parameters": object{"iceberg.field.id": "1", "pii": "yes"}}}}
	f.plant(entry)
	f.put(func(t *catalog.StoredTable) {
		t.IcebergFields = []catalog.IcebergField{
			{Column: catalog.Column{Name: "tax_id", Type: "string"}, ID: 1}, {Column: catalog.Column{Name: "ssn", Type: "string"}, ID: 2},
		}
	})
	mark := func(column int) any { return f.stored("StorageDescriptor", "Columns", column, "Parameters", "pii") }
	f.equal("the marks of the renamed column and of its namesake", []any{mark(0), mark(1)}, []any{"yes", nil})
	versions, _ := f.do("GetTableVersions", object{"DatabaseName": "sales", "TableName": "trips"})["TableVersions"].([]any)
	f.equal("the versions", len(versions), 1)
}
