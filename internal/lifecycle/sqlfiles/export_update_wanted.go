package sqlfiles

import (
	"context"
	"maps"
	"slices"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/ddl"
)

// Files often leave a location or an owner to each environment. An update does not take those in. It takes all else that
// the metastore has, but for what engines add by themselves, and keeps what only the files can know.

// accepted returns what the files are to say of an object that they declare, given the way in which an export would write it.
func (u *update) accepted(ctx context.Context, declared, stored *ddl.Object) *ddl.Object {
	declared, wanted := u.fitted(declared), withOwnParameters(stored)
	keepSpelling := func(wanted *string, declared string) {
		if declared == "" || catalog.SameLocation(declared, *wanted) {
			*wanted = declared
		}
	}
	keepSpelling(wanted.Location(), *declared.Location())
	keepSpelling(&wanted.Database.ManagedLocation, declared.Database.ManagedLocation)
	if *declared.Owner() == "" {
		*wanted.Owner() = ""
	}
	if wanted.Kind != declared.Kind {
		return wanted
	}
	switch {
	case wanted.Kind == ddl.Iceberg && declared.Iceberg.FormatVersion == 0:
		wanted.Iceberg.FormatVersion = 0
	case wanted.Kind == ddl.View && !declared.CommentsColumns(): // Engines copy those of the tables.
		wanted.Table.Columns = slices.Clone(wanted.Table.Columns)
		for i := range wanted.Table.Columns {
			wanted.Table.Columns[i].Comment = ""
		}
	case wanted.ID() == defaultDatabase && declared.Database.Comment == "":
		wanted.Database.Comment = ""
	case wanted.Kind == ddl.Table:
		wanted.Constraints = u.acceptedConstraints(ctx, declared, stored.Constraints)
	}
	u.acceptProperties(ctx, declared, wanted)
	return wanted
}

func (u *update) acceptProperties(ctx context.Context, declared, wanted *ddl.Object) {
	stored := u.contents.session.StoredParameters(ctx, ddl.KeyOf(declared.ID()))
	for attribute, properties := range parameterMaps(wanted) {
		own := *parameterMaps(declared)[attribute]
		maps.DeleteFunc(*properties, func(key, value string) bool {
			_, isDeclared := own[key]
			return !isDeclared && (declared.IsInTrinosGrammar() || comesUnasked(wanted, key, value))
		})
		for key, value := range own {
			_, isStored := stored[attribute][key]
			if _, isExported := (*properties)[key]; isStored && (!isExported || hasWriteOnly(value)) { // An export leaves secrets out.
				if *properties == nil {
					*properties = map[string]string{}
				}
				(*properties)[key] = value
			}
		}
	}
}

// comesUnasked reports whether a property is one that an object gets from whatever creates it.
func comesUnasked(o *ddl.Object, key, value string) bool {
	switch key {
	case catalog.PathParameter:
		return true
	case "bucketing_version":
		return o.Table.Bucketing == nil
	case "write.parquet.compression-codec":
		return value == "zstd"
	}
	return isEnginesNote(key, value)
}

// acceptedConstraints keeps the declared ones as they are written, if the server has them or has no place for them.
func (u *update) acceptedConstraints(ctx context.Context, declared *ddl.Object, stored []catalog.Constraint) []catalog.Constraint {
	server, err := u.contents.Server(ctx)
	u.report.failed("read the constraints of "+declared.ID(), err)
	kept := slices.DeleteFunc(slices.Clone(declared.Constraints), func(c catalog.Constraint) bool {
		return !c.IsAmong(stored) && server.CanAdd(catalog.BoundConstraint{Constraint: c, Table: declared.Table.Key()})
	})
	added := slices.DeleteFunc(slices.Clone(stored), func(c catalog.Constraint) bool {
		return slices.ContainsFunc(kept, func(own catalog.Constraint) bool { return own.Describes(c) })
	})
	return append(kept, added...)
}

// acceptPartitions gives a target's wanted table the listed partitions as they are stored, and any that the export adds.
// It reports whether the statements about partitions must change for that.
func (u *update) acceptPartitions(ctx context.Context, t *target, exported *ddl.Object) bool {
	listed, formats := catalog.DeclaredPartitions{}, partitionFormats{}
	if len(t.declared.Partitions) > 0 && t.wanted.Kind == ddl.Table {
		key := ddl.KeyOf(t.id)
		table, err := u.contents.Table(ctx, key.Database, key.Table)
		if err == nil {
			err = u.contents.ScanPartitions(ctx, table, slices.Sorted(maps.Keys(t.declared.Partitions)), func(name string, p catalog.StoredPartition) {
				partition := t.declared.Partitions[name]
				if partition.Location != "" && !catalog.SameLocation(partition.Location, p.Location) {
					partition.Location = catalog.CanonicalLocation(p.Redacted().Location)
				}
				listed[name] = partition
				if format, own := t.declared.PartitionFormats[name]; own {
					p.SerdeParameters = catalog.WithoutSecrets(p.SerdeParameters)
					formats[name] = format.AsFoundIn(p)
				}
			})
		}
		u.report.failed("read the partitions of "+t.id, err)
	}
	maps.Copy(listed, exported.Partitions)
	maps.Copy(formats, exported.PartitionFormats)
	addsRepair := exported.Sync().Adds && !t.declared.Sync().IsOn()
	t.wanted = withParts(t.wanted, &ddl.Object{Constraints: t.wanted.Constraints, Partitions: listed, PartitionFormats: formats}).WithRepair(addsRepair)
	return !listTheSame(t.declared, t.wanted)
}

// listTheSame reports whether the files list the wanted partitions, and repair a table that is to be repaired.
func listTheSame(declared, wanted *ddl.Object) bool {
	return maps.EqualFunc(declared.Partitions, wanted.Partitions, func(a, b catalog.Partition) bool { return a.Location == b.Location }) &&
		maps.EqualFunc(declared.PartitionFormats, wanted.PartitionFormats, ddl.PartitionFormat.Equal) &&
		(declared.Sync().Adds || !wanted.Sync().Adds)
}

// saysAllOf reports whether the files leave out nothing that is wanted. A match with the stored object looks only at what they say.
func saysAllOf(declared, wanted *ddl.Object) bool {
	for attribute, properties := range parameterMaps(wanted) {
		for key := range *properties {
			if _, said := (*parameterMaps(declared)[attribute])[key]; !said {
				return false
			}
		}
	}
	has := func(o *ddl.Object) []bool {
		if t := o.Iceberg; o.Kind == ddl.Iceberg {
			return []bool{t.Comment != "", len(t.SortBy) > 0, len(t.IdentifierColumns) > 0}
		}
		return []bool{o.Table.Comment+o.Database.Comment != ""}
	}
	return slices.Equal(has(declared), has(wanted)) && len(declared.Constraints) == len(wanted.Constraints) &&
		!slices.ContainsFunc(wanted.Constraints, func(c catalog.Constraint) bool {
			return !slices.ContainsFunc(declared.Constraints, func(own catalog.Constraint) bool { return own.Describes(c) })
		})
}
