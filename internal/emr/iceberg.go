package emr

import (
	"cmp"

	"terraform-provider-metastore/internal/clientconfig"
	"terraform-provider-metastore/internal/jobcheck"
	"terraform-provider-metastore/internal/problem"
)

const (
	icebergFolder    = "local:///usr/share/aws/iceberg/lib/"
	icebergExtension = "org.apache.iceberg.spark.extensions.IcebergSparkSessionExtensions"

	// The first also serves the tables that are not Iceberg's, so only it can be Spark's own catalog.
	icebergSessionCatalog = "org.apache.iceberg.spark.SparkSessionCatalog"
	icebergCatalog        = "org.apache.iceberg.spark.SparkCatalog"

	// Every release knows Glue by its class, and only the later ones as type=glue.
	icebergGlueCatalog = "org.apache.iceberg.aws.glue.GlueCatalog"

	// In the jdbc mode Iceberg embeds a metastore of its own. Hive's default pool, BoneCP, is missing
	// from Spark 4, which picks another only for itself.
	sparkConnectionPool = clientconfig.SparkHadoopPrefix + "datanucleus.connectionPoolingType"
)

// Iceberg makes a job able to use the Iceberg tables of its metastore.
type Iceberg struct {
	// Catalog names a catalog of Iceberg's own. By default Iceberg joins Spark's.
	Catalog string
	// Jars replace those of the release, unless nil.
	Jars []string
}

func (i Iceberg) catalogKey() string {
	return sparkCatalogPrefix + cmp.Or(i.Catalog, SessionCatalog)
}

func (i Iceberg) sparkProperties(metastore clientconfig.Metastore) map[string]string {
	key := i.catalogKey()
	properties := map[string]string{clientconfig.SparkExtensions: icebergExtension, key: icebergCatalog}
	if key == sparkSessionCatalog {
		properties[key] = icebergSessionCatalog
	}
	if metastore.WarehouseDir != "" {
		properties[key+".warehouse"] = metastore.WarehouseDir
	}
	if metastore.JDBC != nil {
		properties[sparkConnectionPool] = "DBCP"
	}
	if metastore.Glue == nil {
		// Iceberg takes the metastore's address from Hadoop's settings, as Spark does.
		properties[key+".type"] = "hive"
		return properties
	}
	properties[key+".catalog-impl"] = icebergGlueCatalog
	if metastore.Glue.CatalogID != "" {
		properties[key+".glue.id"] = metastore.Glue.CatalogID
	}
	return properties
}

func icebergJars(r release) []string {
	if r.before(8, 0) {
		return []string{icebergFolder + "iceberg-spark3-runtime.jar"}
	}
	return []string{icebergFolder + "iceberg-spark4-runtime.jar"}
}

var catalogNameForm = clientconfig.NewForm(`[\w-]+`, "a name of letters, digits, hyphens and underscores")

func (s Spec) checkIceberg(p *problem.List) {
	if s.Iceberg == nil {
		return
	}
	at := attribute("iceberg")
	clientconfig.CheckOptionalForm(p, at.To("catalog"), s.Iceberg.Catalog, catalogNameForm)
	s.checkFormatJars(p, at, s.Iceberg.Jars)
	if s.Metastore == nil {
		return
	}
	rival := s.Iceberg.catalogKey() + ".catalog-impl"
	if s.Metastore.Glue != nil {
		rival = s.Iceberg.catalogKey() + ".type"
		if _, forSpark := s.warehouse(); forSpark && s.Metastore.WarehouseDir == "" && !s.sets(s.Iceberg.catalogKey()+".warehouse") {
			jobcheck.NoWarehouse.Warnf(p, at, "No warehouse for Iceberg",
				"On Glue, Iceberg cannot place a new table unless the table or its database has a location. Set metastore.warehouse_dir.")
		}
	}
	for _, setting := range s.settings() {
		if setting.key == rival && !clientconfig.HasUnknown(rival) {
			jobcheck.ConflictingSetting.Errorf(p, setting.at, "Two kinds of Iceberg catalog",
				"Iceberg refuses a catalog with both type and catalog-impl, and iceberg already sets one of the two to suit metastore. Remove %s.",
				setting.spelling)
		}
	}
}
