package tfcatalog_test

import (
	"fmt"
	"slices"
	"strings"
)

// A choice picks among whatever there is, so that a step still means something when others are taken out of its sequence.
type choice [3]int

var modelNames = []string{"a", "b", "c", "d", "e"}

func pick[T any](items []T, n int) *T {
	if len(items) == 0 {
		return new(T)
	}
	return &items[n%len(items)]
}

// A modelEdit changes the configuration, and returns any further arguments of the plan.
type modelEdit struct {
	name string
	// safe is set if nothing but another client, or an earlier mishap, may keep the edit from applying.
	safe            bool
	usesOtherClient bool
	make            func(s *modelRun, c *modelConfig, n choice) string
}

func plainEdit(name string, safe bool, edit func(c *modelConfig, n choice)) modelEdit {
	return modelEdit{name: name, safe: safe, make: func(_ *modelRun, c *modelConfig, n choice) string {
		edit(c, n)
		return ""
	}}
}

var modelEdits = slices.Concat(resourceEdits, lakeEdits, syncEdits)

var resourceEdits = []modelEdit{
	plainEdit("change a parameter", true, func(c *modelConfig, n choice) { pick(c.tables, n[0]).comment += "x" }),
	plainEdit("switch force_destroy", true, func(c *modelConfig, n choice) { pick(c.tables, n[0]).force = n[1]%2 == 0 }),
	plainEdit("rename", false, func(c *modelConfig, n choice) { pick(c.tables, n[0]).name = *pick(modelNames, n[1]) }),
	plainEdit("rename to a new name", true, func(c *modelConfig, n choice) { pick(c.tables, n[0]).name += "_new" }),
	plainEdit("rename and use the name again", false, func(c *modelConfig, n choice) {
		old := pick(c.tables, n[0])
		name := old.name
		old.name += "_old"
		c.addTable(name, n[1])
	}),
	plainEdit("add a table", false, func(c *modelConfig, n choice) { c.addTable(*pick(modelNames, n[0]), n[1]) }),
	plainEdit("remove a table with its partitions", false, func(c *modelConfig, n choice) {
		address := c.removeTable(n[0]).address
		c.partitions = slices.DeleteFunc(c.partitions, func(p partitionsBlock) bool { return p.table == address })
		c.removeSyncs(address)
	}),
	plainEdit("remove a table from under its partitions", false, func(c *modelConfig, n choice) {
		removed := c.removeTable(n[0])
		c.repoint(removed.address, removed.name)
	}),
	plainEdit("new address with moved", true, func(c *modelConfig, n choice) {
		if from, to := c.readdress(n); from != "" {
			c.addOnce("moved {\n from = %s\n to = %s\n}", from, to)
		}
	}),
	plainEdit("new address without moved", false, func(c *modelConfig, n choice) { c.readdress(n) }),
	plainEdit("new address with import", false, func(c *modelConfig, n choice) {
		if from, to := c.readdress(choice{n[0], 0}); from != "" {
			if c.importTo(to, pick(c.tables, n[0]).name); n[1]%2 == 0 {
				c.forget(from)
			}
		}
	}),

	plainEdit("list or unlist a partition", false, func(c *modelConfig, n choice) {
		p, day := pick(c.partitions, n[0]), 1+n[1]%5
		if days := without(p.days, day); len(days) < len(p.days) {
			p.days = days
		} else {
			p.days = append(days, day)
		}
	}),
	plainEdit("remove partitions", false, func(c *modelConfig, n choice) { c.removePartitions(n[0]) }),
	plainEdit("point partitions at another table", false, func(c *modelConfig, n choice) {
		pick(c.partitions, n[0]).table = *pick([]string{pick(c.tables, n[1]).address, *pick(modelNames, n[1]), "typo"}, n[2])
	}),
	plainEdit("move a partition", false, func(c *modelConfig, n choice) {
		from, to := pick(c.partitions, n[0]), pick(c.partitions, n[0]+1)
		if day := *pick(from.days, n[1]); day != 0 {
			from.days, to.days = without(from.days, day), append(without(to.days, day), day)
		}
	}),
	plainEdit("split", false, func(c *modelConfig, n choice) {
		if p := pick(c.partitions, n[0]); len(p.days) > 0 {
			days := p.days
			p.days = days[1:]
			c.addPartitions(p.table, days[:1])
		}
	}),
	plainEdit("split with removed", true, func(c *modelConfig, n choice) {
		if p := c.removePartitions(n[0]); p.address != "" {
			c.forget(p.address)
			c.addPartitions(p.table, p.days[:len(p.days)/2])
			c.addPartitions(p.table, p.days[len(p.days)/2:])
		}
	}),
	plainEdit("merge", false, func(c *modelConfig, n choice) { c.merge(n[0]) }),
	plainEdit("merge with removed", true, func(c *modelConfig, n choice) {
		if address := c.merge(n[0]); address != "" {
			c.forget(address)
		}
	}),

	{name: "import another client's table and some partitions", usesOtherClient: true, make: func(s *modelRun, c *modelConfig, n choice) string {
		name := *pick([]string{"d", "e"}, n[0])
		s.other.create(name)
		address := c.addTable(name, 0)
		c.importTo(address, name)
		c.importTo(c.addPartitions(address, []int{1, 2}[:1+n[1]%2]), name)
		return ""
	}},
	{name: "replace a table", make: func(_ *modelRun, c *modelConfig, n choice) string {
		return replacing(pick(c.tables, n[0]).address)
	}},
	{name: "replace partitions", make: func(_ *modelRun, c *modelConfig, n choice) string {
		return replacing(pick(c.partitions, n[0]).address)
	}},
	{name: "destroy", make: func(*modelRun, *modelConfig, choice) string { return "-destroy" }},
}

