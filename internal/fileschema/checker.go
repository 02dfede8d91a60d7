package fileschema

import (
	"fmt"
	"slices"
	"strings"

	"terraform-provider-metastore/internal/engines"
	"terraform-provider-metastore/internal/hivetype"
	"terraform-provider-metastore/internal/remedy"
)

// A checker follows declared types into a file's, as one engine reads one format.
type checker struct {
	engine engines.Set
	format Format
	// besideByName is set if some listed engine finds an ORC file's columns by their names.
	besideByName bool
	// nested is set beneath a column.
	nested bool
}

func (c checker) isTrino() bool { return TrinoReaders.Has(c.engine) }

func (c checker) checkFile(declared []hivetype.Field, file Schema) []Finding {
	findings := c.checkWholeFile(declared, file)
	byPosition := file.Positional() || c.isTrino() && c.format == ORC
	columns, wanted, shared := indexFields(file.Columns), map[string]bool{}, byPosition
	for _, column := range declared {
		wanted[strings.ToLower(column.Name)] = true
	}
	for i, column := range declared {
		var finding Finding
		if byPosition {
			finding = c.checkPosition(i, column, file, columns, wanted)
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

// checkPosition is for a reader that takes a file's columns in their order, whatever they are called.
func (c checker) checkPosition(i int, declared hivetype.Field, file Schema, columns fieldIndex, wanted map[string]bool) Finding {
	const reorder = "Declare the columns in the file's order, and put those that it lacks last."
	if i >= len(file.Columns) {
		if columns.named(declared.Name) == nil {
			return Finding{}
		}
		return Finding{Verdict: WrongValues, Fix: reorder, Cause: fmt.Sprintf("has %s at an earlier position, so it reads as NULL", declared.Name)}
	}
	found := file.Columns[i]
	finding := c.check(declared.Name, found.Type, declared.Type)
	if strings.EqualFold(found.Name, declared.Name) || isUnnamed(found) {
		return finding
	}
	misplaced := Finding{
		Verdict: WrongValues, Fix: reorder,
		Cause: fmt.Sprintf("has %.100q at the position of %s, so that column gets the wrong values", found.Name, declared.Name),
	}
	switch {
	case columns.named(declared.Name) != nil, wanted[strings.ToLower(found.Name)]:
		return misplaced
	case c.besideByName: // That engine reads NULL, so one of the two is wrong.
		misplaced.Fix = "If the two are the same column, write the file's name for it. Otherwise declare the file's column too, in its position."
		return misplaced
	}
	misplaced.Verdict, misplaced.Fix = Doubtful, "The values are right only if the two are the same column under another name."
	return worse(misplaced, finding)
}

func nothingShared(file Schema) Finding {
	return Finding{
		Column: WholeFile, Verdict: WrongValues, Fix: "Check the location, or declare the file's columns.",
		Cause: "has none of the declared columns, but " + listNames(file.Columns) + ". So each reads as NULL",
	}
}

func (c checker) checkWholeFile(declared []hivetype.Field, file Schema) []Finding {
	if file.Positional() && len(file.Columns) > len(declared) && !c.isTrino() {
		return []Finding{{
			Column: WholeFile, Verdict: Throws, Fix: "Declare all the file's columns, in the file's order.",
			Cause: fmt.Sprintf("has %d columns without names, which are matched by position. With fewer declared, every query fails", len(file.Columns)),
		}}
	}
	for _, column := range file.Columns {
		if fatal, found := column.Type.find(c.failsOnFileWith); found {
			return []Finding{{
				Column: WholeFile, Verdict: Throws, Fix: "Write the files without that type.",
				Cause: fmt.Sprintf("holds the type %s in %.100q. Whether or not that column is declared, every query fails", fatal.quirk, column.Name),
			}}
		}
	}
	return nil
}

// failsOnFileWith reports whether the engine cannot open a file that has this type anywhere.
func (c checker) failsOnFileWith(t Type) bool {
	switch t.quirk {
	case unknownType:
		return true
	case halfFloat, variant, spatial: // They are unknown to its library.
		return c.engine == engines.Spark3
	case timestampZoned, union:
		return c.format == ORC && !c.isTrino()
	}
	return false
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
				Cause: fmt.Sprintf("spells %s as %.100q, and an Avro field that has a capital reads as NULL", path, matches[0].Name),
			}
		}
		matches = matches[i : i+1]
	}
	if len(matches) > 1 && !c.isTrino() {
		return Finding{
			Verdict: Throws, Fix: "Write the files with one of the two renamed.",
			Cause: fmt.Sprintf("has both %s for %s, so the query fails", listNames(matches), path),
		}
	}
	return c.check(path, matches[0].Type, declared.Type)
}

func (c checker) check(path string, stored Type, declared hivetype.Type) (worst Finding) {
	within := c
	within.nested = true
	result := throws
	switch {
	case declared.Kind == hivetype.Void, stored.kind == hivetype.Void && c.format == Avro, c.failsOnFileWith(stored):
		return Finding{}
	case stored.branches != nil:
		for _, branch := range stored.branches {
			worst = worse(worst, c.check(path, branch, declared))
		}
		return worst
	case stored.isPrimitive() && declared.IsPrimitive():
		result = c.reads(stored, declared)
	case stored.kind != declared.Kind:
	case stored.kind == hivetype.Array:
		return within.check(path+"[]", *stored.element, *declared.Element)
	case stored.kind == hivetype.Map:
		return worse(within.check("the keys of "+path, *stored.key, *declared.Key), within.check(path+"[]", *stored.element, *declared.Element))
	default:
		return within.checkStruct(path, stored, declared)
	}
	return c.finding(path, stored, declared, result)
}

func (c checker) reads(stored Type, declared hivetype.Type) outcome {
	switch {
	case c.format == Parquet && c.isTrino():
		return trinoReadsParquet(stored, declared, c.nested)
	case c.format == Parquet:
		return sparkReadsParquet(stored, declared, c.engine == engines.Spark3)
	case c.format == ORC && c.isTrino():
		return trinoReadsORC(stored, declared)
	case c.format == ORC:
		return sparkReadsORC(stored, declared)
	case c.isTrino():
		return trinoReadsAvro(stored, declared)
	}
	return sparkReadsAvro(stored, declared)
}

func (c checker) checkStruct(path string, stored Type, declared hivetype.Type) (worst Finding) {
	fields, shared := indexFields(stored.fields), false
	for _, field := range declared.Fields {
		worst = worse(worst, c.checkField(path+"."+field.Name, fields, field))
		shared = shared || fields.named(field.Name) != nil
	}
	if !shared {
		return c.finding(path, stored, declared, outcome{LosesValues, "it has no field in common, so each reads as NULL"})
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
