package catalog

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"terraform-provider-metastore/internal/checks"
	"terraform-provider-metastore/internal/engines"
	"terraform-provider-metastore/internal/hivetype"
	"terraform-provider-metastore/internal/problem"
	"terraform-provider-metastore/internal/remedy"
)

// Spark runs a view's query with the settings, and in the database, that the view's parameters record.
const (
	sparkANSIMode      = "view.sqlConfig.spark.sql.ansi.enabled"
	sparkKeepsFraction = "view.sqlConfig.spark.sql.legacy.decimal.retainFractionDigitsOnTruncate"
	sparkNamespace     = "view.catalogAndNamespace."
)

// spark3Rules make Spark 4 give expressions the types that Spark 3.5 gives them, which are those that a view is stored with.
var spark3Rules = map[string]string{sparkANSIMode: "false", sparkKeepsFraction: "true"}

// RunsInANSIMode reports whether Spark types a view's expressions by other rules, as it does for one that Spark 4 made.
func (t Table) RunsInANSIMode() bool { return isTrue(t.Parameters[sparkANSIMode]) }

// WasTypedHere reports whether a view has the settings that this provider writes with a query.
func (t Table) WasTypedHere() bool { return isTrue(t.Parameters[sparkKeepsFraction]) }

// RecordedDatabase returns the one in which Spark looks up a view's bare names, or "" if that is left to each reader.
func (t Table) RecordedDatabase() string {
	return strings.ToLower(cmp.Or(t.Parameters[sparkNamespace+"part.1"], t.Parameters["view.default.database"]))
}

// A QualifiedQuery is a view's query with the database before each table that it names without one.
type QualifiedQuery struct {
	Database, SQL string
}

// SameTypes reports whether two lists of columns have the same types, whatever their names.
func SameTypes(a, b []Column) bool {
	return slices.EqualFunc(a, b, func(a, b Column) bool { return hivetype.Same(a.Type, b.Type) })
}

// finishForSpark gives a changed view in Hive's form what Spark needs to read it. One whose query and types stay gains nothing.
func (t *StoredTable) finishForSpark(shown, wanted Table, qualified *QualifiedQuery) {
	if wanted.SQL != shown.SQL || shown.Dialect != HiveDialect || !SameTypes(wanted.Columns, shown.Columns) {
		maps.Copy(t.Parameters, spark3Rules)
	}
	if qualified != nil {
		t.ExpandedSQL = qualified.SQL
		t.Parameters[sparkNamespace+"numParts"], t.Parameters[sparkNamespace+"part.0"] = "2", "spark_catalog"
		t.Parameters[sparkNamespace+"part.1"] = qualified.Database
	}
	switch {
	case shown.Dialect == HiveDialect && SameColumns(wanted.Columns, shown.Columns):
	case slices.ContainsFunc(wanted.Columns, hasSparksType): // Only Spark's copy can hold that, as in its own views.
		if _, copied := t.sparkSchemaText(); !copied {
			t.startSparkCopy(nil)
		}
		t.copySchemaForSpark(wanted)
		t.Columns = placeholderColumns()
	case t.hasPlaceholderColumn():
		t.Columns = storedColumns(nil, wanted.Columns)
	}
}

// checkSparksTypes finds the columns of a view whose types some of its readers lack.
func checkSparksTypes(ps *problem.List, columns []Column, readers engines.Set) {
	for i, column := range columns {
		if failing := readers & lackingType(column); failing != engines.None {
			checks.SparkOnly.Errorf(ps, problem.Path{"columns", i, "type"}, "Only Spark could read the view",
				"Column %q is of type %s, so queries would fail in %s. A CAST can give the column another type.", column.Name, column.Type, failing).
				Advise(remedy.UnlistEngines)
		}
	}
}
