package iceberg

import (
	"maps"
	"slices"
	"strings"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/checks"
	"terraform-provider-metastore/internal/problem"
	"terraform-provider-metastore/internal/remedy"
	"terraform-provider-metastore/internal/textcheck"
)

// A declaration is a Table's texts, parsed. Its fields have no ids yet.
type declaration struct {
	root                dataType
	partitionBy, sortBy []term
	identifiers         []path
}

// Validate checks a declared table against Iceberg's specification, and against what every metastore needs.
// A finding that rests on another attribute names it in Needs.
func (t Table) Validate() problem.List {
	ps := t.CheckEntry(catalog.Server{})
	_, more := t.parse(dataType{})
	return append(ps, more...)
}

// CheckEntry checks what a metastore must hold of the table. Engines write its columns' comments
// and its properties there at each commit, so one that does not fit would fail them all.
func (t Table) CheckEntry(server catalog.Server) problem.List {
	entry := catalog.IcebergEntry{Database: t.Database, Name: t.Name, Location: t.Location, Owner: t.Owner, Comment: t.Comment, Properties: t.Properties}
	entry.Columns = t.EntryColumns()
	ps := entry.Validate(server)
	if t.Location != "" && catalog.LocationScheme(t.Location) == "" && !ps.HasError() {
		checks.LocationForm.Errorf(&ps, problem.Path{"location"}, "Invalid location",
			"Iceberg records whole paths, so %.200q needs a scheme: write s3://bucket/path, hdfs://service/path or file:///path.", t.Location)
	}
	return ps
}

// parse takes the stored columns, if they are at hand, for a table that keeps them.
func (t Table) parse(stored dataType) (declaration, problem.List) {
	var ps problem.List
	if t.FormatVersion < 0 || t.FormatVersion > MaxFormatVersion {
		checks.IcebergFormatVersion.Errorf(&ps, problem.Path{"format_version"}, "Unknown format version",
			"The format version must be from 1 to %d, and cannot be %d.", MaxFormatVersion, t.FormatVersion)
	}
	checkProperties(&ps, t.Properties)
	checkRenames(&ps, t.RenamedColumns)

	r := references{problems: &ps, root: stored, complete: stored.name == structType}
	if !t.KeepsColumns {
		var columnProblems problem.List
		r.root, columnProblems = t.parseColumns()
		r.complete = !ps.Add(columnProblems)
	}
	d := declaration{
		root:        r.root,
		partitionBy: r.terms("partition_by", t.PartitionBy, parsePartitionTerm),
		sortBy:      r.terms("sort_by", t.SortBy, parseSortTerm),
		identifiers: r.identifiers(t.IdentifierColumns),
	}
	return d, ps
}

// format3Types came with that version.
var format3Types = []string{"timestamp_ns", "timestamptz_ns", "variant", "unknown", "geometry", "geography"}

func (t Table) parseColumns() (root dataType, ps problem.List) {
	root.name = structType
	if len(t.Columns) == 0 || len(t.Columns) > catalog.MaxColumns {
		checks.ColumnCount.Errorf(&ps, problem.Path{"columns"}, "Invalid number of columns",
			"A table has 1 to %d columns, and this table has %d.", catalog.MaxColumns, len(t.Columns))
		return root, ps
	}
	seen := map[string]bool{}
	for i, column := range t.Columns {
		at := problem.Path{"columns", i}
		switch name := column.Name; {
		case name == "" || textcheck.IsPadded(name) || textcheck.HasControl(name):
			checks.ColumnName.Errorf(&ps, at.To("name"), "Invalid column name",
				"The name %.200q is empty, has a space at one end or holds a control character.", name)
		case strings.HasPrefix(name, "`") && strings.HasSuffix(name, "`"):
			checks.ColumnName.Errorf(&ps, at.To("name"), "Invalid column name",
				"The name %.200s is in back-quotes.", name).Advise(remedy.BareName)
		}
		parsed, err := parseType(column.Type)
		if err != nil {
			checks.ColumnType.Errorf(&ps, at.To("type"), "Invalid column type", "The type of %.200q cannot be read: %v.", column.Name, err)
			parsed = dataType{}
		}
		f := field{name: column.Name, required: column.Required, comment: column.Comment, dataType: parsed}
		for l := range (dataType{fields: []field{f}}).walk() {
			t.checkField(&ps, at, l, seen)
		}
		root.fields = append(root.fields, f)
	}
	return root, ps
}

