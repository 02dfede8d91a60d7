package catalog

import (
	"slices"
	"strings"

	"terraform-provider-metastore/internal/checks"
	"terraform-provider-metastore/internal/engines"
	"terraform-provider-metastore/internal/problem"
	"terraform-provider-metastore/internal/remedy"
)

// An Impact is what a change of a table means for its partitions, each of which has a location, a format and columns of its own.
type Impact struct {
	// Before and After are the table as it is stored, and as the change leaves it.
	Before, After StoredTable

	change           TableChange
	listed           engines.Listed
	former, present  Inheritance
	from, to         Directory
	moves, reformats bool
	// rereads is set if a table parameter, which holds for every partition, has the files read in another way.
	rereads bool
}

// ImpactOn returns the impact of the change on the partitions of the stored table current.
func (c TableChange) ImpactOn(current StoredTable, listed engines.Listed) Impact {
	changed := c.Apply(current)
	// What becomes of the registered partitions does not concern an engine that projects them.
	listed = engines.List(listed.Set() &^ changed.AsDeclared().Projecting(listed))
	withOldParameters := changed
	withOldParameters.Parameters = current.Parameters
	from, _ := DirectoryAt(current.AsDeclared().Location)
	to, _ := DirectoryAt(changed.AsDeclared().Location)
	return Impact{
		from: from, to: to,
		Before: current, After: changed, change: c, listed: listed, former: current.Inheritance(nil), present: changed.Inheritance(nil),
		moves:     current.AsDeclared().Location != changed.AsDeclared().Location,
		reformats: !current.readsFilesLike(changed, listed) && !c.Unknown.Hide(problem.Path{"location"}),
		rereads:   !withOldParameters.readsFilesLike(changed, listed),
	}
}

// Outdates names the traits, other than columns, in which partitions may be left behind.
func (i Impact) Outdates() (traits []Trait) {
	if i.reformats {
		traits = append(traits, TraitFormat)
	}
	if i.moves {
		traits = append(traits, TraitLocation)
	}
	return traits
}

// Carried returns a partition as the change leaves it, if the partitions inherit in this way. Its directory is as for [Inheritance.Apply].
func (i Impact) Carried(p StoredPartition, inheritance Inheritance, directory string) (_ StoredPartition, taken []Trait) {
	// The checks of the change have not judged the files of one that had a format of its own.
	if i.former.HasOwnFormat(p) {
		inheritance = inheritance.Without(TraitFormat)
	}
	if i.change.Cascades() && p.Storage.Serde == i.After.Storage.Serde {
		p.SerdeParameters, _ = i.After.GiveColumnSettings(p.SerdeParameters)
	}
	return inheritance.Apply(p, directory)
}

// LeftBehind has examples of the partitions that do not follow their table.
type LeftBehind struct {
	// InLocation stay in the table's old location, and InFormat keep a format that is not the table's.
	InLocation, InFormat []string
	// Reread keep their old files, which a new parameter of the table would apply to.
	Reread []string
}

// Note adds a partition, as the change leaves it, to each list that it belongs in.
func (i Impact) Note(behind *LeftBehind, name string, p StoredPartition) {
	// Engines spell one directory in several ways: Trino may register s3://lake/t/day=1 in a table at s3a://lake/t.
	at, _ := DirectoryAt(p.Location)
	path, within := i.to.PathTo(at)
	inPlace := within && i.present.IsInPlace(i.present.root+path)
	if i.moves && !inPlace && i.from.Contains(at) {
		behind.InLocation = append(behind.InLocation, name)
	}
	if i.reformats && !i.After.InFormatOf(p).readsFilesLike(i.After, i.listed) {
		behind.InFormat = append(behind.InFormat, name)
	}
	if i.moves && i.rereads && !inPlace && !i.change.AllowUnsafe {
		behind.Reread = append(behind.Reread, name)
	}
}

// readingEachFormat read each partition in the format that it has. For Hive that is from its documents.
const readingEachFormat = engines.Trino | engines.Hive

// Check refuses to leave partitions behind. inherited are the traits that a sync is known to pass on.
func (i Impact) Check(behind LeftBehind, inherited []Trait) (ps problem.List) {
	id, all := i.Before.ID(), i.listed.Set()
	if all == engines.None {
		return nil
	}
	wayForward := func(trait Trait) problem.Remedy {
		if !slices.Contains(inherited, trait) {
			return remedy.Inherit{Traits: traitNames(i.Outdates())}
		}
		if trait == TraitFormat {
			return remedy.BringPartitionsIn
		}
		return remedy.CopyPartitions
	}
	if len(behind.InLocation) > 0 {
		checks.PartitionsKeepLocation.Errorf(&ps, problem.Path{"location"}, "Existing partitions keep their locations",
			"Partitions of %s would stay in %s, such as %s. %s would go on reading the partitions there, "+
				"and would lose their rows once that directory is deleted.",
			id, i.Before.AsDeclared().Location, firstFew(behind.InLocation), all).Advise(wayForward(TraitLocation))
	}
	const summary = "Existing partitions keep their format"
	switch harmed := i.listed.Among(engines.All &^ readingEachFormat); {
	case len(behind.InFormat) > 0 && harmed != engines.None:
		checks.PartitionsKeepFormat.Errorf(&ps, problem.Path{"format"}, summary,
			"Partitions of %s would keep their old format or serde parameters, such as %s. "+
				"%s may read their files with the table's new settings, and then fail or give wrong values.",
			id, firstFew(behind.InFormat), harmed).Advise(wayForward(TraitFormat))
	case len(behind.Reread) > 0:
		checks.PartitionsKeepFormat.Errorf(&ps, problem.Path{"parameters"}, summary,
			"Partitions of %s would keep their old files, such as %s. %s would read the old files with the table's new parameters.",
			id, firstFew(behind.Reread), all).Advise(wayForward(TraitLocation))
	case len(behind.InFormat) > 0:
		checks.PartitionsKeepFormat.Warnf(&ps, problem.Path{"format"}, summary,
			"Partitions of %s keep their old format or serde parameters, such as %s. "+
				"Engines read these partitions correctly only while the partitions keep their old files.",
			id, firstFew(behind.InFormat))
	}
	return ps
}

