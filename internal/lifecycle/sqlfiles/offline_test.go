package sqlfiles_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/checks"
	"terraform-provider-metastore/internal/ddl/ddltest"
	"terraform-provider-metastore/internal/engines"
	"terraform-provider-metastore/internal/glue/gluetest/clients"
	"terraform-provider-metastore/internal/hiverelease"
	"terraform-provider-metastore/internal/lifecycle"
	lt "terraform-provider-metastore/internal/lifecycle/lifecycletest"
	"terraform-provider-metastore/internal/lifecycle/sqlfiles"
	"terraform-provider-metastore/internal/plan"
	"terraform-provider-metastore/internal/problem"
	"terraform-provider-metastore/internal/store/memory"
)

// mistakes are scripts that some check objects to, for some server or engine. Each # stands for a number of its own.
var mistakes = []string{
	"CREATE TABEL oops# (",
	"CREATE EXTERNAL TABLE m# (a int, A string) STORED AS PARQUET",
	"CREATE EXTERNAL TABLE m# (a integr) STORED AS PARQUET",
	"CREATE EXTERNAL TABLE `m-#` (a int) STORED AS PARQUET",
	"CREATE EXTERNAL TABLE m# (a int) ROW FORMAT SERDE 'org.apache.hadoop.hive.serde2.OpenCSVSerde' STORED AS TEXTFILE",
	"CREATE EXTERNAL TABLE m# (a map<int,int>) STORED AS AVRO",
	"CREATE EXTERNAL TABLE m# (a int COMMENT '" + strings.Repeat("long ", 60) + "') STORED AS ORC",
	"CREATE EXTERNAL TABLE m# (a int) CLUSTERED BY (b) INTO 4 BUCKETS STORED AS ORC",
	"CREATE EXTERNAL TABLE m# (a int) STORED AS ORC TBLPROPERTIES ('password' = 'hunter2hunter2')",
	"CREATE EXTERNAL TABLE m# (a int NOT NULL) STORED AS ORC",
	"CREATE EXTERNAL TABLE p# (a int) STORED AS ORC; CREATE EXTERNAL TABLE m# (a int, FOREIGN KEY (a) REFERENCES p# (a) DISABLE NOVALIDATE) STORED AS ORC",
	"CREATE EXTERNAL TABLE m# (a int) PARTITIONED BY (n int) STORED AS ORC; ALTER TABLE m# ADD PARTITION (n = 'x')",
	"CREATE EXTERNAL TABLE m# (a int)",
	"CREATE TABLE m# AS SELECT 1 AS a",
	"CREATE EXTERNAL TABLE m# (a int) STORED AS ORC; INSERT INTO m# VALUES (1)",
	"ALTER TABLE nowhere# ADD COLUMNS (a int)",
	"CREATE EXTERNAL TABLE m# (a ${missing})",
	"CREATE EXTERNAL TABLE m# (a int) STORED AS ORC; CREATE VIEW w# AS SELECT b FROM m#",
	"CREATE EXTERNAL TABLE m# (a int) STORED AS ORC; CREATE VIEW w# AS SELECT a, count(*) AS n FROM m#",
	"CREATE VIEW w# AS SELECT a FROM elsewhere#",
	"CREATE VIEW w# AS SELECT a FROM x#; CREATE VIEW x# AS SELECT a FROM w#",
	"CREATE TABLE i# (a int) USING iceberg PARTITIONED BY (days(a)) LOCATION '${root}/i#'",
	"CREATE TABLE i# (a int COMMENT '" + strings.Repeat("long ", 60) + "') USING iceberg LOCATION '${root}/i#'",
	"CREATE TABLE i# (a int) USING iceberg LOCATION '${root}/i#' TBLPROPERTIES ('engine.hive.lock-enabled' = 'false')",
	"CREATE TABLE i# (a int) USING iceberg LOCATION '${root}/i#'; CREATE EXTERNAL TABLE m# (a int) STORED AS ORC LOCATION '${root}/i#/data'",
	"CREATE DATABASE p_d# LOCATION '${root}/d#'; CREATE EXTERNAL TABLE p_d#.m (a int) STORED AS ORC LOCATION '${root}/d#/i'; CREATE TABLE p_d#.i (a int) USING iceberg",
	"CREATE DATABASE d# MANAGEDLOCATION '${root}/d#'",
	"CREATE DATABASE `d-#`",
	"CREATE FUNCTION f# AS 'not a class'",
}

