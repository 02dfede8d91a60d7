package lineage

import (
	"maps"
	"slices"
)

// A Misfit has the ways in which a stored table is unlike a life.
type Misfit uint8

// The misfits.
const (
	// Unplaced is set unless the statements give the life the table's location.
	Unplaced Misfit = 1 << iota
	// OtherSettings is set for another format, comment, property or query.
	OtherSettings
	// OtherColumns is set if the life never had the table's columns.
	OtherColumns
	elsewhere
	// OtherDirectory is set if no statement names the table's directory, and the life did not begin under that directory's name.
	OtherDirectory
	unpaired
	// disowned is set for another life than the one that the table's record gives it.
	disowned

	// Unlike is the misfit of a life that is of another kind, or has other locations. Whatever else they share is chance.
	Unlike = Unplaced | OtherSettings | OtherColumns | elsewhere
)

// IsAlike reports whether the table has a kind, a location and columns that the life could have given it.
func (m Misfit) IsAlike() bool { return m&OtherColumns == 0 }

// Betters reports whether m has fewer ways than another misfit, and no other.
func (m Misfit) Betters(other Misfit) bool { return m != other && m&^other == 0 }

// A Stored is a table or view of the metastore.
type Stored struct {
	Name string
	// Record is nil if there is none.
	Record *Record
	// Misfit compares the table with a life. It is asked only where names and records do not settle the matter.
	Misfit func(*Life) Misfit
	// HasLastColumnsOf reports whether the statements leave a life with the table's columns.
	HasLastColumnsOf func(*Life) bool
	// WasPlaced is set if the files that were last applied named the table's location. A squash of them would too.
	WasPlaced bool
	// Visitor is set for a table that the state does not hold. It is paired only with a life that is like it.
	Visitor bool
	// Undeclared is set if the table need not be any life, as its statement is skipped.
	Undeclared bool
	// CouldBeAt is set for a table of a state that is older than records. It tells whether what that remembers agrees with a moment.
	CouldBeAt func(Moment) bool
}

func (s Stored) isRecorded() bool { return s.Record != nil && !s.Record.Unknown }

// tenures returns those of the table's record, spelt out.
func (s Stored) tenures() []string {
	if len(s.Record.Names) == 0 {
		return plainNames(s.Name)
	}
	return s.Record.Names
}

// A Doubt says that the files allow more than one outcome. The answer that comes with it is the one in which the most statements have run.
type Doubt struct {
	// Since is the first statement that may or may not have run. It is 0 if the files no longer have the statements that a record tells of.
	Since Moment
	// Steady is set if nothing would be renamed either way, and the state is of a release that took a DROP and a CREATE for no change.
	Steady bool
	// About has the indexes of the stored tables that it concerns.
	About []int
}

// Pair returns the life of each stored table, or nil for one that is none.
// through, unless it is nil, is the last moment that the user says has run. It decides what would else be a doubt.
func (t *Timeline) Pair(stored []Stored, through *Moment) (lives []*Life, doubts []Doubt) {
	lives = make([]*Life, len(stored))
	links, groups := t.link(stored), map[string]*group{}
	var roots []string
	for i, s := range stored {
		if _, linked := links[s.Name]; !linked && len(t.holders[s.Name]) <= 1 {
			lives[i] = t.Last(s.Name)
			continue
		}
		root := links.root(s.Name)
		if groups[root] == nil {
			groups[root], roots = &group{Timeline: t, through: through, misfits: map[pair]Misfit{}}, append(roots, root)
		}
		groups[root].stored, groups[root].indexes = append(groups[root].stored, s), append(groups[root].indexes, i)
	}
	for _, name := range slices.Collect(maps.Keys(links)) {
		if g := groups[links.root(name)]; g != nil {
			g.addMomentsOf(name)
		}
	}
	for _, root := range roots {
		g := groups[root]
		slices.Sort(g.moments)
		g.moments = slices.Compact(g.moments)
		chosen, doubt := g.read()
		for i, life := range chosen.lives {
			lives[g.indexes[i]] = life
		}
		if doubt != nil {
			doubts = append(doubts, *doubt)
		}
	}
	return lives, doubts
}

// links leads from each name towards the root of those that renames connect it with.
type links map[string]string

func (t *Timeline) link(stored []Stored) links {
	l := links{}
	for _, life := range t.lives {
		for _, later := range life.tenures[1:] {
			l.join(life.tenures[0].name, later.name)
		}
	}
	for _, s := range stored {
		if s.isRecorded() {
			for _, text := range s.Record.Names {
				name, _ := parseTenure(text)
				l.join(s.Name, name)
			}
		}
	}
	return l
}

func (l links) join(a, b string) {
	rootA, rootB := l.root(a), l.root(b)
	l[rootB] = rootA
}

// root adds a name that is missing.
func (l links) root(name string) string {
	if _, linked := l[name]; !linked {
		l[name] = name
	}
	for l[name] != name {
		l[name] = l[l[name]]
		name = l[name]
	}
	return name
}
