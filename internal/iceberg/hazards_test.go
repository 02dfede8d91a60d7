package iceberg

import (
	"testing"

	"terraform-provider-metastore/internal/engines"
	"terraform-provider-metastore/internal/problem"
)

func inFormat3(texts ...string) Table {
	return with(tableOf(texts...), func(t *Table) { t.FormatVersion = 3 })
}

func withProperties(pairs ...string) Table {
	table := tableOf("id int")
	table.Properties = map[string]string{}
	for i := 0; i < len(pairs); i += 2 {
		table.Properties[pairs[i]] = pairs[i+1]
	}
	return table
}

func partitionedBy(table Table, terms ...string) Table {
	return with(table, func(t *Table) { t.PartitionBy = terms })
}

func TestHazards(t *testing.T) {
	const codec, size = "write.parquet.compression-codec", "write.target-file-size-bytes"
	for _, c := range []struct {
		table  Table
		listed engines.Set
		want   string
	}{
		{tableOf("a uuid", "b map<string,array<struct<c:fixed(4)>>>", "c timestamp_ntz"), engines.Default, ""},
		{inFormat3("id int", "doc variant"), engines.Default, "columns[1].type: Spark 4 cannot write to the table. Use string, or take spark3, spark4 out"},
		{inFormat3("doc array<struct<v:variant>>"), engines.Spark4, "columns[0].type: doc.element.v has the type variant"},
		{inFormat3("doc variant", "at timestamp_ns", "t time"), engines.Trino, ""},
		{inFormat3("nothing void"), engines.Trino, "columns[0].type: Trino can neither read nor write"},
		{tableOf("doc variant"), engines.Trino, ""}, // A statement may leave out the version of a table that exists.
		{tableOf("t time"), engines.Spark3, "columns[0].type: Spark 3.5 can neither read nor write"},
		{partitionedBy(tableOf("t time"), "t"), engines.Spark3, "columns[0].type: has the type time"},
		{tableOf("m map<array<map<int,int>>,int>"), engines.Spark4, "columns[0].type: m.key.element has the type map"},
		{tableOf("t time", "_file int"), engines.None, ""},
		{tableOf("t time"), engines.Athena, "columns[0].type: Athena is not documented"},
		{inFormat3("a int", "b variant"), engines.Hive | engines.Trino, "format_version: In format 3, Hive is not documented"},

		{inFormat3("g geography(srid:4326, sphericl)"), engines.Trino, "columns[0].type: one of spherical, vincenty"},
		{inFormat3("g struct<a:geometry( )>"), engines.Trino, "columns[0].type: name a reference system"},
		{inFormat3("g geography(, karney)"), engines.Trino, "columns[0].type: name a reference system"},
		{inFormat3("g geography(srid:4326, KARNEY)", "h geometry(a, b)"), engines.None, ""},

		{tableOf("_deleted boolean"), engines.Default, "columns[0].name: Spark 3.5 and Spark 4 cannot read the table"},
		{tableOf("_deleted boolean"), engines.Trino, ""},
		{tableOf("$PATH string"), engines.Trino, "columns[0].name: add a column $path"},
		{tableOf("deleted boolean", "s struct<_file:string>"), engines.Default, ""},

		{partitionedBy(tableOf("d date"), "year(d)", "months(D)"), engines.Default, "partition_by[1]: would not create such a table"},
		{partitionedBy(tableOf("d date"), "year(d)", "month(d)"), engines.Athena, "partition_by[1]: Athena is not documented"},
		{partitionedBy(tableOf("d date", "e date"), "year(d)", "bucket(2, d)", "month(e)"), engines.Default, ""},

		{withProperties(codec, "none"), engines.Spark, `properties["` + codec + `"]: uncompressed`},
		{withProperties(codec, "none"), engines.Athena, ""},
		{withProperties(codec, "Snappy", size, "268435456", "team", "yes"), engines.All, ""},
		{withProperties(codec, "", "write.format.default", "ORC"), engines.Default, ""},
		{withProperties(size, "256MB"), engines.Trino, `properties["` + size + `"]: Write a whole number of bytes`},
		{withProperties(size, "0"), engines.Default, `properties["` + size + `"]: from 1, not "0"`},
		{withProperties("write.format.default", "parqet"), engines.Default, `properties["write.format.default"]: parquet, orc, avro`},
		{withProperties("commit.retry.num-retries", "3000000000"), engines.Default, `properties["commit.retry.num-retries"]: to 2147483647`},
		{withProperties("write.wap.enabled", "yes"), engines.Default, `properties["write.wap.enabled"]: true or false`},
		{withProperties("write.spark.fanout.enabled", "1"), engines.Trino, ""},
		{withProperties("write.parquet.page-version", "V2"), engines.Default, `properties["write.parquet.page-version"]: v1 or v2`},
		{withProperties("write.parquet.bloom-filter-fpp.column.id", "1"), engines.Default, `properties["write.parquet.bloom-filter-fpp.column.id"]: below 1`},
		{withProperties(metricsPrefix+"id", "truncate(0)"), engines.Default, `properties["` + metricsPrefix + `id"]: truncate(n)`},
		{withProperties(metricsPrefix+"ID", "full"), engines.Default, `properties["` + metricsPrefix + `ID"]: not among the columns`},
		{with(withProperties(metricsPrefix+"other", "full"), func(t *Table) { t.KeepsColumns, t.Columns = true, nil }), engines.Default, ""},
		{withProperties("write.delete.mode", "merge-on-read"), engines.Default, ""},
		{
			with(withProperties("write.delete.mode", "merge-on-read"), func(t *Table) { t.FormatVersion = 1 }), engines.Default,
			`properties["write.delete.mode"]: Write copy-on-write`,
		},
		{withProperties("gc.enabled", "TRUE"), engines.Default, `properties["gc.enabled"]: DROP TABLE in Hive 4`},
	} {
		wantProblem(t, c.table.Hazards(engines.List(c.listed)), c.want)
	}
}

