package writer

import (
	"context"
	"errors"

	"terraform-provider-metastore/internal/problem"
	"terraform-provider-metastore/internal/store"
	"terraform-provider-metastore/internal/wait"
)

// mostRereads is how often an object is read again within [store.Options.StaleFor]. Each pause is twice the one before.
const mostRereads = 6

// awaitsFresherRead pauses, and returns true, if what an inspector has found may come of a read that is out of date.
// So a write is neither called ignored, nor sent again, nor refused, before the store has had its time to catch up.
func (c *convergence) awaitsFresherRead(ctx context.Context, pending *pendingWrite, err error) bool {
	if c.options.StaleFor == 0 || c.rereads == mostRereads || !c.mayBeStale(pending, err) {
		return false
	}
	pause := c.options.StaleFor / (1 << mostRereads) << c.rereads
	c.rereads++
	return wait.For(ctx, pause)
}

func (c *convergence) mayBeStale(pending *pendingWrite, err error) bool {
	if err == nil {
		return pending != nil && (c.sent() || pending.refusal != nil)
	}
	_, isRefusal := errors.AsType[*problem.Error](err)
	return isRefusal || errors.Is(err, errMismatch) || errors.Is(err, store.ErrNotFound) || errors.Is(err, store.ErrExists)
}
