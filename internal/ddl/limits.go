package ddl

import (
	"fmt"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/checks"
	"terraform-provider-metastore/internal/problem"
)

// Limits on all the files together, besides their bytes and their objects. A few bytes of SQL can ask for much:
// LIKE and a view's * copy a whole table, and an ALTER takes time for each column that its table has.
const (
	MaxTotalColumns = 2_000_000
	MaxCopiedBytes  = 64 << 20
	// MaxAlteredColumns bounds the sum, over all ALTERs, of the columns of their tables. One of partitions counts only those that it must search.
	MaxAlteredColumns = 20_000_000
)

// A size is how much some objects hold.
type size struct {
	columns, partitions int
}

func (o *Object) size() size {
	return size{columns: len(o.Table.Columns) + len(o.Table.PartitionKeys), partitions: len(o.Partitions)}
}

func (s size) plus(other size, times int) size {
	return size{s.columns + times*other.columns, s.partitions + times*other.partitions}
}

// A load is what the statements so far count toward the limits.
type load struct {
	// held may be too high, since it goes on counting a dropped table until a limit seems to be reached.
	held                        size
	copiedBytes, alteredColumns int
}

// Stopped reports whether the work ended early, at a limit or after too many errors. The declarations are then of no use.
func (ds *Declarations) Stopped() bool { return ds.stopped }

func (p place) pastLimit(format string, args ...any) Finding {
	return p.locate(checks.SizeLimit.Errorf(new(problem.List), nil, "The SQL is too large", format, args...))
}

// checkLimits counts what the statement that was just read has done, and stops at the first one past a limit.
func (s *script) checkLimits() {
	o := s.target
	if o == nil || s.byID[o.ID()] != o {
		return
	}
	if isAlter, columns := s.creates == "", o.size().columns; isAlter && columns > catalog.MaxColumns {
		s.stop(s.place(s.start), "this gives %s more than the limit of %d columns", o.ID(), catalog.MaxColumns)
	} else if isAlter && !s.ofPartitions {
		s.load.alteredColumns += columns
	}
	if past := s.count(o); past != "" {
		s.stop(s.place(s.start), "%s", past)
	}
}

// countView is count for a view that has just got its columns.
func (ds *Declarations) countView(o *Object) (past string) {
	ds.load.countCopy(catalog.Table{Columns: o.Table.Columns})
	return ds.count(o)
}

// count takes in an object's present size. It says which limit the files are then past, or returns "".
func (ds *Declarations) count(o *Object) (past string) {
	l := &ds.load
	l.held, o.counted = l.held.plus(o.size(), 1).plus(o.counted, -1), o.size()
	if l.held.columns > MaxTotalColumns || l.held.partitions > catalog.MaxPartitions {
		l.held = size{}
		for _, each := range ds.byID {
			l.held = l.held.plus(each.counted, 1)
		}
		l.alteredColumns += len(ds.byID) // Files that stay near a limit could otherwise have this repeated without end.
	}
	switch {
	case l.held.columns > MaxTotalColumns:
		return fmt.Sprintf("the tables and views have more than the limit of %d columns in all; split them between resources", MaxTotalColumns)
	case l.held.partitions > catalog.MaxPartitions:
		return fmt.Sprintf("the files add more than the limit of %d partitions in all; have MSCK REPAIR TABLE find them, "+
			"or split the files between resources", catalog.MaxPartitions)
	case l.copiedBytes > MaxCopiedBytes:
		return fmt.Sprintf("LIKE and views copy more than the limit of %d MiB in all; split the files between resources", MaxCopiedBytes>>20)
	case l.alteredColumns > MaxAlteredColumns:
		return fmt.Sprintf("the ALTERs go through more than the limit of %d columns and partitions in all; "+
			"write their outcome into the CREATE, or make many changes in one statement", MaxAlteredColumns)
	}
	return ""
}

// countCopy counts the text that a table has taken from another. That is shared in memory, but each one's statement spells it out.
func (l *load) countCopy(t catalog.Table) {
	for _, columns := range [][]catalog.Column{t.Columns, t.PartitionKeys} {
		for _, c := range columns {
			l.copiedBytes += len(c.Name) + len(c.Type) + len(c.Comment)
		}
	}
	for _, entries := range []map[string]string{t.Parameters, t.SerdeParameters} {
		for key, value := range entries {
			l.copiedBytes += len(key) + len(value)
		}
	}
	l.copiedBytes += len(renderSkew(t.Skew))
}
