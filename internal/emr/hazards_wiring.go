package emr

import (
	"slices"
	"strings"

	"terraform-provider-metastore/internal/clientconfig"
	"terraform-provider-metastore/internal/jobcheck"
	"terraform-provider-metastore/internal/problem"
)

// Spark takes Hive's setting where its own is missing.
const sparkHiveWarehouseDir = clientconfig.SparkHadoopPrefix + clientconfig.KeyWarehouseDir

// checkWarehouse finds a job that would give a new database a directory in its own pod.
func (s Spec) checkWarehouse(p *problem.List) {
	if s.Metastore == nil && !slices.ContainsFunc(selectingKeys, s.sets) || s.hasUnseenSettings() {
		return
	}
	const loss = "That disk is deleted with the pod, while the metastore keeps pointing at it."
	warehouse, _ := s.warehouse()
	directory := strings.TrimSpace(warehouse.value)
	// A placeholder at the start may stand for the scheme.
	start, _, _ := strings.Cut(directory, "/")
	switch hasScheme := strings.Contains(start, ":") || clientconfig.IsOpaque(start); {
	case directory == "" && s.Metastore == nil:
		jobcheck.NoWarehouse.Errorf(p, attribute("spark_conf"), "No warehouse directory",
			"Spark would put new databases on the driver's disk. %s Set %s, such as to s3://lake/warehouse.", loss, clientconfig.SparkWarehouseDir)
	case directory == "":
		jobcheck.NoWarehouse.Errorf(p, attribute("metastore"), "No warehouse directory",
			"Spark would put new databases on the driver's disk. %s Set metastore.warehouse_dir, such as to s3://lake/warehouse.", loss)
	case !hasScheme && !s.sets(clientconfig.SparkHadoopPrefix+"fs.defaultFS"):
		jobcheck.NoWarehouse.Warnf(p, warehouse.at, "Warehouse directory without a scheme",
			"Unless a volume is mounted there, this path is on the driver's disk. %s Begin it with s3://, or with file: if it is a volume.", loss)
	}
}

// warehouse returns the setting from which Spark takes its warehouse directory.
func (s Spec) warehouse() (setting, bool) {
	if s.Metastore != nil && s.Metastore.WarehouseDir != "" {
		return setting{at: attribute("metastore", "warehouse_dir"), value: s.Metastore.WarehouseDir}, true
	}
	if own, found := s.setting(clientconfig.SparkWarehouseDir); found {
		return own, true
	}
	return s.setting(sparkHiveWarehouseDir)
}

func (s Spec) checkDatabaseTLS(p *problem.List) {
	if jdbc := valueOf(s.Metastore).JDBC; jdbc != nil {
		clientconfig.CheckDatabaseTLS(p, attribute("metastore", "jdbc", "options"), jdbc.URL(), jdbc.Driver())
	} else if address, found := s.setting(sparkConnectionURL); found {
		driver, _ := s.setting(clientconfig.SparkHadoopPrefix + clientconfig.KeyConnectionDriver)
		clientconfig.CheckDatabaseTLS(p, address.at, address.value, driver.value)
	}
}
