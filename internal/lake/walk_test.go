package lake_test

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"iter"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"terraform-provider-metastore/internal/lake"
	"terraform-provider-metastore/internal/storage"
)

func TestWalk(t *testing.T) {
	root := newLake(t, "n=1/s=a/deeper=1/", "N=2/S=b c/", "n=3/s=a%2fb%3Dc=d/", "n=__HIVE_DEFAULT_PARTITION__/s=100%/",
		"n=1/S=a/", "n=01/s=a/", "n=x/s=a/", "n=4/s=/", "s=a/n=1/", "old/", "n=5/loose", "n=6/",
		"_SUCCESS", "_temporary/n=7/s=a/", ".n=8/s=a/")
	files := &watched{Reader: localFiles}
	var last lake.Progress
	survey := must(lake.Walk(t.Context(), files, newTable(root, "parquet", "", "n int, S string"), func(p lake.Progress) { last = p }))

	want := &lake.Survey{
		Location: root,
		Partitions: []lake.Partition{
			{Name: "n=01/s=a", Directory: "n=01/s=a"},
			{Name: "n=1/s=a", Directory: "n=1/s=a"},
			{Name: "n=2/s=b c", Directory: "N=2/S=b c"},
			{Name: "n=3/s=a%2Fb%3Dc%3Dd", Directory: "n=3/s=a%2fb%3Dc=d"},
			{Name: "n=__HIVE_DEFAULT_PARTITION__/s=100%25", Directory: "n=__HIVE_DEFAULT_PARTITION__/s=100%"},
		},
		Oddities: []lake.Oddity{
			{Reason: lake.WrongKey, Count: 1, Examples: []string{"s=a"}},
			{Reason: lake.NotKeyAndValue, Count: 1, Examples: []string{"old"}},
			{Reason: lake.NoValue, Count: 1, Examples: []string{"n=4/s="}},
			{Reason: lake.WrongType, Count: 1, Examples: []string{"n=x"}},
			{Reason: lake.SecondSpelling, Count: 1, Examples: []string{"n=1/S=a"}},
			{Reason: lake.EqualValues, Count: 2, Examples: []string{"n=01/s=a", "n=1/s=a"}},
			{Reason: lake.LooseFile, Count: 1, Examples: []string{"n=5/loose"}},
		},
	}
	if difference := cmp.Diff(want, survey); difference != "" {
		t.Error(difference)
	}
	if values := survey.Partitions[3].Values(); !slices.Equal(values, []string{"3", "a/b=c=d"}) {
		t.Errorf("the values are %q", values)
	}
	if last != (lake.Progress{Listed: len(files.listed), Partitions: 6}) || len(files.read) > 0 ||
		slices.ContainsFunc(files.listed, func(location string) bool { return strings.Contains(strings.ToLower(location), "/s=") }) {
		t.Errorf("reported %+v, listed %q and read %q", last, files.listed, files.read)
	}
	wantProblems(t, survey.Warnings(nil), `warning||`+root+`|not of the key's type, and Spark would throw or read NULL: "n=x"`)
}

func TestWalkGivesAllOrNothing(t *testing.T) {
	table := newTable(newLake(t, "a=1/b=1/", "a=2/b=1/"), "parquet", "", "a int, b int")
	if survey, err := lake.Walk(t.Context(), failing("a=2", fs.ErrPermission), table, nil); survey != nil || !errors.Is(err, fs.ErrPermission) {
		t.Errorf("with a denied directory: %+v, %v", survey, err)
	}
	cancelled, cancel := context.WithCancel(t.Context())
	if survey, err := lake.Walk(cancelled, localFiles, table, func(lake.Progress) { cancel() }); survey != nil || !errors.Is(err, context.Canceled) {
		t.Errorf("when cancelled: %+v, %v", survey, err)
	}
	if survey := must(lake.Walk(t.Context(), failing("a=2", fs.ErrNotExist), table, nil)); survey.Missing || len(survey.Partitions) != 1 {
		t.Errorf("with a directory that has just gone: %+v", survey)
	}
	table.Location += "/none"
	if survey := must(lake.Walk(t.Context(), localFiles, table, nil)); !survey.Missing {
		t.Errorf("with no location: %+v", survey)
	}
}

