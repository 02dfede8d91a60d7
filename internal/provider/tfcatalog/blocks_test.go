package tfcatalog_test

import (
	"fmt"
	"strings"
	"testing"

	"terraform-provider-metastore/internal/hmsclient/wire"
	"terraform-provider-metastore/internal/provider/providertest"
	"terraform-provider-metastore/internal/testenv"
)

// labWithDatabase is for tests of tables in a database that Terraform does not manage.
func labWithDatabase(t *testing.T, version testenv.HiveVersion) *providertest.Lab {
	l := providertest.LabOn(t, version)
	l.CreateDatabase()
	return l
}

// keyedTable declares a table with the partition key d. name is an expression.
func keyedTable(label, name string, rest ...string) string {
	return fmt.Sprintf(`
resource "metastore_table" %q {
  database       = "$DB"
  name           = %s
  format         = "text"
  columns        = [{ name = "id", type = "int" }]
  partition_keys = [{ name = "d", type = "int" }]
  %s
}`, label, name, strings.Join(rest, "\n"))
}

// partitionsOf lists partitions by their value of d. table is an expression.
func partitionsOf(label, table string, days ...int) string {
	var entries []string
	for _, day := range days {
		entries = append(entries, fmt.Sprintf(`"d=%d" = {}`, day))
	}
	return fmt.Sprintf("resource \"metastore_partitions\" %q {\n database = \"$DB\"\n table = %s\n partitions = { %s }\n}", label, table, strings.Join(entries, ", "))
}

func forgetting(address string) string {
	return "removed {\n from = " + address + "\n lifecycle { destroy = false }\n}"
}

func importing(address, id string) string {
	return fmt.Sprintf("import {\n to = %s\n id = %q\n}", address, id)
}

// unknownUntilApply declares terraform_data.<label>, whose output a plan does not know.
func unknownUntilApply(label, value string) string {
	return fmt.Sprintf("resource \"terraform_data\" %q {\n input = %q\n}", label, value)
}

// createKeyedTable makes, as another client, what keyedTable declares, with some partitions.
func createKeyedTable(l *providertest.Lab, name string, days ...string) {
	l.CreateTable(name, []string{"id int"}, providertest.SetField(providertest.RawColumns("d int"), 8))
	for _, day := range days {
		l.AddPartition(name, day)
	}
}

// analyse gives partitions of the table t the statistic that wantAnalysed looks for.
func analyse(l *providertest.Lab, days ...string) {
	const table = "t"
	for _, day := range days {
		partition := l.RawPartition(table, day)
		parameters := partition.Map(7).Strings() // Without the counts of files beside it, Hive 1 would discard it.
		parameters["numRows"] = "7"
		l.Call("alter_partition", wire.String(l.DB), wire.String(table), partition.With(7, wire.StringMap(parameters)))
	}
}

func wantAnalysed(l *providertest.Lab, table string, days ...string) {
	l.T.Helper()
	for _, day := range days {
		l.Want("the rows of partition "+day, l.RawPartition(table, day).Map(7).Strings()["numRows"], "7")
	}
}

// failsInAnyOrder plans with one resource at a time, and with ten.
func failsInAnyOrder(w *providertest.Workspace, wanted ...string) {
	w.Fails("plan -parallelism=1", wanted...)
	w.Fails("plan -parallelism=10", wanted...)
}
