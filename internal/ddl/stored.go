package ddl

import (
	"maps"
	"slices"
	"strings"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/ddl/query"
)

// This file has what it takes to compare declarations with a metastore.

// KeyOf returns the key of the object with this id.
func KeyOf(id string) catalog.Key {
	database, name, _ := strings.Cut(id, ".")
	if function, isFunction := strings.CutSuffix(name, "()"); isFunction {
		return catalog.FunctionKey(database, function)
	}
	return catalog.TableKey(database, name)
}

// IDOf is the reverse of KeyOf.
func IDOf(key catalog.Key) string {
	if key.Function != "" {
		return functionID(key.String())
	}
	return key.String()
}

// Location points at the object's location. That of a view or a function is always empty.
func (o *Object) Location() *string {
	switch o.Kind {
	case Database:
		return &o.Database.Location
	case Iceberg:
		return &o.Iceberg.Location
	}
	return &o.Table.Location
}

// Owner points at the object's owner.
func (o *Object) Owner() *string {
	switch o.Kind {
	case Database:
		return &o.Database.Owner
	case Function:
		return &o.Function.Owner
	case Iceberg:
		return &o.Iceberg.Owner
	}
	return &o.Table.Owner
}

// Withhold says that an object cannot be known yet. [Declarations.ResolveViews] then passes over the views that read it.
func (ds *Declarations) Withhold(id string) { ds.unread[id] = true }

// IsUnread reports whether an object is incomplete or missing, for an error or for what was withheld.
func (ds *Declarations) IsUnread(id string) bool { return ds.unread[id] }

// Unread lists the ids for which IsUnread holds.
func (ds *Declarations) Unread() []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(ds.unread)), func(id string) bool { return !ds.unread[id] })
}

// AsStated returns a stored constraint as a statement would give it.
func AsStated(c catalog.Constraint) catalog.Constraint {
	if c.Expression != "" {
		c.Expression = query.FormatExpression(c.Expression)
	}
	if c.Kind == catalog.Check {
		c.Columns = nil
	}
	c.Enforced = c.Enforced && isEnforceable(c)
	return c
}

// StorageAsStated returns stored classes as a statement would give them. Spark keeps an output format that Hive replaces.
func StorageAsStated(s catalog.Storage) catalog.Storage {
	if format, replaced := outputSubstitutes[s.OutputFormat]; replaced {
		s.OutputFormat = storageOf(format).OutputFormat
	}
	return s
}
