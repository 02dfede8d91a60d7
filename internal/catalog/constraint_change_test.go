package catalog_test

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"terraform-provider-metastore/internal/catalog"
)

func TestAConstraintIsDroppedOnlyIfOwnedOrDisplaced(t *testing.T) {
	on := func(kind catalog.ConstraintKind, name, column string) catalog.Constraint {
		return catalog.Constraint{Kind: kind, Name: name, Columns: []string{column}}
	}
	named, theirs, ours, oldKey := on(catalog.NotNull, "nn_1", "a"), on(catalog.NotNull, "", "b"), on(catalog.Unique, "", "c"), on(catalog.PrimaryKey, "pk_1", "a")
	newKey := on(catalog.PrimaryKey, "", "b")
	got := catalog.ChangeConstraints([]catalog.Constraint{named, theirs, ours, oldKey}, []catalog.Constraint{on(catalog.NotNull, "", "a"), newKey}, []string{ours.Slot()})
	want := catalog.ConstraintChange{Kept: []catalog.Constraint{named, theirs}, Added: []catalog.Constraint{newKey}, Dropped: []catalog.Constraint{ours, oldKey}}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}
