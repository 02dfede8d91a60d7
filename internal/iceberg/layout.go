package iceberg

import (
	"fmt"
	"slices"
	"strconv"
)

// A partitionField is part of a partition spec.
type partitionField struct {
	id, sourceID    int
	name, transform string
	stored          object
}

// A sortField is part of a sort order.
type sortField struct {
	sourceID              int
	transform             string
	descending, nullsLast bool
}

func decodeSpec(spec object) []partitionField {
	next := firstPartitionID
	return convert(spec.fields(), func(o object) partitionField {
		f := partitionField{id: o.number("field-id"), sourceID: sourceID(o), name: o.text("name"), transform: o.text("transform"), stored: o}
		if _, numbered := o["field-id"]; !numbered {
			f.id = next // In format 1 the position gives the id.
		}
		next++
		return f
	})
}

// sourceID also reads the list that format 3 allows in its place.
func sourceID(o object) int {
	if ids := o.list("source-ids"); len(ids) > 0 {
		return asNumber(ids[0])
	}
	return o.number("source-id")
}

func (f partitionField) encode() object {
	members := object{"field-id": f.id, "name": f.name, "transform": f.transform}
	if f.stored == nil {
		members["source-id"] = f.sourceID
	}
	return f.stored.with(members)
}

func (f partitionField) sameValues(other partitionField) bool {
	return f.sourceID == other.sourceID && f.transform == other.transform
}

func decodeOrder(order object) []sortField {
	return convert(order.fields(), func(o object) sortField {
		return sortField{
			sourceID: sourceID(o), transform: o.text("transform"),
			descending: o.text("direction") == "desc", nullsLast: o.text("null-order") == "nulls-last",
		}
	})
}

func (f sortField) encode() object {
	o := object{"source-id": f.sourceID, "transform": f.transform, "direction": "asc", "null-order": "nulls-first"}
	if f.descending {
		o["direction"] = "desc"
	}
	if f.nullsLast {
		o["null-order"] = "nulls-last"
	}
	return o
}

func encodeSpec(id int, fields []partitionField) object {
	return object{"spec-id": id, "fields": convert(fields, partitionField.encode)}
}

func encodeOrder(id int, fields []sortField) object {
	return object{"order-id": id, "fields": convert(fields, sortField.encode)}
}

func (m *Metadata) setOrder(fields []sortField) {
	m.order = fields
	m.orders = m.orders.using("order-id", 1,
		func(entry object) bool { return slices.Equal(decodeOrder(entry), fields) },
		func(id int) object {
			if len(fields) == 0 {
				id = 0
			}
			return encodeOrder(id, fields)
		})
	if len(fields) == 0 {
		m.orders.current = 0 // That id is reserved for no order.
	}
}

// sortBy sets the order. The terms' sources must exist.
func (m *Metadata) sortBy(terms []term) {
	m.setOrder(convert(terms, func(t term) sortField {
		return sortField{sourceID: m.schema.root.byPath(t.source).last().id, transform: t.transform, descending: t.descending, nullsLast: t.nullsLast}
	}))
}

// everyPartitionField returns the fields of the current spec, and then those of all specs, newest first.
func (m Metadata) everyPartitionField() []partitionField {
	fields := slices.Clone(m.spec)
	for _, spec := range slices.Backward(m.specs.all()) {
		fields = append(fields, decodeSpec(spec)...)
	}
	return fields
}

// partitionBy sets the spec. The terms' sources must exist.
func (m *Metadata) partitionBy(terms []term) {
	wanted := convert(terms, func(t term) partitionField {
		return partitionField{sourceID: m.schema.root.byPath(t.source).last().id, transform: t.transform}
	})
	// A field that the table once had gets its id back, except in format 1, where ids are positions.
	known := m.everyPartitionField()
	var fields []partitionField
	if m.FormatVersion == 1 {
		fields = convert(m.spec, func(f partitionField) partitionField {
			if !slices.ContainsFunc(wanted, f.sameValues) {
				f.transform = void
			}
			return f
		})
		known = slices.Clone(fields)
	}
	for _, f := range wanted {
		if slices.ContainsFunc(fields, f.sameValues) {
			continue
		}
		if at := slices.IndexFunc(known, f.sameValues); at >= 0 && !slices.ContainsFunc(fields, func(other partitionField) bool { return other.id == known[at].id }) {
			fields = append(fields, known[at])
			continue
		}
		m.lastPartitionID++
		f.id = m.lastPartitionID
		f.name = m.partitionName(f, known)
		for i, other := range fields {
			if other.name == f.name { // A void field makes way.
				fields[i].name += "_" + strconv.Itoa(other.id)
			}
		}
		fields, known = append(fields, f), append(known, f)
	}
	m.spec = fields
	// As in Iceberg's library, an earlier spec of the same fields is used again, whatever ids format 1 gave them.
	m.specs = m.specs.using("spec-id", 0, func(entry object) bool {
		earlier := decodeSpec(entry)
		same := slices.EqualFunc(earlier, fields, func(a, b partitionField) bool { return a.name == b.name && a.sameValues(b) })
		if same {
			m.spec = earlier
		}
		return same
	}, func(id int) object { return encodeSpec(id, fields) })
}

// partitionName names a new field as Iceberg's library does, which adds the width only in a later
// spec. A name that a column or another field has would make the table unreadable, so it gets the id.
func (m Metadata) partitionName(f partitionField, others []partitionField) string {
	name := m.schema.root.byID(f.sourceID).path().dotted()
	transform, width := splitTransform(f.transform)
	if transform == "truncate" {
		transform = "trunc"
	}
	if transform != identity {
		name += "_" + transform
	}
	if width != "" && len(m.specs.entries) > 0 {
		name += "_" + width
	}
	for m.schema.hidesColumn(name, f.sourceID) ||
		slices.ContainsFunc(others, func(other partitionField) bool { return other.name == name && other.transform != void }) {
		name = fmt.Sprintf("%s_%d", name, f.id)
	}
	return name
}

// hidesColumn reports whether a partition field's name is that of a column other than its source.
func (s schema) hidesColumn(name string, sourceID int) bool {
	for l := range s.root.walk() {
		if l.last().id != sourceID && l.path().dotted() == name {
			return true
		}
	}
	return false
}
