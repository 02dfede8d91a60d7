package tables

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"strings"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/checks"
	"terraform-provider-metastore/internal/iceberg"
	"terraform-provider-metastore/internal/problem"
	"terraform-provider-metastore/internal/remedy"
	"terraform-provider-metastore/internal/storage"
)

// A placement gives a table the directories of next. For a new table, current is the zero value.
type placement struct {
	table         catalog.Key
	current, next iceberg.Metadata
}

// attribute returns what has chosen the directory for the metadata.
func (p placement) attribute() problem.Path {
	if p.current.Location != "" && p.next.Location == p.current.Location {
		return problem.Path{"properties"}
	}
	return problem.Path{"location"}
}

// checkPlace is for a plan. The run may still make the bucket or grant access to it, and the apply may
// have other credentials. So only a file system that can never be used is an error.
func (ts Tables) checkPlace(ctx context.Context, p placement, writes bool) problem.List {
	ps, err := ts.inspectPlace(ctx, p)
	if err == nil && writes && !ps.Stops() {
		err = ts.Creator.CheckCreate(ctx, p.next.Directory())
	}
	if isUnusable(err) {
		p.refuse(&ps, err)
	} else if err != nil {
		checks.IcebergLocationUnchecked.Warnf(&ps, p.attribute(), "Location not checked",
			"Apply will fail unless the provider can list and write the table's metadata by then: %v.", err)
	}
	return ps
}

// isUnusable reports whether no grant and no other resource would mend a failure.
func isUnusable(err error) bool {
	return errors.Is(err, storage.ErrUnsupported) || errors.Is(err, storage.ErrNotDirectory) || errors.Is(err, storage.ErrUnprotected)
}

func (p placement) refuse(ps *problem.List, err error) {
	checks.IcebergLocation.Errorf(ps, p.attribute(), "Unreachable location", "The table's metadata cannot be written there: %v.", err)
}

// requirePlace is checkPlace for the moment before a write.
func (ts Tables) requirePlace(ctx context.Context, p placement) error {
	ps, err := ts.inspectPlace(ctx, p)
	if err != nil {
		checks.IcebergOtherMetadata.Errorf(&ps, p.attribute(), "The location cannot be listed",
			"The provider cannot confirm that the directory of %s is free of other tables' metadata: %v.", p.table, err)
	}
	return ts.refusal(ps)
}

// inspectPlace looks at the directories that a table does not have yet. Its error is that of listing the one for the metadata.
func (ts Tables) inspectPlace(ctx context.Context, p placement) (ps problem.List, _ error) {
	if directory := p.next.Directory(); p.current.Location == "" || directory != p.current.Directory() {
		h, err := listHistory(ctx, ts.Files, directory)
		if isUnusable(err) {
			p.refuse(&ps, err)
			return ps, nil
		} else if err != nil {
			return nil, err
		}
		if len(h) > 0 {
			newest, m, _ := h.newest(ctx, ts.Files) // The name alone is reason to refuse.
			if m.UUID != "" && m.UUID == p.current.UUID {
				return nil, nil // The table goes back to where it was, or to a copy of its files.
			}
			if ps = ts.checkOtherMetadata(ctx, p, h, newest, m); ps.HasError() {
				return ps, nil
			}
		}
	}
	arriving := p.next.Directories().Outside(p.current.Directories())
	for _, directory := range arriving {
		ps = append(ps, ts.Surroundings.check(ctx, ts.Files, p.table, p.current.UUID, directory)...)
	}
	if location, _ := catalog.DirectoryAt(p.next.Location); arriving.Contain(location) {
		ps = append(ps, ts.checkEmpty(ctx, p)...)
	}
	return ps, nil
}

func (ts Tables) checkOtherMetadata(ctx context.Context, p placement, h history, newest string, m iceberg.Metadata) (ps problem.List) {
	if h.isLeftBy(ctx, ts.Files, p.table) {
		checks.IcebergOtherMetadata.Warnf(&ps, p.attribute(), "The location holds unused metadata",
			"%s belongs to an earlier %s that never had rows, and was probably left by a failed create or a destroy. "+
				"If another metastore has that table, give this table a directory of its own.", newest, p.table)
		return ps
	}
	refusal := checks.IcebergOtherMetadata.Errorf(&ps, p.attribute(), "The location holds other metadata",
		"%s would go in the directory of an Iceberg table whose newest metadata file is %s. "+
			"The new table would have none of that table's rows, and Spark's or Trino's remove_orphan_files would delete them.", p.table, newest)
	if p.current.Location == "" {
		refusal.Advise(remedy.RegisterInstead{Table: p.table.String(), File: newest})
	}
	refusal.Offer(remedy.UseEmptyDirectory)
	if !m.HasSnapshots() { // A name that is not known yet may prove to be the one that the files were written for.
		refusal.DependsOn(problem.Path{"database"}, problem.Path{"name"})
	}
	return ps
}

// mostListings bounds the search of a location for a file.
const mostListings = 200

// checkEmpty passes over the table's own files, over empty directories, and over hidden names, which hold no table's rows.
func (ts Tables) checkEmpty(ctx context.Context, p placement) (ps problem.List) {
	own := p.current.Directories()
	metadata, _ := catalog.DirectoryAt(p.next.Directory())
	refuse := func(found string) problem.List {
		checks.IcebergLocationInUse.Errorf(&ps, problem.Path{"location"}, "The location is not empty",
			"The location of %s has %s. The table does not take the rows of files that are there, "+
				"and Spark's or Trino's remove_orphan_files would delete them.", p.table, found).Advise(remedy.UseEmptyDirectory)
		return ps
	}
	var unlisted error
	for listings, pending := 0, []string{p.next.Location}; len(pending) > 0; listings++ {
		location := pending[len(pending)-1]
		pending = pending[:len(pending)-1]
		directory, _ := catalog.DirectoryAt(location)
		if own.Contain(directory) {
			continue
		} else if listings >= mostListings {
			return refuse(location)
		}
		for entry, err := range ts.Files.List(ctx, location) {
			switch {
			case errors.Is(err, fs.ErrNotExist), isHidden(entry.Name):
			case err != nil: // The provider may have rights to the metadata alone.
				unlisted = cmp.Or(unlisted, err)
			case entry.Dir:
				pending = append(pending, storage.Join(location, entry.Name))
			case !iceberg.IsMetadataFile(entry.Name) || !directory.Is(metadata):
				return refuse(storage.Join(location, entry.Name))
			}
		}
	}
	if unlisted != nil {
		checks.IcebergLocationUnchecked.Warnf(&ps, problem.Path{"location"}, "Location not searched for files",
			"Make sure that the location of %s holds no files, which removing the table's orphan files would delete. The provider failed in %v.", p.table, unlisted)
	}
	return ps
}

// isHidden is true also for the empty file with which EMR marks a directory, and which a copy from S3 may have.
func isHidden(name string) bool {
	return strings.HasPrefix(name, "_") || strings.HasPrefix(name, ".") || strings.HasSuffix(name, "_$folder$")
}
