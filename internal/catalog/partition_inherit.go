package catalog

import (
	"maps"
	"slices"
	"strings"

	"terraform-provider-metastore/internal/checks"
	"terraform-provider-metastore/internal/engines"
	"terraform-provider-metastore/internal/hivetype"
	"terraform-provider-metastore/internal/problem"
	"terraform-provider-metastore/internal/remedy"
)

// StoredPartition is a partition with its own copy of the table's storage, as of when it was added.
type StoredPartition struct {
	Partition
	Columns         []Column
	Storage         Storage
	SerdeParameters map[string]string
}

// At returns the partition at another location.
func (p StoredPartition) At(directory string) StoredPartition {
	if path, copied := p.SerdeParameters[PathParameter]; copied && SameLocation(path, p.Location) {
		p.SerdeParameters = withParameter(p.SerdeParameters, PathParameter, CanonicalLocation(directory))
	}
	p.Location = CanonicalLocation(directory)
	return p
}

// HasColumnStatistics reports whether the server says that it has statistics of the partition's columns.
func (p Partition) HasColumnStatistics() bool {
	return strings.Contains(p.Parameters["COLUMN_STATS_ACCURATE"], `"COLUMN_STATS"`)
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
		p, inPlace, taken = p.At(directory), true, append(taken, TraitLocation)
	}
	if slices.Contains(h.traits, TraitFormat) {
		// Files that stay outside the table are the old ones, which only their own format reads.
		settings := h.formatSettings(p)
		if (p.Storage != h.table.Storage || !sameSerdeSettings(settings, p.SerdeParameters)) && (inPlace || !h.HasOwnFormat(p)) {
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

// Without returns the same inheritance, less one trait.
func (h Inheritance) Without(trait Trait) Inheritance {
	h.traits = slices.DeleteFunc(slices.Clone(h.traits), func(other Trait) bool { return other == trait })
	return h
}

// HasOwnFormat reports whether the table's format would read a partition's files otherwise than its own does.
func (h Inheritance) HasOwnFormat(p StoredPartition) bool {
	if p.Storage == h.table.Storage && maps.Equal(p.SerdeParameters, h.table.SerdeParameters) {
		return false
	}
	inherited := h.table
	inherited.SerdeParameters = h.formatSettings(p)
	return !h.table.InFormatOf(p).readsFilesLike(inherited, engines.List(engines.All))
}

// InFormatOf returns the table with the classes and the serde parameters of one of its partitions.
func (t StoredTable) InFormatOf(p StoredPartition) StoredTable {
	t.Storage, t.SerdeParameters = p.Storage, p.SerdeParameters
	return t
}

// readsFilesLike reports whether the engines make the same fields of t's files under the format of another table.
func (t StoredTable) readsFilesLike(other StoredTable, listed engines.Listed) bool {
	a, b := t.Storage, other.Storage
	sameKind := a == b || a.Encoding() == b.Encoding() && a.Encoding() != engines.UnknownEncoding
	return sameKind && Table(t.Fields).Misreaders(Table(other.Fields), listed) == engines.None
}

// CheckNewColumns refuses to give the table's columns to a partition whose own tell some engine how its files were written.
func (h Inheritance) CheckNewColumns(name string, p StoredPartition, listed engines.Listed) (ps problem.List) {
	types := make(map[string]string, len(h.table.Columns))
	for _, column := range h.table.Columns {
		types[strings.ToLower(column.Name)] = column.Type
	}
	for _, column := range p.Columns {
		newType, stays := types[strings.ToLower(column.Name)]
		if !stays || newType == column.Type {
			continue
		}
		from, errFrom := hivetype.Parse(column.Type)
		to, errTo := hivetype.Parse(newType)
		if errFrom != nil || errTo != nil {
			continue
		}
		table := h.table.InFormatOf(p)
		if harmed := listed.Among(table.Files(true).TypeMisreaders(from, to) &^ table.Files(false).TypeMisreaders(from, to)); harmed != engines.None {
			checks.PartitionsUnreadable.Errorf(&ps, nil, "New columns would misread a partition",
				"The partition %s of %s has column %q as %s, and would get the table's type %s. "+
					"%s can read the partition's files only while the partition keeps the old type.",
				name, h.table.ID(), column.Name, from, to, harmed).Advise(remedy.KeepPartitionColumns)
			break
		}
	}
	return ps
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
