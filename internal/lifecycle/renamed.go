package lifecycle

import (
	"errors"

	"terraform-provider-metastore/internal/store"
)

// A finder reads the object that a resource holds.
type finder[T any] struct {
	read func(database, name string) (T, error)
	// isMissing tells whether an error of read means that no such object has the name.
	isMissing func(error) bool
	// isAnother tells whether an object is not the held one, though it may have its name.
	isAnother func(T) bool
}

// find reads the object under the name that the state has. If it is not there, and the last apply could not
// confirm a rename to the id renamingTo, it also looks under that. It reports whether it found the object there.
func (f finder[T]) find(database, name, renamingTo string) (_ T, renamed bool, _ error) {
	stored, err := f.read(database, name)
	if renamingTo == "" || !f.isElsewhere(stored, err) {
		return stored, false, err
	}
	to := tableKeyOf(renamingTo)
	underNewName, errOfNewName := f.read(to.Database, to.Table)
	if f.isElsewhere(underNewName, errOfNewName) {
		return stored, false, err
	}
	return underNewName, true, errOfNewName
}

// isElsewhere reports whether a read proves that the held object does not have a name. A read that fails proves nothing.
func (f finder[T]) isElsewhere(found T, err error) bool {
	if err != nil {
		return f.isMissing(err)
	}
	return f.isAnother(found)
}

func isNotFound(err error) bool {
	return errors.Is(err, store.ErrNotFound)
}
