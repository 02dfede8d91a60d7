package sqlfiles

import (
	"context"
	"errors"
	"io/fs"
	"maps"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/checks"
	"terraform-provider-metastore/internal/ddl"
	"terraform-provider-metastore/internal/engines"
	icetables "terraform-provider-metastore/internal/iceberg/tables"
	"terraform-provider-metastore/internal/lifecycle"
	"terraform-provider-metastore/internal/plan"
	"terraform-provider-metastore/internal/problem"
	"terraform-provider-metastore/internal/storage"
	"terraform-provider-metastore/internal/store"
)

// Import takes database names, joined by commas, in place of one. It knows no file, so its state has all that they could declare.
func (r resource) Import(ctx context.Context, key catalog.Key) (_ *lifecycle.Record[plan.DDL], ps problem.List) {
	var databases []string
	for name := range strings.SplitSeq(key.Database, ",") {
		databases = append(databases, strings.Trim(name, " \t`"))
	}
	if slices.Contains(databases, "") {
		checks.ArgumentValue.Errorf(&ps, nil, "Invalid import id",
			"The id is the names of databases, joined by commas, unlike %q.", key.Database)
		return nil, ps
	}
	contents, ps := takeInventory(ctx, r.Session, inventoryScope{databases: databases})
	if contents == nil {
		return nil, ps
	}
	imported := members{}
	for id, found := range contents.found {
		written := contents.written[id]
		if written != nil {
			found.Value = written
		}
		imported[id] = newMember(found, lifecycle.ObjectNotes{Unexported: written == nil})
		if key := ddl.KeyOf(id); key.Table != "" {
			stored, err := contents.Table(ctx, key.Database, key.Table)
			if ps.Failed("read "+id, err) {
				return nil, ps
			}
			imported[id] = imported[id].seenAs(stored, false)
		}
	}
	return new(imported.record(plan.DDL{}.Reopened(), contents.Catalog)), ps
}

// An inventoryScope says what an inventory is to have.
type inventoryScope struct {
	// databases is empty for all of them. Unless they are nil, covers chooses among those, and wants among all their objects.
	databases []string
	covers    func(database string) bool
	wants     func(catalog.Key) bool
	// needsFiles makes an error of an Iceberg table whose metadata is out of reach. An import does without that table.
	needsFiles bool
	progress   Progress
}

// A Progress is told what a command is doing, by several goroutines at once. It may be nil.
type Progress func(format string, args ...any)

// counter returns a function to call as each of some items is done.
func (p Progress) counter(work string, total int) func() {
	var done atomic.Int64
	return func() {
		if p != nil {
			p("%s: %d of %d", work, done.Add(1), total)
		}
	}
}

// An inventory has, by id, what some databases hold.
type inventory struct {
	lifecycle.Connection
	inventoryScope
	// session reads through the snapshot.
	session  *lifecycle.Session
	snapshot *store.Snapshot
	report   reporter
	engines  engines.Listed

	mu    sync.Mutex
	found map[string]heldObject
	// scripts has the objects as files are to have them, and written as those read back. leftOut says why any other's does not.
	scripts, written map[string]*ddl.Object
	leftOut          map[string]string
	// lacksSecrets marks the objects that are found without their secrets.
	lacksSecrets map[string]bool
}

