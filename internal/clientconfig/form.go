package clientconfig

import (
	"regexp"

	"terraform-provider-metastore/internal/jobcheck"
	"terraform-provider-metastore/internal/problem"
	"terraform-provider-metastore/internal/textcheck"
)

// A Form is a shape that text must have, with the words that describe it to the user.
type Form struct {
	Pattern *regexp.Regexp
	Wanted  string
}

// NewForm compiles a pattern that the whole text must match.
func NewForm(pattern, wanted string) Form {
	return Form{Pattern: regexp.MustCompile(`^(?:` + pattern + `)$`), Wanted: wanted}
}

// CheckForm refuses text that is not of the form. Opaque text passes.
func CheckForm(p *problem.List, at problem.Path, text string, form Form) {
	if !IsOpaque(text) && !form.Pattern.MatchString(text) {
		jobcheck.ValueForm.Errorf(p, at, "Invalid value", "%s must be %s, but is %.100q.", at, form.Wanted, textcheck.Redact("", text))
	}
}

// CheckOptionalForm is CheckForm for text that may be left out.
func CheckOptionalForm(p *problem.List, at problem.Path, text string, form Form) {
	if text != "" {
		CheckForm(p, at, text, form)
	}
}
