package catalog

import "strings"

// isManaged reports whether the server believes that it owns the table's files. It goes by the
// EXTERNAL parameter when it drops a table and by the type when it renames one.
func (t StoredTable) isManaged() bool {
	return !t.IsView() && !t.isExternalByTypeAlone() && (t.Type != ExternalTable || !isTrue(t.Parameters[ExternalParameter]))
}

func (t StoredTable) isTransactional() bool {
	return isTrue(t.Parameters[transactionalParameter]) || isTrue(t.Parameters[strings.ToUpper(transactionalParameter)])
}

func (t StoredTable) isPurged() bool {
	return isTrue(t.Parameters[purgeParameter])
}

func (t StoredTable) isIceberg() bool {
	return strings.EqualFold(t.Parameters[tableTypeParameter], "iceberg")
}

func (t StoredTable) isDelta() bool {
	return t.sparkProvider() == "delta" || strings.EqualFold(t.Parameters[tableTypeParameter], "delta")
}

func (t StoredTable) isHudi() bool {
	return t.sparkProvider() == "hudi" || strings.HasPrefix(t.Storage.InputFormat, "org.apache.hudi.")
}

// TableFormat returns "Iceberg" or "Delta" for a table whose truth is its own commit log, else "".
func (t StoredTable) TableFormat() string {
	switch {
	case t.isIceberg():
		return "Iceberg"
	case t.isDelta():
		return "Delta"
	}
	return ""
}

// IsPlainTable reports whether t is a table whose entry says all that it takes to read its files.
func (t StoredTable) IsPlainTable() bool {
	return (t.Type == ExternalTable || t.Type == ManagedTable) && t.TableFormat() == "" && !t.isTransactional()
}

// EngineOwnsColumns reports whether commits or syncs rewrite the table's columns.
func (t StoredTable) EngineOwnsColumns() bool {
	return t.TableFormat() != "" || t.isHudi()
}

// VersionParameter names the parameter that changes whenever someone else writes the table's
// entry, and so can guard a compare-and-set.
func (t StoredTable) VersionParameter() string {
	if t.isIceberg() {
		return icebergMetadataParameter
	}
	return DDLTimeParameter
}
