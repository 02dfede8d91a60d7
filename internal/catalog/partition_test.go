package catalog_test

import (
	"fmt"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"terraform-provider-metastore/internal/catalog"
)

func TestPartitionNamesAreSpelledAsHiveDoes(t *testing.T) {
	for spelling, want := range map[string]string{
		"Day=2026-01-01/at=12:00/": "day=2026-01-01/at=12%3A00",
		"k=a%2fb%20c":              "k=a%2Fb c",
		"k=100%":                   "k=100%25",
		"k=a=b":                    "k=a%3Db",
		"k=größe}":                 "k=größe}",
	} {
		if name, err := catalog.ParsePartitionName(spelling); err != nil || name.String() != want {
			t.Errorf("%q: got %q, %v; want %q", spelling, name, err, want)
		}
	}
}

func TestAnyPartitionValueSurvivesItsName(t *testing.T) {
	anyValues := rapid.SliceOfN(rapid.OneOf(rapid.StringN(1, 8, -1), rapid.StringMatching(`[%2F/=: ]{1,6}`)), 2, 2)
	for seed := range 500 {
		want := catalog.PartitionName{Keys: []string{"a", "b"}, Values: anyValues.Example(seed)}
		if got, err := catalog.ParsePartitionName(want.String()); err != nil || !slices.Equal(got.Values, want.Values) {
			t.Fatalf("seed %d: %q gave %q, %v", seed, want.Values, got.Values, err)
		}
	}
}

func TestInvalidPartitions(t *testing.T) {
	wantProblem(t, catalog.DeclaredPartitions{"day=2026/01": {}}.Validate(), "written %2F")
	wantProblem(t, catalog.DeclaredPartitions{"day=": {}}.Validate(), "__HIVE_DEFAULT_PARTITION__")
	wantProblem(t, catalog.DeclaredPartitions{"k=%C3%A9": {}}.Validate(), "type a non-ASCII character as it is")
	wantProblem(t, catalog.DeclaredPartitions{"k=a:b": {}, "K=a%3Ab": {}}.Validate(), "name the same partition")
	wantProblem(t, catalog.DeclaredPartitions{"k=a": {Location: "cold"}}.Validate(), `partitions["k=a"].location`)
	wantProblem(t, catalog.DeclaredPartitions{"k=a": {Parameters: map[string]string{"numFiles": "1"}}}.Validate(), "never stop drifting")
	wantProblem(t, catalog.DeclaredPartitions{"b=1/a=1": {}}.CheckAgainst(columns("a int; b int"), hive4), "named a=.../b=...")
	wantProblem(t, catalog.DeclaredPartitions{"a=1": {}}.CheckAgainst(nil, hive4), "no partition keys")
	wantProblem(t, catalog.CheckPartitionCount(catalog.MaxPartitions+1), "is 100000")

	many := catalog.DeclaredPartitions{}
	for i := range 1000 {
		many[fmt.Sprint(i)] = catalog.Partition{}
	}
	if count := len(many.Validate()); count != 10 {
		t.Errorf("one mistake was reported %d times", count)
	}
}

func TestPartitionValuesFitTheirKeys(t *testing.T) {
	for keyType, values := range map[string]struct{ valid, invalid []string }{
		"tinyint":      {[]string{"01", "-128", "__HIVE_DEFAULT_PARTITION__"}, []string{"128", "1.0", "one"}},
		"decimal(4,2)": {[]string{"12.50", "0.1", "007", "1.500"}, []string{"100", "1.234", ".", "1e2"}},
		"double":       {[]string{"1.5", "-2e3"}, []string{"1,5"}},
		"boolean":      {[]string{"TRUE", "false"}, []string{"1"}},
		"date":         {[]string{"2024-02-29"}, []string{"2026-02-29", "20260101", "2026-1-1"}},
		"timestamp":    {[]string{"2026-01-01 12:00:00", "2026-01-01 12%3A00%3A00.5"}, []string{"2026-01-01T12:00:00Z"}},
		"varchar(3)":   {[]string{"äöü"}, []string{"abcd"}},
	} {
		for _, value := range values.valid {
			wantProblem(t, catalog.DeclaredPartitions{"k=" + value: {}}.CheckAgainst(columns("k "+keyType), hive4))
		}
		for _, value := range values.invalid {
			wantProblem(t, catalog.DeclaredPartitions{"k=" + value: {}}.CheckAgainst(columns("k "+keyType), hive4), "of type "+keyType)
		}
	}
}
