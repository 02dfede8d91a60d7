package ddl

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/iceberg"
	"terraform-provider-metastore/internal/lineage"
	"terraform-provider-metastore/internal/problem"
	"terraform-provider-metastore/internal/textcheck"
)

// A Registration is a CALL of register_table. It says where an Iceberg table comes from if the metastore lacks it.
type Registration struct {
	// File is the metadata file. It is empty if the call leaves that to be found at Location, which only Trino's form has.
	File, Location string
	// IsAlone is set if no CREATE TABLE declares the table. It is then unread until [Declarations.Complete] says what it is like.
	IsAlone bool
	at      place
}

// Source returns what the call names: the file, or else the location.
func (r *Registration) Source() string { return cmp.Or(r.File, r.Location) }

// Registration returns nil if no CALL registers the object.
func (o *Object) Registration() *Registration { return o.registration }

// RegistrationPath leads [Object.Position] to the CALL that registers a table. It is the attribute of the table's own resource.
var RegistrationPath = problem.Path{"register_from"}

const registerProcedure = "register_table"

var (
	registerParametersInSpark = []string{"table", "metadata_file"}
	registerParametersInTrino = []string{"schema_name", "table_name", "table_location", "metadata_file_name"}
)

// registerStatement reads a call of Spark's or Trino's register_table, and reports whether one came next.
func (s *script) registerStatement() bool {
	if s.tablesOnly {
		return false
	}
	at := s.here()
	inCatalog, accepted := s.acceptsProcedure(registerProcedure)
	if !accepted {
		return false
	}
	arguments, call := s.arguments(), &Registration{at: at}
	isTrinos := func(given argument) bool { return slices.Contains(registerParametersInTrino, given.parameter) }
	isSparks := func(given argument) bool { return slices.Contains(registerParametersInSpark, given.parameter) }
	var id string
	if slices.ContainsFunc(arguments, isTrinos) || len(arguments) > len(registerParametersInSpark) && !slices.ContainsFunc(arguments, isSparks) {
		id = s.registerAsTrino(call, s.bind(registerProcedure, registerParametersInTrino, arguments))
	} else {
		id = s.registerAsSpark(call, s.bind(registerProcedure, registerParametersInSpark, arguments), inCatalog)
	}
	s.endStatement()
	s.registers = true
	if s.err != nil {
		s.creates = id // The table is not dropped for a slip in its statement.
		return true
	}
	s.report(call.check()...)
	s.noteTarget(id, at)
	s.noteRegistration(id, call)
	return true
}

// registerAsSpark returns the id of the table, or "".
func (s *script) registerAsSpark(call *Registration, values map[string]string, inCatalog string) string {
	if call.File = values["metadata_file"]; call.File == "" || values["table"] == "" {
		s.failIn(call.at, "register_table needs a table and its metadata_file or, in Trino's form, a schema_name, a table_name and a table_location")
		return ""
	}
	parts := strings.Split(strings.ToLower(values["table"]), ".")
	parts = each(parts, func(part string) string { return strings.Trim(part, " `") })
	if len(parts) == 3 && (parts[0] == inCatalog || s.isMetastore(parts[0])) {
		parts = parts[1:]
	}
	switch len(parts) {
	case 1:
		return s.registeredID(call, s.database, parts[0])
	case 2:
		return s.registeredID(call, parts[0], parts[1])
	}
	s.failIn(call.at, "%.200q names a catalog; leave the catalog out, and choose the catalog in the provider", values["table"])
	return ""
}

// registerAsTrino returns the id of the table, or "".
func (s *script) registerAsTrino(call *Registration, values map[string]string) string {
	call.Location = strings.TrimSuffix(values["table_location"], "/")
	if call.Location == "" || values["schema_name"] == "" || values["table_name"] == "" {
		s.failIn(call.at, "register_table needs a schema_name, a table_name and a table_location")
		return ""
	}
	if name, named := values["metadata_file_name"]; named {
		if call.File = call.Location + "/metadata/" + name; strings.Contains(name, "/") {
			s.failIn(call.at, "metadata_file_name is the name of a file in the table's directory metadata, without a path")
		}
	}
	return s.registeredID(call, strings.ToLower(values["schema_name"]), strings.ToLower(values["table_name"]))
}

func (s *script) registeredID(call *Registration, database, name string) string {
	for _, p := range (catalog.Table{Database: database, Name: name}).Validate() {
		if !p.Warning {
			s.failIn(call.at, "register_table names no table that a metastore could hold. %s", strings.TrimSuffix(p.Detail, "."))
			return ""
		}
	}
	return catalog.TableKey(database, name).String()
}

// check finds what is wrong with the spelling of the file or the location.
func (r *Registration) check() (findings Findings) {
	switch {
	case r.File != "":
		for _, p := range iceberg.CheckMetadataFile(nil, r.File) {
			findings = append(findings, r.at.locate(&p))
		}
	case textcheck.HasCredentials(r.Location):
		findings = append(findings, r.at.finding("the table_location holds credentials; give them to the provider instead"))
	case catalog.LocationScheme(r.Location) == "":
		findings = append(findings, r.at.finding("the table_location needs a scheme, as in s3://lake/events, unlike %.200q", r.Location))
	}
	return findings
}

// noteRegistration gives a call to its table, or keeps it for a CREATE TABLE that may follow.
func (s *script) noteRegistration(id string, call *Registration) {
	o, earlier := s.byID[id], s.registrations[id]
	if o != nil {
		earlier = o.registration
	}
	switch {
	case s.unread[id]:
	case earlier != nil && earlier.Source() != call.Source():
		s.failIn(call.at, "%s is registered a second time; keep either this statement or the one at %s", id, earlier.at.position())
	case o != nil:
		s.giveRegistration(o, call)
	default:
		s.registrations[id] = call
	}
}

// takeRegistration gives a new object the call that has waited for it, if one has.
func (f *folding) takeRegistration(o *Object) {
	if call := f.registrations[o.ID()]; call != nil {
		delete(f.registrations, o.ID())
		f.giveRegistration(o, call)
	}
}

func (f *folding) giveRegistration(o *Object, call *Registration) {
	if o.Kind != Iceberg {
		f.report(call.at.finding("register_table is for an Iceberg table, but %s declares %s as a %s; write USING iceberg there, or remove this statement",
			o.at.position(), o.ID(), o.Kind))
		return
	}
	o.registration = call
	o.mark(call.at, "register_from", nil)
}

// declareRegistered ends the reading. It makes a table of each call that no CREATE TABLE has taken.
func (f *folding) declareRegistered() {
	for _, id := range slices.Sorted(maps.Keys(f.registrations)) {
		if f.unread[id] || f.skipped[id] {
			continue
		}
		key, call := KeyOf(id), f.registrations[id]
		o := &Object{Kind: Iceberg, Iceberg: &iceberg.Table{Database: key.Database, Name: key.Table}, at: call.at}
		call.IsAlone = true
		f.declare(o)
		f.Withhold(id)
	}
}

// Complete says what a table is like that only a CALL declares.
func (ds *Declarations) Complete(o *Object, like iceberg.Table) {
	like.Database, like.Name = o.Iceberg.Database, o.Iceberg.Name
	o.Iceberg = &like
	o.past.columns, o.past.hasColumns, o.past.locations = lineage.Columns{}, false, []string{like.Location}
	delete(ds.unread, o.ID())
}
