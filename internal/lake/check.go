package lake

import (
	"context"
	"errors"
	"fmt"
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

var atLocation = problem.Path{"location"}

// The summaries of the problems that say nothing of how the files fit.
const (
	notChecked = "Files not checked"
	unreadable = "Cannot read the files"
)

// A Checker holds tables against their files. The paths of its findings are those of metastore_table.
// It does not look at a table that [Checkable] refuses.
type Checker struct {
	Files   storage.Reader
	Engines engines.Listed
	// AllowUnsafe makes warnings of the columns that only some engines misread, or of which only some values suffer.
	AllowUnsafe bool
	// OwnFormats has the canonical locations of the partitions that are not read in the table's format.
	OwnFormats map[string]bool
}

// Check samples the files at a table's location, from old and new partitions, and returns what
// the engines would get wrong in reading them as declared. A location that holds nothing yet has no problem.
func (c Checker) Check(ctx context.Context, table catalog.Table) problem.List {
	_, ps := c.checkLocation(ctx, table)
	return ps
}

// CheckNew is [Checker.Check] for a table that is about to be created.
func (c Checker) CheckNew(ctx context.Context, table catalog.Table) problem.List {
	if table.Projecting(c.Engines) != engines.None {
		return c.checkNewProjected(ctx, table)
	}
	found, ps := c.checkLocation(ctx, table)
	return slices.Concat(ps, checkUnregistered(found), checkDoubledSlashes(found.root))
}

// CheckMoved is [Checker.Check] for a table that comes from another location.
func (c Checker) CheckMoved(ctx context.Context, table catalog.Table, from string) problem.List {
	found, ps := c.checkLocation(ctx, table)
	if found.root != nil && found.root.missing {
		return append(c.checkMissing(ctx, table, from), checkDoubledSlashes(found.root)...)
	}
	return ps
}

// checkLocation returns an empty exploration if it has not explored the table's own location.
func (c Checker) checkLocation(ctx context.Context, table catalog.Table) (exploration, problem.List) {
	if !Checkable(table) || table.Location == "" {
		return exploration{}, nil
	}
	if table.Projecting(c.Engines) != engines.None {
		_, ps := c.checkProjected(ctx, table)
		return exploration{}, ps
	}
	keys := keysOf(table)
	found, err := explore(ctx, c.Files, table.Location, func(level []*folder) (key, bool) {
		if depth := len(level[0].keys); depth < len(keys) {
			return keys[depth], true
		}
		return key{}, false
	})
	if err != nil {
		return exploration{}, StorageProblems(err)
	}
	tableFormat, err := loggedFormat(ctx, c.Files, found.root)
	if err != nil {
		return exploration{}, StorageProblems(err)
	}
	var ps problem.List
	if tableFormat != "" {
		ps = notAPlainTable(table.Location, tableFormat)
	}
	leaves := slices.DeleteFunc(slices.Clone(found.leaves), func(f *folder) bool { return c.OwnFormats[catalog.CanonicalLocation(f.location)] })
	return found, slices.Concat(ps, checkStuck(found.stuck, keys), c.checkFolders(ctx, table, leaves))
}

// CheckDirectories is [Checker.Check] for the locations of registered partitions, oldest first, wherever
// they lie. It lists [SampledDirectories] of them, which [Spread] can choose beforehand.
func (c Checker) CheckDirectories(ctx context.Context, table catalog.Table, locations []string) problem.List {
	if !Checkable(table) {
		return nil
	}
	var folders []*folder
	for _, location := range Spread(locations, SampledDirectories) {
		folders = append(folders, &folder{location: location})
	}
	if err := listAll(ctx, c.Files, folders); err != nil {
		return StorageProblems(err)
	}
	return c.checkFolders(ctx, table, folders)
}

// Checkable reports whether a table's rows are simply the files in its directories, in a known
// format. Those of Iceberg, Delta, Hudi and Hive's transactions are not.
func Checkable(table catalog.Table) bool {
	// Spark's other providers do not read through the classes that the table names.
	provider := strings.ToLower(table.Parameters[catalog.SparkProviderParameter])
	transactional := strings.EqualFold(table.Parameters["transactional"], "true") || strings.EqualFold(table.Parameters["TRANSACTIONAL"], "true")
	return !table.IsView() && !catalog.Stored(table).EngineOwnsColumns() && !transactional && table.Storage.Format() != "" && !table.IsOnlySparks() &&
		slices.Contains([]string{"", "hive", "parquet", "orc"}, provider)
}

// StorageProblems reports that files could not be listed or read.
func StorageProblems(err error) (ps problem.List) {
	switch {
	case errors.Is(err, storage.ErrOutOfReach):
		checks.FilesOutOfReach.Warnf(&ps, nil, "Files out of reach",
			"This run does not compare tables with the files that it cannot read. The first failure was: %v.", err).Advise(remedy.ReachFiles)
	// Spark can read a single file, and the same apply may make the bucket.
	case errors.Is(err, storage.ErrUnsupported), errors.Is(err, storage.ErrNotDirectory), errors.Is(err, storage.ErrNoBucket):
		checks.FilesNotChecked.Warnf(&ps, atLocation, notChecked, "The table was not compared with its files: %v.", err)
	default:
		checks.FilesUnreadable.Errorf(&ps, atLocation, unreadable, "The provider failed in %v.", err)
	}
	return ps
}

// hasSparksOwnReader reports whether Spark reads a format itself, and not through Hive's classes.
func hasSparksOwnReader(format fileschema.Format) bool {
	return format == fileschema.Parquet || format == fileschema.ORC
}

// readersOfCopying returns the engines that do not pass over a file that is being copied.
func (c Checker) readersOfCopying(format fileschema.Format) engines.Set {
	if hasSparksOwnReader(format) {
		return c.Engines.Among(engines.All &^ engines.Spark)
	}
	return c.Engines.Set()
}

func (c Checker) checkFolders(ctx context.Context, table catalog.Table, folders []*folder) problem.List {
	format := fileschema.Format(table.Storage.Format())
	ps, err := c.checkSubdirectories(ctx, table, folders)
	if err != nil {
		return StorageProblems(err)
	}
	samples, archived, err := takeSamples(ctx, c.Files, folders, c.readersOfCopying(format) != engines.None)
	if err != nil {
		return append(ps, StorageProblems(err)...)
	}
	ps = slices.Concat(ps, warnOfArchived(archived), c.checkFormat(format, samples))
	samples = slices.DeleteFunc(samples, func(s *sample) bool { return s.fault != nil || s.schema.Format != format })
	if len(samples) == 0 {
		return ps
	}
	declaration, err := c.declarationOf(ctx, table)
	switch {
	case errors.Is(err, storage.ErrOutOfReach):
		return append(ps, StorageProblems(err)...)
	case err != nil:
		checks.FilesNotChecked.Warnf(&ps, problem.Path{"parameters"}, notChecked,
			"The table's Avro schema was not compared with its files: %v.", err)
		return ps
	}
	return append(ps, c.checkColumns(declaration, samples)...)
}

// checkFormat reports the first file of each kind that does not belong in a table of this format.
func (c Checker) checkFormat(format fileschema.Format, samples []*sample) problem.List {
	var ps problem.List
	described := format.Title() != ""
	anyFits := slices.ContainsFunc(samples, func(s *sample) bool { return s.schema.Format == format || !described && s.fault != nil })
	at, fix := problem.Path{"format"}, "Set the format that the files have."
	if anyFits {
		at, fix = atLocation, `Move the file away, or begin its name with "_".`
	}
	for _, s := range samples {
		var found problem.List
		readers := c.Engines.Set()
		if strings.HasSuffix(s.location, copyingSuffix) {
			readers = c.readersOfCopying(format)
		}
		switch {
		case s.fault == nil && s.schema.Format != format && len(s.schema.Columns) > 0:
			effect := "it silently reads as garbage"
			if described {
				effect = "the query fails"
			}
			cause := fmt.Sprintf("%s is in %s, but the table's format is %s, so %s in %s.", s.location, s.schema.Format.Title(), format, effect, readers)
			if anyFits {
				checks.FileFormat.Errorf(&found, at, "Files of another format", "%s %s", cause, fix)
			} else {
				checks.FileFormat.Errorf(&found, at, "Files of another format",
					"%s", cause).Advise(remedy.UseFormat{Format: string(s.schema.Format)})
			}
		case !described, s.fault == nil:
		case s.schema.Format != format:
			checks.FileFormat.Errorf(&found, at, "Files of another format",
				"%s is not in %s, so the query fails in %s. %s", s.location, format.Title(), readers, fix)
		case errors.Is(s.fault, fileschema.ErrDamaged) && s.mayBeOpen():
			checks.FilesNotChecked.Warnf(&found, atLocation, notChecked,
				"%s is %v. It changed within the last hour, so a job may still be writing it.", s.location, s.fault)
		case errors.Is(s.fault, fileschema.ErrDamaged):
			checks.FileDamaged.Errorf(&found, atLocation, "Damaged file",
				"%s is %v. The query fails in %s. Write it again, or move it away.", s.location, s.fault, readers)
		default:
			checks.FilesNotChecked.Warnf(&found, atLocation, notChecked, "%s was not checked, since %v.", s.location, s.fault)
		}
		if len(found) > 0 && len(ps.Of(found[0].Check)) == 0 {
			ps = append(ps, found...)
		}
	}
	return ps
}
