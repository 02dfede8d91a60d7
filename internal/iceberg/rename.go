package iceberg

import (
	"maps"
	"slices"

	"terraform-provider-metastore/internal/checks"
	"terraform-provider-metastore/internal/problem"
	"terraform-provider-metastore/internal/remedy"
)

// A rename is an entry of renamed_columns, split into the struct and the lower-cased name on each side.
type rename struct {
	key                  string
	fromParent, toParent string
	from, to             string
	// listed tells that an earlier apply had the entry too, and applied that its new name has existed as well.
	listed, applied bool
}

// renames returns the entries of After, which must be valid.
func (c Change) renames() []rename {
	return convert(slices.Sorted(maps.Keys(c.After.RenamedColumns)), func(key string) rename {
		from, _ := parsePath(key)
		to, _ := parsePath(c.After.RenamedColumns[key])
		return rename{
			key: key, listed: c.Before.RenamedColumns[key] == c.After.RenamedColumns[key],
			fromParent: from[:len(from)-1].key(), from: folded(from[len(from)-1]),
			toParent: to[:len(to)-1].key(), to: folded(to[len(to)-1]),
		}
	})
}

// spellings returns the paths by which a rename can name the struct at s: old or new, and full or short.
func (s site) spellings() []string {
	var keys []string
	for _, l := range []nesting{s.old, s.now} {
		keys = append(keys, l.path().key(), l.shortPath().key())
	}
	return keys
}

// A fieldName is a lower-cased name within the struct of that id.
type fieldName struct {
	parent int
	name   string
}

func (l nesting) child(name string) fieldName {
	if len(l) == 0 {
		return fieldName{-1, folded(name)}
	}
	return fieldName{l.last().id, folded(name)}
}

// everyName returns the names in all the schemas that the table has had.
func (m Metadata) everyName() map[fieldName]bool {
	names := map[fieldName]bool{}
	for _, entry := range m.schemas.all() {
		for l := range decodeSchema(entry).root.walk() {
			names[l[:len(l)-1].child(l.last().name)] = true
		}
	}
	return names
}

// renamesAt returns the entries for the fields of the struct at s.
func (e *evolution) renamesAt(s site) []rename {
	spellings := s.spellings()
	renames := slices.DeleteFunc(slices.Clone(e.renames), func(r rename) bool {
		return r.from == r.to || !slices.Contains(spellings, r.fromParent) || !slices.Contains(spellings, r.toParent)
	})
	for i, r := range renames {
		// A table that made several renames at once never had the names in between.
		later := laterNames(r, renames)
		for _, other := range renames {
			// Entries may lead every old name to the last, and then a new entry's old name lies on the way of the earlier ones.
			if !other.listed && other.to == r.to {
				later = append(later, other.from)
			}
		}
		renames[i].applied = r.listed && slices.ContainsFunc(later, func(name string) bool { return e.everyName()[s.old.child(name)] })
	}
	return renames
}

// match returns, by position, the old field that each declared field of a struct continues.
//
// Entries may stay in a configuration for ever, so one takes effect only while its new name is free.
// Once applied, it also leaves alone a later column that has its old name.
func (e *evolution) match(renames []rename, old, now []field) map[int]int {
	unmatched, declared := positionsByName(old), positionsByName(now)
	sources := map[int]int{}
	for progress := true; progress; { // One rename can free the name that another needs.
		progress = false
		for _, r := range renames {
			from, exists := unmatched[r.from]
			_, stays := declared[r.from]
			name := finalName(r, renames, declared)
			to, wanted := declared[name]
			_, taken := unmatched[name]
			if _, matched := sources[to]; exists && wanted && !taken && !matched && (!r.applied || !stays) {
				sources[to], progress = from, true
				delete(unmatched, r.from)
				if r.listed && stays {
					checks.IcebergEarlierRename.Warnf(&e.problems, r.at(), "An earlier entry takes effect",
						"The values of %s go to %s, and %[1]s is added again as an empty column.", r.from, name).Advise(remedy.RemoveRename)
				}
			}
		}
	}
	for _, r := range renames {
		e.checkBlocked(r, unmatched, declared)
	}
	for name, from := range unmatched {
		if to, wanted := declared[name]; wanted {
			sources[to] = from
		}
	}
	return sources
}

// laterNames returns the new name of an entry, and those of the entries that succeeded it.
func laterNames(r rename, renames []rename) []string {
	names := []string{r.to}
	for range renames {
		next := slices.IndexFunc(renames, func(other rename) bool { return other.from == names[len(names)-1] })
		if next < 0 {
			break
		}
		names = append(names, renames[next].to)
	}
	return names
}

// finalName follows renames that succeeded one another, for a table that has missed some.
func finalName(r rename, renames []rename, declared map[string]int) string {
	for _, name := range laterNames(r, renames) {
		if _, final := declared[name]; final {
			return name
		}
	}
	return r.to
}

func (r rename) at() problem.Path { return problem.Path{"renamed_columns", problem.MapKey(r.key)} }

// checkMisspelt reports an entry of which only one side fits, in a struct that both loses and gains a field.
func (e *evolution) checkMisspelt(renames []rename, dropped, added []field) {
	if len(dropped) == 0 || len(added) == 0 {
		return
	}
	lost, gained := positionsByName(dropped), positionsByName(added)
	for _, r := range renames {
		from, loses := lost[r.from]
		to, gains := gained[r.to]
		if !r.applied && loses != gains {
			checks.IcebergRename.Errorf(&e.problems, r.at(), "The entry renames nothing",
				"%s would be dropped with its values, and %s would be added as an empty column, but the rename leads from %s to %s.",
				dropped[from].name, added[to].name, r.from, r.to).Advise(remedy.CorrectRename)
		}
	}
}

// checkBlocked reports a new entry whose new name another column has.
func (e *evolution) checkBlocked(r rename, unmatched, declared map[string]int) {
	_, exists := unmatched[r.from]
	_, taken := unmatched[r.to]
	if r.applied || !exists || !taken {
		return
	}
	_, stays := declared[r.from]
	// With both names still declared, this is also what an import beside an old entry looks like.
	checks.IcebergRename.Errorf(&e.problems, r.at(), "The column's new name is taken",
		"The table has both %s and %s, so the rename does nothing. If you mean to rename the column, free the new name first, in a separate apply.",
		r.from, r.to).Warning = stays
}
