package ddl

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/ddl/query"
	"terraform-provider-metastore/internal/engines"
)

// A view in Trino's dialect names each table with its catalog. So its canonical query means the same whatever catalog
// and schema are stored beside it, and no statement says those.

// trinoHeading begins the statement of such a view.
const trinoHeading = "-- dialect: trino"

func (o *Object) isTrinoView() bool { return o.Table.Dialect == catalog.TrinoDialect }

func (s *script) createTrinoView(how creation) {
	s.trino, s.last = true, token{}
	own := s.viewCatalog()
	name := s.objectName("a view's name")
	view := catalog.Table{
		Database: name.database, Name: name.name, Type: catalog.VirtualView, Dialect: catalog.TrinoDialect, Parameters: map[string]string{},
	}
	d := s.define(s.begin(&Object{Kind: View, Table: view, ownCatalog: cmp.Or(own, s.catalog, s.options.trinoCatalog())}, name.at))
	if s.sees("(") {
		d.mark(s.peek().start, "columns")
		s.list(d.viewColumn)
	}
	for s.err == nil && !s.accept("AS") {
		d.trinoViewClause()
	}
	d.readQuery()
	d.finishParameters()
	s.add(d.object, how)
}

// viewCatalog reads a catalog of any name before a view's database, as SHOW CREATE VIEW prints it. It must be one over this metastore.
func (s *script) viewCatalog() string {
	start := s.peek().start
	name := s.name("a view's name")
	if s.accept(".") {
		rest := s.peek().start
		if s.next(); s.sees(".") {
			s.pos = rest
			return name
		}
	}
	s.pos = start
	return ""
}

// trinoCatalog is that of the tables in a view of Trino's, where neither they nor a statement names one.
func (o Options) trinoCatalog() string {
	switch {
	case len(o.TrinoCatalogs) > 0:
		return o.TrinoCatalogs[0]
	case isOnlyAthena(o.Engines):
		return "awsdatacatalog"
	}
	return "hive"
}

func isOnlyAthena(listed engines.Listed) bool {
	return listed.Among(catalog.TrinoDialect.Engines()) == engines.Athena
}

// parseOwnQuery reads a query in the dialect of the view that is being defined.
func (d *definition) parseOwnQuery(sql string) *query.Query {
	if !d.object.isTrinoView() {
		return query.Parse(sql, d.database)
	}
	own := d.object.ownCatalog
	return query.ParseTrino(sql, query.TrinoScope{
		Catalog: cmp.Or(d.catalog, own), Schema: d.database, OwnCatalogs: append([]string{own}, d.source.catalogs...),
	})
}

func parseTrinosQuery(view catalog.Table) *query.Query {
	return query.ParseTrino(catalog.CanonicalTrinoSQL(view.SQL), query.TrinoScope{
		Catalog: strings.ToLower(view.DefaultCatalog), Schema: strings.ToLower(view.DefaultSchema),
	})
}

func (d *definition) trinoViewClause() {
	switch start := d.peek().start; {
	case d.accept("COMMENT"):
		d.mark(start, "comment")
		d.table.Comment = d.quoted("the view's comment")
	case d.sees("SECURITY DEFINER", "SECURITY INVOKER"):
		d.next()
		d.table.RunAsInvoker = d.next().is("INVOKER")
	case d.accept("WITH"):
		d.list(func() {
			if p := d.trinoProperty(); p.key == "extra_properties" {
				d.applySharedProperty(p)
			} else {
				d.unsupported(d.place(p.start), "Trino's property %.60s is not supported for a view; remove it, or create the view in Trino", p.key)
			}
		})
	default:
		d.expected("COMMENT, SECURITY, WITH or AS")
	}
}

// A columnComment is one that COMMENT ON gives a column of a view, before its query has given it any.
type columnComment struct {
	column, text string
	at           place
}

// commentOn returns where the comment of such a column goes.
func (o *Object) commentOn(column string, at place) *string {
	o.columnComments = append(o.columnComments, columnComment{column: column, at: at})
	return &o.columnComments[len(o.columnComments)-1].text
}

