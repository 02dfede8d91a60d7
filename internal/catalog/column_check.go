package catalog

import (
	"fmt"
	"strings"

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
				"Column %q of %s is stored as %q, which %s cannot parse, so it fails every alter while %s is true.",
				column.Name, current.ID(), column.Type, server, server.TypeCheck.Setting).Advise(remedy.RecreateEntry)
			return
		}
	}
}

func (c TableChange) checkColumns(current StoredTable, server Server) problem.List {
	var ps problem.List
	if !current.hasPlaceholderColumn() {
		checkServerAccepts(&ps, current.Columns, storedColumns(current.Columns, c.After.Columns), server)
	}
	if len(ps) > 0 || c.AllowUnsafe {
		return ps
	}
	shown := current.AsDeclared()
	edit := newColumnEdit(shown.Columns, c.After.Columns, shown.Storage.layout(), c.Unknown)
	for i := range edit.before {
		if at, misreading := edit.misreading(i); misreading != "" && !c.Unknown.Hide(at) {
			checks.MisreadFiles.Errorf(&ps, at, "Change would misread existing files",
				"%s The files of %s are %s.",
				misreading, shown.ID(), shown.Storage.describe()).Advise(remedy.AllowNewColumns)
			return ps // One shifted column shifts all that follow.
		}
	}
	if shown.Storage.Serde == parquetSerde && c.merge(shown).Storage.Serde == parquetSerde {
		edit.warnOfOldSpark(&ps, shown)
	}
	return ps
}

// warnOfOldSpark finds the widenings of a Parquet table that only Spark 4 reads.
func (e columnEdit) warnOfOldSpark(ps *problem.List, shown Table) {
	for i, old := range e.before {
		position, survives := e.newPosition(i)
		if !survives {
			continue
		}
		from, errFrom := hivetype.Parse(old.Type)
		to, errTo := hivetype.Parse(e.after[position].Type)
		if errFrom == nil && errTo == nil && !hivetype.SameInParquet(from, to) {
			checks.OldSpark.Warnf(ps, problem.Path{"columns", position, "type"}, "Spark 3.5 cannot read the old files",
				"Column %q changes from %s to %s. Spark 4 reads the existing Parquet files of %s that way, but Spark 3.5, which EMR 7 runs, "+
					"throws on them. If it reads this table, write the old files again, or append a new column instead.", old.Name, from, to, shown.ID())
		}
	}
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
			"%s %s refuses that while %s is true. %s, or turn the setting off on the server.", what, server, server.TypeCheck.Setting, advice)
		if !SameName(before[i].Name, after[i].Name) {
			return
		}
	}
}

// A columnEdit is a change of column list, seen by the reader of existing files.
type columnEdit struct {
	before, after []Column
	oldNames      nameSet
	newPositions  map[string]int
	layout        hivetype.Layout
	// namesPending is set while a new column's name is unknown, so that no old one is known to be gone.
	namesPending bool
}

func newColumnEdit(before, after []Column, layout hivetype.Layout, unknown problem.Unknowns) columnEdit {
	e := columnEdit{before: before, after: after, oldNames: nameSet{}, newPositions: map[string]int{}, layout: layout}
	for _, column := range before {
		e.oldNames.add(column.Name)
	}
	for i, column := range after {
		if unknown.Hide(problem.Path{"columns", i, "name"}) {
			e.namesPending = true
		} else {
			e.newPositions[strings.ToLower(column.Name)] = i
		}
	}
	return e
}

// newPosition returns where the old column i is afterwards. A new name in its place is a rename.
func (e columnEdit) newPosition(i int) (position int, survives bool) {
	if position, kept := e.newPositions[strings.ToLower(e.before[i].Name)]; kept {
		return position, true
	}
	return i, !e.namesPending && i < len(e.after) && !e.oldNames.has(e.after[i].Name)
}

// misreading says how the values of the old column i would be misread, or returns "".
func (e columnEdit) misreading(i int) (problem.Path, string) {
	old := e.before[i]
	position, survives := e.newPosition(i)
	switch {
	case !survives:
		return nil, ""
	case !SameName(old.Name, e.after[position].Name) && e.layout.ByName:
		return problem.Path{"columns", i, "name"}, fmt.Sprintf(
			"Column %q would be renamed %q, but its values are found by name and would read as NULL.", old.Name, e.after[i].Name)
	case position != i && e.layout.ByPosition:
		return problem.Path{"columns", position}, fmt.Sprintf(
			"Column %q would move from position %d to %d, but its values are found by position and it would read another column's.",
			old.Name, i+1, position+1)
	}

	from, errFrom := hivetype.Parse(old.Type)
	to, errTo := hivetype.Parse(e.after[position].Type)
	if errTo == nil && errFrom != nil && hivetype.IsEngineSpecific(old.Type) {
		return problem.Path{"columns", position, "type"}, fmt.Sprintf(
			"Column %q would change from %s to %s, which reads its values differently. To keep a type that only one engine has, leave columns out.",
			old.Name, old.Type, to)
	}
	if errFrom != nil || errTo != nil || e.layout.Widens(from, to) {
		return nil, ""
	}
	return problem.Path{"columns", position, "type"}, fmt.Sprintf(
		"Column %q would change from %s to %s, and not every stored value can be read that way.", old.Name, from, to)
}
