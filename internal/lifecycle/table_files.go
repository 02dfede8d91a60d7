package lifecycle

import (
	"context"
	"slices"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/hmsclient"
	"terraform-provider-metastore/internal/lake"
	"terraform-provider-metastore/internal/plan"
	"terraform-provider-metastore/internal/problem"
)

func (t tables) checksFiles() bool {
	return !t.view && t.files.Check != FileCheckOff && !t.files.Unresolved
}

// judged makes findings as severe as the provider's check_files says.
func (f Files) judged(findings problem.List) problem.List {
	if f.Check == FileCheckWarn {
		return findings.AsWarnings()
	}
	if i := slices.IndexFunc(findings, func(p problem.Problem) bool { return !p.Warning }); i >= 0 {
		findings[i].Detail += "\n\nTo go on regardless, set check_files = \"warn\" in the provider's storage."
	}
	return findings
}

// checkNewFiles holds a new table against what already lies at the location that it will have.
func (t tables) checkNewFiles(ctx context.Context, p plan.TablePlan, location string, ps *problem.List) {
	if !t.checksFiles() || location == "" {
		return
	}
	if fresh, known := p.Outcome(catalog.StoredTable{}); known {
		declared := fresh.AsDeclared()
		declared.Location = location
		ps.Add(t.files.judged(lake.Check(ctx, t.files.Store, declared)))
	}
}

// checkChangedFiles holds a table against its files, if the update changes which those are or how they are read.
func (t tables) checkChangedFiles(ctx context.Context, p plan.TablePlan, found inspectedTable, ps *problem.List) {
	if !t.checksFiles() {
		return
	}
	changed, known := p.Outcome(found.stored)
	switch before, after := found.stored.AsDeclared(), changed.AsDeclared(); {
	case !known:
	case before.Location != after.Location:
		ps.Add(t.files.judged(lake.Check(ctx, t.files.Store, after)))
	case !lake.ReadsAlike(before, after):
		ps.Add(t.files.judged(t.files.CheckTable(ctx, found.live.Client, found.stored, after)))
	}
}

// CheckTable holds a declaration against the files of a stored table: those of its old and new
// partitions, wherever they lie, or else those at its location.
func (f Files) CheckTable(ctx context.Context, client *hmsclient.Client, stored catalog.StoredTable, declared catalog.Table) (ps problem.List) {
	if !lake.Checkable(declared) {
		return nil
	}
	names, err := client.PartitionNames(ctx, stored)
	if err == nil && len(names) == 0 {
		return lake.Check(ctx, f.Store, declared)
	}
	names = lake.Spread(lake.OldestFirst(names), lake.SampledDirectories)
	locations := make([]string, len(names))
	if err == nil {
		err = client.ScanPartitions(ctx, stored, names, func(name string, p catalog.StoredPartition) {
			// One with a format of its own is not read as the table declares.
			if i := slices.Index(names, name); i >= 0 && (p.Storage == stored.Storage || p.Storage == declared.Storage) {
				locations[i] = p.Location
			}
		})
	}
	if ps.Failed("read the partitions of "+stored.ID(), err) {
		return ps
	}
	return lake.CheckDirectories(ctx, f.Store, declared, slices.DeleteFunc(locations, func(location string) bool { return location == "" }))
}
