package plan

import (
	"maps"
	"slices"
	"strings"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/checks"
	"terraform-provider-metastore/internal/problem"
)

// DDL is the configuration, plan or state of a metastore_ddl, which has the objects of some SQL files.
type DDL struct {
	ID Text `attribute:"id"`

	// These say how the files are read.
	Paths           List[string]         `attribute:"paths"`
	Variables       Map[string]          `attribute:"variables"`
	FileVariables   Map[map[string]Text] `attribute:"file_variables"`
	Database        Text                 `attribute:"database"`
	Dialect         Text                 `attribute:"dialect"`
	TrinoCatalogs   List[string]         `attribute:"trino_catalogs"`
	SkipUnsupported Flag                 `attribute:"skip_unsupported"`

	// Databases has the names and patterns of those that the files are kept to. It is null if there is no such limit.
	Databases List[string] `attribute:"databases"`

	// SyncPartitions has the tables that are synced as if the files said so.
	SyncPartitions List[string] `attribute:"sync_partitions"`
	// RegisterExisting has the new Iceberg tables that are registered from the metadata at their locations.
	RegisterExisting List[string] `attribute:"register_existing"`

	// Only a configuration has the values of the write-only variables.
	VariablesWO        Map[string] `attribute:"variables_wo"`
	VariablesWOVersion Integer     `attribute:"variables_wo_version"`

	// These steer a change.
	MaxDrop        Integer      `attribute:"max_drop"`
	Renamed        Map[string]  `attribute:"renamed"`
	AppliedThrough Text         `attribute:"applied_through"`
	Cascade        Flag         `attribute:"cascade"`
	AllowUnsafe    List[string] `attribute:"allow_unsafe_column_changes"`
	ForceDestroy   List[string] `attribute:"force_destroy"`
	Forget         List[string] `attribute:"forget"`
	WarnOnly       List[string] `attribute:"warn_only"`

	// Objects has each object's canonical statement, by id.
	Objects Map[string] `attribute:"objects"`
	// ObjectsContinued has the rest of each long statement. It is null, and the statements are whole, within the operations.
	ObjectsContinued Map[string] `attribute:"objects_continued"`
	// Drift has the findings of each synced table that is not in step, by id.
	Drift Map[[]Text] `attribute:"drift"`
	// Undeclared has the ids of the objects in Databases that no resource manages. It is null if Databases is.
	Undeclared List[string] `attribute:"undeclared"`
	// LastChanges is that of the plan at hand. An apply must record it, and Reopened empties it again.
	LastChanges Value[DDLChanges] `attribute:"last_changes"`
}

// DDLChanges is what a plan does to the objects that their statements do not tell: a rename leaves the same ones as a drop and a create.
// Terraform holds an apply to the attributes of its plan, and to nothing else.
// These are maps by id, since every plan diffs each list, changed or not, in time and memory that grow with the square of its length.
type DDLChanges struct {
	Dropped   Map[string] `attribute:"dropped"`
	Replaced  Map[string] `attribute:"replaced"`
	Forgotten Map[string] `attribute:"forgotten"`
	Renamed   Map[string] `attribute:"renamed"`
	TakenOver Map[string] `attribute:"taken_over"`

	// Registered has the metadata file of each Iceberg table that is registered.
	Registered Map[string] `attribute:"registered"`
}

// NoChanges returns those of a plan that drops, renames, takes over and registers nothing.
func NoChanges() Value[DDLChanges] {
	none := TextMap(nil)
	return Set(DDLChanges{Dropped: none, Replaced: none, Forgotten: none, Renamed: none, TakenOver: none, Registered: none})
}

// NoDrift returns that of tables whose partitions are all in step.
func NoDrift() Map[[]Text] { return Set(map[string]List[string]{}) }

// Allows reports whether an apply that finds these changes keeps to the planned ones.
func (c DDLChanges) Allows(found DDLChanges) bool {
	return maps.Equal(c.Dropped.Content, found.Dropped.Content) && maps.Equal(c.Replaced.Content, found.Replaced.Content) &&
		maps.Equal(c.Forgotten.Content, found.Forgotten.Content) && maps.Equal(c.Renamed.Content, found.Renamed.Content) &&
		(c.TakenOver.IsUnknown() || maps.Equal(c.TakenOver.Content, found.TakenOver.Content)) &&
		(c.Registered.IsUnknown() || maps.Equal(c.Registered.Content, found.Registered.Content))
}

