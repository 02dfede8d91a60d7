package migrationtest

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"terraform-provider-metastore/internal/checks"
	lt "terraform-provider-metastore/internal/lifecycle/lifecycletest"
	"terraform-provider-metastore/internal/lifecycle/sqlfiles/migrationtest/model"
	"terraform-provider-metastore/internal/problem"
)

// This file has the results that differ from the model's, and that the test takes all the same. None loses anything. Each is counted.

// noteMade records what an apply has made, and whether a state knows of it. Each apply has a second of its own.
func (s *sequence) noteMade(found census, isKilled bool) {
	note := func(created int64) {
		if _, noted := s.madeByKilled[created]; !noted {
			s.madeByKilled[created] = isKilled
		}
	}
	for _, seen := range found {
		note(seen.origin.Created)
		for _, p := range seen.partitions {
			note(p.created)
		}
	}
}

// clearLeftovers drops, as a user must, what a killed apply made and the files no longer have. No state has ever held that,
// so it is not the provider's to drop.
func (s *sequence) clearLeftovers(ctx context.Context, found census, lake model.Lake) error {
	if !slices.Contains(s.since, model.Kill) {
		return nil
	}
	for name, seen := range found {
		t, isDeclared := lake[name]
		if !isDeclared && s.madeByKilled[seen.origin.Created] {
			s.tally.count(s.tally.conceded, "an object stays that a killed apply made, and that the files then drop or lose")
			delete(found, name)
			if err := s.dropByHand(ctx, name); err != nil {
				return err
			}
			continue
		}
		for value, p := range seen.partitions {
			if !s.madeByKilled[p.created] || slices.Contains(s.history.Partitions(t), value) {
				continue
			}
			s.tally.count(s.tally.conceded, "a partition stays that a killed apply added, and that the files then drop or lose")
			delete(seen.partitions, value)
			if err := s.Store.RemovePartitions(ctx, s.keyOf(name), []string{"d=" + value}); err != nil {
				return err
			}
		}
	}
	return nil
}

// sparesImportedTable reports whether a plan only stops tracking a table that the files drop.
func (s *sequence) sparesImportedTable(files []model.File, p *lt.Plan) bool {
	warns := slices.ContainsFunc(p.List, func(found problem.Problem) bool { return found.Check == checks.ObjectsStay })
	spares := warns && s.isImportedAfterSquash(files)
	if spares {
		s.tally.count(s.tally.conceded, "a table stays, with a warning, that is imported after a squash and then dropped")
	}
	return spares
}

// standIns returns, by name, the tables that may stay after a revert, in place of the model's. The revert brings back a table or column
// that is gone, while the files describe the table that has its name. They could as well be a squash, so they change nothing.
func (s *sequence) standIns(lake model.Lake) map[string][]model.Object {
	standIns := map[string][]model.Object{}
	for name, t := range lake {
		known := s.known[t.ID]
		isGone := func(c model.Column) bool { return known.fieldIDs[c.ID] == 0 }
		bringsBack := known == nil || t.Kind == model.Iceberg && slices.ContainsFunc(t.Paths(), isGone)
		for _, reverted := range s.reverted {
			// The same table stands in for itself where only a column is gone, also if the revert renames it.
			for _, standIn := range []model.Object{reverted[name], reverted.Find(t.ID)} {
				if t.Kind != model.View && bringsBack && t.Describes(standIn) {
					standIn.Partitions = t.Partitions
					standIns[name] = append(standIns[name], standIn)
				}
			}
		}
	}
	return standIns
}

// judgeWithStandIns is judge for a lake in which some tables may have stayed. If one has, the sequence ends.
func (s *sequence) judgeWithStandIns(found census, lake model.Lake, standIns map[string][]model.Object) error {
	var ended error
	lake = maps.Clone(lake)
	for name, candidates := range standIns {
		isThere := func(t model.Object) bool { return s.judgeObject(name, t, found[name]) == nil }
		if at := slices.IndexFunc(candidates, isThere); at >= 0 && !isThere(lake[name]) {
			s.tally.count(s.tally.conceded, "a table or column stays whose files, after a revert, describe it as it is")
			lake[name], ended = candidates[at], errEnded
		}
	}
	return cmp.Or(s.judge(found, lake), ended)
}
