package plan_test

import (
	"cmp"
	"maps"
	"strings"

	"pgregory.net/rapid"

	"terraform-provider-metastore/internal/iceberg"
	"terraform-provider-metastore/internal/plan"
	"terraform-provider-metastore/internal/problem"
)

type icebergWorld struct {
	metadata    iceberg.Metadata
	name, owner string
	recorded    *plan.IcebergTable
	owned       plan.Ownership
}

func (w icebergWorld) state() *plan.IcebergTable { return w.recorded }

func (w icebergWorld) stored() iceberg.Table {
	t := w.metadata.Describe()
	t.Database, t.Name, t.Owner = "sales", strings.ToLower(w.name), w.owner
	return t
}

func (w icebergWorld) plan(config plan.IcebergTable) (plan.IcebergTable, plan.Action, problem.List) {
	ps, p := config.Validate(), plan.ForIcebergTable(config, w.recorded, w.owned)
	if p.Action == plan.Create {
		ps.Add(p.CheckCreate())
	} else if change, writes := p.Change(); writes {
		_, _, found := change.Apply(w.metadata)
		ps.Add(p.Proven(found))
	}
	return p.Planned, p.Action, ps
}

func (w icebergWorld) apply(config plan.IcebergTable) world[plan.IcebergTable] {
	p := plan.ForIcebergTable(config, w.recorded, w.owned)
	declared := p.Planned.Declared()
	switch p.Action {
	case plan.Nothing:
		return w
	case plan.Create:
		declared.Location = cmp.Or(declared.Location, "s3://warehouse/t")
		w.metadata, _ = declared.NewMetadata()
	default:
		if change, writes := w.recorded.ChangeTo(config, p.Planned, w.owned); writes {
			w.metadata, _, _ = change.Apply(w.metadata)
		}
	}
	w.name, w.owner, w.owned = declared.Name, cmp.Or(declared.Owner, "terraform"), config.Owns(nil)
	w.recorded = new(p.Planned.Completed(w.stored()).Refreshed(w.stored(), w.owned))
	return w
}

func (w icebergWorld) useByEngines() world[plan.IcebergTable] {
	w.metadata.Properties = maps.Clone(w.metadata.Properties)
	w.metadata.Properties["flink.watermark"] += "1"
	w.recorded = new(w.recorded.Refreshed(w.stored(), w.owned))
	return w
}

func (w icebergWorld) reimport() world[plan.IcebergTable] {
	imported, _ := plan.ImportIcebergTable(w.stored())
	w.recorded, w.owned = &imported, nil
	return w
}

// icebergColumns reads "name type, name type", with a "!" after the name of a required column.
func icebergColumns(spec string) plan.List[plan.IcebergColumn] {
	return plan.ListOf(columns(spec).Content, func(c plan.Value[plan.Column]) plan.Value[plan.IcebergColumn] {
		name, required := strings.CutSuffix(c.Content.Name.Content, "!")
		return plan.Set(plan.IcebergColumn{Name: plan.Set(name), Type: c.Content.Type, Required: plan.Set(required)})
	})
}

func drawTerms(t *rapid.T, label string, choices ...string) plan.List[string] {
	if sometimes(t, "no "+label) {
		return plan.List[string]{}
	}
	return plan.TextList(strings.Fields(one(t, label, append(choices, "")...)))
}

