package sqlfiles

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/checks"
	"terraform-provider-metastore/internal/ddl"
	"terraform-provider-metastore/internal/lake"
	"terraform-provider-metastore/internal/lifecycle"
	"terraform-provider-metastore/internal/plan"
	"terraform-provider-metastore/internal/problem"
	"terraform-provider-metastore/internal/storage"
)

// As in an engine, a partition is added in its table's format, and then gets its own. A format that leaves the files
// stays on its partition, whose files are still in it.

// partitionFormats are by the names of their partitions.
type partitionFormats = map[string]ddl.PartitionFormat

func refreshPartitionFormats(ctx context.Context, c lifecycle.Connection, key catalog.Key, recorded partitionFormats, report *reporter) partitionFormats {
	if len(recorded) == 0 {
		return nil
	}
	found := partitionFormats{}
	table, err := c.Table(ctx, key.Database, key.Table)
	if err == nil {
		err = c.ScanPartitions(ctx, table, slices.Sorted(maps.Keys(recorded)), func(name string, p catalog.StoredPartition) {
			p.SerdeParameters = catalog.ParametersAsSeen(p.SerdeParameters, recorded[name].SerdeParameters)
			found[name] = recorded[name].AsFoundIn(p)
		})
	}
	report.failed("read the partitions of "+key.String(), err)
	return found
}

// locationOfPartition returns "" if that is for the server to choose.
func locationOfPartition(table *ddl.Object, name string) string {
	if table.Table.Location == "" {
		return table.Partitions[name].Location
	}
	return cmp.Or(table.Partitions[name].Location, storage.Join(table.Table.Location, name))
}

// noteOwnFormats is for a new table.
func (d *draft) noteOwnFormats(step *objectStep) {
	if len(step.declared.PartitionFormats) == 0 {
		return
	}
	locations := map[string]bool{}
	for name := range step.declared.PartitionFormats {
		locations[catalog.CanonicalLocation(locationOfPartition(step.declared, name))] = true
	}
	d.NoteOwnFormats(step.key(), locations)
}

// recordedFormats returns those that the step's table has from earlier applies.
func (s *objectStep) recordedFormats() partitionFormats {
	if s.held == nil || s.action == plan.Replace {
		return nil
	}
	return s.prior.Value.PartitionFormats
}

func (d *draft) checkPartitionFormats(ctx context.Context, step *objectStep) (ps problem.List) {
	formats, recorded := step.declared.PartitionFormats, step.recordedFormats()
	var changed, withColumns []string
	for _, name := range slices.Sorted(maps.Keys(formats)) {
		if !formats[name].Equal(recorded[name]) {
			changed = append(changed, name)
		} else if formats[name].Columns != nil {
			withColumns = append(withColumns, name)
		}
		if secrets := catalog.SecretKeys(formats[name].SerdeParameters); len(secrets) > 0 || slices.ContainsFunc(slices.Collect(maps.Values(formats[name].SerdeParameters)), hasWriteOnly) {
			checks.SecretInStatement.Errorf(&ps, problem.Path{"partitions", problem.MapKey(name)}, "Secret in a statement",
				"A serde property of the partition %s of %s seems to hold a secret, which the state would hold too. Set it in an engine.", name, step.id)
		}
	}
	if len(withColumns) > 0 && !beginsWith(step.declared.Table.Columns, step.prior.Value.Table.Columns) {
		checks.PartitionsUnreadable.Errorf(&ps, problem.Path{"columns"}, "A change of columns would miss some partitions",
			"The files give %s of %s columns of their own, which this change would not reach, so Hive and Trino may misread them. "+
				"To give those partitions the table's columns, remove their REPLACE COLUMNS, or end the table's ALTER with CASCADE.",
			catalog.Sample(withColumns), step.id)
	}
	if len(changed) > 0 {
		ps.Add(d.checkReformatted(ctx, step, changed))
		ps.Add(d.checkFilesOfPartitions(ctx, step, changed))
	}
	return ps
}