// finishTrinoView is for one whose columns are known. It takes the names of its query's outputs.
func (o *Object) finishTrinoView(outputs []query.Column) Findings {
	for i, output := range outputs {
		if listed := o.Table.Columns[i].Name; !catalog.SameName(listed, output.Name) {
			return Findings{o.queryPlace(output.Offset).finding("Trino names a view's columns only in its query; write AS %s here", query.SpellTrinoName(listed))}
		}
	}
	for _, comment := range o.columnComments {
		at := slices.IndexFunc(o.Table.Columns, func(c catalog.Column) bool { return catalog.SameName(c.Name, comment.column) })
		if at < 0 {
			return Findings{comment.at.finding("%s has no column named %q", o.ID(), comment.column)}
		}
		o.Table.Columns[at].Comment = comment.text
	}
	return o.Findings(o.Table.Validate())
}

// WithOwnCatalog returns a view of Trino's as it is first stored: with the catalog that stands for the metastore in its query, from
// which an export learns that name. A stored view keeps the one that it has, on which its text may rest.
func (o *Object) WithOwnCatalog() *Object {
	o = new(*o)
	o.Table.DefaultCatalog = o.ownCatalog
	return o
}

// TakeQueryOf gives a view the canonical query of its stored self.
func (o *Object) TakeQueryOf(stored catalog.Table) {
	o.Table.SQL, o.ownCatalog = CanonicalQuery(stored), strings.ToLower(stored.DefaultCatalog)
	o.Table.DefaultCatalog, o.Table.DefaultSchema = "", ""
}

// renderTrinoView writes statements that Trino can run, unless they are to have types.
func (o *Object) renderTrinoView(withTypes bool) string {
	view := o.Table
	name := query.SpellTrinoName(strings.ToLower(view.Database)) + "." + query.SpellTrinoName(strings.ToLower(view.Name))
	created := name
	if !withTypes && o.ownCatalog != "" && !query.IsUsualCatalog(o.ownCatalog) {
		created = query.SpellTrinoName(o.ownCatalog) + "." + name
	}
	var columns, later []string
	if view.Owner != "" {
		later = append(later, "ALTER VIEW "+name+` SET AUTHORIZATION "`+strings.ReplaceAll(view.Owner, `"`, `""`)+`"`)
	}
	for _, c := range view.Columns {
		column := query.SpellTrinoName(strings.ToLower(c.Name))
		if withTypes || o.notesTypes {
			if spelt, _ := catalog.TrinoType(c.Type); withTypes || c.Type != "" {
				column += typeNote(cmp.Or(spelt, c.Type))
			}
			columns = append(columns, column+trinoTextClause(" COMMENT", c.Comment))
		} else if c.Comment != "" {
			later = append(later, "COMMENT ON COLUMN "+name+"."+column+trinoTextClause(" IS", c.Comment))
		}
	}
	security := ""
	if view.RunAsInvoker {
		security = "SECURITY INVOKER"
	}
	create := joinLines(trinoHeading, "CREATE VIEW "+created+block("", columns),
		trinoTextClause("COMMENT", view.Comment), security, renderExtraProperties(view.Parameters), "AS", o.canonicalQuery())
	return strings.Join(append([]string{create}, later...), ";\n")
}

func trinoTextClause(keyword, text string) string {
	if text == "" {
		return ""
	}
	return keyword + " " + query.SpellTrinoText(text)
}

func renderExtraProperties(parameters map[string]string) string {
	keys := slices.DeleteFunc(slices.Sorted(maps.Keys(parameters)), isImplied)
	if len(keys) == 0 {
		return ""
	}
	values := each(keys, func(key string) string { return query.SpellTrinoText(parameters[key]) })
	return "WITH (extra_properties = MAP(ARRAY[" + strings.Join(each(keys, query.SpellTrinoText), ", ") + "], ARRAY[" + strings.Join(values, ", ") + "]))"
}
