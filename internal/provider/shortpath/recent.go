package shortpath

import (
	"bytes"
	"sync"

	"github.com/hashicorp/terraform-plugin-go/tftypes"
)

// recentValues spares decoding a value twice: Terraform sends a configuration to be validated and
// a state to be read, and then sends both again to be planned.
type recentValues struct {
	mu      sync.Mutex
	entries [64]recentValue
	next    int
}

type recentValue struct {
	encoded []byte
	value   tftypes.Value
}

// maxRecentBytes keeps the few large values of a run from staying in memory.
const maxRecentBytes = 32 << 10

func (r *recentValues) find(encoded []byte) (tftypes.Value, bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, entry := range r.entries {
		if entry.encoded != nil && bytes.Equal(entry.encoded, encoded) {
			return entry.value, true
		}
	}
	return tftypes.Value{}, false
}

func (r *recentValues) keep(encoded []byte, value tftypes.Value) {
	if len(encoded) > 0 && len(encoded) <= maxRecentBytes {
		r.mu.Lock()
		defer r.mu.Unlock()
		r.entries[r.next], r.next = recentValue{encoded, value}, (r.next+1)%len(r.entries)
	}
}
