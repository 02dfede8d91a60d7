package clientconfig

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"terraform-provider-metastore/internal/jobcheck"
	"terraform-provider-metastore/internal/problem"
)

const (
	sparkMetastoreVersion  = "spark.sql.hive.metastore.version"
	sparkMetastoreJars     = "spark.sql.hive.metastore.jars"
	sparkMetastoreJarsPath = "spark.sql.hive.metastore.jars.path"
)

var versionForm = NewForm(`\d{1,3}\.\d{1,3}(\.\d{1,3}([.-][\w.-]+)?)?`, "a version such as 3.5 or 3.5.1")

// A sparkRelease says which Hive clients a Spark can load.
type sparkRelease struct {
	builtIn string
	ranges  [][2]string
}

var sparkReleases = map[string]sparkRelease{
	"2.2": {"1.2.1", [][2]string{{"0.12.0", "2.1.1"}}},
	"2.3": {"1.2.1", [][2]string{{"0.12.0", "2.1.1"}}},
	"2.4": {"1.2.1", [][2]string{{"0.12.0", "2.3.3"}}},
	"3.0": {"2.3.7", [][2]string{{"0.12.0", "2.3.7"}, {"3.0.0", "3.1.2"}}},
	"3.1": {"2.3.7", [][2]string{{"0.12.0", "2.3.7"}, {"3.0.0", "3.1.2"}}},
	"3.2": {"2.3.9", [][2]string{{"0.12.0", "2.3.9"}, {"3.0.0", "3.1.2"}}},
	"3.3": {"2.3.9", [][2]string{{"0.12.0", "2.3.9"}, {"3.0.0", "3.1.2"}}},
	"3.4": {"2.3.9", [][2]string{{"0.12.0", "2.3.9"}, {"3.0.0", "3.1.3"}}},
	"3.5": {"2.3.9", [][2]string{{"0.12.0", "2.3.9"}, {"3.0.0", "3.1.3"}}},
	"4.0": {"2.3.10", [][2]string{{"2.0.0", "2.3.10"}, {"3.0.0", "3.1.3"}, {"4.0.0", "4.0.1"}}},
	"4.1": {"2.3.10", [][2]string{{"2.0.0", "2.3.10"}, {"3.0.0", "3.1.3"}, {"4.0.0", "4.1.0"}}},
}

// hiveClient returns the settings that choose Spark's Hive client.
func (s Spark) hiveClient(p *problem.List) settings {
	at := problem.Path{"spark"}
	CheckOptionalForm(p, at.To("version"), s.Version, versionForm)
	CheckOptionalForm(p, at.To("metastore_version"), s.MetastoreVersion, versionForm)
	for i, jar := range s.MetastoreJarsPath {
		CheckJar(p, at.To("metastore_jars_path", i), jar)
	}

	jars, jarsPath := s.MetastoreJars, strings.Join(s.MetastoreJarsPath, ",")
	if jarsPath != "" {
		jars = cmp.Or(jars, "path")
	}
	switch {
	case !HasUnknown(jars) && (jars == "path") != (jarsPath != ""):
		jobcheck.ConflictingSetting.Errorf(p, at.To("metastore_jars"), "Conflicting metastore jars",
			`metastore_jars_path is read only where metastore_jars is "path" or left out, and "path" needs it.`)
	case jars == "path" && isVersion(s.Version) && compareVersions(s.Version, "3.1") < 0:
		jobcheck.ClientVersion.Errorf(p, at.To("metastore_jars_path"), "Spark is too old",
			"metastore_jars_path needs Spark 3.1 or later. Give a class path in metastore_jars instead.")
	}
	s.checkMetastoreVersion(p, cmp.Or(jars, "builtin") == "builtin")
	return givenOnly(settings{sparkMetastoreVersion: s.MetastoreVersion, sparkMetastoreJars: jars, sparkMetastoreJarsPath: jarsPath})
}

func (s Spark) checkMetastoreVersion(p *problem.List, builtInJars bool) {
	at := problem.Path{"spark", "metastore_version"}
	if s.MetastoreVersion != "" && s.Version == "" {
		jobcheck.ClientVersion.Errorf(p, at, "No Spark version", "Each Spark loads only some Hive clients. "+
			"Set spark.version too, so that metastore_version can be checked.")
	}
	if !isVersion(s.Version) || !isVersion(s.MetastoreVersion) {
		return
	}
	release, known := sparkReleases[minorVersion(s.Version)]
	switch {
	case !known:
		jobcheck.ClientVersion.Warnf(p, at, "Client version not checked", "This provider does not know which Hive clients Spark %s loads.", s.Version)
	case !release.loads(s.MetastoreVersion):
		jobcheck.ClientVersion.Errorf(p, at, "Unsupported metastore client", "Spark %s loads Hive clients %s, not %s. This is the client's version, "+
			"and it need not equal the server's.", s.Version, release.describe(), s.MetastoreVersion)
	case builtInJars && s.MetastoreVersion != release.builtIn:
		jobcheck.ClientVersion.Errorf(p, at, "Metastore jars needed", "Spark %s has the Hive %s client built in, and will not start with version %s on those jars. "+
			`Leave metastore_version out, or set metastore_jars_path, or set metastore_jars to "maven" or a class path.`,
			s.Version, release.builtIn, s.MetastoreVersion)
	}
}

func (r sparkRelease) loads(version string) bool {
	return slices.ContainsFunc(r.ranges, func(bounds [2]string) bool {
		return compareVersions(bounds[0], version) <= 0 && compareVersions(version, bounds[1]) <= 0
	})
}

func (r sparkRelease) describe() string {
	var ranges []string
	for _, bounds := range r.ranges {
		ranges = append(ranges, bounds[0]+" to "+bounds[1])
	}
	return strings.Join(ranges, " and ")
}

func isVersion(text string) bool {
	return versionForm.Pattern.MatchString(text)
}

var versionNumbers = regexp.MustCompile(`^(\d+\.\d+)(\.\d+)?`)

// minorVersion returns "3.5" for 3.5.1, and "" for what is no version.
func minorVersion(version string) string {
	if parts := versionNumbers.FindStringSubmatch(version); parts != nil {
		return parts[1]
	}
	return ""
}

// compareVersions looks at the first three numbers, and so ignores a vendor's suffix.
func compareVersions(a, b string) int {
	numbers := func(version string) []int {
		parsed := make([]int, 3)
		for i, part := range strings.Split(versionNumbers.FindString(version), ".") {
			parsed[i], _ = strconv.Atoi(part)
		}
		return parsed
	}
	return slices.Compare(numbers(a), numbers(b))
}
