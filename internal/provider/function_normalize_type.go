package provider

import (
	"github.com/hashicorp/terraform-plugin-framework/function"

	"terraform-provider-metastore/internal/hivetype"
)

func newNormalizeTypeFunction() function.Function {
	return textFunction[string]{
		name:    "normalize_type",
		summary: "Spells a column type as the metastore stores it",
		description: "Returns the canonical spelling of a column type. " +
			"Fails, with the cause and the fix, on a type that Hive or Spark could not read.",
		argument: "A type as Hive or Spark DDL spells it.",
		returns:  function.StringReturn{},
		read:     hivetype.Normalize,
	}
}
