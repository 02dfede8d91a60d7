package sqlfiles_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"terraform-provider-metastore/internal/checks"
	lt "terraform-provider-metastore/internal/lifecycle/lifecycletest"
	"terraform-provider-metastore/internal/plan"
)

const points = "CREATE TABLE t (id int, lat double, lon double, x string) USING iceberg"

func alters(changes ...string) []string {
	for i, change := range changes {
		changes[i] = "ALTER TABLE t " + change
	}
	return changes
}

func swapOf(parent string) []string {
	return alters("RENAME COLUMN "+parent+"lat TO tmp", "RENAME COLUMN "+parent+"lon TO lat", "RENAME COLUMN "+parent+"tmp TO lon")
}

// fieldsIn lists the fields of a type in Iceberg's JSON, each as its path and its id.
func fieldsIn(dataType json.RawMessage, prefix string) (fields []string) {
	var container struct {
		Element json.RawMessage
		Fields  []struct {
			ID   int
			Name string
			Type json.RawMessage
		}
	}
	if json.Unmarshal(dataType, &container) != nil { // A primitive type is a string.
		return nil
	}
	for _, f := range container.Fields {
		fields = append(append(fields, fmt.Sprint(prefix, f.Name, "=", f.ID)), fieldsIn(f.Type, prefix+f.Name+".")...)
	}
	return append(fields, fieldsIn(container.Element, prefix)...)
}

func (h *history) wantFields(want string) {
	h.T.Helper()
	lt.Want(h.World, "the fields", strings.Join(fieldsIn([]byte(h.Table("db.t").Parameters["current-schema"]), ""), " "), want)
}

func TestIcebergColumnsKeepTheirIDsInAnyBatches(t *testing.T) {
	statements := append(swapOf(""), alters("ADD COLUMN x_new string", "RENAME COLUMN x TO x_old", "RENAME COLUMN x_new TO x")...)
	for size := 1; size <= len(statements); size++ {
		t.Run(fmt.Sprint(size, " at once"), func(t *testing.T) {
			h := newHistory(t, points)
			for batch := range slices.Chunk(statements, size) {
				h.migrate(batch...)
			}
			h.wantFields("id=1 lon=2 lat=3 x_old=4 x=5")
		})
	}
}

func TestAFilledColumnTakesAnothersPlaceRepeatedly(t *testing.T) {
	h := newHistory(t, points)
	for _, id := range []string{"5", "6"} {
		h.migrate(alters("ADD COLUMN x_new string")...)
		h.add(alters("DROP COLUMN x", "RENAME COLUMN x_new TO x")...)
		h.Config.AllowUnsafe = lt.Texts()
		h.Plan().Fails(checks.IcebergColumnDrop)
		h.Config.AllowUnsafe = lt.Texts("db.t")
		h.Apply(checks.IcebergColumnDrop, checks.ColumnsRenamed)
		h.wantFields("id=1 lat=2 lon=3 x=" + id)
	}
	// No statement shows this one.
	h.migrate(alters("DROP COLUMN x", "ADD COLUMN x string")...)
	h.wantFields("id=1 lat=2 lon=3 x=7")
}

func TestFieldsWithinColumnsKeepTheirIDs(t *testing.T) {
	h := newHistory(t, "CREATE TABLE t (at struct<lat:int,lon:int>, stops array<struct<a:int,b:int>>) USING iceberg PARTITIONED BY (at.lat)")
	h.wantFields("at=1 at.lat=3 at.lon=4 stops=2 stops.a=6 stops.b=7")
	h.Config.AllowUnsafe = lt.Texts("db.t")
	h.migrate(slices.Concat(swapOf("at."), alters(
		"RENAME COLUMN at TO place", "ALTER COLUMN place.LAT TYPE bigint", "ALTER COLUMN place.lat FIRST",
		"DROP COLUMN stops.element.a", "RENAME COLUMN stops.b TO a", "ADD COLUMNS (stops.element.b string COMMENT 'New' FIRST)",
	))...)
	h.wantFields("place=1 place.lat=4 place.lon=3 stops=2 stops.b=8 stops.a=7")
	if statement := h.State.Value.Objects.Content["db.t"].Content; !strings.Contains(statement, "place.lon,") {
		t.Errorf("the partition field has not followed in\n%s", statement)
	}
}

func TestAWrongChangeOfAFieldIsReported(t *testing.T) {
	for change, want := range map[string]string{
		"RENAME COLUMN s.c TO d":      "no field s.c",
		"RENAME COLUMN s.a TO B":      `a field "B" beside s.a`,
		"ADD COLUMN s.a int":          "already has the field s.a",
		"ADD COLUMN s.c int AFTER z":  `no field "z"`,
		"DROP COLUMN s.a.x":           "s.a is of the type int",
		"DROP COLUMN s.b.element":     "s.b is not a struct",
		"DROP COLUMNS (s.a, s.b)":     "no field left",
		"ALTER COLUMN s.x.y TYPE int": `s has no field "x"`,
	} {
		t.Run(change, func(t *testing.T) {
			p := declareFolder(lt.NewWorld(t), "sql", "CREATE TABLE t (s struct<a:int,b:array<int>>) USING iceberg", "ALTER TABLE t "+change).Plan()
			if p.Fails(checks.InvalidSQL); !strings.Contains(p.List[0].Detail, want) {
				t.Errorf("got %s", p.List[0].Detail)
			}
		})
	}
}

