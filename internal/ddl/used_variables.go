package ddl

import (
	"cmp"
	"slices"
	"strings"

	"terraform-provider-metastore/internal/ddl/query"
	"terraform-provider-metastore/internal/textcheck"
)

// A UsedValue is what a variable of the configuration put into a string or into a view's query. Private state holds these.
type UsedValue struct {
	Variable string `json:"variable"`
	Text     string `json:"text"`
	// Bare marks one that stands in a query, outside its strings.
	Bare bool `json:"bare,omitzero"`
	// InWord marks one that touches a letter or a digit.
	InWord bool `json:"in_word,omitzero"`
}

// A filledStatement has variables in it. It is looked at only on demand, since a plan needs that only for the objects that change.
type filledStatement struct {
	scanner scanner
	given   map[string]string
	// givenToFiles has what a SET in another file may have handed on.
	givenToFiles map[string]map[string]string
	isView       bool
}

// noteVariables keeps the statement that has just been read, under the id of its object if it has one.
func (s *script) noteVariables() {
	if len(s.fillings) == 0 || s.registers && s.err == nil {
		return
	}
	id := s.creates
	statement := filledStatement{scanner: scanner{excerpt: s.excerpt, trino: s.trino}, given: s.variables.given, givenToFiles: s.options.FileVariables}
	if s.target != nil {
		id, statement.isView = s.target.ID(), s.target.Kind == View
	}
	if s.filled == nil {
		s.filled = map[string][]filledStatement{}
	}
	s.filled[id] = append(s.filled[id], statement)
}

// noteCopy gives an object that is made LIKE another the variables of that one.
func (f *folding) noteCopy(id string, of *Object) {
	for _, source := range append(slices.Clone(of.FormerIDs), of.ID()) {
		if len(f.filled[source]) > 0 {
			f.filled[id] = append(f.filled[id], f.filled[source]...)
		}
	}
}

// UsedValues returns those in the statements of an object. Values in names, types and locations do not count.
func (ds *Declarations) UsedValues(o *Object) (used []UsedValue) {
	for _, id := range append(slices.Clone(o.FormerIDs), o.ID()) {
		for _, statement := range ds.filled[id] {
			used = append(used, statement.usedValues()...)
		}
	}
	return distinct(used)
}

// AllUsedValues is UsedValues for all statements, those with errors included.
func (ds *Declarations) AllUsedValues() (used []UsedValue) {
	for _, statements := range ds.filled {
		for _, statement := range statements {
			used = append(used, statement.usedValues()...)
		}
	}
	return distinct(used)
}

// distinct puts the longest first, since one value may be a part of another.
func distinct(used []UsedValue) []UsedValue {
	seen := map[UsedValue]bool{}
	used = slices.DeleteFunc(used, func(v UsedValue) bool {
		repeated := seen[v]
		seen[v] = true
		return repeated
	})
	slices.SortStableFunc(used, func(a, b UsedValue) int {
		return cmp.Or(len(b.Text)-len(a.Text), strings.Compare(a.Text, b.Text), strings.Compare(a.Variable, b.Variable))
	})
	return used
}

var propertyLists = []string{"OPTIONS", "TBLPROPERTIES", "SERDEPROPERTIES", "DBPROPERTIES", "PROPERTIES"}

func (f filledStatement) usedValues() (used []UsedValue) {
	s := f.scanner
	var previous token
	var inQuery, inProperties, inValue bool
	for t := s.next(); t.kind != endOfText; previous, t = t, s.next() {
		// A property's value may be bare, and Spark needs no sign before it.
		inValue = previous.is("=") || inProperties || inValue && t.start == previous.end() && !t.is(",") && !t.is(")")
		isLocation := previous.is("LOCATION") || previous.is("MANAGEDLOCATION")
		if t.kind != symbol && (inQuery || inValue || t.kind == stringLiteral && !isLocation) {
			used = append(used, f.valuesIn(t, inQuery)...)
		}
		inQuery = inQuery || f.isView && t.is("AS")
		inProperties = t.is("(") && slices.ContainsFunc(propertyLists, previous.is) || inProperties && !t.is(")")
	}
	// A value may have an open quote, or be one that the SQL around it cuts short.
	for _, filled := range s.fillings {
		if s.err != nil && filled.end > s.pos && f.isGiven(filled) {
			used = append(used, UsedValue{Variable: f.nameOf(filled), Text: s.text[filled.start:filled.end]})
		}
	}
	return used
}

func (f filledStatement) valuesIn(t token, inQuery bool) (used []UsedValue) {
	text, start, end := f.scanner.text, t.start, t.end()
	quote := ""
	if t.kind != word {
		start += strings.IndexAny(t.text, "'\"`") + 1
		quote, end = text[start-1:start], end-1
	}
	for _, filled := range f.scanner.fillings {
		from, to := max(start, filled.start), min(end, filled.end)
		if from >= to || !f.isGiven(filled) {
			continue
		}
		value := UsedValue{
			Variable: f.nameOf(filled), Text: text[from:to], Bare: inQuery && t.kind != stringLiteral,
			InWord: textcheck.SplitsWord(text, from) || textcheck.SplitsWord(text, to),
		}
		switch isPart := to-from < filled.end-filled.start; {
		case t.kind == word && isPart && query.IsReserved(value.Text):
			continue // The AND of a condition tells nothing, and the query has others.
		case t.kind == stringLiteral && !f.scanner.trino && t.text[:1] == quote:
			value.Text = unquoteString(quote + value.Text + quote)
		case t.kind != word:
			value.Text = strings.ReplaceAll(value.Text, quote+quote, quote)
		}
		used = append(used, value)
	}
	return used
}

// isGiven is false for a value that a SET in the files has made of their own text alone.
func (f filledStatement) isGiven(filled filling) bool {
	text := f.scanner.text[filled.start:filled.end]
	if holdsValueOf(f.given, text) {
		return true
	}
	for _, given := range f.givenToFiles {
		if holdsValueOf(given, text) {
			return true
		}
	}
	return false
}

func holdsValueOf(variables map[string]string, text string) bool {
	for _, value := range variables {
		if value != "" && slices.ContainsFunc(spellings(value), func(spelling string) bool { return strings.Contains(text, spelling) }) {
			return true
		}
	}
	return false
}

func (f filledStatement) nameOf(filled filling) string {
	at := f.scanner.place(filled.start)
	return labelSigns.Replace(at.source.text[at.offset : at.offset+filled.replaced])
}
