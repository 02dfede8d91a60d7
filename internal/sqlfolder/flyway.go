package sqlfolder

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"terraform-provider-metastore/internal/checks"
	"terraform-provider-metastore/internal/ddl"
	"terraform-provider-metastore/internal/problem"
)

// The prefixes of Flyway's migrations.
const versioned, repeatable, undo, baseline = "V", "R", "U", "B"

const flywaySeries = "Flyway"

// flywayStages are the callbacks and migrations that "flyway migrate" runs, in order.
var flywayStages = []string{
	"afterConnect", "createSchema", "beforeCreateSchema", "beforeValidate", "afterValidate", "beforeMigrate", "beforeEachMigrate",
	"beforeEachMigrateStatement", versioned, "afterEachMigrateStatement", "afterEachMigrate", "afterVersioned", "beforeRepeatables",
	repeatable, "afterMigrateApplied", "afterMigrate", "afterMigrateOperationFinish",
}

// Letter case counts, as it does to Flyway. An export writes a table named b2__orders as b2__orders.sql.
var (
	flywayVersionPattern = regexp.MustCompile(`^([VUB])(\d+(?:[._]\d+)*)$`)
	// otherCallbackPattern matches the events of Flyway's other commands, and of failures.
	otherCallbackPattern = regexp.MustCompile(`^(?:(?:before|after)(?:Each)?(?:Clean|Undo|Baseline|Repair|Info)(?:Statement)?(?:Error|OperationFinish)?|` +
		`after(?:Each)?(?:Migrate|Validate)(?:Statement)?Error|afterValidateOperationFinish|beforeConnect)$`)
	nearMissPattern      = regexp.MustCompile(`^(?:[vVuU]\d+[._-]|[rR]_)`)
	shouldExecutePattern = regexp.MustCompile(`(?m)^\s*shouldExecute\s*=\s*(.*?)\s*$`)
)

// A flywayName is what a file's name says to Flyway. Its prefix is a letter or an event, or empty if Flyway does not know the name.
type flywayName struct {
	prefix, description string
	// version has no zeros at its end, since 1.0 is 1.
	version []string
}

func flywayNameOf(path string) flywayName {
	head, description, _ := strings.Cut(stem(path), "__")
	name := flywayName{description: strings.ReplaceAll(description, "_", " ")}
	if parts := flywayVersionPattern.FindStringSubmatch(head); parts != nil {
		name.prefix, name.version = parts[1], strings.Split(strings.ReplaceAll(parts[2], "_", "."), ".")
		for len(name.version) > 0 && strings.Trim(name.version[len(name.version)-1], "0") == "" {
			name.version = name.version[:len(name.version)-1]
		}
	} else if head != versioned && slices.Contains(flywayStages, head) || otherCallbackPattern.MatchString(head) {
		name.prefix = head
	}
	return name
}

func (n flywayName) hasVersion() bool { return n.prefix == versioned || n.prefix == baseline }

// stage is negative for what runs before the versions, and positive for what runs after them.
func (n flywayName) stage() int {
	if n.prefix == "" || n.hasVersion() {
		return 0
	}
	return slices.Index(flywayStages, n.prefix) - slices.Index(flywayStages, versioned)
}

func compareVersions(x, y flywayName) int {
	return slices.CompareFunc(x.version, y.version, compareNames)
}

// compareFlyway puts a baseline after the migration whose version it has.
func compareFlyway(x, y flywayName) int {
	if x.hasVersion() && y.hasVersion() {
		return cmp.Or(compareVersions(x, y), strings.Compare(y.prefix, x.prefix))
	}
	return cmp.Or(x.stage()-y.stage(), strings.Compare(x.description, y.description))
}

// flyway arranges files that have Flyway's names. It takes all paths for the locations of one project.
type flyway struct {
	*arrangement
	names map[string]flywayName
}

func (f flyway) name(file ddl.File) flywayName { return f.names[file.Path] }

func (f flyway) compare(x, y ddl.File) int { return compareFlyway(f.name(x), f.name(y)) }

func (a *arrangement) orderFlyway() {
	f := flyway{a, map[string]flywayName{}}
	folders := map[string]bool{}
	for _, file := range a.files {
		if name := flywayNameOf(file.Path); name.prefix != "" {
			f.names[file.Path] = name
			if name.prefix == versioned || name.prefix == repeatable {
				folders[filepath.Dir(file.Path)] = true
			}
		}
	}
	if len(folders) == 0 {
		return
	}
	a.files = slices.DeleteFunc(a.files, func(file ddl.File) bool { return !f.runs(file) })
	var versions []int
	for i, file := range a.files {
		name := f.name(file)
		if name.hasVersion() {
			versions = append(versions, i)
		}
		if name.prefix != "" {
			a.files[i].Series, a.files[i].KeepsSettings = flywaySeries, name.stage() < 0
		} else if folders[filepath.Dir(file.Path)] && nearMissPattern.MatchString(stem(file.Path)) {
			a.doubt(file.Path, "Flyway does not run a file with this name; name it like V2__orders.sql or R__views.sql, or move it to another folder")
		}
	}
	a.sortInPlace(versions, f.compare)
	f.placeUnversioned()
	f.checkTwins()
}

