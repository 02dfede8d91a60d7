package modeltest

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"terraform-provider-metastore/internal/iceberg"
)

// A configuration is what the model test edits.
type configuration struct {
	objects    []objectBlock
	partitions []partitionsBlock
	files      filesBlock
	syncs      []syncBlock
	// once holds the moved, removed and import blocks that the next successful apply uses up.
	once []string
	// These two last for one step. unknown names the attribute that is not known until apply, as "address.attribute",
	// and createsFirst the resource that has create_before_destroy.
	unknown, createsFirst string
	serial                int
}

// A kind of object is spelled as the type of its resource.
type kind string

const (
	hiveTable    kind = "metastore_table"
	view         kind = "metastore_view"
	icebergTable kind = "metastore_iceberg_table"
	function     kind = "metastore_function"
)

// An objectBlock is a resource or, without an address, a statement in the SQL file.
type objectBlock struct {
	kind          kind
	address, name string
	// A function has these two in the names of its jar and its class.
	location, note string
	addedColumns   int
	force          bool
}

// id is the object's name as the SQL files' resource spells it, which tells a function from a table.
func (k kind) id(name string) string {
	if k == function {
		return name + "()"
	}
	return name
}

func (o objectBlock) id() string { return o.kind.id(o.name) }

type partitionsBlock struct {
	address string
	// table is the address of an object's resource or, without a dot, a name.
	table string
	days  []int
}

func (c configuration) clone() configuration {
	c.objects, c.partitions, c.syncs = slices.Clone(c.objects), slices.Clone(c.partitions), slices.Clone(c.syncs)
	c.files, c.once = c.files.clone(), slices.Clone(c.once)
	return c
}

// declared returns the objects of the resources and those of the SQL file.
func (c configuration) declared() []objectBlock {
	if c.files.address == "" {
		return c.objects
	}
	return slices.Concat(c.objects, c.files.objects)
}

// addresses has those of the syncs last.
func (c configuration) addresses() []string {
	addresses := strings.Fields(c.files.address)
	for _, o := range c.objects {
		addresses = append(addresses, o.address)
	}
	for _, p := range c.partitions {
		addresses = append(addresses, p.address)
	}
	for _, s := range c.syncs {
		addresses = append(addresses, s.address)
	}
	return addresses
}

func typeNameOf(address string) string {
	typeName, _, _ := strings.Cut(address, ".")
	return typeName
}

func (c *configuration) newAddress(typeName string) string {
	c.serial++
	return fmt.Sprintf("%s.r%d", typeName, c.serial)
}

func (c *configuration) move(from, to string) {
	c.once = append(c.once, fmt.Sprintf("moved {\n from = %s\n to = %s\n}\n", from, to))
}

func (c *configuration) forget(address string) {
	c.once = append(c.once, fmt.Sprintf("removed {\n from = %s\n lifecycle { destroy = false }\n}\n", address))
}

func (c *configuration) importTo(address, name string) {
	c.once = append(c.once, fmt.Sprintf("import {\n to = %s\n id = \"$DB.%s\"\n}\n", address, name))
}

// nameOf returns the name that a block of partitions or a sync gives its table.
func (c configuration) nameOf(table string) string {
	if at := slices.IndexFunc(c.objects, func(o objectBlock) bool { return o.address == table }); at >= 0 {
		return c.objects[at].name
	}
	return table
}

// blocks returns the configuration in HCL, with $DB for the database, $DIR for its directory, and $LOCKS for whether it has locks.
func (c configuration) blocks() (blocks []string) {
	if c.unknown != "" {
		blocks = append(blocks, fmt.Sprintf("resource \"terraform_data\" \"late%d\" {}\n", c.serial))
	}
	for _, o := range c.objects {
		blocks = append(blocks, c.resource(o.address, c.objectArguments(o)...))
	}
	for _, p := range c.partitions {
		var entries []string
		for _, day := range p.days {
			entries = append(entries, fmt.Sprintf("%q = {}", partitionName(day)))
		}
		listed := c.late(p.address, "partitions", "{ "+strings.Join(entries, ", ")+" }")
		blocks = append(blocks, c.resource(p.address, "table = "+tableExpression(p.table), "partitions = "+listed))
	}
	return slices.Concat(blocks, c.syncBlocks(), c.filesBlocks(), c.once)
}

func (c configuration) resource(address string, arguments ...string) string {
	if address == c.createsFirst {
		arguments = append(arguments, "lifecycle { create_before_destroy = true }")
	}
	typeName, label, _ := strings.Cut(address, ".")
	return fmt.Sprintf("resource %q %q {\n database = \"$DB\"\n %s\n}\n", typeName, label, strings.Join(arguments, "\n "))
}

func (c configuration) objectArguments(o objectBlock) []string {
	quoted := func(attribute, value string) string { return c.late(o.address, attribute, fmt.Sprintf("%q", value)) }
	columns := fmt.Sprintf(`{ name = "id", type = %s }`, quoted("type", "INT"))
	for n := range o.addedColumns {
		columns += fmt.Sprintf(`, { name = "c%d", type = "string" }`, n)
	}
	columns = "columns = [" + columns + "]"
	name, force := "name = "+quoted("name", o.name), fmt.Sprint("force_destroy = ", o.force)
	note := fmt.Sprintf("{ note = %s }", quoted("note", o.note))
	location, jars := "location = null", "[]"
	if o.location != "" {
		location, jars = fmt.Sprintf(`location = "file://$DIR/%s"`, o.location), fmt.Sprintf("[%q]", jarOf(o))
	}

	switch o.kind {
	case view:
		return []string{name, columns, "parameters = " + note, `sql = "` + viewQuery + `"`}
	case icebergTable:
		properties := fmt.Sprintf(`properties = { note = %s, %q = "$LOCKS" }`, quoted("note", o.note), iceberg.LockProperty)
		return []string{name, columns, properties, location, force}
	case function:
		return []string{name, "class = " + quoted("note", classPrefix+o.note), "jars = " + c.late(o.address, "jars", jars)}
	}
	keys := fmt.Sprintf(`partition_keys = [{ name = "d", type = %s }]`, quoted("key", "int"))
	return []string{name, columns, "parameters = " + note, location, force, `format = "text"`, keys}
}

const (
	viewQuery   = "SELECT CAST(1 AS int) AS id"
	classPrefix = "com.example.Mask"
)

func jarOf(o objectBlock) string {
	return "file://$DIR/" + o.location + ".jar"
}

func partitionName(day int) string {
	return fmt.Sprint("d=", day)
}

// dayOf returns 0 for what is no partition's name.
func dayOf(partition string) int {
	day, _ := strconv.Atoi(strings.TrimPrefix(partition, "d="))
	return day
}

func tableExpression(table string) string {
	if strings.Contains(table, ".") {
		return table + ".name"
	}
	return fmt.Sprintf("%q", table)
}

// late returns an attribute's expression, made unknown if it is the chosen one.
func (c configuration) late(address, attribute, expression string) string {
	if c.unknown != address+"."+attribute {
		return expression
	}
	return fmt.Sprintf(`[%s][length(terraform_data.late%d.id) * 0]`, expression, c.serial)
}