func (t Table) checkField(ps *problem.List, column problem.Path, l nesting, seen map[string]bool) {
	f, at, nameAt := l.last(), column.To("type"), column.To("type")
	if len(l) == 1 {
		nameAt = column.To("name")
	}
	key := strings.ToLower(l.path().dotted())
	switch {
	case seen[key]:
		checks.DuplicateColumn.Errorf(ps, nameAt, "Duplicate column",
			"%.200s is listed twice. Letter case does not tell columns apart.", l.path())
	case len(l) > 1 && strings.ContainsFunc(f.name, func(r rune) bool { return !isWordCharacter(r) && !strings.ContainsRune(".$ ", r) }):
		checks.ColumnName.Errorf(ps, at, "Invalid field name",
			"Engines copy the type into the metastore at each commit, and Hive's types cannot hold the name %.200q. "+
				`Keep to letters, digits and "_".`, f.name)
	case slices.Contains(format3Types, f.dataType.family()) && t.FormatVersion > 0 && t.FormatVersion < 3:
		checks.IcebergFormatVersion.Errorf(ps, at, "Type needs format 3", "%.200s has the type %s.", l.path(), f.dataType).
			Advise(remedy.SetFormatVersion{Version: 3}).DependsOn(problem.Path{"format_version"})
	case f.dataType.name == "unknown" && f.required:
		checks.ColumnType.Errorf(ps, at, "Invalid column type",
			"%.200s has the type void, which is always null, so it cannot be required.", l.path())
	}
	seen[key] = true
}

func everyColumn(attribute string) problem.Path {
	return problem.Path{"columns", problem.Every{}, attribute}
}

// references checks the attributes that name columns.
type references struct {
	problems *problem.List
	root     dataType
	// complete is false if root lacks something that could not be read.
	complete bool
}

func (r references) errorf(check problem.Check, at problem.Path, summary, format string, args ...any) {
	check.Errorf(r.problems, at, summary, format, args...).DependsOn(everyColumn("required"))
}

// find returns a field that has one value in a row, or nil.
func (r references) find(at problem.Path, p path) nesting {
	if !r.complete {
		return nil
	}
	l := r.root.byPath(p)
	switch {
	case l == nil:
		r.errorf(checks.ColumnReference, at, "No such column", "%.200s is not among the columns. After a rename, use the new name.", p)
	case slices.ContainsFunc(l[:len(l)-1], func(f field) bool { return f.dataType.name != structType }):
		r.errorf(checks.ColumnReference, at, "Column within an array or a map",
			"%.200s has many values in a row. Choose a column, or a field of a struct.", p)
	default:
		return l
	}
	return nil
}

func (r references) terms(attribute string, texts []string, parse func(string) (term, error)) []term {
	var terms []term
	seen := map[string]bool{}
	for i, text := range texts {
		at := problem.Path{attribute, i}
		t, err := parse(text)
		if err != nil {
			checks.IcebergLayout.Errorf(r.problems, at, "Invalid "+attribute, "%.200q cannot be read: %v.", text, err)
			continue
		}
		key := t.transform + " " + t.source.key()
		name, _ := splitTransform(t.transform)
		if seen[key] {
			checks.IcebergLayout.Errorf(r.problems, at, "Invalid "+attribute, "%.200q is listed twice.", text)
		} else if l := r.find(at, t.source); l != nil && !slices.Contains(transformSources[name], l.last().dataType.family()) {
			r.errorf(checks.IcebergLayout, at, "Invalid "+attribute,
				"%.200s has the type %.200s, and %s takes only %s.", t.source, l.last().dataType, name,
				strings.Join(convert(transformSources[name], func(family string) string {
					return strings.TrimSuffix(dataType{name: family}.String(), "()")
				}), ", "))
		}
		seen[key], terms = true, append(terms, t)
	}
	return terms
}

func (r references) identifiers(texts []string) []path {
	const summary = "Invalid identifier column"
	var paths []path
	seen := map[string]bool{}
	for i, text := range texts {
		at := problem.Path{"identifier_columns", i}
		p, err := parsePath(text)
		if err != nil {
			checks.IcebergLayout.Errorf(r.problems, at, summary,
				"%.200q cannot be read: %v. Put an unusual name in back-quotes.", text, err)
			continue
		}
		switch l := r.find(at, p); {
		case seen[p.key()]:
			checks.IcebergLayout.Errorf(r.problems, at, summary, "%.200s is listed twice.", p)
		case l == nil:
		case l.last().dataType.isContainer() || slices.Contains([]string{"float", "double", "variant"}, l.last().dataType.name):
			r.errorf(checks.IcebergLayout, at, summary, "%.200s has the type %.200s, which cannot identify a row.", p, l.last().dataType)
		case l.isNullable():
			r.errorf(checks.IcebergLayout, at, summary, "%.200s could be null. It must be required, and so must each struct around it.", p)
		}
		seen[p.key()], paths = true, append(paths, p)
	}
	return paths
}

func checkRenames(ps *problem.List, renames map[string]string) {
	const summary = "Invalid rename"
	for _, old := range slices.Sorted(maps.Keys(renames)) {
		at := problem.Path{"renamed_columns", problem.MapKey(old)}
		from, fromErr := parsePath(old)
		to, toErr := parsePath(renames[old])
		switch {
		case fromErr != nil || toErr != nil:
			checks.IcebergRename.Errorf(ps, at, summary,
				`Map an old path to a new path, as in "who.name" = "who.label". Put an unusual name in back-quotes.`).DependsOn(at)
		case len(from) != len(to):
			checks.IcebergRename.Errorf(ps, at, summary,
				"%.200s and %.200s are not in one struct, and Iceberg cannot move a field into or out of a struct. Give both paths in full.", from, to)
		}
	}
}
