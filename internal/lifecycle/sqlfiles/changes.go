package sqlfiles

import (
	"slices"
	"strings"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/checks"
	"terraform-provider-metastore/internal/ddl"
	"terraform-provider-metastore/internal/plan"
	"terraform-provider-metastore/internal/problem"
)

// notableChanges are what a draft does besides creating and altering. Each map is by id.
// That of the renamed objects has their new ids, and the others have their kinds.
type notableChanges struct {
	dropped, replaced, forgotten, renamed, takenOver map[string]string
}

func (d *draft) changes() notableChanges {
	c := notableChanges{
		dropped: kindsByID(d.drops), forgotten: kindsByID(d.forgotten),
		replaced: map[string]string{}, renamed: map[string]string{}, takenOver: map[string]string{},
	}
	for _, step := range d.steps {
		switch {
		case step.action == plan.Replace:
			c.replaced[step.held.id] = string(step.held.Kind)
		case step.isRename():
			c.renamed[step.held.id] = step.id
		case step.isTakeover():
			c.takenOver[step.id] = string(step.declared.Kind)
		}
		if step.held != nil && step.held.isVisitor {
			c.takenOver[step.held.id] = string(step.held.Kind)
		}
		if step.displaced != nil {
			c.replaced[step.id] = string(step.displaced.Kind)
		}
	}
	return c
}

func kindsByID(held []*member) map[string]string {
	kinds := make(map[string]string, len(held))
	for _, m := range held {
		kinds[m.id] = string(m.Kind)
	}
	return kinds
}

// lastChanges returns the planned value of the attribute.
func (d *draft) lastChanges() plan.Value[plan.DDLChanges] {
	c := d.changes()
	planned := plan.DDLChanges{
		Dropped: plan.TextMap(c.dropped), Replaced: plan.TextMap(c.replaced), Forgotten: plan.TextMap(c.forgotten),
		Renamed: plan.TextMap(c.renamed), TakenOver: plan.TextMap(c.takenOver), Registered: d.registrations(),
	}
	if slices.ContainsFunc(d.steps, func(step *objectStep) bool { return step.held == nil && (step.statement == "" || d.server() == nil) }) {
		planned.TakenOver = plan.Unknown[map[string]plan.Text]()
	}
	return plan.Set(planned)
}

// checkForget keeps a slip in the forget argument from dropping what was to stay.
func (d *draft) checkForget() {
	if len(d.drops) == 0 || d.report.hasError() {
		return
	}
	var ps problem.List
	var idle, uncovered []string
	dropped := map[string]bool{}
	for _, m := range d.drops {
		dropped[m.id] = true
		if database := ddl.DatabaseOf(m.id); d.held[database] != nil && d.stepOf[database] == nil && d.forget.Has(database).Content {
			uncovered = append(uncovered, m.id)
		}
	}
	for i, entry := range plan.Texts(d.arguments.Forget) {
		id := strings.ToLower(entry)
		namesake, isFunction := strings.CutSuffix(id, "()")
		if !isFunction {
			namesake += "()"
		}
		switch {
		case d.held[id] != nil || d.stepOf[id] != nil:
		case plan.IsPattern(id) && slices.ContainsFunc(idsOf(d.held.sorted()), func(held string) bool { return problem.MatchesID(id, held) }):
		case dropped[namesake]:
			checks.ForgetEntry.Errorf(&ps, problem.Path{"forget", i}, "Cannot forget",
				"This resource manages no %s, and this plan would drop %s. A function's id ends in (), and no other id does. "+
					"To keep the object, write %[2]q. To drop the object, take the entry out of forget. "+
					"A destroy uses the entries that were last applied.", id, namesake)
		default:
			idle = append(idle, id)
		}
	}
	if len(idle) > 0 {
		checks.ForgetIdle.Warnf(&ps, problem.Path{"forget"}, "Nothing to forget",
			"This resource manages no %s, while this plan drops %s. Correct the entry of forget, or take the entry out if it has done its work.",
			catalog.Sample(idle), catalog.Sample(idsOf(d.drops)))
	}
	if len(uncovered) > 0 {
		checks.ForgetContents.Warnf(&ps, problem.Path{"forget"}, "A database is forgotten without its contents",
			"A database's id does not cover the objects in the database, so this plan drops %s. To keep those objects too, list each id, or %q.",
			catalog.Sample(uncovered), ddl.DatabaseOf(uncovered[0])+".*")
	}
	d.report.add(ps)
}
