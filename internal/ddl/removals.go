package ddl

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"maps"
	"slices"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/checks"
	"terraform-provider-metastore/internal/problem"
)

// The files change only what they have declared. An engine would also drop the partition that a job has added, or unset the
// property that another client has set. Whether a statement has such a target is for the metastore to say.

// A removal is a DROP PARTITION or an UNSET that may have such a target.
type removal struct {
	at         place
	partitions partitionFilter
	// attribute is "parameters" or "serde_parameters", for the removal of a key.
	attribute, key string
}

func (o *Object) parametersIn(attribute string) map[string]string {
	switch {
	case attribute == "serde_parameters":
		return o.Table.SerdeParameters
	case o.Kind == Database:
		return o.Database.Parameters
	case o.Kind == Iceberg && o.Table.Name == "":
		return o.Iceberg.Properties
	}
	return o.Table.Parameters
}

// unset removes a key, and notes one that the files have not set.
func (o *Object) unset(attribute, key string, at place) {
	if _, declared := o.parametersIn(attribute)[key]; !declared {
		o.removals = append(o.removals, removal{at: at, attribute: attribute, key: key})
	}
	delete(o.parametersIn(attribute), key)
}

// Removals stand for those that an object had at some time. Private state holds them, so their JSON keys never change.
type Removals struct {
	Count  int    `json:"count"`
	Digest string `json:"digest"`
}

// Removals returns all those of the object.
func (o *Object) Removals() Removals { return removalsOf(o.removals) }

func removalsOf(removals []removal) Removals {
	if len(removals) == 0 {
		return Removals{}
	}
	digest := sha256.New()
	for _, r := range removals {
		text, _ := json.Marshal([]any{r.partitions, r.attribute, r.key}) // They hold only text, numbers and flags.
		digest.Write(text)
	}
	return Removals{len(removals), hex.EncodeToString(digest.Sum(nil)[:8])}
}

// countApplied returns how many of the object's removals an apply has seen. An engine runs each only once, and so
// would also leave what another client adds later. That is worth only a warning.
func (o *Object) countApplied(applied Removals) int {
	if applied.Count < 0 || applied.Count > len(o.removals) || removalsOf(o.removals[:applied.Count]) != applied {
		return 0
	}
	return applied.Count
}

// UnsetsUndeclared reports whether [Object.UndeclaredProperties] may find anything.
func (o *Object) UnsetsUndeclared() bool {
	return slices.ContainsFunc(o.removals, func(r removal) bool { return r.partitions == nil })
}

// DropsUndeclared reports whether [Object.UndeclaredPartitions] may find anything.
func (o *Object) DropsUndeclared() bool {
	return slices.ContainsFunc(o.removals, func(r removal) bool { return r.partitions != nil })
}

// UndeclaredProperties finds each UNSET of a key that the stored object has and keeps, since no earlier apply has set it.
func (o *Object) UndeclaredProperties(stored *Object, owned map[string][]string, applied Removals) (findings Findings) {
	past := o.countApplied(applied)
	for i, r := range o.removals {
		_, isStored := stored.parametersIn(r.attribute)[r.key]
		_, isSetAgain := o.parametersIn(r.attribute)[r.key]
		isOwned := slices.Contains(owned[r.attribute], r.key) || o.Kind == Iceberg && slices.Contains(owned["properties"], r.key)
		if r.partitions == nil && isStored && !isSetAgain && !isOwned {
			findings = append(findings, undeclared(r.at, o.ID(), "%s has the property %.200q, which the files never set, "+
				"so the property would stay. Unset the property in an engine, or first set it in the files and apply.", o.ID(), r.key))
			findings[len(findings)-1].Warning = i < past
		}
	}
	return findings
}

