package lifecycle

import (
	"context"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/checks"
	"terraform-provider-metastore/internal/engines"
	"terraform-provider-metastore/internal/lake"
	"terraform-provider-metastore/internal/plan"
	"terraform-provider-metastore/internal/problem"
)

var atTable = problem.Path{"table"}

// ReadFiles answers the data source metastore_files.
func (s *Session) ReadFiles(ctx context.Context, asked plan.Files) (_ plan.Files, ps problem.List) {
	if s.files.Unresolved {
		checks.FilesUnreadable.Errorf(&ps, nil, "Cannot read the files yet",
			"The provider's settings are not known until apply. "+
				"Give this data source a depends_on that names the resources from which those settings come.")
		return asked, ps
	}
	checker := lake.Checker{Files: s.files.Store, Engines: s.engines}
	if s.engines.Set() == engines.None { // The setting is not known yet, and a data source is not read again.
		checker.Engines = engines.Listed{}
	}
	if asked.Location.IsSet() {
		inferred, ps := checker.Infer(ctx, asked.Location.Content)
		return withInferred(asked, inferred), WithDestroyAdvice(ps)
	}

	conn, ok := s.Connect(ctx, &ps)
	if !ok {
		return asked, ps
	}
	key := catalog.TableKey(asked.Database.Content, asked.Table.Content)
	stored, err := conn.Table(ctx, key.Database, key.Table)
	if ps.Failed("read table "+key.String(), err) || ps.Add(stored.CheckKind(false)) {
		return asked, ps
	}
	declared := stored.AsDeclared()
	if !lake.Checkable(declared) {
		checks.FilesNotChecked.Warnf(&ps, atTable, "Files not checked",
			"The files of %s were not checked, so mismatches is empty. "+
				"The provider checks only a table that consists of the files in its directories, in a format that the provider knows.", key)
	}
	// A table may be empty, or have all its partitions elsewhere. What else Infer finds is about another table than this.
	inferred, found := checker.Infer(ctx, declared.Location)
	mismatches, failures := mismatchesIn(checkStored(ctx, checker, conn.Writer, stored, declared))
	ps.Add(failures)
	if len(failures) == 0 {
		ps.Add(found.Of(checks.FilesUnreadable).AsWarnings())
	}
	asked.Location, asked.Mismatches = plan.OptionalText(declared.Redacted().Location), plan.TextList(mismatches)
	return withInferred(asked, inferred), WithDestroyAdvice(ps)
}

// mismatchesIn tells what a check found from what kept it from looking.
func mismatchesIn(findings problem.List) (mismatches []string, failures problem.List) {
	for _, p := range findings {
		if p.Check == checks.FilesNotChecked || p.Check == checks.FilesUnreadable || len(p.Path) == 0 {
			p.Path = atTable
			failures = append(failures, p)
		} else {
			mismatches = append(mismatches, p.Path.String()+": "+p.Explanation(problem.Remedy.InAttributes))
		}
	}
	return mismatches, failures
}

func withInferred(f plan.Files, inferred lake.Inferred) plan.Files {
	f.Format, f.Columns, f.PartitionKeys = plan.OptionalText(inferred.Format), plan.ColumnsOf(inferred.Columns), plan.ColumnsOf(inferred.PartitionKeys)
	f.Parameters, f.Sampled = plan.TextMap(inferred.Parameters), plan.TextList(inferred.Sampled)
	return f
}
