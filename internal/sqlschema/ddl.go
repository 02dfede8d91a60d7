package sqlschema

import (
	"fmt"
	"strings"
)

// This file writes the clauses that both engines spell alike.

func quoteList(d dialect, names []string) string {
	quoted := make([]string, len(names))
	for i, name := range names {
		quoted[i] = d.quote(name)
	}
	return "(" + strings.Join(quoted, ", ") + ")"
}

func columnConstraints(c column) string {
	var clause string
	if c.NotNull {
		clause += " NOT NULL"
	}
	if c.Default != "" {
		clause += " DEFAULT " + c.Default
	}
	return clause
}

func constraintClauses(d dialect, foreignKeys []foreignKey, checks []check) []string {
	var clauses []string
	for _, f := range foreignKeys {
		clause := fmt.Sprintf("CONSTRAINT %s FOREIGN KEY %s REFERENCES %s %s",
			d.quote(f.Name), quoteList(d, f.Columns), d.quote(f.RefTable), quoteList(d, f.RefColumns))
		if f.Cascade {
			clause += " ON DELETE CASCADE"
		}
		if f.Deferrable {
			clause += " DEFERRABLE"
		}
		clauses = append(clauses, clause)
	}
	for _, c := range checks {
		clauses = append(clauses, fmt.Sprintf("CONSTRAINT %s CHECK %s", d.quote(c.Name), c.Expression))
	}
	return clauses
}

func createTableStatement(d dialect, table string, clauses []string) string {
	return fmt.Sprintf("CREATE TABLE %s (%s)", d.quote(table), strings.Join(clauses, ", "))
}

// alterTableStatements returns no statement if there is no clause.
func alterTableStatements(d dialect, table string, clauses []string) []string {
	if len(clauses) == 0 {
		return nil
	}
	return []string{fmt.Sprintf("ALTER TABLE %s %s", d.quote(table), strings.Join(clauses, ", "))}
}

func renameTableStatement(d dialect, from, to string) string {
	return fmt.Sprintf("ALTER TABLE %s RENAME TO %s", d.quote(from), d.quote(to))
}
