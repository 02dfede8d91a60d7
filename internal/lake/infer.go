package lake

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"strings"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/checks"
	"terraform-provider-metastore/internal/fileschema"
	"terraform-provider-metastore/internal/problem"
	"terraform-provider-metastore/internal/storage"
)

// Inferred is a table for the files at a location.
type Inferred struct {
	// Format and Columns are empty unless the files are Parquet, ORC or Avro.
	Format        string
	Columns       []catalog.Column
	PartitionKeys []catalog.Column
	// Parameters has avro.schema.literal, if the files cannot be read without it.
	Parameters map[string]string
	// Sampled lists the files that were read.
	Sampled []string
}

// Table returns the inferred table, without a name.
func (i Inferred) Table(location string) catalog.Table {
	classes, _ := catalog.StorageOf(i.Format)
	return catalog.Table{Location: location, Storage: classes, Columns: i.Columns, PartitionKeys: i.PartitionKeys, Parameters: i.Parameters}
}

// commitLogs are the directories by which a table format shows itself.
var commitLogs = map[string]string{"_delta_log": "Delta", ".hoodie": "Hudi"}

// Infer samples the files at a location and merges their columns. Its problems point at "location".
// They are errors if the location cannot be read or holds no data, and otherwise say where the table falls short.
func Infer(ctx context.Context, files storage.Reader, location string) (Inferred, problem.List) {
	var ps problem.List
	var keys []inferredKey
	tableFormat := ""
	found, err := explore(ctx, files, location, func(level []*folder) (key, bool) {
		tableFormat = cmp.Or(tableFormat, tableFormatOf(level[0]))
		keys = keys[:len(level[0].keys)] // A wider sample starts again at the top.
		name, deeper := commonKey(level)
		if !deeper {
			return key{}, false
		}
		next := inferKey(name, level)
		keys = append(keys, next)
		return next.key, true
	})
	var samples []*sample
	if err == nil {
		samples, err = takeSamples(ctx, files, found.leaves, false)
	}
	if err != nil {
		checks.FilesUnreadable.Errorf(&ps, atLocation, unreadable, "The provider failed in %v.", err)
		return Inferred{}, ps
	}
	if tableFormat != "" {
		checks.NotAPlainTable.Warnf(&ps, atLocation, "Not a plain table",
			"%s holds a table in %s. Its directories also keep files that are no longer part of it, "+
				"so a plain table over them returns wrong rows.", location, tableFormat)
	}
	if len(samples) == 0 {
		checks.NoFiles.Errorf(&ps, atLocation, "No files",
			"No data file was found in %s or in directories named key=value beneath it.%s", location, holdings(found.leaves))
		return Inferred{}, ps
	}

	inferred := Inferred{Format: string(commonFormat(samples))}
	for _, k := range keys {
		inferred.PartitionKeys = append(inferred.PartitionKeys, catalog.Column{Name: k.name, Type: string(k.declared.Kind)})
		if len(k.strays) > 0 {
			checks.InferredStrays.Warnf(&ps, atLocation, "Directories left out",
				"Nearly all values of %s are of type %s, so these are not taken for partitions: %s. "+
					`If they are, declare the key with type = "string".`, k.name, k.declared.Kind, Examples(k.strays, len(k.strays)))
		}
	}
	for _, s := range samples {
		inferred.Sampled = append(inferred.Sampled, s.location)
	}
	return inferred, append(ps, inferred.takeColumns(ctx, samples)...)
}

func tableFormatOf(f *folder) string {
	for _, name := range f.folders {
		if commitLogs[name] != "" {
			return commitLogs[name]
		}
	}
	if len(f.keys) == 0 && slices.Equal(f.visibleFolders(), []string{"data", "metadata"}) {
		return "Iceberg"
	}
	return ""
}

func holdings(folders []*folder) string {
	for _, f := range folders {
		if names := f.visibleFolders(); len(names) > 0 {
			return " " + f.location + " holds " + Examples(names, len(names)) + "."
		}
	}
	return ""
}

