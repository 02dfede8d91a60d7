package standin

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/zclconf/go-cty/cty"
)

// Options are those of terraform plan.
type Options struct {
	Destroy bool
	// SkipRefresh is -refresh=false.
	SkipRefresh bool
	// Replace has the addresses of -replace.
	Replace []string
}

// An Action is spelled as in the output of terraform plan -json.
type Action string

// The actions. Forget takes an object out of the state and leaves it in place.
const (
	NoOp    Action = "noop"
	Create  Action = "create"
	Update  Action = "update"
	Replace Action = "replace"
	Delete  Action = "delete"
	Forget  Action = "remove"
)

// A Change is what a plan shows for one resource.
type Change struct {
	Address string
	// MovedFrom is the address that it has in the state, if that is another.
	MovedFrom string
	Action    Action
}

// Compare orders changes by address. Two have the same one if an object of it is yet to be destroyed after its replacement.
func (c Change) Compare(other Change) int {
	return cmp.Or(cmp.Compare(c.Address, other.Address), cmp.Compare(c.Action, other.Action))
}

// A Plan is a saved plan. It can be applied until the state changes.
type Plan struct {
	// Changes are sorted by address. A resource with nothing to do is among them only if it is moved or imported.
	Changes []Change

	config *configuration
	serial int
	// prior is the state after moves, imports and the refresh.
	prior   state
	planned map[slot]plannedChange
}

type plannedChange struct {
	action Action
	// after has the private state for the apply, also where it is a destroy.
	after object
}

// Plan refreshes and plans the configuration in the given files. It returns nil with an error, and never changes the state.
func (tf *Terraform) Plan(ctx context.Context, options Options, files ...string) (*Plan, Diagnostics) {
	config, ds := tf.load(files)
	if ds.HasError() {
		return nil, ds
	}
	p := &planner{
		Terraform: tf, options: options, movedFrom: map[string]string{}, values: map[string]cty.Value{},
		plan: &Plan{config: config, serial: tf.serial, prior: maps.Clone(tf.state), planned: map[slot]plannedChange{}},
	}
	// A destroy begins with a usual plan, of which only the refreshed state and the errors count.
	if !options.Destroy || len(tf.state) > 0 {
		ds = p.planConfiguration(ctx)
	}
	if options.Destroy && !ds.HasError() {
		ds = p.planDestroyOfAll(ctx)
	}
	if ds.HasError() {
		return nil, ds
	}
	if _, cycle := (&applier{plan: p.plan}).graph(ctx).order(tf.random); cycle != nil {
		return nil, append(ds, cycle...)
	}
	p.listChanges()
	return p.plan, ds
}

type planner struct {
	*Terraform
	options Options
	plan    *Plan
	process *process
	// movedFrom has the old address by the new one.
	movedFrom map[string]string
	imported  []string
	// values are those of the resources that are planned so far, by address.
	values map[string]cty.Value
}

func (p *planner) planConfiguration(ctx context.Context) (ds Diagnostics) {
	config := p.plan.config
	for _, address := range config.addresses() {
		if p.provider.resources[typeNameOf(address)] == nil {
			return failure(address, "Invalid resource type", "The provider has no such type.")
		}
	}
	p.process, ds = p.provider.start(ctx, config)
	if ds.HasError() {
		return ds
	}
	ds = append(ds, p.move(ctx)...)
	if ds.HasError() {
		return ds
	}

	// The refresh and the plan of a resource are two tasks, since other resources' calls can come between them.
	var g graph
	refreshes, plans := map[string]*task{}, map[string]*task{}
	for _, address := range config.addresses() {
		refreshes[address] = g.add(func() Diagnostics { return p.refreshDeclared(ctx, address) })
		plans[address] = g.add(func() Diagnostics { return p.planDeclared(ctx, address) })
		plans[address].waitFor(refreshes[address])
	}
	for address, b := range config.resources {
		for _, other := range b.dependsOn {
			refreshes[address].waitFor(plans[other])
		}
	}
	// What has left the configuration waits for nothing.
	for _, at := range p.plan.prior.slots() {
		destroys, removed := config.removed[at.address]
		switch {
		case removed && !destroys:
			p.plan.planned[at] = plannedChange{action: Forget}
		case at.deposed != 0 || config.resources[at.address] == nil:
			refresh := g.add(func() Diagnostics { return p.refresh(ctx, at) })
			g.add(func() Diagnostics { return p.planDestroy(ctx, at) }).waitFor(refresh)
		}
	}
	return append(ds, g.walk(p.random)...)
}

// move follows each chain of moved blocks to its end, or to an address that is taken.
func (p *planner) move(ctx context.Context) (ds Diagnostics) {
	moved, prior := p.plan.config.moved, p.plan.prior
	for _, at := range prior.slots() {
		o, origin := prior[at], at.address
		for range len(moved) {
			to := slot{moved[at.address], at.deposed}
			if to.address == "" || prior[to].exists() {
				break
			}
			if typeNameOf(to.address) != typeNameOf(at.address) {
				converted, found := p.process.convert(ctx, at.address, to.address, o)
				o, ds = converted, append(ds, found...)
			}
			delete(prior, at)
			prior[to], p.movedFrom[to.address], at = o, origin, to
		}
	}
	return ds
}

