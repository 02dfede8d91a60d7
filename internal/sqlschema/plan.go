package sqlschema

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// A Request is what the schema should be, and what may be done to get there.
type Request struct {
	Version string
	// Managed is the version that the schema had when last seen. While it is empty, a schema that
	// exists is adopted as it is, and neither repaired nor upgraded.
	Managed string
	// Recorded is the database that was last seen, if any. A plan for another is refused.
	Recorded       *Identity
	CreateDatabase bool
	// Complete allows a HalfBuilt or AutoCreated schema to be completed.
	Complete bool
	// Restore and Ignore name findings, and Discard the tables that may be dropped with rows in them.
	Restore, Ignore, Discard []string
	// BeforeUpgrade, if set, runs under the lock before an upgrade changes anything.
	BeforeUpgrade func(ctx context.Context, from string) error
}

func (r Request) accepts(d difference) bool {
	if d.meansLostData() {
		return isListed(r.Restore, d.name()) && !isListed(r.Ignore, d.name())
	}
	return d.remedy() == Automatic && !isListed(r.Ignore, d.name())
}

// An Action is the kind of work that a plan does.
type Action int

// The actions.
const (
	Keep Action = iota
	Create
	Complete
	Repair
	Upgrade
)

// A Plan is what an apply would do now.
type Plan struct {
	Action Action
	// State is the database before the plan.
	State      State
	Statements []string
	// Withheld are the further statements that restoring every missing table and column would run.
	Withheld []string
	// OwnerAdvice is set if a new schema seems about to get an owner that the metastore is not.
	OwnerAdvice string
}

// Plan works out what [Database.Apply] would do, and checks that it could. It changes nothing.
func (db Database) Plan(ctx context.Context, request Request) (*Plan, error) {
	s, err := db.openLocked(ctx)
	if errors.Is(err, errNoDatabase) {
		return db.planDatabase(ctx, request)
	}
	if err != nil {
		return nil, err
	}
	defer s.close()
	return s.plan(ctx, request)
}

// planDatabase plans a schema in a database that has yet to be created.
func (db Database) planDatabase(ctx context.Context, request Request) (*Plan, error) {
	if request.Recorded != nil {
		return nil, OtherDatabaseError(request.Recorded.String(), fmt.Sprintf("no database %q at %s", db.Name, db.address()))
	}
	if !request.CreateDatabase {
		return nil, &RefusalError{Setting: "create_database", Summary: "The database does not exist", Detail: fmt.Sprintf(
			"The server at %s has no database %q. Correct the name in the provider's sql settings, or set create_database = true.", db.address(), db.Name)}
	}
	s, err := db.open(ctx, "")
	if err != nil {
		return nil, err
	}
	defer s.close()
	if err := s.dialect.checkCanCreateDatabase(ctx, s); err != nil {
		return nil, err
	}

	found := &inspection{dialect: s.dialect, catalog: &catalog{}}
	if db.Engine == MySQL { // its settings are the server's, so they can be checked already
		if _, found.server, err = s.dialect.inspect(ctx, s); err != nil {
			return nil, err
		}
	} else {
		found.server = server{mayCreate: true, schemaMissing: db.Schema != "public", user: db.actor()}
	}
	plan, err := s.planFrom(ctx, found, request)
	if err != nil {
		return nil, err
	}
	plan.State.Identity.Name = db.Name // and not that of the database which the session is in
	plan.Statements = slices.Insert(plan.Statements, 0, s.dialect.createDatabase(db.Name))
	return plan, nil
}

func (s *session) plan(ctx context.Context, request Request) (*Plan, error) {
	found, err := s.inspect(ctx)
	if err != nil {
		return nil, err
	}
	return s.planFrom(ctx, found, request)
}

func (s *session) planFrom(ctx context.Context, found *inspection, request Request) (*Plan, error) {
	identity, err := s.identify(ctx, found)
	if err != nil {
		return nil, err
	}
	if refusal := refuseIdentity(identity, request.Recorded); refusal != nil {
		return nil, refusal
	}
	plan, p, err := decide(found, request)
	if err != nil {
		return nil, err
	}
	plan.State.Identity = identity
	if plan.Action == Keep {
		return plan, nil
	}
	if found.server.schemaMissing {
		plan.Statements = slices.Insert(plan.Statements, 0, "CREATE SCHEMA "+s.dialect.quote(s.db.Schema))
	}
	if found.server.readOnly {
		return nil, errReadOnly
	}
	if err := s.dialect.checkAccess(ctx, s, p); err != nil {
		return nil, err
	}
	if err := s.checkDependants(ctx, p); err != nil {
		return nil, err
	}
	if err := s.checkRows(ctx, p); err != nil {
		return nil, err
	}
	return plan, s.checkConsent(ctx, p)
}

// decide turns an inspection into a plan, without I/O.
func decide(found *inspection, request Request) (plan *Plan, p *planner, err error) {
	condition, version := found.recognise(request.Managed)
	if refusal := refuseRequest(found, condition, version, request); refusal != nil {
		return nil, nil, refusal
	}

	plan = &Plan{State: found.state(request)}
	p = newPlanner(found, request, request.Version)
	switch {
	case condition == Empty, condition == Creating:
		plan.Action, plan.OwnerAdvice = Create, found.server.ownerAdvice()
		p.create(request.Version)
	case condition == HalfBuilt, condition == AutoCreated:
		plan.Action = Complete
		p.complete(request.Version, func(d difference) bool { return d.meansLostData() || request.accepts(d) })
	case version != request.Version:
		plan.Action = Upgrade
		p = newPlanner(found, request, version)
		err = p.upgradeAll(version, request.Version)
	case condition == Installed && request.Managed != "" && !isInterrupted(plan.State):
		p.repair(version, request.accepts)
		plan.Withheld = p.withheld(version)
		if len(p.statements) > 0 {
			plan.Action = Repair
		}
	}
	plan.Statements = p.statements
	return plan, p, err
}

func isInterrupted(state State) bool {
	return slices.ContainsFunc(state.Findings, func(f Finding) bool { return strings.HasPrefix(f.Name, string(interruptedUpgrade)) })
}

func (p *planner) upgradeAll(from, to string) error {
	// Should the upgrade stop, VERSION must say where it began. Migrations copy from the counters.
	if len(p.found.diffLabels(from)) > 0 || slices.ContainsFunc(p.labels, label.isSelfRecorded) {
		p.writeLabel(from)
	}
	p.repairRows(from, p.request.accepts)
	for _, u := range upgrades {
		if !isOlder(u.from, from) && !isOlder(to, u.to) {
			if err := p.upgrade(u); err != nil {
				return err
			}
		}
	}
	p.shareAccess(to, p.request.accepts)
	return nil
}

func (p *planner) withheld(version string) []string {
	all := newPlanner(p.found, p.request, version)
	all.repair(version, func(d difference) bool { return d.remedy() != Manual && !isListed(p.request.Ignore, d.name()) })
	return slices.DeleteFunc(all.statements, func(statement string) bool { return slices.Contains(p.statements, statement) })
}