func TestAChangeIsRefusedOnlyForTheHarmThatItAdds(t *testing.T) {
	before := with(tableOf("id int", "t time"), func(t *Table) { t.Properties = map[string]string{"write.wap.enabled": "yes"} })
	errorsOf := func(edit func(*Table)) (errors []string) {
		ps := Change{Before: before, After: with(before, edit)}.Hazards(metadataOf(t, before), engines.Listed{})
		for _, p := range ps {
			if !p.Warning {
				errors = append(errors, p.Path.String())
			}
		}
		wantEqual(t, "warnings", len(ps) > len(errors), true)
		return errors
	}
	wantEqual(t, "renamed, moved and raised", errorsOf(func(t *Table) {
		t.Columns, t.RenamedColumns, t.FormatVersion = columns("u time", "id int"), map[string]string{"t": "u"}, 3
	}), []string{})
	wantEqual(t, "a second one", errorsOf(func(t *Table) { t.Columns = columns("id int", "t time", "u time") }), []string{"columns[2].type"})
	wantEqual(t, "a reserved name", errorsOf(func(t *Table) {
		t.Columns, t.RenamedColumns = columns("_pos int", "t time"), map[string]string{"id": "_pos"}
	}), []string{"columns[0].name"})
	wantEqual(t, "another bad value", errorsOf(func(t *Table) { t.Properties = map[string]string{"write.wap.enabled": "no"} }),
		[]string{`properties["write.wap.enabled"]`})
}

func TestAColumnOfAnEarlierSortOrderStays(t *testing.T) {
	before := with(tableOf("city string", "rank int"), func(t *Table) { t.SortBy = []string{"rank"} })
	after := with(tableOf("city string"), func(t *Table) { t.SortBy = []string{"city"} })
	change, m := Change{Before: before, After: after, AllowUnsafeColumnChanges: true}, metadataOf(t, before)
	wantProblem(t, change.Hazards(m, engines.Listed{}), "columns: is or was sorted by rank")
	wantProblem(t, change.DeclaredHazards(engines.Listed{}), "columns: is or was sorted by rank")
	wantProblem(t, change.Hazards(m, engines.List(engines.Trino)), "")
	wantProblem(t, m.PastHazards(engines.Listed{}), "")

	dropped := apply(t, m, after)
	wantProblem(t, dropped.PastHazards(engines.Listed{}), ": was once sorted by")
	wantProblem(t, Change{Before: after, After: with(after, func(t *Table) { t.Comment = "x" })}.Hazards(dropped, engines.Listed{}), "")
}

