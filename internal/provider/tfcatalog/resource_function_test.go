package tfcatalog_test

import (
	"fmt"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-testing/helper/resource"
	"github.com/hashicorp/terraform-plugin-testing/plancheck"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/hmsclient/wire"
	"terraform-provider-metastore/internal/provider"
	"terraform-provider-metastore/internal/provider/providertest"
	"terraform-provider-metastore/internal/testenv"
	"terraform-provider-metastore/internal/testenv/proxy"
	"terraform-provider-metastore/internal/writer"
)

// functionsIn describes each function of the lab as "name class owner", and then "kind:address" for each resource.
func functionsIn(l *providertest.Lab) (described []string) {
	l.T.Helper()
	for _, name := range slices.Sorted(slices.Values(wire.As[wire.List](l.Call("get_functions", wire.String(l.DB), wire.String("*"))).Strings())) {
		raw := wire.As[wire.Struct](l.Call("get_function", wire.String(l.DB), wire.String(name)))
		words := []string{raw.Text(1), raw.Text(3), raw.Text(4)}
		for _, uri := range raw.List(8).Structs() {
			words = append(words, fmt.Sprintf("%d:%s", uri.Get(1), uri.Text(2)))
		}
		described = append(described, strings.Join(words, " "))
	}
	return described
}

func theirFunction(l *providertest.Lab, name string, created int32, jars ...string) wire.Struct {
	resources := wire.ListOf(jars, func(uri string) wire.Struct { return wire.Args(wire.I32(1), wire.String(uri)) })
	return wire.Args(wire.String(name), wire.String(l.DB), wire.String("their.Class"), wire.String("etl"), wire.I32(1), wire.I32(created), wire.I32(1), resources)
}

func declaredFunction(label, name string, rest ...string) string {
	return fmt.Sprintf("resource \"metastore_function\" %q {\n database = \"$DB\"\n name = %s\n class = \"their.Class\"\n %s\n}\n", label, name, strings.Join(rest, "\n"))
}

func newDriver() *providertest.Driver {
	return &providertest.Driver{NewServer: func() tfprotov6.ProviderServer { return provider.NewServer("test") }}
}

func drivenFunction(l *providertest.Lab, name, class string, jars ...string) []providertest.Declaration {
	return []providertest.Declaration{{Address: "metastore_function.f", Config: providertest.Literal{"database": l.DB, "name": name, "class": class, "jars": jars}}}
}

func TestAccCatalogFunction(t *testing.T) {
	l := providertest.LabOn(t, testenv.Hive31)
	const address = "metastore_function.f"
	config := func(name, rest string) string {
		return l.Config(providertest.LabDatabase, fmt.Sprintf(`
resource "metastore_function" "f" {
  database = metastore_database.db.name
  name     = %q
  class    = "a.Mask"
  %s
}`, name, rest))
	}
	holds := func(function string) resource.TestCheckFunc {
		return providertest.Then(func() { l.Want("functions", functionsIn(l), []string{function}) })
	}
	updates := providertest.PlansAction(address, plancheck.ResourceActionUpdate)
	first := config("Mask", `jars = ["s3://b.jar", "s3://a.jar"]`+"\n"+`files = ["/words"]`+"\n"+`archives = ["hdfs:///x.zip"]`)
	wantFirst := holds("mask a.Mask terraform 1:s3://b.jar 1:s3://a.jar 2:/words 3:hdfs:///x.zip")
	l.Run(append(append([]resource.TestStep{{Config: first, Check: wantFirst}}, importSteps(address)...),
		resource.TestStep{
			PreConfig: func() {
				l.Call("alter_function", wire.String(l.DB), wire.String("mask"), theirFunction(l, "mask", 0).With(4, wire.String("terraform")))
			},
			Config: first, ConfigPlanChecks: updates, Check: wantFirst,
		},
		resource.TestStep{Config: config("hide", `owner = "ann"`), ConfigPlanChecks: updates, Check: holds("hide a.Mask ann")},
	)...)
	l.WantNoDatabase()
}

