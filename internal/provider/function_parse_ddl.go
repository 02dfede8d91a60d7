package provider

import (
	"github.com/hashicorp/terraform-plugin-framework/function"

	"terraform-provider-metastore/internal/ddl"
)

func newParseDDLFunction() function.Function {
	return textFunction[[]ddlTableModel]{
		name:    "parse_ddl",
		summary: "Reads CREATE TABLE statements into arguments for metastore_table",
		description: "Reads a script from Hive, Spark or Athena, and returns a list with one object for each " +
			"`CREATE TABLE`. The objects' attributes are named as the arguments of `metastore_table`.",
		argument: "One or more statements.",
		returns:  function.ListReturn{ElementType: ddlTableType()},
		read: func(text string) ([]ddlTableModel, error) {
			tables, err := ddl.Parse(text)
			models := make([]ddlTableModel, len(tables))
			for i, table := range tables {
				models[i] = newDDLTableModel(table)
			}
			return models, err
		},
	}
}
