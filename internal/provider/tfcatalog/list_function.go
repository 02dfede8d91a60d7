package tfcatalog

import (
	"context"
	"errors"
	"iter"

	"github.com/hashicorp/terraform-plugin-framework/list"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/plan"
	"terraform-provider-metastore/internal/provider/managed"
	"terraform-provider-metastore/internal/provider/report"
	"terraform-provider-metastore/internal/store"
)

// NewFunctionList returns the list of metastore_function.
func NewFunctionList() list.ListResource { return &catalogList{kind: "function"} }

func findFunctions(ctx context.Context, q query) iter.Seq[managed.Attributes] {
	return func(yield func(managed.Attributes) bool) {
		for _, database := range q.databasesToSearch(ctx) {
			names, err := q.FunctionNames(ctx, database)
			if err == nil && len(names) == 0 {
				_, err = q.Database(ctx, database) // The server lists nothing for a database that it does not have.
			}
			if report.Failure(q.diags, "list the functions of "+database, err) || q.diags.HasError() {
				return
			}
			for _, name := range q.matching(names) {
				if catalog.FunctionKey(database, name).IsTrinoRoutine() {
					continue
				}
				stored, err := q.Function(ctx, database, name)
				if !errors.Is(err, store.ErrNotFound) && report.Failure(q.diags, "read function "+database+"."+name, err) {
					return
				}
				imported, warnings := plan.ImportFunction(stored)
				if err == nil {
					err = imported.Validate().Err()
				}
				if err != nil {
					q.leaveOut(database+"."+name, err)
					continue
				}
				report.Problems(q.diags, warnings)
				if !yield(imported.AsConfiguration()) {
					return
				}
			}
		}
	}
}
