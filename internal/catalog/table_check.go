package catalog

import (
	"slices"
	"strings"

	"terraform-provider-metastore/internal/checks"
	"terraform-provider-metastore/internal/engines"
	"terraform-provider-metastore/internal/problem"
	"terraform-provider-metastore/internal/remedy"
)

var classPaths = []problem.Path{{"serde"}, {"input_format"}, {"output_format"}}

// CheckCreate finds what this server would refuse in a new table or view, and its [Table.Hazards].
func (t Table) CheckCreate(server Server) problem.List {
	ps := append(t.validateFor(server), t.Hazards(server.Engines)...)
	if t.IsView() {
		if server.Limits.InBytes && !ps.Stops() {
			ps.Add(checkStoredView(StoredTable{}, t.New(), server))
		}
		return ps
	}
	if t.Storage == (Storage{}) {
		checks.StorageFormat.Errorf(&ps, problem.Path{"format"}, "No format",
			"Set format to one of %s, or set serde, input_format and output_format.", strings.Join(FormatNames(), ", ")).
			DependsOn(classPaths...)
	} else {
		checkStorageComplete(&ps, t.Storage)
	}
	if server.RefusesRootLocation && t.Location != "" && parseLocation(t.Location).path == "/" {
		checks.ServerSupport.Errorf(&ps, problem.Path{"location"}, "Not supported by this server",
			"%s refuses a table at the root of a bucket or file system. Use a directory within it.", server)
	}
	if _, named := t.Parameters[engines.AvroSchemaURLKey]; t.Columns == nil && !Stored(t).isHudi() && !named && t.Parameters[engines.AvroSchemaKey] == "" {
		checks.NoColumns.Warnf(&ps, problem.Path{"columns"}, "Table without columns",
			"%s is created with no columns, and cannot be queried until an engine adds them.", t.ID()).
			DependsOn(problem.Path{"input_format"}, problem.Path{"parameters", problem.Every{}})
	}
	return ps
}

func checkStorageComplete(ps *problem.List, s Storage) {
	for attribute, class := range s.byAttribute() {
		if class == "" {
			checks.StorageFormat.Errorf(ps, problem.Path{attribute}, "Incomplete storage",
				"serde, input_format and output_format must be set together. For text files the last two are %s and %s.", textInput, textOutput)
		}
	}
}

// Check finds what makes the change to the stored table current unsafe, or what the server would refuse.
func (c TableChange) Check(current StoredTable, server Server) problem.List {
	ps := c.against(current.AsDeclared()).check(current, server)
	if !ps.Stops() {
		ps.Add(c.hazards(current, server.Engines))
	}
	return ps.Proven(c.Unknown)
}

