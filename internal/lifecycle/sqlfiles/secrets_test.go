package sqlfiles_test

import (
	"fmt"
	"strings"
	"testing"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/checks"
	"terraform-provider-metastore/internal/lifecycle"
	lt "terraform-provider-metastore/internal/lifecycle/lifecycletest"
	"terraform-provider-metastore/internal/lifecycle/sqlfiles"
	"terraform-provider-metastore/internal/plan"
	"terraform-provider-metastore/internal/textcheck/secrettest"
)

const secretURL = "jdbc:oracle:thin:scott/hunter2@db"

func variable(name, value string) plan.Map[string] {
	return plan.TextMap(map[string]string{name: value})
}

func (f folder) wantNoSecret(held ...any) {
	f.T.Helper()
	lt.Want(f.World, "the leak", secrettest.Leak(fmt.Sprintf("%+v", held)), "")
}

// shown returns both sides of the diff that Terraform would print of an object, and checks that the plan shows no secret.
func (f folder) shown(id string) (before, after string) {
	f.T.Helper()
	operations := sqlfiles.New(f.Session())
	prior, ps := operations.Refresh(f.T.Context(), *f.State)
	planned, more := operations.Plan(f.T.Context(), lifecycle.Proposal[plan.DDL]{Config: f.Config, State: &prior.Value, Memory: prior.Memory})
	f.wantNoSecret(prior.Value.Objects, planned.Value.Objects, ps, more)
	return prior.Value.Objects.Content[id].Content, planned.Value.Objects.Content[id].Content
}

func (f folder) wantIn(text string, parts ...string) {
	f.T.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			f.T.Fatalf("%q is not in:\n%s", part, text)
		}
	}
}

func TestNoStatementShowsTheValueOfAVariable(t *testing.T) {
	const awkward = `it's "hunter2"; \ ${x}`
	for name, c := range map[string]struct{ statement, value, shown string }{
		"property":     {table("t") + " TBLPROPERTIES ('k'='a${v}b')", awkward, "'k' = 'a${v}b'"},
		"short":        {table("t") + " TBLPROPERTIES ('k'='a${v}b')", "hunter2", "'k' = 'a${v}b'"},
		"after a sign": {table("t") + " TBLPROPERTIES ('k'='a;${v}\t${v}')", "hunter2", `'k' = 'a\073${v}\t${v}'`},
		"altered":      {table("u") + "; ALTER TABLE u SET SERDEPROPERTIES ('k'='${hivevar:v}'); ALTER TABLE u RENAME TO t", awkward, "'k' = '${hivevar:v}'"},
		"through SET":  {"SET hivevar:w=x-${v};\n" + table("t") + " TBLPROPERTIES ('k'='${w}')", "hunter2", "'k' = '${w}'"},
		"whole list":   {table("t") + " TBLPROPERTIES (${v})", "'key'='hunter2'", "'${v}' = '${v}'"},
		"copied":       {table("u") + " TBLPROPERTIES ('k'='x'); ALTER TABLE u SET SERDEPROPERTIES ('k'='${v}'); CREATE TABLE t LIKE u", "hunter2", "'k' = '${v}'"},
		"comment":      {table("t") + " TBLPROPERTIES ('comment'='${v}')", awkward, "COMMENT '${v}'"},
		"iceberg":      {iceberg("t") + " TBLPROPERTIES ('k'='${v}')", awkward, "'k' = '${v}'"},
		"query":        {"CREATE VIEW t AS SELECT a FROM keep WHERE a = '${v}'", awkward, "a = '${v}'"},
		"number":       {"CREATE VIEW t AS SELECT a FROM keep WHERE length(a) IN (${v}, 142)", "42", "(${v}, 142)"},
		"condition":    {"CREATE VIEW t AS SELECT a FROM keep WHERE ${v}", "'hunter2' IS NOT NULL", "'${v}' IS NOT NULL"},
		"only a place": {table("t") + " LOCATION '$DIR/${v}' TBLPROPERTIES ('k'='prod')", "prod", "/prod'\nTBLPROPERTIES (\n  'k' = 'prod'"},
	} {
		t.Run(name, func(t *testing.T) {
			f := declareFolder(lt.NewWorld(t), "sql", keep, c.statement)
			f.Config.Variables = variable("v", c.value)
			f.Apply()
			before, after := f.shown("db.t")
			lt.Want(f.World, "the planned statement", after, before)
			f.wantIn(after, c.shown)
		})
	}
}

