package partitionsync

import (
	"context"
	"errors"
	"maps"
	"slices"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/checks"
	"terraform-provider-metastore/internal/ddl"
	"terraform-provider-metastore/internal/lifecycle"
	"terraform-provider-metastore/internal/plan"
	"terraform-provider-metastore/internal/problem"
	"terraform-provider-metastore/internal/writer"
)

// InFiles is the sync of one table of a metastore_ddl. It compares, guards and writes as a metastore_partition_sync does.
type InFiles struct {
	sync     partitionSync
	settings plan.PartitionSync
	seen     lifecycle.Memory
}

// A scope is what SQL files say of a table's partitions that the settings of a sync cannot.
type scope struct {
	rule     ddl.Sync
	keepsOut func(name string) bool
	// listed has the location, or "", of each partition that the files add.
	listed map[string]string
}

// A Table is one that SQL files sync.
type Table struct {
	Key  catalog.Key
	Rule ddl.Sync
	// Listed are the partitions that the files add, which the sync leaves alone.
	Listed   catalog.DeclaredPartitions
	WarnOnly plan.List[string]
	// Seen is what the last comparison of this table has left, or nil.
	Seen *lifecycle.SyncNotes
}

// OfFiles returns a table's sync.
func OfFiles(s *lifecycle.Session, t Table) InFiles {
	files := &scope{rule: t.Rule, keepsOut: t.Rule.KeepsOut()}
	if len(t.Listed) > 0 {
		files.listed = plan.Partitions{}.ChangeTo(plan.PartitionsOf(t.Key, t.Listed), false).Locations()
	}
	f := InFiles{
		sync:     partitionSync{Session: s, files: files},
		settings: plan.PartitionSync{DropMissing: plan.Set(t.Rule.Drops), WarnOnly: t.WarnOnly}.On(t.Key),
	}
	if t.Seen != nil {
		f.seen = lifecycle.Memory{Held: lifecycle.Held{Key: t.Key, Newest: t.Seen.Newest}, Droppable: t.Seen.Droppable, Layout: t.Seen.Layout}
	}
	return f
}

// A Comparison is how a table's partitions differ from its directories.
type Comparison struct {
	c *comparison
}

// Compare is given the table as it is, which is zero if the run creates it, and as the run leaves it.
func (f InFiles) Compare(ctx context.Context, client *writer.Writer, present, table catalog.StoredTable) Comparison {
	return Comparison{f.sync.compare(ctx, client, present, table, f.settings, f.seen)}
}

// Refreshed returns the drift that a refresh has found, and what it is to remember.
func (f InFiles) Refreshed(found Comparison) ([]string, *lifecycle.SyncNotes) {
	switch c := found.c; {
	case f.passesOver(c.err):
		return nil, f.notes(lifecycle.Memory{})
	case c.err != nil:
		return []string{notCompared}, f.notes(lifecycle.Memory{Layout: f.seen.Layout})
	default:
		return c.findings(c.toDrop()), f.notes(c.remember(lifecycle.Held{}))
	}
}

func (f InFiles) notes(memory lifecycle.Memory) *lifecycle.SyncNotes {
	return &lifecycle.SyncNotes{Rule: f.sync.files.rule, Layout: memory.Layout, Droppable: memory.Droppable, Newest: memory.Held.Newest}
}

// passesOver reports whether a comparison failed for a table that a pattern has caught, and that no sync could have.
func (f InFiles) passesOver(err error) bool {
	_, refused := errors.AsType[*problem.Error](err)
	return refused && f.sync.files.rule.ByPattern
}

// Plan makes the claims and the checks, and reports whether an apply has anything to do. tableChanges is set if the run writes the table.
func (f InFiles) Plan(found Comparison, tableChanges bool) (hasWork bool, ps problem.List) {
	c, run := found.c, f.sync.Run()
	key, _ := f.settings.Key()
	if f.passesOver(c.err) {
		return false, nil
	} else if c.err != nil {
		return false, asNotSynced(c.failure(tableChanges))
	}
	f.sync.announce(c, key, f.settings, f.seen, false, &ps)
	drops := c.toDrop()
	if len(drops) > 0 {
		ps.Add(run.NoteSyncDrops(key, recordedIn(droppableOf(drops, 0))))
	}
	// This comes first, to meet what a metastore_partition_sync wants before the next call replaces that.
	ps.Add(run.KeepPartitionsOut(key, c.keptOut))
	if f.sync.files.rule.Adds {
		ps.Add(run.WantPartitions(key, func(name string) bool { return c.mayHaveDirectory(name) && !f.sync.files.keepsOut(name) }))
	}
	return len(c.findings(drops)) > 0, ps
}

