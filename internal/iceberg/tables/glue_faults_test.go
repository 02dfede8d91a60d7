package tables

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/glue/gluetest"
	"terraform-provider-metastore/internal/glue/gluetest/clients"
	"terraform-provider-metastore/internal/iceberg"
	"terraform-provider-metastore/internal/store"
	"terraform-provider-metastore/internal/writer"
)

// cutEachCallToGlue is cutEachCall on the stand-in for Glue, in each of its modes and for each kind of lost call.
func cutEachCallToGlue(t *testing.T, prepare func(s sandbox, name string) (operation func() error, check func())) {
	t.Helper()
	server, files := clients.StoppedStandIn(), localFiles(t)
	over := func(client store.Store) Tables {
		return Tables{Metastore: writer.New(client), Files: files, Creator: files.Creator()}
	}
	s := sandbox{Tables: over(clients.UnderTest(server)), direct: over(clients.Other(server)), db: "db"}
	_, err := s.direct.Metastore.CreateDatabase(t.Context(), catalog.Database{Name: s.db, Location: "file:" + t.TempDir()})
	must(t, err)
	for _, modes := range []gluetest.Modes{{}, clients.Harsh} {
		for _, fault := range []gluetest.Fault{{Lost: true}, {Lost: true, Applied: true}, {Code: gluetest.Internal, Applied: true}} {
			for position, calls := 0, 0; calls >= position-1; position++ { // The first run is whole.
				server.SetModes(gluetest.Modes{})
				operation, check := prepare(s, fmt.Sprint("t", sandboxCount.Add(1)))
				calls = 0
				server.SetModes(modes)
				server.Intercept(func(gluetest.Call) gluetest.Fault {
					if calls++; calls == position {
						return fault
					}
					return gluetest.Fault{}
				})
				if err := operation(); err != nil {
					t.Fatalf("with %+v and %+v at call %d: %v", modes, fault, position, err)
				}
				if check(); t.Failed() {
					t.Fatalf("with %+v and %+v at call %d", modes, fault, position)
				}
			}
		}
	}
}

func TestFaultsInAnUpdateOnGlue(t *testing.T) {
	t.Parallel()
	cutEachCallToGlue(t, func(s sandbox, name string) (func() error, func()) {
		before, after := s.table(name, "a int", "b struct<x:int>"), s.table(name, "b struct<x:int>", "c int")
		s.create(t, before)
		change := s.planned(t, before, after)
		operation := func() error {
			_, err := s.Update(t.Context(), change)
			return err
		}
		return operation, func() {
			stored := s.read(t, after)
			wantEqual(t, "differences", stored.Describe().Differences(after), []string{})
			wantEqual(t, "the entry's columns", len(stored.Entry.Columns), 2)
			wantEqual(t, "the last id that was given", string(membersOf(t, stored.Metadata)["last-column-id"]), "4")
			wantEqual(t, "the number of the commit", iceberg.FileVersion(stored.MetadataFile()), 1)
			wantEqual(t, "the number of metadata files", len(metadataFiles(t, stored)), 2)
		}
	})
}

func TestFaultsInACreateAndADropOnGlue(t *testing.T) {
	t.Parallel()
	cutEachCallToGlue(t, func(s sandbox, name string) (func() error, func()) {
		table := s.table(name, "a int")
		var created Stored
		var file string
		operation := func() (err error) {
			if created, err = s.Create(t.Context(), table); err == nil {
				file, err = s.Drop(t.Context(), Drop{Table: table.Key(), UUID: created.Metadata.UUID})
			}
			return err
		}
		return operation, func() {
			wantEqual(t, "the files", metadataFiles(t, created), []string{strings.TrimPrefix(file, "file:")})
			if _, err := s.direct.Read(t.Context(), table.Key()); !errors.Is(err, store.ErrNotFound) {
				t.Errorf("reading it after the drop: %v", err)
			}
		}
	})
}
