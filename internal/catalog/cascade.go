package catalog

import "slices"

// CascadeParameter marks a table whose partitions are still to get its columns, on a server that [Server.LacksCascade].
// It is written in the same call as the columns, so it outlasts a run that is killed. Its value is the table's id,
// since engines copy parameters to other tables.
const CascadeParameter = "terraform.cascading"

// IsCascading reports whether the table has its own [CascadeParameter].
func (t StoredTable) IsCascading() bool {
	id, marked := t.Parameters[CascadeParameter]
	return marked && id == t.ID()
}

// Cascading returns the table with the [CascadeParameter].
func (t StoredTable) Cascading() StoredTable {
	t.Parameters = withParameter(t.Parameters, CascadeParameter, t.ID())
	return t
}

// Cascaded returns the table without the [CascadeParameter].
func (t StoredTable) Cascaded() StoredTable {
	t.Parameters = mergeParameters(t.Parameters, map[string]string{CascadeParameter: ""}, nil)
	return t
}

// CascadeTo returns a partition with the table's columns, and with the serde settings that describe them. It reports whether that differs.
func (t StoredTable) CascadeTo(p StoredPartition) (_ StoredPartition, differs bool) {
	if p.Storage.Serde == t.Storage.Serde {
		p.SerdeParameters, differs = t.GiveColumnSettings(p.SerdeParameters)
	}
	differs = differs || !slices.Equal(p.Columns, t.Columns)
	p.Columns = t.Columns
	return p, differs
}
