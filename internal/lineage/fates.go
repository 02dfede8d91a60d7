package lineage

import (
	"maps"
	"math"
	"slices"
	"strings"

	"terraform-provider-metastore/internal/catalog"
)

// A Field is a column, or what lies within one. The type of one that holds others says only how it holds them.
type Field struct {
	Path []string
	Type string
}

// Key is the same for paths that engines take for one. That of a column is its folded name.
func Key(path ...string) string { return strings.Join(foldedPath(path), "\x00") }

// Fates has the folded new name of each stored column or field that is renamed, and "" for each that is dropped, by the [Key] of its present path.
type Fates map[string]string

// StoredColumns are those of a table in the metastore.
type StoredColumns struct {
	Columns []catalog.Column
	// Fields returns a column and all that is followed within it, each before what it holds.
	Fields func(catalog.Column) []Field
	// Record is nil if there is none.
	Record *ColumnRecord
	// Imported is set until an apply has held the table against the files. Its record may be of any earlier files.
	Imported bool
	// CouldHaveMade is set for a table of a state that is older than records. It tells whether what that remembers agrees with some moves.
	CouldHaveMade func([]Move) bool
}

func (s StoredColumns) fields() (all []Field) {
	for _, column := range s.Columns {
		all = append(all, s.Fields(column)...)
	}
	return all
}

// EverHad reports whether some statement leaves the table with the stored columns.
func (c *Columns) EverHad(stored StoredColumns) bool {
	return slices.Contains(c.distances(stored, stored.fields()), 0)
}

// EndsWith reports whether the last statement leaves the table with the stored columns.
func (c *Columns) EndsWith(stored StoredColumns) bool { return c.endsAs(stored, stored.fields()) }

// Follow returns what the moves that are yet to be made do to the stored columns. through is as for [Timeline.Pair].
func (c *Columns) Follow(stored StoredColumns, through *Moment) (fates Fates, doubt *Doubt) {
	if len(c.moves) == 0 && c.IsAtEnd(stored.Record) {
		return nil, nil
	}
	fields := stored.fields()
	distances := c.distances(stored, fields)
	switch count, undone, ok := c.shared(stored.Record); {
	case !ok:
		fates, doubt = c.byColumns(stored, fields, distances)
	case len(undone) == 0:
		fates, doubt = c.byRecord(stored, fields, distances, count)
	default:
		fates, doubt = c.afterRewrite(stored, fields, distances, count, undone)
	}
	if doubt != nil && through != nil {
		return fatesOf(fields, c.moves[c.movesThrough(*through):]), nil
	}
	return fates, doubt
}

// byRecord is for a table that has had the first count of the moves. Its record counts, unless it has just the columns of another stage.
func (c *Columns) byRecord(stored StoredColumns, fields []Field, distances []int, count int) (Fates, *Doubt) {
	recorded := fatesOf(fields, c.moves[count:])
	if distances[count] == 0 || !slices.Contains(distances, 0) {
		return recorded, nil
	}
	if slices.Contains(distances[count:], 0) { // An engine has run a migration.
		return c.byColumns(stored, fields, append(slices.Repeat([]int{math.MaxInt}, count), distances[count:]...))
	}
	// Either the history was squashed and has since gained the same moves again, or a column has been put in or taken out.
	fates, doubt := c.byColumns(stored, fields, distances)
	if doubt == nil && !maps.Equal(fates, recorded) && c.endsInOrderOf(stored, moved(fields, c.moves[count:])) {
		doubt = &Doubt{Since: c.momentOfMove(slices.Index(distances, 0))}
	}
	return fates, doubt
}

