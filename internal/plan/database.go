package plan

import (
	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/problem"
)

// Database is the configuration, plan or state of a database.
type Database struct {
	ID              Text        `attribute:"id"`
	Name            Text        `attribute:"name"`
	Comment         Text        `attribute:"comment"`
	Location        Text        `attribute:"location"`
	ManagedLocation Text        `attribute:"managed_location"`
	Owner           Text        `attribute:"owner"`
	Parameters      Map[string] `attribute:"parameters"`

	// write_only.go describes these.
	ParametersWO        Map[string]  `attribute:"parameters_wo"`
	ParametersWOKeys    List[string] `attribute:"parameters_wo_keys"`
	ParametersWOVersion Integer      `attribute:"parameters_wo_version"`

	// ForceDestroy steers the provider, and is null unless it is configured.
	ForceDestroy Flag         `attribute:"force_destroy"`
	WarnOnly     List[string] `attribute:"warn_only"`
}

var databaseRules = rules[Database]{
	objectName("name", func(d *Database) *Text { return &d.Name }),
	text("comment", func(d *Database) *Text { return &d.Comment }, verbatim, clearedIfOwned),
	text("location", func(d *Database) *Text { return &d.Location }, catalog.SameLocation, alwaysKept),
	text("managed_location", func(d *Database) *Text { return &d.ManagedLocation }, catalog.SameLocation, clearedIfOwned),
	text("owner", func(d *Database) *Text { return &d.Owner }, verbatim, clearedIfOwned),
	perKey[Database]{"parameters", func(d *Database) *Map[string] { return &d.Parameters }},
}

// Key names the database, if its name is known.
func (d Database) Key() (catalog.Key, bool) {
	return catalog.DatabaseKey(d.Name.Content), d.Name.IsSet()
}

// Declared returns the database in plain values, where what is unknown is empty.
func (d Database) Declared() catalog.Database {
	return catalog.Database{
		Name:            d.Name.Content,
		Comment:         d.Comment.Content,
		Location:        d.Location.Content,
		ManagedLocation: d.ManagedLocation.Content,
		Owner:           d.Owner.Content,
		Parameters:      bothEntries(d.Parameters, d.ParametersWO),
	}
}

// DatabaseOf is the reverse of [Database.Declared].
func DatabaseOf(d catalog.Database) Database {
	return Database{
		ID:              Set(d.Key().String()),
		Name:            Set(d.Name),
		Comment:         OptionalText(d.Comment),
		Location:        OptionalText(d.Location),
		ManagedLocation: OptionalText(d.ManagedLocation),
		Owner:           OptionalText(d.Owner),
		Parameters:      TextMap(d.Parameters),
	}
}

// ImportDatabase returns the state of an imported database.
func ImportDatabase(stored catalog.Database) (Database, problem.List) {
	declarable, warnings := stored.Declarable()
	return imported(DatabaseOf(declarable), warnings)
}

// Refreshed returns a state brought in line with the stored database.
func (d Database) Refreshed(stored catalog.Database, owned Ownership) Database {
	return databaseRules.refresh(d, DatabaseOf(stored.AsSeen()), owned)
}

// Created returns the state of a planned database that the server now holds, and what its configuration owns.
func (d Database) Created(config Database, stored catalog.Database) (Database, Ownership) {
	if d.Location.IsUnknown() {
		d.Location = OptionalText(stored.AsSeen().Location)
	}
	return d, databaseRules.own(config, nil, true)
}

// Owns returns what a configuration owns once it has been applied as an update.
func (d Database) Owns(previous Ownership) Ownership {
	return databaseRules.own(d, previous, false)
}

// CheckCreate finds what this server would refuse in a new database, beyond what [Database.Validate] finds.
func (d Database) CheckCreate(server catalog.Server) problem.List {
	return d.Declared().CheckCreate(server).Proven(Unknowns(d))
}

// Validate checks a configuration against what every server needs.
func (d Database) Validate() problem.List {
	ps := d.Declared().Validate().Proven(Unknowns(d))
	checkNotEmpty(&ps, problem.Path{"location"}, d.Location)
	checkNotEmpty(&ps, problem.Path{"managed_location"}, d.ManagedLocation)
	checkNotEmpty(&ps, problem.Path{"owner"}, d.Owner)
	checkWarnOnly(&ps, d.WarnOnly)
	return append(validateWriteOnly(d, ps), CheckNoNulls(d)...)
}

// ForDatabase plans a configuration against its state, which is nil for a create.
//
// A name that is not known yet replaces the database. Unlike a table's, that guess loses nothing,
// since only an empty database can be dropped.
func ForDatabase(config Database, state *Database, owned Ownership) (Database, Action) {
	planned := config
	if state != nil {
		planned = databaseRules.plan(config, *state, owned)
	}
	planned.ID = idOf(planned.Key())
	switch {
	case state == nil:
		if config.Location.IsNull() {
			planned.Location = Unknown[string]()
		}
		return planned, Create
	case planned.ID != state.ID:
		return planned, Replace
	case Equal(planned, *state):
		return planned, Nothing
	}
	return planned, Update
}

// ChangeTo returns the update from a state to a plan, in which what is not known yet counts as
// unchanged, and says what it does that its diff does not show.
func (d Database) ChangeTo(planned Database, owned Ownership) (catalog.DatabaseChange, problem.List) {
	before, after, warnings := databaseRules.beforeAndAfter(d, planned, owned)
	return catalog.DatabaseChange{Before: before.Declared(), After: after.Declared()}, warnings
}
