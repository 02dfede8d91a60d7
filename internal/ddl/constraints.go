package ddl

import (
	"cmp"
	"slices"
	"strings"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/ddl/query"
	"terraform-provider-metastore/internal/problem"
)

const constraintAdvice = "metastore_table holds no constraints, defaults or generated columns; " +
	"remove this clause, or read the file with metastore_ddl"

var tableConstraints = []string{"PRIMARY KEY", "FOREIGN KEY", "UNIQUE (", "CHECK ("}

// seesTableConstraint tells CONSTRAINT pk PRIMARY KEY from a column that is named constraint.
func (d *definition) seesTableConstraint() bool {
	start := d.peek().start
	if d.accept("CONSTRAINT") {
		d.next()
	}
	found := d.sees(tableConstraints...)
	d.pos = start
	return found
}

func (d *definition) constraintName() string {
	if d.accept("CONSTRAINT") {
		return d.name("the constraint's name")
	}
	return ""
}

func (d *definition) tableConstraint() {
	at := d.here()
	c := catalog.Constraint{Name: d.constraintName()}
	switch {
	case d.accept("PRIMARY KEY"):
		c.Kind, c.Columns = catalog.PrimaryKey, d.names()
	case d.accept("UNIQUE"):
		c.Kind, c.Columns = catalog.Unique, d.names()
	case d.accept("FOREIGN KEY"):
		c.Columns = d.names()
		d.expect("REFERENCES")
		d.references(&c)
	default:
		d.expect("CHECK")
		c.Kind, c.Expression = catalog.Check, d.condition()
	}
	d.addConstraint(c, at)
}

// columnConstraint reads one that follows a column's type, and reports whether there was one.
func (d *definition) columnConstraint(column string) bool {
	at := d.here()
	c := catalog.Constraint{Name: d.constraintName(), Columns: []string{strings.ToLower(column)}}
	switch {
	case d.accept("NULL"):
		return true
	case d.accept("NOT NULL"):
		c.Kind = catalog.NotNull
	case d.accept("DEFAULT"):
		c.Kind, c.Expression = catalog.Default, d.expression()
	case d.accept("PRIMARY KEY"):
		c.Kind = catalog.PrimaryKey
	case d.accept("UNIQUE"):
		c.Kind = catalog.Unique
	case d.accept("REFERENCES"):
		d.references(&c)
	case d.accept("CHECK"):
		c.Kind, c.Columns, c.Expression = catalog.Check, nil, d.condition()
	case d.sees("GENERATED"):
		d.unsupported(at, "a generated column belongs to table formats such as Delta; create the table in its engine and import it")
	case c.Name != "":
		d.expected("a constraint such as NOT NULL")
	default:
		return false
	}
	d.addConstraint(c, at)
	return true
}

func (d *definition) references(c *catalog.Constraint) {
	parent := d.tableName()
	c.Kind, c.Parent = catalog.ForeignKey, parent.id()
	if d.creates == "" && d.skipped[c.Parent] {
		d.unsupported(parent.at, "%s is left out, so this key, which refers to it, is left out too", c.Parent)
	}
	if d.sees("(") {
		c.ParentColumns = d.names()
		return
	}
	if parent := d.byID[c.Parent]; parent != nil {
		for _, key := range parent.Constraints {
			if key.Kind == catalog.PrimaryKey {
				c.ParentColumns = slices.Clone(key.Columns)
				return
			}
		}
	}
	d.expected("the columns of " + c.Parent + " in parentheses")
}

// addConstraint first reads the words that say how far the constraint holds.
func (d *definition) addConstraint(c catalog.Constraint, at place) {
	if d.refuseInTables(at, constraintAdvice); d.err != nil {
		return
	}
	c.Enforced = isEnforceable(c)
	for {
		switch {
		case d.acceptAny("DISABLE", "NOT ENFORCED"):
			c.Enforced = false
		case d.accept("RELY"):
			c.Rely = true
		case d.sees("VALIDATE"), d.sees("ENABLE", "ENFORCED") && !isEnforceable(c):
			d.object.ignore(d.here(), "No engine checks existing rows against a constraint, or new rows against a key, "+
				"and Hive refuses %s here. Write DISABLE NOVALIDATE.",
				strings.ToUpper(d.next().text)).brings = func(existing *Object) bool { return !c.IsAmong(existing.Constraints) }
		case !d.acceptAny("ENABLE", "ENFORCED", "NOVALIDATE", "NORELY"):
			d.object.mark(at, "constraints", len(d.object.Constraints))
			d.object.Constraints = append(d.object.Constraints, c)
			return
		}
	}
}

