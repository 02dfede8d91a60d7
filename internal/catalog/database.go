package catalog

import (
	"cmp"
	"fmt"
	"maps"
	"strings"

	"terraform-provider-metastore/internal/checks"
	"terraform-provider-metastore/internal/problem"
	"terraform-provider-metastore/internal/remedy"
)

// Database is a namespace of tables. An empty string and an unset one are the same.
type Database struct {
	Name            string            `json:"Name"`
	Comment         string            `json:"Comment"`
	Location        string            `json:"Location"`
	ManagedLocation string            `json:"ManagedLocation"`
	Owner           string            `json:"Owner"`
	Parameters      map[string]string `json:"Parameters"`
	// Origin is set by the servers that record it.
	Origin Origin `json:"Origin"`
	// ReadOnly says what a stored database is, such as [ResourceLink], if neither it nor its contents must ever be written.
	ReadOnly string `json:"-"`
}

// Key names the database.
func (d Database) Key() Key { return DatabaseKey(d.Name) }

// Validate checks a declared database against what every server needs.
func (d Database) Validate() problem.List { return d.validateFor(anyServer) }

func (d Database) validateFor(server Server) problem.List {
	var ps problem.List
	limits := server.limits()
	limits.checkObjectName(&ps, problem.Path{"name"}, "database", d.Name, limits.DatabaseName)
	limits.checkLines(&ps, problem.Path{"comment"}, "A database's comment", d.Comment, limits.DatabaseComment)
	limits.checkText(&ps, problem.Path{"owner"}, "A database's owner", d.Owner, limits.DatabaseOwner)
	limits.checkLocation(&ps, problem.Path{"location"}, d.Location, limits.DatabaseLocation)
	limits.checkLocation(&ps, problem.Path{"managed_location"}, d.ManagedLocation, limits.DatabaseLocation)
	limits.checkParameters(&ps, problem.Path{"parameters"}, d.Parameters, limits.DatabaseParameterKey, limits.DatabaseParameter)
	if d.Location != "" && SameLocation(d.Location, d.ManagedLocation) {
		checks.LocationForm.Errorf(&ps, problem.Path{"managed_location"}, "Locations clash",
			"Managed and external tables need different directories.")
	}
	return ps
}

// CheckCreate finds what this server would refuse or ignore in a new database, beyond what [Database.Validate] finds.
func (d Database) CheckCreate(server Server) problem.List {
	ps := d.validateFor(server).Without(d.Validate())
	at := problem.Path{"managed_location"}
	switch successor := server.Successors.HasManagedLocations; {
	case d.ManagedLocation == "" || server.HasManagedLocations:
	case successor == "":
		checks.ServerSupport.Errorf(&ps, at, "Not supported by this server", "%s cannot store a managed location. Leave managed_location out.", server)
	default:
		checks.ServerSupport.Errorf(&ps, at, "Not supported by this server",
			"A managed location needs %s, and this server is %s, which would ignore it. Leave managed_location out.", successor, server)
	}
	if d.Owner != "" && server.LacksDatabaseOwners {
		checks.OwnerNotStored.Errorf(&ps, problem.Path{"owner"}, "The owner is not stored",
			"%s cannot store a database's owner, so no engine would know of %.200q.", server, d.Owner).Advise(remedy.LeaveOwnerOut)
	}
	checkNameForAthena(&ps, problem.Path{"name"}, d.Name, server.Engines)
	return ps
}

// Differences names the attributes in which two stored databases differ.
func (d Database) Differences(other Database) []string {
	return differing([]comparison{
		{"comment", d.Comment == other.Comment},
		{"location", d.Location == other.Location},
		{"managed_location", d.ManagedLocation == other.ManagedLocation},
		{"owner", d.Owner == other.Owner},
		{"parameters", maps.Equal(d.Parameters, other.Parameters)},
	})
}

// DatabaseChange is a planned update. See TableChange for the meaning of its two sides.
type DatabaseChange struct {
	Before, After Database
	// Origin is that of the database for which the change was planned.
	Origin Origin
}

// Apply returns current with the change made, and everything else as it is.
func (c DatabaseChange) Apply(current Database) Database {
	if c.Before.Comment != c.After.Comment {
		current.Comment = c.After.Comment
	}
	if c.After.Owner != "" && c.Before.Owner != c.After.Owner {
		current.Owner = c.After.Owner
	}
	current.Location = mergeLocation(current.Location, c.Before.Location, c.After.Location)
	current.ManagedLocation = mergeLocation(current.ManagedLocation, c.Before.ManagedLocation, c.After.ManagedLocation)
	current.Parameters = mergeParameters(current.Parameters, c.Before.Parameters, c.After.Parameters)
	return current
}

// Check finds what this server would refuse or silently ignore in the change to the stored database current.
func (c DatabaseChange) Check(current Database, server Server) problem.List {
	wanted := c.Apply(current)
	if len(current.Differences(wanted)) > 0 && current.ReadOnly != "" {
		return current.CheckWritable()
	}
	ps := wanted.CheckCreate(server).Without(current.CheckCreate(server)) // What is already stored has proved to fit.
	ignored := func(attribute, stored string) {
		checks.ServerSupport.Errorf(&ps, problem.Path{attribute}, "Change ignored by this server",
			"%s reports success but never changes a database's %s. Such a change needs %s. "+
				"Keep the value %q, or recreate the database once it is empty.", server, attribute, server.Successors.AltersDatabases, stored)
	}
	switch {
	case current.Comment == wanted.Comment:
	case !server.AltersDatabases:
		ignored("comment", current.Comment)
	case strings.TrimSpace(wanted.Comment) == "" && !server.ClearsDatabaseComments:
		checks.ServerSupport.Errorf(&ps, problem.Path{"comment"}, "Change ignored by this server",
			"%s reports success but never clears a database's comment. Keep the comment %q, or give it other text.", server, current.Comment)
	}
	switch {
	case current.Location == wanted.Location:
	case !server.AltersDatabases:
		ignored("location", current.Location)
	default:
		checks.TablesStay.Warnf(&ps, problem.Path{"location"}, "Existing tables stay where they are",
			"The new location is only the default for tables created from now on. No file is moved.")
	}
	return ps
}

// CheckDatabaseDrop refuses to drop a database that holds the given tables and functions.
func CheckDatabaseDrop(name string, contents []Key) problem.List {
	var ps problem.List
	switch {
	case SameName(name, "default"):
		checks.DatabaseInUse.Errorf(&ps, nil, "Cannot destroy the default database",
			"Engines count on the default database, so the provider never drops it.").Advise(remedy.KeepObject)
	case len(contents) > 0:
		checks.DatabaseInUse.Errorf(&ps, nil, "Database is not empty",
			"%s still holds %s.", name, SampleOfContents(contents)).Advise(remedy.EmptyDatabase)
	}
	return ps
}

// SampleOfContents is [Sample] for the tables and functions of one database.
func SampleOfContents(contents []Key) string {
	names := make([]string, len(contents))
	for i, object := range contents {
		names[i] = cmp.Or(object.Table, "the function "+object.Function)
	}
	return Sample(names)
}

// MissingDatabase refuses a table that would be put in a database that does not exist.
func MissingDatabase(name string) problem.List {
	var ps problem.List
	checks.NoSuchDatabase.Errorf(&ps, problem.Path{"database"}, "No such database",
		"The metastore has no database %q.", name).Advise(remedy.CreateDatabase)
	return ps
}

// Sample lists the first few names and counts the rest.
func Sample(names []string) string {
	const most = 5
	if len(names) <= most {
		return strings.Join(names, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(names[:most], ", "), len(names)-most)
}
