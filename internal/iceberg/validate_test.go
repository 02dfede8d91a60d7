package iceberg

import (
	"strings"
	"testing"
)

func TestTypeSpellings(t *testing.T) {
	for _, c := range []struct{ text, stored, declared, hive string }{
		{"\uFEFF BIGINT\r\n", "long", "bigint", "bigint"},
		{"smallint", "int", "int", "int"},
		{"varchar(10)", "string", "string", "string"},
		{"timestamp", "timestamptz", "timestamp", "timestamp"},
		{"TIMESTAMP_NTZ", "timestamp", "timestamp_ntz", "timestamp"},
		{"numeric", "decimal(10, 0)", "decimal(10,0)", "decimal(10,0)"},
		{"fixed( 16 )", "fixed[16]", "fixed(16)", "binary"},
		{"geometry(srid:4326)", "geometry(srid:4326)", "geometry(srid:4326)", "binary"},
		{"map<uuid, array<time not null>>", "map", "map<uuid,array<time NOT NULL>>", "map<string,array<string>>"},
		{"STRUCT<`a b` real NOT NULL COMMENT 'it''s\\n', C: long>", "struct", "struct<`a b`:float NOT NULL COMMENT 'it\\'s\\n',C:bigint>", "struct<a b:float,C:bigint>"},
	} {
		parsed, err := parseType(c.text)
		must(t, err)
		wantEqual(t, c.text, []string{parsed.name, parsed.String(), hiveType(parsed, plainTimestamp)}, []string{c.stored, c.declared, c.hive})
		if !SameType(c.text, c.declared) {
			t.Errorf("%s differs from %s", c.text, c.declared)
		}
	}
	if SameType("struct<a:int>", "struct<A:int>") || SameType("timestamp", "timestamp_ntz") {
		t.Error("different types are taken for one")
	}
}

func FuzzTexts(f *testing.F) {
	for _, seed := range []string{"struct<`a``b`:map<int,array<decimal(3,1)>> comment \"x\\\"\">", "bucket(`1`.b, 4) desc nulls first", "geography(a, b)"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if parsed, err := parseType(text); err == nil && !SameType(text, parsed.String()) {
			t.Errorf("the type %q is spelled %q", text, parsed)
		}
		if parsed, err := parseSortTerm(text); err == nil {
			again, err := parseSortTerm(parsed.String())
			must(t, err)
			wantEqual(t, text, again.String(), parsed.String())
		}
	})
}

func TestTermSpellings(t *testing.T) {
	for _, same := range [][]string{
		{"day(at)", "DAYS( At )", "date(`at`)"}, {"bucket(16, id)", `bucket("id",16)`}, {"id", "identity(id)", "id asc nulls first"},
		{"id DESC", "id desc NULLS LAST"}, {"id NULLS LAST", "id ASC NULLS LAST"},
	} {
		for _, text := range same {
			parsed, err := parseSortTerm(text)
			if err != nil || !strings.EqualFold(parsed.String(), same[0]) || !SameTerms([]string{text}, same[:1]) {
				t.Errorf("%s: got %s, %v; want %s", text, parsed, err, same[0])
			}
		}
	}
	if SameTerms([]string{"a", "b"}, []string{"b", "a"}) || !SameIdentifiers([]string{"a", "b"}, []string{"B", "a"}) {
		t.Error("order counts in terms, and not in identifiers")
	}
}