func TestOnlyADirectoryThatIsCertainlyGoneHasVanished(t *testing.T) {
	root := newLake(t, "t/n=1/", "t/n=2/", "t/n=odd/", "archive/3/")
	survey := must(lake.Walk(t.Context(), localFiles, newTable(root+"/t", "parquet", "", "n int"), nil))
	unregistered, unmatched := survey.Compare([]string{"n=odd", "n=5", "n=4", "n=3", "n=1"})
	if len(unregistered) != 1 || survey.LocationOf(unregistered[0]) != root+"/t/n=2" || !slices.Equal(unmatched, []string{"n=3", "n=4", "n=5", "n=odd"}) {
		t.Fatalf("unregistered %v, unmatched %v", unregistered, unmatched)
	}

	locations := map[string]string{"n=3": root + "/archive/3", "n=4": root + "/t/n=4", "n=5": "gs://bucket/5", "n=odd": root + "/t/n=odd"}
	gone, unchecked, err := survey.Vanished(t.Context(), localFiles, locations)
	if err != nil || !slices.Equal(gone, []string{"n=4"}) || !slices.Equal(unchecked, []string{"n=5"}) {
		t.Errorf("gone %v, unchecked %v, %v", gone, unchecked, err)
	}
	if gone, _, err := survey.Vanished(t.Context(), failing("archive/3", fs.ErrPermission), locations); gone != nil || !errors.Is(err, fs.ErrPermission) {
		t.Errorf("with a denied directory: gone %v, %v", gone, err)
	}
	survey.Location = "s3://lake/t"
	if gone, _, err := survey.Vanished(t.Context(), localFiles, locations); gone != nil || err != nil {
		t.Errorf("with local paths of another machine: gone %v, %v", gone, err)
	}
	empty := must(lake.Walk(t.Context(), localFiles, newTable(newLake(t), "parquet", "", "n int"), nil))
	if gone, _, err := empty.Vanished(t.Context(), localFiles, locations); gone != nil || err != nil {
		t.Errorf("after an empty listing: gone %v, %v", gone, err)
	}
}

// generated is a tree of day=N/hour=NNN that takes no memory.
type generated struct {
	storage.Reader
	days, hours int
	hourFormat  string
}

func (g generated) List(_ context.Context, directory string) iter.Seq2[storage.Entry, error] {
	count, format := g.days, "day=%d"
	if strings.Contains(directory, "day=") {
		count, format = g.hours, g.hourFormat
	}
	return func(yield func(storage.Entry, error) bool) {
		for i := range count {
			if !yield(storage.Entry{Name: fmt.Sprintf(format, i), Dir: true}, nil) {
				return
			}
		}
	}
}

func TestWalkNamesWhatAMetastoreCannotHold(t *testing.T) {
	for _, format := range []string{"hour=%0257d", "hour=\xff%d", "hour=%%00%d"} {
		survey := must(lake.Walk(t.Context(), generated{days: 1, hours: 7, hourFormat: format}, newTable("s3://lake", "orc", "", "day int, hour string"), nil))
		if len(survey.Partitions) > 0 || survey.Oddities[0].Reason != lake.CannotBeStored || !strings.HasSuffix(survey.Oddities[0].String(), "and 2 more.") {
			t.Errorf("%q: %+v", format, survey)
		}
	}
}

// BenchmarkWalk also reports all the memory that the process has taken from the system.
func BenchmarkWalk(b *testing.B) {
	table := newTable("s3://lake/events", "parquet", "", "day int, hour int")
	for _, days := range []int{100, 1000} {
		b.Run(fmt.Sprint(days*1000), func(b *testing.B) {
			for b.Loop() {
				if survey := must(lake.Walk(b.Context(), generated{days: days, hours: 1000, hourFormat: "hour=%03d"}, table, nil)); len(survey.Partitions) != days*1000 {
					b.Fatalf("found %d", len(survey.Partitions))
				}
			}
			var memory runtime.MemStats
			runtime.ReadMemStats(&memory)
			b.ReportMetric(float64(memory.Sys)/1e6, "MB")
		})
	}
}

func TestPartitionsAreSampledInTheOrderOfTheirValues(t *testing.T) {
	want := []string{"y=__HIVE_DEFAULT_PARTITION__/m=1", "y=9/m=9", "y=9/m=10", "y=10/m=2", "y=x/m=1"}
	if got := lake.OldestFirst(slices.Sorted(slices.Values(want))); !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestAMoveToAnEmptyDirectoryHidesRows(t *testing.T) {
	root := newLake(t, "full/part-0", "copy/part-0", "empty/", "marked/_SUCCESS", "denied/")
	move := func(from, to string) lake.Move { return lake.Move{From: root + "/" + from, To: root + "/" + to} }
	files := failing("denied", fs.ErrPermission)
	hiding := must(lake.Hiding(t.Context(), files, map[string]lake.Move{
		"copied": move("full", "copy"), "nothing to lose": move("gone", "empty"), "not copied": move("full", "marked"), "unseen": move("denied", "empty"),
	}))
	if len(hiding) != 2 || !hiding["not copied"] || !hiding["unseen"] {
		t.Errorf("got %v", hiding)
	}
	if _, err := lake.Hiding(t.Context(), files, map[string]lake.Move{"d=1": move("full", "denied")}); !errors.Is(err, fs.ErrPermission) {
		t.Errorf("a denied listing gave %v", err)
	}
}
