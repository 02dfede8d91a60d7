package glue

import (
	"context"
	"fmt"
	"strconv"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	sdk "github.com/aws/aws-sdk-go-v2/service/glue"
	"github.com/aws/aws-sdk-go-v2/service/glue/types"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/store"
)

// AddTable implements [store.Tables].
func (s *Store) AddTable(ctx context.Context, fresh catalog.StoredTable) error {
	if fresh.Location == "" && !fresh.IsView() {
		database, err := s.Database(ctx, fresh.Database)
		if err != nil {
			return err
		}
		if fresh.Location = catalog.DefaultTableLocation(database.Location, fresh.Key()); fresh.Location == "" {
			return refused("neither %s nor its database has a location, and Glue has no default: give one of them a location", fresh.ID())
		}
	}
	if fresh.IcebergFields == nil {
		fresh.Parameters = stamped(fresh.Parameters)
	}
	_, err := write(ctx, s, s.client.CreateTable, &sdk.CreateTableInput{
		CatalogId: s.catalogID, DatabaseName: lower(fresh.Database), TableInput: tableInput(blankTable(fresh), fresh, nil),
	})
	return err
}

// ComparesAndSets implements [store.Tables]. Glue gives every table a version, but not every imitation of it does.
func (s *Store) ComparesAndSets(_ context.Context, table store.Table) (bool, error) {
	raw, err := rawOf[types.Table](table.Handle)
	return err == nil && aws.ToString(raw.VersionId) != "", err
}

// PutTable implements [store.Tables].
func (s *Store) PutTable(ctx context.Context, was store.Table, now catalog.StoredTable, how store.Put) error {
	raw, err := rawOf[types.Table](was.Handle)
	switch {
	case err != nil:
		return err
	case now.Key() != was.Key():
		return refused("Glue cannot rename %s", was.ID())
	case how.Cascade:
		return refused("Glue cannot give the partitions of %s its columns in the same call", was.ID())
	case raw.ViewDefinition != nil:
		return refused("an update of %s would lose its definition in Lake Formation", was.ID())
	}
	if _, has := now.Parameters[catalog.DDLTimeParameter]; has || now.IcebergFields == nil {
		last, _ := strconv.ParseInt(now.Parameters[catalog.DDLTimeParameter], 10, 64) // Absent or malformed counts as zero.
		now.Parameters = parametersOf(now.Parameters)
		now.Parameters[catalog.DDLTimeParameter] = strconv.FormatInt(max(time.Now().Unix(), last+1), 10)
	}
	input := &sdk.UpdateTableInput{
		CatalogId: s.catalogID, DatabaseName: lower(was.Database), TableInput: tableInput(raw, now, how.RenamedColumns),
		// Iceberg's clients archive no commit, so theirs go on where the quota of versions is used up. Other writes can be restored.
		SkipArchive: aws.Bool(now.IcebergFields != nil),
	}
	if !how.Unconditional {
		input.VersionId = optional(aws.ToString(raw.VersionId))
		if err := s.checkMetadataFile(ctx, was); err != nil {
			return err
		}
	}
	_, err = write(ctx, s, s.client.UpdateTable, input)
	return err
}

// checkMetadataFile looks at an Iceberg table once more, as Iceberg's own client does after it has written a metadata
// file. The version alone would miss a table that was made anew meanwhile, and has reached the same number.
func (s *Store) checkMetadataFile(ctx context.Context, was store.Table) error {
	if was.IcebergMetadataFile() == "" {
		return nil
	}
	now, err := s.Table(ctx, was.Key())
	if err != nil {
		return fmt.Errorf("reading %s before the commit: %w", was.ID(), err)
	}
	if now.IcebergMetadataFile() != was.IcebergMetadataFile() {
		return fmt.Errorf("%w: %s has another metadata file", store.ErrConflict, was.ID())
	}
	return nil
}

// RemoveTable implements [store.Tables].
func (s *Store) RemoveTable(ctx context.Context, was store.Table) error {
	_, err := write(ctx, s, s.client.DeleteTable, &sdk.DeleteTableInput{CatalogId: s.catalogID, DatabaseName: lower(was.Database), Name: lower(was.Name)})
	return err
}