func TestValidate(t *testing.T) {
	typed := func(text string) func(*Table) { return func(t *Table) { t.Columns = columns("a " + text) } }
	partitioned := func(texts ...string) func(*Table) { return func(t *Table) { t.PartitionBy = texts } }
	identifiedBy := func(text string) func(*Table) { return func(t *Table) { t.IdentifierColumns = []string{text} } }
	property := func(key, value string) func(*Table) {
		return func(t *Table) { t.Properties = map[string]string{key: value} }
	}
	for want, edit := range map[string]func(*Table){
		"":                                                           partitioned("hour(at)", "truncate(2, who.name)"),
		"name: only ASCII":                                           func(t *Table) { t.Name = "my table" },
		"location: needs a scheme":                                   func(t *Table) { t.Location = "/lake" },
		"format_version: 1 to 3":                                     func(t *Table) { t.FormatVersion = 4 },
		"columns: this table has 0":                                  func(t *Table) { t.Columns = nil },
		"columns[1].name: twice":                                     func(t *Table) { t.Columns = columns("a int", "A int") },
		"columns[0].name: back-quotes":                               func(t *Table) { t.Columns = columns("`a` int") },
		"columns[0].comment: at most":                                func(t *Table) { t.Columns = []Column{{Name: "a", Type: "int", Comment: strings.Repeat("x", 4001)}} },
		`columns[0].type: "text" is not a type`:                      typed("text"),
		"columns[0].type: text ends":                                 typed("array<int"),
		"columns[0].type: precision":                                 typed("decimal(39,2)"),
		"columns[0].type: levels deep":                               typed(strings.Repeat("array<", 200)),
		"columns[0].type: longer than":                               typed(strings.Repeat(" ", maxTextBytes) + "int"),
		"columns[0].type: a.X is listed twice":                       typed("struct<x:int,X:int>"),
		"columns[0].type: cannot hold":                               typed("struct<`x-y`:int>"),
		"columns[0].type: format_version = 3":                        typed("array<variant>"),
		"partition_by[0]: not among":                                 partitioned("day(when)"),
		"partition_by[0]: takes only date":                           partitioned("day(id)"),
		"partition_by[0]: not a transform":                           partitioned("week(at)"),
		"partition_by[0]: at least 1":                                partitioned("bucket(0, id)"),
		"partition_by[0]: many values":                               partitioned("tags.element"),
		"partition_by[0]: expected the end":                          partitioned("id DESC"),
		"partition_by[1]: twice":                                     partitioned("day(at)", "days(at)"),
		"sort_by[0]: identity takes only":                            func(t *Table) { t.SortBy = []string{"who"} },
		"identifier_columns[0]: could be null":                       identifiedBy("who.name"),
		"identifier_columns[0]: cannot identify":                     identifiedBy("ratio"),
		`properties["format-version"]: attribute`:                    property("format-version", "2"),
		`properties["external.table.purge"]: delete`:                 property("external.table.purge", "true"),
		`properties["write.metadata.previous-versions-max"]: number`: property(previousVersionsProperty, "many"),
		`properties["engine.hive.lock-enabled"]: true or false`:      property(LockProperty, "yes"),
		`renamed_columns["who.name"]: one struct`:                    func(t *Table) { t.RenamedColumns = map[string]string{"who.name": "label"} },
	} {
		table := tableOf("id! bigint", "at timestamp", "ratio! float", "who struct<name:string NOT NULL>", "tags array<string>")
		table.FormatVersion = DefaultFormatVersion
		wantProblem(t, with(table, edit).Validate(), want)
	}
}

func TestOnlyRealDifferencesAreDrift(t *testing.T) {
	declared := with(tableOf("id! LONG", "at timestamp_ltz"), func(t *Table) {
		t.Name, t.Location, t.FormatVersion, t.Comment = "Events", "file:///lake/events/", 2, "All events"
		t.PartitionBy, t.SortBy, t.IdentifierColumns = []string{"days(AT)"}, []string{"id desc nulls last"}, []string{"`id`"}
		t.Properties = map[string]string{"team": "a"}
	})
	stored := metadataOf(t, declared).Describe()
	stored.Database, stored.Name = "sales", "events"
	wantEqual(t, "differences", stored.Differences(declared), []string{})

	stored.Columns[1].Type, stored.PartitionBy, stored.Properties = "date", nil, map[string]string{"other": "b"}
	wantEqual(t, "differences", stored.Differences(declared), []string{"columns", "partition_by", "properties"})
}

// Terraform composes every text, and an engine stores the bytes that it is given.
func TestADecomposedNameIsTheSameColumn(t *testing.T) {
	const stored, declared = "cafe\u0301", "caf\u00e9"
	m := metadataOf(t, with(tableOf(stored+" int"), func(t *Table) { t.PartitionBy = []string{"`" + stored + "`"} }))
	before := with(tableOf(declared+" int"), func(t *Table) { t.PartitionBy = []string{declared} })
	next, _, ps := Change{Before: before, After: with(before, func(t *Table) { t.Columns = columns(declared + " bigint") })}.Apply(m)
	must(t, ps.Err())
	wantEqual(t, "the column, and the spec", []any{fieldIDs(next), next.specs.current}, []any{QuoteName(stored) + "=1", 0})
}

func TestCommentsTakeSparksEscapes(t *testing.T) {
	parsed, err := parseType(`struct<a:int COMMENT 'it''s \'a\'\073\u00e9\t\\n\"'>`)
	must(t, err)
	wantEqual(t, "the comment", parsed.fields[0].comment, "it's 'a';é\t\\n\"")
}
