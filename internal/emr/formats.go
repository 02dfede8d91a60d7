package emr

import (
	"slices"
	"strings"

	"terraform-provider-metastore/internal/clientconfig"
	"terraform-provider-metastore/internal/jobcheck"
	"terraform-provider-metastore/internal/problem"
)

// SessionCatalog is the name of the catalog in which Spark looks up an unqualified table.
const SessionCatalog = "spark_catalog"

const (
	sparkCatalogPrefix  = "spark.sql.catalog."
	sparkSessionCatalog = sparkCatalogPrefix + SessionCatalog
)

// formatJars returns the jars of Iceberg or Delta.
func (s Spec) formatJars() []string {
	switch {
	case s.Iceberg != nil:
		return s.ownOrReleaseJars(s.Iceberg.Jars, icebergJars)
	case s.Delta != nil:
		return s.ownOrReleaseJars(s.Delta.Jars, deltaJars)
	}
	return nil
}

func (s Spec) ownOrReleaseJars(own []string, ofRelease func(release) []string) []string {
	if own != nil {
		return own
	}
	_, label := s.defaultRelease()
	if clientconfig.HasUnknown(label) {
		return []string{clientconfig.Unknown}
	}
	r, ok := parseRelease(label)
	if !ok {
		r = release{major: 7} // A check has said so, and was overruled.
	}
	return ofRelease(r)
}

func (s Spec) checkFormatJars(p *problem.List, at problem.Path, own []string) {
	for i, jar := range own {
		clientconfig.CheckJar(p, at.To("jars", i), jar)
	}
	name, _ := wholePlaceholder(s.ReleaseLabel)
	if parameter, declared := s.Parameters[name]; own == nil && declared && parameter.Default == "" {
		jobcheck.ReleaseFeature.Errorf(p, at, "No release to take jars from",
			"The jars' names depend on the release, which only a run gives. Give the parameter %s a default, or set %s.", name, at.To("jars"))
	}
}

// checkFormatsShipped looks at whether the release's image has the jars that the formats expect there.
func (s Spec) checkFormatsShipped(p *problem.List, r release, label string) {
	const summary = "Jars that the release may lack"
	if at := attribute("iceberg"); s.Iceberg != nil && s.Iceberg.Jars == nil {
		if r.before(6, 6) {
			refuseRelease(p, at, "Without jars of your own, Iceberg", "6.6", label)
		} else if !r.before(7, 7) && slices.Contains(r.variants, "java8") {
			jobcheck.ReleaseFeature.Warnf(p, at, summary, "From EMR 7.7, Iceberg needs Java 11, and the images for Java 8 leave it out. "+
				"Use a label without -java8, or set %s.", at.To("jars"))
		}
	}
	if at := attribute("delta"); s.Delta != nil && s.Delta.Jars == nil {
		if r.before(6, 9) {
			refuseRelease(p, at, "Without jars of your own, Delta Lake", "6.9", label)
		} else if !r.before(8, 0) {
			jobcheck.ReleaseFeature.Warnf(p, at, summary, "The provider assumes that %s has Delta's jars where EMR 7 has them, "+
				"which was not confirmed. Once a run has shown where the jars are, list them in %s.", label, at.To("jars"))
		}
	}
}

// withExtension returns Spark's list of extensions with the format's in it.
func withExtension(list, extension string) string {
	if listsExtension(list, extension) {
		return list
	}
	return extension + "," + list
}

func listsExtension(list, extension string) bool {
	return slices.Contains(splitList(list), extension)
}

// guessFormat sets Iceberg or Delta if the properties have that format's catalog.
func (s *Spec) guessFormat(properties map[string]string) {
	if properties[sparkSessionCatalog] == deltaCatalog {
		s.Delta = &Delta{}
		return
	}
	if s.Metastore == nil {
		return
	}
	if properties[sparkSessionCatalog] == icebergSessionCatalog {
		s.Iceberg = &Iceberg{}
		return
	}
	for _, key := range sortedKeys(properties) {
		if name, found := strings.CutPrefix(key, sparkCatalogPrefix); found && properties[key] == icebergCatalog {
			s.Iceberg = &Iceberg{Catalog: name}
			return
		}
	}
}

// takeFormatJars takes the format's jars from the front of the list, and returns the rest.
func (s *Spec) takeFormatJars(jars []string) []string {
	var own *[]string
	var name string
	switch {
	case s.Iceberg != nil:
		own, name = &s.Iceberg.Jars, "iceberg"
	case s.Delta != nil:
		own, name = &s.Delta.Jars, "delta"
	default:
		return jars
	}
	if shipped := s.formatJars(); len(jars) >= len(shipped) && slices.Equal(jars[:len(shipped)], shipped) {
		return jars[len(shipped):]
	}
	*own = []string{}
	for len(jars) > 0 && strings.Contains(jars[0], name) {
		*own, jars = append(*own, jars[0]), jars[1:]
	}
	return jars
}
