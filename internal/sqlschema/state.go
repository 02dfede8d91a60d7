package sqlschema

import (
	"cmp"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"
)

// State is what a database holds.
type State struct {
	Condition Condition
	// Version is set for an Installed, Vendor or Unmodelled schema.
	Version string
	// Findings leaves out those that the request ignores.
	Findings []Finding
	Identity Identity
}

// A Condition is the kind of thing that a database holds.
type Condition int

const (
	// Empty means that none of Hive's tables exists, or not even the database.
	Empty Condition = iota
	// Installed is a schema at one of [Versions], with or without drift.
	Installed
	// Creating is what this package leaves on MySQL when it is stopped while creating a schema.
	Creating
	// HalfBuilt is some of Hive's tables, with no recorded version.
	HalfBuilt
	// AutoCreated is the tables that DataNucleus makes as a metastore first uses them.
	AutoCreated
	// Vendor is the schema of a distribution that has an upgrade path of its own.
	Vendor
	// Unmodelled is an Apache schema of a version that is not among [Versions].
	Unmodelled
)

// vendorLabel matches HDP's 3.1.1000, CDP's 3.1.3000 and CDH's 1.1.0-cdh5.12.0.
var vendorLabel = regexp.MustCompile(`^\d+\.\d+\.\d{4}|-cdh`)

// vendorVersion reports whether the schema is a vendor's, which it remains when VERSION has no row.
func (in *inspection) vendorVersion() (string, bool) {
	isClouderas := in.catalog.tableInAnyCase("CDH_VERSION") != nil
	for _, l := range in.labels {
		if isClouderas || vendorLabel.MatchString(l.version) {
			return l.version, true
		}
	}
	return "", isClouderas
}

// isSelfRecorded tells a row that a metastore wrote about itself, whatever the tables were like.
func (l label) isSelfRecorded() bool {
	return strings.HasPrefix(l.comment, "Set by MetaStore")
}

// isEditedFrom tells a row whose version was changed by hand, and whose comment still names the old one.
func (l label) isEditedFrom(version string) bool {
	return l.version != version && isModelled(version) && l.comment == "Hive release version "+version
}

// creatingTable is the name that VERSION has on MySQL until a new schema is whole. Its presence
// tells an interrupted creation of ours from tables that someone else made.
func creatingTable(version string) string {
	return "VERSION_CREATING_" + strings.ReplaceAll(version, ".", "_")
}

// recognise returns the condition and the version, which for Creating is the one being created.
// A schema that was managed at a version is still taken for that when its VERSION row is gone.
func (in *inspection) recognise(managed string) (Condition, string) {
	if version, isVendors := in.vendorVersion(); isVendors {
		return Vendor, version
	}
	var recorded []string
	for _, l := range in.labels {
		if !l.isSelfRecorded() && !l.isEditedFrom(managed) {
			shared, _ := SchemaOfRelease(l.version) // people write in the release that they run
			recorded = append(recorded, cmp.Or(shared, l.version))
		}
	}
	if i := slices.IndexFunc(recorded, func(version string) bool { return !isModelled(version) }); i >= 0 {
		return Unmodelled, recorded[i]
	}
	if len(recorded) > 0 {
		return Installed, in.actualVersion(recorded[0])
	}

	for _, version := range versions {
		if in.catalog.table(creatingTable(version)) != nil {
			return Creating, version
		}
	}
	fits := in.bestFits()
	switch {
	case len(fits) == 0:
		return Empty, ""
	case slices.Contains(fits, managed):
		return Installed, managed
	case len(in.labels) > 0 && in.hasAllTables(fits[0]):
		return in.recogniseRelabelled(fits[0])
	case in.looksAutoCreated():
		return AutoCreated, ""
	}
	return HalfBuilt, ""
}

// recogniseRelabelled handles a whole schema whose row a metastore overwrote. If that names a
// newer version than the tables suggest, and one that there is no model of, it may well be right.
func (in *inspection) recogniseRelabelled(fit string) (Condition, string) {
	if labelled := in.labels[0].version; !isModelled(labelled) && labelled > fit {
		return Unmodelled, labelled
	}
	return Installed, fit
}

// actualVersion believes the tables where they plainly contradict VERSION. The row is behind when an
// upgrade was stopped just before writing it, and ahead when someone raised it to quiet a metastore.
func (in *inspection) actualVersion(recorded string) string {
	for _, u := range slices.Backward(upgrades) {
		if isOlder(recorded, u.to) && u.isDone(in) {
			return u.to
		}
	}
	if fits := in.bestFits(); len(fits) == 1 && isOlder(fits[0], recorded) && in.hasAllTables(fits[0]) {
		return fits[0]
	}
	return recorded
}

