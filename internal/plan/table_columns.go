package plan

import (
	"maps"
	"slices"
	"strings"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/checks"
	"terraform-provider-metastore/internal/problem"
)

// columnIntent returns what renamed_columns, or the statements of SQL files, say of a change of columns.
func (t Table) columnIntent() catalog.ColumnIntent {
	intent, renamed := t.StatedIntent, Entries(t.RenamedColumns)
	for _, from := range slices.Sorted(maps.Keys(renamed)) {
		intent.Renames = append(slices.Clip(intent.Renames), catalog.ColumnRename{From: from, To: renamed[from]})
	}
	return intent
}

func (t Table) checkRenamedColumns(ps *problem.List) {
	for _, from := range slices.Sorted(maps.Keys(t.RenamedColumns.Content)) {
		to := t.RenamedColumns.Content[from]
		if strings.TrimSpace(from) == "" || to.IsSet() && strings.TrimSpace(to.Content) == "" {
			checks.MissingValue.Errorf(ps, problem.Path{"renamed_columns", problem.MapKey(from)}, "Empty value",
				"An entry of renamed_columns needs a column's old name and its new name.")
		}
	}
}
