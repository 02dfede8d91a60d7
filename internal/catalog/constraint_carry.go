package catalog

import (
	"cmp"
	"slices"
	"strings"

	"terraform-provider-metastore/internal/checks"
	"terraform-provider-metastore/internal/hivetype"
	"terraform-provider-metastore/internal/problem"
)

// A BoundConstraint is a constraint with the table that states it.
type BoundConstraint struct {
	Constraint
	Table Key
}

// Describes reports whether a stored constraint is the declared c. If c has no name, any will do.
func (c Constraint) Describes(stored Constraint) bool {
	sameNames := func(a, b []string) bool { return slices.EqualFunc(a, b, SameName) }
	return c.Kind == stored.Kind && (c.Name == "" || SameName(c.Name, stored.Name)) &&
		(sameNames(c.Columns, stored.Columns) || c.Kind == Check && c.Columns == nil) &&
		SameText(c.Expression, stored.Expression) && SameName(c.Parent, stored.Parent) && sameNames(c.ParentColumns, stored.ParentColumns) &&
		c.Enforced == stored.Enforced && c.Rely == stored.Rely
}

// ParentKey names the table that a foreign key refers to.
func (c Constraint) ParentKey() Key {
	database, name, _ := strings.Cut(c.Parent, ".")
	return TableKey(database, name)
}

// String says enough of the constraint for a person to state it again.
func (c BoundConstraint) String() string {
	text := c.Name + ": " + string(c.Kind)
	if c.Expression != "" {
		text += " " + c.Expression
	}
	text += " on " + c.Table.String() + " (" + strings.Join(c.Columns, ", ") + ")"
	if c.Kind == ForeignKey {
		text += " to " + c.Parent + " (" + strings.Join(c.ParentColumns, ", ") + ")"
	}
	return text
}

// CarryConstraints returns a table's constraints, and the foreign keys that refer to it, as they
// must be once the change is made. It refuses a change that one of them could not survive.
func (c TableChange) CarryConstraints(current StoredTable, constraints []BoundConstraint, server Server) ([]BoundConstraint, problem.List) {
	wanted := c.Apply(current)
	carrier := constraintCarrier{table: current.Key(), edit: c.editColumns(Table(current.Fields), wanted.Columns)}
	carried := make([]BoundConstraint, len(constraints))
	for i, old := range constraints {
		carried[i] = old
		var childTypes, parentTypes []string
		carried[i].Columns, childTypes = carrier.follow(old, old.Table, old.Columns)
		carried[i].ParentColumns, parentTypes = carrier.follow(old, old.ParentKey(), old.ParentColumns)
		if old.Kind == ForeignKey && server.MatchesKeyTypes && !slices.Equal(childTypes, parentTypes) {
			carrier.refuse(old, "a foreign key needs the same types on both sides").DependsOn(everyColumn("name"), everyColumn("type"))
		}
		if server.RefusesKeysToOwnTable && !server.CanAdd(old) {
			carrier.refuse(old, "it would have to be added again, and "+server.Name+" gives only a new table a foreign key to itself")
		}
		if old.Kind == Check {
			carrier.checkExpression(old)
		}
		if old.Table == current.Key() {
			carried[i].Table = wanted.Key()
		}
		if old.ParentKey() == current.Key() {
			carried[i].Parent = wanted.ID()
		}
	}
	return carried, carrier.problems.Proven(c.Unknown)
}

type constraintCarrier struct {
	table    Key
	edit     columnEdit
	problems problem.List
}

// successor returns what becomes of an old column, and its old type. A partition key stays as it is.
func (c *constraintCarrier) successor(name string) (_ Column, oldType string, survives bool) {
	i := indexOfColumn(c.edit.before, name)
	if i < 0 {
		return Column{Name: name}, "", true
	}
	position := c.edit.successors[i]
	if position == gone {
		return Column{}, "", false
	}
	return c.edit.after[position], c.edit.before[i].Type, true
}

// follow returns the new names of some columns of a table, and the new type of each, or "" where that stays.
func (c *constraintCarrier) follow(constraint BoundConstraint, table Key, columns []string) (names, newTypes []string) {
	names, newTypes = slices.Clone(columns), make([]string, len(columns))
	if table != c.table {
		return names, newTypes
	}
	for i, name := range columns {
		column, oldType, survives := c.successor(name)
		if !survives {
			c.refuse(constraint, "the column "+name+" would be removed")
		} else if !hivetype.Same(oldType, column.Type) {
			newTypes[i] = column.Type
		}
		names[i] = cmp.Or(column.Name, name)
	}
	return names, newTypes
}

func (c *constraintCarrier) checkExpression(check BoundConstraint) {
	for _, token := range tokensOf(check.Expression) {
		name := strings.Trim(token, "`")
		if column, _, _ := c.successor(name); !SameName(column.Name, name) {
			c.refuse(check, "its expression names the column "+name+", which would be renamed or removed")
			return
		}
	}
}

func (c *constraintCarrier) refuse(constraint BoundConstraint, reason string) *problem.Problem {
	refusal := checks.LostConstraint.Errorf(&c.problems, problem.Path{"columns"}, "Change would lose a constraint",
		"The constraint %s cannot be kept: %s. Drop the constraint first, with ALTER TABLE %s DROP CONSTRAINT %s.",
		constraint, reason, constraint.Table, constraint.Name)
	refusal.DependsOn(everyColumn("name"))
	return refusal
}
