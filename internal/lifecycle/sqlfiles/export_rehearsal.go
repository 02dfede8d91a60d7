package sqlfiles

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/checks"
	"terraform-provider-metastore/internal/ddl"
	"terraform-provider-metastore/internal/lifecycle"
	"terraform-provider-metastore/internal/plan"
	"terraform-provider-metastore/internal/problem"
	"terraform-provider-metastore/internal/remedy"
	"terraform-provider-metastore/internal/store"
	"terraform-provider-metastore/internal/writer"
)

// A plan accepts an object that is in a bad way already, but refuses to create one so. A rebuild creates every object.
// So an export plans its folder as if the metastore were empty, over the real files, while there is still a metastore to ask.

// neverWaived are the checks that keep an Iceberg table from coming back without its rows.
var neverWaived = []problem.Check{checks.IcebergOtherMetadata, checks.IcebergLocationInUse, checks.IcebergLaterMetadata}

// mostRefusalsNoted bounds the notes on what no entry of warn_only would mend.
const mostRefusalsNoted = 20

// Rehearse takes an export whose files are in a folder. It adds the entries of warn_only that a rebuild needs, and
// a note of each other thing that would stop a rebuild or make it go wrong.
func (e Exporter) Rehearse(ctx context.Context, folder string, exported Exported) (_ Exported, ps problem.List) {
	c, ok := e.Session.Connect(ctx, &ps)
	if !ok {
		return exported, ps
	}
	config := plan.DDL{Paths: plan.TextList([]string{folder}), Variables: plan.TextMap(e.Variables), RegisterExisting: plan.TextList([]string{"*"})}
	for ctx.Err() == nil { // An error may hide others, so the plan is made again until it offers nothing new.
		config.WarnOnly = plan.TextList(exported.WarnOnly)
		session := lifecycle.NewSessionOn(emptied{c.Store()}, e.Session.Files())
		session.ListEngines(e.Session.Engines())
		r, _ := veiled{resource{Session: session}}.beneath(record{})
		r.Plan(ctx, lifecycle.Proposal[plan.DDL]{Config: config})

		offers, refusals := sortRefusals(r.veil.draft.report)
		all := slices.Compact(slices.Sorted(slices.Values(append(offers, exported.WarnOnly...))))
		if len(all) == len(exported.WarnOnly) {
			notes, failures := e.misregistered(ctx, c.Writer, r.veil.draft)
			exported.Notes = slices.Concat(exported.Notes, refusals[:min(len(refusals), mostRefusalsNoted)], notes)
			return exported, append(ps, failures...)
		}
		exported.WarnOnly = all
	}
	return exported, ps
}

// sortRefusals returns the entries of warn_only that would waive some of a plan's errors, and a note of each other one.
func sortRefusals(report *reporter) (offers, notes []string) {
	lines := report.distinctLines()
	for _, p := range report.others {
		lines = append(lines, reportLine{Problem: p})
	}
	for _, line := range lines {
		switch {
		case line.Warning, line.Check == checks.IcebergUnsureMetadata: // misregistered knows the file.
		case line.Waiver.Offer != "" && !slices.Contains(neverWaived, line.Check):
			offers = append(offers, line.Waiver.Offer)
		default:
			notes = append(notes, fmt.Sprintf("A rebuild would fail: %s %s", line.Explanation(problem.Remedy.InSQL), line.Check.Ending()))
		}
	}
	return offers, notes
}

// misregistered has a note for each Iceberg table of which a rebuild would not find the file that the metastore names.
func (e Exporter) misregistered(ctx context.Context, client *writer.Writer, d *draft) ([]string, problem.List) {
	var report reporter
	notes := make([]string, len(d.steps))
	var indexes []int
	for i, step := range d.steps {
		if step.declared != nil && step.declared.Kind == ddl.Iceberg {
			indexes = append(indexes, i)
		}
	}
	inParallel(ctx, client.Parallelism(), indexes, func(i int) {
		step := d.steps[i]
		// A job may have committed since the plan, or dropped the table.
		stored, err := e.Session.Iceberg(client).Read(ctx, step.key())
		if !errors.Is(err, store.ErrNotFound) && !report.failed("read "+step.id, err) && !stored.GoesOnFrom(step.registerFrom.Content) {
			notes[i] = fmt.Sprintf("The files of %s do not show which metadata file is its last. "+
				"If no job writes to the table before the rebuild, add this statement to the table's SQL file:\n  %s\n  If a commit has "+
				`failed since, the plan finds later metadata. Then put "%[3]s:%[1]s" in warn_only for the rebuild.`,
				step.id, remedy.RegisterCall(step.id, stored.MetadataFile()), checks.IcebergLaterMetadata.Name)
		}
	})
	return slices.DeleteFunc(notes, func(note string) bool { return note == "" }), report.problems()
}

// emptied is a store's server without any object. It is only for a plan, which writes nothing.
type emptied struct{ store.Store }

func (emptied) DatabaseNames(context.Context) ([]string, error) { return nil, nil }

func (emptied) Database(context.Context, string) (store.Database, error) {
	return store.Database{}, store.ErrNotFound
}

func (emptied) TableNames(context.Context, string) ([]string, error) { return nil, nil }

func (emptied) Table(context.Context, catalog.Key) (store.Table, error) {
	return store.Table{}, store.ErrNotFound
}

func (emptied) Tables(context.Context, string, []string) ([]catalog.StoredTable, error) {
	return nil, nil
}

func (emptied) PartitionNames(context.Context, catalog.Key, int) ([]string, error) { return nil, nil }

func (emptied) Partitions(context.Context, catalog.Key, []string) ([]store.Partition, error) {
	return nil, nil
}

func (emptied) FunctionNames(context.Context, string) ([]string, error) { return nil, nil }

func (emptied) Function(context.Context, catalog.Key) (store.Function, error) {
	return store.Function{}, store.ErrNotFound
}