func TestIcebergColumnsAreFollowedWithoutARecord(t *testing.T) {
	for start, forget := range map[string]func(*history){
		"an import": (*history).importUnmarked,
		"a kill": func(h *history) {
			h.add(swapOf("")...)
			h.kill(1)
			h.migrate(swapOf("")...)
		},
		"an old state": func(h *history) {
			h.asOldRelease()
			notes := &h.State.Memory.Objects[0]
			notes.Memory.Owned = notes.Memory.Owned.With("renamed_columns", []string{"tmp\nlon"})
		},
	} {
		t.Run(start, func(t *testing.T) {
			h := newHistory(t, points)
			h.migrate(swapOf("")...)
			forget(h)
			h.Plan().WantActions()
			h.migrate(swapOf("")...)
			h.wantFields("id=1 lat=2 lon=3 x=4")
		})
	}
}

func TestAColumnThatMayHaveBeenReplacedAlreadyNeedsAppliedThrough(t *testing.T) {
	for through, id := range map[string]string{"1.sql": "5", "2.sql": "4"} {
		t.Run(through, func(t *testing.T) {
			h := newHistory(t, points)
			h.importUnmarked()
			h.add(alters("DROP COLUMN x", "ADD COLUMN x string")...)
			h.Config.AllowUnsafe = lt.Texts("db.t")
			h.Plan().Fails(checks.LineageUnknown)
			h.Config.AppliedThrough = plan.Set(through)
			h.apply()
			h.Config.AppliedThrough = plan.Text{}
			h.apply()
			h.wantFields("id=1 lat=2 lon=3 x=" + id)
		})
	}
}

func TestRenamesOfIcebergColumnsAreRevertedAndSquashed(t *testing.T) {
	h := newHistory(t, points)
	renames := append(swapOf(""), alters("RENAME COLUMN x TO y")...)
	h.migrate(renames...)
	h.revert()
	h.Apply(checks.ColumnsRenamed)
	h.wantFields("id=1 lat=2 lon=3 x=4")

	h.migrate(renames...)
	h.squash("CREATE TABLE t (id int, lon double, lat double, y string) USING iceberg")
	h.Apply(checks.LineageRenewed)
	h.migrate(swapOf("")...)
	h.wantFields("id=1 lat=2 lon=3 y=4")
}

func TestAColumnIsReplacedAgainAfterASquash(t *testing.T) {
	h := newHistory(t, points)
	h.Config.AllowUnsafe = lt.Texts("db.t")
	for _, id := range []string{"5", "6"} {
		h.migrate(alters("DROP COLUMN x", "ADD COLUMN x string")...)
		h.wantFields("id=1 lat=2 lon=3 x=" + id)
		h.squash(points)
		h.Apply(checks.LineageRenewed)
	}
}

func TestARevertAroundAReplacedColumnIsRefused(t *testing.T) {
	for name, c := range map[string]struct{ kept, reverted []string }{
		"all of it":          {alters("ADD COLUMN y int"), alters("ADD COLUMN lat_new double", "DROP COLUMN lat", "RENAME COLUMN lat_new TO lat")},
		"the archive's drop": {alters("RENAME COLUMN x TO x_old", "ADD COLUMN x string"), alters("DROP COLUMN x_old")},
		"all but its start":  {alters("ADD COLUMN x_new string"), alters("DROP COLUMN x", "RENAME COLUMN x_new TO x", "DROP COLUMN x", "ADD COLUMN x string")},
		"an archive":         {alters("ADD COLUMN y int"), alters("RENAME COLUMN lat TO old", "ADD COLUMN lat double", "DROP COLUMN old")},
		"its second half":    {alters("ADD COLUMN x_new string"), alters("DROP COLUMN x", "RENAME COLUMN x_new TO x")},
		"the next's start":   {alters("ADD COLUMN x_new string", "DROP COLUMN x", "RENAME COLUMN x_new TO x"), alters("ADD COLUMN x_new string")},
	} {
		t.Run(name, func(t *testing.T) {
			h := newHistory(t, points)
			h.Config.AllowUnsafe = lt.Texts("db.t")
			h.migrate(c.kept...)
			h.migrate(c.reverted...)
			h.revert()
			h.Plan().Fails(checks.LineageUnknown)
		})
	}
}

func TestHiveColumnsSwapNamesOnlyWhereFilesAreReadByPosition(t *testing.T) {
	for format, applies := range map[string]bool{"TEXTFILE": true, "PARQUET": false} {
		t.Run(format, func(t *testing.T) {
			h := newHistory(t, "CREATE EXTERNAL TABLE t (lat double, lon double) STORED AS "+format)
			h.add(swapOf("")...)
			if !applies {
				h.Plan().Fails(checks.MisreadFiles)
				return
			}
			h.Apply()
			h.WantColumns("db.t", "lon", "lat")
			h.revert()
			h.Apply()
			h.WantColumns("db.t", "lat", "lon")
		})
	}
}
