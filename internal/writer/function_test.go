package writer_test

import (
	"context"
	"testing"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/checks"
	"terraform-provider-metastore/internal/store/memory"
)

func (f *fixture) mask() catalog.Function {
	f.Helper()
	stored, err := f.other.Function(f.Context(), "sales", "mask")
	f.ok(err)
	return stored
}

var newJars = []string{"file:/new.jar"}

func withNewJars(m *catalog.Function) { m.Jars = newJars }

func TestAFunctionThatWasMadeAnewIsLeft(t *testing.T) {
	f := newFixture(t)
	planned := f.function(mask).Origin
	f.ok(f.other.DropFunction(f.ctx, mask.Key(), planned))
	f.function(mask)
	f.stoppedBy(f.w.DropFunction(f.ctx, mask.Key(), planned), checks.StalePlan)
	f.stoppedBy(errorOf(f.w.UpdateFunction(f.ctx, changingFunction(planned, withNewJars))), checks.StalePlan)
	f.wrote()
}

func TestAFunctionIsRenamedOnlyToAFreeName(t *testing.T) {
	f := newFixture(t)
	f.function(mask)
	f.function(catalog.Function{Database: "sales", Name: "hide", Class: "Hide"})
	f.stoppedBy(updateMask(func(m *catalog.Function) { m.Name = "hide" })(f), checks.AlreadyExists)
	f.stoppedBy(updateMask(func(m *catalog.Function) { m.Name, m.Jars = "hide", newJars })(f), checks.AlreadyExists)
	f.stoppedBy(updateMask(func(m *catalog.Function) { m.Database = "web" })(f), checks.NoSuchDatabase)
	f.wrote()
}

func TestAFunctionIsMadeAgainForNewResources(t *testing.T) {
	const remove, add = "RemoveFunction sales.mask", "AddFunction sales.mask"
	start := func(t *testing.T) *fixture {
		t.Helper()
		f := newFixture(t)
		f.function(mask)
		f.ok(f.store.Mark(mask.Key(), ""))
		return f
	}

	t.Run("with all else of the old one", func(t *testing.T) {
		f := start(t)
		f.store.Inject("RemoveFunction", memory.Fault{After: f.interruptible()})
		f.store.Inject("AddFunction", memory.LoseRequest)
		f.ok(updateMask(withNewJars)(f))
		f.wrote(remove, add, add)
		f.equal("the jars", f.mask().Jars, newJars)
		f.stillMarked(mask.Key(), "")
	})
	t.Run("not after an interruption", func(t *testing.T) {
		f := start(t)
		f.store.Inject("Function", memory.Fault{After: f.interruptible()})
		f.failed(updateMask(withNewJars)(f), context.Canceled)
		f.wrote()
	})
	t.Run("not if it cannot be dropped", func(t *testing.T) {
		f := start(t)
		f.store.Inject("RemoveFunction", memory.Refuse)
		f.failed(updateMask(withNewJars)(f), memory.Refuse.Err)
		f.wrote(remove)
	})
	t.Run("and the old one is put back if the new one is refused", func(t *testing.T) {
		f := start(t)
		f.store.Inject("AddFunction", memory.Refuse)
		stored, err := f.w.UpdateFunction(f.ctx, changingFunction(f.mask().Origin, withNewJars))
		f.failed(err, memory.Refuse.Err)
		f.equal("the jars", f.mask().Jars, mask.Jars)
		f.equal("the function that is returned", stored, f.mask())
		f.stillMarked(mask.Key(), "")
	})
	t.Run("and its loss is reported", func(t *testing.T) {
		f := start(t)
		f.store.Inject("AddFunction", memory.Refuse, memory.Unreachable)
		f.unconfirmed(updateMask(withNewJars)(f), "sales.mask was dropped", "could not be created again")
	})
}
