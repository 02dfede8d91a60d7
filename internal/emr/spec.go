package emr

import (
	"maps"
	"path"
	"slices"
	"strings"

	"terraform-provider-metastore/internal/clientconfig"
)

// Spec is a job template as the user describes it.
type Spec struct {
	Job
	Metastore *clientconfig.Metastore
	Hudi      *Hudi
	Jars      []string
	SparkConf map[string]string
}

// Template renders the description.
func (s Spec) Template() Template {
	properties := s.wiring()
	maps.Copy(properties, s.SparkConf)
	if jars := s.allJars(); len(jars) > 0 {
		properties[clientconfig.SparkJars] = strings.Join(jars, ",")
	}
	return Template{Job: s.Job, SparkProperties: properties}
}

// KeysKnown reports whether it is certain which Spark properties there will be. An optional value
// that is not known yet may turn out to be null, and then has no property.
func (s Spec) KeysKnown() bool {
	properties := s.Template().SparkProperties
	optional := []string{properties[clientconfig.SparkJars]}
	if m := s.Metastore; m != nil {
		optional = append(optional, m.WarehouseDir, valueOf(m.Glue).CatalogID)
	}
	if h := s.Hudi; h != nil {
		optional = append(optional, h.Database, h.Table, strings.Join(h.PartitionFields, ","))
	}
	return !slices.Contains(optional, clientconfig.Unknown) && !slices.ContainsFunc(sortedKeys(properties), clientconfig.HasUnknown)
}

// wiring returns the Spark properties that come from the metastore and from Hudi.
func (s Spec) wiring() map[string]string {
	properties := map[string]string{}
	if s.Metastore != nil {
		maps.Copy(properties, s.Metastore.SparkProperties())
		if s.Hudi != nil {
			maps.Copy(properties, s.Hudi.sparkProperties(s.Metastore.URIs()))
		}
	}
	return properties
}

func (s Spec) allJars() []string {
	var listed []string
	if s.Metastore != nil {
		listed = s.Metastore.Jars()
	}
	if s.Hudi != nil {
		listed = append(listed, s.Hudi.jars(s.ReleaseLabel)...)
	}
	var jars []string
	for _, jar := range slices.Concat(listed, s.Jars) {
		if !slices.Contains(jars, jar) {
			jars = append(jars, jar)
		}
	}
	return jars
}

// Recover finds the shortest description that renders to exactly this template. Properties that
// fit no mode stay in SparkConf, as do those of a sound template that a mode's checks would refuse.
func (t Template) Recover() Spec {
	byHand := Spec{Job: t.Job, SparkConf: t.SparkProperties}
	candidates := []Spec{{Job: t.Job}}
	if metastore := clientconfig.FromSparkProperties(t.SparkProperties); metastore != nil {
		candidates = []Spec{
			{Job: t.Job, Metastore: metastore, Hudi: guessHudi(t.SparkProperties)},
			{Job: t.Job, Metastore: metastore},
			{Job: t.Job},
		}
	}
	for _, spec := range candidates {
		spec.claim(t.SparkProperties)
		if spec.Template().Equal(t) && (!spec.Check().HasError() || byHand.Check().HasError()) {
			return spec
		}
	}
	return byHand
}

// claim spreads the properties over the description: jars to their owners, and whatever the wiring
// does not account for to SparkConf.
func (s *Spec) claim(properties map[string]string) {
	s.SparkConf = maps.Clone(properties)
	for key, value := range s.wiring() {
		if s.SparkConf[key] == value {
			delete(s.SparkConf, key)
		}
	}

	jars := splitJars(s.SparkConf[clientconfig.SparkJars])
	if len(jars) == 0 || strings.Join(jars, ",") != s.SparkConf[clientconfig.SparkJars] {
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
	s.Jars = jars
}

// startsWithDriver guesses whether the first jar is the JDBC driver: by its name, or for want of a better one.
func startsWithDriver(jars []string, driverClass string) bool {
	if looksLikeDriver(jars[0], driverClass) {
		return true
	}
	anotherIs := slices.ContainsFunc(jars, func(jar string) bool { return looksLikeDriver(jar, driverClass) })
	return !anotherIs && !strings.Contains(path.Base(jars[0]), "hudi")
}

// looksLikeDriver reports whether a jar, package or class path is named after the driver's maker.
// Any jar may hold the driver of a maker that is not known here.
func looksLikeDriver(location, driverClass string) bool {
	for _, maker := range []string{"mariadb", "mysql", "postgres"} {
		if strings.Contains(driverClass, maker) {
			return strings.Contains(strings.ToLower(location), maker)
		}
	}
	return true
}

func splitJars(list string) []string {
	return strings.FieldsFunc(list, func(r rune) bool { return r == ',' || r == ' ' })
}