// runs reports whether "flyway migrate" runs a file, or else does not know it.
func (f flyway) runs(file ddl.File) bool {
	prefix := f.name(file).prefix
	if prefix == "" {
		return true
	}
	if prefix == undo || otherCallbackPattern.MatchString(prefix) {
		return false
	}
	settings, err := os.ReadFile(file.Path + ".conf")
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		f.report(file.Path, checks.SQLFiles.Errorf(new(problem.List), nil, "Cannot read the SQL files", "%v", err))
	}
	switch condition := shouldExecutePattern.FindSubmatch(settings); {
	case condition == nil, strings.EqualFold(string(condition[1]), "true"):
	case strings.EqualFold(string(condition[1]), "false"):
		return false
	default:
		f.report(file.Path, checks.MigrationCondition.Errorf(new(problem.List), nil, "A migration has a condition",
			"whether Flyway runs this depends on shouldExecute in its .conf file, which the provider does not evaluate; write true or false there"))
	}
	return true
}

// placeUnversioned moves callbacks and repeatable migrations to either side of the versions.
func (f flyway) placeUnversioned() {
	anchor := func(file ddl.File) bool { return f.name(file).hasVersion() }
	if !slices.ContainsFunc(f.files, anchor) {
		anchor = func(file ddl.File) bool { return f.name(file).prefix != "" }
	}
	var before, after, rest []ddl.File
	first, last := -1, 0
	for _, file := range f.files {
		if anchor(file) && first < 0 {
			first = len(rest)
		}
		switch stage := f.name(file).stage(); {
		case stage < 0:
			before = append(before, file)
		case stage > 0:
			after = append(after, file)
		default:
			rest = append(rest, file)
		}
		if anchor(file) {
			last = len(rest)
		}
	}
	slices.SortStableFunc(before, f.compare)
	slices.SortStableFunc(after, f.compare)
	first = max(first, 0)
	f.files = slices.Concat(rest[:first], before, rest[first:last], after, rest[last:])
}

// checkTwins finds the files that Flyway cannot put in order, and so refuses.
func (f flyway) checkTwins() {
	var before ddl.File
	for _, file := range f.files {
		name := f.name(file)
		switch {
		case name.prefix == "":
			continue
		case name.prefix != f.name(before).prefix || f.compare(before, file) != 0:
		case name.hasVersion():
			f.doubt(file.Path, sameVersion, before.Path)
		default:
			f.doubt(file.Path, "%s has the same name, which Flyway refuses; rename one of the two", before.Path)
		}
		before = file
	}
}

// checkCallbacks refuses one that Flyway runs many times, since it is read only once.
func (a *arrangement) checkCallbacks(idle map[string]bool) {
	for _, file := range a.files {
		if file.Series == flywaySeries && !idle[file.Path] && strings.Contains(flywayNameOf(file.Path).prefix, "Each") {
			a.doubt(file.Path, "Flyway runs this callback with each migration, but it is read only once; move its statements into a migration")
		}
	}
}

// read reads the files. With a baseline there are two ways to do so: Flyway starts a new database from the latest baseline, and takes one that
// exists through the migrations. Those are preferred, since only they tell of renames.
func (a *arrangement) read(options ddl.Options) (*ddl.Declarations, ddl.Findings) {
	var baselines []ddl.File
	for _, file := range a.files {
		if file.Series == flywaySeries && strings.HasPrefix(stem(file.Path), baseline) {
			baselines = append(baselines, file)
		}
	}
	if baselines == nil {
		return ddl.Read(a.files, options)
	}
	latest := baselines[len(baselines)-1]
	fresh, findings := ddl.Read(a.startingAt(latest), options)
	first := slices.IndexFunc(a.files, func(file ddl.File) bool { return flywayNameOf(file.Path).prefix == versioned })
	if first < 0 || compareFlyway(flywayNameOf(a.files[first].Path), flywayNameOf(latest.Path)) > 0 || findings.HasBindingError() {
		return fresh, findings
	}
	start := a.files[first]
	for _, earlier := range baselines {
		if compareFlyway(flywayNameOf(earlier.Path), flywayNameOf(a.files[first].Path)) < 0 {
			start = earlier
		}
	}
	history, historyFindings := ddl.Read(a.startingAt(start), options)
	if id := differingObject(fresh, history); id != "" {
		a.doubt(latest.Path, "the migrations up to this baseline leave %s with another definition than the baseline does; "+
			"make the two agree, or remove those migrations", id)
	} else if !historyFindings.HasBindingError() {
		return history, historyFindings
	}
	return fresh, findings
}

// startingAt returns the files without the versions up to that of start, and without any other baseline.
func (a *arrangement) startingAt(start ddl.File) []ddl.File {
	from := flywayNameOf(start.Path)
	return slices.DeleteFunc(slices.Clone(a.files), func(file ddl.File) bool {
		name := flywayNameOf(file.Path)
		return file.Path != start.Path && (name.prefix == baseline || name.prefix == versioned && compareFlyway(name, from) < 0)
	})
}

// differingObject returns the id of an object that the two do not declare alike, or "".
func differingObject(x, y *ddl.Declarations) string {
	for _, o := range slices.Concat(x.Objects, y.Objects) {
		id := o.ID()
		if slices.Contains(x.Skipped, id) || slices.Contains(y.Skipped, id) || x.IsUnread(id) || y.IsUnread(id) {
			continue
		}
		if x.Object(id) == nil || y.Object(id) == nil || x.Object(id).Statement() != y.Object(id).Statement() {
			return id
		}
	}
	return ""
}
