package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"terraform-provider-metastore/internal/glue/gluetest"
	"terraform-provider-metastore/internal/testenv"
	"terraform-provider-metastore/internal/testenv/proxy"
)

// A glueMeter counts the calls that reach the stand-in for Glue, those to STS included.
type glueMeter struct{ *gluetest.Server }

func (m glueMeter) TakeTraffic() proxy.Traffic {
	defer m.ResetCounts()
	return proxy.Traffic{Calls: m.Counts()}
}

func (l workload) withAWS() string {
	return l.locals() + fmt.Sprintf(`
resource "aws_glue_catalog_database" "lake" {
  name = %q
}
resource "aws_glue_catalog_table" "all" {
  for_each      = local.tables
  database_name = aws_glue_catalog_database.lake.name
  name          = each.key
  table_type    = "EXTERNAL_TABLE"
  parameters    = { EXTERNAL = "TRUE" }
  storage_descriptor {
    location      = each.value
    input_format  = "org.apache.hadoop.hive.ql.io.parquet.MapredParquetInputFormat"
    output_format = "org.apache.hadoop.hive.ql.io.parquet.MapredParquetOutputFormat"
    ser_de_info {
      serialization_library = "org.apache.hadoop.hive.ql.io.parquet.serde.ParquetHiveSerDe"
    }
    dynamic "columns" {
      for_each = local.columns
      content {
        name    = columns.value.name
        type    = columns.value.type
        comment = columns.value.comment
      }
    }
  }
}
`, l.database)
}

// onGlue prepares a configuration for the stand-in, with the providers in a mirror.
func (b *bench) onGlue(ctx context.Context, name string, server *gluetest.Server, mirror, configuration string) (subject, error) {
	dir, err := os.MkdirTemp(b.dir, "terraform-")
	if err == nil {
		err = os.WriteFile(filepath.Join(dir, "main.tf"), []byte(configuration), 0o644)
	}
	if err != nil {
		return subject{}, err
	}
	return terraformIn(dir, withoutLogging(), name, glueMeter{server}), testenv.Run(terraformCommand(ctx, dir, withoutLogging(), "init", "-plugin-dir", mirror))
}

// asFilesOnGlue prepares a workload of that size as one metastore_ddl.
func (b *bench) asFilesOnGlue(ctx context.Context, server *gluetest.Server, count int) (subject, error) {
	folder, err := os.MkdirTemp(b.dir, "sql-")
	if err == nil {
		err = workload{fmt.Sprint("files_", count), b.dir, count}.writeFiles(folder)
	}
	if err != nil {
		return subject{}, err
	}
	settings := fmt.Sprintf("glue = {}\naws = { region = %q, access_key = %q, secret_key = %q, endpoints = { glue = %[4]q, sts = %[4]q } }",
		gluetest.Region, testenv.S3Writer.ID, testenv.S3Writer.Secret, server.URL())
	return b.onGlue(ctx, fmt.Sprint(count, " tables in Glue, metastore_ddl"), server, b.pluginDir,
		b.providerBlocks(settings)+fmt.Sprintf("resource \"metastore_ddl\" \"lake\" {\n  paths = [%q]\n}", folder))
}

// glue holds SQL files against hashicorp/aws, on the stand-in for Glue.
func (b *bench) glue(ctx context.Context) error {
	const few, many = 200, 10_000
	mirror, err := testenv.AWSProviderMirror(ctx)
	if err != nil {
		return err
	}
	server := gluetest.New()
	defer server.Close()
	ours, errOurs := b.asFilesOnGlue(ctx, server, few)
	large, errLarge := b.asFilesOnGlue(ctx, server, many)
	theirs, errTheirs := b.onGlue(ctx, fmt.Sprint(few, " tables in Glue, hashicorp/aws"), server, mirror,
		testenv.AWSProviderBlock(gluetest.Region, server.URL())+workload{"resources", b.dir, few}.withAWS())
	if err := errors.Join(errOurs, errLarge, errTheirs); err != nil {
		return err
	}
	for _, s := range []subject{ours, theirs} {
		if _, err := b.take(ctx, s, create); err != nil {
			return err
		}
	}
	plans, err := b.planInTurns(ctx, b.runs, ours, theirs)
	if err != nil {
		return err
	}
	costs, err := b.takeAll(ctx, large, create, check)
	if err != nil {
		return err
	}
	b.report.atLeast("Glue, empty plan of 200 tables: hashicorp/aws's CPU over ours", ratio(plans[1].cpu, plans[0].cpu), 10)
	b.report.atLeast("Glue, empty plan of 200 tables: hashicorp/aws's calls over ours", float64(plans[1].traffic.Total())/float64(plans[0].traffic.Total()), 20)
	b.report.atMost("Glue, empty plan of 10,000 tables: calls", float64(costs[check].traffic.Total()), 150)
	return nil
}
