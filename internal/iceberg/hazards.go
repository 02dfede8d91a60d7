package iceberg

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/checks"
	"terraform-provider-metastore/internal/engines"
	"terraform-provider-metastore/internal/problem"
)

// Hazards finds what makes a listed engine fail on the table as it stands. It is [catalog.Table.Hazards] for an Iceberg table.
// What is not declared is taken to be as in a new table, and what cannot be read is left to [Table.Validate].
func (t Table) Hazards(listed engines.Listed) problem.List {
	o := outline{version: cmp.Or(t.FormatVersion, DefaultFormatVersion), properties: newTableProperties(), complete: !t.KeepsColumns}
	maps.Copy(o.properties, t.Properties)
	o.root = dataType{name: structType, fields: convert(t.Columns, func(c Column) field {
		parsed, err := parseType(c.Type)
		if err != nil {
			parsed, o.complete = dataType{}, false
		}
		return field{name: c.Name, dataType: parsed}
	})}
	o.partitionBy, o.sortBy = readableTerms(t.PartitionBy), readableTerms(t.SortBy)
	return append(o.review(listed, nil).problems, catalog.CheckAthenaLocation(problem.Path{"location"}, t.Location, listed)...)
}

// readableTerms has an empty term in the place of each that cannot be read.
func readableTerms(texts []string) []term {
	return convert(texts, func(text string) term {
		if t, err := parseSortTerm(text); err == nil {
			return t
		}
		return term{}
	})
}

// An outline is the part of a table, declared or stored, on which it depends whether engines can use it.
type outline struct {
	version int
	root    dataType
	// complete is false if root lacks something that is not declared, or could not be read.
	complete            bool
	partitionBy, sortBy []term
	properties          map[string]string
}

func (m Metadata) outline() outline {
	o := outline{version: m.FormatVersion, root: m.schema.root, complete: true, properties: m.Properties}
	o.partitionBy, o.sortBy = m.partitionTerms(), m.sortTerms()
	return o
}

// files returns the format in which engines write new data files.
func (o outline) files() string {
	if files := strings.ToLower(o.properties[engines.IcebergFilesProperty]); slices.Contains(engines.IcebergFileFormats, files) {
		return files
	}
	return engines.IcebergFileFormats[0]
}

// A harm is something of a table that engines fail on. It goes by field ids, so that it outlasts a rename.
type harm struct {
	what    string
	fieldID int
}

// A review holds an outline against what is known of the engines.
type review struct {
	outline
	// judges are the listed engines that can use the table's format version. The others are named once, for that.
	judges engines.Set
	// known has the engines that each harm kept out before a change, and found those that it keeps out now.
	known, found map[harm]engines.Set
	problems     problem.List
}

func (o outline) review(listed engines.Listed, known map[harm]engines.Set) *review {
	r := &review{outline: o, judges: listed.Set(), known: known, found: map[harm]engines.Set{}}
	r.checkVersion()
	for i, column := range o.root.fields {
		for l := range (dataType{fields: []field{column}}).walk() {
			r.checkType(problem.Path{"columns", i, "type"}, l)
			r.checkName(problem.Path{"columns", i}, l)
		}
	}
	r.checkTerms("partition_by", engines.IcebergPartition, o.partitionBy)
	r.checkTerms("sort_by", engines.IcebergSort, o.sortBy)
	r.checkTimeTransforms()
	r.checkProperties()
	return r
}

// note records that the last finding is of a harm to these engines, and makes it a warning unless it is new to one of them.
func (r *review) note(h harm, lacking engines.Set) {
	r.found[h] |= lacking
	r.problems[len(r.problems)-1].Warning = r.known[h].Has(lacking)
}

// orUnlist ends the advice about any harm.
func orUnlist(lacking engines.Set) string {
	return fmt.Sprintf("or take %s out of the provider's engines.", strings.Join(lacking.Names(), ", "))
}

// versionAndFiles are the attributes that decide which facts hold for a table.
var versionAndFiles = []problem.Path{{"format_version"}, {"properties", problem.MapKey(engines.IcebergFilesProperty)}}

func (r *review) checkVersion() {
	ability := engines.IcebergTrait{Kind: engines.IcebergVersion, Version: r.version}.Ability()
	if lacking := r.judges & ability.Lacking(); lacking != engines.None {
		r.judges &^= lacking
		if r.version < 1 || r.version > MaxFormatVersion {
			return // Validate says that there is no such version.
		}
		checks.IcebergEngineVersion.Errorf(&r.problems, problem.Path{"format_version"}, "An engine lacks the format version",
			"In format %d, %s. Use format %d, %s", r.version, ability.Failures(lacking), DefaultFormatVersion, orUnlist(lacking))
		r.note(harm{what: "version"}, lacking)
	}
}

// typeAbility returns what engines can do with a table that has a field of this type, in this place.
func (r *review) typeAbility(l nesting) engines.IcebergAbility {
	trait := engines.IcebergTrait{Kind: engines.IcebergType, Subject: l.last().dataType.family(), Qualifier: engines.IcebergColumn, Files: r.files(), Version: r.version}
	for i := 1; i < len(l) && trait.Qualifier != engines.IcebergMapKey; i++ {
		if trait.Qualifier = engines.IcebergNested; l[i-1].dataType.name == mapType && l[i].name == "key" {
			trait.Qualifier = engines.IcebergMapKey
		}
	}
	if slices.Contains(format3Types, trait.Subject) {
		trait.Version = 3 // A statement need not give the version of a table that exists.
	}
	return trait.Ability()
}

