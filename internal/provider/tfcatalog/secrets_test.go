package tfcatalog_test

import (
	"archive/zip"
	"encoding/json"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/emrcontainers"
	emrtypes "github.com/aws/aws-sdk-go-v2/service/emrcontainers/types"

	"terraform-provider-metastore/internal/hmsclient/wire"
	"terraform-provider-metastore/internal/provider/providertest"
	"terraform-provider-metastore/internal/testenv"
	"terraform-provider-metastore/internal/textcheck/secrettest"
)

// A secretsLab has one secret of each known form, and keeps all that Terraform prints.
type secretsLab struct {
	*providertest.Lab
	w        *providertest.Workspace
	provider string
	secrets  map[string]string
	// varFile gives the variable secrets its value from outside the workspace, all of whose files are searched.
	varFile string
	printed strings.Builder
}

func newSecretsLab(l *providertest.Lab, w *providertest.Workspace, settings string) *secretsLab {
	s := &secretsLab{Lab: l, w: w, secrets: secrettest.Settings(), varFile: filepath.Join(l.T.TempDir(), "secrets.tfvars.json")}
	s.provider = fmt.Sprintf("provider \"metastore\" {\n  uris = [%q]\n  %s\n}\n", l.Hive.URI(), settings)
	maps.Copy(s.secrets, secrettest.Texts())
	s.give(s.secrets)
	return s
}

func (s *secretsLab) give(secrets map[string]string) {
	s.Must(os.WriteFile(s.varFile, providertest.Must(json.Marshal(map[string]any{"secrets": secrets})), 0o600))
}

// configure declares the variable secrets as "sensitive" or as "ephemeral".
func (s *secretsLab) configure(kind string, parts ...string) {
	s.w.Write("main.tf", s.provider+"variable \"secrets\" {\n  type = map(string)\n  "+kind+" = true\n}\n"+s.Expand(strings.Join(parts, "\n")))
}

func (s *secretsLab) run(succeeds bool, command string, wanted ...string) {
	s.T.Helper()
	verb, rest, _ := strings.Cut(command, " ")
	s.printed.WriteString(s.w.Run(verb+" -var-file="+s.varFile+" "+rest, succeeds, wanted))
	s.wantNoLeak()
}

// wantNoLeak searches the output and every file of the workspace: the log, the state and its backup, generated files and saved plans.
func (s *secretsLab) wantNoLeak() {
	s.T.Helper()
	search := func(name, text string) {
		if leak := secrettest.Leak(text); leak != "" {
			s.T.Fatalf("%s has a secret: %s", name, leak)
		}
	}
	search("the output", s.printed.String())
	var searchAll func(files fs.FS)
	searchAll = func(files fs.FS) {
		s.Must(fs.WalkDir(files, ".", func(name string, entry fs.DirEntry, err error) error {
			if err != nil || entry.IsDir() {
				return err
			}
			content := string(providertest.Must(fs.ReadFile(files, name)))
			if archive, err := zip.NewReader(strings.NewReader(content), int64(len(content))); err == nil {
				searchAll(archive)
			}
			search(name, content)
			return nil
		}))
	}
	searchAll(os.DirFS(s.w.Dir))
}

// wantStored checks that the server has each of the secrets.
func (s *secretsLab) wantStored(what string, stored wire.Map, secrets map[string]string) {
	s.T.Helper()
	held := stored.Strings()
	maps.DeleteFunc(held, func(key, _ string) bool { return s.secrets[key] == "" })
	s.Want(what, held, secrets)
}

// properties returns a list for SQL, in which each secret is the variable of its own name.
func (s *secretsLab) properties() string {
	var list []string
	for _, name := range slices.Sorted(maps.Keys(s.secrets)) {
		list = append(list, fmt.Sprintf("'%s' = '${%[1]s}'", name))
	}
	return "PROPERTIES (" + strings.Join(list, ", ") + ")"
}

func TestAccNoSecretReachesOutputLogStateOrFiles(t *testing.T) {
	// This server takes s3a:// for its local file system, so that it reaches for no bucket.
	l := providertest.NewLab(t, sharedTunedHive(t, testenv.Hive4).Hive)
	account, _ := providertest.NewEMRStandIn(t)
	s := newSecretsLab(l, providertest.NewPluginWorkspace(t), "aws = {"+account.Settings+"\n}")
	s.plantOnTheServer()
	template := s.plantInAWS(account)

	s.exports()
	s.importsAndReads(template)
	s.refusesEachPlace(account)
	s.writesOnly()
	if log := s.w.Read("trace.log"); !strings.Contains(log, "Called the metastore") || !strings.Contains(log, "[TRACE]") {
		t.Error("the log lacks the provider's lines, or Terraform's")
	}
}

