package ddl

import (
	"regexp"
	"slices"
	"strings"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/iceberg"
)

// looseList reads "(item, item)", whose parentheses Spark lets be left out.
func (s *scanner) looseList(item func()) {
	if s.sees("(") {
		s.list(item)
		return
	}
	for more := true; more; more = s.accept(",") {
		item()
	}
}

// columnName reads the name of a column, not of a field within one.
func (d *definition) columnName() (string, place) {
	at := d.here()
	name := d.nameOfColumn()
	if d.sees(".") {
		d.unsupported(at, "a change to a field within %s is not supported; give the whole column its new type, with CHANGE COLUMN", name)
	}
	return name, at
}

// columnNamed returns a column or a partition key. After an error it returns one that belongs to nothing.
func (d *definition) columnNamed(name string, at place) *catalog.Column {
	for _, columns := range [][]catalog.Column{d.table.Columns, d.table.PartitionKeys} {
		if i := indexOf(columns, name); i >= 0 && d.err == nil {
			return &columns[i]
		}
	}
	d.failIn(at, "%s has no column %q at this point", d.object.ID(), name)
	return &catalog.Column{}
}

// dataColumn returns the index of a column that is no partition key, or -1 after an error.
func (d *definition) dataColumn(name string, at place) int {
	d.columnNamed(name, at)
	index := indexOf(d.table.Columns, name)
	if index < 0 {
		d.failIn(at, "%q is a partition key, which is part of the names of directories and cannot be renamed, moved or dropped", name)
	}
	if d.err != nil {
		return -1
	}
	return index
}

// position reads FIRST, LAST or AFTER, and returns the index that it gives, or else the usual one.
func (d *definition) position(usual int) int {
	switch {
	case d.accept("FIRST"):
		return 0
	case d.accept("LAST"):
		return len(d.table.Columns)
	case d.accept("AFTER"):
		return d.dataColumn(d.columnName()) + 1
	}
	return usual
}

// addColumns changes the table only once all of the list is read, since a later entry may be unsupported.
func (d *definition) addColumns() {
	if d.table.Columns == nil {
		d.unsupported(d.here(), "the serde of %s finds the columns itself; change its schema instead", d.object.ID())
	}
	before := *d.object
	ifNotExists := d.accept("IF NOT EXISTS")
	d.looseList(func() {
		if d.seesField() {
			d.table.Columns = slices.Clone(d.table.Columns)
			d.addField(ifNotExists)
			return
		}
		name, at := d.columnName()
		if ifNotExists && (indexOf(d.table.Columns, name) >= 0 || indexOf(d.table.PartitionKeys, name) >= 0) {
			d.define(&Object{Kind: d.object.Kind, Table: catalog.Table{Parameters: map[string]string{}}}).typedColumn(name) // Nothing of it counts.
			d.position(0)
			return
		}
		column := d.typedColumn(name)
		index := d.position(len(d.table.Columns))
		if index < len(d.table.Columns) { // An insert would shift those of before.
			d.table.Columns, d.object.columnPlaces = slices.Clone(d.table.Columns), slices.Clone(d.object.columnPlaces)
		}
		d.insertColumn(index, column, at)
	})
	if d.err != nil {
		*d.object = before
	}
}

func (d *definition) replaceColumns() {
	before := d.table.Columns
	d.table.Columns, d.object.columnPlaces = nil, nil
	d.object.keepConstraints(func(c catalog.Constraint) bool { return !isOfColumn(c) })
	d.list(d.column)
	d.object.columnIntent.Replace(before, d.table.Columns)
}

func (d *definition) dropColumns() {
	ifExists := d.accept("IF EXISTS")
	var dropped []string
	d.looseList(func() {
		if d.seesField() {
			d.dropField(ifExists)
			return
		}
		name, at := d.columnName()
		if !ifExists || indexOf(d.table.PartitionKeys, name) >= 0 {
			d.dataColumn(name, at)
		}
		dropped = append(dropped, strings.ToLower(name))
	})
	before, intent := slices.Clone(d.table.Columns), &d.object.columnIntent
	for _, name := range dropped {
		switch index := indexOf(d.table.Columns, name); {
		case d.err != nil:
		case index < 0: // The table may have it from another client.
			intent.Drops = append(intent.Drops, catalog.ColumnDrop{Path: name})
		default:
			intent.Drop(before, indexOf(before, name))
			d.removeColumn(index)
			delete(d.table.Parameters, catalog.SparkDefaultPrefix+name)
			d.object.keepConstraints(func(c catalog.Constraint) bool { return !slices.Contains(c.Columns, name) })
		}
	}
}

func (d *definition) renameColumn() {
	if d.accept("IF EXISTS") {
		start := d.peek().start
		if name, _ := d.columnName(); indexOf(d.table.Columns, name) < 0 && indexOf(d.table.PartitionKeys, name) < 0 {
			d.expect("TO")
			d.columnName()
			return
		}
		d.pos = start
	}
	if d.seesField() {
		d.renameField()
		return
	}
	index := d.dataColumn(d.columnName())
	d.expect("TO")
	if name, at := d.columnName(); d.err == nil {
		old := d.table.Columns[index]
		d.renameReferences(old.Name, name)
		d.table.Columns[index].Name, d.object.columnPlaces[index] = name, at
		d.object.columnIntent.Redefine(old, d.table.Columns[index])
	}
}