// nearestTypes are what to use in place of the types that some engine lacks.
var nearestTypes = map[string]string{
	"time": "string", "uuid": "string", "variant": "string", "fixed": "binary", "geometry": "binary", "geography": "binary",
	"timestamp_ns": "timestamp_ntz", "timestamptz_ns": "timestamp",
}

func (r *review) checkType(at problem.Path, l nesting) {
	f := l.last()
	if f.dataType.name == "" {
		return
	}
	if err := f.dataType.checkSpatial(); err != nil {
		checks.ColumnType.Errorf(&r.problems, at, "Invalid spatial type",
			"%.200s has the type %.200s, with which no engine can load the table: %v.", l.path(), f.dataType, err)
		r.note(harm{f.dataType.name, f.id}, engines.All)
		return
	}
	ability := r.typeAbility(l)
	if lacking := r.judges & ability.Lacking(); lacking != engines.None {
		failures := ability.Failures(lacking)
		if f.dataType.isSpatial() && lacking.Has(engines.Trino) {
			failures += " (Trino was only tried without its geospatial plugin)"
		}
		checks.IcebergType.Errorf(&r.problems, at, "An engine cannot use the type",
			"%.200s has the type %.200s, so %s. Use %s, %s", l.path(), f.dataType, failures,
			cmp.Or(nearestTypes[f.dataType.family()], "another type"), orUnlist(lacking)).DependsOn(versionAndFiles...)
		r.note(harm{"type " + f.dataType.family(), f.id}, lacking)
	}
}

func (r *review) checkName(column problem.Path, l nesting) {
	f, at := l.last(), column.To("name")
	trait, reserved := engines.IcebergNameTrait(f.name, len(l) > 1, r.version)
	if !reserved {
		return
	}
	if len(l) > 1 {
		at = column.To("type")
	}
	ability := trait.Ability()
	if lacking := r.judges & ability.Lacking(); lacking != engines.None {
		checks.IcebergColumnName.Errorf(&r.problems, at, "The column's name is reserved",
			"Engines add a column %s of their own. With %s beside that column, %s. Choose another name, %s",
			trait.Subject, l.path(), ability.Failures(lacking), orUnlist(lacking)).DependsOn(problem.Path{"format_version"})
		r.note(harm{"name " + trait.Subject, f.id}, lacking)
	}
}

func (r *review) checkTerms(attribute string, kind engines.IcebergKind, terms []term) {
	for i, t := range terms {
		transform, _ := splitTransform(t.transform)
		l := r.root.byPath(t.source)
		if l == nil || !slices.Contains(transformSources[transform], l.last().dataType.family()) {
			continue
		}
		ability := engines.IcebergTrait{Kind: kind, Subject: transform, Qualifier: l.last().dataType.family()}.Ability()
		// An engine that lacks the type itself has been named for that.
		if lacking := r.judges & ability.Lacking() &^ r.typeAbility(l).Lacking(); lacking != engines.None {
			checks.IcebergTransform.Errorf(&r.problems, problem.Path{attribute, i}, "An engine cannot use the "+attribute,
				"%.200s has the type %s. With the %s field %.200s, %s. Choose another field, %s",
				t.source, l.last().dataType, kind, t.expression(declaredQuoting), ability.Failures(lacking), orUnlist(lacking))
			r.note(harm{string(kind) + " " + transform, l.last().id}, lacking)
		}
	}
}

// checkTimeTransforms finds a column that is partitioned by two of year, month, day and hour.
func (r *review) checkTimeTransforms() {
	first := map[string]term{}
	for i, t := range r.partitionBy {
		if !slices.Contains([]string{"year", "month", "day", "hour"}, t.transform) {
			continue
		}
		other, repeated := first[t.source.key()]
		if !repeated {
			first[t.source.key()] = t
		}
		if !repeated || other.transform == t.transform { // Validate reports one that is listed twice.
			continue
		}
		const summary, advice = "Redundant partition fields", "Keep only the finer field, which serves every filter that the other field does"
		at, ability := problem.Path{"partition_by", i}, engines.IcebergTwoTimeTransforms.Ability()
		if lacking := r.judges & ability.Lacking(); lacking != engines.None {
			checks.IcebergRedundantPartition.Errorf(&r.problems, at, summary,
				"With both %.200s and %.200s, %s. %s, %s", other, t, ability.Failures(lacking), advice, orUnlist(lacking))
			r.note(harm{"time transforms", r.fieldID(t.source)}, lacking)
		} else if r.judges != engines.None {
			checks.IcebergRedundantPartition.Warnf(&r.problems, at, summary,
				"%s can use a table that has both %.200s and %.200s, but would not create such a table, and PyIceberg does not write to one. %s.",
				r.judges, other, t, advice)
		}
	}
}

// fieldID returns 0 for a column that the outline lacks.
func (o outline) fieldID(p path) int {
	if l := o.root.byPath(p); l != nil {
		return l.last().id
	}
	return 0
}
