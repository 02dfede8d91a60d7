//go:build awsprovider

package tfcatalog_test

import (
	"encoding/json"
	"flag"
	"os"
	"strings"
	"sync"
	"testing"

	"terraform-provider-metastore/internal/glue/gluetest"
	"terraform-provider-metastore/internal/provider/providertest"
	"terraform-provider-metastore/internal/testenv"
)

var recordAWS = flag.Bool("record-aws", false, "record what hashicorp/aws sends and stores, for the quick tests")

func TestAccSlowMovedFromTheRealAWSProvider(t *testing.T) {
	l := newMovingLab(t)
	mirror, err := testenv.AWSProviderMirror(t.Context())
	l.Must(err)
	var recording awsRecording
	var appending sync.Mutex
	l.Glue.Intercept(func(c gluetest.Call) gluetest.Fault {
		appending.Lock()
		defer appending.Unlock()
		if c.IsWrite() {
			recording.Writes = append(recording.Writes, c)
		}
		return gluetest.Fault{}
	})
	w := providertest.NewWorkspace(t, providertest.Factories)
	providers := l.Config() + testenv.AWSProviderBlock(gluetest.Region, l.Glue.URL())
	w.Write("main.tf", providers+l.fixture("before.tf"))
	w.Succeeds("init -plugin-dir " + mirror)
	w.Succeeds("apply -auto-approve")
	if *recordAWS {
		l.Must(json.Unmarshal([]byte(w.Read("terraform.tfstate")), &recording))
		text := strings.ReplaceAll(string(providertest.Must(json.MarshalIndent(recording, "", " "))), l.Dir, "$DIR")
		l.Must(os.WriteFile(fromAWS+"recorded.json", []byte(text+"\n"), 0o600))
	}

	l.Glue.ResetCounts()
	w.Write("main.tf", l.Config()+l.fixture("after.tf"))
	w.Succeeds("plan -out=saved", "has moved to metastore_view.fares", "0 to add, 0 to change, 0 to destroy")
	w.Succeeds("apply saved")
	l.Want("the writes", l.Glue.Writes(), 0)
	providertest.WantNoDrift(w)
}
