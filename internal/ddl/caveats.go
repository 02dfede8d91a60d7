package ddl

import (
	"slices"

	"terraform-provider-metastore/internal/checks"
	"terraform-provider-metastore/internal/engines"
	"terraform-provider-metastore/internal/problem"
)

// A caveat is a way in which an object may not be what an engine makes of its statements.
// It refuses the create, or the change that brings it about, and never an object that is so already.
type caveat struct {
	Finding
	// concerns are the engines that make something else of the text.
	concerns engines.Set
	// brings reports whether a change to an object that exists brings it about. It is nil if only a create does.
	brings func(existing *Object) bool
	// quiet says that an object which exists needs no warning either.
	quiet bool
}

// Caveats finds where the object would differ from an engine's. For one that exists, which may be o itself, most are warnings.
func (o *Object) Caveats(existing *Object, listed engines.Listed) (findings Findings) {
	for _, c := range o.caveats {
		isPast := existing != nil && (c.brings == nil || !c.brings(existing))
		if listed.Among(c.concerns) != engines.None && (!isPast || !c.quiet) {
			c.Object, c.Warning = o.ID(), c.Warning || isPast
			findings = append(findings, c.Finding)
		}
	}
	return findings
}

// note returns the caveat for the caller to complete.
func (o *Object) note(at place, found *problem.Problem) *caveat {
	o.caveats = append(slices.Clip(o.caveats), caveat{Finding: at.locate(found), concerns: engines.All})
	return &o.caveats[len(o.caveats)-1]
}

// ignore notes a clause that has an effect in an engine, and none here.
func (o *Object) ignore(at place, format string, args ...any) *caveat {
	return o.note(at, checks.IgnoredClause.Errorf(new(problem.List), nil, "A clause would have no effect", format, args...))
}

// doubt notes text that some engines read otherwise than it is read here. It is no caveat in a file whose dialect is named.
func (o *Object) doubt(at place, others engines.Set, difference string) *caveat {
	if at.source == nil || at.source.namesDialect {
		return new(caveat)
	}
	c := o.note(at, checks.Dialect.Errorf(new(problem.List), nil, "Engines read this differently",
		"%s. Set dialect to the engine that the files were written for: %s. A line such as -- dialect: spark sets the dialect of one file.",
		difference, DialectChoices))
	c.concerns = others
	return c
}
