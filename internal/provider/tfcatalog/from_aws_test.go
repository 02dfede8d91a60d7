package tfcatalog_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"terraform-provider-metastore/internal/glue/gluetest"
	"terraform-provider-metastore/internal/provider"
	"terraform-provider-metastore/internal/provider/providertest"
	"terraform-provider-metastore/internal/provider/providertest/standin"
)

const fromAWS = "testdata/from_aws/"

// An awsRecording is what hashicorp/aws sent to Glue for before.tf, and the resources of its state afterwards.
type awsRecording struct {
	Writes    []gluetest.Call `json:"writes"`
	Resources []struct {
		Type      string `json:"type"`
		Name      string `json:"name"`
		Instances []struct {
			Attributes map[string]any `json:"attributes"`
			Private    []byte         `json:"private"`
		} `json:"instances"`
	} `json:"resources"`
}

// A movingLab has the metadata file that the Iceberg table of before.tf names.
type movingLab struct{ *providertest.GlueLab }

func newMovingLab(t *testing.T) movingLab {
	t.Helper()
	l := movingLab{providertest.NewGlueLab(t)}
	l.More = `engines = ["athena"]` + "\n" + `storage = { check_files = "off" }`
	l.MakeDirectories("orders/metadata")
	l.Must(os.WriteFile(filepath.Join(l.Dir, "orders/metadata/00000.metadata.json"), []byte(l.fixture("orders.metadata.json")), 0o600))
	return l
}

func (l movingLab) fixture(name string) string {
	return l.Expand(string(providertest.Must(os.ReadFile(fromAWS + name))))
}

// rehearseOnGlue returns a rehearsal whose configurations choose their own store.
func rehearseOnGlue(t *testing.T) rehearsal {
	t.Helper()
	r := newRehearsal(t)
	r.terraform = standin.New(r.provider.With(func() tfprotov6.ProviderServer { return provider.NewServer("test") }), 1)
	return r
}

// replay gives Glue and the rehearsal's state what hashicorp/aws has left. edit may change each resource's attributes.
func (l movingLab) replay(r rehearsal, edit func(attributes map[string]any)) {
	var recording awsRecording
	l.Must(json.Unmarshal([]byte(l.fixture("recorded.json")), &recording))
	for _, call := range recording.Writes {
		l.Call(call.Operation, call.Request)
	}
	for _, resource := range recording.Resources {
		instance := resource.Instances[0]
		edit(instance.Attributes)
		r.terraform.PutForeign(resource.Type+"."+resource.Name, "registry.terraform.io/hashicorp/aws",
			providertest.Must(json.Marshal(instance.Attributes)), instance.Private)
	}
}

func asRecorded(map[string]any) {}

func TestMovedFromAWSWritesNothing(t *testing.T) {
	for version, edit := range map[string]func(map[string]any){
		"6": asRecorded,
		"5": func(attributes map[string]any) { delete(attributes, "region") },
	} {
		t.Run(version, func(t *testing.T) {
			l, r := newMovingLab(t), rehearseOnGlue(t)
			l.replay(r, edit)
			config := l.Config(l.fixture("after.tf"))
			plan, said := r.plan(config)
			if said.HasError() || len(plan.Changes) != 5 {
				t.Fatalf("got %+v:\n%s", plan, said)
			}
			for _, change := range plan.Changes {
				l.Want("the action of "+change.Address, change.Action, standin.NoOp)
			}
			r.applies(config)
			l.Want("the writes", l.Glue.Writes(), 0)

			// The table is then managed as any other, and keeps what only hashicorp/aws could declare.
			r.applies(strings.Replace(config, "One row for each trip", "Rides", 1))
			trips := gluetest.Object{"DatabaseName": "sales", "TableName": "trips"}
			l.Want("the indexes", strings.Contains(string(providertest.Must(json.Marshal(l.Call("GetPartitionIndexes", trips)))), "by_day"), true)
		})
	}
}

func TestMovedFromAWSStaysInItsCatalog(t *testing.T) {
	for attribute, value := range map[string]string{"region": "eu-west-1", "catalog_id": "444455556666"} {
		l, r := newMovingLab(t), rehearseOnGlue(t)
		l.replay(r, func(attributes map[string]any) { attributes[attribute] = value })
		r.refuses(l.Config(l.fixture("after.tf")), "A moved block cannot change the catalog", value, "works in glue:us-east-1:"+gluetest.Account)
	}
	l, onHive := newMovingLab(t), newRehearsal(t)
	l.replay(onHive, asRecorded)
	onHive.refuses(l.fixture("after.tf"), "works in a Hive Metastore", "Check: other_catalog.")
}

func TestWhatCannotBeMovedFromAWS(t *testing.T) {
	l, r := newMovingLab(t), rehearseOnGlue(t)
	l.replay(r, asRecorded)
	config := l.Config(l.fixture("after.tf"))
	r.refuses(strings.NewReplacer("table.events\n  to ", "table.fares\n  to ", "table.fares\n  to ", "table.events\n  to ").Replace(config),
		"is a view. Manage it with metastore_view", "is a table. Manage it with metastore_table")
	_, said := r.terraform.Plan(t.Context(), standin.Options{SkipRefresh: true}, config)
	r.wantPhrases(said, []string{"Error: The moved object has not been read"})

	for phrase, edit := range map[string]func(map[string]any){
		"Keep it as an aws_glue_catalog_table": func(attributes map[string]any) { attributes["target_table"] = []any{map[string]any{}} },
		"lacks its name, region or catalog":    func(attributes map[string]any) { clear(attributes) },
	} {
		l, r := newMovingLab(t), rehearseOnGlue(t)
		l.replay(r, edit)
		r.refuses(l.Config(l.fixture("after.tf")), phrase)
	}
}

func TestATableThatIsGoneWhenItIsMovedIsCreated(t *testing.T) {
	l, r := newMovingLab(t), rehearseOnGlue(t)
	l.replay(r, asRecorded)
	l.Call("DeleteTable", gluetest.Object{"DatabaseName": "sales", "Name": "events"})
	r.applies(l.Config(l.fixture("after.tf")))
	l.Want("the creates", l.Glue.Calls("CreateTable"), 1)
}
