package iceberg

import (
	"strings"
	"testing"
)

// richMetadata has a member that no release knows at each level.
const richMetadata = `{"format-version":3,"table-uuid":"u","location":"file:/t","last-sequence-number":4,"next-row-id":77,"novel":9007199254740993,
	"last-updated-ms":1,"last-column-id":3,"current-schema-id":0,"schemas":[{"type":"struct","schema-id":0,"novel-schema":1,"fields":[
		{"id":1,"name":"a","required":false,"type":"long","initial-default":9007199254740993,"write-default":1,"novel-field":1},
		{"id":2,"name":"b","required":false,"type":{"type":"list","element-id":3,"element":"int","element-required":false,"novel-type":1}}]}],
	"default-spec-id":0,"last-partition-id":1000,"partition-specs":[{"spec-id":0,"fields":[{"source-ids":[1],"field-id":1000,"name":"a","transform":"identity","novel-partition":1}]}],
	"default-sort-order-id":0,"sort-orders":[{"order-id":0,"fields":[]}],"current-snapshot-id":9007199254740993,
	"refs":{"audit":{"snapshot-id":9007199254740993,"type":"tag"}},"statistics":[{"snapshot-id":9007199254740993,"statistics-path":"s"}],
	"snapshots":[{"snapshot-id":9007199254740993,"timestamp-ms":1,"novel-snapshot":1,"summary":{"operation":"append","total-records":"5"}}]}`

func TestUnknownMembersSurvive(t *testing.T) {
	after := with(tableOf("b array<bigint>", "a bigint", "c int"), func(t *Table) { t.Location, t.PartitionBy = "", []string{"c", "a"} })
	var before, written object
	must(t, decode([]byte(richMetadata), &before))
	must(t, decode(encode(apply(t, parse(t, richMetadata), after)), &written))
	for _, key := range []string{"novel", "refs", "statistics", "snapshots", "current-snapshot-id", "next-row-id", "last-sequence-number"} {
		wantEqual(t, key, written[key], before[key])
	}
	wantEqual(t, "the old schema", written.list("schemas")[0], before.list("schemas")[0])
	latest := string(encode([]any{written.list("schemas")[1], written.list("partition-specs")[1]}))
	for _, member := range []string{"novel-schema", "novel-field", "novel-type", "novel-partition", `"initial-default":9007199254740993`, `"source-ids":[1]`} {
		if !strings.Contains(latest, member) {
			t.Errorf("%s is missing from %s", member, latest)
		}
	}
}

func TestEarliestFormatIsReadAndRaised(t *testing.T) {
	m := parse(t, `{"format-version":1,"location":"file:/lake/events","last-updated-ms":1,"last-column-id":1,"current-snapshot-id":-1,
		"schema":{"type":"struct","fields":[{"id":1,"name":"a","required":false,"type":"decimal(9,2)"}]},
		"partition-spec":[{"name":"a_bucket","transform":"bucket[4]","source-id":1}]}`)
	declared := m.Describe()
	wantEqual(t, "the table", declared, Table{Location: "file:/lake/events", FormatVersion: 1, Columns: columns("a decimal(9,2)"), PartitionBy: []string{"bucket(4, a)"}})

	declared.FormatVersion = 3
	m = apply(t, m, declared)
	wantEqual(t, "the raised metadata", strings.Replace(string(encode(m)), m.UUID, "U", 1), `{"current-schema-id":0,"current-snapshot-id":null,`+
		`"default-sort-order-id":0,"default-spec-id":0,"format-version":3,"last-column-id":1,"last-partition-id":1000,"last-sequence-number":0,`+
		`"last-updated-ms":1,"location":"file:/lake/events","next-row-id":0,`+
		`"partition-specs":[{"fields":[{"field-id":1000,"name":"a_bucket","source-id":1,"transform":"bucket[4]"}],"spec-id":0}],"properties":{},`+
		`"schemas":[{"fields":[{"id":1,"name":"a","required":false,"type":"decimal(9,2)"}],"schema-id":0,"type":"struct"}],`+
		`"sort-orders":[{"fields":[],"order-id":0}],"table-uuid":"U"}`)
}

func TestDamagedMetadataIsRefused(t *testing.T) {
	for _, c := range [][3]string{
		{`"format-version":3`, `"format-version":4`, "knows 1 to 3"},
		{`"format-version":3`, `"view-uuid":"v"`, "lacks a format version"},
		{`"last-column-id":3`, `"last-column-id":2`, "above its last-column-id"},
		{`"current-schema-id":0`, `"current-schema-id":5`, "current schema-id, 5"},
		{`"default-spec-id":0`, `"default-spec-id":"0"`, "default-spec-id"},
		{`"5"}}]}`, ``, "unexpected end"},
	} {
		_, err := ParseMetadata([]byte(strings.Replace(richMetadata, c[0], c[1], 1)))
		wantError(t, err, c[2])
	}
}
