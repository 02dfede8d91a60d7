package run

import (
	"slices"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/checks"
	"terraform-provider-metastore/internal/problem"
	"terraform-provider-metastore/internal/remedy"
)

// A Clash is what is wrong with the directories of two tables. Its message is made only on demand,
// since thousands of tables may have one path for their data, and each is held against all the others.
type Clash struct {
	Gravity Gravity
	// newcomer has the later [Arrival] of the two. Its directory own overlaps the other's theirs.
	newcomer, other Occupant
	own, theirs     catalog.Directory
}

// A Gravity says how bad a clash is. A greater one is worse.
type Gravity uint8

// The gravities.
const (
	NoClash Gravity = iota
	// Tolerated was there before the run, or is waived.
	Tolerated
	// Refused could be waived.
	Refused
	// Forbidden cannot be.
	Forbidden
)

// ClashWith compares the directories of two tables. Tables in Hive's formats may share their files
// on purpose, but none may come by another's directory by default, and an Iceberg table needs its own.
func (o Occupant) ClashWith(other Occupant) Clash {
	if !o.isOther(other) {
		return Clash{}
	}
	if other.Arrival > o.Arrival {
		o, other = other, o
	}
	withIceberg := o.Iceberg || other.Iceberg
	if o.Arrival == ByDefault && (other.Arrival != ByCreate || withIceberg) &&
		len(o.Directories) > 0 && slices.ContainsFunc(other.Directories, o.Directories[0].Is) {
		return Clash{Gravity: Forbidden, newcomer: o, other: other, own: o.Directories[0]}
	}
	if !withIceberg {
		return Clash{}
	}
	for _, own := range o.Directories {
		if at := slices.IndexFunc(other.Directories, own.Overlaps); at >= 0 {
			clash := Clash{Gravity: Refused, newcomer: o, other: other, own: own, theirs: other.Directories[at]}
			if o.Arrival == AlreadyThere || o.mayShare() || other.mayShare() {
				clash.Gravity = Tolerated
			}
			return clash
		}
	}
	return Clash{}
}

func (o Occupant) mayShare() bool {
	return o.Waivers.Unknown || o.Waivers.Waives(checks.IcebergSharedDirectory)
}

// Problems puts a clash into words.
func (c Clash) Problems() (ps problem.List) {
	const harm = "Spark's and Trino's remove_orphan_files deletes every file in an Iceberg table's directory that does not belong to that " +
		"table. Overwriting a table in one of Hive's formats deletes everything in that table's directory."
	switch {
	case c.Gravity == NoClash:
		return nil
	case c.Gravity == Forbidden:
		return catalog.SharedDirectory(c.newcomer.Table, c.other.Table, c.own.String())
	case c.newcomer.Arrival == AlreadyThere:
		checks.IcebergSharedDirectory.Warnf(&ps, nil, "An Iceberg table shares its directory",
			"%s has files in %s, and %s in %s. "+harm+" Do neither until the rows of one table are copied to a table elsewhere.",
			c.newcomer.Table, c.own, c.other.Table, c.theirs)
		return ps
	}
	checks.IcebergSharedDirectory.Errorf(&ps, nil, "An Iceberg table would share its directory",
		"%s would have files in %s, and %s in %s. "+harm, c.newcomer.Table, c.own, c.other.Table, c.theirs).Advise(remedy.SeparateDirectories)
	for _, o := range []Occupant{c.newcomer, c.other} {
		if o.mayShare() {
			return o.Waivers.Apply(ps)
		}
	}
	return ps
}
