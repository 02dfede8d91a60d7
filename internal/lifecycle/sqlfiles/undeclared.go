package sqlfiles

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/checks"
	"terraform-provider-metastore/internal/ddl"
	"terraform-provider-metastore/internal/plan"
	"terraform-provider-metastore/internal/problem"
	"terraform-provider-metastore/internal/store"
	"terraform-provider-metastore/internal/writer"
)

// A refresh lists the objects within the fence that no resource manages. A plan and its apply only take out of that list, and add
// to it, what they themselves take over and forget. So a table that a job makes is no change, and cannot make an apply differ from its plan.

// mostUndeclared bounds the attribute, since Terraform's diff of a list takes memory that grows with the square of its length.
const mostUndeclared = 5000

func undeclaredList(ids []string) plan.List[string] {
	slices.Sort(ids)
	ids = slices.Compact(ids)
	return plan.TextList(ids[:min(len(ids), mostUndeclared)])
}

// listUndeclared returns the ids of the objects within some databases that neither this resource nor another one manages.
// It returns a warning if it cannot list them, since no change depends on them.
func (r resource) listUndeclared(
	ctx context.Context, client *writer.Writer, databases plan.List[string], isOwn func(id string) bool,
) (ids []string, failure problem.List) {
	contents, err := contentsOf(ctx, client, databases)
	if err != nil {
		checks.UndeclaredObjects.Warnf(&failure, problem.Path{"databases"}, "Cannot list the undeclared objects",
			"undeclared may be out of date, since the objects in %s could not be listed: %v", catalog.Sample(plan.Texts(databases)), err)
		return nil, failure
	}
	// No statement could declare a routine of Trino's.
	others := slices.DeleteFunc(contents, func(key catalog.Key) bool { return isOwn(ddl.IDOf(key)) || key.IsTrinoRoutine() })
	for _, key := range r.Unmanaged(ctx, others) {
		ids = append(ids, ddl.IDOf(key))
	}
	slices.Sort(ids)
	return ids, nil
}

// contentsOf lists the tables, views and functions of the databases that match some names and patterns.
func contentsOf(ctx context.Context, client *writer.Writer, entries plan.List[string]) (contents []catalog.Key, failure error) {
	databases, err := client.DatabaseNames(ctx)
	if err != nil {
		return nil, err
	}
	fence := plan.IDSetOf(entries)
	var mu sync.Mutex
	inParallel(ctx, client.Parallelism(), slices.DeleteFunc(databases, func(name string) bool { return !fence.Has(name).Content }), func(database string) {
		found, err := client.Contents(ctx, database)
		mu.Lock()
		defer mu.Unlock()
		if contents = append(contents, found...); failure == nil {
			failure = store.IgnoreNotFound(err)
		}
	})
	return contents, errors.Join(failure, ctx.Err())
}

// undeclaredBeside returns the attribute for a state with these members. If the objects cannot be listed, it keeps the recorded ids.
func (r resource) undeclaredBeside(ctx context.Context, client *writer.Writer, held members, recorded plan.DDL) (plan.List[string], problem.List) {
	if !recorded.Databases.IsSet() {
		return plan.List[string]{}, nil
	}
	ids, failure := r.listUndeclared(ctx, client, recorded.Databases, func(id string) bool { return held[id] != nil })
	if len(failure) > 0 {
		ids = plan.Texts(recorded.Undeclared)
	}
	return undeclaredList(ids), failure
}

// isListedFor reports whether a state, which may be nil, has the undeclared objects of this draft's databases.
func (d *draft) isListedFor(state *plan.DDL) bool {
	return state != nil && state.Undeclared.IsSet() && plan.Equal(state.Databases, d.arguments.Databases)
}

// plannedUndeclared is unknown where only the apply can list the objects.
func (d *draft) plannedUndeclared(state *plan.DDL, changes plan.DDLChanges) plan.List[string] {
	if d.arguments.Databases.IsNull() {
		return plan.List[string]{}
	} else if !d.isListedFor(state) || changes.TakenOver.IsUnknown() {
		return plan.Unknown[[]plan.Text]()
	}
	ids := slices.DeleteFunc(plan.Texts(state.Undeclared), func(id string) bool {
		return d.stepOf[id] != nil || changes.TakenOver.Content[id].IsSet()
	})
	for _, m := range d.forgotten {
		if !isDatabase(m) && !d.isOutside(m.id) && d.stepOf[m.id] == nil {
			ids = append(ids, m.id)
		}
	}
	return undeclaredList(ids)
}

// warnOfUndeclared lists the objects itself if no refresh has. It leaves out those that the plan forgets, which it shows as that.
func (r resource) warnOfUndeclared(ctx context.Context, d *draft, state *plan.DDL) (ps problem.List) {
	if !d.arguments.Databases.IsSet() || d.report.hasError() {
		return nil
	}
	takenOver := d.changes().takenOver
	isOwn := func(id string) bool { return d.held[id] != nil || d.stepOf[id] != nil || takenOver[id] != "" }
	var ids []string
	if d.isListedFor(state) {
		ids = slices.DeleteFunc(plan.Texts(state.Undeclared), isOwn)
	} else if d.server() != nil {
		ids, ps = r.listUndeclared(ctx, d.server(), d.arguments.Databases, isOwn)
	}
	if len(ids) > 0 {
		count := fmt.Sprint(len(ids))
		if len(ids) == mostUndeclared {
			count += " or more"
		}
		// Terraform shows only the first of several warnings that have one summary.
		checks.UndeclaredObjects.Warnf(&ps, problem.Path{"databases"}, "Undeclared objects in "+catalog.Sample(plan.Texts(d.arguments.Databases)),
			"The metastore has objects that the files do not declare (%s in all): %s. "+
				"No plan changes or drops them, and the attribute undeclared lists them.\n\n"+
				"To add such an object to the files, run metastore export -update FOLDER ID.", count, catalog.Sample(ids))
	}
	return ps
}
