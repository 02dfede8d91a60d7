package modeltest

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/checks"
	"terraform-provider-metastore/internal/provider/providertest/standin"
	"terraform-provider-metastore/internal/store"
)

// A place is where one sequence runs: a database that is yet to be made, and a workspace.
type place struct {
	store               store.Store
	database, directory string
	// Without locks, Iceberg tables are committed to by compare-and-set.
	hasLocks bool
	// lacksRenames lets a plan refuse a rename that is otherwise safe.
	lacksRenames bool
	// nextSecond lets what is made next have a later time of creation, which servers keep in seconds.
	nextSecond func()
	terraform  terraform
}

// terraform is Terraform or its stand-in.
type terraform interface {
	// configure sets the blocks of the configuration, and the parallelism of the commands that follow.
	configure(blocks []string, parallelism int)
	// plan saves its plan for apply.
	plan(options standin.Options) planReport
	apply() standin.Diagnostics
	// taint passes over an address that the state lacks.
	taint(address string)
	state() map[string]cty.Value
}

type planReport struct {
	changes     []standin.Change
	diagnostics standin.Diagnostics
}

// A sequence is some steps in the making.
type sequence struct {
	terraform terraform
	other     *otherClient
	config    configuration
	// listed has the partitions that the configuration has ever listed, by address.
	listed map[string]map[string]bool
	// disturbed is set once another client, or an edit that is not safe, has had an effect.
	disturbed  bool
	hasTainted bool
	// log tells each step's configuration and what became of it.
	log strings.Builder
}

// A result is how a step ended.
type result struct {
	outcome outcome
	// changes are those that its plan showed.
	changes []standin.Change
	catalog census
}

// begin makes the database and applies a starting configuration.
func begin(ctx context.Context, at place, c configuration) (*sequence, error) {
	s := &sequence{terraform: at.terraform, other: &otherClient{place: at, ctx: ctx}, config: c, listed: map[string]map[string]bool{}}
	check(at.store.AddDatabase(ctx, catalog.Database{Name: at.database, Location: "file:" + at.directory}))
	s.other.plant("a/d=4")
	s.write(c, 10)
	if ds := s.planAndApply(); ds.HasError() {
		return nil, fmt.Errorf("the starting configuration did not apply:\n%s", ds)
	}
	s.noteListed(c)
	return s, checkHolds(c, s.other.count())
}

func (s *sequence) write(c configuration, parallelism int) {
	expand := strings.NewReplacer("$DB", s.other.database, "$DIR", s.other.directory, "$LOCKS", fmt.Sprint(s.other.hasLocks)).Replace
	blocks := c.blocks()
	for i := range blocks {
		blocks[i] = expand(blocks[i])
	}
	s.terraform.configure(blocks, parallelism)
	if c.files.address != "" {
		check(os.WriteFile(s.other.directory+".sql", []byte(expand(c.files.script())), 0o600))
	}
}

func (s *sequence) planAndApply() standin.Diagnostics {
	if plan := s.terraform.plan(standin.Options{}); plan.diagnostics.HasError() {
		return plan.diagnostics
	}
	return s.terraform.apply()
}

func (s *sequence) noteListed(c configuration) {
	for _, p := range c.partitions {
		if s.listed[p.address] == nil {
			s.listed[p.address] = map[string]bool{}
		}
		for _, day := range p.days {
			s.listed[p.address][partitionName(day)] = true
		}
	}
}

// take edits, plans and applies. It returns an error if a promise was broken.
func (s *sequence) take(step step) (result, error) {
	edit, next := step.edit, s.config.clone()
	next.unknown, next.createsFirst = "", ""
	options := edit.make(s, &next, step.choice)
	if step.unknown {
		next.makeUnknown(step.otherChoice)
	}
	if edit.usesOtherClient {
		s.other.count()
	}
	s.interfere(step, beforePlan, next, nil)
	s.write(next, step.parallelism)

	plan := s.terraform.plan(options)
	fmt.Fprintf(&s.log, "\n# %v\n%s\n%s\nThe plan, with %+v: %v\n%s",
		step, strings.Join(next.blocks(), ""), next.files.script(), options, plan.changes, plan.diagnostics)
	if broke(plan.diagnostics) {
		return result{}, fmt.Errorf("the plan broke:\n%s", plan.diagnostics)
	}
	if plan.diagnostics.HasError() {
		return result{outcome: refused, catalog: s.other.seen}, s.judgeRefusal(edit, plan)
	}
	ended, err := s.apply(step, next, options, plan)
	return result{ended, plan.changes, s.other.seen}, err
}

func (s *sequence) judgeRefusal(edit *edit, plan planReport) error {
	isExcused := s.other.lacksRenames && edit.name == safeRename && reports(plan.diagnostics, checks.ServerSupport)
	if edit.nature == safe && !s.disturbed && !isExcused {
		return fmt.Errorf("a safe edit was refused:\n%s", plan.diagnostics)
	}
	if before := s.other.seen; !maps.Equal(before, s.other.count()) {
		return errors.New("a refused plan changed the catalog")
	}
	return nil
}

func (s *sequence) apply(step step, next configuration, options standin.Options, plan planReport) (outcome, error) {
	goal, atPlan := next, s.other.seen
	if options.Destroy {
		goal = configuration{serial: next.serial}
	}
	state := s.recorded()
	doomed := s.shownAsDropped(plan.changes, state, goal, atPlan)
	s.noteListed(next)

	s.interfere(step, beforeApply, next, doomed)
	atApply := s.other.seen
	changedSincePlan := !maps.Equal(atPlan, atApply)
	ds := s.terraform.apply()
	fmt.Fprintf(&s.log, "The apply:\n%s", ds)
	if err := checkNothingLost(atApply, s.other.count(), doomed, next); err != nil {
		return "", err
	}
	s.config, s.disturbed = goal, s.disturbed || ds.HasError() || step.edit.nature != safe
	if ds.HasError() {
		return failedApply{next, state, plan, ds, changedSincePlan, s.hasTainted}.judge()
	}
	s.config.once, s.config.files.forget = nil, nil
	if changedSincePlan || options.Destroy {
		return outcomeOf(plan), nil
	}
	if err := s.catchUp(plan, atApply); err != nil {
		return "", err
	}
	return outcomeOf(plan), cmp.Or(checkHolds(s.config, s.other.seen), s.checkNextPlanIsEmpty())
}

// outcomeOf is for a plan that has applied.
func outcomeOf(plan planReport) outcome {
	for _, change := range plan.changes {
		if strings.HasPrefix(change.Address, "metastore_") {
			return applied
		}
	}
	return nothingToDo
}

func (s *sequence) checkNextPlanIsEmpty() error {
	if plan := s.terraform.plan(standin.Options{}); len(plan.changes) > 0 || plan.diagnostics.HasError() {
		return fmt.Errorf("the plan after a successful apply is not empty: %v\n%s", plan.changes, plan.diagnostics)
	}
	return nil
}
