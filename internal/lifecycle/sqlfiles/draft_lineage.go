package sqlfiles

import (
	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/ddl"
	"terraform-provider-metastore/internal/lifecycle"
	"terraform-provider-metastore/internal/lineage"
	"terraform-provider-metastore/internal/plan"
)

// This file works out what lineage adds to the write of a table: the fates of its columns, and its mark.

func (s *objectStep) lineage() catalog.Lineage {
	l := catalog.Lineage{Directory: s.directory, Fates: s.fates}
	if s.mark != nil {
		l.Mark = s.mark.Stamped(s.stamp)
	}
	return l
}

// movesFields reports whether an Iceberg table's names are to stand for other fields. Its statement may not show that.
func (s *objectStep) movesFields() bool { return s.declared.Kind == ddl.Iceberg && len(s.fates) > 0 }

// mustWrite reports whether a step writes its table or view even if its statement stays.
func (s *objectStep) mustWrite() bool { return s.movesFields() || s.renewsRecord }

// isOutdated reports whether a member's record tells of statements that have left the files. It must be renewed at once:
// if the files gain the same ones again, it would say that they have been run. The plan after an import stays empty all the same.
func (d *draft) isOutdated(m *member, declared *ddl.Object) bool {
	return m != nil && m.Listed && m.Lineage != nil && m.Kind == declared.Kind &&
		(d.sql.History.Outdates(*m.Lineage, m.id, declared.Life()) || m.Kind == ddl.Iceberg && declared.Columns().Outdates(m.Lineage.Columns))
}

func (m *member) columnRecord() *lineage.ColumnRecord {
	if m.Lineage == nil {
		return nil
	}
	return m.Lineage.Columns
}

// fatesOf returns what the statements that are yet to be run do to a member's columns.
func (d *draft) fatesOf(m *member, declared *ddl.Object) (lineage.Fates, *lineage.Doubt) {
	if history := declared.Columns(); history.IsAtEnd(nil) && history.IsAtEnd(m.columnRecord()) {
		return nil, nil
	}
	held, _ := m.recall()
	if held == nil { // Its step reports that.
		return nil, nil
	}
	history, stored := declared.ColumnsAgainst(held.Value)
	stored.Record, stored.Imported, stored.CouldHaveMade = m.columnRecord(), !m.Listed, movesOfOldState(m)
	return history.Follow(stored, d.through)
}

// changesColumnsOf reports whether a visitor's fields may have to move before it is as the files have it.
func (d *draft) changesColumnsOf(m *member, declared *ddl.Object) bool {
	if m.Kind != ddl.Iceberg || declared.Kind != ddl.Iceberg {
		return false
	}
	fates, doubt := d.fatesOf(m, declared)
	return len(fates) > 0 || doubt != nil
}

// followColumns gives a step the fates of its member's columns. It returns false if it cannot tell them.
func (d *draft) followColumns(step *objectStep, isAsHeld bool) bool {
	switch m := step.held; {
	case m == nil || m.Kind != step.declared.Kind:
	case m.Kind == ddl.Table && !isAsHeld:
		// The outcome is the declared list in any case, so a doubt could only change what the plan checks.
		if step.fates, _ = d.fatesOf(m, step.declared); step.fates == nil {
			step.fates = lineage.Fates{}
		}
	case m.Kind == ddl.Iceberg && (!isAsHeld || !step.declared.Columns().IsAtEnd(m.columnRecord())):
		fates, doubt := d.fatesOf(m, step.declared)
		if doubt != nil {
			d.reportDoubt(*doubt, "the columns of "+m.id)
			return doubt.Steady
		}
		if len(fates) > 0 {
			step.fates = fates
		}
	}
	return true
}

// markOf returns, without a stamp, what is to be known of a step's table or view once the step is done.
func (d *draft) markOf(step *objectStep) lineage.Mark {
	mark := lineage.Mark{Record: step.declared.Life().Record()}
	mark.Columns = step.declared.Columns().Record()
	if to, hasEntry := d.entries[step.id]; hasEntry {
		mark.Predecessors = []string{to}
	}
	return mark
}

// giveMark is for a step that writes its table or view anyway. One whose name tells all about it needs none.
func (d *draft) giveMark(step *objectStep) {
	if step.declared.Life() == nil {
		return
	}
	mark := d.markOf(step)
	isPlain := step.declared.Life().IsPlain() && mark.Columns.IsEmpty() && mark.Predecessors == nil
	switch isNew := step.action != plan.Update; {
	case isNew && isPlain:
		step.stamp = lineage.Stamp{}
	case isNew:
		step.mark, step.stamp = &mark, lineage.Stamp{}.Next("")
	case !isPlain || step.stamp.ID != "" || step.isRename() || len(step.fates) > 0:
		step.mark, step.stamp = &mark, step.held.Mark.Next(step.held.id)
	}
}

// noteLineage adds to the notes of an object that an apply has found in the files.
func (d *draft) noteLineage(step *objectStep, notes *lifecycle.ObjectNotes) {
	notes.WayCleared = d.sql.History.HasIdleDrop(step.id)
	if step.declared.Life() != nil {
		mark := d.markOf(step)
		notes.Lineage, notes.Predecessors, notes.Mark = mark.Under(step.id), mark.Predecessors, step.stamp
	}
}
