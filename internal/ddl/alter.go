package ddl

import (
	"cmp"
	"slices"
	"strings"

	"terraform-provider-metastore/internal/catalog"
)

// maintenance are the ALTERs that work on files or statistics, and define nothing.
var maintenance = []string{
	"TOUCH", "COMPACT", "CONCATENATE", "ARCHIVE", "UNARCHIVE", "UPDATE STATISTICS", "SET COLUMN STATS",
	"EXECUTE", "SET CACHED", "SET UNCACHED",
}

// An alteration is one form of ALTER, and the kinds of object that have it.
type alteration struct {
	phrase string
	kinds  kinds
	apply  func(*definition)
}

type kinds struct{ table, iceberg, view bool }

func (k kinds) has(kind Kind) bool {
	return k.table && kind == Table || k.iceberg && kind == Iceberg || k.view && kind == View
}

var (
	anyKind     = kinds{table: true, iceberg: true, view: true}
	anyTable    = kinds{table: true, iceberg: true}
	hiveTable   = kinds{table: true}
	icebergOnly = kinds{iceberg: true}
)

// alterations are tried in order, so a phrase comes before any that it begins with.
var alterations = []alteration{
	{"RENAME TO", anyKind, (*definition).rename},
	{"SET TBLPROPERTIES", anyKind, (*definition).setProperties},
	{"UNSET TBLPROPERTIES", anyKind, (*definition).unsetProperties},
	{"SET OWNER", anyKind, (*definition).setOwner},
	{"SET AUTHORIZATION", anyKind, (*definition).setOwner},
	{"OWNER", anyKind, (*definition).setOwner},
	{"AS", kinds{view: true}, (*definition).replaceQuery},
	{"SET LOCATION", anyTable, (*definition).setLocation},

	{"ADD PARTITION FIELD", icebergOnly, (*definition).addPartitionField},
	{"DROP PARTITION FIELD", icebergOnly, (*definition).dropPartitionField},
	{"REPLACE PARTITION FIELD", icebergOnly, (*definition).replacePartitionField},
	{"SET PARTITION SPEC", icebergOnly, (*definition).setPartitionSpec},
	{"SET IDENTIFIER FIELDS", icebergOnly, (*definition).setIdentifiers},
	{"DROP IDENTIFIER FIELDS", icebergOnly, (*definition).dropIdentifiers},
	{"SET PROPERTIES", icebergOnly, (*definition).setTrinoProperties},
	{"WRITE", icebergOnly, (*definition).writeOrder},

	{"ADD COLUMNS", anyTable, (*definition).addColumns},
	{"ADD COLUMN", anyTable, (*definition).addColumns},
	{"REPLACE COLUMNS", anyTable, (*definition).replaceColumns},
	{"DROP COLUMNS", anyTable, (*definition).dropColumns},
	{"DROP COLUMN", anyTable, (*definition).dropColumns},
	{"RENAME COLUMN", anyTable, (*definition).renameColumn},
	{"CHANGE", anyTable, (*definition).changeColumn},
	{"ALTER", anyTable, (*definition).changeColumn},
	{"PARTITION COLUMN", hiveTable, (*definition).retypePartitionKey},
	{"DROP CONSTRAINT", hiveTable, (*definition).dropConstraint},
	{"ADD", hiveTable, (*definition).addPartitionsOrConstraint},
	{"DROP", hiveTable, (*definition).dropPartitions},
	{"PARTITION", hiveTable, (*definition).alterPartition},

	{"SET SERDEPROPERTIES", hiveTable, (*definition).serdeProperties},
	{"UNSET SERDEPROPERTIES", hiveTable, (*definition).unsetSerdeProperties},
	{"SET SERDE", hiveTable, (*definition).setSerde},
	{"SET FILEFORMAT", hiveTable, (*definition).setFileFormat},
	{"CLUSTERED BY", hiveTable, func(d *definition) { d.mark(d.pos, "bucketing"); d.bucketing() }},
	{"NOT CLUSTERED", hiveTable, func(d *definition) { d.table.Bucketing = nil }},
	{"NOT SORTED", hiveTable, func(d *definition) { cmp.Or(d.table.Bucketing, &catalog.Bucketing{}).SortBy = nil }},
	{"SKEWED BY", hiveTable, func(d *definition) { d.mark(d.pos, "skew"); d.skew() }},
	{"NOT SKEWED", hiveTable, func(d *definition) { d.table.Skew = nil }},
	{"NOT STORED AS DIRECTORIES", hiveTable, func(d *definition) { cmp.Or(d.table.Skew, &catalog.Skew{}).StoredAsDirectories = false }},
}

