package catalog

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
)

// UnfinishedParameter marks a table whose partitions are still to get its columns, on a server that [Server.LacksCascade].
// It is set in the write of those columns, and so outlasts a run that is killed.
//
// Its value is the table's id, since engines copy parameters to other tables, and then the number and a digest of the columns.
const UnfinishedParameter = "terraform.unfinished"

// IsUnfinished reports whether the table is marked, and still begins with the columns that it was marked with.
// Any other change is an engine's, and no plan has checked that the partitions could follow it.
func (t StoredTable) IsUnfinished() bool {
	mark := t.Parameters[UnfinishedParameter]
	_, rest, _ := strings.Cut(mark, " ")
	number, _, isMark := strings.Cut(rest, " ")
	if !isMark {
		return false
	}
	count, err := strconv.Atoi(number)
	return err == nil && 0 <= count && count <= len(t.Columns) && mark == t.unfinishedMark(count)
}

// unfinishedMark leaves out what engines rewrite: comments, and the spelling of types.
func (t StoredTable) unfinishedMark(columns int) string {
	var shapes []byte
	for _, column := range t.Columns[:columns] {
		column = column.Canonical()
		shapes = fmt.Appendf(shapes, "%q %q\n", column.Name, strings.ToLower(column.Type))
	}
	return fmt.Sprintf("%s %d %.8x", t.ID(), columns, sha256.Sum256(shapes))
}

// MarkedUnfinished returns the table with the mark for its present columns.
func (t StoredTable) MarkedUnfinished() StoredTable {
	t.Parameters = withParameter(t.Parameters, UnfinishedParameter, t.unfinishedMark(len(t.Columns)))
	return t
}

// Finished returns the table without the mark.
func (t StoredTable) Finished() StoredTable {
	t.Parameters = maps.Clone(t.Parameters)
	delete(t.Parameters, UnfinishedParameter)
	return t
}

// Cascade returns a partition with the table's columns. It returns the same pointer for one that needs nothing, or is gone.
func (t StoredTable) Cascade(p *StoredPartition) *StoredPartition {
	if p == nil {
		return nil
	}
	cascaded, hasNewSettings := *p, false
	if p.Storage.Serde == t.Storage.Serde {
		cascaded.SerdeParameters, hasNewSettings = t.GiveColumnSettings(p.SerdeParameters)
	}
	if !hasNewSettings && slices.Equal(p.Columns, t.Columns) {
		return p
	}
	cascaded.Columns = t.Columns
	return &cascaded
}
