package sqlfiles

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

	"terraform-provider-metastore/internal/ddl"
	"terraform-provider-metastore/internal/problem"
	"terraform-provider-metastore/internal/run"
)

// A reporter gathers what is found about the objects, from any goroutine. It makes one problem
// of all with the same summary, since Terraform would print a block for each error and hide all warnings but one.
type reporter struct {
	mu     sync.Mutex
	lines  []reportLine
	others problem.List
	errors bool
}

type reportLine struct {
	problem.Problem
	at ddl.Position
}

// inLakeTerms rewrites the advice that checks give to an object's own resource.
var inLakeTerms = strings.NewReplacer(
	"apply force_destroy = true first", "list it in force_destroy (and apply that, before a destroy)",
	"set force_destroy = true", "list it in force_destroy",
	"set allow_unsafe_column_changes", "list the table in allow_unsafe_column_changes",
	"Write type = ", "Give it the type ",
	"Write format = ", "Give it the format ",
	"to keep it, use a removed block", "to keep it, list it in forget",
	"stop managing the database with a removed block", "list the database in forget",
	"Remove that too, or have it refer to the name of the metastore_database that it belongs in", "Remove that too, or list the database in forget "+
		"in the metastore_ddl that drops it (and apply that, before the resource itself is removed)",
	" "+run.MovedAdvice, "\n"+run.MovedAdvice,
)

// about adds problems at their places in the statements of o, which may be nil, and reports whether one is an error.
func (r *reporter) about(o *ddl.Object, ps problem.List) bool {
	for _, p := range ps {
		var at ddl.Position
		if o != nil {
			at = o.Position(p.Path)
		}
		r.at(at, p)
	}
	return ps.HasError()
}

// at adds problems at one place, which may be none.
func (r *reporter) at(position ddl.Position, ps ...problem.Problem) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, p := range ps {
		p.Detail = inLakeTerms.Replace(p.Detail)
		r.lines = append(r.lines, reportLine{p, position})
		r.errors = r.errors || !p.Warning
	}
}

// inFiles adds what the reader of SQL has found, and reports whether any of it is an error.
func (r *reporter) inFiles(findings ddl.Findings) bool {
	for _, f := range findings {
		p := problem.Problem{Summary: "Invalid SQL", Detail: f.Message, Warning: f.Warning}
		switch {
		case f.Unsupported && f.Warning:
			p.Summary = "Skipped statements"
		case f.Unsupported:
			p.Summary, p.Detail = "Statements that need an engine", p.Detail+"\nTo pass over such statements with a warning, set skip_unsupported."
		case f.Warning:
			p.Summary = "Doubtful SQL"
		}
		r.at(f.Position, p)
	}
	return findings.Err() != nil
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

func (r *reporter) problems() problem.List {
	slices.SortFunc(r.lines, func(a, b reportLine) int {
		return cmp.Or(strings.Compare(a.Summary, b.Summary), strings.Compare(a.at.File, b.at.File),
			a.at.Line-b.at.Line, a.at.Column-b.at.Column, strings.Compare(a.Detail, b.Detail))
	})
	lines := slices.CompactFunc(r.lines, func(a, b reportLine) bool { return a.at == b.at && a.Detail == b.Detail })
	ps := r.others
	for _, warning := range []bool{false, true} {
		rest := slices.DeleteFunc(slices.Clone(lines), func(line reportLine) bool { return line.Warning != warning })
		for len(rest) > 0 {
			end := 1
			for end < len(rest) && rest[end].Summary == rest[0].Summary {
				end++
			}
			ps, rest = append(ps, merged(rest[:end])), rest[end:]
		}
	}
	return ps
}

// merged gives the advice that follows a problem's first line only once, unless it differs.
func merged(lines []reportLine) problem.Problem {
	const mostErrors, mostWarnings = 1000, 50
	most := mostErrors
	if lines[0].Warning {
		most = mostWarnings
	}
	var paragraphs []string
	shown := lines[:min(len(lines), most)]
	for i, line := range shown {
		finding, advice, _ := strings.Cut(line.Detail, "\n")
		if line.at.File != "" {
			finding = line.at.String() + ": " + finding
		}
		paragraphs = append(paragraphs, finding)
		if advice != "" && (i+1 == len(shown) || !strings.HasSuffix(shown[i+1].Detail, "\n"+advice)) {
			paragraphs = append(paragraphs, strings.TrimLeft(advice, "\n"))
		}
	}
	if len(lines) > most {
		paragraphs = append(paragraphs, fmt.Sprintf("There are %d more.", len(lines)-most))
	}
	return problem.Problem{Summary: lines[0].Summary, Detail: strings.Join(paragraphs, "\n\n"), Warning: lines[0].Warning}
}

// inParallel calls do for each item, that many at a time, and for no further item once ctx has ended.
func inParallel[T any](ctx context.Context, width int, items []T, do func(T)) {
	var workers errgroup.Group
	workers.SetLimit(width)
	for _, item := range items {
		if ctx.Err() != nil {
			break
		}
		workers.Go(func() error {
			do(item)
			return nil
		})
	}
	_ = workers.Wait() // None fails.
}