func (s *script) alter() {
	ifExists := s.accept("IF EXISTS")
	name := s.tableName()
	if s.seesMaintenance() {
		s.abandoned = true
		return
	}
	if ifExists && s.lacksTable(name.id()) {
		s.passOverUndeclared(name)
		return
	}
	d := s.altered(name)
	if d == nil {
		return
	}
	at := s.here()
	s.ofPartitions = d.object.Kind == Table && s.sees(partitionChanges...)
	for _, a := range alterations {
		if !s.accept(a.phrase) {
			continue
		}
		if !a.kinds.has(d.object.Kind) {
			s.unsupported(at, "this ALTER is not supported for the %s %s; write its outcome into the CREATE", d.object.Kind, name.id())
			return
		}
		if s.ofPartitions { // What follows takes time for each column, and there may be 100,000 such statements.
			a.apply(d)
			s.endStatement()
			d.doubtLiterals()
			return
		}
		before := d.columnsOfAvroSchema()
		d.object.noteFirstColumns()
		d.alterWithReach(a)
		s.endStatement()
		d.doubtLiterals()
		if d.object.Kind == Table {
			d.noteOverruledChange(before, at)
			d.adoptAvroSchema()
			d.spellNames()
		}
		s.noteOutcome(d.object, s.place(s.start))
		return
	}
	if s.peek().kind == word {
		s.unsupported(at, "ALTER ... %.40s is not supported; write its outcome into the CREATE, or run it in an engine", strings.ToUpper(s.peek().text))
	}
	s.expected("a change such as ADD COLUMNS or SET TBLPROPERTIES")
}

// seesMaintenance also takes work on partitions for that, where only tables are wanted.
func (s *script) seesMaintenance() bool {
	start := s.peek().start
	defer func() { s.pos = start }()
	if s.tablesOnly && s.sees(partitionChanges...) && !s.sees("ADD PARTITION FIELD") {
		return true
	}
	if s.accept("PARTITION (") {
		for s.peek().kind != endOfText && !s.next().is(")") {
			continue
		}
	}
	return s.seesData(maintenance)
}

// altered returns the table or view that a statement changes, or nil if the statement is dealt with.
func (s *script) altered(name objectName) *definition {
	id := name.id()
	s.target = s.byID[id]
	switch {
	case s.alterTemporary(name), s.unread[id]:
		s.abandoned = true
	case s.target != nil:
		return s.define(s.target)
	case s.sees(partitionDrops...) && !s.awaited[id]: // Like DROP TABLE, it removes only what the files added.
		if postponed := s.postpone(id, id); !postponed {
			s.passOverUndeclared(name)
		}
	case s.awaited[id] || s.sees(partitionAdds...):
		if postponed := s.postpone(id, id); !postponed {
			s.missingTarget(id, name.at)
		}
	default:
		s.missingTarget(id, name.at)
	}
	return nil
}

func (d *definition) rename() {
	name, former := d.tableName(), d.object.ID()
	if other := d.byID[name.id()]; other != nil {
		d.failIn(name.at, "%s already exists, from %s; drop it first, or choose another name", name.id(), other.at.position())
	}
	if d.err != nil {
		return
	}
	delete(d.byID, former)
	d.table.Database, d.table.Name = name.database, name.name
	d.byID[name.id()] = d.object
	d.object.FormerIDs = append(d.object.FormerIDs, former)
	d.renameLife(d.object, d.place(d.start))
	d.object.mark(name.at, "name", nil)
	d.eachForeignKey(former, func(c *catalog.Constraint) { c.Parent = name.id() })
}

func (d *definition) eachForeignKey(parent string, change func(*catalog.Constraint)) {
	if len(d.object.Constraints) == 0 { // Only a key can be referred to.
		return
	}
	for _, o := range d.byID {
		for i, c := range o.Constraints {
			if c.Parent == parent {
				change(&o.Constraints[i])
			}
		}
	}
}

func (d *definition) setProperties() {
	d.properties(d.setParameter)
	d.finishParameters()
}

func (d *definition) unsetProperties() {
	d.propertyKeys(func(key string, at place) {
		key, _ = d.asAthenaStores(key, "")
		switch {
		case key == catalog.CommentParameter:
			d.table.Comment = ""
		case isImplied(key):
			d.noteLostParameter(key, "", at)
		default:
			d.object.unset("parameters", key, at)
		}
	})
}

