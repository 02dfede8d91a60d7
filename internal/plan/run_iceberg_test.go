package plan_test

import (
	"strings"
	"testing"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/plan"
	"terraform-provider-metastore/internal/problem"
)

func TestIcebergClaimsClashInEitherOrder(t *testing.T) {
	type claim func(*plan.Run) problem.List
	a, b := catalog.TableKey("prod", "a"), catalog.TableKey("staging", "b")
	keeps := func(r *plan.Run) problem.List { return r.KeepIceberg("u", a) }
	occupies := func(r *plan.Run) problem.List { return r.Occupy("s3://lake/t/", a) }
	registers := func(key, replaced catalog.Key) claim {
		return func(r *plan.Run) problem.List { return r.RegisterIceberg("u", key, replaced) }
	}
	settles := func(key catalog.Key) claim {
		return func(r *plan.Run) problem.List { return r.Settle("s3://lake/t", key) }
	}
	const twice, shared = "The table is registered already", "Two tables would share a directory"
	for name, c := range map[string]struct {
		one, other claim
		want       string
	}{
		"one file twice":        {registers(a, catalog.Key{}), registers(b, catalog.Key{}), twice},
		"a kept table's file":   {keeps, registers(b, catalog.Key{}), twice},
		"a replacement":         {keeps, registers(b, a), ""},
		"one location twice":    {settles(a), settles(b), shared},
		"an occupied location":  {occupies, settles(b), shared},
		"its own location":      {occupies, settles(a), ""},
		"a location by default": {func(r *plan.Run) problem.List { return r.DefaultTo("s3://lake/t", a) }, settles(b), shared},
	} {
		for _, order := range [][2]claim{{c.one, c.other}, {c.other, c.one}} {
			var run plan.Run
			var summaries []string
			for _, p := range append(order[0](&run), order[1](&run)...) {
				summaries = append(summaries, p.Summary)
			}
			if got := strings.Join(summaries, ""); got != c.want {
				t.Errorf("%s: got %q, want %q", name, got, c.want)
			}
		}
	}
}
