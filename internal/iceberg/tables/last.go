package tables

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/google/uuid"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/iceberg"
	"terraform-provider-metastore/internal/problem"
)

// Only a catalog knows which metadata file is a table's last, but the files tell much. Each commit builds on the file that
// the catalog then named, takes the next number, and names that file in its log. So a file that another follows was committed,
// and one table that has had no failed commit leaves one file of each number. Only where the numbers end or repeat is a file read.

// FindLast returns the last metadata file of the table at a location, or "" if the location has none.
// It refuses where the files leave a doubt. The properties may put the metadata elsewhere.
func (ts Tables) FindLast(ctx context.Context, table catalog.Key, location string, properties map[string]string) (string, problem.List, error) {
	var h history
	for _, directory := range iceberg.MetadataDirectories(location, properties) {
		found, err := listHistory(ctx, ts.Files, directory)
		if err != nil {
			return "", nil, err
		}
		h = append(h, found...)
	}
	s := search{table: table, followed: map[string]bool{}}
	if err := s.read(ctx, ts, h); err != nil {
		return "", nil, err
	}
	last, d := s.choose()
	if d == nil && last == nil {
		return "", nil, nil
	}
	// The snapshots of a copy lie with the original, which is not for this search to look at.
	if d == nil && isOneDirectory(location, last.tableLocation) && ts.isMissing(ctx, last.manifestList) {
		d = &doubt{reason: fmt.Sprintf("The newest file names the manifest list %s, which is gone, as after a commit that failed.", last.manifestList)}
		if last.predecessor() != "" {
			d.candidates = []*commitFile{{listedFile: listedFile{location: last.predecessor()}}}
		}
	}
	if d != nil {
		return "", d.refusal(table, location), nil
	}
	return last.location, nil, nil
}

// isOneDirectory takes s3 and s3a for the same, since each engine writes its own scheme.
func isOneDirectory(a, b string) bool {
	first, _ := catalog.DirectoryAt(a)
	second, _ := catalog.DirectoryAt(b)
	return first.Is(second)
}

// isMissing is true only if the file system says so.
func (ts Tables) isMissing(ctx context.Context, file string) bool {
	return catalog.LocationScheme(file) != "" && !slices.ContainsFunc(spellings(file), func(spelling string) bool {
		_, err := ts.Files.ReadRange(ctx, spelling, 0, 1)
		return !errors.Is(err, fs.ErrNotExist)
	})
}

// A version is a file's place in a line of commits. Numbers begin again at zero when a table without a catalog is registered in one.
type version struct {
	withoutCatalog bool
	number         int
}

// name is what a file is known by, since a log may spell its directory otherwise.
func (f listedFile) name() string { return path.Base(f.location) }

func (f listedFile) version() version {
	return version{iceberg.FileVersion(f.location) != f.number, f.number}
}

// mayComeAfter reports whether a file's name allows that it is as late as another, or later.
func (f listedFile) mayComeAfter(other listedFile) bool {
	return f.number >= other.number || other.version().withoutCatalog && !f.version().withoutCatalog
}

// isUnpublished reports whether a file has the name under which a commit without a catalog writes it, before it renames it.
func (f listedFile) isUnpublished() bool {
	stem, _, _ := strings.Cut(f.name(), ".")
	return uuid.Validate(stem) == nil
}

// byVersion has each name once.
func (h history) byVersion() map[version][]listedFile {
	lacksCatalog := slices.ContainsFunc(h, func(f listedFile) bool { return f.version().withoutCatalog })
	versions, seen := map[version][]listedFile{}, map[string]bool{}
	for _, f := range h {
		if !seen[f.name()] && (!lacksCatalog || !f.isUnpublished()) {
			versions[f.version()], seen[f.name()] = append(versions[f.version()], f), true
		}
	}
	return versions
}

// A commitFile is what a search keeps of a metadata file, which may be large.
type commitFile struct {
	listedFile
	uuid, tableLocation, manifestList string
	hasSnapshots                      bool
	// written is the time that the file gives itself, which a copy keeps, and logStart that of the oldest file in its log.
	written, logStart time.Time
	log               []string
}

func (f *commitFile) predecessor() string {
	if len(f.log) == 0 {
		return ""
	}
	return f.log[len(f.log)-1]
}

func (f *commitFile) follows(other *commitFile) bool {
	return slices.ContainsFunc(f.log, func(file string) bool { return path.Base(file) == other.name() })
}

// isOfTable takes a file without a UUID, which format 1 allows, for one of any table.
func (f *commitFile) isOfTable(other *commitFile) bool { return f.uuid == other.uuid || f.uuid == "" }

// A search looks for the last metadata file among those of a directory.
type search struct {
	table   catalog.Key
	files   []*commitFile
	damaged []listedFile
	// followed has the names in the logs of the files.
	followed map[string]bool
	// isCutShort is set if there was more to read than mostSearchReads.
	isCutShort bool
}

const mostSearchReads = 200

// read takes the versions at which a line ends or which several files have, and the file that was written last.
func (s *search) read(ctx context.Context, ts Tables, h history) error {
	if len(h) == 0 {
		return nil
	}
	versions, lastWritten := h.byVersion(), h.lastWritten().version()
	for _, v := range slices.SortedFunc(maps.Keys(versions), func(a, b version) int { return b.number - a.number }) {
		files, next := versions[v], versions[version{v.withoutCatalog, v.number + 1}]
		goesOn := slices.ContainsFunc(next, func(f listedFile) bool { return !slices.Contains(s.damaged, f) })
		isWithinLine := len(files) == 1 && v.number >= 0 && goesOn && v != lastWritten
		if isWithinLine || !slices.ContainsFunc(files, func(f listedFile) bool { return !s.followed[f.name()] }) {
			continue
		}
		if len(s.files)+len(s.damaged)+len(files) > mostSearchReads {
			s.isCutShort = true
			return nil
		}
		for _, f := range files {
			if err := s.readFile(ctx, ts, f); err != nil {
				return err
			}
		}
	}
	return nil
}

func (s *search) readFile(ctx context.Context, ts Tables, f listedFile) error {
	m, err := ReadMetadata(ctx, ts.Files, f.location)
	switch {
	case errors.Is(err, ErrNotMetadata):
		s.damaged = append(s.damaged, f)
		return nil
	case err != nil:
		return err
	}
	read := &commitFile{
		listedFile: f, uuid: m.UUID, tableLocation: m.Location, manifestList: m.ManifestList(), hasSnapshots: m.HasSnapshots(),
		written: m.Written(), logStart: m.LogStart(), log: m.Forerunners(),
	}
	for _, file := range read.log {
		s.followed[path.Base(file)] = true
	}
	s.files = append(s.files, read)
	return nil
}
