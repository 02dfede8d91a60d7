package modeltest

import (
	"fmt"
	"slices"
	"strings"

	"terraform-provider-metastore/internal/provider/providertest/standin"
)

// A choice picks among whatever there is, so that a step still means something when others are taken out of its sequence.
type choice [3]int

var names = []string{"a", "b", "c", "d", "e"}

func pick[T any](items []T, n int) *T {
	if len(items) == 0 {
		return new(T)
	}
	return &items[n%len(items)]
}

// A nature says what may become of an edit.
type nature int

const (
	// Nothing but another client, or an earlier mishap, may keep a safe edit from applying.
	safe nature = iota
	// A risky edit applies in some configurations.
	risky
	// A harmful edit is there to be stopped.
	harmful
)

// An edit changes the configuration, and returns the options of its plan.
type edit struct {
	name   string
	nature nature
	// usesOtherClient is set if the edit changes the catalog or the directories too.
	usesOtherClient bool
	make            func(s *sequence, c *configuration, n choice) standin.Options
}

func plainEdit(name string, nature nature, change func(c *configuration, n choice)) edit {
	return edit{name: name, nature: nature, make: func(_ *sequence, c *configuration, n choice) standin.Options {
		change(c, n)
		return standin.Options{}
	}}
}

var allEdits = slices.Concat(objectEdits, partitionsEdits, commandEdits, filesEdits, syncEdits)

const safeRename = "rename to a new name"

var objectEdits = []edit{
	plainEdit("change a note", safe, func(c *configuration, n choice) { pick(c.objects, n[0]).note += "x" }),
	plainEdit("add a column", safe, func(c *configuration, n choice) { addColumn(c.objects, n[0]) }),
	plainEdit("switch force_destroy", safe, func(c *configuration, n choice) { pick(c.objects, n[0]).force = n[1]%2 == 0 }),
	plainEdit("rename", risky, func(c *configuration, n choice) { pick(c.objects, n[0]).name = *pick(names, n[1]) }),
	plainEdit(safeRename, safe, func(c *configuration, n choice) { pick(c.objects, n[0]).name += "_new" }),
	plainEdit("rename and use the name again", harmful, func(c *configuration, n choice) {
		if old := pick(c.objects, n[0]); old.name != "" {
			name := old.name
			old.name += "_old"
			c.addObject(name, n[1])
		}
	}),
	plainEdit("add an object", risky, func(c *configuration, n choice) { c.addObject(*pick(names, n[0]), n[1]) }),
	plainEdit("remove an object with its partitions", risky, func(c *configuration, n choice) {
		address := c.removeObject(n[0]).address
		c.partitions = slices.DeleteFunc(c.partitions, func(p partitionsBlock) bool { return p.table == address })
		c.removeSyncs(address)
	}),
	plainEdit("remove an object from under its partitions", risky, func(c *configuration, n choice) {
		removed := c.removeObject(n[0])
		c.repoint(removed.address, removed.name)
	}),
	plainEdit("new address with moved", safe, func(c *configuration, n choice) {
		if from, to := c.readdress(n); from != "" {
			c.move(from, to)
		}
	}),
	plainEdit("new address without moved", harmful, func(c *configuration, n choice) { c.readdress(n) }),
	plainEdit("new address with import", risky, func(c *configuration, n choice) {
		from, to := c.readdress(choice{n[0], 0})
		if from == "" {
			return
		}
		c.importTo(to, pick(c.objects, n[0]).name)
		if n[1]%2 == 0 {
			c.forget(from)
		}
	}),
	{name: "import another client's object", nature: risky, usesOtherClient: true, make: importForeign},
}

var partitionsEdits = []edit{
	plainEdit("list or unlist a partition", risky, func(c *configuration, n choice) {
		p, day := pick(c.partitions, n[0]), 1+n[1]%5
		if slices.Contains(p.days, day) {
			p.days = without(p.days, day)
		} else {
			p.days = append(slices.Clone(p.days), day)
		}
	}),
	plainEdit("remove partitions", risky, func(c *configuration, n choice) { c.removePartitions(n[0]) }),
	plainEdit("point partitions at another table", risky, func(c *configuration, n choice) {
		pick(c.partitions, n[0]).table = *pick([]string{pick(c.objects, n[1]).address, *pick(names, n[1]), "typo"}, n[2])
	}),
	plainEdit("move a partition", risky, func(c *configuration, n choice) {
		from, to := pick(c.partitions, n[0]), pick(c.partitions, n[0]+1)
		if day := *pick(from.days, n[1]); day != 0 {
			from.days, to.days = without(from.days, day), append(without(to.days, day), day)
		}
	}),
	plainEdit("split", harmful, func(c *configuration, n choice) {
		if p := pick(c.partitions, n[0]); len(p.days) > 0 {
			days := p.days
			p.days = days[1:]
			c.addPartitions(p.table, days[:1])
		}
	}),
	plainEdit("split with removed", safe, func(c *configuration, n choice) {
		if p := c.removePartitions(n[0]); p.address != "" {
			c.forget(p.address)
			c.addPartitions(p.table, p.days[:len(p.days)/2])
			c.addPartitions(p.table, p.days[len(p.days)/2:])
		}
	}),
	plainEdit("merge", harmful, func(c *configuration, n choice) { c.merge(n[0]) }),
	plainEdit("merge with removed", safe, func(c *configuration, n choice) {
		if address := c.merge(n[0]); address != "" {
			c.forget(address)
		}
	}),
	{name: "replace partitions", nature: risky, make: func(_ *sequence, c *configuration, n choice) standin.Options {
		return replacing(pick(c.partitions, n[0]).address)
	}},
}

