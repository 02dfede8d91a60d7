package modeltest

import (
	"fmt"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"terraform-provider-metastore/internal/provider/providertest/standin"
)

// checkNothingLost holds an apply to the marks of what its plan may drop.
func checkNothingLost(before, after census, doomed []string, c configuration) error {
	for mark, was := range before {
		if slices.Contains(doomed, mark) || was.partition != "" && slices.Contains(doomed, was.tableMark) {
			continue
		}
		is, exists := after[mark]
		asConfigured := c.isInherited(is, after) ||
			slices.ContainsFunc(c.declared(), func(o objectBlock) bool { return o.id() == is.id && o.location == is.location })
		if !exists || is.rows != was.rows || is.location != was.location && !asConfigured {
			return fmt.Errorf("the plan did not show a loss: %+v became %+v", was, is)
		}
	}
	occupants := map[string]string{}
	for _, table := range after {
		if table.partition != "" || table.location == "" {
			continue
		}
		if other, taken := occupants[table.location]; taken {
			return fmt.Errorf("two tables share a directory: %s and %s", table.id, other)
		}
		occupants[table.location] = table.id
	}
	return nil
}

// checkHolds looks, without the provider, for what a successful apply is to have left in the catalog.
func checkHolds(c configuration, seen census) error {
	for _, o := range c.declared() {
		if found := seen[seen.markOf(o.id(), "")]; found.kind != o.kind || found.note != o.note {
			return fmt.Errorf("the catalog lacks what was applied: it has %+v for %+v", found, o)
		}
	}
	for _, p := range c.partitions {
		for _, day := range p.days {
			if seen.markOf(c.nameOf(p.table), partitionName(day)) == "" {
				return fmt.Errorf("the catalog lacks what was applied: %s of %s", partitionName(day), p.address)
			}
		}
	}
	for _, p := range seen {
		if p.hasOtherColumns {
			return fmt.Errorf("a partition lacks the columns of its table: %s of %s", p.partition, p.id)
		}
	}
	return checkSynced(c, seen)
}

// A recordedResource is what the state says of one resource.
type recordedResource struct {
	// name is that of its object or table.
	name       string
	partitions []string
	// objects has those in SQL files by their ids, without the database.
	objects map[string]kind
}

// A recordedState has the resources by address.
type recordedState map[string]recordedResource

func (s *sequence) recorded() recordedState {
	state := recordedState{}
	withoutDatabase := func(id string) string { return strings.TrimPrefix(id, s.other.database+".") }
	for address, attributes := range s.terraform.state() {
		r := recordedResource{partitions: keysOf(attributes, "partitions"), objects: map[string]kind{}}
		if id := attributes.GetAttr("id"); !id.IsNull() {
			r.name = withoutDatabase(id.AsString())
		}
		for _, id := range keysOf(attributes, "objects") {
			statements := attributes.GetAttr("objects").AsValueMap()
			r.objects[withoutDatabase(id)] = kindOfStatement(statements[id].AsString())
		}
		state[address] = r
	}
	return state
}

func keysOf(attributes cty.Value, name string) (keys []string) {
	if !attributes.Type().HasAttribute(name) || attributes.GetAttr(name).IsNull() {
		return nil
	}
	for key := range attributes.GetAttr(name).Elements() {
		keys = append(keys, key.AsString())
	}
	return keys
}

// shownAsDropped returns the marks of what a plan may drop: what it shows as destroyed, replaced or
// leaving a map, if the configuration once listed it and no other resource declares it.
func (s *sequence) shownAsDropped(changes []standin.Change, state recordedState, next configuration, seen census) (doomed []string) {
	for _, change := range changes {
		recordedAt := change.Address
		if change.MovedFrom != "" {
			recordedAt, s.listed[change.Address] = change.MovedFrom, s.listed[change.MovedFrom]
		}
		switch change.Action {
		case standin.Delete:
			doomed = append(doomed, s.droppedBy(change, state[recordedAt+standin.Deposed], state, next, seen)...)
			fallthrough
		case standin.Replace, standin.Update:
			doomed = append(doomed, s.droppedBy(change, state[recordedAt], state, next, seen)...)
		}
	}
	return append(doomed, sweptBySyncs(state, next, seen)...)
}

func (s *sequence) droppedBy(change standin.Change, recorded recordedResource, state recordedState, next configuration, seen census) (marks []string) {
	k := kind(typeNameOf(change.Address))
	if change.Action != standin.Update && slices.Contains([]kind{hiveTable, view, icebergTable, function}, k) {
		marks = append(marks, seen.markOf(k.id(recorded.name), ""))
	}
	for _, id := range leavingTheFiles(recorded, next) {
		marks = append(marks, seen.markOf(id, ""))
	}
	for _, name := range recorded.partitions {
		leaves := change.Action == standin.Replace || isGivenUp(recorded.name, name, change.Address, state, next)
		if leaves && s.listed[change.Address][name] {
			marks = append(marks, seen.markOf(recorded.name, name))
		}
	}
	return marks
}

// isGivenUp reports whether, as far as the plan could know, no resource goes on listing a partition of the table that has this name now.
func isGivenUp(table, partition, address string, state recordedState, next configuration) bool {
	return !slices.ContainsFunc(next.partitions, func(p partitionsBlock) bool {
		onTable := next.nameOf(p.table) == table || state[p.table].name == table
		vague := p.address != address && (next.unknown == p.address+".partitions" || next.unknown == p.table+".name")
		return onTable && !vague && slices.ContainsFunc(p.days, func(day int) bool { return partitionName(day) == partition })
	})
}
