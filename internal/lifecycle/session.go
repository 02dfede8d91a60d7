package lifecycle

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"time"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/checks"
	"terraform-provider-metastore/internal/engines"
	icetables "terraform-provider-metastore/internal/iceberg/tables"
	"terraform-provider-metastore/internal/problem"
	"terraform-provider-metastore/internal/run"
	"terraform-provider-metastore/internal/store"
	"terraform-provider-metastore/internal/writer"
)

// A Session is one configured provider's dealings with a metastore. Terraform starts one for a
// plan, and another for its apply.
type Session struct {
	*sessionState
	// snapshot, if set, answers the reads of databases and tables as far as it can.
	snapshot *store.Snapshot
}

// sessionState is shared by a session and those that Through makes of it.
type sessionState struct {
	connect func(context.Context) (*writer.Writer, error)
	files   Files
	reach   fileReach
	engines engines.Listed
	run     run.Run
	// refreshed is never set in an apply, in a plan with -refresh=false, or in the plan of a destroy.
	refreshed atomic.Bool
	// declares is set once a database or table of the configuration has been planned.
	declares atomic.Bool
	// wrotePartitions is set only in an apply.
	wrotePartitions atomic.Bool
	// droppedTables has those that this apply has dropped.
	droppedTables perKey[atomic.Bool]
	// predecessors has, by the name of a table that is to be created, the one that it replaces.
	predecessors perKey[atomic.Pointer[predecessor]]
	// ownFormats is for [Session.NoteOwnFormats].
	ownFormats perKey[atomic.Pointer[map[string]bool]]

	// onlyReads is set once the session is known to be a plan's or an export's, and forPlan is then what it reads through.
	onlyReads atomic.Bool
	forPlan   readOnce[*writer.Writer]
	// onGlue is known without a connection.
	onGlue bool
	// icebergMarks has the value of [catalog.LineageParameter] in each metadata file that was read, by the file's location.
	icebergMarks sync.Map

	firstContact sync.Once
	live         LiveServer
	liveErr      error
	unreachable  bool
	// assumed is set only by NewOfflineSession.
	assumed catalog.Server

	survey catalogSurvey
	// The two kinds of table do not share what they have listed, since a check of files may give up where an Iceberg table waits.
	icebergSurroundings, hiveSurroundings icetables.Surroundings

	functions functionCount

	storedSources perKey[storedSource]
	views         plannedViews
	viewSurvey    viewSurvey

	partitionLocks perKey[sync.Mutex]
	// keptForPlan has what a refresh has left for its plan, by its [handover].
	keptForPlan sync.Map
}

// ErrUnresolved is the answer while the provider's settings are unknown. Treating them as unset
// instead could let an environment variable select a different server.
var ErrUnresolved = errors.New("the provider's configuration depends on values that are not known until apply")

// NewSession does not connect. While the provider's settings are unknown, connect answers with ErrUnresolved.
func NewSession(connect func(context.Context) (*writer.Writer, error), files Files) *Session {
	return &Session{sessionState: &sessionState{connect: connect, files: files}}
}

// NewSessionOn starts a session with a store that is ready for use.
func NewSessionOn(catalogStore store.Store, files Files) *Session {
	shared := writer.New(catalogStore)
	connect := func(context.Context) (*writer.Writer, error) { return shared, nil }
	return NewSession(connect, files)
}

// ListEngines says which engines the session's checks go by. It is called before the session is first used.
func (s *Session) ListEngines(listed engines.Listed) {
	s.engines = listed
}

// Engines returns those that the session's checks go by.
func (s *Session) Engines() engines.Listed {
	return s.engines
}

// Through returns the same session, reading through a snapshot. What it writes is still checked against the store itself.
func (s *Session) Through(snapshot *store.Snapshot) *Session {
	through := *s
	through.snapshot = snapshot
	return &through
}

// OnlyReads says that the session will write nothing, so that its reads may share the store's listings.
func (s *Session) OnlyReads() {
	s.onlyReads.Store(true)
}

// adapted returns the shared writer as this session is to use it.
func (s *Session) adapted(w *writer.Writer) *writer.Writer {
	if s.onlyReads.Load() {
		w, _ = s.forPlan.get(func() (*writer.Writer, error) { return w.ForPlan(), nil })
	}
	w = w.ForEngines(s.engines)
	if s.snapshot == nil {
		return w
	}
	return w.Through(s.snapshot)
}

// Apart returns a session with the same metastore and files, whose reads and claims are no part of this one's run.
func (s *Session) Apart() *Session {
	apart := NewSession(s.connect, s.files)
	apart.ListEngines(s.engines)
	return apart.Through(s.snapshot)
}

