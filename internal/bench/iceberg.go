package main

import (
	"bytes"
	"compress/gzip"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"terraform-provider-metastore/internal/iceberg"
	"terraform-provider-metastore/internal/iceberg/tables"
	"terraform-provider-metastore/internal/storage"
	"terraform-provider-metastore/internal/testenv"
)

// icebergTables plans many Iceberg tables, and then changes and plans one that has a long history.
func (b *bench) icebergTables(ctx context.Context) error {
	const count, snapshots = 200, 10_000
	m, err := startMetastore(ctx, testenv.HiveOptions{})
	if err != nil {
		return err
	}
	defer m.stop()
	file, size, err := writeLongHistory(filepath.Join(b.dir, "history"), snapshots)
	if err != nil {
		return err
	}

	floor, floorErr := b.terraform(ctx, "200 Iceberg tables, terraform_data", m, workload{tables: count}.withTerraformData())
	many, manyErr := b.provider(ctx, "200 Iceberg tables, provider", m, workload{"iceberg", b.dir, count}.withIcebergTables())
	long, longErr := b.provider(ctx, fmt.Sprintf("10,000 snapshots in %d MB, provider", size/1e6), m, registeredWithMoreColumns(file))
	if err := errors.Join(floorErr, manyErr, longErr); err != nil {
		return err
	}
	costs := map[string]map[step]cost{}
	for _, s := range []subject{floor, many, long} {
		if costs[s.name], err = b.takeAll(ctx, s, create, check); err != nil {
			return err
		}
	}
	b.report.atMost("Empty plan of 200 Iceberg tables: CPU over terraform_data's", ratio(costs[many.name][check].cpu, costs[floor.name][check].cpu), 1.5)
	b.report.atMost("A commit to 10,000 snapshots: the provider's memory in MB", costs[long.name][create].childMemory, 500)
	b.report.atMost("Empty plan of 10,000 snapshots: the provider's memory in MB", costs[long.name][check].childMemory, 500)
	return nil
}

// A metastore that has made its own tables has no locks.
const withoutLocks = `properties = { "engine.hive.lock-enabled" = "false" }`

func (l workload) withIcebergTables() string {
	return l.locals() + fmt.Sprintf(`
resource "metastore_database" "lake" {
  name = %q
}
resource "metastore_iceberg_table" "all" {
  for_each     = local.tables
  database     = metastore_database.lake.name
  name         = each.key
  location     = each.value
  columns      = local.columns
  partition_by = ["day(column_3)", "bucket(16, column_0)"]
  %s
}
`, l.database, withoutLocks)
}

// registeredWithMoreColumns declares a table whose create registers a file, and then commits a change to it.
func registeredWithMoreColumns(file string) string {
	return fmt.Sprintf(`
resource "metastore_iceberg_table" "history" {
  database      = "default"
  name          = "history"
  register_from = %q
  columns       = [%s]
  %s
}
`, file, columns("{ name = %q, type = %q, comment = %q }"), withoutLocks)
}

// sparksSnapshot has the members and the summary of an append by Spark.
const sparksSnapshot = `{"sequence-number":%[1]d,"snapshot-id":%[2]d,"parent-snapshot-id":%[3]d,"timestamp-ms":%[4]d,"summary":{"operation":"append",
"spark.app.id":"spark-5a1e0c9f3b7d4e62a8c1f0d9b3e7a645","manifests-created":"1","manifests-kept":"%[1]d","manifests-replaced":"0","added-data-files":"12",
"added-records":"1500000","added-files-size":"73400320","changed-partition-count":"12","total-records":"%[1]d500000","total-files-size":"%[1]d3400320",
"total-data-files":"%[1]d2","total-delete-files":"0","total-position-deletes":"0","total-equality-deletes":"0","engine-version":"4.1.2",
"app-id":"spark-5a1e0c9f3b7d4e62a8c1f0d9b3e7a645","engine-name":"spark","iceberg-version":"Apache Iceberg 1.11.0 (commit 0000000000000000000000000000000000000000)"},
"manifest-list":"%[5]s/metadata/snap-%[2]d-1-5a1e0c9f-3b7d-4e62-a8c1-f0d9b3e7a645.avro","schema-id":0}`

// writeLongHistory writes the metadata of a table of one column with that many snapshots.
func writeLongHistory(directory string, snapshots int) (file string, size int, err error) {
	const firstID, firstMillis = 1 << 60, 1_700_000_000_000
	m, ps := iceberg.Table{Location: "file:" + directory, Columns: []iceberg.Column{{Name: "column_0", Type: columnTypes[0]}}}.NewMetadata()
	content, err := m.MarshalJSON()
	var members map[string]any
	if err := errors.Join(ps.Err(), err, json.Unmarshal(content, &members)); err != nil {
		return "", 0, err
	}
	list := func(entry func(i int) string) json.RawMessage {
		return []byte("[" + repeated(snapshots, ",", entry) + "]")
	}
	members["snapshots"] = list(func(i int) string {
		return fmt.Sprintf(sparksSnapshot, i+1, firstID+i, firstID+i-1, firstMillis+i, m.Location)
	})
	members["snapshot-log"] = list(func(i int) string {
		return fmt.Sprintf(`{"timestamp-ms":%d,"snapshot-id":%d}`, firstMillis+i, firstID+i)
	})
	members["current-snapshot-id"], members["last-sequence-number"] = firstID+snapshots-1, snapshots
	content, err = json.Marshal(members)
	file = filepath.Join(directory, "metadata", "10000-history.metadata.json")
	return "file:" + file, len(content), errors.Join(err, os.MkdirAll(filepath.Dir(file), 0o755), os.WriteFile(file, content, 0o644))
}

// readMetadataOf reads a file of that content, which is then padded to the given size.
func readMetadataOf(name string, content []byte, size int64) error {
	file, err := filepath.Abs(name)
	if err := errors.Join(err, os.WriteFile(file, content, 0o600), os.Truncate(file, max(size, int64(len(content))))); err != nil {
		return err
	}
	return failure(tables.ReadMetadata(context.Background(), storage.New(storage.Config{}), "file:"+file))
}

// gzippedZeros returns a file that unpacks to that many MiB.
func gzippedZeros(mebibytes int) []byte {
	var member bytes.Buffer
	writer := gzip.NewWriter(&member)
	_, _ = writer.Write(make([]byte, 1<<20)) // A buffer takes all that it is given.
	_ = writer.Close()
	return bytes.Repeat(member.Bytes(), mebibytes)
}
