package ddl

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/engines"
	"terraform-provider-metastore/internal/problem"
)

// Spark keeps the letter case of names, and the defaults of a table with a data source, in its own copy of the schema.

// SparkCopy returns what that copy is to hold beyond the columns, or nil if the object's statements ask for none.
func (o *Object) SparkCopy() *catalog.SparkCopy {
	if !o.ofSpark && len(o.backfills) == 0 {
		return nil
	}
	return &catalog.SparkCopy{Backfills: o.backfills}
}

// sessionValuePattern finds what makes a default depend on when, or by whom, its statement is run.
var sessionValuePattern = regexp.MustCompile(`(?i)\b(?:current_\w+|now|curdate|localtimestamp|unix_timestamp|user|session_user)\b`)

// noteBackfill takes the default of a new column for the value of the rows whose files lack it, as Spark does.
func (d *definition) noteBackfill(column string) {
	name := strings.ToLower(column)
	delete(d.object.backfills, name)
	i := slices.IndexFunc(d.object.Constraints, func(c catalog.Constraint) bool { return isOf(c, name, catalog.Default) })
	if i < 0 || !d.inSpark() {
		return
	}
	switch expression := d.object.Constraints[i].Expression; {
	case !sessionValuePattern.MatchString(quotedRunPattern.ReplaceAllString(expression, "")):
		if d.object.backfills == nil {
			d.object.backfills = map[string]string{}
		}
		d.object.backfills[name] = expression
	case d.creates == "" && dataSourceOf(*d.table) != "":
		d.unsupported(d.object.placeOf(problem.Path{"constraints", i}), "Spark would give the existing rows the value that this default has "+
			"when the statement runs; add the column with a constant or without a default, and then ALTER COLUMN ... SET DEFAULT")
	}
}

// followRenamedDefault moves what is known of a column's default to its new name.
func (o *Object) followRenamedDefault(from, to string) {
	move := func(entries map[string]string, prefix string) {
		if value, found := entries[prefix+strings.ToLower(from)]; found {
			delete(entries, prefix+strings.ToLower(from))
			entries[prefix+strings.ToLower(to)] = value
		}
	}
	move(o.backfills, "")
	move(o.Table.Parameters, catalog.SparkDefaultPrefix)
}

// copyDefaults is for LIKE, with which Spark copies a schema whole.
func (d *definition) copyDefaults() {
	for _, c := range d.like.Constraints {
		if c.Kind == catalog.Default {
			c.Columns = slices.Clone(c.Columns)
			d.object.mark(d.object.at, "constraints", len(d.object.Constraints))
			d.object.Constraints = append(d.object.Constraints, c)
		}
	}
	d.object.backfills = maps.Clone(d.like.backfills)
}

// finishSparkColumns gives Spark's meaning to what its files say about the columns of a table with a data source.
// A default goes to the copy. NOT NULL has no effect, since Spark takes every column of a file to be nullable.
func (o *Object) finishSparkColumns() {
	index, hasSource := -1, dataSourceOf(o.Table) != ""
	if len(o.Constraints) == 0 || !hasSource && !o.saysUsing {
		return
	}
	o.keepConstraints(func(c catalog.Constraint) bool {
		index++
		at := o.placeOf(problem.Path{"constraints", index})
		isSparks := hasSource && isOfColumn(c) && at.source.dialect == SparkDialect
		switch {
		case c.Kind != catalog.Default:
		case isSparks:
			o.Table.Parameters[catalog.SparkDefaultPrefix+c.Columns[0]] = c.Expression
		default:
			o.doubt(at, engines.Spark, "Spark keeps a default in its own copy of the schema, and would not see this default, which is in Hive's form").
				brings = func(existing *Object) bool { return !c.IsAmong(existing.Constraints) }
		}
		return !isSparks
	})
}

// PartitionsAsSpelt names the partitions as their directories are named: with the keys in the letter case that Spark keeps.
func (o *Object) PartitionsAsSpelt() catalog.DeclaredPartitions {
	if !slices.ContainsFunc(o.Table.PartitionKeys, hasCapitals) {
		return o.Partitions
	}
	spelt := make(catalog.DeclaredPartitions, len(o.Partitions))
	for name, partition := range o.Partitions {
		spelt[o.directoryOf(name)] = partition
	}
	return spelt
}

// directoryOf returns where a partition lies within its table's location, unless it has a location of its own.
func (o *Object) directoryOf(partition string) string {
	parts := strings.Split(partition, "/")
	for i, key := range o.Table.PartitionKeys[:min(len(parts), len(o.Table.PartitionKeys))] {
		if value, found := strings.CutPrefix(parts[i], strings.ToLower(key.Name)+"="); found {
			parts[i] = key.Name + "=" + value
		}
	}
	return strings.Join(parts, "/")
}

func hasCapitals(c catalog.Column) bool { return c.Name != strings.ToLower(c.Name) }
