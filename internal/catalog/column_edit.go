package catalog

import (
	"slices"
	"strings"

	"terraform-provider-metastore/internal/engines"
)

// A columnEdit is a change of a table's columns, as a reader of its existing files meets it.
// The columns of the row and the fields of a struct go through the same steps, and both are called members.
type columnEdit struct {
	before, after []Column
	// successors has, for each old column, the index of the new one that continues it, or gone.
	successors []int
	steps      []columnStep
	// history is the table's once the edit is made.
	history columnHistory
}

// A columnStep is one thing that an edit does to a member.
type columnStep struct {
	kind stepKind
	scope
	old, now member
	// change names the step in the facts about engines. A change of type is named by its types.
	change engines.Change
	// from and to are the two types of a change of type. If from is an earlier one, by is the present one.
	from, to, by string
	// declared is set for a removal that a statement makes.
	declared bool
}

type stepKind uint8

const (
	appended stepKind = iota
	removed
	moved
	renamed
	recased
	retyped
	// supplanted is a new name in an old one's place, which nothing declares to be a rename or a removal.
	supplanted
	// reoccupied is a new member in the place of a removed one.
	reoccupied
	// namesake is a new member with the earlier name of a renamed one.
	namesake
)

func (s columnStep) oldPath() string { return s.site.pathOf(s.old.Name) }
func (s columnStep) newPath() string { return s.site.pathOf(s.now.Name) }

// A member is a column or a field, with its index.
type member struct {
	Column
	index int
}

// A scope is where in a table some steps are taken.
type scope struct {
	site site
	// within are the types on the way, from the column down.
	within []engines.Place
	// column is the index of the new column that holds the site.
	column int
	// returns is set within a member that had been removed, and says how readers find its old values.
	// returnsAt is how many of the types on the way hold that member.
	returns   lookup
	returnsAt int
}

// A lookup is a way in which readers find a member's values in a file.
type lookup uint8

const (
	foundByName lookup = 1 << iota
	foundByPosition
)

func (s scope) inside(place engines.Place, at site) scope {
	s.within, s.site = append(slices.Clip(s.within), place), at
	return s
}

// editColumns works out the way from the columns of the shown table to new ones.
func (c TableChange) editColumns(shown Table, after []Column) columnEdit {
	past, _ := shown.history() // checkColumnEdit reports one that is damaged.
	return (&columnEditor{intent: c.Intent, fates: c.After.Lineage.Fates, unknown: c.Unknown}).edit(shown.Columns, after, past.withDrops(c.Intent.Drops, shown.Columns))
}

// RenamedColumns maps the old name of each column of current that the change renames to its new one, both in lower case.
func (c TableChange) RenamedColumns(current StoredTable) map[string]string {
	if !c.ChangesColumns() || current.IsView() {
		return nil
	}
	shown, names := current.AsDeclared(), map[string]string{}
	for _, step := range c.editColumns(shown, c.After.Columns).steps {
		if step.kind == renamed && step.site.isRow() {
			names[strings.ToLower(step.old.Name)] = strings.ToLower(step.now.Name)
		}
	}
	return names
}

// followRenames returns a bucketing with the names that its columns have after the edit.
func (e columnEdit) followRenames(b *Bucketing) *Bucketing {
	if b == nil {
		return nil
	}
	follow := func(name string) string {
		if i := indexOfColumn(e.before, name); i >= 0 && e.successors[i] != gone {
			return e.after[e.successors[i]].Name
		}
		return name
	}
	sortBy := mapped(b.SortBy, func(sort SortColumn) SortColumn { return SortColumn{follow(sort.Column), sort.Descending} })
	return &Bucketing{Count: b.Count, Columns: mapped(b.Columns, follow), SortBy: sortBy}
}

func indexOfColumn(columns []Column, name string) int {
	return slices.IndexFunc(columns, func(c Column) bool { return SameName(c.Name, name) })
}
