//go:build !liveaws

package glue_test

import (
	"fmt"
	"testing"
	"time"

	"terraform-provider-metastore/internal/glue/gluetest"
)

// newAccount returns a stand-in that has another's database, and must be left with just that.
func newAccount(t *testing.T) account {
	server := gluetest.Start(t)
	if _, err := server.Do("CreateDatabase", gluetest.Object{"DatabaseInput": gluetest.Object{"Name": "theirs"}}); err != nil {
		t.Fatal(err)
	}
	databases := func() string { return fmt.Sprint(server.Do("GetDatabases", gluetest.Object{})) }
	before := databases()
	t.Cleanup(func() {
		if after := databases(); after != before {
			t.Errorf("the account had %s, and now has %s", before, after)
		}
	})
	return account{server.Config(), func() { server.Advance(time.Second) }}
}
