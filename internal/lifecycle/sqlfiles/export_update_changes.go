package sqlfiles

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/checks"
	"terraform-provider-metastore/internal/ddl"
	"terraform-provider-metastore/internal/problem"
	"terraform-provider-metastore/internal/sqlfolder"
)

// workOutChanges reads the folder with its changes, as a plan would, until every target is in it as the metastore has it.
func (u *update) workOutChanges(ctx context.Context) {
	for !u.report.hasError() && ctx.Err() == nil {
		changes, err := u.sql.Rewritten(u.rewrites())
		if u.report.failed("rewrite the files", err) {
			return
		}
		u.Changes = slices.Concat(changes, u.newFiles)
		sql := u.readChanged(u.Changes, false)
		if sql == nil {
			return
		}
		differing := u.differingIn(ctx, sql)
		if len(differing) == 0 {
			u.conclude()
			return
		}
		for _, t := range differing {
			u.tryHarder(t)
		}
	}
}

func (u *update) rewrites() (rewrites []ddl.Rewrite) {
	for _, t := range u.targets {
		if t.attempt == leaveAsItIs {
			continue
		}
		r := ddl.Rewrite{Old: t.declared, New: t.wanted, Whole: t.attempt == replaceStatements, Partitions: t.changesPartitions, Wording: u.wording()}
		if t.attempt == changeClauses {
			r.Old = u.fitted(t.declared)
			// The export spells out a star, and such. That is no change of a query.
			if t.wanted.Kind == ddl.View && t.declared.Table.SQL == u.contents.found[t.id].Value.Table.SQL {
				r.New = new(*t.wanted)
				r.New.Table.SQL, r.New.Table.Columns = t.declared.Table.SQL, t.declared.Table.Columns
			}
		}
		rewrites = append(rewrites, r)
	}
	return rewrites
}

// fitted settles what a statement leaves open as the stored object has it.
func (u *update) fitted(declared *ddl.Object) *ddl.Object {
	if stored := u.contents.found[declared.ID()].Value; stored != nil && stored.Kind == declared.Kind && declared.HasLeeway() {
		return declared.FittedTo(stored)
	}
	return declared
}

// differingIn returns the targets that a reading does not have as they are wanted. It leaves out a view that may differ only because another of them does.
func (u *update) differingIn(ctx context.Context, sql *ddl.Declarations) []*target {
	if slices.ContainsFunc(u.targets, func(t *target) bool { return t.wanted != nil && t.wanted.Kind == ddl.View }) {
		u.resolveViews(ctx, sql)
	}
	inParallel(ctx, u.contents.Parallelism(), u.targets, func(t *target) { t.differs = !u.holds(ctx, sql, t) })
	differing, ids := slices.DeleteFunc(slices.Clone(u.targets), func(t *target) bool { return !t.differs }), map[string]bool{}
	for _, t := range differing {
		ids[t.id] = true
	}
	first := slices.DeleteFunc(slices.Clone(differing), func(t *target) bool {
		o := sql.Object(t.id)
		return o != nil && o.Kind == ddl.View && slices.ContainsFunc(sql.Needs(o), func(id string) bool { return ids[id] })
	})
	if len(first) == 0 { // There is none, or the views form a circle.
		return differing
	}
	return first
}

func (u *update) resolveViews(ctx context.Context, sql *ddl.Declarations) {
	var keys []catalog.Key
	for _, id := range sql.Lookups() {
		keys = append(keys, ddl.KeyOf(id))
	}
	if u.report.failed("read what the views read", u.contents.snapshot.Read(ctx, u.contents.Store(), keys)) {
		return
	}
	resolveAgainst(sql, storedSources(ctx, u.contents.session, &u.report)) // A view with a fault is then unread.
}

// holds reports whether a reading has a target as it is wanted, so that a plan would find no drift of it.
func (u *update) holds(ctx context.Context, sql *ddl.Declarations, t *target) bool {
	o := sql.Object(t.id)
	if t.wanted == nil || o == nil || sql.IsUnread(t.id) {
		return t.wanted == nil && o == nil
	}
	o = u.fitted(o)
	found, ps := u.matcher.match(ctx, u.contents.Writer, o)
	u.report.add(ps.Of(problem.OperationFailed))
	return found != nil && saysAllOf(o, t.wanted) && listTheSame(o, t.wanted)
}

