package emr

import (
	"context"
	"errors"
	"strings"
	"sync"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	awsmiddleware "github.com/aws/aws-sdk-go-v2/aws/middleware"
	"github.com/aws/aws-sdk-go-v2/aws/retry"
	"github.com/aws/aws-sdk-go-v2/service/emrcontainers"
	"github.com/aws/aws-sdk-go-v2/service/emrcontainers/types"
	"github.com/aws/smithy-go/middleware"
	"golang.org/x/time/rate"

	"terraform-provider-metastore/internal/wait"
)

// ErrNotFound means that AWS has no such template or virtual cluster.
var ErrNotFound = errors.New("not found")

// Client calls EMR on EKS in one region. AWS counts its quotas by account and region, so all work
// there should go through one Client.
type Client struct {
	api *emrcontainers.Client
	// second is the unit of every wait.
	second time.Duration
	// limiters holds a *rate.Limiter for each operation's name.
	limiters sync.Map
}

// NewClient returns a client whose waits are counted in the given unit: time.Second, unless a
// test runs on a faster clock.
func NewClient(cfg aws.Config, second time.Duration) *Client {
	c := &Client{second: second}
	c.api = emrcontainers.NewFromConfig(cfg, func(o *emrcontainers.Options) {
		o.Retryer = retry.AddWithMaxBackoffDelay(o.Retryer, 20*second)
		o.APIOptions = append(o.APIOptions, func(stack *middleware.Stack) error {
			return stack.Finalize.Insert(middleware.FinalizeMiddlewareFunc("Quota", c.keepToQuota), "Retry", middleware.After)
		})
	})
	return c
}

// keepToQuota holds back each attempt until AWS's quota for the operation has room for it. Retries
// then have to cover only what others in the account use.
func (c *Client) keepToQuota(ctx context.Context, in middleware.FinalizeInput, next middleware.FinalizeHandler) (
	middleware.FinalizeOutput, middleware.Metadata, error,
) {
	operation := awsmiddleware.GetOperationName(ctx)
	burst, interval := 25, c.second
	if strings.Contains(operation, "VirtualCluster") {
		burst, interval = 100, c.second/5
	}
	entry, _ := c.limiters.LoadOrStore(operation, rate.NewLimiter(rate.Every(interval), burst))
	limiter, _ := entry.(*rate.Limiter)
	if !wait.For(ctx, limiter.Reserve().Delay()) {
		return middleware.FinalizeOutput{}, middleware.Metadata{}, ctx.Err()
	}
	return next.HandleFinalize(ctx, in)
}

// errStillWaiting is poll's answer when its time is up.
var errStillWaiting = errors.New("still waiting")

// poll calls done after pauses that grow from one second to ten, until it says yes or fails, or
// the pauses add up to patience seconds.
func (c *Client) poll(ctx context.Context, patience int, done func() (bool, error)) error {
	for pause, waited := 1, 0; ; pause = min(2*pause, 10) {
		if finished, err := done(); finished || err != nil {
			return err
		}
		if waited >= patience {
			return errStillWaiting
		}
		if !wait.For(ctx, time.Duration(pause)*c.second) {
			return ctx.Err()
		}
		waited += pause
	}
}

// isAbsence recognises both of the API's ways to say that something is not there.
func isAbsence(err error) bool {
	if invalid, ok := errors.AsType[*types.ValidationException](err); ok {
		message := invalid.ErrorMessage()
		return strings.Contains(message, "does not exist") || strings.Contains(message, "doesn't exist")
	}
	_, missing := errors.AsType[*types.ResourceNotFoundException](err)
	return missing
}
