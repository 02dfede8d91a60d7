package sqlschema

import (
	"bytes"
	"testing"
	"testing/synctest"
	"time"

	"github.com/hashicorp/terraform-plugin-log/tflogtest"
)

func TestLongStepsLogProgress(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var log bytes.Buffer
		stop := logProgress(tflogtest.RootLogger(t.Context(), &log), "Still running SQL", map[string]any{"step": 3})
		time.Sleep(25 * time.Second)
		stop()
		time.Sleep(time.Minute)
		synctest.Wait()

		entries, err := tflogtest.MultilineJSONDecode(&log)
		if err != nil {
			t.Fatal(err)
		}
		var elapsed []any
		for _, entry := range entries {
			elapsed = append(elapsed, entry["elapsed"])
		}
		wantEqual(t, "reports", elapsed, []any{"10s", "20s"})
	})
}
