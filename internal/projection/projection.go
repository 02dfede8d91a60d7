// Package projection reads partition projection: the parameters from which Athena and Trino work out a table's partitions,
// in place of asking the catalog. What is said of Athena is from its user guide, and a test holds the rest against Trino.
// It does no I/O.
package projection

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"terraform-provider-metastore/internal/engines"
)

// The parameters that are about a whole table.
const (
	EnabledKey  = "projection.enabled"
	TemplateKey = "storage.location.template"
	// ignoreKey makes Trino go by the registered partitions.
	ignoreKey = "trino.partition_projection.ignore"
	prefix    = "projection."
)

// both are the engines that know projection.
const both = engines.Athena | engines.Trino

// A Key is a partition key, with its name in lower case.
type Key struct{ Name, Type string }

// A Table is what projection rests on.
type Table struct {
	Keys       []Key
	Parameters map[string]string
}

// isTrue reads a flag as Java's Boolean.parseBoolean does.
func isTrue(value string) bool { return strings.EqualFold(value, "true") }

// Engines returns those that project the partitions of a table with these parameters.
func Engines(parameters map[string]string) engines.Set {
	if !isTrue(parameters[EnabledKey]) {
		return engines.None
	}
	return willing(parameters)
}

// willing returns the engines that would project, if projection were enabled.
func willing(parameters map[string]string) engines.Set {
	if isTrue(parameters[ignoreKey]) {
		return engines.Athena
	}
	return both
}

// Mentioned reports whether any parameter is about projection, in any letter case.
func Mentioned(parameters map[string]string) bool {
	for key := range parameters {
		if isAboutProjection(key) {
			return true
		}
	}
	return false
}

func isAboutProjection(key string) bool {
	return len(key) > len(prefix) && strings.EqualFold(key[:len(prefix)], prefix) || strings.EqualFold(key, TemplateKey)
}

// SameDirectories reports whether two tables project the same directories, or neither projects any.
func (t Table) SameDirectories(other Table) bool {
	describing := func(parameters map[string]string) map[string]string {
		kept := maps.Clone(parameters)
		maps.DeleteFunc(kept, func(key, _ string) bool { return Engines(parameters) == engines.None || !isAboutProjection(key) })
		return kept
	}
	return maps.Equal(describing(t.Parameters), describing(other.Parameters))
}

// A series is the values that are projected for one key.
type series interface {
	// spell returns a registered partition's value as it is projected, or false if it is not.
	spell(value string) (string, bool)
	// pattern is a regular expression for the form of the values, or "" if that is not known. Each "/" in it is one of a path.
	pattern() string
}

// A Layout says where the projected partitions of a table lie.
type Layout struct {
	// Template has a placeholder for each key. It is empty if the directories are key=value within the table's location.
	Template string
	keys     []Key
	series   []series
}

// Layout returns false if the template or a key's projection cannot be read. [Table.Hazards] then says why.
func (t Table) Layout() (Layout, bool) {
	r := t.review(engines.None)
	template, hasTemplate := t.Parameters[TemplateKey]
	readable := len(t.Keys) > 0 && !slices.Contains(r.series, nil) && (!hasTemplate || strings.Contains(template, "${"))
	return Layout{Template: template, keys: t.Keys, series: r.series}, readable
}

// Spell returns the values of a registered partition as they are projected, or false if the partition is not among those.
func (l Layout) Spell(values []string) (spelt []string, _ bool) {
	if len(values) != len(l.series) {
		return nil, false
	}
	for i, s := range l.series {
		value, projected := s.spell(values[i])
		if !projected {
			return nil, false
		}
		spelt = append(spelt, value)
	}
	return spelt, true
}

var placeholder = regexp.MustCompile(`\$\{[^}]*\}`)

// positionOf returns that of the key which a placeholder stands for, or -1.
func positionOf(keys []Key, placeholder string) int {
	return slices.IndexFunc(keys, func(key Key) bool { return placeholder == "${"+key.Name+"}" })
}

// Fill returns the template with these values in it.
func (l Layout) Fill(spelt []string) string {
	return placeholder.ReplaceAllStringFunc(l.Template, func(found string) string {
		if i := positionOf(l.keys, found); i >= 0 {
			return spelt[i]
		}
		return found
	})
}

// Root returns the directory that holds all projected partitions. It is empty if the bucket is a key's value.
func (l Layout) Root(location string) string {
	if l.Template == "" {
		return location
	}
	fixed, _, _ := strings.Cut(l.Template, "${")
	if root := fixed[:strings.LastIndex(fixed, "/")+1]; !strings.HasSuffix(root, "//") {
		return root
	}
	return ""
}

// Levels returns a pattern for the name of each directory from the root down to a partition's, or nil if they are not known.
func (l Layout) Levels() (levels []*regexp.Regexp) {
	rest := strings.TrimSuffix(strings.TrimPrefix(l.Template, l.Root("")), "/")
	if l.Template == "" {
		for _, key := range l.keys {
			rest += "/" + key.Name + "=${" + key.Name + "}"
		}
		rest = rest[1:]
	}
	var whole strings.Builder
	found := placeholder.FindAllString(rest, -1)
	for n, fixed := range placeholder.Split(rest, -1) {
		whole.WriteString(regexp.QuoteMeta(fixed))
		if n == len(found) {
			break
		}
		i := positionOf(l.keys, found[n])
		if i < 0 || l.series[i].pattern() == "" {
			return nil
		}
		pattern := l.series[i].pattern()
		// Trino escapes these in a name of the form key=value, and Athena's guide does not say.
		if l.Template == "" && strings.ContainsAny(pattern, "/:") {
			pattern = ".+"
		}
		whole.WriteString(pattern)
	}
	for name := range strings.SplitSeq(whole.String(), "/") {
		level, err := regexp.Compile("^" + name + "$")
		if err != nil { // A value of an enum has a slash.
			return nil
		}
		levels = append(levels, level)
	}
	return levels
}