func isEnforceable(c catalog.Constraint) bool {
	return isOfColumn(c) || c.Kind == catalog.Check
}

func isOfColumn(c catalog.Constraint) bool {
	return c.Kind == catalog.NotNull || c.Kind == catalog.Default
}

var afterExpression = append([]string{",", ";", "ENABLE", "DISABLE", "ENFORCED", "NOT ENFORCED", "RELY", "NORELY"}, afterType...)

// expression reads a column's default.
func (d *definition) expression() string {
	return d.sqlUntil(func() bool { return d.sees(afterExpression...) })
}

func (d *definition) condition() string {
	d.expect("(")
	condition := d.sqlUntil(func() bool { return false })
	d.expect(")")
	return condition
}

// sqlUntil reads at least one token, up to a closing parenthesis or where ends says so outside all of them.
func (d *definition) sqlUntil(ends func() bool) string {
	start := d.peek().start
	end, depth := start, 0
	for d.peek().kind != endOfText && !d.sees(";") && (depth > 0 || !d.sees(")") && (end == start || !ends())) {
		t := d.next()
		end = t.end()
		switch t.text {
		case "(":
			depth++
		case ")":
			depth--
		}
	}
	if end == start {
		d.expected("an expression")
	}
	return query.FormatExpression(d.text[start:end])
}

// keepConstraints leaves those that pass keep, each with its place.
func (o *Object) keepConstraints(keep func(catalog.Constraint) bool) {
	var kept []int
	for i, c := range o.Constraints {
		if keep(c) {
			kept = append(kept, i)
		}
	}
	o.arrangeConstraints(kept)
}

func (o *Object) arrangeConstraints(order []int) {
	var arranged []catalog.Constraint
	var marks []mark
	for to, from := range order {
		arranged = append(arranged, o.Constraints[from])
		marks = append(marks, mark{"constraints", to, o.placeOf(problem.Path{"constraints", from})})
	}
	o.Constraints, o.marks = arranged, append(o.marks, marks...)
}

// sortConstraints makes their order in the files no difference.
func (o *Object) sortConstraints() {
	order := make([]int, len(o.Constraints))
	for i := range order {
		order[i] = i
	}
	slices.SortFunc(order, func(a, b int) int { return compareConstraints(o.Constraints[a], o.Constraints[b]) })
	o.arrangeConstraints(order)
}

var constraintOrder = []catalog.ConstraintKind{catalog.NotNull, catalog.Default, catalog.PrimaryKey, catalog.Unique, catalog.ForeignKey, catalog.Check}

func compareConstraints(a, b catalog.Constraint) int {
	return cmp.Or(slices.Index(constraintOrder, a.Kind)-slices.Index(constraintOrder, b.Kind),
		slices.Compare(a.Columns, b.Columns), strings.Compare(renderConstraint(a), renderConstraint(b)))
}

// constraints are a table's, sorted.
type constraints []catalog.Constraint

func (cs constraints) renderColumn(column catalog.Column) string {
	var stated strings.Builder
	for _, c := range cs {
		if isOfColumn(c) && slices.Contains(c.Columns, strings.ToLower(column.Name)) {
			stated.WriteString(" " + renderConstraint(c))
		}
	}
	return quoteName(column.Name) + " " + renderType(column.Type) + stated.String() + textClause(" COMMENT", column.Comment)
}

// renderWith returns the lines of a column list: the columns, and then the keys and checks.
func (cs constraints) renderWith(columns []catalog.Column) []string {
	lines := each(columns, cs.renderColumn)
	for _, c := range cs {
		if !isOfColumn(c) {
			lines = append(lines, renderConstraint(c))
		}
	}
	return lines
}

func renderConstraint(c catalog.Constraint) string {
	text := string(c.Kind)
	if c.Name != "" {
		text = "CONSTRAINT " + quoteName(c.Name) + " " + text
	}
	switch c.Kind {
	case catalog.NotNull:
	case catalog.Default:
		text += " " + query.FormatExpression(c.Expression)
	case catalog.Check:
		text += " (" + query.FormatExpression(c.Expression) + ")"
	default:
		text += " " + tuple(each(c.Columns, quoteName))
	}
	if database, table, ok := strings.Cut(c.Parent, "."); ok {
		text += " REFERENCES " + quoteName(database) + "." + quoteName(table) + " " + tuple(each(c.ParentColumns, quoteName))
	}
	if !c.Enforced {
		text += " DISABLE NOVALIDATE"
	}
	if c.Rely {
		text += " RELY"
	}
	return text
}
