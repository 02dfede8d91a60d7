package engines_test

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"terraform-provider-metastore/internal/engines"
	"terraform-provider-metastore/internal/provider/ontrino/columnfacts"
)

var writeManual = flag.Bool("write-manual", false, "rewrite the manual's tables about changes of columns")

func TestTheManualHasTheFactsOfColumns(t *testing.T) {
	for _, part := range []struct{ guide, name, text string }{
		{"what-engines-read", "the common changes", commonChanges()},
		{"what-engines-read", "the measured changes", measuredChanges()},
		{"what-engines-read", "the documented changes", documentedChanges()},
	} {
		path := filepath.Join("..", "..", "templates", "guides", part.guide+".md.tmpl")
		page, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		begin, end := "{{/* A test of package engines writes "+part.name+". */ -}}\n", "{{- /* End of "+part.name+". */}}\n"
		head, rest, hasBegin := strings.Cut(string(page), begin)
		text, tail, hasEnd := strings.Cut(rest, end)
		switch {
		case !hasBegin || !hasEnd:
			t.Errorf("%s lacks the lines\n%s%s", path, begin, end)
		case *writeManual:
			if err := os.WriteFile(path, []byte(head+begin+part.text+end+tail), 0o644); err != nil {
				t.Fatal(err)
			}
		case text != part.text:
			t.Errorf("%s is out of date in %s: run this test with -write-manual, then make generate", path, part.name)
		}
	}
}

var encodingTitles = map[engines.Encoding]string{
	engines.RCText: "ColumnarSerDe", engines.Regex: "RegexSerDe", engines.MultiDelimit: "MultiDelimitSerDe", engines.OpenXJSON: "OpenX's JsonSerDe",
}

func titleOf(encodings ...engines.Encoding) string {
	var titles []string
	for _, encoding := range encodings {
		title, known := encodingTitles[encoding]
		if source, isSource := strings.CutPrefix(string(encoding), "spark-"); isSource {
			title = "Spark's source `" + source + "`"
		} else if !known {
			title = "`" + string(encoding) + "`"
		}
		titles = append(titles, title)
	}
	return strings.Join(titles, ", ")
}

func tableRow(cells ...string) string { return "| " + strings.Join(cells, " | ") + " |\n" }

func tableHead(cells ...string) string {
	return tableRow(cells...) + strings.Repeat("|---", len(cells)) + "|\n"
}

// grouped returns the items that share a key, in the order in which the keys first come.
func grouped[T any, K comparable](items []T, key func(T) K) [][]T {
	var groups [][]T
	var keys []K
	for _, item := range items {
		if !slices.Contains(keys, key(item)) {
			keys, groups = append(keys, key(item)), append(groups, nil)
		}
		i := slices.Index(keys, key(item))
		groups[i] = append(groups[i], item)
	}
	return groups
}

// verdict words which of the engines that were tried passed the changes in all these places and cases.
func verdict(encoding engines.Encoding, changes []engines.Change, places []engines.Place, cases ...engines.Partitioning) string {
	readers := encoding.MeasuredBy()
	for _, change := range changes {
		for _, place := range places {
			for _, partitioning := range cases {
				readers &= engines.Recorded(encoding)[engines.Fact{Change: change, Place: place, Partitioning: partitioning}]
			}
		}
	}
	switch readers {
	case encoding.MeasuredBy():
		return "Safe"
	case engines.None:
		return "Unsafe"
	case engines.Spark:
		return "Only Spark"
	}
	return "Only " + readers.String()
}

var (
	inColumn = []engines.Place{engines.InColumn}
	nested   = []engines.Place{engines.InStruct, engines.InArray, engines.InMapValue, engines.Deeper}
)

