package query

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/ddl/query/typing"
	"terraform-provider-metastore/internal/engines"
)

// maxSteps bounds the work on one query. A short one can describe a vast type, by doubling a struct in each of its subqueries.
const maxSteps = 20_000_000

var tooLarge = &Fault{Message: "the query is too large to work out its columns; divide it into several views"}

// A resolver gives the names of one query their meaning.
type resolver struct {
	rules            typing.Rules
	lookup           Lookup
	standard         bool
	faults, refusals []Fault
	calls            []Call
	uses             map[string]map[string]bool
	entries          map[*namedQuery]rows
	// namedDepth counts the entries of WITH that are being resolved, and depth the expressions.
	namedDepth, depth int
	steps             int // those that are left
}

// A column is one of a table, a join or a query. Two names mean the same one if they lead to the same pointer.
type column struct {
	value
	name, spelling string
	offset         int
	table          string // the one that holds it, for a column that comes straight from a table
	// nameVaries marks one that only some engines give its name, so a view cannot take that name.
	nameVaries bool
	// reads are the columns of its SELECT's sources that an output is made from.
	reads []read
}

// rows are the columns of a table, a join or a query.
type rows struct {
	columns []*column
	unknown *Fault // why there may be others
}

func unknownRows(offset int, why string) rows {
	return rows{unknown: &Fault{Offset: offset, Message: why}}
}

func (r *resolver) fail(offset int, format string, args ...any) *Fault {
	fault := Fault{Offset: offset, Message: fmt.Sprintf(format, args...)}
	r.faults = append(r.faults, fault)
	return &fault
}

func (r *resolver) refuse(by engines.Set, offset int, format string, args ...any) *Fault {
	fault := Fault{Offset: offset, Message: fmt.Sprintf(format, args...), Engines: by}
	r.refusals = append(r.refusals, fault)
	return &fault
}

// spend reports whether the work may go on.
func (r *resolver) spend(steps int) bool {
	r.steps -= steps
	return r.steps >= 0
}

// spendOn pays for a look at every part of a type.
func (r *resolver) spendOn(t typing.Type) bool {
	return !typing.Contains(t, func(typing.Type) bool { return !r.spend(4) })
}

func (r *resolver) use(c *column) {
	if c.table != "" {
		r.uses[c.table][c.name] = true
	}
}

func (r *resolver) query(n *node, outer *scope) rows {
	var result rows
	for first, next := 0, 0; first < len(n.terms); first = next {
		part := r.term(n.terms[first], outer)
		for next = first + 1; next < len(n.terms) && n.terms[next].intersects; next++ {
			part = r.unite(part, r.term(n.terms[next], outer), n.terms[next])
		}
		if first > 0 {
			part = r.unite(result, part, n.terms[first])
		}
		result = part
	}
	s := &scope{rows: result, outer: outer, clause: afterSelect}
	r.checkAs(typing.SortKey, n.order, s)
	r.check(n.limits, s)
	return result
}

// unite returns the columns of a set operation, whose right side begins with t.
func (r *resolver) unite(left, right rows, t *term) rows {
	switch {
	case left.unknown != nil || right.unknown != nil:
		return rows{unknown: cmp.Or(left.unknown, right.unknown)}
	case len(left.columns) != len(right.columns):
		return rows{unknown: r.fail(t.offset, "this part of the query has %d columns, and the first has %d", len(right.columns), len(left.columns))}
	}
	united := rows{columns: make([]*column, len(left.columns))}
	for i, c := range left.columns {
		other := right.columns[i]
		united.columns[i] = &column{name: c.name, spelling: c.spelling, nameVaries: c.nameVaries, offset: c.offset}
		united.columns[i].value = r.combine(typing.Union, other.offset, r.valueOf(c), r.valueOf(other))
	}
	if !t.keepsDuplicates {
		r.checkDistinct(united)
	}
	return united
}

// combine types a column that is made of two. It stays the first one's if the type does.
func (r *resolver) combine(name string, offset int, first, second value) value {
	combined := r.apply(typing.Call{Name: name}, offset, first, second)
	// A type that the dialect cannot read is still itself.
	if typing.Known(combined.Type) && typing.Equal(combined.Type, first.Type) || first.stored != "" && first.stored == second.stored && name == typing.Union {
		combined.stored, combined.basis = first.stored, max(first.basis, second.basis)
	}
	return combined
}

func (r *resolver) checkDistinct(all rows) {
	for _, c := range all.columns {
		r.apply(typing.Call{Name: typing.GroupKey}, c.offset, r.valueOf(c))
	}
}

