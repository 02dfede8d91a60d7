package sqlfiles

import (
	"context"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/ddl"
	"terraform-provider-metastore/internal/lifecycle"
	"terraform-provider-metastore/internal/plan"
	"terraform-provider-metastore/internal/problem"
)

// An objectKind is how metastore_ddl deals with one kind of object. It sees no partitions and no constraints.
// To add a kind, give a resourceKind its translation, and list it in kindsOf and, if it is stored as a table, in kindOfStored.
type objectKind interface {
	// find returns a stored object as an import would hold it.
	find(ctx context.Context, key catalog.Key) (*heldObject, problem.List)
	// refresh returns nil if the object is gone.
	refresh(ctx context.Context, prior heldObject) (*heldObject, problem.List)
	// outcome returns the object as a change of a held one leaves it. It does no I/O and makes no claim.
	outcome(change objectChange) (*ddl.Object, plan.Action)
	// owns returns what a declaration owns once it is applied.
	owns(declared *ddl.Object, previous plan.Ownership) plan.Ownership
	// plan makes the claims and the checks of a create, an update or a replacement.
	plan(ctx context.Context, change objectChange) problem.List
	planDrop(ctx context.Context, prior heldObject, with switches) problem.List
	// write creates or updates. It returns nil if nothing was made, and a memory with an error if something may have been.
	write(ctx context.Context, change objectChange) (*lifecycle.Memory, problem.List)
	drop(ctx context.Context, prior heldObject, with switches) problem.List
}

type heldObject = lifecycle.Record[*ddl.Object]

// An objectChange leads to a declared object. Its prior is nil for a create.
type objectChange struct {
	declared *ddl.Object
	prior    *heldObject
	switches
}

// switches are what the resource's arguments say about one object.
type switches struct {
	cascade, allowUnsafe, force plan.Flag
	warnOnly                    plan.List[string]
	writeOnly                   plan.Map[string]
	// registerFrom is the metadata file of a new Iceberg table.
	registerFrom plan.Text
}

// kindsOf takes a batch only for the plan of an update.
func kindsOf(s *lifecycle.Session, batch *lifecycle.Batch) map[ddl.Kind]objectKind {
	return map[ddl.Kind]objectKind{
		ddl.Database: resourceKind[plan.Database]{s.DatabasesIn(batch), databaseTranslation{}},
		ddl.Table:    resourceKind[plan.Table]{s.TablesIn(batch), tableTranslation{}},
		ddl.View:     viewKind{resourceKind[plan.Table]{s.ViewsIn(batch), tableTranslation{}}, s},
		ddl.Iceberg:  newIcebergKind(s),
		ddl.Function: resourceKind[plan.Function]{s.FunctionsInFiles(), functionTranslation{}},
	}
}

// kindOfStored returns false for a table or view that no statement here can stand for.
func kindOfStored(stored catalog.StoredTable) (ddl.Kind, bool) {
	if stored.ReadOnly != "" {
		return ddl.Table, false
	}
	if stored.IsView() {
		trinos, _ := stored.TrinoView() // One that is damaged, or is not Trino's, has no query.
		return ddl.View, stored.IsPlainView() || trinos.SQL != ""
	}
	if stored.IcebergMetadataFile() != "" {
		return ddl.Iceberg, true
	}
	return ddl.Table, stored.IsPlainTable()
}

// A translation leads from an object of SQL to the attributes of its own resource, and back.
type translation[V any] interface {
	// Configure returns the configuration that declares the object.
	Configure(o *ddl.Object, with switches) V
	// Describe returns the object that a plan or a state stands for.
	Describe(value V) *ddl.Object
	// Decide is the plan engine's answer. The state is nil for a create.
	Decide(config V, state *V, owned plan.Ownership) (V, plan.Action)
}

type owner interface {
	Owns(previous plan.Ownership) plan.Ownership
	Validate() problem.List
}

// A resourceKind puts an object through the operations of its own resource, as Terraform would.
type resourceKind[V owner] struct {
	operations lifecycle.Operations[V]
	translation[V]
}

