package catalog

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"terraform-provider-metastore/internal/checks"
	"terraform-provider-metastore/internal/problem"
)

// After CREATE VIEW v (x, y) AS SELECT a, b, Spark records that x is the query's a, and y its b.
// Without that record it looks for outputs that are named as the columns.
const (
	sparkOutputs      = "view.query.out."
	sparkOutputPrefix = sparkOutputs + "col."
)

// A selectList holds the tokens of each item that a query returns.
type selectList [][]string

var endsOfSelect = []string{"from", "where", "having", "union", "intersect", "except", "order", "limit"}

// selectListOf reads a query's outermost SELECT. It takes any other query for SELECT *.
func selectListOf(sql string) (items selectList) {
	depth := 0
	words := wordsOf(composed(CanonicalSQL(sql)))
	for i, token := range words {
		switch outermost := depth == 0; {
		case outermost && items == nil && slices.Contains([]string{"union", "intersect", "except"}, token): // The names are in parentheses.
			return selectList{{"*"}}
		case outermost && items != nil && slices.Contains(endsOfSelect, token) && words[i-1] != "." && words[i-1] != "distinct" && words[i-1] != "as":
			return items
		case outermost && (items == nil && token == "select" || items != nil && token == ","):
			items = append(items, nil)
		case outermost && items != nil && words[i-1] == "select" && (token == "distinct" || token == "all"): // SELECT DISTINCT(a) returns a.
		case items != nil:
			items[len(items)-1] = append(items[len(items)-1], token)
		}
		switch token {
		case "(", "[":
			depth++
		case ")", "]":
			depth--
		}
	}
	if items == nil {
		return selectList{{"*"}}
	}
	return items
}

// names reports whether item i ends in the name, as a column or an alias does.
func (l selectList) names(i int, name string) bool {
	if i >= len(l) {
		return false
	}
	item := l[i]
	for len(item) > 2 && item[0] == "(" && item[len(item)-1] == ")" {
		item = item[1 : len(item)-1]
	}
	return len(item) > 0 && SameName(strings.Trim(item[len(item)-1], "`\""), name)
}

func (l selectList) returns(name string) bool {
	for i := range l {
		if l.names(i, name) {
			return true
		}
	}
	return false
}

func (l selectList) hasStar() bool {
	return slices.ContainsFunc(l, func(item []string) bool {
		return len(item) > 0 && item[len(item)-1] == "*" || strings.Contains(strings.Join(item, " "), ". * as (")
	})
}

// repeats reports whether l has item i of another list.
func (l selectList) repeats(other selectList, i int) bool {
	return i < len(other) && !other.hasStar() && slices.ContainsFunc(l, func(item []string) bool { return slices.Equal(item, other[i]) })
}

// outputsFor returns the output of the wanted query that each wanted column stands for, and the
// columns whose recorded output is gone.
func (t StoredTable) outputsFor(shown, wanted Table) (outputs, orphans []string) {
	before, after := selectListOf(shown.SQL), selectListOf(wanted.SQL)
	for j, column := range wanted.Columns {
		i := slices.IndexFunc(shown.Columns, func(old Column) bool { return SameName(old.Name, column.Name) })
		recorded, output := t.Parameters[sparkOutputPrefix+strconv.Itoa(i)], column.Name
		switch {
		case recorded == "" || SameName(recorded, column.Name) || after.names(j, column.Name):
		case after.returns(recorded) || after.repeats(before, i) || after.hasStar() && !after.returns(column.Name):
			output = recorded
		case !after.returns(column.Name):
			orphans = append(orphans, column.Name)
		}
		outputs = append(outputs, output)
	}
	return outputs, orphans
}

// OutputNames returns the output of a view's query that Spark reads for each of its columns, once the stored view is as wanted.
func (t StoredTable) OutputNames(wanted Table) []string {
	if !t.RecordsOutputs() {
		return columnNames(wanted.Columns)
	}
	shown := t.AsDeclared()
	outputs, _ := t.outputsFor(shown, wanted)
	if SameSQL(shown.SQL, wanted.SQL) && len(shown.Columns) == len(wanted.Columns) { // The record stays.
		for i := range outputs {
			outputs[i] = cmp.Or(t.Parameters[sparkOutputPrefix+strconv.Itoa(i)], outputs[i])
		}
	}
	return outputs
}

