package catalog

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"terraform-provider-metastore/internal/checks"
	"terraform-provider-metastore/internal/problem"
)

// Trino keeps a view's whole definition as JSON, in base64, in a comment that stands for its text.
// It knows its own views by a parameter together with a fixed comment.
const (
	trinoViewPrefix    = "/* Presto View: "
	trinoViewSuffix    = " */"
	trinoViewComment   = "Presto View"
	trinoViewParameter = "presto_view"
)

// A TrinoView is the definition of a view in Trino's dialect.
type TrinoView struct {
	SQL     string
	Comment string
	// Columns have Trino's types. Hive's spellings are taken too.
	Columns []Column
	// Catalog and Schema, as Trino names them, complete the names in SQL that lack them.
	Catalog, Schema string
	// RunAsInvoker runs the query with its reader's rights, not with those of the view's owner.
	RunAsInvoker bool
}

type trinoDefinition struct {
	SQL          string        `json:"originalSql"`
	Catalog      string        `json:"catalog,omitempty"`
	Schema       string        `json:"schema,omitempty"`
	Columns      []trinoColumn `json:"columns"`
	Comment      string        `json:"comment,omitempty"`
	Owner        string        `json:"owner,omitempty"`
	RunAsInvoker bool          `json:"runAsInvoker"`
}

type trinoColumn struct {
	Name    string `json:"name"`
	Type    string `json:"type"`
	Comment string `json:"comment,omitempty"`
}

// IsTrinoView reports whether t is a view in Trino's form. A materialized one is not.
func (t StoredTable) IsTrinoView() bool {
	return t.Type == VirtualView && isTrue(t.Parameters[trinoViewParameter]) && strings.HasPrefix(t.SQL, trinoViewPrefix)
}

func (t StoredTable) decodeTrinoView(into any) error {
	content, err := base64.StdEncoding.DecodeString(strings.TrimSuffix(strings.TrimPrefix(t.SQL, trinoViewPrefix), trinoViewSuffix))
	if err != nil {
		return err
	}
	return json.Unmarshal(content, into)
}

// TrinoView decodes the definition of a view in Trino's form.
func (t StoredTable) TrinoView() (TrinoView, error) {
	if !t.IsTrinoView() {
		return TrinoView{}, fmt.Errorf("%s is not a Trino view", t.ID())
	}
	var d trinoDefinition
	if err := t.decodeTrinoView(&d); err != nil {
		return TrinoView{}, fmt.Errorf("the definition of the Trino view %s is damaged: %w", t.ID(), err)
	}
	v := TrinoView{SQL: d.SQL, Comment: d.Comment, Catalog: d.Catalog, Schema: d.Schema, RunAsInvoker: d.RunAsInvoker}
	for _, column := range d.Columns {
		v.Columns = append(v.Columns, Column(column))
	}
	return v, nil
}

// WithTrinoView returns t as a view in Trino's form, which runs as t's owner unless it runs as its
// reader. Members of its definition that are unknown here survive, and so do its parameters.
func (t StoredTable) WithTrinoView(v TrinoView) StoredTable {
	d := trinoDefinition{SQL: CanonicalTrinoSQL(v.SQL), Catalog: v.Catalog, Schema: v.Schema, Comment: v.Comment, RunAsInvoker: v.RunAsInvoker}
	if !v.RunAsInvoker { // Trino refuses a definition that has both.
		d.Owner = t.Owner
	}
	for _, column := range v.Columns {
		if canonical, err := TrinoType(column.Type); err == nil {
			column.Type = canonical
		}
		d.Columns = append(d.Columns, trinoColumn(column))
	}
	// Texts and flags always encode, and a damaged definition has nothing to keep.
	var stored map[string]json.RawMessage
	if t.IsTrinoView() {
		_ = t.decodeTrinoView(&stored)
	}
	members := map[string]json.RawMessage{"path": json.RawMessage("[]")}
	maps.Copy(members, stored)
	for _, optional := range []string{"catalog", "schema", "comment"} {
		delete(members, optional)
	}
	if v.RunAsInvoker {
		delete(members, "owner")
	}
	content, _ := json.Marshal(d)
	_ = json.Unmarshal(content, &members)
	content, _ = json.Marshal(members)

	parameters := map[string]string{}
	maps.Copy(parameters, t.Parameters)
	parameters[trinoViewParameter] = "true"
	t.Type, t.Comment, t.Parameters = VirtualView, trinoViewComment, parameters
	t.Columns = []Column{{Name: "dummy", Type: "string"}}
	t.SQL = trinoViewPrefix + base64.StdEncoding.EncodeToString(content) + trinoViewSuffix
	t.ExpandedSQL = "/* " + trinoViewComment + " */"
	return t
}

