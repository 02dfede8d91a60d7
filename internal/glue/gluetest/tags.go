package gluetest

import "strings"

// tagged returns the database that ResourceArn names. Tables have no tags.
func (c *call) tagged() (shelved, error) {
	name, isDatabase := strings.CutPrefix(textAt(c.request, "ResourceArn"), c.arnOf("database/"))
	if !isDatabase {
		return shelved{}, refuse(Invalid, "The ARN is not that of a database in this account and region.")
	}
	return find(c.databases(), strings.ToLower(name))
}

func getTags(c *call) (Object, error) {
	database, err := c.tagged()
	if err != nil {
		return nil, err
	}
	all := Object{}
	for key, tag := range database.shelf(tags).nodes {
		all[key] = tag.fields["Value"]
	}
	return Object{"Tags": all}, nil
}

func tagResource(c *call) (Object, error) {
	database, err := c.tagged()
	if err != nil {
		return nil, err
	}
	return nil, c.addTags(database.node, objectAt(c.request, "TagsToAdd"))
}

func (c *call) addTags(database *node, added Object) error {
	for key, value := range added {
		c.set(database.shelf(tags), key, nil)
		if err := c.add(database.shelf(tags), newNode(key, Object{"Value": value})); err != nil {
			return err
		}
	}
	return nil
}

func untagResource(c *call) (Object, error) {
	database, err := c.tagged()
	if err != nil {
		return nil, err
	}
	for _, key := range listAt[string](c.request, "TagsToRemove") {
		c.set(database.shelf(tags), key, nil)
	}
	return nil, nil
}
