package run

import (
	"cmp"
	"maps"
	"slices"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/checks"
	"terraform-provider-metastore/internal/problem"
	"terraform-provider-metastore/internal/remedy"
)

// A Placement is where a sync puts partitions. Each function, unless nil, returns the location that one is to get, or "".
type Placement struct {
	Adds, Moves func(name string) string
	// AddsAt, unless nil, returns the name under which a location is to be registered, or "".
	AddsAt func(location string) string
}

// LocatePartitions records where one resource puts the partitions that it lists.
func (r *Run) LocatePartitions(table catalog.Key, locations map[string]string) problem.List {
	defer r.lock()()
	claims := r.partitionsOf(table)
	if claims.located == nil {
		claims.located = map[string]string{}
	}
	var disputed []string
	for name, location := range locations {
		other := claims.located[name]
		if location != "" && other != "" && !catalog.SameLocation(location, other) && !catalog.SameLocation(other, location) {
			disputed = append(disputed, name)
		}
		claims.located[name] = cmp.Or(location, other)
	}
	ps := claims.clashWithSync(table, locations)
	if len(disputed) > 0 {
		checks.DeclaredTwice.Errorf(&ps, problem.Path{"partitions"}, "Partitions listed at two locations",
			"Two resources give %s of %s different locations, so each apply would move the partitions back. List each partition once.",
			catalog.Sample(slices.Sorted(slices.Values(disputed))), table)
	}
	return ps
}

// Located returns the location, or "", of each partition of the table that some resource has listed so far.
func (r *Run) Located(table catalog.Key) map[string]string {
	defer r.lock()()
	return maps.Clone(r.partitionsOf(table).located)
}

// NoteSyncDrops records which partitions a table's sync may drop.
func (r *Run) NoteSyncDrops(table catalog.Key, drops func(name string) bool) problem.List {
	defer r.lock()()
	claims := r.partitionsOf(table)
	claims.syncDrops = drops
	return append(claims.clashWithSync(table, claims.located), r.partitions.note(&r.partitions.someDropped)...)
}

// PlacePartitions records where a table's sync puts partitions.
func (r *Run) PlacePartitions(table catalog.Key, placement Placement) problem.List {
	defer r.lock()()
	claims := r.partitionsOf(table)
	claims.placed = placement
	return (&partitionClaims{placed: placement}).clashWithSync(table, claims.located)
}

// WantPartitions records which partitions a table's sync keeps registered.
func (r *Run) WantPartitions(table catalog.Key, wanted func(name string) bool) problem.List {
	defer r.lock()()
	claims := r.partitionsOf(table)
	claims.wanted = wanted
	return append(claims.droppedUnderSync(table, slices.Collect(maps.Keys(claims.dropped))), claims.keptOutOfSync(table)...)
}

// KeepPartitionsOut records the directories of a table whose partitions SQL files want dropped.
func (r *Run) KeepPartitionsOut(table catalog.Key, names []string) problem.List {
	defer r.lock()()
	claims := r.partitionsOf(table)
	claims.keptOut = names
	return claims.keptOutOfSync(table)
}

func (c *partitionClaims) keptOutOfSync(table catalog.Key) (ps problem.List) {
	if c.wanted != nil && slices.ContainsFunc(c.keptOut, c.wanted) {
		checks.SyncConflict.Errorf(&ps, nil, "One partition sync registers what another drops",
			"SQL files drop %s of %s, and a metastore_partition_sync registers each such partition again from its directory, "+
				"so each apply would undo the last. Remove the directories, the DROP PARTITION, or the metastore_partition_sync.",
			catalog.Sample(c.keptOut), table)
	}
	return ps
}

// droppedUnderSync only warns: the plan shows the drop, and its directory may be about to go.
func (c *partitionClaims) droppedUnderSync(table catalog.Key, dropped []string) (ps problem.List) {
	if c.wanted == nil {
		return nil
	}
	if names := slices.DeleteFunc(slices.Sorted(slices.Values(dropped)), func(name string) bool { return !c.wanted(name) }); len(names) > 0 {
		checks.SyncedPartitionsDropped.Warnf(&ps, nil, "Partitions of a synced table are dropped",
			"This plan takes %s of %s out of the resource that lists them, which drops them with their parameters and statistics. "+
				"The table's partition sync registers each partition that has a directory again, but perhaps only in the next apply. "+
				"Until then, readers miss the rows of those partitions.", catalog.Sample(names), table).Offer(remedy.HandToSync)
	}
	return ps
}

// Listed returns a test of whether some resource, so far, lists a partition of the table.
func (r *Run) Listed(table catalog.Key) func(name string) bool {
	defer r.lock()()
	listed := maps.Clone(r.partitionsOf(table).listed)
	return func(name string) bool { return listed[name] }
}

func (c *partitionClaims) clashWithSync(table catalog.Key, located map[string]string) (ps problem.List) {
	if c.syncDrops == nil && c.placed.Adds == nil && c.placed.Moves == nil {
		return nil
	}
	var touched, moved []string
	for _, name := range slices.Sorted(maps.Keys(located)) {
		elsewhere := func(place func(string) string) bool {
			return place != nil && located[name] != "" && place(name) != "" && !catalog.SameLocation(located[name], place(name))
		}
		addedAs := ""
		if c.placed.AddsAt != nil && located[name] != "" {
			addedAs = c.placed.AddsAt(located[name])
		}
		if elsewhere(c.placed.Moves) {
			moved = append(moved, name)
		} else if c.syncDrops != nil && c.syncDrops(name) || elsewhere(c.placed.Adds) || addedAs != "" && addedAs != name {
			touched = append(touched, name)
		}
	}
	if len(touched) > 0 {
		checks.SyncConflict.Errorf(&ps, nil, "A partition sync would change listed partitions",
			"A resource lists %s of %s, but the table's partition sync was planned before that resource, "+
				"and would drop or register those partitions according to their directories.",
			catalog.Sample(touched), table).Advise(remedy.SyncAfterList)
	}
	if len(moved) > 0 {
		checks.SyncConflict.Errorf(&ps, nil, "Two locations for one partition",
			"A resource gives %s of %s a location, while the table's partition sync would move those partitions to the directories of "+
				"those names in the table's location.", catalog.Sample(moved), table).Advise(remedy.OneLocation)
	}
	return ps
}
