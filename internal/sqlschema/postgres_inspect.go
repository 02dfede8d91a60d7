package sqlschema

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/jackc/pgx/v5/pgconn"
)

// These read pg_catalog because information_schema hides what the user has no privileges on,
// which would then seem to be missing.
const (
	postgresServerQuery = `
		SELECT current_setting('transaction_read_only')::boolean, n.oid IS NULL, COALESCE(has_schema_privilege(n.oid, 'USAGE'), true),
			COALESCE(has_schema_privilege(n.oid, 'CREATE') AND has_schema_privilege(n.oid, 'USAGE'),
				has_database_privilege(current_database(), 'CREATE')),
			current_user, COALESCE((SELECT pg_get_userbyid(datdba) FROM pg_database WHERE datname = current_database() AND pg_has_role(datdba, 'MEMBER')), '')
		FROM (SELECT 1) AS one LEFT JOIN pg_namespace n ON n.nspname = $1`

	postgresColumnsQuery = `
		SELECT t.relname, json_build_object(
				'Owner', pg_get_userbyid(t.relowner),
				'Grants', (SELECT json_agg(json_build_object('Grantee', grantee, 'Privilege', privilege_type) ORDER BY grantee, privilege_type) FROM (
					SELECT DISTINCT CASE grantee WHEN 0 THEN 'PUBLIC' ELSE grantee::regrole::text END AS grantee, privilege_type
					FROM aclexplode(t.relacl) WHERE grantee <> t.relowner AND privilege_type IN ('SELECT', 'INSERT', 'UPDATE', 'DELETE')) AS grants),
				'NotOwned', NOT pg_has_role(t.relowner, 'USAGE'),
				'NotWritable', NOT (has_table_privilege(t.oid, 'INSERT') AND has_table_privilege(t.oid, 'UPDATE') AND has_table_privilege(t.oid, 'DELETE')),
				'NotReadable', NOT has_table_privilege(t.oid, 'SELECT'),
				'MayGiveToOwner', current_setting('is_superuser')::boolean OR has_schema_privilege(t.relowner, n.oid, 'CREATE')
					AND pg_has_role(t.relowner, CASE WHEN current_setting('server_version_num')::integer < 160000 THEN 'MEMBER' ELSE 'SET' END))::text,
			a.attname, format_type(a.atttypid, a.atttypmod), a.attnotnull,
			COALESCE(pg_get_expr(d.adbin, d.adrelid), ''), a.attidentity <> '', COALESCE(owned.sequence, ''),
			COALESCE((SELECT format(' COLLATE %s.%I', collnamespace::regnamespace, collname) FROM pg_collation WHERE oid = a.attcollation AND collname <> 'default'), '')
		FROM pg_class t
		JOIN pg_namespace n ON n.oid = t.relnamespace
		JOIN pg_attribute a ON a.attrelid = t.oid AND a.attnum > 0 AND NOT a.attisdropped
		LEFT JOIN pg_attrdef d ON d.adrelid = t.oid AND d.adnum = a.attnum
		LEFT JOIN (
			SELECT refobjid, refobjsubid, MIN(objid::regclass::text) AS sequence
			FROM pg_sequence JOIN pg_depend ON classid = 'pg_class'::regclass AND objid = seqrelid AND deptype IN ('a', 'i')
			GROUP BY 1, 2
		) AS owned ON owned.refobjid = t.oid AND owned.refobjsubid = a.attnum
		WHERE n.nspname = $1 AND t.relkind IN ('r', 'p')
		ORDER BY t.relname, a.attnum`

	postgresKeysQuery = `
		SELECT t.relname, c.relname,
			CASE WHEN i.indisprimary THEN 'primary'
				WHEN EXISTS (SELECT FROM pg_constraint WHERE conrelid = t.oid AND conindid = c.oid AND contype = 'u') THEN 'unique'
				WHEN i.indisunique THEN 'unique index' ELSE 'index' END,
			COALESCE(NULLIF(m.amname, 'btree'), ''),
			to_json(ARRAY(
				SELECT (SELECT attname FROM pg_attribute WHERE attrelid = t.oid AND attnum = i.indkey[position])
				FROM generate_series(0, i.indnkeyatts - 1) AS position
				WHERE i.indisvalid AND i.indpred IS NULL AND i.indexprs IS NULL ORDER BY position))::text
		FROM pg_index i
		JOIN pg_class c ON c.oid = i.indexrelid
		JOIN pg_class t ON t.oid = i.indrelid
		JOIN pg_namespace n ON n.oid = t.relnamespace
		JOIN pg_am m ON m.oid = c.relam
		WHERE n.nspname = $1 AND t.relkind IN ('r', 'p')
		ORDER BY 1, 2`

	postgresConstraintsQuery = `
		SELECT t.relname, c.conname, c.contype = 'c', c.confdeltype = 'c', c.condeferrable,
			COALESCE((SELECT relname FROM pg_class WHERE oid = c.confrelid AND relnamespace = n.oid), ''),
			to_json(ARRAY(SELECT (SELECT attname FROM pg_attribute WHERE attrelid = c.conrelid AND attnum = number)
				FROM unnest(c.conkey) AS number))::text,
			to_json(ARRAY(SELECT (SELECT attname FROM pg_attribute WHERE attrelid = c.confrelid AND attnum = number)
				FROM unnest(c.confkey) AS number))::text
		FROM pg_constraint c
		JOIN pg_class t ON t.oid = c.conrelid
		JOIN pg_namespace n ON n.oid = t.relnamespace
		WHERE n.nspname = $1 AND c.contype IN ('c', 'f') AND t.relkind IN ('r', 'p')
		ORDER BY 1, 2`
)

