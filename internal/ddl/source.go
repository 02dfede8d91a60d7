package ddl

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"terraform-provider-metastore/internal/checks"
	"terraform-provider-metastore/internal/problem"
)

// Position is a place in a file. Both numbers count from 1, and a column is a character.
type Position struct {
	File         string
	Line, Column int
}

func (p Position) String() string {
	if p.File == "" {
		return fmt.Sprintf("line %d, column %d", p.Line, p.Column)
	}
	return fmt.Sprintf("%s:%d:%d", p.File, p.Line, p.Column)
}

// Finding says where a file is wrong, why, and what to write instead.
type Finding struct {
	Position
	problem.Problem
	// Object is the id of the object in which one of the catalog's checks found it. It is empty for what the reader finds itself.
	Object string
	// HoldsForAnyValues marks a mistake, such as a misspelt keyword, that no other values of the variables would mend.
	HoldsForAnyValues bool
	fileIndex         int
}

// Text is the finding as a part of one line.
func (f Finding) Text() string {
	if f.Object == "" {
		return f.Detail
	}
	return strings.ToLower(f.Summary) + ": " + strings.TrimSuffix(f.Explanation(problem.Remedy.InSQL), ".")
}

func (f Finding) String() string { return f.Position.String() + ": " + f.Text() }

// Findings are in the order of files and lines.
type Findings []Finding

// Err returns the findings that are more than warnings as an *Error, or nil if there are none.
func (fs Findings) Err() error {
	wrong := slices.DeleteFunc(slices.Clone(fs), func(f Finding) bool { return f.Warning })
	if len(wrong) == 0 {
		return nil
	}
	return &Error{wrong}
}

// HasBindingError reports whether one of the findings is an error that no warn_only lifts.
func (fs Findings) HasBindingError() bool { return fs.binding().Err() != nil }

// binding returns the findings whose errors no warn_only lifts.
func (fs Findings) binding() Findings {
	return slices.DeleteFunc(slices.Clone(fs), func(f Finding) bool { return f.Check.Kind != problem.Binding })
}

func (fs Findings) sorted() Findings {
	slices.SortStableFunc(fs, func(a, b Finding) int {
		return cmp.Or(a.fileIndex-b.fileIndex, a.Line-b.Line, a.Column-b.Column)
	})
	return slices.CompactFunc(fs, func(a, b Finding) bool {
		return a.Position == b.Position && a.fileIndex == b.fileIndex && a.SameAs(b.Problem)
	})
}

// Error holds all that is wrong with some SQL, and prints one finding on each line.
type Error struct {
	Findings Findings
}

func (e *Error) Error() string { return strings.Join(each(e.Findings, Finding.String), "\n") }

// Message is the error as a user is to see it: each line ends with the name of its check.
func (e *Error) Message() string {
	return strings.Join(each(e.Findings, func(f Finding) string { return f.String() + ". " + f.Check.Ending() }), "\n")
}

// A source is a file with plain line ends.
type source struct {
	// catalogs are further names for the metastore.
	catalogs   []string
	path, text string
	// asWritten is the file byte for byte. It is kept only with [Options.NotesStatements].
	asWritten string
	index     int
	dialect   Dialect
	// namesDialect is set unless the dialect is Hive's, and only the options say so.
	namesDialect bool
	tool         Tool
	// unclosed is for [Home].
	unclosed   bool
	lineStarts func() []int
}

func newSource(file File, index int) *source {
	text := strings.TrimPrefix(file.Text, "\ufeff")
	if strings.Contains(text, "\r") {
		text = lineEnds.Replace(text)
	}
	text = unframe(text)
	return &source{path: file.Path, text: text, index: index, lineStarts: sync.OnceValue(func() []int {
		starts := []int{0}
		for i := range len(text) {
			if text[i] == '\n' {
				starts = append(starts, i+1)
			}
		}
		return starts
	})}
}

// firstNonText returns the offset of the first NUL or byte that is not UTF-8, or -1.
func firstNonText(text string) int {
	if utf8.ValidString(text) {
		return strings.IndexByte(text, 0)
	}
	return strings.IndexAny(text, "\x00\ufffd")
}

// A place is a Position whose line is counted only if it is asked for.
type place struct {
	source *source
	offset int
}

func (p place) position() Position {
	if p.source == nil {
		return Position{}
	}
	starts := p.source.lineStarts()
	line, _ := slices.BinarySearch(starts, p.offset+1)
	return Position{p.source.path, line, utf8.RuneCountInString(p.source.text[starts[line-1]:p.offset]) + 1}
}

// locate gives a problem this place.
func (p place) locate(found *problem.Problem) Finding {
	finding := Finding{Position: p.position(), Problem: *found}
	if p.source != nil {
		finding.fileIndex = p.source.index
	}
	return finding
}

// finding is an error in the SQL itself.
func (p place) finding(format string, args ...any) Finding {
	return p.locate(checks.InvalidSQL.Errorf(new(problem.List), nil, "Invalid SQL", format, args...))
}

// An excerpt is a source's text, or a part of it with the variables filled in.
type excerpt struct {
	text     string
	source   *source
	base     int // where text begins in the source
	fillings []filling
}

// A filling is a variable's value in an excerpt.
type filling struct {
	start, end int
	replaced   int // the length of the placeholder
}

// place leads back from an offset in the text to the source. A value stands where its reference does.
func (e excerpt) place(offset int) place {
	shift := e.base
	for _, f := range e.fillings {
		if offset < f.end {
			offset = min(offset, f.start)
			break
		}
		shift += f.replaced - (f.end - f.start)
	}
	return place{e.source, offset + shift}
}
