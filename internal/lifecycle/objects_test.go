package lifecycle_test

import (
	"slices"
	"testing"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/checks"
	"terraform-provider-metastore/internal/ddl"
	lt "terraform-provider-metastore/internal/lifecycle/lifecycletest"
	"terraform-provider-metastore/internal/plan"
	"terraform-provider-metastore/internal/problem"
	"terraform-provider-metastore/internal/run"
	"terraform-provider-metastore/internal/store/memory"
)

// An object is a resource of any of the kinds that stand for one object of the metastore.
type object struct {
	rename              func(name string)
	edit, remove, taint func()
	importAs            func(id string) lt.Findings
	inState, tainted    func() bool
}

func objectOf[V lt.Attributes](r *lt.Resource[V], name, owner func(*V) *plan.Text) object {
	return object{
		rename:   func(to string) { *name(&r.Config) = plan.Set(to) },
		edit:     func() { *owner(&r.Config) = plan.Set("ana") },
		remove:   func() { r.Removed = true },
		taint:    func() { r.Tainted = true },
		importAs: r.Import,
		inState:  func() bool { return r.State != nil },
		tainted:  func() bool { return r.Tainted },
	}
}

// A kind of object has what a test needs to deal with any.
type kind struct {
	// id is that of an object named x, and otherID that of one named y.
	id, otherID string
	// noun ends the names of the store's methods.
	noun    string
	declare func(w *lt.World, id string) object
}

func tableOrView(r *lt.Resource[plan.Table]) object {
	return objectOf(r, func(t *plan.Table) *plan.Text { return &t.Name }, func(t *plan.Table) *plan.Text { return &t.Owner })
}

var kinds = map[string]kind{
	"database": {"x", "y", "Database", func(w *lt.World, id string) object {
		return objectOf(w.DeclareDatabase(id),
			func(d *plan.Database) *plan.Text { return &d.Name }, func(d *plan.Database) *plan.Text { return &d.Owner })
	}},
	"table": {"db.x", "db.y", "Table", func(w *lt.World, id string) object { return tableOrView(w.DeclareTable(id)) }},
	"view":  {"db.x", "db.y", "Table", func(w *lt.World, id string) object { return tableOrView(w.DeclareView(id)) }},
	"function": {"db.x()", "db.y()", "Function", func(w *lt.World, id string) object {
		return objectOf(w.DeclareFunction(id),
			func(f *plan.Function) *plan.Text { return &f.Name }, func(f *plan.Function) *plan.Text { return &f.Owner })
	}},
	"iceberg": {"db.x", "db.y", "Table", func(w *lt.World, id string) object {
		return objectOf(w.DeclareIcebergTable(id),
			func(t *plan.IcebergTable) *plan.Text { return &t.Name }, func(t *plan.IcebergTable) *plan.Text { return &t.Owner })
	}},
}

// forKinds runs a test for each kind but the named ones.
func forKinds(t *testing.T, test func(w *lt.World, k kind), except ...string) {
	for name, k := range kinds {
		if !slices.Contains(except, name) {
			t.Run(name, func(t *testing.T) { test(lt.NewWorld(t), k) })
		}
	}
}

// makeElsewhere has another configuration create an object, and returns its origin.
func (k kind) makeElsewhere(w *lt.World, id string) catalog.Origin {
	w.T.Helper()
	other := w.Elsewhere()
	k.declare(other, id)
	other.Plan().Apply().Succeeds()
	return w.Origin(id)
}

// makeAnewElsewhere gives an Iceberg table another UUID too, unlike [lt.World.MakeAnew].
func (k kind) makeAnewElsewhere(w *lt.World, id string) catalog.Origin {
	w.T.Helper()
	w.Drop(id)
	return k.makeElsewhere(w, id)
}

func TestAnExistingObjectIsImportedAndNeverOverwritten(t *testing.T) {
	forKinds(t, func(w *lt.World, k kind) {
		o := k.declare(w, k.id)
		o.importAs(k.id).Fails(checks.OperationFailed)
		early := w.Plan()
		theirs := k.makeElsewhere(w, k.id)
		w.WithoutWrites(func() {
			early.Apply().Fails(checks.AlreadyExists)
			w.Plan().Fails(checks.AlreadyExists)
			o.importAs(k.id).Passes()
			w.Plan().WantActions()
		})
		w.WantOrigin(k.id, theirs)
	})
}

