package sqlschema

import (
	"fmt"
	"slices"
	"strings"
)

// diff lists what the structure of have lacks of want. Extra tables, columns and keys are other
// people's business. What depends on something missing is left out until that is there.
func diff(engine Engine, want, have *catalog) []difference {
	var differences []difference
	for _, wanted := range want.Tables {
		t := have.table(wanted.Name)
		if t == nil {
			differences = append(differences, difference{
				kind: missingTable, subject: wanted.Name, table: wanted,
				description: fmt.Sprintf("The table %s is missing.", wanted.Name),
			})
			continue
		}
		differences = append(differences, diffTable(engine, wanted, t)...)
		differences = append(differences, diffForeignKeys(wanted, t, have)...)
	}
	return differences
}

// diffTable compares what a table has on its own, which is all but its foreign keys.
func diffTable(engine Engine, want, have *table) []difference {
	var differences []difference
	for _, d := range append(diffColumns(engine, want, have), diffKeys(want, have)...) {
		d.table, d.subject = want, want.Name+"."+d.subject
		if !isTolerated(engine, d) {
			differences = append(differences, d)
		}
	}
	return differences
}

func diffColumns(engine Engine, want, have *table) []difference {
	var differences []difference
	report := func(kind findingKind, c column, problem string) {
		differences = append(differences, difference{
			kind: kind, subject: c.Name, column: c,
			description: fmt.Sprintf("The column %s.%s %s.", want.Name, c.Name, problem),
		})
	}

	for _, wanted := range want.Columns {
		c := have.column(wanted.Name)
		if c == nil {
			report(missingColumn, wanted, "is missing")
			continue
		}
		switch needed, present := capacityOf(engine, wanted.Type), capacityOf(engine, c.Type); {
		case needed.family != present.family:
			report(columnType, wanted, fmt.Sprintf("is %s instead of %s, and converting it could change its values", c.Type, wanted.Type))
		case present.size < needed.size:
			report(narrowColumn, wanted, fmt.Sprintf("is %s, which holds less than %s", c.Type, wanted.Type))
		}
		if wanted.NotNull && !c.NotNull {
			report(columnNullability, wanted, "allows NULL")
		}
		if !wanted.NotNull && c.NotNull && !isInPrimaryKey(have, c.Name) {
			report(columnNullability, wanted, "refuses NULL, which the metastore may write")
		}
		if wanted.Default != "" && wanted.Default != c.Default {
			report(columnDefault, wanted, "lacks the default "+wanted.Default)
		}
		if wanted.Generated && !c.Generated {
			report(columnGeneration, wanted, "does not generate its values")
		}
	}

	for _, c := range have.Columns {
		if want.column(c.Name) == nil && c.NotNull && c.Default == "" && !c.Generated {
			report(extraColumn, c, "is not Hive's and needs a value, so the metastore cannot add rows")
		}
	}
	return differences
}

func isInPrimaryKey(t *table, name string) bool {
	return slices.ContainsFunc(t.Keys, func(k key) bool { return k.Kind == primaryKey && slices.Contains(k.Columns, name) })
}

func diffKeys(want, have *table) []difference {
	var differences []difference
	for _, k := range want.Keys {
		if have.hasKey(k) || !have.hasColumns(k.Columns) {
			continue
		}
		d := difference{kind: missingKey, subject: k.Name, key: k}
		noun := "unique key"
		switch k.Kind {
		case primaryKey:
			d.subject, noun = "PRIMARY", "primary key"
		case plainIndex:
			d.kind, noun = missingIndex, "index"
		}
		d.description = fmt.Sprintf("%s has no %s on (%s).", want.Name, noun, strings.Join(k.Columns, ", "))
		differences = append(differences, d)
	}

	for _, c := range want.Checks {
		if !have.hasCheck(c) {
			differences = append(differences, difference{
				kind: missingCheck, subject: c.Name, check: c,
				description: fmt.Sprintf("%s does not check that %s.", want.Name, c.Expression),
			})
		}
	}
	return differences
}

func diffForeignKeys(want, have *table, schema *catalog) []difference {
	var differences []difference
	for _, f := range want.ForeignKeys {
		if !have.hasForeignKey(f) && have.hasColumns(f.Columns) && schema.table(f.RefTable).hasColumns(f.RefColumns) {
			differences = append(differences, difference{
				kind: missingForeignKey, subject: want.Name + "." + f.Name, table: want, foreignKey: f,
				description: fmt.Sprintf("%s has no foreign key from (%s) to %s.", want.Name, strings.Join(f.Columns, ", "), f.RefTable),
			})
		}
	}
	return differences
}
