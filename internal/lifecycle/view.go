package lifecycle

import (
	"context"
	"slices"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/checks"
	"terraform-provider-metastore/internal/ddl"
	"terraform-provider-metastore/internal/plan"
	"terraform-provider-metastore/internal/problem"
)

// views adds to the operations of a table what can be learnt from a view's query: its columns, and whether it would run.
type views struct {
	tables
}

// Views returns the operations of metastore_view.
func (s *Session) Views() Operations[plan.Table] {
	return watchingTable(keepingSecrets(s, guardingViews[plan.Table](s, views{tables{Session: s, view: true}})))
}

// formerly returns the view of a state, with the parameters that engines have left on it. It is zero if there is no state.
func (v views) formerly(ctx context.Context, state *plan.Table, ps *problem.List) catalog.Table {
	if state == nil {
		return catalog.Table{}
	}
	was := state.Declared()
	stored, _ := v.StoredSource(ctx, was.Key(), ps)
	was.Parameters = stored.Table.Parameters
	return was
}

func (v views) Plan(ctx context.Context, proposal Proposal[plan.Table]) (Planned[plan.Table], problem.List) {
	var unread, found problem.List
	was, hasNewQuery := v.formerly(ctx, proposal.State, &unread), false
	if meant := plan.ForTable(proposal.Config, proposal.State, proposal.Memory.Owned).Planned; meant.KnowsQuery() {
		view := ddl.ReadView(meant.Declared(), was, v.engines)
		proposal.Config, found = v.complete(ctx, proposal, view)
		hasNewQuery = !view.KeepsQuery()
	} else {
		proposal.Config.Qualified = &catalog.QualifiedQuery{} // The apply will qualify any bare names.
		if proposal.Config.Columns.IsNull() {
			proposal.Config.Columns = plan.Unknown[[]plan.Value[plan.Column]]()
		}
	}
	planned, ps := v.tables.Plan(ctx, proposal)
	planned.Value.Qualified = nil
	if key, named := planned.Value.Key(); named && hasNewQuery {
		found.Add(v.checkCircle(ctx, key))
	}
	isEmpty := proposal.State != nil && plan.Equal(planned.Value, *proposal.State)
	if isEmpty && was.RecordedDatabase() != "" {
		ps = ps.Except(checks.ViewTableName) // The state does not show that record.
	}
	if isEmpty || ps.HasError() { // The plan needs no more of the stored view, or has itself said that it cannot be read.
		unread = unread.Of(checks.PlanUnchecked)
	}
	if ps.Of(checks.ViewOutputs).HasError() { // The text alone has shown it.
		found = found.Except(checks.ViewOutputs)
	}
	return planned, slices.Concat(unread, ps, found)
}

// complete returns the configuration with what is worked out from its query, and what is wrong with that.
func (v views) complete(ctx context.Context, proposal Proposal[plan.Table], view ddl.LoneView) (config plan.Table, ps problem.List) {
	reads, waivers := slices.Concat(view.Tables(), view.Functions()), plan.Waivers(proposal.Config)
	isDerived := proposal.Config.Columns.IsNull()
	var unread problem.List
	attempt := func(isLast bool) (isSettled bool) {
		v.PlanViews(func(leaveWord func(*PlannedView, []catalog.Key)) {
			var in ddl.Surroundings
			unread = unread.Except(problem.OperationFailed) // What has failed is tried again.
			config, in, ps = v.examine(ctx, proposal, view, &unread)
			keepsColumns := proposal.State != nil && catalog.SameColumns(config.Declared().Columns, proposal.State.Declared().Columns)
			// An apply plans only what changes. If nothing does, a table's change may be still to come.
			isEarly := proposal.Applying && isDerived && !slices.ContainsFunc(reads, v.isChanged) &&
				plan.ForTable(config, proposal.State, proposal.Memory.Owned).Action == plan.Nothing
			// The resource of a new table claims its name before it has planned its columns.
			isEarly = isEarly || isDerived && config.Columns.IsUnknown() && slices.ContainsFunc(reads, v.isNew)
			if isSettled = isLast || !waivers.Apply(ps).HasError() && !isEarly; isSettled && in.Now != nil {
				isWritten := isDerived && (!keepsColumns || !view.KeepsQuery())
				leaveWord(&PlannedView{View: view, Columns: config.Declared().Columns, Saw: in.Now, IsWritten: isWritten, Waivers: waivers}, reads)
			}
		})
		return isSettled
	}
	if !attempt(false) {
		v.awaitResources(ctx, reads, proposal.Applying && (ps.HasError() || config.Columns.IsUnknown()))
		attempt(true)
	}
	// A view's reader may have rights to its tables that the provider lacks.
	for _, p := range unread {
		if !p.Warning {
			checks.ViewUnchecked.Warnf(&ps, problem.Path{"sql"}, "A view's table is out of reach", "%s: %s", p.Summary, p.Detail)
		} else {
			ps = append(ps, p)
		}
	}
	return config, ps
}

