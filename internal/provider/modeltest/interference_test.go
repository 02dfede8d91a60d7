package modeltest

import (
	"slices"
	"strings"
)

// A target is what the other client acts on: an object, which need not exist, or one of its partitions.
type target struct {
	kind        kind
	name        string
	day         int
	isPartition bool
}

// An interference is something that the other client does.
type interference struct {
	name string
	act  func(o *otherClient, at target, n int)
}

// makesAnew is what a saved plan is least able to notice, so it is drawn most often.
var makesAnew = interference{"makes something anew", func(o *otherClient, at target, n int) {
	if at.isPartition {
		o.makePartitionAnew(at.name, at.day)
		return
	}
	o.drop(at.kind.id(at.name))
	if at.kind != function && n%3 == 0 {
		at.kind = *pick([]kind{hiveTable, icebergTable}, n)
	}
	// Partitions would save a table from most drops by themselves.
	days := *pick([][]int{nil, nil, nil, nil, {1, 2, 3}}, n)
	o.create(at.kind, at.name, days...)
}}

var interferences = []interference{
	makesAnew, makesAnew, makesAnew, makesAnew, makesAnew,
	{"creates an object", func(o *otherClient, at target, _ int) { o.create(at.kind, at.name, 1, 2, 3) }},
	{"drops an object", func(o *otherClient, at target, _ int) { o.drop(at.kind.id(at.name)) }},
	{"drops a partition", func(o *otherClient, at target, _ int) { o.dropPartition(at.name, at.day) }},
	{"adds a directory", func(o *otherClient, at target, _ int) { o.addDirectory(at.name, at.day) }},
	{"removes a directory", func(o *otherClient, at target, _ int) { o.removeDirectory(at.name, at.day) }},
	{"writes to a table", func(o *otherClient, at target, _ int) {
		if seen, _ := o.find(at.name); seen.kind == icebergTable {
			o.addSnapshot(at.name)
		} else {
			o.makePartitionAnew(at.name, at.day)
		}
	}},
}

// interfere has the other client act, if this is its moment. doomed has the marks of what the plan may drop.
func (s *sequence) interfere(step step, now moment, next configuration, doomed []string) {
	if step.interferes != now {
		return
	}
	s.disturbed = true
	n := step.otherChoice
	if targets := s.targets(next, doomed, n); len(targets) > 0 {
		pick(interferences, n[0]).act(s.other, *pick(targets, n[1]/4), n[2])
		s.other.count()
	}
}

// targets are mostly what the step is about to drop or change. Aimed at random, the other client would seldom meet it.
func (s *sequence) targets(next configuration, doomed []string, n choice) []target {
	var touched, all []target
	for _, mark := range slices.Sorted(slices.Values(doomed)) {
		if seen, found := s.other.seen[mark]; found {
			touched = append(touched, target{seen.kind, strings.TrimSuffix(seen.id, "()"), max(1, dayOf(seen.partition)), seen.partition != ""})
		}
	}
	before, after := s.config.declared(), next.declared()
	for _, o := range slices.Concat(before, after) {
		at := target{kind: o.kind, name: o.name, day: 1 + n[2]%4}
		all = append(all, at)
		if !slices.Contains(before, o) || !slices.Contains(after, o) {
			touched = append(touched, at)
		}
	}
	if len(touched) == 0 || n[1]%4 == 0 {
		return all
	}
	return touched
}
