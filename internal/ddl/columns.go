package ddl

import (
	"cmp"
	"errors"
	"regexp"
	"slices"
	"strings"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/hivetype"
	"terraform-provider-metastore/internal/iceberg"
	"terraform-provider-metastore/internal/problem"
)

func (d *definition) column() {
	if d.seesTableConstraint() {
		d.tableConstraint()
		return
	}
	at := d.here()
	name := d.nameOfColumn()
	if d.sees(",", ")") && d.statementMatches(fromQueryPattern) {
		d.unsupported(at, queryAdvice)
	}
	d.insertColumn(len(d.table.Columns), d.typedColumn(name), at)
}

// nameOfColumn keeps the letter case, unless the file is for Trino or Athena, which keep none.
func (d *definition) nameOfColumn() string {
	if d.dialect() == TrinoDialect {
		return d.name("a column's name")
	}
	return d.nameAsWritten("a column's name")
}

// fromQueryPattern finds the query of a table whose columns have only names.
var fromQueryPattern = regexp.MustCompile(`(?i)\bAS[\s(]+(?:SELECT|WITH|VALUES)\b`)

func (d *definition) insertColumn(index int, column catalog.Column, at place) {
	if d.table.Columns == nil {
		const usualColumns = 24
		d.table.Columns, d.object.columnPlaces = make([]catalog.Column, 0, usualColumns), make([]place, 0, usualColumns)
	}
	d.table.Columns = slices.Insert(d.table.Columns, index, column)
	d.object.columnPlaces = slices.Insert(d.object.columnPlaces, index, at)
}

func (d *definition) removeColumn(index int) {
	d.table.Columns = slices.Delete(d.table.Columns, index, index+1)
	d.object.columnPlaces = slices.Delete(d.object.columnPlaces, index, index+1)
}

func indexOf(columns []catalog.Column, name string) int {
	return slices.IndexFunc(columns, func(c catalog.Column) bool { return catalog.SameName(c.Name, name) })
}

func (d *definition) typedColumn(name string) catalog.Column {
	column := d.typedColumnLike(name, catalog.Column{})
	if len(d.object.Constraints)+len(d.object.backfills) > 0 {
		d.noteBackfill(name)
	}
	return column
}

// typedColumnLike keeps the comment of an earlier column unless it reads another.
func (d *definition) typedColumnLike(name string, earlier catalog.Column) catalog.Column {
	column := catalog.Column{Name: name, Type: d.columnType(), Comment: earlier.Comment}
	for d.peek().kind == word {
		switch {
		case d.accept("COMMENT"):
			column.Comment = d.quoted("the column's comment")
		case d.trino && d.accept("WITH"):
			d.trinoColumnProperties(name)
		case !d.columnConstraint(name):
			return column
		}
	}
	return column
}

func (d *definition) columnType() string {
	text := d.readType()
	switch {
	case d.object.Kind != Iceberg: // It is that only in an ALTER. A CREATE shows its kind at its end.
		return text
	case d.dialect() == HiveDialect:
		return d.object.canonicalIcebergType(text)
	}
	return (&Object{zoneless: d.dialect() == TrinoDialect}).canonicalIcebergType(text)
}

// readType notes a wrong type and reads on, so that every one in a table is reported.
func (d *definition) readType() string {
	first := d.peek()
	if first.kind != word {
		d.expected("the column's type")
		return ""
	}
	written := d.text[first.start:d.skipType()]
	if strings.ContainsAny(written, `'"`) && !d.trino && d.mayBeIceberg() {
		return d.icebergType(written, d.place(first.start)) // Unlike a metastore, Iceberg keeps the comments of fields.
	}
	if strings.ContainsAny(written, `'"`) && d.inSpark() {
		ignored := d.object.ignore(d.place(first.start), "Spark would keep the comments of this column's fields, "+
			"but the provider can store them only in an Iceberg table.")
		ignored.Warning, ignored.quiet = true, true
	}
	if canonical, ok := d.types[written]; ok && !d.trino {
		return canonical
	}
	text := d.blanked(first.start, first.start+len(written))
	if d.trino {
		if trinoNanoseconds.MatchString(text) && d.mayBeIceberg() {
			text = withNanoseconds(text)
		}
		text = hiveTypeOfTrino(text)
	}
	canonical, err := hivetype.Normalize(text)
	wrong, isWrong := errors.AsType[*hivetype.Error](err)
	switch {
	case !isWrong && d.trino:
	case !isWrong:
		d.types[written] = canonical
	case d.mayBeIceberg():
		return d.icebergType(text, d.place(first.start))
	case !d.trino && hivetype.IsOnlySparks(text): // The table's check refuses it, unless the table has a data source.
		canonical, _ = hivetype.NormalizeForSpark(text)
	case d.trino: // The offset is not one in the text as written.
		d.noted = append(d.noted, fault{at: d.place(first.start), message: wrong.Message})
	default:
		d.noted = append(d.noted, fault{at: d.place(first.start + min(wrong.Offset, len(written))), message: wrong.Message})
	}
	return canonical
}

