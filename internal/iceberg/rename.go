package iceberg

import (
	"maps"
	"slices"

	"terraform-provider-metastore/internal/problem"
)

// A rename is an entry of renamed_columns, split into the struct and the lower-cased name on each side.
type rename struct {
	key                  string
	fromParent, toParent string
	from, to             string
	// applied tells that an earlier apply had the entry too.
	applied bool
}

// renames returns the entries of After, which must be valid.
func (c Change) renames() []rename {
	return convert(slices.Sorted(maps.Keys(c.After.RenamedColumns)), func(key string) rename {
		from, _ := parsePath(key)
		to, _ := parsePath(c.After.RenamedColumns[key])
		return rename{
			key: key, applied: c.Before.RenamedColumns[key] == c.After.RenamedColumns[key],
			fromParent: from[:len(from)-1].key(), from: folded(from[len(from)-1]),
			toParent: to[:len(to)-1].key(), to: folded(to[len(to)-1]),
		}
	})
}

// spellings returns the paths by which a rename can name the struct at s: old or new, and full or short.
func (s site) spellings() []string {
	var keys []string
	for _, l := range []lineage{s.old, s.now} {
		keys = append(keys, l.path().key(), l.shortPath().key())
	}
	return keys
}

// match returns, by position, the old field that each declared field of a struct continues.
//
// Entries may stay in a configuration for ever, so one takes effect only while its new name is free.
// Once applied, it also leaves alone a later column that has its old name.
func (e *evolution) match(s site, old, now []field) map[int]int {
	spellings := s.spellings()
	renames := slices.DeleteFunc(slices.Clone(e.renames), func(r rename) bool {
		return r.from == r.to || !slices.Contains(spellings, r.fromParent) || !slices.Contains(spellings, r.toParent)
	})
	unclaimed, declared := positionsByName(old), positionsByName(now)
	sources := map[int]int{}
	for progress := true; progress; { // One rename can free the name that another needs.
		progress = false
		for _, r := range renames {
			from, exists := unclaimed[r.from]
			_, stays := declared[r.from]
			name := finalName(r, renames, declared)
			to, wanted := declared[name]
			_, taken := unclaimed[name]
			if _, matched := sources[to]; exists && wanted && !taken && !matched && (!r.applied || !stays) {
				sources[to], progress = from, true
				delete(unclaimed, r.from)
			}
		}
	}
	for _, r := range renames {
		e.checkBlocked(r, unclaimed, declared)
	}
	for name, from := range unclaimed {
		if to, wanted := declared[name]; wanted {
			sources[to] = from
		}
	}
	return sources
}

// finalName follows renames that succeeded one another, for a table that has missed some.
func finalName(r rename, renames []rename, declared map[string]int) string {
	name := r.to
	for range renames {
		next := slices.IndexFunc(renames, func(other rename) bool { return other.from == name })
		if _, final := declared[name]; final || next < 0 {
			break
		}
		name = renames[next].to
	}
	return name
}

// checkBlocked reports a new entry whose new name another column has.
func (e *evolution) checkBlocked(r rename, unclaimed, declared map[string]int) {
	_, exists := unclaimed[r.from]
	_, taken := unclaimed[r.to]
	if r.applied || !exists || !taken {
		return
	}
	_, stays := declared[r.from]
	// With both names still declared, this is also what an import beside an old entry looks like.
	e.problems.Errorf(problem.Path{"renamed_columns", problem.MapKey(r.key)}, "The new name is taken",
		"The table has both %s and %s, so this entry renames nothing. If it is meant to, free the name first, in an apply of its own.",
		r.from, r.to).Warning = stays
}
