package sqlfiles_test

import (
	"testing"

	"terraform-provider-metastore/internal/checks"
	lt "terraform-provider-metastore/internal/lifecycle/lifecycletest"
	"terraform-provider-metastore/internal/plan"
)

func addColumn(name, reach string) string {
	return "ALTER TABLE t ADD COLUMNS (" + name + " string) " + reach
}

func TestAStatementSaysWhetherItsColumnsReachThePartitions(t *testing.T) {
	for name, c := range map[string]struct {
		cascade        plan.Flag
		applied, added []string
		columns        int
		overruled      bool
	}{
		"by default":             {added: []string{addColumn("b", "")}, columns: 2},
		"switched off":           {cascade: plan.Set(false), added: []string{addColumn("b", "")}, columns: 1},
		"CASCADE":                {cascade: plan.Set(false), added: []string{addColumn("b", "cascade")}, columns: 2},
		"RESTRICT":               {added: []string{addColumn("b", "RESTRICT")}, columns: 1},
		"after an old RESTRICT":  {applied: []string{addColumn("b", "RESTRICT")}, added: []string{addColumn("c", "")}, columns: 3},
		"after an old CASCADE":   {cascade: plan.Set(false), applied: []string{addColumn("b", "CASCADE")}, added: []string{addColumn("c", "")}, columns: 2},
		"RESTRICT, then CASCADE": {added: []string{addColumn("b", "RESTRICT"), addColumn("c", "CASCADE")}, columns: 3},
		"CASCADE, then RESTRICT": {added: []string{addColumn("b", "CASCADE"), addColumn("c", "RESTRICT")}, columns: 3, overruled: true},
		"the same column again": {
			applied: []string{addColumn("b", "RESTRICT")}, added: []string{"ALTER TABLE t CHANGE COLUMN b b string COMMENT 'new'"}, columns: 2,
		},
	} {
		t.Run(name, func(t *testing.T) {
			statements := []string{partitioned("t", "day")}
			f := applied(t, statements...)
			f.AddPartitions("db.t", "day=1")
			f.Config.Cascade, f.Config.WarnOnly = c.cascade, lt.Texts("partitions_unreadable")
			var p *lt.Plan
			for _, more := range [][]string{c.applied, c.added} {
				statements = append(statements, more...)
				f.write(statements...)
				p = f.Plan()
				p.Apply().Succeeds()
			}
			lt.Want(f.World, "whether the plan warns", len(p.List.Of(checks.RestrictOverruled)) > 0, c.overruled)
			lt.Want(f.World, "the partition's columns", len(f.Partition("db.t", "day=1").Columns), c.columns)
			f.Plan().WantActions()
		})
	}
}

func TestTheCascadeOfAnEarlierReleaseIsNoChange(t *testing.T) {
	f := applied(t, partitioned("t", "day"))
	f.AddPartitions("db.t", "day=1")
	f.State.Value.Cascade = plan.Set(false)
	f.Plan().WantActions()
	f.PlanWithoutRefresh().WantActions()

	f.write(partitioned("t", "day"), addColumn("b", ""))
	f.Apply()
	lt.Want(f.World, "the partition's columns", len(f.Partition("db.t", "day=1").Columns), 2)
}

// The plan of a swap of two tables that are alike has an unknown id, even when the apply makes it again.
func TestTheCascadeOfAnEarlierReleaseIsKnownAfterAnApply(t *testing.T) {
	h := newHistory(t, table("live"), table("next"))
	h.State.Value.Cascade = plan.Set(false)
	h.add(swap...)
	h.wantMoves("live", "next", "next", "live")
	lt.Want(h.World, "cascade", h.State.Value.Cascade, plan.Set(true))
}