func replacing(address string) string {
	if address == "" {
		return ""
	}
	return "-replace=" + address
}

func without(days []int, day int) []int {
	return slices.DeleteFunc(slices.Clone(days), func(d int) bool { return d == day })
}

// addTable adds a table at its default location, one at a location of its own, or a view.
func (c *modelConfig) addTable(name string, kind int) string {
	t := tableBlock{address: c.newAddress("metastore_table"), name: name, force: kind%2 == 1}
	switch kind % 3 {
	case 1:
		t.location = fmt.Sprint("own", c.serial)
	case 2:
		t.address, t.view = c.newAddress("metastore_view"), true
	}
	c.tables = append(c.tables, t)
	return t.address
}

func (c *modelConfig) addPartitions(table string, days []int) string {
	p := partitionsBlock{address: c.newAddress("metastore_partitions"), table: table, days: days}
	c.partitions = append(c.partitions, p)
	return p.address
}

func (c *modelConfig) removeTable(n int) tableBlock {
	removed := *pick(c.tables, n)
	c.tables = slices.DeleteFunc(c.tables, func(t tableBlock) bool { return t.address == removed.address })
	return removed
}

func (c *modelConfig) removePartitions(n int) partitionsBlock {
	removed := *pick(c.partitions, n)
	c.partitions = slices.DeleteFunc(c.partitions, func(p partitionsBlock) bool { return p.address == removed.address })
	return removed
}

func (c *modelConfig) repoint(from, to string) {
	for i := range c.syncs {
		if c.syncs[i].table == from {
			c.syncs[i].table = to
		}
	}
	for i := range c.partitions {
		if c.partitions[i].table == from {
			c.partitions[i].table = to
		}
	}
}

// readdress gives a table, or else some partitions, a new address.
func (c *modelConfig) readdress(n choice) (from, to string) {
	address := &pick(c.tables, n[0]).address
	if n[1]%2 == 1 {
		address = &pick(c.partitions, n[0]).address
	}
	if from = *address; from != "" {
		typeName, _, _ := strings.Cut(from, ".")
		*address = c.newAddress(typeName)
		c.repoint(from, *address)
	}
	return from, *address
}

// merge gives the partitions of one resource to another of the same table, and returns the address that is gone.
func (c *modelConfig) merge(n int) string {
	gone := *pick(c.partitions, n)
	at := slices.IndexFunc(c.partitions, func(p partitionsBlock) bool { return p.table == gone.table && p.address != gone.address })
	if at < 0 {
		return ""
	}
	c.partitions[at].days = slices.Compact(slices.Sorted(slices.Values(slices.Concat(c.partitions[at].days, gone.days))))
	return c.removePartitions(n).address
}

// makeUnknown leaves one attribute unknown until apply.
func (c *modelConfig) makeUnknown(n choice) {
	c.serial++
	c.unknown = pick(c.tables, n[0]).address + "." + *pick([]string{"name", "type", "note", "key"}, n[1])
	switch {
	case n[2]%3 == 0:
		c.unknown = pick(c.partitions, n[0]).address + ".partitions"
	case n[2]%6 == 1:
		c.unknown = c.lake.address + ".empty"
	case n[2]%6 == 2:
		c.unknown = pick(c.syncs, n[0]).address + ".drop_missing"
	}
}
