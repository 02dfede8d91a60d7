package partitionsync

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"golang.org/x/sync/errgroup"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/checks"
	"terraform-provider-metastore/internal/engines"
	"terraform-provider-metastore/internal/lake"
	"terraform-provider-metastore/internal/lifecycle"
	"terraform-provider-metastore/internal/plan"
	"terraform-provider-metastore/internal/problem"
	"terraform-provider-metastore/internal/writer"
)

var atTable = problem.Path{"table"}

// A comparison is how a table's partitions differ from its directories. Its lists are sorted.
type comparison struct {
	settings plan.PartitionSync
	// table is the table as the run leaves it.
	table       catalog.StoredTable
	inheritance catalog.Inheritance
	// former is set if the run changes the table's location or format, and stands for the table before that.
	former  *catalog.Inheritance
	engines engines.Listed
	// err says why the comparison failed. The fields below then mean nothing.
	err error

	survey       *lake.Survey
	spelling     lake.Spelling
	registered   int
	unregistered []string
	// missing are the partitions that were read, and have no directory of their name in the table's location or are unwanted.
	missing map[string]catalog.Partition
	// gone are those of the missing that have no directory at their own location either. Without drop_missing that
	// location is not listed, and a partition counts as gone if it lies within the table's.
	gone []string
	// unchecked are those of the missing whose location could not be listed, or all of them if the table has no directories.
	unchecked []string
	// spared counts those that are left out of gone, since another resource lists them.
	spared int
	// keptOut are the directories, and unwanted the registered partitions, that SQL files drop by name.
	keptOut, unwanted []string
	// unindexable are the directories that are left out of unregistered, since a partition index forbids their values.
	unindexable []string

	// behind has, for each trait, the partitions that have yet to inherit it.
	behind map[catalog.Trait][]string
	// moves are the relocations, and withheld those that are not made since they would hide rows.
	moves    map[string]lake.Move
	withheld map[string]bool
	// stranded are the partitions that would be relocated, but have no directory in the table's location.
	stranded []string
	// misread are the partitions that are relocated, and keep a format other than the table's.
	misread []string

	locations
	risks
}

// compare compares the partitions that a table has now with the directories that it has once the run is over.
// The table is given in both forms, and present is zero if the run creates it.
// seen is the memory of the last comparison, and zero if there was none of this table.
func (s partitionSync) compare(
	ctx context.Context, client *writer.Writer, present, table catalog.StoredTable, settings plan.PartitionSync, seen lifecycle.Memory,
) *comparison {
	c := &comparison{
		settings: settings, table: table, inheritance: table.Inheritance(settings.Traits()), engines: s.Engines(),
		former: formerOf(s.Run().HandedOver(s.Run().NameBeforeRun(table.Key()))),
	}
	if c.err = checkSyncable(table).Err(); c.err != nil {
		return c
	}
	// A pattern passes over a table whose registered partitions no engine reads.
	if s.files != nil && s.files.rule.ByPattern && len(s.files.rule.KeptOut) == 0 && table.AsDeclared().IsOnlyProjected(c.engines) {
		c.survey = new(lake.Survey)
		return c
	}
	log := newProgressLog(ctx, table.Key())
	var names []string
	group, running := errgroup.WithContext(ctx)
	group.Go(func() (err error) {
		names, err = client.PartitionNames(running, present)
		return err
	})
	group.Go(func() (err error) {
		c.survey, err = lake.Walk(running, s.Files().Store, table.AsDeclared(), func(p lake.Progress) { log.note("Listing directories", p.Partitions, 0) })
		return err
	})
	if c.err = group.Wait(); c.err != nil {
		return c
	}
	unregistered, unmatched := c.survey.Compare(names)
	for _, p := range unregistered {
		c.unregistered = append(c.unregistered, p.Name)
	}
	c.registered, c.spelling = len(names), c.survey.Spelling()
	located := s.files.withListed(s.Run().Located(table.Key()))
	scanOf := func(names []string) scan {
		return func(visit func(string, catalog.StoredPartition)) error {
			done := 0
			return client.ScanPartitions(ctx, present, names, func(name string, p catalog.StoredPartition) {
				done++
				log.note("Reading partitions", done, len(names))
				visit(name, p)
			})
		}
	}
	read := func(names []string) error { return c.read(ctx, s.Session, located, scanOf(names)) }
	first := c.firstToRead(names, unmatched, seen)
	c.err = read(first)
	// One stale location suggests more. A directory that seems new may be the location of any partition.
	if c.err == nil && len(first) < len(names) && (len(c.stale) > 0 || len(names) <= maxThorough && c.registersAny()) {
		c.err = read(names)
	}
	if c.err == nil {
		c.leaveHeldDirectories(located)
		c.err = c.findGone(ctx, s.Files())
	}

	// It is for a metastore_partitions, or an ADD PARTITION, to say whether the partitions that it lists exist.
	listedInRun, gone := s.Run().Listed(table.Key()), len(c.gone)
	listed := func(name string) bool { return listedInRun(name) || s.files.lists(name) }
	c.unregistered, c.gone = slices.DeleteFunc(c.unregistered, listed), slices.DeleteFunc(c.gone, listed)
	c.spared = gone - len(c.gone)
	if s.files != nil && c.err == nil {
		c.err = s.files.narrow(c, names, listed, scanOf)
	}
	if c.err == nil {
		c.unindexable, c.err = client.Unindexable(ctx, present, c.unregistered)
		c.unregistered = slices.DeleteFunc(c.unregistered, func(name string) bool {
			_, forbidden := slices.BinarySearch(c.unindexable, name)
			return forbidden
		})
	}
	return c
}

