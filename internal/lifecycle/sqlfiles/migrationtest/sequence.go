package migrationtest

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"terraform-provider-metastore/internal/lifecycle"
	lt "terraform-provider-metastore/internal/lifecycle/lifecycletest"
	"terraform-provider-metastore/internal/lifecycle/sqlfiles"
	"terraform-provider-metastore/internal/lifecycle/sqlfiles/migrationtest/model"
	"terraform-provider-metastore/internal/plan"
	"terraform-provider-metastore/internal/storage"
	"terraform-provider-metastore/internal/store"
)

// A Site is where one sequence runs.
type Site struct {
	Store store.Store
	// ForProvider, if set, returns the client for one run of the provider. Store is then only that of the jobs and the judge.
	ForProvider func() store.Store
	// Prefix begins the names of the sequence's databases, none of which exists yet.
	Prefix string
	// Directory is an empty one on the local disk, for the SQL files and the tables.
	Directory string
	// Lockless is set if the store has no locks.
	Lockless bool
	// NextSecond is called before each apply, and moves on or waits for the store's clock.
	NextSecond func()
	// AfterCut, if set, does what the store does by itself once a run has been cut off.
	AfterCut func()
	// Engine, if set, runs the jobs and reads the rows at the end. Without one, jobs are imitated in the store.
	Engine Engine
}

func (s Site) newSpelling() model.Spelling {
	return model.Spelling{
		Prefix: s.Prefix, Directory: "file:" + s.Directory, Lockless: s.Lockless, Locations: map[int]string{}, Comments: map[int]string{},
	}
}

// A sequence is the run of some steps at a site.
type sequence struct {
	Site
	tally    *Tally
	spelling model.Spelling
	history  model.History

	world *lt.World
	lake  *lt.Resource[plan.DDL]
	// texts are those of the files on disk.
	texts []string
	// attempted are the files of the last apply, and applied those of the last good one. since is what has happened after that.
	attempted, applied []model.File
	since              []model.Action
	// mayBeStored has the lake of the last good apply, and of each that was tried since.
	mayBeStored []model.Lake
	// reverted has the lake before each revert since then.
	reverted []model.Lake
	// lostState is set from an import, or the loss of the state, until an apply has recorded the files again.
	lostState bool
	// permissive puts "*" in force_destroy and allow_unsafe_column_changes, so that no guard hides a wrong drop.
	permissive bool

	// known and dropped are by the ID of a table.
	known   map[int]*knownTable
	dropped map[int]bool
	// filledDirectories has, by location, the ID of the table whose rows a job has written there.
	filledDirectories map[string]int
	// madeByKilled says, by a time of creation, whether the apply of that second was killed.
	madeByKilled map[int64]bool
	log          []string
}

// run takes the steps, and counts in tally what it comes across. It returns nil if all was right.
func run(t *testing.T, site Site, steps []model.Step, permissive bool, tally *Tally) *wrongResultError {
	s := &sequence{
		Site: site, tally: tally, permissive: permissive, world: &lt.World{T: t},
		spelling: site.newSpelling(),
		known:    map[int]*knownTable{}, dropped: map[int]bool{}, filledDirectories: map[string]int{}, madeByKilled: map[int64]bool{},
	}
	s.lake = lt.Declare(s.world, sqlfiles.New, plan.DDL{Paths: lt.Texts(s.folder())})
	err := os.MkdirAll(s.folder(), 0o750)
	for i := 0; err == nil && i < len(steps); i++ {
		err = s.take(t.Context(), steps[i])
	}
	if err == nil && s.Engine != nil {
		err = s.Engine.compareRows(s.spelling, &s.history)
	}
	if err == nil || errors.Is(err, errEnded) {
		return nil
	}
	failed := asWrongResult(err)
	failed.cause += s.circumstances()
	failed.log = strings.ReplaceAll(strings.Join(s.log, "\n"), site.Directory, "")
	failed.detail = strings.ReplaceAll(failed.detail, site.Directory, "")
	return failed
}

func (s *sequence) logf(format string, args ...any) {
	s.log = append(s.log, fmt.Sprintf(format, args...))
}

// circumstances names the gravest thing that has happened since the last good apply.
func (s *sequence) circumstances() string {
	for _, action := range []model.Action{model.Revert, model.Kill, model.Outage, model.Squash, model.Import, model.LoseState, model.DropByHand} {
		if slices.Contains(s.since, action) {
			return fmt.Sprintf(", after %q", action)
		}
	}
	return ""
}

