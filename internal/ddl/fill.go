package ddl

import (
	"regexp"
	"slices"
	"strings"
)

// An unfilled is a reference to a variable that has no value.
type unfilled struct {
	at        place
	reference string
	inString  bool
	// inTemplate marks a reference in Athena's location template, where it may name a partition key.
	inTemplate bool
}

const athenaTemplate = "storage.location.template"

// fill returns a scanner for the statement between two offsets of the file, with its variables filled in.
func (s *script) fill(start, end int, trino bool) (*scanner, []unfilled) {
	written := s.text[start:end]
	pending := s.variables.placeholdersIn(written)
	if len(pending) == 0 {
		whole := s.excerpt
		if end < len(s.text) && s.text[end] != ';' { // The next statement is no part of this one.
			whole.text = s.text[:end]
		}
		return &scanner{excerpt: whole, pos: start, trino: trino}, nil
	}
	filled := &scanner{excerpt: excerpt{source: s.source, base: start}, trino: trino}
	var text strings.Builder
	text.Grow(len(written) + len(written)/8)
	var missing []unfilled
	masked, copied, inTemplate := maskLiterals(written, pending), 0, false
	for i := 0; i < len(written) && len(pending) > 0; {
		kind, length := nextRegion(masked[i:], trino)
		region := masked[i : i+length]
		for i += length; len(pending) > 0 && pending[0].start < i; pending = pending[1:] {
			p := pending[0]
			if kind == commentRegion || p.end > i {
				continue
			}
			u := unfilled{at: s.place(start + p.start), reference: written[p.start:p.end], inString: kind == stringRegion, inTemplate: inTemplate}
			found, ok := s.variables.valueOf(p, written)
			if !ok || inTemplate && !p.literal && isProjected(nameIn(u.reference), written) {
				missing = append(missing, u)
				continue
			}
			for inner := range references(found.inString) { // Its SET lacked a value in turn.
				u.reference = found.inString[inner[0]:inner[1]]
				missing = append(missing, u)
			}
			replacement := found.within(region[0], kind, trino)
			if kind == stringRegion && isWordByte(region[0]) && strings.Contains(replacement, region[1:2]) {
				filled.failIn(u.at, "the value of %s holds a quote, which a raw string cannot hold; write an ordinary string", u.reference)
			}
			if kind == plainRegion && !staysInStatement(replacement) {
				filled.failIn(u.at, "the value of %s holds a semicolon, a comment or an open quote, which would change the SQL around it", u.reference)
			}
			filled.hasFreeValue = filled.hasFreeValue || kind == plainRegion && !p.isPartOfName(written)
			if s.afford(replacement, u.at) {
				text.WriteString(written[copied:p.start])
				filled.fillings = append(filled.fillings, filling{text.Len(), text.Len() + len(replacement), p.end - p.start})
				text.WriteString(replacement)
				copied = p.end
			}
		}
		if kind == stringRegion {
			inTemplate = strings.Trim(region, `'"`) == athenaTemplate
		} else if trino && kind == plainRegion {
			inTemplate = strings.HasSuffix(strings.ToLower(strings.TrimRight(region, " \t\n=")), trinoTemplate)
		}
	}
	text.WriteString(written[copied:])
	filled.text = text.String()
	return filled, missing
}

// isProjected reports whether a statement has Athena's or Trino's properties for the projection of a partition key.
func isProjected(key, statement string) bool {
	return strings.Contains(statement, "projection."+key+".") ||
		regexp.MustCompile(`(?i)\b`+regexp.QuoteMeta(key)+`"?\s+\w+[^,]*WITH\s*\(\s*partition_projection`).MatchString(statement)
}

// maskLiterals hides the quotes in a key such as {{ var('db') }}, which are not those of the SQL.
func maskLiterals(text string, found []placeholder) string {
	if !slices.ContainsFunc(found, func(p placeholder) bool { return p.literal }) {
		return text
	}
	masked := []byte(text)
	for _, p := range found {
		if p.literal {
			copy(masked[p.start:], strings.Repeat("_", p.end-p.start))
		}
	}
	return string(masked)
}

// within spells the value for a region that the given character opens.
func (v value) within(opening byte, kind regionKind, trino bool) string {
	switch {
	case kind == plainRegion || isWordByte(opening): // A raw string has no escapes.
		return v.sql
	case kind == nameRegion || trino:
		return strings.ReplaceAll(v.sql, string(opening), string([]byte{opening, opening}))
	}
	return v.inString
}

func staysInStatement(text string) bool {
	for text != "" {
		kind, length := nextRegion(text, false)
		switch {
		case kind == commentRegion, kind == plainRegion && strings.Contains(text[:length], ";"):
			return false
		case kind != plainRegion && !isWordByte(text[0]) && quotedRun(text, false) < 0:
			return false
		}
		text = text[length:]
	}
	return true
}

// unfilledFaults returns an error for each of the statement's references that needs a value.
func (s *script) unfilledFaults(missing []unfilled) []fault {
	var faults []fault
	for _, u := range missing {
		switch {
		case u.inString && s.tablesOnly:
		case u.inTemplate && (s.target == nil || indexOf(s.target.Table.PartitionKeys, nameIn(u.reference)) >= 0):
		case s.tablesOnly:
			faults = append(faults, fault{at: u.at, message: "a ${variable} was never filled in; give " + u.reference +
				" its value with SET, replace() or templatefile()"})
		default:
			faults = append(faults, fault{at: u.at, isLocal: true, message: u.reference + " has no value; give it a value in variables, " +
				"or with SET in this file"})
		}
	}
	return faults
}
