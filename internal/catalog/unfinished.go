package catalog

import (
	"slices"
	"strings"
)

// UnfinishedParameter marks a table whose partitions still need a step that the server does not take with the table's own write.
// It is set in that write, and so outlasts a run that is killed. Its value begins with the table's id, since engines copy parameters to other tables.
const UnfinishedParameter = "terraform.unfinished"

// A PartitionStep is what the partitions of a marked table need.
type PartitionStep string

// The steps. Tables hold their names, which therefore never change.
const (
	NoStep PartitionStep = ""
	// CascadeStep gives them the table's columns, on a server that [Server.LacksCascade].
	CascadeStep PartitionStep = "cascade"
	// SweepStep drops those that a new table shows although they are an earlier one's, on a server that [Server.DropsPartitionsLater].
	SweepStep PartitionStep = "sweep"
)

// Unfinished returns the step that the table is marked with.
func (t StoredTable) Unfinished() PartitionStep {
	if id, step, marked := strings.Cut(t.Parameters[UnfinishedParameter], " "); marked && id == t.ID() {
		return PartitionStep(step)
	}
	return NoStep
}

// IsUnfinished reports whether the table is marked with any step.
func (t StoredTable) IsUnfinished() bool { return t.Unfinished() != NoStep }

// WithUnfinished returns the table marked with a step or, for NoStep, without a mark.
func (t StoredTable) WithUnfinished(step PartitionStep) StoredTable {
	t.Parameters = withParameter(t.Parameters, UnfinishedParameter, t.ID()+" "+string(step))
	if step == NoStep {
		delete(t.Parameters, UnfinishedParameter)
	}
	return t
}

// Finish returns a partition as the table's step leaves it: nil if it is to go, and the same pointer if it needs nothing.
func (t StoredTable) Finish(p *StoredPartition) *StoredPartition {
	switch step := t.Unfinished(); {
	case p == nil, step == SweepStep && p.Created != 0 && p.Created < t.Origin.Created:
		return nil
	case step != CascadeStep:
		return p
	}
	cascaded, hasNewSettings := *p, false
	if p.Storage.Serde == t.Storage.Serde {
		cascaded.SerdeParameters, hasNewSettings = t.GiveColumnSettings(p.SerdeParameters)
	}
	if !hasNewSettings && slices.Equal(p.Columns, t.Columns) {
		return p
	}
	cascaded.Columns = t.Columns
	return &cascaded
}
