package catalog

import (
	"fmt"
	"slices"

	"terraform-provider-metastore/internal/checks"
	"terraform-provider-metastore/internal/engines"
	"terraform-provider-metastore/internal/hivetype"
	"terraform-provider-metastore/internal/problem"
	"terraform-provider-metastore/internal/remedy"
)

// checkColumnEdit holds each step of a change of columns against the facts about the listed engines.
func (c TableChange) checkColumnEdit(ps *problem.List, current StoredTable, listed engines.Listed) {
	shown := current.AsDeclared()
	if c.AllowUnsafe || listed.Set() == engines.None {
		return
	}
	wanted, edit := c.merge(shown), c.editColumns(shown, c.After.Columns)
	judge := columnJudge{table: shown, listed: listed, files: current.Files(c.Cascade)}
	judge.checkRemovals(edit, c.After.PartitionKeys)
	if len(edit.steps) > 0 && !c.mayLeaveItsFiles(shown, wanted) {
		judge.checkHistory()
		judge.checkSteps(edit)
		judge.checkBucketTypes(edit, wanted.Bucketing)
	}
	for _, found := range judge.problems {
		found.Needs = []problem.Path{{"renamed_columns", problem.Every{}}}
		if len(c.Intent.Renames) > 0 {
			found.Needs = append(found.Needs, everyColumn("name"))
		}
		*ps = append(*ps, found)
	}
}

// mayLeaveItsFiles reports whether [leavesItsFiles] holds, or could once the format and the location are known.
func (c TableChange) mayLeaveItsFiles(shown, wanted Table) bool {
	return len(shown.PartitionKeys) == 0 &&
		(movesToOtherFiles(shown.Location, wanted.Location) || c.Unknown.Hide(problem.Path{"location"})) &&
		(shown.Storage.sharesNoFilesWith(wanted.Storage) || slices.ContainsFunc(classPaths, c.Unknown.Hide))
}

// A columnJudge words what the facts say of the steps of an edit.
type columnJudge struct {
	table    Table
	files    engines.Files
	listed   engines.Listed
	problems problem.List
}

// checkRemovals refuses to take values from readers unasked. A column may become a partition key of a table that replaces this one.
func (j *columnJudge) checkRemovals(edit columnEdit, keys []Column) {
	for _, step := range edit.steps {
		if step.kind != removed || step.declared || step.returns != 0 || step.site.isRow() && indexOfColumn(keys, step.old.Name) >= 0 {
			continue
		}
		if readers := j.listed.Among(j.files.Readers()); readers != engines.None {
			checks.ColumnRemoval.Errorf(&j.problems, step.at(), "Change would remove a column",
				"%s would be removed from %s, so %s would no longer return its values, and would fail on a query that names it.",
				step.subject(), j.table.ID(), readers).Advise(remedy.DeclareRemoval)
		}
	}
}

func (j *columnJudge) checkHistory() {
	if _, err := j.table.history(); err != nil {
		checks.ColumnReuse.Errorf(&j.problems, problem.Path{"columns"}, "The record of former columns is damaged",
			"The parameter %s of %s cannot be read: %v. So the plan cannot tell whether a column would show the values of a removed "+
				"column. Restore the parameter in an engine, or remove it.", historyParameter, j.table.ID(), err)
	}
}

func (j *columnJudge) checkSteps(edit columnEdit) {
	for _, step := range edit.steps {
		concerned := j.listed.Among(j.misreaders(step))
		if step.kind == supplanted && concerned == engines.None {
			// No reader goes by the name, so a rename is safe. But it may be meant as a new member.
			step.kind, step.change = reoccupied, engines.Replace
			concerned = j.listed.Among(j.misreaders(step))
		}
		if concerned == engines.None {
			continue
		}
		var found problem.List
		j.refuse(&found, step, concerned)
		j.offerCascade(&found[0], step)
		if concerned != j.listed.Among(j.files.Readers()) {
			found[0].Offer(remedy.UnlistEngines)
		}
		// A member may move for several reasons, and have had several types.
		if !slices.ContainsFunc(j.problems, func(p problem.Problem) bool { return p.Check == found[0].Check && slices.Equal(p.Path, found[0].Path) }) {
			j.problems.Add(found)
		}
	}
}