func (s *secretsLab) plantOnTheServer() {
	located := func(name string) wire.String { return wire.String("s3a://KEY:hunter2@lake" + s.Dir + "/" + name) }
	parameters := maps.Clone(s.secrets)
	parameters["team"] = "maps"
	var columns, literals []string
	for i, text := range slices.Sorted(maps.Values(secrettest.Texts())) {
		columns, literals = append(columns, fmt.Sprintf("c%d string -- %s", i, text)), append(literals, "'"+text+"'")
	}
	commented := providertest.SetParameters(map[string]string{"comment": secrettest.Texts()["form.oracle"]})

	s.CreateDatabase()
	s.Call("alter_database", wire.String(s.DB), s.RawDatabase().With(2, wire.String(secrettest.Texts()["form.login"])).
		With(4, wire.StringMap(parameters)).With(10, located("managed")))
	s.CreateTable("t", columns, providertest.SetField(providertest.RawColumns("day string"), 8))
	s.AddPartition("t", "monday")
	s.Call("alter_partition_with_environment_context", wire.String(s.DB), wire.String("t"),
		providertest.SetField(located("monday"), 6, 2)(s.RawPartition("t", "monday").With(7, wire.StringMap(parameters))),
		wire.Args(wire.StringMap(map[string]string{"DO_NOT_UPDATE_STATS": "true"})))
	s.AlterTable("t", providertest.SetField(located("t"), 7, 2), providertest.SetParameters(parameters), commented,
		providertest.SetField(wire.StringMap(parameters), 7, 7, 3))
	s.CreateTable("v", []string{"c0 string"}, providertest.SetField(wire.String("VIRTUAL_VIEW"), 12), providertest.SetField(nil, 7, 2),
		providertest.SetField(wire.StringMap(parameters), 9), commented,
		providertest.SetField(wire.String(s.Expand("SELECT c0 FROM $DB.t WHERE c0 IN (")+strings.Join(literals, ", ")+")"), 10))
	s.Call("create_function", theirFunction(s.Lab, "f", 100, "s3a://KEY:hunter2@code/a.jar"))
}

func (s *secretsLab) plantInAWS(account providertest.EMRAccount) (id string) {
	created, err := account.API.CreateJobTemplate(s.T.Context(), &emrcontainers.CreateJobTemplateInput{
		Name: new("leaky"), Tags: s.secrets,
		JobTemplateData: &emrtypes.JobTemplateData{
			ExecutionRoleArn: &account.RoleARN, ReleaseLabel: new("emr-7.5.0-latest"), JobTags: s.secrets,
			JobDriver: &emrtypes.JobDriver{SparkSubmitJobDriver: &emrtypes.SparkSubmitJobDriver{
				EntryPoint: new("s3://code/etl.py"), EntryPointArguments: slices.Collect(maps.Values(secrettest.Texts())),
			}},
			ConfigurationOverrides: &emrtypes.ParametricConfigurationOverrides{ApplicationConfiguration: []emrtypes.Configuration{
				{Classification: new("spark-defaults"), Properties: s.secrets}, {Classification: new("core-site"), Properties: s.secrets},
			}},
		},
	})
	s.Must(err)
	return *created.Id
}

func (s *secretsLab) exports() {
	config, messages := export(s.T, "-uris", s.Hive.URI(), filepath.Join(s.w.Dir, "exported"), s.DB)
	for name := range s.secrets {
		s.Want("the export names "+name, strings.Contains(messages, fmt.Sprintf("serde_parameters[%q]", name)), true)
	}
	s.Want("the export names the view", strings.Contains(messages, s.Expand("$DB.v: its query seems to hold a secret")), true)
	s.printed.WriteString(messages)
	s.configure("sensitive", config)
	s.run(true, "apply -auto-approve -state=exported.tfstate", "1 imported, 0 added, 0 changed")
}

