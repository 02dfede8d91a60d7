package ddl

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// A Rewrite has the statements of an object say something else. The object must not be [Declarations.Spread].
// Its result is only a proposal, which the caller is to read again: a file's dialect and settings may give the new text another meaning.
type Rewrite struct {
	// Old is the object of the files, and New is nil if its statements are to go.
	Old, New *Object
	// Whole replaces the statements. Without it, only the clauses, columns and properties that differ are changed.
	Whole bool
	// Partitions has the listed partitions rewritten too, and New's repair added.
	Partitions bool
	// Wording has the placeholders to use besides those that the statements have.
	Wording Wording
}

// A FileChange is the text of a file before and after.
type FileChange struct {
	Path, Before, After string
}

// An edit replaces a part of a source's text.
type edit struct {
	start, end int
	text       string
}

// Rewritten returns the files that the rewrites change, in the order in which they are read. All else in them stays byte for byte.
// A file that is left without a statement or a comment of its own is empty.
func (ds *Declarations) Rewritten(rewrites []Rewrite) (changes []FileChange, _ error) {
	edits := map[*source][]edit{}
	for _, r := range rewrites {
		edits[r.Old.at.source] = append(edits[r.Old.at.source], ds.editsOf(r)...)
	}
	for _, file := range ds.History.sources {
		if len(edits[file]) == 0 {
			continue
		}
		after, err := file.edited(edits[file])
		if err != nil {
			return nil, err
		}
		if slices.Contains([]string{"", hiveHeading, sparkHeading, trinoHeading}, strings.TrimFunc(after, isBlank)) {
			after = ""
		}
		if after != file.asWritten {
			changes = append(changes, FileChange{file.path, file.asWritten, after})
		}
	}
	return changes, nil
}

// edited carries edits over to the file as it was written, with its byte order mark and its line ends.
func (s *source) edited(edits []edit) (string, error) {
	slices.SortStableFunc(edits, func(a, b edit) int { return cmp.Compare(a.start, b.start) })
	raw := s.asWritten
	offset, rawOffset := 0, len(raw)-len(strings.TrimPrefix(raw, "\ufeff"))
	seek := func(to int) int {
		for ; offset < to && rawOffset < len(raw); offset, rawOffset = offset+1, rawOffset+1 {
			if strings.HasPrefix(raw[rawOffset:], "\r\n") {
				rawOffset++
			}
		}
		return rawOffset
	}
	spans := make([]labelledSpan, len(edits))
	for i, e := range edits {
		e.start = max(e.start, offset) // Two statements that go may both take the space between them.
		start, end := seek(e.start), seek(e.end)
		if lineEnds.Replace(raw[start:end]) != s.text[e.start:e.end] {
			return "", fmt.Errorf("the statement at %s stands in a console's frame or a notebook's cell", place{s, e.start}.position())
		}
		spans[i] = labelledSpan{start, end, strings.ReplaceAll(e.text, "\n", lineEndOf(raw[start:], raw))}
	}
	return spliced(raw, spans), nil
}

func (ds *Declarations) editsOf(r Rewrite) (edits []edit) {
	byRole := map[role][]written{}
	for _, w := range ds.statementsOf(r.Old) {
		byRole[w.role] = append(byRole[w.role], w)
	}
	create, settings, listings := byRole[aCreation][0], byRole[aSetting], byRole[aListing]
	if r.New == nil {
		return each(ds.statementsOf(r.Old), written.removal)
	}
	if r.Whole && r.New.Kind == Table && len(r.Old.backfills) > 0 {
		r.New = r.New.ForSpark(r.Old.backfills)
	}
	wording := ds.WordingOf(r.Old, r.Wording)
	before, after := wording.definition(r.Old), wording.definition(r.New)
	// put has new statements take the place of the first of some old ones, or else follow the last one that stays.
	last := create
	// The comments within the old ones stay.
	put := func(old []written, statements []string) {
		switch text := strings.Join(statements, ";\n"); {
		case text != "" && len(old) > 0:
			edits, last, old = append(edits, edit{old[0].at.offset, old[0].end, old[0].comments() + text}), old[0], old[1:]
		case text != "":
			edits = append(edits, edit{last.end, last.end, ";\n" + text})
		}
		for _, w := range old {
			removal := w.removal()
			removal.text = w.comments()
			edits = append(edits, removal)
		}
	}
	if r.Whole {
		edits = append(edits, edit{create.at.offset, create.end, replacedWhole(create, r, after[0])})
	} else if text := patched(create, r.Old, before[0], after[0]); text != create.text() {
		edits = append(edits, edit{create.at.offset, create.end, text})
	}
	if r.Whole || !slices.Equal(before[1:], after[1:]) {
		put(settings, after[1:])
	} else if len(settings) > 0 {
		last = settings[len(settings)-1]
	}
	if r.Partitions {
		statements := r.New.renderPartitions(false)
		if r.New.writesRepair {
			statements = append(statements, r.New.renderRepair())
		}
		put(listings, each(statements, func(statement string) string { return wording.reword(r.New, statement) }))
	}
	return edits
}

