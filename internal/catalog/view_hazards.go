package catalog

import (
	"slices"
	"strings"

	"terraform-provider-metastore/internal/checks"
	"terraform-provider-metastore/internal/engines"
	"terraform-provider-metastore/internal/problem"
	"terraform-provider-metastore/internal/remedy"
)

// Engines returns those by which a view of this dialect is judged.
func (d Dialect) Engines() engines.Set {
	if d == TrinoDialect {
		return engines.Trino | engines.Athena
	}
	return engines.Spark | engines.Hive
}

// viewHazards finds what keeps the engines of a view's dialect from reading the tables that it means.
func (t Table) viewHazards(listed engines.Listed) (ps problem.List) {
	switch readers := listed.Among(t.Dialect.Engines()); {
	case readers == engines.None:
	case t.Dialect == TrinoDialect:
		checkNameForAthena(&ps, problem.Path{"name"}, t.Name, listed)
		t.asTrinoView().checkNames(&ps, readers)
		t.asTrinoView().checkOutputs(&ps, readers)
	default:
		checkSparksTypes(&ps, t.Columns, readers)
		if t.Qualified != nil || t.RecordedDatabase() != "" {
			break
		}
		if names := bareTables(wordsOf(t.SQL)); len(names) > 0 {
			checks.ViewTableName.Errorf(&ps, problem.Path{"sql"}, "Table without a database",
				"Write %s as database.table. In %s a bare name is looked up in the reader's current database, not the view's, "+
					"so the view would fail, or return another table's rows.", Sample(names), readers)
		}
	}
	return restingOnDialect(ps)
}

// wordsOf returns a query's tokens in lower case, without its comments.
func wordsOf(sql string) []string {
	return slices.DeleteFunc(tokensOf(strings.ToLower(sql)), isSQLComment)
}

// checkNames looks for what Trino could not resolve: it reads a view without its reader's catalog and schema.
func (v TrinoView) checkNames(ps *problem.List, readers engines.Set) {
	if v.Schema != "" {
		return
	}
	var words []string
	for i, tokens := 0, wordsOf(withHiveEscapes(v.SQL)); i < len(tokens); i++ {
		word := tokens[i]
		// Without a catalog, a name of two parts is as incomplete as a bare one.
		if v.Catalog == "" && i+2 < len(tokens) && tokens[i+1] == "." && (i == 0 || tokens[i-1] != ".") && (i+3 == len(tokens) || tokens[i+3] != ".") {
			word, i = "a_name_of_two_parts", i+2
		}
		words = append(words, word)
	}
	if len(bareTables(words)) > 0 {
		checks.ViewTableName.Errorf(ps, problem.Path{"sql"}, "Incomplete table name",
			"Every query of the view would fail in %s. Write each table as catalog.database.table, "+
				"with the name that the engine has for the catalog. "+
				"A shorter name is completed from default_catalog and default_schema, never from the reader's session.", readers).
			DependsOn(problem.Path{"default_catalog"}, problem.Path{"default_schema"})
	}
}

// checkOutputs looks for what makes Trino call a view stale.
func (v TrinoView) checkOutputs(ps *problem.List, readers engines.Set) {
	items := selectListOf(withHiveEscapes(v.SQL))
	matches := len(items) == len(v.Columns)
	for i, column := range v.Columns {
		matches = matches && (items.names(i, column.Name) || strings.ContainsAny(column.Name, `"\`)) // The tokens do not keep those two.
	}
	if !matches && !items.hasStar() && len(v.Columns) > 0 {
		checks.ViewOutputs.Errorf(ps, problem.Path{"columns"}, "Columns differ from the query",
			"In %s a view cannot be read unless its query returns exactly its columns, in their order and under their names.", readers).
			Advise(remedy.NameOutputs).DependsOn(problem.Path{"sql"}, everyColumn("name"))
	}
}

// endsOfFrom are the words after which a comma no longer separates tables.
var endsOfFrom = strings.Fields("select where group having order sort cluster distribute window qualify limit offset fetch " +
	"union intersect except minus lateral values |")

// bareTables finds the names without a database that a query reads from, and that no WITH clause defines.
func bareTables(words []string) (names []string) {
	at := func(i int) string {
		if i < 0 || i >= len(words) {
			return ""
		}
		return words[i]
	}
	seen := namedQueries(words)
	// A level is the whole query, or what a bracket holds. FROM begins a clause only in a query, unlike extract(year FROM day).
	type level struct{ isQuery, inFrom bool }
	levels := []level{{isQuery: true}}
	startsTable := false
	for i, word := range words {
		now, isTable := &levels[len(levels)-1], startsTable
		startsTable = false
		switch {
		case at(i-1) == "." && strings.Trim(at(i-2), "0123456789") != "": // It is a field, whatever it is called. A number may end in a point.
		case word == "(" && isTable && !slices.Contains([]string{"select", "with", "values", "from", "table"}, at(i+1)): // It holds a join.
			levels, startsTable = append(levels, level{isQuery: true, inFrom: true}), true
		case word == "(" || word == "[":
			levels = append(levels, level{isQuery: at(i+1) == "with"})
		case (word == ")" || word == "]") && len(levels) > 1:
			levels = levels[:len(levels)-1]
		case word == "from" && at(i-1) != "distinct" && now.isQuery:
			now.inFrom, startsTable = true, true
		case word == "join" && now.isQuery, word == "," && now.inFrom:
			startsTable = true
		case slices.Contains(endsOfFrom, word):
			now.isQuery, now.inFrom = now.isQuery || word == "select", false
		}
		name := strings.Trim(at(i+1), "`\"")
		if startsTable && plainNamePattern.MatchString(name) && at(i+2) != "." && at(i+2) != "(" && seen.add(name) {
			names = append(names, name)
		}
	}
	return names
}

// namedQueries returns the names that WITH clauses define, and the keywords that can stand where a table does.
func namedQueries(words []string) nameSet {
	names := nameSet{"lateral": true, "values": true}
	for i := 1; i+1 < len(words); i++ {
		if !slices.Contains([]string{"with", "recursive", ","}, words[i-1]) {
			continue
		}
		next := i + 1
		if words[next] == "(" { // The query's columns.
			next += max(slices.Index(words[next:], ")"), 0) + 1
		}
		if words[i-1] != "," || next+1 < len(words) && words[next] == "as" && words[next+1] == "(" {
			names.add(strings.Trim(words[i], "`\""))
		}
	}
	return names
}