// firstToRead returns all partitions if any may lack what it is to inherit. Otherwise it returns those without a
// directory of their name, and those whose location is in doubt.
func (c *comparison) firstToRead(registered, unmatched []string, seen lifecycle.Memory) []string {
	if len(c.settings.Traits()) > 0 {
		return registered
	}
	if !c.dropsMissing() && len(c.unregistered) == 0 {
		unmatched = unmatched[:min(len(unmatched), maxPresumed)]
	}
	doubted := slices.DeleteFunc(slices.Clone(c.doubted(registered, seen)), func(name string) bool {
		_, unregistered := slices.BinarySearch(c.unregistered, name)
		return unregistered
	})
	return slices.Compact(slices.Sorted(slices.Values(append(doubted, unmatched...))))
}

func (c *comparison) registersAny() bool {
	return slices.ContainsFunc(c.unregistered, func(name string) bool { return !c.isHeld(name) })
}

// A scan visits some partitions.
type scan func(visit func(string, catalog.StoredPartition)) error

// read takes in the scanned partitions, in place of any that were read before. located are those that resources list.
func (c *comparison) read(ctx context.Context, s *lifecycle.Session, located map[string]string, partitions scan) (err error) {
	c.withheld = nil
	if err := c.readPartitions(located, partitions); err != nil {
		return err
	}
	if c.withheld, err = lake.Hiding(ctx, s.Files().Store, c.moves); err != nil {
		return err
	}
	for name := range c.moves {
		if c.isHeld(name) {
			c.withheld[name] = true
		}
	}
	// The first reading took the withheld partitions to be moved. Whether a partition may take the table's format
	// depends on the directory that it ends up in, so they are read again.
	if len(c.withheld) > 0 {
		if err := c.readPartitions(located, partitions); err != nil {
			return err
		}
	}
	// It is for a resource that gives a partition its location to say whether that is right.
	maps.DeleteFunc(c.elsewhere, func(name, _ string) bool { return located[name] != "" })
	return c.findStale(ctx, s.Files().Store, s.ImpatientFiles())
}

// maxPresumed bounds what a refresh without drop_missing records, in case the plan is about to switch it on.
const maxPresumed = 300

