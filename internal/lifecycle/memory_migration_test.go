package lifecycle

import (
	"encoding/json"
	"errors"
	"os"
	"testing"

	"github.com/google/go-cmp/cmp"

	"terraform-provider-metastore/internal/catalog"
)

// 0.1.0 wrote the two files when it renamed sales.rides, which had partitions, to sales.trips.
func TestKeysOfTheFirstReleaseAreMigrated(t *testing.T) {
	trips := catalog.TableKey("sales", "trips")
	for file, want := range map[string]Memory{
		"private_renamed_table.json": {Formerly: []catalog.Key{catalog.TableKey("sales", "rides")}},
		"private_partitions.json":    {Held: Held{Key: trips, Origin: catalog.Origin{Created: 1798717749}}},
	} {
		var released Memory
		content, err := os.ReadFile("../provider/testdata/released/0.1.0/" + file)
		if err := errors.Join(err, json.Unmarshal(content, &released)); err != nil {
			t.Fatal(err)
		}
		want.Owned = released.Owned
		if diff := cmp.Diff(want, released.migratedFromFirstRelease(trips)); diff != "" {
			t.Errorf("%s (-want +got):\n%s", file, diff)
		}
	}
}
