package sqlfiles

import (
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/checks"
	"terraform-provider-metastore/internal/ddl"
	"terraform-provider-metastore/internal/plan"
	"terraform-provider-metastore/internal/problem"
	"terraform-provider-metastore/internal/sqlfolder"
	"terraform-provider-metastore/internal/writer"
)

// Updated is what it takes to have some objects in a folder as the metastore has them.
type Updated struct {
	// Changes are for [sqlfolder.Commit], and Notes are sentences on them. With an error there are none.
	Changes []ddl.FileChange
	Notes   []string
	// Unplaced has the new text of each object whose statements cannot be rewritten.
	Unplaced []string
}

// An update works out the changes of a folder.
type update struct {
	Exporter
	folder  string
	options ddl.Options
	// ids are those that were given. sql is the folder as it is.
	ids      plan.IDSet
	sql      *ddl.Declarations
	contents *inventory
	matcher  statementMatcher
	report   reporter

	targets []*target
	// newFiles are for the targets that the folder lacks.
	newFiles []ddl.FileChange
	Updated
}

// A target is an object to update.
type target struct {
	id string
	// declared is nil if the files lack it, and wanted is nil if the metastore does.
	declared, wanted *ddl.Object
	// changesPartitions is set if wanted lists others than declared, or adds a repair.
	changesPartitions bool
	attempt           attempt
	// differs is set while the present attempt does not give what is wanted.
	differs bool
}

// An attempt is a way to update an object. Each is tried only if the one before has not given the object as it is stored.
type attempt int

const (
	leaveAsItIs attempt = iota
	changeClauses
	replaceStatements
)

// Update takes the arguments of a metastore_ddl with one path, and the ids of objects, which may be patterns.
// A * in the name of a database stands only for those that the files use. Only an id without one has statements removed.
func (e Exporter) Update(ctx context.Context, config plan.DDL, ids []string) (Updated, problem.List) {
	ids = slices.Clone(ids)
	for i, id := range ids {
		ids[i] = strings.ToLower(strings.NewReplacer("`", "", `"`, "").Replace(id))
	}
	u := &update{Exporter: e, folder: plan.Texts(config.Paths)[0], ids: plan.IDSetOf(plan.TextList(ids))}
	if u.read(config) && u.findTargets(ctx, ids) {
		u.workOutChanges(ctx)
	}
	if u.report.failed("read the objects", ctx.Err()); u.report.hasError() {
		u.Changes, u.Notes = nil, nil
	}
	return u.Updated, u.report.problems()
}

func (u *update) read(config plan.DDL) bool {
	arguments := withPlaceholders(config, writeOnlyNames(config)).WithDefaults()
	d := resource{Session: u.Session}.newDraft(arguments, nil, func() *writer.Writer { return nil }, &u.report)
	var ps problem.List
	if u.options, ps = d.readerOptions(); u.report.add(ps) {
		return false
	}
	if info, err := os.Stat(u.folder); err != nil || !info.IsDir() {
		checks.SQLFiles.Errorf(&ps, nil, "No such folder", "%s is not a folder. To write a new folder, leave out -update.", u.folder)
		return !u.report.add(ps)
	}
	u.options.SkipUnsupported, u.options.NotesStatements = true, true
	u.sql = u.readChanged(nil, true)
	return !u.report.hasError()
}

// readChanged reads the folder as some changes would leave it. It returns nil if that cannot be done.
func (u *update) readChanged(changes []ddl.FileChange, reportsMistakes bool) *ddl.Declarations {
	sql, findings, err := sqlfolder.ReadChanged([]string{u.folder}, u.options, changes)
	if reportsMistakes {
		u.report.inFiles(slices.DeleteFunc(findings, func(f ddl.Finding) bool { return f.Warning || f.Check.Kind != problem.Binding }))
	}
	if u.report.failed("read the SQL files", err) {
		return nil
	}
	return sql
}