func firstFew(names []string) string {
	const examples = 3
	return strings.Join(slices.Sorted(slices.Values(names))[:min(len(names), examples)], ", ")
}

// CheckKept judges the columns and the bucketing that every partition keeps. That a sync passes the columns on spares
// only the warning, since that sync may be gone, or no part of the apply.
func (i Impact) CheckKept(inherited []Trait) (ps problem.List) {
	shown, wanted := i.Before.AsDeclared(), i.After.AsDeclared()
	switch _, hasRegex := shown.SerdeParameters[regexParameter]; {
	case i.change.Cascade || i.listed.Set() == engines.None || SameColumns(shown.Columns, wanted.Columns):
	case hasRegex && shown.Storage.Serde == regexSerde && len(shown.Columns) != len(wanted.Columns) && !i.change.AllowUnsafe &&
		i.listed.Among(engines.Spark) != engines.None:
		checks.PartitionsUnreadable.Errorf(&ps, problem.Path{"columns"}, "Existing partitions could not be read",
			"The partitions of %s keep their old %s, which has a different number of groups, so %s would fail on them.",
			shown.ID(), regexParameter, i.listed.Among(engines.Spark)).Advise(remedy.Cascade)
	default:
		if step, harmed := i.laterMisreading(); harmed != engines.None {
			checks.PartitionsUnreadable.Errorf(&ps, step.at(), "Existing partitions would misread new rows",
				"%s The partitions of %s would keep their old columns, so %s may misread the rows that are later written into them.",
				step.describe(), shown.ID(), harmed).Advise(remedy.Cascade)
		} else if !slices.Contains(inherited, TraitColumns) {
			checks.PartitionsKeepColumns.Warnf(&ps, problem.Path{"columns"}, "Existing partitions do not follow",
				"The partitions of %s keep their old columns, so a value that is later written to such a partition may not be read as the "+
					"table declares it.",
				shown.ID()).Advise(remedy.Cascade)
		}
	}
	// Trino and Athena hold each partition's bucketing against the table's, and Hive joins by it.
	harmed := i.listed.Among(engines.All &^ engines.Spark)
	if harmed != engines.None && i.After.Bucketing != nil && !i.After.Bucketing.Same(i.Before.Bucketing) {
		checks.PartitionsKeepFormat.Errorf(&ps, problem.Path{"bucketing"}, "Existing partitions keep their bucketing",
			"The partitions of %s would keep their old bucketing, which no partition sync changes, "+
				"and %s may fail on a partition whose bucketing is not the table's.", shown.ID(), harmed).Advise(remedy.RegisterAnew)
	}
	return ps.Proven(i.change.Unknown)
}

// CheckColumnsOf judges a change of columns for a partition that has a format, or types, of its own.
func (i Impact) CheckColumnsOf(name string, p StoredPartition, server Server) (ps problem.List) {
	if i.change.AllowUnsafe {
		return nil
	}
	if p.Storage != i.Before.Storage {
		columnsOnly := i.change
		columnsOnly.After.Storage, columnsOnly.After.SerdeParameters = columnsOnly.Before.Storage, columnsOnly.Before.SerdeParameters
		ps = columnsOnly.Check(i.Before.InFormatOf(p), server).Of(checks.MisreadFiles)
		for n := range ps {
			ps[n].Offer(remedy.OwnFormat{Partition: name})
		}
	}
	if i.change.Cascades() && !SameColumns(p.Columns, i.Before.Columns) {
		ps.Nest(problem.Path{"columns"}, i.present.CheckNewColumns(name, p, server.Engines))
	}
	return ps
}

// laterMisreading finds a step of the change after which an engine misreads what is written into a partition that keeps its columns.
func (i Impact) laterMisreading() (columnStep, engines.Set) {
	if i.change.AllowUnsafe || !i.change.ChangesColumns() {
		return columnStep{}, engines.None
	}
	shown := i.Before.AsDeclared()
	judge := (&columnJudge{files: i.Before.Files(false)}).with(engines.WrittenLater)
	for _, step := range i.change.editColumns(shown, i.After.AsDeclared().Columns).steps {
		if harmed := i.listed.Among(judge.misreaders(step)); harmed != engines.None {
			return step, harmed
		}
	}
	return columnStep{}, engines.None
}

// offerCascade adds that way forward to the finding of a step that is unsafe only since it does not cascade.
func (j *columnJudge) offerCascade(found *problem.Problem, step columnStep) {
	if j.files.Partitioning == engines.NotCascaded && j.listed.Among(j.with(engines.Cascaded).misreaders(step)) == engines.None {
		found.Offer(remedy.CascadeInstead)
	}
}

func (j *columnJudge) with(partitioning engines.Partitioning) *columnJudge {
	other := *j
	other.files.Partitioning = partitioning
	return &other
}
