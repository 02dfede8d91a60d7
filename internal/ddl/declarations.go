// Package ddl reads SQL scripts into the databases, tables, views and functions that they leave
// behind, and writes those as SQL. Where Hive and Spark disagree, it follows Hive. It does no I/O.
package ddl

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/checks"
	"terraform-provider-metastore/internal/engines"
	"terraform-provider-metastore/internal/problem"
)

// Limits on all the files together.
const (
	MaxTotalBytes = 256 << 20
	MaxObjects    = 100_000
	maxErrors     = 1000
)

// File is a script.
type File struct {
	Path, Text string
	// Series names the files whose order is meant, such as numbered migrations. One of them never waits for a later one.
	Series string
	// KeepsSettings marks a file whose SETs hold in all later ones.
	KeepsSettings bool
}

// Options say how scripts are read.
type Options struct {
	// Variables fill ${name}, ${hivevar:name}, ${hiveconf:name} and ${var:name}. A key that is no plain name is replaced as it stands.
	Variables map[string]string
	// FileVariables win over those in single files, by their paths.
	FileVariables map[string]map[string]string
	// Database is that of unqualified names where no USE applies. Empty means "default".
	Database string
	// Dialect is that of the files which have no line such as "-- dialect: trino".
	Dialect Dialect
	// TrinoCatalogs are Trino's names for the metastore, in lower case. The first completes the names of tables in its views.
	TrinoCatalogs []string
	// Engines choose between Trino's rules and Athena's.
	Engines engines.Listed
	// SkipUnsupported makes a warning of each statement that needs an engine.
	SkipUnsupported bool
	// DeferTableChecks leaves [catalog.Table.Validate] to the caller, who may then spare the tables that
	// have not changed. It is about half of the work on many tables.
	DeferTableChecks bool
	// NotesStatements is needed for [Declarations.Rewritten] and its like.
	NotesStatements bool
}

// Declarations are what some scripts leave in an empty metastore.
type Declarations struct {
	// Objects are in an order in which they can be created, whatever their order in the files.
	Objects []*Object
	// Skipped are the ids of the objects whose CREATE needs an engine. They are not to be dropped.
	Skipped []string
	// Dropped says, by id, where a DROP removed an object that the files do not create again.
	Dropped map[string]Position
	// Idle are the paths of the files that create, alter, drop and set nothing.
	Idle []string
	// RunsOtherwise is set if the files do not run simply as they stand: their migration tool skips some SQL, such as a rollback,
	// or runs them in another order than that of their names, or no semicolon comes before a DROP or a USE.
	RunsOtherwise bool
	// History has the tables and views that are dropped too.
	History History

	byID    map[string]*Object
	engines engines.Listed
	// filled has the statements with variables, by the id of their object.
	filled map[string][]filledStatement
	// written has, by id, the statements that [Options.NotesStatements] asks for.
	written map[string][]written
	// unread holds the ids of objects whose statements had errors, so that nothing else is blamed.
	unread map[string]bool
	// strangers are for [Declarations.Strangers], and purges for [Declarations.Purge].
	strangers, purges map[string]place
	// targets are for [Declarations.Targets].
	targets map[string]place
	// outside is what [Declarations.ResolveViews] was given.
	outside Tables
	// stopped is for [Declarations.Stopped].
	stopped bool
	load    load
}

// Object returns the object with this id, or nil.
func (ds *Declarations) Object(id string) *Object { return ds.byID[id] }

// Read runs scripts, in order, against an empty metastore. Each starts in the options' database and
// with Hive's default settings. The declarations are incomplete if a finding is an error.
func Read(files []File, options Options) (*Declarations, Findings) {
	f := newFolding(options)
	f.mayReadAgain = true
	f.readAll(files)
	if first := f.survey; first.misordered && !f.stopped {
		f = newFolding(options)
		f.firstCreations = first.creations
		f.readAll(first.reorder(files))
	}
	f.order()
	return f.Declarations, f.findings.sorted()
}

// A folding makes Declarations of statements, one at a time.
type folding struct {
	*Declarations
	options Options
	// tablesOnly refuses what a list of tables cannot hold.
	tablesOnly bool
	// typedViews marks the reading of a canonical statement, whose view has every type in a comment.
	typedViews bool

	survey survey
	// mayReadAgain marks the first of two readings. The second has the first's creations.
	mayReadAgain   bool
	firstCreations map[string][]place

	findings    Findings
	errors      int
	created     int
	filledBytes int
	skipped     map[string]bool
	postponed   []postponed
	awaited     map[string]bool   // the tables whose CREATE is postponed
	types       map[string]string // canonical types by their text, since few are distinct
	// registrations has, by id, the calls of register_table whose tables no statement has created so far.
	registrations map[string]*Registration
}

func newFolding(options Options) *folding {
	return &folding{
		Declarations: &Declarations{Dropped: map[string]Position{}, byID: map[string]*Object{}, unread: map[string]bool{}, engines: options.Engines},
		options:      options, skipped: map[string]bool{}, awaited: map[string]bool{}, types: map[string]string{},
		registrations: map[string]*Registration{},
	}
}

