package migrationtest

import (
	"context"
	"errors"
	"maps"
	"slices"

	"terraform-provider-metastore/internal/checks"
	lt "terraform-provider-metastore/internal/lifecycle/lifecycletest"
	"terraform-provider-metastore/internal/lifecycle/sqlfiles/migrationtest/model"
	"terraform-provider-metastore/internal/problem"
)

// A refusal is an error of a plan, with its files and the lake that they leave.
type refusal struct {
	problem.Problem
	files []model.File
	lake  model.Lake
}

// errEnded ends a sequence that is not wrong, but whose further steps no longer fit the lake.
var errEnded = errors.New("the sequence ends early")

// mostPlans is enough to meet each excuse in turn.
const mostPlans = 8

// planUntilPassed takes the way forward from each refusal. One without cause fails the sequence, so a provider cannot pass by refusing.
func (s *sequence) planUntilPassed(ctx context.Context, files []model.File) (*lt.Plan, error) {
	var last problem.List
	locations := maps.Clone(s.spelling.Locations)
	for range mostPlans {
		if s.permissive {
			s.lake.Config.ForceDestroy, s.lake.Config.AllowUnsafe = lt.Texts("*"), lt.Texts("*")
		}
		if err := s.checkOut(files); err != nil {
			return nil, err
		}
		p, err := s.plan()
		if err != nil || !p.List.HasError() {
			return p, err
		}
		found := slices.DeleteFunc(p.List, func(p problem.Problem) bool { return p.Warning })
		if s.endsAtRename(ctx, files, found) {
			return nil, errEnded
		}
		isRepeated := slices.EqualFunc(found, last, func(a, b problem.Problem) bool { return a.Detail == b.Detail })
		last = found
		for _, p := range found {
			s.logf("    refused by %s: %s", p.Check.Name, p.Explanation(problem.Remedy.InSQL))
			if isRepeated || !s.liftExcuse(refusal{p, files, lakeOf(files)}) {
				s.spelling.Locations = maps.Clone(locations) // The files go back as they were.
				if err := s.goBack(ctx, files, p); err != nil {
					return nil, err
				}
				last = nil
				break
			}
		}
	}
	return nil, failf("the refusals do not end", "%v", last.Err())
}

// liftExcuse reports whether the refusal has an excuse.
func (s *sequence) liftExcuse(r refusal) bool {
	at := slices.IndexFunc(excuses, func(e excuse) bool { return slices.Contains(e.checks, r.Check) })
	if at < 0 {
		return false
	}
	tables := excuses[at].tables(s, r)
	for _, table := range tables {
		excuses[at].follow(s, r, table)
	}
	if len(tables) > 0 {
		s.tally.count(s.tally.refusals, r.Check.Name+": "+excuses[at].cause)
	}
	return len(tables) > 0
}

// goBack is the way forward where the provider may be unable to tell what the files mean: to apply those of the last apply first.
func (s *sequence) goBack(ctx context.Context, files []model.File, p problem.Problem) error {
	earlier := s.attempted
	if len(files) == len(earlier) && len(files) < len(s.applied) { // The apply of the revert itself was cut short.
		earlier = s.applied
	}
	reverted := len(files) < len(earlier)
	switch {
	case reverted:
		s.tally.count(s.tally.refusals, p.Check.Name+": a migration is reverted")
	case len(files) > len(s.attempted) && slices.Contains(s.since, model.Kill):
		s.tally.count(s.tally.refusals, p.Check.Name+": a migration is added after a kill")
	case len(files) > len(s.attempted) && p.Check == checks.UndeclaredTarget && slices.ContainsFunc(s.since, losesPartitions):
		s.tally.count(s.tally.refusals, p.Check.Name+": a partition is dropped that no state has held")
	default:
		return failf("a refusal by "+p.Check.Name+" has no cause, or no way forward", "%s", p.Detail)
	}
	s.logf("    back to the %d files of an earlier apply", len(earlier))
	if err := s.apply(ctx, earlier, model.Step{Action: model.Apply}); err != nil || !reverted {
		return err
	}
	return errEnded
}

func lakeOf(files []model.File) model.Lake { return (&model.History{Files: files}).Lake() }

// losesPartitions reports whether the state may lack the partitions that the files have added, after an action.
func losesPartitions(action model.Action) bool {
	return action == model.Import || action == model.LoseState || action == model.Outage
}
