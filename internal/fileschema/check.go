package fileschema

import (
	"fmt"
	"slices"
	"strings"

	"terraform-provider-metastore/internal/hivetype"
	"terraform-provider-metastore/internal/problem"
	"terraform-provider-metastore/internal/remedy"
)

// A Verdict says how Spark, with its default settings, reads a file through a declared type. A greater one is worse.
type Verdict int

// The verdicts.
const (
	Fine Verdict = iota
	// SomeValues is right or wrong according to the values in the file.
	SomeValues
	// OldSparkThrows is right on Spark 4, and throws on 3.5.
	OldSparkThrows
	WrongValues
	Throws
)

// IsError reports whether the table cannot be sound.
func (v Verdict) IsError() bool { return v >= WrongValues }

// WholeFile is the Column of a finding that is about no single declared column.
const WholeFile = -1

// A Finding is something that goes wrong when Spark reads one file.
type Finding struct {
	// Column is a position among the declared columns, or WholeFile.
	Column  int
	Verdict Verdict
	// Cause is a sentence that follows the file's name, without its full stop.
	Cause string
	// Fix is a whole sentence, and Remedy stands in its place where SQL needs other words. With neither, the fix is to declare the file's type.
	Fix    string
	Remedy problem.Remedy
}

// A Declaration is what a table says of its files' columns.
type Declaration struct {
	// Columns leaves out the partition keys. A column whose type has no kind is not checked.
	Columns []hivetype.Field
	// AvroSchema is the table's avro.schema.literal, if it has one. Hive puts it before the columns.
	AvroSchema *Schema
}

// An outcome is what happens to one type. Its effect ends a sentence.
type outcome struct {
	verdict Verdict
	effect  string
}

var (
	fine           = outcome{}
	throws         = outcome{Throws, "Spark throws"}
	oldSparkThrows = outcome{OldSparkThrows, "Spark 3.5, which EMR 7 runs, throws; Spark 4 reads it"}
	encodedValues  = outcome{WrongValues, "Spark returns the numbers or bytes that encode the values, with no error"}
	rawValues      = outcome{SomeValues, "Spark returns the numbers or bytes that encode the values; no declared type does better"}
	losesDigits    = outcome{SomeValues, "a value that does not fit silently loses digits or becomes NULL"}
)

func countsFromEpoch(unit string) outcome {
	return outcome{SomeValues, "Spark takes each value for " + unit + " since 1970, which is right only if that is what it holds"}
}

// Check returns the worst finding for each declared column, and those about the whole file.
// A column that the file lacks reads as NULL, which is normal.
func (d Declaration) Check(file Schema) []Finding {
	if len(file.Columns) == 0 || len(d.Columns) == 0 {
		return nil
	}
	if d.AvroSchema != nil && file.Format == Avro {
		return d.checkWithAvroSchema(file)
	}
	c := checker{primitive: map[Format]func(Type, hivetype.Type) outcome{Parquet: readsParquet, ORC: readsORC, Avro: readsAvro}[file.Format], format: file.Format}
	findings := d.checkWholeFile(file)
	columns, positional := indexFields(file.Columns), file.Positional()
	shared := positional
	for i, column := range d.Columns {
		var finding Finding
		if positional && i < len(file.Columns) {
			finding = c.check(column.Name, file.Columns[i].Type, column.Type)
		} else {
			finding = c.checkField(column.Name, columns, column)
			shared = shared || columns.named(column.Name) != nil
		}
		if finding.Verdict != Fine && column.Type.Kind != "" {
			finding.Column = i
			findings = append(findings, finding)
		}
	}
	if !shared {
		return []Finding{nothingShared(file)}
	}
	return findings
}

func nothingShared(file Schema) Finding {
	return Finding{
		Column: WholeFile, Verdict: WrongValues, Fix: "Check the location, or declare the file's columns.",
		Cause: "has none of the declared columns, so Spark reads each as NULL. It has " + listNames(file.Columns),
	}
}

func (d Declaration) checkWholeFile(file Schema) (findings []Finding) {
	if file.Positional() && len(file.Columns) > len(d.Columns) {
		findings = append(findings, Finding{
			Column: WholeFile, Verdict: Throws, Fix: "Declare them all, in the file's order.",
			Cause: fmt.Sprintf("has %d columns without names, which are matched by position, and Spark throws if fewer are declared", len(file.Columns)),
		})
	}
	for _, column := range file.Columns {
		if column.Type.has(func(t Type) bool { return t.quirk == timestampZoned }) {
			return append(findings, Finding{
				Column: WholeFile, Verdict: Throws, Fix: "Write the files with plain timestamps.",
				Cause: fmt.Sprintf("holds a %s in %.100q, and Spark throws on such a file whichever columns it reads", timestampZoned, column.Name),
			})
		}
	}
	return findings
}

