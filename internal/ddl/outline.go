package ddl

import (
	"slices"
	"strings"
)

// An outline has the clauses of a CREATE that can be changed on their own, in order. It is made of the text
// as it is written, with its placeholders, and goes by keywords and parentheses alone.
type outline []outlinedClause

// An outlinedClause is such as COMMENT 'x'. Its value follows its keywords.
type outlinedClause struct {
	name              string
	start, value, end int
	// items are those of a list whose items have names.
	items []listItem
}

// A listItem is a column, a constraint or a property.
type listItem struct {
	name       string
	start, end int
	// comma is the offset of the one that follows, or 0.
	comma int
}

// The names of the clauses that have no keyword of their own. Any other is named by its last, in capitals.
const (
	columnsClause = "columns"
	queryClause   = "query"
)

func (o outline) find(name string) *outlinedClause {
	if at := slices.IndexFunc(o, func(c outlinedClause) bool { return c.name == name }); at >= 0 {
		return &o[at]
	}
	return nil
}

func (c *outlinedClause) indexOf(name string) int {
	return slices.IndexFunc(c.items, func(item listItem) bool { return item.name == name })
}

func outlineOf(text string, trino, isView bool) (clauses outline) {
	tokens := tokensOf(text, trino)
	for i := 0; i+1 < len(tokens); i++ {
		t, next := tokens[i], tokens[i+1]
		switch {
		case isView && t.is("AS"):
			return append(clauses, outlinedClause{name: queryClause, start: t.start, value: t.end(), end: len(text)})
		case (t.is("COMMENT") || t.is("LOCATION") || t.is("MANAGEDLOCATION")) && next.kind == stringLiteral:
			clauses = append(clauses, outlinedClause{name: strings.ToUpper(t.text), start: t.start, value: next.start, end: next.end()})
		case t.is("("):
			items, closing := itemsOf(text, tokens[i:])
			clauses = clauses.withList(tokens[:i], outlinedClause{start: t.start, value: t.start, end: tokens[i+closing].end(), items: items}, text)
			i += closing
		}
	}
	return clauses
}

// withList adds a list in parentheses, if the tokens before it show it to be a clause.
func (o outline) withList(before []token, list outlinedClause, text string) outline {
	back := func(steps int) token {
		if steps > len(before) {
			return token{}
		}
		return before[len(before)-steps]
	}
	switch keyword := back(1); {
	case slices.ContainsFunc(propertyLists, keyword.is):
		if list.name, list.start = strings.ToUpper(keyword.text), keyword.start; back(2).is("WITH") {
			list.start = back(2).start
		}
		if keyword.is("PROPERTIES") {
			list.name = "DBPROPERTIES"
		}
	case keyword.is("BY") && back(2).is("PARTITIONED"):
		list.name, list.start, list.items = "PARTITIONED BY", back(2).start, nil
	case keyword.is("WITH"): // Of Trino's properties, only the location is spelt as in Hive.
		at := max(list.indexOf("location"), list.indexOf("external_location"))
		if at < 0 {
			return o
		}
		item := list.items[at]
		list = outlinedClause{name: "LOCATION", start: item.start, value: item.start + max(0, strings.IndexByte(text[item.start:item.end], '\'')), end: item.end}
	case len(o) == 0 && !keyword.is("BY"):
		list.name = columnsClause
	default:
		return o
	}
	return append(o, list)
}

// itemsOf reads a list, whose tokens begin with its parenthesis. It also returns the index of the one that closes it.
func itemsOf(text string, tokens []token) (items []listItem, closing int) {
	depth, angles, first := 0, 0, 1
	for i, t := range tokens {
		switch {
		case t.is("("):
			depth++
		case t.is(")"):
			depth--
		case depth == 1 && t.is("<") && slices.ContainsFunc([]string{"ARRAY", "MAP", "STRUCT", "UNIONTYPE"}, tokens[i-1].is):
			angles++
		case depth == 1 && t.is(">") && angles > 0:
			angles--
		}
		if ends := depth == 0 || depth == 1 && angles == 0 && t.is(","); ends && i > first {
			item := listItem{name: nameOfItem(tokens[first], text[tokens[first].start:tokens[i-1].end()]), start: tokens[first].start, end: tokens[i-1].end()}
			if first = i + 1; depth > 0 {
				item.comma = t.start
			}
			items = append(items, item)
		}
		if depth == 0 {
			return items, i
		}
	}
	return items, len(tokens) - 1
}

// nameOfItem takes a constraint's whole text for its name.
func nameOfItem(first token, text string) string {
	switch {
	case first.kind == stringLiteral:
		return first.text[1 : len(first.text)-1]
	case slices.ContainsFunc([]string{"CONSTRAINT", "PRIMARY", "FOREIGN", "UNIQUE", "CHECK"}, first.is):
		return text
	}
	return first.name()
}

// nameOf returns where the name stands in a CREATE.
func nameOf(text string, trino bool) (start, end int) {
	s := scanner{excerpt: excerpt{text: text}, trino: trino}
	for s.peek().kind != endOfText && !s.acceptAny("TABLE", "VIEW", "FUNCTION", "DATABASE", "SCHEMA", "NAMESPACE") {
		s.next()
	}
	s.accept("IF NOT EXISTS")
	start = s.peek().start
	for end = start; s.peek().kind != endOfText && s.peek().start == end && !s.peek().is("("); {
		end = s.next().end()
	}
	return start, end
}
