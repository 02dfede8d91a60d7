package awsconfig

import (
	"maps"
	"slices"
	"strings"
)

// TagPolicy holds the provider's default_tags and ignore_tags.
type TagPolicy struct {
	Defaults        map[string]string
	IgnoredKeys     []string
	IgnoredPrefixes []string
}

// Merge returns the tags to create an object with: the defaults, overridden by its own.
func (p TagPolicy) Merge(own map[string]string) map[string]string {
	all := map[string]string{}
	maps.Copy(all, p.Defaults)
	maps.Copy(all, own)
	return all
}

// Visible returns the tags that are neither ignored nor set by AWS itself.
func (p TagPolicy) Visible(all map[string]string) map[string]string {
	visible := map[string]string{}
	for key, value := range all {
		if !p.ignores(key) {
			visible[key] = value
		}
	}
	return visible
}

// Own returns the visible tags that the defaults do not account for.
func (p TagPolicy) Own(all map[string]string) map[string]string {
	own := p.Visible(all)
	maps.DeleteFunc(own, func(key, value string) bool {
		byDefault, found := p.Defaults[key]
		return found && byDefault == value
	})
	return own
}

func (p TagPolicy) ignores(key string) bool {
	startsKey := func(prefix string) bool { return strings.HasPrefix(key, prefix) }
	return startsKey("aws:") || slices.Contains(p.IgnoredKeys, key) || slices.ContainsFunc(p.IgnoredPrefixes, startsKey)
}
