package provider

import (
	"context"
	"fmt"
	"testing"
	"time"

	"terraform-provider-metastore/internal/testenv"
)

func TestAccCatalogLakeModule(t *testing.T) {
	l := lakeOn(t, testenv.Hive31)
	w := newWorkspace(t, providerFactories)
	w.copyExample("modules/lake")
	w.write("provider.tf", l.config())
	w.succeeds("init")
	w.succeeds("test", "6 passed, 0 failed")
}

func TestAccEMROnEKSModule(t *testing.T) {
	t.Parallel()
	account, _ := newEMRStandIn(t)
	server, database := testenv.SharedSQL(t, "postgres"), testenv.UniqueSQLName()
	port := startHiveOnceSchemaExists(t, server, database)

	w := newWorkspace(t, account.factories)
	w.copyExample("modules/emr-on-eks")
	w.write("provider.tf", fmt.Sprintf("provider \"metastore\" {\n  uris = [\"thrift://%s\"]\n  timeout = \"5m\"\n  %s\n  aws = {%s\n  }\n}\n",
		testenv.LoopbackAddress(port), server.ProviderSetting(database), account.settings))
	w.write("terraform.tfvars", fmt.Sprintf(
		"warehouse_dir = %q\nexecution_role_arn = %q\nvirtual_cluster_id = %q\nsnapshot_before_upgrade = false\n",
		"file://"+t.TempDir(), account.roleARN, account.clusterID))
	w.succeeds("init")
	w.succeeds("test", "7 passed, 0 failed")
}

// startHiveOnceSchemaExists does what a supervisor such as Kubernetes would. It returns the port at once.
func startHiveOnceSchemaExists(t *testing.T, server *testenv.SQLServer, database string) int {
	port, ended := must(testenv.FreePort()), make(chan struct{})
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
