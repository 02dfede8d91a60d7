package tables

import (
	"testing"

	"terraform-provider-metastore/internal/store/storetest"
	"terraform-provider-metastore/internal/testenv"
)

// The rest of the contract is run in package hmsclient, whose servers have no SQL tables for locks.
func TestAccContractOfLocks(t *testing.T) {
	onEachHive(t, func(t *testing.T, hive *testenv.Hive) {
		storetest.RunLocks(t, clientOf(newSandbox(t, hive, 0).direct))
	})
}
