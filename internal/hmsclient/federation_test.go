package hmsclient_test

import (
	"testing"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/hmsclient"
	"terraform-provider-metastore/internal/testenv"
	"terraform-provider-metastore/internal/writer"
)

func TestAccSlowThroughWaggleDance(t *testing.T) {
	t.Parallel()
	far := newSandbox(t, testenv.Hive31, hmsclient.Config{})
	uri := testenv.NewWaggleDance(t, testenv.SharedHive(t, testenv.Hive23), testenv.SharedHive(t, testenv.Hive31))
	connection, err := hmsclient.New(hmsclient.Config{URIs: []string{uri}, User: "tester"})
	ctx, must := t.Context(), func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	must(err)
	defer connection.Close()
	client := writer.New(connection)

	near, err := client.CreateDatabase(ctx, catalog.Database{Name: far.db + "_near"})
	must(err)
	for _, database := range []string{near.Name, testenv.FederatedPrefix + far.db} {
		key := catalog.TableKey(database, "trips")
		declared := sandbox{db: database}.table("trips", "int")
		declared.PartitionKeys = []catalog.Column{{Name: "day", Type: "string"}}
		table, err := client.CreateTable(ctx, declared)
		must(err)
		commented := declared
		commented.Comment = "changed"
		_, err = client.UpdateTable(ctx, catalog.TableChange{Before: declared, After: commented})
		must(err)

		first, second := &catalog.Partition{Values: []string{"1"}}, &catalog.Partition{Values: []string{"2"}}
		noted := &catalog.Partition{Values: []string{"1"}, Parameters: map[string]string{"note": "kept"}}
		for _, changes := range []map[string]catalog.PartitionChange{
			{"day=1": {After: first}, "day=2": {After: second}},
			{"day=1": {Before: first, After: noted}, "day=2": {Before: second}},
		} {
			_, err = client.ChangePartitions(ctx, catalog.PartitionEdit{Table: key, Changes: changes})
			must(err)
		}
		left, err := client.Partitions(ctx, table, []string{"day=1", "day=2"})
		if err != nil || len(left) != 1 || left["day=1"].Parameters["note"] != "kept" {
			t.Errorf("%s has the partitions %v, %v", database, left, err)
		}
		if database != near.Name {
			if stored, err := far.Table(ctx, far.db, "trips"); err != nil || stored.Comment != "changed" {
				t.Errorf("the federated metastore holds %+v, %v", stored, err)
			}
		}
		must(client.DropTable(ctx, catalog.TableDrop{Table: key, Force: true}))
	}
}