func (p *planner) refresh(ctx context.Context, at slot) Diagnostics {
	if p.options.SkipRefresh {
		return nil
	}
	refreshed, ds := p.process.refresh(ctx, at.address, p.plan.prior[at])
	p.plan.prior.put(at, refreshed)
	return ds
}

func (p *planner) refreshDeclared(ctx context.Context, address string) (ds Diagnostics) {
	at := slot{address: address}
	id, imports := p.plan.config.imports[address]
	imports = imports && !p.options.Destroy && !p.plan.prior[at].exists()
	if imports {
		var imported object
		imported, ds = p.process.importObject(ctx, address, id)
		if ds.HasError() {
			return ds
		}
		p.plan.prior.put(at, imported)
		p.imported = append(p.imported, address)
	}
	ds = append(ds, p.refresh(ctx, at)...)
	if imports && !p.plan.prior[at].exists() {
		return append(ds, failure(address, "Cannot import non-existent remote object", "There is no %s.", id)...)
	}
	return ds
}

func (p *planner) planDeclared(ctx context.Context, address string) Diagnostics {
	at, declared := slot{address: address}, p.plan.config
	config, ds := p.process.configure(ctx, address, declared, p.values)
	if ds.HasError() {
		return ds
	}
	prior := p.plan.prior[at]
	change, found := p.process.planChange(ctx, address, prior, config, slices.Contains(p.options.Replace, address))
	p.plan.planned[at], p.values[address] = change, change.after.value.Value

	// Until a change is applied, both what the object depended on and what it will depend on order it.
	dependencies := declared.dependencies(address)
	if change.action != NoOp {
		dependencies = append(dependencies, prior.dependencies...)
	}
	prior.dependencies, prior.createBeforeDestroy = dependencies, declared.createsBeforeDestroying(address)
	p.plan.prior.put(at, prior)
	return append(ds, found...)
}

// configure evaluates and validates a resource's block.
func (p *process) configure(ctx context.Context, address string, c *configuration, resources map[string]cty.Value) (value, Diagnostics) {
	config, err := p.schemaOf(address).evaluate(c.resources[address], resources)
	if err != nil {
		return value{}, failure(address, "Invalid configuration", "%v", err)
	}
	return config, p.validate(ctx, address, config)
}

// planChange plans a replacement twice: as an update, and then as a create that is given the private state of the first.
// For a tainted object it plans only the create.
func (p *process) planChange(ctx context.Context, address string, prior object, config value, forceReplace bool) (plannedChange, Diagnostics) {
	if prior.tainted {
		planned, _, ds := p.plan(ctx, address, object{}, config)
		return plannedChange{Replace, planned}, ds
	}
	planned, replace, ds := p.plan(ctx, address, prior, config)
	switch {
	case ds.HasError():
		return plannedChange{}, ds
	case !prior.exists():
		return plannedChange{Create, planned}, ds
	case replace || forceReplace:
		created, _, second := p.plan(ctx, address, object{identity: planned.identity, private: planned.private}, config)
		// Terraform shows the warnings of the second plan only beside an error.
		if second.HasError() {
			ds = append(ds, second...)
		}
		return plannedChange{Replace, created}, ds
	case planned.value.RawEquals(prior.value.Value):
		return plannedChange{NoOp, planned}, ds
	}
	return plannedChange{Update, planned}, ds
}

func (p *planner) planDestroy(ctx context.Context, at slot) Diagnostics {
	prior := p.plan.prior[at]
	if !prior.exists() {
		return nil
	}
	planned, _, ds := p.process.plan(ctx, at.address, prior, p.process.schemaOf(at.address).null())
	p.plan.planned[at] = plannedChange{Delete, planned}
	return ds
}

// planDestroyOfAll starts a provider of its own, which gets no refresh. It plans each object before those that it depends on.
func (p *planner) planDestroyOfAll(ctx context.Context) (ds Diagnostics) {
	p.process, ds = p.provider.start(ctx, p.plan.config)
	if ds.HasError() {
		return ds
	}
	clear(p.plan.planned)
	var g graph
	tasks := map[slot]*task{}
	for _, at := range p.plan.prior.slots() {
		tasks[at] = g.add(func() Diagnostics { return p.planDestroy(ctx, at) })
	}
	for at, o := range p.plan.prior {
		for _, other := range o.dependencies {
			tasks[slot{address: other}].waitFor(tasks[at])
		}
	}
	return append(ds, g.walk(p.random)...)
}

func (p *planner) listChanges() {
	for at, change := range p.plan.planned {
		if from := p.movedFrom[at.address]; change.action != NoOp || from != "" || slices.Contains(p.imported, at.address) {
			p.plan.Changes = append(p.plan.Changes, Change{Address: at.address, MovedFrom: from, Action: change.action})
		}
	}
	slices.SortFunc(p.plan.Changes, Change.Compare)
}