func (s *secretsLab) importsAndReads(template string) {
	s.configure("sensitive")
	s.w.Write("main.tfquery.hcl", s.Expand(`
list "metastore_database" "all" {
  provider = metastore
  config { name_regex = "^$DB$" }
}
list "metastore_table" "all" {
  provider = metastore
  config { database = "$DB" }
}
list "metastore_view" "all" {
  provider = metastore
  config { database = "$DB" }
}
list "metastore_function" "all" {
  provider = metastore
  config { database = "$DB" }
}
list "metastore_emr_job_template" "all" { provider = metastore }`))
	s.run(true, "query -generate-config-out=generated.hcl", "Imported without its secrets", "Secret in a job template")
	s.Want("the generated configuration has the template", strings.Contains(s.w.Read("generated.hcl"), template), true)

	write := func(parameters string) {
		s.configure("sensitive", importedTable("t", "parameters = "+parameters), `
import {
  to = metastore_database.db
  id = "$DB"
}
resource "metastore_database" "db" {
  name       = "$DB"
  parameters = `+parameters+`
}
import {
  to = metastore_partitions.t
  id = "$DB.t"
}
resource "metastore_partitions" "t" {
  database   = metastore_table.t.database
  table      = metastore_table.t.name
  partitions = { "day=monday" = { parameters = `+parameters+` } }
}
data "metastore_database" "db" { name = "$DB" }
data "metastore_tables" "all" { database = "$DB" }
data "metastore_table" "each" {
  for_each = toset(["t", "v"])
  database = "$DB"
  name     = each.key
}
data "metastore_partitions" "t" {
  database = "$DB"
  table    = "t"
}
output "result" { value = data.metastore_table.each["t"].ddl }`)
	}
	write(`{ team = "maps" }`)
	s.run(true, "apply -auto-approve -state=imported.tfstate", "3 imported, 0 added, 0 changed", "s3a://<redacted>@lake")
	write(`{ team = "rides" }`)
	s.run(true, "apply -auto-approve -state=imported.tfstate", "3 changed")
	table, partition, database := s.RawTable("t"), s.RawPartition("t", "monday"), s.RawDatabase()
	for what, stored := range map[string]wire.Map{
		"table": table.Map(9), "serde": table.Struct(7).Struct(7).Map(3), "partition": partition.Map(7), "database": database.Map(4),
	} {
		s.wantStored("the secrets of the "+what, stored, s.secrets)
	}
	for _, stored := range []string{table.Struct(7).Text(2), partition.Struct(6).Text(2), database.Text(10), table.Map(9).Strings()["comment"]} {
		s.Want("the server keeps "+stored, secrettest.Leak(stored) != "", true)
	}
	s.configure("sensitive", "resource \"metastore_table\" \"t\" {\ndatabase = \"$DB\"\nname = \"t\"\nformat = \"text\"\nforce_destroy = true\n}")
	s.run(false, "plan -state=imported.tfstate -target=metastore_table.t -replace=metastore_table.t", "would leave its files behind", "s3a://<redacted>@lake")
}

// refusesEachPlace gives the secrets to all that a state would hold.
func (s *secretsLab) refusesEachPlace(account providertest.EMRAccount) {
	s.w.Write("refused.sql", s.Expand("CREATE EXTERNAL TABLE $DB.filed (a int) STORED AS ORC TBL"+s.properties()))
	s.configure("sensitive", `
resource "metastore_database" "it" {
  name       = "$DB_refused"
  parameters = var.secrets
}
resource "metastore_table" "it" {
  database         = "$DB"
  name             = "refused"
  format           = "orc"
  columns          = [{ name = "a", type = "int", comment = var.secrets["form.oracle"] }]
  serde_parameters = var.secrets
}
resource "metastore_view" "it" {
  database = "$DB"
  name     = "refused_view"
  sql      = "SELECT '${var.secrets["form.query"]}' AS a"
  columns  = [{ name = "a", type = "string" }]
}
resource "metastore_iceberg_table" "it" {
  database   = "$DB"
  name       = "refused_iceberg"
  columns    = [{ name = "a", type = "int" }]
  properties = var.secrets
}
resource "metastore_partitions" "it" {
  database   = "$DB"
  table      = "t"
  partitions = { "day=friday" = { parameters = var.secrets } }
}
resource "metastore_ddl" "it" {
  paths     = ["${path.cwd}/refused.sql"]
  variables = var.secrets
}
data "metastore_client_config" "it" { hive_properties = var.secrets }
data "metastore_sidecar_pod_template" "it" {
  image       = "hive:3"
  environment = { DB_URL = var.secrets["form.oracle"] }
}`, account.Template("it", `spark_submit = { entry_point = "s3://code/etl.py" }
  spark_conf = { for name, value in var.secrets : "spark.hadoop.${name}" => value }`))
	s.run(false, "plan", `with metastore_database.it`, `serde_parameters["DB_PASSWORD_PROD"] seems`, "columns[0].comment seems", "sql seems",
		"Move the secret to properties_wo", `partitions["day=friday"].parameters[`, "Secret in a statement", `hive_properties["form.oracle"] holds a secret`,
		`environment["DB_URL"] holds`, `spark_conf["spark.hadoop.basic.auth.user.info"] holds`)
}