func (d postgresDialect) inspect(ctx context.Context, s *session) (*catalog, server, error) {
	schema, settings := &catalog{}, server{}
	var mayUse bool
	err := s.queryEach(ctx, []any{s.db.Schema}, []reader{
		{postgresServerQuery, func(rows *sql.Rows) error {
			return rows.Scan(&settings.readOnly, &settings.schemaMissing, &mayUse, &settings.mayCreate, &settings.user, &settings.databaseOwner)
		}},
		{postgresColumnsQuery, func(rows *sql.Rows) error { return scanPostgresColumn(rows, schema) }},
		{postgresKeysQuery, func(rows *sql.Rows) error { return scanPostgresKey(rows, schema) }},
		{postgresConstraintsQuery, func(rows *sql.Rows) error { return scanPostgresConstraint(rows, schema) }},
	})
	if err == nil && !mayUse && len(schema.Tables) > 0 { // the server would say that they do not exist
		err = missingPrivileges(fmt.Sprintf("%s may not use the schema %s. Have an administrator run, in this database:\n\n"+
			"  GRANT USAGE ON SCHEMA %[2]s TO %[1]s;", d.quote(settings.user), d.quote(s.db.Schema)))
	}
	return schema, settings, err
}

// identify does without the system identifier on a server that withholds it.
func (postgresDialect) identify(ctx context.Context, s *session, _ server) (identity Identity, err error) {
	read := func(server string) error {
		return s.conn.QueryRowContext(ctx, "SELECT current_database(), extract(epoch FROM pg_postmaster_start_time())::text, "+server).
			Scan(&identity.Name, &identity.Process, &identity.Server)
	}
	err = read("system_identifier::text FROM pg_control_system()")
	if _, refused := errors.AsType[*pgconn.PgError](err); refused {
		err = read("''")
	}
	return identity, err
}

// birthQuery has nothing to offer: PostgreSQL keeps no times, and servers that were set up alike have the same object ids.
func (postgresDialect) birthQuery() string { return "NULL" }

// postgresCast is what PostgreSQL appends to a literal default, as in 'hive'::character varying.
var postgresCast = regexp.MustCompile(`::[a-z ]+(\(\d+\))?$`)

func scanPostgresColumn(rows *sql.Rows, schema *catalog) error {
	var tableName string
	var tableAccess []byte
	var c column
	if err := rows.Scan(&tableName, &tableAccess, &c.Name, &c.Type, &c.NotNull, &c.Default, &c.Generated, &c.sequence, &c.kept); err != nil {
		return err
	}
	c.Default = postgresCast.ReplaceAllString(c.Default, "")
	switch {
	case strings.HasPrefix(c.Default, "nextval("):
		c.Default, c.Generated = "", true
	case c.Default == "NULL":
		c.Default = ""
	case c.Default == "now()":
		c.Default = "CURRENT_TIMESTAMP"
	}
	t := schema.ensureTable(tableName)
	t.Columns = append(t.Columns, c)
	if len(t.Columns) > 1 {
		return nil
	}
	return json.Unmarshal(tableAccess, &t.access)
}

func scanPostgresKey(rows *sql.Rows, schema *catalog) error {
	var tableName string
	var columns []byte
	var k key
	if err := rows.Scan(&tableName, &k.Name, &k.Kind, &k.Method, &columns); err != nil {
		return err
	}
	err := json.Unmarshal(columns, &k.Columns)
	t := schema.ensureTable(tableName)
	t.Keys = append(t.Keys, k)
	return err
}

func scanPostgresConstraint(rows *sql.Rows, schema *catalog) error {
	var tableName string
	var isCheck bool
	var columns, refColumns []byte
	var f foreignKey
	if err := rows.Scan(&tableName, &f.Name, &isCheck, &f.Cascade, &f.Deferrable, &f.RefTable, &columns, &refColumns); err != nil {
		return err
	}
	t := schema.ensureTable(tableName)
	if isCheck {
		t.Checks = append(t.Checks, check{Name: f.Name})
		return nil
	}
	err := errors.Join(json.Unmarshal(columns, &f.Columns), json.Unmarshal(refColumns, &f.RefColumns))
	t.ForeignKeys = append(t.ForeignKeys, f)
	return err
}
