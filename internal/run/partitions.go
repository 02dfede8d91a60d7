package run

import (
	"slices"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/checks"
	"terraform-provider-metastore/internal/problem"
	"terraform-provider-metastore/internal/remedy"
)

// partitionClaims are the partitions of one table that the run's resources list and drop.
type partitionClaims struct {
	listed, dropped map[string]bool
	// unsure are those of the listed that their resource may yet drop, once its unknown values are known.
	unsure map[string]bool
	// destroyed are those of the dropped that go with their resource, and so before their table.
	destroyed map[string]bool
	// refreshed sums up the states that were refreshed.
	refreshed RefreshedPartitions
	// located has the location, or "", that some resource gives each listed partition.
	located map[string]string
	// syncDrops and placed are what the table's sync may drop, and where it puts partitions.
	syncDrops func(name string) bool
	placed    Placement
	// wanted tells whether the table's sync would register a partition that was not there.
	wanted func(name string) bool
	// keptOut are those that have a directory, and that SQL files drop from a table which they sync.
	keptOut []string
}

// RefreshedPartitions is what the states that hold partitions of a table remember, taken together.
type RefreshedPartitions struct {
	Table       catalog.Origin
	Newest      int64
	Unconfirmed bool
	Marks       catalog.Marks
}

// possibleClash notes what could clash once unknown values are known.
type possibleClash struct {
	someUnknown, someDropped bool
}

// NotePartitionsRefresh records what the refresh of some of a table's partitions found.
func (r *Run) NotePartitionsRefresh(table catalog.Key, found RefreshedPartitions) {
	defer r.lock()()
	refreshed := &r.object(table).partitions.refreshed
	*refreshed = RefreshedPartitions{
		Table: found.Table, Newest: max(refreshed.Newest, found.Newest), Unconfirmed: refreshed.Unconfirmed || found.Unconfirmed,
		Marks: slices.Concat(refreshed.Marks, found.Marks),
	}
}

// RefreshedPartitions returns what the refreshes of a table's partitions have found.
func (r *Run) RefreshedPartitions(table catalog.Key) RefreshedPartitions {
	defer r.lock()()
	return r.object(table).partitions.refreshed
}

func (r *Run) partitionsOf(table catalog.Key) *partitionClaims {
	if !r.object(table).hasOwnPartitions {
		table = r.nameBeforeRun(table)
	}
	claims := &r.object(table).partitions
	if claims.listed == nil {
		claims.listed, claims.dropped, claims.destroyed = map[string]bool{}, map[string]bool{}, map[string]bool{}
		claims.unsure = map[string]bool{}
	}
	return claims
}

// ListPartitions records the partitions that one resource lists.
func (r *Run) ListPartitions(table catalog.Key, names []string) problem.List {
	defer r.lock()()
	return r.partitionsOf(table).list(table, names)
}

// ListUnsurePartitions records the partitions that a resource has in its state, while its table or its map is unknown.
func (r *Run) ListUnsurePartitions(table catalog.Key, names []string) problem.List {
	defer r.lock()()
	claims := r.partitionsOf(table)
	for _, name := range names {
		claims.unsure[name] = true
	}
	return claims.list(table, names)
}

func (c *partitionClaims) list(table catalog.Key, names []string) problem.List {
	dropped, repeated := among(names, c.dropped), among(names, c.listed)
	for _, name := range names {
		c.listed[name] = true
	}
	ps := partitionsMoved(table, dropped)
	// An apply does not show the provider a resource that has no change, so only the plan can protect what that one lists.
	if atRisk := among(repeated, c.unsure); len(atRisk) > 0 {
		checks.DropsUnknown.Errorf(&ps, problem.Path{"partitions"}, "The plan cannot say what is dropped",
			"Two resources list %s of %s, and one of them may drop each such partition, "+
				"since the resource's table or partitions are not known until apply. "+
				"First apply the resources from which the unknown values come, with -target.", catalog.Sample(atRisk), table)
	} else if len(repeated) > 0 {
		checks.PartitionsListedTwice.Warnf(&ps, problem.Path{"partitions"}, "Partitions listed twice",
			"Two resources list %s of %s, so each may undo the other's changes.", catalog.Sample(repeated), table)
	}
	return ps
}

// DropPartitions records the partitions that one resource drops.
func (r *Run) DropPartitions(table catalog.Key, names []string) problem.List {
	if len(names) == 0 {
		return nil
	}
	defer r.lock()()
	claims := r.partitionsOf(table)
	for _, name := range names {
		claims.dropped[name] = true
	}
	return slices.Concat(partitionsMoved(table, among(names, claims.listed)), claims.droppedUnderSync(table, names), r.partitions.note(&r.partitions.someDropped))
}

// ListUnknownPartitions records that a resource lists partitions whose names, or whose table, are not known yet.
func (r *Run) ListUnknownPartitions() problem.List {
	defer r.lock()()
	return r.partitions.note(&r.partitions.someUnknown)
}

// note sets one of the two flags, and warns the first time that both are set.
func (v *possibleClash) note(flag *bool) (ps problem.List) {
	warned := v.someUnknown && v.someDropped
	*flag = true
	if !warned && v.someUnknown && v.someDropped {
		checks.PartitionsMayMove.Warnf(&ps, nil, "Partitions may be moving between resources",
			"This plan drops partitions, and lists other partitions that are not known until apply. "+
				"If they prove to be the same partitions, they may be recreated without their statistics. "+
				"To be sure, first apply the resources from which the unknown values come, with -target.")
	}
	return ps
}

// IsListed reports whether some resource lists a partition.
func (r *Run) IsListed(table catalog.Key, name string) bool {
	defer r.lock()()
	return r.partitionsOf(table).listed[name]
}

// DestroyPartitions records that some dropped partitions go with their resource.
func (r *Run) DestroyPartitions(table catalog.Key, names []string) {
	defer r.lock()()
	destroyed := r.partitionsOf(table).destroyed
	for _, name := range names {
		destroyed[name] = true
	}
}

// NotDestroyed returns those of a table's partitions that do not go with a resource.
func (r *Run) NotDestroyed(table catalog.Key, names []string) []string {
	defer r.lock()()
	destroyed := r.partitionsOf(table).destroyed
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool { return destroyed[name] })
}

func among(names []string, set map[string]bool) (found []string) {
	for _, name := range names {
		if set[name] {
			found = append(found, name)
		}
	}
	slices.Sort(found)
	return found
}

func partitionsMoved(table catalog.Key, names []string) (ps problem.List) {
	if len(names) > 0 {
		checks.DropsDeclared.Errorf(&ps, nil, "One resource drops partitions that another lists",
			"This plan takes %s of %s out of one resource, which drops them with their statistics, while another resource lists them.",
			catalog.Sample(names), table).Advise(remedy.Moved).Offer(remedy.RegroupPartitions)
	}
	return ps
}
