package sqlfiles

import (
	"context"
	"slices"
	"strings"
	"sync"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/checks"
	"terraform-provider-metastore/internal/ddl"
	"terraform-provider-metastore/internal/lifecycle"
	"terraform-provider-metastore/internal/lifecycle/partitionsync"
	"terraform-provider-metastore/internal/plan"
	"terraform-provider-metastore/internal/problem"
	"terraform-provider-metastore/internal/store"
)

// The tables that the files sync go through the code of metastore_partition_sync. As there, a refresh compares and puts
// its findings in drift, a plan empties that, and the apply compares again and writes.

func isPartitioned(o *ddl.Object) bool {
	return o != nil && o.Kind == ddl.Table && len(o.Table.PartitionKeys) > 0
}

// syncOf returns how the files, and sync_partitions, have an object's partitions follow its directories.
func (d *draft) syncOf(o *ddl.Object) ddl.Sync {
	if !isPartitioned(o) {
		return ddl.Sync{}
	}
	rule := o.Sync()
	if id := o.ID(); d.synced.Has(id).Content {
		rule.Adds, rule.ByPattern = true, !rule.IsOn() && !d.synced.Names(id)
	}
	if !rule.IsOn() {
		return ddl.Sync{}
	}
	return rule
}

// syncedSteps returns those whose tables are synced.
func (d *draft) syncedSteps() (steps []*objectStep) {
	for _, step := range d.steps {
		if step.statement != "" && d.syncOf(step.declared).IsOn() {
			steps = append(steps, step)
		}
	}
	return steps
}

// keptSync returns what is remembered of the sync of a step's table, or nil if there is none or the table is made anew.
func (s *objectStep) keptSync() *lifecycle.SyncNotes {
	if s.held == nil || s.action == plan.Replace {
		return nil
	}
	return s.held.Sync
}

func (d *draft) syncOfStep(s *lifecycle.Session, step *objectStep) partitionsync.InFiles {
	return partitionsync.OfFiles(s, partitionsync.Table{
		Key: step.key(), Rule: d.syncOf(step.declared), Listed: step.declared.Partitions,
		WarnOnly: d.switchesFor(step.id).warnOnly, Seen: step.keptSync(),
	})
}

// hasNewRule reports whether a table that needs no write itself has not been compared by its present rule.
func (d *draft) hasNewRule(step *objectStep) bool {
	return !step.changes() && (step.keptSync() == nil || !step.keptSync().Rule.Equal(d.syncOf(step.declared)))
}

// isDue reports whether an apply syncs a step's table. A plan and its apply agree on that, since it rests on the files and the state alone.
func (d *draft) isDue(step *objectStep, drift plan.Map[[]plan.Text]) bool {
	return step.changes() || d.hasNewRule(step) || drift.Content[step.id].IsSet()
}

// plannedDrift is empty. It is unknown where an apply may have work that no refresh has found, since Terraform applies only what shows a difference.
func (d *draft) plannedDrift() plan.Map[[]plan.Text] {
	if d.hasUnknownValues() || slices.ContainsFunc(d.syncedSteps(), d.hasNewRule) {
		return plan.Unknown[map[string]plan.List[string]]()
	}
	return plan.NoDrift()
}

// checkSyncs says what the syncs will do, and reports whether that is anything. The session is one that reads the server itself.
func (d *draft) checkSyncs(ctx context.Context, s *lifecycle.Session, drift plan.Map[[]plan.Text]) (hasWork bool) {
	d.checkSyncPartitions()
	steps := d.syncedSteps()
	if len(steps) == 0 || d.report.hasError() {
		return false
	}
	var mu sync.Mutex
	inParallel(ctx, d.parallelism(), steps, func(step *objectStep) {
		tableSync := d.syncOfStep(s, step)
		comparison, compared := lifecycle.TakeFromRefresh[partitionsync.Comparison](s, step.id)
		var ps problem.List
		if !compared || step.changes() || d.hasNewRule(step) {
			if !d.isDue(step, drift) {
				return
			}
			comparison, compared = previewSync(ctx, s, tableSync, step, &ps)
		}
		works := !compared
		if compared {
			var found problem.List
			works, found = tableSync.Plan(comparison, step.changes())
			ps.Add(found)
		}
		d.reportSync(step, ps)
		mu.Lock()
		defer mu.Unlock()
		hasWork = hasWork || works
	})
	d.report.failed("compare the partitions", ctx.Err())
	return hasWork
}

