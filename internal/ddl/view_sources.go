package ddl

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/ddl/query"
	"terraform-provider-metastore/internal/iceberg"
)

// A Source is a table or a view that a query reads.
type Source struct {
	// Table is in declared form, with all the parameters that are known.
	Table catalog.Table
	// Iceberg has the columns of such a table, unless its metadata is out of reach.
	Iceberg *iceberg.Table
	// Dropped marks a name that the plan takes away. The rest is then empty.
	Dropped bool
}

// A Lookup finds a source by its id.
type Lookup func(id string) (Source, bool)

// Tables are sources by their ids.
type Tables map[string]Source

// Find is a [Lookup].
func (ts Tables) Find(id string) (Source, bool) {
	source, found := ts[id]
	return source, found
}

// columnsInSpark returns the columns that Spark finds, or nil if only it knows them. A type that is not known is empty.
func (s Source) columnsInSpark() []catalog.Column {
	switch {
	case s.Iceberg != nil:
		return s.Iceberg.ColumnsForSpark()
	case catalog.Stored(s.Table).TableFormat() == "Iceberg":
		return iceberg.TrustedColumns(s.Table.Columns)
	}
	return s.Table.ColumnsForSpark()
}

// KeepsColumnsOf reports whether a source has each column of its earlier self, with the same type.
func (s Source) KeepsColumnsOf(earlier Source) bool {
	byName := map[string]catalog.Column{}
	for _, c := range s.columnsInSpark() {
		byName[strings.ToLower(c.Name)] = c
	}
	return !slices.ContainsFunc(earlier.columnsInSpark(), func(c catalog.Column) bool { return !c.SameShape(byName[strings.ToLower(c.Name)]) })
}

// examine resolves a view's query against its sources.
func (o *Object) examine(find Lookup) query.Result {
	var faults []query.Fault
	for _, table := range o.query.Tables() {
		fault := query.Fault{Offset: table.Offset}
		switch source, found := find(table.ID); {
		case table.ID == o.loneID:
			fault.Message = fmt.Sprintf("%s would read itself; if another table is meant, write its database before its name", table.ID)
		case !found:
			fault.Message = fmt.Sprintf("the table %s %s", table.ID, o.existsNowhere())
		case source.Dropped:
			fault.Message = fmt.Sprintf("this plan drops or renames %s, which the view reads", table.ID)
		case source.Table.Dialect == catalog.TrinoDialect && o.Table.Dialect == catalog.HiveDialect:
			fault.Message = fmt.Sprintf("%s reads %s, which is a view in Trino's form; no engine can query a Hive view over such a view", o.viewID(), table.ID)
		default:
			continue
		}
		faults = append(faults, fault)
	}
	var result query.Result
	if o.isTrinoView() {
		result = resolveForTrino(o.query, o.engines, find)
	} else {
		result = o.query.Resolve(func(id string) ([]catalog.Column, bool) {
			source, _ := find(id)
			return source.columnsInSpark(), true
		})
	}
	result.Faults = slices.Concat(faults, result.Faults)
	return result
}

// viewID is the id by which a view is declared.
func (o *Object) viewID() string { return cmp.Or(o.loneID, o.ID()) }

// existsNowhere says of a table or a function that the view cannot have it.
func (o *Object) existsNowhere() string {
	if o.loneID != "" {
		return "is not in the metastore, and no resource that the view refers to declares it"
	}
	return "exists neither in the files nor in the metastore"
}

// sameOutputs reports whether a query gives the same names and types against two states of its sources.
func sameOutputs(a, b query.Result) bool {
	return slices.EqualFunc(a.Columns, b.Columns, func(a, b query.Column) bool { return a.Name == b.Name && a.Type == b.Type })
}

// beyond returns the faults that are not among the standing ones.
func beyond(faults, standing []query.Fault) []query.Fault {
	known := make(map[string]bool, len(standing))
	for _, fault := range standing {
		known[fault.Message] = true
	}
	return slices.DeleteFunc(slices.Clone(faults), func(fault query.Fault) bool { return known[fault.Message] })
}
