package provider

import (
	"slices"

	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/hivetype"
)

type attributeTypes = map[string]tftypes.Type

var (
	columnType = tftypes.Object{AttributeTypes: attributeTypes{
		"name": tftypes.String, "type": tftypes.String, "comment": tftypes.String,
	}}
	sortColumnType = tftypes.Object{AttributeTypes: attributeTypes{"column": tftypes.String, "descending": tftypes.Bool}}
	bucketingType  = tftypes.Object{AttributeTypes: attributeTypes{
		"count": tftypes.Number, "columns": textListType, "sort_by": tftypes.List{ElementType: sortColumnType},
	}}
	skewType = tftypes.Object{AttributeTypes: attributeTypes{
		"columns": textListType, "values": tftypes.List{ElementType: textListType}, "stored_as_directories": tftypes.Bool,
	}}
)

// tableOf reads the attributes of a table or a view. Its storage is the three classes, not the format.
func tableOf(values object) catalog.Table {
	t := catalog.Table{
		Database:        values.text("database"),
		Name:            values.text("name"),
		Type:            catalog.ExternalTable,
		Comment:         values.text("comment"),
		Owner:           values.text("owner"),
		Location:        values.text("location"),
		Storage:         storageOf(values),
		Columns:         columnsOf(values["columns"]),
		PartitionKeys:   columnsOf(values["partition_keys"]),
		Parameters:      textMapOf(values["parameters"]),
		SerdeParameters: textMapOf(values["serde_parameters"]),
		Bucketing:       bucketingOf(values["bucketing"]),
		Skew:            skewOf(values["skew"]),
		SQL:             values.text("sql"),
	}
	if values.has("sql") {
		t.Type = catalog.VirtualView
	}
	return t
}

// tableAttributes is the reverse of tableOf, for a table in declared form.
func tableAttributes(t catalog.Table) object {
	return storageAttributes(t.Storage).with(object{
		"database":         textValue(t.Database),
		"name":             textValue(t.Name),
		"comment":          optionalTextValue(t.Comment),
		"owner":            optionalTextValue(t.Owner),
		"location":         optionalTextValue(t.Location),
		"columns":          columnsValue(t.Columns),
		"partition_keys":   columnsValue(t.PartitionKeys),
		"parameters":       textMapValue(t.Parameters),
		"serde_parameters": textMapValue(t.SerdeParameters),
		"bucketing":        bucketingValue(t.Bucketing),
		"skew":             skewValue(t.Skew),
		"sql":              optionalTextValue(t.SQL),
	})
}

var classAttributes = []string{"serde", "input_format", "output_format"}

func storageOf(values object) catalog.Storage {
	return catalog.Storage{Serde: values.text("serde"), InputFormat: values.text("input_format"), OutputFormat: values.text("output_format")}
}

func storageAttributes(s catalog.Storage) object {
	return object{
		"format":        optionalTextValue(s.Format()),
		"serde":         optionalTextValue(s.Serde),
		"input_format":  optionalTextValue(s.InputFormat),
		"output_format": optionalTextValue(s.OutputFormat),
	}
}

func columnsOf(v tftypes.Value) []catalog.Column {
	return listOf(v, func(element tftypes.Value) catalog.Column {
		column := objectOf(element)
		return catalog.Column{Name: column.text("name"), Type: column.text("type"), Comment: column.text("comment")}
	})
}

func columnsValue(columns []catalog.Column) tftypes.Value {
	return listValue(columnType, columns, func(c catalog.Column) tftypes.Value {
		return tftypes.NewValue(columnType, map[string]tftypes.Value{
			"name": textValue(c.Name), "type": textValue(c.Type), "comment": optionalTextValue(c.Comment),
		})
	})
}

// respellColumns keeps a diff to the columns that really change.
func respellColumns(value, recorded tftypes.Value) tftypes.Value {
	elements, recordedElements := slices.Clone(scalarOf[[]tftypes.Value](value)), scalarOf[[]tftypes.Value](recorded)
	for i := range min(len(elements), len(recordedElements)) {
		column, old, kept := objectOf(elements[i]), objectOf(recordedElements[i]), object{}
		if !isSet(column["name"]) || !catalog.SameName(column.text("name"), old.text("name")) {
			continue
		}
		kept["name"] = old["name"]
		if isSet(column["type"]) && hivetype.Same(column.text("type"), old.text("type")) {
			kept["type"] = old["type"]
		}
		elements[i] = column.with(kept).value(columnType)
	}
	return tftypes.NewValue(value.Type(), elements)
}

func bucketingOf(v tftypes.Value) *catalog.Bucketing {
	values := objectOf(v)
	if values == nil {
		return nil
	}
	sortBy := listOf(values["sort_by"], func(element tftypes.Value) catalog.SortColumn {
		sort := objectOf(element)
		return catalog.SortColumn{Column: sort.text("column"), Descending: sort.flag("descending")}
	})
	return &catalog.Bucketing{Count: values.integer("count"), Columns: textsOf(values["columns"]), SortBy: sortBy}
}

func bucketingValue(b *catalog.Bucketing) tftypes.Value {
	if b == nil {
		return nullValue(bucketingType)
	}
	sortBy := listValue(sortColumnType, b.SortBy, func(sort catalog.SortColumn) tftypes.Value {
		return object{"column": textValue(sort.Column), "descending": flagValue(sort.Descending)}.value(sortColumnType)
	})
	return object{"count": integerValue(b.Count), "columns": textsValue(b.Columns), "sort_by": sortBy}.value(bucketingType)
}

func skewOf(v tftypes.Value) *catalog.Skew {
	values := objectOf(v)
	if values == nil {
		return nil
	}
	return &catalog.Skew{
		Columns:             textsOf(values["columns"]),
		Values:              listOf(values["values"], textsOf),
		StoredAsDirectories: values.flag("stored_as_directories"),
	}
}

func skewValue(s *catalog.Skew) tftypes.Value {
	if s == nil {
		return nullValue(skewType)
	}
	return object{
		"columns":               textsValue(s.Columns),
		"values":                listValue(textListType, s.Values, textsValue),
		"stored_as_directories": flagValue(s.StoredAsDirectories),
	}.value(skewType)
}
