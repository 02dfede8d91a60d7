package catalog

import (
	"slices"
	"strings"
)

// Slot names the place that a constraint takes in its table. One with the same slot replaces it.
func (c Constraint) Slot() string {
	switch c.Kind {
	case PrimaryKey:
		return string(c.Kind)
	case Check:
		return string(c.Kind) + " " + c.Expression
	}
	return strings.TrimSpace(string(c.Kind) + " (" + strings.Join(c.Columns, ", ") + ") " + c.Parent)
}

// IsAmong reports whether the declared c describes one of the stored constraints.
func (c Constraint) IsAmong(stored []Constraint) bool {
	return slices.ContainsFunc(stored, c.Describes)
}

// A ConstraintChange is the way from the constraints that a state records to those that are declared.
type ConstraintChange struct {
	Kept, Added, Dropped []Constraint
}

// ChangeConstraints drops a recorded constraint only if its slot is among the owned, or is wanted for another.
func ChangeConstraints(recorded, declared []Constraint, ownedSlots []string) (change ConstraintChange) {
	for _, old := range recorded {
		stays := slices.ContainsFunc(declared, func(c Constraint) bool { return c.Describes(old) })
		displaced := slices.ContainsFunc(declared, func(c Constraint) bool { return c.Slot() == old.Slot() })
		if stays || !displaced && !slices.Contains(ownedSlots, old.Slot()) {
			change.Kept = append(change.Kept, old)
		} else {
			change.Dropped = append(change.Dropped, old)
		}
	}
	for _, c := range declared {
		if !c.IsAmong(recorded) {
			change.Added = append(change.Added, c)
		}
	}
	return change
}

// DropsFirst reports whether a stored constraint will be gone by the time of the change.
func (c TableChange) DropsFirst(stored BoundConstraint) bool {
	return slices.ContainsFunc(c.DroppedConstraints, func(gone BoundConstraint) bool { return gone.Table == stored.Table && gone.Name == stored.Name })
}