var icebergEdits = []func(*rapid.T, *plan.IcebergTable){
	func(t *rapid.T, c *plan.IcebergTable) { c.Name = text(t, "name", "events", "clicks") },
	func(t *rapid.T, c *plan.IcebergTable) { c.Comment = text(t, "comment", "", "One", "Two") },
	func(t *rapid.T, c *plan.IcebergTable) { c.Owner = text(t, "owner", "", "etl", "bi") },
	func(t *rapid.T, c *plan.IcebergTable) {
		c.Location = text(t, "location", "", "s3://lake/a", "s3://lake/b")
	},
	func(t *rapid.T, c *plan.IcebergTable) { c.Properties = drawParameters(t, "properties") },
	func(t *rapid.T, c *plan.IcebergTable) {
		c.FormatVersion = one(t, "format", plan.Integer{}, plan.Set[int64](1), plan.Set[int64](3))
	},
	func(t *rapid.T, c *plan.IcebergTable) {
		c.Columns = icebergColumns(one(t, "columns", "id! int, at! date", "at! date, id! bigint", "id! int, at! date, note string"))
	},
	func(t *rapid.T, c *plan.IcebergTable) {
		c.PartitionBy = drawTerms(t, "partition_by", "day(at)", "day(at) id")
	},
	func(t *rapid.T, c *plan.IcebergTable) { c.SortBy = drawTerms(t, "sort_by", "id", "at id") },
	func(t *rapid.T, c *plan.IcebergTable) {
		c.IdentifierColumns = drawTerms(t, "identifiers", "id", "id at", "at id")
	},
}

var icebergTables = subject[plan.IcebergTable]{
	empty: func(*rapid.T) world[plan.IcebergTable] { return icebergWorld{} },
	valid: allOf(plan.IcebergTable{Database: plan.Set("sales")}, icebergEdits),
	edit: someOf(append(icebergEdits,
		func(t *rapid.T, c *plan.IcebergTable) { c.AllowUnsafe = one(t, "unsafe", plan.Flag{}, plan.Set(true)) },
		func(_ *rapid.T, c *plan.IcebergTable) { c.Columns = plan.List[plan.IcebergColumn]{} },
		func(t *rapid.T, c *plan.IcebergTable) {
			c.Columns, c.RenamedColumns = icebergColumns("key! bigint, at! date"), plan.TextMap(map[string]string{"id": "key"})
			c.PartitionBy, c.SortBy, c.IdentifierColumns = drawTerms(t, "partition_by", "key"), drawTerms(t, "sort_by"), drawTerms(t, "identifiers", "key")
		})),
	respell: func(t *rapid.T, config plan.IcebergTable) plan.IcebergTable {
		c := copied(config)
		anyCase(t, &c.Name)
		anySlash(t, &c.Location)
		for i := range c.Columns.Content {
			anyCase(t, &c.Columns.Content[i].Content.Type)
		}
		for _, list := range []plan.List[string]{c.PartitionBy, c.SortBy, c.IdentifierColumns} {
			for i := range list.Content {
				anyCase(t, &list.Content[i])
			}
		}
		return c
	},
	generate: func(state plan.IcebergTable) plan.IcebergTable {
		config, _ := state.AsConfiguration()
		return config
	},
	base: plan.IcebergTable{
		Database: plan.Set("sales"), Name: plan.Set("events"), Columns: icebergColumns("id bigint, at date"), Properties: plan.TextMap(map[string]string{"team": "a"}),
	},
	mistakes: []mistake[plan.IcebergTable]{
		{summary: "Invalid table name", make: func(c *plan.IcebergTable) { c.Name = plan.Set("a b") }, proof: []at{{"name"}}},
		{summary: "Reserved property", make: func(c *plan.IcebergTable) { c.Properties.Content["uuid"] = plan.Set("x") }, proof: []at{{"properties", key("team")}}},
		{summary: "No such column", make: func(c *plan.IcebergTable) { c.SortBy = plan.TextList([]string{"typo"}) }, proof: []at{{"columns"}, {"sort_by"}}},
		{summary: "No columns", onCreate: true, make: func(c *plan.IcebergTable) { c.Columns = plan.List[plan.IcebergColumn]{} }, proof: []at{{"columns"}, {"register_from"}}},
		{
			summary: "Iceberg forbids this change", make: func(c *plan.IcebergTable) { c.Columns = icebergColumns("id int, at date") },
			proof: []at{{"columns", 0, "type"}, {"columns", 0, "name"}, {"columns", 1, "name"}, {"renamed_columns"}, {"format_version"}},
		},
		{
			summary: "Unsafe column change", make: func(c *plan.IcebergTable) { c.Columns = icebergColumns("id bigint") },
			proof: []at{{"columns", 0, "name"}, {"renamed_columns"}, {"format_version"}, {"allow_unsafe_column_changes"}, {"warn_only"}},
		},
	},
}
