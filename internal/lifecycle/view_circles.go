package lifecycle

import (
	"context"
	"slices"
	"strings"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/checks"
	"terraform-provider-metastore/internal/ddl"
	"terraform-provider-metastore/internal/problem"
)

// A metastore stores any query, so views can be made to read each other. No engine can then query one of them.

// ViewReads has the tables and views that each view reads, as far as that has been looked up. A table reads nothing.
type ViewReads map[catalog.Key][]catalog.Key

// Circle returns a way from a view back to itself, which begins with that view, or nil. It looks up what known lacks, and adds it there.
func (s *Session) Circle(ctx context.Context, view catalog.Key, known ViewReads) []catalog.Key {
	visited := map[catalog.Key]bool{view: true}
	var follow func(way []catalog.Key) []catalog.Key
	follow = func(way []catalog.Key) []catalog.Key {
		last := way[len(way)-1]
		if _, isKnown := known[last]; !isKnown {
			known[last] = s.readsOf(ctx, last)
		}
		for _, next := range known[last] {
			if next == view {
				return way
			}
			if !visited[next] {
				visited[next] = true
				if circle := follow(append(way, next)); circle != nil {
					return circle
				}
			}
		}
		return nil
	}
	return follow([]catalog.Key{view})
}

// readsOf returns what a view reads once the run is done, as far as its resources have been planned.
func (s *Session) readsOf(ctx context.Context, key catalog.Key) []catalog.Key {
	var view, was catalog.Table
	if planned, isPlanned := s.run.Planned(key); isPlanned && planned.Table != nil {
		view = planned.Table.Planned.Declared()
	} else if !isPlanned && !s.isDropped(key) {
		stored, _ := s.StoredSource(ctx, key, new(problem.List)) // A view that is out of reach ends the way.
		view, was = stored.Table, stored.Table
	}
	if !view.IsView() {
		return nil
	}
	return ddl.ReadView(view, was, s.engines).Tables()
}

// RefuseCircle is the finding for the first view of a circle.
func RefuseCircle(circle []catalog.Key) (ps problem.List) {
	var others []string
	for _, key := range slices.Concat(circle[1:], circle[:1]) {
		others = append(others, key.String())
	}
	checks.ViewQuery.Errorf(&ps, problem.Path{"sql"}, "Views would form a circle",
		"%s would read %s, so no engine could query any of them. Change one of the queries.", circle[0], strings.Join(others, ", which reads "))
	return ps
}

// checkCircle is for a view whose new query the run knows of. So of two that are planned at once, at least one sees the other's.
func (v views) checkCircle(ctx context.Context, view catalog.Key) problem.List {
	circle := v.Circle(ctx, view, ViewReads{})
	if len(circle) > 1 { // The resource of another of these views may be about to change that.
		v.awaitResources(ctx, circle[1:], false)
		circle = v.Circle(ctx, view, ViewReads{})
	}
	if len(circle) < 2 { // A view that names itself is found with its sources.
		return nil
	}
	return RefuseCircle(circle)
}
