package plan

import (
	"slices"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/iceberg"
)

var icebergRules = rules[IcebergTable]{
	objectName("database", func(t *IcebergTable) *Text { return &t.Database }),
	objectName("name", func(t *IcebergTable) *Text { return &t.Name }),
	alwaysShown{text("comment", func(t *IcebergTable) *Text { return &t.Comment }, catalog.SameText, clearedIfOwned), "comment"},
	text("owner", func(t *IcebergTable) *Text { return &t.Owner }, verbatim, alwaysKept),
	text("location", func(t *IcebergTable) *Text { return &t.Location }, catalog.SameLocation, alwaysKept),
	whole[IcebergTable, int64]{
		name: "format_version", field: func(t *IcebergTable) *Integer { return &t.FormatVersion }, same: Equal[Integer], leftOut: alwaysKept,
	},
	whole[IcebergTable, []Value[IcebergColumn]]{
		name: "columns", field: func(t *IcebergTable) *List[IcebergColumn] { return &t.Columns }, leftOut: alwaysKept, respell: respellIcebergColumns,
		same: func(a, b List[IcebergColumn]) bool {
			return iceberg.SameColumns(declaredIcebergColumns(a), declaredIcebergColumns(b))
		},
	},
	icebergTerms("partition_by", func(t *IcebergTable) *List[string] { return &t.PartitionBy }, iceberg.SameTerms),
	icebergTerms("sort_by", func(t *IcebergTable) *List[string] { return &t.SortBy }, iceberg.SameTerms),
	identifiers{icebergTerms("identifier_columns", func(t *IcebergTable) *List[string] { return &t.IdentifierColumns }, iceberg.SameIdentifiers)},
	perKey[IcebergTable]{"properties", func(t *IcebergTable) *Map[string] { return &t.Properties }},
}

// alwaysShown refreshes an attribute whether or not it is owned, so that the plan that first sets it shows what it replaces.
type alwaysShown struct {
	rule[IcebergTable]
	name string
}

func (a alwaysShown) Refresh(state, stored *IcebergTable, _ Ownership) {
	a.rule.Refresh(state, stored, Ownership{a.name: nil})
}

// icebergTerms is the rule of a list that refers to columns.
func icebergTerms(name string, field func(*IcebergTable) *List[string], same func(a, b []string) bool) rule[IcebergTable] {
	return alwaysShown{name: name, rule: whole[IcebergTable, []Text]{
		name: name, field: field, leftOut: clearedIfOwned, same: func(a, b List[string]) bool { return same(Texts(a), Texts(b)) },
	}}
}

// identifiers is the rule of identifier_columns, whose order means nothing. So whatever an unknown
// element stands beside, the list may prove to be the recorded one.
type identifiers struct {
	rule[IcebergTable]
}

func (i identifiers) Plan(planned, state *IcebergTable, owned Ownership) {
	if list := planned.IdentifierColumns; !list.isWhollyKnown() && len(list.Content) == len(state.IdentifierColumns.Content) {
		planned.IdentifierColumns = Unknown[[]Text]()
	}
	i.rule.Plan(planned, state, owned)
}

// respellIcebergColumns keeps a diff to the columns that really change.
func respellIcebergColumns(columns, recorded []Value[IcebergColumn]) []Value[IcebergColumn] {
	columns = slices.Clone(columns)
	for i := range min(len(columns), len(recorded)) {
		if now, old := &columns[i].Content.Type, recorded[i].Content.Type; now.IsSet() && old.IsSet() && iceberg.SameType(now.Content, old.Content) {
			*now = old
		}
	}
	return columns
}
