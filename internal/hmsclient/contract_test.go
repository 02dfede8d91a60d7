package hmsclient_test

import (
	"context"
	"fmt"
	"slices"
	"testing"
	"time"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/hmsclient"
	"terraform-provider-metastore/internal/hmsclient/wire"
	"terraform-provider-metastore/internal/store"
	"terraform-provider-metastore/internal/store/storetest"
	"terraform-provider-metastore/internal/testenv"
)

// The contract of locks is run in package iceberg/tables, whose servers have the SQL tables for them.
func TestAccContract(t *testing.T) {
	fromHive12 := testenv.HiveVersions[slices.Index(testenv.HiveVersions, testenv.Hive12):]
	for _, version := range testenv.FewOrAll(fromHive12, testenv.HiveVersions) {
		t.Run(string(version), func(t *testing.T) {
			t.Parallel()
			client, err := hmsclient.New(hmsclient.Config{URIs: []string{testenv.SharedHive(t, version).URI()}})
			if err != nil {
				t.Fatal(err)
			}
			t.Cleanup(client.Close)
			storetest.Run(t, storetest.Subject{
				Store:      client,
				Directory:  t.TempDir(),
				NextSecond: func() { time.Sleep(time.Until(time.Now().Truncate(time.Second).Add(time.Second))) },
				Unknown:    unknownFields{ctx: t.Context(), client: client},
			})
		})
	}
}

// The ids of fields that the client never decodes, and a value that none of them has by default.
const (
	databaseOwnerType   = 7
	functionOwnerType   = 5
	tableRetention      = 6
	partitionLastAccess = 5

	marker = wire.I32(2)
)

// unknownFields reaches those fields through the handles, which are the Thrift structs.
type unknownFields struct {
	ctx    context.Context
	client *hmsclient.Client
}

// A rawObject is an object's struct, the id of its unknown field, and a way to send another struct back.
type rawObject struct {
	handle store.Handle
	field  int16
	put    func(store.Handle) error
}

func (u unknownFields) Mark(key catalog.Key, partition string) error {
	object, err := u.read(key, partition)
	if err != nil {
		return err
	}
	raw, _ := object.handle.(wire.Struct)
	return object.put(raw.With(object.field, marker))
}

func (u unknownFields) IsMarked(key catalog.Key, partition string) (bool, error) {
	object, err := u.read(key, partition)
	raw, _ := object.handle.(wire.Struct)
	return raw.Get(object.field) == marker, err
}

func (u unknownFields) read(key catalog.Key, partition string) (rawObject, error) {
	switch {
	case partition != "":
		found, err := u.client.Partitions(u.ctx, key, []string{partition})
		if len(found) != 1 {
			return rawObject{}, fmt.Errorf("reading the partition %s: %w", partition, err)
		}
		return rawObject{found[0].Handle, partitionLastAccess, func(handle store.Handle) error {
			found[0].Handle = handle
			return u.client.PutPartitions(u.ctx, key, found)
		}}, err
	case key.Table != "":
		found, err := u.client.Table(u.ctx, key)
		return rawObject{found.Handle, tableRetention, func(handle store.Handle) error {
			found.Handle = handle
			return u.client.PutTable(u.ctx, found, found.StoredTable, store.Put{})
		}}, err
	case key.Function != "":
		found, err := u.client.Function(u.ctx, key)
		return rawObject{found.Handle, functionOwnerType, func(handle store.Handle) error {
			found.Handle = handle
			return u.client.PutFunction(u.ctx, found, found.Function)
		}}, err
	}
	found, err := u.client.Database(u.ctx, key.Database)
	return rawObject{found.Handle, databaseOwnerType, func(handle store.Handle) error {
		found.Handle = handle
		return u.client.PutDatabase(u.ctx, found, found.Database)
	}}, err
}
