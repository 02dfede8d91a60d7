package lake

import (
	"context"
	"slices"
	"strings"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/checks"
	"terraform-provider-metastore/internal/engines"
	"terraform-provider-metastore/internal/fileschema"
	"terraform-provider-metastore/internal/problem"
	"terraform-provider-metastore/internal/remedy"
	"terraform-provider-metastore/internal/storage"
)

// commitLogs are the directories by which a table format shows itself.
var commitLogs = []struct{ directory, format string }{{"_delta_log", "Delta"}, {".hoodie", "Hudi"}}

// loggedFormat returns the table format whose log is in a directory, or "".
func loggedFormat(ctx context.Context, files storage.Reader, f *folder) (string, error) {
	for _, log := range commitLogs {
		found := slices.Contains(f.folders, log.directory)
		if !found && f.cutShort {
			var err error
			if found, err = storage.DirectoryExists(ctx, files, storage.Join(f.location, log.directory)); err != nil {
				return "", err
			}
		}
		if found {
			return log.format, nil
		}
	}
	return "", nil
}

func notAPlainTable(location, tableFormat string) (ps problem.List) {
	checks.NotAPlainTable.Errorf(&ps, atLocation, "Not a plain table",
		"%s holds a table in %s. Its directories also keep files that are no longer part of it, "+
			"so a plain table over those directories returns wrong rows in every engine. "+
			"Register the table with an engine that knows %[2]s, or choose another location.", location, tableFormat)
	return ps
}

// checkStuck warns of a location that holds data, but no directory for one of the keys.
func checkStuck(level []*folder, keys []key) problem.List {
	var ps problem.List
	for _, f := range level {
		names := f.visibleFolders()
		for _, file := range f.files {
			names = append(names, file.Name)
		}
		if depth := len(f.keys); len(names) > 0 {
			checks.FileDirectories.Warnf(&ps, problem.Path{"partition_keys", depth}, "Directories do not match the partition keys",
				"%s has no directory named %s=<%s>, so nothing in it can be found as a partition. It holds %s.",
				f.location, strings.ToLower(keys[depth].name), keys[depth].declared, Examples(names, len(names))).Advise(remedy.ListPartitions)
			break
		}
	}
	return ps
}

// checkDoubledSlashes warns that a location on S3 which has nothing may have been meant for other keys.
func checkDoubledSlashes(root *folder) (ps problem.List) {
	if root != nil && root.missing && catalog.IsAmbiguousOnS3(root.location) {
		checks.FileDirectories.Warnf(&ps, atLocation, "A doubled slash is left out",
			"A metastore, and so every engine, takes %s for %s, where there is nothing yet. "+
				"If files lie under the keys with the doubled slash, copy them to the location with single slashes.",
			root.location, catalog.CanonicalLocation(root.location))
	}
	return ps
}

// checkUnregistered warns that a new table does not get the partitions whose directories have files.
func checkUnregistered(found exploration) (ps problem.List) {
	var names []string
	for _, f := range found.leaves {
		if len(f.keys) > 0 && len(f.files) > 0 {
			names = append(names, strings.TrimPrefix(f.location, storage.Join(found.root.location, "")))
		}
	}
	if len(names) > 0 {
		checks.UnregisteredPartitions.Warnf(&ps, problem.Path{"partition_keys"}, "Partition directories need registering",
			"%s has directories of partitions, such as %s. A new table has no partitions, so it returns none of their rows until they are registered.",
			found.root.location, Examples(Spread(names, 2), min(len(names), 2))).Advise(remedy.RegisterPartitions)
	}
	return ps
}

// checkMissing refuses to move a table without partitions to where there is no directory. Only a create makes one.
func (c Checker) checkMissing(ctx context.Context, table catalog.Table, from string) (ps problem.List) {
	failing := c.Engines.Among(engines.Measured)
	if failing == engines.None || len(table.PartitionKeys) > 0 {
		return nil
	}
	// A local path is on this machine only if the table's present one is found here.
	if catalog.LocationScheme(table.Location) == "file" {
		if catalog.LocationScheme(from) != "file" {
			return nil
		}
		if isHere, _ := storage.DirectoryExists(ctx, c.Files, from); !isHere {
			return nil
		}
	}
	checks.LocationMissing.Errorf(&ps, atLocation, "The new location does not exist",
		"There is no directory at %s, and the metastore creates none for a change of location, so queries of the table fail in %s. "+
			"Check the location, and create the directory or copy the files there first.", table.Location, failing)
	return ps
}

// checkSubdirectories looks for data beneath the directories whose files are read.
func (c Checker) checkSubdirectories(ctx context.Context, table catalog.Table, folders []*folder) (ps problem.List, err error) {
	i := slices.IndexFunc(folders, func(f *folder) bool { return len(f.visibleFolders()) > 0 })
	// Athena reads subdirectories.
	concerned := c.Engines.Among(engines.All &^ engines.Athena)
	if i < 0 || concerned == engines.None || table.Skew != nil && table.Skew.StoredAsDirectories {
		return nil, nil
	}
	parent, names := folders[i], folders[i].visibleFolders()
	if filled, err := c.holdsFiles(ctx, parent); err != nil || !filled {
		return nil, err
	}
	at, fix := atLocation, "Name the directory that holds the files, or make each subdirectory a partition."
	keyName, _, isPair := splitDirectory(names[0])
	if isPair {
		at, fix = problem.Path{"partition_keys"}, "Add "+keyName+" to the partition keys."
	}
	effect := "The files in a subdirectory are not read"
	// Beside files that are read, a subdirectory may be an old copy.
	isCertain := len(parent.files) == 0
	ownReader := hasSparksOwnReader(fileschema.Format(table.Storage.Format()))
	if failing := c.Engines.Among(engines.Spark); failing != engines.None && (!ownReader || isPair && isCertain && len(table.PartitionKeys) == 0) {
		effect, concerned, isCertain = "A subdirectory fails the query", failing, true
	}
	checks.FileSubdirectory.Errorf(&ps, at, "Files in a subdirectory",
		"%s holds %s. %s in %s, with default settings. %s", parent.location, Examples(names, len(names)), effect, concerned, fix).Warning = !isCertain
	return ps, nil
}

// holdsFiles follows a few of a directory's subdirectories down, until it finds a data file.
func (c Checker) holdsFiles(ctx context.Context, parent *folder) (bool, error) {
	level := []*folder{parent}
	for range maxKeys {
		var children []*folder
		for _, f := range level {
			for _, name := range f.visibleFolders() {
				children = append(children, &folder{location: storage.Join(f.location, name)})
			}
		}
		level = Spread(children, SampledDirectories)
		if err := listAll(ctx, c.Files, level); err != nil || len(level) == 0 {
			return false, err
		}
		if slices.ContainsFunc(level, (*folder).hasFiles) {
			return true, nil
		}
	}
	return false, nil
}
