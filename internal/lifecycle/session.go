package lifecycle

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"time"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/hmsclient"
	"terraform-provider-metastore/internal/plan"
	"terraform-provider-metastore/internal/problem"
)

// A Session is one configured provider's dealings with a metastore. Terraform starts one for a
// plan, and another for its apply.
type Session struct {
	connect    func(context.Context) (*hmsclient.Client, error)
	unresolved error
	files      Files
	run        plan.Run
	// refreshed is never set in an apply, in a plan with -refresh=false, or in the plan of a destroy.
	refreshed atomic.Bool
	// declares is set once a database or table of the configuration has been planned.
	declares atomic.Bool
	// wrotePartitions is set only in an apply.
	wrotePartitions atomic.Bool

	firstContact sync.Once
	live         liveServer
	liveErr      error
	unreachable  bool

	directories    perKey[directoryIndex]
	partitionLocks perKey[sync.Mutex]
	// comparisons pass from the refresh of a sync to its plan.
	comparisons perKey[atomic.Pointer[comparison]]
}

// NewSession does not connect. While the provider's settings are unknown, connect answers with unresolved.
func NewSession(connect func(context.Context) (*hmsclient.Client, error), unresolved error, files Files) *Session {
	return &Session{connect: connect, unresolved: unresolved, files: files}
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

// A liveServer is a metastore that a plan can be checked against.
type liveServer struct {
	*hmsclient.Client
	catalog.Server
}

// planPatience is how long a plan waits for a server that it can do without.
const planPatience = 20 * time.Second

// serverForPlan returns false if the plan must do without live checks. That is no error, since the
// same apply may be what starts the server; apply then makes the checks.
func (s *Session) serverForPlan(ctx context.Context, ps *problem.List) (liveServer, bool) {
	s.firstContact.Do(func() {
		ctx, cancel := context.WithTimeout(ctx, planPatience)
		defer cancel()
		if s.live.Client, s.liveErr = s.connect(ctx); s.liveErr == nil {
			s.live.Server, s.liveErr = s.live.Client.Server(ctx)
		}
		if s.unreachable = hmsclient.IsUnreachable(s.liveErr) || s.liveErr != nil && ctx.Err() != nil; s.unreachable {
			ps.Warnf(nil, "Plan not checked against the metastore", "Apply will fail unless it can be reached by then: %v", s.liveErr)
		}
	})
	if s.unreachable || errors.Is(s.liveErr, s.unresolved) {
		return liveServer{}, false
	}
	return s.live, !ps.Failed("connect to the metastore", s.liveErr)
}

// A Connection is a client, with the name of the catalog that it works in.
type Connection struct {
	*hmsclient.Client
	Catalog string
}

// Connect returns the connection, or reports why there is none.
func (s *Session) Connect(ctx context.Context, ps *problem.List) (c Connection, ok bool) {
	var err error
	if c.Client, err = s.connect(ctx); err == nil {
		c.Catalog, err = c.EffectiveCatalog(ctx)
	}
	return c, !ps.Failed("connect to the metastore", err)
}

// connectForRefresh is Connect for a refresh, which keeps the prior state while the provider is unresolved.
func (s *Session) connectForRefresh(ctx context.Context, object string, ps *problem.List) (Connection, bool) {
	s.refreshed.Store(true)
	if _, err := s.connect(ctx); errors.Is(err, s.unresolved) {
		ps.Warnf(nil, "Not refreshed", "%s was not compared with the server, because %v. This plan cannot show its drift.", object, err)
		return Connection{}, false
	}
	return s.Connect(ctx, ps)
}

// connectTo is Connect for a change to an object that a state holds.
func (s *Session) connectTo(ctx context.Context, held Held, ps *problem.List) (Connection, bool) {
	c, ok := s.Connect(ctx, ps)
	return c, ok && !ps.Add(c.checkCatalog(held))
}

func (c Connection) holding(key catalog.Key, origin catalog.Origin) Held {
	return Held{Catalog: c.Catalog, Key: key, Origin: origin}
}

// checkCatalog refuses to take an object for its namesake in another catalog.
func (c Connection) checkCatalog(held Held) (ps problem.List) {
	if held.Catalog != "" && held.Catalog != c.Catalog {
		ps.Errorf(nil, "The state is of another catalog",
			"This resource holds %s in the catalog %q, and the provider now works in %q. Set the provider's catalog back or, "+
				"to manage the other one, run terraform state rm on this resource and import it again.", held.Key, held.Catalog, c.Catalog)
	}
	return ps
}
