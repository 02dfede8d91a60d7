package gluetest

import (
	"strconv"
	"strings"
)

// tableInput returns the request's table as Glue stores it. Glue checks no type, and fills in no location or parameter.
func (c *call) tableInput() (Object, error) {
	input := objectAt(c.request, "TableInput")
	name := nameAt(input, "Name")
	// Unverified: whether the optional Name can rename a table.
	if other := c.name("Name"); other != "" && other != name {
		return nil, refuse(Invalid, "Table cannot be renamed")
	}
	for _, key := range listAt[Object](input, "PartitionKeys") {
		if len(objectAt(key, "Parameters")) > 0 {
			return nil, refuse(Invalid, "Parameters not supported for partition columns.")
		}
	}
	foldColumns(input, "PartitionKeys")
	fillStorage(input)
	return with(with(Object{"Retention": 0}, input), Object{
		"Name": name, "UpdateTime": c.now, "IsRegisteredWithLakeFormation": false, "IsMultiDialectView": input["ViewDefinition"] != nil,
	}), nil
}

// fillStorage gives the storage descriptor of a request's table or partition its stored form.
func fillStorage(input Object) {
	if storage := objectAt(input, "StorageDescriptor"); storage != nil {
		foldColumns(storage, "Columns")
		input["StorageDescriptor"] = with(Object{"Compressed": false, "NumberOfBuckets": 0, "SortColumns": []any{}, "StoredAsSubDirectories": false}, storage)
	}
}

func foldColumns(input Object, member string) {
	for _, column := range listAt[Object](input, member) {
		column["Name"] = nameAt(column, "Name")
	}
}

func createTable(c *call) (Object, error) {
	database, err := c.database()
	if err != nil {
		return nil, err
	}
	input, err := c.tableInput()
	if err != nil {
		return nil, err
	}
	table := newNode(textAt(input, "Name"), with(input, Object{
		"DatabaseName": database.name, "CatalogId": database.fields["CatalogId"], "CreateTime": c.now, "CreatedBy": c.arn(), "VersionId": "0",
	}))
	for _, index := range listAt[Object](c.request, "PartitionIndexes") {
		if err := c.addIndex(table, index, 0); err != nil {
			return nil, err
		}
	}
	if err := c.add(database.shelf(tables), table); err != nil {
		return nil, err
	}
	if former := database.shelf(deletedTables).nodes[table.name]; former != nil {
		table.shelves[partitions] = former.shelf(partitions)
		delete(database.shelf(deletedTables).nodes, table.name)
	}
	return nil, nil
}

func getTable(c *call) (Object, error) {
	table, err := c.tableOrLink(c.read, c.name("Name"))
	if err != nil {
		return nil, err
	}
	return Object{"Table": c.shown(table)}, nil
}

// getTables follows a link to a database. Its tables then have the target's DatabaseName, and no mark of their own.
func getTables(c *call) (Object, error) {
	database, err := c.database()
	if err != nil {
		return nil, err
	}
	pattern, err := c.namePattern("Expression")
	if err != nil {
		return nil, err
	}
	cut, err := c.attributesToGet()
	if err != nil {
		return nil, err
	}
	return c.page("TableList", database.shelf(tables), func(table *node) Object {
		if !pattern.MatchString(table.name) || c.hides(database.name+"."+table.name) || !c.mayList("table/"+database.name+"/"+table.name) {
			return nil
		}
		return cut(c.shown(shelved{table, database.shelf(tables)}))
	})
}

// updateTable replaces everything, and changes no partition. Unverified: that VersionId grows with SkipArchive too,
// on which Iceberg's own client relies.
func updateTable(c *call) (Object, error) {
	input, err := c.tableInput()
	if err != nil {
		return nil, err
	}
	table, err := c.tableOrLink(find, textAt(input, "Name"))
	if err != nil {
		return nil, err
	}
	if table, err = c.follow(table); err != nil {
		return nil, err
	}
	current := textAt(table.fields, "VersionId")
	if expected := textAt(c.request, "VersionId"); expected != "" && expected != current {
		return nil, refuse(Conflict, "Update table failed due to concurrent modifications.")
	}
	if err := checkIndexedKeys(table.node, input); err != nil {
		return nil, err
	}
	if c.request["SkipArchive"] != true {
		if err := c.add(table.shelf(versions), newNode(current, table.fields)); err != nil {
			return nil, err
		}
	}
	number, _ := strconv.Atoi(current) // The stand-in wrote it.
	fields := with(without(input, "TargetTable"), only(table.fields, "Name", "DatabaseName", "CatalogId", "CreateTime", "CreatedBy"))
	fields["VersionId"] = strconv.Itoa(number + 1)
	c.replace(table, fields)
	return nil, nil
}

func deleteTable(c *call) (Object, error) {
	database, err := c.database()
	if err != nil {
		return nil, err
	}
	return nil, c.removeTable(database.node, c.name("Name"))
}

func batchDeleteTable(c *call) (Object, error) {
	database, err := c.database()
	if err != nil {
		return nil, err
	}
	failed := []Object{}
	for _, name := range listAt[string](c.request, "TablesToDelete") {
		if err := c.entry([]string{name}, func() error { return c.removeTable(database.node, strings.ToLower(name)) }); err != nil {
			failed = append(failed, Object{"TableName": name, "ErrorDetail": errorDetail(err)})
		}
	}
	return Object{"Errors": failed}, nil
}

// removeTable deletes only the link of a linked table, but the real table if the database was reached through a link.
func (c *call) removeTable(database *node, name string) error {
	table, err := c.visible(find, database.shelf(tables), name, database.name+"."+name)
	if err != nil {
		return err
	}
	if err := checkNoIndexInMaking(table.node); err != nil {
		return err
	}
	if c.server.modes.LeavesPartitions {
		database.shelf(deletedTables).nodes[name] = table.node
	}
	return c.remove(table.on, name)
}
