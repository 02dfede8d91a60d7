package sqlschema

import (
	"context"
	"database/sql"
	"fmt"
	"slices"
	"strings"
)

// A part is a table or, if name is set, one of its columns or keys. Both are in upper case, so
// that a part is the same before and after an upgrade recases it.
type part struct {
	table, name string
}

func partOf(table, name string) part {
	return part{table: strings.ToUpper(table), name: strings.ToUpper(name)}
}

func (p part) String() string {
	return strings.TrimSuffix(p.table+"."+p.name, ".")
}

// A dependant is an object that keeps the server from dropping or retyping a part.
type dependant struct {
	description string
	on          part
	// holder is set for a foreign key, which stands in the way only of a drop, and goes with this table.
	holder string
}

// noteDisturbed records the parts that an alteration drops or retypes.
func (p *planner) noteDisturbed(a alteration) {
	for _, k := range a.dropKeys {
		p.removed = append(p.removed, partOf(a.table, k.Name))
	}
	for _, name := range a.dropColumns {
		p.removed = append(p.removed, partOf(a.table, name))
	}
	for _, change := range a.changeColumns {
		if change.from.Type != change.to.Type {
			p.retyped = append(p.retyped, partOf(a.table, change.from.Name))
		}
	}
}

func (p *planner) isBlockedBy(d dependant) bool {
	if d.holder != "" && p.origin.table(d.holder) != nil {
		return false // Hive's own foreign keys go before what they refer to
	}
	return isListed(p.dropped, d.on.table) || slices.Contains(p.removed, d.on) || d.holder == "" && slices.Contains(p.retyped, d.on)
}

// checkDependants refuses a plan that other people's views or keys would stop.
func (s *session) checkDependants(ctx context.Context, p *planner) error {
	if len(p.dropped)+len(p.removed)+len(p.retyped) == 0 {
		return nil
	}
	dependants, err := s.dialect.dependants(ctx, s)
	if err != nil {
		return fmt.Errorf("looking for what depends on the tables of %s: %w", s.db, err)
	}
	var lines []string
	for _, d := range dependants {
		if p.isBlockedBy(d) {
			lines = append(lines, fmt.Sprintf("  %s uses %s", d.description, d.on))
		}
	}
	if len(lines) == 0 {
		return nil
	}
	slices.Sort(lines)
	return &RefusalError{Summary: "Other objects depend on what would change", Detail: "The server drops or retypes nothing that another object uses:\n\n" +
		strings.Join(slices.Compact(lines), "\n") + "\n\nKeep the definitions of these objects, drop them, and create them again after the apply."}
}

func (s *session) queryDependants(ctx context.Context, query string, args ...any) ([]dependant, error) {
	var dependants []dependant
	err := s.query(ctx, query, args, func(rows *sql.Rows) error {
		var d dependant
		var table, name string
		err := rows.Scan(&d.description, &table, &name, &d.holder)
		d.on = partOf(table, name)
		dependants = append(dependants, d)
		return err
	})
	return dependants, err
}

// postgresDependantsQuery finds what refers to a column, a whole table or a key's index. A view is
// known to the server by its rule. What belongs to the table itself is left out.
const postgresDependantsQuery = `
	SELECT COALESCE(
			(SELECT pg_describe_object('pg_class'::regclass, ev_class, 0) FROM pg_rewrite
				WHERE d.classid = 'pg_rewrite'::regclass AND oid = d.objid AND rulename = '_RETURN'),
			pg_describe_object(d.classid, d.objid, d.objsubid)),
		t.relname, CASE WHEN c.oid <> t.oid THEN c.relname ELSE COALESCE(a.attname, '') END, COALESCE(f.conrelid::regclass::text, '')
	FROM pg_depend d
	JOIN pg_class c ON d.refclassid = 'pg_class'::regclass AND c.oid = d.refobjid
	JOIN pg_namespace n ON n.oid = c.relnamespace
	LEFT JOIN pg_index i ON i.indexrelid = c.oid
	JOIN pg_class t ON t.oid = COALESCE(i.indrelid, c.oid) AND t.relkind IN ('r', 'p')
	LEFT JOIN pg_attribute a ON a.attrelid = c.oid AND a.attnum = d.refobjsubid
	LEFT JOIN pg_constraint f ON d.classid = 'pg_constraint'::regclass AND f.oid = d.objid
	WHERE n.nspname = $1 AND d.deptype = 'n' AND (f.oid IS NULL OR f.contype = 'f')`

func (postgresDialect) dependants(ctx context.Context, s *session) ([]dependant, error) {
	dependants, err := s.queryDependants(ctx, postgresDependantsQuery, s.db.Schema)
	for i := range dependants {
		dependants[i].holder = strings.Trim(dependants[i].holder, `"`)
	}
	return dependants, err
}

// mysqlDependantsQuery finds only foreign keys: MySQL lets a view break.
const mysqlDependantsQuery = `
	SELECT CONCAT('constraint ', CONSTRAINT_NAME, ' on table ', TABLE_SCHEMA, '.', TABLE_NAME), REFERENCED_TABLE_NAME, REFERENCED_COLUMN_NAME,
		IF(TABLE_SCHEMA = DATABASE(), UPPER(TABLE_NAME), CONCAT(TABLE_SCHEMA, '.', TABLE_NAME))
	FROM information_schema.KEY_COLUMN_USAGE WHERE REFERENCED_TABLE_SCHEMA = DATABASE()`

func (mysqlDialect) dependants(ctx context.Context, s *session) ([]dependant, error) {
	return s.queryDependants(ctx, mysqlDependantsQuery)
}
