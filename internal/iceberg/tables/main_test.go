package tables

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"terraform-provider-metastore/internal/iceberg"
	"terraform-provider-metastore/internal/problem"
	"terraform-provider-metastore/internal/testenv"
)

func TestMain(m *testing.M) {
	testenv.Main(m)
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantEqual(t testing.TB, what string, got, want any) {
	t.Helper()
	if diff := cmp.Diff(want, got, cmpopts.EquateEmpty()); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

func wantError(t testing.TB, err error, part string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), part) {
		t.Errorf("got error %v, want one that says %q", err, part)
	}
}

// wantProblem takes "path: words" for exactly one problem whose text has those words, or "" for none.
func wantProblem(t testing.TB, ps problem.List, want string) {
	t.Helper()
	at, words, _ := strings.Cut(want, ": ")
	if want == "" && len(ps) == 0 || want != "" && len(ps) == 1 && ps[0].Path.String() == at && strings.Contains(ps[0].Summary+ps[0].Explanation(problem.Remedy.InAttributes), words) {
		return
	}
	t.Errorf("got %+v, want %q", ps, want)
}

// columns takes each as "name type", with a "!" after the name of a required one.
func columns(texts ...string) (columns []iceberg.Column) {
	for _, text := range texts {
		name, columnType, _ := strings.Cut(text, " ")
		columns = append(columns, iceberg.Column{Name: strings.TrimSuffix(name, "!"), Type: columnType, Required: strings.HasSuffix(name, "!")})
	}
	return columns
}

func tableOf(texts ...string) iceberg.Table {
	return iceberg.Table{Database: "sales", Name: "events", Location: "file:/lake/events", Columns: columns(texts...)}
}

func metadataOf(t testing.TB, table iceberg.Table) iceberg.Metadata {
	t.Helper()
	m, ps := table.NewMetadata()
	must(t, ps.Err())
	return m
}

// with returns a copy of a table, edited. The edit must replace a list or a map, not write into it.
func with(t iceberg.Table, edit func(*iceberg.Table)) iceberg.Table {
	edit(&t)
	return t
}
