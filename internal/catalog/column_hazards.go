package catalog

import (
	"slices"
	"strings"

	"terraform-provider-metastore/internal/checks"
	"terraform-provider-metastore/internal/engines"
	"terraform-provider-metastore/internal/hivetype"
	"terraform-provider-metastore/internal/problem"
	"terraform-provider-metastore/internal/remedy"
)

// checkColons finds the columns with a colon in their name that a listed engine cannot use.
func checkColons(ps *problem.List, t Table, listed engines.Listed) {
	for i, column := range t.Columns {
		if !strings.Contains(column.Name, ":") {
			continue
		}
		if failing := listed.Among(t.settings().FailOnColons()); failing != engines.None {
			checks.ColumnSeparator.Errorf(ps, problem.Path{"columns", i, "name"}, "Separator in a column name",
				`The name %.200q holds a colon, so a table of this format cannot be used in %s. Use "_" in place of the colon.`, column.Name, failing).
				Offer(remedy.UnlistEngines).DependsOn(problem.Path{"serde"})
		}
	}
}

// checkCapitals finds the columns with a name, their own or a field's, that a listed engine would not find in the files.
func checkCapitals(ps *problem.List, t Table, listed engines.Listed) {
	missing := listed.Among(t.settings().MissNamesWithCapitals())
	if missing == engines.None {
		return
	}
	for i, column := range t.Columns {
		parsed, _ := hivetype.Parse(column.Type) // Validate reports a type that cannot be read.
		for j, name := range append([]string{column.Name}, fieldNames(parsed)...) {
			if name == strings.ToLower(name) {
				continue
			}
			at := problem.Path{"columns", i, "type"}
			if j == 0 {
				at = problem.Path{"columns", i, "name"}
			}
			checks.ColumnCase.Errorf(ps, at, "Name that is not found in Avro files",
				"Spark's avro source writes the name %q as it stands, and %s would look for it in lower case and read NULL. "+
					"Write the name in lower case, or use the Avro serde alone, without Spark's source.", name, missing).
				DependsOn(settingInputs(engines.AvroSchemaKey, engines.AvroSchemaURLKey)...)
		}
	}
}

// checkAvroTypes finds the columns whose type a listed engine cannot read from Avro files.
func checkAvroTypes(ps *problem.List, t Table, listed engines.Listed) {
	settings := t.settings()
	if !settings.UsesAvro() {
		return
	}
	for i, column := range t.Columns {
		parsed, _ := hivetype.Parse(column.Type) // Validate reports a type that cannot be read.
		for _, kind := range []hivetype.Kind{hivetype.TinyInt, hivetype.SmallInt, hivetype.Decimal, hivetype.Timestamp} {
			failing := listed.Among(settings.FailOnAvroKind(kind))
			if failing == engines.None || !holdsKind(parsed, kind) {
				continue
			}
			fix := "Write int instead"
			if !kind.IsInteger() {
				fix = "Use the Avro serde alone, without Spark's source, which writes such a value in another form"
			}
			checks.AvroType.Errorf(ps, problem.Path{"columns", i, "type"}, "Type that cannot be read from Avro",
				"The %s in column %q cannot be read in %s. %s.", kind, column.Name, failing, fix).
				DependsOn(append(settingInputs(engines.AvroSchemaKey, engines.AvroSchemaURLKey), problem.Path{"columns", i, "name"})...)
		}
	}
}

func holdsKind(t hivetype.Type, kind hivetype.Kind) bool {
	return t.Kind == kind || t.Element != nil && holdsKind(*t.Element, kind) ||
		slices.ContainsFunc(t.Fields, func(field hivetype.Field) bool { return holdsKind(field.Type, kind) })
}
