package plan

import (
	"maps"
	"slices"
)

// A Rename gives an object of the state another id.
type Rename struct {
	From, To string
	// Displaces is set if the state holds another object under the new id, which is dropped first.
	Displaces bool
}

// Renaming is what decides which objects of a metastore_ddl are renamed.
type Renaming struct {
	// Formerly has, by declared id, the ids that the object may have had, the latest first.
	Formerly map[string][]string
	// IsHeld and IsDeclared tell whether the state and the files have an id.
	IsHeld, IsDeclared func(id string) bool
	// CanBecome tells whether a held object could be the declared one.
	CanBecome func(from, to string) bool
	// Displaces tells whether the files themselves drop the object that is held under the new id.
	Displaces func(from, to string) bool
}

// Renames returns the renames in an order in which each new id is free by its turn. An object that is
// held under its declared id keeps it unless it moves on, so a rename that has been made is not made again.
func (r Renaming) Renames() (renames []Rename) {
	left, decided := map[string]bool{}, map[string]bool{}
	targets := slices.Sorted(maps.Keys(r.Formerly))
	findMore := func(displacing bool) bool {
		known := len(renames)
		for _, to := range targets {
			occupied := r.IsHeld(to) && !left[to]
			for _, from := range r.Formerly[to] {
				if decided[to] || from == to || left[from] || !r.IsHeld(from) || !r.CanBecome(from, to) {
					continue
				}
				if !occupied || displacing && !r.IsDeclared(from) && r.Displaces(from, to) {
					renames = append(renames, Rename{From: from, To: to, Displaces: occupied})
					left[from], left[to], decided[to] = true, true, true
				}
			}
		}
		return len(renames) > known
	}
	// An object is displaced only once it is certain that it does not move on.
	for more := true; more; {
		more = findMore(false)
	}
	findMore(true)
	return renames
}

// FormerIDs follows a map from old ids to new ones backwards, and returns those that lead to each id, the nearest first.
func FormerIDs(renamed map[string]string) map[string][]string {
	formerly, reached := map[string][]string{}, maps.Clone(renamed)
	for range len(renamed) {
		for _, from := range slices.Sorted(maps.Keys(reached)) {
			to := reached[from]
			next, goesOn := renamed[to]
			reached[from] = next
			if !goesOn || slices.Contains(formerly[to], from) {
				delete(reached, from)
			}
			if !slices.Contains(formerly[to], from) {
				formerly[to] = append(formerly[to], from)
			}
		}
	}
	return formerly
}