func TestNoStatementShowsTheValueOfAFilesVariableOrOfALiteralKey(t *testing.T) {
	f := declareFolder(lt.NewWorld(t), "sql", "SET hivevar:w=${v}", table("t")+" TBLPROPERTIES ('k'='${v}', 'l'='<pin>')")
	f.WriteFile("sql/2.sql", table("u")+" TBLPROPERTIES ('k'='${w}')")
	f.Config.Variables, f.Config.FileVariables = variable("<pin>", "hunter2-a"), plan.Set(map[string]plan.Map[string]{"1.sql": variable("v", "hunter2-b")})
	f.Apply()
	_, own := f.shown("db.t")
	_, later := f.shown("db.u")
	f.wantIn(own+later, "'k' = '${v}'", "'l' = '${<pin>}'", "'k' = '${w}'")
}

func TestChangesAndDriftShowBehindTheLabels(t *testing.T) {
	f := declareFolder(lt.NewWorld(t), "sql", keep, table("t")+" TBLPROPERTIES ('k'='${v}', 'team'='maps')")
	f.Config.Variables = variable("v", "hunter2-a")
	f.Apply()

	f.Config.Variables = variable("v", "hunter2-b")
	before, after := f.shown("db.t")
	lt.Want(f.World, "the diff", strings.TrimPrefix(after, before), "\n-- Changes of the hidden values: 1")
	f.Apply()
	lt.Want(f.World, "the parameter", f.Table("db.t").Parameters["k"], "hunter2-b")

	f.AlterTable("db.t", func(table *catalog.StoredTable) {
		table.Parameters["k"], table.Parameters["team"] = "hunter2-b, and more", "other"
	})
	before, after = f.shown("db.t")
	f.wantIn(before, "'k' = '${changed outside Terraform}'", "'team' = 'other'")
	f.wantIn(after, "'k' = '${v}'", "'team' = 'maps'")
	f.Apply(checks.DriftUndone)
	lt.Want(f.World, "the parameter", f.Table("db.t").Parameters["k"], "hunter2-b")

	f.write(keep)
	f.shown("db.t")
	f.Apply(checks.ObjectsDropped)
}

func TestNoFindingQuotesTheValueOfAVariable(t *testing.T) {
	for name, statement := range map[string]string{
		"exists":   table("theirs") + " TBLPROPERTIES ('k'='${v}')",
		"invalid":  iceberg("t") + " TBLPROPERTIES ('write.metadata.compression-codec'='${v}')",
		"misspelt": table("t") + " TBLPROPERTIES ('k'='a' 'b' '${v}')",
		"bare":     table("t") + " TBLPROPERTIES (k ${v})",
		"view":     "CREATE VIEW t AS SELECT ${v} FROM theirs",
	} {
		t.Run(name, func(t *testing.T) {
			f := declareFolder(lt.NewWorld(t), "sql", statement)
			f.MakeTable("db.theirs")
			f.Config.Variables = variable("v", "hunter2"+strings.Repeat("x", 300))
			p := f.Plan()
			lt.Want(f.World, "the plan fails", p.List.HasError(), true)
			for _, found := range p.List {
				f.wantNoSecret(found.Detail)
			}
		})
	}
}

func TestTheStateOfAnEarlierReleaseHidesItsVariablesAndPlansEmpty(t *testing.T) {
	f := declareFolder(lt.NewWorld(t), "sql", keep, table("t")+" TBLPROPERTIES ('k'='${v}')", view("w", "keep")+" WHERE a = '${v}'")
	f.Config.Variables = variable("v", "it's hunter2;")
	f.Apply()
	for id, spelling := range map[string]string{"db.t": `it\'s hunter2\073`, "db.w": `it\'s hunter2;`} {
		objects := f.State.Value.Objects.Content
		objects[id] = plan.Set(strings.ReplaceAll(objects[id].Content, "${v}", spelling))
	}
	f.State.Value.ObjectsContinued, f.State.Memory.Masks = plan.Map[string]{}, nil
	f.State.Value = f.State.Value.Reopened()
	f.wantNoSecret(f.State.Value.Objects)
	f.PlanWithoutRefresh().WantActions()
	f.Plan().WantActions()

	f.Config.Variables = variable("v", "hunter2-b")
	f.shown("db.t")
	f.Apply()
	lt.Want(f.World, "the parameter", f.Table("db.t").Parameters["k"], "hunter2-b")
}