// writesOnly takes the secrets to the server through every write-only attribute, in a database of its own.
func (s *secretsLab) writesOnly() {
	s.DB, s.Dir = s.DB+"_own", s.Dir+"_own"
	s.w.Write("own.sql", s.Expand("CREATE EXTERNAL TABLE $DB.filed (a int) STORED AS ORC TBL"+s.properties()))
	write := func(version int) {
		s.configure("ephemeral", strings.ReplaceAll(`
resource "metastore_database" "db" {
  name                  = "$DB"
  location              = "file://$DIR"
  parameters_wo         = var.secrets
  parameters_wo_version = $VERSION
}
resource "metastore_table" "t" {
  database              = metastore_database.db.name
  name                  = "t"
  format                = "orc"
  columns               = [{ name = "a", type = "int" }]
  parameters_wo         = var.secrets
  serde_parameters_wo   = var.secrets
  parameters_wo_version = $VERSION
}
resource "metastore_view" "v" {
  database              = metastore_database.db.name
  name                  = "v"
  sql                   = "SELECT a FROM ${metastore_table.t.id}"
  columns               = [{ name = "a", type = "int" }]
  parameters_wo         = var.secrets
  parameters_wo_version = $VERSION
}
resource "metastore_iceberg_table" "i" {
  database              = metastore_database.db.name
  name                  = "i"
  location              = "file://$DIR/i"
  columns               = [{ name = "a", type = "int" }]
  properties            = { "engine.hive.lock-enabled" = "false" }
  properties_wo         = var.secrets
  properties_wo_version = $VERSION
}
resource "metastore_ddl" "files" {
  paths                = ["${path.cwd}/own.sql"]
  variables_wo         = var.secrets
  variables_wo_version = $VERSION
  depends_on           = [metastore_database.db]
}`, "$VERSION", fmt.Sprint(version)))
	}
	wantStored := func(secrets map[string]string) {
		s.T.Helper()
		s.wantStored("the database's secrets", s.RawDatabase().Map(4), secrets)
		s.wantStored("the serde's secrets", s.RawTable("t").Struct(7).Struct(7).Map(3), secrets)
		for _, name := range []string{"t", "v", "i", "filed"} {
			s.wantStored("the secrets of "+name, s.RawTable(name).Map(9), secrets)
		}
	}
	write(1)
	s.run(true, "plan -out=saved", "5 to add")
	s.run(true, "apply saved", "5 added")
	wantStored(s.secrets)

	rotated := maps.Clone(s.secrets)
	rotated["hive.sql.dbcp.password"] += "-next"
	s.give(rotated)
	s.run(true, "plan -detailed-exitcode", "No changes.")
	write(2)
	s.run(true, "apply -auto-approve -replace=metastore_table.t", "1 added, 4 changed, 1 destroyed")
	wantStored(rotated)
	s.run(true, "destroy -auto-approve", "5 destroyed")
}

func TestAccWriteOnlyAttributes(t *testing.T) {
	l := providertest.LabOn(t, testenv.Hive23)
	newSecretsLab(l, l.Workspace(), "").writesOnly()
}

func TestAccDDLPrintsNoSensitiveVariable(t *testing.T) {
	l := providertest.LabOn(t, testenv.Hive31)
	l.CreateDatabase()
	w := l.Workspace(`
variable "pin" { sensitive = true }
resource "metastore_ddl" "it" {
  paths     = ["${path.cwd}/a.sql"]
  database  = "$DB"
  variables = { pin = var.pin }
}`)
	w.Write("a.sql", "CREATE EXTERNAL TABLE t (a string) STORED AS ORC TBLPROPERTIES ('pin' = '${pin}');\nCREATE VIEW v AS SELECT a FROM t WHERE a = '${pin}'")
	printed := w.Succeeds("apply -auto-approve -var pin=hunter2", "'pin' = '${pin}'", "a = '${pin}'")
	l.AlterTable("t", providertest.SetParameters(map[string]string{"pin": "hunter2-theirs"}))
	printed += w.Succeeds("apply -auto-approve -var pin=hunter2-next", "- 'pin' = '${changed outside Terraform}'", "+ -- Changes of the hidden values: 1")
	l.WantParameters("t", map[string]string{"pin": "hunter2-next"})
	printed += w.Succeeds("plan -refresh-only -var pin=hunter2-next", "No changes.")
	printed += w.Succeeds("destroy -auto-approve -var pin=hunter2-next", "1 destroyed")
	l.Want("the leak", secrettest.Leak(printed), "")
}
