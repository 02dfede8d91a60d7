package memory

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/hivetype"
	"terraform-provider-metastore/internal/store"
)

// asStored returns a copy of a table with only what a server keeps, in the server's spelling.
func asStored(given catalog.StoredTable) catalog.StoredTable {
	t := copyTable(given)
	t.Database, t.Name = strings.ToLower(t.Database), strings.ToLower(t.Name)
	t.ExpandedSQL, t.Dialect, t.DefaultCatalog, t.DefaultSchema, t.RunAsInvoker = "", 0, "", "", false
	lowerColumns(t.Columns)
	lowerColumns(t.PartitionKeys)
	if t.Bucketing != nil {
		lowerNames(t.Bucketing.Columns)
		for i, sort := range t.Bucketing.SortBy {
			t.Bucketing.SortBy[i].Column = strings.ToLower(sort.Column)
		}
	}
	if t.Skew != nil {
		lowerNames(t.Skew.Columns)
	}
	// The parameter, not the type, decides whether a table is external.
	isExternal := t.Parameters[catalog.ExternalParameter] == "TRUE"
	switch {
	case t.IsView():
	case isExternal:
		t.Type = catalog.ExternalTable
	default:
		t.Type = catalog.ManagedTable
	}
	return t
}

// translateManaged does what Hive 4 does to a new managed table that is not transactional.
func (s *server) translateManaged(t *catalog.StoredTable) {
	if s.release.Major < 4 || t.Type != catalog.ManagedTable || strings.EqualFold(t.Parameters["transactional"], "true") {
		return
	}
	t.Type = catalog.ExternalTable
	for _, key := range []string{catalog.ExternalParameter, "TRANSLATED_TO_EXTERNAL", "external.table.purge"} {
		t.Parameters[key] = "TRUE"
	}
}

// checkFits refuses what the server's SQL tables could not hold.
func (s *server) checkFits(t catalog.StoredTable) error {
	limits := s.abilities.Limits
	exceeds := func(text string, limit int) bool { return utf8.RuneCountInString(text) > limit }
	if !legalName.MatchString(t.Name) || exceeds(t.Name, limits.TableName) {
		return refused("%s is not a valid table name", t.Name)
	}
	seen := map[string]bool{}
	for _, c := range t.Columns {
		if seen[c.Name] || exceeds(c.Name, limits.ColumnName) || exceeds(c.Comment, limits.ColumnComment) || exceeds(c.Type, limits.ColumnType) {
			return refused("the column %s of %s is there twice, or too long", c.Name, t.ID())
		}
		seen[c.Name] = true
	}
	for key, value := range t.Parameters {
		if exceeds(value, limits.LongText) {
			return refused("the parameter %s of %s is too long", key, t.ID())
		}
	}
	return nil
}

var rootLocation = regexp.MustCompile(`^[^/]*(//[^/]*)?/$`)

func (s *server) checkLocation(location string) error {
	if s.abilities.RefusesRootLocation && rootLocation.MatchString(location) {
		return refused("the location %s must not be a root path", location)
	}
	return nil
}

// checkAlter refuses other partition keys, and the types that the server's check objects to.
func (s *server) checkAlter(was, now catalog.StoredTable) error {
	sameName := func(a, b catalog.Column) bool { return a.Name == b.Name }
	if !slices.EqualFunc(was.PartitionKeys, now.PartitionKeys, sameName) {
		return refused("partition keys can not be changed")
	}
	isExempt := was.IsView() || s.release.Major >= 4 && strings.HasSuffix(was.Storage.Serde, "HiveIcebergSerDe")
	if s.abilities.TypeCheck == nil || isExempt {
		return nil
	}
	for i := range min(len(was.Columns), len(now.Columns)) {
		if s.abilities.TypeCheck.ParsesStoredTypes && hivetype.IsMisspelled(was.Columns[i].Type) {
			return refused("cannot parse the type %s", was.Columns[i].Type)
		}
		if !s.acceptsType(was.Columns[i].Type, now.Columns[i].Type) {
			return fmt.Errorf("%w: %s is incompatible with the existing column in its position", store.ErrColumnTypes, now.Columns[i].Name)
		}
	}
	return nil
}

func (s *server) acceptsType(was, now string) bool {
	if was == now {
		return true
	}
	from, errFrom := hivetype.Parse(was)
	to, errTo := hivetype.Parse(now)
	return errFrom == nil && errTo == nil && s.abilities.AcceptsTypeChange(from, to)
}