func listNames(fields []Field) string {
	const most = 10
	var names []string
	for _, field := range fields[:min(len(fields), most)] {
		names = append(names, fmt.Sprintf("%.100q", field.Name))
	}
	if len(fields) > most {
		names = append(names, fmt.Sprintf("and %d more", len(fields)-most))
	}
	return strings.Join(names, ", ")
}

// A fieldIndex holds fields by their names in lower case.
type fieldIndex map[string][]Field

func indexFields(fields []Field) fieldIndex {
	index := make(fieldIndex, len(fields))
	for _, field := range fields {
		name := strings.ToLower(field.Name)
		index[name] = append(index[name], field)
	}
	return index
}

func (index fieldIndex) named(name string) []Field { return index[strings.ToLower(name)] }

// A checker follows a declared type into a file's, with one format's rules.
type checker struct {
	format    Format
	primitive func(stored Type, declared hivetype.Type) outcome
}

func (c checker) checkField(path string, fields fieldIndex, declared hivetype.Field) Finding {
	matches := fields.named(declared.Name)
	if matches == nil {
		return Finding{}
	}
	if c.format == Avro { // Hive's serde asks for each name in lower case.
		i := slices.IndexFunc(matches, func(field Field) bool { return field.Name == strings.ToLower(declared.Name) })
		if i < 0 {
			return Finding{
				Verdict: WrongValues, Remedy: remedy.SetAvroSchema,
				Cause: fmt.Sprintf("spells %s as %.100q, and Spark reads an Avro field that has a capital as NULL", path, matches[0].Name),
			}
		}
		matches = matches[i : i+1]
	}
	if len(matches) > 1 {
		return Finding{
			Verdict: Throws, Fix: "Write the files with one of them renamed.",
			Cause: fmt.Sprintf("has both %s for %s, and Spark throws", listNames(matches), path),
		}
	}
	return c.check(path, matches[0].Type, declared.Type)
}

func (c checker) check(path string, stored Type, declared hivetype.Type) (worst Finding) {
	result := throws
	switch {
	case declared.Kind == hivetype.Void, stored.kind == hivetype.Void && c.format == Avro, stored.quirk == timestampZoned:
		return Finding{}
	case stored.branches != nil:
		for _, branch := range stored.branches {
			worst = worse(worst, c.check(path, branch, declared))
		}
		return worst
	case stored.isPrimitive() && declared.IsPrimitive():
		result = c.primitive(stored, declared)
	case stored.kind != declared.Kind:
	case stored.kind == hivetype.Array:
		return c.check(path+"[]", *stored.element, *declared.Element)
	case stored.kind == hivetype.Map:
		return worse(c.check("the keys of "+path, *stored.key, *declared.Key), c.check(path+"[]", *stored.element, *declared.Element))
	default:
		return c.checkStruct(path, stored, declared)
	}
	return c.finding(path, stored, declared, result)
}

func (c checker) checkStruct(path string, stored Type, declared hivetype.Type) (worst Finding) {
	fields, shared := indexFields(stored.fields), false
	for _, field := range declared.Fields {
		worst = worse(worst, c.checkField(path+"."+field.Name, fields, field))
		shared = shared || fields.named(field.Name) != nil
	}
	if !shared {
		return c.finding(path, stored, declared, outcome{SomeValues, "they have no field in common, so Spark reads each as NULL"})
	}
	return worst
}

func (c checker) finding(path string, stored Type, declared fmt.Stringer, result outcome) Finding {
	if result == fine {
		return Finding{}
	}
	finding := Finding{Verdict: result.verdict, Cause: fmt.Sprintf("stores %s as %.300s. Read as %.300s, %s", path, stored, declared, result.effect)}
	switch {
	case result == rawValues:
		finding.Fix = "Convert the values in queries."
	case c.format == Avro && (stored.stored == asEnum || stored.stored == asFixed):
		finding.Remedy = remedy.SetAvroSchema
	case stored.kind == hivetype.Void:
		finding.Fix = "Write the file again, with a type for this column."
	}
	return finding
}

func worse(a, b Finding) Finding {
	if a.Verdict < b.Verdict {
		return b
	}
	return a
}
