package plan

import (
	"reflect"
	"strings"

	"terraform-provider-metastore/internal/checks"
	"terraform-provider-metastore/internal/problem"
)

// Every resource has a field WarnOnly. It steers the provider, is not stored in the metastore, and is null unless it is configured.

func warnOnlyOf[V any](resource *V) *List[string] {
	list, _ := reflect.TypeAssert[*List[string]](reflect.ValueOf(resource).Elem().FieldByName("WarnOnly").Addr())
	return list
}

// Waivers returns what a resource's warn_only says.
func Waivers[V any](resource V) problem.Waivers {
	list := *warnOnlyOf(&resource)
	if list.IsNull() {
		return problem.Waivers{}
	}
	return problem.Waivers{Entries: Texts(list), Unknown: !list.isWhollyKnown()}
}

// WarnOnlyFor returns the warn_only that one object of a metastore_ddl would have in a resource of its own.
func WarnOnlyFor(all problem.Waivers, id string) List[string] {
	switch {
	case all.Unknown:
		return Unknown[[]Text]()
	case len(all.Entries) == 0:
		return List[string]{}
	}
	return TextList(all.For(id).Names())
}

// OnlyWaiversDiffer reports whether an update changes warn_only and nothing else.
func OnlyWaiversDiffer[V any](state, planned V) bool {
	return !Equal(*warnOnlyOf(&state), *warnOnlyOf(&planned)) && sameButForWaivers(state, planned)
}

func sameButForWaivers[V any](a, b V) bool {
	*warnOnlyOf(&a) = *warnOnlyOf(&b)
	return Equal(a, b)
}

// checkWarnOnly checks the entries of a resource that has one object.
func checkWarnOnly(ps *problem.List, list List[string]) {
	checkWaivers(ps, list, false)
}

func checkWaivers(ps *problem.List, list List[string], takesIDs bool) {
	const summary = "Invalid warn_only"
	for i, entry := range list.Content {
		at := problem.Path{problem.WarnOnly, i}
		name, id, hasID := strings.Cut(entry.Content, ":")
		switch err := checks.Registry.CheckWaivable(name); {
		case !entry.IsSet():
		case err != nil:
			checks.ArgumentValue.Errorf(ps, at, summary, "The entry is not valid here: %v.", err)
		case hasID && !takesIDs:
			checks.ArgumentValue.Errorf(ps, at, summary, "Only a metastore_ddl takes an id after a check's name. Write %q.", name)
		case hasID && !objectPatternForm.MatchString(id):
			checks.ArgumentValue.Errorf(ps, at, summary,
				"An id is database, database.name or database.name(), with * for a part or for all of it, unlike %.200q.", id)
		}
	}
}
