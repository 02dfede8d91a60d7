package glue_test

import (
	"context"
	"errors"
	"fmt"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/glue"
	"terraform-provider-metastore/internal/glue/gluetest"
	"terraform-provider-metastore/internal/store"
)

type object = gluetest.Object

var trips = catalog.TableKey("sales", "trips")

// A fixture is a store on a stand-in that has the database "sales".
type fixture struct {
	*testing.T
	*glue.Store
	ctx  context.Context
	glue *gluetest.Server
}

func newFixture(t *testing.T) *fixture {
	server := gluetest.Start(t)
	f := &fixture{T: t, Store: storeOn(server), ctx: t.Context(), glue: server}
	f.do("CreateDatabase", object{"DatabaseInput": object{"Name": "sales", "LocationUri": "s3://lake/sales/"}})
	return f
}

func (f *fixture) ok(err error) {
	f.Helper()
	if err != nil {
		f.Fatal(err)
	}
}

func (f *fixture) equal(what string, got, want any) {
	f.Helper()
	if diff := cmp.Diff(want, got, cmpopts.EquateEmpty()); diff != "" {
		f.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

// do makes a call as another client.
func (f *fixture) do(operation string, request object) object {
	f.Helper()
	answer, err := f.glue.Do(operation, request)
	f.ok(err)
	return answer
}

// plant has another client create a table.
func (f *fixture) plant(input object) {
	f.Helper()
	f.do("CreateTable", object{"DatabaseName": "sales", "TableInput": input})
}

// plantPartitioned has another client create the table trips, with so many partitions.
func (f *fixture) plantPartitioned(count int) store.Table {
	f.Helper()
	f.plant(object{"Name": "trips", "PartitionKeys": []object{{"Name": "day", "Type": "int"}}, "StorageDescriptor": object{"Location": "s3://lake/trips/"}})
	for first := 0; first < count; first += 100 {
		var inputs []object
		for _, p := range days(first, min(first+100, count)) {
			inputs = append(inputs, object{"Values": p.Values})
		}
		f.do("BatchCreatePartition", object{"DatabaseName": "sales", "TableName": "trips", "PartitionInputList": inputs})
	}
	return f.table()
}

func days(first, end int) (partitions []catalog.Partition) {
	for day := first; day < end; day++ {
		partitions = append(partitions, catalog.Partition{Values: []string{fmt.Sprint(day)}})
	}
	return partitions
}

func (f *fixture) table() store.Table {
	f.Helper()
	found, err := f.Table(f.ctx, trips)
	f.ok(err)
	return found
}

func (f *fixture) put(edit func(*catalog.StoredTable)) {
	f.Helper()
	was := f.table()
	now := was.StoredTable
	edit(&now)
	f.ok(f.PutTable(f.ctx, was, now, store.Put{}))
}

// stored returns a part of the table trips as another client sees it, or nil. Each step is a key or an index.
func (f *fixture) stored(steps ...any) any {
	f.Helper()
	part := f.do("GetTable", object{"DatabaseName": "sales", "Name": "trips"})["Table"]
	for _, step := range steps {
		members, _ := part.(object)
		items, _ := part.([]any)
		switch step := step.(type) {
		case string:
			part = members[step]
		case int:
			part = items[step]
		}
	}
	return part
}

// classesOf names those of package store that an error is in.
func classesOf(err error) (names []string) {
	for _, class := range []struct {
		name string
		err  error
	}{
		{"refused", store.ErrRefused}, {"not found", store.ErrNotFound}, {"conflict", store.ErrConflict},
		{"lost", store.ErrLost}, {"unreachable", store.ErrUnreachable}, {"partial", store.ErrPartial},
	} {
		if errors.Is(err, class.err) {
			names = append(names, class.name)
		}
	}
	if names == nil && err != nil {
		return []string{"none"}
	}
	return names
}
