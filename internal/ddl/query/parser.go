package query

import (
	"fmt"
	"slices"
	"strings"

	"terraform-provider-metastore/internal/engines"
	"terraform-provider-metastore/internal/textcheck"
)

// A parser keeps its first fault and from then on sees the end of the query. As it reads, it
// notes on each token how that is to be spelt.
type parser struct {
	*Query
	sql, database string
	tokens        []token
	beyond        token // what is seen after the last token, or after a fault
	pos           int
	depth, indent int
	named         []*namedQuery // those in scope
	// keepCase is set where a name can become a struct's field, whose case shows in JSON.
	keepCase bool
	// spelt is the last name that was read, in the letter case of the canonical text.
	spelt string
}

func newParser(sql, database string) *parser {
	p := &parser{Query: &Query{}, sql: sql, database: database, tokens: tokenize(sql), indent: 1, beyond: token{offset: len(sql)}}
	for i, t := range p.tokens {
		p.keepCase = p.keepCase || t.key == "struct" && p.tokens[i+1].key == "("
	}
	return p
}

func (p *parser) peekAt(ahead int) *token {
	if p.fault != nil || p.pos+ahead >= len(p.tokens) {
		return &p.beyond
	}
	return &p.tokens[p.pos+ahead]
}

func (p *parser) peek() *token { return p.peekAt(0) }

func (p *parser) next() *token {
	t := p.peek()
	if t.kind != end {
		p.pos++
	}
	return t
}

func (p *parser) failAt(offset int, format string, args ...any) {
	if p.fault == nil {
		p.fault = &Fault{Offset: offset, Message: fmt.Sprintf(format, args...)}
	}
}

func (p *parser) expected(want string) {
	switch t := p.peek(); {
	case t.kind == end:
		p.failAt(t.offset, "expected %s, but the query ends", want)
	case t.kind == text && t.written[0] == '"':
		p.failAt(t.offset, "%.40s is a string to Hive and Spark, not a name as in Trino and Athena; "+dialectAdvice+", or else write it in back-quotes", t.written)
	case t.key == "{" || t.key == "$":
		placeholder, _, _ := strings.Cut(p.sql[t.offset:], "\n")
		p.failAt(t.offset, "the placeholder at %.40q was never filled in; write its value, or a ${variable} that has one", placeholder)
	default:
		p.failAt(t.offset, "expected %s, found %.40q", want, textcheck.RedactMessage(t.written))
	}
}

// lackedBy notes that the next token is syntax which some engines do not have.
func (p *parser) lackedBy(lacking engines.Set, syntax, advice string) {
	p.refusals = append(p.refusals, Fault{Offset: p.peek().offset, Message: syntax + " is not in the grammar; " + advice, Engines: lacking})
}

// sees reports whether one of the phrases, which are in lower case, comes next.
func (p *parser) sees(phrases ...string) bool { return p.matching(phrases) != "" }

// matching returns the first of the phrases that comes next, or "".
func (p *parser) matching(phrases []string) string {
	first := p.peek().key
next:
	for _, phrase := range phrases {
		if first == "" || phrase[0] != first[0] {
			continue
		}
		count := 0
		for part := range strings.SplitSeq(phrase, " ") {
			if p.peekAt(count).key != part {
				continue next
			}
			count++
		}
		return phrase
	}
	return ""
}

// take reads one of the phrases as keywords, and returns it or "".
func (p *parser) take(phrases ...string) string {
	phrase := p.matching(phrases)
	if phrase != "" {
		for range strings.Count(phrase, " ") + 1 {
			p.keyword()
		}
	}
	return phrase
}

// accept reports whether take found one of the phrases.
func (p *parser) accept(phrases ...string) bool { return p.take(phrases...) != "" }

func (p *parser) keyword() {
	t := p.next()
	t.spelling = strings.ToUpper(t.spelling)
}

// omit reads a word that changes nothing, and leaves it out of the canonical text.
func (p *parser) omit(word string) bool {
	found := p.sees(word)
	if found {
		p.next().spelling = ""
	}
	return found
}

// clause is accept for a phrase that begins a line.
func (p *parser) clause(phrases ...string) bool {
	first := p.peek()
	found := p.accept(phrases...)
	if found {
		first.indent = p.indent
	}
	return found
}

func (p *parser) expect(phrase string) {
	if !p.accept(phrase) {
		p.expected(`"` + strings.ToUpper(phrase) + `"`)
	}
}

// commas reads one item or more.
func (p *parser) commas(item func()) {
	for more := true; more; more = p.accept(",") {
		item()
	}
}

// descend guards the stack against deep nesting. Call what it returns on the way back.
func (p *parser) descend() func() {
	p.depth++
	if p.depth > MaxDepth {
		p.failAt(p.peek().offset, "the query is nested more than %d levels deep", MaxDepth)
	}
	return func() { p.depth-- }
}

func (p *parser) seesName() bool {
	t := p.peek()
	return t.kind == quotedName || t.kind == word && !neverName[t.key]
}

func (p *parser) seesAlias() bool { return p.seesName() && !neverAlias[p.peek().key] }

// name reads any word or back-quoted name, and returns it in lower case.
func (p *parser) name() string {
	t := p.peek()
	name := t.written
	switch {
	case t.kind == quotedName && len(name) > 2 && strings.HasSuffix(name, "`"):
		name = strings.ReplaceAll(name[1:len(name)-1], "``", "`")
	case t.kind != word:
		p.expected("a name")
		return ""
	}
	p.next()
	if !p.keepCase {
		name = strings.ToLower(name)
	}
	t.spelling, p.spelt = spellName(name), name
	return strings.ToLower(name)
}

// path reads names joined by dots, and stops before ".*".
func (p *parser) path() []string {
	path := []string{p.name()}
	for !p.sees(". *") && p.accept(".") {
		path = append(path, p.name())
	}
	return path
}

func (p *parser) names() []string {
	var names []string
	p.expect("(")
	p.commas(func() { names = append(names, p.name()) })
	p.expect(")")
	return names
}

// skipParentheses passes over "(...)" that holds nothing to be checked.
func (p *parser) skipParentheses() {
	p.expect("(")
	for depth := 1; depth > 0; {
		switch t := p.next(); {
		case t.kind == end:
			p.expected(`")"`)
			return
		case t.key == "(":
			depth++
		case t.key == ")":
			depth--
		}
	}
}

// seesQuery reports whether the next parenthesis opens a query.
func (p *parser) seesQuery() bool {
	if !p.sees("(") {
		return false
	}
	if p.peekAt(1).key != "(" {
		return slices.Contains([]string{"select", "with", "values", "from", "table"}, p.peekAt(1).key)
	}
	// In "((SELECT ...) x", what follows the inner query tells a union from an expression or a join.
	if p.depth > MaxDepth {
		return false
	}
	defer p.descend()()
	start := p.pos
	defer func() { p.pos = start }()
	p.next()
	if !p.seesQuery() {
		return false
	}
	p.skipParentheses()
	return p.sees(")", "order by", "limit") || p.sees(setOperators...)
}
