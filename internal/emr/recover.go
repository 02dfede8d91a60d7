package emr

import (
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"terraform-provider-metastore/internal/clientconfig"
)

// Recover finds the shortest description that renders to exactly this template. Properties that
// fit no mode stay in SparkConf, as do those of a sound template that a mode's checks would refuse.
func (t Template) Recover() Spec {
	byHand := Spec{Job: t.Job, SparkConf: t.SparkProperties}
	for _, spec := range t.candidates() {
		spec.distribute(t.SparkProperties)
		if spec.Template().Equal(t) && (!spec.Check().HasError() || byHand.Check().HasError()) {
			return spec
		}
	}
	return byHand
}

// candidates lists the descriptions that may fit, from the one that explains most.
func (t Template) candidates() []Spec {
	plain := []Spec{{Job: t.Job}}
	if metastore := clientconfig.FromSparkProperties(t.SparkProperties); metastore != nil {
		plain = []Spec{{Job: t.Job, Metastore: metastore, Hudi: guessHudi(t.SparkProperties)}, {Job: t.Job, Metastore: metastore}, {Job: t.Job}}
	}
	var all []Spec
	for _, spec := range plain {
		withFormat := spec
		withFormat.guessFormat(t.SparkProperties)
		if withFormat.Iceberg != nil || withFormat.Delta != nil {
			all = append(all, withFormat)
		}
		all = append(all, spec)
	}
	return all
}

// distribute spreads the properties over the description: jars to their owners, and whatever the wiring
// does not account for to SparkConf.
func (s *Spec) distribute(properties map[string]string) {
	s.SparkConf = maps.Clone(properties)
	for key, value := range s.wiring() {
		if s.SparkConf[key] == value {
			delete(s.SparkConf, key)
		} else if others, found := strings.CutPrefix(s.SparkConf[key], value+","); found && key == clientconfig.SparkExtensions {
			s.SparkConf[key] = others
		}
	}

	jars := splitList(s.SparkConf[clientconfig.SparkJars])
	if len(jars) == 0 || strings.Join(jars, ",") != s.SparkConf[clientconfig.SparkJars] {
		s.takeFormatJars(nil)
		return
	}
	delete(s.SparkConf, clientconfig.SparkJars)

	if s.Metastore != nil && s.Metastore.JDBC != nil {
		metastore, jdbc := *s.Metastore, *s.Metastore.JDBC
		if startsWithDriver(jars, jdbc.Driver()) {
			jdbc.DriverJar, jars = jars[0], jars[1:]
		}
		metastore.JDBC = &jdbc
		s.Metastore = &metastore
	}
	if s.Hudi != nil && len(jars) > 0 {
		if jars[0] != hudiBundle {
			s.Hudi.BundleJar = jars[0]
		}
		jars = jars[min(len(s.Hudi.jars(s.ReleaseLabel)), len(jars)):]
	}
	s.Jars = s.takeFormatJars(jars)
}

var formatJarName = regexp.MustCompile(`hudi|iceberg|delta-`)

// startsWithDriver guesses whether the first jar is the JDBC driver: by its name, or for want of a better one.
func startsWithDriver(jars []string, driverClass string) bool {
	if looksLikeDriver(jars[0], driverClass) {
		return true
	}
	anotherIs := slices.ContainsFunc(jars, func(jar string) bool { return looksLikeDriver(jar, driverClass) })
	return !anotherIs && !formatJarName.MatchString(path.Base(jars[0]))
}

// WiringLeftInPlace names the setting that selects the metastore of a recovered description that has
// no Metastore, if it stands where no mode would put it.
func (s Spec) WiringLeftInPlace() (setting string, found bool) {
	for _, candidate := range s.settings() {
		selects := slices.Contains(selectingKeys, clientconfig.SparkHadoopKey(candidate.key))
		if s.Metastore == nil && selects && !slices.Contains(selectingKeys, candidate.spelling) {
			return candidate.spelling + " in " + candidate.at[:1].String(), true
		}
	}
	return "", false
}