func (c *comparison) dropsMissing() bool {
	return plan.Maybe(c.settings.DropMissing)
}

func checkSyncable(table catalog.StoredTable) problem.List {
	ps := table.CheckPartitionable()
	if len(ps) == 0 && len(table.PartitionKeys) == 0 {
		checks.NotPartitioned.Errorf(&ps, atTable, "Table is not partitioned",
			"%s has no partition keys, so engines read all its files without a partition sync.", table.ID())
	}
	return ps
}

// directoryOf returns the directory that has a partition's name in the table's location, or "".
func (c *comparison) directoryOf(name string) string {
	if p, found := c.survey.Find(name); found {
		return c.survey.LocationOf(p)
	}
	return ""
}

// destinationOf returns the directory to which a partition may be relocated, or "".
func (c *comparison) destinationOf(name string) string {
	if c.withheld[name] {
		return ""
	}
	return c.directoryOf(name)
}

func (c *comparison) readPartitions(located map[string]string, partitions scan) error {
	c.missing, c.behind = map[string]catalog.Partition{}, map[catalog.Trait][]string{}
	c.moves, c.stranded, c.misread = map[string]lake.Move{}, nil, nil
	relocates := slices.Contains(c.settings.Traits(), catalog.TraitLocation)
	c.locations, c.risks = newLocations(c.survey.Location), risks{arriving: map[string]catalog.StoredPartition{}}
	// A listed partition may not exist yet.
	for name, location := range located {
		c.note(name, location, c.directoryOf(name))
	}
	err := partitions(func(name string, p catalog.StoredPartition) {
		own := c.directoryOf(name)
		if own == "" {
			c.missing[name] = catalog.Partition{Location: p.Location, Created: p.Created}
		}
		directory := own
		if c.withheld[name] {
			directory = ""
		}
		updated, taken := c.inheritance.Apply(p, directory)
		for _, trait := range taken {
			c.behind[trait] = append(c.behind[trait], name)
		}
		c.note(name, updated.Location, own)
		c.noteRisks(name, p, updated, taken)
		if updated.Location != p.Location {
			c.moves[name] = lake.Move{From: p.Location, To: updated.Location}
			if c.inheritance.HasOwnFormat(updated) {
				c.misread = append(c.misread, name)
			}
		} else if directory == "" && relocates && !c.inheritance.IsInPlace(p.Location) {
			c.stranded = append(c.stranded, name)
		}
	})
	for _, names := range append(slices.Collect(maps.Values(c.behind)), c.misread, c.stranded) {
		slices.Sort(names)
	}
	return err
}

func (c *comparison) findGone(ctx context.Context, files lifecycle.Files) (err error) {
	locations := make(map[string]string, len(c.missing))
	for name, p := range c.missing {
		if c.dropsMissing() || c.inheritance.IsInPlace(p.Location) {
			locations[name] = p.Location
		}
	}
	if c.dropsMissing() {
		c.gone, c.unchecked, err = c.survey.Vanished(ctx, files.Store, locations)
	} else if len(c.survey.Partitions) > 0 {
		c.gone = slices.Sorted(maps.Keys(locations))[:min(len(locations), maxPresumed)]
	}
	return err
}

// toDrop returns the partitions that the settings would have dropped.
func (c *comparison) toDrop() []string {
	if c.dropsMissing() {
		return slices.Concat(c.gone, c.unwanted)
	}
	return c.unwanted
}

// byCause divides partitions to drop into those whose directory is gone, and those that SQL files drop by name.
func (c *comparison) byCause(drops []string) (vanished, unwanted []string) {
	for _, name := range drops {
		if _, byName := slices.BinarySearch(c.unwanted, name); byName {
			unwanted = append(unwanted, name)
		} else {
			vanished = append(vanished, name)
		}
	}
	return vanished, unwanted
}

