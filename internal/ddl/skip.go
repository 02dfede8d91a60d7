package ddl

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"terraform-provider-metastore/internal/checks"
	"terraform-provider-metastore/internal/problem"
	"terraform-provider-metastore/internal/remedy"
)

// These are the statements of Hive, Spark and Trino that are not carried out. Each either has no effect in an
// engine, or is reported. One that is listed nowhere is an error of syntax.

var (
	// harmlessStatements change neither the catalog nor a row. The INSERT of a WITH or a FROM counts as a statement of its own.
	harmlessStatements = []string{
		"SHOW", "DESCRIBE", "DESC", "SELECT", "WITH", "FROM", "VALUES", "(", "REPL STATUS",
		"REFRESH", "CACHE", "UNCACHE", "CLEAR CACHE", "INVALIDATE METADATA", "RELOAD", "LOCK", "UNLOCK",
		"START TRANSACTION", "BEGIN TRANSACTION", "BEGIN WORK", "BEGIN ;", "COMMIT", "DEALLOCATE", "DECLARE", "REMOVE WIDGET",
		"CREATE TEMPORARY FUNCTION", "CREATE OR REPLACE TEMPORARY FUNCTION", "CREATE TEMPORARY MACRO", "COMPILE",
		"DROP TEMPORARY FUNCTION", "DROP TEMPORARY MACRO", "DROP TEMPORARY VARIABLE", "DROP MACRO",
	}
	// dataStatements work on rows, files or statistics.
	dataStatements = []string{
		"INSERT", "UPDATE", "DELETE", "MERGE", "UPSERT", "LOAD", "COPY INTO", "TRUNCATE", "RESTORE", "REFRESH MATERIALIZED VIEW",
		"EXPORT", "UNLOAD", "REPL DUMP", "OPTIMIZE", "VACUUM", "REORG", "ABORT",
		"ANALYZE", "COMPUTE", "DROP STATS", "DROP INCREMENTAL STATS",
	}
	// dropsOfNoTable leave a list of tables as it is.
	dropsOfNoTable = []string{"DROP VIEW", "DROP FUNCTION", "DROP INDEX", "DROP MATERIALIZED VIEW"}
	// cutOffClauses would be taken for a query.
	cutOffClauses = []string{"WITH SERDEPROPERTIES", "WITH DBPROPERTIES", "WITH PROPERTIES", "WITH ("}

	// refusedCreations are followed by the name of a table, which is then never dropped.
	refusedCreations = []refusal{
		{"CREATE MATERIALIZED VIEW", materializedAdvice},
		{"CREATE OR REPLACE MATERIALIZED VIEW", materializedAdvice},
		{"CREATE TRANSACTIONAL TABLE", transactionalAdvice},
		{"REPLACE TABLE", "REPLACE TABLE needs an engine; write CREATE OR REPLACE TABLE"},
		{"IMPORT TABLE", importAdvice},
		{"IMPORT EXTERNAL TABLE", importAdvice},
	}
	refusedStatements = slices.Concat(
		refusalsOf(materializedAdvice, "ALTER MATERIALIZED VIEW", "DROP MATERIALIZED VIEW"),
		refusalsOf("an index needs an engine to build it, and Hive 3 has none; remove the statement", "CREATE INDEX", "ALTER INDEX", "DROP INDEX"),
		refusalsOf("roles and privileges are not managed here; run the statement in an engine", "CREATE ROLE", "DROP ROLE", "GRANT", "REVOKE", "DENY"),
		refusalsOf(importAdvice, "IMPORT", "REPL LOAD"),
		refusalsOf("only an engine can convert a table; do it there", "CONVERT TO"),
		refusalsOf("a procedure needs an engine to run it; call it there", "CALL"),
		refusalsOf("EXECUTE is not followed; write out the statement that it runs", "EXECUTE"),
		refusalsOf("SOURCE is not followed; list that file among the paths", "SOURCE"),
		refusalsOf("an engine's catalogs, connectors, schedules and resource plans are not managed here; run the statement there",
			"CREATE CATALOG", "ALTER CATALOG", "DROP CATALOG", "CREATE CONNECTOR", "ALTER CONNECTOR", "DROP CONNECTOR", "CREATE REMOTE",
			"CREATE SCHEDULED", "ALTER SCHEDULED", "DROP SCHEDULED", "CREATE RESOURCE", "ALTER RESOURCE", "DROP RESOURCE", "KILL QUERY"),
		refusalsOf("branches and tags are not managed here; run the statement in an engine",
			"CREATE BRANCH", "CREATE OR REPLACE BRANCH", "ALTER BRANCH", "DROP BRANCH"),
	)
)

const (
	materializedAdvice  = "a materialized view needs an engine to fill it; manage it there"
	transactionalAdvice = "an external table cannot be transactional; create it in Hive, or make it an ordinary table"
	importAdvice        = "an import needs an engine to copy the files; run it there"
)

// A refusal is valid SQL that only an engine can carry out.
type refusal struct {
	phrase, advice string
}

func refusalsOf(advice string, phrases ...string) (refusals []refusal) {
	for _, phrase := range phrases {
		refusals = append(refusals, refusal{phrase, advice})
	}
	return refusals
}

func (s *scanner) refuses(refusals []refusal) bool {
	for _, r := range refusals {
		if s.sees(r.phrase) {
			s.unsupported(s.here(), "%s", r.advice)
			return true
		}
	}
	return false
}