// Run returns what the session's resources know of each other.
func (s *Session) Run() *run.Run {
	return &s.run
}

// HasRefreshed reports whether some resource has been refreshed, as none is in an apply.
func (s *Session) HasRefreshed() bool {
	return s.refreshed.Load()
}

// NoteDeclared records that the configuration declares an object, so that this plan is not that of a destroy.
func (s *Session) NoteDeclared() {
	s.declares.Store(true)
}

// LockPartitions lets one resource at a time write the partitions of a table, under either name if the run renames it.
func (s *Session) LockPartitions(table catalog.Key) (unlock func()) {
	lock := s.partitionLocks.of(s.run.NameBeforeRun(table))
	lock.Lock()
	return lock.Unlock
}

// perKey holds a T for each object, which starts as its zero value.
type perKey[T any] struct {
	entries sync.Map
}

func (p *perKey[T]) of(key catalog.Key) *T {
	entry, _ := p.entries.LoadOrStore(key, new(T))
	value, _ := entry.(*T)
	return value
}

// A LiveServer is a metastore that a plan can be checked against.
type LiveServer struct {
	*writer.Writer
	catalog.Server
}

// planPatience is how long a plan waits for a server that it can do without.
const planPatience = 20 * time.Second

// ServerForPlan returns false if the plan must do without live checks. That is no error, since the
// same apply may be what starts the server; apply then makes the checks.
func (s *Session) ServerForPlan(ctx context.Context, ps *problem.List) (LiveServer, bool) {
	s.firstContact.Do(func() {
		ctx, cancel := context.WithTimeout(ctx, planPatience)
		defer cancel()
		if s.live.Writer, s.liveErr = s.connect(ctx); s.liveErr == nil {
			s.live.Server, s.liveErr = s.adapted(s.live.Writer).Server(ctx)
		}
		s.unreachable = errors.Is(s.liveErr, store.ErrUnreachable) || s.liveErr != nil && ctx.Err() != nil
		if s.unreachable {
			checks.PlanUnchecked.Warnf(ps, nil, "Plan not checked against the metastore",
				"Apply will fail unless the metastore can be reached by then: %v", s.liveErr)
		}
	})
	if s.unreachable || errors.Is(s.liveErr, ErrUnresolved) || ps.Failed("connect to the metastore", s.liveErr) {
		return s.withoutServer(), false
	}
	return LiveServer{Writer: s.adapted(s.live.Writer), Server: s.live.Server}, true
}

// A Connection is a writer, with the name of the catalog that it works in.
type Connection struct {
	*writer.Writer
	Catalog string
}

// Connect returns the connection, or reports why there is none.
func (s *Session) Connect(ctx context.Context, ps *problem.List) (c Connection, ok bool) {
	var err error
	if c.Writer, err = s.connect(ctx); err == nil {
		c.Writer = s.adapted(c.Writer)
		c.Catalog, err = c.EffectiveCatalog(ctx)
	}
	return c, !ps.Failed("connect to the metastore", err)
}

// ConnectForRefresh is Connect for a refresh, which keeps the prior state while the provider is unresolved.
func (s *Session) ConnectForRefresh(ctx context.Context, object string, ps *problem.List) (Connection, bool) {
	s.refreshed.Store(true)
	s.OnlyReads()
	if _, err := s.connect(ctx); errors.Is(err, ErrUnresolved) {
		checks.NotRefreshed.Warnf(ps, nil, "Not refreshed",
			"%s was not compared with the server, because %v. This plan cannot show its drift.", object, err)
		return Connection{}, false
	}
	return s.Connect(ctx, ps)
}

// ConnectTo is Connect for a change to an object that a state holds.
func (s *Session) ConnectTo(ctx context.Context, held Held, ps *problem.List) (Connection, bool) {
	c, ok := s.Connect(ctx, ps)
	return c, ok && !ps.Add(c.CheckCatalog(held))
}

// Holding returns what a state remembers of an object in this catalog.
func (c Connection) Holding(key catalog.Key, origin catalog.Origin) Held {
	return Held{Catalog: c.Catalog, Key: key, Origin: origin}
}

// CheckCatalog refuses to take an object for its namesake in another catalog.
func (c Connection) CheckCatalog(held Held) (ps problem.List) {
	if held.Catalog != "" && held.Catalog != c.Catalog {
		checks.OtherCatalog.Errorf(&ps, nil, "The state belongs to another catalog",
			"This resource manages %s in the catalog %q, and the provider now works in %q. Set the provider's catalog back. "+
				"Or, to manage the other catalog, run terraform state rm on this resource and import it again.", held.Key, held.Catalog, c.Catalog)
	}
	return ps
}