// WordingOf returns that of an object's statements: their own placeholders before some others, and no database if they name none.
func (ds *Declarations) WordingOf(o *Object, others Wording) Wording {
	var substitutes []substitute
	database, known := "", phrasing{}
	for _, w := range ds.statementsOf(o) {
		substitutes = append(substitutes, w.substitutes...)
		known.learn(w)
		if w.role != aCreation || o.Kind == Database {
			continue
		}
		if start, end := nameOf(w.filledText(), w.trino); !strings.Contains(w.filledText()[start:end], ".") {
			database = DatabaseOf(o.ID())
		}
	}
	wording := wordingOf(append(substitutes, others.substitutes...))
	wording.database, wording.phrasing = database, known
	return wording
}

// Placeholders counts how often each one stands in the statements that describe an object.
func (ds *Declarations) Placeholders(o *Object) map[string]int {
	counts := map[string]int{}
	for _, w := range ds.statementsOf(o) {
		for _, s := range w.substitutes {
			if w.role == aCreation || counts[s.placeholder] == 0 { // Other statements repeat the object's name, and may be merged.
				counts[s.placeholder]++
			}
		}
	}
	return counts
}

// definition returns an object's CREATE, and then the statements that complete it, other than for partitions.
func (w Wording) definition(o *Object) (statements []string) {
	o = new(*o)
	o.Partitions, o.writesRepair = nil, false
	text := w.Script(o)
	tokens := tokensOf(text, o.isTrinoView())
	start := tokens[0].start // That is past any line which names the dialect.
	for _, t := range tokens {
		if t.is(";") {
			statements, start = append(statements, strings.TrimSpace(text[start:t.start])), t.end()
		}
	}
	return statements
}

// replacedWhole returns a new CREATE with the beginning of the old one, such as IF NOT EXISTS, and with its comments above it.
func replacedWhole(old written, r Rewrite, create string) string {
	text := old.text()
	switch {
	case r.New.isTrinoView() && old.dialect() != TrinoDialect:
		create = trinoHeading + "\n" + create
	case r.Old.Kind == r.New.Kind && old.trino == r.New.isTrinoView():
		_, oldName := nameOf(text, old.trino)
		_, newName := nameOf(create, old.trino)
		create = text[:oldName] + create[newName:]
		text = text[oldName:]
	}
	return commentsIn(text, old.trino, r.Old.Kind == View) + create
}

func (w written) comments() string { return commentsIn(w.text(), w.trino, false) }

func (w written) dialect() Dialect { return w.at.source.dialect }

// commentsIn returns the comments of some SQL that is about to be replaced, each on a line. In a view, one that notes a column's type is none.
func commentsIn(text string, trino, isView bool) string {
	var comments strings.Builder
	list := outlineOf(text, trino, isView).find(columnsClause)
	for start := 0; start < len(text); {
		kind, length := nextRegion(text[start:], trino)
		comment := text[start : start+length]
		isTypeNote := isView && list != nil && start < list.end && typeNotePattern.MatchString(comment)
		if start += length; kind == commentRegion && !isTypeNote {
			comments.WriteString(comment + "\n")
		}
	}
	return comments.String()
}

// removal takes a statement out with its semicolon and, if nothing else is on them, with its lines.
func (w written) removal() edit {
	text, end := w.at.source.text, w.end
	if rest := strings.TrimLeft(text[end:], " \t\n"); strings.HasPrefix(rest, ";") {
		end = len(text) - len(rest) + len(";")
	}
	start, end := withBlanksAround(text, w.at.offset, end)
	return edit{start: start, end: end}
}

// withBlanksAround widens a part of a text that is to go: to whole lines if nothing else is on them, and else by the spaces after it.
func withBlanksAround(text string, start, end int) (from, to int) {
	from, to = len(strings.TrimRight(text[:start], " \t")), len(text)-len(strings.TrimLeft(text[end:], " \t"))
	if (from == 0 || text[from-1] == '\n') && (to == len(text) || text[to] == '\n') {
		return from, min(to+1, len(text))
	}
	return start, to
}

// hiveHeading names the dialect of a script that is no view of Trino's.
const hiveHeading = "-- dialect: hive"

// NewFile returns the file for an object that the declarations lack. It has the line ends of their first file, and
// names its dialect if they are read in another.
func (ds *Declarations) NewFile(o *Object, wording Wording, others Dialect) string {
	text := wording.Script(o)
	if others != HiveDialect && !o.isTrinoView() && !o.writesForSpark {
		text = hiveHeading + "\n" + text
	}
	return strings.ReplaceAll(text, "\n", lineEndOf(ds.History.sources[0].asWritten))
}

// lineEndOf returns the first line end in some texts.
func lineEndOf(texts ...string) string {
	for _, text := range texts {
		if at := strings.IndexAny(text, "\r\n"); at >= 0 && strings.HasPrefix(text[at:], "\r\n") {
			return "\r\n"
		} else if at >= 0 {
			return text[at : at+1]
		}
	}
	return "\n"
}
