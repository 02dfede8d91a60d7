package plan

import (
	"maps"
	"slices"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/checks"
	"terraform-provider-metastore/internal/problem"
	"terraform-provider-metastore/internal/textcheck"
)

// A map of parameters may have a write-only twin, whose values only a configuration has. A state holds the twin's keys and a
// version in their place. A value is due, and so is written, when its key is new or missing on the server, or the version changes.
//
// Within this package a planned resource holds the values that are due, so that they go through every check. [Recordable] takes them out.

const writeOnlySuffix = "_wo"

// A twinMap points at the attributes of one map of parameters and its write-only twin.
type twinMap struct {
	name          string
	plain, values *Map[string]
	keys          *List[string]
	version       *Integer
	// versionName is that of the version's attribute, which a table's two maps share.
	versionName string
}

func twinMaps[R any](resource *R) []twinMap {
	const version = "parameters_wo_version"
	switch r := any(resource).(type) {
	case *Database:
		return []twinMap{{"parameters", &r.Parameters, &r.ParametersWO, &r.ParametersWOKeys, &r.ParametersWOVersion, version}}
	case *Table:
		return []twinMap{
			{"parameters", &r.Parameters, &r.ParametersWO, &r.ParametersWOKeys, &r.ParametersWOVersion, version},
			{"serde_parameters", &r.SerdeParameters, &r.SerdeParametersWO, &r.SerdeParametersWOKeys, &r.ParametersWOVersion, version},
		}
	case *IcebergTable:
		return []twinMap{{"properties", &r.Properties, &r.PropertiesWO, &r.PropertiesWOKeys, &r.PropertiesWOVersion, "properties_wo_version"}}
	}
	return nil
}

// bothEntries returns the entries of a map and of its write-only twin.
func bothEntries(plain, writeOnly Map[string]) map[string]string {
	entries := Entries(plain)
	for key, value := range writeOnly.Content {
		entries[key] = value.Content
	}
	return entries
}

func keyList(values Map[string]) List[string] {
	if !values.IsSet() {
		return List[string]{Presence: values.Presence}
	}
	return TextList(slices.Sorted(maps.Keys(values.Content)))
}

func withoutKeys(m Map[string], keys []string) Map[string] {
	if slices.ContainsFunc(keys, func(key string) bool { return hasKey(m.Content, key) }) {
		m.Content = maps.Clone(m.Content)
		maps.DeleteFunc(m.Content, func(key string, _ Text) bool { return slices.Contains(keys, key) })
	}
	return m
}

// keepDue takes out the values that the server has been given already.
func (m twinMap) keepDue(recorded twinMap) {
	if *m.version == *recorded.version {
		*m.values = withoutKeys(*m.values, Texts(*recorded.keys))
	}
	if m.values.IsSet() && len(m.values.Content) == 0 {
		*m.values = Map[string]{}
	}
}

func planWriteOnly[R any](planned, config, state *R) {
	configured, recorded := twinMaps(config), twinMaps(state)
	for i, m := range twinMaps(planned) {
		*m.values, *m.keys = *configured[i].values, keyList(*configured[i].values)
		m.keepDue(recorded[i])
		// A plan may keep an imported map that has more than the configuration, but not one with a value that is now write-only.
		if kept := withoutKeys(*m.plain, Texts(*m.keys)); len(kept.Content) < len(m.plain.Content) {
			*m.plain = kept
			if !configured[i].plain.IsNull() {
				*m.plain = *configured[i].plain
			}
		}
	}
}

// refreshWriteOnly sees only whether a key is there, since nothing is kept to compare its value with.
func refreshWriteOnly[R any](state, stored *R) {
	found := twinMaps(stored)
	for i, m := range twinMaps(state) {
		if len(m.keys.Content) > 0 {
			present := catalog.ComposedKeys(found[i].plain.Content)
			*m.keys = TextList(slices.DeleteFunc(Texts(*m.keys), func(key string) bool { return !hasKey(present, key) }))
		}
	}
}

func ownWriteOnly[R any](config *R, owned Ownership) {
	for _, m := range twinMaps(config) {
		if len(m.values.Content) > 0 {
			owned[m.name+writeOnlySuffix] = Texts(keyList(*m.values))
		}
	}
}

