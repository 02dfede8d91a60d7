package provider_test

import (
	"fmt"
	"strings"
	"testing"

	"terraform-provider-metastore/internal/glue/gluetest"
	"terraform-provider-metastore/internal/provider/providertest/standin"
)

func tableOfPeople(column, more string) string {
	return fmt.Sprintf(`
resource "metastore_database" "this" {
  name     = "hr"
  location = "file://$DIR/lake"
}
resource "metastore_table" "people" {
  database = metastore_database.this.name
  name     = "people"
  format   = "text"
  columns  = [{ name = %q, type = "string" }]
  %s
}`, column, more)
}

// editPeople has another client change the storage of the table, which has one column.
func (g *onGlue) editPeople(edit func(storage, column gluetest.Object)) {
	table, _ := g.Call("GetTable", gluetest.Object{"DatabaseName": "hr", "Name": "people"})["Table"].(gluetest.Object)
	storage, _ := table["StorageDescriptor"].(gluetest.Object)
	columns, _ := storage["Columns"].([]any)
	column, _ := columns[0].(gluetest.Object)
	edit(storage, column)
	g.Call("UpdateTable", gluetest.Object{"DatabaseName": "hr", "TableInput": gluetest.Object{
		"Name": "people", "Owner": table["Owner"], "TableType": table["TableType"], "Parameters": table["Parameters"], "StorageDescriptor": storage,
	}})
}

func TestARenamedColumnKeepsItsParametersInGlue(t *testing.T) {
	g := newOnGlue(t)
	g.apply(tableOfPeople("ssn", ""))
	g.editPeople(func(_, column gluetest.Object) { column["Parameters"] = gluetest.Object{"pii": "yes"} })
	g.apply(tableOfPeople("Tax_ID", `renamed_columns = { ssn = "Tax_ID" }`))
	g.editPeople(func(_, column gluetest.Object) {
		g.Want("the column", column, gluetest.Object{"Name": "tax_id", "Type": "string", "Parameters": gluetest.Object{"pii": "yes"}})
	})
}

func TestAPlanRefusesToChangeTheColumnsOfTheSchemaRegistry(t *testing.T) {
	g := newOnGlue(t)
	g.apply(tableOfPeople("ssn", ""))
	g.editPeople(func(storage, _ gluetest.Object) {
		storage["SchemaReference"] = gluetest.Object{"SchemaVersionNumber": 1}
	})
	if _, said := g.plan(standin.Options{}, tableOfPeople("tax_id", `renamed_columns = { ssn = "tax_id" }`)); !strings.Contains(said.String(), "Schema Registry") {
		t.Errorf("the plan of a new column said %q", said)
	}
	_, said := g.plan(standin.Options{}, tableOfPeople("ssn", `comment = "Staff"`))
	g.succeeds(said)
}
