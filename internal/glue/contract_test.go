package glue_test

import (
	"testing"
	"time"

	"terraform-provider-metastore/internal/glue"
	"terraform-provider-metastore/internal/glue/gluetest"
	"terraform-provider-metastore/internal/store/storetest"
)

func TestContract(t *testing.T) {
	for name, modes := range map[string]gluetest.Modes{
		"plain": {},
		"throttled, with short pages and unprocessed keys": {ThrottleEvery: 7, ShortPages: true, KeysPerBatch: 2},
	} {
		t.Run(name, func(t *testing.T) {
			server := gluetest.Start(t)
			server.SetModes(modes)
			storetest.Run(t, storetest.Subject{
				Store: storeOn(server), Directory: t.TempDir(), NextSecond: func() { server.Advance(time.Second) },
				Unknown: unknownFieldsOn(server.OtherConfig()),
			})
		})
	}
}

func storeOn(server *gluetest.Server) *glue.Store {
	return glue.New(glue.Config{AWS: server.Config(), CatalogID: gluetest.Account, User: "terraform", FirstPause: time.Microsecond})
}
