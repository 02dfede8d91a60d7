package sqlschema

import (
	"context"
	"fmt"
	"slices"
)

const actAsOwner = "Connect as the owner, or as a member of its role with role set to it in the provider's sql settings."

func (d postgresDialect) checkAccess(_ context.Context, s *session, p *planner) error {
	user, schema := d.quote(p.found.server.user), d.quote(s.db.Schema)
	var notOwned, notWritable []string
	for _, t := range p.found.catalog.Tables {
		if t.access.NotOwned && slices.Contains(p.altered, t.Name) {
			notOwned = append(notOwned, t.Name)
		}
		if t.access.NotWritable && p.origin.table(t.Name) != nil {
			notWritable = append(notWritable, t.Name)
		}
	}

	switch {
	case len(notOwned) > 0:
		return missingPrivileges(fmt.Sprintf("Only its owner may alter a table, and %s does not own %s. %s", user, abbreviate(notOwned), actAsOwner))
	case p.givesTables && p.usual.NotOwned:
		return missingPrivileges(fmt.Sprintf("Hive's tables belong to %s, and so must the new tables, but %s may not give tables to that role. %s",
			d.quote(p.usual.Owner), user, actAsOwner))
	case p.givesTables && !p.usual.MayGiveToOwner:
		return missingPrivileges(fmt.Sprintf("Hive's tables belong to %[1]s, and so must the new tables. "+
			"So that role must be allowed to create tables, and %[2]s must be allowed to act as that role. "+
			"Have an administrator run, in this database:\n\n  GRANT CREATE ON SCHEMA %[3]s TO %[1]s;\n  GRANT %[1]s TO %[2]s;",
			d.quote(p.usual.Owner), user, schema))
	case len(notWritable) > 0:
		return missingPrivileges(fmt.Sprintf("%s may not change the rows of %s. Connect as their owner, or have it run:\n\n"+
			"  GRANT INSERT, UPDATE, DELETE ON ALL TABLES IN SCHEMA %s TO %[1]s;", user, abbreviate(notWritable), schema))
	case p.found.server.mayCreate:
		return nil
	case p.found.server.schemaMissing:
		return missingPrivileges(fmt.Sprintf("%s may not create the schema %s. Have an administrator run:\n\n  GRANT CREATE ON DATABASE %s TO %[1]s;",
			user, schema, d.quote(s.db.Name)))
	}
	return missingPrivileges(fmt.Sprintf("%s may not create tables and indexes in the schema %s. Since PostgreSQL 15, privileges on the "+
		"database do not include that. Have an administrator run, in this database:\n\n  GRANT USAGE, CREATE ON SCHEMA %[2]s TO %[1]s;", user, schema))
}

func (d postgresDialect) checkCanCreateDatabase(ctx context.Context, s *session) error {
	var user string
	var allowed, readOnly bool
	err := s.conn.QueryRowContext(ctx, `SELECT rolname, rolcreatedb OR rolsuper, current_setting('transaction_read_only')::boolean
		FROM pg_roles WHERE rolname = current_user`).Scan(&user, &allowed, &readOnly)
	switch {
	case err != nil:
		return err
	case readOnly:
		return errReadOnly
	case !allowed:
		return missingPrivileges(fmt.Sprintf("%s may not create databases. Have an administrator create %s, or run:\n\n  ALTER ROLE %[1]s CREATEDB;",
			d.quote(user), d.quote(s.db.Name)))
	}
	return nil
}

// checkCanRead has something to say only after a read was denied, since pg_catalog hides no table.
func (d postgresDialect) checkCanRead(_ context.Context, s *session, found *inspection, denied bool) error {
	if !denied {
		return nil
	}
	user, schema := d.quote(found.server.user), d.quote(s.db.Schema)
	advice := fmt.Sprintf("For plans alone, have an administrator run, in this database:\n\n"+
		"  GRANT SELECT ON ALL TABLES IN SCHEMA %[1]s TO %[2]s;\n  GRANT SELECT ON ALL SEQUENCES IN SCHEMA %[1]s TO %[2]s;", schema, user)
	var unreadable []string
	var owner string
	for _, t := range found.catalog.Tables {
		if t.access.NotReadable && slices.ContainsFunc(versions, func(v string) bool { return d.model(v).table(t.Name) != nil }) {
			unreadable, owner = append(unreadable, t.Name), d.quote(t.access.Owner)
		}
	}
	if len(unreadable) == 0 {
		return missingPrivileges(user + " may not read the sequences of Hive's tables. " + advice)
	}
	return missingPrivileges(fmt.Sprintf("%[1]s may not read %[2]s, which belong to %[3]s. %[4]s\n\nIf the metastore runs as %[1]s, it cannot read them either. "+
		"Then have an administrator run the following, which moves all that %[3]s owns in this database, and any database that it owns:\n\n"+
		"  REASSIGN OWNED BY %[3]s TO %[1]s;\n\n%[5]s", user, abbreviate(unreadable), owner, actAsOwner, advice))
}
