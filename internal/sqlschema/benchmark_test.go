package sqlschema

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"terraform-provider-metastore/internal/testenv"
)

// benchmarkVersion is the one that the pinned schematool creates.
const benchmarkVersion = "4.0.0"

// BenchmarkCreate times a whole apply on an empty database: connecting, the lock, the checks, the
// statements and reading them back. Beside it run psql with the same statements, and schematool.
func BenchmarkCreate(b *testing.B) {
	for _, engine := range testenv.SQLEngines {
		server := testenv.SharedSQL(b, engine)
		measure := func(name string, create func(f fixture)) {
			b.Run(engine+"/"+name, func(b *testing.B) {
				for b.Loop() {
					b.StopTimer()
					f := emptyFixture(b, server)
					b.StartTimer()
					create(f)
					b.StopTimer()
					f.wantFindings(benchmarkVersion)
					server.MustExec(b, "", "DROP DATABASE "+f.Name+string(f.on(" WITH (FORCE)", "")))
					b.StartTimer()
				}
			})
		}

		measure("provider", func(f fixture) { f.mustApply(Request{Version: benchmarkVersion}) })
		if engine == string(Postgres) {
			script := strings.Join(emptyFixture(b, server).mustPlan(Request{Version: benchmarkVersion}).Statements, ";\n") + ";\n"
			measure("psql", func(f fixture) { f.pipeIntoPsql(script) })
		}
		schematool := newSchematool(b, engine)
		measure("schematool", func(f fixture) { schematool(f, "-initSchema") })
	}
}

// BenchmarkCheck times a drift check, from connecting to the findings, beside schematool's -validate.
func BenchmarkCheck(b *testing.B) {
	for _, engine := range testenv.SQLEngines {
		f := fixtureAt(b, testenv.SharedSQL(b, engine), benchmarkVersion)
		schematool := newSchematool(b, engine)
		b.Run(engine+"/provider", func(b *testing.B) {
			f.t = b
			for b.Loop() {
				f.wantFindings(benchmarkVersion)
			}
			b.ReportMetric(float64(f.countQueries()), "queries")
		})
		b.Run(engine+"/schematool", func(b *testing.B) {
			f.t = b
			for b.Loop() {
				schematool(f, "-validate")
			}
		})
	}
}

func (f fixture) pipeIntoPsql(script string) {
	psql := exec.CommandContext(f.t.Context(), testenv.Tool("psql"), "--no-psqlrc", "--quiet", "--single-transaction", "--file=-",
		"--set=ON_ERROR_STOP=1", "--host", f.Host, "--port", strconv.Itoa(f.Port), "--username", f.Username, f.Name)
	psql.Env, psql.Stdin = append(os.Environ(), "PGPASSWORD="+f.server.Password), strings.NewReader(script)
	if err := testenv.Run(psql); err != nil {
		f.t.Fatal(err)
	}
}

// newSchematool returns a function that runs Hive 4's schematool, with the JVM set for a quick start.
func newSchematool(b *testing.B, engine string) func(f fixture, command string) {
	b.Helper()
	hive, err := testenv.Hive4.Jars(b.Context())
	if err != nil {
		b.Fatal(err)
	}
	classPath := strings.Join(slices.Concat(hive, testenv.Jars(b, "jdbc")), string(os.PathListSeparator))
	home := filepath.Join(testenv.ApacheScripts(b, engine), "..", "..", "..", "..")

	return func(f fixture, command string) {
		jdbc := f.server.JDBC(f.Name)
		java := exec.CommandContext(f.t.Context(), testenv.Tool("java"), "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-classpath", classPath,
			"org.apache.hadoop.hive.metastore.tools.schematool.MetastoreSchemaTool", command, "-dbType", engine,
			"-url", jdbc.URL, "-driver", jdbc.Driver, "-userName", jdbc.User, "-passWord", jdbc.Password)
		java.Dir, java.Env = f.t.TempDir(), append(os.Environ(), "METASTORE_HOME="+home)
		if err := testenv.Run(java); err != nil {
			f.t.Fatal(err)
		}
	}
}
