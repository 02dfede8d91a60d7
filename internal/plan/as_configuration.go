package plan

import (
	"maps"

	"terraform-provider-metastore/internal/catalog"
)

// AsConfiguration returns an imported state without what a person writing its configuration would leave out.
func (t Table) AsConfiguration() Table {
	t.ID, t.Cascade, t.AllowUnsafe, t.ForceDestroy = Text{}, Flag{}, Flag{}, Flag{}
	if t.dialect() == catalog.HiveDialect {
		t.Dialect = Text{}
	}
	if !t.RunAsInvoker.Content {
		t.RunAsInvoker = Flag{}
	}
	if t.Format.IsSet() {
		t.Serde, t.InputFormat, t.OutputFormat = Text{}, Text{}, Text{}
	}
	if len(t.PartitionKeys.Content) == 0 {
		t.PartitionKeys = List[Column]{}
	}
	// Engines write this on every table, and it is the default.
	serde := Entries(t.SerdeParameters)
	maps.DeleteFunc(serde, func(key, value string) bool { return key == "serialization.format" && value == "1" })
	t.Parameters, t.SerdeParameters = nullIfEmpty(t.Parameters), nullIfEmpty(TextMap(serde))
	return t
}

// AsConfiguration returns an imported state without what a person writing its configuration would leave out.
func (d Database) AsConfiguration() Database {
	d.ID, d.Parameters = Text{}, nullIfEmpty(d.Parameters)
	return d
}

// AsConfiguration returns an imported state without what a person writing its configuration would leave out.
func (f Function) AsConfiguration() Function {
	f.ID = Text{}
	for _, uris := range []*List[string]{&f.Jars, &f.Files, &f.Archives} {
		if len(uris.Content) == 0 {
			*uris = List[string]{}
		}
	}
	return f
}

func nullIfEmpty(m Map[string]) Map[string] {
	if len(m.Content) == 0 {
		return Map[string]{}
	}
	return m
}