// mostFrequent returns the least of the values that have the highest count.
func mostFrequent[T cmp.Ordered](counts map[T]int) (best T) {
	for _, value := range slices.Sorted(maps.Keys(counts)) {
		if counts[value] > counts[best] {
			best = value
		}
	}
	return best
}

// commonKey returns the key that most directories of the next level have, unless more of this level hold files.
func commonKey(level []*folder) (string, bool) {
	counts, branches, leaves := map[string]int{}, 0, 0
	for _, f := range level {
		isBranch := false
		for _, name := range f.folders {
			keyName, value, isPair := splitDirectory(name)
			keyName = strings.ToLower(keyName)
			if isPair && value != "" && !strings.HasPrefix(keyName, "_tmp.") && !slices.Contains(f.keys, keyName) {
				counts[keyName]++
				isBranch = true
			}
		}
		if isBranch {
			branches++
		} else if len(f.files) > 0 {
			leaves++
		}
	}
	return mostFrequent(counts), branches > 0 && branches >= leaves && len(level[0].keys) < maxKeys
}

func commonFormat(samples []*sample) fileschema.Format {
	counts := map[fileschema.Format]int{}
	for _, s := range samples {
		if s.fault == nil && len(s.schema.Columns) > 0 {
			counts[s.schema.Format]++
		}
	}
	return mostFrequent(counts)
}

// takeColumns fills in the columns, and returns as warnings what a check of the table would find.
func (i *Inferred) takeColumns(ctx context.Context, samples []*sample) problem.List {
	var ps problem.List
	format := fileschema.Format(i.Format)
	if format == "" {
		checks.ColumnsNotInferred.Warnf(&ps, atLocation, "Columns not inferred",
			"No sampled file says what its columns are, so format and columns are empty (%s: %v).",
			samples[0].location, cmp.Or(samples[0].fault, errors.New("it has none")))
		return ps
	}
	ps = checkFormat(format, samples)
	samples = slices.DeleteFunc(samples, func(s *sample) bool { return s.fault != nil || s.schema.Format != format || len(s.schema.Columns) == 0 })
	merged := merge(samples)
	if merged.NeedsAvroSchema() { // Hive then goes by that schema alone.
		merged = samples[len(samples)-1].schema
		i.Parameters = map[string]string{avroLiteral: merged.AvroJSON}
	}
	if merged.Positional() {
		checks.ColumnsUnnamed.Warnf(&ps, atLocation, "Columns without names",
			"The files call their columns _col0, _col1 and so on. Give them any names, in this order.")
	}

	var omitted []string
	for _, field := range merged.Columns {
		declared, spellable := field.Type.Hive()
		column := catalog.Column{Name: strings.ToLower(field.Name), Type: declared.String()}
		isNamed := func(other catalog.Column) bool { return other.Name == column.Name }
		switch {
		case slices.ContainsFunc(i.PartitionKeys, isNamed):
		case spellable && isDeclarable(column):
			i.Columns = append(i.Columns, column)
		default:
			omitted = append(omitted, field.Name)
		}
	}
	if omitted != nil {
		checks.ColumnsLeftOut.Warnf(&ps, atLocation, "Columns left out",
			"A metastore cannot hold the name or the type of %s.", Examples(omitted, len(omitted)))
	}
	if declaration, err := declarationOf(ctx, nil, i.Table("")); err == nil {
		ps = append(ps, checkColumns(declaration, samples)...)
	}
	for n := range ps {
		ps[n].Path = atLocation
	}
	return ps.AsWarnings()
}

func isDeclarable(column catalog.Column) bool {
	table := catalog.Table{Columns: []catalog.Column{column}}
	return !slices.ContainsFunc(table.Validate(), func(p problem.Problem) bool {
		return !p.Warning && len(p.Path) > 1 && p.Path[0] == "columns"
	})
}
