package sqlfiles

import (
	"context"
	"maps"
	"slices"
	"strings"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/checks"
	"terraform-provider-metastore/internal/ddl"
	"terraform-provider-metastore/internal/lifecycle"
	"terraform-provider-metastore/internal/problem"
	"terraform-provider-metastore/internal/sqlfolder"
)

// An Exporter writes the objects of a metastore as SQL files. It only reads the metastore.
type Exporter struct {
	Session *lifecycle.Session
	// Partitions adds the statements that bring back each table's partitions. NoOwners leaves out who owns what.
	Partitions, NoOwners bool
	// Variables get placeholders, which stand where their values would.
	Variables map[string]string
	Progress  Progress
}

// Exported is a folder that is yet to be written, with what its configuration needs.
type Exported struct {
	// Objects are in the order of their ids, and Files has one for each, with a relative path.
	Objects []*ddl.Object
	Files   []ddl.File
	// WarnOnly has the entries without which a plan of the files would fail.
	WarnOnly []string
	// Notes are sentences on how the files were written, and Losses on what they would not bring back on another metastore.
	Notes, Losses []string
}

// Export returns the objects that an [Exporter] with no options writes.
func Export(ctx context.Context, s *lifecycle.Session, databases []string) ([]*ddl.Object, problem.List) {
	exported, ps := Exporter{Session: s}.Export(ctx, databases)
	return exported.Objects, ps
}

// Export takes the names of some databases, or none for all. The files import with an empty plan, but for the partitions that
// they list. It warns of each object that it leaves out for that.
func (e Exporter) Export(ctx context.Context, databases []string) (Exported, problem.List) {
	contents, ps := takeInventory(ctx, e.Session, inventoryScope{databases: databases, needsFiles: true, progress: e.Progress})
	if contents == nil {
		return Exported{}, ps
	}
	ps.Add(contents.warnOfLeftOut())
	var found exportFindings
	objects, failures := e.objectsOf(ctx, contents, &found)
	if ps.Add(failures) {
		return Exported{}, ps
	}
	wording, files := ddl.NewWording(e.Variables), make([]ddl.File, len(objects))
	for i, o := range objects {
		objects[i] = e.asNewFile(ctx, contents, o, &found)
		files[i] = ddl.File{Path: sqlfolder.PathOf(o), Text: wording.Script(objects[i])}
	}
	if (e.Partitions || len(e.Variables) > 0) && ps.Add(e.prove(objects, files, &found)) {
		return Exported{}, ps
	}
	found.noteObjects(contents, e)
	if len(e.Variables) > 0 {
		found.noteVariables(objects, files, e.Variables)
	}
	return Exported{Objects: objects, Files: files, WarnOnly: found.waivers(), Notes: found.sentences(exportNotes), Losses: found.sentences(exportLosses)}, ps
}

func (s *inventory) warnOfLeftOut() (ps problem.List) {
	for _, id := range slices.Sorted(maps.Keys(s.leftOut)) {
		checks.LeftOut.Warnf(&ps, nil, "Left out", "%s: %s.", id, strings.TrimSuffix(s.leftOut[id], "."))
	}
	return ps
}

// objectsOf returns an inventory's scripts in the order of their ids, with partitions if those are wanted.
func (e Exporter) objectsOf(ctx context.Context, contents *inventory, found *exportFindings) ([]*ddl.Object, problem.List) {
	var objects []*ddl.Object
	var tables []int
	for _, id := range slices.Sorted(maps.Keys(contents.written)) {
		if contents.scripts[id].Kind == ddl.Table {
			tables = append(tables, len(objects))
		}
		objects = append(objects, contents.scripts[id])
	}
	var report reporter
	count := e.Progress.counter("Looking at the partitions of tables", len(tables))
	inParallel(ctx, contents.Parallelism(), tables, func(i int) {
		defer count()
		if report.hasError() {
			return
		}
		key := ddl.KeyOf(objects[i].ID())
		stored, err := contents.Table(ctx, key.Database, key.Table)
		if err == nil {
			found.noteTable(stored)
			objects[i], err = e.withPartitions(ctx, contents.Writer, stored, objects[i], found)
		}
		report.failed("read the partitions of "+key.String(), err)
	})
	report.failed("read the partitions", ctx.Err())
	return objects, report.problems()
}