// Key has the resource's id in place of a database's name.
func (d DDL) Key() (catalog.Key, bool) {
	return catalog.DatabaseKey(d.ID.Content), d.ID.IsSet()
}

const defaultMaxDrop = 5

// WithDefaults gives each argument that has a default its value, since only then may a plan keep the recorded one.
func (d DDL) WithDefaults() DDL {
	d.Paths, d.Variables, d.Renamed = d.Paths.Or([]Text{}), d.Variables.Or(map[string]Text{}), d.Renamed.Or(map[string]Text{})
	d.Database, d.SkipUnsupported, d.Cascade = d.Database.Or("default"), d.SkipUnsupported.Or(false), d.Cascade.Or(true)
	d.Dialect, d.TrinoCatalogs = d.Dialect.Or("hive"), d.TrinoCatalogs.Or([]Text{})
	d.FileVariables, d.RegisterExisting = d.FileVariables.Or(map[string]Map[string]{}), d.RegisterExisting.Or([]Text{})
	d.AllowUnsafe, d.ForceDestroy, d.Forget = d.AllowUnsafe.Or([]Text{}), d.ForceDestroy.Or([]Text{}), d.Forget.Or([]Text{})
	d.SyncPartitions, d.MaxDrop = d.SyncPartitions.Or([]Text{}), d.MaxDrop.Or(defaultMaxDrop)
	return d
}

// Reopened returns a stored state as a new run is to see it: without the changes of the run before, and as this release
// would have stored it. Terraform takes that for the stored state itself, so neither a plan nor a report of drift shows the difference.
func (d DDL) Reopened() DDL {
	d = d.WithDefaults()
	d.LastChanges, d.Drift = NoChanges(), d.Drift.Or(NoDrift().Content)
	if d.ObjectsContinued.IsNull() {
		return d.withVariablesHidden().InPieces()
	}
	return d
}

// WithObjects returns d with these objects, and with the id that names their databases.
func (d DDL) WithObjects(objects map[string]Text) DDL {
	databases := map[string]bool{}
	for id := range objects {
		database, _, _ := strings.Cut(id, ".")
		databases[database] = true
	}
	d.ID, d.Objects = Set(strings.Join(slices.Sorted(maps.Keys(databases)), ",")), Set(objects)
	return d
}

// MayKeep reports whether a plan that changes no object may keep the recorded arguments. It must record those that a destroy or a refresh
// takes from the state, and warn_only, since Terraform lets no plan keep a value where the configuration or the state has none.
// An apply must also note what applied_through says, and that a rename of an id which is still in use may be asked for again.
func (d DDL) MayKeep(recorded DDL) bool {
	renames := d.Renames()
	for from, to := range recorded.Renames() {
		if renames[from] != to && hasKey(recorded.Objects.Content, from) {
			return false
		}
	}
	return Equal(d.AppliedThrough, recorded.AppliedThrough) && Equal(d.ForceDestroy, recorded.ForceDestroy) && Equal(d.Forget, recorded.Forget) &&
		Equal(d.Databases, recorded.Databases) &&
		Equal(d.SyncPartitions, recorded.SyncPartitions) && Equal(d.WarnOnly, recorded.WarnOnly) && d.VariablesWOVersion == recorded.VariablesWOVersion
}

// UnknownScope names the first unknown argument without which no plan can say what is dropped, or returns "".
func (d DDL) UnknownScope() string {
	switch {
	case !d.Paths.isWhollyKnown():
		return "paths"
	case d.Variables.IsUnknown():
		return "variables"
	case d.FileVariables.IsUnknown(), slices.ContainsFunc(slices.Collect(maps.Values(d.FileVariables.Content)), Map[string].IsUnknown):
		return "file_variables"
	case d.Dialect.IsUnknown():
		return "dialect"
	case !d.TrinoCatalogs.isWhollyKnown():
		return "trino_catalogs"
	case d.SkipUnsupported.IsUnknown():
		return "skip_unsupported"
	case !d.Databases.isWhollyKnown():
		return "databases"
	case !d.Renamed.isWhollyKnown():
		return "renamed"
	case d.AppliedThrough.IsUnknown():
		return "applied_through"
	case !d.Forget.isWhollyKnown():
		return "forget"
	case !d.SyncPartitions.isWhollyKnown():
		return "sync_partitions"
	}
	return ""
}

