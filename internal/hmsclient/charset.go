package hmsclient

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/encoding/charmap"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/hmsclient/wire"
)

// A metastore on MySQL answers text that its latin1 columns cannot hold with a failed statement,
// or stores question marks. Neither names the cause, so it is inferred from what was sent.

// failedStatement matches the refusals that come from the SQL database.
var failedStatement = regexp.MustCompile(`(?i)\b(select|insert|update)\b|collation|executing query|datastore|JDO|Incorrect string value`)

// isBeyondLatin1 goes by Windows-1252, which is what MySQL means by that name.
func isBeyondLatin1(r rune) bool {
	_, fits := charmap.Windows1252.EncodeRune(r)
	return !fits
}

// ExplainDifference names the character set, if what was written has text that latin1 lacks.
func (c *Client) ExplainDifference(written any) string {
	switch w := written.(type) {
	case catalog.Database:
		return charsetAdvice(patchDatabase(nil, w))
	case catalog.StoredTable:
		return charsetAdvice(patchTable(blankTable(), w))
	case catalog.Function:
		return charsetAdvice(patchFunction(nil, w))
	case catalog.BoundConstraint:
		return charsetAdvice(wire.Structs(codecOf(w.Kind).encode("", w)))
	case []catalog.StoredPartition:
		return charsetAdvice(wire.ListOf(w, func(p catalog.StoredPartition) wire.Struct {
			return patchStoredPartition(wire.Args(wire.Strings(p.Values)), p)
		}))
	}
	return ""
}

// charsetAdvice names the character set, if the value has text that latin1 lacks.
func charsetAdvice(sent wire.Value) string {
	const mostShown = 3
	var examples []string
	eachText(sent, func(text string) {
		if len(examples) == mostShown || !strings.ContainsFunc(text, isBeyondLatin1) {
			return
		}
		if quoted := fmt.Sprintf("%.200q", text); !slices.Contains(examples, quoted) {
			examples = append(examples, quoted)
		}
	})
	if len(examples) == 0 {
		return ""
	}
	return "If the metastore's database is MySQL, the likely cause is its character set latin1, which cannot hold " + strings.Join(examples, " or ") +
		". Column names, parameter keys and partition values must keep to latin1 there. Comments, parameter values and locations " +
		"take any text once their SQL columns are utf8mb4; the page of metastore_schema says how to convert them."
}

func eachText(value wire.Value, visit func(string)) {
	switch v := value.(type) {
	case wire.String:
		visit(string(v))
	case wire.Struct:
		for _, field := range v {
			eachText(field.Value, visit)
		}
	case wire.List:
		for _, item := range v.Items {
			eachText(item, visit)
		}
	case wire.Map:
		for _, entry := range v.Entries {
			eachText(entry.Key, visit)
			eachText(entry.Value, visit)
		}
	}
}
