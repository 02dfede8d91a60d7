package glue

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/glue/types"

	"terraform-provider-metastore/internal/store"
	"terraform-provider-metastore/internal/wait"
)

// A batch is a kind of write of many partitions. Glue carries out each entry by itself, and lists those that
// failed in a reply that reports success.
type batch[Entry any] struct {
	size int
	// harmless is the code of an entry that is already as it should be, if there is one.
	harmless string
	values   func(Entry) []string
	send     func([]Entry) ([]types.PartitionError, error)
}

// write stops at the first call in which an entry fails for good.
func (b batch[Entry]) write(ctx context.Context, s *Store, entries []Entry) error {
	written := 0
	for pending := range slices.Chunk(entries, b.size) {
		for idle := 0; len(pending) > 0; {
			failures, err := b.send(pending)
			if err != nil {
				return partial(err, written)
			}
			written += len(pending) - len(failures)
			again, err := b.sortOut(pending, failures)
			if idle++; len(again) < len(pending) {
				idle = 0
			}
			switch {
			case err != nil:
				return partial(err, written)
			case idle == mostIdleRounds:
				return partial(fmt.Errorf("%d calls in a row to Glue had every partition throttled", idle), written)
			case len(again) > 0 && !wait.For(ctx, pauseAfter(idle, s.options.FirstPause)):
				return partial(context.Cause(ctx), written)
			}
			pending = again
		}
	}
	return nil
}

// sortOut returns the entries that were throttled, or else the error of the others. An unknown outcome outweighs a refusal.
func (b batch[Entry]) sortOut(sent []Entry, failures []types.PartitionError) (again []Entry, _ error) {
	var lost, refusal error
	for _, failure := range failures {
		detail := cmp.Or(failure.ErrorDetail, &types.ErrorDetail{})
		code := aws.ToString(detail.ErrorCode)
		at := slices.IndexFunc(sent, func(entry Entry) bool { return slices.Equal(b.values(entry), failure.PartitionValues) })
		err := fmt.Errorf("the partition %q failed in Glue with %s: %s", failure.PartitionValues, code, aws.ToString(detail.ErrorMessage))
		switch class := refusalClasses[code]; {
		case code != "" && code == b.harmless:
		case isThrottling(code) && at >= 0:
			again = append(again, sent[at])
		case class != nil:
			refusal = cmp.Or(refusal, store.Classify(err, class))
		default:
			lost = cmp.Or(lost, store.Classify(err, store.ErrLost))
		}
	}
	return again, cmp.Or(lost, refusal)
}

// partial takes an error out of the class of refusals, which change nothing, once an entry has been written.
func partial(err error, written int) error {
	switch {
	case written == 0 || errors.Is(err, store.ErrLost):
		return err
	case errors.Is(err, store.ErrConflict): // It is worth another try, after a read.
		return store.Classify(errors.New(err.Error()), store.ErrLost)
	}
	return store.Classify(errors.New(err.Error()), store.ErrPartial)
}
