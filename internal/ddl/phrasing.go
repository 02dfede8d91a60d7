package ddl

import "strings"

// A phrasing has how a person wrote the names and the strings of some statements. New text that says the same in the same role is
// written that way again. So a placeholder stays wherever it stood, also within a word, and text that had none gets none.
type phrasing map[phrase]string

// A phrase is what a token means once its variables are filled in, and its role in its statement.
type phrase struct {
	role, meaning string
	isString      bool
}

// tableRole is that of a table's name, whatever comes before it.
const tableRole = "the table"

func meaningOf(t token, trino bool) string {
	switch {
	case t.kind != stringLiteral:
		return t.name()
	case trino:
		return strings.ReplaceAll(t.text[1:len(t.text)-1], "''", "'")
	}
	return unquoteString(t.text)
}

// phraseAt goes by a token's neighbour: the name that it qualifies, the key whose value it is, or else what precedes it.
func phraseAt(tokens []token, i int, trino bool) phrase {
	p := phrase{meaning: meaningOf(tokens[i], trino), isString: tokens[i].kind == stringLiteral}
	switch {
	case i+2 < len(tokens) && tokens[i+1].is("."):
		p.role = "." + tokens[i+2].name()
	case i > 1 && tokens[i-1].is("="):
		p.role = meaningOf(tokens[i-2], trino) + "="
	case i > 0 && !tokens[i-1].is("(") && !tokens[i-1].is(","):
		p.role = meaningOf(tokens[i-1], trino)
	}
	return p
}

// learn adds the tokens of a statement. One without a placeholder is noted as "". It wins over another for the same phrase,
// since the user is told of a placeholder that is lost, and would not be of one that spreads.
func (known phrasing) learn(w written) {
	tokens := tokensOf(w.filledText(), w.trino)
	for i, t := range tokens {
		p, text := phraseAt(tokens, i, w.trino), w.withPlaceholders(t)
		if _, seen := known[p]; !seen || text == "" {
			known[p] = text
		}
		if text != "" && t.isName() && !strings.HasPrefix(p.role, ".") {
			known[phrase{role: tableRole, meaning: p.meaning}] = text
		}
	}
}

// withPlaceholders returns a token of the filled text as the file has it. That is "" if it holds no variable's value, or only a part of one.
func (w written) withPlaceholders(t token) string {
	start, end := w.filledStart+t.start, w.filledStart+t.end()
	from, holdsAny := w.filled.place(start).offset, false
	for _, f := range w.filled.fillings {
		if start <= f.start && f.end <= end {
			if holdsAny = true; f.end == start { // The value is empty.
				from -= f.replaced
			}
		} else if f.start < end && start < f.end {
			return ""
		}
	}
	if !holdsAny {
		return ""
	}
	return w.at.source.text[from:w.filled.place(end).offset]
}
