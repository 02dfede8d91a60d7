package hmsclient

import (
	"cmp"
	"slices"
	"strings"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/hmsclient/wire"
)

// A constraintCodec has the methods and field ids of one kind of constraint, which travels as one
// struct for each of its columns. An id is zero where the kind has no such field.
type constraintCodec struct {
	kind     catalog.ConstraintKind
	get, add Method
	// The table's name and the column's follow the database's, and "validated" and "rely" follow "enabled".
	catalog, database, position, expression, name, enabled int16
}

// Field ids that only a foreign key has.
const (
	foreignParentDatabase = 1
	foreignParentTable    = 2
	foreignParentColumn   = 3
	foreignUpdateRule     = 8
	foreignDeleteRule     = 9
)

var constraintCodecs = []constraintCodec{
	{kind: catalog.PrimaryKey, get: getPrimaryKeys, add: addPrimaryKey, catalog: 9, database: 1, position: 4, name: 5, enabled: 6},
	{kind: catalog.Unique, get: getUniques, add: addUnique, catalog: 1, database: 2, position: 5, name: 6, enabled: 7},
	{kind: catalog.NotNull, get: getNotNulls, add: addNotNull, catalog: 1, database: 2, name: 5, enabled: 6},
	{kind: catalog.Default, get: getDefaults, add: addDefault, catalog: 1, database: 2, expression: 5, name: 6, enabled: 7},
	{kind: catalog.Check, get: getChecks, add: addCheck, catalog: 1, database: 2, expression: 5, name: 6, enabled: 7},
	{kind: catalog.ForeignKey, get: getForeignKeys, add: addForeignKey, catalog: 15, database: 4, position: 7, name: 10, enabled: 12},
}

func codecOf(kind catalog.ConstraintKind) constraintCodec {
	return constraintCodecs[slices.IndexFunc(constraintCodecs, func(codec constraintCodec) bool { return codec.kind == kind })]
}

// request asks for the constraints that a table states.
func (k constraintCodec) request(catalogName string, table catalog.Key) wire.Struct {
	in, database, name := lower(catalogName), lower(table.Database), lower(table.Table)
	switch k.kind {
	case catalog.PrimaryKey:
		return wire.Args(database, name, in)
	case catalog.ForeignKey:
		return wire.Args(nil, nil, database, name, in)
	}
	return wire.Args(in, database, name)
}

// decode joins the rows of each constraint, and returns the constraints in order of their names.
func (k constraintCodec) decode(rows []wire.Struct) (constraints []catalog.BoundConstraint) {
	number := func(row wire.Struct, id int16) int32 { return int32(wire.As[wire.I32](row.Get(id))) }
	flag := func(row wire.Struct, id int16) bool { return bool(wire.As[wire.Bool](row.Get(id))) }
	tableOf := func(row wire.Struct) catalog.Key {
		return catalog.TableKey(row.Text(k.database), row.Text(k.database+1))
	}
	byConstraint := func(a, b wire.Struct) int {
		return cmp.Or(cmp.Compare(a.Text(k.name), b.Text(k.name)), cmp.Compare(tableOf(a).String(), tableOf(b).String()))
	}
	slices.SortFunc(rows, func(a, b wire.Struct) int {
		return cmp.Or(byConstraint(a, b), cmp.Compare(number(a, k.position), number(b, k.position)))
	})
	for i, row := range rows {
		if i == 0 || byConstraint(rows[i-1], row) != 0 {
			constraints = append(constraints, catalog.BoundConstraint{Table: tableOf(row), Constraint: catalog.Constraint{
				Kind: k.kind, Name: row.Text(k.name), Expression: row.Text(k.expression),
				Enforced: flag(row, k.enabled), Validated: flag(row, k.enabled+1), Rely: flag(row, k.enabled+2),
			}})
		}
		c := &constraints[len(constraints)-1]
		if column := row.Text(k.database + 2); column != "" {
			c.Columns = append(c.Columns, column)
		}
		if k.kind == catalog.ForeignKey {
			c.Parent = catalog.TableKey(row.Text(foreignParentDatabase), row.Text(foreignParentTable)).String()
			c.ParentColumns = append(c.ParentColumns, row.Text(foreignParentColumn))
			c.UpdateRule, c.DeleteRule = number(row, foreignUpdateRule), number(row, foreignDeleteRule)
		}
	}
	return constraints
}

func (k constraintCodec) encode(catalogName string, c catalog.BoundConstraint) []wire.Struct {
	rows := make([]wire.Struct, max(len(c.Columns), 1))
	for i := range rows {
		row := wire.Struct{}.With(k.catalog, lower(catalogName)).
			With(k.database, lower(c.Table.Database)).With(k.database+1, lower(c.Table.Table)).
			With(k.name, wire.OptionalText(strings.ToLower(c.Name))).
			With(k.enabled, wire.Bool(c.Enforced)).With(k.enabled+1, wire.Bool(c.Validated)).With(k.enabled+2, wire.Bool(c.Rely))
		if i < len(c.Columns) {
			row = row.With(k.database+2, lower(c.Columns[i]))
		}
		if k.position != 0 {
			row = row.With(k.position, wire.I32(i+1))
		}
		if k.expression != 0 {
			row = row.With(k.expression, wire.String(c.Expression))
		}
		if parent := c.ParentKey(); i < len(c.ParentColumns) {
			row = row.With(foreignParentDatabase, lower(parent.Database)).With(foreignParentTable, lower(parent.Table)).
				With(foreignParentColumn, lower(c.ParentColumns[i])).
				With(foreignUpdateRule, wire.I32(c.UpdateRule)).With(foreignDeleteRule, wire.I32(c.DeleteRule))
		}
		rows[i] = row
	}
	return rows
}