// Renames returns the renamed argument in lower case.
func (d DDL) Renames() map[string]string {
	renames := map[string]string{}
	for from, to := range Entries(d.Renamed) {
		renames[strings.ToLower(from)] = strings.ToLower(to)
	}
	return renames
}

// Validate checks the arguments. The files are left to the plan, which knows the variables.
func (d DDL) Validate() (ps problem.List) {
	if d.Paths.IsSet() && len(d.Paths.Content) == 0 {
		checks.ArgumentValue.Errorf(&ps, problem.Path{"paths"}, "No paths",
			"List at least one file or folder. If the list comes from fileset(), its pattern matches nothing.")
	}
	if d.Database.IsSet() {
		for _, p := range (catalog.Database{Name: d.Database.Content}).Validate() {
			p.Path = problem.Path{"database"}
			ps = append(ps, p)
		}
	}
	const tableForm, anyPart = "A table's or a view's id is database.name", ", with * for a part or for all of it"
	checkID := func(at problem.Path, id Text, matches func(string) bool, form string) {
		if id.IsSet() && !matches(id.Content) {
			checks.ArgumentValue.Errorf(&ps, at, "Invalid id", "%s, without quotes, unlike %.200q.", form, id.Content)
		}
	}
	checkTables := func(attribute string, list List[string]) {
		for i, id := range list.Content {
			checkID(problem.Path{attribute, i}, id, tablePatternForm.MatchString, tableForm+anyPart)
		}
	}
	checkTables("sync_partitions", d.SyncPartitions)
	checkTables("allow_unsafe_column_changes", d.AllowUnsafe)
	for i, id := range d.ForceDestroy.Content {
		checkID(problem.Path{"force_destroy", i}, id, func(id string) bool { return objectPatternForm.MatchString(id) && !strings.HasSuffix(id, "()") },
			"A table's id is database.name, and a database's is its name"+anyPart)
	}
	checkTables("register_existing", d.RegisterExisting)
	for i, id := range d.Forget.Content {
		checkID(problem.Path{"forget", i}, id, objectPatternForm.MatchString, "An id is database, database.name or, for a function, database.name()"+anyPart)
	}
	if d.Databases.IsSet() && len(d.Databases.Content) == 0 {
		checks.ArgumentValue.Errorf(&ps, problem.Path{"databases"}, "No databases",
			"The files could declare nothing. List at least one database. To allow all databases, leave the argument out.")
	}
	for i, name := range d.Databases.Content {
		checkID(problem.Path{"databases", i}, name, databasePatternForm.MatchString, "An entry is the name of a database"+anyPart)
	}
	for _, from := range slices.Sorted(maps.Keys(d.Renamed.Content)) {
		at := problem.Path{"renamed", problem.MapKey(from)}
		checkID(at, Set(from), tableIDForm.MatchString, tableForm)
		checkID(at, d.Renamed.Content[from], tableIDForm.MatchString, tableForm)
	}
	for i, name := range d.TrinoCatalogs.Content {
		checkNotEmpty(&ps, problem.Path{"trino_catalogs", i}, name)
	}
	if d.MaxDrop.Content < 0 {
		checks.ArgumentValue.Errorf(&ps, problem.Path{"max_drop"}, "Invalid max_drop", "max_drop is a number of objects, and cannot be %d.", d.MaxDrop.Content)
	}
	checkTwin(&ps, twinMap{name: "variables", plain: &d.Variables, values: &d.VariablesWO, version: &d.VariablesWOVersion, versionName: "variables_wo_version"})
	checkNotEmpty(&ps, problem.Path{"applied_through"}, d.AppliedThrough)
	checkWaivers(&ps, d.WarnOnly, true)
	return append(ps, CheckNoNulls(d)...)
}
