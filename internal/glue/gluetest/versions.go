package gluetest

import "cmp"

func versionOf(table *node) Object {
	return Object{"Table": table.fields, "VersionId": table.fields["VersionId"]}
}

func getTableVersion(c *call) (Object, error) {
	table, err := c.table()
	if err != nil {
		return nil, err
	}
	current := textAt(table.fields, "VersionId")
	if asked := cmp.Or(textAt(c.request, "VersionId"), current); asked != current {
		if table, err = find(table.shelf(versions), asked); err != nil {
			return nil, err
		}
	}
	return Object{"TableVersion": versionOf(table.node)}, nil
}

// getTableVersions lists the current version and the archived ones.
func getTableVersions(c *call) (Object, error) {
	table, err := c.table()
	if err != nil {
		return nil, err
	}
	all := &shelf{kind: versions, nodes: copyNodes(table.shelf(versions).nodes)}
	all.nodes[textAt(table.fields, "VersionId")] = table.node
	return c.page("TableVersions", all, versionOf)
}

func deleteTableVersion(c *call) (Object, error) {
	table, err := c.table()
	if err != nil {
		return nil, err
	}
	return nil, c.removeVersion(table.node, textAt(c.request, "VersionId"))
}

func batchDeleteTableVersion(c *call) (Object, error) {
	table, err := c.table()
	if err != nil {
		return nil, err
	}
	failed := []Object{}
	for _, id := range listAt[string](c.request, "VersionIds") {
		if err := c.entry([]string{id}, func() error { return c.removeVersion(table.node, id) }); err != nil {
			failed = append(failed, Object{"TableName": table.name, "VersionId": id, "ErrorDetail": errorDetail(err)})
		}
	}
	return Object{"Errors": failed}, nil
}

func (c *call) removeVersion(table *node, id string) error {
	if id == textAt(table.fields, "VersionId") {
		return refuse(Invalid, "The current version of a table cannot be deleted.")
	}
	return c.remove(table.shelf(versions), id)
}
