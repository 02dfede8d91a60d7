package hmsclient

import (
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/apache/thrift/lib/go/thrift"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/hmsclient/wire"
)

// Field ids of a Table and of the structs within it.
const (
	tableName          = 1
	tableDatabase      = 2
	tableOwner         = 3
	tableCreateTime    = 4
	tableStorage       = 7
	tablePartitionKeys = 8
	tableParameters    = 9
	tableOriginalText  = 10
	tableExpandedText  = 11
	tableType          = 12
	tableCatalog       = 17
	tableSerial        = 25

	storageColumns        = 1
	storageLocation       = 2
	storageInputFormat    = 3
	storageOutputFormat   = 4
	storageBucketCount    = 6
	storageSerde          = 7
	storageBucketColumns  = 8
	storageSortColumns    = 9
	storageParameters     = 10
	storageSkew           = 11
	storageSubdirectories = 12

	serdeClass      = 2
	serdeParameters = 3

	columnName    = 1
	columnType    = 2
	columnComment = 3

	sortColumn = 1
	sortOrder  = 2

	skewColumns   = 1
	skewValues    = 2
	skewLocations = 3
)

const (
	notBucketed = wire.I32(-1)
	descending  = wire.I32(0)
	ascending   = wire.I32(1)
)

var noSkewLocations = wire.Map{From: thrift.LIST, To: thrift.STRING}

// blankTable has the fields that a server or an engine would stumble over if they were absent.
func blankTable() wire.Struct {
	noStructs, noEntries := wire.Structs(nil), wire.StringMap(nil)
	storage := wire.Struct{}.
		With(storageColumns, noStructs).
		With(storageBucketCount, notBucketed).
		With(storageSerde, wire.Struct{}.With(serdeParameters, noEntries)).
		With(storageBucketColumns, wire.Strings(nil)).
		With(storageSortColumns, noStructs).
		With(storageParameters, noEntries)
	return wire.Struct{}.With(tableStorage, storage).With(tablePartitionKeys, noStructs).With(tableParameters, noEntries)
}

func decodeTable(raw wire.Struct) catalog.StoredTable {
	storage := raw.Struct(tableStorage)
	serde := storage.Struct(storageSerde)
	parameters := raw.Map(tableParameters).Strings()
	comment := parameters[catalog.CommentParameter]
	delete(parameters, catalog.CommentParameter)
	stored := catalog.Stored(catalog.Table{
		Database:        raw.Text(tableDatabase),
		Name:            raw.Text(tableName),
		Type:            raw.Text(tableType),
		Comment:         comment,
		Owner:           raw.Text(tableOwner),
		Location:        storage.Text(storageLocation),
		Storage:         decodeClasses(storage),
		Columns:         wire.Convert(storage.List(storageColumns), decodeColumn),
		PartitionKeys:   wire.Convert(raw.List(tablePartitionKeys), decodeColumn),
		Parameters:      parameters,
		SerdeParameters: serde.Map(serdeParameters).Strings(),
		Bucketing:       decodeBucketing(storage),
		Skew:            decodeSkew(storage),
		SQL:             raw.Text(tableOriginalText),
	})
	stored.Origin = catalog.Origin{Created: int64(wire.As[wire.I32](raw.Get(tableCreateTime))), Serial: int64(wire.As[wire.I64](raw.Get(tableSerial)))}
	return stored
}

func decodeClasses(storage wire.Struct) catalog.Storage {
	return catalog.Storage{
		Serde:        storage.Struct(storageSerde).Text(serdeClass),
		InputFormat:  storage.Text(storageInputFormat),
		OutputFormat: storage.Text(storageOutputFormat),
	}
}

func decodeColumn(raw wire.Struct) catalog.Column {
	return catalog.Column{Name: raw.Text(columnName), Type: raw.Text(columnType), Comment: raw.Text(columnComment)}
}

func decodeBucketing(storage wire.Struct) *catalog.Bucketing {
	count, columns := wire.As[wire.I32](storage.Get(storageBucketCount)), storage.List(storageBucketColumns).Strings()
	if count <= 0 || len(columns) == 0 {
		return nil
	}
	sortBy := wire.Convert(storage.List(storageSortColumns), func(raw wire.Struct) catalog.SortColumn {
		return catalog.SortColumn{Column: raw.Text(sortColumn), Descending: wire.As[wire.I32](raw.Get(sortOrder)) == descending}
	})
	return &catalog.Bucketing{Count: int64(count), Columns: columns, SortBy: sortBy}
}

func decodeSkew(storage wire.Struct) *catalog.Skew {
	raw := storage.Struct(storageSkew)
	columns := raw.List(skewColumns).Strings()
	if len(columns) == 0 {
		return nil
	}
	return &catalog.Skew{
		Columns:             columns,
		Values:              wire.Convert(raw.List(skewValues), wire.List.Strings),
		StoredAsDirectories: bool(wire.As[wire.Bool](storage.Get(storageSubdirectories))),
	}
}

