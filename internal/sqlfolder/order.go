package sqlfolder

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"terraform-provider-metastore/internal/checks"
	"terraform-provider-metastore/internal/ddl"
	"terraform-provider-metastore/internal/problem"
)

// An arrangement puts files into the order in which their migration tool would run them, without those that it would not run.
type arrangement struct {
	files    []ddl.File
	findings ddl.Findings
	// listed has the files that were named one by one, and not found in a folder.
	listed map[string]bool
}

// doubt reports that a file's place in the order is not certain.
func (a *arrangement) doubt(path, format string, facts ...any) {
	a.report(path, checks.MigrationOrder.Errorf(new(problem.List), nil, "The order of the files is in doubt", format, facts...))
}

func (a *arrangement) report(path string, found *problem.Problem) {
	a.findings = append(a.findings, ddl.Finding{Position: ddl.Position{File: path, Line: 1, Column: 1}, Problem: *found})
}

// stem is a file's name without its folder and its extension.
func stem(path string) string {
	return strings.TrimSuffix(filepath.Base(path), filepath.Ext(path))
}

var (
	rollbackNamePattern = regexp.MustCompile(`(?i)\.(?:down|rollback)$`)
	// downTwinPattern matches a path without its extension, such as 2_orders/down or 2_orders_down. Without the number it could be a table's name.
	downTwinPattern = regexp.MustCompile(`(?i)^((?:.*/)?\d[^/]*[/_-])down$`)
)

// dropRollbacks takes out the files that undo a migration.
func (a *arrangement) dropRollbacks() {
	name := func(file ddl.File) string {
		return strings.ToLower(filepath.ToSlash(strings.TrimSuffix(file.Path, filepath.Ext(file.Path))))
	}
	ups := map[string]bool{}
	for _, file := range a.files {
		if name := name(file); strings.HasSuffix(name, "up") {
			ups[name] = true
		}
	}
	a.files = slices.DeleteFunc(a.files, func(file ddl.File) bool {
		if len(ups) > 0 {
			if twin := downTwinPattern.FindStringSubmatch(name(file)); twin != nil && ups[twin[1]+"up"] {
				return true
			}
		}
		return rollbackNamePattern.MatchString(stem(file.Path))
	})
}

// golangMigrate is known only by the names of its files.
const golangMigrate ddl.Tool = "golang-migrate"

// orderNumbered sees to the files whose names begin with a number. Those of one folder are a series, and so are all of dbmate's.
func (a *arrangement) orderNumbered() {
	type series struct {
		tool ddl.Tool
		name string
	}
	var all []series
	places := map[series][]int{}
	for i, file := range a.files {
		if leadingDigits(stem(file.Path)) == "" {
			continue
		}
		s := series{ddl.ToolOf(file), filepath.Dir(file.Path)}
		if s.tool == ddl.Dbmate {
			s.name = string(ddl.Dbmate)
		} else if strings.HasSuffix(strings.ToLower(stem(file.Path)), ".up") {
			s.tool = golangMigrate
		}
		if places[s] == nil {
			all = append(all, s)
		}
		a.files[i].Series, places[s] = s.name, append(places[s], i)
	}
	for _, s := range all {
		if slices.Contains([]ddl.Tool{ddl.Goose, ddl.Dbmate, ddl.SQLMigrate, golangMigrate}, s.tool) { // fileset() lists 10 before 9.
			a.sortInPlace(places[s], func(x, y ddl.File) int { return compareNames(filepath.Base(x.Path), filepath.Base(y.Path)) })
		}
		for n, place := range places[s][1:] {
			a.checkSuccessor(s.tool, a.files[places[s][n]].Path, a.files[place].Path)
		}
	}
}

// checkSuccessor looks at two files that follow each other in a series.
func (a *arrangement) checkSuccessor(tool ddl.Tool, before, path string) {
	first, second := filepath.Base(before), filepath.Base(path)
	switch {
	case compareNames(leadingDigits(first), leadingDigits(second)) == 0 && (tool == ddl.Goose || tool == ddl.Dbmate || tool == golangMigrate):
		a.doubt(path, sameVersion, before)
	case first > second && (tool == ddl.Dbmate || tool == ddl.Liquibase && !a.listed[path]):
		a.doubt(path, "%s orders a folder's names as text, and so runs this file before %s; give the numbers the same length", tool, before)
	}
}

const sameVersion = "%s has the same version; give one of the two another version or, if they belong to different projects, give each a resource"

// sortInPlace sorts the files at some places among those places. The others keep theirs, which is in doubt if a file passes them.
func (a *arrangement) sortInPlace(places []int, compare func(x, y ddl.File) int) {
	if slices.IsSortedFunc(places, func(x, y int) int { return compare(a.files[x], a.files[y]) }) {
		return
	}
	was, sources := slices.Clone(a.files), slices.Clone(places)
	slices.SortStableFunc(sources, func(x, y int) int { return compare(was[x], was[y]) })
	furthest := 0
	for n, place := range places {
		a.files[place], furthest = was[sources[n]], max(furthest, sources[n])
		if furthest > place && places[n+1] > place+1 {
			a.doubt(was[place+1].Path, "this file stands among migrations that run in another order, such as %s; "+
				"give it a version, or list it in paths before or after them", was[furthest].Path)
		}
	}
}

var (
	changelogNamePattern = regexp.MustCompile(`(?i)^(?:[^.].*)?(?:changelog|master).*\.(?:xml|ya?ml|json)$`)
	// changelogOrderPattern does not match an includeAll, which goes by the files' names.
	changelogOrderPattern = regexp.MustCompile(`(?s)databaseChangeLog.*\b(?:include|changeSet)\b`)
)

// checkChangelog looks at a file that may be Liquibase's list of what to run.
func (a *arrangement) checkChangelog(path string) {
	if info, err := os.Stat(path); err != nil || info.Size() > ddl.MaxBytes { // It is data.
		return
	}
	if text, err := os.ReadFile(path); err == nil && changelogOrderPattern.Match(text) {
		a.doubt(path, "this changelog tells Liquibase what to run and in which order, but only SQL is read; "+
			"in place of its folder, list the SQL files in paths, in that order")
	}
}
