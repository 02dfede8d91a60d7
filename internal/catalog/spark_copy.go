package catalog

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"terraform-provider-metastore/internal/checks"
	"terraform-provider-metastore/internal/problem"
)

// A SparkCopy asks that a new table or view get Spark's copy of its schema, which alone keeps the letter case of names.
// A table with a data source always gets one.
type SparkCopy struct {
	// Backfills has, by a column's name in lower case, the constant that Spark gives the rows whose files lack the column.
	// It is written when the column is added, and never changed.
	Backfills map[string]string
}

// SparkDefaultPrefix and a column's name in lower case make the declared parameter that holds the column's default as SQL.
// No such parameter is stored: Spark keeps the defaults of a table with a data source in its copy of the schema.
const SparkDefaultPrefix = "spark.column.default."

// The keys of a field's metadata in that copy.
const sparkDefault, sparkBackfill = "CURRENT_DEFAULT", "EXISTS_DEFAULT"

func isSparkDefault(key, _ string) bool { return strings.HasPrefix(key, SparkDefaultPrefix) }

// sparkDefaults returns the declared parameters that stand for the defaults in a stored table's copy.
func (t StoredTable) sparkDefaults() map[string]string {
	return t.sparkExpressions(sparkDefault, SparkDefaultPrefix)
}

// SparkBackfills returns those of a stored table's copy, as a [SparkCopy] has them.
func (t StoredTable) SparkBackfills() map[string]string { return t.sparkExpressions(sparkBackfill, "") }

// sparkExpressions returns what each field's metadata has under a key, by a prefix and the field's name.
func (t StoredTable) sparkExpressions(key, prefix string) map[string]string {
	if text, _ := t.sparkSchemaText(); !strings.Contains(text, key) || !t.hasSparkSource() {
		return nil
	}
	schema, _ := t.sparkSchema()
	expressions := map[string]string{}
	for name, field := range fieldsByName(schema) {
		if expression := asNode(field["metadata"]).text(key); expression != "" {
			expressions[prefix+name] = expression
		}
	}
	return expressions
}

// SparkListsDirectories reports whether Spark finds a table's partitions by their directories, and ignores those of the metastore.
func (t StoredTable) SparkListsDirectories() bool {
	return len(t.PartitionKeys) > 0 && t.hasSparkSource() && !t.EngineOwnsColumns() && t.Parameters[sparkPartitionProvider] != "catalog"
}

// copyDefaultsForSpark moves the defaults that the change declares from the parameters of the changed table to its copy.
func (c TableChange) copyDefaultsForSpark(changed *StoredTable, shown Table) {
	if !changed.hasSparkSource() {
		return
	}
	schema, ok := changed.sparkSchema()
	if !ok {
		return
	}
	maps.DeleteFunc(changed.Parameters, isSparkDefault)
	wanted, differs := mergeParameters(shown.Parameters, c.Before.Parameters, c.After.Parameters), false
	for name, field := range fieldsByName(schema) {
		metadata := asNode(field["metadata"]).over(sparkNode{})
		set := func(key, expression string) {
			if sparkNode(metadata).text(key) == expression {
				return
			}
			if metadata[key] = expression; expression == "" {
				delete(metadata, key)
			}
			field["metadata"], differs = metadata, true
		}
		set(sparkDefault, wanted[SparkDefaultPrefix+name])
		if c.After.SparkCopy != nil && !shown.hasColumn(name) && c.After.hasColumn(name) {
			set(sparkBackfill, c.After.SparkCopy.Backfills[name])
		}
	}
	if differs {
		text, _ := json.Marshal(schema) // It holds only what JSON decoding gave, and strings.
		changed.setSparkSchemaText(string(text))
	}
}

// checkSparkDefaults finds the defaults that the copy would have no place for.
func checkSparkDefaults(ps *problem.List, t Table) {
	if !Stored(t).hasSparkSource() || t.Columns == nil {
		return
	}
	for _, key := range sortedKeys(t.Parameters) {
		name, isDefault := strings.CutPrefix(key, SparkDefaultPrefix)
		if isDefault && !slices.Contains(columnNames(slices.Concat(t.Columns, t.PartitionKeys)), name) {
			checks.ColumnReference.Errorf(ps, problem.Path{"parameters", problem.MapKey(key)}, "Unknown column",
				"The key of a column's default must end in the column's name, in lower case, and the table has no column %.200q.", name).
				DependsOn(everyColumn("name"), problem.Path{"partition_keys", problem.Every{}, "name"})
		}
	}
}
