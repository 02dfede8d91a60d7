package lake

import (
	"context"
	"regexp"
	"slices"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/checks"
	"terraform-provider-metastore/internal/engines"
	"terraform-provider-metastore/internal/problem"
	"terraform-provider-metastore/internal/remedy"
	"terraform-provider-metastore/internal/storage"
)

// checkProjected is [Checker.Check] for a table whose partitions some engines project. It samples the directories that those read,
// and returns whether they hold files.
func (c Checker) checkProjected(ctx context.Context, table catalog.Table) (hasFiles bool, ps problem.List) {
	layout, readable := table.Projection().Layout()
	if !readable || !Checkable(table) {
		return false, nil
	}
	root, levels := &folder{location: layout.Root(table.Location)}, layout.Levels()
	if root.location == "" || levels == nil {
		return false, nil
	}
	if err := root.list(ctx, c.Files); err != nil {
		return false, StorageProblems(err)
	}
	if tableFormat, err := loggedFormat(ctx, c.Files, root); err != nil {
		return false, StorageProblems(err)
	} else if tableFormat != "" {
		ps = notAPlainTable(root.location, tableFormat)
	}
	level := []*folder{root}
	for _, pattern := range levels {
		children := matching(level, pattern)
		if i := slices.IndexFunc(level, func(f *folder) bool { return len(f.visibleFolders()) > 0 }); i >= 0 && len(children) == 0 {
			names := level[i].visibleFolders()
			checks.FileDirectories.Warnf(&ps, problem.Path{"parameters"}, "Directories do not match the projection",
				"%s holds %s. The table's projection never names such a directory, so the rows there are not read in %s. "+
					"Check the template, and each key's format, digits or values.", level[i].location, Examples(names, len(names)), table.Projecting(c.Engines))
			return false, ps
		}
		level = Spread(children, SampledDirectories)
		if err := listAll(ctx, c.Files, level); err != nil {
			return false, StorageProblems(err)
		}
	}
	return slices.ContainsFunc(level, (*folder).hasFiles), append(ps, c.checkFolders(ctx, table, level)...)
}

func matching(level []*folder, pattern *regexp.Regexp) (children []*folder) {
	for _, parent := range level {
		for _, name := range parent.folders {
			if pattern.MatchString(name) {
				children = append(children, &folder{location: storage.Join(parent.location, name)})
			}
		}
	}
	return children
}

// checkNewProjected also warns that the engines which do not project find no partitions in a new table.
func (c Checker) checkNewProjected(ctx context.Context, table catalog.Table) problem.List {
	hasFiles, ps := c.checkProjected(ctx, table)
	if others := c.Engines.Set() &^ table.Projecting(c.Engines); hasFiles && others != engines.None {
		checks.UnregisteredPartitions.Warnf(&ps, problem.Path{"partition_keys"}, "Projected partitions need registering too",
			"The table's partitions have files, but projection has no effect in %s, "+
				"where a new table returns no rows until its partitions are registered.", others).
			Advise(remedy.RegisterPartitions).Offer(remedy.UnlistEngines)
	}
	return ps
}
