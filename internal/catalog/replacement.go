package catalog

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"terraform-provider-metastore/internal/checks"
	"terraform-provider-metastore/internal/engines"
	"terraform-provider-metastore/internal/problem"
	"terraform-provider-metastore/internal/remedy"
)

// CheckReplacement checks a change that is made by dropping the stored table old and creating After. The files stay, so
// they must suit the new table as in an update. But an update keeps what the configuration does not own, and a new table lacks it.
func (c TableChange) CheckReplacement(old StoredTable, server Server) problem.List {
	if !old.IsPlainTable() {
		return nil // Its files are of no use to a plain table, which CheckReplace says.
	}
	ps := c.checkReplacement(old, server)
	if len(c.Unknown) > 0 && !c.AllowUnsafe && server.Engines.Set() != engines.None {
		unchanged := c
		unchanged.Unknown = nil
		c.refuseUnknown(&ps, old, unchanged.checkReplacement(old, server).Without(ps).HasError())
	}
	return ps
}

func (c TableChange) checkReplacement(old StoredTable, server Server) (ps problem.List) {
	c = c.against(old.AsDeclared())
	c.checkLostSettings(&ps, old)
	c.checkGainsKeys(&ps, old, server.Engines)
	old = c.withoutPartitionsIfLeft(old)
	shown := old.AsDeclared()
	if c.ChangesColumns() {
		c.checkColumnEdit(&ps, old, server.Engines)
	}
	// Unlike an update, a new table takes a name in lower case as it stands.
	if ReadsNamesByCase(old.Parameters) && (RecasesColumns(c.After.Columns, shown.Columns) || RecasesColumns(shown.Columns, c.After.Columns)) {
		c.refuseNewCase(&ps, old, server.Engines)
	}
	c.checkLayout(&ps, shown, server)
	return ps.Proven(c.Unknown)
}

// withoutPartitionsIfLeft takes the keys from a table whose successor has another location. Its partitions go with it, so none stays behind.
func (c TableChange) withoutPartitionsIfLeft(old StoredTable) StoredTable {
	if movesToOtherFiles(c.Before.Location, c.After.Location) && c.Before.Storage.sharesNoFilesWith(c.After.Storage) {
		old.PartitionKeys = nil
	}
	return old
}

// checkGainsKeys refuses partition keys over the files of a table that had none. One with partitions needs force_destroy for the like.
func (c TableChange) checkGainsKeys(ps *problem.List, old StoredTable, listed engines.Listed) {
	readers := listed.Among(old.Files(false).Readers())
	if len(old.PartitionKeys) > 0 || len(c.After.PartitionKeys) == 0 || c.AllowUnsafe || readers == engines.None ||
		movesToOtherFiles(c.Before.Location, c.After.Location) {
		return
	}
	checks.MisreadFiles.Errorf(ps, problem.Path{"partition_keys"}, "Change would misread existing files",
		"The files of %s lie in no partition, so %s would return none of their rows once the table has partition keys.", old.ID(), readers).
		Advise(remedy.AllowNewLayout).DependsOn(problem.Path{"location"})
}

// Successor returns the declared table that replaces the stored table old. It keeps the record of the columns that the files may
// still hold and, as an update would, the owner, comment and parameters that the configuration leaves out and that no reader goes by.
func (c TableChange) Successor(declared Table, old StoredTable) Table {
	if !old.IsPlainTable() {
		return declared
	}
	shown := old.AsDeclared()
	declared.FormerColumns = c.Apply(c.withoutPartitionsIfLeft(old)).AsDeclared().historyText()
	if c.Before.Owner == "" {
		declared.Owner = cmp.Or(declared.Owner, shown.Owner)
	}
	if c.Before.Comment == "" {
		declared.Comment = cmp.Or(declared.Comment, shown.Comment)
	}
	parameters := old.plainParameters()
	maps.DeleteFunc(parameters, func(key, _ string) bool { return c.owns(key) })
	maps.Copy(parameters, declared.Parameters)
	declared.Parameters = parameters
	return declared
}

// owns reports whether the configuration has a parameter, or had it.
func (c TableChange) owns(key string) bool {
	return hasEntry(c.Before.Parameters, key) || hasEntry(c.After.Parameters, key)
}

// plainParameters returns those that a new table can be given as they are, and that do not decide how files are read.
func (t StoredTable) plainParameters() map[string]string {
	declarable, _ := t.Declarable()
	plain := map[string]string{}
	for key, value := range declarable.Parameters {
		if !declarable.mayReadBy(key) {
			plain[key] = value
		}
	}
	return plain
}

