package sqlschema

import (
	"slices"
	"strings"
)

// A rename gives a new name to a table or, if column is set, to one of its columns.
type rename struct {
	table, column, to string
}

// rename carries out r, and reports whether there was anything to rename.
func (c *catalog) rename(r rename) bool {
	t := c.table(r.table)
	switch {
	case t == nil:
		return false
	case r.column == "" && c.table(r.to) == nil:
		c.renameTable(t, r.to)
		return true
	case t.column(r.column) != nil && t.column(r.to) == nil:
		c.renameColumn(t, r.column, r.to)
		return true
	}
	return false
}

func (c *catalog) renameTable(t *table, to string) {
	for _, f := range c.referencesTo(t) {
		f.RefTable = to
	}
	t.Name = to
}

func (c *catalog) renameColumn(t *table, from, to string) {
	replaced := func(names []string) []string {
		names = slices.Clone(names)
		if i := slices.Index(names, from); i >= 0 {
			names[i] = to
		}
		return names
	}
	t.column(from).Name = to
	for i := range t.Keys {
		t.Keys[i].Columns = replaced(t.Keys[i].Columns)
	}
	for i := range t.ForeignKeys {
		t.ForeignKeys[i].Columns = replaced(t.ForeignKeys[i].Columns)
	}
	for _, f := range c.referencesTo(t) {
		f.RefColumns = replaced(f.RefColumns)
	}
}

func (c *catalog) referencesTo(t *table) []*foreignKey {
	var references []*foreignKey
	for _, other := range c.Tables {
		for i := range other.ForeignKeys {
			if other.ForeignKeys[i].RefTable == t.Name {
				references = append(references, &other.ForeignKeys[i])
			}
		}
	}
	return references
}

// recased returns the renames that spell a table and its columns as spell does.
func recased(t *table, spell func(string) string) []rename {
	renames := []rename{{table: t.Name, to: spell(t.Name)}}
	for _, c := range t.Columns {
		renames = append(renames, rename{table: spell(t.Name), column: c.Name, to: spell(c.Name)})
	}
	return renames
}

// spelledLike returns name in lower case if the table's own name is.
func spelledLike(t *table, name string) string {
	if t.Name == strings.ToLower(t.Name) {
		return strings.ToLower(name)
	}
	return name
}
