package tfcatalog

import (
	"regexp"
	"slices"

	"terraform-provider-metastore/internal/checks"
	"terraform-provider-metastore/internal/problem"
	"terraform-provider-metastore/internal/provider/report"
)

const nameRegexDescription = "A [regular expression](https://github.com/google/re2/wiki/Syntax). " +
	"Only the names in which it finds a match are kept. By default all names are kept."

// matching applies a configuration's name_regex.
func (q query) matching(names []string) []string {
	pattern, err := regexp.Compile(q.config.Text("name_regex"))
	if err != nil {
		var ps problem.List
		checks.ArgumentValue.Errorf(&ps, problem.Path{"name_regex"}, "Invalid regular expression",
			`%v. "Anything" is written .* rather than *.`, err)
		report.Problems(q.diags, ps)
		return nil
	}
	return slices.DeleteFunc(names, func(name string) bool { return !pattern.MatchString(name) })
}
