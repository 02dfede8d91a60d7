package sqlschema

import (
	"context"
	"database/sql"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// mysqlPrivileges are what changing a schema takes. Renaming a table needs DROP.
var mysqlPrivileges = []string{"SELECT", "INSERT", "UPDATE", "DELETE", "CREATE", "ALTER", "DROP", "REFERENCES"}

func (d mysqlDialect) checkAccess(ctx context.Context, s *session, p *planner) error {
	if p.found.server.requiresPrimaryKey && len(p.keyless) > 0 {
		return &RefusalError{Summary: "The server requires primary keys", Detail: fmt.Sprintf(
			"Hive's schema has tables without a primary key (%s), which the server refuses to create or alter while sql_require_primary_key "+
				"(on MariaDB, innodb_force_primary_key) is on. Turn that off or, for new tables on MySQL 8.0.30 or later, turn on "+
				"sql_generate_invisible_primary_key. On RDS these are set in the parameter group.", abbreviate(p.keyless))}
	}
	return d.checkGrants(ctx, s, mysqlPrivileges, slices.Concat(p.origin.Tables, d.model(p.request.Version).Tables))
}

func (d mysqlDialect) checkCanCreateDatabase(ctx context.Context, s *session) error {
	return d.checkGrants(ctx, s, mysqlPrivileges, nil)
}

// checkCanRead keeps what information_schema hides from the user from being taken for lost.
func (d mysqlDialect) checkCanRead(ctx context.Context, s *session, found *inspection, denied bool) error {
	var tables []*table
	switch condition, version := found.recognise(""); {
	case denied:
	case condition == Vendor, condition == Unmodelled:
		return nil
	case condition == Installed && !slices.ContainsFunc(found.differences(version, found.catalog), difference.meansLostData):
		return nil
	case condition == Installed:
		tables = d.model(version).Tables
	}
	return d.checkGrants(ctx, s, []string{"SELECT"}, tables)
}

// checkGrants wants each privilege on the database, or else on every one of the tables.
func (d mysqlDialect) checkGrants(ctx context.Context, s *session, needed []string, tables []*table) error {
	var grants, names []string
	err := s.query(ctx, "SHOW GRANTS", nil, func(rows *sql.Rows) error {
		var grant string
		err := rows.Scan(&grant)
		grants = append(grants, grant)
		return err
	})
	if err != nil {
		return err
	}
	for _, t := range tables {
		names = append(names, t.Name)
	}
	missing := slices.DeleteFunc(missingGrants(grants, s.db.Name, names...), func(privilege string) bool { return !slices.Contains(needed, privilege) })
	if len(missing) == 0 {
		return nil
	}
	return missingPrivileges(fmt.Sprintf("%s lacks %s on the database. Have an administrator run:\n\n  GRANT %[2]s ON %s.* TO %[1]s;",
		d.quote(s.db.actor()), strings.Join(missing, ", "), d.quote(s.db.Name)))
}

// mysqlGrant captures the privileges, the database and the table. A name is empty where it is *.
var mysqlGrant = regexp.MustCompile("^GRANT (.+?) ON (?:\\*|`((?:[^`]|``)*)`)\\.(?:\\*|`((?:[^`]|``)*)`)")

// missingGrants returns the privileges that the lines of SHOW GRANTS give neither on the database
// nor on each of the tables. That statement, unlike information_schema, includes those of the user's roles.
func missingGrants(grants []string, database string, tables ...string) []string {
	granted := map[string][]string{}
	for _, grant := range grants {
		match := mysqlGrant.FindStringSubmatch(grant)
		if match == nil || match[2] != "" && !matchesGrant(strings.ReplaceAll(match[2], "``", "`"), database) {
			continue
		}
		privileges, table := strings.Split(match[1], ", "), strings.ToUpper(match[3])
		if slices.Contains(privileges, "ALL PRIVILEGES") {
			privileges = mysqlPrivileges
		}
		granted[table] = append(granted[table], privileges...)
	}
	return slices.DeleteFunc(slices.Clone(mysqlPrivileges), func(privilege string) bool {
		lacks := func(table string) bool { return !slices.Contains(granted[table], privilege) }
		return !lacks("") || len(tables) > 0 && !slices.ContainsFunc(tables, lacks)
	})
}

// likeWildcards turns a LIKE pattern, already quoted as a regular expression, into one that matches alike.
var likeWildcards = strings.NewReplacer(`\\_`, `_`, `\\%`, `%`, `_`, `.`, `%`, `.*`)

func matchesGrant(pattern, database string) bool {
	matched, err := regexp.MatchString("(?i)^"+likeWildcards.Replace(regexp.QuoteMeta(pattern))+"$", database)
	return err == nil && matched
}
