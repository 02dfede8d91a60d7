package sqlfiles

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/checks"
	"terraform-provider-metastore/internal/ddl"
	"terraform-provider-metastore/internal/hivetype"
	"terraform-provider-metastore/internal/lake"
	"terraform-provider-metastore/internal/lifecycle"
	"terraform-provider-metastore/internal/problem"
	"terraform-provider-metastore/internal/storage"
	"terraform-provider-metastore/internal/writer"
)

// A repair stands for the partitions that it would bring back as they are: each has the directory that it would find,
// and the table's format and columns. All others are listed. Where a repair could bring anything more, all are listed.

// mostListedForAddedColumns bounds the partitions of a table that are listed only because the table has gained columns since
// they were added. That is true of most partitions of many tables, and each would have to spell out all its columns.
const mostListedForAddedColumns = 1000

// withPartitions returns a table's script with the statements for its partitions, if those are wanted.
func (e Exporter) withPartitions(
	ctx context.Context, client *writer.Writer, table catalog.StoredTable, o *ddl.Object, found *exportFindings,
) (*ddl.Object, error) {
	if len(table.PartitionKeys) == 0 {
		return o, nil
	}
	if indexes, err := client.PartitionIndexes(ctx, table); err != nil {
		return o, err
	} else if len(indexes) > 0 {
		found.add(partitionIndexes, o.ID())
	}
	hasAny, err := client.HasPartitions(ctx, table)
	if err != nil || !hasAny {
		return o, err
	}
	if !e.Partitions || !isPartitioned(o) {
		found.add(partitionsNotExported, o.ID())
		return o, nil
	}
	// The names are read second, so that a job which adds a partition meanwhile leaves no directory that seems unregistered.
	survey, walkErr := lake.Walk(ctx, e.directories(), table.AsDeclared(), nil)
	names, err := client.PartitionNames(ctx, table)
	if err != nil {
		return o, err
	}
	x := partitionExport{
		table: table, inheritance: table.Inheritance([]catalog.Trait{catalog.TraitColumns}), found: found,
		listed: catalog.DeclaredPartitions{}, formats: partitionFormats{},
	}
	if reason := whyNoRepair(survey, walkErr, names); reason == "" {
		x.survey = survey
	} else {
		found.add(allPartitionsListed, fmt.Sprintf("%s (%s)", o.ID(), reason))
	}
	if err := client.ScanPartitions(ctx, table, names, x.take); err != nil {
		return o, err
	}
	return x.finish(o), nil
}

// directories does not wait long for storage that the settings do not mention.
func (e Exporter) directories() storage.Reader {
	if e.Session.Files().Check == lifecycle.FileCheckInReach {
		return e.Session.ImpatientFiles()
	}
	return e.Session.Files().Store
}

// whyNoRepair returns "" if a repair would register nothing but some of the named partitions.
func whyNoRepair(survey *lake.Survey, walkErr error, names []string) string {
	if walkErr != nil {
		return "its directories cannot be listed: " + walkErr.Error()
	}
	if unregistered, _ := survey.Compare(names); len(unregistered) > 0 {
		return fmt.Sprintf("a repair would add directories that are not registered, such as %q", unregistered[0].Directory)
	}
	for _, oddity := range survey.Oddities {
		// The provider passes over these, but an engine that runs the files would register them, or fail.
		if slices.Contains([]lake.Reason{lake.NoValue, lake.WrongType, lake.CannotBeStored, lake.SecondSpelling}, oddity.Reason) {
			return fmt.Sprintf("engines would not agree on directories such as %q", oddity.Examples[0])
		}
	}
	return ""
}

// A partitionExport sorts the partitions of one table.
type partitionExport struct {
	table       catalog.StoredTable
	inheritance catalog.Inheritance
	// survey is nil if no repair may be written.
	survey *lake.Survey
	found  *exportFindings

	listed  catalog.DeclaredPartitions
	formats partitionFormats
	// following are those that a repair brings back.
	following []string
	// behind are the listed ones whose format has nothing but the table's first columns.
	behind []string
}

func (x *partitionExport) take(name string, p catalog.StoredPartition) {
	x.found.notePartition(x.table.ID(), p.Partition)
	format := x.formatOf(p)
	if isTables := format.Equal(ddl.PartitionFormat{}); isTables && x.isInItsDirectory(name, p.Location) {
		x.following = append(x.following, name)
		return
	} else if !isTables {
		x.formats[name] = format
	}
	if format.Equal(ddl.PartitionFormat{Columns: format.Columns}) && len(format.Columns) > 0 && beginsWith(x.table.Columns, format.Columns) &&
		!x.lastColumnTakesRest() {
		x.behind = append(x.behind, name)
	}
	x.list(name, p.Location)
}

