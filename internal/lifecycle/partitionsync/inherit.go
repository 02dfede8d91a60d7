package partitionsync

import (
	"context"
	"errors"
	"maps"
	"slices"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/checks"
	"terraform-provider-metastore/internal/lake"
	"terraform-provider-metastore/internal/lifecycle"
	"terraform-provider-metastore/internal/plan"
	"terraform-provider-metastore/internal/problem"
	"terraform-provider-metastore/internal/remedy"
	"terraform-provider-metastore/internal/run"
	"terraform-provider-metastore/internal/store"
	"terraform-provider-metastore/internal/writer"
)

// risks are the partitions that inheriting may leave unreadable.
type risks struct {
	// reformatted would have the files that they have now read in another format.
	reformatted []string
	// arriving are relocated, and either get another format on the way or keep one that is not the table's. They are as they end up.
	arriving map[string]catalog.StoredPartition
	// retyped is the finding for the first partition that the table's columns would misread.
	retyped problem.List
}

// noteRisks takes a partition before and after it inherits these traits.
func (c *comparison) noteRisks(name string, before, after catalog.StoredPartition, taken []catalog.Trait) {
	if slices.Contains(taken, catalog.TraitColumns) && !slices.Contains(taken, catalog.TraitLocation) && c.retyped == nil {
		c.retyped = c.inheritance.CheckNewColumns(name, before, c.engines)
	}
	if len(taken) == 0 || !c.inheritance.HasOwnFormat(before) {
		return
	}
	moves, reformats := slices.Contains(taken, catalog.TraitLocation), slices.Contains(taken, catalog.TraitFormat)
	if moves {
		c.arriving[name] = catalog.StoredPartition{
			Partition: catalog.Partition{Location: after.Location}, Storage: after.Storage, SerdeParameters: after.SerdeParameters,
		}
	}
	// The plan of a table's change answers for the partitions that had the table's format. A copy that comes
	// later than the change is in a directory that was given for files in the new format.
	vouched := c.former != nil && !c.former.HasOwnFormat(before) || c.former == nil && moves
	if reformats && !vouched {
		c.reformatted = append(c.reformatted, name)
	}
}

// formerOf returns how a table was before this run changed its location or format, or nil if it does not.
func formerOf(handover *run.Handover) *catalog.Inheritance {
	if handover == nil {
		return nil
	}
	return new(handover.Impact.Before.Inheritance(nil))
}

// checkInheriting refuses to give partitions what would misread their files.
func (s partitionSync) checkInheriting(ctx context.Context, c *comparison) (ps problem.List) {
	at := problem.Path{"inherit"}
	if len(c.reformatted) > 0 {
		checks.MisreadFiles.Errorf(&ps, at, "Inheriting would misread partitions",
			"%s of %s have a format or serde parameters of their own. "+
				"With the table's format, %s would fail on their files or give wrong values, and the old settings would be lost. "+
				`Take "format" out of inherit, or first write their files again in the table's format.`,
			examplesOf(slices.Sorted(slices.Values(c.reformatted))), c.table.ID(), s.Engines().Set())
	}
	ps.Nest(at, c.retyped)

	byStorage, formats := map[catalog.Storage]map[string]string{}, map[catalog.Storage]catalog.Table{}
	for _, name := range lake.Spread(lake.OldestFirst(slices.Sorted(maps.Keys(c.arriving))), lake.SampledDirectories) {
		p := c.arriving[name]
		if byStorage[p.Storage] == nil {
			byStorage[p.Storage], formats[p.Storage] = map[string]string{}, c.table.InFormatOf(p).AsDeclared()
		}
		byStorage[p.Storage][name] = p.Location
	}
	for storage, directories := range byStorage {
		for _, finding := range s.CheckFormatOfFiles(ctx, formats[storage], directories) {
			finding.Path = at
			if finding.Check == checks.FileFormat {
				finding.Remedy = remedy.RelocateInFormat
			}
			ps = append(ps, finding)
		}
	}
	return ps
}

// claimTraits tells the plan of the table what the sync will pass on, and what no longer. It returns the planned memory.
func (s partitionSync) claimTraits(proposal lifecycle.Proposal[plan.PartitionSync], action plan.Action, ps *problem.List) lifecycle.Memory {
	key, named := proposal.Config.Key()
	if named && action != plan.Nothing && len(proposal.Config.Traits()) > 0 {
		s.Run().AnnounceTraits(s.Run().NameBeforeRun(key), proposal.Config.Traits())
	}
	memory := proposal.Memory
	if proposal.State == nil {
		return memory
	}
	from, _ := proposal.State.Key()
	givenUp := proposal.State.GivenUpBy(proposal.Config)
	if named && !s.isSameTable(*proposal.State, memory, key) {
		givenUp = proposal.State.Traits()
	}
	ps.Add(s.Run().GiveUpTraits(from, givenUp))
	// If this proves to be a replacement, its Delete is to leave the table's mark, which the table's update may need.
	if len(givenUp) == 0 {
		memory.PlannedFrom = from
	}
	return memory
}

// mark tells later plans of a table what its partitions inherit. A failure is only a warning, since the partitions are in step.
func mark(ctx context.Context, client *writer.Writer, table catalog.StoredTable, traits []catalog.Trait) (ps problem.List) {
	ps.Failed("note on "+table.ID()+" what its partitions inherit", client.MarkInherited(ctx, table.Key(), table.Origin, traits))
	return ps.AsWarnings()
}

// unmark takes the mark off the table that a sync lets go of.
func (s partitionSync) unmark(ctx context.Context, prior lifecycle.Record[plan.PartitionSync]) (ps problem.List) {
	held := prior.Memory.Held
	if len(prior.Value.Traits()) == 0 || held.Key == (catalog.Key{}) {
		return nil
	}
	conn, ok := s.ConnectTo(ctx, held, &ps)
	if !ok {
		return ps.AsWarnings()
	}
	key, table, err := s.FollowRenamedTable(ctx, conn, held.Key, held.Origin)
	if errors.Is(err, store.ErrNotFound) || ps.Failed("read table "+key.String(), err) ||
		held.Origin.Differs(table.Origin) || len(table.InheritedTraits()) == 0 {
		return ps.AsWarnings()
	}
	return mark(ctx, conn.Writer, table, nil)
}