// patchTable returns raw with the fields in which it differs from to replaced. All else is untouched.
func patchTable(raw wire.Struct, to catalog.StoredTable) wire.Struct {
	from := decodeTable(raw)
	raw = patchText(raw, tableDatabase, to.Database)
	raw = patchText(raw, tableName, to.Name)
	raw = patchText(raw, tableType, to.Type)
	raw = patchText(raw, tableOwner, to.Owner)
	raw = patchColumns(raw, tablePartitionKeys, to.PartitionKeys)
	if from.SQL != to.SQL {
		raw = raw.With(tableOriginalText, wire.String(to.SQL)).With(tableExpandedText, wire.String(to.SQL))
	}
	if to.ExpandedSQL != "" {
		raw = raw.With(tableExpandedText, wire.String(to.ExpandedSQL))
	}

	parameters := make(map[string]string, len(to.Parameters)+1)
	maps.Copy(parameters, to.Parameters)
	if _, had := raw.Map(tableParameters).Strings()[catalog.CommentParameter]; to.Comment != "" || had && from.Comment == "" {
		parameters[catalog.CommentParameter] = to.Comment
	}
	raw = patchMap(raw, tableParameters, parameters)
	return raw.With(tableStorage, patchStorage(raw.Struct(tableStorage), from, to))
}

func patchStorage(storage wire.Struct, from, to catalog.StoredTable) wire.Struct {
	storage = patchColumns(storage, storageColumns, to.Columns)
	storage = patchText(storage, storageLocation, to.Location)
	storage = patchFormat(storage, to.Storage, to.SerdeParameters)
	if !reflect.DeepEqual(from.Bucketing, to.Bucketing) {
		storage = withBucketing(storage, to.Bucketing)
	}
	if !reflect.DeepEqual(from.Skew, to.Skew) {
		storage = withSkew(storage, to.Skew)
	}
	return storage
}

func patchFormat(storage wire.Struct, classes catalog.Storage, settings map[string]string) wire.Struct {
	storage = patchText(storage, storageInputFormat, classes.InputFormat)
	storage = patchText(storage, storageOutputFormat, classes.OutputFormat)
	serde := patchText(storage.Struct(storageSerde), serdeClass, classes.Serde)
	return storage.With(storageSerde, patchMap(serde, serdeParameters, settings))
}

// patchColumns builds each column on the stored one of its name, which may have fields unknown here.
func patchColumns(raw wire.Struct, id int16, columns []catalog.Column) wire.Struct {
	if slices.Equal(wire.Convert(raw.List(id), decodeColumn), columns) {
		return raw
	}
	stored := map[string]wire.Struct{}
	for _, column := range raw.List(id).Structs() {
		stored[strings.ToLower(column.Text(columnName))] = column
	}
	return raw.With(id, wire.ListOf(columns, func(column catalog.Column) wire.Struct {
		patched := patchText(stored[strings.ToLower(column.Name)], columnName, strings.ToLower(column.Name))
		return patchText(patchText(patched, columnType, column.Type), columnComment, column.Comment)
	}))
}

func withBucketing(storage wire.Struct, b *catalog.Bucketing) wire.Struct {
	if b == nil {
		b = &catalog.Bucketing{Count: int64(notBucketed)}
	}
	sortBy := wire.ListOf(b.SortBy, func(sort catalog.SortColumn) wire.Struct {
		if sort.Descending {
			return wire.Args(lower(sort.Column), descending)
		}
		return wire.Args(lower(sort.Column), ascending)
	})
	return storage.
		With(storageBucketCount, wire.I32(b.Count)).
		With(storageBucketColumns, wire.ListOf(b.Columns, lower)).
		With(storageSortColumns, sortBy)
}

func withSkew(storage wire.Struct, s *catalog.Skew) wire.Struct {
	if s == nil {
		s = &catalog.Skew{}
	}
	// Hive records here the directory of each skewed value that it has written.
	raw := storage.Struct(storageSkew)
	locations := noSkewLocations
	for _, entry := range raw.Map(skewLocations).Entries {
		key := wire.As[wire.List](entry.Key).Strings()
		if slices.ContainsFunc(s.Values, func(values []string) bool { return slices.Equal(values, key) }) {
			locations.Entries = append(locations.Entries, entry)
		}
	}
	raw = raw.
		With(skewColumns, wire.ListOf(s.Columns, lower)).
		With(skewValues, wire.ListOf(s.Values, wire.Strings)).
		With(skewLocations, locations)
	return storage.With(storageSkew, raw).With(storageSubdirectories, wire.Bool(s.StoredAsDirectories))
}
