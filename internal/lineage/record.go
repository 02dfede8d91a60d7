package lineage

import (
	"crypto/rand"
	"encoding/json"
	"slices"
)

// A Record says how far along the files a stored table or view has come. Its JSON is in states and in users' metastores, so the keys never change.
type Record struct {
	// Names are its last tenures, oldest first: "sales.t#2" is the second time that the files give that name.
	// There are none if it is the first to have its present name, and has had no other. Earlier counts those that are left out.
	Names   []string `json:"names,omitempty"`
	Earlier int      `json:"earlier,omitzero"`
	// Unknown is set for a table that another client has put in the place of the recorded one.
	Unknown bool `json:"unknown,omitzero"`
	// Columns is nil if it is not known.
	Columns *ColumnRecord `json:"columns,omitzero"`
}

// recordBytes bounds each list of a record, since a mark must fit one parameter. A revert can be followed only that far back.
const recordBytes = 1000

// lastThatFit returns the index from which the items of a list fit a record.
func lastThatFit[T any](items []T) int {
	first := len(items)
	for size := 0; first > 0; first-- {
		text, _ := json.Marshal(items[first-1]) // It holds only text.
		if size += len(text); size > recordBytes {
			break
		}
	}
	return first
}

// Record returns that of a table which has come to the end of the life, but for its columns.
func (l *Life) Record() Record {
	names := make([]string, len(l.tenures))
	for i, t := range l.tenures {
		names[i] = t.String()
	}
	earlier := min(lastThatFit(names), len(names)-1)
	return Record{Names: names[earlier:], Earlier: earlier}
}

// Under returns the record as it is kept for a table of this name: without what goes without saying, so that most tables have the same.
func (r Record) Under(name string) *Record {
	if r.Earlier == 0 && slices.Equal(r.Names, plainNames(name)) {
		r.Names = nil
	}
	return &r
}

func plainNames(name string) []string { return []string{tenure{name: name, ordinal: 1}.String()} }

// find returns the life whose tenures begin as those of a record do, and whether it has all of them.
func (t *Timeline) find(names []string, earlier int) (_ *Life, whole bool) {
	for i, text := range slices.Backward(names) {
		name, ordinal := parseTenure(text)
		if ordinal < 1 || ordinal > len(t.holders[name]) {
			continue
		}
		h := t.holders[name][ordinal-1]
		if earlier >= 0 && h.index == earlier+i &&
			slices.EqualFunc(h.life.tenures[earlier:h.index], names[:i], func(t tenure, text string) bool { return t.String() == text }) {
			return h.life, i == len(names)-1
		}
	}
	return nil, false
}

// Outdates reports whether the record of a table of this name, which is a life, tells of names that the files no longer give it.
func (t *Timeline) Outdates(r Record, name string, life *Life) bool {
	found, whole := t.find(Stored{Name: name, Record: &r}.tenures(), r.Earlier)
	return !r.Unknown && (found != life || !whole)
}

// LifeOf returns the life that the record of a table of this name tells of, or nil.
func (t *Timeline) LifeOf(r Record, name string) *Life {
	life, _ := t.find(Stored{Name: name, Record: &r}.tenures(), r.Earlier)
	return life
}

// A Mark is a record that is kept on its table, and written in the same call as the change that it tells of.
// So it is right after a run that was killed, and after an import.
type Mark struct {
	Stamp
	Record
	// Predecessors are the ids to which an entry of the renamed argument must not lead the table.
	Predecessors []string `json:"not_formerly,omitempty"`
}

// A Stamp tells one mark from all others.
type Stamp struct {
	// ID stays with a table. Before Hive 4, nothing else tells two tables apart that were made in the same second.
	ID       string `json:"id"`
	Revision int    `json:"revision"`
	// From is the name that the table had before its first mark, by which a state that is older than that knows it.
	From string `json:"from,omitempty"`
}

// Next returns the stamp of the mark that succeeds this one, or of the first of a table that has this name. A new table has none.
func (s Stamp) Next(name string) Stamp {
	if s.ID == "" {
		s.ID, s.From = rand.Text()[:10], name
	}
	s.Revision++
	return s
}

// Stamped returns the mark as a table keeps it.
func (m Mark) Stamped(stamp Stamp) string {
	m.Stamp = stamp
	text, _ := json.Marshal(m) // It holds only text, numbers and flags.
	return string(text)
}

// ParseMark is the reverse of [Mark.Stamped]. A mark that another client has damaged counts as none.
func ParseMark(text string) (m Mark) {
	if text == "" || json.Unmarshal([]byte(text), &m) != nil || m.ID == "" {
		return Mark{}
	}
	return m
}
