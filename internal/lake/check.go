package lake

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/checks"
	"terraform-provider-metastore/internal/fileschema"
	"terraform-provider-metastore/internal/problem"
	"terraform-provider-metastore/internal/remedy"
	"terraform-provider-metastore/internal/storage"
)

var atLocation = problem.Path{"location"}

// The summaries of the problems that say nothing of how the files fit.
const (
	notChecked = "Files not checked"
	unreadable = "Cannot read the files"
)

// Check samples the files at a table's location, from old and new partitions, and returns what
// Spark would get wrong in reading them as declared. The paths are those of metastore_table.
// A location that holds nothing yet has no problem. A table that [Checkable] refuses is not looked at.
func Check(ctx context.Context, files storage.Reader, table catalog.Table) problem.List {
	if !Checkable(table) || table.Location == "" {
		return nil
	}
	keys := keysOf(table)
	found, err := explore(ctx, files, table.Location, func(level []*folder) (key, bool) {
		if depth := len(level[0].keys); depth < len(keys) {
			return keys[depth], true
		}
		return key{}, false
	})
	if err != nil {
		return storageProblems(err)
	}
	return append(checkStuck(found.stuck, keys), checkFolders(ctx, files, table, found.leaves)...)
}

// CheckDirectories is [Check] for the locations of registered partitions, oldest first, wherever
// they lie. It lists [SampledDirectories] of them, which [Spread] can choose beforehand.
func CheckDirectories(ctx context.Context, files storage.Reader, table catalog.Table, locations []string) problem.List {
	if !Checkable(table) {
		return nil
	}
	var folders []*folder
	for _, location := range Spread(locations, SampledDirectories) {
		folders = append(folders, &folder{location: location})
	}
	if err := listAll(ctx, files, folders); err != nil {
		return storageProblems(err)
	}
	return checkFolders(ctx, files, table, folders)
}

// Checkable reports whether a table's rows are simply the files in its directories, in a known
// format. Those of Iceberg, Delta, Hudi and Hive's transactions are not.
func Checkable(table catalog.Table) bool {
	// Spark's other providers do not read through the classes that the table names.
	provider := strings.ToLower(table.Parameters[catalog.SparkProviderParameter])
	transactional := strings.EqualFold(table.Parameters["transactional"], "true") || strings.EqualFold(table.Parameters["TRANSACTIONAL"], "true")
	return !table.IsView() && !catalog.Stored(table).EngineOwnsColumns() && !transactional && table.Storage.Format() != "" &&
		slices.Contains([]string{"", "hive", "parquet", "orc"}, provider)
}

