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
