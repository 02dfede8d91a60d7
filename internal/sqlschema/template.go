package sqlschema

import (
	"regexp"
	"strings"
)

// A template is SQL that both engines understand, with names in braces: {TBLS} for a table,
// {TBLS.DB_ID} for a qualified column, and {.DB_ID} for a bare column of the first table named.
type template string

var placeholder = regexp.MustCompile(`\{([A-Z0-9_]*)(?:\.([A-Z0-9_]+))?\}`)

// expand quotes the names as the catalog spells them. It reports false if the catalog lacks any.
func (t template) expand(d dialect, c *catalog) (sql string, complete bool) {
	var first *table
	complete = true
	sql = placeholder.ReplaceAllStringFunc(string(t), func(text string) string {
		tableName, columnName, _ := strings.Cut(strings.Trim(text, "{}"), ".")
		named := first
		if tableName != "" {
			named = c.tableInAnyCase(tableName)
		}
		if first == nil {
			first = named
		}

		switch column := named.columnInAnyCase(columnName); {
		case named != nil && columnName == "":
			return d.quote(named.Name)
		case column != nil && tableName == "":
			return d.quote(column.Name)
		case column != nil:
			return d.quote(named.Name) + "." + d.quote(column.Name)
		}
		complete = false
		return text
	})
	return strings.Join(strings.Fields(sql), " "), complete
}

// tableRef and columnRef write the placeholders for names from a model.
func tableRef(table string) string {
	return "{" + strings.ToUpper(table) + "}"
}

func columnRef(table, column string) string {
	return tableRef(table + "." + column)
}
