package lifecycle

import (
	"context"
	"crypto/rand"
	"slices"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/checks"
	"terraform-provider-metastore/internal/problem"
)

// marksOrNew returns a resource's marks, and gives it one if it has none yet.
func marksOrNew(marks catalog.Marks) catalog.Marks {
	if len(marks) == 0 {
		return catalog.Marks{rand.Text()}
	}
	return marks
}

// OwnPartitions returns those of the partitions leaving a resource with these marks that it would drop, and warns of the others.
func (s *Session) OwnPartitions(ctx context.Context, table catalog.Key, marks catalog.Marks, leaving []string, ps *problem.List) []string {
	if len(leaving) == 0 || ps.Stops() {
		return leaving
	}
	live, ok := s.ServerForPlan(ctx, ps)
	if !ok {
		return leaving
	}
	stored, err := live.Table(ctx, table.Database, table.Table)
	var found map[string]catalog.Partition
	if err == nil {
		found, err = live.Partitions(ctx, stored, leaving)
	}
	if isNotFound(err) || ps.Failed("read the partitions of "+table.String(), err) {
		return leaving
	}
	ps.Add(warnOfSpared(table, slices.DeleteFunc(slices.Clone(leaving), func(name string) bool { return !marks.IsAnothers(found[name]) })))
	return slices.DeleteFunc(slices.Clone(leaving), func(name string) bool { return marks.IsAnothers(found[name]) })
}

func warnOfSpared(table catalog.Key, spared []string) (ps problem.List) {
	if len(spared) > 0 {
		checks.PartitionsListedElsewhere.Warnf(&ps, problem.Path{"partitions"}, "Partitions are left to another resource",
			"Another resource has listed %s of %s since this resource did, so this resource only stops managing each such partition. "+
				"To drop a partition that no resource lists any more, list it here again in a later apply, and then take it out.",
			catalog.Sample(spared), table)
	}
	return ps
}
