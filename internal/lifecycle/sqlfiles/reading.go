package sqlfiles

import (
	"context"
	"encoding/json"
	"slices"

	"terraform-provider-metastore/internal/ddl"
	"terraform-provider-metastore/internal/lifecycle"
	"terraform-provider-metastore/internal/problem"
	"terraform-provider-metastore/internal/sqlfolder"
	"terraform-provider-metastore/internal/writer"
)

// A refresh reads the files too, by the arguments in the state. Terraform keeps nothing of an empty plan but its refresh,
// so only that can note that a statement has moved to another file, or that a table is now synced.

// A reading is the outcome of reading the files once.
type reading struct {
	subject  readingSubject
	sql      *ddl.Declarations
	findings ddl.Findings
	err      error
}

// A readingSubject is all that a reading rests on, but for the engines, which are the same throughout a session.
type readingSubject string

func subjectOf(paths []string, options ddl.Options) readingSubject {
	text, _ := json.Marshal([]any{paths, options}) // They hold only text, numbers and flags.
	return readingSubject(text)
}

// readFolder takes the reading that the refresh has made, if that had the same arguments.
func (d *draft) readFolder(paths []string, options ddl.Options) (*ddl.Declarations, ddl.Findings, error) {
	subject := subjectOf(paths, options)
	var kept bool
	if d.reading, kept = lifecycle.TakeFromRefresh[reading](d.Session, subject); !kept {
		d.reading.subject = subject
		d.reading.sql, d.reading.findings, d.reading.err = sqlfolder.Read(paths, options)
	}
	return d.reading.sql, d.reading.findings, d.reading.err
}

// refreshByFiles ends a refresh that has found these members. What is wrong with the files is for the plan to report:
// its arguments may differ, and a resource that is destroyed needs no files.
func (r resource) refreshByFiles(ctx context.Context, c lifecycle.Connection, prior record, found members, stored storedTables) (*record, problem.List) {
	d := r.newDraft(prior.Value, found, func() *writer.Writer { return nil }, newReporter(prior.Value))
	if readable := d.read(); !readable || d.report.hasError() {
		d.sql = nil
	}
	lifecycle.KeepForPlan(d.Session, d.reading.subject, d.reading)
	declared := d.declarationsOfMembers(ctx)
	d.report = new(reporter)
	drift := d.refreshSyncs(ctx, c, declared, stored)
	if d.report.hasError() {
		return &prior, d.report.problems()
	}
	d.noteClearedWays()
	refreshed := d.held.record(prior.Value, c.Catalog)
	refreshed.Value.Drift, refreshed.Memory.Folders = drift, d.foldersOf(d.held, prior.Memory.Folders)
	refreshed.Memory.OutsideChanges = d.unacceptedChanges(prior.Memory.OutsideChanges)
	return &refreshed, d.report.problems()
}

// noteClearedWays keeps a DROP that stands before a member's CREATE from asking for its drop, should the CREATE go missing.
func (d *draft) noteClearedWays() {
	if d.sql == nil {
		return
	}
	for id, m := range d.held {
		if !m.WayCleared && d.sql.History.HasIdleDrop(id) && d.sql.Object(id) != nil {
			d.held[id] = m.withOwnNotes()
			d.held[id].WayCleared = true
		}
	}
}

// declarationsOfMembers returns the way to what the files make of a member, which is nil if they do not say.
// It goes by ids, unless a synced table may be about to be renamed: pairing takes time, and the plan does it again.
func (d *draft) declarationsOfMembers(ctx context.Context) func(*member) *ddl.Object {
	if d.sql == nil {
		return func(*member) *ddl.Object { return nil }
	}
	mayBeRenamed := func(o *ddl.Object) bool {
		return d.syncOf(o).IsOn() && slices.ContainsFunc(o.Life().Names(), func(id string) bool { return id != o.ID() && d.held[id] != nil })
	}
	if !slices.ContainsFunc(d.sql.Objects, mayBeRenamed) || !d.pair(ctx) {
		return func(m *member) *ddl.Object { return d.sql.Object(m.id) }
	}
	declared := map[*member]*ddl.Object{}
	for _, step := range d.steps {
		if step.held != nil {
			declared[step.held] = step.declared
		}
	}
	return func(m *member) *ddl.Object { return declared[m] }
}
