package projection_test

import (
	"fmt"
	"strings"
	"testing"

	"terraform-provider-metastore/internal/checks"
	"terraform-provider-metastore/internal/engines"
	"terraform-provider-metastore/internal/problem"
	"terraform-provider-metastore/internal/projection"
	"terraform-provider-metastore/internal/projection/projectiontest"
)

const root = "s3://lake/t"

func tableOf(keyType, settings string) projection.Table {
	return projectiontest.Case{KeyType: keyType, Settings: settings}.Table(root)
}

func TestEachEngineIsRefusedWhatItFailsOn(t *testing.T) {
	for _, c := range projectiontest.Cases {
		table := c.Table(root)
		for engine := range engines.All.Each() {
			if found := table.Hazards(engines.List(engine)); found.HasError() != c.Failing.Has(engine) {
				t.Errorf("%s %s, in %s: got %+v", c.KeyType, c.Settings, engine, found)
			}
		}
		found := table.Hazards(engines.List(engines.All))
		if (len(found) == 0) != (c.Phrase == "") || len(found) > 0 && !strings.Contains(found[0].Detail, c.Phrase) {
			t.Errorf("%s %s: got %+v, want %q", c.KeyType, c.Settings, found, c.Phrase)
		}
	}
}

func TestTheLevelsOfASoundProjectionMatchItsDirectories(t *testing.T) {
	for _, c := range projectiontest.Cases {
		layout, readable := c.Table(root).Layout()
		if c.Failing == engines.Athena|engines.Trino || strings.Contains(c.Settings, "MMM") {
			continue
		}
		if !readable || strings.TrimSuffix(layout.Root(root), "/") != root {
			t.Fatalf("%s: got %v, with the root %q", c.Settings, readable, layout.Root(root))
		}
		for directory := range strings.FieldsSeq(c.Directories) {
			names, levels := strings.Split(directory, "/"), layout.Levels()
			for i, name := range names {
				if len(levels) != len(names) || !levels[i].MatchString(name) {
					t.Errorf("%s: %s does not match %q", c.Settings, directory, levels)
				}
			}
		}
	}
}

func TestWhatIsNotProjected(t *testing.T) {
	for _, c := range []struct{ keyType, settings, value, want string }{
		{"int", "type=integer;range=1,9;digits=2;interval=2", "3", "[03] true"},
		{"string", "type=integer;range=1,9;digits=2", "3", "[] false"},
		{"int", "type=integer;range=1,9;interval=2", "4", "[] false"},
		{"int", "type=integer;range=1,9", "10", "[] false"},
		{"string", "type=enum;values=a,b", "c", "[] false"},
		{"string", "type=date;format=yyyyMMdd;range=20240102,NOW", "20240102", "[20240102] true"},
		{"string", "type=date;format=yyyyMMdd;range=20240102,NOW", "20240101", "[] false"},
		{"string", "type=date;format=yyyyMMdd;range=20240102,NOW", "2024-01-03", "[] false"},
	} {
		layout, _ := tableOf(c.keyType, c.settings).Layout()
		if got := fmt.Sprint(layout.Spell([]string{c.value})); got != c.want {
			t.Errorf("%s of %s: got %s, want %s", c.value, c.settings, got, c.want)
		}
	}
}

func TestAProjectionThatIsNotInForceIsNotJudged(t *testing.T) {
	for settings, want := range map[string][]problem.Check{
		"type=list;projection.enabled=false":               nil,
		"type=list;trino.partition_projection.ignore=true": nil,
		"type=list;projection.enabled=yes":                 {checks.ProjectionUnused},
	} {
		found := tableOf("string", settings).Hazards(engines.Listed{})
		if len(found) != len(want) || len(found.Except(want...)) > 0 {
			t.Errorf("%s: got %+v", settings, found)
		}
	}
}

func TestAFindingWaitsForTheValuesThatItRestsOn(t *testing.T) {
	found := tableOf("string", "type=date;format=;range=2024-01-01,NOW").Hazards(engines.Listed{})
	for parameter, stands := range map[string]bool{"projection.k.format": false, "projection.enabled": false, "team": true} {
		if proven := found.Proven(problem.Unknowns{{"parameters", problem.MapKey(parameter)}}); proven.HasError() != stands {
			t.Errorf("with %s unknown: got %+v", parameter, proven)
		}
	}
}

func FuzzProjection(f *testing.F) {
	for _, c := range projectiontest.Cases {
		f.Add(c.KeyType, c.Settings)
	}
	f.Fuzz(func(_ *testing.T, keyType, settings string) {
		table := tableOf(keyType, settings)
		table.Hazards(engines.List(engines.All))
		if layout, readable := table.Layout(); readable {
			layout.Levels()
			layout.Spell([]string{"1"})
		}
	})
}
