package clientconfig

import (
	"cmp"
	"regexp"
	"strings"

	"terraform-provider-metastore/internal/jobcheck"
	"terraform-provider-metastore/internal/problem"
)

// SparkHadoopPrefix makes Spark hand a Hive or Hadoop setting on. Spark drops a key that does not
// start with "spark.", and the job then runs against an empty local metastore.
const SparkHadoopPrefix = "spark.hadoop."

// Spark's own settings that a description of a metastore touches.
const (
	SparkCatalogImplementation = "spark.sql.catalogImplementation"
	SparkWarehouseDir          = "spark.sql.warehouse.dir"
	SparkDriverPodTemplate     = "spark.kubernetes.driver.podTemplateFile"
	SparkJars                  = "spark.jars"
	SparkExtensions            = "spark.sql.extensions"
)

const (
	sparkSecretMountPrefix = "spark.kubernetes.driver.secrets."
	sparkPasswordReference = "spark.kubernetes.driver.secretKeyRef." + PasswordVariable
)

var secretMountKey = regexp.MustCompile(`^spark\.kubernetes\.(?:driver|executor)\.secrets\.(.+)$`)

// SparkHadoopKey spells Spark's second way to a Hive setting, spark.hive.x, as the first, which it
// overrides. Any other key stays as it is.
func SparkHadoopKey(key string) string {
	if rest, found := strings.CutPrefix(key, "spark.hive."); found {
		return SparkHadoopPrefix + "hive." + rest
	}
	return key
}

// SparkProperties returns what Spark needs to reach the metastore, apart from Jars: spark.jars is
// one list, which the caller joins with jars of its own.
func (m Metastore) SparkProperties() map[string]string {
	properties := map[string]string{}
	for key, value := range m.HiveProperties() {
		properties[SparkHadoopPrefix+key] = value
	}
	if !m.HiveSupportInCode {
		properties[SparkCatalogImplementation] = "hive"
	}
	setIfGiven(properties, SparkWarehouseDir, m.WarehouseDir)
	if m.Sidecar != nil {
		properties[SparkDriverPodTemplate] = m.Sidecar.PodTemplateFile
	}
	if m.JDBC != nil && m.JDBC.Password != nil {
		// Only the driver talks to the metastore, so executors are not given the secret.
		if secret := m.JDBC.Password; secret.Form == FormEnvironment {
			properties[sparkPasswordReference] = secret.Name + ":" + cmp.Or(secret.Key, DefaultPasswordKey)
		} else {
			properties[sparkSecretMountPrefix+secret.Name] = secret.mountPath()
		}
	}
	return properties
}

// Jars returns the jars that the mode adds to the client's class path.
func (m Metastore) Jars() []string {
	if m.JDBC == nil || m.JDBC.DriverJar == "" {
		return nil
	}
	return []string{m.JDBC.DriverJar}
}

// CheckSecretVolume refuses a Spark property that mounts a secret which no pod can have: Spark
// names the volume <secret>-volume, and Kubernetes wants a DNS label there.
func CheckSecretVolume(p *problem.List, at problem.Path, key string) {
	const longestName = 63 - len("-volume")
	match := secretMountKey.FindStringSubmatch(key)
	if match != nil && !IsOpaque(key) && (strings.Contains(match[1], ".") || len(match[1]) > longestName) {
		jobcheck.SecretVolume.Errorf(p, at, "Secret that Spark cannot mount", "Spark names the pod's volume %.300s-volume, which "+
			"Kubernetes refuses. Give the secret a name of up to %d characters, without dots.", match[1], longestName)
	}
}
