package writer_test

import (
	"testing"

	"terraform-provider-metastore/internal/glue/gluetest"
	"terraform-provider-metastore/internal/writer"
)

// To the writer, a partition that an engine has put back as it was looks like one whose update was ignored.
func TestOnGlueACascadeThatAnInsertUndoesIsMadeAgain(t *testing.T) {
	f := newGlueFixture(t)
	f.glue.FailNext("BatchUpdatePartition", 2, gluetest.Fault{Ignored: true})
	f.ok(cascadeToTrips(f.fixture))
	f.equal("whether the partitions have followed", isCascaded(f.fixture), true)

	f.reset(gluetest.Modes{})
	f.glue.FailNext("BatchUpdatePartition", 3, gluetest.Fault{Ignored: true})
	f.equal("whether it ends unconfirmed if they never do", writer.IsUnconfirmed(cascadeToTrips(f.fixture)), true)
	f.equal("whether the next apply goes on", f.read("trips").IsUnfinished(), true)
}

func TestOnGlueACascadePassesOverAPartitionThatAJobDrops(t *testing.T) {
	for _, others := range [][]string{nil, {"day=2"}} {
		f := newGlueFixture(t)
		f.addPartitions(trips, others...)
		dropped := false
		f.glue.Intercept(func(call gluetest.Call) gluetest.Fault {
			if call.Operation == "BatchUpdatePartition" && !dropped {
				dropped = true
				f.ok(f.other.Store().RemovePartitions(f.ctx, trips.Key(), []string{"day=1"}))
			}
			return gluetest.Fault{}
		})
		f.ok(cascadeToTrips(f.fixture))
		f.equal("the partitions", len(f.partitions("trips")), len(others))
		f.equal("whether they have followed", isCascaded(f.fixture), true)
	}
}
