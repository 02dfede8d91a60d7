package tfcatalog_test

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"terraform-provider-metastore/internal/provider/providertest"
	"terraform-provider-metastore/internal/provider/providertest/standin"
	"terraform-provider-metastore/internal/testenv"
)

// documentedGluePolicies returns the two of the guide to privileges.
func documentedGluePolicies(t *testing.T) (toRead, toWrite string) {
	t.Helper()
	guide := providertest.Must(os.ReadFile(filepath.Join(testenv.Root(), "templates", "guides", "privileges.md.tmpl")))
	_, section, _ := strings.Cut(string(guide), "\n## In Glue\n")
	found := regexp.MustCompile("(?s)```json\n(.*?)```").FindAllStringSubmatch(section, 2)
	if len(found) != 2 {
		t.Fatal("the guide lacks the two policies for Glue")
	}
	return found[0][1], found[1][1]
}

// glueLake has each kind of object in the database sales. Each version differs from the others in all of them.
func glueLake(r rehearsal, version int) string {
	r.write("main.sql", strings.NewReplacer("$N", fmt.Sprint(version), "$MORE", strings.Repeat(", more int", version)).Replace(`
CREATE DATABASE sales COMMENT 'v$N' LOCATION 'file:$DIR/sales';
CREATE DATABASE sales_raw LOCATION 'file:$DIR/raw';
CREATE EXTERNAL TABLE sales.trips (id int$MORE) PARTITIONED BY (day int) STORED AS PARQUET;
ALTER TABLE sales.trips ADD PARTITION (day = 9) PARTITION (day = $N);
CREATE TABLE sales.orders (id int$MORE) USING iceberg;
CREATE VIEW sales.ids COMMENT 'v$N' AS SELECT id FROM sales.trips;
CREATE FUNCTION sales.mask AS 'com.example.Mask$N';`))
	return "resource \"metastore_ddl\" \"all\" {\n paths = [\"$DIR/main.sql\"]\n force_destroy = [\"*\", \"sales\", \"sales_raw\"]\n}\n"
}

func TestTheDocumentedGluePoliciesAreEnough(t *testing.T) {
	toRead, toWrite := documentedGluePolicies(t)
	l, r := providertest.NewGlueLab(t), rehearseOnGlue(t)
	// Each plan may only read, and each apply may write too.
	run := func(options standin.Options, config string) {
		t.Helper()
		l.Must(l.Glue.SetPolicy(toRead))
		plan, said := r.terraform.Plan(t.Context(), options, strings.ReplaceAll(l.Config()+config, "$DIR", r.dir))
		if l.Must(l.Glue.SetPolicy(toRead, toWrite)); !said.HasError() {
			said = append(said, r.terraform.Apply(t.Context(), plan)...)
		}
		if said.HasError() || strings.Contains(said.String(), "denied") {
			t.Fatal(said)
		}
	}
	run(standin.Options{}, glueLake(r, 0))
	run(standin.Options{}, glueLake(r, 1))
	owner := r.terraform
	r.terraform = rehearseOnGlue(t).terraform
	run(standin.Options{}, glueLake(r, 1)+"import {\n to = metastore_ddl.all\n id = \"sales,sales_raw\"\n}")
	r.terraform = owner
	run(standin.Options{Destroy: true}, glueLake(r, 1))

	// AWS asks for the action on one partition beside that of a batch.
	used := map[string]bool{}
	for call := range maps.Keys(l.Glue.Counts()) {
		used[call], used[strings.TrimPrefix(call, "Batch")] = true, true
	}
	for _, action := range regexp.MustCompile(`"glue:(\w+)"`).FindAllStringSubmatch(toRead+toWrite, -1) {
		if !used[action[1]] {
			t.Errorf("the guide asks for %s, but the calls were %q", action[0], slices.Sorted(maps.Keys(used)))
		}
	}
	// So that a call which this test does not reach cannot be forgotten in the guide.
	for _, file := range providertest.Must(filepath.Glob("../../glue/*.go")) {
		for _, call := range regexp.MustCompile(`\bs\.client\.(\w+)`).FindAllSubmatch(providertest.Must(os.ReadFile(file)), -1) {
			if !strings.HasSuffix(file, "_test.go") && !strings.Contains(toRead+toWrite, `"glue:`+string(call[1])+`"`) {
				t.Errorf("%s calls %s, which the guide does not allow", file, call[1])
			}
		}
	}
}

func TestThePolicyToReadGlueWritesNothing(t *testing.T) {
	toRead, _ := documentedGluePolicies(t)
	l, r := providertest.NewGlueLab(t), rehearseOnGlue(t)
	l.Must(l.Glue.SetPolicy(toRead))
	plan, said := r.plan(l.Config() + glueLake(r, 0))
	if said.HasError() {
		t.Fatal(said)
	}
	r.wantPhrases(r.terraform.Apply(t.Context(), plan), []string{"needs the IAM action glue:CreateDatabase"})
}

// The benchmark does the same for 10,000 tables.
func TestAnEmptyPlanOnGlueTakesOneCallForAHundredTables(t *testing.T) {
	const tables, otherCalls = 200, 3
	l, r := providertest.NewGlueLab(t), rehearseOnGlue(t)
	l.More = `storage = { check_files = "off" }`
	var statements []string
	for i := range tables {
		statements = append(statements, fmt.Sprintf("CREATE EXTERNAL TABLE d.t%d (id int) PARTITIONED BY (day int) STORED AS ORC LOCATION 'file:/lake/t%[1]d'", i))
	}
	config := l.Config() + r.sql("null", statements...)
	r.applies(config)
	l.Glue.ResetCounts()
	r.isSilent(config)
	if l.Glue.Calls() > tables/100+otherCalls {
		t.Errorf("the plan has called %v", l.Glue.Counts())
	}
}
