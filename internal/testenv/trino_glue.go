package testenv

import (
	"fmt"
	"strings"
	"sync/atomic"
	"testing"

	"terraform-provider-metastore/internal/engines"
	"terraform-provider-metastore/internal/glue/gluetest"
)

// GlueCatalogs are the names in Trino of a Hive connector and an Iceberg connector on one stand-in for Glue.
// The first hands Iceberg tables on to the second.
type GlueCatalogs struct {
	Hive, Iceberg string
}

var glueCatalogsCount atomic.Int64

// AttachGlue gives the engines' Trino catalogs on a stand-in, as its other client. They reach local files and, unless it is nil, s3.
// That costs a second or two, so tests should share a stand-in where they can.
func (e Engines) AttachGlue(t testing.TB, glue *gluetest.Server, s3 *S3) GlueCatalogs {
	t.Helper()
	n := glueCatalogsCount.Add(1)
	names := GlueCatalogs{Hive: fmt.Sprintf("glue_%d", n), Iceberg: fmt.Sprintf("glue_iceberg_%d", n)}
	common := fmt.Sprintf(`hive.metastore.glue.region=%s
hive.metastore.glue.endpoint-url=%s
hive.metastore.glue.aws-access-key=%s
hive.metastore.glue.aws-secret-key=secret
fs.hadoop.enabled=true
`, gluetest.Region, glue.URL(), gluetest.OtherKey)
	if s3 != nil {
		common += fmt.Sprintf(`fs.s3.enabled=true
s3.endpoint=%s
s3.region=%s
s3.path-style-access=true
s3.aws-access-key=%s
s3.aws-secret-key=%s
`, s3.URL(), S3Region, S3Writer.ID, S3Writer.Secret)
	}
	e.SQL(t, engines.Trino, createCatalog(names.Iceberg, "iceberg", common+"iceberg.catalog.type=glue\n"))
	e.SQL(t, engines.Trino, createCatalog(names.Hive, "hive", common+sharedHiveConnector+`hive.metastore=glue
hive.security=allow-all
hive.hive-views.enabled=true
hive.non-managed-table-writes-enabled=true
hive.iceberg-catalog-name=`+names.Iceberg))
	return names
}

// createCatalog returns the statement that does what a catalog's properties file would.
func createCatalog(name, connector, file string) string {
	var properties []string
	for line := range strings.Lines(file) {
		key, value, _ := strings.Cut(strings.TrimSpace(line), "=")
		properties = append(properties, fmt.Sprintf("%q = '%s'", key, value))
	}
	return fmt.Sprintf("CREATE CATALOG %s USING %s WITH (%s)", name, connector, strings.Join(properties, ", "))
}
