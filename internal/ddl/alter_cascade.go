package ddl

import (
	"slices"
	"strings"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/checks"
	"terraform-provider-metastore/internal/problem"
)

// A reach is how far an ALTER of columns says that it goes.
type reach uint8

const (
	unstated reach = iota
	// toPartitions is CASCADE, and toTableOnly is RESTRICT.
	toPartitions
	toTableOnly
)

// A columnChange is the last ALTER that changed some column.
type columnChange struct {
	reach reach
	// order counts from 1, among the ALTERs of the table.
	order int
}

// columnChanges let a plan tell which of a table's ALTERs are yet to be applied: those whose columns differ from the
// metastore's. The record begins with the first that says CASCADE or RESTRICT.
type columnChanges struct {
	byColumn map[string]columnChange
	count    int
}

// changesOfColumns are the alterations that engines take with CASCADE or RESTRICT.
var changesOfColumns = []string{"ADD COLUMNS", "ADD COLUMN", "REPLACE COLUMNS", "DROP COLUMNS", "DROP COLUMN", "RENAME COLUMN", "CHANGE", "ALTER"}

// alterWithReach runs an alteration, and reads the CASCADE or RESTRICT that may follow it.
func (d *definition) alterWithReach(a alteration) {
	var before []catalog.Column
	partitioned := d.object.Kind == Table && len(d.table.PartitionKeys) > 0
	if partitioned {
		before = slices.Clone(d.table.Columns)
	}
	a.apply(d)
	if d.sees("CASCADE", "RESTRICT") && !slices.Contains(changesOfColumns, a.phrase) {
		d.fail("only a change of columns can reach the partitions; remove this word")
	}
	stated := unstated
	if d.accept("CASCADE") {
		stated = toPartitions
		d.object.cascadeToPartitions()
	} else if d.accept("RESTRICT") {
		stated = toTableOnly
	}
	changes := &d.object.columnChanges
	if !partitioned || d.err != nil || stated == unstated && changes.byColumn == nil {
		return
	}
	if changes.byColumn == nil {
		changes.byColumn = map[string]columnChange{}
	}
	changes.count++
	for _, name := range changedColumns(before, d.table.Columns) {
		changes.byColumn[name] = columnChange{stated, changes.count}
	}
}

// changedColumns names, in lower case, the columns that come, go, differ, or follow another one than before.
func changedColumns(before, after []catalog.Column) (names []string) {
	for len(before) > 0 && len(after) > 0 && before[0] == after[0] {
		before, after = before[1:], after[1:]
	}
	old, now := columnsByName(before), columnsByName(after)
	oldPredecessors, newPredecessors := predecessorsAmong(before, now), predecessorsAmong(after, old)
	for name := range old {
		if _, stays := now[name]; !stays {
			names = append(names, name)
		}
	}
	for name, column := range now {
		if was, existed := old[name]; !existed || !was.Same(column) || oldPredecessors[name] != newPredecessors[name] {
			names = append(names, name)
		}
	}
	return names
}

func columnsByName(columns []catalog.Column) map[string]catalog.Column {
	byName := make(map[string]catalog.Column, len(columns))
	for _, column := range columns {
		byName[strings.ToLower(column.Name)] = column
	}
	return byName
}

// predecessorsAmong returns the column before each one. It passes over those that are not among the others.
func predecessorsAmong(columns []catalog.Column, others map[string]catalog.Column) map[string]string {
	predecessors, last := map[string]string{}, ""
	for _, column := range columns {
		name := strings.ToLower(column.Name)
		if _, shared := others[name]; shared {
			predecessors[name], last = last, name
		}
	}
	return predecessors
}

// Cascades reports whether the change from the columns that a table has, to those that it is declared with, goes to its
// partitions too. A statement that says neither CASCADE nor RESTRICT, and an edit of the CREATE, go by the default.
//
// Partitions take all of the table's columns or none, so one change that cascades takes the others along. That is what
// an engine does with earlier ones. For a later RESTRICT it is not, and so there is a warning.
func (o *Object) Cascades(from []catalog.Column, byDefault bool) (cascades bool, ps problem.List) {
	if o.columnChanges.byColumn == nil {
		return byDefault, nil
	}
	changed := changedColumns(from, o.Table.Columns)
	if len(changed) == 0 {
		return byDefault, nil
	}
	var last columnChange
	for _, name := range changed {
		change := o.columnChanges.byColumn[name]
		cascades = cascades || change.reach == toPartitions || change.reach == unstated && byDefault
		if change.order > last.order {
			last = change
		}
	}
	if cascades && last.reach == toTableOnly {
		checks.RestrictOverruled.Warnf(&ps, problem.Path{"columns"}, "RESTRICT cannot hold",
			"This apply makes several changes to the columns of %s. "+
				"The last change says RESTRICT, but an earlier change cascades to the partitions, "+
				"which then get all of the table's columns. To keep the last change from the partitions, apply the earlier changes first.", o.ID())
	}
	return cascades, ps
}
