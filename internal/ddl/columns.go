package ddl

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/hivetype"
	"terraform-provider-metastore/internal/problem"
)

const constraintAdvice = "metastore_table holds no constraints, defaults or generated columns; remove this one"

var (
	tableConstraints  = []string{"PRIMARY KEY", "FOREIGN KEY", "UNIQUE (", "CHECK ("}
	columnConstraints = []string{"NOT NULL", "PRIMARY KEY", "UNIQUE", "REFERENCES", "CHECK", "CONSTRAINT", "DEFAULT", "GENERATED"}
)

func (d *definition) column() {
	if slices.ContainsFunc(tableConstraints, d.sees) || d.seesNamedConstraint() {
		d.fail(constraintAdvice)
	}
	d.columnOffsets = append(d.columnOffsets, d.peek().start)
	d.table.Columns = append(d.table.Columns, d.typedColumn(d.nameAsWritten("a column's name")))
}

// seesNamedConstraint tells CONSTRAINT pk PRIMARY KEY from a column that is named constraint.
func (d *definition) seesNamedConstraint() bool {
	start := d.peek().start
	defer func() { d.pos = start }()
	if !d.accept("CONSTRAINT") {
		return false
	}
	d.next()
	return slices.ContainsFunc(tableConstraints, d.sees)
}

func (d *definition) typedColumn(name string) catalog.Column {
	column := catalog.Column{Name: name, Type: d.columnType()}
	if d.accept("COMMENT") {
		column.Comment = d.quoted("the column's comment")
	}
	if slices.ContainsFunc(columnConstraints, d.sees) {
		d.fail(constraintAdvice)
	}
	return column
}

func (d *definition) columnType() string {
	first := d.peek()
	if first.kind != word {
		d.expected("the column's type")
		return ""
	}
	canonical, err := hivetype.Normalize(d.typeText())
	if fault, ok := errors.AsType[*hivetype.Error](err); ok {
		d.failAt(min(first.start+fault.Offset, d.pos), "%s", fault.Message)
	}
	return canonical
}

// typeText reads up to the end of a type. It blanks comments and the inside of strings, which
// hivetype has no use for, and keeps every other character at its offset.
func (d *definition) typeText() string {
	var text strings.Builder
	start := d.peek().start
	angles, parentheses := 0, 0
	for {
		t := d.peek()
		if t.kind == endOfText || t.is(";") || t.is(")") && parentheses == 0 || text.Len() > hivetype.MaxBytes {
			return text.String()
		}
		if angles == 0 && parentheses == 0 && text.Len() > 0 && d.typeEndsAt(t, start+text.Len()) {
			return text.String()
		}
		switch t.text {
		case "<":
			angles++
		case ">":
			angles--
		case "(":
			parentheses++
		case ")":
			parentheses--
		}
		text.WriteString(strings.Repeat(" ", t.start-start-text.Len()))
		if t.kind == stringLiteral {
			t.text = "'" + strings.Repeat(" ", len(t.text)-2) + "'"
		}
		text.WriteString(t.text)
		d.next()
	}
}

// typeEndsAt reports whether t, outside all brackets, cannot belong to the type that reached end.
// A name on a new line is taken for the next column, so that the error is about the missing comma.
func (d *definition) typeEndsAt(t token, end int) bool {
	newLine := strings.Contains(d.text[end:t.start], "\n") && t.kind != symbol && !t.is("PRECISION")
	return newLine || t.is(",") || t.is("COMMENT") || slices.ContainsFunc(columnConstraints, d.sees)
}

// partitionKeys leaves the type empty where, as in Spark, a key only names one of the columns.
func (d *definition) partitionKeys() {
	d.list(func() {
		start := d.peek().start
		d.mark(start, "partition_keys", len(d.table.PartitionKeys))
		key := catalog.Column{Name: d.nameAsWritten("a partition key's name")}
		switch {
		case d.sees("("):
			d.failAt(start, "%s(...) is a transform, which only table formats such as Iceberg have; partition by a column", key.Name)
		case !d.sees(",") && !d.sees(")"):
			key = d.typedColumn(key.Name)
		}
		d.table.PartitionKeys = append(d.table.PartitionKeys, key)
	})
}

func (d *definition) movePartitionColumns() {
	for i, key := range d.table.PartitionKeys {
		if key.Type != "" {
			continue
		}
		at := slices.IndexFunc(d.table.Columns, func(c catalog.Column) bool { return catalog.SameName(c.Name, key.Name) })
		if at < 0 {
			d.failOn(problem.Path{"partition_keys", i}, "the partition key %q has no type and is not among the columns", key.Name)
			return
		}
		d.table.PartitionKeys[i] = d.table.Columns[at]
		d.table.Columns = slices.Delete(d.table.Columns, at, at+1)
		d.columnOffsets = slices.Delete(d.columnOffsets, at, at+1)
	}
	for i, offset := range d.columnOffsets {
		d.mark(offset, "columns", i)
	}
}

// spellNames puts columns in the lower case of a metastore. Those of a data source table keep their
// case, as they do in Spark's copy of the schema, and its bucketing must then spell them alike.
func (d *definition) spellNames() {
	spelling := map[string]string{}
	for _, columns := range [][]catalog.Column{d.table.Columns, d.table.PartitionKeys} {
		for i, column := range columns {
			if dataSourceOf(d.table) == "" {
				columns[i].Name = strings.ToLower(column.Name)
			}
			spelling[strings.ToLower(column.Name)] = columns[i].Name
		}
	}
	if b := d.table.Bucketing; b != nil {
		for i, name := range b.Columns {
			b.Columns[i] = cmp.Or(spelling[name], name)
		}
		for i, sort := range b.SortBy {
			b.SortBy[i].Column = cmp.Or(spelling[sort.Column], sort.Column)
		}
	}
}
