package lifecycle

import (
	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/ddl"
	"terraform-provider-metastore/internal/lineage"
)

// ObjectNotes are what is remembered of an object of a metastore_ddl besides its origin. They are part of the state's format.
type ObjectNotes struct {
	Kind ddl.Kind `json:"kind"`
	// Listed is set once an apply has found the object in the files. Nothing else is ever dropped.
	Listed bool `json:"listed,omitzero"`
	// Unexported marks an imported object that an export leaves out, so that files are not expected to declare it.
	Unexported bool `json:"unexported,omitzero"`
	// Lineage says which table or view of the files it is. It is nil until an apply has found it there, unless it has a mark.
	Lineage *lineage.Record `json:"lineage,omitzero"`
	// Mark is the stamp of the mark that it was last seen with.
	Mark lineage.Stamp `json:"mark,omitzero"`
	// Predecessors are the present ids of objects that had this one's id before it. The renamed argument never leads it to them.
	// Releases before 0.3.0 also listed those that statements had renamed.
	Predecessors []string `json:"not_formerly,omitzero"`
	// MovesWithName marks an imported table whose directory the server moves in a rename, and so says nothing of its past.
	MovesWithName bool `json:"moves_with_name,omitzero"`
	// WayCleared is set if the files had a DROP of the id before its CREATE. That one does not ask for a drop once the CREATE is gone.
	WayCleared bool `json:"way_cleared,omitzero"`
	// RegisteredFrom is what a CALL of register_table named when an apply last found it to be of this table.
	RegisteredFrom string `json:"registered_from,omitzero"`
	// Removals are the DROP PARTITIONs and UNSETs that the last apply found in the files.
	Removals ddl.Removals `json:"removals,omitzero"`
	// Memory is that of the object's own resource, without its key and origin.
	Memory     Memory         `json:"memory"`
	Partitions PartitionNotes `json:"partitions,omitzero"`
	// Sync is nil for a table that is not synced.
	Sync *SyncNotes `json:"sync,omitzero"`
	// Object is kept only if the statement does not read back, as after another client has stored a malformed type.
	Object *ddl.Object `json:"object,omitzero"`
}

// An ObjectGroup has the objects with the same notes, which are most of a resource's.
type ObjectGroup struct {
	ObjectNotes
	Origins map[string]catalog.Origin `json:"origins"`
}

// PartitionNotes are what a metastore_partitions would remember besides its table.
type PartitionNotes struct {
	Newest      int64         `json:"newest,omitzero"`
	Unconfirmed bool          `json:"unconfirmed,omitzero"`
	Marks       catalog.Marks `json:"marks,omitzero"`
}
