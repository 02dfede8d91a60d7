package catalog

import (
	"fmt"
	"regexp"
	"strings"

	"terraform-provider-metastore/internal/checks"
	"terraform-provider-metastore/internal/hivetype"
	"terraform-provider-metastore/internal/problem"
	"terraform-provider-metastore/internal/remedy"
	"terraform-provider-metastore/internal/textcheck"
)

// Validate checks a declared table against what every server and engine needs.
func (t Table) Validate() problem.List {
	return t.validateFor(anyServer)
}

func (t Table) validateFor(server Server) problem.List {
	var ps problem.List
	limits := server.limits()
	columnLimits := &limits
	checkPath(&ps, t)
	if t.IsOnlySparks() {
		t = t.withoutSparksOwn()
		columnLimits = &widestLimits // Only Spark's copy has the columns.
	}
	kind := "table"
	if t.IsView() {
		kind = "view"
	}
	limits.checkObjectName(&ps, problem.Path{"database"}, "database", t.Database, limits.DatabaseName)
	limits.checkObjectName(&ps, problem.Path{"name"}, kind, t.Name, limits.TableName)
	if t.Dialect == TrinoDialect { // Its comment is a part of its definition.
		widestLimits.checkText(&ps, problem.Path{"comment"}, "A comment", t.Comment, widestLimits.TableComment)
	} else {
		limits.checkLines(&ps, problem.Path{"comment"}, "A comment", t.Comment, limits.TableComment)
	}
	limits.checkLine(&ps, problem.Path{"owner"}, "An owner", t.Owner, limits.TableOwner)
	limits.checkLocation(&ps, problem.Path{"location"}, t.Location, limits.Location)
	checkStorage(&ps, t.Storage, &limits)
	limits.checkParameters(&ps, problem.Path{"parameters"}, t.Parameters, limits.ParameterKey, limits.LongText)
	limits.checkParameters(&ps, problem.Path{"serde_parameters"}, t.SerdeParameters, limits.ParameterKey, limits.LongText)
	for _, key := range sortedKeys(t.Parameters) {
		if reason := ReservedParameter(key, t.Parameters[key]); reason != "" {
			checks.ReservedParameter.Errorf(&ps, problem.Path{"parameters", problem.MapKey(key)}, "Reserved parameter",
				"Remove %q: %s.", key, reason)
		}
	}

	if count := len(t.Columns) + len(t.PartitionKeys); count > MaxColumns {
		checks.SizeLimit.Errorf(&ps, nil, "Too many columns", "There are %d columns, and the limit is %d.", count, MaxColumns)
		return ps
	}
	if t.IsView() {
		return append(ps, t.checkDefinition(&limits)...)
	}
	columns := checkColumns(&ps, t.Columns, columnLimits, separatorsInTables)
	keys := checkPartitionKeys(&ps, t.PartitionKeys, columns, &limits)
	references := columnReferences{columns: columns, keys: keys, declared: t.Columns != nil}
	checkBucketing(&ps, t.Bucketing, references)
	checkSkew(&ps, t.Skew, references, &limits)
	checkFormatNeeds(&ps, t)
	checkSparkDefaults(&ps, t)
	return ps
}

func checkPath(ps *problem.List, t Table) {
	path, ok := t.SerdeParameters[PathParameter]
	if !ok || t.Location == "" || SameLocation(path, t.Location) || SameLocation(t.Location, path) {
		return
	}
	at := problem.Path{"serde_parameters", problem.MapKey(PathParameter)}
	const detail = "Spark would read %s and Hive %s. Leave path out: it follows the location."
	if Stored(t).hasSparkSource() { // A write sets its path to its location, so no waiver could keep another.
		checks.ReservedParameter.Errorf(ps, at, "Reserved parameter", detail, path, t.Location).DependsOn(at)
	} else {
		checks.PathParameter.Errorf(ps, at, "Path and location differ", detail, path, t.Location).DependsOn(at)
	}
}

// everyColumn leads to one attribute of each column.
func everyColumn(attribute string) problem.Path {
	return problem.Path{"columns", problem.Every{}, attribute}
}

// nameSet holds lower-cased names.
type nameSet map[string]bool

func (s nameSet) has(name string) bool { return s[strings.ToLower(name)] }

// add reports whether the name was new.
func (s nameSet) add(name string) bool {
	isNew := !s.has(name)
	s[strings.ToLower(name)] = true
	return isNew
}

// nameSeparators are what Hive takes for the end of a name. In a table's column, a colon is left to [Table.Hazards].
const nameSeparators, separatorsInTables = ",:;.", ",;."