// commandEdits are made on Terraform's command line.
var commandEdits = []edit{
	{name: "replace an object", nature: risky, make: func(_ *sequence, c *configuration, n choice) standin.Options {
		return replacing(pick(c.objects, n[0]).address)
	}},
	{name: "replace with create_before_destroy", nature: harmful, make: func(_ *sequence, c *configuration, n choice) standin.Options {
		c.createsFirst = *pick(c.addresses(), n[0])
		return replacing(c.createsFirst)
	}},
	{name: "taint", nature: risky, make: func(s *sequence, c *configuration, n choice) standin.Options {
		s.terraform.taint(*pick(c.addresses(), n[0]))
		s.disturbed, s.hasTainted = true, true
		return standin.Options{}
	}},
	{name: "destroy", nature: risky, make: func(*sequence, *configuration, choice) standin.Options {
		return standin.Options{Destroy: true}
	}},
}

func replacing(address string) standin.Options {
	return standin.Options{Replace: strings.Fields(address)}
}

// importForeign imports a table with some of its partitions, an Iceberg table or a function.
func importForeign(s *sequence, c *configuration, n choice) standin.Options {
	o := objectBlock{kind: *pick([]kind{hiveTable, hiveTable, icebergTable, function}, n[2]), name: *pick([]string{"d", "e"}, n[0])}
	o.address = c.newAddress(string(o.kind))
	s.other.create(o.kind, o.name, 1, 2, 3)
	c.objects = append(c.objects, o)
	c.importTo(o.address, o.name)
	if o.kind == hiveTable {
		c.importTo(c.addPartitions(o.address, []int{1, 2}[:1+n[1]%2]), o.name)
	}
	return standin.Options{}
}

func without(days []int, day int) []int {
	return slices.DeleteFunc(slices.Clone(days), func(d int) bool { return d == day })
}

func addColumn(objects []objectBlock, n int) {
	if o := pick(objects, n); o.kind == hiveTable || o.kind == icebergTable {
		o.addedColumns++
	}
}

// addObject adds one of any kind, at its default location or at one of its own.
func (c *configuration) addObject(name string, variant int) {
	o := objectBlock{kind: *pick([]kind{hiveTable, hiveTable, view, icebergTable, function}, variant), name: name, force: variant%2 == 1}
	o.address = c.newAddress(string(o.kind))
	if variant%3 != 0 {
		o.location = fmt.Sprint("own", c.serial)
	}
	c.objects = append(c.objects, o)
}

func (c *configuration) addPartitions(table string, days []int) string {
	p := partitionsBlock{address: c.newAddress("metastore_partitions"), table: table, days: days}
	c.partitions = append(c.partitions, p)
	return p.address
}

func (c *configuration) removeObject(n int) objectBlock {
	removed := *pick(c.objects, n)
	c.objects = slices.DeleteFunc(c.objects, func(o objectBlock) bool { return o.address == removed.address })
	return removed
}

func (c *configuration) removePartitions(n int) partitionsBlock {
	removed := *pick(c.partitions, n)
	c.partitions = slices.DeleteFunc(c.partitions, func(p partitionsBlock) bool { return p.address == removed.address })
	return removed
}

func (c *configuration) repoint(from, to string) {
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

// readdress gives an object, or else some partitions, a new address.
func (c *configuration) readdress(n choice) (from, to string) {
	address := &pick(c.objects, n[0]).address
	if n[1]%2 == 1 {
		address = &pick(c.partitions, n[0]).address
	}
	from = *address
	if from != "" {
		*address = c.newAddress(typeNameOf(from))
		c.repoint(from, *address)
	}
	return from, *address
}

// merge gives the partitions of one resource to another of the same table, and returns the address that is gone.
func (c *configuration) merge(n int) string {
	gone := *pick(c.partitions, n)
	at := slices.IndexFunc(c.partitions, func(p partitionsBlock) bool { return p.table == gone.table && p.address != gone.address })
	if at < 0 {
		return ""
	}
	c.partitions[at].days = slices.Compact(slices.Sorted(slices.Values(slices.Concat(c.partitions[at].days, gone.days))))
	return c.removePartitions(n).address
}

// makeUnknown leaves one attribute unknown until apply.
func (c *configuration) makeUnknown(n choice) {
	c.serial++
	address := *pick(c.addresses(), n[0])
	if address != "" {
		c.unknown = address + "." + *pick(mayBeUnknown[typeNameOf(address)], n[1])
	}
}

// mayBeUnknown has, by the type of a resource, the attributes that [configuration.late] is asked about.
var mayBeUnknown = map[string][]string{
	string(hiveTable):          {"name", "type", "note", "key"},
	string(view):               {"name", "type", "note"},
	string(icebergTable):       {"name", "type", "note"},
	string(function):           {"name", "note", "jars"},
	"metastore_partitions":     {"partitions"},
	"metastore_partition_sync": {"drop_missing"},
	"metastore_ddl":            {"empty"},
}
