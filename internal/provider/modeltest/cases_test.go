package modeltest

import (
	"maps"
	"testing"

	"terraform-provider-metastore/internal/checks"
	"terraform-provider-metastore/internal/provider/providertest/standin"
	"terraform-provider-metastore/internal/store/memory"
)

// These are cases that random sequences reach only once in thousands.

// inManyOrders gives a test the same start again and again, with other draws of what Terraform leaves free.
func inManyOrders(t *testing.T, from configuration, test func(s *sequence, next configuration)) {
	b := must(newBench(t.Context(), t.TempDir(), benchKind{start: &start{config: from}, release: memory.Hive40, hasLocks: true}))
	for orders := 0; orders < 8 && !t.Failed(); orders++ {
		test(b.reset(orders), from.clone())
	}
}

func (s *sequence) planFor(next configuration) standin.Diagnostics {
	s.write(next, 10)
	return s.terraform.plan(standin.Options{}).diagnostics
}

func TestAPlanIsStaleOnceAnIcebergTableIsOfAnotherKind(t *testing.T) {
	from := configuration{
		objects: []objectBlock{{kind: icebergTable, address: "metastore_iceberg_table.i", name: "i"}},
		files:   filesBlock{address: filesAddress, objects: []objectBlock{{kind: icebergTable, name: "z"}}},
	}
	for name, c := range map[string]struct {
		table  string
		change func(*configuration)
	}{
		"an update":          {"i", func(c *configuration) { c.objects[0].note = "x" }},
		"a drop":             {"i", func(c *configuration) { c.objects = nil }},
		"an update in files": {"z", func(c *configuration) { c.files.objects[0].note = "x" }},
		"a drop in files":    {"z", func(c *configuration) { c.files.objects = nil }},
	} {
		inManyOrders(t, from, func(s *sequence, next configuration) {
			c.change(&next)
			if ds := s.planFor(next); ds.HasError() {
				t.Fatalf("%s: %s", name, ds)
			}
			s.other.drop(c.table)
			s.other.create(hiveTable, c.table)
			before := s.other.seen
			if ds := s.terraform.apply(); broke(ds) || !reports(ds, checks.StalePlan) || !maps.Equal(before, s.other.count()) {
				t.Errorf("%s: %s\n%v", name, ds, s.other.seen)
			}
		})
	}
}

func TestANewIcebergTableDoesNotTakeAnotherKindForItsOwn(t *testing.T) {
	inManyOrders(t, configuration{objects: []objectBlock{atOwnLocation}}, func(s *sequence, next configuration) {
		next.objects = append(next.objects, objectBlock{kind: icebergTable, address: "metastore_iceberg_table.new", name: atOwnLocation.name})
		if ds := s.planFor(next); broke(ds) || !reports(ds, checks.DeclaredTwice) {
			t.Errorf("got %s", ds)
		}
	})
}

func TestARenameInFilesIsHeldAgainstOtherResourcesWhileItsStatementIsUnknown(t *testing.T) {
	from := configuration{files: filesBlock{address: filesAddress, objects: tableStatements}}
	inManyOrders(t, from, func(s *sequence, next configuration) {
		next.addPartitions("x", []int{1})
		s.write(next, 10)
		if ds := s.planAndApply(); ds.HasError() {
			t.Fatal(ds)
		}
		next.renameStatement(0, "x_new")
		next.unknown = filesAddress + ".empty"
		if ds := s.planFor(next); !reports(ds, checks.ParentDropped) {
			t.Errorf("partitions are left on the old name: %s", ds)
		}
	})
}

func TestAnApplySaysThatPartitionsWentWithATaintedTableOfUnknownName(t *testing.T) {
	from := configuration{objects: []objectBlock{atDefaultLocation}, partitions: []partitionsBlock{earlyDays}}
	inManyOrders(t, from, func(s *sequence, next configuration) {
		s.terraform.taint(atDefaultLocation.address)
		next.unknown = atDefaultLocation.address + ".name"
		s.write(next, 10)
		if ds := s.planAndApply(); broke(ds) || !reports(ds, checks.StalePlan) {
			t.Errorf("the first apply: %s", ds)
		}
		if ds, err := s.planAndApply(), checkHolds(next, s.other.count()); ds.HasError() || err != nil {
			t.Errorf("the second apply: %v\n%s", err, ds)
		}
	})
}

func TestANewTableDoesNotGetTheDirectoryThatAnotherMovesTo(t *testing.T) {
	for _, k := range []kind{hiveTable, icebergTable} {
		from := configuration{files: filesBlock{address: filesAddress, objects: []objectBlock{{kind: k, name: "y", location: "elsewhere"}}}}
		inManyOrders(t, from, func(s *sequence, next configuration) {
			next.renameStatement(0, "y_old")
			next.files.objects[0].location = "y"
			next.files.objects = append(next.files.objects, objectBlock{kind: hiveTable, name: "y"})
			if ds := s.planFor(next); !ds.HasError() || !reports(ds, checks.SharedDirectory) {
				t.Errorf("%s: %s", k, ds)
			}
		})
	}
}

func TestAnUnknownMapMayNotDropWhatAnotherResourceLists(t *testing.T) {
	again := partitionsBlock{address: "metastore_partitions.again", table: earlyDays.table, days: []int{1}}
	from := configuration{objects: []objectBlock{atDefaultLocation}, partitions: []partitionsBlock{earlyDays}}
	inManyOrders(t, from, func(s *sequence, next configuration) {
		next.partitions = append(next.partitions, again)
		s.write(next, 10)
		if ds := s.planAndApply(); ds.HasError() {
			t.Fatal(ds)
		}
		next.partitions[0].days, next.unknown = []int{2}, earlyDays.address+".partitions"
		if ds := s.planFor(next); !ds.HasError() || !reports(ds, checks.DropsUnknown) {
			t.Errorf("got %s", ds)
		}
	})
}
