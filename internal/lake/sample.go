package lake

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"slices"
	"strings"
	"time"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/checks"
	"terraform-provider-metastore/internal/fileschema"
	"terraform-provider-metastore/internal/problem"
	"terraform-provider-metastore/internal/storage"
)

// SampledFiles is the most files whose footers one check reads.
const SampledFiles = 24

// A sample is a file, and what could be read of it.
type sample struct {
	location string
	size     int64
	modified time.Time
	schema   fileschema.Schema
	// fault is one of the errors of fileschema.Read.
	fault error
}

// writingTime is how long a job may have a file open. HDFS dates such a file by its creation.
const writingTime = time.Hour

// mayBeOpen reports whether a job may still be writing the file. S3 shows an object only once it is whole.
func (s *sample) mayBeOpen() bool {
	return time.Since(s.modified) < writingTime && !strings.HasPrefix(catalog.LocationScheme(s.location), "s3")
}

// takeSamples reads the footers of some files from each directory, and returns them oldest directory first.
// It also returns the archived files that it has passed over.
func takeSamples(ctx context.Context, files storage.Reader, folders []*folder, withCopying bool) (samples []*sample, archived []string, _ error) {
	// If all are archived, some may have been restored.
	skipsArchived := slices.ContainsFunc(folders, (*folder).hasUnarchivedFiles)
	var filled []*folder
	for _, f := range folders {
		usable := &folder{location: f.location}
		for _, entry := range f.files {
			if entry.Archived && skipsArchived {
				archived = append(archived, storage.Join(f.location, entry.Name))
			} else if withCopying || !strings.HasSuffix(entry.Name, copyingSuffix) {
				usable.files = append(usable.files, entry)
			}
		}
		if usable.hasFiles() {
			filled = append(filled, usable)
		}
	}
	filled = Spread(filled, SampledDirectories)
	for _, f := range filled {
		for _, entry := range chooseFiles(f.files, SampledFiles/len(filled)) {
			samples = append(samples, &sample{location: storage.Join(f.location, entry.Name), size: entry.Size, modified: entry.Modified})
		}
	}
	err := forEach(ctx, samples, func(ctx context.Context, s *sample) error {
		s.schema, s.fault = fileschema.Read(rangeReader{ctx, files, s.location}, s.size)
		if failure := s.readFailure(); !wasReplaced(failure) && !errors.Is(failure, storage.ErrArchived) {
			return failure
		}
		return nil
	})
	for _, s := range samples {
		if errors.Is(s.readFailure(), storage.ErrArchived) { // A listing does not show the archive tiers of Intelligent-Tiering.
			archived = append(archived, s.location)
		}
	}
	return slices.DeleteFunc(samples, func(s *sample) bool { return s.readFailure() != nil }), archived, err
}

// readFailure returns the storage's error, if that is why the file has no schema.
func (s *sample) readFailure() error {
	failure, _ := errors.AsType[readError](s.fault)
	return failure.error
}

func warnOfArchived(archived []string) (ps problem.List) {
	if len(archived) > 0 {
		checks.FilesNotChecked.Warnf(&ps, atLocation, "Archived files not read",
			"Files in an archive class of S3, such as %.300q, were skipped, so their columns are not known. "+
				"They must be restored before anything can read them.",
			archived[0])
	}
	return ps
}

// wasReplaced recognizes a file that a job has removed or shortened since it was listed.
func wasReplaced(err error) bool {
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, errShrunk)
}

// chooseFiles spreads over the files by age, and adds one that is named unlike the rest, as a stray file would be.
func chooseFiles(entries []storage.Entry, count int) []storage.Entry {
	slices.SortFunc(entries, func(a, b storage.Entry) int {
		return cmp.Or(a.Modified.Compare(b.Modified), cmp.Compare(a.Name, b.Name))
	})
	if len(entries) <= count {
		return entries
	}
	extensions := map[string]int{}
	for _, entry := range entries {
		extensions[path.Ext(entry.Name)]++
	}
	rarest := slices.MinFunc(entries, func(a, b storage.Entry) int { return extensions[path.Ext(a.Name)] - extensions[path.Ext(b.Name)] })
	if chosen := Spread(entries, count-1); !slices.Contains(chosen, rarest) {
		return append([]storage.Entry{rarest}, chosen...)
	}
	return Spread(entries, count-1)
}

// A readError is the storage's, and says nothing of the file's content.
type readError struct{ error }

var errShrunk = fmt.Errorf("the file is shorter than it was listed: %w", io.ErrUnexpectedEOF)

type rangeReader struct {
	ctx      context.Context
	files    storage.Reader
	location string
}

func (r rangeReader) ReadAt(into []byte, offset int64) (int, error) {
	if len(into) == 0 {
		return 0, nil
	}
	content, err := r.files.ReadRange(r.ctx, r.location, offset, int64(len(into)))
	if err == nil && len(content) < len(into) {
		err = errShrunk
	}
	if err != nil {
		return 0, readError{err}
	}
	return copy(into, content), nil
}
