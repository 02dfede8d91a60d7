package iceberg

import (
	"slices"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/checks"
	"terraform-provider-metastore/internal/problem"
	"terraform-provider-metastore/internal/remedy"
)

// An evolution gives declared columns the ids of the stored ones that they continue.
type evolution struct {
	renames       []rename
	fates         map[string]string
	allowUnsafe   bool
	formatVersion int
	lastID        *int
	everyName     func() map[fieldName]bool
	dropped       []string
	problems      problem.List
}

// A site is where a type lies in the stored schema and in the declared one.
type site struct {
	old, now nesting
	// column is the place in the configuration of the column that holds it.
	column problem.Path
}

func (s site) within(old, now field, position int) site {
	if len(s.now) == 0 {
		s.column = problem.Path{"columns", position}
	}
	return site{old: append(slices.Clip(s.old), old), now: append(slices.Clip(s.now), now), column: s.column}
}

// at returns the path of a column's attribute. Whatever lies deeper is part of its type.
func (s site) at(attribute string) problem.Path {
	switch len(s.now) {
	case 0:
		return problem.Path{"columns"}
	case 1:
		return s.column.To(attribute)
	}
	return s.column.To("type")
}

const forbiddenChange = "Iceberg forbids this change"

func (e *evolution) evolveType(s site, old, now dataType) dataType {
	switch {
	case old.name == "unknown" && e.formatVersion >= 3 && !now.isContainer():
		return now
	case !old.sameName(now):
		if !widens(old, now) {
			checks.IcebergEvolution.Errorf(&e.problems, s.at("type"), forbiddenChange,
				"%s cannot go from %.200s to %.200s. A type can only widen: int to bigint, float to double, "+
					"or a decimal to more digits at the same scale. Add a column of another name instead.", s.now.path(), old, now)
		}
		return now
	case old.name == structType:
		old.fields = e.evolveStruct(s, old.fields, now.fields)
	case old.name == mapType && !old.fields[0].dataType.same(now.fields[0].dataType):
		checks.IcebergEvolution.Errorf(&e.problems, s.at("type"), forbiddenChange,
			"The keys of the map %s cannot change. Add a column of another name instead.", s.now.path())
	default:
		old.fields = slices.Clone(old.fields)
		for i, f := range old.fields {
			old.fields[i] = e.evolveField(s.within(f, now.fields[i], i))
		}
	}
	return old
}

// widens leaves out date to timestamp: format 3 allows it, but Iceberg's Java library does not yet.
func widens(old, now dataType) bool {
	oldPrecision, oldScale, wasDecimal := old.decimal()
	precision, scale, isDecimal := now.decimal()
	return old.name == "int" && now.name == "long" || old.name == "float" && now.name == "double" ||
		wasDecimal && isDecimal && scale == oldScale && precision > oldPrecision
}

func (e *evolution) evolveField(s site) field {
	f, now := s.old.last(), s.now.last()
	if now.required && !f.required {
		checks.IcebergEvolution.Errorf(&e.problems, s.at("required"), forbiddenChange,
			"%s cannot become required, as rows may hold nulls in it.", s.now.path()).
			Advise(remedy.LeaveOptional)
	}
	if !catalog.SameText(f.name, now.name) {
		f.name = now.name
	}
	f.required, f.comment, f.dataType = now.required, now.comment, e.evolveType(s, f.dataType, now.dataType)
	return f
}

func (e *evolution) evolveStruct(s site, old, now []field) []field {
	renames := e.renamesAt(s)
	var sources map[int]int
	if len(e.fates) > 0 {
		sources = e.matchByFates(s, old, now)
	} else {
		sources = e.match(renames, old, now)
	}
	fields := make([]field, len(now))
	continued := make([]bool, len(old))
	var added, dropped []field
	for i, f := range now {
		if from, known := sources[i]; known {
			fields[i], continued[from] = e.evolveField(s.within(old[from], f, i)), true
			continue
		}
		if f.required {
			within := s.within(field{}, f, i)
			checks.IcebergEvolution.Errorf(&e.problems, within.at("required"), forbiddenChange,
				"%s is new, so it cannot be required: existing rows have no value for it.", within.now.path()).
				Advise(remedy.AddAsOptional)
		}
		fields[i] = dataType{fields: []field{f}}.numbered(e.lastID).fields[0]
		added = append(added, f)
	}
	for i, f := range old {
		switch {
		case continued[i]:
		case e.allowUnsafe:
			dropped, e.dropped = append(dropped, f), append(e.dropped, append(s.old.path(), f.name).String())
		default:
			e.refuseDrop(s, f, added)
		}
	}
	e.checkMisspelt(renames, dropped, added)
	return fields
}

func (e *evolution) refuseDrop(s site, dropped field, added []field) {
	const summary = "Unsafe column change"
	from := append(s.old.path(), dropped.name)
	at := slices.IndexFunc(added, func(f field) bool { return f.dataType.same(dropped.dataType) || widens(dropped.dataType, f.dataType) })
	if _, stated := e.fateOf(s, dropped); at < 0 || stated {
		checks.IcebergColumnDrop.Errorf(&e.problems, s.at("type"), summary,
			"%s would be dropped, and adding it again would not bring its values back.", from).
			Advise(remedy.AllowColumnDrop)
		return
	}
	to := append(s.now.path(), added[at].name)
	checks.IcebergColumnDrop.Errorf(&e.problems, s.at("type"), summary,
		"%s would be dropped with its values, and %s would be added as an empty column.", from, to).
		Advise(remedy.RenameColumn{From: from.String(), To: to.String()})
}

func positionsByName(fields []field) map[string]int {
	positions := make(map[string]int, len(fields))
	for i, f := range fields {
		positions[folded(f.name)] = i
	}
	return positions
}
