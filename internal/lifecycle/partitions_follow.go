package lifecycle

import (
	"context"
	"maps"
	"slices"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/checks"
	"terraform-provider-metastore/internal/lake"
	"terraform-provider-metastore/internal/plan"
	"terraform-provider-metastore/internal/problem"
	"terraform-provider-metastore/internal/run"
	"terraform-provider-metastore/internal/writer"
)

// Terraform plans a table before the sync that refers to it, and stops if that plan fails. So a table cannot wait to see
// whether a sync follows. It goes by the mark that the sync's last apply has left on it, and a sync that is about to break
// that promise fails the plan itself. Nor can a table know that the sync is part of this apply, as it is not with -target.
// So an update that relies on the mark takes the sync's step itself, and leaves the sync nothing to do.

// checkPartitionsFollow judges an update by what becomes of the table's partitions. formerly are the table's earlier names.
func (t tables) checkPartitionsFollow(
	ctx context.Context, p plan.TablePlan, change catalog.TableChange, found inspectedTable, formerly []catalog.Key, ps *problem.List,
) {
	if !found.hasPartitions || ps.Stops() {
		return
	}
	impact, inherited, waivers := change.ImpactOn(found.stored, t.engines), t.run.Inherited(found.stored), plan.Waivers(p.Planned)
	ps.Add(impact.CheckKept(inherited))
	strands := found.live.RenameStrandsStatistics && change.Renames()
	if !change.ChangesColumns() && !strands && len(impact.Outdates()) == 0 {
		return
	}
	reading := "read the partitions of " + found.stored.ID()
	names, err := found.live.PartitionNames(ctx, found.stored)
	if ps.Failed(reading, err) {
		return
	}
	if change.ChangesColumns() && !waivers.Apply(*ps).HasError() {
		ps.Failed(reading, checkColumnsOfPartitions(ctx, found, impact, names, ps))
	}
	if strands {
		ps.Failed(reading, checkStatistics(ctx, found, slices.Contains(formerly, change.After.Key()), names, ps))
	}
	if len(impact.Outdates()) > 0 {
		ps.Failed(reading, t.checkLeftBehind(ctx, found.live.Writer, run.Handover{Impact: impact, Inherited: inherited}, waivers, names, ps))
	}
}

// partitionsAtOnce is how many partitions a plan holds in memory, and the size of a sample.
const partitionsAtOnce = 1200

func readPartitions(ctx context.Context, client *writer.Writer, table catalog.StoredTable, names []string) (map[string]catalog.StoredPartition, error) {
	found := make(map[string]catalog.StoredPartition, len(names))
	return found, client.ScanPartitions(ctx, table, names, func(name string, p catalog.StoredPartition) { found[name] = p })
}

// checkColumnsOfPartitions reports, for each check, the first partition that the new columns would misread, of a sample from the oldest to the newest.
func checkColumnsOfPartitions(ctx context.Context, found inspectedTable, impact catalog.Impact, names []string, ps *problem.List) error {
	sample := lake.Spread(lake.OldestFirst(slices.Clone(names)), partitionsAtOnce)
	partitions, err := readPartitions(ctx, found.live.Writer, found.stored, sample)
	var last catalog.StoredPartition
	var reported problem.List
	for _, name := range sample {
		p, exists := partitions[name]
		if !exists || p.Storage == last.Storage && slices.Equal(p.Columns, last.Columns) {
			continue
		}
		reported.Add(slices.DeleteFunc(impact.CheckColumnsOf(name, p, found.live.Server), func(finding problem.Problem) bool {
			return finding.Warning || len(reported.Of(finding.Check)) > 0
		}))
		last = p
	}
	ps.Add(reported)
	return err
}

