package ddl

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/problem"
)

// A PartitionFormat is what ALTER TABLE ... PARTITION gives one partition in place of what it would take from its table.
// What is empty here stays the table's. Private state can hold one, so its JSON keys never change.
type PartitionFormat struct {
	Storage catalog.Storage `json:"storage,omitzero"`
	// SerdeParameters are set, and the keys in Unset, which is sorted, are removed.
	SerdeParameters map[string]string `json:"serde_parameters,omitzero"`
	Unset           []string          `json:"unset,omitzero"`
	Columns         []catalog.Column  `json:"columns,omitzero"`
}

// FormatBeyond returns the classes and the serde parameters that a stored partition has in place of its table's.
func FormatBeyond(table catalog.StoredTable, p catalog.StoredPartition) (f PartitionFormat) {
	if p.Storage != table.Storage {
		f.Storage = StorageAsStated(p.Storage)
		if f.Storage.InputFormat == "" || f.Storage.OutputFormat == "" { // SQL names both, or neither.
			f.Storage = catalog.Storage{Serde: f.Storage.Serde}
		}
	}
	inherited, own := readersSettings(table.SerdeParameters), readersSettings(p.SerdeParameters)
	for key, value := range own {
		if old, has := inherited[key]; !has || old != value {
			f.set(key, value)
		}
	}
	for key := range inherited {
		if _, has := own[key]; !has {
			f.unset(key)
		}
	}
	return f
}

// readersSettings returns serde parameters with the default that every engine assumes, and without the copy of the location.
func readersSettings(stored map[string]string) map[string]string {
	settings := map[string]string{serializationFormat: defaultSerializationFormat}
	maps.Copy(settings, stored)
	delete(settings, catalog.PathParameter)
	return settings
}

func (f *PartitionFormat) set(key, value string) {
	if f.SerdeParameters == nil {
		f.SerdeParameters = map[string]string{}
	}
	f.SerdeParameters[key] = value
	f.Unset = slices.DeleteFunc(f.Unset, func(other string) bool { return other == key })
}

func (f *PartitionFormat) unset(key string) {
	delete(f.SerdeParameters, key)
	if at, found := slices.BinarySearch(f.Unset, key); !found {
		f.Unset = slices.Insert(f.Unset, at, key)
	}
}

// Equal reports whether two formats say the same.
func (f PartitionFormat) Equal(other PartitionFormat) bool {
	return f.Storage == other.Storage && maps.Equal(f.SerdeParameters, other.SerdeParameters) &&
		slices.Equal(f.Unset, other.Unset) && slices.EqualFunc(f.Columns, other.Columns, catalog.Column.SameShape)
}

// On returns a stored partition with the format.
func (f PartitionFormat) On(p catalog.StoredPartition) catalog.StoredPartition {
	p.Storage = catalog.Storage{
		Serde:        cmp.Or(f.Storage.Serde, p.Storage.Serde),
		InputFormat:  cmp.Or(f.Storage.InputFormat, p.Storage.InputFormat),
		OutputFormat: cmp.Or(f.Storage.OutputFormat, p.Storage.OutputFormat),
	}
	settings := map[string]string{}
	maps.Copy(settings, p.SerdeParameters)
	maps.Copy(settings, f.SerdeParameters)
	for _, key := range f.Unset {
		delete(settings, key)
	}
	if p.SerdeParameters = settings; f.Columns != nil {
		p.Columns = each(f.Columns, catalog.Column.Canonical)
	}
	return p
}

// AsFoundIn returns what a stored partition has in the places of which the format speaks.
func (f PartitionFormat) AsFoundIn(p catalog.StoredPartition) (found PartitionFormat) {
	stored := StorageAsStated(p.Storage)
	if f.Storage.Serde != "" {
		found.Storage.Serde = stored.Serde
	}
	if f.Storage.InputFormat != "" {
		found.Storage.InputFormat, found.Storage.OutputFormat = stored.InputFormat, stored.OutputFormat
	}
	for _, key := range slices.AppendSeq(slices.Clone(f.Unset), maps.Keys(f.SerdeParameters)) {
		value, has := p.SerdeParameters[key]
		switch isDefault := key == serializationFormat && f.SerdeParameters[key] == defaultSerializationFormat; {
		case has:
			found.set(key, value)
		case isDefault:
			found.set(key, defaultSerializationFormat)
		default:
			found.unset(key)
		}
	}
	if f.Columns != nil {
		found.Columns = each(p.Columns, func(c catalog.Column) catalog.Column { return catalog.Column{Name: c.Name, Type: c.Type} })
	}
	return found
}