// changeWriteOnly gives the end of a change the values that are due, and its start a placeholder for each key that is to go.
func changeWriteOnly[R any](before, after *R) {
	recorded := twinMaps(before)
	for i, m := range twinMaps(after) {
		m.keepDue(recorded[i])
		leaving := map[string]string{}
		for _, key := range Texts(*recorded[i].keys) {
			leaving[key] = textcheck.Redacted
		}
		*recorded[i].values = nullIfEmpty(withoutKeys(TextMap(leaving), Texts(*m.keys)))
		*recorded[i].plain = withoutKeys(*recorded[i].plain, Texts(*m.keys))
	}
}

// SendsWriteOnly reports whether a planned resource has write-only values that are due, or may prove to.
func SendsWriteOnly[R any](planned R) bool {
	return slices.ContainsFunc(twinMaps(&planned), func(m twinMap) bool { return len(m.values.Content) > 0 || m.values.IsUnknown() })
}

// Recordable returns a resource as a plan or a state may hold it: with the keys of the configuration's write-only values, and no value.
func Recordable[R any](resource, config R) R {
	configured := twinMaps(&config)
	for i, m := range twinMaps(&resource) {
		if m.keys.IsNull() {
			*m.keys = keyList(*configured[i].values)
		}
		*m.values = Map[string]{}
	}
	return resource
}

// WithWriteOnly gives a final plan the write-only values of its configuration.
func WithWriteOnly[R any](planned, config R) R {
	configured := twinMaps(&config)
	for i, m := range twinMaps(&planned) {
		*m.values = *configured[i].values
	}
	return planned
}

// ConcealWriteOnly takes a configuration's write-only values out of the findings about it, and points those at the attributes that hold them.
func ConcealWriteOnly[R any](config R, ps problem.List) problem.List {
	if len(ps) == 0 {
		return ps
	}
	for _, m := range twinMaps(&config) {
		for key, value := range m.values.Content {
			textcheck.Conceal(ps, value.Content, textcheck.Redacted)
			for i, p := range ps {
				if len(p.Path) == 2 && p.Path[0] == m.name && p.Path[1] == problem.MapKey(key) {
					ps[i].Path = problem.Path{m.name + writeOnlySuffix, p.Path[1]}
				}
			}
		}
	}
	return ps
}

// validateWriteOnly completes the findings of a resource's Validate.
func validateWriteOnly[R any](config R, ps problem.List) problem.List {
	ps = ConcealWriteOnly(config, ps)
	for _, m := range twinMaps(&config) {
		checkTwin(&ps, m)
	}
	return ps
}

func checkTwin(ps *problem.List, m twinMap) {
	name := m.name + writeOnlySuffix
	if len(m.values.Content) > 0 && m.version.IsNull() {
		checks.ArgumentValue.Errorf(ps, problem.Path{m.versionName}, "No version",
			"No plan can see that a value of %s has changed. Set %s, to 1 at first, and raise it with each change.", name, m.versionName)
	}
	for _, key := range Texts(keyList(*m.values)) {
		if hasKey(m.plain.Content, key) {
			checks.ArgumentValue.Errorf(ps, problem.Path{m.name, problem.MapKey(key)}, "Key in two maps",
				"%.200q is in both %s and %s. Keep the key in only one of the two.", key, m.name, name)
		}
	}
}

// WithStored returns a state that has those of a configuration's secret parameters which the server holds just so, and whether there are any.
// An import leaves them out of the state, and yet declaring them changes nothing. Stored has the server's maps by attribute.
func WithStored[R any](state R, secrets []Secret, stored map[string]map[string]string) (_ R, found bool) {
	for _, m := range twinMaps(&state) {
		for _, secret := range secrets {
			key, isParameter := secret.Parameter()
			if isParameter && secret.At[0] == m.name && m.plain.IsSet() && secret.Value == Set(stored[m.name][key]) {
				m.plain.Content, found = maps.Clone(m.plain.Content), true
				m.plain.Content[key] = secret.Value
			}
		}
	}
	return state, found
}

// WithConfiguredParameters undoes the choice of a recorded map over the configured one, for a plan that was made from [WithStored].
func WithConfiguredParameters[R any](planned, config R) R {
	configured := twinMaps(&config)
	for i, m := range twinMaps(&planned) {
		if !configured[i].plain.IsNull() {
			*m.plain = *configured[i].plain
		}
	}
	return planned
}
