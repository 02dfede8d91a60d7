package lifecycle

import (
	"context"
	"slices"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/lake"
	"terraform-provider-metastore/internal/plan"
	"terraform-provider-metastore/internal/problem"
	"terraform-provider-metastore/internal/run"
	"terraform-provider-metastore/internal/writer"
)

func (s *Session) checker() lake.Checker {
	return lake.Checker{Files: s.filesForChecks(), Engines: s.engines}
}

// checkNewFiles compares a new table with what already lies at the location that it will have.
func (t tables) checkNewFiles(ctx context.Context, p plan.TablePlan, location string, ps *problem.List) {
	findings := t.newFiles(ctx, p, location)
	// Terraform hides the warnings of a replacement's second plan, so that must not use up the run's one warning.
	if key, _ := p.Planned.Key(); t.batch == nil && t.HasRefreshed() && t.run.Has(key, run.Replaces) && !t.reach.warned.Load() {
		ps.Add(t.files.withSeverity(findings))
	} else {
		ps.Add(t.fileFindings(findings))
	}
}

// warnOfNewFiles gives, in the first plan of a replacement, the warnings that Terraform would hide in the second.
func (t tables) warnOfNewFiles(ctx context.Context, p plan.TablePlan, ps *problem.List) {
	if t.batch == nil && !ps.Stops() {
		findings := t.fileFindings(t.newFiles(ctx, p, p.Planned.Location.Content))
		ps.Add(slices.DeleteFunc(findings, func(found problem.Problem) bool { return !found.Warning }))
	}
}

func (t tables) newFiles(ctx context.Context, p plan.TablePlan, location string) problem.List {
	if t.view || !t.checksFiles() || location == "" {
		return nil
	}
	fresh, known := p.Outcome(catalog.StoredTable{})
	if !known {
		return nil
	}
	declared := fresh.AsDeclared()
	declared.Location = location
	key, named := p.Planned.Key()
	checker := t.checker()
	if locations := t.ownFormats.of(key).Load(); locations != nil {
		checker.OwnFormats = *locations
	}
	// Only a resource of partitions that does not refer to the table can have been planned by now.
	if named && t.run.Has(key, run.ReliesOn) {
		return checker.Check(ctx, declared)
	}
	return checker.CheckNew(ctx, declared)
}

// NoteOwnFormats keeps the check of a new table's files out of the directories of those partitions that get a format of their own.
func (s *Session) NoteOwnFormats(table catalog.Key, locations map[string]bool) {
	s.ownFormats.of(table).Store(&locations)
}

// checkChangedFiles compares a table with its files, if the update changes which those are or how they are read.
func (t tables) checkChangedFiles(ctx context.Context, p plan.TablePlan, found inspectedTable, ps *problem.List) {
	if t.view || !t.checksFiles() {
		return
	}
	changed, known := p.Outcome(found.stored)
	if !known {
		return
	}
	before, after := found.stored.AsDeclared(), changed.AsDeclared()
	// The flag speaks of the files that the table has, and not of those at a new location.
	ofPresent := t.checker()
	ofPresent.AllowUnsafe = plan.Maybe(p.Planned.AllowUnsafe)
	switch readsAlike := lake.ReadsAlike(before, after); {
	case !catalog.SameLocation(after.Location, before.Location):
		findings := t.checker().CheckMoved(ctx, after, before.Location)
		if !readsAlike && found.hasPartitions && lake.Checkable(after) && !after.IsOnlyProjected(t.engines) && !findings.Stops() {
			locations, err := samplePartitions(ctx, found.live.Writer, found.stored, after)
			if !findings.Failed("read the partitions of "+found.stored.ID(), err) {
				findings.Add(ofPresent.CheckLeftBehind(ctx, after, locations))
			}
		}
		ps.Add(t.fileFindings(findings))
	case !readsAlike:
		after.Location = before.Location // The server has given it a scheme.
		findings := checkStored(ctx, ofPresent, found.live.Writer, found.stored, after)
		if findings.HasError() && !findings.Stops() {
			findings = findings.Tolerating(checkStored(ctx, ofPresent, found.live.Writer, found.stored, before))
		}
		ps.Add(t.fileFindings(findings))
	}
}

// checkStored compares a declaration with the files of a stored table: those of its old and new
// partitions, wherever they lie, or else those at its location.
func checkStored(ctx context.Context, checker lake.Checker, client *writer.Writer, stored catalog.StoredTable, declared catalog.Table) (ps problem.List) {
	if !lake.Checkable(declared) {
		return nil
	}
	if declared.IsOnlyProjected(checker.Engines) {
		return checker.Check(ctx, declared)
	}
	locations, err := samplePartitions(ctx, client, stored, declared)
	if ps.Failed("read the partitions of "+stored.ID(), err) {
		return ps
	}
	if locations == nil {
		return checker.Check(ctx, declared)
	}
	return checker.CheckPartitions(ctx, declared, locations)
}

// samplePartitions returns the locations of some old and new partitions, by name. It returns nil if the table has none.
func samplePartitions(ctx context.Context, client *writer.Writer, stored catalog.StoredTable, declared catalog.Table) (map[string]string, error) {
	names, err := client.PartitionNames(ctx, stored)
	if err != nil || len(names) == 0 {
		return nil, err
	}
	locations := map[string]string{}
	err = client.ScanPartitions(ctx, stored, lake.Spread(lake.OldestFirst(names), lake.SampledDirectories), func(name string, p catalog.StoredPartition) {
		// One with a format of its own is not read as the table declares.
		if p.Location != "" && (p.Storage == stored.Storage || p.Storage == declared.Storage) {
			locations[name] = p.Location
		}
	})
	return locations, err
}
