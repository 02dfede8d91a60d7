package emr

import (
	"slices"
	"strings"

	"terraform-provider-metastore/internal/clientconfig"
	"terraform-provider-metastore/internal/jobcheck"
	"terraform-provider-metastore/internal/problem"
)

// sparkJarsFolder is on the JVM's own class path in EMR's images.
const sparkJarsFolder = "local:///usr/lib/spark/jars/"

func (s Spec) checkJDBC(p *problem.List) {
	jdbc, at := s.Metastore.JDBC, attribute("metastore", "jdbc")
	if jdbc == nil {
		return
	}
	s.checkReachable(p, at.To("host"), strings.Trim(jdbc.Host, "[]"))
	if jdbc.Password == nil {
		jobcheck.DatabasePassword.Errorf(p, at, "No database password", "Set password_secret to the Kubernetes secret that holds the password of %s.", at.To("username"))
	}
	if jdbc.DriverJar == "" && jdbc.Driver() != "" && !s.mayHaveDriver(jdbc.Driver()) {
		report := jobcheck.MissingJar.Errorf
		if s.mayBundleDriver() {
			report = jobcheck.MissingJar.Warnf
		}
		report(p, at, "No JDBC driver jar", "No jar of the job is named like a JDBC driver's jar, "+
			"without which the job fails at its first query. Set driver_jar to an s3:// URI, or to a local:// URI if the image has the jar.")
	}
}

// mayBundleDriver reports whether the job has a jar whose name does not tell what it holds.
func (s Spec) mayBundleDriver() bool {
	return slices.ContainsFunc(append(slices.Clone(s.Jars), valueOf(s.SparkSubmit).EntryPoint), func(location string) bool {
		return strings.HasSuffix(location, ".jar") && driverMaker(location) == ""
	})
}

func (s Spec) mayHaveDriver(driverClass string) bool {
	locations := slices.Clone(s.Jars)
	for _, setting := range s.settings() {
		for _, key := range optionKeys {
			if setting.key == key {
				locations = append(locations, setting.value)
			}
		}
	}
	return s.hasUnseenSettings() || slices.ContainsFunc(locations, func(location string) bool {
		return looksLikeDriver(location, driverClass) || clientconfig.IsOpaque(location) || strings.Contains(location, "*")
	})
}

// checkDriverVisible is for releases with Spark 3.5 or Java 11 and later. There Hive's connection
// pool is loaded with Spark itself, and JDBC hides from it any driver that arrives with the job.
// It only warns, because an image may have the driver where no property shows it.
func (s Spec) checkDriverVisible(p *problem.List, releaseLabel string) {
	if s.Metastore == nil || s.Metastore.JDBC == nil || s.Metastore.JDBC.DriverJar == "" && !s.mayHaveDriver(s.Metastore.JDBC.Driver()) {
		return
	}
	inImage := slices.ContainsFunc(s.allJars(), func(jar string) bool {
		return strings.HasPrefix(jar, sparkJarsFolder) || clientconfig.IsOpaque(jar)
	})
	arranged := slices.ContainsFunc(s.settings(), func(setting setting) bool {
		return setting.key == sparkDriverClassPath || setting.key == "spark.sql.hive.metastore.jars" && s.Iceberg == nil
	})
	if !inImage && !arranged && !s.hasUnseenSettings() {
		jobcheck.DriverVisibility.Warnf(p, attribute("metastore", "jdbc"), "JDBC driver out of the metastore's reach",
			"With the Spark and Java of %s, a driver that is only among the job's jars gives \"No suitable driver\". "+
				"Put it in the image and set driver_jar to %s<name>.jar, or, without iceberg, set spark.sql.hive.metastore.jars "+
				"as the resource's documentation shows.", releaseLabel, sparkJarsFolder)
	}
}
