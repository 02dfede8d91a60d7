package sqlschema

import (
	"context"
	"fmt"
	"slices"
	"strings"
)

// A guard finds rows that would make a statement fail. Guards run before any statement does,
// so one that names something which does not exist yet has nothing to find.
type guard struct {
	rows    template
	problem string
}

// checkGuards has the guard of each check constraint, by its name in the models.
var checkGuards = map[string]guard{
	"ONE_ROW_CONSTRAINT": {
		rows:    `SELECT * FROM {NOTIFICATION_SEQUENCE} WHERE {.NNI_ID} <> 1`,
		problem: "Hive 4 allows NOTIFICATION_SEQUENCE only a row with NNI_ID 1. Keep the row with the highest NEXT_EVENT_ID, and give it that id.",
	},
}

// isOriginal reports whether the columns belong to the version that the database starts at.
// Columns that an upgrade adds are filled by it, even if an earlier attempt left them empty.
func (p *planner) isOriginal(table string, columns ...string) bool {
	t := p.origin.tableInAnyCase(table)
	return !slices.ContainsFunc(columns, func(name string) bool { return t.columnInAnyCase(name) == nil })
}

func (p *planner) guardNotNull(d difference) {
	if d.column.NotNull && p.isOriginal(d.table.Name, d.column.Name) {
		p.guards = append(p.guards, guard{
			rows:    template(fmt.Sprintf("SELECT * FROM %s WHERE %s IS NULL", tableRef(d.table.Name), columnRef("", d.column.Name))),
			problem: fmt.Sprintf("%s must become NOT NULL, and some rows have no value (%s). Give them one, or delete them.", d.subject, d.name()),
		})
	}
}

func (p *planner) guardRestoredColumn(d difference) {
	if p.isOriginal(d.table.Name, d.column.Name) {
		p.guards = append(p.guards, guard{
			rows:    template("SELECT * FROM " + tableRef(d.table.Name)),
			problem: fmt.Sprintf("%s needs a value in every row, which only a backup can supply (%s). Add the column and fill it.", d.subject, d.name()),
		})
	}
}

func (p *planner) guardKey(d difference, t *table) {
	// A column that an upgrade adds with one value in every row tells no rows apart.
	telling := slices.DeleteFunc(slices.Clone(d.key.Columns), func(name string) bool {
		return !p.isOriginal(t.Name, name) && d.table.column(name).Default != ""
	})
	if d.key.Kind == plainIndex || t.isUnique(d.key.Columns) || !p.isOriginal(t.Name, telling...) {
		return
	}
	columns := columnRefs(t.Name, telling)
	p.guards = append(p.guards, guard{
		rows: template(fmt.Sprintf("SELECT %s FROM %s WHERE %s IS NOT NULL GROUP BY %[1]s HAVING COUNT(*) > 1",
			strings.Join(columns, ", "), tableRef(t.Name), strings.Join(columns, " IS NOT NULL AND "))),
		problem: fmt.Sprintf("%s must be unique on (%s), and some rows repeat (%s). Keep one of each.",
			t.Name, strings.Join(telling, ", "), d.name()),
	})
}

func (p *planner) guardForeignKey(d difference) {
	f := d.foreignKey
	if !p.isOriginal(d.table.Name, f.Columns...) || f.RefTable == "CTLGS" && p.found.catalog.table(f.RefTable) == nil {
		return
	}
	columns := columnRefs(d.table.Name, f.Columns)
	rows := fmt.Sprintf("SELECT * FROM %s WHERE %s IS NOT NULL", tableRef(d.table.Name), strings.Join(columns, " IS NOT NULL AND "))
	if p.found.catalog.tableInAnyCase(f.RefTable) != nil {
		var matches []string
		for i, name := range f.RefColumns {
			matches = append(matches, fmt.Sprintf("parent.%s = %s", p.quoteFound(f.RefTable, name), columns[i]))
		}
		rows += fmt.Sprintf(" AND NOT EXISTS (SELECT 1 FROM %s AS parent WHERE %s)", tableRef(f.RefTable), strings.Join(matches, " AND "))
	}
	p.guards = append(p.guards, guard{
		rows: template(rows),
		problem: fmt.Sprintf("Some rows of %s refer to rows that %s does not have (%s). "+
			"Recover the missing rows from a backup, or delete the rows that refer to them.",
			d.table.Name, f.RefTable, d.name()),
	})
}

// quoteFound spells a column as the database does before the plan runs.
func (p *planner) quoteFound(table, column string) string {
	return p.dialect.quote(spelledLike(p.found.catalog.tableInAnyCase(table), column))
}

func columnRefs(table string, columns []string) []string {
	refs := make([]string, len(columns))
	for i, name := range columns {
		refs[i] = columnRef(table, name)
	}
	return refs
}

// findsRows returns the query, as people can run it, if it finds any.
func (s *session) findsRows(ctx context.Context, schema *catalog, rows template) (query string, found bool, err error) {
	query, complete := rows.expand(s.dialect, schema)
	if !complete {
		return "", false, nil
	}
	defer logProgress(ctx, "Still checking rows", map[string]any{"query": query})()
	if err := s.conn.QueryRowContext(ctx, "SELECT EXISTS ("+query+")").Scan(&found); err != nil {
		return "", false, fmt.Errorf("checking the rows of %s: %w", s.db, err)
	}
	return query, found, nil
}

func (s *session) checkRows(ctx context.Context, p *planner) error {
	var problems []string
	for _, g := range p.guards {
		query, found, err := s.findsRows(ctx, p.found.catalog, g.rows)
		if err != nil {
			return err
		}
		if found {
			problems = append(problems, g.problem+" To list them:\n\n  "+query+";")
		}
	}
	if len(problems) > 0 {
		return &RefusalError{Summary: "Rows in the database stand in the way", Detail: strings.Join(problems, "\n\n")}
	}
	return nil
}

// checkConsent refuses to drop a table that has rows, unless the request names it.
func (s *session) checkConsent(ctx context.Context, p *planner) error {
	var withRows []string
	consented := true
	for _, name := range p.dropped {
		_, found, err := s.findsRows(ctx, p.found.catalog, template("SELECT * FROM "+tableRef(name)))
		if err != nil {
			return err
		}
		if found {
			withRows = append(withRows, name)
			consented = consented && isListed(p.request.Discard, name)
		}
	}
	if consented {
		return nil
	}
	slices.Sort(withRows)
	return &RefusalError{Setting: "discard_tables", Summary: "The upgrade would discard rows", Detail: fmt.Sprintf(
		"Hive 4 has no indexes, so its schema drops the tables that describe them, and there are rows in %s. "+
			"Drop those indexes in Hive first, or agree to lose their definitions:\n\n  discard_tables = %s",
		strings.Join(withRows, " and "), hclList(withRows))}
}
