package awsconfig

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	awsmiddleware "github.com/aws/aws-sdk-go-v2/aws/middleware"
	"github.com/aws/aws-sdk-go-v2/aws/ratelimit"
	"github.com/aws/aws-sdk-go-v2/aws/retry"
	awshttp "github.com/aws/aws-sdk-go-v2/aws/transport/http"
	"github.com/aws/aws-sdk-go-v2/config"
	"github.com/aws/aws-sdk-go-v2/credentials"
	"github.com/aws/aws-sdk-go-v2/feature/ec2/imds"
	"github.com/aws/smithy-go/middleware"
	"golang.org/x/net/http/httpproxy"
)

var regionForm = regexp.MustCompile(`^[a-z]{2,4}(-[a-z]+)+-\d+$`)

// Load resolves the settings. A client made from the result with NewFromConfig uses the
// overridden endpoint of its service. The only calls that Load makes are those that fetch
// credentials, and one to STS if accounts are allowed or forbidden.
func Load(ctx context.Context, s Settings) (aws.Config, error) {
	options, err := s.loadOptions()
	if err != nil {
		return aws.Config{}, err
	}
	cfg, err := config.LoadDefaultConfig(ctx, options...)
	if err != nil {
		return aws.Config{}, fmt.Errorf("loading the AWS configuration: %w", err)
	}
	if cfg.Region == "" {
		return aws.Config{}, errors.New("no AWS region is set: set region in the provider's aws settings, or AWS_REGION")
	}
	if err := s.CheckRegion(cfg.Region); err != nil {
		return aws.Config{}, err
	}
	s.setRetryer(&cfg)
	s.assumeRoles(&cfg)

	if !s.SkipCredentialsValidation {
		if _, err := cfg.Credentials.Retrieve(ctx); err != nil {
			return aws.Config{}, fmt.Errorf("no usable AWS credentials; check profile and assume_role in the "+
				"provider's aws settings, and the AWS_* environment variables: %w", err)
		}
	}
	if err := s.checkAccount(ctx, cfg); err != nil {
		return aws.Config{}, err
	}
	return cfg, nil
}

// CheckRegion refuses a name that cannot be a region's, such as an availability zone's.
func (s Settings) CheckRegion(region string) error {
	if s.SkipRegionValidation || regionForm.MatchString(region) {
		return nil
	}
	return fmt.Errorf("%q is not the name of an AWS region, such as eu-west-1; "+
		"if it is meant, set skip_region_validation in the provider's aws settings", region)
}

func (s Settings) loadOptions() ([]func(*config.LoadOptions) error, error) {
	options := []func(*config.LoadOptions) error{
		config.WithRegion(s.Region),
		config.WithSharedConfigProfile(s.Profile),
		config.WithSharedConfigFiles(expandHomes(s.SharedConfigFiles)),
		config.WithSharedCredentialsFiles(expandHomes(s.SharedCredentialsFiles)),
		config.WithHTTPClient(awshttp.NewBuildableClient().WithTransportOptions(s.Proxy.apply)),
		config.WithServiceOptions(s.Endpoints.apply),
		config.WithAssumeRoleCredentialOptions(s.Endpoints.redirectProfileRole),
		config.WithWebIdentityRoleCredentialOptions(s.Endpoints.redirectProfileWebIdentity),
		config.WithUseFIPSEndpoint(switchState(s.UseFIPS, aws.FIPSEndpointStateEnabled, aws.FIPSEndpointStateDisabled)),
		config.WithUseDualStackEndpoint(switchState(s.UseDualStack, aws.DualStackEndpointStateEnabled, aws.DualStackEndpointStateDisabled)),
		config.WithRetryMode(aws.RetryMode(s.RetryMode)),
		config.WithAPIOptions([]func(*middleware.Stack) error{
			awsmiddleware.AddUserAgentKeyValue("terraform-provider-metastore", s.ProviderVersion),
		}),
	}
	if s.AccessKey != "" {
		static := credentials.NewStaticCredentialsProvider(s.AccessKey, s.SecretKey, s.Token)
		options = append(options, config.WithCredentialsProvider(static))
	}
	if s.SkipMetadataAPICheck {
		options = append(options, config.WithEC2IMDSClientEnableState(imds.ClientDisabled))
	}
	if s.CABundleFile != "" {
		bundle, err := os.ReadFile(expandHome(s.CABundleFile))
		if err != nil {
			return nil, fmt.Errorf("reading custom_ca_bundle: %w", err)
		}
		options = append(options, config.WithCustomCABundle(bytes.NewReader(bundle)))
	}
	return options, nil
}

// switchState maps an optional flag to one of the SDK's three-way states, whose zero is "unset".
func switchState[State any](flag *bool, on, off State) (unset State) {
	switch {
	case flag == nil:
		return unset
	case *flag:
		return on
	default:
		return off
	}
}

// setRetryer replaces the SDK's three attempts and its retry budget, both of which a large apply
// would use up against a quota of one call a second.
func (s Settings) setRetryer(cfg *aws.Config) {
	attempts := cmp.Or(cfg.RetryMaxAttempts, DefaultMaxRetries+1)
	if s.MaxRetries != nil {
		attempts = *s.MaxRetries + 1
	}
	standard := func(o *retry.StandardOptions) {
		o.MaxAttempts = attempts
		o.RateLimiter = ratelimit.None
	}
	adaptive := cfg.RetryMode == aws.RetryModeAdaptive
	cfg.RetryMaxAttempts = attempts
	cfg.Retryer = func() aws.Retryer {
		if adaptive {
			return retry.NewAdaptiveMode(func(o *retry.AdaptiveModeOptions) {
				o.StandardOptions = append(o.StandardOptions, standard)
			})
		}
		return retry.NewStandard(standard)
	}
}

func (p Proxy) apply(transport *http.Transport) {
	proxies := httpproxy.FromEnvironment()
	proxies.HTTPProxy = cmp.Or(p.HTTP, proxies.HTTPProxy)
	proxies.HTTPSProxy = cmp.Or(p.HTTPS, proxies.HTTPSProxy)
	proxies.NoProxy = cmp.Or(p.None, proxies.NoProxy)
	proxyFor := proxies.ProxyFunc()
	transport.Proxy = func(req *http.Request) (*url.URL, error) { return proxyFor(req.URL) }
}

// expandHome resolves a leading ~, which the SDK would take for a folder and then skip in silence.
func expandHome(file string) string {
	rest, found := strings.CutPrefix(file, "~/")
	home, err := os.UserHomeDir()
	if !found || err != nil {
		return file
	}
	return filepath.Join(home, rest)
}

func expandHomes(files []string) []string {
	var expanded []string
	for _, file := range files {
		expanded = append(expanded, expandHome(file))
	}
	return expanded
}