func (f *folding) readAll(files []File) {
	f.survey = survey{files: make([]fileSurvey, len(files)), creations: map[string][]place{}}
	shared := variables{defaults: map[string]value{}, earlier: map[string]*value{}}.with(f.options.Variables)
	opening := session{database: strings.ToLower(cmp.Or(f.options.Database, "default"))}
	for i, file := range files {
		source := newSource(file, i)
		source.catalogs = f.options.TrinoCatalogs
		if f.options.NotesStatements {
			source.asWritten = file.Text
		}
		f.History.sources = append(f.History.sources, source)
		if offset := firstNonText(source.text); offset >= 0 {
			f.report(place{source, offset}.finding("the text is not UTF-8, or holds a NUL character; save the file as plain UTF-8"))
			continue
		}
		s := &script{
			scanner: &scanner{excerpt: excerpt{source: source}}, folding: f,
			session: opening, variables: shared.with(f.options.FileVariables[file.Path]),
		}
		s.variables.own = maps.Clone(shared.own)
		ends := s.divide()
		source.unclosed = isUnclosed(source.text)
		f.chooseDialect(source)
		s.readAll(ends)
		if file.KeepsSettings {
			shared.own, opening.unfollowed = s.variables.own, s.unfollowed
		}
		s.variables.handOn()
		if f.stopped {
			clear(f.byID) // Nothing more is to be spent on them.
			return
		}
		if !s.defines {
			f.Idle = append(f.Idle, file.Path)
		}
	}
	f.resume()
	f.declareRegistered()
	f.Objects = slices.SortedFunc(maps.Values(f.byID), func(a, b *Object) int { return a.index - b.index })
	f.Skipped = slices.Sorted(maps.Keys(f.skipped))
	for _, o := range f.Objects {
		delete(f.Dropped, o.ID())
		if !f.stopped && !f.unread[o.ID()] {
			f.report(o.finish(f.options.DeferTableChecks)...)
		}
	}
}

func (f *folding) report(findings ...Finding) {
	for _, finding := range findings {
		if f.stopped {
			return
		}
		if !finding.Warning && finding.Check.Kind == problem.Binding {
			f.errors++
		}
		if f.errors > maxErrors {
			// Under the others' heading, this would be one too many to show.
			finding.Problem = *checks.InvalidSQL.Errorf(new(problem.List), nil, "Too many errors", "there are too many errors to read on from here")
			finding.Object, f.stopped = "", true
		}
		f.findings = append(f.findings, finding)
	}
}

// stop ends all reading, at a limit.
func (f *folding) stop(at place, format string, args ...any) {
	f.report(at.pastLimit(format, args...))
	f.stopped = true
}

// forget takes an object out of the declarations, with all that is known of its id.
func (f *folding) forget(id string, at place) {
	f.noteTarget(id, at)
	if f.byID[id] != nil {
		f.Dropped[id] = at.position()
	}
	f.endLife(f.byID[id], id, at)
	delete(f.byID, id)
	delete(f.skipped, id)
	delete(f.unread, id)
	delete(f.registrations, id)
	if f.awaited[id] {
		delete(f.awaited, id)
		f.postponed = slices.DeleteFunc(f.postponed, func(p postponed) bool { return p.subject == id })
	}
}

// Needs returns the ids of the declared objects that must exist before o is created.
func (ds *Declarations) Needs(o *Object) []string {
	if o.Kind == Database {
		return nil
	}
	ids := []string{DatabaseOf(o.ID())}
	if o.query != nil {
		ids = slices.Concat(ids, o.query.TableIDs(), each(o.query.Functions(), functionID))
	}
	for _, c := range o.Constraints {
		if c.Kind == catalog.ForeignKey && c.Parent != o.ID() {
			ids = append(ids, c.Parent)
		}
	}
	slices.Sort(ids)
	return slices.DeleteFunc(slices.Compact(ids), func(id string) bool { return ds.byID[id] == nil })
}

// Stages groups the objects so that each needs only those of earlier stages, and a stage can be made
// in parallel. The exception is foreign keys that form a circle, so keys are best added last.
func (ds *Declarations) Stages() [][]*Object {
	stages, _ := ds.stages()
	return stages
}

func (ds *Declarations) stages() (stages [][]*Object, circles Findings) {
	const visiting = -1
	depths := make(map[*Object]int, len(ds.Objects))
	var visit func(o *Object) int
	visit = func(o *Object) int {
		if depth, ok := depths[o]; ok {
			return depth
		}
		depths[o] = visiting
		depth := 0
		for _, id := range ds.Needs(o) {
			needed := visit(ds.byID[id])
			if needed == visiting && o.Kind == View {
				circles = append(circles, o.at.finding("%s reads %s, and so reads itself; views cannot form a circle", o.ID(), id))
				ds.unread[o.ID()] = true
			}
			depth = max(depth, needed+1)
		}
		depths[o] = depth
		return depth
	}
	for _, id := range slices.Sorted(maps.Keys(ds.byID)) {
		o := ds.byID[id]
		depth := visit(o)
		for len(stages) <= depth {
			stages = append(stages, nil)
		}
		stages[depth] = append(stages[depth], o)
	}
	return stages, circles
}

func (f *folding) order() {
	stages, circles := f.stages()
	f.Objects = slices.Concat(stages...)
	f.report(circles...)
}