// recall returns the state that a held object's own resource would have.
func (k resourceKind[V]) recall(held heldObject, with switches) lifecycle.Record[V] {
	created, _ := k.Decide(k.Configure(held.Value, with), nil, nil)
	return lifecycle.Record[V]{Value: plan.WithoutUnknowns(created), Memory: held.Memory}
}

// asHeld is the reverse of recall. It leaves out a location that the server chose, unless the object had one before.
func (k resourceKind[V]) asHeld(record *lifecycle.Record[V], like *ddl.Object) *heldObject {
	if record == nil {
		return nil
	}
	o := k.Describe(record.Value)
	if like != nil && *like.Location() == "" {
		*o.Location() = ""
	}
	return &heldObject{Value: o, Memory: record.Memory}
}

func (k resourceKind[V]) find(ctx context.Context, key catalog.Key) (*heldObject, problem.List) {
	found, ps := k.operations.Import(ctx, key)
	return k.asHeld(found, nil), ps
}

func (k resourceKind[V]) refresh(ctx context.Context, prior heldObject) (*heldObject, problem.List) {
	recorded := k.recall(prior, switches{})
	found, ps := k.operations.Refresh(ctx, recorded)
	refreshed := k.asHeld(found, prior.Value)
	if refreshed != nil {
		keepWriteOnly(refreshed.Value, prior.Value)
	}
	return refreshed, append(ps, lifecycle.WarnOfRemovedSecrets(ddl.KeyOf(prior.Value.ID()), recorded, found)...)
}

func (k resourceKind[V]) outcome(change objectChange) (*ddl.Object, plan.Action) {
	state := k.recall(*change.prior, change.switches)
	planned, action := k.Decide(k.Configure(change.declared, change.switches), &state.Value, state.Memory.Owned)
	return k.Describe(planned), action
}

func (k resourceKind[V]) owns(declared *ddl.Object, previous plan.Ownership) plan.Ownership {
	return k.Configure(declared, switches{}).Owns(previous)
}

func (k resourceKind[V]) plan(ctx context.Context, change objectChange) problem.List {
	asRead := change.declared
	change = change.withWriteOnlyValues()
	proposal := lifecycle.Proposal[V]{Config: k.Configure(change.declared, change.switches)}
	if len(change.writeOnly.Content) > 0 {
		if ps := aboutWriteOnly(asRead, proposal.Config.Validate()); ps.Stops() {
			return ps
		}
	}
	if change.prior != nil {
		state := k.recall(*change.prior, change.switches)
		proposal.State, proposal.Memory = &state.Value, state.Memory
	}
	planned, ps := k.operations.Plan(ctx, proposal)
	if planned.ReplacedFor == "" || ps.Stops() {
		return ps
	}
	_, more := k.operations.Plan(ctx, lifecycle.Proposal[V]{Config: proposal.Config, Memory: planned.Memory})
	return append(ps, more...)
}

func (k resourceKind[V]) planDrop(ctx context.Context, prior heldObject, with switches) problem.List {
	return k.operations.PlanDestroy(ctx, k.recall(prior, with))
}

func (k resourceKind[V]) write(ctx context.Context, change objectChange) (*lifecycle.Memory, problem.List) {
	change = change.withWriteOnlyValues()
	config := k.Configure(change.declared, change.switches)
	if change.prior != nil {
		state := k.recall(*change.prior, change.switches)
		planned, _ := k.Decide(config, &state.Value, state.Memory.Owned)
		reached, ps := k.operations.Update(ctx, state, config, planned)
		return &reached.Memory, ps
	}
	planned, _ := k.Decide(config, nil, nil)
	created, ps := k.operations.Create(ctx, config, planned)
	if created == nil {
		return nil, ps
	}
	return &created.Memory, ps
}

func (k resourceKind[V]) drop(ctx context.Context, prior heldObject, with switches) problem.List {
	return k.operations.Delete(ctx, k.recall(prior, with))
}
