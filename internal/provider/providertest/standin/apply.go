package standin

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/zclconf/go-cty/cty"
)

// Apply carries out a saved plan with a new provider. After an error the state holds what was done.
func (tf *Terraform) Apply(ctx context.Context, plan *Plan) Diagnostics {
	if plan.serial != tf.serial {
		return failure("", "Saved plan is stale", "The state has changed since it was made.")
	}
	process, ds := tf.provider.start(ctx, plan.config)
	if ds.HasError() {
		return ds
	}
	process.applying = true
	tf.serial++
	tf.state = maps.Clone(plan.prior)
	a := &applier{plan: plan, process: process, state: tf.state, deposed: tf.serial}
	return append(ds, a.graph(ctx).walk(tf.random)...)
}

type applier struct {
	plan    *Plan
	process *process
	state   state
	// deposed numbers the objects that this apply sets aside for their replacements.
	deposed int
}

// A write is the two tasks of a create or an update. Other resources' calls can come between its second plan and its apply.
type write struct {
	plan, apply *task
}

func (a *applier) graph(ctx context.Context) (g graph) {
	writes, destroys := map[string]write{}, map[slot]*task{}
	for _, address := range a.plan.config.addresses() {
		if action := a.plan.planned[slot{address: address}].action; action == Create || action == Update || action == Replace {
			writes[address] = a.addWrite(ctx, &g, address)
		}
	}
	for _, at := range a.plan.prior.slots() {
		switch a.plan.planned[at].action {
		case Delete, Replace:
			destroys[at] = g.add(func() Diagnostics { return a.destroy(ctx, at) })
		case Forget:
			g.add(func() Diagnostics { delete(a.state, at); return nil })
		}
	}
	for address, w := range writes {
		for _, other := range a.plan.config.dependencies(address) {
			w.plan.waitFor(writes[other].apply)
		}
	}
	for at, destroy := range destroys {
		for other, dependent := range destroys {
			if slices.Contains(a.plan.prior[other].dependencies, at.address) {
				destroy.waitFor(dependent)
			}
		}
		a.orderAmongWrites(at, destroy, writes)
	}
	return g
}

// orderAmongWrites puts a destroy before its own replacement, and before the writes of what it depends on and of what
// depends on it. With create_before_destroy it comes after all of those.
func (a *applier) orderAmongWrites(at slot, destroy *task, writes map[string]write) {
	doomed := a.plan.prior[at]
	for address, w := range writes {
		dependencies := a.plan.config.dependencies(address)
		if written := a.plan.prior[slot{address: address}]; written.exists() {
			dependencies = written.dependencies
		}
		switch {
		case address != at.address && !slices.Contains(doomed.dependencies, address) && !slices.Contains(dependencies, at.address):
		case a.destroysLast(at):
			destroy.waitFor(w.apply)
		default:
			w.plan.waitFor(destroy)
		}
	}
}

// destroysLast is true too where a destroy must wait for another that does, or the two could not be ordered.
func (a *applier) destroysLast(at slot) bool {
	for other, o := range a.plan.prior {
		action := a.plan.planned[other].action
		waitedFor := slices.Contains(o.dependencies, at.address) && (action == Delete || action == Replace)
		if (other == at || waitedFor) && (o.createBeforeDestroy || other.deposed != 0) {
			return true
		}
	}
	return false
}

func (a *applier) addWrite(ctx context.Context, g *graph, address string) write {
	var config value
	var final plannedChange
	plan := g.add(func() (ds Diagnostics) {
		config, final, ds = a.planAgain(ctx, address)
		return ds
	})
	apply := g.add(func() Diagnostics { return a.write(ctx, address, config, final) })
	apply.waitFor(plan)
	return write{plan, apply}
}

// planAgain plans a change now that every value is known, and holds that to the saved plan.
func (a *applier) planAgain(ctx context.Context, address string) (value, plannedChange, Diagnostics) {
	at, values := slot{address: address}, map[string]cty.Value{}
	saved := a.plan.planned[at]
	if saved.action == Replace {
		// An object that is still there is set aside. A create that fails brings it back, but a plan that fails does not.
		saved.action = Create
		a.state.put(slot{address, a.deposed}, a.state[at])
		delete(a.state, at)
	}
	for _, other := range a.plan.config.resources[address].references {
		values[other] = a.state[slot{address: other}].value.Value
	}
	config, ds := a.process.configure(ctx, address, a.plan.config, values)
	if ds.HasError() {
		return config, plannedChange{}, ds
	}
	final, found := a.process.planChange(ctx, address, a.state[at], config, false)
	ds = append(ds, found...)
	if ds.HasError() {
		return config, final, ds
	}
	err := checkFulfils(saved.after.value.Value, final.after.value.Value)
	if final.action != saved.action && final.action != NoOp {
		err = fmt.Errorf("the action was %s, but now %s", saved.action, final.action)
	}
	if err != nil {
		ds = append(ds, providerBug(address, "inconsistent final plan", err)...)
	}
	return config, final, ds
}

func (a *applier) write(ctx context.Context, address string, config value, change plannedChange) Diagnostics {
	at := slot{address: address}
	old := a.state[at]
	if change.action == NoOp {
		old.dependencies = a.plan.config.dependencies(address)
		a.state[at] = old
		return nil
	}
	var before value
	if change.action == Update {
		before = old.value
	}
	result, ds := a.process.apply(ctx, address, before, config, change.after)
	if !ds.HasError() {
		ds = append(ds, checkResult(address, change.after.value, result.value)...)
	}
	if !result.exists() {
		if deposed := (slot{address, a.deposed}); a.state[deposed].exists() {
			a.state[at] = a.state[deposed]
			delete(a.state, deposed)
		}
		return ds
	}
	result.value = a.process.schemaOf(address).withoutUnknowns(result.value)
	result.tainted = change.action == Create && ds.HasError()
	result.dependencies, result.createBeforeDestroy = a.plan.config.dependencies(address), a.plan.config.createsBeforeDestroying(address)
	a.state[at] = result
	return ds
}

func checkResult(address string, planned, result value) Diagnostics {
	err := checkFulfils(planned.Value, result.Value)
	if !result.IsWhollyKnown() {
		err = errors.New("a value is still unknown")
	}
	if err != nil {
		return providerBug(address, "inconsistent result after apply", err)
	}
	return nil
}

func (s *schema) withoutUnknowns(v value) value {
	if v.IsWhollyKnown() {
		return v
	}
	return s.encode(cty.UnknownAsNull(v.Value))
}

// destroy gives the provider the private state of the plan, which for a replacement is that of its create.
func (a *applier) destroy(ctx context.Context, at slot) Diagnostics {
	change := a.plan.planned[at]
	if deposed := (slot{at.address, a.deposed}); change.action == Replace && a.state[deposed].exists() {
		at = deposed
	}
	doomed := a.state[at]
	left, ds := a.process.apply(ctx, at.address, doomed.value, value{}, object{identity: doomed.identity, private: change.after.private})
	switch {
	case left.exists() && !ds.HasError():
		return append(ds, providerBug(at.address, "an object after a destroy", errors.New("its value is not null"))...)
	case left.exists():
		doomed.value, doomed.private = left.value, left.private
		a.state[at] = doomed
	case !ds.HasError():
		delete(a.state, at)
	}
	return ds
}
