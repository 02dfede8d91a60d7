package ddl

import (
	"errors"
	"fmt"
	"slices"

	"terraform-provider-metastore/internal/avroschema"
	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/checks"
	"terraform-provider-metastore/internal/engines"
	"terraform-provider-metastore/internal/problem"
)

// avroSchema returns an Avro table's own schema, or "" if it has none.
func (d *definition) avroSchema() (at problem.Path, literal string) {
	at, literal = problem.Path{"parameters", problem.MapKey(engines.AvroSchemaKey)}, d.table.Parameters[engines.AvroSchemaKey]
	if literal == "" {
		at, literal = problem.Path{"serde_parameters", problem.MapKey(engines.AvroSchemaKey)}, d.table.SerdeParameters[engines.AvroSchemaKey]
	}
	if literal == "none" || d.table.Storage.Serde != storageOf("avro").Serde {
		return at, ""
	}
	return at, literal
}

// columnsOfAvroSchema returns a copy of the columns if they come from an Avro schema, and otherwise nil.
func (d *definition) columnsOfAvroSchema() []catalog.Column {
	if d.object.Kind != Table {
		return nil
	}
	if _, literal := d.avroSchema(); literal == "" {
		return nil
	}
	return slices.Clone(d.table.Columns)
}

// noteOverruledChange records a statement that has changed such columns, since the schema undoes that.
func (d *definition) noteOverruledChange(before []catalog.Column, at place) {
	if d.err == nil && before != nil && !slices.EqualFunc(before, d.table.Columns, catalog.Column.SameShape) {
		d.object.note(at, checks.AvroSchema.Errorf(new(problem.List), nil, "Columns differ from the Avro schema",
			"Spark and Trino take the columns of %s from its %s, so this changes nothing. Set a new schema with SET TBLPROPERTIES instead.",
			d.object.ID(), engines.AvroSchemaKey))
	}
}

// adoptAvroSchema takes the columns from an Avro table's schema, which Hive puts before any that are listed.
func (d *definition) adoptAvroSchema() {
	at, literal := d.avroSchema()
	if literal == "" {
		return
	}
	columns, err := avroColumns(literal)
	if d.typedViews && errors.Is(err, avroschema.ErrInvalid) && len(d.table.Columns) > 0 {
		return // A recorded statement lists its columns, and an earlier release may have accepted its schema.
	}
	if err != nil {
		d.failOn(at, "%s: %v", engines.AvroSchemaKey, err)
	}
	d.table.Columns = columns
	d.object.columnPlaces = slices.Repeat([]place{d.object.placeOf(at)}, len(columns))
}

func avroColumns(literal string) ([]catalog.Column, error) {
	fields, err := avroschema.Parse(literal)
	if err != nil {
		return nil, err
	}
	if len(fields) == 0 {
		return nil, errors.New("the schema has no fields")
	}
	var columns []catalog.Column
	for _, field := range fields {
		t, err := field.Type.HiveType()
		if err != nil {
			return nil, fmt.Errorf("field %.200q: %w", field.Name, err)
		}
		columns = append(columns, catalog.Column{Name: field.Name, Type: t.String(), Comment: field.Doc}.Canonical())
	}
	return columns, nil
}
