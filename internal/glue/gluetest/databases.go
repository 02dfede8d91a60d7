package gluetest

// openToIAM is what a new database gets from an account whose settings Lake Formation has not changed.
var openToIAM = []any{Object{"Principal": Object{"DataLakePrincipalIdentifier": "IAM_ALLOWED_PRINCIPALS"}, "Permissions": []any{"ALL"}}}

func createDatabase(c *call) (Object, error) {
	input := objectAt(c.request, "DatabaseInput")
	name := nameAt(input, "Name")
	fields := with(input, Object{"Name": name, "CatalogId": c.catalogID, "CreateTime": c.now})
	switch isLink := targetOf(input) != nil; {
	case isLink && input["Description"] != nil:
		return nil, refuse(Invalid, "A resource link cannot have a description.")
	case !isLink && input["CreateTableDefaultPermissions"] == nil:
		fields["CreateTableDefaultPermissions"] = openToIAM
	}
	database := newNode(name, fields)
	if err := c.add(c.databases(), database); err != nil {
		return nil, err
	}
	return nil, c.addTags(database, objectAt(c.request, "Tags"))
}

func (c *call) namedDatabase(get getter) (shelved, error) {
	return c.visible(get, c.databases(), c.name("Name"), c.name("Name"))
}

func getDatabase(c *call) (Object, error) {
	database, err := c.namedDatabase(c.read)
	if err != nil {
		return nil, err
	}
	return Object{"Database": c.shown(database)}, nil
}

func getDatabases(c *call) (Object, error) {
	cut, err := c.attributesToGet()
	if err != nil {
		return nil, err
	}
	return c.page("DatabaseList", c.databases(), func(database *node) Object {
		if c.hides(database.name) || !c.mayList("database/"+database.name) {
			return nil
		}
		return cut(c.shown(shelved{database, c.databases()}))
	})
}

// updateDatabase replaces everything. Unverified: that CreateTableDefaultPermissions is lost too if it is left out.
func updateDatabase(c *call) (Object, error) {
	database, err := c.namedDatabase(find)
	if err != nil {
		return nil, err
	}
	input := objectAt(c.request, "DatabaseInput")
	if nameAt(input, "Name") != database.name {
		return nil, refuse(Invalid, "Database cannot be renamed")
	}
	if database, err = c.follow(database); err != nil {
		return nil, err
	}
	c.replace(database, with(without(input, "TargetDatabase"), only(database.fields, "Name", "CatalogId", "CreateTime")))
	return nil, nil
}

// deleteDatabase takes along all that is in the database. Of a link it deletes only the link.
func deleteDatabase(c *call) (Object, error) {
	database, err := c.namedDatabase(find)
	if err != nil {
		return nil, err
	}
	return nil, c.remove(database.on, database.name)
}
