package lifecycletest

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"terraform-provider-metastore/internal/lifecycle"
	"terraform-provider-metastore/internal/problem"
)

// An Action is what a plan does to a resource.
type Action string

// The actions.
const (
	Nothing Action = "nothing"
	Create  Action = "create"
	Update  Action = "update"
	Replace Action = "replace"
	Destroy Action = "destroy"
)

// InconsistentPlan stands for Terraform's own refusal of an apply that does not keep to its plan.
var InconsistentPlan = problem.Check{Name: "inconsistent_final_plan"}

// Findings are those of a plan, an apply or an import.
type Findings struct {
	T    *testing.T
	List problem.List
}

// Passes checks that there is no error, and that the warnings are of exactly these checks.
func (f Findings) Passes(warnings ...problem.Check) {
	f.T.Helper()
	f.Succeeds()
	f.want(true, warnings)
}

// Succeeds checks that there is no error, whatever the warnings.
func (f Findings) Succeeds() {
	f.T.Helper()
	f.want(false, nil)
}

// Fails checks that the errors are of exactly these checks.
func (f Findings) Fails(first problem.Check, others ...problem.Check) {
	f.T.Helper()
	f.want(false, append(others, first))
}

// Says checks that the [Findings.Text] of a check has all these phrases.
func (f Findings) Says(check problem.Check, phrases ...string) {
	f.T.Helper()
	text := f.Text(check)
	for _, phrase := range phrases {
		if !strings.Contains(text, phrase) {
			f.T.Fatalf("want %q from %s, got:\n%s", phrase, check.Name, text)
		}
	}
}

// Text joins the summaries and the messages of a check's findings, in the terms of SQL files.
func (f Findings) Text(check problem.Check) string {
	var text strings.Builder
	for _, p := range f.List.Of(check) {
		text.WriteString(p.Summary + "\n" + p.Message(problem.Remedy.InSQL) + "\n")
	}
	return text.String()
}

func (f Findings) want(warning bool, checks []problem.Check) {
	f.T.Helper()
	got, want := map[string]bool{}, map[string]bool{}
	var all []string
	for _, p := range f.List {
		all = append(all, fmt.Sprintf("%s (warning: %t): %s: %s", p.Check.Name, p.Warning, p.Summary, p.Detail))
		if p.Warning == warning {
			got[p.Check.Name] = true
		}
	}
	for _, check := range checks {
		want[check.Name] = true
	}
	if !maps.Equal(got, want) {
		f.T.Fatalf("want %v (warnings: %t), got:\n%s", slices.Sorted(maps.Keys(want)), warning, strings.Join(all, "\n"))
	}
}

// A Plan is a saved one. It changes no state until it is applied.
type Plan struct {
	Findings
	// BeforeWrite, if set, runs between a resource's second plan and its create or update.
	BeforeWrite func()

	world   *World
	changes []change
}

func (w *World) newPlan() *Plan {
	p := &Plan{Findings: Findings{T: w.T}, world: w}
	for _, r := range w.resources {
		p.changes = append(p.changes, r.newChange())
	}
	return p
}

// add reports whether the findings have an error.
func (f *Findings) add(ps problem.List) bool {
	f.List = append(f.List, ps...)
	return ps.HasError()
}

// Reverse turns round the order in which the resources are planned and applied, as Terraform may if none refers to another.
func (w *World) Reverse() { slices.Reverse(w.resources) }

// Plan refreshes and plans each resource in turn. It fails the test if that writes.
func (w *World) Plan() (p *Plan) {
	w.T.Helper()
	w.WithoutWrites(func() { p = w.PlanIn(w.Session()) })
	return p
}

// PlanIn is Plan in a session that the test has prepared, perhaps on another store. It does not look for writes.
func (w *World) PlanIn(session *lifecycle.Session) *Plan {
	p := w.newPlan()
	for _, c := range p.changes {
		if failed := p.add(c.refresh(session)); !failed {
			p.add(c.plan(session))
		}
	}
	return p
}

// PlanWithoutRefresh is a plan with -refresh=false.
func (w *World) PlanWithoutRefresh() *Plan {
	p, session := w.newPlan(), w.Session()
	for _, c := range p.changes {
		p.add(c.plan(session))
	}
	return p
}

// PlanDestroy is the plan of terraform destroy, after a refresh in a session of its own.
func (w *World) PlanDestroy() *Plan {
	p, refreshing, planning := w.newPlan(), w.Session(), w.Session()
	for _, c := range slices.Backward(p.changes) {
		if failed := p.add(c.refresh(refreshing)); !failed {
			p.add(c.planDestroy(planning))
		}
	}
	return p
}

// WantActions checks that the plan has no error, and what it does to the resources that it changes, in their order.
func (p *Plan) WantActions(actions ...Action) {
	p.T.Helper()
	p.Succeeds()
	Want(p.world, "the actions", p.Actions(), actions)
}

// Actions returns what the plan does to the resources that it changes, in their order.
func (p *Plan) Actions() (actions []Action) {
	for _, c := range p.changes {
		if c.action() != Nothing {
			actions = append(actions, c.action())
		}
	}
	return actions
}

// Apply carries out a plan that must have no error, and stops at the first error. It destroys in reverse order.
func (p *Plan) Apply() Findings {
	p.T.Helper()
	return p.ApplyIn(p.world.Session())
}

// ApplyIn is Apply in a session that the test has prepared.
func (p *Plan) ApplyIn(session *lifecycle.Session) Findings {
	p.T.Helper()
	p.Succeeds()
	var first, writes, last []func(*lifecycle.Session) problem.List
	for _, c := range p.changes {
		c.saveRefreshed()
		if c.action() == Destroy && p.world.DestroysLast {
			last = slices.Insert(last, 0, c.destroy)
		} else if c.action() == Destroy || c.action() == Replace {
			first = slices.Insert(first, 0, c.destroy)
		}
		if c.action() != Nothing && c.action() != Destroy {
			writes = append(writes, c.planAgain, p.beforeWrite, c.write)
		}
	}
	found := Findings{T: p.T}
	for _, step := range slices.Concat(first, writes, last) {
		if failed := found.add(step(session)); failed {
			break
		}
	}
	return found
}

func (p *Plan) beforeWrite(*lifecycle.Session) problem.List {
	if p.BeforeWrite != nil {
		p.BeforeWrite()
	}
	return nil
}

// Apply makes a plan that has exactly these warnings, applies it without an error, and checks that the next plan is empty.
func (w *World) Apply(warnings ...problem.Check) {
	w.T.Helper()
	p := w.Plan()
	p.Passes(warnings...)
	p.Apply().Succeeds()
	w.Plan().WantActions()
}
