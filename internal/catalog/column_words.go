package catalog

import (
	"fmt"

	"terraform-provider-metastore/internal/hivetype"
	"terraform-provider-metastore/internal/problem"
)

// at returns the attribute that a step is about.
func (s columnStep) at() problem.Path {
	switch {
	case !s.site.isRow() || s.kind == retyped:
		return problem.Path{"columns", s.column, "type"}
	case s.kind == removed:
		return problem.Path{"columns"}
	case s.kind == moved || s.kind == appended:
		return problem.Path{"columns", s.column}
	}
	return problem.Path{"columns", s.column, "name"}
}

func (s columnStep) subject() string {
	noun, path := "Field", s.oldPath()
	if s.site.isRow() {
		noun = "Column"
	}
	if s.kind == appended {
		path = s.newPath()
	}
	return fmt.Sprintf("%s %q", noun, path)
}

// describe says what a step does, in a sentence.
func (s columnStep) describe() string {
	switch {
	case s.kind == appended:
		return s.subject() + " would be appended."
	case s.kind == removed:
		return s.subject() + " would be removed."
	case s.kind == moved:
		return fmt.Sprintf("%s would move from position %d to %d.", s.subject(), s.old.index+1, s.now.index+1)
	case s.kind != retyped:
		return fmt.Sprintf("%s would be renamed %q.", s.subject(), s.newPath())
	case s.by != "":
		return fmt.Sprintf("%s would change from %s to %s, and older files have it as %s.", s.subject(), s.by, s.to, s.from)
	}
	return fmt.Sprintf("%s would change from %s to %s.", s.subject(), s.from, s.to)
}

// safeWay names a change that does no harm, in place of a step that does.
func (s columnStep) safeWay() string {
	switch {
	case s.kind == moved:
		return "Keep the order, and add and remove columns only at the end."
	case s.kind == removed:
		return "Keep the column."
	case s.kind == supplanted:
		return "Keep the old name, and give the new name in a view. If the two columns are unrelated, remove the old column in a separate apply."
	case s.kind == renamed || s.kind == recased:
		return "Keep the old name, and give the new name in a view."
	case s.kind == retyped && hivetype.IsEngineSpecific(s.from):
		return "To keep a type that only one engine has, leave columns out."
	case s.kind == appended && s.site.isRow():
		return "Create a new table instead."
	}
	return "Append a new column instead."
}
