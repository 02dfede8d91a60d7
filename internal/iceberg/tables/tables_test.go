package tables

import (
	"errors"
	"os"
	"strconv"
	"strings"
	"testing"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/iceberg"
	"terraform-provider-metastore/internal/store"
	"terraform-provider-metastore/internal/testenv"
)

func TestAccLifeOfATable(t *testing.T) {
	onEachHive(t, func(t *testing.T, hive *testenv.Hive) {
		s, other, ctx := newSandbox(t, hive, 0), newSandbox(t, hive, 0), t.Context()
		first := with(s.table("Events", "id! bigint", "Who struct<name:string>", "at timestamp"), func(t *iceberg.Table) {
			t.Comment, t.PartitionBy, t.Properties = "All events", []string{"day(at)"}, map[string]string{"team": "a", "gc.enabled": "false"}
		})
		created := s.create(t, first)
		wantEqual(t, "differences", created.Describe().Differences(first), []string{})
		wantEqual(t, "the entry", []string{created.Entry.Type, created.Entry.Owner, created.Entry.Comment, created.Entry.Parameters["external.table.purge"]},
			[]string{catalog.ExternalTable, "terraform", "All events", "false"})
		if _, err := s.Create(ctx, first); !errors.Is(err, store.ErrExists) {
			t.Errorf("creating it again: %v", err)
		}

		// By position, each of these types is incompatible with the one before it.
		second := with(first, func(t *iceberg.Table) {
			t.Database, t.Name, t.Owner, t.Comment, t.Properties = other.db, "renamed", "ana", "", map[string]string{"engine.hive.enabled": "false"}
			t.Columns = columns("at timestamp", "id! bigint", "Who struct<name:string,age:int>")
		})
		updated := s.update(t, first, second)
		wantEqual(t, "the entry's columns", updated.Entry.Columns,
			[]catalog.Column{{Name: "at", Type: "timestamp"}, {Name: "id", Type: "bigint"}, {Name: "who", Type: "struct<name:string,age:int>"}})
		parameters := updated.Entry.Parameters
		wantEqual(t, "the entry", []string{updated.Entry.Location, parameters["previous_metadata_location"], parameters["team"], parameters["external.table.purge"]},
			[]string{created.Entry.Location, created.MetadataFile(), "", ""})
		wantEqual(t, "an update that changes nothing", s.update(t, second, second).MetadataFile(), updated.MetadataFile())

		file, err := s.Drop(ctx, Drop{Table: second.Key(), UUID: updated.Metadata.UUID})
		must(t, err)
		wantEqual(t, "the file to register", file, updated.MetadataFile())
		if _, err := s.Read(ctx, second.Key()); !errors.Is(err, store.ErrNotFound) {
			t.Errorf("reading it after the drop: %v", err)
		}
		wantEqual(t, "metadata files", len(metadataFiles(t, updated)), 2)

		third := with(second, func(t *iceberg.Table) {
			t.Name, t.Location, t.Comment = "back", updated.Metadata.Location, "Back again"
		})
		ps, err := s.CheckCreate(ctx, third)
		must(t, err)
		wantProblem(t, ps, "location: register_from = "+strconv.Quote(file))
		_, ps, err = s.CheckRegister(ctx, iceberg.Registration{Table: with(third, func(t *iceberg.Table) { t.Columns = t.Columns[:2] }), MetadataFile: file})
		must(t, err)
		wantProblem(t, ps, "columns: Who would be dropped")
		back, err := s.Register(ctx, iceberg.Registration{Table: third, MetadataFile: file})
		must(t, err)
		wantEqual(t, "the registered table", []any{back.Metadata.UUID, back.Describe().Differences(third)}, []any{created.Metadata.UUID, []string{}})
		s.wantNoLock(t, first)
		s.wantNoLock(t, second)
	})
}

