package sqlfiles

import (
	"maps"
	"slices"

	"terraform-provider-metastore/internal/checks"
	"terraform-provider-metastore/internal/ddl"
	"terraform-provider-metastore/internal/plan"
	"terraform-provider-metastore/internal/problem"
)

// pair gives each declared object its member, and finds the members that are left over.
func (d *draft) pair() {
	d.stepOf = make(map[string]*objectStep, len(d.sql.Objects))
	add := func(id string, declared *ddl.Object) {
		if d.stepOf[id] == nil {
			d.stepOf[id] = &objectStep{id: id, declared: declared, held: d.held[id]}
			d.steps = append(d.steps, d.stepOf[id])
		}
	}
	for _, o := range d.sql.Objects {
		add(o.ID(), o)
	}
	for _, id := range d.sql.Unread() {
		add(id, nil)
	}
	leaving := maps.Clone(d.held)
	maps.DeleteFunc(leaving, func(id string, _ *member) bool { return d.stepOf[id] != nil })
	for _, rename := range d.findRenames() {
		step := d.stepOf[rename.To]
		step.held = d.held[rename.From]
		d.renames = append(d.renames, step)
		if rename.Displaces {
			step.displaced = d.held[rename.To]
		}
		if successor := d.stepOf[rename.From]; successor != nil {
			successor.held, successor.reusesName = nil, true
		}
		delete(leaving, rename.From)
	}
	d.checkRenamed(leaving)
	for _, id := range d.sql.Skipped {
		if m := leaving[id]; m != nil {
			d.forgotten = append(d.forgotten, m)
			delete(leaving, id)
		}
	}
	drops, forgotten := droppable(leaving.sorted(), d.forget)
	d.drops, d.forgotten = drops, append(d.forgotten, forgotten...)
}

func (d *draft) findRenames() []plan.Rename {
	formerly := plan.FormerIDs(d.arguments.Renames())
	maps.DeleteFunc(formerly, func(id string, _ []string) bool { return d.sql.Object(id) == nil })
	for _, o := range d.sql.Objects {
		for _, id := range slices.Backward(o.FormerIDs) {
			formerly[o.ID()] = append(formerly[o.ID()], id)
		}
	}
	d.predecessors = map[string][]string{}
	for _, to := range slices.Sorted(maps.Keys(formerly)) {
		for _, from := range formerly[to] {
			d.predecessors[from] = append(d.predecessors[from], to)
		}
	}
	return plan.Renaming{
		Formerly:   formerly,
		IsHeld:     func(id string) bool { return d.held[id] != nil },
		IsDeclared: func(id string) bool { return d.stepOf[id] != nil },
		CanBecome: func(from, to string) bool {
			return d.held[from].Kind == d.sql.Object(to).Kind && !slices.Contains(d.held[from].Predecessors, to)
		},
		Displaces: func(from, to string) bool {
			return slices.Contains(d.sql.Object(to).FormerIDs, from) && d.held[from].Listed && d.mayDrop(d.held[to])
		},
	}.Renames()
}

func (d *draft) mayDrop(m *member) bool {
	drops, _ := droppable([]*member{m}, d.forget)
	return len(drops) > 0
}

// checkRenamed keeps a slip in the renamed argument from dropping what was to be renamed.
func (d *draft) checkRenamed(leaving members) {
	renames := d.arguments.Renames()
	var ps problem.List
	for _, from := range slices.Sorted(maps.Keys(renames)) {
		m, to := leaving[from], renames[from]
		if m == nil || slices.Contains(m.Predecessors, to) || d.sql.IsUnread(to) {
			continue
		}
		reason := "the files do not declare the new name"
		if o := d.sql.Object(to); o != nil && o.Kind != m.Kind {
			reason = "the files declare that as another kind of object"
		} else if o != nil {
			reason = "this resource has another object of that name; remove that one first, in an apply of its own"
		}
		checks.RenamedEntry.Errorf(&ps, problem.Path{"renamed"}, "Cannot rename",
			"%s cannot become %s: %s. To drop %[1]s, take it out of renamed.", from, to, reason)
	}
	d.report.add(ps)
}
