package sqlfiles

import (
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"terraform-provider-metastore/internal/ddl"
	"terraform-provider-metastore/internal/lifecycle"
)

// The state remembers the files of each member, so that a plan can ask what has become of them.

// memberFiles are the file that gives an object its id, which may be unknown, and those that alter it.
type memberFiles struct {
	home       ddl.Home
	amendments []ddl.Home
	// drop is the only one for an object that the files have dropped.
	drop ddl.Home
}

// respelt spells a path alike on every system, since a state is shared between them.
func respelt(file string) string { return filepath.ToSlash(filepath.Clean(file)) }

func filesOf(o *ddl.Object) memberFiles {
	files := memberFiles{home: o.Home(), amendments: o.Amendments()}
	files.home.Path = respelt(files.home.Path)
	for i, file := range files.amendments {
		files.amendments[i].Path = respelt(file.Path)
	}
	files.amendments = sortedFiles(files.amendments)
	return files
}

func sortedFiles(files []ddl.Home) []ddl.Home {
	slices.SortFunc(files, func(a, b ddl.Home) int { return strings.Compare(a.Path, b.Path) })
	return slices.Compact(files)
}

// filesIn returns what is remembered, by id.
func filesIn(folders map[string]lifecycle.FolderNotes) map[string]memberFiles {
	all := map[string]memberFiles{}
	read := func(folder string, notes lifecycle.FileNotes, add func(*memberFiles, ddl.Home)) {
		for unclosed, byName := range map[bool]map[string][]string{false: notes.Closed, true: notes.Unclosed} {
			for name, ids := range byName {
				file := ddl.Home{Path: path.Join(folder, name), Unclosed: unclosed}
				for _, id := range ids {
					files := all[id]
					add(&files, file)
					all[id] = files
				}
			}
		}
	}
	for folder, notes := range folders {
		read(folder, notes.Homes, func(files *memberFiles, file ddl.Home) { files.home = file })
		read(folder, notes.Amendments, func(files *memberFiles, file ddl.Home) { files.amendments = append(files.amendments, file) })
		read(folder, notes.Drops, func(files *memberFiles, file ddl.Home) { files.drop = file })
	}
	for _, files := range all {
		sortedFiles(files.amendments)
	}
	return all
}

// foldersOf returns what is to be remembered of these members. The draft may have no files.
func (d *draft) foldersOf(held members, recorded map[string]lifecycle.FolderNotes) map[string]lifecycle.FolderNotes {
	earlier, folders := filesIn(recorded), map[string]lifecycle.FolderNotes{}
	for _, id := range slices.Sorted(maps.Keys(held)) {
		files := d.filesToRemember(held[id], earlier[id])
		if files.home.Path != "" {
			notes := folders[path.Dir(files.home.Path)]
			noteFile(&notes.Homes, files.home, id)
			folders[path.Dir(files.home.Path)] = notes
		}
		for _, file := range files.amendments {
			notes := folders[path.Dir(file.Path)]
			noteFile(&notes.Amendments, file, id)
			folders[path.Dir(file.Path)] = notes
		}
	}
	drops := d.dropsToRemember(held, earlier)
	for _, id := range slices.Sorted(maps.Keys(drops)) {
		notes := folders[path.Dir(drops[id])]
		noteFile(&notes.Drops, ddl.Home{Path: drops[id]}, id)
		folders[path.Dir(drops[id])] = notes
	}
	return folders
}

// dropsToRemember returns the file with the DROP of each object that is gone, by id. It keeps a recorded one
// while the files declare the object again: a refresh must not hide a mishap from the plan.
func (d *draft) dropsToRemember(held members, recorded map[string]memberFiles) map[string]string {
	drops := map[string]string{}
	for id, files := range recorded {
		if files.drop.Path != "" && (d.sql == nil || d.sql.Object(id) != nil) {
			drops[id] = files.drop.Path
		}
	}
	if d.sql != nil {
		for id, at := range d.sql.Dropped {
			drops[id] = respelt(at.File)
		}
	}
	maps.DeleteFunc(drops, func(id, _ string) bool { return held[id] != nil })
	return drops
}

// filesToRemember keeps the recorded amendments until the member is as the files have it: a refresh must not hide a mishap from the plan.
func (d *draft) filesToRemember(m *member, recorded memberFiles) memberFiles {
	if d.sql == nil || d.sql.Object(m.id) == nil {
		return recorded
	}
	declared, step := d.sql.Object(m.id), d.stepOf[m.id]
	present := filesOf(declared)
	if len(recorded.amendments) == 0 || slices.Equal(present.amendments, recorded.amendments) ||
		step != nil && step.statement == m.statement || statementOf(declared) == m.statement {
		return present
	}
	return memberFiles{home: present.home, amendments: recorded.amendments}
}

func noteFile(notes *lifecycle.FileNotes, file ddl.Home, id string) {
	byName := &notes.Closed
	if file.Unclosed {
		byName = &notes.Unclosed
	}
	if *byName == nil {
		*byName = map[string][]string{}
	}
	name := path.Base(file.Path)
	(*byName)[name] = append((*byName)[name], id)
}

// successors returns the present file that each recorded one has become, by the recorded path. That has the same
// path or else the same name, since the files may have been moved, or be checked out elsewhere.
func successors(recorded, present []ddl.Home) map[string]ddl.Home {
	found, waiting, free := map[string]ddl.Home{}, map[string][]string{}, map[string]ddl.Home{}
	for _, file := range present {
		free[file.Path] = file
	}
	for _, file := range recorded {
		if same, stays := free[file.Path]; stays {
			found[file.Path] = same
			delete(free, file.Path)
		} else {
			waiting[path.Base(file.Path)] = append(waiting[path.Base(file.Path)], file.Path)
		}
	}
	for _, file := range present {
		name := path.Base(file.Path)
		if _, isFree := free[file.Path]; !isFree || len(waiting[name]) == 0 {
			continue
		}
		// Of several with its name, it is the one whose folder has the same name too.
		at := max(0, slices.IndexFunc(waiting[name], func(other string) bool { return path.Base(path.Dir(other)) == path.Base(path.Dir(file.Path)) }))
		found[waiting[name][at]] = file
		waiting[name] = slices.Delete(waiting[name], at, at+1)
	}
	return found
}
