// Package warnonly is the `warn_only` attribute, by which a user turns the errors of named checks into warnings.
package warnonly

import (
	"slices"

	"github.com/hashicorp/terraform-plugin-framework-validators/listvalidator"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"

	"terraform-provider-metastore/internal/clientconfig"
	"terraform-provider-metastore/internal/jobcheck"
	"terraform-provider-metastore/internal/problem"
	"terraform-provider-metastore/internal/provider/attribute"
	"terraform-provider-metastore/internal/provider/report"
)

// Attribute is the schema of Names.
func Attribute() schema.ListAttribute {
	list := attribute.OptionalTextList("The names of the [checks](../guides/checks.md#jobs-and-clients) whose errors become warnings. " +
		"Each message ends with the name of its check. Defaults to none.")
	list.Validators = []validator.List{listvalidator.ValueStringsAre(attribute.TextRule(jobcheck.Registry.CheckWaivable))}
	return list
}

// Names is the attribute's value, in which a stand-in may take the place of what is not known yet.
type Names []string

// Apply returns the problems as the user is to see them. While a name is unknown, those that it
// might turn into warnings wait until it is known.
func (n Names) Apply(problems problem.List) problem.List {
	return problem.Waivers{Entries: n, Unknown: slices.ContainsFunc(n, clientconfig.HasUnknown)}.Apply(problems)
}

// Report adds the problems as Apply returns them.
func (n Names) Report(diags *diag.Diagnostics, problems problem.List) {
	report.Problems(diags, n.Apply(problems))
}
