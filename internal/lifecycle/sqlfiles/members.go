package sqlfiles

import (
	"encoding/json"
	"maps"
	"slices"

	"golang.org/x/text/unicode/norm"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/checks"
	"terraform-provider-metastore/internal/ddl"
	"terraform-provider-metastore/internal/lifecycle"
	"terraform-provider-metastore/internal/plan"
	"terraform-provider-metastore/internal/problem"
)

// A member is an object that the state of a metastore_ddl holds.
type member struct {
	id, statement string
	origin        catalog.Origin
	// isVisitor marks one that is not in the state yet.
	isVisitor bool
	// The notes are shared, and never changed.
	*lifecycle.ObjectNotes
}

// members are by id.
type members map[string]*member

func membersOf(record lifecycle.Record[plan.DDL]) members {
	held, unremembered := make(members, len(record.Value.Objects.Content)), &lifecycle.ObjectNotes{}
	for id, statement := range record.Value.Objects.Content {
		held[id] = &member{id: id, statement: statement.Content, ObjectNotes: unremembered}
	}
	for _, group := range record.Memory.Objects {
		for id, origin := range group.Origins {
			if m := held[id]; m != nil {
				m.origin, m.ObjectNotes = origin, &group.ObjectNotes
			}
		}
	}
	return held
}

func (ms members) sorted() []*member {
	sorted := make([]*member, 0, len(ms))
	for _, id := range slices.Sorted(maps.Keys(ms)) {
		sorted = append(sorted, ms[id])
	}
	return sorted
}

// record returns the state of a resource with these members.
func (ms members) record(arguments plan.DDL, catalogName string) lifecycle.Record[plan.DDL] {
	statements := make(map[string]plan.Text, len(ms))
	var groups []lifecycle.ObjectGroup
	byNotes, byText := map[*lifecycle.ObjectNotes]int{}, map[string]int{}
	for _, m := range ms.sorted() {
		at, found := byNotes[m.ObjectNotes]
		if !found {
			text, _ := json.Marshal(m.ObjectNotes) // They hold only text, numbers and flags.
			at, found = byText[string(text)]
			if !found {
				at = len(groups)
				groups = append(groups, lifecycle.ObjectGroup{ObjectNotes: *m.ObjectNotes, Origins: map[string]catalog.Origin{}})
			}
			byNotes[m.ObjectNotes], byText[string(text)] = at, at
		}
		statements[m.id] = plan.Set(m.statement)
		groups[at].Origins[m.id] = m.origin
	}
	if len(ms) > 0 {
		arguments = arguments.WithObjects(statements)
	}
	arguments.Objects = plan.Set(statements)
	return lifecycle.Record[plan.DDL]{Value: arguments, Memory: lifecycle.Memory{Held: lifecycle.Held{Catalog: catalogName}, Objects: groups}}
}

// statementOf returns an object's statement as Terraform will hold it.
func statementOf(o *ddl.Object) string {
	return norm.NFC.String(o.Statement())
}

// newMember takes from notes what is not in the object's own memory.
func newMember(held heldObject, notes lifecycle.ObjectNotes) *member {
	return newMemberAfter(nil, held, notes)
}

// newMemberAfter is newMember for an object that has been another member, which may be nil. A statement that stays need not be read again.
func newMemberAfter(earlier *member, held heldObject, notes lifecycle.ObjectNotes) *member {
	m := &member{id: held.Value.ID(), statement: statementOf(held.Value), origin: held.Memory.Held.Origin, ObjectNotes: &notes}
	notes.Kind, notes.Memory, notes.Object = held.Value.Kind, held.Memory.Applied(), nil
	notes.Memory.Held.Key, notes.Memory.Held.Origin = catalog.Key{}, catalog.Origin{}
	if earlier != nil && earlier.Object == nil && earlier.statement == m.statement {
		return m
	}
	if again, err := ddl.ParseStatement(m.statement); err != nil || statementOf(again) != m.statement {
		notes.Object = held.Value
	}
	return m
}

func (m *member) key() catalog.Key { return ddl.KeyOf(m.id) }

func (m *member) memory() lifecycle.Memory {
	memory := m.Memory
	memory.Held.Key, memory.Held.Origin = m.key(), m.origin
	return memory
}

// recall returns the object that the member's statement stands for, or nil with an error.
func (m *member) recall() (_ *heldObject, ps problem.List) {
	if m.Object != nil {
		return &heldObject{Value: withIdentifierPaths(m.Object), Memory: m.memory()}, nil
	}
	o, err := ddl.ParseStatement(m.statement)
	if err != nil {
		checks.UnreadableState.Errorf(&ps, nil, "Unreadable state", "The recorded statement of %s is damaged: %v\n\n"+
			"Run terraform state rm on this resource. The next apply adopts the objects that match the files.", m.id, err)
		return nil, ps
	}
	return &heldObject{Value: o, Memory: m.memory()}, nil
}

// withParts returns o with the partitions and constraints of another object.
func withParts(o, of *ddl.Object) *ddl.Object {
	o = new(*o)
	o.Partitions, o.PartitionFormats, o.Constraints = of.Partitions, of.PartitionFormats, of.Constraints
	return o
}

func withoutParts(o *ddl.Object) *ddl.Object { return withParts(o, &ddl.Object{}) }