func (d *draft) reportSync(step *objectStep, ps problem.List) {
	if len(ps) > 0 { // A position takes a search of the table's statements.
		d.report.at(step.declared.Position(ddl.SyncPath), step.id, ps...)
	}
}

// previewSync compares a table as the apply leaves it. It returns false if that cannot be done before the apply.
func previewSync(
	ctx context.Context, s *lifecycle.Session, tableSync partitionsync.InFiles, step *objectStep, ps *problem.List,
) (_ partitionsync.Comparison, compared bool) {
	live, ok := s.ServerForPlan(ctx, ps)
	if !ok || s.Files().Unresolved {
		return partitionsync.Comparison{}, false
	}
	var present catalog.StoredTable
	declared := step.declared.Table
	if step.action == plan.Create || step.action == plan.Replace {
		if declared.Location == "" {
			declared.Location, _ = s.DefaultLocation(ctx, live, step.lineage().DirectoryOf(step.key()), ps)
		}
	} else {
		from := step.key()
		if step.held != nil {
			from = step.held.key()
		}
		var err error
		if present, err = live.Table(ctx, from.Database, from.Table); err != nil {
			ps.Failed("read "+from.String(), store.IgnoreNotFound(err))
			return partitionsync.Comparison{}, false
		}
	}
	table := declared.New()
	if stays := declared.Location == "" || catalog.SameLocation(declared.Location, present.AsDeclared().Location); stays {
		table = present
		table.Database, table.Name = declared.Database, declared.Name
	}
	if table.AsDeclared().Location == "" {
		return partitionsync.Comparison{}, false
	}
	return tableSync.Compare(ctx, live.Writer, present, table), true
}

// checkSyncPartitions keeps a slip in the argument from leaving a table without its partitions unnoticed.
func (d *draft) checkSyncPartitions() {
	if d.report.hasError() {
		return
	}
	idle := slices.DeleteFunc(plan.Texts(d.arguments.SyncPartitions), func(entry string) bool {
		if !plan.IsPattern(entry) {
			return isPartitioned(d.sql.Object(strings.ToLower(entry)))
		}
		return slices.ContainsFunc(d.sql.Objects, func(o *ddl.Object) bool { return isPartitioned(o) && problem.MatchesID(entry, o.ID()) })
	})
	if len(idle) > 0 {
		var ps problem.List
		checks.SyncIdle.Warnf(&ps, problem.Path{"sync_partitions"}, "Nothing to sync",
			"The files declare no table with partition keys that matches %s. "+
				"An entry must use a table's present id, and an Iceberg table needs no partition sync.",
			catalog.Sample(idle))
		d.report.add(ps)
	}
}

// syncPartitions follows the writes of an apply. It syncs the tables that are due, and lets the others keep their notes.
func (a *applier) syncPartitions(ctx context.Context, drift plan.Map[[]plan.Text]) {
	eachUntilError(ctx, a, a.parallelism(), a.syncedSteps(), func(step *objectStep) {
		a.mu.Lock()
		m, notes := a.reached[step.id], step.keptSync()
		a.mu.Unlock()
		if a.isDue(step, drift) {
			var ps problem.List
			notes, ps = a.syncOfStep(a.Session, step).Apply(ctx, m.origin)
			a.reportSync(step, ps)
		}
		a.replace(nil, m.withSync(notes))
	})
}

// notHandedOver takes out of a table's recorded partitions those that leave the files and that its sync would register
// again as they are. They stay, with their statistics, and are the sync's from then on.
func (d *draft) notHandedOver(step *objectStep, recorded catalog.DeclaredPartitions) catalog.DeclaredPartitions {
	rule := d.syncOf(step.declared)
	if !rule.Adds {
		return recorded
	}
	keepsOut, kept := rule.KeepsOut(), catalog.DeclaredPartitions{}
	for name, p := range recorded {
		inPlace := p.Location == "" || catalog.SameLocation(p.Location, step.declared.Table.Location+"/"+name)
		if hasPartition(step.declared, name) || keepsOut(name) || !inPlace {
			kept[name] = p
		}
	}
	return kept
}
