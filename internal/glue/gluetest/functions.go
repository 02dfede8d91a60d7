package gluetest

import "cmp"

func createFunction(c *call) (Object, error) {
	database, err := c.database()
	if err != nil {
		return nil, err
	}
	input := objectAt(c.request, "FunctionInput")
	name := nameAt(input, "FunctionName")
	// An account may have no more functions than one database.
	existing := 0
	for _, other := range database.on.nodes {
		existing += len(other.shelf(functions).nodes)
	}
	if existing >= quotas[functions] && database.shelf(functions).nodes[name] == nil {
		return nil, overQuota(functions)
	}
	return nil, c.add(database.shelf(functions), newNode(name, with(input, Object{
		"FunctionName": name, "DatabaseName": database.name, "CatalogId": database.fields["CatalogId"], "CreateTime": c.now,
	})))
}

func (c *call) function(get getter) (shelved, error) {
	database, err := c.database()
	if err != nil {
		return shelved{}, err
	}
	return get(database.shelf(functions), c.name("FunctionName"))
}

func getFunction(c *call) (Object, error) {
	function, err := c.function(c.read)
	if err != nil {
		return nil, err
	}
	return Object{"UserDefinedFunction": function.fields}, nil
}

func getFunctions(c *call) (Object, error) {
	database, err := c.database()
	if err != nil {
		return nil, err
	}
	pattern, err := c.namePattern("Pattern")
	if err != nil {
		return nil, err
	}
	asked := textAt(c.request, "FunctionType")
	return c.page("UserDefinedFunctions", database.shelf(functions), func(function *node) Object {
		ofType := asked == "" || asked == cmp.Or(textAt(function.fields, "FunctionType"), "REGULAR_FUNCTION")
		if !ofType || !pattern.MatchString(function.name) || !c.mayList("userDefinedFunction/"+database.name+"/"+function.name) {
			return nil
		}
		return function.fields
	})
}

func updateFunction(c *call) (Object, error) {
	function, err := c.function(find)
	if err != nil {
		return nil, err
	}
	input := objectAt(c.request, "FunctionInput")
	// Unverified: whether an update can rename a function.
	if nameAt(input, "FunctionName") != function.name {
		return nil, refuse(Invalid, "Function cannot be renamed")
	}
	c.replace(function, with(input, only(function.fields, "FunctionName", "DatabaseName", "CatalogId", "CreateTime")))
	return nil, nil
}

func deleteFunction(c *call) (Object, error) {
	function, err := c.function(find)
	if err != nil {
		return nil, err
	}
	return nil, c.remove(function.on, function.name)
}
