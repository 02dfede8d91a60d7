package plan_test

import (
	"testing"

	"pgregory.net/rapid"

	"terraform-provider-metastore/internal/plan"
	"terraform-provider-metastore/internal/problem"
)

type syncWorld struct {
	recorded *plan.PartitionSync
}

func (w syncWorld) state() *plan.PartitionSync { return w.recorded }

func (w syncWorld) plan(config plan.PartitionSync) (plan.PartitionSync, plan.Action, problem.List) {
	planned, action := plan.ForPartitionSync(config, w.recorded, false)
	return planned, action, config.Validate()
}

func (w syncWorld) apply(config plan.PartitionSync) world[plan.PartitionSync] {
	planned, _, _ := w.plan(config)
	return syncWorld{new(planned.WithDrift())}
}

func (w syncWorld) useByEngines() world[plan.PartitionSync] { return w }

// The settings are not in the metastore, so only a sync without any is the same after an import.
func (w syncWorld) reimport() world[plan.PartitionSync] {
	key, _ := w.recorded.Key()
	return syncWorld{new(plan.PartitionSync{}.On(key).WithDrift())}
}

var partitionSyncs = subject[plan.PartitionSync]{
	empty: func(*rapid.T) world[plan.PartitionSync] { return syncWorld{} },
	valid: func(t *rapid.T) plan.PartitionSync {
		return plan.PartitionSync{
			Database: plan.Set("sales"), Table: plan.Set(one(t, "table", "trips", "Rides")),
			DropMissing: one(t, "drop_missing", plan.Flag{}, plan.Set(false)), Inherit: one(t, "inherit", plan.List[string]{}, plan.TextList(nil)),
		}
	},
	edit: func(t *rapid.T, s plan.PartitionSync) plan.PartitionSync {
		s.Table = one(t, "table", s.Table, s.Table, plan.Set("other"))
		s.DropMissing = one(t, "drop_missing", s.DropMissing, s.DropMissing, plan.Set(true), plan.Flag{})
		s.MaxDrop = one(t, "max_drop", s.MaxDrop, s.MaxDrop, plan.Set[int64](5), plan.Set[int64](-1))
		s.Inherit = one(t, "inherit", s.Inherit, s.Inherit, plan.TextList([]string{"format", "location"}), plan.List[string]{})
		return s
	},
	respell: func(t *rapid.T, s plan.PartitionSync) plan.PartitionSync {
		anyCase(t, &s.Database)
		anyCase(t, &s.Table)
		return s
	},
	generate: func(s plan.PartitionSync) plan.PartitionSync {
		s.ID, s.Drift = plan.Text{}, plan.List[string]{}
		return s
	},
	base: plan.PartitionSync{Database: plan.Set("sales"), Table: plan.Set("trips")},
	mistakes: []mistake[plan.PartitionSync]{{
		summary: "Cannot be inherited", proof: []problem.Path{{"inherit", 1}},
		make: func(s *plan.PartitionSync) { s.Inherit = plan.TextList([]string{"format", "owner"}) },
	}},
}

func TestAChangeOfTheTableUpdatesItsSyncInBothPlans(t *testing.T) {
	config := partitionSyncs.base
	state := syncWorld{}.apply(config).state()
	if planned, action := plan.ForPartitionSync(config, state, true); action != plan.Update || !planned.Drift.IsUnknown() {
		t.Errorf("in step: %v, %+v", action, planned)
	}
	// An apply may learn of the table's change though its plan did not, and must then plan the same.
	drifted := state.WithDrift("1 to register")
	unchanged, _ := plan.ForPartitionSync(config, &drifted, false)
	if tableChanges, action := plan.ForPartitionSync(config, &drifted, true); action != plan.Update || !plan.Equal(unchanged, tableChanges) {
		t.Errorf("with drift: %v, %+v, not %+v", action, tableChanges, unchanged)
	}
}
