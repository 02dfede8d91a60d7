package plan

import (
	"slices"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/checks"
	"terraform-provider-metastore/internal/iceberg"
	"terraform-provider-metastore/internal/problem"
	"terraform-provider-metastore/internal/textcheck"
)

// IcebergTable is the configuration, plan or state of an Iceberg table.
type IcebergTable struct {
	// Lineage is that of [iceberg.Table], and no attribute.
	Lineage catalog.Lineage

	ID                Text                `attribute:"id"`
	Database          Text                `attribute:"database"`
	Name              Text                `attribute:"name"`
	Comment           Text                `attribute:"comment"`
	Owner             Text                `attribute:"owner"`
	Location          Text                `attribute:"location"`
	FormatVersion     Integer             `attribute:"format_version"`
	Columns           List[IcebergColumn] `attribute:"columns"`
	PartitionBy       List[string]        `attribute:"partition_by"`
	SortBy            List[string]        `attribute:"sort_by"`
	IdentifierColumns List[string]        `attribute:"identifier_columns"`
	Properties        Map[string]         `attribute:"properties"`

	// write_only.go describes these.
	PropertiesWO        Map[string]  `attribute:"properties_wo"`
	PropertiesWOKeys    List[string] `attribute:"properties_wo_keys"`
	PropertiesWOVersion Integer      `attribute:"properties_wo_version"`

	// These steer the provider, and are not stored with the table.
	RenamedColumns Map[string]  `attribute:"renamed_columns"`
	RegisterFrom   Text         `attribute:"register_from"`
	AllowUnsafe    Flag         `attribute:"allow_unsafe_column_changes"`
	ForceDestroy   Flag         `attribute:"force_destroy"`
	WarnOnly       List[string] `attribute:"warn_only"`
}

// IcebergColumn is a column of an Iceberg table.
type IcebergColumn struct {
	Name     Text `attribute:"name"`
	Type     Text `attribute:"type"`
	Required Flag `attribute:"required"`
	Comment  Text `attribute:"comment"`
}

// Key names the table, if its names are known.
func (t IcebergTable) Key() (catalog.Key, bool) {
	return catalog.TableKey(t.Database.Content, t.Name.Content), t.Database.IsSet() && t.Name.IsSet()
}

// Declared returns the table in plain values, where what is unknown is empty.
func (t IcebergTable) Declared() iceberg.Table {
	return iceberg.Table{
		Database:          t.Database.Content,
		Name:              t.Name.Content,
		Comment:           t.Comment.Content,
		Owner:             t.Owner.Content,
		Location:          t.Location.Content,
		FormatVersion:     int(t.FormatVersion.Content),
		Columns:           declaredIcebergColumns(t.Columns),
		KeepsColumns:      !t.Columns.IsSet(),
		PartitionBy:       Texts(t.PartitionBy),
		SortBy:            Texts(t.SortBy),
		IdentifierColumns: Texts(t.IdentifierColumns),
		Properties:        bothEntries(t.Properties, t.PropertiesWO),
		RenamedColumns:    Entries(t.RenamedColumns),
		Lineage:           t.Lineage,
	}
}

func declaredIcebergColumns(columns List[IcebergColumn]) []iceberg.Column {
	return Items(columns, func(c IcebergColumn) iceberg.Column {
		return iceberg.Column{Name: c.Name.Content, Type: c.Type.Content, Required: c.Required.Content, Comment: c.Comment.Content}
	})
}

// IcebergTableOf is the reverse of [IcebergTable.Declared].
func IcebergTableOf(t iceberg.Table) IcebergTable {
	if textcheck.HasCredentials(t.Location) {
		t.Location = ""
	}
	var version Integer
	if t.FormatVersion != 0 {
		version = Set(int64(t.FormatVersion))
	}
	return IcebergTable{
		Database:      Set(t.Database),
		Name:          Set(t.Name),
		Comment:       OptionalText(t.Comment),
		Owner:         OptionalText(t.Owner),
		Location:      OptionalText(t.Location),
		FormatVersion: version,
		Columns: ListOf(t.Columns, func(c iceberg.Column) Value[IcebergColumn] {
			column := IcebergColumn{Name: Set(c.Name), Type: Set(c.Type), Comment: OptionalText(c.Comment)}
			if c.Required {
				column.Required = Set(true)
			}
			return Set(column)
		}),
		PartitionBy:       TextList(t.PartitionBy),
		SortBy:            TextList(t.SortBy),
		IdentifierColumns: TextList(t.IdentifierColumns),
		Properties:        TextMap(t.Properties),
	}
}

