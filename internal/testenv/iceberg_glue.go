package testenv

import (
	"context"
	_ "embed"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"testing"

	"terraform-provider-metastore/internal/glue/gluetest"
)

//go:embed java/IcebergOnGlue.java
var icebergOnGlueSource []byte

// IcebergOnGlue is Iceberg's own Java GlueCatalog, as the other client of a stand-in for Glue. It runs from the jars of
// Trino's connector. Those lack Iceberg's reader of Parquet, so it reads and writes only data files in Avro.
type IcebergOnGlue struct {
	conversation
}

// NewIcebergOnGlue starts the client for one test. The first request waits until it is ready, and reports a failed start.
func NewIcebergOnGlue(t testing.TB, glue *gluetest.Server, s3 *S3) *IcebergOnGlue {
	t.Helper()
	jars := slices.Concat(Jars(t, "trino-iceberg"), Jars(t, "trino-hdfs"))
	return ForTest(t, func() (*IcebergOnGlue, error) { return startIcebergOnGlue(t.Context(), jars, glue, s3) })
}

func startIcebergOnGlue(ctx context.Context, jars []string, glue *gluetest.Server, s3 *S3) (_ *IcebergOnGlue, err error) {
	i := &IcebergOnGlue{}
	defer func() {
		if err != nil {
			i.Stop()
			err = fmt.Errorf("starting Iceberg's GlueCatalog: %w", err)
		}
	}()
	driver, err := CompileJava(ctx, "IcebergOnGlue", icebergOnGlueSource, jars...)
	if err != nil {
		return nil, err
	}
	if i.dir, err = os.MkdirTemp("", "iceberg-"); err != nil {
		return nil, err
	}
	cmd := exec.CommandContext(context.WithoutCancel(ctx), trinoTool("java"), slices.Concat(quickJVMFlags, []string{
		"-Djava.io.tmpdir=" + i.dir, "-classpath", joinClassPath(append([]string{driver}, jars...)), "IcebergOnGlue",
		"glue.endpoint=" + glue.URL(), "s3.endpoint=" + s3.URL(), "s3.path-style-access=true",
		"s3.access-key-id=" + S3Writer.ID, "s3.secret-access-key=" + S3Writer.Secret,
	})...)
	cmd.Dir = i.dir
	cmd.Env = []string{
		"LC_ALL=C.UTF-8", "AWS_EC2_METADATA_DISABLED=true", "AWS_CONFIG_FILE=" + os.DevNull, "AWS_SHARED_CREDENTIALS_FILE=" + os.DevNull,
		"AWS_REGION=" + gluetest.Region, "AWS_ACCESS_KEY_ID=" + gluetest.OtherKey, "AWS_SECRET_ACCESS_KEY=secret",
		"AWS_ENDPOINT_URL=" + refusingEndpoint(),
	}
	return i, i.start(cmd)
}

// Do carries out an action on a table, named as db.table, and returns its rows. A null is NULL.
//
//	create database   name=value...             of a database's properties, such as location
//	create            schema name=value...      the schema is Iceberg's JSON; the table gets two buckets of its first column
//	drop column       name
//	append            column=value...           one row, of numbers and strings
//	rows
//	columns                                     each one's name and type
//	properties        name...                   the value of each
func (i *IcebergOnGlue) Do(ctx context.Context, action, name string, arguments ...string) ([][]string, error) {
	return ask[[]string](ctx, &i.conversation, struct {
		Action, Name string
		Arguments    []string
	}{action, name, arguments})
}
