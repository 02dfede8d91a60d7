package catalog

import (
	"fmt"

	"terraform-provider-metastore/internal/checks"
	"terraform-provider-metastore/internal/hivetype"
	"terraform-provider-metastore/internal/problem"
	"terraform-provider-metastore/internal/remedy"
)

// checkStoredTypes finds a type, written by some other client, that makes the server fail every alter.
func checkStoredTypes(ps *problem.List, current StoredTable, server Server) {
	if !server.parsesStoredTypes() {
		return
	}
	for _, column := range current.Columns {
		if hivetype.IsMisspelled(column.Type) {
			checks.ServerSupport.Errorf(ps, nil, "Table cannot be altered",
				"Column %q of %s is stored as %q, which %s cannot parse, so the server fails every alter of the table while %s is true.",
				column.Name, current.ID(), column.Type, server, server.TypeCheck.Setting).Advise(remedy.RecreateEntry)
			return
		}
	}
}

func (c TableChange) checkColumns(current StoredTable, server Server) problem.List {
	var ps problem.List
	if !current.hasPlaceholderColumn() {
		checkKeepsHiveColumns(&ps, c.After.Columns)
		checkServerAccepts(&ps, current.Columns, storedColumns(current.Columns, c.After.Columns), server)
	}
	if len(ps) == 0 {
		c.checkColumnEdit(&ps, current, server.Engines)
	}
	return ps
}

// checkServerAccepts compares by position and ignores names, as the server does.
func checkServerAccepts(ps *problem.List, before, after []Column, server Server) {
	for i := range min(len(before), len(after)) {
		from, errFrom := hivetype.Parse(before[i].Type)
		to, errTo := hivetype.Parse(after[i].Type)
		if errFrom != nil || errTo != nil || server.AcceptsTypeChange(from, to) {
			continue
		}
		what := fmt.Sprintf("Column %q would change from %s to %s.", after[i].Name, from, to)
		advice := "Append a new column instead"
		if !SameName(before[i].Name, after[i].Name) {
			what = fmt.Sprintf("The server compares columns by position, and at position %d, %q (%s) would become %q (%s).",
				i+1, before[i].Name, from, after[i].Name, to)
			advice = "Add and remove columns only at the end"
		}
		checks.ServerSupport.Errorf(ps, problem.Path{"columns", i, "type"}, "Change refused by this server",
			"%s %s refuses such a change while %s is true. %s, or turn the setting off on the server.", what, server, server.TypeCheck.Setting, advice)
		if !SameName(before[i].Name, after[i].Name) {
			return
		}
	}
}
