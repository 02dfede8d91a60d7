package sqlschema

import (
	"fmt"
	"strings"
)

// A RefusalError is a reason not to carry out a request. Nothing has been changed.
type RefusalError struct {
	// Setting is the attribute of metastore_schema to look at, if there is one.
	Setting string
	Summary string
	Detail  string
}

func (r *RefusalError) Error() string {
	return r.Summary + ": " + r.Detail
}

var errReadOnly = &RefusalError{
	Summary: "The database is read-only",
	Detail:  "The server is a replica or is set to refuse writes. Point the provider's sql settings at the writer; rds_identifier finds it on RDS and Aurora.",
}

func missingPrivileges(detail string) *RefusalError {
	return &RefusalError{Summary: "Missing SQL privileges", Detail: detail}
}

// abbreviate lists the first few names.
func abbreviate(names []string) string {
	const shown = 5
	if len(names) <= shown {
		return strings.Join(names, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(names[:shown], ", "), len(names)-shown)
}

// hclList writes names as a list that can be pasted into a configuration.
func hclList(names []string) string {
	return `["` + strings.Join(names, `", "`) + `"]`
}
