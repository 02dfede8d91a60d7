package sqlschema

import (
	"fmt"
	"slices"
	"strings"
)

// On PostgreSQL a table belongs to the role that made it, and no other may use it. So a table that
// an administrator adds would be of no use to the metastore, unless it is made like the others.

// access is who may do what with a live table. It is the zero value on MySQL, and for a planned table.
type access struct {
	Owner  string
	Grants []grant
	// These are about the connected user.
	NotOwned, NotWritable, NotReadable bool
	// MayGiveToOwner is set if it may hand this table's owner another table.
	MayGiveToOwner bool
}

type grant struct {
	// Grantee is as SQL spells it.
	Grantee, Privilege string
}

// coreTables exist at every version, and from the first use of an auto-created schema.
var coreTables = []string{"DBS", "TBLS", "SDS", "SERDES", "CDS", "COLUMNS_V2", "SEQUENCE_TABLE"}

// hiveTables returns the catalog's tables that belong to the version.
func hiveTables(d dialect, version string, schema *catalog) []*table {
	model := d.model(version)
	return slices.DeleteFunc(slices.Clone(schema.Tables), func(t *table) bool { return model.table(t.Name) == nil })
}

// usualAccess is that of the role which owns most of the core tables, with the grants that all of
// its tables have. A grant on only some is left out: a report may read TBLS and not the tokens.
func usualAccess(tables []*table) access {
	votes := map[string]int{}
	var usual access
	for _, t := range tables {
		if slices.Contains(coreTables, t.Name) {
			votes[t.access.Owner]++
		}
		if usual.Owner == "" || votes[t.access.Owner] > votes[usual.Owner] {
			usual = t.access
		}
	}
	usual.Grants = slices.Clone(usual.Grants)
	for _, t := range tables {
		if t.access.Owner == usual.Owner {
			usual.Grants = slices.DeleteFunc(usual.Grants, func(g grant) bool { return !slices.Contains(t.access.Grants, g) })
		}
	}
	return usual
}

// diffOwners lists the live tables that have another owner than the usual one.
func diffOwners(tables []*table, usual access) []difference {
	var differences []difference
	for _, t := range tables {
		if t.access.Owner == "" || t.access.Owner == usual.Owner {
			continue
		}
		d := difference{kind: tableOwner, subject: t.Name, table: t, description: fmt.Sprintf(
			"The table %s belongs to %s and not to %s, as Hive's others do, so the metastore may be unable to use it.", t.Name, t.access.Owner, usual.Owner)}
		d.beyondUser = t.access.NotOwned || !usual.MayGiveToOwner
		if d.beyondUser {
			d.description += " Apply as an administrator, or have one run: " + giveTableStatement(t.Name, usual.Owner)
		}
		differences = append(differences, d)
	}
	return differences
}

func giveTableStatement(table, owner string) string {
	return fmt.Sprintf("ALTER TABLE %s OWNER TO %s", postgresDialect{}.quote(table), postgresDialect{}.quote(owner))
}

// shareAccess gives the usual owner and grants to what the plan has made, and to the accepted tables of other owners.
func (p *planner) shareAccess(version string, accept acceptor) {
	if p.usual.Owner == "" {
		return
	}
	tables := hiveTables(p.dialect, version, p.schema)
	strays := slices.DeleteFunc(diffOwners(tables, p.usual), func(d difference) bool { return !accept(d) })

	var shared []string
	sequences := p.sequences
	for _, t := range tables {
		isNew, isStray := t.access.Owner == "", slices.ContainsFunc(strays, func(d difference) bool { return d.table == t })
		if isStray || isNew && p.found.server.user != p.usual.Owner {
			p.emit(giveTableStatement(t.Name, p.usual.Owner)) // its indexes and sequences go with it
			p.givesTables = true
		}
		if !isNew && !isStray {
			continue
		}
		shared = append(shared, p.dialect.quote(t.Name))
		for _, c := range t.Columns {
			if c.sequence != "" || isNew && c.Generated {
				sequences = append(sequences, sequenceOf(t.Name, c))
			}
		}
	}
	p.emit(grantStatements(p.usual.Grants, shared, sequences)...)
}

// sequencePrivileges are what a privilege on a table needs of the table's sequence.
var sequencePrivileges = map[string]string{"SELECT": "SELECT", "INSERT": "USAGE", "UPDATE": "UPDATE"}

func grantStatements(grants []grant, tables, sequences []string) []string {
	var grantees, statements []string
	onTables, onSequences := map[string][]string{}, map[string][]string{}
	for _, g := range grants {
		if !slices.Contains(grantees, g.Grantee) {
			grantees = append(grantees, g.Grantee)
		}
		onTables[g.Grantee] = append(onTables[g.Grantee], g.Privilege)
		if privilege, needed := sequencePrivileges[g.Privilege]; needed {
			onSequences[g.Grantee] = append(onSequences[g.Grantee], privilege)
		}
	}
	add := func(privileges []string, kind string, objects []string, grantee string) {
		if len(privileges) > 0 && len(objects) > 0 {
			statements = append(statements, fmt.Sprintf("GRANT %s ON %s %s TO %s", strings.Join(privileges, ", "), kind, strings.Join(objects, ", "), grantee))
		}
	}
	for _, grantee := range grantees {
		add(onTables[grantee], "TABLE", tables, grantee)
		add(onSequences[grantee], "SEQUENCE", sequences, grantee)
	}
	return statements
}

// rotationSuffix ends the name of the second user in Secrets Manager's alternating rotation.
const rotationSuffix = "_clone"

// ownerAdvice warns of a new schema that is likely to get the wrong owner, for which no table can vouch yet.
func (s server) ownerAdvice() string {
	meant, isClone := strings.CutSuffix(s.user, rotationSuffix)
	if !isClone {
		meant = s.databaseOwner
	}
	if meant == "" || meant == s.user {
		return ""
	}
	return fmt.Sprintf("The tables will belong to %[1]q, and %[2]q will be unable to use them. "+
		"If the metastore logs in as %[2]q, set role = %[2]q in the provider's sql settings.", s.user, meant)
}
