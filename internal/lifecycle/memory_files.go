package lifecycle

import "terraform-provider-metastore/internal/ddl"

// SyncNotes are what is remembered of a table that SQL files keep in sync. They are part of the state's format.
type SyncNotes struct {
	// Rule is the one by which the table was last compared. The rest is what a metastore_partition_sync would remember.
	Rule      ddl.Sync  `json:"rule"`
	Layout    Layout    `json:"layout,omitzero"`
	Droppable Droppable `json:"droppable,omitzero"`
	Newest    int64     `json:"newest,omitzero"`
}

// A FolderNotes says which objects were last seen in the SQL files of one folder. It is part of the state's format.
type FolderNotes struct {
	// Homes has those that a file gives their id, and Amendments those that it alters or makes anew.
	Homes      FileNotes `json:"homes,omitzero"`
	Amendments FileNotes `json:"amendments,omitzero"`
	// Drops has those that a file drops. The state does not hold them, and without that file they would be made again.
	Drops FileNotes `json:"drops,omitzero"`
}

// FileNotes have the ids of objects, by the name of a file.
type FileNotes struct {
	Closed map[string][]string `json:"closed,omitempty"`
	// Unclosed has the files whose last statement has no semicolon.
	Unclosed map[string][]string `json:"unclosed,omitempty"`
}