func (c TableChange) check(current StoredTable, server Server) problem.List {
	if ps := current.CheckKind(c.After.IsView()); len(ps) > 0 {
		return ps
	}
	wanted := c.Apply(current)
	changed := current.Differences(wanted)
	if len(changed) == 0 {
		return nil
	}
	if ps := append(current.CheckWritable(), c.checkRename(current, server)...); len(ps) > 0 {
		return ps
	}
	if current.HasRegistrySchema && slices.Contains(changed, "columns") {
		return refuseRegistryColumns(current.Key())
	}
	if ps := c.checkProtected(current, server, changed); ps.Err() != nil {
		return ps
	}

	// What is already stored has proved to fit.
	ps := c.After.validateFor(server).Without(slices.Concat(c.Before.validateFor(server), c.After.Validate()))
	ps.Add(c.checkIcebergParameters(current))
	if current.IsView() {
		ps.Add(checkStoredView(current, wanted, server))
	}
	shown := current.AsDeclared()
	if c.involvesTrino(shown) {
		return append(ps, c.checkWithTrino(current, shown, server.Engines)...)
	}
	if c.ChangesColumns() && c.Before.Columns != nil && !SameColumns(shown.Columns, c.Before.Columns) &&
		!SameColumns(shown.Columns, c.After.Columns) {
		checks.StalePlan.Errorf(&ps, problem.Path{"columns"}, "Columns changed since the plan",
			"Someone has changed the columns of %s, and this update would undo a change that the plan did not show. Plan again.", current.ID()).
			DependsOn(everyColumn("name"), everyColumn("type"), everyColumn("comment"))
		return ps
	}
	if c.After.ExpandedSQL != "" || current.IsView() && server.Engines.Among(HiveDialect.Engines()) == engines.None {
		return ps
	}
	if current.IsView() {
		return append(ps, restingOnDialect(current.checkNewQuery(shown, c.merge(shown)))...)
	}
	if c.recases(current) {
		c.refuseNewCase(&ps, current, server.Engines)
	}
	checkStoredTypes(&ps, current, server)
	if c.ChangesColumns() {
		ps = append(ps, c.checkColumns(current, server)...)
		checkAvroSchemaFollows(&ps, shown, wanted.AsDeclared(), server.Engines)
	}
	if c.changesStorage() {
		checkStorageComplete(&ps, c.After.Storage)
	}
	if slices.Contains(changed, "location") && server.KeepsBarePaths && !server.Limits.SchemeRequired && LocationScheme(c.After.Location) == "" {
		checks.ServerSupport.Errorf(&ps, problem.Path{"location"}, "Not supported by this server",
			"%s would store the bare path, which each engine then resolves in its own way. Write the location with its scheme.", server)
	}
	if slices.Contains(changed, "location") {
		checkTemplateFollows(&ps, shown, c.Apply(current).AsDeclared(), server.Engines)
	}
	c.checkLayout(&ps, shown, server)
	return ps
}

// CheckKind refuses to treat a stored view as a table, or the reverse.
func (t StoredTable) CheckKind(wantView bool) problem.List {
	var ps problem.List
	switch {
	case t.IsView() && !wantView:
		checks.ObjectKind.Errorf(&ps, nil, "Not a table", "%s is a view. Manage it with metastore_view.", t.ID())
	case !t.IsView() && wantView:
		checks.ObjectKind.Errorf(&ps, nil, "Not a view", "%s is a table. Manage it with metastore_table.", t.ID())
	case t.IsTrinoView():
		if _, err := t.TrinoView(); err != nil {
			checks.ObjectKind.Errorf(&ps, nil, "Damaged view", "Drop it in Trino, since %v.", err)
		}
	case t.IsView() && !t.IsPlainView():
		checks.ObjectKind.Errorf(&ps, nil, "Not a plain view",
			"%s is a materialized or Iceberg view, whose definition only its engine can maintain.", t.ID())
	}
	return ps
}

// checkLayout covers the changes, other than to columns, after which existing files are misread.
func (c TableChange) checkLayout(ps *problem.List, shown Table, server Server) {
	wanted := c.merge(shown)
	readers := server.Engines.Set()
	if c.AllowUnsafe || readers == engines.None || movesToOtherFiles(shown.Location, wanted.Location) || c.Unknown.Hide(problem.Path{"location"}) {
		return
	}
	if shown.Storage.conflictsWith(wanted.Storage) {
		checks.MisreadFiles.Errorf(ps, problem.Path{"format"}, "Change would misread existing files",
			"The files of %s are %s and would be read as %s, by %s.", shown.ID(), shown.Storage.describe(), wanted.Storage.describe(), readers).
			Advise(remedy.AllowNewLayout)
	} else {
		wanted.Parameters = mergeParameters(shown.Parameters, c.Before.Parameters, c.After.Parameters)
		wanted.SerdeParameters = mergeParameters(shown.SerdeParameters, c.Before.SerdeParameters, c.After.SerdeParameters)
		checkSettings(ps, shown, wanted, server.Engines)
	}
	if wanted.Bucketing != nil && !wanted.Bucketing.Same(c.editColumns(shown, wanted.Columns).followRenames(shown.Bucketing)) {
		checks.MisreadFiles.Errorf(ps, problem.Path{"bucketing"}, "Change would misread existing files",
			"The files of %s were not written with this bucketing, so joins and filters would miss rows in %s.", shown.ID(), readers).
			Advise(remedy.AllowNewLayout)
	}
}
