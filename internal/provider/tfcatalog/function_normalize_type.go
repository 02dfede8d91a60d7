package tfcatalog

import (
	"fmt"

	"github.com/hashicorp/terraform-plugin-framework/function"

	"terraform-provider-metastore/internal/checks"
	"terraform-provider-metastore/internal/hivetype"
	"terraform-provider-metastore/internal/provider/textfunc"
)

// NewNormalizeTypeFunction returns the function normalize_type.
func NewNormalizeTypeFunction() function.Function {
	return textfunc.Function[string]{
		Name:    "normalize_type",
		Summary: "Spells a column type as the metastore stores it",
		Description: "Returns the canonical spelling of a column type. " +
			"Fails, with the cause and the fix, on a type that Hive or Spark could not read.",
		Argument: "A type as Hive or Spark DDL spells it.",
		Returns:  function.StringReturn{},
		Read: func(text string) (string, error) {
			normal, err := hivetype.Normalize(text)
			if err != nil {
				return "", fmt.Errorf("%w. %s", err, checks.ColumnType.Ending())
			}
			return normal, nil
		},
	}
}
