package catalog

import (
	"strings"
	"time"

	"terraform-provider-metastore/internal/checks"
	"terraform-provider-metastore/internal/problem"
)

// A Key names a table or view, a function or, with neither, a database. Equal keys name one object.
type Key struct {
	Database string `json:"database"`
	Table    string `json:"table,omitempty"`
	Function string `json:"function,omitempty"`
}

// DatabaseKey returns the key of a database, named in any letter case.
func DatabaseKey(name string) Key {
	return Key{Database: strings.ToLower(name)}
}

// TableKey returns the key of a table or view, named in any letter case.
func TableKey(database, name string) Key {
	return Key{Database: strings.ToLower(database), Table: strings.ToLower(name)}
}

// FunctionKey returns the key of a function, named in any letter case.
func FunctionKey(database, name string) Key {
	return Key{Database: strings.ToLower(database), Function: strings.ToLower(name)}
}

// Parent returns the key of an object's database.
func (k Key) Parent() Key {
	return Key{Database: k.Database}
}

// IsTrinoRoutine reports whether the key is that of a function in which Trino keeps one of its SQL routines.
func (k Key) IsTrinoRoutine() bool { return strings.HasPrefix(k.Function, "trino__") }

// String spells the key as an id: "database" or "database.name".
func (k Key) String() string {
	if k == k.Parent() {
		return k.Database
	}
	return k.Database + "." + k.Table + k.Function
}

// NameTaken refuses to give an object the name of another.
func NameTaken(key Key) (ps problem.List) {
	checks.AlreadyExists.Errorf(&ps, problem.Path{"name"}, "The new name is taken",
		"The metastore already has %s, and nothing is overwritten. Rename or drop that object first, in a separate apply. "+
			"To swap two names, use a third name in between.", key)
	return ps
}

// An Origin tells an object from a later one of the same name. A rename keeps it.
// What the server does not record is zero.
type Origin struct {
	// Created is in seconds since the epoch.
	Created int64 `json:"created,omitempty"`
	// Serial is the object's row number, which Hive gives from release 4 on.
	Serial int64 `json:"serial,omitempty"`
	// OrEarlier makes the origin stand for any object that was made no later. It is for a write
	// whose plan saw the object, but could not tell it from others.
	OrEarlier bool `json:"-"`
}

// Differs reports whether two origins are known to be those of different objects.
func (o Origin) Differs(other Origin) bool {
	return other.isAfter(o) && !other.OrEarlier || o.isAfter(other) && !o.OrEarlier
}

// isAfter reports whether an object is known to have been made later than one of the other origin.
func (o Origin) isAfter(other Origin) bool {
	exceeds := func(a, b int64) bool { return b != 0 && a > b }
	return exceeds(o.Created, other.Created) || exceeds(o.Serial, other.Serial)
}

// CheckUnchanged refuses to touch the object that is found under a name, if the plan was made for another.
func (o Origin) CheckUnchanged(name string, found Origin) problem.List {
	var ps problem.List
	if o.Differs(found) {
		checks.StalePlan.Errorf(&ps, nil, "The plan is stale",
			"Another client has dropped %s since the plan, and created it again at %s. The new object is left as it is. Plan again, with a refresh.",
			name, found)
	}
	return ps
}

// String gives the time of creation.
func (o Origin) String() string {
	return time.Unix(o.Created, 0).UTC().Format("2006-01-02 15:04:05 UTC")
}
