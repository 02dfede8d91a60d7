package sqlschema

import (
	"fmt"
	"slices"
	"strings"
)

func upgradeFrom(version string) (upgrade, bool) {
	i := slices.IndexFunc(upgrades, func(u upgrade) bool { return u.from == version })
	if i < 0 {
		return upgrade{}, false
	}
	return upgrades[i], true
}

// renamed returns the upgrade's renames as the engine spells them, and the older model after them.
func (u upgrade) renamed(d dialect) ([]rename, *catalog) {
	model := d.model(u.from).clone()
	for _, name := range u.leaves {
		model.removeTable(name)
	}
	var renames []rename
	add := func(r rename) {
		if model.rename(r) {
			renames = append(renames, r)
		}
	}
	if u.upperCases {
		for _, t := range d.model(u.from).Tables {
			for _, r := range recased(t, strings.ToUpper) {
				add(r)
			}
		}
	}
	for _, r := range u.renames {
		t := model.tableInAnyCase(r.table)
		add(rename{table: t.Name, column: spelledLike(t, r.column), to: spelledLike(t, r.to)})
	}
	return renames, model
}

// hasBegun looks for a table or a column that only this upgrade would have added, renamed or dropped.
func (u upgrade) hasBegun(in *inspection) bool {
	from := in.dialect.model(u.from)
	for _, wanted := range in.dialect.model(u.to).Tables {
		t, old := in.catalog.table(wanted.Name), from.table(wanted.Name)
		if t == nil {
			continue
		}
		if old == nil {
			return true
		}
		gone := columnsOnlyIn(old, t)
		rekeyed := !slices.ContainsFunc(wanted.Keys, func(k key) bool { return !t.hasKey(k) })
		if len(gone) > 0 && rekeyed && slices.Equal(gone, columnsOnlyIn(old, wanted)) && t.hasColumns(columnsOnlyIn(wanted, old)) {
			return true
		}
	}
	return false
}

// isDone reports whether the structure is wholly that of the newer version. Rows are migrated
// before the last changes to the structure, so then they are done too.
func (u upgrade) isDone(in *inspection) bool {
	if len(in.differences(u.to, in.catalog)) > 0 {
		return false
	}
	_, old := u.renamed(in.dialect)
	return len(retire(old, in.dialect.model(u.to), in.catalog)) == 0
}

// A retirement is what a table still has that the newer version has given up.
type retirement struct {
	whole       bool
	foreignKeys []foreignKey
	keys        []key
	columns     []string
}

func retire(from, to, schema *catalog) map[string]retirement {
	retirements := map[string]retirement{}
	for _, old := range from.Tables {
		t, wanted := schema.table(old.Name), to.table(old.Name)
		if t == nil {
			continue
		}
		if wanted == nil {
			retirements[t.Name] = retirement{whole: true}
			continue
		}

		var r retirement
		for _, k := range t.Keys {
			sameColumns := func(other key) bool { return slices.Equal(k.Columns, other.Columns) }
			if slices.ContainsFunc(old.Keys, sameColumns) && !slices.ContainsFunc(wanted.Keys, sameColumns) {
				r.keys = append(r.keys, k)
			}
		}
		r.columns = slices.DeleteFunc(columnsOnlyIn(old, wanted), func(name string) bool { return t.column(name) == nil })
		for _, f := range t.ForeignKeys {
			if slices.ContainsFunc(f.Columns, func(name string) bool { return slices.Contains(r.columns, name) }) {
				r.foreignKeys = append(r.foreignKeys, f)
			}
		}
		if len(r.keys)+len(r.columns) > 0 {
			retirements[t.Name] = r
		}
	}
	return retirements
}

// upgrade plans one upgrade. The order is what makes it resumable: everything is added before rows
// are migrated, nothing is dropped until they are, and VERSION changes last.
func (p *planner) upgrade(u upgrade) error {
	renames, old := u.renamed(p.dialect)
	for _, r := range renames {
		p.rename(r)
	}

	var introduced, lost []string
	for _, d := range p.found.differences(u.to, old) {
		introduced = append(introduced, d.name())
	}
	accept := func(d difference) bool { return slices.Contains(introduced, d.name()) || p.request.accepts(d) }
	for _, d := range p.found.differences(u.to, p.schema) {
		if d.meansLostData() && !accept(d) {
			lost = append(lost, d.name())
		}
	}
	if len(lost) > 0 {
		return &RefusalError{Setting: "restore", Summary: "The schema is missing tables or columns", Detail: fmt.Sprintf(
			"The schema cannot be upgraded without the missing tables and columns. Recover them from a backup. "+
				"Or, to have them created again with no data, leave them out of ignore_drift and set:\n\n  restore = %s", hclList(lost))}
	}

	p.guards = append(p.guards, u.guards...)
	p.addMissing(u.to, accept)
	p.repairRows(u.to, accept)
	for _, f := range u.fills {
		p.emitTemplate(f.statement())
	}
	for _, migration := range u.migrations {
		p.emitTemplate(migration)
	}
	retirements := retire(old, p.dialect.model(u.to), p.schema)
	p.reshape(u.to, accept, retirements)
	p.dropTables(retirements)
	p.writeLabel(u.to)
	return nil
}

func (f fill) statement() template {
	statement := fmt.Sprintf("UPDATE %s SET %s = %s WHERE %[2]s IS NULL", tableRef(f.table), columnRef("", f.column), f.value)
	if f.condition != "" {
		statement += " AND " + f.condition
	}
	return template(statement)
}

func (p *planner) rename(r rename) {
	if !p.schema.rename(r) {
		return
	}
	if r.column == "" {
		p.emit(renameTableStatement(p.dialect, r.table, r.to))
		p.readings[r.to] = p.readings[strings.ToUpper(r.table)] // counters are named in upper case
	} else {
		t := p.schema.table(r.table)
		p.emit(p.dialect.renameColumn(r.table, r.column, *t.column(r.to)))
		p.noteKeyless(t)
	}
	p.altered = append(p.altered, r.table)
}

// dropTables drops a table only after those that refer to it.
func (p *planner) dropTables(retirements map[string]retirement) {
	var drop func(t *table)
	drop = func(t *table) {
		if !retirements[t.Name].whole || p.schema.table(t.Name) == nil {
			return
		}
		p.schema.removeTable(t.Name)
		for _, other := range slices.Clone(p.schema.Tables) {
			if slices.ContainsFunc(other.ForeignKeys, func(f foreignKey) bool { return f.RefTable == t.Name }) {
				drop(other)
			}
		}
		p.emit("DROP TABLE " + p.dialect.quote(t.Name))
		p.altered, p.dropped = append(p.altered, t.Name), append(p.dropped, t.Name)
	}
	for _, t := range slices.Clone(p.schema.Tables) {
		drop(t)
	}
}
