package main

import (
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"terraform-provider-metastore/internal/checks"
	"terraform-provider-metastore/internal/jobcheck"
	"terraform-provider-metastore/internal/problem"
)

// sections are the page's sections in their order. Other pages link to their titles.
var sections = []struct{ title, file string }{
	{"Values", "internal/checks/values.go"},
	{"Columns and formats", "internal/checks/columns.go"},
	{"Views", "internal/checks/views.go"},
	{"SQL files", "internal/checks/statements.go"},
	{"Plans of SQL files", "internal/checks/ddl_plans.go"},
	{"Changes and drops", "internal/checks/changes.go"},
	{"Files", "internal/checks/files.go"},
	{"Partitions", "internal/checks/partitions.go"},
	{"Projection and Athena", "internal/checks/athena.go"},
	{"Iceberg", "internal/checks/iceberg.go"},
	{"Iceberg and the engines", "internal/checks/iceberg_engines.go"},
	{"Resources of one configuration", "internal/checks/resources.go"},
	{"The metastore and the state", "internal/checks/state.go"},
	{"Jobs and clients", "internal/jobcheck/settings.go"},
	{"Job templates and runs", "internal/jobcheck/templates.go"},
	{"Sidecar pods", "internal/jobcheck/pods.go"},
	{"Client settings", "internal/jobcheck/clients.go"},
}

var kindLabels = map[problem.Kind]string{problem.Binding: "error", problem.Waivable: "waivable error", problem.Advisory: "warning"}

const opening = `---
page_title: "List of checks"
subcategory: "Reference"
description: |-
  Every check by name: what it finds, why that matters, and whether it can be waived.
---

{{/* Do not edit: make generate writes this page from the doc comments in internal/checks and internal/jobcheck. */ -}}
# List of checks

Each error and warning about the metastore's objects, a job or a client ends with the name of its check.
Search this page for that name to learn what the check finds.
[How checks work](how-checks-work.md) explains when checks run, which engines they protect, and how to waive a check.

| Label | Meaning |
|---|---|
| error | The check stops the plan or the apply, and you cannot waive it. |
| waivable error | The check stops the plan or the apply, unless you put its name in ` + "`warn_only`" + `. |
| warning | The check never stops anything. |

A check that gives errors can also give a warning in a milder case, such as an object that already has the fault.
`

// render returns the page for the source in project. It fails unless the page describes every check.
func render(project fs.FS) (string, error) {
	unlisted := slices.Concat(checks.Registry.Checks, jobcheck.Registry.Checks)
	var page strings.Builder
	page.WriteString(opening)
	for _, section := range sections {
		topic, err := readTopic(project, section.file)
		if err != nil {
			return "", err
		}
		fmt.Fprintf(&page, "\n## %s\n\n%s\n\n", section.title, topic.introduction)
		for _, entry := range topic.entries {
			i := slices.IndexFunc(unlisted, entry.describes)
			if i < 0 {
				return "", fmt.Errorf("%s: %s is not named after a check", section.file, entry.variable)
			}
			fmt.Fprintf(&page, "- **`%s`** (%s) %s\n", unlisted[i].Name, kindLabels[unlisted[i].Kind], entry.description)
			unlisted = slices.Delete(unlisted, i, i+1)
		}
	}
	if len(unlisted) > 0 {
		return "", fmt.Errorf("the check %s is in no section of the page: add its file to the sections in writelist", unlisted[0].Name)
	}
	return page.String(), nil
}
