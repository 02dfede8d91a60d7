package sqlschema

import (
	"context"
	"database/sql"
	"errors"
	"flag"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"terraform-provider-metastore/internal/testenv"
)

// TestMain seeds the property test. The flag -rapid.seed overrides it.
func TestMain(m *testing.M) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
	testenv.Main(m)
}

// A fixture is one database on a real server.
type fixture struct {
	Database
	t      testing.TB
	server *testenv.SQLServer
}

func onEachEngine(t *testing.T, test func(t *testing.T, server *testenv.SQLServer)) {
	t.Helper()
	onEngines(t, testenv.SQLEngines, test)
}

// onSampledEngines is for a long test. MySQL takes several times as long to make a schema, so only `make test-all` runs it there.
func onSampledEngines(t *testing.T, test func(t *testing.T, server *testenv.SQLServer)) {
	t.Helper()
	onEngines(t, testenv.FewOrAll([]string{"postgres"}, testenv.SQLEngines), test)
}

func onEngines(t *testing.T, engines []string, test func(t *testing.T, server *testenv.SQLServer)) {
	t.Helper()
	t.Parallel()
	for _, engine := range engines {
		t.Run(engine, func(t *testing.T) {
			t.Parallel()
			test(t, testenv.SharedSQL(t, engine))
		})
	}
}

func password(text string) func(context.Context) (string, error) {
	return func(context.Context) (string, error) { return text, nil }
}

func fixtureNamed(t testing.TB, server *testenv.SQLServer, name string) fixture {
	return fixture{t: t, server: server, Database: Database{
		Engine: Engine(server.Engine), Host: "127.0.0.1", Port: server.Port, Name: name, Schema: "public",
		Username: server.User, Password: password(server.Password), TLSMode: DisableTLS,
		ConnectTimeout: 2 * time.Minute, LockTimeout: 5 * time.Minute,
	}}
}

func emptyFixture(t testing.TB, server *testenv.SQLServer) fixture {
	t.Helper()
	return fixtureNamed(t, server, server.NewDatabase(t))
}

func fixtureAt(t testing.TB, server *testenv.SQLServer, version string) fixture {
	t.Helper()
	f := emptyFixture(t, server)
	f.mustApply(Request{Version: version})
	return f
}

// managed asks for the version that the schema has.
func managed(version string) Request {
	return Request{Version: version, Managed: version}
}

func (f fixture) mustApply(request Request) State {
	f.t.Helper()
	state, err := f.Apply(f.t.Context(), request)
	if err != nil {
		f.t.Fatalf("Apply(%+v): %v", request, err)
	}
	return state
}

func (f fixture) mustPlan(request Request) *Plan {
	f.t.Helper()
	plan, err := f.Plan(f.t.Context(), request)
	if err != nil {
		f.t.Fatalf("Plan(%+v): %v", request, err)
	}
	return plan
}

// wantRefusal checks that both planning and applying refuse, and say all of these things.
func (f fixture) wantRefusal(request Request, parts ...string) {
	f.t.Helper()
	_, planErr := f.Plan(f.t.Context(), request)
	_, applyErr := f.Apply(f.t.Context(), request)
	for _, err := range []error{planErr, applyErr} {
		if _, refused := errors.AsType[*RefusalError](err); !refused {
			f.t.Fatalf("%+v: got %v, want a refusal", request, err)
		}
		wantError(f.t, err, parts...)
	}
}

func wantError(t testing.TB, err error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			t.Errorf("got error %v, want one that says %q", err, part)
		}
	}
}

func wantEqual(t testing.TB, what string, got, want any) {
	t.Helper()
	if d := cmp.Diff(want, got); d != "" {
		t.Errorf("%s (-want +got):\n%s", what, d)
	}
}

// wantFindings checks the version and the names of the findings, in any order.
func (f fixture) wantFindings(version string, names ...string) {
	f.t.Helper()
	state, err := f.Inspect(f.t.Context(), Request{Managed: version})
	if err != nil {
		f.t.Fatal(err)
	}
	wantEqual(f.t, "version", state.Version, version)
	wantEqual(f.t, "findings", findingNames(state), slices.Sorted(slices.Values(names)))
}

func findingNames(state State) []string {
	var names []string
	for _, finding := range state.Findings {
		names = append(names, finding.Name)
	}
	slices.Sort(names)
	return names
}

func (f fixture) session() *session {
	f.t.Helper()
	s, err := f.open(f.t.Context(), f.Name)
	if err != nil {
		f.t.Fatal(err)
	}
	return s
}

func (f fixture) catalog() *catalog {
	f.t.Helper()
	s := f.session()
	defer s.close()
	found, _, err := s.dialect.inspect(f.t.Context(), s)
	if err != nil {
		f.t.Fatal(err)
	}
	return found
}

// exec runs templates, so that one statement serves both engines and every version.
func (f fixture) exec(statements ...template) {
	f.t.Helper()
	s, schema := f.session(), f.catalog()
	defer s.close()
	for _, statement := range statements {
		expanded, _ := statement.expand(s.dialect, schema)
		if err := s.run(f.t.Context(), []string{expanded}); err != nil {
			f.t.Fatal(err)
		}
	}
}

// on picks the statement for this engine.
func (f fixture) on(postgres, mysql template) template {
	if f.Engine == Postgres {
		return postgres
	}
	return mysql
}

// rows returns a query's rows, sorted, each as its values joined by spaces.
func (f fixture) rows(query template) []string {
	f.t.Helper()
	s := f.session()
	defer s.close()
	expanded, _ := query.expand(s.dialect, f.catalog())
	return queryText(f.t, s, expanded)
}

func queryText(t testing.TB, s *session, query string) []string {
	t.Helper()
	var lines []string
	err := s.query(t.Context(), query, nil, func(rows *sql.Rows) error {
		names, err := rows.Columns()
		if err != nil {
			return err
		}
		values, targets := make([]string, len(names)), make([]any, len(names))
		for i := range targets {
			targets[i] = textScanner{&values[i]}
		}
		err = rows.Scan(targets...)
		lines = append(lines, strings.Join(values, " "))
		return err
	})
	if err != nil {
		t.Fatalf("%s: %v", query, err)
	}
	slices.Sort(lines)
	return lines
}

type textScanner struct{ text *string }

func (s textScanner) Scan(value any) error {
	if raw, ok := value.([]byte); ok {
		value = string(raw)
	}
	*s.text = fmt.Sprint(value)
	return nil
}

// dump returns every table's rows, whatever the order of its columns. It leaves out the one
// column that is filled with the time of day.
func (f fixture) dump() map[string][]string {
	f.t.Helper()
	s := f.session()
	defer s.close()
	tables := map[string][]string{}
	for _, t := range f.catalog().Tables {
		var columns []string
		for _, c := range t.Columns {
			if !strings.EqualFold(c.Name, "CTC_TIMESTAMP") {
				columns = append(columns, s.dialect.quote(c.Name))
			}
		}
		slices.Sort(columns)
		tables[t.Name] = queryText(f.t, s, "SELECT "+strings.Join(columns, ", ")+" FROM "+s.dialect.quote(t.Name))
	}
	return tables
}