// tryHarder takes a target to its next attempt, if there is one.
func (u *update) tryHarder(t *target) {
	var ps problem.List
	if t.declared == nil || t.attempt == replaceStatements {
		checks.SQLFiles.Errorf(&ps, nil, "The statement cannot be rewritten",
			"%s would not be as the metastore has it, since the dialect or other statements of its file give the new text another meaning.", t.id)
		u.refuse(t, ps)
		return
	}
	if places := u.sql.Spread(t.declared, t.changesPartitions || t.wanted == nil); places != nil {
		var texts []string
		for _, place := range places {
			texts = append(texts, place.String())
		}
		checks.SQLFiles.Errorf(&ps, nil, "The object is spread over migrations", "%s is the outcome of the statements at %s, "+
			"which other metastores may still need as they are. Add a migration that leads to the object's new statement.", t.id, catalog.Sample(texts))
		u.refuse(t, ps)
		return
	}
	if t.attempt++; t.wanted == nil || t.wanted.Kind != t.declared.Kind || t.wanted.Table.Dialect != t.declared.Table.Dialect {
		t.attempt = replaceStatements
	}
}

// refuse reports why a target's statements stay, and keeps its new text for the user.
func (u *update) refuse(t *target, ps problem.List) {
	u.report.add(ps)
	switch {
	case t.wanted == nil:
		u.Unplaced = append(u.Unplaced, fmt.Sprintf("-- The metastore has no %s %s.\n", t.declared.Kind, t.id))
	case t.declared == nil:
		u.Unplaced = append(u.Unplaced, u.wording().Script(t.wanted))
	default:
		u.Unplaced = append(u.Unplaced, u.sql.WordingOf(t.declared, u.wording()).Script(t.wanted))
	}
}

// conclude makes sure that the changes do nothing else, and says what they do.
func (u *update) conclude() {
	for _, change := range u.Changes {
		u.report.failed("rewrite the files", sqlfolder.CheckWithin(u.folder, change.Path))
	}
	after := u.sql
	if len(u.Changes) > 0 {
		if after = u.readChanged(u.Changes, true); after == nil {
			return
		}
	}
	isTarget, unchanged := map[string]bool{}, 0
	for _, t := range u.targets {
		isTarget[t.id] = true
		if t.declared != nil && t.attempt == leaveAsItIs {
			unchanged++
		} else if t.declared != nil {
			u.Notes = append(u.Notes, u.describe(t, after))
		}
	}
	if unchanged > 0 {
		u.Notes = append(u.Notes, fmt.Sprintf("The files already had %d of the objects as the metastore has them.", unchanged))
	}
	var harmed []string
	for _, o := range u.sql.Objects {
		if now := after.Object(o.ID()); !isTarget[o.ID()] && !u.sql.IsUnread(o.ID()) && now != o && (now == nil || !sayTheSame(o, now)) {
			harmed = append(harmed, o.ID())
		}
	}
	if len(harmed) > 0 {
		var ps problem.List
		checks.SQLFiles.Errorf(&ps, nil, "Other objects would change", "The new statements would also change %s, "+
			"as LIKE or the dialect of a file can. Name each such object in the command too, or give it a file and a statement of its own.",
			catalog.Sample(harmed))
		u.report.add(ps)
	}
}

func (u *update) describe(t *target, after *ddl.Declarations) string {
	path := t.declared.Home().Path
	if t.wanted == nil {
		return fmt.Sprintf("Removed %s from %s, since the metastore no longer has it.", t.id, path)
	}
	sentences := []string{fmt.Sprintf("Updated %s in %s.", t.id, path)}
	if t.attempt == replaceStatements && t.declared.IsInTrinosGrammar() {
		sentences = append(sentences, "Its statement is now in Hive's grammar, which Athena can run and Trino cannot.")
	}
	if !saysAllOf(u.fitted(t.declared), t.wanted) || len(t.wanted.Partitions) > len(t.declared.Partitions) {
		sentences = append(sentences, "The next plan shows whatever the files now say for the first time, and from its apply on, "+
			"Terraform manages those values.")
	}
	lost, kept := u.sql.Placeholders(t.declared), after.Placeholders(after.Object(t.id))
	if maps.DeleteFunc(lost, func(placeholder string, count int) bool { return kept[placeholder] >= count }); len(lost) > 0 {
		sentences = append(sentences, fmt.Sprintf("The statement no longer uses %s in some place, "+
			"so every environment gets this environment's text there.",
			catalog.Sample(slices.Sorted(maps.Keys(lost)))))
	}
	return strings.Join(sentences, " ")
}
