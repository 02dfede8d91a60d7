package catalog

import (
	"regexp"
	"strings"

	"terraform-provider-metastore/internal/checks"
	"terraform-provider-metastore/internal/problem"
	"terraform-provider-metastore/internal/remedy"
)

// Limits of this provider's own, far above real use.
const (
	MaxColumns    = 10_000
	MaxParameters = 10_000
	MaxPartitions = 100_000
)

var (
	plainNamePattern      = regexp.MustCompile(`^\w+$`)
	hyphenatedNamePattern = regexp.MustCompile(`^\w[\w-]*$`)
	nonWordPattern        = regexp.MustCompile(`\W+`)
)

// checkObjectName checks the name of a database, table, view or function.
func (l *Limits) checkObjectName(ps *problem.List, at problem.Path, kind, name string, most int) {
	switch {
	case name == "":
		checks.ObjectName.Errorf(ps, at, "Invalid "+kind+" name", "A %s's name cannot be empty.", kind)
	case kind != "database" && strings.Contains(name, "."):
		checks.ObjectName.Errorf(ps, at, "Invalid "+kind+" name", "%.200q holds a dot.", name).Advise(remedy.NameDatabaseApart)
	case !plainNamePattern.MatchString(name) && (!l.Hyphens || !hyphenatedNamePattern.MatchString(name)):
		checks.ObjectName.Errorf(ps, at, "Invalid "+kind+" name",
			"A %s's name takes only ASCII letters, digits and \"_\", and Glue takes \"-\" too. Instead of %.200q, try %.200q.",
			kind, name, nonWordPattern.ReplaceAllString(strings.TrimSpace(name), "_"))
	default:
		l.checkText(ps, at, "A "+kind+"'s name", name, most)
	}
}

// checkColumnComment lets a comment be waived that only some servers of a release hold: their SQL databases differ.
func (l *Limits) checkColumnComment(ps *problem.List, at problem.Path, column Column) {
	l.checkLine(ps, at, "A column's comment", column.Comment, max(l.ColumnComment, l.RoomyColumnComment))
	if len(column.Comment) <= l.ColumnComment {
		return
	}
	if length := lengthOf(column.Comment); length > l.ColumnComment && length <= l.RoomyColumnComment {
		checks.CommentLength.Errorf(ps, at, "Comment may be too long",
			"A column's comment holds at most %d characters on most servers of this release, and this comment has %d. "+
				"Shorten it, unless the server has room, as a server on PostgreSQL usually does. "+
				"If the server then refuses or cuts the comment, the apply fails.", l.ColumnComment, length)
	}
}

func (l *Limits) checkParameters(ps *problem.List, at problem.Path, parameters map[string]string, maxKey, maxValue int) {
	if len(parameters) > MaxParameters {
		checks.SizeLimit.Errorf(ps, at, "Too many parameters",
			"There are %d parameters, and the limit is %d.", len(parameters), MaxParameters)
		return
	}
	for _, key := range sortedKeys(parameters) {
		if key == "" || key != strings.TrimSpace(key) {
			checks.ParameterKey.Errorf(ps, at.To(problem.MapKey(key)), "Invalid parameter key",
				"The key %.200q is empty or has a space at one end.", key)
		}
		l.checkLine(ps, at.To(problem.MapKey(key)), "A parameter's key", key, maxKey)
		l.checkText(ps, at.To(problem.MapKey(key)), "A parameter's value", parameters[key], maxValue)
	}
}