func TestAccRefusalsLeaveNothingBehind(t *testing.T) {
	t.Parallel()
	s, ctx := newSandbox(t, lockingHive(t, testenv.Hive23), 0), t.Context()
	table := s.table("t", "a int")
	stored := s.create(t, table)
	s.create(t, s.table("taken", "a int"))
	for want, edit := range map[string]func(*iceberg.Table){
		"exists already": func(t *iceberg.Table) { t.Name = "taken" },
		"nowhere":        func(t *iceberg.Table) { t.Database = "nowhere" },
		"at most 256": func(t *iceberg.Table) {
			t.Columns = []iceberg.Column{{Name: "a", Type: "int", Comment: strings.Repeat("x", 257)}}
		},
	} {
		_, err := s.Update(ctx, s.planned(t, table, with(table, edit)))
		wantError(t, err, want)
	}
	_, err := s.Update(ctx, iceberg.Change{Before: table, After: s.table("t", "a bigint"), UUID: "another"})
	wantError(t, err, "was recreated")
	_, err = s.Drop(ctx, Drop{Table: table.Key(), UUID: "another", Force: true})
	wantError(t, err, "was recreated")
	wantEqual(t, "metadata files", len(metadataFiles(t, stored)), 1)

	unreachable := with(table, func(t *iceberg.Table) { t.Location = "gs://bucket/t" })
	ps, err := s.CheckCreate(ctx, unreachable)
	must(t, err)
	wantProblem(t, ps, "location: cannot be written there")
	ps, err = s.CheckCreate(ctx, s.table("new", "a variant"))
	must(t, err)
	wantProblem(t, ps, "columns[0].type: format_version = 3")

	text, _ := catalog.StorageOf("text")
	plain, err := s.Metastore.CreateTable(ctx, catalog.Table{Database: s.db, Name: "plain", Storage: text, Columns: []catalog.Column{{Name: "a", Type: "int"}}})
	must(t, err)
	if _, err := s.Drop(ctx, Drop{Table: plain.Key(), Force: true}); !errors.Is(err, ErrNotIceberg) {
		t.Errorf("dropping a Hive table: %v", err)
	}

	// A table whose metadata is gone must not look like a dropped one.
	must(t, os.Remove(metadataFiles(t, stored)[0]))
	if _, err := s.Read(ctx, table.Key()); err == nil || errors.Is(err, store.ErrNotFound) {
		t.Errorf("reading it without its metadata: %v", err)
	}
	_, err = s.Drop(ctx, Drop{Table: table.Key()})
	wantError(t, err, stored.MetadataFile())
	_, err = s.Drop(ctx, Drop{Table: table.Key(), UUID: stored.Metadata.UUID, Force: true})
	must(t, err)
	s.wantNoLock(t, table)
}

// forged registers a table with properties that a declaration could not have, as an engine would.
func (s sandbox) forged(t *testing.T, name string, properties map[string]string, entryParameters ...string) iceberg.Table {
	t.Helper()
	table := with(s.table(name, "a int"), func(table *iceberg.Table) { table.Location = "file:" + t.TempDir() })
	m := metadataOf(t, table)
	m.Properties = properties
	file, err := s.writeMetadata(t.Context(), table.Key(), m, "")
	must(t, err)
	entry, err := iceberg.PointEntry(iceberg.NewEntry(table), iceberg.Metadata{}, m, file, catalog.Server{})
	must(t, err)
	for _, key := range entryParameters {
		entry.Parameters[key] = "TRUE"
	}
	must(t, s.Metastore.RegisterTable(t.Context(), entry, func(catalog.StoredTable) bool { return true }))
	return table
}

func TestAccSlowUnsafeCommitsAreRefused(t *testing.T) {
	t.Parallel()
	lockless2 := newSandbox(t, locklessHive(t), 0)
	lockless3 := newSandbox(t, testenv.SharedHive(t, testenv.Hive31), 0)
	locking1 := newSandbox(t, lockingHive(t, testenv.Hive12), 0)
	for _, c := range []struct {
		sandbox
		name, key, value, want string
	}{
		{lockless2, "by_default", "team", "a", ": if every engine commits without a lock"},
		{lockless2, "unlocked", iceberg.LockProperty, "false", ""},
		{lockless2, "locked", iceberg.LockProperty, "true", ": refuses calls about locks"},
		{lockless3, "by_default", "team", "a", ": could undo an engine's commit"},
		{locking1, "unlocked", iceberg.LockProperty, "false", ": no working compare-and-set"},
		{locking1, "encrypted", "encryption.key-id", "k", ": is encrypted"},
	} {
		table := c.forged(t, c.name, map[string]string{c.key: c.value})
		change := c.planned(t, table, with(table, func(t *iceberg.Table) { t.Comment = "changed" }))
		ps, err := c.CheckUpdate(t.Context(), change)
		must(t, err)
		wantProblem(t, ps, c.want)
		_, err = c.Update(t.Context(), change)
		wantEqual(t, c.name+": whether the update was refused", []bool{err != nil, len(metadataFiles(t, c.read(t, table))) == 1}, []bool{c.want != "", c.want != ""})
	}

	ps, err := lockless2.CheckCreate(t.Context(), lockless2.table("new", "a int"))
	must(t, err)
	wantProblem(t, ps, ": Later changes would be refused")
	table := lockless2.table("by_default", "a int")
	lockless2.update(t, table, with(table, func(t *iceberg.Table) { t.Properties = map[string]string{iceberg.LockProperty: "false"} }))

	ps, err = locking1.CheckCreate(t.Context(), with(locking1.table("new", "a int"), func(t *iceberg.Table) { t.Properties = map[string]string{iceberg.LockProperty: "false"} }))
	must(t, err)
	wantProblem(t, ps, `properties["engine.hive.lock-enabled"]: no compare-and-set`)

	table = locking1.forged(t, "translated", nil, "TRANSLATED_TO_EXTERNAL")
	_, err = locking1.Update(t.Context(), locking1.planned(t, table, with(table, func(t *iceberg.Table) { t.Name = "moved" })))
	wantError(t, err, "would move its directory")
}
