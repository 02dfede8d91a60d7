// Package writer changes a catalog safely, through any store.
//
// Each operation reads the object, holds it against what the plan saw, writes only what differs, and reports
// success only once it has read the result back. The package also has the reads that take more than one call.
package writer

import (
	"sync"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/engines"
	"terraform-provider-metastore/internal/problem"
	"terraform-provider-metastore/internal/store"
)

// A Writer is safe for concurrent use.
type Writer struct {
	store store.Store
	// reads serves Database and Table. What is about to be written is always read from the store itself.
	reads store.Store
	// waivers hold for the checks that come before a write.
	waivers problem.Waivers
	engines engines.Listed
	// writableDatabases has the names of those that were seen to be no links.
	writableDatabases *sync.Map
	*mutexes
}

type mutexes struct {
	// byName has a *sync.Mutex for each catalog.Key.
	byName sync.Map
	// constraints is locked while constraints are lifted for a change. A foreign key spans two
	// tables, so it is one for all, and renames and drops share it.
	constraints sync.RWMutex
}

// New returns the writer that all operations on a store are to share.
func New(s store.Store) *Writer {
	return &Writer{store: s, reads: s, writableDatabases: new(sync.Map), mutexes: new(mutexes)}
}

// Store returns the store itself, which has no guards.
func (w *Writer) Store() store.Store { return w.store }

// Through returns a writer whose Database and Table answer from a snapshot, as far as that can.
func (w *Writer) Through(snapshot *store.Snapshot) *Writer {
	through := *w
	through.reads = snapshot.Over(w.store)
	return &through
}

// ForPlan returns a writer for the reads of one plan. Where the store has [store.PlanReads], it cannot write.
func (w *Writer) ForPlan() *Writer {
	forPlan := *w
	if reads, offered := w.store.(store.PlanReads); offered {
		forPlan.store = reads.ForPlan()
		forPlan.reads = forPlan.store
	}
	return &forPlan
}

// Waiving returns a writer that goes ahead in spite of the errors which the plan has shown as warnings.
func (w *Writer) Waiving(waivers problem.Waivers) *Writer {
	waiving := *w
	waiving.waivers = waivers
	return &waiving
}

// ForEngines returns a writer whose checks go by these engines.
func (w *Writer) ForEngines(listed engines.Listed) *Writer {
	adapted := *w
	adapted.engines = listed
	return &adapted
}

// refusal returns the errors that are not waived, or nil.
func (w *Writer) refusal(found problem.List) error {
	return w.waivers.Apply(found).Err()
}

// lockName keeps two writes to one name from being in flight at once. Of two racing creates,
// the loser's clean-up deletes the directory that the winner made.
func (m *mutexes) lockName(name catalog.Key) (unlock func()) {
	entry, _ := m.byName.LoadOrStore(name, new(sync.Mutex))
	mutex, _ := entry.(*sync.Mutex)
	mutex.Lock()
	return mutex.Unlock
}