func TestAccAFunctionChangesOnEveryHive(t *testing.T) {
	providertest.OnEveryHive(t, func(t *testing.T, l *providertest.Lab) {
		l.CreateDatabase()
		driver, settings := newDriver(), providertest.Literal{"uris": []string{l.Hive.URI()}, "user": "terraform"}
		reach := func(declared []providertest.Declaration, wanted ...string) {
			t.Helper()
			l.Must(driver.Apply(t.Context(), settings, declared))
			l.Want("functions", functionsIn(l), wanted)
			l.Want("changes left", len(providertest.Must(driver.Plan(t.Context(), settings, declared))), 0)
		}
		reach(drivenFunction(l, "MASK", "a.One", "/1.jar"), "mask a.One terraform 1:/1.jar")

		// This is why other resources take a drop. The owner is not the configuration's, and survives that.
		l.Call("alter_function", wire.String(l.DB), wire.String("mask"), theirFunction(l, "mask", 0, "/ignored.jar"))
		l.Want("functions after an alter", functionsIn(l), []string{"mask their.Class etl 1:/1.jar"})
		reach(drivenFunction(l, "mask", "a.Two", "/2.jar", "/1.jar"), "mask a.Two etl 1:/2.jar 1:/1.jar")
		reach(drivenFunction(l, "hide", "a.Three", "/2.jar", "/1.jar"), "hide a.Three etl 1:/2.jar 1:/1.jar")
		reach(drivenFunction(l, "blur", "a.Three"), "blur a.Three etl")
		l.Call("drop_function", wire.String(l.DB), wire.String("blur"))
		reach(drivenFunction(l, "blur", "a.Three"), "blur a.Three terraform")
		reach(nil)
	})
}

func TestAccSlowAFunctionConvergesAfterAFaultInAnyWrite(t *testing.T) {
	l := labWithDatabase(t, testenv.Hive23)
	stages := []struct {
		declared []providertest.Declaration
		wanted   []string
	}{
		{drivenFunction(l, "mask", "a.One", "/1.jar"), []string{"mask a.One terraform 1:/1.jar"}},
		{drivenFunction(l, "hide", "a.One", "/1.jar"), []string{"hide a.One terraform 1:/1.jar"}},
		{drivenFunction(l, "blur", "a.Two", "/2.jar"), []string{"blur a.Two terraform 1:/2.jar"}},
		{},
	}
	direct := providertest.Literal{"uris": []string{l.Hive.URI()}, "user": "terraform"}
	for _, fault := range proxy.Faults {
		for _, nth := range []int32{1, 2} {
			driver, fired := newDriver(), 0
			for _, stage := range stages {
				var writes atomic.Int32
				link := proxy.New(t, l.Hive)
				link.Intercept(func(call proxy.Call) proxy.Fault {
					if call.Writes() && writes.Add(1) == nth {
						return fault
					}
					return proxy.None
				})
				first := driver.Apply(t.Context(), providertest.Literal{"uris": []string{link.URI()}, "user": "terraform", "timeout": "1s", "retries": 0}, stage.declared)
				link.Stop()
				fired += link.TakeTraffic().Faults[fault]
				l.Must(driver.Apply(t.Context(), direct, stage.declared))
				l.Want(fmt.Sprintf("functions when, in write %d, %s (%v)", nth, fault, first), functionsIn(l), stage.wanted)
			}
			if fired == 0 {
				t.Errorf("no write %d met the fault that %s", nth, fault)
			}
		}
	}
}

func TestAccFunctionsAmongOtherResourcesAndWriters(t *testing.T) {
	l := labWithDatabase(t, testenv.Hive23)
	const secret = "s3a://key:hunter2@code/a.jar"
	l.Call("create_function", theirFunction(l, "theirs", 100, secret))
	mask, namesake := declaredFunction("mask", `"mask"`), keyedTable("mask", `"mask"`)
	w := l.Workspace(mask, namesake)
	w.Succeeds("apply -auto-approve", "2 added")
	for refusal, config := range map[string]string{
		"One resource drops what another declares": declaredFunction("moved", `"MASK"`),
		"Declared twice":              mask + declaredFunction("twin", `"Mask"`),
		"The function already exists": mask + declaredFunction("theirs", `"theirs"`),
		"The new name is taken":       declaredFunction("mask", `"theirs"`),
	} {
		w.Write("main.tf", l.Config(config, namesake))
		w.Fails("plan", refusal)
	}

	// A name that only the apply knows does not overwrite either.
	w.Write("main.tf", l.Config(declaredFunction("mask", "terraform_data.name.output", `jars = ["/new.jar"]`), `resource "terraform_data" "name" { input = "theirs" }`))
	w.Fails("apply -auto-approve", "The new name is taken")
	w.Write("main.tf", l.Config(mask, declaredFunction("theirs", `"theirs"`), "import {\n to = metastore_function.theirs\n id = \"$DB.Theirs\"\n}"))
	output := w.Succeeds("apply -auto-approve", "Imported without its secrets", "1 imported, 0 added, 0 changed")
	w.Write("main.tfquery.hcl", l.Expand("list \"metastore_function\" \"all\" {\n provider = metastore\n config { database = \"$DB\" }\n}"))
	output += w.Succeeds("query -generate-config-out=found.hcl", l.DB+".mask", l.DB+".theirs")
	l.Want("the secret shows", strings.Contains(output+w.Read("terraform.tfstate")+w.Read("found.hcl"), "hunter2"), false)
	w.Succeeds("apply -auto-approve -replace=metastore_function.mask", "1 added, 0 changed, 1 destroyed")
	l.Want("functions", functionsIn(l), []string{"mask their.Class terraform", "theirs their.Class etl 1:" + secret})

	w.Write("main.tf", l.Config(declaredFunction("mask", `"mask"`, `jars = ["/new.jar"]`)))
	w.Succeeds("plan -out=saved", "0 to add, 1 to change, 1 to destroy")
	providertest.AwaitNextSecond()
	for _, name := range []string{"mask", "theirs"} {
		l.Call("drop_function", wire.String(l.DB), wire.String(name))
		l.Call("create_function", theirFunction(l, name, 200))
	}
	w.Fails("apply saved", "The plan is stale", "dropped "+l.DB+".mask since", "dropped "+l.DB+".theirs since")
	l.Want("functions", functionsIn(l), []string{"mask their.Class etl", "theirs their.Class etl"})
}