// drawFiles writes a folder with up to three mistakes, each either from the list or a word that is left out.
func drawFiles(w *lt.World, random *rand.Rand) (variables map[string]string) {
	drawn := ddltest.Generate(ddltest.Options{Seed: random.Uint64(), Prefix: "p", Root: w.Location("data"), Steps: 6})
	for n := range random.IntN(4) {
		script := &drawn.Scripts[1+random.IntN(len(drawn.Scripts)-1)]
		if random.IntN(4) > 0 {
			*script = append(*script, strings.ReplaceAll(mistakes[random.IntN(len(mistakes))], "#", fmt.Sprint(n)))
			continue
		}
		statement := &(*script)[random.IntN(len(*script))]
		words := strings.Split(*statement, " ")
		at := random.IntN(len(words))
		*statement = strings.Join(slices.Delete(words, at, at+1), " ")
	}
	for _, file := range drawn.Files() {
		w.WriteFile("sql/"+file.Path, file.Text)
	}
	return drawn.Variables
}

var (
	placedFinding = regexp.MustCompile(`(?m)^\S+\.sql:\d+:\d+: .*`)
	folderOfFile  = regexp.MustCompile(`^\S+/`)
)

// brief is a finding's check, severity, place and first sentence. A plan words the advice that follows only once for several.
func brief(p problem.Problem, placed string) string {
	if p.Check == checks.IcebergSharedDirectory || p.Check == checks.SharedDirectory { // A plan checks tables in parallel, and blames whichever of the two comes second.
		placed = ""
	}
	sentence, _, _ := strings.Cut(strings.ReplaceAll(folderOfFile.ReplaceAllString(placed, ""), "\n", ". "), ". ")
	return fmt.Sprintf("%s (warning: %t) %s", p.Check.Name, p.Warning, strings.TrimSuffix(sentence, "."))
}

var checkSeeds = flag.Uint64("check-seeds", 80, "how many drawn folders the check is compared with a plan on")

func TestCheckAgreesWithAPlanOnAnEmptyMetastore(t *testing.T) {
	t.Parallel()
	var mu sync.Mutex
	seen, passed := map[problem.Check]bool{}, 0
	t.Run("seed", func(t *testing.T) {
		for seed := range *checkSeeds {
			t.Run(fmt.Sprint(seed), func(t *testing.T) {
				found := compareCheckWithPlan(t, rand.New(rand.NewPCG(seed, 1)))
				mu.Lock()
				defer mu.Unlock()
				for _, finding := range found {
					seen[finding.Check] = true
				}
				if !slices.ContainsFunc(found, func(f sqlfiles.Finding) bool { return !f.Warning }) {
					passed++
				}
			})
		}
	})
	if len(seen) < 15 || passed < 5 {
		t.Errorf("the folders met only %d checks, and %d of them passed", len(seen), passed)
	}
}

// drawWorld returns one on a release of Hive or on Glue, with its server.
func drawWorld(t *testing.T, random *rand.Rand) (*lt.World, catalog.Server) {
	if major := random.IntN(5); major > 0 {
		release := hiverelease.Release{Major: major}
		return lt.NewWorld(t, memory.Like(release)), release.Server()
	}
	glue := clients.StoppedStandIn()
	return lt.NewWorldOn(t, clients.UnderTest(glue), clients.Other(glue), glue.Writes), catalog.GlueServer()
}

// The two may differ only where the files use something that they do not declare, which an empty metastore lacks and another may have.
func compareCheckWithPlan(t *testing.T, random *rand.Rand) []sqlfiles.Finding {
	w, server := drawWorld(t, random)
	w.Engines = engines.List([]engines.Set{engines.Default, engines.All, engines.Spark4, engines.Trino}[random.IntN(4)])
	config := plan.DDL{Paths: lt.Texts(w.Path("sql")), Variables: plan.TextMap(drawFiles(w, random)), SkipUnsupported: plan.Set(random.IntN(3) == 0)}
	if random.IntN(3) > 0 {
		config.Dialect, config.WarnOnly = plan.Set("hive"), lt.Texts("typed_csv", "view_query:*.w0")
	}
	if random.IntN(3) == 0 {
		config.Databases = lt.Texts("p_*")
	}
	lt.Declare(w, sqlfiles.New, config)

	var planned, checked []string
	for _, p := range w.Plan().List.Except(checks.NoSuchDatabase) {
		findings := placedFinding.FindAllString(p.Detail, -1)
		if findings == nil {
			findings = []string{p.Detail}
		}
		for _, finding := range findings {
			if !strings.Contains(finding, "exists neither in the files nor in the metastore") {
				planned = append(planned, brief(p, finding))
			}
		}
	}
	found := sqlfiles.Check(t.Context(), lifecycle.NewOfflineSession(server, w.Engines), config)
	for _, finding := range found {
		if finding.File == "" {
			checked = append(checked, brief(finding.Problem, finding.Detail))
		} else if !strings.Contains(finding.Detail, "Only a plan can check its query") {
			checked = append(checked, brief(finding.Problem, finding.String()+": "+finding.Detail))
		}
	}
	slices.Sort(planned)
	slices.Sort(checked)
	if difference := cmp.Diff(planned, checked); difference != "" {
		t.Errorf("on %s (-plan +check):\n%s", server, difference)
	}
	return found
}

