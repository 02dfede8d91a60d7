package partitionsync

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/checks"
	"terraform-provider-metastore/internal/lake"
	"terraform-provider-metastore/internal/lifecycle"
	"terraform-provider-metastore/internal/problem"
	"terraform-provider-metastore/internal/storage"
)

// A metastore lists the names of a million partitions in seconds, but takes minutes to give their locations.
// So a comparison goes by names, and reads locations only where it has a reason to doubt them.
const (
	// maxThorough is the most partitions that are all read whenever there is such a reason.
	maxThorough = 10_000
	// sampleSize is how many of a larger table's are read.
	sampleSize = 300
	// maxWatched is how many partitions that lie elsewhere than their directories are looked at in each comparison.
	maxWatched = 5
)

// locations has what a comparison has learnt of the partitions that are not at the directory of their name.
type locations struct {
	// root is the table's location.
	root catalog.Directory
	// elsewhere has the location of each partition that has a directory of its name, but is not at it and is not being relocated.
	elsewhere map[string]string
	// holders has, by a directory within the table's location, the partition of another name that is at it.
	holders map[string]string

	// stale are those of elsewhere whose location is gone and was one of the table's partition directories, and lost those whose location was any other.
	stale, lost []string
	// taken describes the directories that are not registered since a partition has them, and shared those that two partitions have.
	taken, shared []string
}

func newLocations(table string) locations {
	root, _ := catalog.DirectoryAt(table)
	return locations{root: root, elsewhere: map[string]string{}, holders: map[string]string{}}
}

// within returns the path of a location from the table's, if it lies there.
func (l *locations) within(location string) (string, bool) {
	directory, _ := catalog.DirectoryAt(location)
	return l.root.PathTo(directory)
}

// note takes a partition's location, and the directory of its name or "".
func (l *locations) note(name, location, directory string) {
	if location == directory || location == "" {
		return
	}
	at, _ := catalog.DirectoryAt(location)
	if own, _ := catalog.DirectoryAt(directory); directory != "" && at.Is(own) {
		return
	}
	if directory != "" {
		l.elsewhere[name] = location
	}
	if path, inside := l.root.PathTo(at); inside {
		l.holders[path] = name
	}
}

// doubted returns the registered partitions whose locations a comparison must read, though it has found their directories.
func (c *comparison) doubted(registered []string, seen lifecycle.Memory) []string {
	isNew := seen.Held.Key == catalog.Key{}
	changed := seen.Layout.Spelling != "" && seen.Layout.Spelling != c.spelling.Digest
	switch {
	case (isNew || changed) && len(registered) <= maxThorough:
		return registered
	case changed:
		return slices.Concat(seen.Layout.Elsewhere, c.spelling.Unusual, lake.Spread(registered, sampleSize))
	case seen.Layout.Spelling == "":
		return c.spelling.Unusual
	}
	return seen.Layout.Elsewhere
}

// findStale asks for the locations of the partitions that lie elsewhere. One that is spelt as a partition's directory may have
// been renamed. Any other was chosen on purpose, and the directory of the name may hold an earlier version, so it only gets a warning.
// There may be a great many of those, on a store that is long gone. So a few stand for them, and nothing waits long for them.
func (c *comparison) findStale(ctx context.Context, files, impatient storage.Reader) (err error) {
	respelt, watched := map[string]string{}, map[string]string{}
	var chosen []string
	for name, location := range c.elsewhere {
		if !c.isPartitionDirectory(location) {
			chosen = append(chosen, name)
		} else if !c.isHeld(name) {
			respelt[name] = location
		}
	}
	slices.Sort(chosen)
	for _, name := range lake.Spread(chosen, maxWatched) {
		watched[name] = c.elsewhere[name]
	}
	if c.stale, err = c.survey.Absent(ctx, files, respelt); err != nil {
		return err
	}
	c.lost, err = c.survey.Absent(ctx, impatient, watched)
	return err
}

// isPartitionDirectory reports whether a location lies in the table's, with one level for each of its keys.
func (c *comparison) isPartitionDirectory(location string) bool {
	path, inside := c.within(location)
	if !inside {
		return false
	}
	name, err := catalog.ParsePartitionName(path)
	return err == nil && slices.EqualFunc(name.Keys, c.table.PartitionKeys, func(key string, column catalog.Column) bool {
		return catalog.SameName(key, column.Name)
	})
}

// isHeld reports whether the directory of a name is the location of a partition with another name.
func (c *comparison) isHeld(name string) bool {
	p, found := c.survey.Find(name)
	return found && c.holders[p.Directory] != ""
}

// leaveHeldDirectories keeps a directory from being registered a second time, which would count its rows twice.
func (c *comparison) leaveHeldDirectories(located map[string]string) {
	if len(c.holders) == 0 {
		return
	}
	for _, p := range c.survey.Partitions {
		holder := c.holders[p.Directory]
		if holder == "" {
			continue
		}
		described := fmt.Sprintf("%s, the location of %s", p.Directory, holder)
		if _, unregistered := slices.BinarySearch(c.unregistered, p.Name); unregistered {
			c.taken = append(c.taken, described)
		} else if c.elsewhere[p.Name] == "" && located[p.Name] == "" && c.moves[p.Name] == (lake.Move{}) {
			c.shared = append(c.shared, described)
		}
	}
	c.unregistered = slices.DeleteFunc(c.unregistered, c.isHeld)
}

// layout returns what the next comparison is to start from. The partitions that need work come first, so that an apply finds them again.
func (c *comparison) layout(pending []string) lifecycle.Layout {
	others := slices.DeleteFunc(slices.Sorted(maps.Keys(c.elsewhere)), func(name string) bool {
		_, isStale := slices.BinarySearch(c.stale, name)
		return isStale
	})
	watched := slices.Concat(lake.Spread(pending, maxWatched), lake.Spread(others, maxWatched))
	return lifecycle.Layout{Spelling: c.spelling.Digest, Elsewhere: watched}
}

func (c *comparison) warnOfLocations(ps *problem.List) {
	id := c.table.ID()
	if len(c.taken) > 0 {
		checks.SyncDirectoryTaken.Warnf(ps, atTable, "Directories that other partitions have",
			"These directories of %s are not registered under their own names, since their rows would count twice: %s.", id, examplesOf(c.taken))
	}
	if len(c.shared) > 0 {
		checks.SyncDirectoryShared.Warnf(ps, atTable, "Two partitions have one directory",
			"These directories of %s are registered under their own names too, so their rows count twice: %s. "+
				"Drop one partition of each pair; the partition sync does not register the dropped partition again.", id, examplesOf(c.shared))
	}
	if len(c.lost) > 0 {
		checks.SyncLocationGone.Warnf(ps, problem.Path{"inherit"}, "Partitions point at directories that are gone",
			"Partitions of %s, such as %s, have locations that no longer exist, so engines miss their rows or fail. "+
				"%s has directories with the partitions' names. If those directories hold the files, "+
				`set the partitions' locations to them. With "location" in inherit, `+
				"the partition sync does so for the partitions that lie outside the table's partition directories.",
			id, examplesOf(c.lost), c.survey.Location)
	}
}

// repointed keeps a partition that a job has moved in the meantime.
func (c *comparison) repointed(name string, current *catalog.StoredPartition) *catalog.StoredPartition {
	if current == nil || current.Location != c.elsewhere[name] {
		return current
	}
	return new(current.At(c.directoryOf(name)))
}
