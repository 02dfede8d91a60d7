package query

import (
	"slices"
	"strings"

	"terraform-provider-metastore/internal/hivetype"
)

// Expressions are read without precedence: only a lone column or cast has a type here.

var (
	infixWords = []string{
		"and", "or", "div", "escape", "in", "like", "ilike", "rlike", "regexp", "between", "at time zone",
		"not in", "not like", "not ilike", "not rlike", "not regexp", "not between", "is distinct from", "is not distinct from",
	}
	infixOperators = setOf(`+ - * / % = == <> != !< !> < <= > >= <=> || && & | ^ << >> >>> =>`)
	// equalSpellings are the operators that have two.
	equalSpellings = map[string]string{"==": "=", "!=": "<>"}
	postfixWords   = []string{
		"is null", "is not null", "is true", "is not true", "is false", "is not false", "is unknown", "is not unknown",
		"ignore nulls", "respect nulls",
	}
	constants = setOf(`null true false current_date current_timestamp`)
	// pseudoColumns are provided by an engine unless a table has a column of the name.
	pseudoColumns = setOf(`user current_user session_user current_time grouping__id input__file__name block__offset__inside__file row__id _metadata`)
	units         = setOf(`year years quarter month months week weeks day days dayofyear hour hours minute minutes second seconds
		millisecond milliseconds microsecond microseconds`)
)

func (p *parser) expression(r *reads) value {
	defer p.descend()()
	v := p.operand(r)
	for p.infix() {
		p.operand(r)
		v = value{offset: v.offset}
	}
	return v
}

func (p *parser) infix() bool {
	t := p.peek()
	if t.kind != operator {
		return p.accept(infixWords...)
	}
	if spelling, ok := equalSpellings[t.key]; ok {
		t.spelling = spelling
	}
	return infixOperators[t.key] && p.next() == t
}

func (p *parser) operand(r *reads) value {
	offset, plain := p.peek().offset, true
	for p.prefix() {
		plain = false
	}
	v := p.primary(r)
	for {
		switch first := p.peek(); {
		case p.accept("["):
			first.tight = true
			p.commas(func() { p.expression(r) })
			p.expect("]")
			v.steps = append(v.steps, "")
		case p.accept("."):
			if !p.accept("*") {
				v.steps = append(v.steps, p.name())
			}
		case p.accept("::"):
			first.tight, p.peek().tight = true, true
			v = p.castType(false)
		case p.postfix(r):
			plain = false
		case plain:
			v.offset = offset
			return v
		default:
			return value{offset: offset}
		}
	}
}

func (p *parser) prefix() bool {
	if p.sees("exists (", "any (", "some (", "all (") && p.peekAt(2).key == "select" {
		p.keyword()
		return true
	}
	if p.accept("-", "+", "~", "!") {
		p.peek().tight = p.peek().kind != operator || p.sees("(")
		return true
	}
	return p.accept("not")
}

func (p *parser) postfix(r *reads) bool {
	switch {
	case p.accept(postfixWords...):
		return true
	case p.accept("over"):
		p.window(r)
	case p.sees("filter (", "within group ("):
		p.accept("filter", "within group")
		p.arguments(r)
	case p.accept("collate"):
		p.keyword()
	default:
		return false
	}
	return true
}

func (p *parser) primary(r *reads) value {
	t, after := p.peek(), p.peekAt(1)
	switch {
	case t.kind == text:
		for p.peek().kind == text {
			p.next()
		}
	case t.kind == number, constants[t.key] && after.key != "(" && after.key != ".":
		p.keyword()
	case p.seesLambda():
		p.lambda(r)
	case p.seesQuery():
		r.subqueries = append(r.subqueries, p.subquery())
	case p.sees("("):
		if values := p.arguments(r); len(values) == 1 {
			return values[0]
		}
	case p.accept("case"):
		p.cases(r)
	case p.sees("cast (", "try_cast ("):
		return p.cast(r)
	case t.key == "interval" && (after.kind == text || after.kind == number || after.key == "-" || after.key == "(" || units[p.peekAt(2).key]):
		p.interval(r)
	case !p.seesName():
		p.expected("a column or an expression")
	case t.kind == word && after.kind == text: // DATE '2026-01-01'
		p.keyword()
		p.next()
	case p.sees("array ["):
		p.keyword()
	default:
		return p.columnOrCall(r)
	}
	return value{}
}

func (p *parser) columnOrCall(r *reads) value {
	first := p.peek()
	if p.peekAt(1).key == "(" || p.peekAt(1).key == "." && p.peekAt(3).key == "(" {
		p.call(r)
		return value{}
	}
	v := value{offset: first.offset, path: p.path(), optional: pseudoColumns[first.key]}
	if v.optional {
		first.spelling = first.key
	}
	if slices.Contains(p.bound, v.path[0]) || p.sees(". *", "=>") {
		return value{}
	}
	r.columns = append(r.columns, v)
	return v
}

func (p *parser) seesLambda() bool {
	ahead := 0
	if p.sees("(") {
		for ahead = 2; p.peekAt(ahead).key == ","; ahead += 2 {
			continue
		}
	}
	return p.peekAt(ahead+1).key == "->"
}

func (p *parser) lambda(r *reads) {
	outer := len(p.bound)
	if p.sees("(") {
		p.bound = append(p.bound, p.names()...)
	} else {
		p.bound = append(p.bound, p.name())
	}
	p.expect("->")
	p.expression(r)
	p.bound = p.bound[:outer]
}

func (p *parser) cases(r *reads) {
	if !p.sees("when") {
		p.expression(r)
	}
	for p.accept("when", "then", "else") {
		p.expression(r)
	}
	p.expect("end")
}

func (p *parser) interval(r *reads) {
	defer p.descend()()
	p.keyword()
	for more := true; more; more = p.peek().kind != operator && p.peek().kind != word && units[p.peekAt(1).key] {
		p.operand(r)
		if units[p.peek().key] {
			p.keyword()
		}
		if p.accept("to") {
			p.keyword()
		}
	}
}

func (p *parser) cast(r *reads) value {
	p.keyword()
	p.peek().tight = true
	p.expect("(")
	p.expression(r)
	p.expect("as")
	v := p.castType(true)
	if p.accept("format") {
		p.next()
	}
	p.expect(")")
	return v
}

// castType reads a type, which within CAST reaches to the closing parenthesis.
func (p *parser) castType(enclosed bool) value {
	first, start := p.peek(), p.pos
	if first.kind != word {
		p.expected("a type")
	}
	p.next()
	for depth := 0; p.peek().kind != end; {
		if depth == 0 && (p.sees(")") || p.sees("format") && p.peekAt(1).kind == text || !enclosed && !p.sees("(")) {
			break
		}
		switch p.next().key {
		case "(":
			depth++
		case ")":
			depth--
		}
	}
	if p.fault != nil {
		return value{}
	}
	last := p.tokens[p.pos-1]
	written := strings.ReplaceAll(asWritten(p.sql[first.offset:last.offset+len(last.written)]), "\n", " ")
	for i := start; i < p.pos; i++ {
		p.tokens[i].spelling = ""
	}
	first.spelling = written
	if !strings.ContainsAny(written, `'"`) {
		if parsed, err := hivetype.Parse(written); err == nil {
			first.spelling = parsed.SQL()
		}
	}
	return value{cast: written, castOffset: first.offset}
}
