// Package glue is the store over the AWS Glue Data Catalog.
//
// Glue stores what it is given, and an update replaces an object whole. So this store fills in what a Hive Metastore
// would, and builds each update on the object as Glue returned it.
package glue

import (
	"cmp"
	"context"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	awshttp "github.com/aws/aws-sdk-go-v2/aws/transport/http"
	sdk "github.com/aws/aws-sdk-go-v2/service/glue"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/store"
)

// Config says which catalog to work in, and as whom.
type Config struct {
	// AWS has the region, the credentials and the endpoint. Its retryer says how often a throttled call is tried.
	AWS aws.Config
	// CatalogID is the account that owns the catalog. Every call names it.
	CatalogID string
	// User owns the tables and functions that are created without an owner.
	User string
	// FirstPause is the unit of every wait, which tests shorten. Zero stands for a quarter of a second.
	FirstPause time.Duration
}

const (
	defaultFirstPause = 250 * time.Millisecond
	// stalePauses is for how many first pauses a read may lag behind a write. AWS does not say whether it can.
	stalePauses = 20
	// callTimeout ends a try whose reply never comes. The SDK itself would wait for ever.
	callTimeout = 2 * time.Minute
	// parallelism is the number of idle connections that the SDK keeps.
	parallelism = 10
	// transitRetries is how often a call that failed in transit is tried again.
	transitRetries = 3
	// tablesPerCall is the quota of a database, since Tables pages through a listing however many it is asked for.
	tablesPerCall = 200_000
)

// A Store is one client of a catalog. It is safe for concurrent use.
type Store struct {
	client    *sdk.Client
	catalogID *string
	name      string
	options   store.Options
	// plan is set only in a store that ForPlan has made.
	plan *planListings
}

var (
	_ store.Store            = (*Store)(nil)
	_ store.SharedReads      = (*Store)(nil)
	_ store.PlanReads        = (*Store)(nil)
	_ store.PartitionIndexes = (*Store)(nil)
)

// New makes no call.
func New(config Config) *Store {
	client := sdk.NewFromConfig(config.AWS, func(o *sdk.Options) {
		if buildable, ok := o.HTTPClient.(*awshttp.BuildableClient); ok {
			o.HTTPClient = buildable.WithTimeout(callTimeout)
		}
	})
	pause := cmp.Or(config.FirstPause, defaultFirstPause)
	return &Store{
		client: client, catalogID: &config.CatalogID, name: catalog.GlueCatalogName(config.AWS.Region, config.CatalogID),
		options: store.Options{
			User: config.User, Parallelism: parallelism, TablesPerCall: tablesPerCall,
			Retries: transitRetries, FirstPause: pause, StaleFor: stalePauses * pause,
		},
	}
}

// Server implements [store.Facts].
func (s *Store) Server(context.Context) (catalog.Server, error) { return catalog.GlueServer(), nil }

// Catalog implements [store.Facts].
func (s *Store) Catalog(context.Context) (string, error) { return s.name, nil }

// Warehouse implements [store.Facts]. Glue has none, so only a database's own location gives its tables a default.
func (s *Store) Warehouse(context.Context) (catalog.Warehouse, error) {
	return catalog.Warehouse{Server: catalog.GlueServer()}, nil
}

// PartitionsPerCall implements [store.Facts]. It is the size of a read. A write takes several calls for as many.
func (s *Store) PartitionsPerCall(context.Context) (int, error) { return partitionsPerRead, nil }

// Options implements [store.Facts].
func (s *Store) Options() store.Options { return s.options }
