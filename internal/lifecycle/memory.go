package lifecycle

import (
	"slices"
	"strings"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/plan"
)

// Memory is what a resource remembers outside its attributes. Each field is a key of Terraform's
// private state, so the names and the JSON are part of the state's format.
type Memory struct {
	Owned plan.Ownership `json:"owned"`
	// Held is absent from a state of 0.1.0 until its first refresh.
	Held Held `json:"held"`
	// Unconfirmed marks partitions that no apply has listed: what leaves the state is forgotten, not dropped.
	Unconfirmed bool `json:"imported"`
	// RenamingTo is the new id of a table or function whose rename may or may not have happened.
	RenamingTo string `json:"renaming_to"`
	// Formerly has a table's earlier names, in case the resource of its partitions still has one.
	Formerly []catalog.Key `json:"formerly"`
	// Objects are those of a metastore_ddl.
	Objects []ObjectGroup `json:"objects,omitzero"`
	// Folders say where its files declare them, by the folder's path.
	Folders map[string]FolderNotes `json:"folders,omitzero"`
	// Masks have what the statements of a metastore_ddl hide, and WriteOnlyVariables names those that its last apply had.
	Masks              []MaskGroup `json:"masks,omitzero"`
	WriteOnlyVariables []string    `json:"write_only_variables,omitzero"`
	// Droppable is what the last refresh of a sync found that an apply may drop.
	Droppable Droppable `json:"droppable"`
	// Layout spares the next refresh of a sync from reading partitions whose directories are as they were.
	Layout Layout `json:"layout,omitzero"`
	// Marks are those of a metastore_partitions.
	Marks catalog.Marks `json:"marks,omitzero"`
	// OutsideChanges are those that no apply has undone yet.
	OutsideChanges OutsideChanges `json:"outside_changes,omitzero"`

	// Moved marks an Iceberg table that has come from a metastore_table, until a refresh has read its metadata.
	Moved bool `json:"moved"`
	// FromAWS marks a resource that has come from hashicorp/aws, until a refresh has imported its object.
	FromAWS bool `json:"from_aws,omitzero"`
	// Unfinished marks an Iceberg table whose last commit may have left columns out of its entry, and any other
	// table whose partitions are still to follow it (see [catalog.UnfinishedParameter]).
	Unfinished bool `json:"unfinished"`

	// These two live from the plan of an update to the second plan and the Delete of a replacement.
	PlannedFrom catalog.Key `json:"planned_from"`
	Forced      bool        `json:"forced"`
	// Replacement lives from the plan of a table's replacement to its Delete.
	Replacement Replacement `json:"replacement,omitzero"`
	// NewestRefreshed lives from the plan of a create to the Delete of a tainted object, if Held could not be set.
	// No object that the plan saw has a later origin.
	NewestRefreshed catalog.Origin `json:"newest_refreshed"`

	// Only 0.1.0 wrote these two, and only migratedFromFirstRelease reads them.
	RenamedFrom  string `json:"renamed_from"`
	TableCreated int64  `json:"table_created"`
}

// Held says which object a resource holds. For partitions it is their table.
type Held struct {
	Catalog string         `json:"catalog"`
	Key     catalog.Key    `json:"key"`
	Origin  catalog.Origin `json:"origin"`
	// UUID is that of an Iceberg table.
	UUID string `json:"uuid,omitzero"`
	// Newest is when the latest of the partitions was created.
	Newest int64 `json:"newest,omitzero"`
}

// Droppable lets an apply drop only the partitions that its plan showed. Terraform hands nothing from a
// plan to its apply but the refreshed state, so a refresh leaves a fingerprint of each. An apply clears them.
type Droppable struct {
	Fingerprints []byte `json:"fingerprints,omitempty"`
	// Spared counts the others without a directory, which a metastore_partitions lists.
	Spared int `json:"spared,omitempty"`
}

// A Layout is how a table's directories were when a sync last compared them.
type Layout struct {
	// Spelling is a digest of their location, and of how they spell the partitions' names.
	Spelling string `json:"spelling"`
	// Elsewhere names a few partitions that had a directory of their name, but another location.
	Elsewhere []string `json:"elsewhere,omitempty"`
}

// heldAs returns what is remembered of the object of this name. The catalog is the resource's under any name.
func (m Memory) heldAs(key catalog.Key) Held {
	if m.Held.Key != key {
		return Held{Catalog: m.Held.Catalog}
	}
	return m.Held
}

// IsReplacement reports whether the plan of a create is the second half of a replacement.
func (m Memory) IsReplacement() bool {
	return m.PlannedFrom != catalog.Key{}
}

// Applied returns m without what only a plan needs.
func (m Memory) Applied() Memory {
	m.PlannedFrom, m.Forced, m.NewestRefreshed = catalog.Key{}, false, catalog.Origin{}
	m.Replacement = Replacement{}
	return m
}

func (m Memory) withFormerName(key catalog.Key) Memory {
	if !slices.Contains(m.Formerly, key) {
		m.Formerly = append(slices.Clone(m.Formerly), key)
	}
	return m
}

func tableKeyOf(id string) catalog.Key {
	database, name, _ := strings.Cut(id, ".")
	return catalog.TableKey(database, name)
}
