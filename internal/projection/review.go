package projection

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"terraform-provider-metastore/internal/checks"
	"terraform-provider-metastore/internal/engines"
	"terraform-provider-metastore/internal/hivetype"
	"terraform-provider-metastore/internal/problem"
	"terraform-provider-metastore/internal/remedy"
)

// Hazards finds what makes a listed engine fail on the table's projection, or miss rows by it.
func (t Table) Hazards(listed engines.Listed) problem.List {
	readers := listed.Among(willing(t.Parameters))
	if readers == engines.None {
		return nil
	}
	if Engines(t.Parameters) == engines.None {
		return t.checkUnused(readers)
	}
	r := t.review(readers)
	if len(t.Keys) == 0 {
		r.refuse(both, EnabledKey, "the table has no partition keys to project. Give the table partition keys, or remove the parameter")
		return r.problems
	}
	r.checkOtherKeys()
	r.checkTemplate()
	return r.problems
}

func at(parameter string) problem.Path { return problem.Path{"parameters", problem.MapKey(parameter)} }

// checkUnused warns of a projection that is described, and neither turned on nor off.
func (t Table) checkUnused(readers engines.Set) (ps problem.List) {
	if strings.EqualFold(t.Parameters[EnabledKey], "false") || !Mentioned(t.Parameters) {
		return nil
	}
	checks.ProjectionUnused.Warnf(&ps, problem.Path{"parameters"}, "Projection is not enabled",
		`The table has parameters for partition projection, but in %s only its registered partitions are read. `+
			`Set %s, in lower case, to exactly "true" or "false".`, readers, EnabledKey).DependsOn(at(EnabledKey), at(ignoreKey))
	return ps
}

// A review reads a table's projection, and notes what its readers would make of it.
type review struct {
	Table
	readers  engines.Set
	problems problem.List
	// series has an entry for each key, which is nil if its projection cannot be read.
	series []series
	// needs are the values that the present findings rest on.
	needs []problem.Path
}

func (t Table) review(readers engines.Set) *review {
	r := &review{Table: t, readers: readers}
	common := []problem.Path{at(EnabledKey), at(ignoreKey), {"partition_keys", problem.Every{}, "name"}}
	for i, key := range t.Keys {
		k := keyReview{review: r, name: key.Name}
		k.keyType, _ = hivetype.Parse(key.Type) // The table's own checks report a type that cannot be read.
		r.needs = append(slices.Clip(common), problem.Path{"partition_keys", i, "type"})
		for _, property := range allProperties {
			r.needs = append(r.needs, at(k.parameter(property)))
		}
		r.series = append(r.series, k.read())
	}
	r.needs = common
	return r
}

// refuse reports a fault if it concerns a reader. The fault says what is wrong with the parameter, and what to do.
func (r *review) refuse(concerned engines.Set, parameter, fault string, facts ...any) *problem.Problem {
	among := r.readers & concerned
	if among == engines.None {
		return new(problem.Problem)
	}
	place := problem.Path{"parameters"}
	if _, given := r.Parameters[parameter]; given {
		place = at(parameter)
	}
	found := checks.Projection.Errorf(&r.problems, place, "Faulty partition projection",
		"%.200s: in %s, %s.", parameter, among, fmt.Sprintf(fault, facts...))
	found.DependsOn(append(slices.Clip(r.needs), at(parameter))...)
	if among == engines.Trino && concerned == engines.Trino {
		found.Offer(remedy.IgnoreProjection)
	}
	return found
}

// doubt is refuse for what may be harmless.
func (r *review) doubt(parameter, fault string, facts ...any) {
	r.refuse(both, parameter, fault, facts...).Warning = true
}

// checkOtherKeys finds the parameters that no engine looks up.
func (r *review) checkOtherKeys() {
	known := map[string]bool{EnabledKey: true, TemplateKey: true}
	var names []string
	for _, key := range r.Keys {
		names = append(names, key.Name)
		for _, property := range allProperties {
			known[prefix+key.Name+"."+property] = true
		}
	}
	for _, parameter := range slices.Sorted(maps.Keys(r.Parameters)) {
		lower := strings.ToLower(parameter)
		name, _, _ := strings.Cut(strings.TrimPrefix(lower, prefix), ".")
		switch {
		case known[parameter] || !isAboutProjection(parameter):
		case known[lower]:
			_, twice := r.Parameters[lower]
			r.refuse(both, parameter, "the parameter is looked up in lower case, so this spelling has no effect. Write %s", lower).Warning = twice
		case slices.Contains(names, name):
			r.doubt(parameter, "a key has no such property, so this has no effect. The properties are %s", strings.Join(allProperties, ", "))
		default:
			// Athena's guide demands that the key exists. Trino passes over the parameter.
			r.refuse(both, parameter, "only a partition key can be projected, and %.200q is not a partition key. "+
				"Name one of %.500s, or remove the parameter",
				name, strings.Join(names, ", ")).Warning = !r.readers.Has(engines.Athena)
		}
	}
}

func (r *review) checkTemplate() {
	template, given := r.Parameters[TemplateKey]
	if !given {
		return
	}
	found := placeholder.FindAllString(template, -1)
	for _, key := range r.Keys {
		if wanted := "${" + key.Name + "}"; !slices.Contains(found, wanted) {
			r.refuse(both, TemplateKey, "every query fails unless the template has a placeholder for each key, in lower case. Add %s", wanted).
				Offer(remedy.WritePlaceholder)
		}
	}
	for _, other := range slices.Compact(slices.Sorted(slices.Values(found))) {
		// One that only has capitals has been reported, unless the right one is there too.
		lower := strings.ToLower(other)
		if positionOf(r.Keys, other) < 0 && (positionOf(r.Keys, lower) < 0 || slices.Contains(found, lower)) {
			r.refuse(both, TemplateKey, "nothing fills in %.200s, which is not a partition key. Write its value in its place", other)
		}
	}
	switch scheme, path, _ := strings.Cut(template, ":"); {
	case !strings.HasPrefix(path, "/") || strings.Contains(scheme, "/") || template != strings.TrimSpace(template):
		r.refuse(both, TemplateKey, "the template is a whole location, and not a path within the table's. Write it as s3://bucket/path/${key}/")
	case strings.Contains(strings.TrimLeft(path, "/"), "//"):
		r.refuse(engines.Athena, TemplateKey, "each directory ends in a single slash. Remove the second")
	}
}
