package lifecycle

import (
	"context"
	"slices"

	"terraform-provider-metastore/internal/catalog"
)

// NoteHeld tells the run what a resource's state has, as its refresh begins.
func (s *Session) NoteHeld(keys ...catalog.Key) {
	s.noteArrival()
	s.run.NoteHeld(keys...)
}

// Unmanaged returns those of some objects that no resource of the run holds or declares. It waits while other resources keep coming.
// One that refers to the caller cannot come, since Terraform has it wait for the caller.
func (s *Session) Unmanaged(ctx context.Context, keys []catalog.Key) []catalog.Key {
	s.awaitAll(ctx, keys, s.run.IsManaged, s.views.patience)
	return slices.DeleteFunc(slices.Clone(keys), s.run.IsManaged)
}
