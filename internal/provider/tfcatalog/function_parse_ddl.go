package tfcatalog

import (
	"errors"
	"fmt"
	"github.com/hashicorp/terraform-plugin-framework/function"

	"terraform-provider-metastore/internal/checks"
	"terraform-provider-metastore/internal/ddl"
	"terraform-provider-metastore/internal/provider/textfunc"
)

// NewParseDDLFunction returns the function parse_ddl.
func NewParseDDLFunction() function.Function {
	return textfunc.Function[[]ddlTableModel]{
		Name:    "parse_ddl",
		Summary: "Reads CREATE TABLE statements into arguments for metastore_table",
		Description: "Reads a script from Hive, Spark or Athena, and returns a list with one object for each " +
			"`CREATE TABLE`. The objects' attributes are named as the arguments of `metastore_table`.",
		Argument: "One or more statements.",
		Returns:  function.ListReturn{ElementType: ddlTableType()},
		Read: func(text string) ([]ddlTableModel, error) {
			tables, err := ddl.Parse(text)
			if wrong, ok := errors.AsType[*ddl.Error](err); ok {
				return nil, errors.New(wrong.Message())
			} else if err != nil {
				return nil, fmt.Errorf("%w. %s", err, checks.SizeLimit.Ending())
			}
			models := make([]ddlTableModel, len(tables))
			for i, table := range tables {
				models[i] = newDDLTableModel(table)
			}
			return models, nil
		},
	}
}
