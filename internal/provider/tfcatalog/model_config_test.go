package tfcatalog_test

import (
	"fmt"
	"slices"
	"strings"
)

// A modelConfig is the configuration that the model test edits.
type modelConfig struct {
	tables     []tableBlock
	partitions []partitionsBlock
	lake       lakeBlock
	syncs      []syncBlock
	// once holds the moved, removed and import blocks that the next successful apply uses up.
	once []string
	// unknown names the attribute that is not known until apply, as "address.attribute".
	unknown string
	serial  int
}

type tableBlock struct {
	address, name, location, comment string
	view, force                      bool
}

type partitionsBlock struct {
	address string
	// table is the address of a table's resource or, without a dot, a name.
	table string
	days  []int
}

func (c modelConfig) clone() modelConfig {
	c.tables, c.partitions, c.once = slices.Clone(c.tables), slices.Clone(c.partitions), slices.Clone(c.once)
	c.lake = c.lake.clone()
	c.syncs = slices.Clone(c.syncs)
	return c
}

func (c *modelConfig) newAddress(typeName string) string {
	c.serial++
	return fmt.Sprintf("%s.r%d", typeName, c.serial)
}

func (c *modelConfig) addOnce(format string, args ...any) {
	c.once = append(c.once, fmt.Sprintf(format, args...))
}

func (c *modelConfig) forget(address string) {
	c.addOnce("removed {\n from = %s\n lifecycle { destroy = false }\n}", address)
}

func (c *modelConfig) importTo(address, name string) {
	c.addOnce("import {\n to = %s\n id = \"$DB.%s\"\n}", address, name)
}

// tableName returns the name that a partitions block gives its table.
func (c modelConfig) tableName(p partitionsBlock) string {
	if at := slices.IndexFunc(c.tables, func(t tableBlock) bool { return t.address == p.table }); at >= 0 {
		return c.tables[at].name
	}
	return p.table
}

// late returns an attribute's expression, made unknown if it is the chosen one.
func (c modelConfig) late(address, attribute, expression string) string {
	if c.unknown != address+"."+attribute {
		return expression
	}
	return fmt.Sprintf(`[%s][length(terraform_data.late%d.id) * 0]`, expression, c.serial)
}

func opening(address string) string {
	typeName, label, _ := strings.Cut(address, ".")
	return fmt.Sprintf("resource %q %q {\n", typeName, label)
}

func (c modelConfig) String() string {
	var text strings.Builder
	if c.unknown != "" {
		fmt.Fprintf(&text, "resource \"terraform_data\" \"late%d\" {}\n", c.serial)
	}
	for _, t := range c.tables {
		quoted := func(attribute, value string) string { return c.late(t.address, attribute, fmt.Sprintf("%q", value)) }
		fmt.Fprintf(&text, "%s database = \"$DB\"\n name = %s\n columns = [{ name = \"id\", type = %s }]\n parameters = { note = %s }\n",
			opening(t.address), quoted("name", t.name), quoted("type", "INT"), quoted("note", t.comment))
		if t.view {
			text.WriteString(" sql = \"SELECT CAST(1 AS int) AS id\"\n}\n")
			continue
		}
		if t.location != "" {
			fmt.Fprintf(&text, " location = \"file://$DIR/%s\"\n", t.location)
		}
		fmt.Fprintf(&text, " format = \"text\"\n partition_keys = [{ name = \"d\", type = %s }]\n force_destroy = %t\n}\n", quoted("key", "int"), t.force)
	}
	for _, p := range c.partitions {
		table := fmt.Sprintf("%q", p.table)
		if strings.Contains(p.table, ".") {
			table = p.table + ".name"
		}
		var entries []string
		for _, day := range p.days {
			entries = append(entries, fmt.Sprintf(`"d=%d" = {}`, day))
		}
		fmt.Fprintf(&text, "%s database = \"$DB\"\n table = %s\n partitions = %s\n}\n",
			opening(p.address), table, c.late(p.address, "partitions", "{ "+strings.Join(entries, ", ")+" }"))
	}
	return text.String() + c.syncBlocks() + c.lakeText() + strings.Join(c.once, "\n")
}

// startingConfig has two partitioned tables, one at its default location, a view, three resources of partitions, a sync, and a file of SQL.
func startingConfig() modelConfig {
	return modelConfig{
		lake: startingLake(),
		tables: []tableBlock{
			{address: "metastore_table.first", name: "a", force: true},
			{address: "metastore_table.second", name: "b", location: "elsewhere"},
			{address: "metastore_view.third", name: "c", view: true},
		},
		partitions: []partitionsBlock{
			{address: "metastore_partitions.early", table: "metastore_table.first", days: []int{1, 2}},
			{address: "metastore_partitions.late", table: "metastore_table.first", days: []int{3}},
			{address: "metastore_partitions.other", table: "metastore_table.second", days: []int{1}},
		},
		syncs: []syncBlock{{address: "metastore_partition_sync.follows", table: "metastore_table.first", drops: true, inherits: true}},
	}
}
