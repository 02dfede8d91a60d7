package catalog

import (
	"maps"
	"slices"
	"strings"
)

// StoredPartition is a partition with its own copy of the table's storage, as of when it was added.
type StoredPartition struct {
	Partition
	Columns         []Column
	Storage         Storage
	SerdeParameters map[string]string
}

// A Trait is something that a partition can take from its table.
type Trait string

// The traits, as a configuration names them.
const (
	TraitColumns  Trait = "columns"
	TraitFormat   Trait = "format"
	TraitLocation Trait = "location"
)

// Traits lists them all.
var Traits = []Trait{TraitColumns, TraitFormat, TraitLocation}

// An Inheritance is what one table passes on to its partitions.
type Inheritance struct {
	table  StoredTable
	root   string
	traits []Trait
}

// Inheritance prepares to pass on these traits.
func (t StoredTable) Inheritance(traits []Trait) Inheritance {
	return Inheritance{table: t, root: strings.TrimSuffix(CanonicalLocation(t.AsDeclared().Location), "/") + "/", traits: traits}
}

// IsInPlace reports whether a location lies among the table's own partition directories.
func (h Inheritance) IsInPlace(location string) bool {
	inside, found := strings.CutPrefix(location, h.root)
	directory, _ := unescape(inside) // What does not unescape is no key's name.
	key, _, isPair := strings.Cut(directory, "=")
	return found && isPair && SameName(key, h.table.PartitionKeys[0].Name)
}

// Apply returns a partition with the traits that it lacked, and names those. Its directory is the
// one that has its name within the table's location, or "" if there is none.
func (h Inheritance) Apply(p StoredPartition, directory string) (_ StoredPartition, taken []Trait) {
	inPlace := h.IsInPlace(p.Location)
	if slices.Contains(h.traits, TraitLocation) && !inPlace && directory != "" && !SameLocation(directory, p.Location) {
		if path, copied := p.SerdeParameters[PathParameter]; copied && SameLocation(path, p.Location) {
			p.SerdeParameters = maps.Clone(p.SerdeParameters)
			p.SerdeParameters[PathParameter] = CanonicalLocation(directory)
		}
		p.Location, inPlace, taken = CanonicalLocation(directory), true, append(taken, TraitLocation)
	}
	// Files of another kind that stay outside the table are the old ones, which only their own format reads.
	if slices.Contains(h.traits, TraitFormat) && (inPlace || !p.Storage.conflictsWith(h.table.Storage)) {
		if settings := h.formatSettings(p); p.Storage != h.table.Storage || !sameSerdeSettings(settings, p.SerdeParameters) {
			p.Storage, p.SerdeParameters, taken = h.table.Storage, settings, append(taken, TraitFormat)
		}
	}
	if slices.Contains(h.traits, TraitColumns) && len(h.table.Columns) > 0 {
		settings, described := p.SerdeParameters, false
		if p.Storage.Serde == h.table.Storage.Serde {
			settings, described = h.table.GiveColumnSettings(settings)
		}
		if described || !slices.EqualFunc(p.Columns, h.table.Columns, p.readsAlike) {
			p.Columns, p.SerdeParameters, taken = h.table.Columns, settings, append(taken, TraitColumns)
		}
	}
	return p, taken
}

// Misreads reports whether a partition's format is for another kind of file than the table's.
func (h Inheritance) Misreads(p StoredPartition) bool {
	return p.Storage.conflictsWith(h.table.Storage)
}

// formatSettings returns the table's serde parameters, with the partition's own for its path and its columns.
func (h Inheritance) formatSettings(p StoredPartition) map[string]string {
	staysOwn := func(key string) bool {
		return key == PathParameter || isColumnSetting(key) && p.Storage.Serde == h.table.Storage.Serde
	}
	settings := map[string]string{}
	for key, value := range h.table.SerdeParameters {
		if !staysOwn(key) {
			settings[key] = value
		}
	}
	for key, value := range p.SerdeParameters {
		if staysOwn(key) {
			settings[key] = value
		}
	}
	return settings
}

// sameSerdeSettings overlooks the default that Hive's client adds to whatever it writes.
func sameSerdeSettings(a, b map[string]string) bool {
	withDefault := func(settings map[string]string) map[string]string {
		filled := map[string]string{"serialization.format": "1"}
		maps.Copy(filled, settings)
		return filled
	}
	return maps.Equal(a, b) || maps.Equal(withDefault(a), withDefault(b))
}

// readsAlike overlooks what engines rewrite: comments, and the types of the CSV serde, which reads only strings.
func (p StoredPartition) readsAlike(a, b Column) bool {
	return a == b || a.SameShape(b) || p.Storage.Serde == csvSerde && SameName(a.Name, b.Name)
}
