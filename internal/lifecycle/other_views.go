package lifecycle

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"strings"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/checks"
	"terraform-provider-metastore/internal/ddl"
	"terraform-provider-metastore/internal/problem"
	"terraform-provider-metastore/internal/store"
	"terraform-provider-metastore/internal/writer"
)

// A metastore does not know which views read a table. So a plan that takes something away reads all the views, once in a session.

// A viewSurvey has the views of the metastore.
type viewSurvey struct {
	// names has, for each database that may have views, the names among which they are.
	names   readOnce[map[string][]string]
	readers perKey[readOnce[viewsBySource]]
}

// viewsBySource has the views of one database, under each table, view and function that they need.
type viewsBySource map[catalog.Key][]catalog.Table

// mostViewsSearched is how many entries a plan can afford to read in search of views.
const mostViewsSearched = 5000

// WarnOfOtherViews names the views that no resource of the run manages, and that would break by what it does to some stored objects.
// That is no error, since such a view may be of a resource that Terraform plans later, or be about to be changed by its own team.
func (s *Session) WarnOfOtherViews(ctx context.Context, changed ...catalog.Key) (ps problem.List) {
	lost := slices.DeleteFunc(slices.Clone(changed), func(key catalog.Key) bool { return !s.losesSomething(ctx, key) })
	if len(lost) == 0 {
		return nil
	}
	live, ok := s.ServerForPlan(ctx, &ps)
	if !ok {
		return ps
	}
	causes := map[catalog.Key]string{}
	for key, view := range s.readersOf(ctx, live.Writer, lost, &ps) {
		if s.run.IsManaged(key) {
			continue
		}
		if cause := s.breakageOf(ctx, view); cause != "" {
			causes[key] = cause
		}
	}
	broken := map[string]string{}
	for _, key := range s.Unmanaged(ctx, slices.Collect(maps.Keys(causes))) {
		broken[key.String()] = causes[key]
	}
	if len(broken) > 0 {
		// Terraform shows only the first of several warnings that have one summary.
		checks.OtherViews.Warnf(&ps, nil, "The plan may break "+catalog.Sample(slices.Sorted(maps.Keys(broken))),
			"These views in the metastore need something that this plan takes away:\n\n%s\n\n"+
				"If the views belong to another team, have that team change them first. "+
				"If this plan also changes or drops the views, you need do nothing.", linesByID(broken))
	}
	return ps
}

// losesSomething reports whether the run drops or renames a stored object, or removes or retypes one of its columns.
func (s *Session) losesSomething(ctx context.Context, key catalog.Key) bool {
	if key == key.Parent() || !s.isChanged(key) {
		return false
	} else if s.isDropped(key) {
		return true
	}
	before, existed := s.Before(ctx)(key.String())
	after, presence := s.Source(ctx, key, new(problem.List)) // The object's own plan reports a failure to read it.
	return existed && presence == Present && !after.KeepsColumnsOf(before)
}

// breakageOf returns "" if the run does a stored view no harm, or if that is not known yet.
func (s *Session) breakageOf(ctx context.Context, stored catalog.Table) string {
	view, sources := ddl.ReadView(stored, stored, s.engines), ddl.Tables{}
	for _, key := range view.Tables() {
		source, presence := s.Source(ctx, key, new(problem.List)) // Another team's tables may be closed to this one.
		if presence == Pending {
			return ""
		}
		if presence == Present {
			sources[key.String()] = source
		}
	}
	s.addDroppedFunctions(sources, view.Functions())
	return view.Breakage(ddl.Surroundings{
		Now: sources.Find, Before: s.Before(ctx), HasFunction: func(key catalog.Key) bool { return !s.isDropped(key) },
	})
}

// readersOf returns the stored views that need one of some objects.
func (s *Session) readersOf(ctx context.Context, client *writer.Writer, needed []catalog.Key, ps *problem.List) map[catalog.Key]catalog.Table {
	names, errOfListing := s.viewSurvey.names.get(func() (map[string][]string, error) { return listViews(ctx, client) })
	databases, count := slices.Sorted(maps.Keys(names)), 0
	for _, listed := range names {
		count += len(listed)
	}
	isElsewhere := func(database string) bool {
		return !slices.ContainsFunc(needed, func(key catalog.Key) bool { return key.Database == database })
	}
	if count > mostViewsSearched && slices.ContainsFunc(databases, isElsewhere) {
		databases = slices.DeleteFunc(databases, isElsewhere)
		checks.OtherViews.Warnf(ps, nil, "Views of other databases were not checked",
			"The plan would have to read %d entries to find all the views, so it has looked only in the databases that it changes. "+
				"The changes may break a view elsewhere.", count)
	}
	indexes, err := readEach(client, databases, func(database string) (viewsBySource, error) {
		return s.viewSurvey.readers.of(catalog.DatabaseKey(database)).get(func() (viewsBySource, error) {
			return s.readViews(ctx, client, database, names[database])
		})
	})
	if err = cmp.Or(errOfListing, err); err != nil {
		checks.OtherViews.Warnf(ps, nil, "Other views were not checked", "The plan's changes may break a view that it could not read: %v", err)
	}
	readers := map[catalog.Key]catalog.Table{}
	for _, index := range indexes {
		for _, key := range needed {
			for _, view := range index[key] {
				readers[view.Key()] = view
			}
		}
	}
	return readers
}

// listViews returns what it could list, also with an error.
func listViews(ctx context.Context, client *writer.Writer) (map[string][]string, error) {
	databases, err := client.DatabaseNames(ctx)
	if err != nil {
		return nil, unlessClosed(err)
	}
	lists, err := readEach(client, databases, func(database string) ([]string, error) {
		names, err := store.ViewNames(ctx, client.Store(), database)
		return names, unlessClosed(err)
	})
	names := map[string][]string{}
	for i, database := range databases {
		if len(lists[i]) > 0 {
			names[database] = lists[i]
		}
	}
	return names, err
}

func (s *Session) readViews(ctx context.Context, client *writer.Writer, database string, names []string) (viewsBySource, error) {
	found, err := client.Tables(ctx, database, names)
	index := viewsBySource{}
	for _, stored := range found {
		if declared := stored.AsDeclared(); stored.IsView() && strings.TrimSpace(declared.SQL) != "" {
			view := ddl.ReadView(declared, declared, s.engines)
			for _, key := range slices.Concat(view.Tables(), view.Functions()) {
				index[key] = append(index[key], declared)
			}
		}
	}
	return index, unlessClosed(err)
}

// unlessClosed passes over a database that is gone by now, or that belongs to a team which lets no other look into it.
func unlessClosed(err error) error {
	if errors.Is(err, store.ErrRefused) {
		return nil
	}
	return store.IgnoreNotFound(err)
}
