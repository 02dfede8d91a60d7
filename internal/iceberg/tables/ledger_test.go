package tables_test

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"terraform-provider-metastore/internal/hivetype"
	"terraform-provider-metastore/internal/iceberg"
	"terraform-provider-metastore/internal/provider/providertest"
)

// A ledger writes rows whose every value is a number of its own, and knows, by name alone, what each column must hold.
type ledger struct {
	rows []map[string]string
}

// literal returns a value of a type, and notes its numbers in the last row.
func (l *ledger) literal(e engine, path string, t hivetype.Type) string {
	switch t.Kind {
	case hivetype.Array:
		return fmt.Sprintf(e.array, l.literal(e, path+".element", *t.Element))
	case hivetype.Map:
		return fmt.Sprintf(e.entry, l.literal(e, path+".value", *t.Element))
	case hivetype.Struct:
		parts := make([]string, len(t.Fields))
		for i, f := range t.Fields {
			if parts[i] = l.literal(e, path+"."+f.Name, f.Type); e.name == "Spark" {
				parts[i] += " AS " + f.Name
			}
		}
		return fmt.Sprintf(e.row, strings.Join(parts, ", "))
	}
	row := l.rows[len(l.rows)-1]
	number := strconv.Itoa(len(l.rows)*20 + len(row))
	switch row[path] = number; t.Kind {
	case hivetype.String:
		return "'" + number + "'"
	case hivetype.Timestamp:
		row[path] = strconv.Itoa(len(l.rows))
		return fmt.Sprintf("TIMESTAMP '2026-01-%02d 12:00:00 UTC'", len(l.rows))
	}
	return number
}

func (l *ledger) insert(e engine, table iceberg.Table) {
	e.project.T.Helper()
	l.rows = append(l.rows, map[string]string{})
	values := make([]string, len(table.Columns))
	for i, c := range table.Columns {
		values[i] = l.literal(e, c.Name, providertest.Must(hivetype.Parse(c.Type)))
	}
	e.run(fmt.Sprintf("INSERT INTO $DB.%s SELECT %s", table.Name, strings.Join(values, ", ")))
}

// leaves maps the path of each single value in a table to an expression that both engines take for its number.
func leaves(table iceberg.Table) map[string]string {
	found := map[string]string{}
	var enter func(path, expression string, t hivetype.Type)
	enter = func(path, expression string, t hivetype.Type) {
		switch t.Kind {
		case hivetype.Array:
			enter(path+".element", "element_at("+expression+", 1)", *t.Element)
		case hivetype.Map:
			enter(path+".value", "element_at("+expression+", 'k')", *t.Element)
		case hivetype.Struct:
			for _, f := range t.Fields {
				enter(path+"."+f.Name, expression+"."+f.Name, f.Type)
			}
		case hivetype.Timestamp:
			found[path] = "day(" + expression + ")"
		default:
			found[path] = "CAST(" + expression + " AS bigint)"
		}
	}
	for _, c := range table.Columns {
		enter(c.Name, c.Name, providertest.Must(hivetype.Parse(c.Type)))
	}
	return found
}

// follow renames and drops values as a change does.
func (l *ledger) follow(table iceberg.Table) {
	kept := leaves(table)
	for _, row := range l.rows {
		for old, now := range table.RenamedColumns {
			if value, present := row[old]; present {
				row[now] = value
			}
		}
		maps.DeleteFunc(row, func(path, _ string) bool { return kept[path] == "" })
	}
}

// A reading is a query's expressions, with the right answer.
type reading struct {
	expressions string
	rows        []string
}

func (l *ledger) reading(table iceberg.Table) reading {
	found := leaves(table)
	var expressions []string
	rows := make([][]string, len(l.rows))
	for _, path := range slices.Sorted(maps.Keys(found)) {
		expressions = append(expressions, found[path])
		for i, row := range l.rows {
			value, written := row[path]
			if !written {
				value = "NULL"
			}
			rows[i] = append(rows[i], value)
		}
	}
	r := reading{expressions: strings.Join(expressions, ", ")}
	for _, row := range rows {
		r.rows = append(r.rows, strings.Join(row, "|"))
	}
	return r
}

func (r reading) check(e engine, from string) {
	e.project.T.Helper()
	e.wantRows("SELECT "+r.expressions+" FROM $DB."+from, r.rows...)
}
