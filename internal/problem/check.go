package problem

import (
	"fmt"
	"slices"
	"strings"
)

// A Check is what finds one kind of problem. Only a [Registry] makes one.
type Check struct {
	// Name never changes, since users' configurations hold it.
	Name string
	Kind Kind
}

// A Kind says what a user can do about the findings of a check.
type Kind uint8

// The kinds of check.
const (
	// Binding is for errors that stand, whatever the configuration says.
	Binding Kind = iota
	// Waivable is for errors that become warnings once the check is named in warn_only.
	Waivable
	// Advisory is for a check that only ever warns.
	Advisory
)

// OperationFailed is the check of what [List.Failed] reports.
var OperationFailed = Check{Name: "operation_failed"}

// Ending is the sentence that ends the message of each of the check's findings.
func (c Check) Ending() string { return "Check: " + c.Name + "." }

// Errorf adds a mistake that would make something fail or go wrong, and returns it.
func (c Check) Errorf(l *List, at Path, summary, format string, facts ...any) *Problem {
	*l = append(*l, Problem{Check: c, Path: at, Summary: summary, Detail: fmt.Sprintf(format, facts...), Facts: textOf(facts)})
	return &(*l)[len(*l)-1]
}

// textOf stands apart so that go vet takes Errorf for a function like Printf, and checks the formats that it is given.
func textOf(facts []any) string { return fmt.Sprint(facts...) }

// Warnf adds something that is probably a mistake, or worth knowing, and returns it.
func (c Check) Warnf(l *List, at Path, summary, format string, facts ...any) *Problem {
	added := c.Errorf(l, at, summary, format, facts...)
	added.Warning = true
	return added
}

// A Registry lists the checks that the warn_only of some resources can name.
type Registry struct {
	// WhyBinding completes "The check cannot be made a warning, since".
	WhyBinding string
	// Checks are in the order in which they were added.
	Checks []Check
}

// Add makes a check.
func (r *Registry) Add(name string, kind Kind) Check {
	r.Checks = append(r.Checks, Check{name, kind})
	return Check{name, kind}
}

// CheckWaivable refuses a name that cannot stand in warn_only.
func (r *Registry) CheckWaivable(name string) error {
	var waivable []string
	for _, c := range r.Checks {
		switch {
		case c.Name == name && c.Kind == Binding:
			return fmt.Errorf("the check %s cannot be made a warning, since %s", name, r.WhyBinding)
		case c.Name == name:
			return nil
		case c.Kind == Waivable:
			waivable = append(waivable, c.Name)
		}
	}
	slices.Sort(waivable)
	return fmt.Errorf("no check is named %.100q. The names are %s", name, strings.Join(waivable, ", "))
}