// takeInventory returns nil with an error.
func takeInventory(ctx context.Context, s *lifecycle.Session, scope inventoryScope) (_ *inventory, ps problem.List) {
	s.OnlyReads()
	snapshot := new(store.Snapshot)
	s = s.Through(snapshot)
	c, ok := s.Connect(ctx, &ps)
	if !ok {
		return nil, ps
	}
	contents := &inventory{
		Connection: c, inventoryScope: scope, session: s, snapshot: snapshot, engines: s.Engines(),
		found: map[string]heldObject{}, leftOut: map[string]string{}, lacksSecrets: map[string]bool{},
	}
	keys, err := contents.list(ctx, scope.databases)
	if scope.wants != nil {
		keys = slices.DeleteFunc(keys, func(key catalog.Key) bool { return !scope.wants(key) })
	}
	if ps.Failed("list the databases' objects", err) || ps.Failed("read the objects", snapshot.Read(ctx, c.Store(), keys)) {
		return nil, ps
	}
	matcher, count := newMatcher(s), scope.progress.counter("Reading objects", len(keys))
	inParallel(ctx, c.Parallelism(), keys, func(key catalog.Key) {
		if !contents.report.hasError() {
			contents.find(ctx, matcher, key)
		}
		count()
	})
	// A view that was typed from a script must be tried again once that script is left out.
	for omitted := -1; omitted < len(contents.leftOut) && !contents.report.hasError(); {
		omitted = len(contents.leftOut)
		contents.readBack(ctx, matcher, storedSources(ctx, s, &contents.report))
	}
	contents.report.failed("read the objects", ctx.Err())
	if contents.report.hasError() {
		return nil, contents.report.problems()
	}
	return contents, contents.report.problems()
}

func (s *inventory) list(ctx context.Context, databases []string) (keys []catalog.Key, _ error) {
	existing, err := s.DatabaseNames(ctx)
	if err != nil {
		return nil, err
	}
	if len(databases) == 0 {
		databases = existing
	}
	for _, name := range databases {
		database := catalog.DatabaseKey(name)
		if !slices.Contains(existing, database.Database) {
			var ps problem.List
			checks.NoSuchDatabase.Errorf(&ps, nil, "No such database",
				"The metastore has no database %q. It has %s.", name, catalog.Sample(existing))
			return nil, ps.Err()
		}
		if s.covers != nil && !s.covers(name) {
			continue
		}
		stored, err := s.Database(ctx, name)
		if err != nil {
			return nil, err
		} else if stored.ReadOnly != "" {
			s.leaveOut(database.Database, "it is "+stored.ReadOnly+", so the database and all its objects belong to another catalog")
			continue
		}
		contents, err := s.Contents(ctx, name)
		if err != nil {
			return nil, err
		}
		keys = append(append(keys, database), slices.DeleteFunc(contents, catalog.Key.IsTrinoRoutine)...)
	}
	return keys, nil
}

func (s *inventory) leaveOut(id, reason string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.leftOut[id] == "" {
		s.leftOut[id], _, _ = strings.Cut(reason, "\n")
	}
}