// findTargets reads the objects that the ids name.
func (u *update) findTargets(ctx context.Context, ids []string) bool {
	databases := map[string]bool{}
	for _, o := range u.sql.Objects {
		databases[ddl.DatabaseOf(o.ID())] = slices.ContainsFunc(ids, func(id string) bool { return problem.MatchesID(ddl.DatabaseOf(id), ddl.DatabaseOf(o.ID())) })
	}
	for _, id := range ids {
		databases[ddl.DatabaseOf(id)] = !plan.IsPattern(ddl.DatabaseOf(id))
	}
	covers := func(id string) bool { return databases[ddl.DatabaseOf(id)] && u.ids.Has(id).Content }
	var ps problem.List
	u.contents, ps = takeInventory(ctx, u.Session, inventoryScope{
		covers: func(database string) bool { return databases[database] }, needsFiles: true, progress: u.Progress,
		// A view is written with the database before each function of a user's.
		wants: func(key catalog.Key) bool { return key.Function != "" || covers(ddl.IDOf(key)) },
	})
	if u.report.add(ps.Except(checks.SecretsLeftOut)) {
		return false
	}
	u.matcher = newMatcher(u.contents.session)
	var found exportFindings
	objects, ps := u.objectsOf(ctx, u.contents, &found)
	if u.report.add(ps) {
		return false
	}
	stored := map[string]*ddl.Object{}
	for _, o := range objects {
		stored[o.ID()] = o
	}
	all := slices.Concat(slices.Collect(maps.Keys(stored)), slices.Collect(maps.Keys(u.contents.leftOut)))
	for _, o := range u.sql.Objects {
		all = append(all, o.ID())
	}
	all = slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(all))), func(id string) bool { return !covers(id) })
	for _, id := range ids {
		if !slices.ContainsFunc(all, func(other string) bool { return problem.MatchesID(id, other) }) {
			checks.ArgumentValue.Errorf(&ps, nil, "No such object", "Neither the metastore nor the files have %s. "+
				"If an earlier update has removed the object, leave its id out. "+
				"An id looks like sales, sales.trips or sales.mask(), with the values of any variables filled in.", id)
		}
	}
	u.report.add(ps)
	for _, id := range all {
		u.addTarget(ctx, id, stored[id])
	}
	u.Notes = append(u.Notes, found.sentences(exportNotes)...)
	if entries := found.waivers(); len(entries) > 0 {
		u.Notes = append(u.Notes, "For these partitions, the resource needs in warn_only: "+strings.Join(entries, ", ")+".")
	}
	return !u.report.hasError()
}

// addTarget takes the object as an export would write it, or nil.
func (u *update) addTarget(ctx context.Context, id string, stored *ddl.Object) {
	t := &target{id: id, declared: u.sql.Object(id)}
	_, isDropped := u.sql.Dropped[id]
	switch reason := u.contents.leftOut[id]; {
	case reason != "":
		u.passOver(id, strings.TrimSuffix(reason, "."))
	case slices.Contains(u.sql.Skipped, id):
		u.passOver(id, "the statement that creates it needs an engine")
	case t.declared == nil && (isDropped || u.sql.History.Last(id) != nil):
		u.passOver(id, "the files drop or rename it; apply them, or take that statement out")
	case t.declared == nil:
		t.wanted = u.asNewFile(ctx, u.contents, stored, new(exportFindings))
		u.addFile(t)
	case stored == nil && !u.ids.Names(id):
		u.passOver(id, "the metastore lacks it, and it may be waiting for an apply; to remove its statements, give its id without *")
	case stored == nil:
		// A listing leaves out what may not be read, so only a read of the object itself proves it gone.
		found, ps := u.matcher.match(ctx, u.contents.Writer, t.declared)
		if found != nil {
			u.passOver(id, "the metastore has it, but does not list it")
		}
		u.report.add(ps)
		u.targets = append(u.targets, t)
	case u.sql.IsUnread(id):
		u.Notes = append(u.Notes, id+" is declared only by a CALL, which takes the table as its metadata has it.")
	default:
		t.wanted = u.accepted(ctx, t.declared, stored)
		t.changesPartitions = u.acceptPartitions(ctx, t, stored)
		u.targets = append(u.targets, t)
	}
}

// passOver is an error for an object that was named, and a warning for one that a pattern has caught.
func (u *update) passOver(id, reason string) {
	var ps problem.List
	if u.ids.Names(id) {
		checks.SQLFiles.Errorf(&ps, nil, "Not updated", "%s: %s.", id, reason)
	} else {
		checks.LeftOut.Warnf(&ps, nil, "Left as it is", "%s: %s.", id, reason)
	}
	u.report.add(ps)
}

// addFile puts a new object where an export would. The folder of its database may be named for another environment.
func (u *update) addFile(t *target) {
	directory, relative, _ := strings.Cut(sqlfolder.PathOf(t.wanted), string(filepath.Separator))
	directory = filepath.Join(u.folder, directory)
	if database := u.sql.Object(ddl.DatabaseOf(t.id)); database != nil && filepath.Base(database.Home().Path) == filepath.Base(sqlfolder.PathOf(database)) {
		directory = filepath.Dir(database.Home().Path)
	}
	path := filepath.Join(directory, relative)
	for number := 2; ; number++ {
		if _, err := os.Lstat(path); err != nil {
			break
		}
		path = filepath.Join(directory, fmt.Sprintf("%s.%d.sql", strings.TrimSuffix(relative, ".sql"), number))
	}
	u.newFiles = append(u.newFiles, ddl.FileChange{Path: path, After: u.sql.NewFile(t.wanted, u.wording(), u.options.Dialect)})
	u.targets = append(u.targets, t)
	u.Notes = append(u.Notes, fmt.Sprintf("Added %s in %s. The next apply adopts it.", t.id, path))
}

func (u *update) wording() ddl.Wording { return ddl.NewWording(u.Variables) }