// IsOf reports whether a stored partition has the format.
func (f PartitionFormat) IsOf(p catalog.StoredPartition) bool { return f.Equal(f.AsFoundIn(p)) }

// formatChanges are what can follow ALTER TABLE ... PARTITION (...) to give it a format of its own.
var formatChanges = []string{"SET FILEFORMAT", "SET SERDE", "SET SERDEPROPERTIES", "UNSET SERDEPROPERTIES", "REPLACE COLUMNS"}

func (d *definition) alterPartitionFormat(name string, at place) {
	f := d.object.PartitionFormats[name]
	setParameters := func() { d.properties(func(key, value string, _ int) { f.set(key, value) }) }
	switch {
	case d.accept("SET FILEFORMAT"):
		stated := d.fileFormat()
		stated.Serde = cmp.Or(stated.Serde, f.Storage.Serde)
		f.Storage = stated
	case d.accept("SET SERDE"):
		if f.Storage.Serde = d.className(); d.accept("WITH SERDEPROPERTIES") {
			setParameters()
		}
	case d.accept("SET SERDEPROPERTIES"):
		setParameters()
	case d.accept("UNSET SERDEPROPERTIES"):
		d.propertyKeys(func(key string, _ place) { f.unset(key) })
	case d.accept("REPLACE COLUMNS"):
		f.Columns = nil
		d.list(func() {
			f.Columns = append(f.Columns, catalog.Column{Name: d.name("a column's name"), Type: d.readType()})
			if d.accept("COMMENT") { // Engines show only those of the table.
				d.quoted("the column's comment")
			}
		})
	}
	if d.err != nil {
		return
	}
	if d.object.PartitionFormats == nil {
		d.object.PartitionFormats = map[string]PartitionFormat{}
	}
	d.object.PartitionFormats[name] = f
	d.object.mark(at, "partitions", problem.MapKey(name))
}

// cascadeToPartitions takes their own columns from the partitions, as CASCADE does.
func (o *Object) cascadeToPartitions() {
	for name, f := range o.PartitionFormats {
		if f.Columns = nil; f.Equal(PartitionFormat{}) {
			delete(o.PartitionFormats, name)
		} else {
			o.PartitionFormats[name] = f
		}
	}
}

// clauses returns what follows ALTER TABLE ... PARTITION (...) in each of the statements that give the format.
func (f PartitionFormat) clauses() (clauses []string) {
	switch keyword := formatKeyword(f.Storage.Format()); {
	case keyword != "" && f.Storage == storageOf(f.Storage.Format()):
		clauses = append(clauses, "SET FILEFORMAT "+keyword)
	case f.Storage.InputFormat != "":
		clauses = append(clauses, "SET FILEFORMAT INPUTFORMAT "+quoteString(f.Storage.InputFormat)+
			" OUTPUTFORMAT "+quoteString(f.Storage.OutputFormat)+textClause(" SERDE", f.Storage.Serde))
	case f.Storage.Serde != "":
		clauses = append(clauses, "SET SERDE "+quoteString(f.Storage.Serde))
	}
	if len(f.SerdeParameters) > 0 {
		clauses = append(clauses, "SET SERDEPROPERTIES "+tuple(renderProperties(f.SerdeParameters)))
	}
	if len(f.Unset) > 0 {
		clauses = append(clauses, "UNSET SERDEPROPERTIES "+tuple(each(f.Unset, quoteString)))
	}
	if len(f.Columns) > 0 {
		clauses = append(clauses, "REPLACE COLUMNS "+tuple(each(f.Columns, func(c catalog.Column) string {
			return quoteName(strings.ToLower(c.Name)) + " " + renderType(c.Type)
		})))
	}
	return clauses
}
