package run_test

import (
	"strings"
	"testing"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/problem"
	"terraform-provider-metastore/internal/run"
)

func TestIcebergClaimsClashInEitherOrder(t *testing.T) {
	type claim func(*run.Run) problem.List
	a, b := catalog.TableKey("prod", "a"), catalog.TableKey("staging", "b")
	keeps := func(r *run.Run) problem.List { return r.KeepIceberg("u", a) }
	occupies := func(r *run.Run) problem.List { return r.Occupy("s3://lake/t/", a) }
	registers := func(key, replaced catalog.Key) claim {
		return func(r *run.Run) problem.List { return r.RegisterIceberg("u", key, replaced) }
	}
	occupiesAlone := func(key catalog.Key) claim {
		return func(r *run.Run) problem.List { return r.OccupyAlone("s3://lake/t", key) }
	}
	const twice, shared = "The table is registered already", "Two tables would share a directory"
	for name, c := range map[string]struct {
		one, other claim
		want       string
	}{
		"one file twice":        {registers(a, catalog.Key{}), registers(b, catalog.Key{}), twice},
		"a kept table's file":   {keeps, registers(b, catalog.Key{}), twice},
		"a replacement":         {keeps, registers(b, a), ""},
		"one location twice":    {occupiesAlone(a), occupiesAlone(b), shared},
		"an occupied location":  {occupies, occupiesAlone(b), shared},
		"its own location":      {occupies, occupiesAlone(a), ""},
		"a location by default": {func(r *run.Run) problem.List { return r.DefaultTo("s3://lake/t", a) }, occupiesAlone(b), shared},
	} {
		for _, order := range [][2]claim{{c.one, c.other}, {c.other, c.one}} {
			var r run.Run
			var summaries []string
			for _, p := range append(order[0](&r), order[1](&r)...) {
				summaries = append(summaries, p.Summary)
			}
			if got := strings.Join(summaries, ""); got != c.want {
				t.Errorf("%s: got %q, want %q", name, got, c.want)
			}
		}
	}
}