// Differences names the attributes in which two views differ by more than spelling.
func (v TrinoView) Differences(other TrinoView) []string {
	return differing([]comparison{
		{"sql", SameTrinoSQL(v.SQL, other.SQL)},
		{"comment", SameText(v.Comment, other.Comment)},
		{"columns", SameTrinoColumns(v.Columns, other.Columns)},
		{"default_catalog", SameName(v.Catalog, other.Catalog)},
		{"default_schema", SameName(v.Schema, other.Schema)},
		{"run_as_invoker", v.RunAsInvoker == other.RunAsInvoker},
	})
}

// SameTrinoColumns is [SameColumns] for Trino's dialect.
func SameTrinoColumns(a, b []Column) bool {
	return slices.EqualFunc(a, b, func(a, b Column) bool {
		return SameName(a.Name, b.Name) && SameTrinoType(composed(a.Type), composed(b.Type)) && SameText(a.Comment, b.Comment)
	})
}

// withHiveEscapes lets Trino's SQL, in which a backslash is an ordinary character, be split as Hive's is.
func withHiveEscapes(sql string) string { return strings.ReplaceAll(sql, `\`, `\\`) }

// CanonicalTrinoSQL is [CanonicalSQL] for Trino's dialect.
func CanonicalTrinoSQL(sql string) string {
	return strings.ReplaceAll(CanonicalSQL(withHiveEscapes(sql)), `\\`, `\`)
}

// SameTrinoSQL is [SameSQL] for Trino's dialect.
func SameTrinoSQL(a, b string) bool { return SameSQL(withHiveEscapes(a), withHiveEscapes(b)) }

// Validate checks a declared view against what Trino needs to read it.
func (v TrinoView) Validate() problem.List {
	var ps problem.List
	sql := withHiveEscapes(v.SQL)
	checkSQL(&ps, sql)
	if !ps.Stops() && slices.ContainsFunc(wordsOf(sql), func(word string) bool { return strings.HasPrefix(word, "`") }) {
		checks.ViewQuery.Errorf(&ps, problem.Path{"sql"}, "Invalid query", "Trino has no back-quotes. Put such a name in double quotes.")
	}
	v.checkDefaults(&ps)
	if v.Columns != nil && len(v.Columns) == 0 || len(v.Columns) > MaxColumns {
		checks.ColumnCount.Errorf(&ps, problem.Path{"columns"}, "Invalid number of columns",
			"A Trino view lists each column of its query, 1 to %d of them, and this view has %d.", MaxColumns, len(v.Columns))
		return ps
	}
	names := nameSet{}
	for i, column := range v.Columns {
		if at := (problem.Path{"columns", i, "name"}); column.Name == "" {
			checks.ColumnName.Errorf(&ps, at, "Invalid column name", "A column's name cannot be empty.")
		} else if !names.add(column.Name) {
			checks.DuplicateColumn.Errorf(&ps, at, "Duplicate column",
				"%.200q is listed twice. Letter case does not tell columns apart.", column.Name)
		}
		if _, err := TrinoType(column.Type); err != nil {
			checks.ColumnType.Errorf(&ps, problem.Path{"columns", i, "type"}, "Invalid column type",
				"The type of %.200q cannot be read: %v.", column.Name, err)
		}
	}
	return ps
}

func (v TrinoView) checkDefaults(ps *problem.List) {
	if v.Schema != "" && v.Catalog == "" {
		checks.ViewDialect.Errorf(ps, problem.Path{"default_schema"}, "Schema without a catalog",
			"Trino takes default_schema only with default_catalog. Set both, or neither.").DependsOn(problem.Path{"default_catalog"})
	}
}
