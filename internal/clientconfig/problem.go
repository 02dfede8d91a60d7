package clientconfig

import (
	"fmt"
	"slices"
	"strings"
)

// A Path leads to a value in the user's configuration. Each step is an attribute's name (string),
// a position in a list (int) or a key of a map (MapKey).
type Path []any

// MapKey is a step of a Path into a map.
type MapKey string

// To returns the path extended by steps.
func (p Path) To(steps ...any) Path {
	return slices.Concat(p, steps)
}

// String spells the path as a configuration would.
func (p Path) String() string {
	var text strings.Builder
	for _, step := range p {
		switch step := step.(type) {
		case int:
			fmt.Fprintf(&text, "[%d]", step)
		case MapKey:
			fmt.Fprintf(&text, "[%q]", step)
		default:
			fmt.Fprintf(&text, ".%s", step)
		}
	}
	return strings.TrimPrefix(text.String(), ".")
}

// A Problem is a mistake found before a job runs. Its Detail names the cause and the fix.
type Problem struct {
	Path    Path
	Summary string
	Detail  string
	Warning bool
}

// Problems collects what checks find.
type Problems []Problem

// Errorf adds a mistake that would make a job fail or go wrong.
func (p *Problems) Errorf(at Path, summary, format string, args ...any) {
	*p = append(*p, Problem{Path: at, Summary: summary, Detail: fmt.Sprintf(format, args...)})
}

// Warnf adds something that is probably a mistake.
func (p *Problems) Warnf(at Path, summary, format string, args ...any) {
	*p = append(*p, Problem{Path: at, Summary: summary, Detail: fmt.Sprintf(format, args...), Warning: true})
}

// Nest adds problems whose paths are relative to at.
func (p *Problems) Nest(at Path, nested Problems) {
	for _, problem := range nested {
		problem.Path = at.To(problem.Path...)
		*p = append(*p, problem)
	}
}

// HasError reports whether any problem is more than a warning.
func (p Problems) HasError() bool {
	return slices.ContainsFunc(p, func(problem Problem) bool { return !problem.Warning })
}