func TestAWriteOnlyVariableIsWrittenOnlyWhenItIsDue(t *testing.T) {
	const properties = "PROPERTIES ('password'='${pw}', 'url'='jdbc:x://h/d?password=${pw}')"
	statements := []string{
		"CREATE DATABASE d WITH DB" + properties, table("t") + " TBL" + properties, "ALTER TABLE t SET SERDE" + properties,
		iceberg("i") + " TBL" + properties, "CREATE VIEW v TBL" + properties + " AS SELECT a FROM t",
	}
	f := declareFolder(lt.NewWorld(t), "sql", statements...)
	holds := func(password string) {
		t.Helper()
		for _, stored := range []map[string]string{
			f.Database("d").Parameters, f.Table("db.t").Parameters, f.Table("db.t").SerdeParameters, f.Table("db.i").Parameters, f.Table("db.v").Parameters,
		} {
			lt.Want(f.World, "the parameters", []string{stored["password"], stored["url"]}, []string{password, "jdbc:x://h/d?password=" + password})
		}
		f.wantNoSecret(*f.State)
	}
	f.Config.Variables = variable("pw", "hunter2")
	f.Plan().Fails(checks.SecretInStatement)
	f.Config.Variables, f.Config.VariablesWO, f.Config.VariablesWOVersion = plan.Map[string]{}, variable("pw", "it's-hunter2"), plan.Set[int64](1)
	f.Apply()
	holds("it's-hunter2")

	f.Config.VariablesWO = variable("pw", "hunter2-b")
	f.Plan().WantActions()
	f.write(append(statements, "ALTER TABLE t SET TBLPROPERTIES ('team'='maps')", "ALTER TABLE i SET TBLPROPERTIES ('team'='maps')")...)
	f.Apply()
	holds("it's-hunter2")
	f.Config.VariablesWOVersion = plan.Set[int64](2)
	f.Apply()
	holds("hunter2-b")
	f.AlterTable("db.t", func(table *catalog.StoredTable) { delete(table.Parameters, "password") })
	f.Apply(checks.DriftUndone)
	holds("hunter2-b")

	f.State, f.Config.VariablesWO = nil, variable("pw", "hunter2-c")
	f.Plan().Fails(checks.AlreadyExists)
	f.Config.VariablesWO = variable("pw", "hunter2-b")
	f.Apply(checks.ObjectsTakenOver)

	f.write(append(statements, "ALTER TABLE t UNSET TBLPROPERTIES ('password')")...)
	f.Apply()
	lt.Want(f.World, "the parameter", f.Table("db.t").Parameters["password"], "")
	f.write(append(statements, "CREATE VIEW w AS SELECT a FROM t WHERE a = '${pw}'")...)
	f.Plan().Fails(checks.ArgumentValue)
}

func TestAWriteOnlyVariableMayBeAPartOfASecret(t *testing.T) {
	const properties = " TBLPROPERTIES ('credential'='etl/${pw}', 'url'='jdbc:sqlserver://db;password={${pw}}'"
	f := declareFolder(lt.NewWorld(t), "sql", table("t")+properties+", 'two'='password=${pw} token=hunter2')")
	f.Config.VariablesWO, f.Config.VariablesWOVersion = variable("pw", "hunter2"), plan.Set[int64](1)
	f.Plan().Fails(checks.SecretInStatement)
	f.write(table("t") + properties + ")")
	f.Apply()
	stored := f.Table("db.t").Parameters
	lt.Want(f.World, "the parameters", []string{stored["credential"], stored["url"]}, []string{"etl/hunter2", "jdbc:sqlserver://db;password={hunter2}"})
	f.wantNoSecret(*f.State)
}

func TestAWriteOnlyValueThatCannotBeStoredFailsInThePlan(t *testing.T) {
	for name, statement := range map[string]string{"table": table("t") + " TBL", "iceberg": iceberg("i") + " TBL", "database": "CREATE DATABASE d WITH DB"} {
		t.Run(name, func(t *testing.T) {
			f := declareFolder(lt.NewWorld(t), "sql", statement+"PROPERTIES ('password'='${pw}')")
			f.Config.VariablesWO, f.Config.VariablesWOVersion = variable("pw", "hunter2\x00"), plan.Set[int64](1)
			ps := f.Plan().List
			f.wantIn(fmt.Sprint(ps.Err()), "NUL")
			f.wantNoSecret(ps)
		})
	}
}