// Apply syncs the table that has this origin. It returns no notes with an error.
func (f InFiles) Apply(ctx context.Context, origin catalog.Origin) (*lifecycle.SyncNotes, problem.List) {
	f.seen.Held.Origin = origin
	synced, ps := f.sync.apply(ctx, f.seen, f.settings, false)
	if synced != nil {
		return f.notes(synced.Memory), ps
	}
	failure := ps.Of(checks.SyncFailed, checks.ProtectedTable)
	if len(failure) == 0 {
		return nil, ps
	}
	// The comparison failed, so nothing was written. That is no error if the plan has passed over it.
	if f.sync.files.rule.ByPattern && len(failure.Of(checks.ProtectedTable)) > 0 {
		return f.notes(lifecycle.Memory{}), nil
	}
	ps = asNotSynced(failure)
	if plan.Waivers(f.settings).Waives(checks.TableNotSynced) {
		return f.notes(lifecycle.Memory{}), ps
	}
	return nil, ps
}

// asNotSynced lets warn_only lift the failure of a comparison. One table would otherwise hold up all that the files declare.
func asNotSynced(failure problem.List) (ps problem.List) {
	for _, p := range failure {
		if p.Warning {
			ps = append(ps, p)
		} else {
			checks.TableNotSynced.Errorf(&ps, nil, "Cannot sync the partitions",
				"%s Correct the cause, or take out the statement or the entry of sync_partitions that asks for the partition sync.", p.Detail)
		}
	}
	return ps
}

// checkDrops refuses to drop so many partitions that the storage is more likely at fault. SQL files have no max_drop for partitions.
func (s partitionSync) checkDrops(c *comparison, key catalog.Key, settings plan.PartitionSync, gone int) (ps problem.List) {
	if s.files == nil {
		return settings.CheckDrops(key, gone, c.registered, examplesOf(c.gone))
	}
	if limit := plan.DefaultDropLimit(c.registered); s.files.rule.Drops && gone > limit {
		checks.ManyPartitionsGone.Errorf(&ps, nil, "Many partitions have lost their directories",
			"%d of the %d partitions of %s have no directory (%s), and the limit is %d. Check that the files are meant to be gone, "+
				"and that the provider reaches the right storage.", gone, c.registered, key, examplesOf(c.gone), limit)
	}
	return ps
}

// withListed adds the files' own partitions to those that the run's resources list.
func (files *scope) withListed(located map[string]string) map[string]string {
	if files == nil || len(files.listed) == 0 {
		return located
	}
	all := maps.Clone(files.listed)
	maps.Copy(all, located)
	return all
}

func (files *scope) lists(name string) bool {
	if files == nil {
		return false
	}
	_, listed := files.listed[name]
	return listed
}

// narrow keeps a comparison to what the files ask for, and adds the registered partitions that they drop by name.
func (files *scope) narrow(c *comparison, registered []string, listed func(string) bool, read func([]string) scan) error {
	if !files.rule.Adds {
		c.unregistered, c.stale = nil, nil
	}
	if len(files.rule.KeptOut) == 0 {
		return nil
	}
	isOut := func(name string) bool { return files.keepsOut(name) && !listed(name) }
	for _, p := range c.survey.Partitions {
		if isOut(p.Name) {
			c.keptOut = append(c.keptOut, p.Name)
		}
	}
	c.unregistered, c.gone, c.stale = slices.DeleteFunc(c.unregistered, isOut), slices.DeleteFunc(c.gone, isOut), slices.DeleteFunc(c.stale, isOut)
	err := read(slices.DeleteFunc(slices.Clone(registered), func(name string) bool { return !isOut(name) }))(func(name string, p catalog.StoredPartition) {
		c.unwanted = append(c.unwanted, name)
		c.missing[name] = catalog.Partition{Location: p.Location, Created: p.Created}
	})
	slices.Sort(c.unwanted)
	return err
}