// afterRewrite is for a table that has had the first count of the moves, and then some that have left the files.
// Those may have been squashed or reverted.
func (c *Columns) afterRewrite(stored StoredColumns, fields []Field, distances []int, count int, undone []Move) (Fates, *Doubt) {
	squashed, doubt := c.byColumns(stored, fields, distances)
	back := reversed(undone)
	reverted, before := fatesOf(fields, append(back, c.moves[count:]...)), moved(fields, back)
	least, distance := slices.Min(distances), c.distances(stored, before)[count]
	differs := reverted.renamesAny() && !maps.Equal(reverted, squashed)
	// A drop cannot be undone, and the files may mean the dropped field where a later one has its name.
	drops := slices.DeleteFunc(slices.Clone(undone), func(m Move) bool { return m.To != "" })
	hasSuccessor := len(moved(fields, drops)) < len(fields) || len(drops) > 0 && len(before) < len(fields)
	goesOn := !stored.Imported && !c.endsAs(stored, fields)
	switch {
	case distance < least:
		return reverted, nil
	case least > 0 && differs && distance == least, hasSuccessor && (least > 0 || goesOn):
		return squashed, &Doubt{}
	case !slices.Contains(distances[count:], least) && !maps.Equal(reverted, squashed) && c.endsInOrderOf(stored, moved(before, c.moves[count:])):
		return squashed, &Doubt{} // Moves that the record has too would be made again.
	case differs && count == len(c.moves) && !c.endsAs(stored, fields) && c.endsWithAll(stored, before) && c.endsInOrderOf(stored, before):
		return squashed, &Doubt{} // The files may go on from a squash, or have been cut back to the middle of a replacement.
	}
	return squashed, doubt
}

// byColumns takes the table to be at the stage that it is most like.
func (c *Columns) byColumns(stored StoredColumns, fields []Field, distances []int) (_ Fates, doubt *Doubt) {
	counts := c.nearest(distances, stored.CouldHaveMade)
	fates := fatesOf(fields, c.moves[counts[len(counts)-1]:])
	for _, count := range slices.Backward(counts) {
		if other := fatesOf(fields, c.moves[count:]); !maps.Equal(other, fates) {
			isSteady := stored.CouldHaveMade != nil && len(fates) == 0 && !other.renamesAny() && (doubt == nil || doubt.Steady)
			doubt = &Doubt{Since: c.momentOfMove(count), Steady: isSteady}
		}
	}
	return fates, doubt
}

// nearest returns the numbers of moves, in order, after which the table is most like the stored one.
func (c *Columns) nearest(distances []int, couldHaveMade func([]Move) bool) []int {
	var all, agreeing []int
	least := slices.Min(distances)
	for count, distance := range distances {
		if distance != least {
			continue
		}
		all = append(all, count)
		if couldHaveMade != nil && couldHaveMade(c.moves[:count]) {
			agreeing = append(agreeing, count)
		}
	}
	if len(agreeing) > 0 {
		return agreeing
	}
	return all
}

func (c *Columns) momentOfMove(index int) Moment {
	return c.stages[slices.IndexFunc(c.stages, func(s stage) bool { return s.moves > index })].moment
}

func (c *Columns) movesThrough(through Moment) (count int) {
	for _, s := range c.stages {
		if s.moment <= through {
			count = s.moves
		}
	}
	return count
}

// reversed returns the moves that undo some. A drop cannot be undone: what has the name by now is a later column, and goes.
func reversed(moves []Move) (back []Move) {
	for _, m := range slices.Backward(moves) {
		if last := len(m.Path) - 1; m.To != "" {
			m = Move{Path: append(slices.Clone(m.Path[:last]), m.To), To: m.Path[last]}
		}
		back = append(back, m)
	}
	return back
}

// follow returns the folded path that a field has after some moves, or nil if it is dropped. So is one whose name another is given.
func follow(path []string, moves []Move) []string {
	path = foldedPath(path)
	for _, m := range moves {
		last := len(m.Path) - 1
		switch {
		case len(path) <= last || !slices.Equal(path[:last], m.Path[:last]):
		case path[last] == m.Path[last] && m.To != "":
			path[last] = m.To
		case path[last] == m.Path[last], path[last] == m.To:
			return nil
		}
	}
	return path
}

func moved(fields []Field, moves []Move) (after []Field) {
	for _, f := range fields {
		if f.Path = follow(f.Path, moves); f.Path != nil {
			after = append(after, f)
		}
	}
	return after
}

func fatesOf(fields []Field, moves []Move) Fates {
	fates := Fates{}
	for _, f := range fields {
		last := len(f.Path) - 1
		if path := follow(f.Path, moves); path == nil {
			fates[Key(f.Path...)] = ""
		} else if path[last] != folded(f.Path[last]) {
			fates[Key(f.Path...)] = path[last]
		}
	}
	return fates
}

func (f Fates) renamesAny() bool { return len(f.Renames()) > 0 }

// Renames says what is renamed, each as "path to name", in order.
func (f Fates) Renames() (renames []string) {
	for _, key := range slices.Sorted(maps.Keys(f)) {
		if f[key] != "" {
			renames = append(renames, strings.ReplaceAll(key, "\x00", ".")+" to "+f[key])
		}
	}
	return renames
}
