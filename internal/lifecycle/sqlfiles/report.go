package sqlfiles

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"terraform-provider-metastore/internal/ddl"
	"terraform-provider-metastore/internal/plan"
	"terraform-provider-metastore/internal/problem"
)

// A reporter gathers what is found about the objects, from any goroutine. It makes one problem of all
// that one check finds under one summary, since Terraform would print a block for each error and hide all warnings but one.
type reporter struct {
	// waivers are applied as findings come in, so that one which is waived keeps nothing from being checked or written.
	waivers problem.Waivers

	mu     sync.Mutex
	lines  []reportLine
	others problem.List
	errors bool
}

func newReporter(arguments plan.DDL) *reporter {
	return &reporter{waivers: plan.Waivers(arguments)}
}

type reportLine struct {
	problem.Problem
	at ddl.Position
}

// about adds problems at their places in the statements of o, which may be nil, and reports whether one is an error.
func (r *reporter) about(o *ddl.Object, ps problem.List) bool {
	if o == nil || len(ps) == 0 {
		return r.at(ddl.Position{}, "", ps...)
	}
	refused := false
	for _, p := range ps {
		refused = r.at(o.Position(p.Path), o.ID(), p) || refused
	}
	return refused
}

// at adds problems of one object at one place, and reports whether one is an error. The place and the id may be empty.
func (r *reporter) at(position ddl.Position, id string, ps ...problem.Problem) bool {
	judged := r.waivers.For(id).Apply(ps)
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, p := range judged {
		r.lines = append(r.lines, reportLine{p, position})
	}
	r.errors = r.errors || judged.HasError()
	return judged.HasError()
}

// inFiles adds what the reader of SQL has found, and reports whether any of it is an error.
func (r *reporter) inFiles(findings ddl.Findings) bool {
	refused := false
	for _, f := range findings {
		refused = r.at(f.Position, f.Object, f.Problem) || refused
	}
	return refused
}

// add adds problems of the resource as a whole, and reports whether one is an error.
func (r *reporter) add(ps problem.List) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.others = append(r.others, ps...)
	r.errors = r.errors || ps.HasError()
	return ps.HasError()
}

func (r *reporter) failed(operation string, err error) bool {
	var ps problem.List
	ps.Failed(operation, err)
	return r.add(ps)
}

func (r *reporter) hasError() bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.errors
}

// distinctLines returns the findings about objects in the order of the files.
func (r *reporter) distinctLines() []reportLine {
	slices.SortFunc(r.lines, compareLines)
	r.lines = slices.CompactFunc(r.lines, func(a, b reportLine) bool { return compareLines(a, b) == 0 })
	return r.lines
}

// problems returns the errors first, and each check's findings in the order of the files.
func (r *reporter) problems() problem.List {
	type heading struct {
		check           problem.Check
		summary         string
		warning, waived bool
	}
	var headings []heading
	under := map[heading][]reportLine{}
	for _, line := range r.distinctLines() {
		h := heading{line.Check, line.Summary, line.Warning, line.Waiver.Used}
		if under[h] == nil {
			headings = append(headings, h)
		}
		under[h] = append(under[h], line)
	}
	var refusals, warnings problem.List
	for _, h := range headings {
		if h.warning {
			warnings = append(warnings, merged(under[h], mostWarnings))
		} else {
			refusals = append(refusals, merged(under[h], mostErrors))
		}
	}
	return slices.Concat(r.others, refusals, warnings)
}

// compareLines finds two lines equal only if a reader could not tell them apart. Those of two objects may differ in their advice alone.
func compareLines(a, b reportLine) int {
	order := cmp.Or(
		strings.Compare(a.at.File, b.at.File), a.at.Line-b.at.Line, a.at.Column-b.at.Column,
		strings.Compare(a.Facts, b.Facts), strings.Compare(a.Check.Name, b.Check.Name), strings.Compare(a.Summary, b.Summary),
	)
	if order != 0 {
		return order
	}
	return strings.Compare(a.Advice(problem.Remedy.InSQL), b.Advice(problem.Remedy.InSQL))
}

const mostErrors, mostWarnings = 1000, 50

// merged makes one problem of lines under one heading. Advice that neighbours share is given once, after the last of them.
func merged(lines []reportLine, most int) problem.Problem {
	shown := lines[:min(len(lines), most)]
	advice := make([]string, len(shown))
	for i, line := range shown {
		advice[i] = line.Advice(problem.Remedy.InSQL)
	}
	var paragraphs []string
	for i, line := range shown {
		place := ""
		if line.at.File != "" {
			place = line.at.String() + ": "
		}
		switch {
		case i+1 < len(shown) && advice[i] == advice[i+1]:
			paragraphs = append(paragraphs, place+line.Detail)
		case i > 0 && advice[i] == advice[i-1] && advice[i] != "":
			paragraphs = append(paragraphs, place+line.Detail, advice[i])
		default:
			paragraphs = append(paragraphs, place+line.Explanation(problem.Remedy.InSQL))
		}
	}
	if len(lines) > most {
		paragraphs = append(paragraphs, fmt.Sprintf("There are %d more.", len(lines)-most))
	}

	first := lines[0]
	var ps problem.List
	all := first.Check.Errorf(&ps, nil, first.Summary, "%s", strings.Join(paragraphs, "\n\n"))
	all.Warning, all.Waiver = first.Warning, first.Waiver
	if slices.ContainsFunc(lines, func(line reportLine) bool { return line.Waiver != first.Waiver }) {
		all.Waiver.Offer = first.Check.Name // No entry for one object would do.
	}
	return *all
}

// inParallel calls do for each item, that many at a time, and for no further item once ctx has ended.
func inParallel[T any](ctx context.Context, width int, items []T, do func(T)) {
	var taken atomic.Int64
	// A goroutine for each item would grow its stack anew each time.
	work := func() {
		for next := int(taken.Add(1)); next <= len(items) && ctx.Err() == nil; next = int(taken.Add(1)) {
			do(items[next-1])
		}
	}
	var helpers sync.WaitGroup
	for range min(width, len(items)) - 1 {
		helpers.Go(work)
	}
	work()
	helpers.Wait()
}
