package sqlfiles

import (
	"slices"

	"terraform-provider-metastore/internal/lifecycle"
	"terraform-provider-metastore/internal/plan"
	"terraform-provider-metastore/internal/problem"
)

// changedSubjects compares a member with what its refresh has made of it, which is nil if the object is gone.
func changedSubjects(before, now *member) []string {
	if now == nil {
		return []string{lifecycle.Existence}
	} else if now.statement == before.statement {
		return nil
	}
	was, _ := before.recall()
	is, _ := now.recall()
	if was == nil || is == nil { // The refresh has reported that.
		return nil
	}
	return lifecycle.SubjectsOf(was.Value, is.Value)
}

// unacceptedChanges leaves out the changes that the files have taken in, and returns nil if none is left.
// No apply would clear those, since their plan is empty.
func (d *draft) unacceptedChanges(changes lifecycle.OutsideChanges) lifecycle.OutsideChanges {
	left := lifecycle.OutsideChanges{}
	for id, subjects := range changes {
		switch m := d.held[id]; {
		case d.sql == nil:
		case d.sql.Object(id) == nil:
			subjects = nil
		case m != nil:
			if held, _ := m.recall(); held != nil {
				subjects = slices.DeleteFunc(lifecycle.SubjectsOf(held.Value, d.sql.Object(id)), func(subject string) bool { return !changes.Has(id, subject) })
			}
		}
		left.Note(id, subjects...)
	}
	if len(left) == 0 {
		return nil
	}
	return left
}

// warnOfUndone is also for a plan that fails, whose errors may be about the very changes that it would undo.
func (d *draft) warnOfUndone(changes lifecycle.OutsideChanges) problem.List {
	undone := map[string]string{}
	for _, step := range d.steps {
		switch {
		case !step.changes():
		case step.action == plan.Create && changes.Has(step.id, lifecycle.Existence):
			undone[step.id] = "creates it again"
		case step.held != nil:
			if line := changes.Undone(step.prior.Value, step.planned); line != "" {
				undone[step.held.id] = line
			}
		}
	}
	return lifecycle.WarnOfUndone(undone)
}