func (d *definition) unsetSerdeProperties() {
	d.propertyKeys(func(key string, at place) { d.object.unset("serde_parameters", key, at) })
}

func (d *definition) setOwner() {
	d.refuseInTables(d.here(), "an owner would be lost; set it in metastore_table, or read the file with metastore_ddl")
	d.mark(d.peek().start, "owner")
	d.table.Owner = d.owner()
}

func (d *definition) setLocation() {
	for name := range d.object.Partitions {
		d.pinPartition(name, name)
	}
	d.mark(d.peek().start, "location")
	d.table.Location = d.location()
	if _, ok := d.table.SerdeParameters[catalog.PathParameter]; ok {
		d.table.SerdeParameters[catalog.PathParameter] = catalog.CanonicalLocation(d.table.Location)
	}
}

func (d *definition) setSerde() {
	d.mark(d.peek().start, "serde")
	d.table.Storage.Serde = d.className()
	if d.accept("WITH SERDEPROPERTIES") {
		d.serdeProperties()
	}
}

func (d *definition) setFileFormat() {
	d.mark(d.peek().start, "input_format")
	if stated := d.fileFormat(); d.storage.provider == "" {
		stated.Serde = cmp.Or(stated.Serde, d.table.Storage.Serde)
		d.table.Storage = stated
	}
}

// fileFormat reads what follows SET FILEFORMAT. That need not name a serde.
func (d *definition) fileFormat() catalog.Storage {
	if d.storedAs(); d.storage.provider != "" {
		d.unsupported(d.place(d.start), "only an engine can convert a table to Iceberg")
	}
	if d.accept("SERDE") {
		d.storage.storedAs.Serde = d.className()
	}
	return d.storage.storedAs
}

func (d *definition) addPartitionsOrConstraint() {
	if d.seesTableConstraint() {
		d.tableConstraint()
	} else {
		d.addPartitions()
	}
}

func (d *definition) dropConstraint() {
	ifExists, at := d.accept("IF EXISTS"), d.here()
	name := d.name("the constraint's name")
	cascades := !d.accept("RESTRICT") && d.accept("CASCADE")
	switch i := slices.IndexFunc(d.object.Constraints, func(c catalog.Constraint) bool { return c.Name == name }); {
	case i < 0 && !ifExists:
		d.failIn(at, "%s has no constraint named %q", d.object.ID(), name)
	case i >= 0 && cascades && d.object.Constraints[i].Kind == catalog.PrimaryKey:
		for _, o := range d.byID {
			o.keepConstraints(func(c catalog.Constraint) bool { return c.Parent != d.object.ID() })
		}
	}
	d.object.keepConstraints(func(c catalog.Constraint) bool { return c.Name != name })
}

// commentOn reads the COMMENT ON of Spark, Trino and Impala.
func (s *script) commentOn() {
	var comment *string
	switch {
	case s.acceptAny("DATABASE", "SCHEMA", "NAMESPACE"):
		if o := s.alteredDatabase(); o != nil {
			o.mark(s.here(), "comment", nil)
			comment = &o.Database.Comment
		}
	case s.acceptAny("TABLE", "VIEW"):
		if d := s.altered(s.tableName()); d != nil {
			comment = &d.table.Comment
		}
	default:
		s.expect("COLUMN")
		comment = s.columnComment()
	}
	if comment == nil {
		return
	}
	s.expect("IS")
	*comment = ""
	if !s.accept("NULL") {
		*comment = s.quoted("a comment")
	}
	s.endStatement()
}

func (s *script) columnComment() *string {
	at := s.here()
	_, parts := s.nameParts("a column's name", 3)
	if len(parts) == 1 {
		s.expected(`"." and the column's name`)
		return nil
	}
	parts = append([]string{s.database}, parts...)[len(parts)-2:]
	d := s.altered(objectName{database: parts[0], name: parts[1], at: at})
	if d == nil {
		return nil
	}
	if d.object.isTrinoView() && d.table.Columns == nil {
		return d.object.commentOn(parts[2], at)
	}
	if d.object.Kind == View && d.table.Columns == nil {
		s.unsupported(at, "a view's column takes its comment in the column list of CREATE VIEW")
	}
	return &d.columnNamed(parts[2], at).Comment
}
