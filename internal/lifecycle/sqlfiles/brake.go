package sqlfiles

import (
	"maps"
	"path"
	"path/filepath"
	"slices"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/checks"
	"terraform-provider-metastore/internal/ddl"
	"terraform-provider-metastore/internal/lifecycle"
	"terraform-provider-metastore/internal/plan"
	"terraform-provider-metastore/internal/problem"
)

// An object whose statement is gone is dropped, and an ALTER that is gone is undone. But statements also go by accident: a submodule
// is not checked out, or a copy is cut short. Two guards stop that. One counts the drops, and the other asks what became of each object's files.

// checkBrake judges the drops that no DROP statement asks for, and what becomes of objects that have lost a file with an ALTER or a DROP.
func (d *draft) checkBrake(folders map[string]lifecycle.FolderNotes) {
	if d.isEmpty() {
		return
	}
	unasked := d.unaskedDrops()
	if limit := d.arguments.MaxDrop; limit.IsSet() && int64(len(unasked)) > limit.Content {
		var ps problem.List
		checks.MaxDrop.Errorf(&ps, problem.Path{"max_drop"}, "Too many objects to drop",
			"The files no longer declare %s, and no DROP statement asks for the drop. "+
				"This plan would drop %d such objects, and the limit is %d. Check that no file is missing. "+
				"To drop the objects, add a DROP for each, or set max_drop = %[2]d for one apply. To keep the objects, list them in forget.",
			catalog.Sample(unasked), len(unasked), limit.Content)
		d.report.add(ps)
	}
	files := d.surveyFiles(filesIn(folders))
	dropped, reverted, revived := map[string][]string{}, map[string][]string{}, map[string][]string{}
	for _, id := range unasked {
		if mishap := files.mishapOfDrop(id); mishap != "" {
			dropped[mishap] = append(dropped[mishap], id)
		}
	}
	for _, step := range d.steps {
		if mishap := files.mishapOfChange(step); mishap != "" {
			reverted[mishap] = append(reverted[mishap], step.id)
		} else if mishap := files.mishapOfCreate(step); mishap != "" {
			revived[mishap] = append(revived[mishap], step.id)
		}
	}
	refuseEach := func(idsByMishap map[string][]string, harm, advice string) {
		for _, mishap := range slices.Sorted(maps.Keys(idsByMishap)) {
			d.refuseMishap(idsByMishap[mishap], mishap+", so this plan would "+harm, advice)
		}
	}
	refuseEach(dropped, "drop ", "Bring the statements back. Or, if they are meant to be gone, add a DROP for each object.")
	refuseEach(reverted, "undo what the lost statements did to ",
		"Bring the statements back. Or, if they are meant to be gone, first write their outcome into the other files, and apply those files.")
	refuseEach(revived, "undo the DROP of ", "Bring the statements back. Or, if they are meant to be gone, remove the CREATE of each object too.")
	if kept := d.perhapsKeptByEarlierRelease(files, unasked); len(kept) > 0 {
		d.refuseMishap(kept,
			"An earlier release of the provider read these files differently: it also ran rollbacks, "+
				"took files in the order of their names, and could miss a statement after a missing semicolon. This plan would drop ",
			"To keep an object, declare it in a new migration, or list it in forget.")
	}
}

// refuseMishap gives one error for several objects, and leaves out those for which warn_only allows it. Their ids end the facts.
func (d *draft) refuseMishap(ids []string, facts, advice string) {
	refused := slices.DeleteFunc(slices.Clone(ids), func(id string) bool { return d.report.waivers.For(id).Waives(checks.MissingFiles) })
	subject := ids[0]
	if len(refused) > 1 {
		ids, subject = refused, ""
	} else if len(refused) == 1 {
		ids, subject = refused, refused[0]
	}
	var ps problem.List
	checks.MissingFiles.Errorf(&ps, nil, "Files seem to be missing", "%s%s. %s", facts, catalog.Sample(ids), advice)
	d.report.at(ddl.Position{}, subject, ps...)
}

// perhapsKeptByEarlierRelease returns the ids of the members that a statement drops, and that this release has never found in the files.
// The statement may be an old one, which an earlier release overlooked, ran too early, or undid with its rollback.
func (d *draft) perhapsKeptByEarlierRelease(files fileSurvey, unasked []string) (ids []string) {
	if !d.sql.RunsOtherwise {
		return nil
	}
	for _, m := range d.drops {
		if m.Listed && files.recorded[m.id].home.Path == "" {
			ids = append(ids, m.id)
		}
	}
	// The file that is remembered for one of these may be that of its successor.
	for _, step := range d.steps {
		if m := step.displaced; m != nil && m.isOfOldState() || step.action == plan.Replace && step.held.isOfOldState() {
			ids = append(ids, step.id)
		}
	}
	return slices.DeleteFunc(ids, func(id string) bool {
		_, isJudged := slices.BinarySearch(unasked, id)
		return isJudged
	})
}