// misreaders returns the engines, listed or not, that were not shown to read the old files rightly after a step.
func (j *columnJudge) misreaders(step columnStep) (concerned engines.Set) {
	switch {
	case step.kind == retyped:
		concerned = j.typeMisreaders(step.from, step.to, step.within)
		if step.by != "" { // An engine that misreads those files now is none the worse.
			concerned &^= j.typeMisreaders(step.from, step.by, step.within)
		}
	case step.kind == supplanted:
		concerned = j.files.ByName(step.within...)
	case step.change != "":
		concerned = j.files.Misreaders(step.change, step.within...)
	}
	if step.kind == recased && j.files.Source != "" {
		concerned &^= engines.Spark // Its copy of the schema keeps the old case, or else refuseNewCase speaks.
	}
	switch within := step.within[:step.returnsAt]; step.returns {
	case foundByName:
		concerned &= j.files.ByName(within...)
	case foundByPosition:
		concerned &= j.files.ByPosition(within...)
	}
	return concerned
}

func (j *columnJudge) typeMisreaders(fromText, toText string, within []engines.Place) engines.Set {
	from, errFrom := hivetype.Parse(fromText)
	to, errTo := hivetype.Parse(toText)
	if errFrom != nil || errTo != nil {
		return j.files.Readers()
	}
	return j.files.TypeMisreaders(from, to, within...)
}

func (j *columnJudge) refuse(ps *problem.List, step columnStep, concerned engines.Set) {
	const reuse = "Change would show a former column's values"
	files := fmt.Sprintf("the existing files of %s, which are %s", j.table.ID(), j.table.Storage.describe())
	switch {
	case step.kind == reoccupied:
		checks.ColumnReuse.Errorf(ps, step.at(), reuse,
			"%q would take the position of %q, so %s would give it the values that %[2]q has in %[4]s.",
			step.newPath(), step.oldPath(), concerned, files).
			Advise(remedy.RenameOrAppend{From: step.oldPath(), To: step.newPath()}).Offer(remedy.AllowNewColumns)
	case step.kind == namesake:
		checks.ColumnReuse.Errorf(ps, step.at(), reuse,
			"%q is the earlier name of %q, so %s would give it the values that %[2]q has in %[4]s. Choose another name.",
			step.newPath(), step.oldPath(), concerned, files).Advise(remedy.AllowNewColumns)
	case step.returns != 0:
		checks.ColumnReuse.Errorf(ps, step.at(), reuse,
			"A removed column or field comes back, and its old values are still there. %s After that change, %s may misread or fail on %s. "+
				"Bring the column back as it was, or choose another name.", step.describe(), concerned, files).Advise(remedy.AllowNewColumns)
	default:
		checks.MisreadFiles.Errorf(ps, step.at(), "Change would misread existing files",
			"%s After that change, %s may misread or fail on %s. %s", step.describe(), concerned, files, step.safeWay()).Advise(remedy.AllowNewColumns)
	}
}

// checkBucketTypes refuses another type for a column by which rows were hashed into files, since the hash goes by the type.
func (j *columnJudge) checkBucketTypes(edit columnEdit, wanted *Bucketing) {
	concerned := j.listed.Among(j.files.Readers())
	if j.files.Source == "" {
		concerned &^= engines.Spark // It makes no use of Hive's buckets.
	}
	if j.table.Bucketing == nil || wanted == nil || concerned == engines.None {
		return
	}
	for _, name := range j.table.Bucketing.Columns {
		i := indexOfColumn(edit.before, name)
		if i < 0 || edit.successors[i] == gone {
			continue
		}
		old, now := edit.before[i], edit.after[edit.successors[i]]
		from, errFrom := hivetype.Parse(old.Type)
		to, errTo := hivetype.Parse(now.Type)
		if errFrom != nil || errTo != nil || hivetype.Same(old.Type, now.Type) || from.Kind == hivetype.Varchar && to.Kind == hivetype.Varchar {
			continue
		}
		checks.MisreadFiles.Errorf(&j.problems, problem.Path{"columns", edit.successors[i], "type"}, "Change would misread existing files",
			"Column %q would change from %s to %s, but the files of %s are bucketed by that column, "+
				"and a value's hash depends on its type. So %s may miss rows in joins and filters. "+
				"Remove the bucketing too, or append a new column instead.",
			old.Name, from, to, j.table.ID(), concerned).Advise(remedy.AllowNewColumns)
	}
}
