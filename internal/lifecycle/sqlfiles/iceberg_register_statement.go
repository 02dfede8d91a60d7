package sqlfiles

import (
	"maps"
	"slices"
	"strings"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/checks"
	"terraform-provider-metastore/internal/ddl"
	"terraform-provider-metastore/internal/iceberg"
	"terraform-provider-metastore/internal/lifecycle"
	"terraform-provider-metastore/internal/lineage"
	"terraform-provider-metastore/internal/plan"
	"terraform-provider-metastore/internal/problem"
)

// startFrom makes a step lead from a table's metadata to its statement. Where the two agree, no file is written.
// It takes the step's statement away if it cannot tell which column is which.
func (d *draft) startFrom(step *objectStep, m iceberg.Metadata) (ps problem.List) {
	if ps.Add(step.checkIsNoCopy(m)) {
		return ps
	}
	stored := m.Describe()
	stored.Database, stored.Name = step.key().Database, step.key().Table
	found := icebergTranslation{}.Describe(plan.IcebergTableOf(stored))
	step.declared = step.declared.FittedTo(found)
	step.planned, step.statement = step.declared, statementOf(step.declared)
	if !d.followRegisteredColumns(step, found, m) {
		step.statement = ""
		return nil
	}

	change := d.changeOf(step).withWriteOnlyValues()
	declared := icebergTranslation{}.Configure(change.declared, switches{}).Declared() // Without switches, no column may go.
	_, changes, refusals := iceberg.Registration{Table: declared}.Change(m).Apply(m)
	switch {
	case len(refusals.Of(checks.IcebergColumnDrop)) > 0:
		checks.IcebergRegistration.Errorf(&ps, nil, "A registration would drop columns",
			"The metadata of %s in %s has columns that the files leave out or drop: it %s. A registration drops nothing. "+
				"Register the table with all its columns, under the names that they have, and change it in a later apply.",
			step.id, step.registerFrom.Content, step.differenceFrom(found, declared))
	case changes:
		checks.IcebergRegistered.Warnf(&ps, nil, "Registered tables are changed",
			"The metadata of %s %s. The table is created as the SQL files declare it, in a new metadata file that no other metastore will know of.",
			step.id, step.differenceFrom(found, declared))
	}
	return ps
}

// checkIsNoCopy refuses metadata whose table lies at none of the places that the files give it.
func (s *objectStep) checkIsNoCopy(m iceberg.Metadata) (ps problem.List) {
	var locations []string
	switch call := s.declared.Registration(); {
	case call == nil:
		locations = s.searched
	case call.Location != "" || call.IsAlone:
		locations = []string{call.Location}
	default:
		locations = s.declared.Locations()
	}
	own, _ := catalog.DirectoryAt(m.Location)
	file, _ := catalog.DirectoryAt(s.registerFrom.Content)
	isPlaced := slices.ContainsFunc(locations, func(location string) bool {
		if location == "" { // Only the file of a CALL says where the table is.
			return m.Directories().Contain(file)
		}
		stated, _ := catalog.DirectoryAt(location)
		return stated.Is(own)
	})
	if !isPlaced {
		checks.IcebergRegistration.Errorf(&ps, problem.Path{"location"}, "The metadata belongs to a table elsewhere",
			"%s is metadata of a table at %s, where %s would read and delete files. "+
				"If you mean the table at that location, give the location in a CREATE TABLE. "+
				"If the table's directory was copied, first rewrite the paths in its metadata, as Spark's rewrite_table_path does.", file, own, s.id)
	}
	return ps
}

// followRegisteredColumns finds the renames of columns that the metadata has yet to have, by the mark in it or else by its columns.
// The table keeps its mark unless there are some. It returns false if it cannot tell them.
func (d *draft) followRegisteredColumns(step *objectStep, found *ddl.Object, m iceberg.Metadata) bool {
	var notes lifecycle.ObjectNotes
	for _, id := range step.declared.Life().Names() {
		if mark := markIn(m, id); mark.ID != "" {
			notes.Lineage = mark.Under(id)
		}
	}
	fates, doubt := d.fatesOf(newMember(heldObject{Value: found}, notes), step.declared)
	if doubt != nil {
		d.reportDoubt(*doubt, "the columns of "+step.id)
		return false
	}
	step.mark, step.stamp = nil, markIn(m, step.id).Stamp
	if len(fates) > 0 {
		step.fates, step.mark, step.stamp = fates, new(d.markOf(step)), step.stamp.Next("")
	}
	return true
}

// markIn returns the mark that a table of this id has once it is registered, since its entry repeats its properties.
func markIn(m iceberg.Metadata, id string) lineage.Mark {
	key := ddl.KeyOf(id)
	entry := iceberg.NewEntry(iceberg.Table{Database: key.Database, Name: key.Table})
	entry.Parameters = m.Properties
	return lineage.ParseMark(entry.Mark())
}

// differenceFrom says how a table's metadata differs from what the step declares. It names properties by their keys, since a value may be secret.
func (s *objectStep) differenceFrom(found *ddl.Object, declared iceberg.Table) string {
	theirs, ours := *found.Iceberg, *s.declared.Iceberg
	keys := slices.DeleteFunc(slices.Sorted(maps.Keys(declared.Properties)), func(key string) bool {
		value, has := theirs.Properties[key]
		return has && value == declared.Properties[key]
	})
	theirs.Properties, ours.Properties, theirs.Owner = nil, nil, ours.Owner
	theirs = withoutUnstated(theirs, ours)
	var parts []string
	stored, written := statementOf(&ddl.Object{Kind: ddl.Iceberg, Iceberg: &theirs}), statementOf(&ddl.Object{Kind: ddl.Iceberg, Iceberg: &ours})
	if stored != written {
		parts = append(parts, difference(stored, written))
	}
	if len(s.fates) > 0 {
		parts = append(parts, "is from before the files' last renames or drops of columns")
	}
	if len(keys) > 0 {
		parts = append(parts, "has another value, or none, for "+catalog.Sample(keys))
	}
	return strings.Join(parts, ", and ")
}

// withoutUnstated takes out of a table what a statement leaves as it is.
func withoutUnstated(t, stated iceberg.Table) iceberg.Table {
	if stated.Location == "" || catalog.SameLocation(stated.Location, t.Location) {
		t.Location = stated.Location
	}
	if stated.FormatVersion == 0 {
		t.FormatVersion = 0
	}
	if stated.Comment == "" {
		t.Comment = ""
	}
	if len(stated.SortBy) == 0 {
		t.SortBy = nil
	}
	if len(stated.IdentifierColumns) == 0 {
		t.IdentifierColumns = nil
	}
	return t
}
