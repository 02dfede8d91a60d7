package sqlfiles

import (
	"slices"

	"terraform-provider-metastore/internal/checks"
	"terraform-provider-metastore/internal/ddl"
	"terraform-provider-metastore/internal/lineage"
	"terraform-provider-metastore/internal/problem"
	"terraform-provider-metastore/internal/remedy"
)

// noteEnd is for a table or view that a statement drops.
func (d *draft) noteEnd(m *member, life *lineage.Life) {
	if m.isVisitor {
		d.refuseToDropVisitor(m, life)
	} else if m.Listed || d.misfit(m, life).IsAlike() || d.isSaidToMakeWay(m, life) { // An imported table may be a later one of the same name.
		d.ends[m] = life
	}
}

// isSaidToMakeWay reports whether applied_through puts the DROP of a member, whose name another table gets, in the future.
// If the member stayed, it could be taken over as that other.
func (d *draft) isSaidToMakeWay(m *member, life *lineage.Life) bool {
	return d.through != nil && *d.through < life.Ended() && d.stepOf[m.id] != nil
}

// refuseToDropVisitor is needed since only a state can hold an apply to the very table that its plan saw.
func (d *draft) refuseToDropVisitor(m *member, life *lineage.Life) {
	if d.forget.Has(m.id, life.Name()).Content {
		return
	}
	var ps problem.List
	checks.AlreadyExists.Errorf(&ps, nil, "A table to drop is not in the state",
		"This statement drops the table that the metastore has as %s, but no apply has recorded that table, "+
			"as happens when an apply is killed. Drop the table in an engine, or first apply the files as they were before this statement. "+
			"To keep the table, list it in forget.", m.id).
		Offer(remedy.ImportDatabases)
	d.report.at(d.sql.History.Position(life.Ended()), m.id, ps...)
}

// disposeOf decides what becomes of the members that no step continues.
func (d *draft) disposeOf(leaving members) {
	for _, m := range leaving.sorted() {
		switch _, isSkipped := slices.BinarySearch(d.sql.Skipped, m.id); {
		case isSkipped || !d.mayDrop(m):
			d.forgotten = append(d.forgotten, m)
		case d.stepOf[m.id] != nil:
			d.stepOf[m.id].displaced = m
		default:
			d.drops = append(d.drops, m)
		}
	}
}

// idsOfLeaver returns a member's id, and the one under which a statement drops it. An environment that lags has it under an earlier one.
func (d *draft) idsOfLeaver(m *member) []string {
	if life := d.ends[m]; life != nil {
		return []string{m.id, life.Name()}
	}
	return []string{m.id}
}

func (d *draft) mayDrop(m *member) bool {
	return (m.Listed || d.ends[m] != nil) && m.id != "default" && !d.isOutside(m.id) && !d.forget.Has(d.idsOfLeaver(m)...).Content
}

// dropAll is what a destroy makes of the members.
func (d *draft) dropAll() {
	d.drops, d.forgotten = split(d.held.sorted(), d.mayDrop)
}

// dropStatement returns the place of the DROP that removes a member's object from the files, if there is one.
func (d *draft) dropStatement(m *member) ddl.Position {
	switch {
	case d.sql == nil: // A destroy reads no file.
		return ddl.Position{}
	case d.ends[m] != nil:
		return d.sql.History.Position(d.ends[m].Ended())
	}
	return d.sql.Dropped[m.id]
}

// unaskedDrops returns the sorted ids of the members that are dropped although no DROP says so. One that has taken
// the place of its CREATE does. One that stood before the CREATE, to clear the way, does not.
func (d *draft) unaskedDrops() []string {
	dropped := slices.Clone(d.drops)
	for _, step := range d.steps {
		if step.displaced != nil && step.displaced.id != step.formerID {
			dropped = append(dropped, step.displaced)
		}
	}
	return slices.Sorted(slices.Values(idsOf(slices.DeleteFunc(dropped, func(m *member) bool {
		return d.dropStatement(m) != ddl.Position{} || d.sql.History.HasIdleDrop(m.id) && !m.WayCleared
	}))))
}
