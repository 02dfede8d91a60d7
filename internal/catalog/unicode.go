package catalog

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"terraform-provider-metastore/internal/checks"
	"terraform-provider-metastore/internal/hivetype"
	"terraform-provider-metastore/internal/problem"
)

// Terraform turns every string into Unicode's composed form, NFC, while a server keeps the bytes
// that it was given, and files are found by them. So comparisons go by NFC, and what is written
// back keeps the stored bytes.

func composed(text string) string { return norm.NFC.String(text) }

// SameText reports whether Terraform takes two texts for one.
func SameText(a, b string) bool {
	return a == b || composed(a) == composed(b)
}

// MayHaveOtherForms reports whether a server could hold this text in other bytes.
func MayHaveOtherForms(text string) bool {
	return strings.ContainsFunc(text, func(r rune) bool { return r > unicode.MaxASCII })
}

// storedForms maps the composed form of each text to the text. Of several, the composed one wins, or else the first.
func storedForms(texts []string) map[string]string {
	forms := make(map[string]string, len(texts))
	for _, text := range texts {
		if key := composed(text); forms[key] == "" || key == text {
			forms[key] = text
		}
	}
	return forms
}

// ComposedKeys returns a map as Terraform can hold it, which is with one entry for keys that differ only in form.
func ComposedKeys[V any](entries map[string]V) map[string]V {
	result := make(map[string]V, len(entries))
	for key, stored := range storedForms(sortedKeys(entries)) {
		result[key] = entries[stored]
	}
	return result
}

// parametersSpelledAs gives declared keys and values the bytes in which they are stored.
func parametersSpelledAs(declared, stored map[string]string) map[string]string {
	forms := storedForms(sortedKeys(stored))
	spelled := make(map[string]string, len(declared))
	for key, value := range declared {
		key = cmp.Or(forms[key], key)
		if SameText(value, stored[key]) {
			value = stored[key]
		}
		spelled[key] = value
	}
	return spelled
}

// PartitionSpellings maps each of the names to the bytes in which the server has it, or will.
func (t StoredTable) PartitionSpellings(names, stored []string) map[string]string {
	forms, spellings := storedForms(stored), map[string]string{}
	for _, name := range names {
		if parsed, err := ParsePartitionName(name); err == nil && MayHaveOtherForms(name) {
			spellings[name] = cmp.Or(forms[name], t.PartitionName(parsed.Values))
		}
	}
	return spellings
}

// spelledAs gives the columns of a declared table, and what refers to them, the bytes that they have in shown.
func (t Table) spelledAs(shown Table) Table {
	all, stored := slices.Concat(shown.Columns, shown.PartitionKeys), map[string]Column{}
	for _, column := range all {
		if MayHaveOtherForms(column.Name + column.Type + column.Comment) {
			stored[composed(strings.ToLower(column.Name))] = column
		}
	}
	name := func(declared string) string {
		if old := stored[strings.ToLower(declared)].Name; old != composed(old) {
			return old
		}
		return declared
	}
	column := func(c Column) Column {
		old := stored[strings.ToLower(c.Name)]
		if SameText(c.Comment, old.Comment) {
			c.Comment = old.Comment
		}
		c.Comment = c.CommentToWrite(all)
		if old.Type != composed(old.Type) && hivetype.Same(c.Type, old.Type) {
			c.Type = old.Type
		}
		c.Name = name(c.Name)
		return c
	}
	t.Columns, t.PartitionKeys = mapped(t.Columns, column), mapped(t.PartitionKeys, column)
	if b := t.Bucketing; b != nil {
		sortBy := mapped(b.SortBy, func(sort SortColumn) SortColumn { return SortColumn{name(sort.Column), sort.Descending} })
		t.Bucketing = &Bucketing{Count: b.Count, Columns: mapped(b.Columns, name), SortBy: sortBy}
	}
	if s := t.Skew; s != nil {
		forms := storedForms(slices.Concat(cmp.Or(shown.Skew, s).Values...))
		values := mapped(s.Values, func(row []string) []string {
			return mapped(row, func(value string) string { return cmp.Or(forms[value], value) })
		})
		t.Skew = &Skew{Columns: mapped(s.Columns, name), Values: values, StoredAsDirectories: s.StoredAsDirectories}
	}
	return t
}

// mapped keeps a nil slice nil.
func mapped[T any](items []T, convert func(T) T) []T {
	items = slices.Clone(items)
	for i, item := range items {
		items[i] = convert(item)
	}
	return items
}

// CheckNamesItsDirectory refuses to replace a stored table with one whose location only looks like its own.
func (t StoredTable) CheckNamesItsDirectory(declared string) (ps problem.List) {
	if old := t.AsDeclared().Location; old != composed(old) && SameLocation(declared, old) {
		checks.LeftBehind.Errorf(&ps, problem.Path{"location"}, "The replacement would leave its files behind",
			"The files of %s are at %+q. Terraform can spell that location only in Unicode's composed form, which names another directory. "+
				"Create the new table with an engine, and import it.", t.ID(), old)
	}
	return ps
}
