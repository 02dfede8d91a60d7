package partitionsync

import (
	"context"
	"time"

	"github.com/hashicorp/terraform-plugin-log/tflog"

	"terraform-provider-metastore/internal/catalog"
)

// A progressLog tells Terraform's log how far long work has come. It is for one goroutine at a time.
type progressLog struct {
	ctx  context.Context
	last time.Time
}

const progressInterval = 5 * time.Second

func newProgressLog(ctx context.Context, table catalog.Key) *progressLog {
	return &progressLog{ctx: tflog.SetField(ctx, "table", table.String()), last: time.Now()}
}

// note logs now and then, and at the end of a stage. A total of zero is not known.
func (l *progressLog) note(stage string, done, total int) {
	if time.Since(l.last) < progressInterval && (done < total || total == 0) {
		return
	}
	fields := map[string]any{"partitions": done}
	if total > 0 {
		fields["of"] = total
	}
	l.last = time.Now()
	tflog.Info(l.ctx, stage, fields)
}
