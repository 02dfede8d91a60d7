package tfcatalog_test

import (
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
)

// A lakeBlock is the model's metastore_ddl. Its objects have no address.
type lakeBlock struct {
	address string
	objects []tableBlock
	renamed map[string]string
	// forget is used up by the next successful apply.
	forget []string
}

func startingLake() lakeBlock {
	return lakeBlock{address: "metastore_ddl.lake", renamed: map[string]string{}, objects: []tableBlock{{name: "x", force: true}, {name: "y", location: "y"}}}
}

func (l lakeBlock) clone() lakeBlock {
	l.objects, l.renamed, l.forget = slices.Clone(l.objects), maps.Clone(l.renamed), slices.Clone(l.forget)
	return l
}

// lakeText is the resource. Its one file lies beside the lake's directory.
func (c modelConfig) lakeText() string {
	if c.lake.address == "" {
		return ""
	}
	var forced, forget, renamed []string
	for _, o := range c.lake.objects {
		if o.force {
			forced = append(forced, fmt.Sprintf(`"$DB.%s"`, o.name))
		}
	}
	for _, name := range c.lake.forget {
		forget = append(forget, fmt.Sprintf(`"$DB.%s"`, name))
	}
	for _, from := range slices.Sorted(maps.Keys(c.lake.renamed)) {
		renamed = append(renamed, fmt.Sprintf(`"$DB.%s" = "$DB.%s"`, from, c.lake.renamed[from]))
	}
	return fmt.Sprintf("%s paths = [\"$DIR.sql\"]\n database = \"$DB\"\n variables = { empty = %s }\n force_destroy = [%s]\n forget = [%s]\n renamed = { %s }\n}\n",
		opening(c.lake.address), c.late(c.lake.address, "empty", `""`), strings.Join(forced, ", "), strings.Join(forget, ", "), strings.Join(renamed, ", "))
}

// script gives the tables and views as metastore_table and metastore_view would make them.
func (l lakeBlock) script() string {
	var script strings.Builder
	script.WriteString("CREATE TABLE always (id int);\n")
	for _, o := range l.objects {
		note := fmt.Sprintf("TBLPROPERTIES ('note' = '%s${empty}')", o.comment)
		switch {
		case o.view:
			fmt.Fprintf(&script, "CREATE VIEW %s %s AS SELECT CAST(1 AS int) AS id;\n", o.name, note)
		case o.location != "":
			note = "LOCATION 'file://$DIR/" + o.location + "' " + note
			fallthrough
		default:
			fmt.Fprintf(&script, "CREATE TABLE %s (id int) PARTITIONED BY (d int) %s;\n", o.name, note)
		}
	}
	return script.String()
}

func (s *modelRun) write(c modelConfig) {
	s.w.Write("main.tf", s.other.Config(c.String()))
	s.other.Must(os.WriteFile(s.other.Dir+".sql", []byte(s.other.Expand(c.lake.script())), 0o600))
}

var lakeEdits = []modelEdit{
	plainEdit("change a statement", true, func(c *modelConfig, n choice) { pick(c.lake.objects, n[0]).comment += "x" }),
	plainEdit("add a statement", false, func(c *modelConfig, n choice) { c.addStatement(*pick(modelNames, n[0]), n[1]) }),
	plainEdit("remove a statement", false, func(c *modelConfig, n choice) { c.removeStatement(n[0]) }),
	plainEdit("rename in the files", false, func(c *modelConfig, n choice) {
		c.renameStatement(n[0], *pick([]string{*pick(modelNames, n[1]), pick(c.lake.objects, n[0]).name + "_new"}, n[2]))
	}),
	plainEdit("rename in the files and use the name again", false, func(c *modelConfig, n choice) {
		if name := pick(c.lake.objects, n[0]).name; name != "" {
			c.renameStatement(n[0], name+"_old")
			c.addStatement(name, n[1])
		}
	}),
	plainEdit("move a resource into the files with removed", true, func(c *modelConfig, n choice) {
		if address := c.moveIntoFiles(n[0]); address != "" {
			c.forget(address)
		}
	}),
	plainEdit("move a resource into the files", false, func(c *modelConfig, n choice) { c.moveIntoFiles(n[0]) }),
	plainEdit("move a statement to a resource with forget", true, func(c *modelConfig, n choice) {
		if name := c.moveOutOfFiles(n[0]); name != "" {
			c.lake.forget = append(c.lake.forget, name)
		}
	}),
	plainEdit("move a statement to a resource", false, func(c *modelConfig, n choice) { c.moveOutOfFiles(n[0]) }),
	plainEdit("new address for the files", false, func(c *modelConfig, n choice) {
		if from := c.lake.address; from != "" {
			if c.lake.address = c.newAddress("metastore_ddl"); n[0]%3 == 0 {
				c.addOnce("moved {\n from = %s\n to = %s\n}", from, c.lake.address)
			} else if n[0]%3 == 1 {
				c.forget(from)
			}
		}
	}),
	{name: "replace the files' resource", make: func(_ *modelRun, c *modelConfig, _ choice) string { return replacing(c.lake.address) }},
}

// addStatement adds a table at its default location, one at a location of its own, or a view.
func (c *modelConfig) addStatement(name string, kind int) {
	address := c.addTable(name, kind)
	c.moveIntoFiles(slices.IndexFunc(c.tables, func(t tableBlock) bool { return t.address == address }))
}

func (c *modelConfig) removeStatement(n int) tableBlock {
	removed := *pick(c.lake.objects, n)
	c.lake.objects = slices.DeleteFunc(c.lake.objects, func(o tableBlock) bool { return o.name == removed.name })
	return removed
}

func (c *modelConfig) renameStatement(n int, name string) {
	if o := pick(c.lake.objects, n); o.name != "" && o.name != name {
		c.lake.renamed[o.name], o.name = name, name
	}
}

// moveIntoFiles returns the address that is gone.
func (c *modelConfig) moveIntoFiles(n int) string {
	if c.lake.address == "" || len(c.tables) == 0 {
		return ""
	}
	t := c.removeTable(n)
	c.repoint(t.address, t.name)
	c.lake.objects = append(c.lake.objects, tableBlock{name: t.name, location: t.location, comment: t.comment, view: t.view, force: t.force})
	return t.address
}

// moveOutOfFiles returns the name of the object that a new resource imports.
func (c *modelConfig) moveOutOfFiles(n int) string {
	t := c.removeStatement(n)
	if t.name != "" {
		t.address = c.newAddress(map[bool]string{false: "metastore_table", true: "metastore_view"}[t.view])
		c.tables = append(c.tables, t)
		c.importTo(t.address, t.name)
	}
	return t.name
}

// leavingTheFiles returns the names that a lake's state holds, and that nothing goes on declaring, renames or forgets.
func leavingTheFiles(held heldObject, next modelConfig) (names []string) {
	for id := range held.Objects {
		_, name, _ := strings.Cut(id, ".")
		declared := slices.ContainsFunc(slices.Concat(next.lake.objects, next.tables), func(t tableBlock) bool { return t.name == name })
		_, holdsNewName := held.Objects[strings.TrimSuffix(id, name)+next.lake.renamed[name]]
		renamed := next.lake.renamed[name] != "" && !holdsNewName
		if next.lake.address == "" || !declared && !renamed && name != "always" && !slices.Contains(next.lake.forget, name) {
			names = append(names, name)
		}
	}
	return names
}
