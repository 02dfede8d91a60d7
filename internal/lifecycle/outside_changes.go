package lifecycle

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/checks"
	"terraform-provider-metastore/internal/ddl"
	"terraform-provider-metastore/internal/plan"
	"terraform-provider-metastore/internal/problem"
	"terraform-provider-metastore/internal/remedy"
)

// A plan is given only the refreshed state, in which a job's new column looks like one that has left the configuration.
// So a refresh notes what has changed, and the plan says which of that it would undo.

// OutsideChanges has the subjects of the [ddl.Differences] that refreshes have found since the last apply, by the object's id.
// It is part of the state's format.
type OutsideChanges map[string][]string

// Existence is the subject for an object that is gone.
const Existence = "its existence"

// Note adds subjects to those of an object.
func (c OutsideChanges) Note(id string, subjects ...string) {
	if len(subjects) > 0 {
		c[id] = slices.Compact(slices.Sorted(slices.Values(slices.Concat(c[id], subjects))))
	}
}

// Has reports whether a subject is among those of an object.
func (c OutsideChanges) Has(id, subject string) bool {
	_, found := slices.BinarySearch(c[id], subject)
	return found
}

// SubjectsOf returns those in which two versions of an object differ.
func SubjectsOf(from, to *ddl.Object) (subjects []string) {
	for _, difference := range ddl.Differences(from, to) {
		subjects = append(subjects, difference.Subject)
	}
	return subjects
}

// Undone says in one line what a plan does to the outside changes of an object. It returns "" if the plan leaves them.
func (c OutsideChanges) Undone(refreshed, planned *ddl.Object) string {
	id := refreshed.ID()
	if len(c[id]) == 0 {
		return ""
	}
	subjects := map[ddl.Change][]string{}
	for _, difference := range ddl.Differences(refreshed, planned) {
		if c.Has(id, difference.Subject) {
			subjects[difference.Change] = append(subjects[difference.Change], difference.Subject)
		}
	}
	verbs := map[ddl.Change]string{ddl.Removed: "removes ", ddl.Added: "puts back ", ddl.Altered: "resets "}
	var clauses []string
	for _, change := range slices.Sorted(maps.Keys(subjects)) {
		clauses = append(clauses, verbs[change]+catalog.Sample(subjects[change]))
	}
	return strings.Join(clauses, "; ")
}

// WarnOfUndone makes one warning of what a plan undoes, by the object's id.
func WarnOfUndone(undone map[string]string) (ps problem.List) {
	if len(undone) > 0 {
		// Terraform shows only the first of several warnings that have one summary.
		checks.DriftUndone.Warnf(&ps, nil, "The plan undoes changes to "+catalog.Sample(slices.Sorted(maps.Keys(undone))),
			"A job or a colleague has changed these objects since Terraform last wrote them. This plan does the following:\n\n%s", linesByID(undone)).
			Offer(remedy.KeepOutsideChange)
	}
	return ps
}

// linesByID indents each line, so that Terraform does not wrap it.
func linesByID(texts map[string]string) string {
	const most = 100
	var lines []string
	for _, id := range slices.Sorted(maps.Keys(texts))[:min(len(texts), most)] {
		lines = append(lines, "  "+id+": "+texts[id])
	}
	if len(texts) > most {
		lines = append(lines, fmt.Sprintf("  There are %d more.", len(texts)-most))
	}
	return strings.Join(lines, "\n")
}

// An outsideWatch stands around the operations of a resource with one object.
type outsideWatch[V keyed] struct {
	Operations[V]
	describe func(V) *ddl.Object
}

func watchingTable(operations Operations[plan.Table]) Operations[plan.Table] {
	return outsideWatch[plan.Table]{operations, func(t plan.Table) *ddl.Object {
		if t.View {
			return &ddl.Object{Kind: ddl.View, Table: t.Declared()}
		}
		return &ddl.Object{Kind: ddl.Table, Table: t.Declared()}
	}}
}

func watchingIceberg(operations Operations[plan.IcebergTable]) Operations[plan.IcebergTable] {
	return outsideWatch[plan.IcebergTable]{operations, func(t plan.IcebergTable) *ddl.Object {
		return &ddl.Object{Kind: ddl.Iceberg, Iceberg: new(t.Declared())}
	}}
}

func (w outsideWatch[V]) Refresh(ctx context.Context, prior Record[V]) (*Record[V], problem.List) {
	found, ps := w.Operations.Refresh(ctx, prior)
	if found == nil {
		return nil, ps
	}
	found.Memory.OutsideChanges = prior.Memory.OutsideChanges
	// A state that has come from another type of resource, or from 0.1.0, gains attributes in its first refresh.
	isIncomplete := prior.Memory.Moved || prior.Memory.Held.Origin == catalog.Origin{}
	if isIncomplete || plan.Equal(found.Value, prior.Value) {
		return found, ps
	}
	was, now, changes := w.describe(prior.Value), w.describe(found.Value), OutsideChanges{}
	changes.Note(now.ID(), slices.Concat(prior.Memory.OutsideChanges[was.ID()], SubjectsOf(was, now))...)
	if len(changes) > 0 {
		found.Memory.OutsideChanges = changes
	}
	return found, ps
}

func (w outsideWatch[V]) Plan(ctx context.Context, proposal Proposal[V]) (Planned[V], problem.List) {
	planned, ps := w.Operations.Plan(ctx, proposal)
	if changes := proposal.Memory.OutsideChanges; proposal.State != nil && len(changes) > 0 {
		refreshed := w.describe(*proposal.State)
		if undone := changes.Undone(refreshed, w.describe(plan.UnknownsAsIn(planned.Value, *proposal.State))); undone != "" {
			ps.Add(WarnOfUndone(map[string]string{refreshed.ID(): undone}))
		}
	}
	return planned, ps
}

func (w outsideWatch[V]) Update(ctx context.Context, prior Record[V], config, planned V) (Record[V], problem.List) {
	reached, ps := w.Operations.Update(ctx, prior, config, planned)
	if !ps.HasError() {
		reached.Memory.OutsideChanges = nil
	}
	return reached, ps
}
