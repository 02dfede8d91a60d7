package catalog

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"terraform-provider-metastore/internal/checks"
	"terraform-provider-metastore/internal/engines"
	"terraform-provider-metastore/internal/problem"
	"terraform-provider-metastore/internal/remedy"
	"terraform-provider-metastore/internal/textcheck"
)

var sourcePath = problem.Path{"parameters", problem.MapKey(SparkProviderParameter)}

func (t Table) settings() engines.Settings {
	return engines.Settings{Serde: t.Storage.Serde, Source: Stored(t).sparkProvider(), SerdeParameters: t.SerdeParameters, Parameters: t.Parameters}
}

func settingPath(s engines.Setting) problem.Path {
	if s.InParameters {
		return problem.Path{"parameters", problem.MapKey(s.Key)}
	}
	return problem.Path{"serde_parameters", problem.MapKey(s.Key)}
}

// settingInputs are the values on which the meaning of these keys rests.
func settingInputs(keys ...string) []problem.Path {
	inputs := []problem.Path{{"serde"}, sourcePath}
	for _, key := range keys {
		inputs = append(inputs, problem.Path{"serde_parameters", problem.MapKey(key)}, problem.Path{"parameters", problem.MapKey(key)})
	}
	return inputs
}

// Misreaders returns the listed engines that read t's files differently under the format and the settings of other.
// Equal spellings and defaults that are written out make no difference. Columns count only where a setting names them.
func (t Table) Misreaders(other Table, listed engines.Listed) engines.Set {
	if t.Storage.conflictsWith(other.Storage) {
		return listed.Set()
	}
	misreaders := listed.Among(t.sourceMisreaders(other))
	for _, change := range t.changedSettings(other, listed) {
		misreaders |= change.Engines
	}
	return misreaders
}

// checkSettings finds the settings of wanted under which the files of shown would be read differently.
func checkSettings(ps *problem.List, shown, wanted Table, listed engines.Listed) {
	const summary = "Change would misread existing files"
	if spark := listed.Among(shown.sourceMisreaders(wanted)); spark != engines.None {
		checks.MisreadFiles.Errorf(ps, sourcePath, summary, "%s would read the files of %s through %s in place of %s, and so by other rules.",
			spark, shown.ID(), wanted.describeSparksReader(), shown.describeSparksReader()).
			Advise(remedy.AllowNewLayout).DependsOn(sourcePath)
	}
	for _, change := range shown.changedSettings(wanted, listed) {
		written := cmp.Or(change.After.Key, change.Before.Key)
		at := settingPath(change.After)
		if change.After.Key == "" {
			at = settingPath(change.Before)
		}
		checks.MisreadFiles.Errorf(ps, at, summary, "%s would read the files of %s with %s in place of %s.",
			change.Engines, shown.ID(), describeSetting(change.After, written), describeSetting(change.Before, written)).
			Advise(remedy.AllowNewLayout).DependsOn(settingInputs(append(slices.Clone(change.Keys), written)...)...)
	}
}

func describeSetting(s engines.Setting, key string) string {
	switch {
	case s.Key == "":
		return fmt.Sprintf("no %.200s", key)
	case textcheck.HoldsSecret(s.Key, s.Value):
		return fmt.Sprintf("a secret %.200s", s.Key)
	}
	return fmt.Sprintf("%.200s = %.80q", s.Key, s.Value)
}

func (t Table) describeSparksReader() string {
	if source := Stored(t).sparkProvider(); source != "" {
		return "the data source " + source
	}
	return "the serde"
}

// sourceMisreaders returns Spark if it gets another reader. It reads Parquet and ORC with its own either way.
func (t Table) sourceMisreaders(other Table) engines.Set {
	reader := func(t Table) string {
		if source := Stored(t).sparkProvider(); source != t.Storage.Format() || source != "parquet" && source != "orc" {
			return source
		}
		return ""
	}
	if reader(t) == reader(other) {
		return engines.None
	}
	return engines.Spark
}

func (t Table) changedSettings(other Table, listed engines.Listed) []engines.SettingChange {
	if maps.Equal(t.SerdeParameters, other.SerdeParameters) && maps.Equal(t.Parameters, other.Parameters) {
		return nil
	}
	changes := t.settings().Changes(other.settings(), listed.Set()&^t.sourceMisreaders(other))
	return slices.DeleteFunc(changes, func(change engines.SettingChange) bool {
		if column, isMapping := strings.CutPrefix(change.Keys[0], engines.MappingPrefix); isMapping {
			return t.hasColumn(column) != other.hasColumn(column) // It comes or goes with its column.
		}
		return change.Keys[0] == engines.AvroSchemaKey && t.avroSchemaFits(change, other)
	})
}

func (t Table) hasColumn(name string) bool {
	return slices.ContainsFunc(t.Columns, func(c Column) bool { return SameName(c.Name, name) })
}

// conflictsWith reports whether files of one format would be given to the reader of another. Where a class is not
// known, nothing shows that its reader takes the same files.
func (s Storage) conflictsWith(other Storage) bool {
	a, knownA := findFormat(func(f format) bool { return f.storage.Serde == s.Serde && f.storage.InputFormat == s.InputFormat })
	b, knownB := findFormat(func(f format) bool {
		return f.storage.Serde == other.Serde && f.storage.InputFormat == other.InputFormat
	})
	if knownA && knownB {
		return a.name != b.name && (a.container != b.container || a.container == "")
	}
	return s.Serde != "" && (s.Serde != other.Serde || s.InputFormat != other.InputFormat)
}

// adoptSparkSource gives a table that has just gained a data source what Spark then reads in place of the real fields.
// It leaves the buckets out, since Spark hashes differently from what wrote them.
func (t *StoredTable) adoptSparkSource(wanted Table) {
	if _, copied := t.sparkSchemaText(); !copied {
		t.startSparkCopy(wanted.PartitionKeys)
	}
	if len(wanted.PartitionKeys) > 0 {
		t.Parameters[sparkPartitionProvider] = "catalog" // Else Spark ignores the metastore's partitions.
	}
	t.copySchemaForSpark(wanted)
	if wanted.Location != "" {
		t.SerdeParameters[PathParameter] = wanted.Location
	}
}