// lastColumnTakesRest reports whether further columns would change the values of a partition's last one.
func (x *partitionExport) lastColumnTakesRest() bool {
	const key = "serialization.last.column.takes.rest"
	return strings.EqualFold(x.table.Parameters[key], "true") || strings.EqualFold(x.table.SerdeParameters[key], "true")
}

func (x *partitionExport) list(name, location string) {
	values := lake.Partition{Name: name}.Values() // An empty value is then spelt as engines spell a NULL.
	x.listed[name] = catalog.Partition{Values: values, Location: catalog.CanonicalLocation(location)}
}

func (x *partitionExport) isInItsDirectory(name, location string) bool {
	if x.survey == nil {
		return false
	}
	directory, found := x.survey.Find(name)
	return found && catalog.CanonicalLocation(x.survey.LocationOf(directory)) == catalog.CanonicalLocation(location)
}

// formatOf returns what decides how a partition is read, as far as that is not its table's.
func (x *partitionExport) formatOf(p catalog.StoredPartition) (format ddl.PartitionFormat) {
	_, lacked := x.inheritance.Apply(p, "")
	if len(lacked) == 0 && !x.inheritance.HasOwnFormat(p) {
		return format
	}
	format = ddl.FormatBeyond(x.table, p)
	if secrets := catalog.SecretKeys(format.SerdeParameters); len(secrets) > 0 {
		format.SerdeParameters = catalog.WithoutSecrets(format.SerdeParameters)
		x.found.add(partitionParameters, x.table.ID())
	}
	if len(lacked) == 0 || len(p.Columns) == 0 || slices.EqualFunc(p.Columns, x.table.Columns, catalog.Column.SameShape) {
		return format
	}
	if slices.ContainsFunc(p.Columns, hasMalformedType) {
		x.found.add(partitionColumns, x.table.ID())
	} else {
		format.Columns = p.Columns
	}
	return format
}

func hasMalformedType(c catalog.Column) bool {
	_, err := hivetype.Parse(c.Type)
	return err != nil
}

func (x *partitionExport) finish(o *ddl.Object) *ddl.Object {
	if len(x.behind) > mostListedForAddedColumns {
		x.found.add(partitionsBehind, o.ID())
		for _, name := range x.behind {
			if delete(x.formats, name); x.isInItsDirectory(name, x.listed[name].Location) {
				delete(x.listed, name)
				x.following = append(x.following, name)
			}
		}
	}
	if leftOut := x.screen(o); len(x.following) > 0 && slices.ContainsFunc(leftOut, x.hasDirectory) {
		x.found.add(allPartitionsListed, o.ID()+" (a repair would add a partition that is left out, with other files or another format)")
		for _, name := range x.following {
			directory, _ := x.survey.Find(name)
			x.list(name, x.survey.LocationOf(directory))
		}
		x.following = nil
		x.screen(o)
	}
	o = withParts(o, &ddl.Object{Constraints: o.Constraints, Partitions: x.listed, PartitionFormats: x.formats})
	if len(x.following) > 0 && x.table.CheckPartitionable().HasError() { // On another metastore the table is external, and is synced.
		x.found.waive(checks.TableNotSynced, o.ID())
	}
	return o.WithRepair(len(x.following) > 0)
}

func (x *partitionExport) hasDirectory(name string) bool {
	_, found := x.survey.Find(name)
	return found
}

// screen leaves out the listed partitions that no statement may add, and waives what a plan would refuse of the others.
func (x *partitionExport) screen(o *ddl.Object) (leftOut []string) {
	check := func(listed catalog.DeclaredPartitions) problem.List {
		return append(listed.Validate(), listed.CheckAgainst(o.Table.PartitionKeys, catalog.Server{})...)
	}
	if !check(x.listed).HasError() {
		return nil
	}
	for _, name := range slices.Sorted(maps.Keys(x.listed)) {
		ps := check(catalog.DeclaredPartitions{name: x.listed[name]})
		if ps.Stops() {
			x.found.add(partitionsLeftOut, fmt.Sprintf("%s of %s (%s)", name, o.ID(), ps[0].Summary))
			delete(x.listed, name)
			leftOut = append(leftOut, name)
			continue
		}
		for _, p := range ps {
			if !p.Warning {
				x.found.waive(p.Check, o.ID())
			}
		}
	}
	return leftOut
}
