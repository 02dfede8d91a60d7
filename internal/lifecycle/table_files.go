package lifecycle

import (
	"context"
	"slices"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/lake"
	"terraform-provider-metastore/internal/plan"
	"terraform-provider-metastore/internal/problem"
	"terraform-provider-metastore/internal/remedy"
	"terraform-provider-metastore/internal/writer"
)

func (t tables) checksFiles() bool {
	return !t.view && t.files.Check != FileCheckOff && !t.files.Unresolved
}

// withSeverity makes findings as severe as the provider's check_files says.
func (f Files) withSeverity(findings problem.List) problem.List {
	if f.Check == FileCheckWarn {
		return findings.AsWarnings()
	}
	if i := slices.IndexFunc(findings, func(p problem.Problem) bool { return !p.Warning }); i >= 0 {
		findings[i].Offer(remedy.WarnOfFiles)
	}
	return findings
}

// checkNewFiles compares a new table with what already lies at the location that it will have.
func (t tables) checkNewFiles(ctx context.Context, p plan.TablePlan, location string, ps *problem.List) {
	if !t.checksFiles() || location == "" {
		return
	}
	if fresh, known := p.Outcome(catalog.StoredTable{}); known {
		declared := fresh.AsDeclared()
		declared.Location = location
		ps.Add(t.files.withSeverity(lake.Check(ctx, t.files.Store, declared)))
	}
}

// checkChangedFiles compares a table with its files, if the update changes which those are or how they are read.
func (t tables) checkChangedFiles(ctx context.Context, p plan.TablePlan, found inspectedTable, ps *problem.List) {
	if !t.checksFiles() {
		return
	}
	changed, known := p.Outcome(found.stored)
	if !known {
		return
	}
	before, after := found.stored.AsDeclared(), changed.AsDeclared()
	switch readsAlike := lake.ReadsAlike(before, after); {
	case before.Location != after.Location:
		findings := lake.Check(ctx, t.files.Store, after)
		if !readsAlike && found.hasPartitions && lake.Checkable(after) && !findings.Stops() {
			locations, err := samplePartitions(ctx, found.live.Writer, found.stored, after)
			if !findings.Failed("read the partitions of "+found.stored.ID(), err) {
				findings.Add(lake.CheckLeftBehind(ctx, t.files.Store, after, locations))
			}
		}
		ps.Add(t.files.withSeverity(findings))
	case !readsAlike:
		ps.Add(t.files.withSeverity(t.files.CheckTable(ctx, found.live.Writer, found.stored, after)))
	}
}

// CheckTable compares a declaration with the files of a stored table: those of its old and new
// partitions, wherever they lie, or else those at its location.
func (f Files) CheckTable(ctx context.Context, client *writer.Writer, stored catalog.StoredTable, declared catalog.Table) (ps problem.List) {
	if !lake.Checkable(declared) {
		return nil
	}
	locations, err := samplePartitions(ctx, client, stored, declared)
	if ps.Failed("read the partitions of "+stored.ID(), err) {
		return ps
	}
	if locations == nil {
		return lake.Check(ctx, f.Store, declared)
	}
	return lake.CheckPartitions(ctx, f.Store, declared, locations)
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
