package plan

import (
	"slices"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/checks"
	"terraform-provider-metastore/internal/problem"
)

// PartitionSync is the configuration, plan or state of the rule that a table's partitions follow its directories.
type PartitionSync struct {
	ID          Text         `attribute:"id"`
	Database    Text         `attribute:"database"`
	Table       Text         `attribute:"table"`
	DropMissing Flag         `attribute:"drop_missing"`
	MaxDrop     Integer      `attribute:"max_drop"`
	Inherit     List[string] `attribute:"inherit"`
	Drift       List[string] `attribute:"drift"`

	WarnOnly List[string] `attribute:"warn_only"`
}

var partitionSyncRules = rules[PartitionSync]{
	objectName("database", func(s *PartitionSync) *Text { return &s.Database }),
	objectName("table", func(s *PartitionSync) *Text { return &s.Table }),
}

// Key names the table, if its names are known.
func (s PartitionSync) Key() (catalog.Key, bool) {
	return catalog.TableKey(s.Database.Content, s.Table.Content), s.Database.IsSet() && s.Table.IsSet()
}

// On returns the same sync of another table.
func (s PartitionSync) On(table catalog.Key) PartitionSync {
	if key, _ := s.Key(); key != table {
		s.ID, s.Database, s.Table = Set(table.String()), Set(table.Database), Set(table.Table)
	}
	return s
}

// WithDrift returns a state that has these findings.
func (s PartitionSync) WithDrift(findings ...string) PartitionSync {
	s.DropMissing, s.Inherit, s.Drift = s.DropMissing.Or(false), s.Inherit.Or([]Text{}), TextList(findings)
	return s
}

// Traits returns what the partitions are known to inherit.
func (s PartitionSync) Traits() []catalog.Trait {
	return slices.DeleteFunc(slices.Clone(catalog.Traits), func(trait catalog.Trait) bool {
		return !slices.Contains(s.Inherit.Content, Set(string(trait)))
	})
}

// GivenUpBy returns the traits of a state that a configuration of the same table is known to leave out.
func (s PartitionSync) GivenUpBy(config PartitionSync) []catalog.Trait {
	if !config.Inherit.isWhollyKnown() {
		return nil
	}
	return slices.DeleteFunc(s.Traits(), func(trait catalog.Trait) bool { return slices.Contains(config.Traits(), trait) })
}

// ComparesAs reports whether two syncs of one table find the same.
func (s PartitionSync) ComparesAs(other PartitionSync) bool {
	return Maybe(s.DropMissing) == Maybe(other.DropMissing) && slices.Equal(s.Traits(), other.Traits())
}

// Validate checks a configuration against what needs neither the table nor a server.
func (s PartitionSync) Validate() problem.List {
	ps := catalog.ValidatePartitionTable(s.Database.Content, s.Table.Content).Proven(Unknowns(s))
	for i, trait := range s.Inherit.Content {
		if trait.IsSet() && !slices.Contains(catalog.Traits, catalog.Trait(trait.Content)) {
			checks.ArgumentValue.Errorf(&ps, problem.Path{"inherit", i}, "Cannot be inherited",
				`%.50q is not one of "columns", "format" and "location".`, trait.Content)
		}
	}
	if s.MaxDrop.Content < 0 {
		checks.ArgumentValue.Errorf(&ps, problem.Path{"max_drop"}, "Invalid max_drop",
			"max_drop is a number of partitions, and cannot be %d.", s.MaxDrop.Content)
	}
	checkWarnOnly(&ps, s.WarnOnly)
	return append(ps, CheckNoNulls(s)...)
}

// DefaultDropLimit returns how many of a table's partitions may lose their directories at once: a tenth, and at least one.
func DefaultDropLimit(registered int) int {
	const share = 10
	return max(1, registered/share)
}

// CheckDrops refuses to go on when more of a table's partitions have lost their directories than max_drop allows.
func (s PartitionSync) CheckDrops(table catalog.Key, gone, registered int, examples string) (ps problem.List) {
	limit := s.MaxDrop.Or(int64(DefaultDropLimit(registered)))
	if limit.IsSet() && s.DropMissing.Content && int64(gone) > limit.Content {
		checks.MaxDrop.Errorf(&ps, problem.Path{"max_drop"}, "Too many partitions to drop",
			"%d of the %d partitions of %s have no directory (%s), and the limit is %d. Nothing is changed. "+
				"Check that the files are meant to be gone, and that the provider reaches the right storage. "+
				"To drop the partitions, set max_drop = %[1]d.",
			gone, registered, table, examples, limit.Content)
	}
	return ps
}

// ForPartitionSync plans a configuration against its state, which is nil for a create. tableChanges says
// that the same run changes the table, so that there may be work which no refresh could find.
func ForPartitionSync(config PartitionSync, state *PartitionSync, tableChanges bool) (PartitionSync, Action) {
	planned := config.WithDrift()
	if state == nil {
		planned.ID = idOf(planned.Key())
		return planned, Create
	}
	planned = partitionSyncRules.plan(planned, *state, nil)
	planned.ID = idOf(planned.Key())
	// Only a difference beyond warn_only leads to an Update. Settings that are unknown may yet prove to make none.
	if tableChanges && sameButForWaivers(planned, *state) || len(Unknowns(config)) > 0 {
		planned.Drift = Unknown[[]Text]()
	} else if Equal(planned, *state) {
		return planned, Nothing
	}
	return planned, Update
}
