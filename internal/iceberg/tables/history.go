package tables

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"slices"
	"strings"
	"time"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/iceberg"
	"terraform-provider-metastore/internal/storage"
)

// A history is the metadata files in one directory, the highest number first. They may be of several tables.
type history []listedFile

type listedFile struct {
	location string
	number   int
	modified time.Time
}

// mostForeignNames is how many names, without a metadata file or a manifest among them, show that a directory is not Iceberg's.
// A table in one of Hive's formats may be named metadata too, and have millions of files.
const mostForeignNames = 1000

// listHistory takes a missing directory for an empty one.
func listHistory(ctx context.Context, files storage.Reader, directory string) (h history, _ error) {
	for _, spelling := range spellings(directory) {
		found, err := listMetadataFiles(ctx, files, spelling)
		if err != nil {
			return nil, err
		}
		h = append(h, found...)
	}
	h.sort()
	return h, nil
}

func (h history) sort() {
	slices.SortFunc(h, func(a, b listedFile) int {
		return cmp.Or(b.number-a.number, b.modified.Compare(a.modified), strings.Compare(a.location, b.location))
	})
}

func listMetadataFiles(ctx context.Context, files storage.Reader, directory string) (h history, _ error) {
	foreign, hasManifest := 0, false
	for entry, err := range files.List(ctx, directory) {
		switch {
		case errors.Is(err, fs.ErrNotExist):
		case err != nil:
			return nil, err
		case !entry.Dir && iceberg.IsMetadataFile(entry.Name):
			if entry.Size > 0 { // A write that fails on HDFS leaves an empty file, which is no table's metadata.
				h = append(h, listedFile{storage.Join(directory, entry.Name), iceberg.FileNumber(entry.Name), entry.Modified})
			}
		case strings.HasSuffix(entry.Name, ".avro"):
			hasManifest = true
		case len(h) == 0 && !hasManifest && !isHidden(entry.Name):
			if foreign++; foreign == mostForeignNames {
				return nil, nil
			}
		}
	}
	return h, nil
}

func (h history) lastWritten() listedFile {
	return slices.MaxFunc(h, func(a, b listedFile) int { return a.modified.Compare(b.modified) })
}

// newest returns the file from which the directory's table would be registered, and its metadata or why that cannot be read.
// That has the highest number, unless a later table has begun again at zero and has rows.
func (h history) newest(ctx context.Context, files storage.Reader) (string, iceberg.Metadata, error) {
	highest, unread := ReadMetadata(ctx, files, h[0].location)
	if last := h.lastWritten(); last.location != h[0].location {
		m, err := ReadMetadata(ctx, files, last.location)
		if err == nil && m.HasSnapshots() && (highest.IsOlderThan(m) || !highest.HasSnapshots()) {
			return last.location, m, nil
		}
	}
	return h[0].location, highest, unread
}

// isLeftBy reports whether all the files are what this provider wrote for a table of this name, which never had rows.
// A create that failed or was killed leaves such a file, and so does the destroy of an unused table.
func (h history) isLeftBy(ctx context.Context, files storage.Reader, table catalog.Key) bool {
	hadTheName := map[string]bool{}
	for _, file := range h {
		marked := iceberg.IsWrittenFor(file.location, table)
		m, err := ReadMetadata(ctx, files, file.location)
		if marked && file.number == 0 && errors.Is(err, ErrNotMetadata) {
			continue // A kill has cut a create's file short.
		}
		// Only a table's last file counts for its name, since those before a rename have another mark.
		if err != nil || m.HasSnapshots() || !marked && !hadTheName[m.UUID] {
			return false
		}
		hadTheName[m.UUID] = true
	}
	return true
}
