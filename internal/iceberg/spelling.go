package iceberg

// This file lets a reader and a writer of SQL use the grammar of types, terms and paths.
// The functions that return no error leave text that cannot be read as it is.

// CanonicalType returns the one spelling that all those of a type share. With zoneless, the plain word
// timestamp is Spark's timestamp_ntz, as it is to Hive and Trino.
func CanonicalType(text string, zoneless bool) (string, error) {
	t, err := scanAll(text, func(s *scanner) dataType {
		s.zoneless = zoneless
		return s.dataType(0)
	})
	if err != nil {
		return "", err
	}
	return t.String(), nil
}

// CanonicalPartitionTerm returns the one spelling of an item of partition_by.
func CanonicalPartitionTerm(text string) (string, error) {
	t, err := parsePartitionTerm(text)
	return t.String(), err
}

// CanonicalSortTerm returns the one spelling of an item of sort_by.
func CanonicalSortTerm(text string) (string, error) {
	t, err := parseSortTerm(text)
	return t.String(), err
}

// A Quoting says how to write the names and the comments within a type or a term.
type Quoting struct {
	Name, Comment func(string) string
}

// declaredQuoting is that of the canonical spellings.
var declaredQuoting = Quoting{Name: QuoteName, Comment: func(text string) string { return "'" + textEscapes.Replace(text) + "'" }}

// Type spells a type with this quoting.
func (q Quoting) Type(text string) string {
	t, err := parseType(text)
	if err != nil {
		return text
	}
	return t.spelling(q)
}

// Term spells an item of partition_by, or a path, with this quoting.
func (q Quoting) Term(text string) string {
	t, err := parsePartitionTerm(text)
	if err != nil {
		return text
	}
	return t.expression(q)
}

// SortTerm spells an item of sort_by with this quoting, and always with its direction and the place of nulls.
func (q Quoting) SortTerm(text string) string {
	t, err := parseSortTerm(text)
	if err != nil {
		return text
	}
	direction, nulls := " ASC", " NULLS FIRST"
	if t.descending {
		direction = " DESC"
	}
	if t.nullsLast {
		nulls = " NULLS LAST"
	}
	return t.expression(q) + direction + nulls
}

// ColumnOf returns the name of the column at which a term or a path begins.
func ColumnOf(text string) string {
	t, err := parseSortTerm(text)
	if err != nil {
		return text
	}
	return t.source[0]
}

// WithColumn returns a term or a path that begins at the column of another name.
func WithColumn(text, name string) string {
	t, err := parseSortTerm(text)
	if err != nil {
		return text
	}
	t.source[0] = name
	return t.String()
}
