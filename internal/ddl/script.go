package ddl

import (
	"regexp"
	"slices"
)

// A script reads one file's statements into the declarations.
type script struct {
	*scanner
	*folding
	session
	current
	variables variables
	temporary temporaries
	defines   bool
	dataWork  []dataWork
}

// A session is what earlier statements of a file mean for the next.
type session struct {
	// catalog is empty until a USE names one.
	catalog, database string
	unfollowed        []unfollowed
	formats           formatSettings
}

// current is what is known of the statement that is being read.
type current struct {
	start, end int // in the scanner's text
	missing    []unfilled
	creates    string  // the id of the object that it creates
	target     *Object // the object that it creates or alters
	// abandoned marks a statement that is not read to its end, though nothing is wrong with it.
	abandoned bool
	// ofPartitions marks an ALTER that changes only those.
	ofPartitions bool
	// registers marks a CALL of register_table, whose strings are names and locations.
	registers bool
	// syncs is the id of the table whose partitions it syncs.
	syncs string
	// lastTry marks a postponed statement that must wait no longer.
	lastTry bool
}

func (s *script) readAll(ends []int) {
	start, closed := 0, true
	for _, end := range ends {
		s.scanner = &scanner{excerpt: excerpt{text: s.source.text[:end], source: s.source}, pos: start}
		for s.skipChatter(); s.peek().kind != endOfText && !s.stopped; s.skipChatter() {
			s.RunsOtherwise = s.RunsOtherwise || !closed && s.sees("DROP", "USE")
			closed = s.sees(";")
			s.readNext()
		}
		if s.err != nil {
			s.report(s.err.at.finding("%s", s.err.message))
		}
		start = end
	}
	s.reportDataWork()
}

func (s *script) readNext() {
	switch {
	case s.accept(";"):
	case s.seesTable():
		s.statement()
	case s.sees("SET"):
		s.set()
	case s.sees("RESET", "UNSET"):
		s.reset()
	case s.sees("#"): // a comment to Beeline
		s.readUntil("\n")
	case s.sees(exits...):
		s.exit()
	case s.sees(commands...):
		s.command()
	case !s.skipsStatement():
		s.statement()
	}
}

// atStatementEnd lets the semicolon be left out before CREATE, as SHOW CREATE TABLE leaves it out.
func (s *scanner) atStatementEnd() bool {
	start := s.peek().start
	s.skipChatter()
	return s.pos != start || s.peek().kind == endOfText || s.sees(";", "CREATE", "SHOW CREATE")
}

func (s *scanner) endStatement() {
	if !s.atStatementEnd() {
		s.expected(`";"`)
	}
}

// statement reads one that may define something, with a scanner of its own, so that an error in it
// leaves the rest of the file readable.
func (s *script) statement() {
	file, start := s.scanner, s.peek().start
	end, trino := extent(s.text, start, s.beginsInTrino(start))
	s.defines = true
	s.formats = formatSettingsIn(s.variables)

	filled, missing := s.fill(start, end, trino)
	s.scanner, s.current = filled, current{start: start, end: end, missing: missing}
	if filled.pos == 0 && filled.text != file.text {
		s.start, s.end = 0, len(filled.text)
	}
	if s.run() {
		end = max(start+1, filled.place(filled.pos).offset)
	}
	s.checkSettings()
	s.scanner, file.pos = file, end
}

// run carries out the current statement, and reports whether it was read to its end.
func (s *script) run() bool {
	moments := len(s.History.moments)
	s.dispatch()
	s.noteWritten(moments)
	s.checkLimits()
	s.noteAmendment()
	s.noteCreation()
	s.noteTargets()
	s.noteVariables()
	if s.abandoned && s.err == nil {
		return false
	}
	faults := s.unfilledFaults(s.missing)
	switch {
	case s.err != nil && s.err.unsupported:
		faults = []fault{*s.err}
	case slices.ContainsFunc(s.missing, func(u unfilled) bool { return !u.inString }): // Any other error follows from that.
	case s.err != nil && !slices.ContainsFunc(faults, func(f fault) bool { return f.at == s.err.at }):
		faults = append(append(faults, s.noted...), *s.err)
	default:
		faults = append(faults, s.noted...)
	}
	for _, f := range faults {
		s.reportFault(f)
	}
	return s.err == nil
}

func (s *script) reportFault(f fault) {
	if f.unsupported {
		s.needsEngine(f.at, f.message)
	} else {
		found := f.at.finding("%s", f.message)
		found.HoldsForAnyValues = f.isLocal && !s.hasFreeValue
		s.report(found)
	}
	switch skipped := f.unsupported && s.options.SkipUnsupported; {
	case skipped:
		s.skipCreation()
	case s.creates != "":
		s.unread[s.creates] = true
	case s.target != nil:
		s.unread[s.target.ID()] = true
	}
}

// skipCreation keeps the object that a skipped statement would create from being dropped.
func (s *script) skipCreation() {
	if s.creates != "" && s.byID[s.creates] == nil {
		s.skipped[s.creates] = true
	}
}

func (s *script) dispatch() {
	if dealtWith := s.syncStatement() || s.registerStatement() || s.refusesStatement(); dealtWith {
		return
	}
	switch {
	case s.accept("CREATE WIDGET"):
		s.createWidget()
	case s.accept("CREATE"):
		s.create()
	case s.accept("USE"):
		s.use()
	case s.acceptAny("ALTER DATABASE", "ALTER SCHEMA", "ALTER NAMESPACE"):
		s.alterDatabase()
	case s.acceptAny("ALTER TABLE", "ALTER VIEW"):
		s.alter()
	case s.accept("COMMENT ON"):
		s.commentOn()
	case s.accept("DROP"):
		s.drop()
	default:
		s.expected("a statement such as CREATE EXTERNAL TABLE")
	}
}

func (s *script) statementMatches(pattern *regexp.Regexp) bool {
	return pattern.MatchString(s.text[s.start:s.end])
}
