package emr

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"terraform-provider-metastore/internal/clientconfig"
	"terraform-provider-metastore/internal/jobcheck"
	"terraform-provider-metastore/internal/problem"
)

var (
	releaseForm    = regexp.MustCompile(`^emr-(spark-)?(\d{1,4})\.(\d{1,4})\.(\d{1,4})((?:-[a-z0-9]+)*)-(latest|\d{8})$`)
	ec2ReleaseForm = regexp.MustCompile(`^emr-(spark-)?\d+\.\d+\.\d+$`)
)

// knownMinors holds the first and last minor version of each series of EMR on EKS.
var knownMinors = map[int]struct{ first, last int }{
	5: {32, 36},
	6: {2, 15},
	7: {0, 14},
	8: {0, 1},
}

type release struct {
	major, minor, patch int
	// sparkOnly marks the labels that start with emr-spark-, as all do from version 8.
	sparkOnly bool
	// variants are the words between the version and the date, such as java8.
	variants []string
}

func parseRelease(label string) (release, bool) {
	match := releaseForm.FindStringSubmatch(label)
	if match == nil {
		return release{}, false
	}
	number := func(group int) int {
		n, _ := strconv.Atoi(match[group]) // at most four digits
		return n
	}
	return release{major: number(2), minor: number(3), patch: number(4), sparkOnly: match[1] != "", variants: strings.Split(match[5], "-")[1:]}, true
}

func (r release) before(major, minor int) bool {
	return r.major < major || r.major == major && r.minor < minor
}

func (r release) predatesEKS() bool {
	return r.before(5, knownMinors[5].first) || r.major == 6 && r.minor < knownMinors[6].first
}

func (r release) known() bool {
	minors, found := knownMinors[r.major]
	return found && r.minor <= minors.last && r.patch == 0 && r.sparkOnly == (r.major >= 8)
}

// defaultRelease returns the label, or the default of the parameter that stands for it.
func (j Job) defaultRelease() (at problem.Path, label string) {
	if name, whole := wholePlaceholder(j.ReleaseLabel); whole {
		return attribute("parameters", problem.MapKey(name), "default"), j.Parameters[name].Default
	}
	return attribute("release_label"), j.ReleaseLabel
}

// checkRelease checks the label, and the features that the release must have.
func (s Spec) checkRelease(p *problem.List) {
	at, label := s.defaultRelease()
	if label == "" && s.ReleaseLabel != "" || clientconfig.HasUnknown(label) {
		return
	}

	const invalid = "Invalid release label"
	r, ok := parseRelease(label)
	switch {
	case ec2ReleaseForm.MatchString(label):
		jobcheck.ReleaseLabel.Errorf(p, at, invalid, "%s is a label of EMR on EC2. On EKS it ends in -latest or a date: write %s-latest.", label, label)
	case strings.Contains(label, "${"):
		jobcheck.ReleaseLabel.Errorf(p, at, invalid, "A placeholder must stand for the whole release label, but %.100q has more around it.", label)
	case !ok:
		jobcheck.ReleaseLabel.Errorf(p, at, invalid, "%.100q is not the label of a release for jobs, such as emr-7.5.0-latest or emr-spark-8.0.0-latest.", label)
	case slices.Contains(r.variants, "flink"):
		jobcheck.ReleaseLabel.Errorf(p, at, invalid, "%s names an image of Flink, but a job template runs Spark. Write emr-%d.%d.%d-latest.",
			label, r.major, r.minor, r.patch)
	case r.predatesEKS():
		jobcheck.ReleaseLabel.Errorf(p, at, invalid, "%s was never released for EKS, where the series begin at 5.32 and 6.2.", label)
	case !r.known():
		jobcheck.ReleaseLabel.Warnf(p, at, "Unknown release", "%s is not a release that this version of the provider knows. "+
			"The provider assumes that it has every feature of its series. If it is not a new release, check the number.", label)
		s.checkFeatures(p, r, label)
	default:
		s.checkFeatures(p, r, label)
	}
}

func (s Spec) checkFeatures(p *problem.List, r release, label string) {
	refuse := func(at problem.Path, feature, since string) { refuseRelease(p, at, feature, since, label) }
	if s.SparkSQL != nil && r.before(6, 7) {
		refuse(attribute("spark_sql"), "The Spark SQL driver", "6.7")
	}
	if s.Hudi != nil && s.Hudi.BundleJar == "" && r.before(6, 5) {
		refuse(attribute("hudi"), "Without a bundle_jar of Hudi 0.9 or later, Hudi's hms sync", "6.5")
	}
	s.checkFormatsShipped(p, r, label)
	if r.major == 5 {
		s.checkNoHadoopVariable(p, label)
	}
	if !r.before(7, 0) || strings.Contains(label, "-java1") {
		s.checkDriverVisible(p, label)
	}
	if r.before(5, 33) || r.major == 6 && r.before(6, 3) {
		if s.Metastore != nil && s.Metastore.Sidecar != nil {
			refuse(attribute("metastore", "sidecar"), "A pod template", "5.33, 6.3")
		}
		for _, setting := range s.settings() {
			if strings.HasSuffix(setting.key, ".podTemplateFile") {
				refuse(setting.at, "A pod template", "5.33, 6.3")
			}
		}
	}
}

// checkNoHadoopVariable is for the releases with Hadoop 2, which does not expand ${env.NAME}.
func (s Spec) checkNoHadoopVariable(p *problem.List, label string) {
	if secret := valueOf(valueOf(s.Metastore).JDBC).Password; secret != nil && secret.Form == clientconfig.FormEnvironment {
		jobcheck.ReleaseFeature.Errorf(p, attribute("metastore", "jdbc", "password_secret", "form"), "Release too old",
			"Hadoop reads a password from a variable only from version 3, and so from EMR 6, but the release is %s. Use a credential store.", label)
	}
	for _, setting := range s.settings() {
		if strings.HasPrefix(clientconfig.SparkHadoopKey(setting.key), clientconfig.SparkHadoopPrefix) && strings.Contains(setting.value, "${env.") {
			jobcheck.ReleaseFeature.Warnf(p, setting.at, "Release too old",
				"Hadoop fills in ${env.NAME} only from version 3, and so from EMR 6. On %s, %s may keep it as text.", label, setting.spelling)
		}
	}
}

func refuseRelease(p *problem.List, at problem.Path, feature, since, label string) {
	jobcheck.ReleaseFeature.Errorf(p, at, "Release too old", "%s needs EMR %s or later, but the release is %s.", feature, since, label)
}
