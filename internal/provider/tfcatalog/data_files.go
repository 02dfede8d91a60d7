package tfcatalog

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/datasource/schema"

	"terraform-provider-metastore/internal/plan"
	"terraform-provider-metastore/internal/provider/attribute"
	"terraform-provider-metastore/internal/provider/backend"
	"terraform-provider-metastore/internal/provider/report"
	"terraform-provider-metastore/internal/provider/tfvalue"
)

var (
	_ datasource.DataSourceWithConfigure      = (*filesDataSource)(nil)
	_ datasource.DataSourceWithValidateConfig = (*filesDataSource)(nil)
)

// filesDataSource is no catalogDataSource, since for a location it needs no metastore.
type filesDataSource struct {
	backend.DataSourceBase
}

// NewFilesDataSource returns the data source metastore_files.
func NewFilesDataSource() datasource.DataSource {
	return &filesDataSource{}
}

func (*filesDataSource) Metadata(_ context.Context, req datasource.MetadataRequest, resp *datasource.MetadataResponse) {
	resp.TypeName = req.ProviderTypeName + "_files"
}

func (*filesDataSource) Schema(_ context.Context, _ datasource.SchemaRequest, resp *datasource.SchemaResponse) {
	resp.Schema = schema.Schema{
		MarkdownDescription: "Reads the format, columns and partition keys from a sample of Parquet, ORC or Avro files, in the form that `metastore_table` takes. " +
			"For a table, it also reports where the table does not fit its files.",
		Attributes: map[string]schema.Attribute{
			"location": ownableText("A directory on S3, HDFS or the local disk. Defaults to the location of `table`."),
			"database": attribute.OptionalText("The name of the table's database, in any letter case. It has no default. Leave it out if you set `location`."),
			"table":    attribute.OptionalText("The name of the table whose files are read, in any letter case. It has no default. Leave it out if you set `location`."),

			"format":         computedText("The format of the files, which is `parquet`, `orc` or `avro`. It is null for files of any other format."),
			"columns":        computedColumns("The columns of all the sampled files together. Partition keys are left out."),
			"partition_keys": computedColumns("The keys of the directories named `key=value`. Each key gets the type `int`, `bigint`, `date` or `string`, according to its values."),
			"parameters":     computedTextMap("The table parameters that the files need. Some Avro files need `avro.schema.literal`. For other files the map is empty."),
			"sampled":        computedTextList("The files from which the columns were read."),
			"mismatches": computedTextList("What the provider's `engines` would misread in the table's sampled files. Each entry names the attribute, the file and the fix. " +
				"The list is empty if the files fit the table, and null if you set `location`."),
		},
	}
}

func (*filesDataSource) ValidateConfig(_ context.Context, req datasource.ValidateConfigRequest, resp *datasource.ValidateConfigResponse) {
	report.Problems(&resp.Diagnostics, tfvalue.Decode(req.Config.Raw, plan.Files{}).Validate())
}

func (d *filesDataSource) Read(ctx context.Context, req datasource.ReadRequest, resp *datasource.ReadResponse) {
	found, problems := d.Backends.Session().ReadFiles(ctx, tfvalue.Decode(req.Config.Raw, plan.Files{}))
	report.Problems(&resp.Diagnostics, problems)
	if !problems.HasError() {
		resp.State.Raw = tfvalue.Encode(found, req.Config.Raw.Type()).Value(req.Config.Raw.Type())
	}
}
