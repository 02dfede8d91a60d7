package plan

import (
	"regexp"
	"slices"
	"strings"

	"terraform-provider-metastore/internal/problem"
)

// The forms of an id. In a list, * stands for any run of characters within a name, or alone for every id. Only Glue's names have hyphens.
var (
	tableIDForm         = regexp.MustCompile(`^[\w-]+\.[\w-]+$`)
	databasePatternForm = regexp.MustCompile(`^[\w*-]+$`)
	tablePatternForm    = regexp.MustCompile(`^(\*|[\w*-]+\.[\w*-]+)$`)
	objectPatternForm   = regexp.MustCompile(`^[\w*-]+(\.[\w*-]+(\(\))?)?$`)
)

// An IDSet is a list of ids and patterns, ready for many lookups.
type IDSet struct {
	ids           map[string]bool
	patterns      []string
	partlyUnknown bool
}

// IDSetOf takes ids in any letter case.
func IDSetOf(list List[string]) IDSet {
	set := IDSet{ids: map[string]bool{}, partlyUnknown: !list.isWhollyKnown()}
	for _, id := range Texts(list) {
		if IsPattern(id) {
			set.patterns = append(set.patterns, id)
		} else {
			set.ids[strings.ToLower(id)] = true
		}
	}
	return set
}

// IsPattern reports whether an entry of a list may stand for several ids.
func IsPattern(entry string) bool { return strings.Contains(entry, "*") }

// Names reports whether the set has this very id, and not only a pattern for it.
func (s IDSet) Names(id string) bool { return s.ids[id] }

// Has says whether the set has one of the ids. That is unknown if it may yet.
func (s IDSet) Has(ids ...string) Flag {
	found := slices.ContainsFunc(ids, func(id string) bool {
		return s.ids[id] || slices.ContainsFunc(s.patterns, func(pattern string) bool { return problem.MatchesID(pattern, id) })
	})
	if !found && s.partlyUnknown {
		return Unknown[bool]()
	}
	return Set(found)
}