func (s *sequence) take(ctx context.Context, step model.Step) error {
	before := s.history.Lake()
	if err := s.history.Take(step); err != nil {
		return err
	}
	s.tally.count(s.tally.steps, string(step.Action))
	switch step.Action {
	case model.Apply, model.Kill, model.Outage:
		return s.apply(ctx, s.history.Files, step)
	case model.Write:
		return s.write(ctx, step.Insert)
	}
	s.since = append(s.since, step.Action)
	s.logf("- %s %s", step.Action, step.Table)
	switch step.Action {
	case model.Revert:
		s.reverted, s.lake.Config.AppliedThrough = append(s.reverted, before), plan.Text{}
		s.tally.count(s.tally.drawn, string(model.Revert))
	case model.Migrate:
		s.tally.count(s.tally.drawn, step.Migration.Pattern)
		added := s.history.Files[len(s.history.Files)-1]
		s.log = append(s.log, "    "+strings.Join(added.SQL(s.spelling), ";\n    ")+";")
	case model.Edit:
		s.spelling.Comments[s.history.Lake()[step.Table].ID] = fmt.Sprint("edit ", len(s.log))
	case model.Squash:
		s.squash()
	case model.LoseState:
		s.lake.State, s.lostState = nil, true
	case model.Import:
		s.lostState = true
		return s.importDatabases(ctx)
	case model.DropByHand:
		s.forget(s.history.Lake()[step.Table].ID)
		return s.dropByHand(ctx, step.Table)
	}
	return nil
}

// squash names the location of each table that is not in the default directory of its present name, as an export does.
func (s *sequence) squash() {
	for name, t := range s.history.Lake() {
		if known := s.known[t.ID]; known != nil && !strings.HasSuffix(known.location, "/"+strings.Replace(name, ".", "/", 1)) {
			s.spelling.Locations[t.ID] = known.location
		}
	}
	s.attempted, s.applied = s.history.Files, s.history.Files
}

func (s *sequence) dropByHand(ctx context.Context, name string) error {
	table, err := s.Store.Table(ctx, s.keyOf(name))
	if err != nil {
		return err
	}
	return s.Store.RemoveTable(ctx, table)
}

func (s *sequence) write(ctx context.Context, insert model.Insert) (err error) {
	s.logf("- a job writes to %s %s", insert.Table, insert.Partition)
	lake := s.history.Lake()
	if s.Engine == nil {
		err = s.imitateJob(ctx, insert)
	} else {
		_, err = s.Engine.run(insert.SQL(asEngineSees(s.spelling), lake))
	}
	if err != nil {
		return err
	}
	seen, err := s.look(ctx, insert.Table)
	s.note(lake[insert.Table], seen)
	s.filledDirectories[seen.location] = lake[insert.Table].ID
	return err
}

func (s *sequence) importDatabases(ctx context.Context) error {
	databases, err := s.databases(ctx)
	if err != nil {
		return err
	}
	c := s.newClient()
	if err := s.lake.ImportIn(s.session(c), strings.Join(databases, ",")).List.Err(); err != nil || c.writes.Load() > 0 {
		return failf("an import fails, or writes", "It made %d writes: %v", c.writes.Load(), err)
	}
	return nil
}

var localFiles = storage.New(storage.Config{})

// session starts the provider anew. Only an engine's data files are worth checking.
func (s *sequence) session(c *client) *lifecycle.Session {
	files := lifecycle.Files{Store: localFiles}
	if s.Engine != nil {
		files.Check = lifecycle.FileCheckInReach
	}
	return lifecycle.NewSessionOn(c.asStore(), files)
}

func (s *sequence) folder() string { return filepath.Join(s.Directory, "sql") }

func fileName(version int) string { return fmt.Sprintf("V%d__migration.sql", version) }

// checkOut makes the folder hold these files.
func (s *sequence) checkOut(files []model.File) (err error) {
	texts := make([]string, len(files))
	for i := range max(len(files), len(s.texts)) {
		path := filepath.Join(s.folder(), fileName(i+1))
		if i >= len(files) {
			err = errors.Join(err, os.Remove(path))
			continue
		}
		texts[i] = strings.Join(files[i].SQL(s.spelling), ";\n") + ";\n"
		if i >= len(s.texts) || s.texts[i] != texts[i] {
			err = errors.Join(err, os.WriteFile(path, []byte(texts[i]), 0o600))
		}
	}
	s.texts = texts
	return err
}
