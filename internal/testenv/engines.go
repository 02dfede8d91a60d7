package testenv

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"terraform-provider-metastore/internal/engines"
)

// Engines are Spark 3.5, Spark 4 and Trino on one metastore, with local files. In each of them a Hive table
// is db.name and an Iceberg table iceberg.db.name. None caches anything of a table, so each sees every change at once.
type Engines struct {
	// Hive is a Hive 2.3 that takes any change of type, so that its own refusals hide nothing.
	Hive *Hive
}

// SharedEngines returns the test binary's engines. Each starts with its first statement, which is costly: the tests that
// use them belong in internal/provider/ontrino, and must use names of their own in the metastore.
func SharedEngines(t testing.TB) Engines {
	t.Helper()
	return Engines{Hive: Shared(t, "the engines' Hive", func() (*Hive, error) {
		return StartHive(t.Context(), HiveOptions{Properties: map[string]string{
			"hive.metastore.disallow.incompatible.col.type.changes": "false",
			"hive.stats.autogather":                                 "false",
		}})
	})}
}

// Query runs a statement in one engine and returns its rows, sorted, so that a query needs no ORDER BY. The error is the
// engine's refusal. If the engine does not run, the test ends.
func (e Engines) Query(t testing.TB, engine engines.Set, statement string) ([]Row, error) {
	t.Helper()
	var rows []Row
	var err error
	switch engine {
	case engines.Spark3, engines.Spark4:
		rows, err = Shared(t, "the engines' "+engine.String(), func() (*Spark, error) { return e.startSpark(t.Context(), engine) }).Rows(t.Context(), statement)
	case engines.Trino:
		rows, err = e.Trino(t).Rows(t.Context(), statement)
	default:
		t.Fatalf("%s is not one engine that the tests can run", engine)
	}
	if _, refused := errors.AsType[StatementError](err); err != nil && !refused {
		t.Fatalf("%s: %v", engine, err)
	}
	slices.SortFunc(rows, func(a, b Row) int { return strings.Compare(fmt.Sprint(a), fmt.Sprint(b)) })
	return rows, err
}

// SQL is [Engines.Query] for a statement that must succeed.
func (e Engines) SQL(t testing.TB, engine engines.Set, statement string) []Row {
	t.Helper()
	rows, err := e.Query(t, engine, statement)
	if err != nil {
		t.Fatalf("%s: %s: %v", engine, statement, err)
	}
	return rows
}

// Trino returns the engines' Trino, for a goroutine that must not end the test.
func (e Engines) Trino(t testing.TB) *Trino {
	t.Helper()
	return Shared(t, "the engines' Trino", func() (*Trino, error) { return e.startTrino(t.Context()) })
}

func (e Engines) startSpark(ctx context.Context, engine engines.Set) (_ *Spark, err error) {
	options := SparkOptions{Properties: SparkCatalogs(e.Hive)}
	maps.Copy(options.Properties, map[string]string{
		"spark.sql.extensions":                            "org.apache.iceberg.spark.extensions.IcebergSparkSessionExtensions",
		"spark.sql.filesourceTableRelationCacheSize":      "0",
		"spark.sql.hive.filesourcePartitionFileCacheSize": "0",
		"spark.hadoop.hive.exec.dynamic.partition.mode":   "nonstrict",
		// Nothing is compiled, but Parquet and ORC are read in batches, as by default, also from a wide table.
		"spark.sql.codegen.wholeStage":  "true",
		"spark.sql.codegen.factoryMode": "NO_CODEGEN",
		"spark.sql.codegen.maxFields":   "10000",
		// A misread length can ask for more memory than there is.
		"spark.executor.killOnFatalError.depth": "0",
		// The rest only saves time.
		"spark.log.level": "FATAL",
		"spark.sql.subexpressionElimination.enabled": "false",
		"spark.sql.optimizer.excludedRules":          "org.apache.spark.sql.catalyst.optimizer.BooleanSimplification",
		"spark.sql.adaptive.enabled":                 "false",
		"spark.broadcast.compress":                   "false",
		"spark.sql.ui.explainMode":                   "simple",
		"spark.sql.ui.retainedExecutions":            "1",
	})
	sets := []string{"hcatalog", "hive-contrib"}
	if engine == engines.Spark4 {
		sets = append(sets, "iceberg", "spark-avro")
	} else if options, err = Spark35(ctx, options); err != nil {
		return nil, err
	}
	for _, set := range sets {
		jars, err := ResolveJars(ctx, set)
		if err != nil {
			return nil, err
		}
		options.Jars = append(options.Jars, jars...)
	}
	return StartSpark(ctx, options)
}

// sharedHiveConnector has the settings that the engines' Trino gives its Hive connector on every store.
const sharedHiveConnector = `hive.compression-codec=NONE
hive.partition-projection-enabled=true
hive.temporary-staging-directory-enabled=false
`

func (e Engines) startTrino(ctx context.Context) (*Trino, error) {
	catalogs := TrinoCatalogs(e.Hive)
	catalogs["hive"] += `hive.table-statistics-enabled=false
hive.collect-column-statistics-on-write=false
` + sharedHiveConnector
	catalogs["iceberg"] += "iceberg.hive-catalog.locking-enabled=false\n" // The metastore has no tables for locks.
	return StartTrino(ctx, TrinoOptions{Catalogs: catalogs, DynamicCatalogs: true})
}