func offlineSession() *lifecycle.Session {
	return lifecycle.NewOfflineSession(hiverelease.AnyServer(), engines.Listed{})
}

func (f folder) validate() lt.Findings {
	return lt.Findings{T: f.T, List: sqlfiles.Validate(f.T.Context(), offlineSession(), f.Config)}
}

func TestValidateFailsOnlyWhatEveryPlanWould(t *testing.T) {
	const typedCSV = "CREATE EXTERNAL TABLE t (a int) ROW FORMAT SERDE 'org.apache.hadoop.hive.serde2.OpenCSVSerde' STORED AS TEXTFILE"
	f := declareFolder(lt.NewWorld(t), "sql", typedCSV)
	f.Plan().Fails(checks.TypedCSV)
	f.validate().Passes(checks.TypedCSV)

	// Once the table exists, a plan only warns too.
	f.Config.WarnOnly = lt.Texts("typed_csv")
	f.Apply(checks.TypedCSV)
	f.Config.WarnOnly = plan.List[string]{}
	f.Plan().Passes(checks.TypedCSV)

	f.write(typedCSV, "CREATE TABEL oops (")
	f.Plan().Fails(checks.InvalidSQL)
	f.validate().Fails(checks.InvalidSQL)

	f.Config.Paths = lt.Texts(f.Path("missing"))
	f.validate().Fails(checks.SQLFiles)
}

func TestValidateWithUnknownArguments(t *testing.T) {
	f := declareFolder(lt.NewWorld(t), "sql", "CREATE EXTERNAL TABLE t (${columns}) STORED AS PARQUET")
	f.Config.Variables = plan.TextMap(map[string]string{"columns": "a int"})
	f.validate().Passes()
	f.Config.Variables.Content["columns"] = plan.Unknown[string]()
	f.validate().Succeeds()

	f.write(table("t")+" LOCATION '${columns}/t'", table("${columns}_u"))
	f.validate().Passes()
	for _, mistake := range []string{
		"CREATE TABEL oops (", "CREATE TABEL ${columns}.oops (a int)", table("${columns}_u") + " LOCATON '${columns}/u'",
		table("u") + " LOCATION '${colums}/u'",
	} {
		f.write(table("t")+" LOCATION '${columns}/t'", mistake)
		f.validate().Fails(checks.InvalidSQL)
	}
	// Some value makes each of these right.
	for _, statements := range [][]string{
		{"CREATE EXTERNAL TABLE t (a int) STORED ${columns}"},
		{"CREATE ${columns} TABLE t (a int) STORED AS ORC"},
		{table("t"), "DROP TABLE db.${columns}", table("t") + " LOCATION '/other'"},
	} {
		f.write(append(statements, keep)...)
		f.validate().Succeeds()
	}

	f.write("CREATE TABEL oops (")
	f.Config.Databases, f.Config.Forget = plan.Set([]plan.Text{plan.Unknown[string]()}), plan.Unknown[[]plan.Text]()
	f.validate().Fails(checks.InvalidSQL)

	f.Config.Paths = plan.Unknown[[]plan.Text]()
	f.validate().Passes()
}

func TestCheckLooksAtNoLocation(t *testing.T) {
	f := declareFolder(lt.NewWorld(t), "sql",
		table("t")+" LOCATION '$DIR/t'", partitioned("p", "day")+" LOCATION '$DIR/p'", "MSCK REPAIR TABLE p",
		"CREATE TABLE i (a string) USING iceberg LOCATION '$DIR/i'")
	f.WriteFile("data/t/part-0.parquet", "not Parquet")
	f.WriteFile("data/p/day=1/part-0.parquet", "not Parquet")
	f.WriteFile("data/i/metadata/00001-a.metadata.json", "{}")
	f.Files.Check = lifecycle.FileCheckError
	if !f.Plan().List.HasError() {
		t.Fatal("a plan finds nothing in these files")
	}
	f.Config.RegisterExisting = lt.Texts("*")
	if found := sqlfiles.Check(t.Context(), lifecycle.NewOfflineSession(catalog.Server{}, f.Engines), f.Config); len(found) > 0 {
		t.Errorf("found %v", found)
	}
}
