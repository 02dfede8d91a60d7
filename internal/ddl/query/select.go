package query

import (
	"strings"

	"terraform-provider-metastore/internal/engines"
)

var setOperators = []string{"union", "intersect", "except", "minus"}

func (p *parser) query() *node {
	defer p.descend()()
	outer := len(p.named)
	defer func() { p.named = p.named[:outer] }()
	if p.clause("with") {
		p.commas(p.namedQuery)
	}
	n := &node{terms: []*term{p.term()}}
	for p.sees(setOperators...) {
		operator := p.peek().key
		p.clause(operator)
		all := p.accept("all")
		if !all {
			p.omit("distinct")
		}
		t := p.term()
		t.intersects, t.keepsDuplicates = operator == "intersect", operator == "union" && all
		n.terms = append(n.terms, t)
	}
	// The ordering of a lone SELECT may name the columns of its tables.
	order, spread := &n.order, &n.limits
	if t := n.terms[0]; len(n.terms) == 1 && t.items != nil {
		order, spread = &t.order, &t.others
	}
	for {
		switch {
		case p.clause("order by", "sort by", "cluster by"):
			p.sortKeys(order)
		case p.clause("distribute by"):
			p.sortKeys(spread)
		default:
			p.limits(spread)
			return n
		}
	}
}

func (p *parser) sortKeys(keys *[]*expr) {
	p.commas(func() {
		if !p.accept("all") {
			*keys = append(*keys, p.expression())
		}
		_ = p.omit("asc") || p.accept("desc")
		p.accept("nulls first", "nulls last")
	})
}

func (p *parser) limits(counts *[]*expr) {
	for p.clause("limit", "offset") {
		if !p.accept("all") {
			*counts = append(*counts, p.expressions()...)
		}
	}
}

func (p *parser) namedQuery() {
	if p.sees("recursive") && p.peekAt(1).key != "as" {
		p.failAt(p.peek().offset, "a recursive query is not supported, and neither Hive nor Spark 3 can run one")
	}
	named := &namedQuery{name: p.name()}
	if p.sees("(") && !p.seesQuery() {
		named.columns = p.names()
	}
	p.accept("as")
	named.query = p.subquery()
	p.named = append(p.named, named)
}

func (p *parser) subquery() *node {
	p.expect("(")
	p.indent++
	n := p.query()
	p.indent--
	p.peek().indent = p.indent
	p.expect(")")
	return n
}

func (p *parser) term() *term {
	t := &term{offset: p.peek().offset}
	switch {
	case p.sees("("):
		p.peek().indent = p.indent
		t.nested = p.subquery()
		return t
	case p.clause("values"):
		t.rows = p.rows()
		return t
	case p.clause("table"):
		t.items, t.sources = []item{{expr: &expr{form: star, offset: t.offset}}}, []*source{p.source()}
		return t
	case p.clause("from"): // Hive lets it come first.
		t.sources = p.sources()
	}
	if !p.clause("select") {
		p.expected("SELECT")
	}
	if t.distinct = p.accept("distinct"); !t.distinct {
		p.omit("all")
	}
	p.indent++
	p.commas(func() { t.items = append(t.items, p.item()) })
	p.indent--
	if t.sources == nil && p.clause("from") {
		t.sources = p.sources()
	}
	p.clauses(t)
	return t
}

func (p *parser) rows() (rows [][]*expr) {
	p.commas(func() {
		if p.accept("(") {
			rows = append(rows, p.expressions())
			p.expect(")")
		} else {
			rows = append(rows, []*expr{p.expression()})
		}
	})
	return rows
}

func (p *parser) clauses(t *term) {
	for {
		switch {
		case p.clause("where"):
			t.where = append(t.where, p.expression())
		case p.clause("having"):
			t.having = append(t.having, p.expression())
		case p.sees("qualify"):
			p.lackedBy(engines.Spark, "QUALIFY", "filter the rows of a subquery")
			p.clause("qualify")
			t.others = append(t.others, p.expression())
		case p.clause("group by"):
			t.grouping = p.grouping()
		case p.clause("window"):
			p.commas(func() {
				p.name()
				p.expect("as")
				t.others = append(t.others, p.window().keys...)
			})
		default:
			return
		}
	}
}

func (p *parser) grouping() *grouping {
	g := &grouping{}
	p.commas(func() {
		if p.accept("all") {
			g.all = true
		} else if !p.sees("grouping sets") {
			g.add(p.expression())
		}
		if p.accept("grouping sets") {
			g.add(valuesOf(p.arguments())...)
		}
	})
	p.accept("with rollup", "with cube")
	return g
}

// add takes lists of keys apart.
func (g *grouping) add(keys ...*expr) {
	for _, key := range keys {
		switch {
		case key.isRow() || key.calls("rollup", "cube"):
			g.add(key.args...)
			continue
		case key.calls("window", "session_window"):
			g.adds = append(g.adds, key.name)
		}
		g.keys = append(g.keys, key)
	}
}

func (p *parser) item() item {
	p.peek().indent = p.indent
	if p.seesStar() {
		return p.star()
	}
	i := item{expr: p.expression()}
	switch {
	case p.sees("using"):
		p.failAt(i.offset, "TRANSFORM runs a script, whose columns only an engine knows")
	case p.sees("as ("):
		p.keyword()
		i.aliases = p.names()
	case p.accept("as"):
		i.aliases = []string{p.name()}
	case p.seesAlias():
		alias := p.peek()
		i.aliases = []string{p.name()}
		alias.spelling = "AS " + alias.spelling
	}
	i.lastWord = strings.Trim(p.tokens[max(p.pos-1, 0)].written, "`")
	return i
}

func (p *parser) seesStar() bool {
	ahead := 0
	for kind := p.peekAt(ahead).kind; (kind == word || kind == quotedName) && p.peekAt(ahead+1).key == "."; kind = p.peekAt(ahead).kind {
		ahead += 2
	}
	return p.peekAt(ahead).key == "*"
}

func (p *parser) star() item {
	i := item{expr: &expr{form: star, offset: p.peek().offset}}
	if !p.sees("*") {
		i.path = p.path()
		p.expect(".")
	}
	p.expect("*")
	if p.sees("except (") && p.peekAt(2).key != "select" {
		p.lackedBy(engines.Spark3|engines.Hive, "* EXCEPT", "list the columns")
		p.keyword()
		i.except = p.names()
	}
	return i
}
