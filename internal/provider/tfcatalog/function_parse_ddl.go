package tfcatalog

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/function"
	"github.com/hashicorp/terraform-plugin-framework/types"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/ddl"
	"terraform-provider-metastore/internal/plan"
	"terraform-provider-metastore/internal/provider/textfunc"
	"terraform-provider-metastore/internal/provider/tfvalue"
)

// NewParseDDLFunction returns the function parse_ddl.
func NewParseDDLFunction() function.Function {
	element := parsedTableType()
	return textfunc.Function[attr.Value]{
		Name:    "parse_ddl",
		Summary: "Reads CREATE TABLE statements into arguments for metastore_table",
		Description: "Reads a script from Hive, Spark, Trino or Athena, and returns a list with one object for each " +
			"`CREATE TABLE`. The attributes of each object have the same names as the arguments of `metastore_table`.",
		Argument: "The text of one or more SQL statements. A line such as `-- dialect: spark` names the engine that the statements were written for.",
		Returns:  function.ListReturn{ElementType: element},
		Read: func(text string) (attr.Value, error) {
			tables, err := ddl.Parse(text)
			if err != nil {
				return nil, err
			}
			ctx := context.Background() // Conversions of values make no use of it.
			t := element.TerraformType(ctx)
			list := tfvalue.List(t, tables, func(table catalog.Table) tftypes.Value { return encodeParsedTable(table, t) })
			return types.ListType{ElemType: element}.ValueFromTerraform(ctx, list)
		},
	}
}

// parsedTableType has those arguments of metastore_table that a CREATE TABLE can give.
func parsedTableType() types.ObjectType {
	attributes := map[string]attr.Type{}
	for _, name := range []string{
		"database", "name", "comment", "location", "format", "serde", "input_format", "output_format",
		"columns", "partition_keys", "parameters", "serde_parameters", "bucketing", "skew",
	} {
		attributes[name] = tableSchema().Attributes[name].GetType()
	}
	return types.ObjectType{AttrTypes: attributes}
}

func encodeParsedTable(table catalog.Table, t tftypes.Type) tftypes.Value {
	arguments := plan.TableOf(table)
	if table.Columns == nil { // The serde finds them, which an empty list would not let it do.
		arguments.Columns = plan.List[plan.Column]{}
	}
	return tfvalue.Encode(arguments, t).Value(t)
}
