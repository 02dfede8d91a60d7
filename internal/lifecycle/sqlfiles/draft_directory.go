package sqlfiles

import (
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	"terraform-provider-metastore/internal/checks"
	"terraform-provider-metastore/internal/ddl"
	"terraform-provider-metastore/internal/lineage"
	"terraform-provider-metastore/internal/plan"
	"terraform-provider-metastore/internal/problem"
)

// A new table is created under its last name, but must not get that name's directory: its files would outlast
// it there, and a later table of the name would read them, which it does not when an engine runs the statements.

func getsDefaultDirectory(o *ddl.Object) bool {
	return o.Life() != nil && o.Kind != ddl.View && *o.Location() == ""
}

// directoryOf returns the name of a new table's default directory, or "" for the table's own.
//
// That is its first name, as in an engine. If other tables begin under that too, or it is of another database,
// the table gets a directory that is no table's by default.
func (d *draft) directoryOf(step *objectStep) string {
	life, history := step.declared.Life(), &d.sql.History
	if !getsDefaultDirectory(step.declared) || life.Names()[0] == step.id {
		return ""
	}
	first := life.Names()[0]
	key := ddl.KeyOf(first)
	if key.Parent() == step.key().Parent() && !d.sharesFirstDirectory(life) {
		return key.Table
	}
	return fmt.Sprintf("%s-%s-%d", key.Database, key.Table, slices.Index(history.Holders(first), life)+1)
}

// sharesFirstDirectory reports whether another table begins under the first name of a life, and without a location.
func (d *draft) sharesFirstDirectory(life *lineage.Life) bool {
	first, history := life.Names()[0], &d.sql.History
	return slices.ContainsFunc(history.Holders(first), func(other *lineage.Life) bool {
		return other != life && other.Names()[0] == first && history.HadDefaultLocation(other)
	})
}

// checkDirectoryOfDisplaced is for a table that lies in the directory of its last name all the same, as one of an earlier
// release may. The check of directories takes it for its successor, since they have one name.
func (d *draft) checkDirectoryOfDisplaced(ctx context.Context, step *objectStep) (ps problem.List) {
	ended, isNew := d.ends[step.displaced], step.held == nil || step.action == plan.Replace
	if !isNew || ended == nil || ended.Names()[0] == step.id || !d.sql.History.HadDefaultLocation(ended) ||
		!getsDefaultDirectory(step.declared) || step.directory != "" {
		return nil
	}
	if location := d.locationReader(ctx)(step.displaced); strings.EqualFold(path.Base(location), step.key().Table) {
		checks.SharedDirectory.Errorf(&ps, nil, "A new table would get the files of a dropped table",
			"%s has no location, so it would get %s. That directory has the files of a dropped table, which was first named %s. "+
				"Give %[1]s a location.",
			step.id, location, ended.Names()[0])
	}
	return ps
}