func storageProblems(err error) problem.List {
	var ps problem.List
	// Spark can read a single file, and the same apply may make the bucket.
	if errors.Is(err, storage.ErrUnsupported) || errors.Is(err, storage.ErrNotDirectory) || errors.Is(err, storage.ErrNoBucket) {
		checks.FilesNotChecked.Warnf(&ps, atLocation, notChecked, "The table was not compared with its files: %v.", err)
	} else {
		checks.FilesUnreadable.Errorf(&ps, atLocation, unreadable, "The provider failed in %v.", err)
	}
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

func (f *folder) visibleFolders() []string {
	return slices.DeleteFunc(slices.Clone(f.folders), isHidden)
}

func checkFolders(ctx context.Context, files storage.Reader, table catalog.Table, folders []*folder) problem.List {
	format := fileschema.Format(table.Storage.Format())
	// Spark's own readers pass over a file that is being copied. Hive's, which it uses for the other formats, do not.
	samples, err := takeSamples(ctx, files, folders, format != fileschema.Parquet && format != fileschema.ORC)
	if err != nil {
		return storageProblems(err)
	}
	ps, err := checkSubdirectories(ctx, files, table, folders)
	if err != nil {
		return storageProblems(err)
	}
	ps = append(ps, checkFormat(format, samples)...)
	samples = slices.DeleteFunc(samples, func(s *sample) bool { return s.fault != nil || s.schema.Format != format })
	if len(samples) == 0 {
		return ps
	}
	declaration, err := declarationOf(ctx, files, table)
	if err != nil {
		checks.FilesNotChecked.Warnf(&ps, problem.Path{"parameters"}, notChecked,
			"The table's Avro schema was not compared with its files: %v.", err)
		return ps
	}
	return append(ps, checkColumns(declaration, samples)...)
}

// checkSubdirectories looks for data beneath the directories whose files are read.
func checkSubdirectories(ctx context.Context, files storage.Reader, table catalog.Table, folders []*folder) (problem.List, error) {
	var ps problem.List
	i := slices.IndexFunc(folders, func(f *folder) bool { return len(f.visibleFolders()) > 0 })
	if i < 0 || table.Skew != nil && table.Skew.StoredAsDirectories {
		return nil, nil
	}
	parent, names := folders[i], folders[i].visibleFolders()
	if keyName, _, isPair := splitDirectory(names[0]); isPair {
		checks.FileDirectories.Warnf(&ps, problem.Path{"partition_keys"}, "Directories do not match the partition keys",
			"%s holds %s, but %q is not the table's next partition key. Add it, or engines may not read those files.",
			parent.location, Examples(names, len(names)), keyName)
		return ps, nil
	}
	child := &folder{location: storage.Join(parent.location, names[0])}
	if err := child.list(ctx, files); err != nil || len(child.files)+len(child.visibleFolders()) == 0 {
		return nil, err
	}
	effect := "throws on"
	if format := table.Storage.Format(); format == string(fileschema.Parquet) || format == string(fileschema.ORC) {
		effect = "does not read"
	}
	found := checks.FileSubdirectory.Errorf(&ps, atLocation, "Files in a subdirectory",
		"%s holds %s, and by default Spark %s a subdirectory. Name the directory that holds the files, or make each a partition.",
		parent.location, Examples(names, len(names)), effect)
	// It is certain only if the data is there and nowhere else. Text is often laid out so, for readers that are told to recurse.
	found.Warning = len(child.files) == 0 || fileschema.Format(table.Storage.Format()).Title() == "" ||
		slices.ContainsFunc(folders, func(f *folder) bool { return len(f.files) > 0 })
	return ps, nil
}

// checkFormat reports the first file of each kind that does not belong in a table of this format.
func checkFormat(format fileschema.Format, samples []*sample) problem.List {
	var ps problem.List
	described := format.Title() != ""
	anyFits := slices.ContainsFunc(samples, func(s *sample) bool { return s.schema.Format == format || !described && s.fault != nil })
	at, fix := problem.Path{"format"}, "Set the format that the files have."
	if anyFits {
		at, fix = atLocation, `Move the file away, or begin its name with "_".`
	}
	for _, s := range samples {
		var found problem.List
		switch {
		case s.fault == nil && s.schema.Format != format && len(s.schema.Columns) > 0:
			effect := "returns garbage from it, with no error"
			if described {
				effect = "throws on it"
			}
			cause := fmt.Sprintf("%s is in %s, but the table's format is %s, so Spark %s.", s.location, s.schema.Format.Title(), format, effect)
			if anyFits {
				checks.FileFormat.Errorf(&found, at, "Files of another format", "%s %s", cause, fix)
			} else {
				checks.FileFormat.Errorf(&found, at, "Files of another format",
					"%s", cause).Advise(remedy.UseFormat{Format: string(s.schema.Format)})
			}
		case !described, s.fault == nil:
		case s.schema.Format != format:
			checks.FileFormat.Errorf(&found, at, "Files of another format",
				"%s is not in %s, so Spark throws on it. %s", s.location, format.Title(), fix)
		case errors.Is(s.fault, fileschema.ErrDamaged) && s.mayBeOpen():
			checks.FilesNotChecked.Warnf(&found, atLocation, notChecked,
				"%s is %v. It changed within the last hour, so a job may still be writing it.", s.location, s.fault)
		case errors.Is(s.fault, fileschema.ErrDamaged):
			checks.FileDamaged.Errorf(&found, atLocation, "Damaged file",
				"%s is %v. Spark throws on it. Write it again, or move it away.", s.location, s.fault)
		default:
			checks.FilesNotChecked.Warnf(&found, atLocation, notChecked, "%s was not checked, since %v.", s.location, s.fault)
		}
		if len(found) > 0 && len(ps.Of(found[0].Check)) == 0 {
			ps = append(ps, found...)
		}
	}
	return ps
}
