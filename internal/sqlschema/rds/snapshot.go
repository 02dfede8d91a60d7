package rds

import (
	"context"
	"crypto/rand"
	"fmt"
	"math"
	"strings"
	"time"

	awsrds "github.com/aws/aws-sdk-go-v2/service/rds"
	"github.com/hashicorp/terraform-plugin-log/tflog"
)

const (
	snapshotPollInterval = 5 * time.Second
	// untilCancelled leaves it to the context to end a wait.
	untilCancelled = time.Duration(math.MaxInt64 / 2)
)

// Snapshot takes a manual snapshot, named after the schema version in it, and waits until it is available.
func (w Writer) Snapshot(ctx context.Context, version string) (id string, err error) {
	// Within what a cluster allows: 63 lower-case letters, digits and hyphens.
	id = fmt.Sprintf("metastore-schema-%s-%s-%s",
		strings.ReplaceAll(version, ".", "-"), time.Now().UTC().Format("20060102-150405"), strings.ToLower(rand.Text()[:4]))
	if w.isCluster {
		err = w.snapshotCluster(ctx, id)
	} else {
		err = w.snapshotInstance(ctx, id)
	}
	if err != nil {
		return "", fmt.Errorf("taking the snapshot %s of %s, so the upgrade was not begun: %w", id, w.identifier, err)
	}
	return id, nil
}

func (w Writer) snapshotInstance(ctx context.Context, id string) error {
	_, err := w.client.CreateDBSnapshot(ctx, &awsrds.CreateDBSnapshotInput{DBInstanceIdentifier: &w.identifier, DBSnapshotIdentifier: &id})
	if err != nil {
		return err
	}
	waiter := awsrds.NewDBSnapshotAvailableWaiter(w.client, func(o *awsrds.DBSnapshotAvailableWaiterOptions) {
		o.MinDelay, o.MaxDelay, o.Retryable = snapshotPollInterval, snapshotPollInterval, logged(id, o.Retryable)
	})
	return waiter.Wait(ctx, &awsrds.DescribeDBSnapshotsInput{DBSnapshotIdentifier: &id}, untilCancelled)
}

func (w Writer) snapshotCluster(ctx context.Context, id string) error {
	_, err := w.client.CreateDBClusterSnapshot(ctx,
		&awsrds.CreateDBClusterSnapshotInput{DBClusterIdentifier: &w.identifier, DBClusterSnapshotIdentifier: &id})
	if err != nil {
		return err
	}
	waiter := awsrds.NewDBClusterSnapshotAvailableWaiter(w.client, func(o *awsrds.DBClusterSnapshotAvailableWaiterOptions) {
		o.MinDelay, o.MaxDelay, o.Retryable = snapshotPollInterval, snapshotPollInterval, logged(id, o.Retryable)
	})
	return waiter.Wait(ctx, &awsrds.DescribeDBClusterSnapshotsInput{DBClusterSnapshotIdentifier: &id}, untilCancelled)
}

// logged reports each poll of a waiter.
func logged[In, Out any](id string, retryable func(context.Context, In, Out, error) (bool, error)) func(context.Context, In, Out, error) (bool, error) {
	return func(ctx context.Context, in In, out Out, err error) (bool, error) {
		tflog.Info(ctx, "Waiting for the RDS snapshot", map[string]any{"snapshot": id})
		return retryable(ctx, in, out, err)
	}
}
