package run

import (
	"slices"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/checks"
	"terraform-provider-metastore/internal/problem"
)

// inheritClaims are what a table's change and its syncs know of each other.
type inheritClaims struct {
	// announced are the traits that a sync of this run is to mark the table with, and givenUp those that one stops passing on.
	announced, givenUp []catalog.Trait
	handover           *Handover
}

// A Handover is a change of a table's location or format.
type Handover struct {
	Impact catalog.Impact
	// Inherited is what the table's sync passes on. Relied are those of the traits without which the change would be refused.
	Inherited, Relied []catalog.Trait
}

// inheritOf must be called under the lock. A table goes by the name that it had when the run began.
func (r *Run) inheritOf(table catalog.Key) *inheritClaims {
	if r.inherits == nil {
		r.inherits = map[catalog.Key]*inheritClaims{}
	}
	if r.inherits[table] == nil {
		r.inherits[table] = &inheritClaims{}
	}
	return r.inherits[table]
}

// AnnounceTraits records that this run applies a sync which passes on these traits.
func (r *Run) AnnounceTraits(table catalog.Key, traits []catalog.Trait) {
	defer r.lock()()
	claims := r.inheritOf(table)
	claims.announced = append(claims.announced, traits...)
}

// GiveUpTraits records that a sync stops passing on these traits.
func (r *Run) GiveUpTraits(table catalog.Key, traits []catalog.Trait) (ps problem.List) {
	if len(traits) == 0 {
		return nil
	}
	defer r.lock()()
	claims := r.inheritOf(table)
	claims.givenUp = append(claims.givenUp, traits...)
	return claims.clash(table)
}

// Inherited returns what a table's syncs pass on, as far as the table's mark and the run so far tell.
func (r *Run) Inherited(table catalog.StoredTable) []catalog.Trait {
	defer r.lock()()
	claims := r.inheritOf(table.Key())
	passed := append(table.InheritedTraits(), claims.announced...)
	return slices.DeleteFunc(slices.Clone(catalog.Traits), func(trait catalog.Trait) bool {
		return !slices.Contains(passed, trait) || slices.Contains(claims.givenUp, trait)
	})
}

// HandOver records a change of a table's location or format.
func (r *Run) HandOver(table catalog.Key, handover Handover) problem.List {
	defer r.lock()()
	claims := r.inheritOf(table)
	claims.handover = &handover
	return claims.clash(table)
}

// HandedOver returns the change of a table's location or format, or nil if the run has planned none.
func (r *Run) HandedOver(table catalog.Key) *Handover {
	defer r.lock()()
	return r.inheritOf(table).handover
}

func (c *inheritClaims) clash(table catalog.Key) (ps problem.List) {
	for _, trait := range c.givenUp {
		if c.handover != nil && slices.Contains(c.handover.Relied, trait) {
			checks.SyncConflict.Errorf(&ps, nil, "The partition sync is needed for the table's change",
				"This plan gives %s a new %s, while its metastore_partition_sync is removed or stops inheriting that setting. "+
					"So the partitions would not follow the table. Keep the partition sync as it is for this apply, and change it in the next.",
				table, trait)
			break
		}
	}
	return ps
}
