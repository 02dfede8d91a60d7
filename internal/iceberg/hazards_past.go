package iceberg

import (
	"slices"

	"terraform-provider-metastore/internal/checks"
	"terraform-provider-metastore/internal/engines"
	"terraform-provider-metastore/internal/problem"
)

// A pastLayout is all the sort orders, or all the partition specs, that a table has had. Metadata keeps them.
type pastLayout struct {
	history
	// lost is the trait of a table that has dropped one of their columns.
	lost engines.IcebergTrait
	// verb is "sorted" or "partitioned", and cure the way to be rid of the trait.
	verb, cure string
}

func (m Metadata) pastLayouts() []pastLayout {
	return []pastLayout{
		{m.orders, engines.IcebergLostSortColumn, "sorted", "Iceberg 1.11.0 has this fault: use another release, or copy the rows to a new table."},
		{m.specs, engines.IcebergLostSpecColumn, "partitioned", "Rewrite the old files in Spark, and expire their snapshots with clean_expired_metadata."},
	}
}

// lostIDs returns the fields that the layouts name, and a schema lacks.
func (p pastLayout) lostIDs(s schema) (ids []int) {
	if len(p.entries) < 2 { // The current layout cannot lose a column.
		return nil
	}
	for _, layout := range p.all() {
		for _, f := range layout.fields() {
			if id := sourceID(f); s.root.byID(id) == nil && !slices.Contains(ids, id) {
				ids = append(ids, id)
			}
		}
	}
	return ids
}

// PastHazards warns of what lies in the table's past, which no declaration shows.
func (m Metadata) PastHazards(listed engines.Listed) (ps problem.List) {
	for _, past := range m.pastLayouts() {
		if len(past.lostIDs(m.schema)) == 0 {
			continue
		}
		ability := past.lost.Ability()
		if lacking := listed.Among(ability.Lacking()); lacking != engines.None {
			checks.IcebergEarlierLayout.Warnf(&ps, nil, "An earlier layout has lost its column",
				"The table was once %s by a column that has been dropped since, so %s. %s", past.verb, ability.Failures(lacking), past.cure)
		}
	}
	return ps
}

// checkPastLayouts refuses to drop those of an old schema's columns that an earlier sort order or partition spec names.
func (m Metadata) checkPastLayouts(judges engines.Set, old schema) (ps problem.List) {
	for _, past := range m.pastLayouts() {
		ability := past.lost.Ability()
		lacking := judges & ability.Lacking()
		for _, id := range past.lostIDs(m.schema) {
			if l := old.root.byID(id); l != nil && lacking != engines.None {
				checks.IcebergEarlierLayout.Errorf(&ps, problem.Path{"columns"}, "An earlier layout needs the column",
					"The table is or was %s by %s, and its metadata keeps a record of that layout. Without the column, %s. "+
						"Keep the column, under another name if you like, %s", past.verb, l.path(), ability.Failures(lacking), orUnlist(lacking))
			}
		}
	}
	return ps
}
