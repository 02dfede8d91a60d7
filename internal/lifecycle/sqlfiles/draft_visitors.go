package sqlfiles

import (
	"context"
	"errors"
	"maps"
	"slices"
	"sync"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/ddl"
	"terraform-provider-metastore/internal/lifecycle"
	"terraform-provider-metastore/internal/store"
)

// A visitor is a table or view that the state lacks, under a name that a new object of the files has or once had.
// An apply that was killed may have made it, or another tool. If it is that object it is taken over, and renamed.

// findVisitors returns those that names alone do not explain.
func (d *draft) findVisitors(ctx context.Context, lives pairing) []*member {
	hasPast := d.namesOfNewcomers(lives)
	var keys []catalog.Key
	for _, id := range slices.Sorted(maps.Keys(hasPast)) {
		keys = append(keys, ddl.KeyOf(id))
	}
	if len(keys) == 0 || d.report.hasError() || d.server() == nil || !d.fetch(ctx, d.snapshot.Seek, keys) {
		return nil
	}
	var mu sync.Mutex
	visitors, matcher := members{}, newMatcher(d.Session)
	inParallel(ctx, d.parallelism(), keys, func(key catalog.Key) {
		stored, err := d.MarkedTable(ctx, d.server(), key)
		isUnread := err != nil && stored.IcebergMetadataFile() != "" // It is in the way, as below.
		if errors.Is(err, store.ErrNotFound) || isUnread || d.report.failed("read "+key.String(), err) {
			return
		}
		kind, plain := kindOfStored(stored)
		if !plain || !hasPast[key.String()] && stored.Mark() == "" {
			return
		}
		// One that cannot be read is not paired. Its step finds it in the way.
		if found, ps := matcher[kind].find(ctx, key); found != nil && !ps.HasError() {
			m := newMember(*found, lifecycle.ObjectNotes{}).seenAs(stored, false)
			m.isVisitor = true
			mu.Lock()
			defer mu.Unlock()
			visitors[m.id] = m
		}
	})
	return visitors.sorted()
}

// namesOfNewcomers returns the ids, other than members', under which the metastore may have the declared tables and
// views that no member is. Each says whether the files tell of more than one table, or set of columns, that it could stand for.
func (d *draft) namesOfNewcomers(lives pairing) map[string]bool {
	paired, hasPast := lives.holders(), map[string]bool{}
	for _, o := range d.sql.Objects {
		life := o.Life()
		if life == nil || paired[life] != nil {
			continue
		}
		names := life.Names()
		for _, id := range names {
			hasPast[id] = hasPast[id] || !life.IsPlain() || o.Kind == ddl.Iceberg && !o.Columns().IsAtEnd(nil)
			if len(names) > 1 {
				hasPast[parkingID(id)] = false
			}
		}
	}
	maps.DeleteFunc(hasPast, func(id string, _ bool) bool { return d.held[id] != nil || hasStandIn(id) })
	return hasPast
}

// admitVisitor lets a step go on from its visitor as from a member. Like all that is taken over, that must be
// as the files have it, here but for its name: a plan could not show a difference.
func (d *draft) admitVisitor(ctx context.Context, matcher statementMatcher, step *objectStep) bool {
	found, ps := matcher.match(ctx, d.server(), step.declared.Named(step.held.id))
	if d.report.about(step.declared, ps) || found == nil {
		return false
	}
	step.held = newMember(*found, *step.held.ObjectNotes)
	step.held.isVisitor = true
	return true
}
