package ddl

import (
	"maps"
	"slices"
)

// noteTarget remembers the first statement that creates, alters, renames, syncs or drops an id.
func (f *folding) noteTarget(id string, at place) {
	if _, noted := f.targets[id]; noted || DatabaseOf(id) == "" { // A name that could not be read has no database.
		return
	}
	if f.targets == nil {
		f.targets = map[string]place{}
	}
	f.targets[id] = at
}

// noteTargets follows a statement. After a rename, its target has the new id.
func (s *script) noteTargets() {
	s.noteTarget(s.creates, s.place(s.start))
	if s.target != nil {
		s.noteTarget(s.target.ID(), s.place(s.start))
	}
}

// Targets lists, in order, every id that some statement would write to in an engine. The files may have dropped or renamed it since.
func (ds *Declarations) Targets() []string { return slices.Sorted(maps.Keys(ds.targets)) }

// FirstStatementOn returns the place of the first statement that makes an id one of [Declarations.Targets].
func (ds *Declarations) FirstStatementOn(id string) Position { return ds.targets[id].position() }
