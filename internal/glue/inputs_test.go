package glue

import (
	"reflect"
	"slices"
	"testing"
	"time"

	sdk "github.com/aws/aws-sdk-go-v2/service/glue"
	"github.com/aws/aws-sdk-go-v2/service/glue/types"

	"terraform-provider-metastore/internal/catalog"
)

// filled returns an object in which no field is zero, down to a depth that reaches a column's parameters.
func filled[T any]() *T {
	object := new(T)
	fill(reflect.ValueOf(object).Elem(), 8)
	return object
}

func fill(v reflect.Value, depth int) {
	if depth == 0 || !v.CanSet() {
		return
	}
	switch v.Kind() {
	case reflect.String:
		v.SetString("x")
	case reflect.Bool:
		v.SetBool(true)
	case reflect.Int32, reflect.Int64:
		v.SetInt(1)
	case reflect.Pointer:
		v.Set(reflect.New(v.Type().Elem()))
		fill(v.Elem(), depth)
	case reflect.Slice:
		v.Set(reflect.MakeSlice(v.Type(), 1, 1))
		fill(v.Index(0), depth)
	case reflect.Map:
		if v.Type() == reflect.TypeFor[map[string]string]() {
			v.Set(reflect.ValueOf(map[string]string{"x": "x", catalog.DDLTimeParameter: "1"}))
		}
	case reflect.Struct:
		if v.Type() == reflect.TypeFor[time.Time]() {
			v.Set(reflect.ValueOf(time.Unix(1, 0)))
		}
		for _, field := range v.Fields() {
			fill(field, depth-1)
		}
	}
}

func exportedFields(of reflect.Type) (names []string) {
	for _, field := range reflect.VisibleFields(of) {
		if field.IsExported() {
			names = append(names, field.Name)
		}
	}
	return names
}

// An update replaces an object whole. So this fails for a field that a newer SDK adds to an input, until that is carried too.
func TestAnUpdateCarriesEveryFieldOfItsInput(t *testing.T) {
	database, table, partition, function := filled[types.Database](), filled[types.Table](), filled[types.Partition](), filled[types.UserDefinedFunction]()
	table.StorageDescriptor.SchemaReference, partition.StorageDescriptor.SchemaReference = nil, nil // It does not go with columns.
	for _, c := range []struct {
		read, written any
		// refused is a field whose presence keeps an object from being written.
		refused string
	}{
		{read: database, written: databaseInput(database, decodeDatabase("x", database).Database)},
		{read: table, written: tableInput(table, decodeTable(catalog.TableKey("x", "x"), table), nil), refused: "ViewDefinition"},
		{read: partition, written: partitionInput(partition, decodePartition(partition).StoredPartition)},
		{read: function, written: functionInput(function, decodeFunction(catalog.FunctionKey("x", "x"), function))},
	} {
		read, written := reflect.ValueOf(c.read).Elem(), reflect.ValueOf(c.written).Elem()
		for _, name := range exportedFields(written.Type()) {
			was, now := read.FieldByName(name), written.FieldByName(name)
			if name != c.refused && (!was.IsValid() || now.IsZero() || !reflect.DeepEqual(was.Interface(), now.Interface())) {
				t.Errorf("%s.%s is not carried from the object as it was read", written.Type(), name)
			}
		}
	}
}

func TestAnUpdateLeavesOutWhatGlueReturnsButRefuses(t *testing.T) {
	stored := &types.StorageDescriptor{
		Columns: []types.Column{{Name: new("id"), Type: new("int")}}, SchemaReference: filled[types.SchemaReference](),
		SerdeInfo: &types.SerDeInfo{Name: new(""), SerializationLibrary: new("")},
	}
	table, partition := &types.Table{StorageDescriptor: stored}, &types.Partition{StorageDescriptor: stored}
	want := &types.StorageDescriptor{SchemaReference: stored.SchemaReference, SerdeInfo: &types.SerDeInfo{}}
	for kind, got := range map[string]*types.StorageDescriptor{
		"table":     tableInput(table, decodeTable(catalog.TableKey("x", "x"), table), nil).StorageDescriptor,
		"partition": partitionInput(partition, decodePartition(partition).StoredPartition).StorageDescriptor,
	} {
		if !reflect.DeepEqual(got, want) {
			t.Errorf("the %s is written with %+v and the serde %+v", kind, got, got.SerdeInfo)
		}
	}

	revised := decodePartition(partition).StoredPartition
	revised.Columns[0].Type = "bigint"
	if got := partitionInput(partition, revised).StorageDescriptor; got.SchemaReference != nil || !slices.Equal(decodeColumns(got.Columns), revised.Columns) {
		t.Errorf("a partition with new columns is written with %+v", got)
	}
}

// A new option of an update may have a default that loses something, so each must be looked at.
func TestEveryOptionOfAnUpdateIsKnown(t *testing.T) {
	for input, known := range map[reflect.Type][]string{
		reflect.TypeFor[sdk.UpdateDatabaseInput](): {"CatalogId", "DatabaseInput", "Name"},
		reflect.TypeFor[sdk.UpdateTableInput](): {
			"CatalogId", "DatabaseName", "Force", "Name", "SkipArchive", "TableInput", "TransactionId", "UpdateOpenTableFormatInput", "VersionId", "ViewUpdateAction",
		},
		reflect.TypeFor[sdk.BatchUpdatePartitionInput]():          {"CatalogId", "DatabaseName", "Entries", "TableName"},
		reflect.TypeFor[types.BatchUpdatePartitionRequestEntry](): {"PartitionInput", "PartitionValueList"},
		reflect.TypeFor[sdk.UpdateUserDefinedFunctionInput]():     {"CatalogId", "DatabaseName", "FunctionInput", "FunctionName"},
	} {
		if got := slices.Sorted(slices.Values(exportedFields(input))); !slices.Equal(got, known) {
			t.Errorf("%s has the fields %q, and the store was written for %q", input, got, known)
		}
	}
}

func TestSkewedValuesAreSpeltAsHivesClientDoes(t *testing.T) {
	for joined, items := range map[string][]string{
		"1$a": {"a"}, "2$US4$2026": {"US", "2026"}, "0$3$1$x": {"", "1$x"}, "3$é😀1$z": {"é😀", "z"},
	} {
		if got := joinSkewedValue(items); got != joined {
			t.Errorf("%q are joined as %q, want %q", items, got, joined)
		}
		if got := splitSkewedValue(joined); !slices.Equal(got, items) {
			t.Errorf("%q is split into %q, want %q", joined, got, items)
		}
	}
	for _, plain := range []string{"", "US", "5$", "$5", "1$ab", "-1$a"} {
		if got := splitSkewedValue(plain); !slices.Equal(got, []string{plain}) {
			t.Errorf("%q is split into %q, want one item", plain, got)
		}
	}
}