// examine holds a view against the run as it stands. The surroundings are zero if a source is not known yet.
func (v views) examine(ctx context.Context, proposal Proposal[plan.Table], view ddl.LoneView, unread *problem.List) (plan.Table, ddl.Surroundings, problem.List) {
	config, state, owned := proposal.Config, proposal.State, proposal.Memory.Owned
	config.Qualified = view.Qualified()
	isDerived, isPending, sources := config.Columns.IsNull(), false, ddl.Tables{}
	for _, key := range view.Tables() {
		switch source, presence := v.Source(ctx, key, unread); presence {
		case Present:
			sources[key.String()] = source
		case Pending:
			if isDerived && view.KeepsQuery() && !v.isChanged(key) {
				config = config.WithDerivedColumns(state.Declared().Columns, state, owned)
			} else if isDerived {
				config.Columns = plan.Unknown[[]plan.Value[plan.Column]]()
				return config, ddl.Surroundings{}, nil
			}
			isPending = true
		case Missing:
		}
	}
	if isPending {
		return config, ddl.Surroundings{}, nil
	}
	v.addDroppedFunctions(sources, view.Functions())
	in := ddl.Surroundings{
		Now: sources.Find, Before: v.Before(ctx),
		HasFunction: func(key catalog.Key) bool { return v.MayHaveFunction(ctx, key, !view.KeepsQuery(), unread) },
	}
	var ps problem.List
	if isDerived {
		var columns []catalog.Column
		if columns, ps = view.WorkOutColumns(in); columns == nil {
			config.Columns = plan.Unknown[[]plan.Value[plan.Column]]()
			return config, ddl.Surroundings{}, ps
		}
		config = config.WithDerivedColumns(columns, state, owned)
	}
	return config, in, append(ps, view.Check(config.Declared().Columns, in)...)
}

// Before finds tables and views as they were before the run. One that cannot be read is not found.
func (s *Session) Before(ctx context.Context) ddl.Lookup {
	return func(id string) (ddl.Source, bool) {
		source, presence := s.StoredSource(ctx, ddl.KeyOf(id), new(problem.List))
		return source, presence == Present
	}
}

// toWrite returns a planned view with what no attribute holds.
func (v views) toWrite(ctx context.Context, planned plan.Table, state *plan.Table) (_ plan.Table, ps problem.List) {
	if !planned.Columns.IsSet() {
		checks.StalePlan.Errorf(&ps, problem.Path{"columns"}, "The columns are still not known",
			"The tables that the query reads could not be read, or have not been created yet. "+
				"Have the view refer to their resources, or state its columns.")
	}
	planned.Qualified = ddl.ReadView(planned.Declared(), v.formerly(ctx, state, &ps), v.engines).Qualified()
	return planned, ps
}

func (v views) Create(ctx context.Context, config, planned plan.Table) (*Record[plan.Table], problem.List) {
	planned, ps := v.toWrite(ctx, planned, nil)
	if ps.HasError() {
		return nil, ps
	}
	created, ps := v.tables.Create(ctx, config, planned)
	if created != nil {
		created.Value.Qualified = nil
	}
	return created, ps
}

func (v views) Update(ctx context.Context, prior Record[plan.Table], config, planned plan.Table) (Record[plan.Table], problem.List) {
	planned, ps := v.toWrite(ctx, planned, &prior.Value)
	if ps.HasError() {
		return prior, ps
	}
	reached, ps := v.tables.Update(ctx, prior, config, planned)
	reached.Value.Qualified = nil
	return reached, ps
}
