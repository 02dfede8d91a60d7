package migrationtest

import (
	"context"
	"slices"

	"terraform-provider-metastore/internal/checks"
	"terraform-provider-metastore/internal/lifecycle/sqlfiles/migrationtest/model"
	"terraform-provider-metastore/internal/problem"
)

// This file is for a store that cannot rename. The files may still do so, as long as no apply has made the object under its old name.

const refusedRename = "server_support: the store cannot rename an object that an apply has made"

func renames(before, after model.Lake) bool {
	for name, o := range after {
		if before.Has(o.ID) && before[name].ID != o.ID {
			return true
		}
	}
	return false
}

// endsAtRename reports whether a plan is rightly refused for a rename. There is no way forward that keeps the table, so the sequence ends.
func (s *sequence) endsAtRename(ctx context.Context, files []model.File, found problem.List) bool {
	server, err := s.Store.Server(ctx)
	ends := err == nil && server.LacksRenames && len(found.Of(checks.ServerSupport)) > 0 &&
		slices.ContainsFunc(s.mayBeStored, func(earlier model.Lake) bool { return renames(earlier, lakeOf(files)) })
	if ends {
		s.tally.count(s.tally.refusals, refusedRename)
	}
	return ends
}

// EndedAtRenames counts the sequences that a refused rename has ended.
func (t *Tally) EndedAtRenames() int { return t.refusals[refusedRename] }

// WithoutLateRenames returns the steps without the migrations that rename an object after the first apply, and without the
// steps that make no sense once those are gone.
func WithoutLateRenames(steps []model.Step) (kept []model.Step) {
	var history model.History
	hasApplied := false
	for _, step := range steps {
		tried := history
		if tried.Take(step) != nil || hasApplied && step.Action == model.Migrate && renames(history.Lake(), tried.Lake()) {
			continue
		}
		history, kept = tried, append(kept, step)
		hasApplied = hasApplied || step.Action != model.Migrate
	}
	return kept
}
