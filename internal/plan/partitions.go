package plan

import (
	"maps"
	"slices"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/problem"
)

// Partitions is the configuration, plan or state of some partitions of a table.
type Partitions struct {
	ID       Text           `attribute:"id"`
	Database Text           `attribute:"database"`
	Table    Text           `attribute:"table"`
	Entries  Map[Partition] `attribute:"partitions"`

	WarnOnly List[string] `attribute:"warn_only"`
}

// Partition is the settings of one partition.
type Partition struct {
	Location   Text        `attribute:"location"`
	Parameters Map[string] `attribute:"parameters"`
}

var partitionsRules = rules[Partitions]{
	objectName("database", func(p *Partitions) *Text { return &p.Database }),
	objectName("table", func(p *Partitions) *Text { return &p.Table }),
}

// Key names the partitions' table, if its names are known.
func (p Partitions) Key() (catalog.Key, bool) {
	return catalog.TableKey(p.Database.Content, p.Table.Content), p.Database.IsSet() && p.Table.IsSet()
}

// On returns the same partitions of another table.
func (p Partitions) On(table catalog.Key) Partitions {
	if key, _ := p.Key(); key != table {
		p.ID, p.Database, p.Table = Set(table.String()), Set(table.Database), Set(table.Table)
	}
	return p
}

// declared leaves out a parameter whose value is not known yet.
func (p Partition) declared() catalog.Partition {
	parameters := Entries(p.Parameters)
	maps.DeleteFunc(parameters, func(key, _ string) bool { return p.Parameters.Content[key].IsUnknown() })
	return catalog.Partition{Location: p.Location.Content, Parameters: parameters}
}

func partitionOf(p catalog.Partition) Value[Partition] {
	partition := Partition{Location: OptionalText(p.Location)}
	if len(p.Parameters) > 0 {
		partition.Parameters = TextMap(p.Parameters)
	}
	return Set(partition)
}

// Declared returns the partitions in plain values, where what is unknown is empty.
func (p Partitions) Declared() catalog.DeclaredPartitions {
	declared := make(catalog.DeclaredPartitions, len(p.Entries.Content))
	for spelling, entry := range p.Entries.Content {
		declared[spelling] = catalog.Partition{Location: entry.Content.Location.Content, Parameters: Entries(entry.Content.Parameters)}
	}
	return declared
}

// Names lists the partitions in order, as the server spells them.
func (p Partitions) Names() []string {
	return slices.Sorted(maps.Keys(partitionSetOf(p.Entries)))
}

// ImportPartitions returns the state of a table's imported partitions.
func ImportPartitions(table catalog.StoredTable, stored map[string]catalog.Partition) Partitions {
	entries := make(map[string]Value[Partition], len(stored))
	for name, partition := range stored {
		entries[name] = partitionOf(table.DeclarablePartition(name, partition))
	}
	return Partitions{Entries: Set(catalog.ComposedKeys(entries))}.On(table.Key())
}

// Refreshed returns a state brought in line with the stored partitions.
func (p Partitions) Refreshed(stored map[string]catalog.Partition) Partitions {
	set := partitionSetOf(p.Entries)
	for name, entry := range set {
		found, exists := stored[name]
		if tracked := found.AsSeenFrom(*entry.partition); !exists {
			delete(set, name)
		} else if !entry.partition.Same(tracked) {
			set[name] = entry.withSettings(tracked)
		}
	}
	p.Entries = set.entries()
	return p
}

// Validate checks a configuration against what needs neither the table nor a server.
func (p Partitions) Validate() problem.List {
	if ps := catalog.CheckPartitionCount(len(p.Entries.Content)); len(ps) > 0 {
		return ps
	}
	ps := append(catalog.ValidatePartitionTable(p.Database.Content, p.Table.Content), p.Declared().Validate()...)
	if len(ps) > 0 {
		ps = ps.Proven(Unknowns(p))
	}
	for spelling, entry := range p.Entries.Content {
		checkNotEmpty(&ps, problem.Path{"partitions", problem.MapKey(spelling), "location"}, entry.Content.Location)
	}
	checkWarnOnly(&ps, p.WarnOnly)
	return append(ps, CheckNoNulls(p)...)
}

// ForPartitions plans a configuration against its state, which is nil for a create.
//
// An unconfirmed state is one that no apply has listed, as after an import. What it holds beyond
// the configuration is not the configuration's to change.
func ForPartitions(config Partitions, state *Partitions, unconfirmed bool) (Partitions, Action) {
	if state == nil {
		config.ID = idOf(config.Key())
		return config, Create
	}
	planned := partitionsRules.plan(config, *state, nil)
	planned.ID = idOf(planned.Key())
	if config.Entries.IsSet() && !Equal(config.Entries, state.Entries) {
		planned.Entries = settleEntries(config.Entries, state.Entries, unconfirmed)
	}
	if Equal(planned, *state) {
		return planned, Nothing
	}
	return planned, Update
}

// settleEntries is settle for a map whose keys have several spellings too.
func settleEntries(configured, recorded Map[Partition], unconfirmed bool) Map[Partition] {
	guess, inState := partitionSetOf(configured), partitionSetOf(recorded)
	for name, entry := range guess {
		if old, found := inState[name]; found && !entry.value.isWhollyKnown() {
			guess[name] = newPartitionEntry(entry.spelling, entry.value.filled(old.value), entry.partition.Values)
		}
	}
	switch {
	case len(guess) != len(inState) || !guess.entries().isWhollyKnown() || len(inState.asFarAsOwned(guess, unconfirmed).changesTo(guess)) > 0:
		return configured
	case configured.isWhollyKnown():
		return recorded
	case Equal(guess.entries(), recorded):
		return configured
	}
	return Unknown[map[string]Value[Partition]]()
}
