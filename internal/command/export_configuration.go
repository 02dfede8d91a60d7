package command

import (
	"fmt"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"terraform-provider-metastore/internal/ddl"
	"terraform-provider-metastore/internal/lifecycle/sqlfiles"
)

// configurationOf returns the resource of an exported folder and its import block, as terraform fmt would leave them.
func configurationOf(folder string, exported sqlfiles.Exported, variables map[string]string) string {
	paragraphs := []string{"  paths = " + hclList([]string{filepath.ToSlash(folder)})}
	if len(variables) > 0 {
		paragraphs = append(paragraphs, "  variables = {\n"+variableLines(variables)+"  }")
	}
	if slices.ContainsFunc(exported.Objects, func(o *ddl.Object) bool { return o.Kind == ddl.Iceberg }) {
		paragraphs = append(paragraphs, "  # An Iceberg table that the metastore lacks comes back from the metadata at its location.\n"+
			`  register_existing = ["*"]`)
	}
	if len(exported.WarnOnly) > 0 {
		paragraphs = append(paragraphs, "  # The exported objects already have faults that these checks refuse.\n  warn_only = "+hclList(exported.WarnOnly))
	}
	var databases []string
	for _, o := range exported.Objects {
		databases = append(databases, ddl.DatabaseOf(o.ID()))
	}
	slices.Sort(databases)
	return fmt.Sprintf(`resource "metastore_ddl" "lake" {
%s
}

# Keep this block to manage the metastore that the files came from.
# Delete it to create the objects in an empty metastore, or in another environment.
import {
  to = metastore_ddl.lake
  id = %s
}
`, strings.Join(paragraphs, "\n\n"), hclString(strings.Join(slices.Compact(databases), ",")))
}

// bareKeyPattern matches the keys of a map that need no quotes.
var bareKeyPattern = regexp.MustCompile(`^[A-Za-z_][\w-]*$`)

func variableLines(variables map[string]string) string {
	names := slices.Sorted(maps.Keys(variables))
	keys, width := slices.Clone(names), 0
	for i, name := range names {
		if !bareKeyPattern.MatchString(name) || name == "for" { // HCL would take that for a loop.
			keys[i] = hclString(name)
		}
		width = max(width, len([]rune(keys[i])))
	}
	var lines strings.Builder
	for i, name := range names {
		fmt.Fprintf(&lines, "    %-*s = %s\n", width, keys[i], hclString(variables[name]))
	}
	return lines.String()
}

// templateSigns escapes what HCL would take for a template.
var templateSigns = strings.NewReplacer("${", "$${", "%{", "%%{")

func hclString(text string) string { return strconv.Quote(templateSigns.Replace(text)) }

func hclList(items []string) string {
	if len(items) == 1 {
		return "[" + hclString(items[0]) + "]"
	}
	var lines strings.Builder
	for _, item := range items {
		lines.WriteString("    " + hclString(item) + ",\n")
	}
	return "[\n" + lines.String() + "  ]"
}
