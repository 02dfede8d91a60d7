package partitionsync

import (
	"context"
	"time"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/lifecycle"
)

// A progressLog tells Terraform's log how far long work has come. It is for one goroutine at a time.
type progressLog struct {
	ctx   context.Context
	table catalog.Key
	last  time.Time
}

const progressInterval = 5 * time.Second

func newProgressLog(ctx context.Context, table catalog.Key) *progressLog {
	return &progressLog{ctx: ctx, table: table, last: time.Now()}
}

// note logs now and then, and at the end of a stage. A total of zero is not known.
func (l *progressLog) note(stage string, done, total int) {
	if time.Since(l.last) < progressInterval && (done < total || total == 0) {
		return
	}
	l.last = time.Now()
	if total > 0 {
		lifecycle.LogProgress(l.ctx, "%s: %s (%d of %d)", l.table, stage, done, total)
	} else {
		lifecycle.LogProgress(l.ctx, "%s: %s (%d so far)", l.table, stage, done)
	}
}