func TestAWriteOnlyValueOutlastsASwapOfNamesAndStaysOutOfItsRecord(t *testing.T) {
	const properties = " TBLPROPERTIES ('pin'='${pw}')"
	statements := []string{table("t") + " LOCATION '$DIR/t'" + properties, iceberg("i") + " LOCATION '$DIR/i'" + properties}
	f := declareFolder(lt.NewWorld(t), "sql", statements...)
	f.Config.VariablesWO, f.Config.VariablesWOVersion = variable("pw", "hunter2"), plan.Set[int64](1)
	f.Apply()
	f.write(append(statements, "ALTER TABLE t RENAME TO x", "ALTER TABLE i RENAME TO t", "ALTER TABLE x RENAME TO i")...)
	f.Config.VariablesWO, f.Config.VariablesWOVersion = variable("pw", "hunter2-b"), plan.Set[int64](2)
	f.Apply(checks.ObjectsRenamed)
	for _, id := range []string{"db.t", "db.i"} {
		lt.Want(f.World, "the parameter", f.Table(id).Parameters["pin"], "hunter2-b")
		f.wantIn(f.Table(id).Mark(), `"names"`)
		f.wantNoSecret(f.Table(id).Mark(), *f.State)
	}
}

func TestASecretInANewConstraintIsRefused(t *testing.T) {
	f := declareFolder(lt.NewWorld(t), "sql", "CREATE EXTERNAL TABLE t (a string DEFAULT '"+secretURL+"') STORED AS PARQUET")
	p := f.Plan()
	p.Fails(checks.SecretInStatement)
	f.wantNoSecret(p.List)
}

func TestASecretOfTheFilesThatIsInPlaceOnlyWarns(t *testing.T) {
	create := table("t") + " TBLPROPERTIES ('url'='" + secretURL + "')"
	f := declareFolder(lt.NewWorld(t), "sql", create)
	f.Config.WarnOnly = lt.Texts("secret_in_statement")
	f.Apply(checks.SecretInStatement)
	recorded := f.State.Value.Objects.Content["db.t"]
	f.Config.WarnOnly = plan.List[string]{}
	f.write(create, "ALTER TABLE t SET TBLPROPERTIES ('team'='maps')")
	f.Apply(checks.SecretInStatement)
	f.write(create + " ; ALTER TABLE t SET TBLPROPERTIES ('password'='hunter2')")
	f.Plan().Fails(checks.SecretInStatement)

	// An earlier release imported the secret, and its export wrote it into the files.
	f.write("CREATE DATABASE db", create)
	f.Import("db").Passes(checks.SecretsLeftOut)
	f.State.Value.Objects.Content["db.t"] = recorded
	f.Plan().WantActions()
	f.Apply(checks.SecretsRemoved, checks.SecretInStatement)
	f.wantNoSecret(*f.State)
	lt.Want(f.World, "the parameter", f.Table("db.t").Parameters["url"], secretURL)
}

func TestAnExportWritesNoSecretAndSaysWhatItLeftOut(t *testing.T) {
	f := declareFolder(lt.NewWorld(t), "sql", "CREATE EXTERNAL TABLE t (a string COMMENT '"+secretURL+"') COMMENT '"+secretURL+"' STORED AS PARQUET",
		"ALTER TABLE t SET TBLPROPERTIES ('basic.auth.user.info'='etl:hunter2')", "CREATE VIEW v AS SELECT a FROM t WHERE a = '"+secretURL+"'",
		"CREATE VIEW masked AS SELECT '<redacted>' AS a FROM t")
	f.Config.WarnOnly = lt.Texts("secret_in_statement")
	f.Apply(checks.SecretInStatement)

	objects, ps := sqlfiles.Export(t.Context(), f.Session(), []string{"db"})
	var scripts []string
	for _, o := range objects {
		scripts = append(scripts, strings.TrimSuffix(o.Script(), ";\n"))
	}
	f.wantNoSecret(scripts, ps)
	f.wantIn(fmt.Sprint(ps), `parameters["basic.auth.user.info"]`, "columns[0].comment, comment", "db.v: its query seems to hold a secret")
	f.wantIn(fmt.Sprint(scripts), "'<redacted>' AS")
	f.write(scripts...)
	f.Config.WarnOnly = plan.List[string]{}
	f.Import("db").Succeeds()
	f.Plan().WantActions()
	f.wantNoSecret(*f.State)
}

func TestAWriteOnlyVariableIsNotSentInClearText(t *testing.T) {
	f := declareFolder(lt.NewWorld(t), "sql", table("t")+" TBLPROPERTIES ('password'='${pw}')")
	f.Config.VariablesWO, f.Config.VariablesWOVersion = variable("pw", "hunter2"), plan.Set[int64](1)
	f.Apply()
	f.ExposesSecrets = true
	f.write(table("t") + " TBLPROPERTIES ('password'='${pw}', 'team'='maps')")
	f.Apply()
	f.Config.VariablesWOVersion = plan.Set[int64](2)
	f.Plan().Fails(checks.SecretInClearText)
}
