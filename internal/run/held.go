package run

import (
	"slices"

	"terraform-provider-metastore/internal/catalog"
)

// NoteHeld records that some resource's state has these objects. A refresh says so before it reads them.
func (r *Run) NoteHeld(keys ...catalog.Key) { r.setHeld(keys, true) }

// NoteForgotten records that the run takes these objects out of their resource's state, and leaves them in the metastore.
func (r *Run) NoteForgotten(keys ...catalog.Key) { r.setHeld(keys, false) }

func (r *Run) setHeld(keys []catalog.Key, held bool) {
	defer r.lock()()
	for _, key := range keys {
		r.object(key).held = held
	}
}

// IsManaged reports whether some resource that the run has seen so far holds an object, or declares it.
func (r *Run) IsManaged(key catalog.Key) bool {
	defer r.lock()()
	o := r.objects[key]
	return o != nil && (o.held || slices.ContainsFunc(o.roles, func(role Role) bool { return role != ReliesOn }))
}
