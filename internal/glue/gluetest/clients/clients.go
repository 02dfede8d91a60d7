// Package clients connects the store of package glue to the stand-in, for the tests of what lies above a store.
package clients

import (
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/aws/ratelimit"
	"github.com/aws/aws-sdk-go-v2/aws/retry"

	"terraform-provider-metastore/internal/glue"
	"terraform-provider-metastore/internal/glue/gluetest"
)

// Harsh has the modes in which Glue is slow to tell the truth, but refuses nothing for good.
var Harsh = gluetest.Modes{ThrottleEvery: 7, StaleReads: 2, KeysPerBatch: 2}

// UnderTest returns the client that meets the stand-in's modes and faults. Its pauses take next to no time.
func UnderTest(server *gluetest.Server) *glue.Store { return connect(server.Config(), "terraform") }

// Other returns a client that meets none of them.
func Other(server *gluetest.Server) *glue.Store { return connect(server.OtherConfig(), "etl") }

func connect(config aws.Config, user string) *glue.Store {
	config.Retryer = func() aws.Retryer {
		return retry.NewStandard(func(o *retry.StandardOptions) { o.MaxAttempts, o.RateLimiter = 25, ratelimit.None })
	}
	return glue.New(glue.Config{AWS: config, CatalogID: gluetest.Account, User: user, FirstPause: 10 * time.Nanosecond})
}

// Settle lets the time pass after which no read is stale, as it does between two runs of Terraform.
func Settle(server *gluetest.Server) { server.Checkpoint()() }

// StoppedStandIn returns a stand-in whose clock moves only by [gluetest.Server.Advance].
func StoppedStandIn() *gluetest.Server {
	server := gluetest.New()
	server.SetClock(func() time.Time { return time.Date(2026, time.January, 1, 0, 0, 0, 0, time.UTC) })
	return server
}
