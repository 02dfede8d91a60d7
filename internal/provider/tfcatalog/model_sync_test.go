package tfcatalog_test

import (
	"bytes"
	"fmt"
	"os"
	"slices"
	"strings"
)

// A syncBlock is a metastore_partition_sync. Its table is named as that of a partitionsBlock.
type syncBlock struct {
	address, table  string
	drops, inherits bool
}

func (c modelConfig) syncedName(s syncBlock) string {
	return c.tableName(partitionsBlock{table: s.table})
}

// syncBlocks come after all else, which may declare their table by its name alone.
func (c modelConfig) syncBlocks() (text string) {
	others := strings.Fields(c.lake.address)
	for _, p := range c.partitions {
		others = append(others, p.address)
	}
	for _, t := range c.tables {
		others = append(others, t.address)
	}
	for _, s := range c.syncs {
		table, inherit := fmt.Sprintf("%q", s.table), "[]"
		if strings.Contains(s.table, ".") {
			table = s.table + ".name"
		}
		if s.inherits {
			inherit = `["columns", "format", "location"]`
		}
		text += fmt.Sprintf("%s database = \"$DB\"\n table = %s\n drop_missing = %s\n max_drop = 9\n inherit = %s\n depends_on = [%s]\n}\n",
			opening(s.address), table, c.late(s.address, "drop_missing", fmt.Sprint(s.drops)), inherit, strings.Join(others, ", "))
	}
	return text
}

var syncEdits = []modelEdit{
	plainEdit("add or remove a sync", false, func(c *modelConfig, n choice) {
		table, before := pick(c.tables, n[0]).address, len(c.syncs)
		if c.removeSyncs(table); len(c.syncs) == before && table != "" {
			c.syncs = append(c.syncs, syncBlock{c.newAddress("metastore_partition_sync"), table, n[1]%2 == 0, n[2]%2 == 0})
		}
	}),
	plainEdit("point a sync at another table", false, func(c *modelConfig, n choice) {
		pick(c.syncs, n[0]).table = *pick([]string{pick(c.tables, n[1]).address, *pick(modelNames, n[1])}, n[2])
	}),
	{name: "replace a sync", make: func(_ *modelRun, c *modelConfig, n choice) string { return replacing(pick(c.syncs, n[0]).address) }},
	{name: "directories come and go under a sync", usesOtherClient: true, make: func(s *modelRun, c *modelConfig, n choice) string {
		sync := pick(c.syncs, n[0])
		sync.drops = n[0]%4 > 0
		s.other.addDirectory(c.syncedName(*sync), fmt.Sprint(5+n[1]%3))
		s.other.removeDirectory(c.syncedName(*sync), fmt.Sprint(2+n[2]%3))
		s.disturbed = true
		return ""
	}},
	{name: "move a table to a partial copy", make: func(s *modelRun, c *modelConfig, n choice) string {
		c.serial++
		t := pick(c.tables, n[0])
		t.location = fmt.Sprint("copy", c.serial)
		s.other.Plant(t.location+"/d=1", t.location+"/d=6")
		return ""
	}},
}

func (c *modelConfig) removeSyncs(table string) {
	c.syncs = slices.DeleteFunc(c.syncs, func(s syncBlock) bool { return s.table == table })
}

// directoriesIn lists a location on the local disk.
func directoriesIn(location string) (names []string, exists bool) {
	entries, err := os.ReadDir(strings.TrimPrefix(location, "file:"))
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	return names, err == nil
}

// directoryOf returns where a table's partition would be, or "" if the latest census has no such table.
func (o *otherClient) directoryOf(table, day string) string {
	if location := o.seen[o.seen.markOf(table, "")].location; location != "" {
		return strings.TrimPrefix(location, "file:") + "/d=" + day
	}
	return ""
}

func (o *otherClient) addDirectory(table, day string) {
	if directory := o.directoryOf(table, day); directory != "" {
		o.Must(os.MkdirAll(directory, 0o755))
	}
}

func (o *otherClient) removeDirectory(table, day string) {
	o.Must(os.RemoveAll(o.directoryOf(table, day)))
}

// sweptBySyncs adds to doomed the partitions that a sync may drop: those that have no directory when the plan is made, and that no resource lists.
func sweptBySyncs(doomed map[string]bool, state map[string]heldObject, next modelConfig, seen census) {
	for mark, p := range seen {
		swept := slices.ContainsFunc(next.syncs, func(s syncBlock) bool {
			return s.drops && (next.syncedName(s) == p.table || state[s.table].tableName() == p.table)
		})
		if swept && p.partition != "" && p.lostDirectory && isGivenUp(p.table, p.partition, "", state, next) {
			doomed[mark] = true
		}
	}
}

// isInherited reports whether a partition lies where a sync is to put it.
func (c modelConfig) isInherited(p sighting, seen census) bool {
	return p.location == seen[p.tableMark].location+"/"+p.partition &&
		slices.ContainsFunc(c.syncs, func(s syncBlock) bool { return s.inherits && c.syncedName(s) == p.table })
}

// catchUp applies what a sync leaves to the next plan: the drops that no refresh had recorded, and a partition that
// another resource has dropped from over its directory. After any other step, the next plan must be empty as it is.
func (s *modelRun) catchUp(planOutput []byte, before census) error {
	now := s.other.seen
	waits := bytes.Contains(planOutput, []byte("dropped by the next apply"))
	for mark, p := range before {
		_, stays := now[mark]
		// Terraform shows no warning for a replacement, and a plan cannot foresee what it does not know.
		unannounced := bytes.Contains(planOutput, []byte(`"action":"replace"`)) || s.config.unknown != ""
		waits = waits || !stays && p.partition != "" && now[p.tableMark].table != "" || p.lostDirectory && unannounced
	}
	if !waits || len(s.config.syncs) == 0 {
		return nil
	}
	doomed := map[string]bool{}
	sweptBySyncs(doomed, readModelState(s.w), s.config, now)
	if output, ok := s.terraform("apply -auto-approve"); !ok {
		return fmt.Errorf("the syncs did not catch up:\n%s", output)
	}
	return checkNothingLost(now, s.other.count(), doomed, s.config)
}

// checkSynced holds each synced table against its directories, without the provider.
func (s *modelRun) checkSynced() error {
	seen := s.other.seen
	for _, sync := range s.config.syncs {
		table := s.config.syncedName(sync)
		for directory := range strings.FieldsSeq(seen[seen.markOf(table, "")].directories) {
			if seen.markOf(table, directory) == "" {
				return fmt.Errorf("%s of %s is not registered", directory, table)
			}
		}
	}
	return nil
}