// skipType reads a type, and returns where it ends.
func (d *definition) skipType() int {
	start := d.peek().start
	end, angles, parentheses := start, 0, 0
	for {
		t := d.peek()
		if t.kind == endOfText || t.text == ";" || t.text == ")" && parentheses == 0 || end-start > hivetype.MaxBytes {
			return end
		}
		if angles == 0 && parentheses == 0 && end > start && d.typeEndsAt(t, end) {
			return end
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
		end = d.next().end()
	}
}

// blanked returns a type without comments and the inside of strings, which hivetype has no use
// for, and with every other character at its offset.
func (d *definition) blanked(start, end int) string {
	var text strings.Builder
	s := scanner{excerpt: d.excerpt, pos: start, trino: d.trino}
	for t := s.next(); t.kind != endOfText && t.start < end; t = s.next() {
		text.WriteString(strings.Repeat(" ", t.start-start-text.Len()))
		if t.kind == stringLiteral {
			t.text = "'" + strings.Repeat(" ", len(t.text)-2) + "'"
		}
		text.WriteString(t.text)
	}
	return text.String()
}

// afterType are the words that can follow a column's type.
var afterType = []string{
	"COMMENT", "NOT NULL", "NULL", "PRIMARY KEY", "UNIQUE", "REFERENCES", "CHECK", "CONSTRAINT", "DEFAULT", "GENERATED",
	"FIRST", "AFTER", "LAST", "CASCADE", "RESTRICT", "WITH (",
}

// typeEndsAt reports whether t, outside all brackets, cannot belong to the type that reached end.
// A name on a new line is taken for the next column, so that the error is about the missing comma.
func (d *definition) typeEndsAt(t token, end int) bool {
	if t.kind == symbol {
		return t.text == ","
	}
	return strings.Contains(d.text[end:t.start], "\n") && !t.is("PRECISION") || d.sees(afterType...)
}

// partitionKeys leaves the type empty where, as in Spark, a key only names one of the columns.
func (d *definition) partitionKeys() {
	d.accept("SPEC")
	d.list(func() {
		at := d.here()
		key := catalog.Column{Name: d.nameAsWritten("a partition key's name")}
		if d.sees("(", ".") {
			d.storage.firstTransform = cmp.Or(d.storage.firstTransform, at)
			d.storage.transforms = append(d.storage.transforms, d.transformAfter(key.Name, at))
			return
		}
		if !d.sees(",", ")") {
			key = d.typedColumn(key.Name)
		}
		d.addPartitionKey(key, at)
	})
}

func (d *definition) addPartitionKey(key catalog.Column, at place) {
	d.object.mark(at, "partition_keys", len(d.table.PartitionKeys))
	d.table.PartitionKeys = append(d.table.PartitionKeys, key)
	d.storage.transforms = append(d.storage.transforms, iceberg.QuoteName(key.Name))
}

func (d *definition) refuseTransforms() {
	if at := d.storage.firstTransform; at != (place{}) {
		d.failIn(at, "this is a transform, which only table formats such as Iceberg have; partition by a column")
	}
}

func (d *definition) movePartitionColumns() {
	for i, key := range d.table.PartitionKeys {
		if key.Type != "" {
			continue
		}
		at := indexOf(d.table.Columns, key.Name)
		if at < 0 {
			if len(d.noted) == 0 { // A key whose type is wrong has none.
				d.failOn(problem.Path{"partition_keys", i}, "the partition key %q has no type and is not among the columns", key.Name)
			}
			return
		}
		d.table.PartitionKeys[i] = d.table.Columns[at]
		d.removeColumn(at)
	}
}

// spellNames puts columns in the lower case of a metastore. Those of a table of Spark's keep their
// case, as they do in its copy of the schema, and its bucketing must then spell them alike.
func (d *definition) spellNames() {
	if dataSourceOf(*d.table) == "" && !d.object.ofSpark && !d.typedViews {
		d.object.lostCapitals = d.object.lostCapitals || !d.trino && slices.ContainsFunc(d.table.PartitionKeys, hasCapitals)
		for _, columns := range [][]catalog.Column{d.table.Columns, d.table.PartitionKeys} {
			for i, column := range columns {
				columns[i].Name = strings.ToLower(column.Name)
			}
		}
	}
	b := d.table.Bucketing
	if b == nil {
		return
	}
	spelling := map[string]string{}
	for _, column := range slices.Concat(d.table.Columns, d.table.PartitionKeys) {
		spelling[strings.ToLower(column.Name)] = column.Name
	}
	for i, name := range b.Columns {
		b.Columns[i] = cmp.Or(spelling[strings.ToLower(name)], name)
	}
	for i, sort := range b.SortBy {
		b.SortBy[i].Column = cmp.Or(spelling[strings.ToLower(sort.Column)], sort.Column)
	}
}
