package tables

import (
	"context"
	"strings"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/iceberg"
	"terraform-provider-metastore/internal/storage"
)

// Engines disagree on a location such as s3://bucket/a//b. Trino, pyiceberg and Iceberg's own client for S3 take the key
// as it is written. Hadoop's client, which Spark has by default, takes a/b. Either may have written a table's files.

// spellings returns each location at which an engine may have put a file: as it is written, and last as Hadoop reads that.
func spellings(location string) []string {
	if catalog.IsAmbiguousOnS3(location) {
		return []string{location, catalog.CanonicalLocation(location)}
	}
	return []string{location}
}

// placeOfNext returns the spelling of a new metadata file that the table's engines can load. That is
// Hadoop's, on which all agree, unless the previous file shows that the table is kept under keys as they are written.
func placeOfNext(ctx context.Context, files storage.Reader, file, previous string) string {
	if !catalog.IsAmbiguousOnS3(file) {
		return file
	}
	if strings.HasPrefix(previous, iceberg.DirectoryOf(file)) {
		// If this fails in passing, the new file still gets a name that every engine can load.
		if _, err := files.ReadRange(ctx, previous, 0, 1); err == nil {
			return file
		}
	}
	return catalog.CanonicalLocation(file)
}