// defaultDatabase is made by each Hive Metastore, in its own warehouse.
const defaultDatabase = "default"

// asNewFile returns an object as a file of its own is to have it.
func (e Exporter) asNewFile(ctx context.Context, contents *inventory, o *ddl.Object, found *exportFindings) *ddl.Object {
	if o.ID() == defaultDatabase { // Any setting would differ from that of the next metastore.
		return &ddl.Object{Kind: ddl.Database, Database: catalog.Database{Name: defaultDatabase}}
	}
	if e.NoOwners {
		o = withOwnParameters(o)
		*o.Owner() = ""
	}
	if o.Kind != ddl.Table {
		return o
	}
	stored, _ := contents.Table(ctx, o.Table.Database, o.Table.Name) // The inventory has read it.
	if backfills := stored.SparkBackfills(); len(backfills) > 0 || o.HasCapitals() && o.Table.Parameters[catalog.SparkProviderParameter] == "" {
		if forSpark := o.ForSpark(backfills); e.readsAlike(o, forSpark) {
			return forSpark
		}
		found.add(sparksCopy, o.ID())
	}
	return o
}

// readsAlike reports whether a table's script gives the same table in Spark's dialect.
func (e Exporter) readsAlike(o, forSpark *ddl.Object) bool {
	options := ddl.Options{Engines: e.Session.Engines(), DeferTableChecks: true}
	plain, _ := ddl.Read([]ddl.File{{Text: o.Script()}}, options)
	sparks, findings := ddl.Read([]ddl.File{{Text: forSpark.Script()}}, options)
	wanted, got := plain.Object(o.ID()), sparks.Object(o.ID())
	return findings.Err() == nil && wanted != nil && got != nil && strings.EqualFold(got.FittedTo(wanted).Statement(), wanted.Statement())
}

// prove reads the files with the variables, as a plan would, and holds the result against the objects' own scripts.
func (e Exporter) prove(objects []*ddl.Object, files []ddl.File, found *exportFindings) (ps problem.List) {
	options := ddl.Options{Engines: e.Session.Engines(), DeferTableChecks: true}
	plainFiles := slices.Clone(files)
	for i, o := range objects {
		plainFiles[i].Text = o.Script()
	}
	plain, findings := ddl.Read(plainFiles, options)
	if findings.HasBindingError() {
		checks.SQLFiles.Errorf(&ps, nil, "The partitions cannot be written", "%s\n\n%s",
			findings.Err(), strings.Join(found.sentences(exportNotes), "\n"))
		return ps
	}
	if len(e.Variables) == 0 {
		return nil
	}
	options.Variables = e.Variables
	worded, _ := ddl.Read(files, options)
	var differing []string
	for _, o := range plain.Objects {
		if again := worded.Object(o.ID()); again == nil || worded.IsUnread(o.ID()) || !sayTheSame(o, again) {
			differing = append(differing, o.ID())
		}
	}
	if len(differing) > 0 {
		checks.ArgumentValue.Errorf(&ps, nil, "The variables would change some objects",
			"With the variables filled in, the files would not give %s as the metastore has it. "+
				"Such an object may hold text that is spelt as one of the variables' names, or a value in another spelling. "+
				"Choose other names or values.", catalog.Sample(differing))
	}
	return ps
}

// sayTheSame reports whether two readings of SQL files have made the same of an object.
func sayTheSame(a, b *ddl.Object) bool {
	return a.Statement() == b.Statement() && a.Sync().Equal(b.Sync())
}