// checkStatistics is for a rename on a server that leaves the statistics of partitions' columns under the old name.
func checkStatistics(ctx context.Context, found inspectedTable, toFormerName bool, names []string, ps *problem.List) error {
	const harm = "%s leaves the statistics under the old name, and then fails to drop the partition or the table until the table has that name again."
	if toFormerName {
		checks.StatisticsStranded.Warnf(ps, problem.Path{"name"}, "A rename may strand statistics",
			"%s goes back to a former name, which brings back the column statistics that its partitions had under that name. "+
				"The partitions may also have later statistics. "+harm,
			found.stored.ID(), found.live.Server)
		return nil
	}
	for some := range slices.Chunk(names, partitionsAtOnce) {
		partitions, err := readPartitions(ctx, found.live.Writer, found.stored, some)
		if err != nil {
			return err
		}
		if at := slices.IndexFunc(some, func(name string) bool { return partitions[name].HasColumnStatistics() }); at >= 0 {
			checks.StatisticsStranded.Errorf(ps, problem.Path{"name"}, "A rename would strand statistics",
				"The partition %s of %s has column statistics. "+harm+" Delete the statistics first, as Trino's procedure "+
					"system.drop_stats does, and compute them again after the rename.", some[at], found.stored.ID(), found.live.Server)
			return nil
		}
	}
	checks.StatisticsStranded.Warnf(ps, problem.Path{"name"}, "A rename may strand statistics",
		"No partition of %s says that it has column statistics, but a partition may still have statistics that are out of date. "+harm, found.stored.ID(), found.live.Server)
	return nil
}

// leftBehindChecks are those that a trait keeps from failing.
var leftBehindChecks = map[catalog.Trait]problem.Check{
	catalog.TraitFormat: checks.PartitionsKeepFormat, catalog.TraitLocation: checks.PartitionsKeepLocation,
}

func (t tables) checkLeftBehind(
	ctx context.Context, client *writer.Writer, handover run.Handover, waivers problem.Waivers, names []string, ps *problem.List,
) error {
	impact, key := handover.Impact, handover.Impact.Before.Key()
	handover.Relied = slices.DeleteFunc(impact.Outdates(), func(trait catalog.Trait) bool {
		return !slices.Contains(handover.Inherited, trait) || waivers.Waives(leftBehindChecks[trait])
	})
	if ps.Add(t.run.HandOver(key, handover)) || t.files.Unresolved && len(handover.Inherited) > 0 {
		return nil // The apply plans again, once the files can be listed.
	}
	// A location that cannot be listed has no copies to go to.
	carrier, unlisted := t.newCarrier(ctx, client, handover)
	var behind catalog.LeftBehind
	carried := false
	for some := range slices.Chunk(names, partitionsAtOnce) {
		partitions, destinations, err := carrier.read(ctx, impact.Before, some)
		if err != nil {
			return err
		}
		for name, p := range partitions {
			p, taken := impact.Carried(p, carrier.inheritance, destinations[name])
			impact.Note(&behind, name, p)
			carried = carried || len(taken) > 0
		}
		// A refusal needs only examples.
		if waivers.Apply(impact.Check(behind, handover.Inherited)).HasError() {
			break
		}
	}
	findings := impact.Check(behind, handover.Inherited)
	if unlisted != nil && len(findings) > 0 {
		checks.SyncNotListed.Warnf(&findings, problem.Path{"location"}, "The new location cannot be listed",
			"No partition of %s can be relocated: %v.", key, unlisted)
	}
	if carried && len(handover.Relied) > 0 && !waivers.Apply(findings).HasError() {
		checks.PartitionsFollow.Warnf(&findings, nil, "Partitions follow their table",
			"The partitions of %s inherit %q, as the table's metastore_partition_sync said in its last apply. "+
				"So this update changes the partitions too. No file is moved.",
			key, handover.Inherited)
	}
	ps.Add(findings)
	return nil
}

// A carrier finds where the partitions of a changed table go.
type carrier struct {
	client      *writer.Writer
	files       Files
	inheritance catalog.Inheritance
	// survey is that of the table's new location. It is empty if no partition is relocated.
	survey *lake.Survey
}

