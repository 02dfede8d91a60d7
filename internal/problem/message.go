package problem

import (
	"fmt"
	"slices"
	"strings"
)

// A Remedy is a way forward whose words depend on how the user declares objects. Package remedy has them all.
type Remedy interface {
	// InAttributes words it for a resource that declares one object. It returns whole sentences, or "" if it does not apply.
	InAttributes() string
	// InSQL words it for SQL files, and the resource that reads them.
	InSQL() string
}

// Terms choose a remedy's words: Remedy.InAttributes or Remedy.InSQL.
type Terms func(Remedy) string

// Advise sets the problem's Remedy.
func (p *Problem) Advise(remedy Remedy) *Problem {
	p.Remedy = remedy
	return p
}

// Offer adds one of the problem's Alternatives.
func (p *Problem) Offer(alternative Remedy) *Problem {
	p.Alternatives = append(slices.Clip(p.Alternatives), alternative)
	return p
}

// Advice words the remedy and the alternatives, each in a paragraph.
func (p Problem) Advice(in Terms) string {
	return p.withAdvice("", in)
}

// Explanation is the Detail, followed by the advice.
func (p Problem) Explanation(in Terms) string {
	return p.withAdvice(p.Detail, in)
}

func (p Problem) withAdvice(text string, in Terms) string {
	if p.Remedy != nil {
		text = joined(text, " ", in(p.Remedy))
	}
	for _, alternative := range p.Alternatives {
		text = joined(text, "\n\n", in(alternative))
	}
	return text
}

func joined(first, separator, second string) string {
	if first == "" || second == "" {
		return first + second
	}
	return first + separator + second
}

// Message is all that a user reads beneath the summary. It ends with the name of the check.
func (p Problem) Message(in Terms) string {
	ending := p.Check.Ending()
	switch {
	case p.Waiver.Used:
		ending = fmt.Sprintf("Check: %s, which is in %s.", p.Check.Name, WarnOnly)
	case p.Waiver.Offer != "" && !p.Warning:
		ending += fmt.Sprintf(" If it is wrong here, add %q to %s.", p.Waiver.Offer, WarnOnly)
	}
	return joined(p.Explanation(in), "\n\n", ending)
}

// Error lets an operation fail with problems that still point at their attributes.
type Error struct {
	Problems List
}

func (e *Error) Error() string {
	lines := make([]string, len(e.Problems))
	for i, problem := range e.Problems {
		lines[i] = problem.Summary + ": " + problem.Explanation(Remedy.InAttributes)
	}
	return strings.Join(lines, "\n")
}
