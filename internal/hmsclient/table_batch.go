package hmsclient

import (
	"context"
	"maps"
	"slices"
	"sync"
	"time"

	"terraform-provider-metastore/internal/catalog"
)

const (
	// fullBatch is half of Terraform's default parallelism, so that it works on one half while the other is on the wire.
	fullBatch = 5
	// maxLinger keeps one slow call from delaying the next.
	maxLinger = 100 * time.Millisecond
)

// tableReads gathers concurrent reads into batches, one open batch for each database.
type tableReads struct {
	mu       sync.Mutex
	open     map[string]*tableBatch
	inFlight int
	// linger is how long a batch waits to fill: as long as the last call took, unless that read was alone.
	linger time.Duration
}

type tableBatch struct {
	names      map[string]bool
	full, done chan struct{}
	tables     []catalog.StoredTable
	err        error
}

func (r *tableReads) join(ctx context.Context, c *Client, database, name string) *tableBatch {
	r.mu.Lock()
	defer r.mu.Unlock()
	batch := r.open[database]
	if batch == nil {
		batch = &tableBatch{names: map[string]bool{}, full: make(chan struct{}), done: make(chan struct{})}
		if r.open == nil {
			r.open = map[string]*tableBatch{}
		}
		r.open[database] = batch
		linger := r.linger
		if linger == 0 && r.inFlight > 0 {
			linger = maxLinger
		}
		go r.send(ctx, c, database, batch, linger)
	}
	batch.names[name] = true
	if len(batch.names) == fullBatch {
		delete(r.open, database)
		close(batch.full)
	}
	return batch
}

func (r *tableReads) send(ctx context.Context, c *Client, database string, batch *tableBatch, linger time.Duration) {
	defer close(batch.done)
	select {
	case <-batch.full:
	case <-time.After(linger):
	}
	r.mu.Lock()
	if r.open[database] == batch {
		delete(r.open, database)
	}
	r.inFlight++
	r.mu.Unlock()

	started := time.Now()
	batch.tables, batch.err = c.Tables(ctx, database, slices.Collect(maps.Keys(batch.names)))

	r.mu.Lock()
	defer r.mu.Unlock()
	r.inFlight--
	r.linger = 0
	if len(batch.names) > 1 {
		r.linger = min(time.Since(started), maxLinger)
	}
}
