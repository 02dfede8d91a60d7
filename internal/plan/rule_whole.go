package plan

import (
	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/checks"
	"terraform-provider-metastore/internal/problem"
)

// An omission is what it means to leave an attribute out of a configuration.
type omission uint8

const (
	// clearedIfOwned clears what an earlier apply set, and leaves anything else alone.
	clearedIfOwned omission = iota
	// alwaysKept is for what every object has, such as a location: it stays as it is.
	alwaysKept
	// absenceOwned is for what decides how files are read: an object created without it must go on having none.
	absenceOwned
)

// whole is the rule of an attribute that is owned as a whole.
type whole[R, T any] struct {
	name    string
	field   func(*R) *Value[T]
	leftOut omission
	// same reports whether a known value, which may be null, is another spelling of the recorded one.
	same func(value, recorded Value[T]) bool
	// respell, if set, gives the unchanged parts of a changed value their recorded spelling.
	// It must treat each part by itself, since any other may be unknown.
	respell func(value, recorded T) T
}

// text is the rule of a string.
func text[R any](name string, field func(*R) *Text, same func(a, b string) bool, leftOut omission) rule[R] {
	return whole[R, string]{name: name, field: field, leftOut: leftOut, same: func(a, b Text) bool { return same(a.Content, b.Content) }}
}

// objectName is the rule of the name of a database, table or view.
func objectName[R any](name string, field func(*R) *Text) rule[R] {
	return text(name, field, catalog.SameName, clearedIfOwned)
}

func verbatim(a, b string) bool { return a == b }

func (w whole[R, T]) spelledLike(value, recorded Value[T]) Value[T] {
	if w.respell == nil || !value.IsSet() || !recorded.IsSet() {
		return value
	}
	return Set(w.respell(value.Content, recorded.Content))
}

func (w whole[R, T]) Plan(planned, state *R, owned Ownership) {
	value, recorded := w.field(planned), *w.field(state)
	switch {
	case value.IsNull() && (w.leftOut == alwaysKept || !owned.has(w.name)):
		*value = recorded
	case value.IsSet() && recorded.IsSet() && !Equal(*value, recorded):
		*value = settle(w.spelledLike(*value, recorded), recorded, func(known Value[T]) bool { return w.same(known, recorded) })
	}
}

// Refresh leaves untracked what state does not track, so that engines cause no drift in it.
func (w whole[R, T]) Refresh(state, stored *R, owned Ownership) {
	recorded, found := w.field(state), *w.field(stored)
	tracked := !recorded.IsNull() || owned.has(w.name) || w.leftOut == alwaysKept
	if tracked && !w.same(*recorded, found) {
		*recorded = w.spelledLike(found, *recorded)
	}
}

func (w whole[R, T]) Own(config *R, owned, previous Ownership, created bool) {
	if !w.field(config).IsNull() || w.leftOut == absenceOwned && (created || previous.has(w.name)) {
		owned[w.name] = nil
	}
}

func (whole[R, T]) Release(_, _ *R, _ Ownership) problem.List { return nil }

// checkNotEmpty refuses "" where it would be taken for "left out".
func checkNotEmpty(ps *problem.List, at problem.Path, value Text) {
	if value == Set("") {
		checks.MissingValue.Errorf(ps, at, "Empty value",
			"%s is an empty string. Give it a value, or leave it out with null.", at[len(at)-1])
	}
}
