package catalog

import (
	"strings"
	"unicode/utf16"

	"terraform-provider-metastore/internal/checks"
	"terraform-provider-metastore/internal/problem"
	"terraform-provider-metastore/internal/textcheck"
)

// Limits say which texts a server holds. Each number is a length.
type Limits struct {
	// InBytes counts the bytes of UTF-8. Other servers count as Java does, in units of UTF-16.
	InBytes bool
	// OneLine says that names, keys, owners, classes and a column's type and comment hold no control character but the tab.
	// The comment of a database or table may hold line breaks too.
	OneLine bool
	// Hyphens says that the name of a database, table, view or function may hold "-".
	Hyphens bool
	// SchemeRequired says that there is no default file system with which to complete a bare path.
	SchemeRequired bool

	DatabaseName, DatabaseComment, DatabaseLocation, DatabaseParameterKey, DatabaseParameter int
	// DatabaseOwner holds for a function's owner too.
	DatabaseOwner int

	TableName, TableComment, TableOwner, Location, SerdeClass, FormatClass, ParameterKey, ViewText int
	// LongText holds for the value of a parameter of a table or of its serde.
	LongText int

	ColumnName, ColumnType, ColumnComment int
	// RoomyColumnComment, if set, is what only some servers of this kind hold.
	RoomyColumnComment int

	PartitionKeyName, PartitionKeyComment, PartitionName, PartitionValue, PartitionParameter int
	// SkewedEntry, if set, holds for the values of one entry together, each after its length and a "$".
	SkewedValue, SkewedEntry int

	FunctionName, FunctionClass, FunctionResource int
	// FunctionResources, if set, is how many jars, files and archives a function may have in all.
	FunctionResources int
}

// The longest texts that an SQL database holds in a varchar and in a mediumtext.
const (
	maxText     = 4000
	maxLongText = 1<<24 - 1
)

var widestLimits = Limits{
	Hyphens:      true,
	DatabaseName: 255, DatabaseComment: maxText, DatabaseLocation: maxText, DatabaseParameterKey: 255, DatabaseParameter: 512_000, DatabaseOwner: 255,
	TableName: 256, TableComment: maxLongText, TableOwner: 767, Location: maxText, SerdeClass: maxText, FormatClass: maxText,
	ParameterKey: 256, ViewText: maxLongText, LongText: maxLongText,
	ColumnName: 767, ColumnType: maxLongText, ColumnComment: maxText,
	PartitionKeyName: 255, PartitionKeyComment: maxText, PartitionName: maxLongText, PartitionValue: 1024, PartitionParameter: maxLongText,
	SkewedValue:  256,
	FunctionName: 255, FunctionClass: maxText, FunctionResource: maxText,
}

// WidestLimits returns the limits that no server exceeds.
func WidestLimits() Limits { return widestLimits }

func (s Server) limits() Limits {
	if s.Limits == (Limits{}) {
		return widestLimits
	}
	return s.Limits
}

// checkText is for a text that may hold any character but NUL, which PostgreSQL cannot store.
func (l *Limits) checkText(ps *problem.List, at problem.Path, what, text string, most int) {
	if textcheck.HasNUL(text) {
		checks.TextCharacter.Errorf(ps, at, "Invalid character", "%s cannot hold the NUL character.", what)
	}
	if len(text) <= most {
		return
	}
	length, unit := len(text), "bytes in this metastore"
	if !l.InBytes {
		length, unit = lengthOf(text), "characters"
	}
	if length > most {
		checks.TextLength.Errorf(ps, at, "Value too long", "%s holds at most %d %s, and this has %d. Shorten it.", what, most, unit, length)
	}
}

// checkLine is checkText for a text that some servers keep to one line.
func (l *Limits) checkLine(ps *problem.List, at problem.Path, what, text string, most int) {
	if l.OneLine && strings.ContainsAny(text, "\r\n") {
		checks.TextCharacter.Errorf(ps, at, "Invalid character", "%s holds only one line in this metastore. Put a space in place of each line break.", what)
	}
	l.checkLines(ps, at, what, text, most)
}

// checkLines is checkText for a text in which some servers take no control character but tabs and line breaks.
func (l *Limits) checkLines(ps *problem.List, at problem.Path, what, text string, most int) {
	if l.OneLine {
		if found := strings.IndexFunc(text, isRefusedControl); found >= 0 {
			checks.TextCharacter.Errorf(ps, at, "Invalid character", "%s cannot hold the character %U in this metastore. Remove the character.", what, text[found])
		}
	}
	l.checkText(ps, at, what, text, most)
}

// isRefusedControl leaves NUL to checkText.
func isRefusedControl(r rune) bool { return r > 0 && r < ' ' && !strings.ContainsRune("\t\r\n", r) }

func lengthOf(text string) (length int) {
	for _, r := range text {
		length += utf16.RuneLen(r)
	}
	return length
}
