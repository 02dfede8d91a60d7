package writer

import (
	"errors"
	"fmt"
	"strings"
)

// UnconfirmedError means that a write was sent and may have taken effect, but that the server was
// not then seen to hold what was intended.
type UnconfirmedError struct {
	Err error
}

func (e *UnconfirmedError) Error() string {
	return "the change was sent but could not be confirmed; the next plan will show what the server holds: " + e.Err.Error()
}

func (e *UnconfirmedError) Unwrap() error { return e.Err }

// IsUnconfirmed reports whether err is an *UnconfirmedError.
func IsUnconfirmed(err error) bool {
	_, ok := errors.AsType[*UnconfirmedError](err)
	return ok
}

// unconfirmed is for the failure of a later step of an operation. It says what the earlier ones have left.
func unconfirmed(cause error, format string, args ...any) error {
	if inner, is := errors.AsType[*UnconfirmedError](cause); is {
		cause = inner.Err
	}
	return &UnconfirmedError{Err: fmt.Errorf("%s. The cause: %w", fmt.Sprintf(format, args...), cause)}
}

// LockLeftError means that an operation succeeded, but that its lock could not then be released.
type LockLeftError struct {
	Err error
}

func (e *LockLeftError) Error() string { return "the change was made, but " + e.Err.Error() }

func (e *LockLeftError) Unwrap() error { return e.Err }

var errMismatch = errors.New("the server reported success, but reading back shows a difference")

func mismatch(differences []string) error {
	return fmt.Errorf("%w in: %s. It may have ignored or rewritten the value, or another client wrote at the same moment",
		errMismatch, strings.Join(differences, ", "))
}
