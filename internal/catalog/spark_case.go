package catalog

import (
	"encoding/json"
	"slices"
	"strings"

	"terraform-provider-metastore/internal/checks"
	"terraform-provider-metastore/internal/engines"
	"terraform-provider-metastore/internal/hivetype"
	"terraform-provider-metastore/internal/problem"
	"terraform-provider-metastore/internal/remedy"
)

// ReadsNamesByCase reports whether a table with these parameters finds a value only under the exact
// name in Spark's copy of the schema. Spark's other sources ignore case.
func ReadsNamesByCase(parameters map[string]string) bool {
	return strings.EqualFold(parameters[SparkProviderParameter], "json")
}

// RecasesName reports whether a declared name asks for another case than the recorded one. One in
// lower case never does, since that is how the metastore lists every name.
func RecasesName(declared, recorded string) bool {
	return SameName(declared, recorded) && !SameText(declared, recorded) && declared != strings.ToLower(declared)
}

// RecasesType is RecasesName for the struct fields within two spellings of one type.
func RecasesType(declared, recorded string) bool {
	d, errDeclared := hivetype.ParseForSpark(declared)
	r, errRecorded := hivetype.ParseForSpark(recorded)
	return errDeclared == nil && errRecorded == nil && hivetype.Same(declared, recorded) &&
		!slices.EqualFunc(fieldNames(d), fieldNames(r), func(a, b string) bool { return !RecasesName(a, b) })
}

func fieldNames(t hivetype.Type) (names []string) {
	for _, field := range t.Fields {
		names = append(append(names, field.Name), fieldNames(field.Type)...)
	}
	if t.Element != nil {
		names = append(names, fieldNames(*t.Element)...)
	}
	return names
}

// RecasesColumns reports whether any declared column, or a field within it, asks for another case.
func RecasesColumns(declared, recorded []Column) bool {
	for i := range min(len(declared), len(recorded)) {
		if RecasesName(declared[i].Name, recorded[i].Name) || RecasesType(declared[i].Type, recorded[i].Type) {
			return true
		}
	}
	return false
}

func (c TableChange) recases(current StoredTable) bool {
	return ReadsNamesByCase(current.Parameters) && RecasesColumns(c.After.Columns, c.Before.Columns)
}

// refuseNewCase refuses another letter case where that is a rename.
func (c TableChange) refuseNewCase(ps *problem.List, current StoredTable, listed engines.Listed) {
	if concerned := listed.Among(engines.Spark); !c.AllowUnsafe && concerned != engines.None {
		checks.ColumnCase.Errorf(ps, problem.Path{"columns"}, "Letter case decides what is read",
			"A name in %s would change its letter case. For %s, such a change is a rename, "+
				"since the json source finds values by their exact names. Values in files with the old spelling would read as NULL. "+
				"Keep the spelling that the files have.", current.ID(), concerned).
			Advise(remedy.AllowNewColumns)
	}
}

// recaseSparkCopy gives the names in Spark's copy the case that the declared columns ask for.
func (t *StoredTable) recaseSparkCopy(declared []Column) {
	schema, ok := t.sparkSchema()
	if !ok {
		return
	}
	row := hivetype.Type{Kind: hivetype.Struct}
	for _, column := range declared {
		parsed, _ := hivetype.ParseForSpark(column.Type) // One that does not parse has no fields to follow.
		row.Fields = append(row.Fields, hivetype.Field{Name: column.Name, Type: parsed})
	}
	if schema.recase(row) {
		text, _ := json.Marshal(schema) // It holds only what JSON decoding gave, and strings.
		t.setSparkSchemaText(string(text))
	}
}

func (n sparkNode) recase(declared hivetype.Type) (changed bool) {
	if declared.Element != nil {
		return asNode(n["elementType"]).recase(*declared.Element) || asNode(n["valueType"]).recase(*declared.Element)
	}
	fields := fieldsByName(n)
	for _, member := range declared.Fields {
		field := fields[strings.ToLower(member.Name)]
		if RecasesName(member.Name, field.text("name")) {
			field["name"], changed = member.Name, true
		}
		changed = asNode(field["type"]).recase(member.Type) || changed
	}
	return changed
}
