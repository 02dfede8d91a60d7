package sqlfiles

import (
	"context"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/checks"
	"terraform-provider-metastore/internal/ddl"
	"terraform-provider-metastore/internal/lineage"
	"terraform-provider-metastore/internal/problem"
)

// This file tells package lineage what is known of the members, and words its doubts.

// readAppliedThrough turns the argument into a moment of the files.
func (d *draft) readAppliedThrough() {
	if !d.arguments.AppliedThrough.IsSet() {
		return
	}
	file, line := d.arguments.AppliedThrough.Content, 0
	if colon := strings.LastIndex(file, ":"); colon >= 0 {
		if number, err := strconv.Atoi(file[colon+1:]); err == nil && number > 0 {
			file, line = file[:colon], number
		}
	}
	through, err := d.sql.History.Through(file, line)
	if err != nil {
		var ps problem.List
		checks.ArgumentValue.Errorf(&ps, problem.Path{"applied_through"}, "Invalid applied_through",
			"applied_through must name one file, but %v. Once an apply has succeeded with the argument, take the argument out.", err)
		d.report.add(ps)
	}
	d.through = &through
}

func (d *draft) lookUp(tables []*member) (pairing, []lineage.Doubt) {
	stored := make([]lineage.Stored, len(tables))
	for i, m := range tables {
		_, isSkipped := slices.BinarySearch(d.sql.Skipped, m.id)
		_, wasPlaced := m.Memory.Owned["location"]
		stored[i] = lineage.Stored{
			Name: m.id, Record: m.Lineage, WasPlaced: wasPlaced, Visitor: m.isVisitor, Undeclared: isSkipped, CouldBeAt: d.momentsOfOldState(m),
			Misfit:           func(life *lineage.Life) lineage.Misfit { return d.misfit(m, life) },
			HasLastColumnsOf: func(life *lineage.Life) bool { return d.hasLastColumnsOf(m, life) },
		}
	}
	found, doubts := d.sql.History.Pair(stored, d.through)
	lives := make(pairing, len(tables))
	for i, m := range tables {
		lives[m] = found[i]
	}
	return lives, doubts
}

func (d *draft) misfit(m *member, life *lineage.Life) lineage.Misfit {
	misfit := d.compare(m, life)
	if m.Listed || m.Lineage != nil || m.MovesWithName {
		misfit &^= lineage.OtherDirectory
	}
	if m.isOfOldState() { // That release took a DROP and a CREATE for an edit, which kept the first location if the second named none.
		misfit |= lineage.Unplaced
	}
	return misfit
}

func (d *draft) compare(m *member, life *lineage.Life) lineage.Misfit {
	o := d.sql.History.Object(life)
	// Most members are just as the files leave them, and need not be parsed.
	if d.sql.IsUnread(life.Name()) || o.Kind != ddl.View && life.Name() == m.id && statementOf(o) == m.statement {
		if *o.Location() == "" {
			return lineage.Unplaced
		}
		return 0
	}
	held, _ := m.recall()
	if held == nil { // Its step, or its drop, reports that.
		return lineage.Unplaced
	}
	location := *held.Value.Location()
	if at := slices.IndexFunc(o.Locations(), hasStandIn); at >= 0 {
		location = o.Locations()[at]
	} else if location == "" && m.Lineage != nil && !slices.Contains(o.Locations(), "") {
		location = d.storedLocation(m)
	}
	return o.Misfit(held.Value, location)
}

func (d *draft) hasLastColumnsOf(m *member, life *lineage.Life) bool {
	held, _ := m.recall()
	if held == nil || d.sql.IsUnread(life.Name()) { // Either is reported, and there is nothing to compare.
		return true
	}
	history, columns := d.sql.History.Object(life).ColumnsAgainst(held.Value)
	return history.EndsWith(columns)
}

// reportDoubt is for a doubt about some tables, or about the columns of one.
func (d *draft) reportDoubt(doubt lineage.Doubt, about ...string) {
	var ps problem.List
	statement, subject := d.sql.History.Position(doubt.Since), catalog.Sample(about)
	const untold = "Nothing records whether this statement has been run on %s, and the metastore would look the same either way. "
	const tell = "set applied_through to the last file that has been run on this metastore, or to a line of it, as in %q."
	example := filepath.Base(statement.File) + ":" + strconv.Itoa(statement.Line)
	switch {
	case doubt.Steady:
		checks.LineageUnknown.Warnf(&ps, nil, "A statement is taken to have been run",
			untold+"If the statement has not been run, or to end this warning, "+tell, subject, example)
	case doubt.Since != 0:
		checks.LineageUnknown.Errorf(&ps, nil, "The plan cannot tell what has been run", untold+"For one apply, "+tell, subject, example)
	default:
		checks.LineageUnknown.Errorf(&ps, nil, "The files have lost part of their history",
			"Statements that have been run on %s are no longer in the files, and the plan cannot tell what you intend. "+
				"To revert a migration, bring it back, and add another migration that undoes it. "+
				"If you have squashed the history, set applied_through, for one apply, to the last file that describes the metastore as it is.", subject)
	}
	d.report.at(statement, about[0], ps...)
}

// locationReader returns the way to a member's stored location, which its statement lacks if the server chose it. Without a server that is "".
func (d *draft) locationReader(ctx context.Context) func(*member) string {
	return func(m *member) string {
		if d.server() == nil {
			return ""
		}
		stored, _ := d.server().Table(ctx, m.key().Database, m.key().Table) // The check of its step reports a failure.
		return stored.AsDeclared().Location
	}
}