func TestAccARefusedFunctionIsPutBack(t *testing.T) {
	l := labWithDatabase(t, testenv.Hive31)
	l.Call("create_function", theirFunction(l, "mask", 100, "/old.jar"))
	client := l.Client()
	before := providertest.Must(client.Function(t.Context(), l.DB, "mask"))
	after := before
	after.Jars = []string{strings.Repeat("/too-long", 500)}
	if _, err := client.UpdateFunction(t.Context(), catalog.FunctionChange{Before: before, After: after}); err == nil || writer.IsUnconfirmed(err) {
		t.Errorf("got %v, want the server's refusal", err)
	}
	l.Want("functions", functionsIn(l), []string{"mask their.Class etl 1:/old.jar"})
}

func TestAccAFunctionMovesWithinItsCatalog(t *testing.T) {
	l := labWithDatabase(t, testenv.Hive31)
	other := l.DB + "_catalog"
	l.Call("create_catalog", wire.Args(wire.Args(wire.String(other), nil, wire.String("file:"+l.Dir+"_catalog"))))
	l.Call("create_function", theirFunction(l, "mask", 100))
	driver, settings := newDriver(), providertest.Literal{"uris": []string{l.Hive.URI()}, "catalog": other}
	declared := append([]providertest.Declaration{
		{Address: "metastore_database.first", Config: providertest.Literal{"name": l.DB}},
		{Address: "metastore_database.second", Config: providertest.Literal{"name": "second"}},
	}, drivenFunction(l, "mask", "a.Mask")...)
	for _, database := range []string{l.DB, "second"} {
		declared[2].Config["database"] = database
		l.Must(driver.Apply(t.Context(), settings, declared))
		l.Want("functions of "+database, wire.As[wire.List](l.Call("get_functions", wire.String("@"+other+"#"+database), wire.String("*"))).Strings(), []string{"mask"})
	}
	l.Must(driver.Apply(t.Context(), settings, nil))
	l.Want("the namesake in the default catalog", functionsIn(l), []string{"mask their.Class etl"})
}

func TestAccAFunctionThatWasRemadeUnseenIsFoundUnderItsNewName(t *testing.T) {
	l := labWithDatabase(t, testenv.Hive31)
	driver, direct := newDriver(), providertest.Literal{"uris": []string{l.Hive.URI()}, "user": "terraform"}
	l.Must(driver.Apply(t.Context(), direct, drivenFunction(l, "mask", "a.Mask", "/1.jar")))
	providertest.AwaitNextSecond()
	var created atomic.Bool
	link := proxy.New(t, l.Hive)
	link.Intercept(func(call proxy.Call) proxy.Fault {
		if created.Load() {
			return proxy.DropRequest
		}
		created.Store(call.Method == "create_function")
		return proxy.None
	})
	renamed := drivenFunction(l, "hide", "a.Mask", "/2.jar")
	err := driver.Apply(t.Context(), providertest.Literal{"uris": []string{link.URI()}, "retries": 0}, renamed)
	l.Want(fmt.Sprint("unconfirmed: ", err), strings.Contains(fmt.Sprint(err), "could not be confirmed"), true)
	l.Must(driver.Apply(t.Context(), direct, renamed))
	l.Want("functions", functionsIn(l), []string{"hide a.Mask terraform 1:/2.jar"})
}
