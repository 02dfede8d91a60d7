package lake

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"

	"terraform-provider-metastore/internal/avroschema"
	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/checks"
	"terraform-provider-metastore/internal/engines"
	"terraform-provider-metastore/internal/fileschema"
	"terraform-provider-metastore/internal/hivetype"
	"terraform-provider-metastore/internal/problem"
	"terraform-provider-metastore/internal/remedy"
	"terraform-provider-metastore/internal/storage"
)

const (
	// maxColumnProblems keeps a wrong location from being reported at each of a thousand columns.
	maxColumnProblems = 20
)

func (c Checker) declarationOf(ctx context.Context, table catalog.Table) (fileschema.Declaration, error) {
	d := fileschema.Declaration{Engines: c.Engines}
	for _, column := range table.Columns {
		declared, _ := hivetype.Parse(column.Type) // A malformed type has no kind, and is not checked.
		d.Columns = append(d.Columns, hivetype.Field{Name: column.Name, Type: declared})
	}
	if table.Storage.Format() != string(fileschema.Avro) {
		return d, nil
	}
	text := avroSetting(table, engines.AvroSchemaKey)
	if url := avroSetting(table, engines.AvroSchemaURLKey); text == "" && url != "" {
		content, err := storage.ReadFile(ctx, c.Files, url, avroschema.MaxBytes)
		text = string(content)
		if err != nil {
			return d, err
		}
	}
	if text == "" {
		return d, nil
	}
	schema, err := fileschema.ParseAvro(text)
	d.AvroSchema = &schema
	return d, err
}

// A columnFinding is the worst that any file has for one column, and how many files have one as bad.
type columnFinding struct {
	fileschema.Finding
	file  string
	files int
}

func (c Checker) checkColumns(d fileschema.Declaration, samples []*sample) problem.List {
	worst, beyondAll := map[int]*columnFinding{}, map[int]bool{}
	for _, s := range slices.Backward(samples) { // The newest file makes the best example.
		for _, finding := range d.Check(s.schema) {
			beyondAll[finding.Column] = beyondAll[finding.Column] || !finding.Partial
			if known := worst[finding.Column]; known == nil || finding.Verdict > known.Verdict {
				worst[finding.Column] = &columnFinding{finding, s.location, 1}
			} else if finding.Verdict == known.Verdict && s.location != known.file {
				known.files++
			}
		}
	}

	findings := slices.SortedFunc(maps.Values(worst), func(a, b *columnFinding) int {
		return cmp.Or(cmp.Compare(b.Verdict, a.Verdict), cmp.Compare(a.Column, b.Column))
	})
	merged := fileschema.Merge(schemasOf(samples)...)
	var ps problem.List
	for _, f := range findings[:min(len(findings), maxColumnProblems)] {
		at, summary := problem.Path{"columns"}, "Columns do not match the files"
		if f.Column != fileschema.WholeFile {
			at, summary = at.To(f.Column, "type"), "Column does not match the files"
		}
		if f.Fix == "" && f.Remedy == nil {
			f.Fix, f.Remedy = typeAdvice(d, f.Column, merged, samples)
		}
		spread := ""
		if len(samples) > 1 {
			spread = fmt.Sprintf(" The finding holds for %d of the %d files sampled.", f.files, len(samples))
		}
		detail := strings.TrimSpace(fmt.Sprintf("%s %s in %s.%s %s", f.file, f.Cause, f.Engines, spread, f.Fix))
		allowed := c.AllowUnsafe && !beyondAll[f.Column]
		checks.FileColumns.Errorf(&ps, at, summary, "%s", detail).Advise(f.Remedy).Warning = allowed || !f.Verdict.IsError()
	}
	if more := len(findings) - maxColumnProblems; more > 0 {
		checks.FileColumns.Warnf(&ps, problem.Path{"columns"}, "Columns do not match the files",
			"%d more columns have findings of this kind.", more)
	}
	if worst[fileschema.WholeFile] == nil && d.AvroSchema == nil {
		ps = append(ps, c.checkNearMisses(d.Columns, samples)...)
	}
	return ps
}

