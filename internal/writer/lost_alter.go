package writer

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-log/tflog"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/checks"
	"terraform-provider-metastore/internal/problem"
	"terraform-provider-metastore/internal/store"
	"terraform-provider-metastore/internal/textcheck"
)

// An alter replaces a table whole, and so undoes one that another client made after the table was read. Compare-and-set
// prevents that only where the other client changes the compared parameter, which Trino does not. A server's log of
// alters shows it afterwards.

// An alterWatch belongs to one update of a table. The zero value watches nothing.
type alterWatch struct {
	log      store.AlterLog
	position int64
	// written is the table as it was last sent, or nil.
	written *catalog.StoredTable
}

// watchAlters is called before the table is read, so that no call comes between that and the write.
func (w *Writer) watchAlters(ctx context.Context) (watch alterWatch) {
	if log, offered := w.store.(store.AlterLog); offered {
		if position, readable := log.LogEnd(ctx); readable {
			watch.log, watch.position = log, position
		}
	}
	return watch
}

// lostAlter fails if the log proves that the write undid another client's. A log that cannot be read proves nothing.
func (watch alterWatch) lostAlter(ctx context.Context, change catalog.TableChange) error {
	if watch.log == nil || watch.written == nil {
		return nil
	}
	alters, err := watch.log.AltersAfter(ctx, watch.position, change.Before.Key())
	if err != nil {
		tflog.Warn(ctx, "Cannot tell whether the update undid another client's: "+textcheck.RedactMessage(err.Error()))
	}
	ours := slices.IndexFunc(alters, func(a store.Alter) bool { return len(lasting(a.After).Differences(lasting(*watch.written))) == 0 })
	if ours < 1 { // No other alter came first.
		return nil
	}
	meant, got := lasting(change.Apply(alters[ours].Before)), lasting(alters[ours].After)
	lost := meant.Differences(got)
	if len(lost) == 0 {
		return nil
	}
	var ps problem.List
	checks.LostAlter.Errorf(&ps, nil, "Another client's change was overwritten",
		"The update of %s was made. But another client altered the table in the same moment, "+
			"and the update undid that client's change to: %s.%s Make the other client's change again. "+
			"Event %d of the metastore's notification log has the table as the other client left it.",
		got.ID(), strings.Join(lost, ", "), lostColumns(meant, got), alters[ours-1].Position)
	return &UnconfirmedError{Err: ps.Err()} // The state must follow a rename all the same.
}

// lasting returns a table without the parameters that engines keep rewriting.
func lasting(t catalog.StoredTable) catalog.StoredTable {
	t.Parameters = maps.Clone(t.Parameters)
	maps.DeleteFunc(t.Parameters, func(key, _ string) bool { return catalog.IsVolatileParameter(key) })
	return t
}

func lostColumns(meant, got catalog.StoredTable) string {
	var lost []string
	for _, column := range meant.Columns {
		if !slices.ContainsFunc(got.Columns, column.SameShape) {
			lost = append(lost, column.Name+" "+column.Type)
		}
	}
	if lost == nil {
		return ""
	}
	return " The table no longer has " + catalog.Sample(lost) + "."
}
