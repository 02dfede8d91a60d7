package ddl

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/checks"
	"terraform-provider-metastore/internal/iceberg"
	"terraform-provider-metastore/internal/problem"
)

const (
	icebergProvider       = "iceberg"
	tableTypeParameter    = "table_type"
	formatVersionProperty = "format-version"
	writeFormatProperty   = "write.format.default"
	distributionProperty  = "write.distribution-mode"
	handlerAdvice         = "a storage handler sets its table up outside the metastore; create the table in Hive and import it"
)

var icebergMarkerPattern = regexp.MustCompile(`(?i)\b(?:USING|STORED\s+(?:BY|AS))\s+iceberg\b|IcebergStorageHandler|` +
	`table_type['"]?\s*=\s*['"]iceberg|\btype\s*=\s*'iceberg|\b(?:` + onlyIcebergsProperties + `)\s*=`)

func (d *definition) mayBeIceberg() bool {
	return d.object.Kind == Iceberg || d.isIceberg() || d.statementMatches(icebergMarkerPattern) ||
		d.trino && d.dialect() == TrinoDialect && d.statementMatches(locationPropertyPattern)
}

func (d *definition) isIceberg() bool {
	return d.storage.provider == icebergProvider || strings.EqualFold(d.table.Parameters[tableTypeParameter], icebergProvider)
}

func (d *definition) iceberg() *iceberg.Table {
	if d.object.Iceberg == nil {
		d.object.Iceberg = &iceberg.Table{}
	}
	return d.object.Iceberg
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
	d.object.zoneless = !d.has("format") && (d.trino || d.has("handler") || d.has("input_format") || d.table.Parameters[tableTypeParameter] != "")
	t.PartitionBy = d.storage.transforms
	for i, key := range d.table.PartitionKeys {
		if key.Type != "" {
			d.insertColumn(len(d.table.Columns), key, d.object.placeOf(problem.Path{"partition_keys", i}))
		}
	}
	for i, column := range d.table.Columns {
		d.table.Columns[i].Type = d.object.canonicalIcebergType(column.Type)
	}
	if b := d.table.Bucketing; b != nil {
		if len(b.Columns) != 1 || len(b.SortBy) > 0 {
			d.failOn(problem.Path{"bucketing"}, "Iceberg buckets by one column, and sorts with WRITE ORDERED BY")
			return
		}
		t.PartitionBy = append(t.PartitionBy, "bucket("+strconv.FormatInt(b.Count, 10)+", "+iceberg.QuoteName(b.Columns[0])+")")
	}
	d.applyOptions(func(o option) { d.setParameter(o.key, o.value, o.offset) })
	if format := d.storage.storedAs.Format(); format != "" {
		d.table.Parameters[writeFormatProperty] = format
	}
	for _, key := range slices.Sorted(maps.Keys(d.table.SerdeParameters)) {
		if key != serializationFormat {
			d.object.ignore(d.object.placeOf(problem.Path{"serde_parameters", problem.MapKey(key)}),
				"An Iceberg table has no serde, and so no place for %.200q. Remove the setting, or move it to TBLPROPERTIES.", key)
		}
	}
	d.takePrintedOrder()
	d.object.metadataFile = d.table.Parameters["metadata_location"]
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
		t.IdentifierColumns = each(strings.Split(names, ","), func(name string) string {
			// Spark prints no quotes, so what names no column is taken for a path.
			name = strings.TrimSpace(name)
			if indexOf(d.table.Columns, name) < 0 {
				return name
			}
			return iceberg.QuoteName(name)
		})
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
			t.IdentifierColumns = each(c.Columns, iceberg.QuoteName)
			fallthrough
		case catalog.NotNull:
			for _, name := range c.Columns {
				required[name] = true
			}
		default:
			o.note(o.placeOf(problem.Path{"constraints", i}), checks.IcebergConstraint.Errorf(new(problem.List), nil, "Constraint left out",
				"An Iceberg table stores only NOT NULL and a primary key as constraints, and no %s. Take the constraint out of the statement.", c.Kind))
		}
	}
	spelling := map[string]string{}
	t.Columns = nil
	for _, c := range from.Columns {
		spelling[strings.ToLower(c.Name)] = c.Name
		t.Columns = append(t.Columns, iceberg.Column{Name: c.Name, Type: c.Type, Comment: c.Comment, Required: required[strings.ToLower(c.Name)]})
	}
	respellColumns(t, func(name string) string { return cmp.Or(spelling[strings.ToLower(name)], name) })
	takeProperties(t, from.Parameters, &problems)

	findings := o.Findings(problems)
	o.Table, o.Constraints, o.zoneless = catalog.Table{}, nil, false
	for _, m := range o.marks {
		if renamed := icebergAttributes[m.attribute]; renamed != "" {
			o.mark(m.at, renamed, m.step)
		}
	}
	return findings
}

var icebergAttributes = map[string]string{"parameters": "properties", "partition_keys": "partition_by"}

func takeProperties(t *iceberg.Table, parameters map[string]string, problems *problem.List) {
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
