package sqlfiles

import (
	"maps"
	"path"
	"slices"

	"terraform-provider-metastore/internal/checks"
	"terraform-provider-metastore/internal/lineage"
	"terraform-provider-metastore/internal/problem"
)

// The entries of the renamed argument say what no statement does. All take effect at once, so two can swap names.
// An entry may stay: a member that an apply has left under its old id remembers that the entry is not about it.

// followRenamed returns the members that the argument renames, with their lives. It takes those that the members would have without it.
func (d *draft) followRenamed(lives pairing) pairing {
	entries := d.entries
	if len(entries) == 0 {
		return nil
	}
	var due []*member
	moves, taken := pairing{}, map[*lineage.Life]bool{}
	for _, from := range slices.Sorted(maps.Keys(entries)) {
		m := d.held[from]
		if m == nil || entries[from] == from || slices.Contains(m.Predecessors, entries[from]) {
			continue
		}
		due = append(due, m)
		if life := d.destination(from, entries); life != nil && !taken[life] && d.sql.History.Object(life).Kind == m.Kind {
			moves[m], taken[life] = life, true
		}
	}
	dropBlocked(moves, lives)
	maps.DeleteFunc(moves, func(m *member, life *lineage.Life) bool { return !d.isYetToMove(m, lives[m], life) })
	dropBlocked(moves, lives)
	for _, m := range due {
		to, life := entries[m.id], lives[m]
		isRenamedByFiles := life != nil && slices.Contains(life.Names(), to)
		if moves[m] == nil && d.stepOf[m.id] == nil && !isRenamedByFiles && !d.sql.IsUnread(to) {
			d.refuseEntry(m, to)
		}
	}
	return moves
}

// destination follows entries that succeeded one another, for a state that has missed some, up to an id that the files give.
func (d *draft) destination(id string, entries map[string]string) *lineage.Life {
	for range len(entries) {
		id = entries[id]
		if life := d.sql.History.Last(id); life != nil && life.Ended() == 0 {
			return life
		}
	}
	return nil
}

// dropBlocked takes out each move to a life that another member has and keeps.
func dropBlocked(moves, lives pairing) {
	holders := lives.holders()
	for before := -1; before != len(moves); {
		before = len(moves)
		maps.DeleteFunc(moves, func(_ *member, life *lineage.Life) bool { return holders[life] != nil && moves[holders[life]] == nil })
	}
}

// isYetToMove is in doubt only for an imported member whose id the files still declare: the entry may be older than the import.
func (d *draft) isYetToMove(m *member, present, next *lineage.Life) bool {
	if m.Listed || m.Lineage != nil || present == nil || present == next || present.Ended() != 0 {
		return true
	}
	staying, moving := d.misfit(m, present)&^lineage.OtherDirectory, d.misfit(m, next)&^lineage.OtherDirectory
	switch {
	case staying.Betters(moving):
		return false
	case moving.Betters(staying), moving == staying && !m.MovesWithName && path.Base(d.storedLocation(m)) == m.key().Table:
		return true
	}
	var ps problem.List
	checks.LineageUnknown.Errorf(&ps, problem.Path{"renamed", problem.MapKey(m.id)}, "The plan cannot tell whether an entry has been applied",
		"%s was imported, and the plan cannot tell whether it has yet to be renamed to %s. "+
			"If the rename has already happened, take the entry out of renamed. "+
			"If not, first apply the files as they were without the entry, with -refresh=false.", m.id, next.Name())
	d.report.add(ps)
	return false
}

// refuseEntry keeps a slip in the argument from dropping what was to be renamed.
func (d *draft) refuseEntry(m *member, to string) {
	reason := "the files do not declare the new name"
	if o := d.sql.Object(to); o != nil && o.Kind != m.Kind {
		reason = "the files declare the new name as another kind of object"
	} else if o != nil {
		reason = "this resource has another object of that name; remove that object first, in a separate apply"
	}
	var ps problem.List
	checks.RenamedEntry.Errorf(&ps, problem.Path{"renamed"}, "Cannot rename",
		"%s cannot become %s: %s. To drop %[1]s, take it out of renamed.", m.id, to, reason)
	d.report.add(ps)
}
