package clientconfig

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"terraform-provider-metastore/internal/jobcheck"
	"terraform-provider-metastore/internal/problem"
)

// Beam is a pipeline that reads or writes tables through HCatalogIO.
type Beam struct {
	Version     string
	HiveVersion string
	// KeytabCopy is a second copy of the keytab, which Spark ships to the executors.
	KeytabCopy string
	Jars       []string
}

// subjectCredentials must be false for the Hive client within a pipeline to find its Kerberos login.
const subjectCredentials = "-Djavax.security.auth.useSubjectCredsOnly="

// keyNoClientCache turns off HCatalog's cache of clients, which works only if one class loader has both HCatalog and Hive.
// Under Spark, HCatalog comes with the job and Hive with Spark.
const keyNoClientCache = "hcatalog.hive.client.cache.disabled"

func (r *renderer) renderBeam(hadoop settings) {
	b, at := r.Beam, problem.Path{"beam"}
	if b == nil {
		return
	}
	b.check(r.problems)
	r.out.BeamProperties = union(settings{keyNoClientCache: "true"}, hadoop, givenOnly(settings{KeyWarehouseDir: r.Metastore.WarehouseDir}))

	spark := union(r.out.SparkProperties)
	appendItems(spark, SparkJars, b.Jars...)
	if b.KeytabCopy != "" {
		CheckForm(r.problems, at.To("keytab_copy"), b.KeytabCopy, fileForm)
		r.checkNotTheKeytab(at.To("keytab_copy"), b.KeytabCopy)
		if r.keytab() == "" {
			jobcheck.Kerberos.Errorf(r.problems, at.To("keytab_copy"), "No keytab", "keytab_copy is a copy of kerberos.keytab. "+
				"Set kerberos.keytab too.")
		}
		appendItems(spark, sparkFiles, b.KeytabCopy)
		addExecutorLogin(spark, b.KeytabCopy)
	}
	if r.Kerberos != nil {
		for _, key := range []string{sparkDriverJavaOptions, sparkExecutorJavaOptions} {
			if strings.Contains(spark[key], subjectCredentials+"true") {
				jobcheck.Kerberos.Errorf(r.problems, problem.Path{"spark", "conf", problem.MapKey(key)}, "Kerberos login would fail",
					"HCatalogIO needs %sfalse on the driver and the executors. Remove the option: it is added for you.", subjectCredentials)
			}
			appendItems(spark, key, subjectCredentials+"false")
		}
	}
	r.out.BeamSparkSubmitArgs = sparkSubmitArgs(spark)
}

// addExecutorLogin has the executors log in from a shipped keytab. HCatalogIO's writer calls the metastore from them, and Spark gives
// them neither the driver's login nor a token for Hive. Java's own Kerberos reads a keytab only by a JAAS file, whereas the node's
// library needs just a variable. A job that has chosen either way itself is left as it is.
func addExecutorLogin(spark settings, keytab string) {
	const nativeKerberos, jaasFile = "-Dsun.security.jgss.native=", "-Djava.security.auth.login.config="
	if options := spark[sparkExecutorJavaOptions]; strings.Contains(options, nativeKerberos) || strings.Contains(options, jaasFile) {
		return
	}
	appendItems(spark, sparkExecutorJavaOptions, nativeKerberos+"true")
	// The file lands in the executor's working directory, under its #fragment if it has one.
	location, alias, _ := strings.Cut(keytab, "#")
	maps.Copy(spark, union(settings{
		"spark.executorEnv.KRB5_CLIENT_KTNAME": "FILE:" + cmp.Or(alias, path.Base(location)),
		// The tickets stay out of the node's default cache, which other jobs share.
		"spark.executorEnv.KRB5CCNAME": "MEMORY:beam",
	}, spark))
}

func (b Beam) check(p *problem.List) {
	at := problem.Path{"beam"}
	CheckOptionalForm(p, at.To("version"), b.Version, versionForm)
	CheckOptionalForm(p, at.To("hive_version"), b.HiveVersion, versionForm)
	if minorVersion(b.Version) == "2.3" && minorVersion(b.HiveVersion) == "1.1" {
		jobcheck.ClientVersion.Errorf(p, at.To("hive_version"), "Beam and Hive do not match",
			"Beam 2.3's HCatalogIO calls methods that Hive 1.1 lacks, and fails with NoSuchMethodError. Ship Hive 2 jars with the job.")
	}
	for i, jar := range b.Jars {
		CheckJar(p, at.To("jars", i), jar)
	}
	if missing := missingJars(b.Jars, "hive-hcatalog-core", "snappy-java"); missing != "" {
		jobcheck.MissingJar.Errorf(p, at.To("jars"), "Missing jar", "HCatalogIO also needs %s. Add it, or leave jars out if the job's own jar bundles what it needs.", missing)
	}
}

// missingJars names the artifacts that a list of jars lacks. An empty list, or one that cannot be judged, lacks none.
func missingJars(jars []string, artifacts ...string) string {
	if len(jars) == 0 || slices.ContainsFunc(jars, func(jar string) bool { return IsOpaque(jar) || strings.Contains(jar, "*") }) {
		return ""
	}
	missing := slices.DeleteFunc(artifacts, func(artifact string) bool {
		return slices.ContainsFunc(jars, func(jar string) bool { return strings.HasPrefix(path.Base(jar), artifact) })
	})
	return strings.Join(missing, " and ")
}
