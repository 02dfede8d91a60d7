package provider_test

import (
	"context"
	"fmt"
	"testing"
	"time"

	"terraform-provider-metastore/internal/provider/providertest"
	"terraform-provider-metastore/internal/testenv"
)

func TestAccSlowEMROnEKSModule(t *testing.T) {
	t.Parallel()
	account, _ := providertest.NewEMRStandIn(t)
	server, database := testenv.SharedSQL(t, "postgres"), testenv.UniqueSQLName()
	port := startHiveOnceSchemaExists(t, server, database)

	w := providertest.NewWorkspace(t, account.Factories)
	w.CopyExample("modules/emr-on-eks")
	w.Write("provider.tf", fmt.Sprintf("provider \"metastore\" {\n  uris = [\"thrift://%s\"]\n  timeout = \"5m\"\n  %s\n  aws = {%s\n  }\n}\n",
		testenv.LoopbackAddress(port), server.ProviderSetting(database), account.Settings))
	w.Write("terraform.tfvars", fmt.Sprintf(
		"warehouse_dir = %q\nexecution_role_arn = %q\nvirtual_cluster_id = %q\nsnapshot_before_upgrade = false\n",
		"file://"+t.TempDir(), account.RoleARN, account.ClusterID))
	w.Succeeds("init")
	w.Succeeds("test", "7 passed, 0 failed")
}

// startHiveOnceSchemaExists does what a supervisor such as Kubernetes would. It returns the port at once.
func startHiveOnceSchemaExists(t *testing.T, server *testenv.SQLServer, database string) int {
	port, ended := providertest.Must(testenv.FreePort()), make(chan struct{})
	go func(ctx context.Context) {
		defer close(ended)
		for server.Exec(ctx, database, `SELECT * FROM "VERSION"`) != nil && ctx.Err() == nil {
			time.Sleep(100 * time.Millisecond)
		}
		hive, err := testenv.StartHive(ctx, testenv.HiveOptions{Version: testenv.Hive31, Port: port, Database: server.JDBC(database)})
		if err != nil {
			t.Error(err)
			return
		}
		<-ctx.Done()
		hive.Stop()
	}(t.Context())
	t.Cleanup(func() { <-ended })
	return port
}
