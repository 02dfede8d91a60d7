package catalog

import (
	"slices"
	"strings"

	"terraform-provider-metastore/internal/checks"
	"terraform-provider-metastore/internal/problem"
)

// ConstraintKind is a constraint's keyword in SQL.
type ConstraintKind string

// The kinds of constraint that a metastore can store.
const (
	NotNull    ConstraintKind = "NOT NULL"
	Default    ConstraintKind = "DEFAULT"
	PrimaryKey ConstraintKind = "PRIMARY KEY"
	Unique     ConstraintKind = "UNIQUE"
	ForeignKey ConstraintKind = "FOREIGN KEY"
	Check      ConstraintKind = "CHECK"
)

// Constraint is something that a table states about its rows. A metastore only records it.
type Constraint struct {
	Kind       ConstraintKind `json:"Kind"`
	Name       string         `json:"Name"`       // Empty where the server is to choose one.
	Columns    []string       `json:"Columns"`    // In lower case. A CHECK has one only if it is stored with a column.
	Expression string         `json:"Expression"` // Of a DEFAULT or a CHECK, as SQL.
	// Parent and ParentColumns are what a foreign key refers to. Parent is "database.table".
	Parent        string   `json:"Parent"`
	ParentColumns []string `json:"ParentColumns"`
	Enforced      bool     `json:"Enforced"`  // Whether engines are to check it when they write. No key is.
	Rely          bool     `json:"Rely"`      // Whether optimizers may trust it.
	Validated     bool     `json:"Validated"` // Whether the rows that were there have been checked.
	// UpdateRule and DeleteRule are a foreign key's, in the server's numbering.
	UpdateRule int32 `json:"UpdateRule"`
	DeleteRule int32 `json:"DeleteRule"`
}

// ValidateConstraints checks a declared table's constraints against its columns and each other.
func (t Table) ValidateConstraints(constraints []Constraint) problem.List {
	if len(constraints) == 0 {
		return nil
	}
	var ps problem.List
	columns, names, stated := nameSet{}, nameSet{}, nameSet{}
	for _, column := range slices.Concat(t.Columns, t.PartitionKeys) {
		columns.add(column.Name)
	}
	for i, c := range constraints {
		at := problem.Path{"constraints", i}
		for _, name := range c.Columns {
			if t.Columns != nil && !columns.has(name) {
				checks.ColumnReference.Errorf(&ps, at, "Unknown column",
					"%s names %q, which is not among the table's columns.", c.Kind, name)
			}
		}
		switch on := strings.Join(c.Columns, ", "); {
		case c.Name != "" && !names.add(c.Name):
			checks.Constraint.Errorf(&ps, at, "Duplicate constraint", "Two constraints are named %q.", c.Name)
		case c.Kind == PrimaryKey && !stated.add(string(c.Kind)):
			checks.Constraint.Errorf(&ps, at, "Duplicate constraint",
				"A table has one primary key. For a key of several columns, write PRIMARY KEY (a, b).")
		case (c.Kind == NotNull || c.Kind == Default) && !stated.add(string(c.Kind)+on):
			checks.Constraint.Errorf(&ps, at, "Duplicate constraint", "%s is given twice for %q.", c.Kind, on)
		case c.Kind == ForeignKey && len(c.Columns) != len(c.ParentColumns):
			checks.Constraint.Errorf(&ps, at, "Invalid foreign key",
				"The foreign key has %d columns, and refers to %d columns of %s.", len(c.Columns), len(c.ParentColumns), c.Parent)
		}
	}
	return ps
}
