package provider

import (
	"cmp"
	"context"
	"sync"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/tfsdk"

	"terraform-provider-metastore/internal/awsconfig"
	"terraform-provider-metastore/internal/emr"
)

// awsBackend loads the AWS configuration on first use, so that a configuration with no AWS
// resource never looks for credentials.
type awsBackend struct {
	unresolved bool
	settings   awsconfig.Settings
	tags       awsconfig.TagPolicy

	// second is the unit of EMR's waits, which tests shorten.
	second time.Duration

	mu         sync.Mutex
	loaded     *aws.Config
	emrClients map[string]*emr.Client
}

// config returns the SDK's configuration, or errUnresolved while the aws settings are unknown.
// A failure is not remembered, since it may be only the caller's timeout.
func (b *awsBackend) config(ctx context.Context) (aws.Config, error) {
	if b.unresolved {
		return aws.Config{}, errUnresolved
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.loaded == nil {
		cfg, err := awsconfig.Load(ctx, b.settings)
		if err != nil {
			return aws.Config{}, err
		}
		b.loaded = &cfg
	}
	return b.loaded.Copy(), nil
}

// region returns the given region, or else the provider's.
func (b *awsBackend) region(ctx context.Context, given string) (string, error) {
	cfg, err := b.config(ctx)
	if err != nil {
		return "", err
	}
	region := cmp.Or(given, cfg.Region)
	return region, b.settings.CheckRegion(region)
}

// emr returns the one client of the given region, or else of the provider's.
func (b *awsBackend) emr(ctx context.Context, given string) (*emr.Client, error) {
	region, err := b.region(ctx, given)
	if err != nil {
		return nil, err
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.emrClients[region] == nil {
		cfg := b.loaded.Copy()
		cfg.Region = region
		b.emrClients[region] = emr.NewClient(cfg, b.second)
	}
	return b.emrClients[region], nil
}

func configureAWS(ctx context.Context, config tfsdk.Config, version string, diags *diag.Diagnostics) *awsBackend {
	if !settingsKnown(config, "aws") {
		return &awsBackend{unresolved: true}
	}
	var model *awsModel
	diags.Append(config.GetAttribute(ctx, path.Root("aws"), &model)...)
	if model == nil {
		model = &awsModel{}
	}
	return &awsBackend{
		settings:   model.settings(version),
		tags:       model.tagPolicy(),
		second:     time.Second,
		emrClients: map[string]*emr.Client{},
	}
}
