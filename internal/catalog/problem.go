package catalog

import (
	"fmt"
	"slices"
	"strings"
)

// Path leads to the attribute that a problem is about. Its steps are attribute names (string),
// list indexes (int) and map keys (Key).
type Path []any

// Key is a step of a Path into a map.
type Key string

// To returns the path extended by more steps.
func (p Path) To(steps ...any) Path {
	return slices.Concat(p, Path(steps))
}

// Problem is something wrong with a value or a change, with its cause and its fix.
type Problem struct {
	Path    Path
	Summary string
	Detail  string
	Warning bool
	// DependsOn names other attributes that the finding rests on: it is void while one is unknown.
	DependsOn []string
}

// Problems is the outcome of a check. As an error it stands for those that are not warnings.
type Problems []Problem

// Err returns the problems that are not warnings, or nil.
func (ps Problems) Err() error {
	errs := slices.DeleteFunc(slices.Clone(ps), func(p Problem) bool { return p.Warning })
	if len(errs) == 0 {
		return nil
	}
	return errs
}

func (ps Problems) Error() string {
	lines := make([]string, len(ps))
	for i, p := range ps {
		lines[i] = p.Summary + ": " + p.Detail
	}
	return strings.Join(lines, "\n")
}

// errorf adds an error, and returns it so that the caller can say what it depends on.
func (ps *Problems) errorf(at Path, summary, format string, args ...any) *Problem {
	*ps = append(*ps, Problem{Path: at, Summary: summary, Detail: fmt.Sprintf(format, args...)})
	return &(*ps)[len(*ps)-1]
}

func (ps *Problems) warnf(at Path, summary, format string, args ...any) *Problem {
	problem := ps.errorf(at, summary, format, args...)
	problem.Warning = true
	return problem
}

func (p *Problem) dependsOn(attributes ...string) {
	p.DependsOn = attributes
}