func TestAColumnOfAnEarlierPartitionSpecStays(t *testing.T) {
	before, after := partitionedBy(tableOf("id int", "at date"), "day(at)"), tableOf("id int")
	change, m := Change{Before: before, After: after, AllowUnsafeColumnChanges: true}, metadataOf(t, before)
	wantProblem(t, change.Hazards(m, engines.Listed{}), "columns: Without the column, Trino cannot read the table")
	wantProblem(t, change.Hazards(m, engines.List(engines.Spark)), "")
	wantProblem(t, apply(t, m, after).PastHazards(engines.Listed{}), ": was once partitioned by")

	change.Before.FormatVersion = 1
	wantProblem(t, change.Check(), "columns: spec names at")
}

func TestAWideningOnWhichTrinoCannotFilterIsRefused(t *testing.T) {
	const refusal = "columns: Trino cannot read the table with a filter on that column"
	for _, c := range []struct{ from, to, want string }{
		{"float", "double", refusal}, {"decimal(9,2)", "decimal(22,2)", refusal},
		{"int", "bigint", ""}, {"decimal(9,2)", "decimal(18,2)", ""}, {"decimal(20,2)", "decimal(22,2)", ""},
	} {
		change := Change{Before: tableOf("a " + c.from), After: tableOf("a " + c.to)}
		m := metadataOf(t, change.Before)
		wantProblem(t, change.Hazards(m, engines.Listed{}), "")
		m.members["snapshots"] = []byte(`[{"snapshot-id": 1}]`)
		wantProblem(t, change.Hazards(m, engines.Listed{}), c.want)
		wantProblem(t, change.Hazards(m, engines.List(engines.Spark)), "")
	}
}

func TestAWideningIsJudgedForTheFilesOfEarlierFormatsToo(t *testing.T) {
	inAvro := func(t *Table) { t.Properties = map[string]string{engines.IcebergFilesProperty: "avro"} }
	change := Change{Before: with(tableOf("a float"), inAvro), After: with(tableOf("a double"), inAvro)}
	m := metadataOf(t, change.Before)
	m.members["snapshots"] = []byte(`[{"snapshot-id": 1}]`)
	wantProblem(t, change.Hazards(m, engines.Listed{}), "columns: Trino cannot read the table")
}

func TestEveryStepOfAChangeIsMeasured(t *testing.T) {
	before := with(tableOf("a! int", "b float", "s struct<x:int,y:decimal(5,2)>"), func(t *Table) {
		t.FormatVersion, t.PartitionBy = 1, []string{"bucket(4, a)"}
	})
	after := with(tableOf("b double", "c bigint", "s struct<y:decimal(9,2),z:int>"), func(t *Table) {
		t.FormatVersion, t.PartitionBy, t.SortBy = 3, []string{"b"}, []string{"c"}
		t.RenamedColumns = map[string]string{"a": "c"}
	})
	m := metadataOf(t, before)
	var words []string
	for _, s := range stepsBetween(m, apply(t, m, after)) {
		if words = append(words, s.words); !s.trait.IsMeasured() {
			t.Errorf("%v is not measured", s.trait)
		}
	}
	wantEqual(t, "the steps", words, []string{
		"widening b", "moving c", "a rename to c", "allowing nulls in c", "widening c", "widening the partition's column c",
		"widening s.y", "adding s.z", "dropping s.x", "a change of the partition fields", "a change of the sort order", "raising the format version",
	})
}

func TestEnginesRespellSpatialTypes(t *testing.T) {
	for a, b := range map[string]string{
		"geometry": "geometry(ogc:crs84)", "geography": "geography(OGC:CRS84, spherical)", "geography(srid:4269,KARNEY)": "geography(srid:4269, karney)",
	} {
		wantEqual(t, a, SameType(a, b), true)
		wantProblem(t, Change{Before: inFormat3("g " + a), After: inFormat3("g "+b, "id int")}.Check(), "")
	}
	wantEqual(t, "others", SameType("geometry", "geography") || SameType("geometry", "geometry()") || SameType("geography(a)", "geography(a, karney)"), false)
}

func TestAnUnknownValueIsNotJudged(t *testing.T) {
	const key = "write.target-file-size-bytes"
	unknown := problem.Unknowns{{"properties", problem.MapKey(key)}}
	wantProblem(t, withProperties(key, "").Hazards(engines.Listed{}).Proven(unknown), "")
}
