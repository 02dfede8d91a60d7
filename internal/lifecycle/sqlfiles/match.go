package sqlfiles

import (
	"context"
	"errors"
	"slices"
	"strings"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/checks"
	"terraform-provider-metastore/internal/ddl"
	"terraform-provider-metastore/internal/lifecycle"
	"terraform-provider-metastore/internal/plan"
	"terraform-provider-metastore/internal/problem"
	"terraform-provider-metastore/internal/remedy"
	"terraform-provider-metastore/internal/store"
	"terraform-provider-metastore/internal/writer"
)

// A statementMatcher tells whether a stored object matches a statement. It does if, had the statement made
// it, a refresh would find no drift.
type statementMatcher map[ddl.Kind]objectKind

// newMatcher works in a session of its own, since its refreshes are no part of the run.
func newMatcher(s *lifecycle.Session) statementMatcher {
	return kindsOf(s.Apart(), nil)
}

// match returns the stored object without its parts, nil if there is none, or an error if it differs.
func (kinds statementMatcher) match(ctx context.Context, client *writer.Writer, declared *ddl.Object) (_ *heldObject, ps problem.List) {
	id := declared.ID()
	if key := ddl.KeyOf(id); key.Table != "" {
		stored, err := client.Table(ctx, key.Database, key.Table)
		if errors.Is(err, store.ErrNotFound) || ps.Failed("read "+id, err) {
			return nil, ps
		}
		if kind, plain := kindOfStored(stored); !plain {
			return nil, otherKind(id, string(kind)+" that only its engine can maintain")
		} else if kind != declared.Kind {
			return nil, otherKind(id, string(kind))
		}
	}
	kind, bare := kinds[declared.Kind], withoutParts(declared)
	found, ps := kind.refresh(ctx, heldObject{Value: bare, Memory: lifecycle.Memory{Owned: kind.owns(bare, plan.OwnedFromTheStart())}})
	if found == nil || ps.HasError() {
		return nil, ps
	}
	if stored, written := statementOf(found.Value), statementOf(bare); stored != written {
		checks.AlreadyExists.Errorf(&ps, nil, differsSummary, "%s exists, and %s.", id, difference(stored, written)).
			Advise(remedy.ImportDatabases)
		return nil, ps
	}
	return found, ps
}

const differsSummary = "An object exists and differs"

// difference names the lines that only one of two statements has.
func difference(stored, written string) string {
	linesOf := func(statement string) (lines []string) {
		for line := range strings.Lines(statement) {
			lines = append(lines, strings.Trim(line, " ,;\n"))
		}
		return lines
	}
	only := func(a, b string) string {
		others := linesOf(b)
		return catalog.Sample(slices.DeleteFunc(linesOf(a), func(line string) bool { return slices.Contains(others, line) }))
	}
	switch theirs, ours := only(stored, written), only(written, stored); {
	case theirs != "" && ours != "":
		return "has " + theirs + " where the files have " + ours
	case theirs != "":
		return "also has " + theirs
	case ours != "":
		return "lacks " + ours
	}
	return "has its parts in another order"
}

func otherKind(id, kind string) (ps problem.List) {
	checks.ObjectKind.Errorf(&ps, nil, "An object of another kind has the name",
		"The metastore has %s as a %s, which this resource does not manage. Drop or rename that object, or choose another name.", id, kind)
	return ps
}
