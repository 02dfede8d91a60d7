package run_test

import (
	"slices"
	"strings"
	"testing"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/problem"
	"terraform-provider-metastore/internal/remedy"
	"terraform-provider-metastore/internal/run"
)

func TestDroppingWhatASyncWantsWarnsInEitherOrder(t *testing.T) {
	from, to := catalog.TableKey("sales", "trips"), catalog.TableKey("sales", "rides")
	hasDirectory := func(name string) bool { return name == "d=2" }
	for _, dropped := range [][]string{{"d=1"}, {"d=1", "d=2"}} {
		var syncFirst, syncLast run.Run
		for order, ps := range map[string]problem.List{
			"first": slices.Concat(syncFirst.Rename(from, to), syncFirst.WantPartitions(to, hasDirectory), syncFirst.DropPartitions(from, dropped)),
			"last":  slices.Concat(syncLast.DropPartitions(from, dropped), syncLast.Rename(from, to), syncLast.WantPartitions(to, hasDirectory)),
		} {
			if len(ps) != len(dropped)-1 || ps.HasError() || slices.ContainsFunc(ps, func(p problem.Problem) bool {
				return strings.Contains(p.Detail, "d=1") || !strings.Contains(p.Detail, "d=2") || !slices.Contains(p.Alternatives, remedy.HandToSync)
			}) {
				t.Errorf("dropping %v, with the sync %s: %+v", dropped, order, ps)
			}
		}
	}
}
