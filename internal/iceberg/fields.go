package iceberg

import (
	"fmt"
	"slices"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/lineage"
)

// This file lets a reader of SQL change and follow the fields within a column.

// FieldsOf returns a column and all that lies within it. One whose type cannot be read holds nothing.
func FieldsOf(column catalog.Column) (fields []lineage.Field) {
	t, err := parseType(column.Type)
	if err != nil {
		t = dataType{name: column.Type}
	}
	for l := range (dataType{fields: []field{{name: column.Name, dataType: t}}}).walk() {
		fields = append(fields, lineage.Field{Path: l.path(), Type: l.last().dataType.name})
	}
	return fields
}

// EditFields returns the type of a column after an edit of the fields among which a path within it ends.
// The edit is given that path in full: engines let the steps "element" and "value" be left out.
func EditFields(column catalog.Column, within []string, edit func(fields []Column, full []string) []Column) (string, error) {
	t, err := parseType(column.Type)
	if err == nil {
		t, err = t.edited(path{column.Name}, within, edit)
	}
	return t.String(), err
}

func (t dataType) edited(at, rest path, edit func([]Column, []string) []Column) (dataType, error) {
	next := slices.IndexFunc(t.fields, func(f field) bool { return folded(f.name) == folded(rest[0]) })
	switch {
	case !t.isContainer():
		return t, fmt.Errorf("%s is of the type %s, which has no fields", at, t)
	case next < 0 && t.name != structType:
		next = len(t.fields) - 1
	case len(rest) == 1:
		return t.withFields(at, edit(convert(t.fields, field.asColumn), append(at, rest[0])))
	case next < 0:
		return t, fmt.Errorf("%s has no field %q at this point", at, rest[0])
	default:
		rest = rest[1:]
	}
	var err error
	t.fields[next].dataType, err = t.fields[next].dataType.edited(append(at, t.fields[next].name), rest, edit)
	return t, err
}

func (f field) asColumn() Column {
	return Column{Name: f.name, Type: f.dataType.String(), Comment: f.comment, Required: f.required}
}

func (t dataType) withFields(at path, columns []Column) (dataType, error) {
	if t.name != structType && !slices.EqualFunc(t.fields, columns, func(f field, c Column) bool { return f.name == c.Name }) {
		return t, fmt.Errorf("%s is not a struct, so its parts cannot be added, dropped, moved or renamed", at)
	} else if len(columns) == 0 {
		return t, fmt.Errorf("%s would have no field left; drop all of it", at)
	}
	t.fields = make([]field, len(columns))
	for i, c := range columns {
		parsed, err := parseType(c.Type)
		if err != nil {
			return t, err
		}
		t.fields[i] = field{name: c.Name, dataType: parsed, comment: c.Comment, required: c.Required}
	}
	return t, nil
}

// WithField returns a term or a path in which the field at a path has another name.
func WithField(text string, at []string, name string) string {
	t, err := parseSortTerm(text)
	if err != nil || len(t.source) < len(at) || t.source[:len(at)].key() != path(at).key() {
		return text
	}
	t.source[len(at)-1] = name
	return t.String()
}

// matchByFates is [evolution.match] for a change that says what becomes of each field.
func (e *evolution) matchByFates(s site, old, now []field) map[int]int {
	declared, sources := positionsByName(now), map[int]int{}
	for from, f := range old {
		name, hasFate := e.fateOf(s, f)
		if !hasFate {
			name = folded(f.name)
		}
		if to, wanted := declared[name]; wanted {
			if _, taken := sources[to]; hasFate || !taken {
				sources[to] = from
			}
		}
	}
	return sources
}

// fateOf returns the new name of a field of the struct at s, or "" if a statement drops it.
func (e *evolution) fateOf(s site, f field) (name string, stated bool) {
	name, stated = e.fates[lineage.Key(append(s.old.path(), f.name)...)]
	return name, stated
}

// pendingFates returns those of the change, unless the table has met them. Names cannot show that: a swap leaves the same ones.
func (c Change) pendingFates(current Metadata, stored Table) map[string]string {
	l := c.After.Lineage
	if current.Properties[catalog.LineageParameter] == catalog.LineageValue(c.After.Key(), l.Mark) || !SameColumns(stored.Columns, c.Before.Columns) {
		return nil
	}
	return l.Fates
}
