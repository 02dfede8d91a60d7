package catalog

import (
	"maps"
	"slices"
	"strings"

	"terraform-provider-metastore/internal/checks"
	"terraform-provider-metastore/internal/engines"
	"terraform-provider-metastore/internal/problem"
	"terraform-provider-metastore/internal/remedy"
)

// An IcebergEntry is what a metastore must hold of a declared Iceberg table.
type IcebergEntry struct {
	Database, Name, Location, Owner, Comment string
	Columns                                  []Column
	Properties                               map[string]string
}

// An IcebergField is a column as Iceberg's client for Glue copies it.
type IcebergField struct {
	Column
	ID       int
	Required bool
	// Former is set for one that only an earlier schema has.
	Former bool
}

// Validate checks the entry against a server's limits. The zero Server has the widest.
func (e IcebergEntry) Validate(server Server) problem.List {
	var ps problem.List
	limits := server.limits()
	limits.checkObjectName(&ps, problem.Path{"database"}, "database", e.Database, limits.DatabaseName)
	limits.checkObjectName(&ps, problem.Path{"name"}, "table", e.Name, limits.TableName)
	limits.checkLocation(&ps, problem.Path{"location"}, e.Location, limits.Location)
	limits.checkLine(&ps, problem.Path{"owner"}, "An owner", e.Owner, limits.TableOwner)
	limits.checkLines(&ps, problem.Path{"comment"}, "A comment", e.Comment, limits.TableComment)
	forProperties := &limits
	if server.GlueIcebergEntries { // Only the metadata has them.
		forProperties = &widestLimits
		e.checkNamesForGlueClient(&ps, server.Engines)
	}
	forProperties.checkParameters(&ps, problem.Path{"properties"}, e.Properties, forProperties.ParameterKey, forProperties.LongText)
	for i, column := range e.Columns {
		at := problem.Path{"columns", i}
		limits.checkText(&ps, at.To("name"), "A column's name", column.Name, limits.ColumnName)
		limits.checkText(&ps, at.To("type"), "A column's type", column.Type, limits.ColumnType)
		limits.checkColumnComment(&ps, at.To("comment"), column)
	}
	return ps
}

// checkNamesForGlueClient finds a name that Glue takes, and Iceberg's own client for it does not. Trino has a client of its own.
func (e IcebergEntry) checkNamesForGlueClient(ps *problem.List, listed engines.Listed) {
	const longestDatabaseName = 252
	failing := listed.Among(engines.Spark | engines.Hive)
	refuse := func(attribute, name string) {
		checks.IcebergName.Errorf(ps, problem.Path{attribute}, "Name that Iceberg's client refuses",
			`Iceberg's client for Glue takes no "-" in a name, and at most %d characters in a database's name. `+
				"So %s would fail on %q, unless the catalog property glue.skip-name-validation is set there. Choose another name.",
			longestDatabaseName, failing, name)
	}
	if failing != engines.None && (strings.Contains(e.Database, "-") || len(e.Database) > longestDatabaseName) {
		refuse("database", e.Database)
	}
	if failing != engines.None && strings.Contains(e.Name, "-") {
		refuse("name", e.Name)
	}
}

// Declarable returns the entry of a stored table without its secrets, and warns of those.
func (e IcebergEntry) Declarable() (IcebergEntry, problem.List) {
	var secrets leftOut
	e.Location, e.Properties = secrets.location("location", e.Location), secrets.parameters("properties", e.Properties)
	return e, secrets.warning(TableKey(e.Database, e.Name))
}

// MaxIcebergCopy is the length past which a parameter that only copies Iceberg's metadata is left out.
func (s Server) MaxIcebergCopy() int {
	const icebergsOwn = 32672
	return min(icebergsOwn, s.limits().LongText)
}

// IcebergMetadataFile returns the location of an Iceberg table's current metadata, or "" for any other table.
func (t StoredTable) IcebergMetadataFile() string {
	if t.TableFormat() != "Iceberg" {
		return ""
	}
	return t.Parameters[icebergMetadataParameter]
}

// RenameMovesFiles reports whether the server would move the table's directory with its name.
func (t StoredTable) RenameMovesFiles() bool {
	return t.isManaged() || isTrue(t.Parameters[translatedParameter])
}

// checkIcebergParameters refuses a new or changed parameter of an Iceberg table, which would reach no engine.
func (c TableChange) checkIcebergParameters(current StoredTable) (ps problem.List) {
	if !current.isIceberg() {
		return nil
	}
	for _, key := range slices.Sorted(maps.Keys(c.After.Parameters)) {
		value := c.After.Parameters[key]
		stored, present := current.Parameters[key]
		if at := (problem.Path{"parameters", problem.MapKey(key)}); !present || stored != value {
			checks.IcebergParameters.Errorf(&ps, at, "The parameter would reach no engine",
				"%s is an Iceberg table, whose properties every engine reads from its metadata. "+
					"The change would set %.200s only in the metastore's copy.",
				current.ID(), key).Advise(remedy.MoveToIceberg{Label: current.Name}).DependsOn(at)
		}
	}
	return ps
}
