package catalog

import (
	"encoding/json"
	"maps"
	"slices"
	"strconv"
	"strings"

	"terraform-provider-metastore/internal/engines"
	"terraform-provider-metastore/internal/hivetype"
)

// historyParameter holds a table's columnHistory as JSON. A long one goes on in the parameters with ".2", ".3" and so on.
//
// It is kept with the table, and not in Terraform's state, since it describes the table's files. So it is written in the same
// call as the columns, and outlasts an import, a rename and a move to another resource or state.
const historyParameter = "terraform.former_columns"

// A columnHistory says what existing files may hold of a row or a struct, besides its present members.
// Its JSON stays in users' metastores, so the keys never change.
type columnHistory []memberHistory

// A memberHistory is the past of one column or field.
type memberHistory struct {
	// Name is the present one, or the last. Like all names here, it is folded.
	Name string `json:"name"`
	// Type is set once the member is removed.
	Type string `json:"removed_type,omitempty"`
	// Position is where the files have a removed member, counting from 1. It is 0 once another member has that place.
	Position     int      `json:"position,omitempty"`
	EarlierNames []string `json:"earlier_names,omitempty"`
	// EarlierTypes are the primitive types that the member was widened from. Files may hold each, and two safe steps need not make a safe one.
	EarlierTypes []string `json:"earlier_types,omitempty"`
	// Fields is the past of a struct's fields, of an array's "element", or of a map's "key" and "value".
	Fields columnHistory `json:"fields,omitempty"`
}

func (m memberHistory) isRemoved() bool { return m.Type != "" }

func (m memberHistory) isEmpty() bool {
	return !m.isRemoved() && len(m.EarlierNames)+len(m.EarlierTypes)+len(m.Fields) == 0
}

func (m memberHistory) wasCalled(name string) bool {
	return m.Name == name || slices.Contains(m.EarlierNames, name)
}

// called returns the past of the member once it has this name.
func (m memberHistory) called(name string) memberHistory {
	names := append(slices.Clone(m.EarlierNames), m.Name)
	m.Name, m.EarlierNames = name, slices.DeleteFunc(names, func(earlier string) bool { return earlier == name })
	return m
}

// removedFrom returns the past of the member once it is removed, with a type and from a position.
func (m memberHistory) removedFrom(oldType string, position int) memberHistory {
	m.Type, m.Position = Column{Type: oldType}.Canonical().Type, position
	return m
}

// retyped returns the past of the member once it has gone from one type to another. A type whose values the new one
// cannot hold is forgotten: that change is made only if the user has said that no file has it.
func (m memberHistory) retyped(from, to hivetype.Type) memberHistory {
	m.Fields = nil
	m.EarlierTypes = slices.DeleteFunc(append(slices.Clone(m.EarlierTypes), from.String()), func(text string) bool {
		earlier, err := hivetype.Parse(text)
		_, widens := engines.Widening(earlier, to)
		return err != nil || !widens || text == to.String()
	})
	return m
}

// ofPresent returns the past of the member that has this name now.
func (h columnHistory) ofPresent(name string) memberHistory {
	if i := slices.IndexFunc(h, func(m memberHistory) bool { return m.Name == name && !m.isRemoved() }); i >= 0 {
		return h[i]
	}
	return memberHistory{Name: name}
}

// withDrops adds the columns that SQL files have dropped, if the table has no record of them: another tool may have run the statements.
func (h columnHistory) withDrops(drops []ColumnDrop, present []Column) columnHistory {
	for _, drop := range slices.Backward(drops) {
		name := folded(drop.Path)
		if drop.Type == "" || slices.ContainsFunc(present, func(c Column) bool { return folded(c.Name) == name }) ||
			slices.ContainsFunc(h, func(m memberHistory) bool { return m.wasCalled(name) }) {
			continue
		}
		dropped := memberHistory{Name: name, Type: drop.Type}
		if drop.Position > len(present) && !slices.ContainsFunc(h, func(m memberHistory) bool { return m.Position == drop.Position }) {
			dropped.Position = drop.Position
		}
		h = append(slices.Clip(h), dropped)
	}
	return h
}

func historyKey(part int) string {
	if part == 0 {
		return historyParameter
	}
	return historyParameter + "." + strconv.Itoa(part+1)
}

func (t Table) historyText() string {
	var text strings.Builder
	for part := 0; t.Parameters[historyKey(part)] != ""; part++ {
		text.WriteString(t.Parameters[historyKey(part)])
	}
	return text.String()
}

// HasFormerColumns reports whether a table has a record of its former columns.
func (t StoredTable) HasFormerColumns() bool { return t.Parameters[historyParameter] != "" }

// history returns an error, and no history, if another client has damaged the record.
func (t Table) history() (h columnHistory, _ error) {
	if text := t.historyText(); text != "" {
		if err := json.Unmarshal([]byte(text), &h); err != nil {
			return nil, err
		}
	}
	return h, nil
}

func (h columnHistory) text() string {
	if len(h) == 0 {
		return ""
	}
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false) // Types have angle brackets, and people read the parameter.
	_ = encoder.Encode(h)        // It holds only text and numbers.
	return strings.TrimSpace(text.String())
}

func (t *StoredTable) setHistoryText(text string) {
	maps.DeleteFunc(t.Parameters, func(key, _ string) bool { return strings.HasPrefix(key, historyParameter) })
	// A rune can take two of the server's characters.
	for part, runes := range slices.Collect(slices.Chunk([]rune(text), maxText/2)) {
		t.Parameters[historyKey(part)] = string(runes)
	}
}

// recordFormerColumns brings the record of the stored table up to date, as it goes from shown to wanted.
func (c TableChange) recordFormerColumns(stored *StoredTable, shown, wanted Table) {
	switch {
	case shown.IsView() || len(shown.Columns) == 0:
	case leavesItsFiles(shown, wanted):
		stored.setHistoryText("")
	case !slices.EqualFunc(shown.Columns, wanted.Columns, Column.SameShape):
		stored.setHistoryText(c.editColumns(shown, wanted.Columns).history.text())
	}
}

// leavesItsFiles reports whether a table can read none of its old files after a change. A new location alone is no proof,
// since it may hold copies of them, and partitions keep their own location and format.
func leavesItsFiles(shown, wanted Table) bool {
	return len(shown.PartitionKeys) == 0 && movesToOtherFiles(shown.Location, wanted.Location) && shown.Storage.sharesNoFilesWith(wanted.Storage)
}

// sharesNoFilesWith reports whether two formats are known to have different kinds of file. Text and CSV, for one, may read the same.
func (s Storage) sharesNoFilesWith(other Storage) bool {
	a, knownA := findFormat(func(f format) bool { return f.storage == s })
	b, knownB := findFormat(func(f format) bool { return f.storage == other })
	return knownA && knownB && a.container != b.container
}
