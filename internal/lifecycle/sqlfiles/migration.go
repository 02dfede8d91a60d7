package sqlfiles

import (
	"slices"

	"terraform-provider-metastore/internal/ddl"
	"terraform-provider-metastore/internal/iceberg"
)

// This file opens what 0.2.0 recorded of Iceberg tables.

// keepingSpelling gives a refreshed member its recorded statement back if the object has not changed.
// 0.2.0 recorded Iceberg's types much as they were written, and today's spelling of them would show as drift.
func keepingSpelling(refreshed, recorded *member, recalled *ddl.Object) *member {
	if refreshed.statement != recorded.statement && refreshed.statement == statementOf(recalled) {
		refreshed.statement, refreshed.Object = recorded.statement, recorded.Object
	}
	return refreshed
}

// withIdentifierPaths makes paths of the identifiers of a kept object. 0.2.0 kept the names of columns, with no quotes.
func withIdentifierPaths(o *ddl.Object) *ddl.Object {
	if o.Kind != ddl.Iceberg {
		return o
	}
	table := *o.Iceberg
	table.IdentifierColumns = slices.Clone(table.IdentifierColumns)
	for _, column := range table.Columns {
		if at := slices.Index(table.IdentifierColumns, column.Name); at >= 0 {
			table.IdentifierColumns[at] = iceberg.QuoteName(column.Name)
		}
	}
	return &ddl.Object{Kind: ddl.Iceberg, Iceberg: &table}
}
