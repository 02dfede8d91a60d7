package sqlschema

import (
	"testing"

	"terraform-provider-metastore/internal/testenv"
)

func (f fixture) identity() *Identity {
	f.t.Helper()
	state, err := f.Inspect(f.t.Context(), Request{})
	if err != nil {
		f.t.Fatal(err)
	}
	return &state.Identity
}

func TestLikeness(t *testing.T) {
	postgres := Identity{Engine: Postgres, Name: "hive", Endpoint: "db:5432", Server: "s", Process: "p", Marks: []string{"guid"}}
	hive2, onRDS, mariaDB := postgres, postgres, postgres
	hive2.Marks, onRDS.Marks, onRDS.Resource, mariaDB.Server = nil, nil, "db-1", ""

	for name, c := range map[string]struct {
		recorded Identity
		change   func(*Identity)
		want     Likeness
	}{
		"a restart or a failover":           {postgres, func(i *Identity) { i.Process = "q" }, Same},
		"a proxy":                           {postgres, func(i *Identity) { i.Endpoint = "proxy:5432" }, Same},
		"a first metastore has started":     {hive2, func(i *Identity) { i.Marks = []string{"guid"} }, Same},
		"a new major version":               {postgres, func(i *Identity) { i.Server, i.Process = "t", "q" }, Same},
		"a new major version on RDS":        {onRDS, func(i *Identity) { i.Server, i.Process = "t", "q" }, Same},
		"a renamed instance":                {onRDS, func(i *Identity) { i.Endpoint, i.Process = "new:5432", "q" }, Same},
		"rds_identifier is left out":        {onRDS, func(i *Identity) { i.Resource = "" }, Same},
		"made again where it was":           {postgres, func(i *Identity) { i.Marks = []string{"new"} }, Same},
		"a copy of the files":               {postgres, func(i *Identity) { i.Endpoint, i.Process = "copy:5432", "q" }, SameOrCopy},
		"a copy that RDS tells apart":       {onRDS, func(i *Identity) { i.Resource = "db-2" }, Other},
		"another name":                      {postgres, func(i *Identity) { i.Name = "prod" }, Other},
		"another engine":                    {postgres, func(i *Identity) { i.Engine = MySQL }, Other},
		"a dump on another server":          {postgres, func(i *Identity) { i.Endpoint, i.Server, i.Process = "b:5432", "t", "q" }, Other},
		"one address in two networks":       {postgres, func(i *Identity) { i.Server, i.Process, i.Marks = "t", "q", []string{"b"} }, Other},
		"the same, with nothing to go by":   {hive2, func(i *Identity) { i.Server, i.Process = "t", "q" }, Other},
		"two servers from one image":        {postgres, func(i *Identity) { i.Endpoint, i.Process, i.Marks = "b:5432", "q", []string{"b"} }, Other},
		"MariaDB fails over":                {mariaDB, func(i *Identity) { i.Process = "q" }, Same},
		"another MariaDB at the address":    {mariaDB, func(i *Identity) { i.Process, i.Marks = "q", []string{"b"} }, Other},
		"another MariaDB of that host name": {mariaDB, func(i *Identity) { i.Endpoint, i.Marks = "b:3306", []string{"b"} }, Other},
	} {
		found := c.recorded
		c.change(&found)
		wantEqual(t, name, found.Likeness(&c.recorded), c.want)
	}
}

func TestAccAPlanIsForOneDatabase(t *testing.T) {
	onEachEngine(t, func(t *testing.T, shared *testenv.SQLServer) {
		namesake := fixtureAt(t, shared, "2.3.0")
		server, successor := testenv.NewReplicatedSQL(t, shared.Engine)
		endpoint := testenv.NewRelay(t, server.Port)
		behindEndpoint := func(server *testenv.SQLServer) fixture {
			endpoint.SwitchTo(server.Port)
			f := fixtureNamed(t, server, namesake.Name)
			f.Port = endpoint.Port
			return f
		}
		created := behindEndpoint(server).mustApply(Request{Version: "2.3.0", CreateDatabase: true})
		upgrade := Request{Version: "3.1.0", Managed: "2.3.0", Recorded: &created.Identity, CreateDatabase: true}

		namesake.wantRefusal(upgrade, "another database", created.Identity.String(), namesake.identity().String(), "terraform state rm")
		behindEndpoint(shared).wantRefusal(upgrade, "another database")
		namesake.wantFindings("2.3.0")
		fixtureAt(t, server, "2.3.0").wantRefusal(upgrade, "another database")
		emptyFixture(t, server).wantRefusal(upgrade, "another database")
		fixtureNamed(t, server, "absent").wantRefusal(upgrade, "another database", `no database "absent"`)

		direct := fixtureNamed(t, server, namesake.Name)
		wantEqual(t, "without the proxy", direct.mustPlan(upgrade).Action, Upgrade)
		wantEqual(t, "as another user", direct.asNewUser().allowedToRead().identity().Likeness(upgrade.Recorded), Same)

		standby := successor()
		elsewhere := fixtureNamed(t, standby, namesake.Name)
		elsewhere.wantRefusal(upgrade, string(elsewhere.on("may be a standby after a failover, or a copy", "another database")))
		behindEndpoint(standby).mustApply(upgrade)
		elsewhere.wantFindings("3.1.0")
		direct.wantFindings("2.3.0")
	})
}

func (f fixture) allowedToRead() fixture {
	f.t.Helper()
	grants := []string{"GRANT SELECT ON " + f.Name + ".* TO " + f.Username}
	if f.Engine == Postgres {
		grants = []string{"GRANT pg_read_all_data TO " + f.Username}
	}
	f.server.MustExec(f.t, "", grants...)
	return f
}

func TestAccIdentityWithoutTheSystemIdentifier(t *testing.T) {
	t.Parallel()
	f := fixtureAt(t, testenv.SharedSQL(t, "postgres"), "3.1.0")
	f.exec("REVOKE EXECUTE ON FUNCTION pg_control_system() FROM PUBLIC",
		"INSERT INTO {METASTORE_DB_PROPERTIES} ({.PROPERTY_KEY}, {.PROPERTY_VALUE}) VALUES ('guid', 'f00d')")
	found := f.asNewUser().allowedToRead().identity()
	wantEqual(t, "server", found.Server, "")
	wantEqual(t, "marks", found.Marks, []string{"f00d"})
	wantEqual(t, "likeness", found.Likeness(f.identity()), Same)
}
