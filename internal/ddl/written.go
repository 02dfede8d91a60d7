package ddl

import (
	"cmp"
	"slices"
)

// With [Options.NotesStatements], a reading remembers where each statement about an object stands, so that it can be rewritten.

// A role is what a statement does to its object.
type role uint8

const (
	aCreation role = iota
	// aSetting gives the object something that its CREATE could have, such as a property, or the owner.
	aSetting
	// aMigration changes columns or a name. Metastores that have not had it yet need it as it is.
	aMigration
	// aListing adds or alters partitions.
	aListing
	// aRule repairs or drops partitions, and so says nothing of how they are now.
	aRule
)

// A written is a statement as it stands in its file, from its first token to its last.
type written struct {
	at    place
	end   int
	role  role
	trino bool
	// substitutes are its placeholders.
	substitutes []substitute
	// filled has it with the values of its variables, between two offsets.
	filled                 excerpt
	filledStart, filledEnd int
}

func (w written) filledText() string { return w.filled.text[w.filledStart:w.filledEnd] }

func (w written) text() string { return w.at.source.text[w.at.offset:w.end] }

// noteWritten follows a statement. It is given the number of moments that the history had before that.
func (s *script) noteWritten(moments int) {
	id := cmp.Or(s.syncs, s.creates)
	if s.target != nil {
		id = s.target.ID()
	}
	if !s.options.NotesStatements || id == "" || s.abandoned || s.err != nil {
		return
	}
	at := s.place(s.start)
	statement := written{at: at, role: aSetting, trino: s.trino, filled: s.excerpt, filledStart: s.start, filledEnd: s.pos}
	tokens := tokensOf(s.source.text[at.offset:s.place(s.pos).offset], s.trino)
	if len(tokens) == 0 { // It lies within the value of a variable.
		return
	}
	statement.end = at.offset + tokens[len(tokens)-1].end()
	switch {
	case s.creates != "":
		statement.role = aCreation
	case len(s.History.moments) > moments:
		statement.role = aMigration
	case s.syncs != "", s.ofPartitions && slices.ContainsFunc(tokens, func(t token) bool { return t.is("DROP") }):
		statement.role = aRule
	case s.ofPartitions:
		statement.role = aListing
	}
	text := statement.text()
	for _, p := range s.variables.placeholdersIn(text) {
		if filling, found := s.variables.valueOf(p, text); found {
			statement.substitutes = append(statement.substitutes, substitute{text[p.start:p.end], filling.sql})
		}
	}
	if s.written == nil {
		s.written = map[string][]written{}
	}
	s.written[id] = append(s.written[id], statement)
}

// statementsOf returns those that describe an object, under any of its names.
func (ds *Declarations) statementsOf(o *Object) (statements []written) {
	for _, id := range slices.Compact(append(slices.Clone(o.FormerIDs), o.ID())) {
		statements = append(statements, ds.written[id]...)
	}
	if o.Kind == Database { // Any number of files may make sure that it exists.
		return slices.DeleteFunc(statements, func(w written) bool {
			return w.role == aCreation && (w.at.source != o.at.source || o.at.offset < w.at.offset || o.at.offset > w.end)
		})
	}
	return statements
}

// Spread returns the places of an object's statements if those cannot be rewritten as one: if they stand in several files,
// or are migrations. Statements about partitions count only withPartitions.
func (ds *Declarations) Spread(o *Object, withPartitions bool) (places []Position) {
	creations, isSpread := 0, false
	for _, w := range ds.statementsOf(o) {
		if (w.role == aListing || w.role == aRule) && !withPartitions {
			continue
		}
		if w.role == aCreation {
			creations++
		}
		isSpread = isSpread || w.role == aMigration || w.at.source != o.at.source
		places = append(places, w.at.position())
	}
	if creations == 1 && !isSpread {
		return nil
	}
	if places == nil { // Only a CALL declares it.
		return []Position{o.at.position()}
	}
	return places
}

// IsInTrinosGrammar reports whether a table's CREATE has Trino's WITH (...), which has no place for most properties.
func (o *Object) IsInTrinosGrammar() bool { return o.ofTrino }

// CommentsColumns reports whether the statements of a view that is not resolved yet give any of its columns a comment.
func (o *Object) CommentsColumns() bool {
	for _, c := range o.Table.Columns {
		if c.Comment != "" {
			return true
		}
	}
	return len(o.columnComments) > 0
}
