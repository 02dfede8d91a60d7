package plan

import (
	"maps"
	"slices"
	"strings"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/checks"
	"terraform-provider-metastore/internal/problem"
	"terraform-provider-metastore/internal/textcheck"
)

// perKey is the rule of a map in which each key is owned separately.
type perKey[R any] struct {
	name  string
	field func(*R) *Map[string]
}

func (p perKey[R]) Plan(planned, state *R, owned Ownership) {
	value, recorded := p.field(planned), *p.field(state)
	switch {
	case value.IsNull() && !owned.has(p.name):
		*value = recorded
	case value.IsSet() && recorded.IsSet():
		*value = settle(*value, recorded, func(known Map[string]) bool { return p.needsNoWrite(known.Content, recorded.Content, owned) })
	}
}

// needsNoWrite reports whether the recorded map has every declared entry, and no owned key besides.
func (p perKey[R]) needsNoWrite(declared, recorded map[string]Text, owned Ownership) bool {
	for key, value := range declared {
		if value != recorded[key] {
			return false
		}
	}
	return !slices.ContainsFunc(owned[p.name], func(key string) bool { return hasKey(recorded, key) && !hasKey(declared, key) })
}

func (p perKey[R]) Refresh(state, stored *R, owned Ownership) {
	recorded := p.field(state)
	tracked := catalog.ComposedKeys(Entries(*p.field(stored)))
	maps.DeleteFunc(tracked, func(key, value string) bool {
		// No import keeps a secret, but earlier releases knew fewer forms of one.
		return !owned.hasKey(p.name, key) && (!hasKey(recorded.Content, key) || textcheck.HoldsSecret(key, value))
	})
	known := Entries(*recorded)
	tracked = catalog.ParametersAsSeen(tracked, known)
	if !maps.Equal(tracked, known) {
		*recorded = TextMap(tracked)
	}
}

func (p perKey[R]) Own(config *R, owned, _ Ownership, _ bool) {
	if declared := p.field(config); !declared.IsNull() {
		owned[p.name] = slices.Sorted(maps.Keys(declared.Content))
	}
}

// Release keeps on the server the keys that leave state without ever having been owned.
func (p perKey[R]) Release(state, planned *R, owned Ownership) (warnings problem.List) {
	recorded := p.field(state)
	inState := Entries(*recorded)
	var imported []string
	for _, key := range slices.Sorted(maps.Keys(inState)) {
		if !hasKey(p.field(planned).Content, key) && !owned.hasKey(p.name, key) {
			imported = append(imported, key)
			delete(inState, key)
		}
	}
	if len(imported) > 0 {
		*recorded = TextMap(inState)
		checks.ImportedKeys.Warnf(&warnings, problem.Path{p.name}, "Imported keys stay on the server",
			"The plan shows %s leaving %s, but no apply has set them, so Terraform only stops managing them.", strings.Join(imported, ", "), p.name)
	}
	return warnings
}

func hasKey[V any](m map[string]V, key string) bool {
	_, found := m[key]
	return found
}
