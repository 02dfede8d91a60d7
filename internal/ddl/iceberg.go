package ddl

import (
	"cmp"
	"maps"
	"regexp"
	"strconv"
	"strings"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/checks"
	"terraform-provider-metastore/internal/hivetype"
	"terraform-provider-metastore/internal/problem"
)

// IcebergTable is an Iceberg table as SQL declares it, in the terms of metastore_iceberg_table.
// What Iceberg's specification asks of its types, transforms and names is not checked here.
type IcebergTable struct {
	Database string          `json:"Database"`
	Name     string          `json:"Name"`
	Comment  string          `json:"Comment"`
	Location string          `json:"Location"`
	Owner    string          `json:"Owner"`
	Columns  []IcebergColumn `json:"Columns"`
	// RenamedColumns maps each name that an ALTER took from a column to its present one.
	RenamedColumns    map[string]string `json:"RenamedColumns"`
	PartitionBy       []string          `json:"PartitionBy"` // Such as "region", "day(at)" and "bucket(16, id)".
	SortBy            []string          `json:"SortBy"`      // Such as "id DESC NULLS LAST", always with the direction and the place of nulls.
	IdentifierColumns []string          `json:"IdentifierColumns"`
	Properties        map[string]string `json:"Properties"`
	FormatVersion     int               `json:"FormatVersion"` // Zero where the statement gives none.

	// zoneless marks the dialects whose timestamp is Spark's timestamp_ntz: all but Spark's.
	zoneless bool
}

// IcebergColumn is a column of an IcebergTable. Its type is in Spark's spelling.
type IcebergColumn struct {
	Name     string `json:"Name"`
	Type     string `json:"Type"`
	Comment  string `json:"Comment"`
	Required bool   `json:"Required"`
}

const (
	icebergProvider       = "iceberg"
	tableTypeParameter    = "table_type"
	formatVersionProperty = "format-version"
	writeFormatProperty   = "write.format.default"
	handlerAdvice         = "a storage handler sets its table up outside the metastore; create the table in Hive and import it"
)

var (
	icebergMarkerPattern = regexp.MustCompile(`(?i)\b(?:USING|STORED\s+(?:BY|AS))\s+iceberg\b|IcebergStorageHandler|` +
		`table_type['"]?\s*=\s*['"]iceberg|\b(?:partitioning|format_version)\s*=`)
	// icebergOnlyPattern finds what only an Iceberg table can have in a type.
	icebergOnlyPattern = regexp.MustCompile(`(?i)\b(?:timestamp_ntz|timestamp_ns|timestamptz|time|uuid|fixed|variant|not\s+null)\b`)
	zonedPattern       = regexp.MustCompile(`timestamp with (?:local )?time zone`)
	timestampPattern   = regexp.MustCompile(`\btimestamp\b:?`)
	typeWordPattern    = regexp.MustCompile("(?:`[^`]*`|[\\pL\\pN_]+)(?: ?:)?|'[^']*'")
	typeSpacePattern   = regexp.MustCompile(` ?([<>(),:]) ?`)
	fieldNotePattern   = regexp.MustCompile(`(?i) ?\bcomment ?' *'`)
	// unquotedPattern finds the string literals of a tidied type, and what lies between them.
	unquotedPattern = regexp.MustCompile(`'(?:[^'\\]|\\.)*'|[^']+`)
)

func (d *definition) mayBeIceberg() bool {
	return d.object.Kind == Iceberg || d.isIceberg() || d.statementMatches(icebergMarkerPattern)
}

func (d *definition) isIceberg() bool {
	return d.storage.provider == icebergProvider || strings.EqualFold(d.table.Parameters[tableTypeParameter], icebergProvider)
}

func (d *definition) iceberg() *IcebergTable {
	if d.object.Iceberg == nil {
		d.object.Iceberg = &IcebergTable{}
	}
	return d.object.Iceberg
}

// icebergSpelling tidies a type that hivetype cannot: lower case but for the names of fields, and few spaces.
func icebergSpelling(text string) string {
	text = fieldNotePattern.ReplaceAllString(strings.Join(strings.Fields(text), " "), "")
	text = typeWordPattern.ReplaceAllStringFunc(text, func(word string) string {
		if name, isField := strings.CutSuffix(word, ":"); isField {
			return icebergName(strings.Trim(name, "` ")) + ":"
		}
		return strings.ToLower(word)
	})
	return strings.NewReplacer(">not null", "> not null", ")not null", ") not null").Replace(typeSpacePattern.ReplaceAllString(text, "$1"))
}