func checkColumns(ps *problem.List, columns []Column, limits *Limits, separators string) nameSet {
	if columns != nil && len(columns) == 0 {
		checks.ColumnCount.Errorf(ps, problem.Path{"columns"}, "No columns",
			"List at least one column, or leave columns out if an engine owns them.")
	}
	names := make(nameSet, len(columns))
	// A column gets a path of its own only if it has a fault, since a lake may have millions.
	nameAt, typeAt, commentAt := problem.Path{"name"}, problem.Path{"type"}, problem.Path{"comment"}
	for i, column := range columns {
		var found problem.List
		checkColumnName(&found, nameAt, column.Name, names, separators)
		limits.checkText(&found, nameAt, "A column's name", column.Name, limits.ColumnName)
		limits.checkColumnComment(&found, commentAt, column)
		if parsed, ok := checkType(&found, typeAt, column); ok && (len(column.Type) > maxText/2 || limits.OneLine) {
			limits.checkLine(&found, typeAt, "A column's type", parsed.String(), limits.ColumnType)
		}
		if len(found) > 0 {
			ps.Nest(problem.Path{"columns", i}, found)
		}
	}
	return names
}

// checkColumnName finds the names that an engine could not use. The server itself stores any.
func checkColumnName(ps *problem.List, at problem.Path, name string, seen nameSet, separators string) {
	invalid := func(fault string) *problem.Problem {
		return checks.ColumnName.Errorf(ps, at, "Invalid column name", "The name %.200q %s.", name, fault)
	}
	switch {
	case name == "":
		invalid("is empty")
	case textcheck.IsPadded(name):
		invalid("has a space at one end")
	case textcheck.HasControl(name):
		invalid("holds a control character")
	case strings.Contains(name, "`"):
		invalid("holds a back-quote").Advise(remedy.BareName)
	case !seen.add(name):
		checks.DuplicateColumn.Errorf(ps, at, "Duplicate column", "%q is listed twice. Letter case does not tell columns apart.", name)
	case strings.ContainsAny(name, separators):
		checks.ColumnSeparator.Errorf(ps, at, "Separator in a column name",
			`The name %.200q holds a "%c", which Hive takes for a separator: use "_".`, name, name[strings.IndexAny(name, separators)])
	}
}

func checkType(ps *problem.List, at problem.Path, column Column) (hivetype.Type, bool) {
	parsed, err := hivetype.Parse(column.Type)
	if err != nil {
		checks.ColumnType.Errorf(ps, at, "Invalid column type", "Column %.200q: %v", column.Name, err)
	}
	return parsed, err == nil
}

func checkPartitionKeys(ps *problem.List, keys []Column, columns nameSet, limits *Limits) nameSet {
	names := make(nameSet, len(keys))
	for i, key := range keys {
		at := problem.Path{"partition_keys", i}
		checkColumnName(ps, at.To("name"), key.Name, names, nameSeparators)
		limits.checkText(ps, at.To("name"), "A column's name", key.Name, limits.PartitionKeyName)
		limits.checkLine(ps, at.To("comment"), "A partition key's comment", key.Comment, limits.PartitionKeyComment)
		if key.Name != "" && columns.has(key.Name) {
			checks.DuplicateColumn.Errorf(ps, at.To("name"), "Partition key repeats a column",
				"%q is in both lists. Remove it from columns: engines add partition keys after the columns themselves.", key.Name)
		}
		if parsed, ok := checkType(ps, at.To("type"), key); ok && (!parsed.IsPrimitive() || parsed.Kind == hivetype.Void) {
			checks.ColumnType.Errorf(ps, at.To("type"), "Invalid partition key type",
				"%q is of type %s, but a partition's value is part of a directory name. Use a type such as string, int or date.",
				key.Name, parsed.Kind)
		}
	}
	return names
}

// columnReferences is what bucketing and skew may name.
type columnReferences struct {
	columns, keys nameSet
	declared      bool // False where an engine owns the columns, so that they cannot be checked.
}

func checkReference(ps *problem.List, at problem.Path, name string, references columnReferences, seen nameSet) {
	switch {
	case !seen.add(name):
		checks.DuplicateColumn.Errorf(ps, at, "Duplicate column", "%q is listed twice.", name)
	case references.keys.has(name):
		checks.ColumnReference.Errorf(ps, at, "Not a data column",
			"%q is a partition key, which has one value per partition. Name a column.", name)
	case references.declared && !references.columns.has(name):
		checks.ColumnReference.Errorf(ps, at, "Unknown column", "%q is not among the table's columns.", name).DependsOn(everyColumn("name"))
	}
}

func checkReferences(ps *problem.List, at problem.Path, names []string, references columnReferences) {
	if len(names) == 0 {
		checks.ColumnCount.Errorf(ps, at, "No columns", "List at least one column.")
	}
	seen := nameSet{}
	for i, name := range names {
		checkReference(ps, at.To(i), name, references, seen)
	}
}

// maxBuckets is the most that Spark reads by default.
const maxBuckets = 100_000