// renameReferences makes all that names a column follow it.
func (d *definition) renameReferences(from, to string) {
	if from == to {
		return
	}
	d.object.noteRename([]string{from}, to)
	if d.object.Kind == Iceberg {
		respellTerms(d.object.Iceberg, func(term string) string { return iceberg.WithField(term, []string{from}, to) })
	}
	d.object.followRenamedDefault(from, to)
	rename := func(names []string) {
		for i, name := range names {
			if catalog.SameName(name, from) {
				names[i] = strings.ToLower(to)
			}
		}
	}
	for _, c := range d.object.Constraints {
		rename(c.Columns)
	}
	d.eachForeignKey(d.object.ID(), func(c *catalog.Constraint) { rename(c.ParentColumns) })
	if d.table.Skew != nil {
		rename(d.table.Skew.Columns)
	}
	if b := d.table.Bucketing; b != nil {
		rename(b.Columns)
		for i, sort := range b.SortBy {
			if catalog.SameName(sort.Column, from) {
				b.SortBy[i].Column = strings.ToLower(to)
			}
		}
	}
}

// changeColumn reads Spark's "name TYPE int" and its like, and Hive's "old new int".
func (d *definition) changeColumn() {
	d.accept("COLUMN")
	if d.seesField() {
		d.changeField()
		return
	}
	name, at := d.columnName()
	column := d.columnNamed(name, at)
	switch {
	case d.seesRedefinition(name):
		d.redefineColumn(name, at)
	case d.acceptAny("TYPE", "SET DATA TYPE"):
		old := *column
		column.Type = d.columnType()
		if index := indexOf(d.table.Columns, name); index >= 0 {
			d.object.columnPlaces[index] = at
			d.object.columnIntent.Redefine(old, *column)
		}
	case d.acceptAny("COMMENT", "SET COMMENT"):
		column.Comment = d.quoted("the column's comment")
	case d.sees("SET NOT NULL", "SET DEFAULT"):
		d.next()
		d.replaceConstraints(name, func() { d.columnConstraint(name) })
	case d.accept("DROP NOT NULL"):
		d.dropColumnConstraint(name, catalog.NotNull)
	case d.accept("DROP DEFAULT"):
		d.dropColumnConstraint(name, catalog.Default)
		delete(d.table.Parameters, catalog.SparkDefaultPrefix+strings.ToLower(name))
	case d.sees("FIRST", "AFTER"):
		d.moveColumn(d.dataColumn(name, at), *column, at)
	default:
		d.redefineColumn(name, at)
	}
}

// seesRedefinition tells a column whose new name is a keyword, as in "CHANGE kind type string", by
// Hive's rule that CHANGE takes two names. Spark's "CHANGE COLUMN a TYPE int" reads alike, and
// only its upper case sets it apart.
func (d *definition) seesRedefinition(name string) bool {
	first := d.peek()
	defer func() { d.pos = first.start }()
	isKeyword := d.acceptAny("TYPE", "COMMENT", "FIRST")
	if !isKeyword || d.peek().kind != word || d.sees("CASCADE", "RESTRICT") {
		return false
	}
	if !first.is("TYPE") || first.is(name) {
		return true
	}
	if first.text != "TYPE" && !d.inSpark() && d.statementMatches(changePattern) {
		d.failAt(first.start, "Hive would rename the column to `type`, and Spark would only change its type; "+
			"write the name in back-quotes, or ALTER COLUMN")
	}
	return false
}

var changePattern = regexp.MustCompile(`(?i)\sCHANGE\s`)

// redefineColumn keeps the comment if none is given, as Hive does.
func (d *definition) redefineColumn(old string, at place) {
	name, _ := d.columnName()
	if key := indexOf(d.table.PartitionKeys, old); key >= 0 && catalog.SameName(old, name) {
		d.table.PartitionKeys[key] = d.typedColumnLike(name, d.table.PartitionKeys[key])
		return
	}
	index := d.dataColumn(old, at)
	if index < 0 {
		return
	}
	d.renameReferences(d.table.Columns[index].Name, name)
	var column catalog.Column
	d.replaceConstraints(name, func() { column = d.typedColumnLike(name, d.table.Columns[index]) })
	d.object.columnIntent.Redefine(d.table.Columns[index], column)
	d.moveColumn(index, column, at)
}

func (d *definition) moveColumn(index int, column catalog.Column, at place) {
	if index >= 0 {
		d.removeColumn(index)
		d.insertColumn(d.position(index), column, at)
	}
}

// replaceConstraints lets those that read adds to a column take the place of the ones that it had.
func (d *definition) replaceConstraints(column string, read func()) {
	count := len(d.object.Constraints)
	read()
	added, index := d.object.Constraints[count:], -1
	d.object.keepConstraints(func(c catalog.Constraint) bool {
		index++
		return index >= count || !slices.ContainsFunc(added, func(a catalog.Constraint) bool { return isOf(c, column, a.Kind) })
	})
}

func (d *definition) dropColumnConstraint(column string, kind catalog.ConstraintKind) {
	d.object.keepConstraints(func(c catalog.Constraint) bool { return !isOf(c, column, kind) })
}

func isOf(c catalog.Constraint, column string, kind catalog.ConstraintKind) bool {
	return c.Kind == kind && isOfColumn(c) && catalog.SameName(c.Columns[0], column)
}

func (d *definition) retypePartitionKey() {
	d.list(func() {
		name, at := d.columnName()
		key := d.columnNamed(name, at)
		*key = d.typedColumnLike(key.Name, *key)
	})
}
