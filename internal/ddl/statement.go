package ddl

import (
	"slices"
	"strings"
)

// Statement returns the object's canonical SQL, with one column on each line and no closing semicolon.
// Objects that differ only in how they were written have the same one, and [ParseStatement] reads it
// back. An owner and partitions follow as ALTERs, and a view has its column types in comments.
// SQL cannot say who owns a function, so that is left out.
// Unlike in SQL, a comma follows the last item of a list too, so that a new item is one line of a diff.
func (o *Object) Statement() string { return beforeQuery(o.render(true), "\n)", ",\n)") }

// beforeQuery replaces text in all of a statement but a view's query.
func beforeQuery(statement, text, by string) string {
	end := strings.Index(statement, "\nAS\n")
	if end < 0 {
		end = len(statement)
	}
	return strings.ReplaceAll(statement[:end], text, by) + statement[end:]
}

// Script returns the object as a file for people to keep. It lacks the types that a view's query gives, which would go stale.
func (o *Object) Script() string {
	if o.writesForSpark {
		return o.scriptForSpark()
	}
	return o.render(false) + ";\n"
}

func (o *Object) render(canonical bool) string {
	if o.isTrinoView() {
		return o.renderTrinoView(canonical)
	}
	var create, subject, owner string
	switch o.Kind {
	case Database:
		create, subject, owner = renderDatabase(o.Database), "DATABASE "+quoteName(o.Database.Name), o.Database.Owner
	case Function:
		create = renderFunction(o.Function)
	case View:
		create, subject, owner = o.renderView(canonical || o.notesTypes), "VIEW "+qualifiedName(o.Table), o.Table.Owner
	case Iceberg:
		create, subject, owner = renderIceberg(o.Iceberg, canonical), "TABLE "+qualifiedIcebergName(o.Iceberg), o.Iceberg.Owner
	case Table:
		create = renderTable(o.Table, slices.SortedFunc(slices.Values(o.Constraints), compareConstraints))
		subject, owner = "TABLE "+qualifiedName(o.Table), o.Table.Owner
	}
	statements := []string{create}
	if owner != "" {
		statements = append(statements, "ALTER "+subject+" SET OWNER USER "+quoteName(owner))
	}
	if len(o.Partitions) > 0 {
		statements = append(statements, o.renderPartitions(canonical)...)
	}
	if o.writesRepair && !canonical { // It comes last, or an engine would register the listed partitions in the directories of their names.
		statements = append(statements, o.renderRepair())
	}
	return strings.Join(statements, ";\n")
}