// beginsWith reports whether some columns are the others, perhaps with further ones behind.
func beginsWith(columns, first []catalog.Column) bool {
	return len(first) <= len(columns) && slices.EqualFunc(columns[:len(first)], first, catalog.Column.SameShape)
}

// checkReformatted refuses to change how the files of a partition that exists are read.
func (d *draft) checkReformatted(ctx context.Context, step *objectStep, names []string) (ps problem.List) {
	key, exists := step.presentKey()
	if !exists || d.server() == nil {
		return nil
	}
	table, found := d.storedTable(ctx, key)
	if !found {
		return nil
	}
	var reformatted []string
	ps.Failed("read the partitions of "+key.String(), d.server().ScanPartitions(ctx, table, names, func(name string, p catalog.StoredPartition) {
		// An apply that failed may have added it, and not have come to its format.
		isHalfMade := p.Parameters[catalog.ListedByParameter] != "" && !hasPartition(step.prior.Value, name) && !table.Inheritance(nil).HasOwnFormat(p)
		if !isHalfMade && !step.declared.PartitionFormats[name].IsOf(p) {
			reformatted = append(reformatted, name)
		}
	}))
	if slices.Sort(reformatted); len(reformatted) > 0 {
		checks.MisreadFiles.Errorf(&ps, problem.Path{"partitions", problem.MapKey(reformatted[0])}, "Partitions would be read in another way",
			"The files give %s of %s another format or other columns than they have. "+
				"Unless their data files have been written again in that way, %s would fail on the files or give wrong values. "+
				"To keep the partitions as they are, run metastore export -update for the table.",
			catalog.Sample(reformatted), step.id, d.Engines().Set())
	}
	return ps
}

// checkFilesOfPartitions holds a sample of the named partitions' files against their formats.
func (d *draft) checkFilesOfPartitions(ctx context.Context, step *objectStep, names []string) (ps problem.List) {
	for _, name := range lake.Spread(lake.OldestFirst(names), lake.SampledDirectories) {
		table, location := step.declared.Table, locationOfPartition(step.declared, name)
		if location == "" {
			continue
		}
		own := step.declared.PartitionFormats[name].On(catalog.StoredPartition{Storage: table.Storage, SerdeParameters: table.SerdeParameters, Columns: table.Columns})
		table.Storage, table.SerdeParameters, table.Columns, table.Parameters = own.Storage, own.SerdeParameters, own.Columns, nil
		for _, finding := range d.CheckFormatOfFiles(ctx, table, map[string]string{name: location}) {
			finding.Path = problem.Path{"partitions", problem.MapKey(name)}
			ps = append(ps, finding)
		}
	}
	return ps
}

// writePartitionFormats completes what the apply has reached of a table. It looks at every format, since a cascade may have undone one.
func (a *applier) writePartitionFormats(ctx context.Context, step *objectStep, reached *ddl.Object) {
	formats, key := step.planned.PartitionFormats, step.key()
	if len(formats) == 0 {
		return
	}
	table, err := a.connection.Table(ctx, key.Database, key.Table)
	if err == nil {
		names := slices.DeleteFunc(slices.Sorted(maps.Keys(formats)), func(name string) bool { return !hasPartition(reached, name) })
		err = a.connection.RevisePartitions(ctx, table, names, func(name string, current *catalog.StoredPartition) *catalog.StoredPartition {
			if current == nil || formats[name].IsOf(*current) {
				return current
			}
			return new(formats[name].On(*current))
		}, func(int) {})
	}
	var ps problem.List
	if reached.PartitionFormats = formats; lifecycle.FailedToChange(&ps, "give the partitions of "+step.id+" their formats", key, err) {
		// Those that were to get their first format count as not yet added, so that the next apply may complete them.
		reached.PartitionFormats = step.recordedFormats()
		maps.DeleteFunc(reached.Partitions, func(name string, _ catalog.Partition) bool {
			_, isWanted := formats[name]
			_, isRecorded := reached.PartitionFormats[name]
			return isWanted && !isRecorded
		})
	}
	a.report.about(step.declared, ps)
}
