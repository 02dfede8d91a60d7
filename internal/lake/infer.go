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
	"terraform-provider-metastore/internal/engines"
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

// Infer samples the files at a location and merges their columns. Its problems point at "location".
// They are errors if the location cannot be read or holds no data, and otherwise say where the table falls short.
func (c Checker) Infer(ctx context.Context, location string) (Inferred, problem.List) {
	var ps problem.List
	var keys []inferredKey
	found, err := explore(ctx, c.Files, location, func(level []*folder) (key, bool) {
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
	var archived []string
	tableFormat := ""
	if err == nil {
		samples, archived, err = takeSamples(ctx, c.Files, found.leaves, false)
	}
	if err == nil {
		tableFormat, err = tableFormatOf(ctx, c.Files, found.root)
	}
	if err != nil {
		checks.FilesUnreadable.Errorf(&ps, atLocation, unreadable, "The provider failed in %v.", err)
		return Inferred{}, ps
	}
	if tableFormat != "" {
		ps = notAPlainTable(location, tableFormat).AsWarnings()
	}
	if len(samples) == 0 && len(archived) > 0 {
		checks.NoFiles.Errorf(&ps, atLocation, "Only archived files",
			"Every sampled file in %s is in an archive class of S3, such as %.300q. Restore some, or declare the columns yourself.", location, archived[0])
		return Inferred{}, ps
	}
	if len(samples) == 0 {
		checks.NoFiles.Errorf(&ps, atLocation, "No files",
			"No data file was found in %s or in directories named key=value beneath it.%s", location, holdings(found.leaves))
		return Inferred{}, append(ps, checkDoubledSlashes(found.root)...)
	}

	inferred := Inferred{Format: string(commonFormat(samples))}
	for _, k := range keys {
		inferred.PartitionKeys = append(inferred.PartitionKeys, catalog.Column{Name: k.name, Type: string(k.declared.Kind)})
		ps = append(ps, k.warnings()...)
	}
	for _, s := range samples {
		inferred.Sampled = append(inferred.Sampled, s.location)
	}
	ps = slices.Concat(ps, warnOfArchived(archived), inferred.takeColumns(ctx, c, samples))
	return inferred, ps
}

func tableFormatOf(ctx context.Context, files storage.Reader, root *folder) (string, error) {
	if slices.Equal(root.visibleFolders(), []string{"data", "metadata"}) {
		return "Iceberg", nil
	}
	return loggedFormat(ctx, files, root)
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
func (i *Inferred) takeColumns(ctx context.Context, c Checker, samples []*sample) problem.List {
	var ps problem.List
	format := fileschema.Format(i.Format)
	if format == "" {
		checks.ColumnsNotInferred.Warnf(&ps, atLocation, "Columns not inferred",
			"No sampled file says what its columns are, so format and columns are empty (%s: %v).",
			samples[0].location, cmp.Or(samples[0].fault, errors.New("it has none")))
		return ps
	}
	ps = c.checkFormat(format, samples)
	samples = slices.DeleteFunc(samples, func(s *sample) bool { return s.fault != nil || s.schema.Format != format || len(s.schema.Columns) == 0 })
	schemas := schemasOf(samples)
	merged := fileschema.Merge(schemas...)
	if slices.ContainsFunc(schemas, fileschema.Schema.NeedsAvroSchema) { // Hive then goes by that schema alone.
		merged = mergeAvro(schemas, &ps)
		i.Parameters = map[string]string{engines.AvroSchemaKey: merged.AvroJSON}
	}
	if merged.HasUnnamed() {
		checks.ColumnsUnnamed.Warnf(&ps, atLocation, "Columns without names",
			"The files call columns _col0, _col1 and so on, by their position. Give the columns any names, but keep their order.")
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
			"A table cannot have the name or the type of %s.", Examples(omitted, len(omitted)))
	}
	if declaration, err := c.declarationOf(ctx, i.Table("")); err == nil {
		ps = append(ps, c.checkColumns(declaration, samples)...)
	}
	for n := range ps {
		ps[n].Path = atLocation
	}
	return ps.AsWarnings()
}

// mergeAvro returns the schema that reads the most of the files, and warns of what it leaves out.
func mergeAvro(schemas []fileschema.Schema, ps *problem.List) fileschema.Schema {
	merged, err := fileschema.MergeAvro(schemas...)
	if err != nil { // Together they are past a limit.
		merged = schemas[len(schemas)-1]
	}
	var unread []string
	for _, schema := range schemas {
		unread = append(unread, merged.Unread(schema)...)
	}
	if unread = slices.Compact(slices.Sorted(slices.Values(unread))); len(unread) > 0 {
		checks.ColumnsLeftOut.Warnf(ps, atLocation, "Columns left out",
			"No single Avro schema was found that reads all the sampled files. The schema that is returned lacks %s.", Examples(unread, len(unread)))
	}
	return merged
}

func isDeclarable(column catalog.Column) bool {
	table := catalog.Table{Columns: []catalog.Column{column}}
	return !slices.ContainsFunc(table.Validate(), func(p problem.Problem) bool {
		return !p.Warning && len(p.Path) > 1 && p.Path[0] == "columns"
	})
}