// remember returns the memory of a refresh.
func (c *comparison) remember(held lifecycle.Held) lifecycle.Memory {
	droppable := slices.Concat(c.gone, c.unwanted)
	for _, name := range droppable {
		held.Newest = max(held.Newest, c.missing[name].Created)
	}
	return lifecycle.Memory{Held: held, Droppable: droppableOf(droppable, c.spared), Layout: c.layout(c.stale)}
}

// drops divides the partitions to drop into those that a refresh has recorded, and the rest.
func (c *comparison) drops(seen lifecycle.Memory) (now, later []string) {
	recorded := recordedIn(seen.Droppable)
	for _, name := range c.toDrop() {
		if recorded(name) && c.missing[name].Created <= seen.Held.Newest {
			now = append(now, name)
		} else {
			later = append(later, name)
		}
	}
	return now, later
}

func examplesOf(names []string) string {
	return lake.Examples(names, len(names))
}

// findings describes the work, if these are the partitions to drop.
func (c *comparison) findings(drops []string) (findings []string) {
	add := func(what string, names []string) {
		if len(names) > 0 {
			findings = append(findings, fmt.Sprintf("%d to %s: %s", len(names), what, examplesOf(names)))
		}
	}
	add("register", c.unregistered)
	vanished, unwanted := c.byCause(drops)
	add("drop, since their directories are gone", vanished)
	add("drop, as a DROP PARTITION says", unwanted)
	add("point at their directory, since their location is gone", c.stale)
	for _, trait := range catalog.Traits {
		add("give the table's "+string(trait), c.behind[trait])
	}
	return findings
}

// warnings names what a sync leaves as it is, though it looks wrong.
func (c *comparison) warnings() problem.List {
	ps := c.survey.Warnings(atTable)
	if c.survey.Location != "" && c.table.AsDeclared().IsOnlyProjected(c.engines) {
		ps = nil // A projection's directories need not be named after the keys.
		checks.PartitionsProjected.Warnf(&ps, atTable, "The partition sync changes no rows",
			"The partitions of %s are projected, so the registered partitions are ignored in %s. "+
				"Remove the partition sync, unless another engine reads the table.",
			c.table.ID(), c.engines.Set())
	}
	switch id, at := c.table.ID(), (problem.Path{"drop_missing"}); {
	case len(c.survey.Partitions) == 0 && len(c.unchecked) > 0:
		checks.SyncFindsNothing.Warnf(&ps, at, "No partition is dropped",
			"%s has no directory of any partition. The cause is more often a wrong location, "+
				"endpoint or mount than a loss of all the data. So the %d partitions of %s stay.", c.survey.Location, len(c.unchecked), id)
	case len(c.unchecked) > 0:
		checks.SyncUnchecked.Warnf(&ps, at, "Partitions not checked",
			"The provider cannot list the locations of %s of %s, so those partitions stay.", examplesOf(c.unchecked), id)
	case c.survey.Missing && c.registered > 0:
		checks.SyncDirectoryMissing.Warnf(&ps, atTable, "The table's directory is missing",
			"There is no directory at %s, as seen from where Terraform runs, so nothing can be registered for %s.", c.survey.Location, id)
	}
	if len(c.unindexable) > 0 {
		checks.SyncOddDirectories.Warnf(&ps, atTable, "Directories that a partition index forbids",
			"A partition index of %s takes only values of each key's type, and NULL is not a value of a number or a date. "+
				"So %s are not registered, and no engine reads their rows. Delete the index, or write the rows under another value.",
			c.table.ID(), examplesOf(c.unindexable))
	}
	c.warnOfLocations(&ps)
	if len(c.misread) > 0 {
		checks.SyncKeepsFormat.Warnf(&ps, problem.Path{"inherit"}, "Relocated partitions keep another format",
			`%s of %s move to %s, but keep a format other than the table's. If the files there are in the table's format, add "format" to inherit.`,
			examplesOf(c.misread), c.table.ID(), c.survey.Location)
	}
	return ps
}
