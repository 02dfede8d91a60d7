package catalog

import (
	"strconv"
	"strings"
)

// Spark keeps its own copy of a table's schema in the parameters, as JSON, whole or in parts.
// It trusts the copy over the real columns, so a change that skips the copy is invisible to it.
const (
	sparkProviderParameter = "spark.sql.sources.provider"
	sparkSchemaParameter   = "spark.sql.sources.schema"
)

// sparkProvider returns the data source of a table made with USING, or "" for a Hive serde table.
func (t Table) sparkProvider() string {
	provider := strings.ToLower(t.Parameters[sparkProviderParameter])
	if provider == "hive" {
		return ""
	}
	return provider
}

var _ = strconv.Itoa
