package lifecycle

import (
	"encoding/json"
	"maps"
	"slices"

	"golang.org/x/text/unicode/norm"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/ddl"
	"terraform-provider-metastore/internal/plan"
	"terraform-provider-metastore/internal/problem"
)

// A member is an object that the state of a metastore_ddl holds.
type member struct {
	id, statement string
	origin        catalog.Origin
	// The notes are shared, and never changed.
	*objectNotes
}

// objectNotes are what is remembered of a member besides its origin. They are part of the state's format.
type objectNotes struct {
	Kind ddl.Kind `json:"kind"`
	// Listed is set once an apply has found the object in the files. Nothing else is ever dropped.
	Listed bool `json:"listed,omitzero"`
	// Unexported marks an imported object that an export leaves out, so that files are not expected to declare it.
	Unexported bool `json:"unexported,omitzero"`
	// NotFormerly has the objects that had this one's id before it, and so cannot be it under a new name.
	NotFormerly []string `json:"not_formerly,omitzero"`
	// Memory is that of the object's own resource, without its key and origin.
	Memory     Memory         `json:"memory"`
	Partitions partitionNotes `json:"partitions,omitzero"`
	// Object is kept only if the statement does not read back, as after another client has stored a malformed type.
	Object *ddl.Object `json:"object,omitzero"`
}

// An ObjectGroup has the members with the same notes, which are most of a lake's.
type ObjectGroup struct {
	objectNotes
	Origins map[string]catalog.Origin `json:"origins"`
}

// members are by id.
type members map[string]*member

func membersOf(record Record[plan.DDL]) members {
	held, unremembered := make(members, len(record.Value.Objects.Content)), &objectNotes{}
	for id, statement := range record.Value.Objects.Content {
		held[id] = &member{id: id, statement: statement.Content, objectNotes: unremembered}
	}
	for _, group := range record.Memory.Objects {
		for id, origin := range group.Origins {
			if m := held[id]; m != nil {
				m.origin, m.objectNotes = origin, &group.objectNotes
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

// record returns the state of a lake with these members.
func (ms members) record(arguments plan.DDL, catalogName string) Record[plan.DDL] {
	statements := make(map[string]plan.Text, len(ms))
	var groups []ObjectGroup
	byNotes, byText := map[*objectNotes]int{}, map[string]int{}
	for _, m := range ms.sorted() {
		at, found := byNotes[m.objectNotes]
		if !found {
			text, _ := json.Marshal(m.objectNotes) // They hold only text, numbers and flags.
			if at, found = byText[string(text)]; !found {
				at, groups = len(groups), append(groups, ObjectGroup{*m.objectNotes, map[string]catalog.Origin{}})
			}
			byNotes[m.objectNotes], byText[string(text)] = at, at
		}
		statements[m.id], groups[at].Origins[m.id] = plan.Set(m.statement), m.origin
	}
	if len(ms) > 0 {
		arguments = arguments.Holding(statements)
	}
	arguments.Objects = plan.Set(statements)
	return Record[plan.DDL]{arguments, Memory{Held: Held{Catalog: catalogName}, Objects: groups}}
}

// statementOf returns an object's statement as Terraform will hold it.
func statementOf(o *ddl.Object) string {
	return norm.NFC.String(o.Statement())
}

// newMember takes from notes what is not in the object's own memory.
func newMember(held heldObject, notes objectNotes) *member {
	m := &member{id: held.Value.ID(), statement: statementOf(held.Value), origin: held.Memory.Held.Origin, objectNotes: &notes}
	notes.Kind, notes.Memory, notes.Object = held.Value.Kind, held.Memory.applied(), nil
	notes.Memory.Held.Key, notes.Memory.Held.Origin = catalog.Key{}, catalog.Origin{}
	if again, err := ddl.ParseStatement(m.statement); err != nil || statementOf(again) != m.statement {
		notes.Object = held.Value
	}
	return m
}

func (m *member) key() catalog.Key { return ddl.KeyOf(m.id) }

func (m *member) memory() Memory {
	memory := m.Memory
	memory.Held.Key, memory.Held.Origin = m.key(), m.origin
	return memory
}

// recall returns the object that the member's statement stands for, or nil with an error.
func (m *member) recall() (_ *heldObject, ps problem.List) {
	if m.Object != nil {
		return &heldObject{m.Object, m.memory()}, nil
	}
	o, err := ddl.ParseStatement(m.statement)
	if err != nil {
		ps.Errorf(nil, "Unreadable state", "The recorded statement of %s is damaged: %v\n\n"+
			"Run terraform state rm on this resource. The next apply takes over what matches the files.", m.id, err)
		return nil, ps
	}
	return &heldObject{o, m.memory()}, nil
}

// withParts returns o with the partitions and constraints of another object.
func withParts(o, of *ddl.Object) *ddl.Object {
	o = new(*o)
	o.Partitions, o.Constraints = of.Partitions, of.Constraints
	return o
}

func withoutParts(o *ddl.Object) *ddl.Object { return withParts(o, &ddl.Object{}) }