// UndeclaredPartitions finds each DROP PARTITION that matches stored partitions which the files never added.
// The names leave out those that the plan drops anyway.
func (o *Object) UndeclaredPartitions(names []string, applied Removals) (findings Findings) {
	filters := make([]partitionFilter, 0, len(o.removals))
	for _, r := range o.removals {
		if r.partitions != nil {
			filters = append(filters, r.partitions)
		}
	}
	isDropped, others := anyMatches(filters), map[string][]string{}
	for _, name := range names {
		if _, declared := o.Partitions[name]; !declared && !o.DropsPartition(name) && isDropped(name) {
			parsed, _ := catalog.ParsePartitionName(name) // It has matched, and so it parses.
			others[name] = parsed.Values
		}
	}
	past := o.countApplied(applied)
	for i, r := range o.removals {
		var matched []string
		for name, values := range others {
			if r.partitions != nil && r.partitions.matches(values) {
				matched = append(matched, name)
			}
		}
		if slices.Sort(matched); len(matched) > 0 {
			findings = append(findings, undeclared(r.at, o.ID(), "%s has %s, which the files never added, "+
				"so each such partition would stay. Run this statement in an engine, or remove it if it has been run. "+
				"The provider carries out the statement only if it comes after the table's last MSCK REPAIR TABLE.",
				o.ID(), catalog.Sample(matched)))
			findings[len(findings)-1].Warning = i < past
		}
	}
	return findings
}

// lacksTable reports whether the statements so far leave no table or view of an id, not even one that waits or is skipped.
func (f *folding) lacksTable(id string) bool {
	return f.byID[id] == nil && !f.awaited[id] && !f.skipped[id]
}

// HasFormerPartitions reports whether [Object.UnheldPartitions] may find anything.
func (o *Object) HasFormerPartitions() bool { return len(o.formerPartitions) > 0 }

// UnheldPartitions finds the stored partitions that the files add, and then drop or rename. It is for a table whose partitions no state has held.
func (o *Object) UnheldPartitions(names []string) (findings Findings) {
	for _, name := range names {
		at, isFormer := o.formerPartitions[name]
		if _, declared := o.Partitions[name]; isFormer && !declared {
			findings = append(findings, undeclared(at, o.ID(), "%s has %s, which no apply has recorded, as after an import. "+
				"So the statement would not remove it. Run this statement in an engine, "+
				"or first apply the files as they were before the statement.", o.ID(), name))
		}
	}
	return findings
}

// passOverUndeclared leaves an ALTER that does nothing unless the metastore has its table, which the files lack.
func (s *script) passOverUndeclared(name objectName) {
	s.abandoned = true
	if id := name.id(); s.err == nil && s.temporary.find(name) == "" && !s.unread[id] && s.survey.creations[id] == nil {
		if s.strangers == nil {
			s.strangers = map[string]place{}
		}
		s.strangers[id] = name.at
		s.noteTarget(id, s.place(s.start))
	}
}

// Strangers lists the ids of the tables that such statements name, and that the files do not go on to create.
func (ds *Declarations) Strangers() []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(ds.strangers)), func(id string) bool { return ds.byID[id] != nil })
}

// UndeclaredTable is the finding for one of [Declarations.Strangers] that the metastore has.
func (ds *Declarations) UndeclaredTable(id string) Finding {
	return undeclared(ds.strangers[id], id, "The metastore has %s, but the files do not create it, so this statement would do nothing. "+
		"Declare the table first, or run the statement in an engine.", id)
}

func undeclared(at place, id, format string, args ...any) Finding {
	finding := at.locate(checks.UndeclaredTarget.Errorf(new(problem.List), nil, "A statement reaches beyond the files", format, args...))
	finding.Object = id
	return finding
}

// notePurge remembers a DROP TABLE ... PURGE.
func (s *script) notePurge(id string, at place) {
	if s.purges == nil {
		s.purges = map[string]place{}
	}
	s.purges[id] = at
}

// Purge finds a PURGE in the drop of an Iceberg table. An engine leaves the files of any other table here, since it is external.
func (ds *Declarations) Purge(id string) Findings {
	at, purged := ds.purges[id]
	if !purged {
		return nil
	}
	var table Object
	finding := table.ignore(at, "PURGE tells an engine to delete the files of the Iceberg table %s, "+
		"and this provider never deletes a file. Remove the word, or drop the table in an engine.", id).Finding
	finding.Object = id
	return Findings{finding}
}