func (r *resolver) term(t *term, outer *scope) rows {
	switch {
	case !r.spend(1):
		return rows{unknown: tooLarge}
	case t.nested != nil:
		return r.query(t.nested, outer)
	case t.rows != nil:
		return r.valuesList(t, &scope{outer: outer})
	}
	s := r.join(t.sources, outer)
	s.items = t.items
	r.checkAs(typing.Condition, t.where, s)

	if t.grouping != nil {
		for _, name := range t.grouping.adds {
			s.parameters = append(s.parameters, &column{name: name, value: untyped(t.grouping.keys[0].offset)})
		}
	}

	s.clause, s.reads = inSelect, nil
	var result rows
	for _, i := range t.items {
		if len(result.columns) > catalog.MaxColumns {
			return rows{unknown: r.fail(t.offset, "the query has more than the limit of %d columns", catalog.MaxColumns)}
		}
		part := r.item(i, s)
		result.columns, result.unknown = append(result.columns, part.columns...), cmp.Or(result.unknown, part.unknown)
		if i.aliases != nil { // Spark lets later items use them.
			s.outputs = append(s.outputs, part.columns...)
		}
	}
	if len(result.columns) == 0 && result.unknown == nil {
		return rows{unknown: r.fail(t.offset, "this SELECT returns no column; give its * a table, or list the columns")}
	}
	s.outputs = result.columns
	keys := r.groupingKeys(t.grouping, s)

	s.clause = afterSelect
	r.check(t.having, s)
	r.check(t.others, s)
	s.sorting = true
	r.checkAs(typing.SortKey, t.order, s)
	if t.grouping != nil || t.having != nil || s.aggregates {
		r.checkGrouped(keys, s)
	}
	if t.distinct {
		r.checkDistinct(result)
	}
	return result
}

// item returns the columns of one entry of a select list.
func (r *resolver) item(i item, s *scope) rows {
	if i.form == star {
		return r.star(i, s)
	}
	if len(i.aliases) > 1 || i.form == function && r.function(i.expr).Role == typing.Generator {
		generated := r.renamed(r.generate(i.expr, s), i.aliases, i.offset)
		if len(i.aliases) == 1 && generated.unknown == nil {
			generated.columns[0].spelling = i.lastWord
		}
		return generated
	}
	before := len(s.reads)
	c := &column{value: r.typeOf(i.expr, s), name: i.names()[0], spelling: i.lastWord, offset: i.offset}
	c.reads = s.reads[before:]
	switch {
	case i.aliases != nil:
	case i.optional && c.source == nil && typing.Known(c.Type): // It called a function.
		c.name = ""
	case i.form == operation && i.name == typing.Member: // Hive names stops[0].km after its field, and Spark after the whole text.
		c.name, c.nameVaries = strings.ToLower(i.label), true
	case i.form == cast && !r.standard && i.args[0].form == reference && len(c.reads) == 1: // Spark names a CAST of a column after that.
		if name := c.reads[0].column.name; name == i.args[0].path[len(i.args[0].path)-1] {
			c.name, c.nameVaries = name, true
		}
	}
	return rows{columns: []*column{c}}
}

func (r *resolver) star(i item, s *scope) rows {
	all := s.rows
	if len(i.path) > 0 {
		relation := s.relation(i.path)
		if relation == nil {
			if r.standard && len(i.path) == 1 {
				r.refuse(r.rules.Engines(), i.offset, "%s is not a table of this query; for the fields of a row, write table.%[1]s.*", i.path[0])
			}
			defer s.excuseReads(len(s.reads)) // Each field may be a key of its own.
			return r.without(i, s, r.fields(r.typeOf(&expr{form: reference, offset: i.offset, path: i.path}, s), i.offset))
		}
		all = relation.rows
	}
	result := r.without(i, s, all)
	r.spend(len(result.columns))
	for at, c := range result.columns {
		before := len(s.reads)
		output := &column{value: r.read(c, i.offset, s), name: c.name, spelling: c.spelling, nameVaries: c.nameVaries, offset: i.offset}
		output.reads, result.columns[at] = s.reads[before:], output
	}
	return result
}

// without returns a copy that lacks the columns that a star leaves out.
func (r *resolver) without(i item, s *scope, all rows) rows {
	before := len(s.reads)
	for _, name := range i.except {
		r.typeOf(&expr{form: reference, offset: i.offset, path: append(slices.Clone(i.path), name)}, s)
	}
	s.reads = s.reads[:before]
	all.columns = slices.DeleteFunc(slices.Clone(all.columns), func(c *column) bool { return slices.Contains(i.except, c.name) })
	return all
}

// fields returns those of a struct as columns.
func (r *resolver) fields(v value, offset int) rows {
	if v.Type.Fields == nil {
		return unknownRows(offset, "the fields of this value are not known; list them, each with a CAST")
	}
	result := columnsOf(v.Type.Fields, offset)
	for _, c := range result.columns {
		c.Type = r.member(v, c.name, offset).Type
	}
	return result
}

func (r *resolver) valuesList(t *term, s *scope) rows {
	byColumn := make([][]value, len(t.rows[0]))
	for _, row := range t.rows {
		if len(row) != len(byColumn) {
			return rows{unknown: r.fail(row[0].offset, "this row has %d columns, and the first has %d", len(row), len(byColumn))}
		}
		for i, e := range row {
			byColumn[i] = append(byColumn[i], r.typeOf(e, s))
		}
	}
	values := make([]value, len(byColumn))
	for i, cells := range byColumn {
		values[i] = r.apply(typing.Call{Name: typing.ValueColumn}, t.rows[0][i].offset, cells...)
	}
	result := r.generated(typing.Call{Name: typing.Values}, t.offset, values)
	for i, c := range result.columns {
		c.value = values[i]
	}
	return result
}