// ReadingDigest changes whenever something does that [TableChange.CheckReplacement] could refuse a replacement for.
func (t StoredTable) ReadingDigest() string {
	shown, plain := t.AsDeclared(), t.plainParameters()
	uncommented := func(c Column) Column { return Column{Name: c.Name, Type: c.Type} }
	parameters := t.DeclarableParameters()
	maps.DeleteFunc(parameters, func(key, _ string) bool { return hasEntry(plain, key) })
	text, _ := json.Marshal(Table{ // It holds only text, numbers and flags.
		Location: shown.Location, Storage: shown.Storage, Bucketing: shown.Bucketing, Skew: shown.Skew,
		Columns: mapped(shown.Columns, uncommented), PartitionKeys: mapped(shown.PartitionKeys, uncommented),
		// A saved plan holds the digest, from which a short secret could be guessed.
		Parameters: ParametersAsSeen(parameters, nil), SerdeParameters: ParametersAsSeen(t.serdeSettings(), nil),
	})
	digest := sha256.Sum256(text)
	return hex.EncodeToString(digest[:])
}

func (c TableChange) checkLostSettings(ps *problem.List, old StoredTable) {
	shown := old.AsDeclared()
	refuse := func(attribute, what string) *problem.Problem {
		return checks.LostSettings.Errorf(ps, problem.Path{attribute}, "The replacement would lose a setting",
			"%s has %s, which the configuration leaves out. The new table would lack that setting, so engines may read its files in another way.",
			old.ID(), what).Advise(remedy.DeclareAsStored)
	}
	if len(shown.Columns) > 0 && c.After.Columns == nil && !old.EngineOwnsColumns() && !c.After.namesAvroSchema() {
		refuse("columns", "the columns "+Sample(columnNames(shown.Columns))).
			DependsOn(problem.Path{"parameters"}, problem.Path{"serde_parameters"})
	}
	if len(shown.PartitionKeys) > 0 && c.Before.PartitionKeys == nil {
		refuse("partition_keys", "the partition keys "+Sample(columnNames(shown.PartitionKeys)))
	}
	if shown.Bucketing != nil && c.Before.Bucketing == nil {
		refuse("bucketing", "buckets by "+Sample(shown.Bucketing.Columns))
	}
	if shown.Skew != nil && c.Before.Skew == nil {
		refuse("skew", "skewed values of "+Sample(shown.Skew.Columns))
	}

	// A serde is given the table's parameters too, so a setting may move from one map to the other.
	isMoved := func(to map[string]string, key, value string) bool { return hasEntry(to, key) && to[key] == value }
	settings, parameters, plain := old.serdeSettings(), old.DeclarableParameters(), old.plainParameters()
	maps.DeleteFunc(settings, func(key, value string) bool {
		return hasEntry(c.Before.SerdeParameters, key) || hasEntry(c.After.SerdeParameters, key) || isMoved(c.After.Parameters, key, value)
	})
	maps.DeleteFunc(parameters, func(key, value string) bool {
		return c.owns(key) || hasEntry(plain, key) || isMoved(c.After.SerdeParameters, key, value)
	})
	if len(settings) > 0 {
		refuse("serde_parameters", "the serde parameters "+Sample(sortedKeys(settings))).DependsOn(problem.Path{"parameters"})
	}
	if len(parameters) > 0 {
		refuse("parameters", "the parameters "+Sample(sortedKeys(parameters))).DependsOn(problem.Path{"serde_parameters"})
	}
}

// hasEntry reports whether a map has a stored key, which Terraform may spell in its composed form.
func hasEntry(entries map[string]string, key string) bool {
	_, has := entries[key]
	_, hasComposed := entries[composed(key)]
	return has || hasComposed
}

func (t Table) namesAvroSchema() bool {
	return slices.ContainsFunc([]string{engines.AvroSchemaKey, engines.AvroSchemaURLKey}, func(key string) bool {
		return t.Parameters[key] != "" || t.SerdeParameters[key] != ""
	})
}

// serdeSettings returns the serde parameters without those that engines write and that change nothing.
func (t StoredTable) serdeSettings() map[string]string {
	settings := map[string]string{}
	for key, value := range t.SerdeParameters {
		switch {
		case key == "serialization.format" && (value == "1" || t.SerdeParameters["field.delim"] != ""):
		case key == "line.delim" && value == "\n":
		case key == PathParameter && (t.hasSparkSource() || SameLocation(value, t.Location)):
		default:
			settings[key] = value
		}
	}
	return settings
}

// readingPrefixes begin the table parameters by which a known serde, an input format or an engine finds and decodes rows.
var readingPrefixes = []string{
	"skip.", "serialization.", "textinputformat.", "timestamp.formats", "avro.", "json.", "hoodie.", "storage_handler", SparkProviderParameter,
	"orc.force.positional.evolution", "orc.column.index.access", "parquet.column.index.access",
	"projection.", "storage.location.template", "trino.partition_projection.", "partition_projection_",
}

// mayReadBy reports whether a table parameter may decide how the table's files are read. A serde that is not known
// may go by any but those in which Trino notes its version and its query.
func (t Table) mayReadBy(key string) bool {
	if key == "bucketing_version" {
		return t.Bucketing != nil
	}
	return strings.HasSuffix(key, ".delim") || slices.Contains(csvCharacters, key) || isColumnSetting(key) ||
		slices.ContainsFunc(readingPrefixes, func(prefix string) bool { return strings.HasPrefix(key, prefix) }) ||
		t.Storage.Encoding() == engines.UnknownEncoding && !strings.HasPrefix(key, "trino_") && !strings.HasPrefix(key, "presto_")
}