func checkBucketing(ps *problem.List, b *Bucketing, references columnReferences) {
	if b == nil {
		return
	}
	if b.Count < 1 || b.Count > maxBuckets {
		checks.Bucketing.Errorf(ps, problem.Path{"bucketing", "count"}, "Invalid bucket count",
			"The number of buckets must be 1 to %d, not %d.", maxBuckets, b.Count)
	}
	checkReferences(ps, problem.Path{"bucketing", "columns"}, b.Columns, references)
	seen := nameSet{}
	for i, sort := range b.SortBy {
		checkReference(ps, problem.Path{"bucketing", "sort_by", i, "column"}, sort.Column, references, seen)
	}
}

func checkSkew(ps *problem.List, s *Skew, references columnReferences, limits *Limits) {
	if s == nil {
		return
	}
	checkReferences(ps, problem.Path{"skew", "columns"}, s.Columns, references)
	if len(s.Values) == 0 {
		checks.Skew.Errorf(ps, problem.Path{"skew", "values"}, "No skewed values", "List at least one frequent value, or leave skew out.")
	}
	for i, values := range s.Values {
		if len(values) != len(s.Columns) {
			checks.Skew.Errorf(ps, problem.Path{"skew", "values", i}, "Wrong number of skewed values",
				"Each entry has one value for each of the %d skewed columns, and this entry has %d.", len(s.Columns), len(values)).
				DependsOn(problem.Path{"skew", "columns"})
		}
		var entry strings.Builder
		for j, value := range values {
			limits.checkLine(ps, problem.Path{"skew", "values", i, j}, "A skewed value", value, limits.SkewedValue)
			fmt.Fprintf(&entry, "%d$%s", lengthOf(value), value)
		}
		if limits.SkewedEntry > 0 {
			limits.checkText(ps, problem.Path{"skew", "values", i}, "An entry of skewed values, with the length of each,", entry.String(), limits.SkewedEntry)
		}
	}
}

var javaClassPattern = regexp.MustCompile(`^[\pL_$][\pL\pN_$]*(\.[\pL_$][\pL\pN_$]*)+$`)

func checkStorage(ps *problem.List, s Storage, limits *Limits) {
	if s.Format() != "" { // Most tables have one, and the pattern is slow.
		return
	}
	for attribute, class := range s.byAttribute() {
		if class != "" && !javaClassPattern.MatchString(class) {
			checks.ClassName.Errorf(ps, problem.Path{attribute}, "Invalid class name",
				"%.200q is not a Java class name with its package.",
				class).Advise(remedy.ChooseFormat{Formats: FormatNames()})
		}
		most := limits.FormatClass
		if attribute == "serde" {
			most = limits.SerdeClass
		}
		limits.checkText(ps, problem.Path{attribute}, "A class name", class, most)
	}

	serde, knownSerde := findFormat(func(f format) bool { return f.storage.Serde == s.Serde })
	input, knownInput := findFormat(func(f format) bool { return f.storage.InputFormat == s.InputFormat })
	output, knownOutput := findFormat(func(f format) bool { return f.storage.OutputFormat == s.OutputFormat })
	switch {
	case knownSerde && knownInput && serde.container != input.container:
		checks.StorageClasses.Errorf(ps, problem.Path{"input_format"}, "Serde and input format clash",
			"The %s serde cannot read what the %s input format gives it.", serde.name, input.name).Advise(remedy.UseFormat{Format: serde.name, ForClasses: true})
	case knownInput && knownOutput && input.container != output.container:
		checks.StorageClasses.Errorf(ps, problem.Path{"output_format"}, "Input and output format clash",
			"Files would be written as %s and read as %s.", output.name, input.name).Advise(remedy.UseFormat{Format: input.name, ForClasses: true})
	}
}

// checkFormatNeeds finds columns that the table's format cannot hold.
func checkFormatNeeds(ps *problem.List, t Table) {
	format := t.Storage.Format()
	if format != "csv" && format != "avro" {
		return
	}
	for i, column := range t.Columns {
		parsed, err := hivetype.Parse(column.Type)
		switch {
		case err != nil:
		case format == "csv" && !parsed.IsPrimitive():
			checks.TypedCSV.Errorf(ps, problem.Path{"columns", i, "type"}, "Type not supported by the format",
				"CSV cannot hold the %s in column %q: Spark and Trino would read it as a string.", parsed.Kind, column.Name).Advise(remedy.TextForNesting)
		case format == "avro" && hasNonStringMapKey(parsed):
			checks.AvroMapKey.Errorf(ps, problem.Path{"columns", i, "type"}, "Map key not supported by Avro",
				"Avro's maps have only string keys, and column %q has a map with keys of another type, "+
					"so Spark and Trino would fail on the table. Give the map string keys, or use another format.", column.Name)
		}
	}
}

func hasNonStringMapKey(t hivetype.Type) bool {
	for _, field := range t.Fields {
		if hasNonStringMapKey(field.Type) {
			return true
		}
	}
	return t.Key != nil && t.Key.Kind != hivetype.String || t.Element != nil && hasNonStringMapKey(*t.Element)
}
