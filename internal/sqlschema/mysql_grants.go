package sqlschema

import (
	"regexp"
	"slices"
	"strings"
)

// mysqlPrivileges are what changing a schema takes. Renaming a table needs DROP.
var mysqlPrivileges = []string{"SELECT", "INSERT", "UPDATE", "DELETE", "CREATE", "ALTER", "DROP", "REFERENCES"}

var mysqlGrant = regexp.MustCompile("^GRANT (.+?) ON (?:\\*|`((?:[^`]|``)*)`)\\.")

// missingGrants returns the privileges that no line of SHOW GRANTS gives in the database. That
// statement, unlike information_schema, includes those of the user's roles. A grant on a single
// table counts too, so that the check never refuses what the server might allow.
func missingGrants(grants []string, database string) []string {
	var held []string
	for _, grant := range grants {
		match := mysqlGrant.FindStringSubmatch(grant)
		if match != nil && (match[2] == "" || matchesGrant(strings.ReplaceAll(match[2], "``", "`"), database)) {
			held = append(held, strings.Split(match[1], ", ")...)
		}
	}
	if slices.Contains(held, "ALL PRIVILEGES") {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(mysqlPrivileges), func(privilege string) bool { return slices.Contains(held, privilege) })
}

// likeWildcards turns a LIKE pattern, already quoted as a regular expression, into one that matches alike.
var likeWildcards = strings.NewReplacer(`\\_`, `_`, `\\%`, `%`, `_`, `.`, `%`, `.*`)

func matchesGrant(pattern, database string) bool {
	matched, err := regexp.MatchString("(?i)^"+likeWildcards.Replace(regexp.QuoteMeta(pattern))+"$", database)
	return err == nil && matched
}
