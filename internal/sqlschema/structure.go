package sqlschema

import (
	"fmt"
	"slices"
)

// addMissing creates tables and adds columns. A column that needs a value is added without
// NOT NULL, which reshape sets once the rows have one.
func (p *planner) addMissing(version string, accept acceptor) {
	var missing []*table
	additions := map[string]alteration{}
	for _, d := range p.pending(version, accept) {
		switch d.kind {
		case missingTable:
			missing = append(missing, d.table)
		case missingColumn:
			a := additions[d.table.Name]
			a.addColumns = append(a.addColumns, p.addedColumn(d))
			additions[d.table.Name] = a
		}
	}

	for _, t := range referencedFirst(missing) {
		p.createTable(t)
	}
	for _, t := range p.dialect.model(version).Tables {
		if a, exists := additions[t.Name]; exists {
			p.alter(t.Name, a)
		}
	}
}

func (p *planner) addedColumn(d difference) column {
	c := d.column
	if c.NotNull && c.Default == "" {
		p.guardRestoredColumn(d)
		c.NotNull = false
	}
	c.Generated = false
	return c
}

// referencedFirst orders tables so that, cycles aside, each follows those that it refers to.
func referencedFirst(tables []*table) []*table {
	waiting := &catalog{Tables: slices.Clone(tables)}
	var ordered []*table
	var visit func(name string)
	visit = func(name string) {
		t := waiting.table(name)
		if t == nil {
			return
		}
		waiting.removeTable(name)
		for _, f := range t.ForeignKeys {
			visit(f.RefTable)
		}
		ordered = append(ordered, t)
	}
	for _, t := range tables {
		visit(t.Name)
	}
	return ordered
}

// createTable leaves to reshape the foreign keys that have nothing to refer to yet.
func (p *planner) createTable(model *table) {
	t := &table{Name: model.Name, Collation: model.Collation, Columns: slices.Clone(model.Columns), Checks: model.Checks}
	p.schema.Tables = append(p.schema.Tables, t)
	for _, k := range model.Keys {
		t.Keys = append(t.Keys, p.placeKey(t, k))
	}
	for _, f := range model.ForeignKeys {
		if target := p.schema.table(f.RefTable); target != nil && target.isUnique(f.RefColumns) {
			t.ForeignKeys = append(t.ForeignKeys, p.placeForeignKey(t, f))
		}
	}
	p.emit(p.dialect.createTable(t)...)

	if p.found.server.generatesPrimaryKey && !t.hasPrimaryKey() {
		t.Keys = append(t.Keys, key{Name: "PRIMARY", Kind: primaryKey, Columns: []string{"MY_ROW_ID"}})
	}
	p.noteKeyless(t)
}

// reshape changes columns and keys, each table at once, so that a key which is being replaced is
// never absent. Foreign keys follow, when all that they refer to is in place.
func (p *planner) reshape(version string, accept acceptor, retirements map[string]retirement) {
	for _, t := range p.dialect.model(version).Tables {
		if live := p.schema.table(t.Name); live != nil {
			p.reshapeTable(t, live, accept, retirements[t.Name])
		}
	}
	for _, d := range p.pending(version, accept) {
		if d.kind == missingForeignKey {
			p.guardForeignKey(d)
			p.alter(d.table.Name, alteration{addForeignKeys: []foreignKey{p.placeForeignKey(p.schema.table(d.table.Name), d.foreignKey)}})
		}
	}
}

func (p *planner) reshapeTable(model, t *table, accept acceptor, retired retirement) {
	// The catalog's table runs ahead of the statement, so that each new name sees those before it.
	before := t.clone()
	a := alteration{dropForeignKeys: retired.foreignKeys, dropKeys: retired.keys, dropColumns: retired.columns}
	a.applyTo(t)

	for _, d := range diffTable(p.dialect.engine(), model, t) {
		if !accept(d) {
			continue
		}
		switch d.kind {
		case missingKey, missingIndex:
			p.guardKey(d, before)
			p.raiseUnseenCounter(before, d.key, accept)
			k := p.placeKey(t, d.key)
			a.addKeys, t.Keys = append(a.addKeys, k), append(t.Keys, k)
		case missingCheck:
			if !p.found.server.ignoresChecks {
				p.guards = append(p.guards, checkGuards[d.check.Name])
				a.addChecks = append(a.addChecks, d.check)
			}
		case narrowColumn:
			t.column(d.column.Name).Type = d.column.Type
		case columnNullability:
			p.guardNotNull(d)
			t.column(d.column.Name).NotNull = d.column.NotNull
		case columnDefault:
			t.column(d.column.Name).Default = d.column.Default
		case columnGeneration:
			t.column(d.column.Name).Generated = true
		}
	}
	for _, c := range t.Columns {
		if old := *before.column(c.Name); c != old {
			a.changeColumns = append(a.changeColumns, columnChange{from: old, to: c, linked: p.schema.isLinked(t, c.Name)})
		}
	}

	*t = *before
	p.alter(t.Name, a)
}

func (p *planner) alter(name string, a alteration) {
	t := p.schema.table(name)
	a.table = name
	if t.access.Owner != p.found.server.user {
		a.otherOwner = t.access.Owner
	}
	statements := p.dialect.alterTable(a)
	if len(statements) == 0 {
		return
	}
	for _, change := range a.changeColumns {
		if change.startsGenerating() && change.to.sequence == "" {
			p.sequences = append(p.sequences, sequenceOf(name, change.to))
		}
	}
	p.noteDisturbed(a)
	a.applyTo(t)
	p.emit(statements...)
	p.altered = append(p.altered, name)
	p.noteKeyless(t)
}

func (p *planner) noteKeyless(t *table) {
	if !t.hasPrimaryKey() && !slices.Contains(p.keyless, t.Name) {
		p.keyless = append(p.keyless, t.Name)
	}
}

// placeKey fits a key in beside what others have made: a primary key, or something of the same name.
func (p *planner) placeKey(t *table, k key) key {
	if k.Kind == primaryKey && t.hasPrimaryKey() {
		k.Kind, k.Name = uniqueKey, t.Name+"_KEY"
	}
	taken, _ := p.dialect.takenNames(p.schema, t)
	k.Name = freeName(k.Name, taken)
	return k
}

func (p *planner) placeForeignKey(t *table, f foreignKey) foreignKey {
	_, taken := p.dialect.takenNames(p.schema, t)
	f.Name = freeName(f.Name, taken)
	return f
}

func freeName(name string, taken []string) string {
	free := name
	for n := 2; isListed(taken, free); n++ {
		free = fmt.Sprintf("%s_%d", name, n)
	}
	return free
}