// withFieldComments spells a type whose fields have comments. Unlike a metastore, Iceberg keeps those.
func (d *definition) withFieldComments(start, end int) string {
	const mark = "\x00"
	text := icebergSpelling(fieldNotePattern.ReplaceAllString(strings.Join(strings.Fields(d.blanked(start, end)), " "), mark))
	s := scanner{excerpt: d.excerpt, pos: start}
	for t := s.next(); t.kind != endOfText && t.start < end; t = s.next() {
		if t.kind == stringLiteral {
			text = strings.Replace(text, mark, textClause(" comment", unquoteString(t.text)), 1)
		}
	}
	return text
}

// sparkType spells a type of the table's dialect as Spark does.
func (t *IcebergTable) sparkType(text string) string {
	return unquotedPattern.ReplaceAllStringFunc(text, func(part string) string {
		if part[0] == '\'' {
			return part
		}
		return t.sparkTimestamps(part)
	})
}

func (t *IcebergTable) sparkTimestamps(text string) string {
	const zoned = "timestamp_ltz"
	text = zonedPattern.ReplaceAllString(text, zoned)
	if t.zoneless {
		text = timestampPattern.ReplaceAllStringFunc(text, func(word string) string {
			if strings.HasSuffix(word, ":") {
				return word
			}
			return "timestamp_ntz"
		})
	}
	return strings.ReplaceAll(text, zoned, "timestamp")
}

func (d *definition) storedBy() {
	at, handler := d.place(d.start), d.next()
	if !handler.is("ICEBERG") && !strings.Contains(handler.text, "HiveIcebergStorageHandler") {
		d.unsupported(d.object.placeOf(problem.Path{"handler"}), handlerAdvice)
	}
	d.refuseInTables(at, icebergAdvice)
	d.storage.provider = icebergProvider
}

const icebergAdvice = "an Iceberg table needs metadata files; read the file with metastore_ddl, " +
	"or declare it as a metastore_iceberg_table"

// finishIceberg leaves the columns in the object's table, so that ALTER treats both kinds alike.
func (d *definition) finishIceberg() {
	d.refuseInTables(d.object.at, icebergAdvice)
	switch {
	case d.like != nil, d.table.Columns == nil:
		d.unsupported(d.object.at, "the Iceberg table has no columns of its own; list them after its name")
	case d.table.Skew != nil:
		d.failOn(problem.Path{"skew"}, "an Iceberg table has no skew; remove the clause")
	}
	t := d.iceberg()
	t.zoneless = !d.has("format") && (d.trino || d.has("handler") || d.has("input_format") || d.table.Parameters[tableTypeParameter] != "")
	t.PartitionBy = d.storage.transforms
	for i, key := range d.table.PartitionKeys {
		if key.Type != "" {
			d.insertColumn(len(d.table.Columns), key, d.object.placeOf(problem.Path{"partition_keys", i}))
		}
	}
	for i, column := range d.table.Columns {
		d.table.Columns[i].Type = t.sparkType(column.Type)
	}
	if b := d.table.Bucketing; b != nil {
		if len(b.Columns) != 1 || len(b.SortBy) > 0 {
			d.failOn(problem.Path{"bucketing"}, "Iceberg buckets by one column, and sorts with WRITE ORDERED BY")
			return
		}
		t.PartitionBy = append(t.PartitionBy, "bucket("+strconv.FormatInt(b.Count, 10)+", "+icebergName(b.Columns[0])+")")
	}
	d.applyOptions(func(o option) { d.setParameter(o.key, o.value, o.offset) })
	if format := d.storage.storedAs.Format(); format != "" {
		d.table.Parameters[writeFormatProperty] = format
	}
	d.takePrintedOrder()
	d.finishParameters()
	d.object.Kind, d.table.PartitionKeys, d.table.Bucketing, d.table.SerdeParameters = Iceberg, nil, nil, nil
}

// takePrintedOrder reads the two properties that SHOW CREATE TABLE prints in place of statements.
func (d *definition) takePrintedOrder() {
	const order, identifiers = "sort-order", "identifier-fields"
	t, parameters := d.iceberg(), d.table.Parameters
	if fields := parameters[order]; fields != "" {
		d.within(fields, d.object.placeOf(problem.Path{"parameters", problem.MapKey(order)}), func(s *scanner) string {
			s.looseList(func() { t.SortBy = append(t.SortBy, s.sortField()) })
			return ""
		})
	}
	if names := strings.Trim(parameters[identifiers], "[] "); names != "" {
		t.IdentifierColumns = each(strings.Split(names, ","), strings.TrimSpace)
	}
	delete(parameters, order)
	delete(parameters, identifiers)
}

