package catalog

import (
	"terraform-provider-metastore/internal/checks"
	"terraform-provider-metastore/internal/problem"
)

// isExternalByTypeAlone is true of many tables in Glue, such as a crawler's. A Hive Metastore stores none like that.
func (t StoredTable) isExternalByTypeAlone() bool {
	_, marked := t.Parameters[ExternalParameter]
	return t.Type == ExternalTable && !marked
}

// lacksExternalMark reports whether the next alter by Hive or Spark would make the table a managed one. They do not alter Iceberg's entries in that way.
func (t StoredTable) lacksExternalMark() bool {
	return t.isExternalByTypeAlone() && !t.isIceberg() && t.ReadOnly == ""
}

// MarkedExternal returns an external table with the parameter that says so. Every write of a table goes through it.
func (t StoredTable) MarkedExternal() StoredTable {
	if t.lacksExternalMark() {
		t.Parameters = withParameter(t.Parameters, ExternalParameter, "TRUE")
	}
	return t
}

// WarnIfUnmarked warns of a stored table that is external only by its type.
func (t StoredTable) WarnIfUnmarked() (ps problem.List) {
	if t.lacksExternalMark() {
		checks.NotMarkedExternal.Warnf(&ps, nil, "The table is not marked as external",
			"%s lacks the parameter EXTERNAL = TRUE. An ALTER TABLE in Hive or Spark would make it a managed table, "+
				"and a DROP TABLE there would then delete its files. Any update of the table by this provider adds the parameter.", t.ID())
	}
	return ps
}