func schemasOf(samples []*sample) []fileschema.Schema {
	schemas := make([]fileschema.Schema, len(samples))
	for i, s := range samples {
		schemas[i] = s.schema
	}
	return schemas
}

// typeAdvice names the type to write, after trying it on every sampled file, or else says why there is none.
func typeAdvice(d fileschema.Declaration, column int, merged fileschema.Schema, samples []*sample) (fix string, _ problem.Remedy) {
	i := slices.IndexFunc(merged.Columns, func(f fileschema.Field) bool { return strings.EqualFold(f.Name, d.Columns[column].Name) })
	if i < 0 { // It was matched by position.
		i = slices.IndexFunc(merged.Columns, func(f fileschema.Field) bool { return f.Name == fmt.Sprint("_col", column) })
	}
	const disagree = "No single type reads all the sampled files in every engine. Write the files that differ again."
	if i < 0 {
		return disagree, nil
	}
	advised, spellable := merged.Columns[i].Type.Hive()
	if !spellable {
		return "Hive has no type for this column. Leave the column out.", nil
	}
	if hivetype.Same(advised.String(), d.Columns[column].Type.String()) {
		return "No other type reads this column better. Write such files again with another type for the column, or leave the column out.", nil
	}
	d.Columns = slices.Clone(d.Columns)
	d.Columns[column].Type = advised
	for _, s := range samples {
		if slices.ContainsFunc(d.Check(s.schema), func(f fileschema.Finding) bool { return f.Column == column && f.Verdict.IsError() }) {
			return disagree, nil
		}
	}
	return "", remedy.UseType{Type: advised.String()}
}

// checkNearMisses finds a column that no file has, such as user_id where the files have userId.
func (c Checker) checkNearMisses(declared []hivetype.Field, samples []*sample) problem.List {
	merged := fileschema.Merge(slices.DeleteFunc(schemasOf(samples), fileschema.Schema.Positional)...)
	byName := c.Engines.Set()
	if merged.Format == fileschema.ORC {
		byName &^= fileschema.TrinoReaders
	}
	letters := func(name string) string {
		return strings.Map(func(r rune) rune {
			if unicode.IsLetter(r) || unicode.IsDigit(r) {
				return unicode.ToLower(r)
			}
			return -1
		}, name)
	}
	isDeclared, inFiles, undeclared := map[string]bool{}, map[string]bool{}, map[string]string{}
	for _, column := range declared {
		isDeclared[strings.ToLower(column.Name)] = true
	}
	for _, column := range merged.Columns {
		inFiles[strings.ToLower(column.Name)] = true
		if !isDeclared[strings.ToLower(column.Name)] {
			undeclared[letters(column.Name)] = column.Name
		}
	}
	var ps problem.List
	for i, column := range declared {
		near, found := undeclared[letters(column.Name)]
		if found && byName != engines.None && !inFiles[strings.ToLower(column.Name)] && len(ps) < maxColumnProblems {
			checks.FileColumnMissing.Errorf(&ps, problem.Path{"columns", i, "name"}, "Column is not in the files",
				"No sampled file has %.200q, so it reads as NULL in %s. The files have %.200q. If you mean that column, write its name.",
				column.Name, byName, near).Warning = c.AllowUnsafe
		}
	}
	return ps
}

// ReadsAlike reports whether two declarations make the same of any file.
func ReadsAlike(a, b catalog.Table) bool {
	return a.Storage == b.Storage && slices.EqualFunc(a.Columns, b.Columns, catalog.Column.SameShape) &&
		avroSetting(a, engines.AvroSchemaKey) == avroSetting(b, engines.AvroSchemaKey) && avroSetting(a, engines.AvroSchemaURLKey) == avroSetting(b, engines.AvroSchemaURLKey) &&
		a.Projection().SameDirectories(b.Projection())
}

func avroSetting(table catalog.Table, name string) string {
	if value := cmp.Or(table.Parameters[name], table.SerdeParameters[name]); value != "none" {
		return value
	}
	return ""
}
