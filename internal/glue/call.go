package glue

import (
	"context"
	"errors"
	"math/rand/v2"
	"net"
	"net/http"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	sdk "github.com/aws/aws-sdk-go-v2/service/glue"
)

// An operation is a method of the SDK's client.
type operation[In, Out any] func(context.Context, *In, ...func(*sdk.Options)) (*Out, error)

// read makes a call that is safe to repeat.
func read[In, Out any](ctx context.Context, s *Store, call operation[In, Out], input *In) (*Out, error) {
	t := &tries{firstPause: s.options.FirstPause}
	output, err := call(ctx, input, t.takeOver)
	return output, t.classified(err)
}

var errWriteInPlan = errors.New("the store of a plan was asked to write, which is a fault of the provider")

// write makes a call that is repeated only if it is known to have had no effect.
func write[In, Out any](ctx context.Context, s *Store, call operation[In, Out], input *In) (*Out, error) {
	if s.plan != nil {
		return nil, errWriteInPlan
	}
	t := &tries{firstPause: s.options.FirstPause, isWrite: true}
	output, err := call(ctx, input, t.takeOver)
	return output, t.classified(err)
}

// tries stands between the SDK and both its retryer and its HTTP client, for one call. Left alone, the SDK
// would send a write again after a lost reply.
type tries struct {
	aws.RetryerV2
	transport  sdk.HTTPClient
	firstPause time.Duration
	isWrite    bool

	// sent is set once a request may have reached Glue, and undialled if the last one found no connection.
	sent, undialled bool
	transitFailures int
}

func (t *tries) takeOver(o *sdk.Options) {
	retryer, ok := o.Retryer.(aws.RetryerV2)
	if !ok {
		retryer = aws.NopRetryer{}
	}
	t.RetryerV2, t.transport = retryer, o.HTTPClient
	o.Retryer, o.HTTPClient = t, t
}

// Do implements the SDK's HTTP client.
func (t *tries) Do(request *http.Request) (*http.Response, error) {
	response, err := t.transport.Do(request)
	failure, ok := errors.AsType[*net.OpError](err)
	t.undialled = ok && (failure.Op == "dial" || failure.Op == "proxyconnect")
	t.sent = t.sent || !t.undialled
	return response, err
}

// IsErrorRetryable implements [aws.Retryer]. Only throttling gets all the tries that the AWS settings allow,
// which would take minutes to report an endpoint that is down.
func (t *tries) IsErrorRetryable(err error) bool {
	code := codeOf(err)
	if isThrottling(code) {
		return true
	}
	t.transitFailures++
	mayPass := t.undialled || !t.isWrite && (isInconclusive(code) || t.RetryerV2.IsErrorRetryable(err))
	return mayPass && t.transitFailures <= transitRetries
}

// RetryDelay implements [aws.Retryer].
func (t *tries) RetryDelay(attempt int, _ error) (time.Duration, error) {
	return pauseAfter(attempt, t.firstPause), nil
}

// pauseAfter doubles with each attempt, up to a bound. Half of it is random, so that throttled calls do not return together.
func pauseAfter(attempt int, first time.Duration) time.Duration {
	const mostDoublings = 6
	half := first << min(attempt, mostDoublings) / 2
	return half + rand.N(half+1)
}
