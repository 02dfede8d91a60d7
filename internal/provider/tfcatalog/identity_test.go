package tfcatalog_test

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"terraform-provider-metastore/internal/hmsclient/wire"
	"terraform-provider-metastore/internal/provider/providertest"
	"terraform-provider-metastore/internal/testenv"
)

func TestAccCatalogASavedPlanSparesWhatWasMadeAnew(t *testing.T) {
	providertest.OnEveryHive(t, func(_ *testing.T, l *providertest.Lab) {
		l.CreateDatabase()
		createKeyedTable(l, "parts")
		tables := func(rest string) string {
			return keyedTable("altered", `"altered"`, rest) + keyedTable("dropped", `"dropped"`, `count = length(local.days)`) + "\n"
		}
		w := l.Workspace(tables(""), partitionsOf("p", `"parts"`, 1, 2), "locals { days = [1] }")
		w.Succeeds("apply -auto-approve")
		w.Write("main.tf", l.Config(tables(`comment = "Ours"`), partitionsOf("p", `"parts"`, 3), "locals { days = [] }"))
		w.Succeeds("plan -out=saved", "0 to add, 2 to change, 1 to destroy")

		providertest.AwaitNextSecond()
		for _, name := range []string{"altered", "dropped"} {
			l.DropTable(name)
			createKeyedTable(l, name)
		}
		l.Call("drop_partition", wire.String(l.DB), wire.String("parts"), wire.Strings([]string{"2"}), wire.Bool(false))
		l.AddPartition("parts", "2")
		w.Fails("apply saved", "The plan is stale", "dropped "+l.DB+".altered since", "dropped "+l.DB+".dropped since", "dropped the partition d=2")
		l.Want("tables", l.TableNames(), []string{"altered", "dropped", "parts"})
		l.Want("partitions", l.PartitionNames("parts"), []string{"d=1", "d=2"})
		l.WantParameters("altered", map[string]string{"comment": ""})

		w.Succeeds("apply -auto-approve", "Recreated by another client", "0 added, 2 changed, 1 destroyed")
		l.Want("partitions", l.PartitionNames("parts"), []string{"d=3"})
	})
}

func TestAccAStateWithoutAnOriginGainsItOnRefresh(t *testing.T) {
	l := labWithDatabase(t, testenv.Hive23)
	w := l.Workspace(keyedTable("t", `"t"`))
	w.Succeeds("apply -auto-approve")
	withoutCatalog := strings.Replace(w.Read("terraform.tfstate"), `"catalog": "hive",`, "", 1)
	w.Write("terraform.tfstate", regexp.MustCompile(`"private": "[^"]*"`).ReplaceAllString(withoutCatalog, `"private": "e30="`))
	w.Succeeds("plan -destroy -out=saved")
	l.DropTable("t")
	providertest.AwaitNextSecond()
	createKeyedTable(l, "t")
	w.Fails("apply saved", "The plan is stale")
	l.Want("tables", l.TableNames(), []string{"t"})
}

func TestAccNamesakesInTwoCatalogsAreToldApart(t *testing.T) {
	l := labWithDatabase(t, testenv.Hive31)
	other := l.DB + "_catalog"
	l.Call("create_catalog", wire.Args(wire.Args(wire.String(other), nil, wire.String("file:"+l.Dir+"_catalog"))))
	createKeyedTable(l, "t")
	inOther := fmt.Sprintf("provider \"metastore\" {\n uris = [%q]\n catalog = %q\n}\n", l.Hive.URI(), other)
	w := l.Workspace()
	w.Write("main.tf", inOther+l.Expand(wholeLab))
	w.Succeeds("apply -auto-approve")
	l.Want("identities", len(regexp.MustCompile(`"catalog": "`+other+`"`).FindAllString(w.Read("terraform.tfstate"), -1)), 3)
	w.Write("main.tf", l.Config(wholeLab))
	w.Fails("plan -destroy", "The state belongs to another catalog")

	byIdentity := func(catalog string) string {
		return l.Config(keyedTable("t", `"t"`), fmt.Sprintf("import {\n to = metastore_table.t\n identity = { catalog = %q, database = \"$DB\", name = \"t\" }\n}", catalog))
	}
	w = l.Workspace()
	w.Write("main.tf", byIdentity(other))
	w.Fails("plan", "The identity belongs to another catalog")
	w.Write("main.tf", byIdentity("hive"))
	w.Succeeds("plan", "1 to import, 0 to add, 0 to change")
}