// A fileSurvey is what has become of the files in which the members were last seen. It goes by their neighbours and
// by the files' names, since the same files may be checked out at another path by now.
type fileSurvey struct {
	recorded map[string]memberFiles
	// folders has those that still hold a statement, at any depth, and blank the names of the files that hold none.
	folders, blank map[string]bool
	// unclosed has the files that are still there, by their recorded paths, and whether their last statement now lacks its semicolon.
	unclosed map[string]bool
}

func (d *draft) surveyFiles(recorded map[string]memberFiles) fileSurvey {
	s := fileSurvey{recorded: recorded, folders: map[string]bool{}, blank: map[string]bool{}, unclosed: map[string]bool{}}
	for _, file := range d.sql.Idle {
		s.blank[filepath.Base(file)] = true
	}
	for id, at := range d.sql.Dropped {
		now, before := respelt(at.File), recorded[id].drop.Path
		s.noteFolders(now)
		if path.Base(before) == path.Base(now) {
			s.noteFolders(before)
		}
	}
	for _, step := range d.steps {
		if step.declared == nil {
			continue
		}
		now := filesOf(step.declared)
		for _, file := range append(now.amendments, now.home) {
			s.noteFolders(file.Path)
		}
		if step.formerID == "" {
			continue
		}
		before := recorded[step.formerID]
		found := successors(before.amendments, now.amendments)
		if path.Base(before.home.Path) == path.Base(now.home.Path) && !slices.Contains(before.amendments, before.home) {
			found[before.home.Path] = now.home
		}
		for recordedPath, file := range found {
			s.noteFolders(recordedPath)
			s.unclosed[recordedPath] = file.Unclosed
		}
	}
	return s
}

func (s fileSurvey) noteFolders(file string) {
	for folder := path.Dir(file); !s.folders[folder]; folder = path.Dir(folder) {
		s.folders[folder] = true
	}
}

// mishapOfDrop says what suggests that an object has left the files by accident. It returns "" if its statement was
// deleted from a file that is still whole, or its file from a folder that still has others.
func (s fileSurvey) mishapOfDrop(id string) string {
	home := s.recorded[id].home
	if home.Path == "" {
		return "The state comes from an earlier release of the provider, which did not record each object's file"
	}
	return s.mishapOf(home, true)
}

// mishapOfChange says what suggests that a step would undo statements which have left the files by accident, or returns "".
func (s fileSurvey) mishapOfChange(step *objectStep) string {
	if !step.changes() || step.held != nil && step.statement == step.held.statement && !step.movesFields() {
		return ""
	}
	// People leave out the semicolon of a statement that they add, so that alone is no sign of a mishap.
	losesPartitions := step.prior != nil && slices.ContainsFunc(slices.Collect(maps.Keys(step.prior.Value.Partitions)), func(name string) bool {
		return !hasPartition(step.planned, name) && !step.declared.DropsPartition(name)
	})
	for _, file := range s.recorded[step.formerID].amendments {
		if mishap := s.mishapOf(file, losesPartitions); mishap != "" {
			return mishap
		}
	}
	return ""
}

// mishapOfCreate says what suggests that an object comes back because its DROP has left the files by accident, or returns "".
func (s fileSurvey) mishapOfCreate(step *objectStep) string {
	drop := s.recorded[step.id].drop
	if drop.Path == "" || step.held != nil || !step.changes() {
		return ""
	}
	if isStillThere := path.Base(drop.Path) == path.Base(filesOf(step.declared).home.Path); isStillThere && !s.blank[path.Base(drop.Path)] {
		return ""
	}
	return s.mishapOf(drop, false)
}

func (s fileSurvey) mishapOf(file ddl.Home, mayBeCutOff bool) string {
	unclosed, isThere := s.unclosed[file.Path]
	switch {
	case !isThere && s.blank[path.Base(file.Path)]:
		return "The file " + file.Path + " no longer holds a statement"
	case mayBeCutOff && unclosed && !file.Unclosed:
		return "The file " + file.Path + " no longer ends with a semicolon, as if it were cut off"
	case !s.folders[path.Dir(file.Path)]:
		return "The folder " + path.Dir(file.Path) + " is missing, or no longer declares anything"
	}
	return ""
}