func TestAnObjectThatAppearsJustBeforeItsCreateStaysOutOfTheState(t *testing.T) {
	forKinds(t, func(w *lt.World, k kind) {
		o := k.declare(w, k.id)
		p := w.Plan()
		p.BeforeWrite = func() { k.makeElsewhere(w, k.id) }
		w.WithoutWrites(func() { p.Apply().Fails(checks.AlreadyExists) })
		lt.Want(w, "whether it is in the state", o.inState(), false)
	})
}

// Terraform does not show the plan a tainted object's state, so only the name could tell which object that is.
func TestATaintedObjectUnderAnotherNameIsDroppedOnlyIfThePlanSawIt(t *testing.T) {
	forKinds(t, func(w *lt.World, k kind) {
		o := k.declare(w, k.id)
		w.Plan().Apply().Succeeds()
		o.taint()
		o.rename("y")
		early := w.Plan()
		theirs := k.makeAnewElsewhere(w, k.id)
		w.WithoutWrites(func() { early.Apply().Fails(checks.StalePlan) })
		w.WantOrigin(k.id, theirs)
		w.Plan().Apply().Succeeds()
		lt.Want(w, "whether it is tainted", o.tainted(), false)
	})
}

func TestAPlanIsNotAppliedToAnObjectThatWasMadeAnew(t *testing.T) {
	for name, change := range map[string]func(object){
		"update": func(o object) { o.edit() },
		"rename": func(o object) { o.rename("y") },
		"drop":   func(o object) { o.remove() },
	} {
		t.Run(name, func(t *testing.T) {
			forKinds(t, func(w *lt.World, k kind) {
				o := k.declare(w, k.id)
				w.Apply()
				change(o)
				p := w.Plan()
				theirs := k.makeAnewElsewhere(w, k.id)
				w.WithoutWrites(func() { p.Apply().Fails(checks.StalePlan) })
				w.WantOrigin(k.id, theirs)
				lt.Want(w, "the next plan's warnings of it", len(w.Plan().List.Of(checks.MadeAnew)), 1)
			})
		})
	}
}

func TestAnObjectThatAnotherClientDropsIsCreatedAgain(t *testing.T) {
	forKinds(t, func(w *lt.World, k kind) {
		o := k.declare(w, k.id)
		w.Apply()
		o.edit()
		p := w.Plan()
		w.Drop(k.id)
		p.Apply().Fails(checks.StalePlan)
		p = w.Plan()
		p.WantActions(lt.Create)
		p.Apply().Succeeds()
		w.WantObjects(k.id)
	})
}

func TestARenameKeepsTheObjectAndNeedsAFreeName(t *testing.T) {
	forKinds(t, func(w *lt.World, k kind) {
		o := k.declare(w, k.id)
		w.Apply()
		ours := w.Origin(k.id)
		k.makeElsewhere(w, k.otherID)
		o.rename("y")
		w.Plan().Fails(checks.AlreadyExists)
		w.Drop(k.otherID)
		w.Apply()
		w.WantObjects(k.otherID)
		w.WantOrigin(k.otherID, ours)
	}, "database")
}

func TestAnUnconfirmedRenameIsFoundOutByTheNextRefresh(t *testing.T) {
	for name, c := range map[string]struct {
		fault         memory.Fault
		oldNameIsUsed bool
	}{
		"it arrived":                           {memory.LoseAnswer, false},
		"it did not arrive":                    {memory.LoseRequest, false},
		"it arrived, and the old name is used": {memory.LoseAnswer, true},
	} {
		t.Run(name, func(t *testing.T) {
			forKinds(t, func(w *lt.World, k kind) {
				o := k.declare(w, k.id)
				w.Apply()
				ours := w.Origin(k.id)
				o.rename("y")
				p := w.Plan()
				w.CutOffAt("Put"+k.noun, c.fault)
				p.Apply().Fails(checks.OperationFailed)
				w.Mend()
				want := []string{k.otherID}
				if c.oldNameIsUsed {
					k.makeBeside(w)
					want = []string{k.id, k.otherID}
				}
				w.Plan().Apply().Succeeds()
				w.WantObjects(want...)
				w.WantOrigin(k.otherID, ours)
				w.Plan().WantActions()
			}, "database")
		})
	}
}

// makeBeside has another client use the name x, wherever the directory of that name may be.
func (k kind) makeBeside(w *lt.World) {
	if k.noun == "Function" {
		k.makeElsewhere(w, k.id)
	} else {
		w.MakeTable(k.id)
	}
}

