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
		Description: "Returns the spelling of a column type that the provider sends to the metastore. " +
			"If Hive or Spark could not read the type, the function fails, and names the cause and the fix.",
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
