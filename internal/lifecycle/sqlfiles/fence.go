package sqlfiles

import (
	"maps"
	"slices"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/checks"
	"terraform-provider-metastore/internal/ddl"
	"terraform-provider-metastore/internal/plan"
	"terraform-provider-metastore/internal/problem"
	"terraform-provider-metastore/internal/remedy"
)

// The argument databases is a fence. No statement may write outside it, and a member outside it is forgotten when it leaves the files.

// isOutside reports whether an id is of a database that the fence leaves out.
func (d *draft) isOutside(id string) bool {
	return d.arguments.Databases.IsSet() && !d.fence.Has(ddl.DatabaseOf(id)).Content
}

// checkFence needs no server. It also refuses a statement that a later one undoes: the plan would take over
// another team's table under a name that the files once gave their own, and then rename it.
func (d *draft) checkFence() {
	if !d.arguments.Databases.IsSet() {
		return
	}
	listed := catalog.Sample(plan.Texts(d.arguments.Databases))
	for _, id := range d.sql.Targets() {
		if !d.isOutside(id) || hasStandIn(ddl.DatabaseOf(id)) {
			continue
		}
		var ps problem.List
		checks.OutsideDatabases.Errorf(&ps, nil, "A statement is outside the databases",
			"This statement writes to %s, but the files may write only to %s.", id, listed).Advise(remedy.KeepToDatabases)
		if refused := d.report.at(d.sql.FirstStatementOn(id), id, ps...); refused && d.sql.Object(id) != nil {
			d.sql.Withhold(id) // No other check is to advise taking it over.
		}
	}
	for _, from := range slices.Sorted(maps.Keys(d.entries)) {
		if d.held[from] != nil && d.isOutside(from) {
			var ps problem.List
			checks.OutsideDatabases.Errorf(&ps, nil, "A rename is outside the databases",
				"An entry of renamed would take %s out of its database, but the files may write only to %s. "+
					"Take the entry out, or list %s in databases for one apply.",
				from, listed, ddl.DatabaseOf(from))
			d.report.at(ddl.Position{}, from, ps...)
		}
	}
}
