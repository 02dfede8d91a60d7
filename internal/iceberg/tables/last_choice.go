package tables

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"
	"time"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/checks"
	"terraform-provider-metastore/internal/iceberg"
	"terraform-provider-metastore/internal/problem"
	"terraform-provider-metastore/internal/remedy"
)

// choose returns the last of the files that the search has read, or nil if there is none or a doubt.
func (s *search) choose() (*commitFile, *doubt) {
	ends := slices.DeleteFunc(slices.Clone(s.files), func(f *commitFile) bool { return s.followed[f.name()] })
	slices.SortFunc(ends, func(a, b *commitFile) int {
		return cmp.Or(b.written.Compare(a.written), b.number-a.number, strings.Compare(a.location, b.location))
	})
	for _, f := range s.damaged {
		isCutCreate := f.number == 0 && iceberg.IsWrittenFor(f.location, s.table)
		if !isCutCreate && !s.followed[f.name()] && (len(ends) == 0 || f.mayComeAfter(ends[0].listedFile)) {
			return nil, &doubt{f.location + " may be the last, but is damaged or was never finished.", ends[:min(len(ends), 1)]}
		}
	}
	if len(ends) == 0 && !s.isCutShort {
		return nil, nil
	}
	d := doubt{candidates: slices.Clone(ends[:min(len(ends), 1)])}
	for _, other := range ends[len(d.candidates):] {
		if reason := s.whyRival(ends[0], other); reason != "" && len(d.candidates) < mostCandidates {
			d.reason, d.candidates = cmp.Or(d.reason, reason), append(d.candidates, other)
		}
	}
	if s.isCutShort {
		d.reason = cmp.Or(d.reason, fmt.Sprintf("More than %d of the files share their number with another file, "+
			"or have no file with the next number.", mostSearchReads))
	}
	if d.reason != "" {
		return nil, &d
	}
	return ends[0], nil
}

const mostCandidates = 4

// whyRival says why a file that no other follows may be the one to register, although it is not the newest. It returns "" if it cannot be.
func (s *search) whyRival(newest, other *commitFile) string {
	isOwn := func(f *commitFile) bool { return iceberg.IsWrittenFor(f.location, s.table) }
	if !other.isOfTable(newest) {
		if isOwn(other) && !other.hasSnapshots { // A create that failed has left it.
			return ""
		}
		return "The files belong to two different tables."
	}
	siblings := slices.DeleteFunc(slices.Clone(s.files), func(f *commitFile) bool { return f.version() != other.version() || !f.isOfTable(newest) })
	hasOtherBase := func(f *commitFile) bool { return path.Base(f.predecessor()) != path.Base(other.predecessor()) }
	const twoLines = "The table has two lines of commits, as when two catalogs have had it, or it was once registered from an earlier file."
	switch {
	case slices.ContainsFunc(siblings, hasOtherBase):
		return twoLines
	case other.version() == newest.version() && isOwn(other) && isOwn(newest):
		return "" // An apply was run again. Its commits add no snapshot, so both files have the same rows.
	case other.version() == newest.version():
		return "Two commits were built on the same file, and nothing shows which of them failed."
	case other.version().withoutCatalog == newest.version().withoutCatalog && other.number > newest.number:
		return twoLines
	case slices.ContainsFunc(siblings, newest.follows):
		return "" // It lost to another commit, from which the table went on.
	case other.written.Before(newest.logStart):
		return "" // The table has since had more commits than its log holds.
	}
	return twoLines
}

// A doubt keeps a search from choosing a file. The candidates are those that a person should look at first.
type doubt struct {
	reason     string
	candidates []*commitFile
}

func (d *doubt) refusal(table catalog.Key, location string) (ps problem.List) {
	var calls []string
	for _, f := range d.candidates {
		call := "  " + remedy.RegisterCall(table.String(), f.location)
		if !f.written.IsZero() {
			call = "  -- " + f.describe() + "\n" + call
		}
		calls = append(calls, call)
	}
	if len(calls) == 0 {
		calls = []string{"  " + remedy.RegisterCall(table.String(), strings.TrimSuffix(location, "/")+"/metadata/<name>.metadata.json")}
	}
	checks.IcebergUnsureMetadata.Errorf(&ps, problem.Path{"location"}, "The last metadata file is in doubt",
		"The metadata files of %s do not show from which of them %s is to be registered. "+
			"%s Find out which metadata file is right, and put its statement in a SQL file:\n\n%s",
		location, table, d.reason, strings.Join(calls, "\n"))
	return ps
}

func (f *commitFile) describe() string {
	rows := "with snapshots"
	if !f.hasSnapshots {
		rows = "without snapshots"
	}
	return fmt.Sprintf("Written at %s, %s.", f.written.Format(time.RFC3339), rows)
}
