package iceberg

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// A ledger writes rows whose every value is a number of its own, and knows, by name alone, what each column must hold.
type ledger struct {
	rows []map[string]string
}

// literal returns a value for a field, and notes its numbers in the last row.
func (l *ledger) literal(e engine, at path, t dataType) string {
	parts := convert(t.fields, func(f field) string {
		if t.name == mapType && f.name == "key" {
			return ""
		}
		return l.literal(e, append(slices.Clip(at), f.name), f.dataType)
	})
	switch t.name {
	case listType:
		return fmt.Sprintf(e.array, parts[0])
	case mapType:
		return fmt.Sprintf(e.entry, parts[1])
	case structType:
		if e.name == "Spark" {
			for i, f := range t.fields {
				parts[i] += " AS " + f.name
			}
		}
		return fmt.Sprintf(e.row, strings.Join(parts, ", "))
	}
	row := l.rows[len(l.rows)-1]
	number := strconv.Itoa(len(l.rows)*20 + len(row))
	switch row[at.dotted()] = number; t.name {
	case "string":
		return "'" + number + "'"
	case "timestamptz":
		row[at.dotted()] = strconv.Itoa(len(l.rows))
		return fmt.Sprintf("TIMESTAMP '2026-01-%02d 12:00:00 UTC'", len(l.rows))
	}
	return number
}

func (l *ledger) insert(t *testing.T, e engine, table Table, root dataType) {
	t.Helper()
	l.rows = append(l.rows, map[string]string{})
	values := convert(root.fields, func(f field) string { return l.literal(e, path{f.name}, f.dataType) })
	e.sql(t, fmt.Sprintf("INSERT INTO %s.%s SELECT %s", e.catalog, table.Key(), strings.Join(values, ", ")))
}

// follow renames and drops values as a change does.
func (l *ledger) follow(renames map[string]string, root dataType) {
	for _, row := range l.rows {
		for old, now := range renames {
			if value, present := row[old]; present {
				row[now] = value
			}
		}
		maps.DeleteFunc(row, func(key, _ string) bool { return root.byPath(strings.Split(key, ".")) == nil })
	}
}

// A reading is a query that both engines take, with its right answer.
type reading struct {
	expressions []string
	rows        [][]string
	snapshot    string
}

func (l *ledger) reading(root dataType) reading {
	r := reading{rows: make([][]string, len(l.rows))}
	for leaf := range root.walk() {
		if leaf.last().dataType.isContainer() || leaf.last().name == "key" {
			continue
		}
		expression := leaf[0].name
		for _, f := range leaf[1:] {
			switch f.name {
			case "element":
				expression = "element_at(" + expression + ", 1)"
			case "value":
				expression = "element_at(" + expression + ", 'k')"
			default:
				expression += "." + f.name
			}
		}
		if leaf.last().dataType.name == "timestamptz" {
			expression = "day(" + expression + ")"
		}
		r.expressions = append(r.expressions, "CAST("+expression+" AS bigint)")
		for i, row := range l.rows {
			value, written := row[leaf.path().dotted()]
			if !written {
				value = "NULL"
			}
			r.rows[i] = append(r.rows[i], value)
		}
	}
	return r
}

func (r reading) check(t *testing.T, e engine, table Table, clause string) {
	t.Helper()
	rows := e.sql(t, fmt.Sprintf("SELECT %s FROM %s.%s %s", strings.Join(r.expressions, ", "), e.catalog, table.Key(), clause))
	slices.SortFunc(rows, slices.Compare)
	wantEqual(t, e.name+"'s rows "+clause, rows, slices.SortedFunc(slices.Values(r.rows), slices.Compare))
}
