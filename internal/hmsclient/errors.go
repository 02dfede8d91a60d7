package hmsclient

import (
	"errors"
	"regexp"

	"terraform-provider-metastore/internal/hmsclient/rpc"
	"terraform-provider-metastore/internal/store"
)

// The exceptions that the metastore's methods declare.
const (
	errNoSuchObject     rpc.Exception = "no such object"
	errAlreadyExists    rpc.Exception = "the object already exists"
	errInvalidObject    rpc.Exception = "invalid object"
	errInvalidOperation rpc.Exception = "invalid operation"
	errMeta                           = rpc.ErrMeta
)

// refusalClasses has the refusals that only their message tells apart.
var refusalClasses = []struct {
	message *regexp.Regexp
	class   error
}{
	{regexp.MustCompile(`The table has been modified`), store.ErrConflict},
	// The condition of an alter needs the server's direct SQL, which can be turned off.
	{regexp.MustCompile(`SQL is not operational`), store.ErrCannotCompare},
	{regexp.MustCompile(`incompatible with the existing columns`), store.ErrColumnTypes},
	// Any other failure to make the directory has a cause after the name.
	{regexp.MustCompile(`^Unable to create database managed directory .*, failed to create database \w+$`), store.ErrManagedDirectoryExists},
}

// classified puts the error of a call in the classes of package store.
func classified(err error) error {
	if refusal, refused := errors.AsType[*rpc.ServerError](err); refused {
		return store.Classify(err, classOf(refusal))
	}
	if failure, inTransit := errors.AsType[*rpc.TransportError](err); inTransit && failure.Sent {
		err = store.Classify(err, store.ErrLost)
	}
	if rpc.IsUnreachable(err) {
		err = store.Classify(err, store.ErrUnreachable)
	}
	return err
}

func classOf(refusal *rpc.ServerError) error {
	switch refusal.Exception {
	case errNoSuchObject:
		return store.ErrNotFound
	case errAlreadyExists:
		return store.ErrExists
	}
	for _, known := range refusalClasses {
		if known.message.MatchString(refusal.Message) {
			return known.class
		}
	}
	return store.ErrRefused
}