// newCarrier returns one that relocates nothing if the new location cannot be listed, and the reason.
func (t tables) newCarrier(ctx context.Context, client *writer.Writer, handover run.Handover) (carrier, error) {
	after := handover.Impact.After
	c := carrier{client: client, files: t.files, inheritance: after.Inheritance(handover.Inherited), survey: new(lake.Survey)}
	if !slices.Contains(handover.Inherited, catalog.TraitLocation) || !slices.Contains(handover.Impact.Outdates(), catalog.TraitLocation) {
		return c, nil
	}
	survey, err := lake.Walk(ctx, t.files.Store, after.AsDeclared(), nil)
	if err == nil {
		c.survey = survey
	}
	return c, err
}

// read returns some partitions, and the directory of each that has a copy to go to.
func (c carrier) read(ctx context.Context, table catalog.StoredTable, names []string) (map[string]catalog.StoredPartition, map[string]string, error) {
	partitions, err := readPartitions(ctx, c.client, table, names)
	if err != nil {
		return nil, nil, err
	}
	moves, destinations := map[string]lake.Move{}, map[string]string{}
	for name, p := range partitions {
		if directory, found := c.survey.Find(name); found && !c.inheritance.IsInPlace(p.Location) {
			destinations[name] = c.survey.LocationOf(directory)
			moves[name] = lake.Move{From: p.Location, To: destinations[name]}
		}
	}
	hiding, err := lake.Hiding(ctx, c.files.Store, moves)
	maps.DeleteFunc(destinations, func(name, _ string) bool { return hiding[name] })
	return partitions, destinations, err
}

// carryPartitions gives the partitions of a table that has just been updated what its plan has relied on them to inherit.
func (t tables) carryPartitions(ctx context.Context, client *writer.Writer, from catalog.Key, table catalog.StoredTable) (ps problem.List) {
	handover := t.run.HandedOver(from)
	if handover == nil || len(handover.Relied) == 0 || handover.Impact.Before.Origin.Differs(table.Origin) {
		return nil
	}
	defer t.LockPartitions(table.Key())()
	reached := *handover
	reached.Impact.After = table
	if err := t.carry(ctx, client, reached); err != nil {
		checks.SyncFailed.Errorf(&ps, nil, "The partitions have not all followed their table",
			"%s is changed, but some of its partitions may not be yet: %v. Apply again, and its metastore_partition_sync does the rest.", table.ID(), err)
	}
	return ps
}

func (t tables) carry(ctx context.Context, client *writer.Writer, handover run.Handover) error {
	impact := handover.Impact
	carrier, err := t.newCarrier(ctx, client, handover)
	if err != nil {
		return err
	}
	names, err := client.PartitionNames(ctx, impact.After)
	if err != nil {
		return err
	}
	for some := range slices.Chunk(names, partitionsAtOnce) {
		_, destinations, err := carrier.read(ctx, impact.After, some)
		if err != nil {
			return err
		}
		revise := func(name string, current *catalog.StoredPartition) *catalog.StoredPartition {
			if current == nil {
				return nil
			}
			if carried, taken := impact.Carried(*current, carrier.inheritance, destinations[name]); len(taken) > 0 {
				return &carried
			}
			return current
		}
		if err := client.RevisePartitions(ctx, impact.After, some, revise, func(int) {}); err != nil {
			return err
		}
	}
	return nil
}

// CheckFormatOfFiles compares a declared format with the files of some partitions, as far as the provider's settings ask for that.
func (s *Session) CheckFormatOfFiles(ctx context.Context, declared catalog.Table, locations map[string]string) problem.List {
	if !s.checksFiles() {
		return nil
	}
	findings := s.checker().CheckPartitions(ctx, declared, locations)
	return s.fileFindings(findings.Of(checks.FileFormat, checks.FilesUnreadable, checks.FilesOutOfReach))
}