// refusesStatement reports whether the current statement is one that is refused as a whole.
func (s *script) refusesStatement() bool {
	if s.seesTable() {
		return false
	}
	at := s.here()
	for _, r := range refusedCreations {
		if s.accept(r.phrase) {
			s.accept("IF NOT EXISTS")
			if name := s.tableName(); s.err == nil {
				s.creates = name.id()
			}
			s.err = nil // The refusal says more than a fault in the name.
			s.unsupported(at, "%s", r.advice)
			return true
		}
	}
	switch {
	case s.sees(cutOffClauses...):
		s.fail("a semicolon cuts this clause off from its table; remove the semicolon")
	case s.sees("ROLLBACK"):
		s.fail("a metastore cannot roll back; remove ROLLBACK, and the statements that it is to undo")
	case s.sees("BEGIN"):
		s.fail("a block of a script is not supported, since it may or may not run its statements; write them out one by one")
	default:
		return s.refuses(refusedStatements)
	}
	return true
}

// seesTable spares the most common statement the search through the lists.
func (s *scanner) seesTable() bool { return s.sees("CREATE EXTERNAL", "CREATE TABLE") }

// skipsStatement passes over a statement that declares nothing, and reports whether there was one.
func (s *script) skipsStatement() bool {
	at := s.here()
	switch {
	case s.sees(cutOffClauses...):
		return false
	case s.accept("EXPLAIN"):
		s.skipExplained(at)
	case s.accept("PREPARE"):
		s.next()
		s.accept("FROM")
		s.skipInnerStatement()
	case s.seesData(dataStatements):
		s.skipStatement()
	case s.sees(harmlessStatements...), s.tablesOnly && s.sees(dropsOfNoTable...):
		s.skipStatement()
	default:
		return false
	}
	return true
}

var explainOptions = strings.Fields(`EXTENDED FORMATTED VERBOSE LOGICAL CODEGEN COST JOINCOST CBO AST DDL DEPENDENCY AUTHORIZATION LOCKS
	REOPTIMIZATION REWRITE DEBUG VECTORIZATION ONLY SUMMARY OPERATOR EXPRESSION DETAIL`)

func (s *script) skipExplained(at place) {
	runs := !s.sees("ANALYZE TABLE", "ANALYZE TABLES") && s.accept("ANALYZE")
	for s.acceptAny(explainOptions...) {
		continue
	}
	if s.sees("( TYPE", "( FORMAT") {
		for s.peek().kind != endOfText && !s.next().is(")") {
			continue
		}
	}
	if !runs {
		s.skipInnerStatement()
		return
	}
	if !s.sees(harmlessStatements...) {
		s.noteDataStatement(at, "EXPLAIN ANALYZE")
	}
	s.skipStatement()
}

// skipInnerStatement passes over a statement that is only explained or prepared, with the INSERTs that belong to it.
func (s *script) skipInnerStatement() {
	leads := s.sees("WITH", "FROM")
	s.skipStatement()
	for leads && s.sees("INSERT") {
		s.skipStatement()
	}
}

func (s *script) skipStatement() {
	start := s.peek().start
	end, trino := extent(s.text, start, s.beginsInTrino(start))
	if end == len(s.text) { // A quote that is never closed would hide all that follows.
		rest := &scanner{excerpt: s.excerpt, pos: start, trino: trino}
		for rest.peek().kind != endOfText {
			rest.next()
		}
		s.err = cmp.Or(s.err, rest.err)
	}
	s.pos = end
}

// A dataWork is all of a file's statements of one kind that work on data. They are one finding, since a file may have thousands.
type dataWork struct {
	phrase string
	first  place
	count  int
}

// seesData notes work on data if one of the phrases comes next.
func (s *script) seesData(phrases []string) bool {
	if !s.sees(phrases...) {
		return false
	}
	s.noteDataStatement(s.here(), phrases[slices.IndexFunc(phrases, func(phrase string) bool { return s.sees(phrase) })])
	return true
}

// noteDataStatement says nothing where only tables are wanted, which stay as they are.
func (s *script) noteDataStatement(at place, phrase string) {
	if s.tablesOnly {
		return
	}
	i := slices.IndexFunc(s.dataWork, func(w dataWork) bool { return w.phrase == phrase })
	if i < 0 {
		i, s.dataWork = len(s.dataWork), append(s.dataWork, dataWork{phrase: phrase, first: at})
	}
	s.dataWork[i].count++
}

func (s *script) reportDataWork() {
	for _, work := range s.dataWork {
		others := ""
		if work.count > 1 {
			others = fmt.Sprintf(" (the first of %d in this file)", work.count)
		}
		s.passOver(work.first, checks.DataStatement.Errorf(new(problem.List), nil, "Statements on data are not run",
			"%s works on rows, files or statistics, which only an engine can do; run it there%s", work.phrase, others))
	}
}

// passOver reports something that an engine would carry out, and that is left out here.
func (f *folding) passOver(at place, found *problem.Problem) {
	if found.Warning = f.options.SkipUnsupported; !found.Warning {
		found.Offer(remedy.SkipUnsupported)
	}
	f.report(at.locate(found))
}

func (f *folding) needsEngine(at place, advice string) {
	summary := "Statements that need an engine"
	if f.options.SkipUnsupported {
		summary = "Skipped statements"
	}
	f.passOver(at, checks.NeedsEngine.Errorf(new(problem.List), nil, summary, "%s", advice))
}
