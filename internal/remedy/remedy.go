// Package remedy has the ways forward that a finding can offer, where their words depend on how the user declares objects:
// with a resource's attributes, or in the SQL files of a metastore_ddl. Each is a [problem.Remedy], and so has both wordings.
package remedy

import "terraform-provider-metastore/internal/problem"

// A plain remedy needs no facts of its finding.
type plain struct {
	attributes, sql string
}

func (r plain) InAttributes() string { return r.attributes }
func (r plain) InSQL() string        { return r.sql }

func worded(inAttributes, inSQL string) problem.Remedy { return plain{inAttributes, inSQL} }

// alike is for a remedy that lies outside the declaration, such as a setting of the provider.
func alike(words string) problem.Remedy { return plain{words, words} }
