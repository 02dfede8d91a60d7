package engines

import (
	"flag"
	"fmt"
	"maps"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

var writeIcebergManual = flag.Bool("write-iceberg-manual", false, "rewrite the Iceberg guide's tables from the record")

func TestTheIcebergGuideShowsTheRecord(t *testing.T) {
	const file = "../../templates/guides/iceberg-engine-support.md.tmpl"
	content, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	guide := string(content)
	for name, table := range map[string]string{"limits": icebergLimitsTable(), "values": icebergValuesTable()} {
		opening, closing := "{{/* The table of "+name+" is written by TestTheIcebergGuideShowsTheRecord. */ -}}\n", "\n\n"
		before, rest, opens := strings.Cut(guide, opening)
		_, after, closes := strings.Cut(rest, closing)
		if !opens || !closes {
			t.Fatalf("the guide has no table of %s", name)
		}
		guide = before + opening + table + closing + after
	}
	if *writeIcebergManual {
		if err := os.WriteFile(file, []byte(guide), 0o644); err != nil {
			t.Fatal(err)
		}
	} else if diff := cmp.Diff(guide, string(content)); diff != "" {
		t.Errorf("run this test with -write-iceberg-manual (-want +got):\n%s", diff)
	}
}

func TestTheIcebergRecordReadsBack(t *testing.T) {
	if diff := cmp.Diff(icebergRecordText, MeasuredIceberg().CSV()); diff != "" {
		t.Error(diff)
	}
}

func TestNoEngineIsCreditedWithAnUnknownIcebergTrait(t *testing.T) {
	if lacking := (IcebergTrait{Kind: IcebergType, Subject: "interval", Qualifier: IcebergColumn, Files: "parquet", Version: 2}).Ability().Lacking(); lacking != All {
		t.Errorf("only %s lack it", lacking)
	}
}

func icebergValuesTable() string {
	keys := map[string][]string{}
	for _, p := range IcebergProperties {
		key := "`" + p.Key + "`"
		if strings.HasSuffix(p.Key, ".") {
			key = "`" + p.Key + "<column>`"
		}
		if p.Codec != "" {
			key += " with " + p.Codec
		}
		keys[p.Words] = append(keys[p.Words], key)
	}
	lines := []string{"| Value | Properties |", "|---|---|"}
	for _, words := range slices.Sorted(maps.Keys(keys)) {
		lines = append(lines, "| "+words+" | "+strings.Join(keys[words], ", ")+" |")
	}
	return strings.Join(lines, "\n")
}

// An icebergRow is some traits of one kind with which engines can do the same.
type icebergRow struct {
	labels  []string
	ability IcebergAbility
}

// An icebergAspect is one way in which the traits of a kind differ. Its frame takes a list of its values.
type icebergAspect struct {
	frame string
	of    func(IcebergTrait) string
}

// icebergWords has the manual's words for what the record spells otherwise.
var icebergWords = map[string]string{
	IcebergColumn: "as a column", IcebergNested: "nested", IcebergMapKey: "in a map's key", IcebergCapitals: "in other letter case", "unknown": "void",
}

func icebergLimitsTable() string {
	code := func(text string) string { return "`" + text + "`" }
	words := func(text string) string {
		if other, differs := icebergWords[text]; differs {
			return other
		}
		return text
	}
	subject := func(t IcebergTrait) string { return code(words(t.Subject)) }
	place := icebergAspect{"%s", func(t IcebergTrait) string { return words(t.Qualifier) }}
	source := icebergAspect{"of %s", func(t IcebergTrait) string { return code(t.Qualifier) }}
	value := icebergAspect{"%s", func(t IcebergTrait) string {
		if strings.HasPrefix(t.Qualifier, "with ") {
			return t.Qualifier
		}
		return code(strings.Trim(t.Qualifier, `"`))
	}}
	files := icebergAspect{"in %s files", func(t IcebergTrait) string { return t.Files }}
	version := icebergAspect{"in format %s", func(t IcebergTrait) string { return strconv.Itoa(t.Version) }}
	prose := icebergAspect{"%s", func(t IcebergTrait) string { return t.Subject }}

	lines := []string{"| A table with | Spark 3.5 | Spark 4 | Trino | Hive | Athena |", "|---|---|---|---|---|---|"}
	for _, kind := range []struct {
		IcebergKind
		aspects []icebergAspect
	}{
		{IcebergVersion, []icebergAspect{{"format version %s", version.of}}},
		{IcebergType, []icebergAspect{{"the type %s", subject}, files, place, version}},
		{IcebergName, []icebergAspect{{"the name %s", subject}, place, version}},
		{IcebergPartition, []icebergAspect{{"a partition by %s", subject}, source}},
		{IcebergSort, []icebergAspect{{"an order by %s", subject}, source}},
		{IcebergValue, []icebergAspect{{"%s", subject}, value, version}},
		{IcebergChange, []icebergAspect{{"the change %s", prose.of}, place, files, version}},
		{IcebergOddity, []icebergAspect{prose}},
	} {
		traits := slices.DeleteFunc(slices.Collect(maps.Keys(measuredIceberg())), func(t IcebergTrait) bool { return t.Kind != kind.IcebergKind })
		for _, row := range condenseIceberg(traits, kind.aspects) {
			if row.ability.Lacking() != None {
				lines = append(lines, "| "+strings.Join(row.labels, ", ")+" | "+strings.Join(icebergCells(row.ability), " | ")+" |")
			}
		}
	}
	return strings.Join(lines, "\n")
}

func icebergCells(a IcebergAbility) (cells []string) {
	for engine := range All.Each() {
		cells = append(cells, map[[2]bool]string{
			{true, true}: "Yes", {true, false}: "Only reads", {false, true}: "Only writes", {false, false}: "No",
		}[[2]bool{a.Reads.Has(engine), a.Writes.Has(engine)}])
	}
	return cells
}

// shownIcebergAbility hides a transform that limits engines no more than its column's type does.
func shownIcebergAbility(t IcebergTrait) IcebergAbility {
	ofType := IcebergTrait{Kind: IcebergType, Subject: t.Qualifier, Qualifier: IcebergColumn, Files: "parquet", Version: 3}
	if (t.Kind == IcebergPartition || t.Kind == IcebergSort) && ofType.Ability().Lacking().Has(t.Ability().Lacking()) {
		return IcebergAbility{All, All}
	}
	return t.Ability()
}

// condenseIceberg names an aspect only where it makes a difference, and lists together its values that make none.
func condenseIceberg(traits []IcebergTrait, aspects []icebergAspect) (rows []icebergRow) {
	if len(aspects) == 0 {
		return []icebergRow{{ability: shownIcebergAbility(traits[0])}}
	}
	byValue := map[string][]IcebergTrait{}
	for _, t := range traits {
		byValue[aspects[0].of(t)] = append(byValue[aspects[0].of(t)], t)
	}
	var order []string
	values, within := map[string][]string{}, map[string][]icebergRow{}
	for _, value := range slices.Sorted(maps.Keys(byValue)) {
		inner := condenseIceberg(byValue[value], aspects[1:])
		outcome := fmt.Sprintf("%#v", inner)
		if values[outcome] == nil {
			order = append(order, outcome)
		}
		values[outcome], within[outcome] = append(values[outcome], value), inner
	}
	for _, outcome := range order {
		for _, row := range within[outcome] {
			if len(order) > 1 {
				row.labels = append([]string{fmt.Sprintf(aspects[0].frame, strings.Join(values[outcome], " or "))}, row.labels...)
			}
			rows = append(rows, row)
		}
	}
	return rows
}
