package iceberg

import (
	"fmt"
	"strings"
	"testing"
)

func fieldIDs(m Metadata) string {
	var ids []string
	for l := range m.schema.root.walk() {
		ids = append(ids, fmt.Sprintf("%s=%d", l.path(), l.last().id))
	}
	return strings.Join(ids, " ")
}

func apply(t *testing.T, m Metadata, after Table) Metadata {
	t.Helper()
	next, _, ps := Change{Before: m.Describe(), After: after, AllowUnsafeColumnChanges: true}.Apply(m)
	must(t, ps.Err())
	return next
}

func TestRenames(t *testing.T) {
	type renames = map[string]string
	for name, c := range map[string]struct {
		before, after   []string
		applied, listed renames
		ids, problem    string
	}{
		"case alone":           {before: []string{"a int"}, after: []string{"A int"}, ids: "A=1"},
		"and a new old name":   {[]string{"a int"}, []string{"a int", "b int"}, nil, renames{"a": "b"}, "a=2 b=1", ""},
		"a shift":              {[]string{"a int", "b int"}, []string{"b int", "c int"}, nil, renames{"a": "b", "b": "c"}, "b=1 c=2", ""},
		"two that were missed": {[]string{"a int"}, []string{"c int"}, nil, renames{"a": "b", "b": "c"}, "c=1", ""},
		"one listed early":     {[]string{"a int"}, []string{"a int", "b int"}, renames{"a": "b"}, renames{"a": "b"}, "a=2 b=1", `renamed_columns["a"]: values of a go to b`},
		"one that was undone":  {[]string{"a int"}, []string{"b int"}, renames{"a": "b"}, renames{"a": "b"}, "b=1", ""},
		"there and back":       {[]string{"b int"}, []string{"a int"}, renames{"a": "b"}, renames{"a": "b", "b": "a"}, "a=1", ""},
		"with its parent": {
			[]string{"s array<struct<a:int>>"}, []string{"t array<struct<b:int>>"}, nil, renames{"s": "t", "s.a": "t.b"}, "t=1 t.element=2 t.element.b=3", "",
		},
		"a misspelt one": {[]string{"a int"}, []string{"b int"}, nil, renames{"x": "b"}, "a=1", `columns: add "a" = "b" to renamed_columns`},
		"a taken name":   {[]string{"a int", "b int"}, []string{"a int", "b int"}, nil, renames{"a": "b"}, "a=1 b=2", `renamed_columns["a"]: the rename does nothing`},
	} {
		t.Run(name, func(t *testing.T) {
			change := Change{Before: tableOf(c.before...), After: tableOf(c.after...)}
			change.Before.RenamedColumns, change.After.RenamedColumns = c.applied, c.listed
			m, _, ps := change.Apply(metadataOf(t, change.Before))
			wantProblem(t, ps, c.problem)
			wantEqual(t, "ids", fieldIDs(m), c.ids)
			m, changed, _ := change.Apply(m)
			wantEqual(t, "applied again", fmt.Sprint(fieldIDs(m), changed), fmt.Sprint(c.ids, false))
		})
	}
}

func TestAnEntryIsSpentOnceItsNewNameHasExisted(t *testing.T) {
	for name, c := range map[string]struct {
		stages  []string
		renames map[string]string
		ids     string
	}{
		"a column":        {[]string{"a int", "b int", "b int;a int", "a int", "a int;b int"}, map[string]string{"a": "b"}, "a=2 b=3"},
		"a name skipped":  {[]string{"a int", "c int", "c int;a int", "c int;a int;b int"}, map[string]string{"a": "b", "b": "c"}, "c=1 a=2 b=3"},
		"another's field": {[]string{"b int;s struct<a:int>", "b int;s struct<a:int,b:int>"}, map[string]string{"s.a": "s.b"}, "b=1 s=2 s.a=4 s.b=3"},
	} {
		m := metadataOf(t, tableOf(strings.Split(c.stages[0], ";")...))
		for _, stage := range c.stages[1:] {
			change := Change{Before: m.Describe(), After: tableOf(strings.Split(stage, ";")...), AllowUnsafeColumnChanges: true}
			change.Before.RenamedColumns, change.After.RenamedColumns = c.renames, c.renames
			next, _, ps := change.Apply(m)
			must(t, ps.Err())
			m = next
		}
		wantEqual(t, name, fieldIDs(m), c.ids)
	}
}

func TestAnAllowedDropIsNeverSilent(t *testing.T) {
	for want, renames := range map[string]map[string]string{
		"columns: The values of s.y, z are lost":          nil,
		`renamed_columns["zz"]: z would be dropped`:       {"zz": "q"},
		`renamed_columns["z"]: leads from z to qq`:        {"z": "qq"},
		"columns: sales.eventsThe values of s.y are lost": {"z": "q"},
	} {
		change := Change{Before: tableOf("s struct<x:int,y:int>", "z int"), After: tableOf("s struct<x:int>", "q int"), AllowUnsafeColumnChanges: true}
		change.After.RenamedColumns = renames
		ps := change.Check()
		wantProblem(t, ps, want)
		wantEqual(t, "refusal with "+want, ps.HasError(), strings.HasPrefix(want, "renamed_columns"))
	}
}

