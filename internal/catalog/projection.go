package catalog

import (
	"slices"
	"strings"

	"terraform-provider-metastore/internal/checks"
	"terraform-provider-metastore/internal/engines"
	"terraform-provider-metastore/internal/problem"
	"terraform-provider-metastore/internal/projection"
)

// Projection returns what the projection of the table's partitions rests on.
func (t Table) Projection() projection.Table {
	keys := make([]projection.Key, len(t.PartitionKeys))
	for i, key := range t.PartitionKeys {
		keys[i] = projection.Key{Name: strings.ToLower(key.Name), Type: key.Type}
	}
	return projection.Table{Keys: keys, Parameters: t.Parameters}
}

// Projecting returns the listed engines that work out the table's partitions from its parameters, and ignore the registered ones.
func (t Table) Projecting(listed engines.Listed) engines.Set {
	return listed.Among(projection.Engines(t.Parameters))
}

// IsOnlyProjected reports whether no listed engine reads the table's registered partitions.
func (t Table) IsOnlyProjected(listed engines.Listed) bool {
	return listed.Set() != engines.None && t.Projecting(listed) == listed.Set()
}

func checkProjection(ps *problem.List, t Table, listed engines.Listed) {
	if projection.Mentioned(t.Parameters) {
		ps.Add(t.Projection().Hazards(listed))
	}
}

var atTemplate = problem.Path{"parameters", problem.MapKey(projection.TemplateKey)}

// checkTemplateFollows refuses to move a table away from the directories that its template names.
func checkTemplateFollows(ps *problem.List, shown, changed Table, listed engines.Listed) {
	projecting := changed.Projecting(listed)
	template, hasTemplate := DirectoryAt(changed.Parameters[projection.TemplateKey])
	from, hadLocation := DirectoryAt(shown.Location)
	if projecting == engines.None || !hasTemplate || !hadLocation {
		return
	}
	if to, _ := DirectoryAt(changed.Location); from.Contains(template) && !to.Contains(template) {
		checks.ProjectionChange.Errorf(ps, problem.Path{"location"}, "The template keeps the old location",
			"%s would go on reading the partitions in %s, since %s still points there. Change the template together with the location.",
			projecting, from, projection.TemplateKey).DependsOn(atTemplate)
	}
}

// CheckProjected finds the partitions, given by name, whose rows the table's projection does not reach. One without a location
// lies in the directory of its name.
func (t Table) CheckProjected(locations map[string]string, projecting engines.Set) (ps problem.List) {
	layout, readable := t.Projection().Layout()
	if !readable {
		return nil
	}
	missed := slices.DeleteFunc(sortedKeys(locations), func(name string) bool { return t.projects(layout, name, locations[name]) })
	if len(missed) > 0 {
		checks.ProjectionChange.Errorf(&ps, nil, "Partitions are not projected",
			"With projection, registered partitions are ignored in %s, so the rows of %s of %s would not be read. "+
				"Have the projection's values and %s cover those partitions, or leave projection off.",
			projecting, Sample(missed), t.ID(), projection.TemplateKey)
	}
	return ps
}

func (t Table) projects(layout projection.Layout, name, location string) bool {
	parsed, err := ParsePartitionName(name)
	spelt, inRange := layout.Spell(parsed.Values)
	if err != nil || !inRange {
		return false
	}
	// A location that the server has yet to choose is the same on both sides.
	root := strings.TrimSuffix(t.Location, "/") + "/"
	projected := layout.Fill(spelt)
	if layout.Template == "" {
		projected = root + Stored(t).PartitionName(spelt)
	}
	if location == "" {
		location = root + name
	}
	a, _ := DirectoryAt(projected)
	b, _ := DirectoryAt(location)
	return a.Is(b)
}
