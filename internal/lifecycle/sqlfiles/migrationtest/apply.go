package migrationtest

import (
	"context"
	"fmt"
	"slices"

	lt "terraform-provider-metastore/internal/lifecycle/lifecycletest"
	"terraform-provider-metastore/internal/lifecycle/sqlfiles/migrationtest/model"
	"terraform-provider-metastore/internal/plan"
)

// apply plans some files until the plan passes, applies that in the manner of the step, and judges the result.
func (s *sequence) apply(ctx context.Context, files []model.File, step model.Step) error {
	s.logf("- %s", describeApply(step))
	p, err := s.planUntilPassed(ctx, files)
	if err != nil {
		return err
	}
	if s.sparesImportedTable(files, p) {
		return errEnded
	}
	lake := lakeOf(files)
	standIns := s.standIns(lake)
	if len(s.lake.Config.ForceDestroy.Content) == 0 && s.dropsWhatJobsWrote(lake) && len(standIns) == 0 {
		return failf("a table with data is dropped without force_destroy", "The plan passed.")
	}

	s.NextSecond()
	before, c := s.lake.State, s.newClient()
	c.cutAt, c.lands, s.mayBeStored = step.AtWrite, step.Lands, append(s.mayBeStored, lake)
	if err := p.ApplyIn(s.session(c)).List.Err(); err != nil && !c.wasCut() {
		return failf("a plan that passed does not apply", "%v", err)
	}
	if c.wasCut() && s.AfterCut != nil {
		s.AfterCut()
	}
	s.attempted = files
	found, err := s.takeCensus(ctx)
	if err != nil {
		return err
	}
	if s.lake.State == nil { // A create that fails saves no state either.
		step.Action = model.Kill
	}
	s.noteMade(found, step.Action == model.Kill)
	if step.Action == model.Kill {
		s.lake.State = before
	}
	if step.Action == model.Kill || c.wasCut() {
		s.since = append(s.since, step.Action)
		return s.judgeCutShort(found, lake)
	}

	if err := s.clearLeftovers(ctx, found, lake); err != nil {
		return err
	}
	if err := s.judgeWithStandIns(found, lake, standIns); err != nil {
		return err
	}
	s.lostState = s.lostState && len(p.Actions()) == 0
	return s.endApply(files)
}

// endApply makes sure that nothing is left to do, and takes out the arguments that were for this apply alone.
func (s *sequence) endApply(files []model.File) error {
	if next, err := s.plan(); err != nil {
		return err
	} else if err := next.List.Err(); err != nil || len(next.Actions()) > 0 {
		return failf("the next plan is not empty", "It has the actions %v and the error: %v", next.Actions(), err)
	}
	for _, file := range files[min(len(s.applied), len(files)):] {
		s.tally.count(s.tally.applied, file.Pattern)
	}
	if slices.Contains(s.since, model.Revert) {
		s.tally.count(s.tally.applied, string(model.Revert))
	}
	s.mayBeStored = []model.Lake{lakeOf(files)}
	s.applied, s.since, s.reverted, s.lake.Config = files, nil, nil, plan.DDL{Paths: s.lake.Config.Paths}
	return nil
}

func describeApply(step model.Step) string {
	if step.Action == model.Apply {
		return string(step.Action)
	}
	when := "before"
	if step.Lands {
		when = "after"
	}
	return fmt.Sprintf("%s %s write %d", step.Action, when, step.AtWrite)
}

func (s *sequence) plan() (*lt.Plan, error) {
	c := s.newClient()
	p := s.world.PlanIn(s.session(c))
	if c.writes.Load() > 0 {
		return nil, failf("a plan writes", "It made %d writes, and found: %v", c.writes.Load(), p.List.Err())
	}
	return p, nil
}

// dropsWhatJobsWrote reports whether the lake lacks a table that has a snapshot, or a partition which no statement added.
func (s *sequence) dropsWhatJobsWrote(lake model.Lake) bool {
	for id, known := range s.known {
		if !lake.Has(id) && (known.snapshot != 0 || len(s.history.Partitions(model.Object{ID: id})) > 0) {
			return true
		}
	}
	return false
}