func TestRefusedColumnChanges(t *testing.T) {
	for _, c := range [][3]string{
		{"a bigint", "a int", "columns[0].type: cannot go from bigint to int"},
		{"a decimal(5,2)", "a decimal(7,3)", "columns[0].type: same scale"},
		{"a int", "a struct<a:int>", "columns[0].type: cannot go"},
		{"a map<int,int>", "a map<bigint,int>", "columns[0].type: keys"},
		{"a int", "a! int", "columns[0].required: cannot become required"},
		{"a struct<x:int>", "a struct<x:int,y:int NOT NULL>", "columns[0].type: a.y is new"},
		{"a struct<x:int,y:int>", "a struct<x:int>", "columns[0].type: a.y would be dropped"},
		{"a struct<x:int>", "a struct<y:bigint>", `columns[0].type: "a.x" = "a.y"`},
	} {
		wantProblem(t, Change{Before: tableOf(c[0]), After: tableOf(c[1])}.Check(), c[2])
	}
}

func TestVoidTakesAType(t *testing.T) {
	m := metadataOf(t, with(tableOf("a void"), func(t *Table) { t.FormatVersion = 3 }))
	m = apply(t, m, tableOf("a string"))
	wantEqual(t, "the column", []string{fieldIDs(m), m.Describe().Columns[0].Type}, []string{"a=1", "string"})
}

func TestColumnsThatPartitionSpecsNeed(t *testing.T) {
	m := metadataOf(t, with(tableOf("id int", "at date"), func(t *Table) { t.PartitionBy = []string{"day(at)"} }))
	_, _, ps := Change{Before: tableOf("id int", "at date"), After: tableOf("id int"), AllowUnsafeColumnChanges: true}.Apply(m)
	wantProblem(t, ps, "columns: spec names at")
	m = apply(t, m, tableOf("id int", "at date"))
	_, _, ps = Change{Before: m.Describe(), After: tableOf("id int", "at date", "at_day int")}.Apply(m)
	wantProblem(t, ps, "columns: named at_day")

	m = metadataOf(t, with(tableOf("at date", "at_day int"), func(t *Table) { t.PartitionBy = []string{"day(at)"} }))
	wantEqual(t, "a name that a column has", m.spec[0].name, "at_day_1000")
}

func TestPartitionFieldsMoveFromFormat2On(t *testing.T) {
	before := with(tableOf("a int", "b int"), func(t *Table) { t.FormatVersion, t.PartitionBy = 1, []string{"a", "b"} })
	after := with(before, func(t *Table) { t.PartitionBy = []string{"b", "a"} })
	wantProblem(t, Change{Before: before, After: after}.Check(), "partition_by: List them as a, b")
	after.FormatVersion = 2
	m := apply(t, metadataOf(t, before), after)
	wantEqual(t, "ids", []int{m.spec[0].id, m.spec[1].id}, []int{1001, 1000})
}

func TestPropertiesFollowOwnershipAndColumns(t *testing.T) {
	const metrics = metricsPrefix
	before := with(tableOf("a int", "b int"), func(t *Table) { t.Comment, t.Properties = "old", map[string]string{"gone": "1", "kept": "1"} })
	m := metadataOf(t, before)
	m.Properties = map[string]string{"comment": "old", "gone": "1", "kept": "1", "theirs": "1", metrics + "a": "full", metrics + "b": "none"}
	after := with(tableOf("c int"), func(t *Table) {
		t.RenamedColumns, t.Properties = map[string]string{"a": "c"}, map[string]string{"kept": "2"}
	})
	next, _, ps := Change{Before: before, After: after, AllowUnsafeColumnChanges: true}.Apply(m)
	must(t, ps.Err())
	wantEqual(t, "properties", next.Properties, map[string]string{"kept": "2", "theirs": "1", metrics + "c": "full"})
	wantEqual(t, "the earlier metadata", m.Properties["kept"], "1")
}

func TestChangeMeetsNewerMetadata(t *testing.T) {
	before := tableOf("a int", "b int")
	m := metadataOf(t, before)
	change := Change{Before: before, After: with(tableOf("a bigint"), func(t *Table) { t.PartitionBy = []string{"a"} }), UUID: m.UUID, AllowUnsafeColumnChanges: true}
	for want, newer := range map[string]Metadata{
		": was recreated":                   metadataOf(t, before),
		"columns: Someone else changed":     apply(t, m, tableOf("a int", "b int", "theirs int")),
		"partition_by: Someone else":        apply(t, m, with(before, func(t *Table) { t.PartitionBy = []string{"bucket(2, a)"} })),
		"columns: The table is sorted by b": apply(t, m, with(before, func(t *Table) { t.SortBy = []string{"b"} })),
	} {
		_, _, ps := change.Apply(newer)
		wantProblem(t, ps, want)
	}

	next, _, ps := change.Apply(apply(t, m, with(before, func(t *Table) { t.SortBy = []string{"a DESC"} })))
	must(t, ps.Err())
	wantEqual(t, "what the plan left alone", next.Describe().SortBy, []string{"a DESC"})
}