func commonChanges() string {
	formats := []engines.Encoding{engines.Parquet, engines.ORC, engines.Avro, engines.JSON, engines.Text, engines.CSV, engines.RCFile}
	head := []string{"Change"}
	for _, format := range formats {
		head = append(head, titleOf(format))
	}
	rows := []string{tableHead(head...)}
	for _, row := range []struct {
		title   string
		changes []engines.Change
	}{
		{"Append, or remove the last", []engines.Change{engines.Append, engines.RemoveLast}},
		{"Insert or remove in the middle, reorder", []engines.Change{engines.Insert, engines.Remove, engines.Reorder}},
		{"Rename", []engines.Change{engines.Rename}},
		{"`smallint` to `int`", []engines.Change{"smallint to int"}},
		{"`int` to `bigint`", []engines.Change{"int to bigint"}},
		{"`float` to `double`", []engines.Change{"float to double"}},
		{"`int` to `decimal(12,2)`", []engines.Change{"int to decimal"}},
		{"`decimal(10,2)` to `decimal(18,2)`", []engines.Change{"decimal(10-18) to decimal(10-18)"}},
		{"`decimal(10,2)` to `decimal(18,4)`", []engines.Change{"decimal(10-18) to decimal(10-18) of a larger scale"}},
		{"`varchar` to a longer one, or to `string`", []engines.Change{"varchar to varchar", "varchar to string"}},
		{"`int` to `string`", []engines.Change{"int to string"}},
	} {
		cells := []string{row.title}
		for _, format := range formats {
			cells = append(cells, verdict(format, row.changes, inColumn, engines.Unpartitioned, engines.Cascaded))
		}
		rows = append(rows, tableRow(cells...))
	}
	return strings.Join(rows, "")
}

func measuredChanges() string {
	var sections []string
	for _, alike := range grouped(engines.Encodings(), func(e engines.Encoding) string { return e.MeasuredBy().String() + measuredTable(e) }) {
		sections = append(sections, fmt.Sprintf("### %s\n\nRead with %s.\n\n%s", titleOf(alike...), alike[0].MeasuredBy(), measuredTable(alike[0])))
	}
	return strings.Join(sections, "\n")
}

func measuredTable(encoding engines.Encoding) string {
	verdicts := func(change engines.Change) [3]string {
		one := []engines.Change{change}
		return [...]string{
			verdict(encoding, one, inColumn, engines.Unpartitioned, engines.Cascaded),
			verdict(encoding, one, nested, engines.Unpartitioned, engines.Cascaded),
			verdict(encoding, one, inColumn, engines.NotCascaded, engines.WrittenLater),
		}
	}
	rows := []string{tableHead("Change", "In a column", "Within a type", "Without `cascade`")}
	for _, alike := range grouped(columnfacts.Changes(), verdicts) {
		if cells := verdicts(alike[0]); cells != [...]string{"Unsafe", "Unsafe", "Unsafe"} {
			rows = append(rows, tableRow(listChanges(alike), cells[0], cells[1], cells[2]))
		}
	}
	return strings.Join(rows, "")
}

func documentedChanges() string {
	rows := []string{tableHead("Engine", "Files", "Safe")}
	serdes := slices.DeleteFunc(engines.Encodings(), func(e engines.Encoding) bool { return strings.HasPrefix(string(e), "spark-") })
	for engine := range (engines.All &^ engines.Measured).Each() {
		promised := func(encoding engines.Encoding) string {
			var always, unlessCascaded []engines.Change
			for _, change := range columnfacts.Changes() {
				if !(engines.Files{Serde: encoding}).Misreaders(change).Has(engine) {
					always = append(always, change)
				} else if !(engines.Files{Serde: encoding, Partitioning: engines.NotCascaded}).Misreaders(change).Has(engine) {
					unlessCascaded = append(unlessCascaded, change)
				}
			}
			if len(unlessCascaded) == 0 {
				return listChanges(always)
			}
			return listChanges(always) + ". Only for partitions that keep their columns: " + listChanges(unlessCascaded)
		}
		for _, alike := range grouped(serdes, promised) {
			rows = append(rows, tableRow(engine.String(), titleOf(alike...), promised(alike[0])))
		}
	}
	return strings.Join(rows, "")
}

var typeName = regexp.MustCompile(`\b(boolean|\w*int|float|double|string|\w*char|binary|date|timestamp)\b|decimal(\(.*?\))?`)

// listChanges names the old type once for all its widenings.
func listChanges(changes []engines.Change) string {
	oldType := func(change engines.Change) string {
		from, _, _ := strings.Cut(string(change), " to ")
		return from
	}
	var parts []string
	for _, widenings := range grouped(changes, oldType) {
		names := []string{string(widenings[0])}
		for _, change := range widenings[1:] {
			names = append(names, strings.TrimPrefix(string(change), oldType(change)+" to "))
		}
		parts = append(parts, typeName.ReplaceAllString(strings.Join(names, ", "), "`$0`"))
	}
	list := strings.Join(parts, "; ")
	return strings.ToUpper(list[:1]) + list[1:]
}
