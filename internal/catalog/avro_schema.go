package catalog

import (
	"reflect"
	"slices"

	"terraform-provider-metastore/internal/avroschema"
	"terraform-provider-metastore/internal/checks"
	"terraform-provider-metastore/internal/engines"
	"terraform-provider-metastore/internal/problem"
)

// checkAvroSchemaFollows refuses a change of columns that leaves the table's Avro schema behind. Engines take the columns from that.
func checkAvroSchemaFollows(ps *problem.List, shown, wanted Table, listed engines.Listed) {
	settings := wanted.settings()
	literal, readers := settings.Find(engines.AvroSchemaKey), listed.Among(settings.ThroughSerde())
	if wanted.Storage.Format() != "avro" || readers == engines.None || literal.Value != shown.settings().Find(engines.AvroSchemaKey).Value ||
		slices.EqualFunc(shown.Columns, wanted.Columns, Column.SameShape) {
		return
	}
	if fields, err := avroschema.Parse(literal.Value); err == nil && !slices.EqualFunc(wanted.Columns, fields, isColumnOf) {
		checks.AvroSchema.Errorf(ps, problem.Path{"columns"}, "Columns differ from the Avro schema",
			"In %s, the columns of %s are those of its %s, so queries would not find the new columns. Make the same change in that schema.",
			readers, wanted.ID(), engines.AvroSchemaKey).
			DependsOn(append(settingInputs(engines.AvroSchemaKey), everyColumn("name"), everyColumn("type"))...)
	}
}

// isColumnOf reports whether a column has the name and the type that the serde gives a field.
func isColumnOf(column Column, field avroschema.Field) bool {
	reported, err := field.Type.HiveType()
	return err == nil && column.SameShape(Column{Name: field.Name, Type: reported.String()})
}

func (t Table) hasColumnOf(field avroschema.Field) bool {
	return slices.ContainsFunc(t.Columns, func(column Column) bool { return isColumnOf(column, field) })
}

// avroSchemaFits reports whether the files of one Avro schema read the same under the next. A new field must have a default.
// A field may go, or get another type, only together with its column, since the check of columns judges that.
func (t Table) avroSchemaFits(change engines.SettingChange, other Table) bool {
	before, errBefore := avroschema.Parse(change.Before.Value)
	after, errAfter := avroschema.Parse(change.After.Value)
	mayLeave := func(name string) bool { return t.hasColumn(name) && !other.hasColumn(name) }
	fits := func(was, now avroschema.Field) bool {
		return avroTypeFits(was.Type, now.Type, t.hasColumnOf(was) && other.hasColumnOf(now))
	}
	return errBefore == nil && errAfter == nil && avroFieldsFit(before, after, fits, mayLeave)
}

func avroFieldsFit(before, after []avroschema.Field, fits func(was, now avroschema.Field) bool, mayLeave func(name string) bool) bool {
	old := make(map[string]avroschema.Field, len(before))
	for _, field := range before {
		old[field.Name] = field
	}
	for _, field := range after {
		if was, kept := old[field.Name]; kept && !fits(was, field) || !kept && !field.HasDefault {
			return false
		}
		delete(old, field.Name)
	}
	return !slices.ContainsFunc(sortedKeys(old), func(name string) bool { return !mayLeave(name) })
}

// avroTypeFits leaves to the check of columns what shows in a column's type, if the columns show both types.
func avroTypeFits(before, after avroschema.Type, inColumns bool) bool {
	switch {
	case before.Kind == avroschema.Record && after.Kind == avroschema.Record:
		fits := func(was, now avroschema.Field) bool { return avroTypeFits(was.Type, now.Type, inColumns) }
		return avroFieldsFit(before.Fields, after.Fields, fits, func(string) bool { return inColumns })
	case before.Element != nil && before.Kind == after.Kind:
		return avroTypeFits(*before.Element, *after.Element, inColumns)
	}
	return reflect.DeepEqual(before, after) || inColumns && isWrittenBySerde(before) && isWrittenBySerde(after)
}

// isWrittenBySerde reports whether a type is the one that the serde itself makes of a column's, as in the files that were measured.
func isWrittenBySerde(t avroschema.Type) bool {
	plain := avroschema.Type{Kind: t.Kind}
	return t.Kind != avroschema.Enum && t.Kind != avroschema.Fixed && (t.Logical == "" || t.HiveKind() != plain.HiveKind())
}
