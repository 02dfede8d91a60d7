package tfcatalog_test

import (
	"fmt"
	"testing"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/glue"
	"github.com/aws/aws-sdk-go-v2/service/glue/types"
	"github.com/google/go-cmp/cmp"

	"terraform-provider-metastore/internal/provider/providertest"
	"terraform-provider-metastore/internal/testenv"
)

// moto was written by others, so it shows a misreading of the API that the store and the stand-in share.
// It has no functions, and so cannot say what a database holds. The database is therefore not dropped here.
func TestAccGlueOnMoto(t *testing.T) {
	t.Parallel()
	moto, dir := testenv.SharedMoto(t), t.TempDir()
	api := glue.NewFromConfig(providertest.Must(testenv.S3Writer.AWS(t.Context())), func(o *glue.Options) { o.BaseEndpoint = aws.String(moto.URL()) })
	w := providertest.NewWorkspace(t, providertest.Factories)
	applies := func(comment, table, summary string) {
		t.Helper()
		w.Write("main.tf", providertest.ProviderBlock(providertest.GlueSettings(moto.URL()), "")+fmt.Sprintf(`
resource "metastore_database" "db" {
  name       = "Second_Opinion"
  location   = "file://%s"
  comment    = %[2]q
  parameters = { step = %[2]q }
}
%s`, dir, comment, table))
		w.Succeeds("apply -auto-approve", summary)
		providertest.WantNoDrift(w)
	}
	table := func(comment, moreColumns string) string {
		return fmt.Sprintf(`
resource "metastore_table" "t" {
  database       = metastore_database.db.name
  name           = "Trips"
  format         = "parquet"
  comment        = %q
  columns        = [{ name = "id", type = "BIGINT", comment = "The trip" }%s]
  partition_keys = [{ name = "day", type = "date" }]
}`, comment, moreColumns)
	}
	database, name := aws.String("second_opinion"), aws.String("trips")
	stored := func() *types.Table {
		return providertest.Must(api.GetTable(t.Context(), &glue.GetTableInput{DatabaseName: database, Name: name})).Table
	}

	applies("First", table("First", ""), "2 added, 0 changed")
	crawled := stored()
	crawled.Parameters["classification"] = "parquet"
	providertest.Must(api.UpdateTable(t.Context(), &glue.UpdateTableInput{DatabaseName: database, TableInput: &types.TableInput{
		Name: name, Owner: crawled.Owner, Description: crawled.Description, TableType: crawled.TableType, Retention: 7,
		Parameters: crawled.Parameters, PartitionKeys: crawled.PartitionKeys, StorageDescriptor: crawled.StorageDescriptor,
	}}))
	applies("Second", table("Second", `, { name = "tip", type = "int" }`), "0 added, 2 changed")

	db, trips := providertest.Must(api.GetDatabase(t.Context(), &glue.GetDatabaseInput{Name: database})).Database, stored()
	got := []any{*db.Description, db.Parameters["step"], *trips.Description, *trips.TableType, trips.Parameters["classification"], trips.Retention}
	for _, column := range append(trips.StorageDescriptor.Columns, trips.PartitionKeys...) {
		got = append(got, *column.Name+" "+*column.Type)
	}
	want := []any{"Second", "Second", "Second", "EXTERNAL_TABLE", "parquet", int32(7), "id bigint", "tip int", "day date"}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("what moto holds (-want +got):\n%s", diff)
	}

	applies("Second", "", "0 changed, 1 destroyed")
	if left := providertest.Must(api.GetTables(t.Context(), &glue.GetTablesInput{DatabaseName: database})).TableList; len(left) > 0 {
		t.Errorf("moto still has the table %s", *left[0].Name)
	}
}
