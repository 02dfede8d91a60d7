package gluetest

import (
	"errors"
	"fmt"
)

// The codes of Glue's errors.
const (
	NotFound   = "EntityNotFoundException"
	Exists     = "AlreadyExistsException"
	Conflict   = "ConcurrentModificationException"
	Invalid    = "InvalidInputException"
	Validation = "ValidationException"
	Denied     = "AccessDeniedException"
	OverQuota  = "ResourceNumberLimitExceededException"
	Throttled  = "ThrottlingException"
	Internal   = "InternalServiceException"
	TimedOut   = "OperationTimeoutException"
)

// An Error is Glue's refusal of a call, or of one entry of a batch.
type Error struct {
	Code, Message string
}

func (e *Error) Error() string { return e.Code + ": " + e.Message }

// errLost stands for a connection that breaks before the answer.
var errLost = errors.New("the connection broke")

func refuse(code, format string, args ...any) error {
	return &Error{code, fmt.Sprintf(format, args...)}
}

// refusalIn returns the Error that err is, or else an internal one.
func refusalIn(err error) *Error {
	if refusal, ok := errors.AsType[*Error](err); ok {
		return refusal
	}
	return &Error{Internal, err.Error()}
}

// errorDetail is the form in which a batch tells of an entry that failed.
func errorDetail(err error) Object {
	refusal := refusalIn(err)
	return Object{"ErrorCode": refusal.Code, "ErrorMessage": refusal.Message}
}
