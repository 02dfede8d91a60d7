package ddl

import (
	"maps"
	"slices"
	"strings"

	"terraform-provider-metastore/internal/catalog"
)

// sparkHeading begins a script that only Spark's dialect can say.
const sparkHeading = "-- dialect: spark"

// HasCapitals reports whether a table has a column or a partition key whose name only Spark's copy of the schema can keep.
func (o *Object) HasCapitals() bool {
	return slices.ContainsFunc(o.Table.Columns, hasCapitals) || slices.ContainsFunc(o.Table.PartitionKeys, hasCapitals)
}

// ForSpark returns a table whose [Object.Script] is in Spark's dialect, so that a table made from it has all of Spark's copy of the schema:
// the letter case of its names, and the backfills of a [catalog.SparkCopy].
func (o *Object) ForSpark(backfills map[string]string) *Object {
	o = new(*o)
	o.writesForSpark, o.backfills = true, backfills
	return o
}

// scriptForSpark writes a backfill as its column's first default, which is the only way to give one.
func (o *Object) scriptForSpark() string {
	o = new(*o)
	o.Constraints, o.Table.Parameters = slices.Clone(o.Constraints), maps.Clone(o.Table.Parameters)
	var later []string
	for _, column := range o.Table.Columns {
		name := strings.ToLower(column.Name)
		backfill, present := o.backfills[name], o.Table.Parameters[catalog.SparkDefaultPrefix+name]
		if backfill == "" {
			continue
		}
		o.Constraints = append(o.Constraints, catalog.Constraint{Kind: catalog.Default, Columns: []string{name}, Expression: backfill, Enforced: true})
		delete(o.Table.Parameters, catalog.SparkDefaultPrefix+name)
		alter := "ALTER TABLE " + qualifiedName(o.Table) + " ALTER COLUMN " + quoteName(column.Name)
		if present == "" {
			later = append(later, alter+" DROP DEFAULT")
		} else if present != backfill {
			later = append(later, alter+" SET DEFAULT "+present)
		}
	}
	return sparkHeading + "\n" + strings.Join(append([]string{o.render(false)}, later...), ";\n") + ";\n"
}
