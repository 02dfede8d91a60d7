// Package wait has the pauses and deadlines that a context ends.
package wait

import (
	"context"
	"time"
)

// For pauses. It returns false if ctx has ended, or ends first.
func For(ctx context.Context, length time.Duration) bool {
	select {
	case <-time.After(length):
		return ctx.Err() == nil
	case <-ctx.Done():
		return false
	}
}

// BackOff pauses twice as long after each attempt, up to a bound. Attempts count from zero.
func BackOff(ctx context.Context, first time.Duration, attempt int) bool {
	const mostDoublings = 6
	return For(ctx, first<<min(attempt, mostDoublings))
}

// grace is how long a cancelled operation may go on to learn the fate of a write in flight.
const grace = 10 * time.Second

// WithGrace returns a context that ends a while after ctx does.
func WithGrace(ctx context.Context) (context.Context, context.CancelFunc) {
	graceful, cancel := context.WithCancel(context.WithoutCancel(ctx))
	stop := context.AfterFunc(ctx, func() { time.AfterFunc(grace, cancel) })
	return graceful, func() {
		stop()
		cancel()
	}
}
