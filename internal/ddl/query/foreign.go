package query

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"terraform-provider-metastore/internal/engines"
)

// A query of Trino's may read as one of Hive's with another meaning: a quoted name becomes a string, and a subscript is one off.

// dialectAdvice ends the message about each sign of such a query.
const dialectAdvice = `set dialect = "trino" if the query is written for Trino or Athena`

// trinoSigns are sequences of tokens that only Trino's dialect has.
var trinoSigns = map[string]string{
	"join unnest (": "UNNEST", ", unnest (": "UNNEST", "from unnest (": "UNNEST", "with ordinality": "WITH ORDINALITY",
	"array [": "ARRAY[...]", "try (": "TRY", "at time zone": "AT TIME ZONE", "fetch first": "FETCH FIRST", "fetch next": "FETCH NEXT",
	"as varchar )": "a varchar without a length", "as varbinary )": "the type varbinary",
	"as row (": "the type row(...)", "as array (": "the type array(...)", "as map (": "the type map(...)",
}

var trinoSignPhrases = slices.Sorted(maps.Keys(trinoSigns))

// signsOfTrino finds what shows that a query is in Trino's dialect, whether or not it can be parsed.
// A name in double quotes that stands alone needs the columns in scope, and is left to the resolver.
func signsOfTrino(tokens []token) (signs []Fault) {
	p := &parser{Query: &Query{}, tokens: tokens}
	for ; p.pos < len(tokens)-1; p.pos++ {
		t, after, before := p.peek(), p.peekAt(1), token{}
		if p.pos > 0 {
			before = tokens[p.pos-1]
		}
		sign := ""
		switch {
		case t.kind == text && t.written[0] == '"':
			if after.key == "." || after.key == "(" || wantsName(tokens[:p.pos]) {
				sign = fmt.Sprintf("the name %.60s in double quotes", t.written)
			}
		case before.key != "." && (after.kind == operator || after.kind == word):
			sign = trinoSigns[p.matching(trinoSignPhrases)]
		}
		if sign != "" {
			signs = append(signs, Fault{Offset: t.offset, Engines: engines.All, Message: sign + " is in the dialect of Trino and Athena; " + dialectAdvice})
		}
	}
	return signs
}

// beforeTexts are the words that a text may follow although they are not reserved.
var beforeTexts = setOf(`timestamp_ltz timestamp_ntz placing zone format`)

// wantsName reports whether what follows some tokens can only be a name, such as a table or an alias.
func wantsName(tokens []token) bool {
	if len(tokens) == 0 {
		return false
	}
	last := tokens[len(tokens)-1]
	if last.key == "from" {
		return !isWithinCall(tokens)
	}
	return slices.Contains([]string{".", "as", "join", "with"}, last.key) || last.kind == word && !reserved[last.key] && !beforeTexts[last.key]
}

// isWithinCall reports whether the FROM that ends some tokens is that of an expression, such as trim(BOTH FROM x), and begins no clause.
func isWithinCall(tokens []token) bool {
	const mostTokens = 100
	if len(tokens) > 2 && tokens[len(tokens)-2].key == "distinct" {
		return true
	}
	for i, depth := len(tokens)-1, 0; i > max(0, len(tokens)-mostTokens); i-- {
		switch key := tokens[i].key; {
		case key == ")":
			depth++
		case key == "(" && depth == 0:
			return ownWords[tokens[i-1].key] != ""
		case key == "(":
			depth--
		}
	}
	return false
}

// mayName reports whether Trino would take a text in double quotes for a column of this scope, or of one around it.
// Where the columns are not known, any text that is spelt like a name may be one.
func (s *scope) mayName(quoted string) bool {
	name := strings.ToLower(quoted)
	isNamed := func(c *column) bool { return c.name == name }
	return s != nil && name != "" && (slices.ContainsFunc(s.columns, isNamed) || slices.ContainsFunc(s.parameters, isNamed) ||
		s.clause == afterSelect && slices.ContainsFunc(s.outputs, isNamed) || s.unknown != nil && isPlainName(name) || s.outer.mayName(quoted))
}
