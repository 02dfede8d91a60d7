package iceberg

import (
	"slices"
	"strconv"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/checks"
	"terraform-provider-metastore/internal/engines"
	"terraform-provider-metastore/internal/problem"
)

// Hazards finds what would make a listed engine fail on the table after the change. Only the harm that
// the change adds is an error. A change that cannot be made has none.
func (c Change) Hazards(current Metadata, listed engines.Listed) problem.List {
	next, _, ps := c.Apply(current)
	if ps.HasError() {
		return nil
	}
	r := next.outline().review(listed, current.outline().review(listed, nil).found)
	ps = slices.Concat(r.problems, next.checkPastLayouts(r.judges, current.schema))
	if catalog.LocationScheme(next.Location) != catalog.LocationScheme(current.Location) {
		ps.Add(catalog.CheckAthenaLocation(problem.Path{"location"}, next.Location, listed))
	}
	if !current.HasSnapshots() {
		return ps
	}
	for _, step := range stepsBetween(current, next) {
		ability := step.trait.Ability()
		isWidening := step.trait.Subject == engines.IcebergWiden || step.trait.Subject == engines.IcebergWidenPartition
		if isWidening {
			// The table's property names the format of new files only, and a job may write another.
			ability = step.trait.AbilityInAnyFiles()
		}
		if lacking := r.judges & ability.Lacking(); lacking != engines.None {
			failures, advice := ability.Failures(lacking), "Leave this change out"
			if isWidening {
				failures, advice = failures+" with a filter on that column", "Add a new column instead"
			}
			checks.IcebergChange.Errorf(&ps, step.at, "An engine cannot follow the change",
				"After %.200s, %s. %s, %s", step.words, failures, advice, orUnlist(lacking))
		}
	}
	return ps
}

// DeclaredHazards is [Change.Hazards] for a table whose metadata is not at hand.
func (c Change) DeclaredHazards(listed engines.Listed) problem.List {
	m, ps := c.Before.NewMetadata()
	if ps.HasError() {
		return nil
	}
	c.UUID = ""
	return c.Hazards(m, listed)
}

// A step is one part of a change.
type step struct {
	trait engines.IcebergTrait
	at    problem.Path
	// words complete "After".
	words string
}

// stepsBetween returns the parts of a change that engines must follow to read the files that the table has.
func stepsBetween(current, next Metadata) []step {
	steps := columnSteps(current, next)
	add := func(attribute, words string, trait engines.IcebergTrait) {
		trait.Kind = engines.IcebergChange
		steps = append(steps, step{trait, problem.Path{attribute}, words})
	}
	if next.specs.current != current.specs.current {
		add("partition_by", "a change of the partition fields", engines.IcebergTrait{Subject: engines.IcebergRepartition, Version: next.FormatVersion})
	}
	if next.orders.current != current.orders.current {
		add("sort_by", "a change of the sort order", engines.IcebergTrait{Subject: engines.IcebergResort})
	}
	if next.FormatVersion != current.FormatVersion {
		add("format_version", "raising the format version",
			engines.IcebergTrait{Subject: engines.IcebergRaise, Qualifier: strconv.Itoa(current.FormatVersion), Version: next.FormatVersion})
	}
	return steps
}

func columnSteps(current, next Metadata) (steps []step) {
	files, partitionFields := current.outline().files(), current.everyPartitionField()
	add := func(subject, qualifier, words string, p path) {
		trait := engines.IcebergTrait{Kind: engines.IcebergChange, Subject: subject, Qualifier: qualifier, Files: files}
		steps = append(steps, step{trait, problem.Path{"columns"}, words + " " + p.String()})
	}
	var compare func(within path, old, now []field)
	compare = func(within path, old, now []field) {
		unmatched, last := make(map[int]int, len(old)), -1
		for i, f := range old {
			unmatched[f.id] = i
		}
		for _, f := range now {
			p := append(slices.Clip(within), f.name)
			at, continues := unmatched[f.id]
			if !continues {
				add(engines.IcebergAdd, "", "adding", p)
				continue
			}
			delete(unmatched, f.id)
			was := old[at]
			if at < last {
				add(engines.IcebergReorder, "", "moving", p)
			}
			last = at
			if was.name != f.name {
				add(engines.IcebergRename, "", "a rename to", p)
			}
			if was.required && !f.required {
				add(engines.IcebergMakeOptional, "", "allowing nulls in", p)
			}
			if widens(was.dataType, f.dataType) {
				widened := wideningQualifier(was.dataType, f.dataType)
				add(engines.IcebergWiden, widened, "widening", p)
				for _, transform := range transformsOf(partitionFields, f.id) {
					add(engines.IcebergWidenPartition, transform+" of "+widened, "widening the partition's column", p)
				}
			}
			compare(p, was.dataType.fields, f.dataType.fields)
		}
		for _, f := range old {
			if _, dropped := unmatched[f.id]; dropped {
				add(engines.IcebergDrop, "", "dropping", append(slices.Clip(within), f.name))
			}
		}
	}
	compare(nil, current.schema.root.fields, next.schema.root.fields)
	return steps
}

func wideningQualifier(old, now dataType) string {
	from, _, isDecimal := old.decimal()
	if !isDecimal {
		return old.family()
	}
	to, _, _ := now.decimal()
	return engines.IcebergDecimalWidening(from, to)
}

// transformsOf returns the transforms by which a column is partitioned, without their widths.
func transformsOf(fields []partitionField, sourceID int) (transforms []string) {
	for _, f := range fields {
		if name, _ := splitTransform(f.transform); f.sourceID == sourceID && name != void && !slices.Contains(transforms, name) {
			transforms = append(transforms, name)
		}
	}
	return transforms
}
