package sqlschema

import (
	"testing"

	"golang.org/x/sync/errgroup"

	"terraform-provider-metastore/internal/testenv"
)

func TestAccCreateEqualsTheReference(t *testing.T) {
	onEachEngine(t, func(t *testing.T, server *testenv.SQLServer) {
		for _, version := range testenv.FewOrAll([]string{versions[0], versions[len(versions)-1]}, versions) {
			f := fixtureAt(t, server, version)
			want := loadReference(t, f.Engine, version)
			if f.Engine == MySQL {
				withUnicodeText(&want.catalog)
			}
			wantEqual(t, version, describe(f.Engine, f.catalog(), &want.catalog), describe(f.Engine, &want.catalog, &want.catalog))
			wantEqual(t, version+" rows", f.dump(), want.dump())
			f.wantFindings(version)
			wantEqual(t, "second apply", f.mustPlan(Request{Version: version}).Action, Keep)
		}
	})
}

func TestAccCreateQuotesItsNames(t *testing.T) {
	onEachEngine(t, func(t *testing.T, server *testenv.SQLServer) {
		f := fixtureNamed(t, server, "Hive \"x\"; `y` '表"+testenv.UniqueSQLName())
		if f.Engine == Postgres {
			f.Schema = `My "schema", 'a'; --`
		}
		f.wantRefusal(Request{Version: "3.1.0"}, "does not exist", "create_database = true")
		request := Request{Version: "3.1.0", CreateDatabase: true}
		wantEqual(t, "action", f.mustPlan(request).Action, Create)
		f.mustApply(request)
		f.mustApply(Request{Version: "4.0.0", Managed: "3.1.0"})
		f.wantFindings("4.0.0")

		if f.Engine == Postgres {
			f.Schema = "public"
			wantEqual(t, "tables in public", len(f.catalog().Tables), 0)
		}
	})
}

func TestAccConcurrentAppliesLeaveOneSchema(t *testing.T) {
	onEachEngine(t, func(t *testing.T, server *testenv.SQLServer) {
		f, alone := fixtureNamed(t, server, testenv.UniqueSQLName()), emptyFixture(t, server)
		for _, request := range []Request{{Version: "2.3.0", CreateDatabase: true}, {Version: "4.1.0", Managed: "2.3.0"}} {
			var group errgroup.Group
			for range 3 {
				group.Go(func() error {
					_, err := f.Apply(t.Context(), request)
					return err
				})
			}
			if err := group.Wait(); err != nil {
				t.Fatal(err)
			}
			alone.mustApply(request)
			wantEqual(t, "structure", f.describe(), alone.describe())
			wantEqual(t, "rows", f.dump(), alone.dump())
			f.wantFindings(request.Version)
		}
	})
}
