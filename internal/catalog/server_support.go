package catalog

import (
	"terraform-provider-metastore/internal/checks"
	"terraform-provider-metastore/internal/engines"
	"terraform-provider-metastore/internal/problem"
	"terraform-provider-metastore/internal/remedy"
)

// This file refuses what only some servers can do.

// CheckRename refuses to give an object another name or database, if the server cannot. The way forward depends on its kind.
func (s Server) CheckRename(from, to Key, wayForward problem.Remedy) (ps problem.List) {
	if !s.LacksRenames || from == to {
		return nil
	}
	at := problem.Path{"name"}
	if from.Table == to.Table && from.Function == to.Function {
		at = problem.Path{"database"}
	}
	checks.ServerSupport.Errorf(&ps, at, "The metastore cannot rename objects", "%s cannot rename %s to %s.", s, from, to).Advise(wayForward)
	return ps
}

func (c TableChange) checkRename(current StoredTable, server Server) problem.List {
	switch {
	case !c.Renames():
		return nil
	case current.IsView():
		return server.CheckRename(current.Key(), c.After.Key(), remedy.DeclareAnew)
	}
	return server.CheckRename(current.Key(), c.After.Key(), remedy.DeclareOverFiles)
}

// CheckForced refuses to drop a database without force_destroy, if the server would take along what a listing does not show.
func (s Server) CheckForced(database Key, force bool, wayForward problem.Remedy) (ps problem.List) {
	if s.DropsDatabaseContents && !force {
		checks.DatabaseInUse.Errorf(&ps, nil, "The database may not be empty",
			"%s drops a database with all its tables, and its listings leave out the tables that the caller may not see. "+
				"So nothing proves that %s is empty.", s, database).Advise(wayForward)
	}
	return ps
}

// NeedsDefaultLocation reports whether a new table is stored with a directory within that of its database.
func (t Table) NeedsDefaultLocation() bool {
	return !t.IsView() && (t.Location == "" || t.IsOnlySparks() && Fields(t).isWildcard(t.Location))
}

// NoDefaultLocation refuses a new table that needs a default location, in a database that has none.
func NoDefaultLocation(table Key, server Server) (ps problem.List) {
	checks.ServerSupport.Errorf(&ps, problem.Path{"location"}, "The table would have no directory",
		"%s names no directory, its database has no location, and %s has no warehouse from which to choose a directory.",
		table, server).Advise(remedy.LocateEither)
	return ps
}

// IsOwnerlessView reports whether t is a view in Hive's form that has no owner.
func (t StoredTable) IsOwnerlessView() bool {
	return t.Owner == "" && t.IsPlainView() && t.ReadOnly == ""
}

// CheckViewOwner finds a stored view that Trino cannot read for want of an owner.
func (t StoredTable) CheckViewOwner(server Server) (ps problem.List) {
	if server.ViewsNeedOwner && t.IsOwnerlessView() && server.Engines.Among(engines.Trino) != engines.None {
		checks.ViewOwner.Errorf(&ps, problem.Path{"owner"}, "The view has no owner",
			"Trino reads a view in Hive's form from %s only if it has an owner, and %s has none.", server, t.ID()).Advise(remedy.SetOwner)
	}
	return ps
}

// checkStoredView judges what a declared view does not show: the texts that are made of it, and the owner that it keeps.
// The stored view current is zero for a new one, which gets an owner in any case.
func checkStoredView(current, wanted StoredTable, server Server) (ps problem.List) {
	limits := server.limits()
	if longest := max(len(wanted.SQL), len(wanted.ExpandedSQL)); limits.InBytes && longest > limits.ViewText {
		checks.TextLength.Errorf(&ps, problem.Path{"sql"}, "Value too long",
			"The view takes %d bytes as it is stored, and %s holds at most %d. "+
				"Trino's form has the columns too, and is a third longer because it is in base64. Move a part of the query into another view.",
			longest, server, limits.ViewText)
	}
	if current.IsView() {
		ps.Add(wanted.CheckViewOwner(server).Tolerating(current.CheckViewOwner(server)))
	}
	return ps
}
