package catalog

import (
	"slices"
	"strings"

	"terraform-provider-metastore/internal/checks"
	"terraform-provider-metastore/internal/problem"
)

// IsPlainView reports whether t is a view whose text is SQL that Hive and Spark can run.
func (t StoredTable) IsPlainView() bool {
	return t.Type == VirtualView && !isTrue(t.Parameters[trinoViewParameter]) && !strings.EqualFold(t.Parameters[tableTypeParameter], icebergView)
}

func isSQLComment(token string) bool {
	return strings.HasPrefix(token, "--") || strings.HasPrefix(token, "/*")
}

// CanonicalSQL returns a view's query as it is stored: with plain line ends, and without the closing
// semicolon and comments that would break it when an engine embeds it in another query.
func CanonicalSQL(sql string) string {
	sql = strings.ReplaceAll(sql, "\r\n", "\n")
	end := 0
	for offset, token := range sqlTokens(sql) {
		if token != ";" && !isSQLComment(token) {
			end = offset + len(token)
		}
	}
	return strings.TrimLeft(sql[:end], sqlSpace)
}

// SameSQL reports whether two queries differ at most in white space and a closing semicolon.
func SameSQL(a, b string) bool {
	return a == b || slices.Equal(tokensOf(CanonicalSQL(composed(a))), tokensOf(CanonicalSQL(composed(b))))
}

// maxSQLBytes is this provider's limit on a view's text.
const maxSQLBytes = 1 << 20

// checkSQL catches what is plainly not one query. It does not parse SQL: only an engine can.
func checkSQL(ps *problem.List, sql string) {
	at := problem.Path{"sql"}
	if len(sql) > maxSQLBytes {
		checks.TextLength.Errorf(ps, at, "Value too long", "The query is %d bytes long, and the limit is %d.", len(sql), maxSQLBytes)
		return
	}
	widestLimits.checkText(ps, at, "A view's query", sql, maxLongText)
	tokens := wordsOf(CanonicalSQL(sql))
	isLoneQuote := func(token string) bool { return token == "'" || token == `"` || token == "`" }
	switch {
	case len(tokens) == 0:
		checks.MissingValue.Errorf(ps, at, "No query", "A view needs a query, and this text is empty or holds only comments.")
	case !slices.Contains([]string{"select", "with", "(", "values", "from", "table"}, tokens[0]):
		checks.ViewQuery.Errorf(ps, at, "Not a query", "Give only the query, starting at SELECT or WITH, without CREATE VIEW ... AS.")
	case slices.ContainsFunc(tokens, isLoneQuote):
		checks.ViewQuery.Errorf(ps, at, "Invalid query", "A quote is never closed.")
	case slices.Contains(tokens, ";"):
		checks.ViewQuery.Errorf(ps, at, "Invalid query", "A view holds one query, and this text has several statements.")
	}
}