// RecordsOutputs reports whether a view has Spark's record of them.
func (t StoredTable) RecordsOutputs() bool { return t.Parameters[sparkOutputPrefix+"0"] != "" }

// recordOutputsForSpark brings Spark's record in line with a new query or number of columns.
func (t *StoredTable) recordOutputsForSpark(shown, wanted Table) {
	outputs, _ := t.outputsFor(shown, wanted)
	maps.DeleteFunc(t.Parameters, func(key, _ string) bool { return strings.HasPrefix(key, sparkOutputs) })
	if slices.EqualFunc(outputs, columnNames(wanted.Columns), SameName) {
		return
	}
	t.Parameters[sparkOutputs+"numCols"] = strconv.Itoa(len(outputs))
	for i, output := range outputs {
		t.Parameters[sparkOutputPrefix+strconv.Itoa(i)] = output
	}
}

// expand gives a view whose query or column names change a text that needs no record of its outputs.
func (t *StoredTable) expand(shown, wanted Table, text string) {
	if wanted.SQL != shown.SQL || !slices.EqualFunc(columnNames(wanted.Columns), columnNames(shown.Columns), SameName) {
		t.SQL, t.ExpandedSQL = wanted.SQL, text
		maps.DeleteFunc(t.Parameters, func(key, _ string) bool { return strings.HasPrefix(key, sparkOutputs) })
	}
}

// checkNewQuery finds the columns of a view that its new query would leave without a value.
func (t StoredTable) checkNewQuery(shown, wanted Table) (ps problem.List) {
	if wanted.SQL == shown.SQL {
		return nil
	}
	at := problem.Path{"sql"}
	const summary, detail = "Column without an output", "The query of %s returns nothing named %s. " +
		"Give each output of the query its column's name, with AS."
	outputs, orphans := t.outputsFor(shown, wanted)
	after := selectListOf(wanted.SQL)
	// Hive keeps a view's own column names in the expanded text, which the new query replaces.
	unnamed := slices.DeleteFunc(columnNames(wanted.Columns), func(name string) bool {
		return after.hasStar() || after.returns(name) || !slices.ContainsFunc(outputs, func(output string) bool { return SameName(output, name) })
	})
	switch {
	case len(orphans) > 0:
		checks.ViewOutputs.Errorf(&ps, at, summary, detail, t.ID(), Sample(orphans)).DependsOn(everyColumn("name"))
	case len(unnamed) > 0:
		found := checks.ViewOutputs.Errorf(&ps, at, summary, detail, t.ID(), Sample(unnamed))
		found.DependsOn(everyColumn("name"))
		found.Warning = after.mayHideNames(unnamed, len(wanted.Columns))
	}
	if shown.SQL != composed(shown.SQL) {
		found := checks.QueryUnicode.Errorf(&ps, at, "Query changes its Unicode form",
			"The stored query of %s has decomposed characters, and Terraform writes them composed. A literal then matches other rows. "+
				`To keep a literal as it is, write its accents as escapes, such as 'e\u0301'.`, t.ID())
		found.Warning = !recomposesLiteral(shown.SQL, wanted.SQL)
	}
	return ps
}

// mayHideNames reports whether the query may return these names though no item ends in them: one item can
// name several outputs, as in explode(m) AS (k, v), and an engine names an output that has no alias in its own way.
func (l selectList) mayHideNames(names []string, columns int) bool {
	return len(l) < columns || slices.ContainsFunc(names, func(name string) bool {
		return !plainNamePattern.MatchString(name) || strings.HasPrefix(name, "_c") || strings.HasPrefix(name, "col")
	})
}

// recomposesLiteral reports whether the new query has a literal of the old in another Unicode form.
func recomposesLiteral(before, after string) bool {
	return slices.ContainsFunc(tokensOf(before), func(token string) bool {
		return (token[0] == '\'' || token[0] == '"') && token != composed(token) && strings.Contains(after, composed(token))
	})
}