// looksAutoCreated goes by a column that DataNucleus declares NOT NULL, and no script of Apache's does.
func (in *inspection) looksAutoCreated() bool {
	typeName := in.catalog.table("COLUMNS_V2").column("TYPE_NAME")
	return len(in.labels) > 0 || (typeName != nil && typeName.NotNull)
}

func (in *inspection) countTables(version string) int {
	count := 0
	for _, t := range in.dialect.model(version).Tables {
		if in.catalog.table(t.Name) != nil {
			count++
		}
	}
	return count
}

func (in *inspection) hasAllTables(version string) bool {
	return in.countTables(version) == len(in.dialect.model(version).Tables)
}

// bestFits returns the versions that the existing tables resemble most, or none if none is Hive's.
func (in *inspection) bestFits() []string {
	var best []string
	fewest := math.MaxInt
	for _, version := range versions {
		if in.countTables(version) == 0 {
			continue
		}
		misfits := in.countMisfits(in.dialect.model(version))
		if misfits < fewest {
			best, fewest = nil, misfits
		}
		if misfits == fewest {
			best = append(best, version)
		}
	}
	return best
}

// countMisfits counts the existing tables that the model lacks, and the columns that only one side has.
func (in *inspection) countMisfits(model *catalog) int {
	misfits := 0
	for _, t := range in.catalog.Tables {
		modelled := model.table(t.Name)
		if modelled == nil {
			misfits++
			continue
		}
		misfits += len(columnsOnlyIn(t, modelled)) + len(columnsOnlyIn(modelled, t))
	}
	return misfits
}

func columnsOnlyIn(t, other *table) []string {
	var names []string
	for _, c := range t.Columns {
		if other.column(c.Name) == nil {
			names = append(names, c.Name)
		}
	}
	return names
}

func (in *inspection) state(request Request) State {
	condition, version := in.recognise(request.Managed)
	state := State{Condition: condition, Version: version}
	var differences []difference
	switch condition {
	case Installed:
		differences = in.drift(version, request.Ignore)
	case Creating, HalfBuilt, AutoCreated:
		state.Version = ""
		differences = []difference{{kind: incompleteSchema, subject: "VERSION", description: in.describeIncomplete(condition, version)}}
	}
	for _, d := range differences {
		state.Findings = append(state.Findings, d.finding())
	}
	return state
}

// drift reports an interrupted upgrade alone, since repairing its traces would undo it.
func (in *inspection) drift(version string, ignore []string) []difference {
	if u, exists := upgradeFrom(version); exists && u.hasBegun(in) {
		d := difference{kind: interruptedUpgrade, subject: u.to, description: fmt.Sprintf(
			"An upgrade from %s to %s was begun and not finished. Set version to %[2]s or later to finish it.", version, u.to)}
		if !isListed(ignore, d.name()) {
			return []difference{d}
		}
	}
	tables := hiveTables(in.dialect, version, in.catalog)
	differences := slices.Concat(in.differences(version, in.catalog), diffCounters(in.dialect, version, in.catalog, in.readings),
		in.diffLabels(version), diffOwners(tables, usualAccess(tables)))
	return slices.DeleteFunc(differences, func(d difference) bool { return isListed(ignore, d.name()) })
}

func (in *inspection) diffLabels(version string) []difference {
	d := difference{kind: versionRow, subject: "VERSION"}
	switch _, readable := labelsQuery.expand(in.dialect, in.catalog); {
	case !readable:
		return nil
	case len(in.labels) != 1:
		d.description = fmt.Sprintf("VERSION has %d rows, and a metastore needs exactly one.", len(in.labels))
	case in.labels[0].version != version:
		d.description = fmt.Sprintf("VERSION says %q, but the tables are those of %s.", in.labels[0].version, version)
	default:
		return nil
	}
	return []difference{d}
}

func (in *inspection) describeIncomplete(condition Condition, version string) string {
	if condition == Creating {
		return fmt.Sprintf("The creation of schema %s was interrupted.", version)
	}
	fits := in.bestFits()
	progress := fmt.Sprintf("%d of the %d tables of schema %s", in.countTables(fits[0]), len(in.dialect.model(fits[0]).Tables), fits[0])
	if condition == AutoCreated {
		return "The database has " + progress + ", made by DataNucleus as a metastore first used them (datanucleus.schema.autoCreateTables " +
			"or autoCreateAll). Such a schema lacks the transaction tables, has narrower columns, and cannot be upgraded as it is."
	}
	return "The database has " + progress + " and no recorded version, as when schematool is stopped part-way."
}
