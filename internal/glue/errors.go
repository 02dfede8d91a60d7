package glue

import (
	"errors"
	"fmt"
	"net/http"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws/retry"
	"github.com/aws/smithy-go"
	smithyhttp "github.com/aws/smithy-go/transport/http"

	"terraform-provider-metastore/internal/store"
)

// The codes of Glue's errors that have a meaning of their own here.
const (
	codeNotFound = "EntityNotFoundException"
	codeExists   = "AlreadyExistsException"
	codeConflict = "ConcurrentModificationException"
	codeDenied   = "AccessDeniedException"
)

// refusalClasses has the answers that say something of the object. Throttling and bad credentials do not, and so are
// in no class: a caller may take the refusal of a listing for a missing database.
var refusalClasses = map[string]error{
	codeNotFound: store.ErrNotFound,
	codeExists:   store.ErrExists,
	codeConflict: store.ErrConflict,
	// Lake Formation also denies what does not exist, but a denial never proves that.
	codeDenied: store.ErrRefused,

	"InvalidInputException":                store.ErrRefused,
	"ValidationException":                  store.ErrRefused,
	"InvalidStateException":                store.ErrRefused,
	"ResourceNumberLimitExceededException": store.ErrRefused,
	"ResourceNotReadyException":            store.ErrRefused,
	"GlueEncryptionException":              store.ErrRefused,
	"FederationSourceException":            store.ErrRefused,
}

func codeOf(err error) string {
	if answer, ok := errors.AsType[smithy.APIError](err); ok {
		return answer.ErrorCode()
	}
	return ""
}

func isThrottling(code string) bool {
	_, is := retry.DefaultThrottleErrorCodes[code]
	return is
}

// isInconclusive reports whether an answer leaves open what became of a write, whatever its HTTP status.
func isInconclusive(code string) bool {
	return code == "InternalServiceException" || code == "OperationTimeoutException" || code == "FederationSourceRetryableException"
}

// classified puts the error of a call in the classes of package store.
func (t *tries) classified(err error) error {
	switch {
	case err == nil:
		return nil
	case t.undialled:
		return store.Classify(err, store.ErrUnreachable)
	case !t.sent: // Such as a failure to get credentials, whose code would be another service's.
		return err
	}
	code := codeOf(err)
	reply, replied := errors.AsType[*smithyhttp.ResponseError](err)
	isTurnedAway := replied && reply.HTTPStatusCode() >= http.StatusBadRequest && reply.HTTPStatusCode() < http.StatusInternalServerError
	switch class := refusalClasses[code]; {
	case isThrottling(code):
		return fmt.Errorf("%w. Lower Terraform's -parallelism, or raise max_retries in the provider's aws settings", err)
	case class != nil:
		return store.Classify(worded(err), class)
	case isTurnedAway && !isInconclusive(code):
		return err
	}
	return store.Classify(err, store.ErrLost)
}

// worded gives a refusal without the SDK's account of the transport.
func worded(err error) error {
	call, isCall := errors.AsType[*smithy.OperationError](err)
	answer, isAnswer := errors.AsType[smithy.APIError](err)
	switch {
	case !isCall || !isAnswer:
		return err
	case answer.ErrorCode() == codeDenied:
		return fmt.Errorf("access to Glue was denied: %s\n\nThe call needs %s on the catalog, the database and the object. "+
			"Under Lake Formation it needs a grant too, and a denial may also mean that the object does not exist", answer.ErrorMessage(), actionsOf(call.OperationName))
	}
	return fmt.Errorf("the call %s to Glue failed with %s: %s", call.OperationName, answer.ErrorCode(), answer.ErrorMessage())
}

// actionsOf names what a policy must allow for a call.
func actionsOf(call string) string {
	if single, isBatch := strings.CutPrefix(call, "Batch"); isBatch {
		return "the IAM actions glue:" + call + " and glue:" + single
	} else if call == "GetPartitionIndexes" {
		return "the IAM actions glue:" + call + " and glue:GetTable"
	}
	return "the IAM action glue:" + call
}

func refused(format string, args ...any) error {
	return store.Classify(fmt.Errorf(format, args...), store.ErrRefused)
}

// rawOf returns the object as Glue returned it.
func rawOf[T any](handle store.Handle) (*T, error) {
	raw, ok := handle.(*T)
	if !ok {
		return nil, errors.New("the object was not read from this store")
	}
	return raw, nil
}

// errNoObject is for a reply without the object asked for, which must pass neither for an empty one nor for none.
var errNoObject = errors.New("the reply from Glue has neither the object nor an error")
