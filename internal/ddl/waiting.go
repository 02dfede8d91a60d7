package ddl

import (
	"slices"

	"terraform-provider-metastore/internal/checks"
	"terraform-provider-metastore/internal/problem"
)

// Files are often named after what they hold, so constraints.sql comes before tables.sql. If a first reading finds that a file
// alters what only a later one creates, the files are read again, with that file after the other. Whole files move, and those about
// the same objects keep their order, so that each statement still finds what the statements before it left.

// A survey is what one reading learns of the files' order.
type survey struct {
	files []fileSurvey
	// creations has the places that create each id, in the order of reading.
	creations map[string][]place
	// misordered is set once a statement has altered what nothing before it creates.
	misordered bool
}

type fileSurvey struct {
	// mentions are the ids that a file's statements name, and lacks those that they alter before any creates them.
	mentions, lacks []string
}

func (s *script) mention(id string) {
	file := &s.survey.files[s.source.index]
	if count := len(file.mentions); count == 0 || file.mentions[count-1] != id {
		file.mentions = append(file.mentions, id)
	}
}

// noteLack reports whether the id is one that no statement has created so far.
func (s *script) noteLack(id string) bool {
	if s.survey.creations[id] != nil {
		return false
	}
	file := &s.survey.files[s.source.index]
	file.lacks = append(file.lacks, id)
	s.mention(id)
	return true
}

// noteCreation also takes the name that a rename gives for one.
func (s *script) noteCreation() {
	id := s.creates
	if id == "" && s.target != nil && s.survey.creations[s.target.ID()] == nil {
		id = s.target.ID()
	}
	if id != "" {
		s.survey.creations[id] = append(s.survey.creations[id], s.place(s.start))
	}
}

// missingTarget deals with a change to an object that the files have not made.
func (s *script) missingTarget(id string, at place) {
	if s.unread[id] {
		s.abandoned = true
		return
	}
	s.noteTarget(id, s.place(s.start))
	lacks, renamed := s.err == nil && s.noteLack(id), ""
	if DatabaseOf(id) != id && s.accept("RENAME TO") {
		renamed = s.tableName().id()
	}
	if lacks && s.mayReadAgain {
		for s.peek().start < s.end && s.peek().kind != endOfText { // The file must also wait for the tables that its keys refer to.
			if s.next().is("REFERENCES") {
				s.tableName()
			}
		}
		s.survey.misordered, s.abandoned = true, true
		return
	}
	s.creates = renamed // An engine leaves an object under that name, so none is dropped.
	switch {
	case s.skipped[id]:
		s.unsupported(at, "%s is left out, so this change to it is left out too", id)
	case lacks && s.firstCreations[id] != nil:
		s.abandoned = true
		s.skipCreation()
		s.passOver(at, checks.MigrationOrder.Errorf(new(problem.List), nil, "A change comes before its CREATE",
			"%s is created only later, at %s, so this change is left out; move the change after the CREATE", id, s.firstCreations[id][0].position()))
	default:
		s.unsupported(at, "no statement before this one creates %s; declare it first, or make the change in an engine", id)
	}
}

// reorder moves each file that must wait to right after the last of those that it waits for.
func (v *survey) reorder(files []File) []File {
	waitsFor := v.waits(files)
	waiters, pending := make([][]int, len(files)), make([]int, len(files))
	for i, others := range waitsFor {
		pending[i] = len(others)
		for _, other := range others {
			waiters[other] = append(waiters[other], i)
		}
	}
	ordered := make([]File, 0, len(files))
	var take func(i, reached int)
	take = func(i, reached int) {
		ordered = append(ordered, files[i])
		for _, waiter := range waiters[i] {
			if pending[waiter]--; pending[waiter] == 0 && waiter < reached {
				take(waiter, reached)
			}
		}
	}
	for i := range files {
		if pending[i] == 0 {
			take(i, i)
		}
	}
	return ordered
}

// waits returns, for each file, those that must be read before it although its name does not say so.
// They form no circle, since a file that is awaited waits only for later ones.
func (v *survey) waits(files []File) [][]int {
	waitsFor, awaited := make([][]int, len(files)), make([]bool, len(files))
	// lastWaiter is the latest waiting file that mentions an id, and lastInSeries the latest of a series.
	lastWaiter, lastInSeries := map[string]int{}, map[string]int{}
	for i, file := range v.files {
		series := files[i].Series
		awaitCreation := func(id string) {
			for _, at := range v.creations[id] {
				if other := at.source.index; other > i {
					if series == "" || series != files[other].Series {
						waitsFor[i], awaited[other] = append(waitsFor[i], other), true
					}
					return
				}
			}
		}
		follow := func(last map[string]int, key string) {
			if other, ok := last[key]; ok && !awaited[i] {
				waitsFor[i] = append(waitsFor[i], other)
			}
		}
		for _, id := range file.lacks {
			awaitCreation(id)
		}
		for _, id := range file.mentions {
			follow(lastWaiter, id)
		}
		if follow(lastInSeries, series); waitsFor[i] == nil {
			continue
		}
		for _, id := range file.mentions {
			if created := v.creations[id]; created != nil && created[0].source.index > i { // as for a DROP beside the ALTER
				awaitCreation(id)
			}
			lastWaiter[id] = i
		}
		if series != "" {
			lastInSeries[series] = i
		}
		slices.Sort(waitsFor[i])
		waitsFor[i] = slices.Compact(waitsFor[i])
	}
	return waitsFor
}