func TestAnotherObjectUnderTheNewNameIsNotTakenForARenamedOne(t *testing.T) {
	forKinds(t, func(w *lt.World, k kind) {
		o := k.declare(w, k.id)
		w.Apply()
		o.rename("y")
		p := w.Plan()
		w.CutOffAt("Put"+k.noun, memory.LoseRequest)
		p.Apply().Fails(checks.OperationFailed)
		w.Mend()
		w.Drop(k.id)
		theirs := k.makeElsewhere(w, k.otherID)
		w.Plan().Fails(checks.AlreadyExists)
		o.remove()
		w.Apply()
		w.WantOrigin(k.otherID, theirs)
	}, "database")
}

func TestACreateThatMayHaveArrivedLeavesATaintedState(t *testing.T) {
	for name, c := range map[string]struct {
		fault   memory.Fault
		tainted bool
		next    lt.Action
	}{
		"arrived":    {memory.LoseAnswer, true, lt.Replace},
		"lost":       {memory.LoseRequest, true, lt.Create},
		"never sent": {memory.Unreachable, false, lt.Create},
	} {
		t.Run(name, func(t *testing.T) {
			forKinds(t, func(w *lt.World, k kind) {
				o := k.declare(w, k.id)
				p := w.Plan()
				w.CutOffAt("Add"+k.noun, c.fault)
				p.Apply().Fails(checks.OperationFailed)
				lt.Want(w, "whether it is tainted", o.tainted(), c.tainted)
				w.Mend()
				p = w.Plan()
				p.WantActions(c.next)
				p.Apply().Succeeds()
				w.WantObjects(k.id)
				w.Plan().WantActions()
			})
		})
	}
}

func TestTwoResourcesClashInEitherOrder(t *testing.T) {
	for name, c := range map[string]struct {
		first  func(object)
		want   problem.Check
		except []string
	}{
		"a new address":     {func(o object) { o.remove() }, checks.DropsDeclared, nil},
		"declared twice":    {func(object) {}, checks.DeclaredTwice, nil},
		"a name used again": {func(o object) { o.rename("y") }, checks.NameReused, []string{"database"}},
	} {
		t.Run(name, func(t *testing.T) {
			forKinds(t, func(w *lt.World, k kind) {
				first := k.declare(w, k.id)
				w.Apply()
				c.first(first)
				k.declare(w, k.id)
				for range 2 {
					if found := w.Plan().List; !found.Of(c.want).HasError() {
						w.T.Errorf("no error of %s among %+v", c.want.Name, found)
					}
					w.Reverse()
				}
			}, c.except...)
		})
	}
}

func TestAnApplyDoesNotDropWhatAnotherResourceProvesToKeep(t *testing.T) {
	forKinds(t, func(w *lt.World, k kind) {
		old := k.declare(w, k.id)
		w.Apply()
		origin := w.Origin(k.id)
		old.remove()
		// The plan does not see the clash, as it does not if the other resource's name is unknown.
		p, session := w.Plan(), w.Session()
		session.Run().Claim(ddl.KeyOf(k.id), run.Keeps)
		p.ApplyIn(session).Fails(checks.DropsDeclared)
		w.WantOrigin(k.id, origin)
	})
}

func TestAStateIsNotUsedInAnotherCatalog(t *testing.T) {
	forKinds(t, func(w *lt.World, k kind) {
		o := k.declare(w, k.id)
		w.Apply()
		o.edit()
		update, destroy := w.Plan(), w.PlanDestroy()
		w.Catalog = "spark"
		w.WithoutWrites(func() {
			w.Plan().Fails(checks.OtherCatalog)
			update.Apply().Fails(checks.OtherCatalog)
			destroy.Apply().Fails(checks.OtherCatalog)
		})
	})
}

func TestAReadThatFailsDoesNotMeanThatTheObjectIsGone(t *testing.T) {
	forKinds(t, func(w *lt.World, k kind) {
		k.declare(w, k.id)
		w.Apply()
		w.Refuse(k.noun)
		w.Plan().Fails(checks.OperationFailed)
		w.CutOffAt("Catalog", memory.Unreachable)
		w.Plan().Fails(checks.OperationFailed)
	})
}

func TestAPlanDoesWithoutAServerThatIsNotThereYet(t *testing.T) {
	forKinds(t, func(w *lt.World, k kind) {
		o := k.declare(w, k.id)
		w.CutOffAt("Server", memory.Unreachable)
		p := w.Plan()
		p.Passes(checks.PlanUnchecked)
		p.Apply().Fails(checks.OperationFailed)
		w.Mend()
		p.Apply().Passes()

		o.edit()
		w.Unresolved = true
		p = w.Plan()
		p.Passes(checks.NotRefreshed)
		p.WantActions(lt.Update)
		w.Unresolved = false
		p.Apply().Passes()
		w.Plan().WantActions()
	})
}