func (s *inventory) find(ctx context.Context, kinds statementMatcher, key catalog.Key) {
	id, kind, storedQuery := ddl.IDOf(key), ddl.Database, ""
	if key.Function != "" {
		kind = ddl.Function
	} else if key.Table != "" {
		stored, err := s.Table(ctx, key.Database, key.Table)
		if errors.Is(err, store.ErrNotFound) || s.report.failed("read "+id, err) {
			return
		}
		storedQuery = stored.AsDeclared().SQL
		var plain bool
		if kind, plain = kindOfStored(stored); !plain || stored.ReadOnly != "" {
			s.leaveOut(id, whyNoStatement(stored, kind))
			return
		}
	}
	found, ps := kinds[kind].find(ctx, key)
	if kind == ddl.Iceberg && ps.HasError() && (!s.needsFiles || s.isUnreadableAnywhere(ctx, key)) {
		s.leaveOut(id, ps[0].Detail)
		return
	}
	if found != nil && kind == ddl.Table {
		var err error
		found.Value.Constraints, err = statedConstraints(ctx, s.Writer, key, nil)
		ps.Failed("read the constraints of "+id, err)
	}
	if s.report.about(nil, ps) {
		return
	}
	if reason := whyNotExported(found.Value, storedQuery); reason != "" {
		s.leaveOut(id, reason)
		if kind != ddl.View { // A view's query is redacted, so a state may hold it.
			return
		}
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.found[id], s.lacksSecrets[id] = *found, len(ps.Of(checks.SecretsLeftOut)) > 0
}

// whyNoStatement is for a table or view that no statement here can stand for.
func whyNoStatement(stored catalog.StoredTable, kind ddl.Kind) string {
	switch {
	case stored.ReadOnly != "":
		return "it is " + stored.ReadOnly
	case stored.TableFormat() == "Delta":
		return "it is a Delta table, which an engine must register from its log"
	case kind == ddl.Table && stored.TableFormat() == "" && (stored.Type == catalog.ManagedTable || stored.Type == catalog.ExternalTable):
		return "it is transactional, and its files cannot be read without the write ids that only this metastore has"
	}
	return "only its engine can maintain this kind of " + string(kind)
}

// isUnreadableAnywhere tells an Iceberg table that is damaged, or lies on storage that the provider does not support, from one that is out of reach.
func (s *inventory) isUnreadableAnywhere(ctx context.Context, key catalog.Key) bool {
	_, err := s.session.Iceberg(s.Writer).Read(ctx, key)
	lasting := []error{fs.ErrNotExist, icetables.ErrNotMetadata, icetables.ErrTooLarge, storage.ErrUnsupported}
	return !errors.Is(err, storage.ErrNoBucket) && slices.ContainsFunc(lasting, func(cause error) bool { return errors.Is(err, cause) })
}

// storedSources finds what views read.
func storedSources(ctx context.Context, session *lifecycle.Session, report *reporter) ddl.Lookup {
	return func(id string) (ddl.Source, bool) {
		var ps problem.List
		source, presence := session.StoredSource(ctx, ddl.KeyOf(id), &ps)
		report.add(ps)
		return source, presence == lifecycle.Present
	}
}

// resolveAgainst resolves the views of some files as a plan would that has no other resources and changes nothing.
func resolveAgainst(sql *ddl.Declarations, stored ddl.Lookup) ddl.Findings {
	sources := ddl.Tables{}
	for _, id := range sql.Lookups() {
		if source, found := stored(id); found {
			sources[id] = source
		}
	}
	return sql.ResolveViews(sources, stored)
}

// scriptOf returns an object as a file is to have it.
func (s *inventory) scriptOf(o *ddl.Object, sources ddl.Lookup) *ddl.Object {
	if o.Kind != ddl.View {
		return o
	}
	stored, _ := sources(o.ID())
	return o.Standalone(stored.Table, func(function string) bool {
		_, found := s.found[function+"()"]
		return found && s.leftOut[function+"()"] == ""
	}, sources, s.engines)
}

// readBack reads the scripts of all that is not left out, as a plan would, and leaves out what would not plan empty.
func (s *inventory) readBack(ctx context.Context, matcher statementMatcher, stored ddl.Lookup) {
	var files []ddl.File
	s.scripts = map[string]*ddl.Object{}
	for _, id := range slices.Sorted(maps.Keys(s.found)) {
		if s.leftOut[id] == "" {
			s.scripts[id] = s.scriptOf(s.found[id].Value, stored)
			files = append(files, ddl.File{Path: id, Text: s.scripts[id].Script()})
		}
	}
	sql, findings := ddl.Read(files, ddl.Options{Engines: s.engines})
	findings = append(findings, resolveAgainst(sql, stored)...)
	for _, o := range sql.Objects {
		if o.IsBroken() { // No other metastore would take it.
			s.leaveOut(o.ID(), sql.Refusals(o, engines.List(engines.All), func(catalog.Key) bool { return true })[0].Detail)
		}
	}
	for _, finding := range findings {
		if finding.Check == checks.SizeLimit && finding.Object == "" { // No one object is at fault.
			s.report.about(nil, problem.List{finding.Problem})
		} else if !finding.Warning {
			s.leaveOut(finding.File, finding.Text())
		}
	}
	s.written = map[string]*ddl.Object{}
	for _, o := range sql.Objects {
		if id := o.ID(); s.leftOut[id] == "" && !sql.IsUnread(id) {
			s.written[id] = o
		}
	}
	inParallel(ctx, s.Parallelism(), slices.Collect(maps.Values(s.written)), func(o *ddl.Object) {
		if _, ps := matcher.match(ctx, s.Writer, o); len(ps.Of(problem.OperationFailed)) > 0 {
			s.report.about(nil, ps)
		} else if ps.HasError() {
			s.leaveOut(o.ID(), "its statement would not give it as it is: "+ps.Err().Error())
		}
	})
}