// finishIceberg moves what the statements said from the object's table to its Iceberg table.
func (o *Object) finishIceberg() Findings {
	from, t := o.Table, o.Iceberg
	// Names, texts and locations have the same limits as those of any table.
	plain := catalog.Table{Database: from.Database, Name: from.Name, Comment: from.Comment, Owner: from.Owner, Location: from.Location}
	problems := append(validateTable(&plain), from.ValidateConstraints(o.Constraints)...)
	t.Database, t.Name, t.Comment, t.Owner, t.Location = plain.Database, plain.Name, plain.Comment, plain.Owner, plain.Location

	required := map[string]bool{}
	for i, c := range o.Constraints {
		switch c.Kind {
		case catalog.PrimaryKey:
			t.IdentifierColumns = c.Columns
			fallthrough
		case catalog.NotNull:
			for _, name := range c.Columns {
				required[name] = true
			}
		default:
			checks.IcebergConstraint.Warnf(&problems, problem.Path{"constraints", i}, "Constraint left out",
				"An Iceberg table keeps NOT NULL and a primary key, but no %s.", c.Kind)
		}
	}
	spelling := map[string]string{}
	t.Columns = nil
	for _, c := range from.Columns {
		spelling[strings.ToLower(c.Name)] = c.Name
		t.Columns = append(t.Columns, IcebergColumn{c.Name, c.Type, c.Comment, required[strings.ToLower(c.Name)]})
	}
	t.IdentifierColumns = each(t.IdentifierColumns, func(name string) string { return cmp.Or(spelling[strings.ToLower(name)], name) })
	t.respell(func(name string) string { return cmp.Or(spelling[strings.ToLower(name)], name) })
	maps.DeleteFunc(t.RenamedColumns, func(_, present string) bool { return spelling[strings.ToLower(present)] == "" })
	t.takeProperties(from.Parameters, &problems)

	findings := o.Findings(problems)
	o.Table, o.Constraints, t.zoneless = catalog.Table{}, nil, false
	for _, m := range o.marks {
		if renamed := icebergAttributes[m.attribute]; renamed != "" {
			o.mark(m.at, renamed, m.step)
		}
	}
	return findings
}

var icebergAttributes = map[string]string{"parameters": "properties", "partition_keys": "partition_by"}

func (t *IcebergTable) takeProperties(parameters map[string]string, problems *problem.List) {
	t.Properties = maps.Clone(parameters)
	if version, ok := parameters[formatVersionProperty]; ok {
		var err error
		if t.FormatVersion, err = strconv.Atoi(version); err != nil {
			checks.IcebergFormatVersion.Errorf(problems, problem.Path{"parameters", problem.MapKey(formatVersionProperty)}, "Invalid format version",
				"%.40q is not a number.", version)
		}
	}
	// Athena has its own names for two of Iceberg's properties. Spark prints the first as "iceberg/parquet" for a table that lacks it.
	if format, ok := parameters["format"]; ok && format != "iceberg/parquet" {
		t.Properties[writeFormatProperty] = strings.TrimPrefix(strings.ToLower(format), "iceberg/")
	}
	if codec, ok := parameters["write_compression"]; ok {
		t.Properties["write."+cmp.Or(t.Properties[writeFormatProperty], "parquet")+".compression-codec"] = strings.ToLower(codec)
	}
	for _, key := range []string{tableTypeParameter, formatVersionProperty, "format", "write_compression"} {
		delete(t.Properties, key)
	}
}

func (t *IcebergTable) qualifiedName() string { return quoteName(t.Database) + "." + quoteName(t.Name) }

func (t *IcebergTable) render() string {
	properties := map[string]string{}
	maps.Copy(properties, t.Properties)
	if t.FormatVersion != 0 {
		properties[formatVersionProperty] = strconv.Itoa(t.FormatVersion)
	}
	statement := joinLines(
		"CREATE TABLE "+t.qualifiedName()+block("", each(t.Columns, renderIcebergColumn)),
		"USING iceberg",
		block("PARTITIONED BY", t.PartitionBy),
		textClause("COMMENT", t.Comment),
		locationClause("LOCATION", t.Location),
		block("TBLPROPERTIES", renderProperties(properties)),
	)
	if len(t.SortBy) > 0 {
		statement += ";\nALTER TABLE " + t.qualifiedName() + " WRITE ORDERED BY " + strings.Join(t.SortBy, ", ")
	}
	if len(t.IdentifierColumns) > 0 {
		statement += ";\nALTER TABLE " + t.qualifiedName() + " SET IDENTIFIER FIELDS " + strings.Join(each(t.IdentifierColumns, quoteName), ", ")
	}
	return statement
}

func renderIcebergColumn(c IcebergColumn) string {
	text := c.Type
	if parsed, err := hivetype.Parse(text); err == nil && !strings.Contains(text, "'") {
		text = parsed.SQL()
	}
	if c.Required {
		text += " NOT NULL"
	}
	return quoteName(c.Name) + " " + text + textClause(" COMMENT", c.Comment)
}
