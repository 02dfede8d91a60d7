package migrationtest

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"

	"terraform-provider-metastore/internal/checks"
	"terraform-provider-metastore/internal/lifecycle/sqlfiles/migrationtest/model"
	"terraform-provider-metastore/internal/plan"
	"terraform-provider-metastore/internal/problem"
)

// An excuse is a cause for which a plan may be refused, and that an edit of the configuration lifts.
type excuse struct {
	cause  string
	checks []problem.Check
	// tables returns the names of those that give cause, in the lake that the plan was to leave.
	tables func(*sequence, refusal) []string
	// follow takes the way forward for one of them.
	follow func(s *sequence, r refusal, table string)
}

var excuses = []excuse{
	{
		"a table with data is dropped", []problem.Check{checks.TableHasData},
		(*sequence).droppedWithData, func(s *sequence, _ refusal, table string) { s.list(&s.lake.Config.ForceDestroy, table) },
	},
	{
		"an Iceberg column is dropped", []problem.Check{checks.IcebergColumnDrop},
		(*sequence).losingIcebergColumns, (*sequence).allowUnsafe,
	},
	{
		"a Hive table's column is dropped or renamed",
		[]problem.Check{checks.MisreadFiles, checks.ColumnRemoval, checks.ColumnReuse, checks.PartitionsUnreadable},
		(*sequence).withEditedHiveColumns, (*sequence).allowUnsafe,
	},
	{
		"a new table's directory is taken",
		[]problem.Check{checks.SharedDirectory, checks.IcebergSharedDirectory, checks.IcebergOtherMetadata, checks.IcebergLocationInUse},
		(*sequence).homeless, (*sequence).relocate,
	},
	{
		"nothing records what has been run, and two stages look alike", []problem.Check{checks.LineageUnknown},
		(*sequence).inDoubt, (*sequence).sayWhatHasRun,
	},
}

func (s *sequence) list(argument *plan.List[string], table string) {
	if ids := plan.Texts(*argument); !slices.Contains(ids, s.Prefix+table) {
		*argument = plan.TextList(append(ids, s.Prefix+table))
	}
}

func (s *sequence) allowUnsafe(_ refusal, table string) { s.list(&s.lake.Config.AllowUnsafe, table) }

func (s *sequence) relocate(r refusal, table string) {
	id := r.lake[table].ID
	s.spelling.Locations[id] = fmt.Sprintf("%s/table%d_%d", s.spelling.Directory, id, len(s.log))
	s.logf("    the CREATE of what is now %s gets another location", table)
}

// sayWhatHasRun names the last file of the last good apply or, if there was none, of the one that made the tables.
func (s *sequence) sayWhatHasRun(refusal, string) {
	s.lake.Config.AppliedThrough = plan.Set(fileName(cmp.Or(len(s.applied), len(s.attempted))))
	s.logf("    applied_through = %s", s.lake.Config.AppliedThrough.Content)
}

var namePattern = regexp.MustCompile(`db(_archive)?\.\w+`)

// named returns the tables that a refusal speaks of.
func (r refusal) named() []string {
	return slices.Compact(slices.Sorted(slices.Values(namePattern.FindAllString(r.Explanation(problem.Remedy.InSQL), -1))))
}

// droppedWithData goes by the refusal's own words, since a table may have had several names. It counts the partitions that
// statements added too, which an import or a kill leaves out of the state.
func (s *sequence) droppedWithData(r refusal) []string {
	for id, known := range s.known {
		if !r.lake.Has(id) && (known.snapshot != 0 || len(known.partitions) > 0) {
			return r.named()
		}
	}
	for _, t := range lakeOf(s.attempted) {
		if !r.lake.Has(t.ID) && len(t.Partitions) > 0 {
			return r.named()
		}
	}
	return nil
}

func (s *sequence) losingIcebergColumns(r refusal) []string {
	return r.tablesWhere(func(_ string, t model.Object) bool {
		had := lakeOf(s.attempted).Find(t.ID).Paths()
		if known := s.known[t.ID]; known != nil {
			for id := range known.fieldIDs {
				had = append(had, model.Column{ID: id})
			}
		}
		return t.Kind == model.Iceberg && slices.ContainsFunc(had, func(c model.Column) bool { return !hasColumn(t, c.ID) })
	})
}

// withEditedHiveColumns looks at all that went before, since such a table's files keep the columns that it had.
func (s *sequence) withEditedHiveColumns(r refusal) []string {
	return r.tablesWhere(func(_ string, t model.Object) bool { return s.history.HasEditedHiveColumns(t.ID) })
}

// homeless returns the new tables whose directories may be taken: they have the default location, or have left files before.
// An apply that was cut short is no excuse for a refusal of the same table under the same name.
func (s *sequence) homeless(r refusal) []string {
	named, attempted := r.named(), lakeOf(s.attempted)
	return r.tablesWhere(func(name string, t model.Object) bool {
		mayBeTaken := s.spelling.Location(t) == "" || s.dropped[t.ID] || attempted.Has(t.ID) && attempted[name].ID != t.ID
		return t.Kind != model.View && s.known[t.ID] == nil && mayBeTaken && slices.Contains(named, name)
	})
}

// inDoubt returns the tables that the state may have no record of, and that look the same at two points of the files.
func (s *sequence) inDoubt(r refusal) []string {
	if !s.lostState && !slices.Contains(s.since, model.Kill) || slices.Contains(s.since, model.Revert) {
		return nil
	}
	if slices.Contains(s.since, model.Edit) { // An edited CREATE no longer describes its table at any point.
		return r.named()
	}
	if s.isImportedAfterSquash(r.files) {
		return r.named()
	}
	return slices.DeleteFunc(r.named(), func(name string) bool {
		return !model.HasDouble(r.files, name, lakeOf(s.applied)[name]) && !model.HasDouble(r.files, name, lakeOf(s.attempted)[name])
	})
}

// isImportedAfterSquash reports whether all that is known of the tables is their marks, which may tell of statements that a squash has taken.
func (s *sequence) isImportedAfterSquash(files []model.File) bool {
	return s.lostState && files[0].Pattern == string(model.Squash)
}

func (r refusal) tablesWhere(holds func(name string, t model.Object) bool) []string {
	return slices.DeleteFunc(r.lake.Names(), func(name string) bool { return !holds(name, r.lake[name]) })
}