// ImportIcebergTable returns the state of an imported table, which is all of it but its secrets.
func ImportIcebergTable(stored iceberg.Table) (IcebergTable, problem.List) {
	entry, warnings := catalog.IcebergEntry{Database: stored.Database, Name: stored.Name, Location: stored.Location, Properties: stored.Properties}.Declarable()
	stored.Properties = entry.Properties
	return imported(IcebergTableOf(stored).withDefaults(), warnings)
}

// AsIcebergTable returns the state in which a table moves to the other type of resource. A refresh must complete it.
func (t Table) AsIcebergTable() IcebergTable {
	return IcebergTable{
		Database: t.Database, Name: t.Name, AllowUnsafe: t.AllowUnsafe, ForceDestroy: t.ForceDestroy, WarnOnly: t.WarnOnly,
	}.withDefaults()
}

func (t IcebergTable) withDefaults() IcebergTable {
	t.ID, t.AllowUnsafe, t.ForceDestroy = idOf(t.Key()), t.AllowUnsafe.Or(false), t.ForceDestroy.Or(false)
	return t
}

// AsConfiguration returns an imported state without what a person writing its configuration would
// leave out, and without what an engine has made that no configuration can say.
func (t IcebergTable) AsConfiguration() (IcebergTable, problem.List) {
	t.ID, t.AllowUnsafe, t.ForceDestroy, t.Properties = Text{}, Flag{}, Flag{}, nullIfEmpty(t.Properties)
	lists := t.lists()
	for _, list := range lists {
		if len(list.Content) == 0 {
			*list = List[string]{}
		}
	}
	var warnings problem.List
	var dropped []any
	for _, p := range t.Validate() {
		if p.Warning || slices.Contains(dropped, p.Path[0]) {
			continue
		}
		switch attribute := p.Path[:1].String(); {
		case attribute == "columns":
			t.Columns = List[IcebergColumn]{}
		case attribute == "location":
			t.Location = Text{}
		case attribute == "properties":
			t.Properties = Map[string]{}
		case lists[attribute] != nil:
			*lists[attribute] = List[string]{}
		default:
			continue
		}
		dropped = append(dropped, p.Path[0])
		key, _ := t.Key()
		checks.PartlyImported.Warnf(&warnings, nil, "Listed without its "+p.Path[:1].String(),
			"A part of %s cannot be declared as it is stored, so Terraform does not manage that part. %s", key, p.Detail).
			Advise(p.Remedy)
	}
	return t, warnings
}

// Refreshed returns a state brought in line with the stored table.
func (t IcebergTable) Refreshed(stored iceberg.Table, owned Ownership) IcebergTable {
	return icebergRules.refresh(t, IcebergTableOf(stored), owned).withDefaults()
}

// Completed returns a planned table with what the plan left open, as it is now stored.
func (t IcebergTable) Completed(stored iceberg.Table) IcebergTable {
	return Set(t).filled(Set(IcebergTableOf(stored))).Content.withDefaults()
}

// Owns returns what a configuration owns once it has been applied.
func (t IcebergTable) Owns(previous Ownership) Ownership {
	return icebergRules.own(t, previous, false)
}

// Validate checks a configuration against Iceberg's specification, and against what every server needs.
func (t IcebergTable) Validate() problem.List {
	ps := t.Declared().Validate()
	if file := t.RegisterFrom.Content; file != "" {
		ps.Add(iceberg.CheckMetadataFile(problem.Path{"register_from"}, file))
	}
	if len(ps) > 0 {
		ps = ps.Proven(Unknowns(t))
	}
	if t.FormatVersion == Set[int64](0) {
		checks.IcebergFormatVersion.Errorf(&ps, problem.Path{"format_version"}, "Unknown format version",
			"The format version must be from 1 to %d, and cannot be 0.", iceberg.MaxFormatVersion)
	}
	checkNotEmpty(&ps, problem.Path{"location"}, t.Location)
	checkNotEmpty(&ps, problem.Path{"owner"}, t.Owner)
	checkNotEmpty(&ps, problem.Path{"register_from"}, t.RegisterFrom)
	checkWarnOnly(&ps, t.WarnOnly)
	return append(validateWriteOnly(t, ps), CheckNoNulls(t)...)
}
