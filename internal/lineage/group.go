package lineage

import (
	"maps"
	"math"
	"slices"
)

// A group has the stored tables whose names renames connect. Each group is read on its own, since a file may be added anywhere among those about other tables.
type group struct {
	*Timeline
	stored []Stored
	// indexes are those of the tables among all.
	indexes []int
	// moments are those at which one of the names passes.
	moments []Moment
	through *Moment
	misfits map[pair]Misfit
	// placed has the lives that the records give, as far as the tables are where those are.
	placed settled
}

type pair struct {
	table int
	life  *Life
}

func (g *group) addMomentsOf(name string) {
	for _, h := range g.holders[name] {
		g.moments = append(g.moments, h.tenure().from)
		if until := h.tenure().until; until != 0 {
			g.moments = append(g.moments, until)
		}
	}
}

func (g *group) misfit(table int, life *Life) Misfit {
	switch {
	case life == nil && g.stored[table].Undeclared:
		return Unplaced
	case life == nil:
		return Unlike | unpaired
	}
	misfit, known := g.misfits[pair{table, life}]
	if !known {
		misfit = g.stored[table].Misfit(life)
		g.misfits[pair{table, life}] = misfit
	}
	return misfit
}

func (g *group) isElsewhere(table int, life *Life) bool { return g.misfit(table, life)&elsewhere != 0 }

// settled has the lives that records give some tables, by their indexes. A nil life says that a table is none.
type settled map[int]*Life

// A reading is one way to give each table a life.
type reading struct {
	lives []*Life
	// at is the moment whose names the tables have, unless a record has settled them.
	at Moment
}

// afterAll is a moment at which every statement has run.
const afterAll = Moment(math.MaxInt32)

func (g *group) readingAt(at Moment, known settled) reading {
	r, taken := reading{lives: make([]*Life, len(g.stored)), at: at}, make(map[*Life]bool, len(known))
	for table, life := range known {
		r.lives[table], taken[life] = life, true
	}
	for table, s := range g.stored {
		if _, isKnown := known[table]; isKnown {
			continue
		}
		if life := g.holderAt(s.Name, at); life != nil && !taken[life] && (!s.Visitor || g.misfit(table, life).IsAlike()) {
			r.lives[table] = life
		}
	}
	return r
}

// readings returns one for each moment that the tables without a settled life may be at.
func (g *group) readings(known settled) (all []reading) {
	if len(known) == len(g.stored) || len(g.moments) == 0 {
		return []reading{g.readingAt(afterAll, known)}
	}
	for _, at := range g.moments {
		all = append(all, g.readingAt(at, known))
	}
	return all
}

// byRecords looks the records up in the files. kept has the lives that have all of a record's tenures, and begun also
// those that have only the first of them. The files are intact if they have lost nothing that a record tells of, or else the whole table.
func (g *group) byRecords() (kept, begun settled, intact bool) {
	kept, begun = settled{}, settled{}
	claims, whole := map[*Life][]int{}, map[int]bool{}
	for table, s := range g.stored {
		if s.isRecorded() {
			var life *Life
			life, whole[table] = g.find(s.tenures(), s.Record.Earlier)
			begun[table], claims[life] = nil, append(claims[life], table)
		}
	}
	isClaimed := map[*Life]bool{}
	for life, tables := range claims {
		if life != nil && len(tables) > 1 { // Only one of the records is of these files.
			tables = slices.DeleteFunc(tables, func(table int) bool { return g.isElsewhere(table, life) })
		}
		if life != nil && len(tables) == 1 {
			begun[tables[0]], isClaimed[life] = life, whole[tables[0]]
		}
		if isClaimed[life] {
			kept[tables[0]] = life
		}
	}
	for _, table := range claims[nil] {
		couldBeIt := func(life *Life) bool { return outcome(life) != nil && !isClaimed[life] }
		if !slices.ContainsFunc(g.Holders(g.stored[table].Name), couldBeIt) {
			kept[table] = nil
		}
	}
	return kept, begun, len(kept) == len(begun)
}

// read goes by the records while the files have only grown. Otherwise their history has been squashed, and the names
// count, or a migration has been reverted, and the tables go back. Only the tables can tell which.
func (g *group) read() (reading, *Doubt) {
	kept, begun, intact := g.byRecords()
	// By chance, a record may also fit the files that have taken the place of its own.
	placed := maps.Clone(kept)
	maps.DeleteFunc(placed, func(table int, life *Life) bool { return life != nil && g.isElsewhere(table, life) })
	if intact && len(placed) == len(kept) {
		return g.choose(g.readings(kept), kept)
	}
	g.placed = placed
	byName := g.readings(nil)
	if len(placed) > 0 {
		byName = append(byName, g.readings(placed)...)
	}
	if intact {
		if byName = slices.DeleteFunc(byName, func(r reading) bool { return !g.placesAll(r, kept, placed) }); len(byName) > 0 {
			return g.choose(byName, nil)
		}
		return g.choose(g.readings(kept), kept) // A location has been edited.
	}
	readings := slices.DeleteFunc(byName, func(r reading) bool { return !g.couldBeSquashed(r, begun) })
	if g.couldBeReverted(kept, begun) {
		readings = append(readings, g.readings(begun)...)
	}
	chosen, doubt := g.choose(readings, nil)
	if doubt != nil {
		doubt.Since, doubt.Steady = 0, false
	}
	return chosen, doubt
}

// placesAll reports whether no table is elsewhere than its life, and the statements name the location of each that its record misplaces.
func (g *group) placesAll(r reading, kept, placed settled) bool {
	for table, life := range r.lives {
		_, isRecorded := kept[table]
		_, isPlaced := placed[table]
		if isRecorded && !isPlaced && g.misfit(table, life)&Unplaced != 0 || !g.stored[table].Visitor && g.isElsewhere(table, life) {
			return false
		}
	}
	return true
}

// couldBeSquashed is false for a reading that would turn a revert into a drop, or into an edit of the table that has taken another's name.
func (g *group) couldBeSquashed(r reading, begun settled) bool {
	for table, earlier := range begun {
		tenures := g.stored[table].tenures()
		_, ordinal := parseTenure(tenures[len(tenures)-1])
		switch life := r.lives[table]; {
		case life == earlier:
		case life == nil && !slices.Contains(r.lives, earlier):
			return false
		case life != nil && (earlier != nil || ordinal > 1) && !g.isDescribedBy(table, life):
			return false
		}
	}
	return true
}

// isDescribedBy asks more of a life whose location proves nothing: the files must leave the table's columns as they are.
func (g *group) isDescribedBy(table int, life *Life) bool {
	misfit, stored := g.misfit(table, life), g.stored[table]
	return misfit.IsAlike() && misfit&OtherSettings == 0 && (misfit&Unplaced == 0 || !stored.WasPlaced && stored.HasLastColumnsOf(life))
}

// couldBeReverted reports whether some tables can go back to where the files still have them.
func (g *group) couldBeReverted(kept, begun settled) (someGoBack bool) {
	for table, life := range begun {
		if life != nil && kept[table] == nil {
			if g.isElsewhere(table, life) {
				return false
			}
			someGoBack = true
		}
	}
	return someGoBack
}
