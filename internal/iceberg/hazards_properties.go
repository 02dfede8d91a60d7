package iceberg

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"terraform-provider-metastore/internal/checks"
	"terraform-provider-metastore/internal/engines"
	"terraform-provider-metastore/internal/problem"
)

func (r *review) checkProperties() {
	for _, key := range slices.Sorted(maps.Keys(r.properties)) {
		at := problem.Path{"properties", problem.MapKey(key)}
		if i := slices.IndexFunc(engines.IcebergProperties, func(p engines.IcebergProperty) bool { return p.Matches(key) && r.reads(p) }); i >= 0 {
			r.checkValue(at, engines.IcebergProperties[i], key)
		}
		if column, isMetrics := strings.CutPrefix(key, metricsPrefix); isMetrics {
			r.checkMetricsColumn(at, column)
		}
	}
	if strings.EqualFold(r.properties[collectsProperty], "true") && r.judges != engines.None {
		checks.IcebergPurge.Warnf(&r.problems, problem.Path{"properties", problem.MapKey(collectsProperty)}, "A drop in Hive may delete the files",
			"With each commit, engines copy %s = true into the metastore as %s = true, "+
				"and DROP TABLE in Hive 4 then deletes the table's files. "+
				"Remove the property: snapshots expire just the same without the property.", collectsProperty, purgeParameter)
	}
}

// reads reports whether engines look at a property. Trino leaves an empty Parquet codec on its tables of other formats.
func (o outline) reads(p engines.IcebergProperty) bool {
	if p.Files == "" {
		return true
	}
	return p.Files == o.files() && (p.Codec == "" || strings.EqualFold(p.Codec, cmp.Or(o.properties[engines.IcebergCodecProperty(p.Files)], "gzip")))
}

func (r *review) checkValue(at problem.Path, p engines.IcebergProperty, key string) {
	value := r.properties[key]
	trait := p.Trait(value, r.version)
	ability := trait.Ability()
	lacking := r.judges & p.Readers() & ability.Lacking()
	if lacking == engines.None {
		return
	}
	const summary = "An engine cannot use the property"
	var found *problem.Problem
	if trait.IsMeasured() {
		found = checks.IcebergPropertyValue.Errorf(&r.problems, at, summary,
			"With %.200s = %.200q, %s. %s, %s", key, value, ability.Failures(lacking), r.betterValue(p, value), orUnlist(lacking))
	} else {
		found = checks.IcebergPropertyValue.Errorf(&r.problems, at, summary,
			"%.200s is %s, not %.200q. %s may fail on any other value, or take it for something else. %s.",
			key, p.Words, value, lacking, r.betterValue(p, value))
	}
	found.DependsOn(at)
	if p.Files != "" || p.ByVersion {
		found.Needs = append(found.Needs, versionAndFiles...)
	}
	if p.Codec != "" {
		found.Needs = append(found.Needs, problem.Path{"properties", problem.MapKey(engines.IcebergCodecProperty(p.Files))})
	}
	r.note(harm{what: key + "=" + value}, lacking)
}

// betterValue advises what the listed engines can use instead.
func (r *review) betterValue(p engines.IcebergProperty, value string) string {
	usable := slices.DeleteFunc(slices.Clone(p.Choices), func(choice string) bool {
		return r.judges&p.Trait(choice, r.version).Ability().Lacking() != engines.None
	})
	switch {
	case len(usable) == 1:
		return "Write " + usable[0]
	case len(usable) > 1:
		return "Write one of " + strings.Join(usable, ", ")
	case p.Takes(value):
		return "Remove the property"
	}
	return "Write " + p.Words + ", such as " + p.Example
}

// checkMetricsColumn finds the metrics of a missing column, over which Iceberg's library refuses to set any property.
func (r *review) checkMetricsColumn(at problem.Path, column string) {
	lacking := r.judges & engines.IcebergStrayMetrics.Ability().Lacking()
	if lacking == engines.None || !r.complete {
		return
	}
	for l := range r.root.walk() {
		if l.path().dotted() == column || l.shortPath().dotted() == column {
			return
		}
	}
	checks.IcebergMetricsColumn.Errorf(&r.problems, at, "A property names no column",
		"%.200s is not among the columns, in exactly that spelling. %s would then refuse to change the table's properties. "+
			"Correct the name, or remove the property.", column, lacking).DependsOn(everyColumn("name"), everyColumn("type"))
	r.note(harm{what: metricsPrefix + column}, lacking)
}
