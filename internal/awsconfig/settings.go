// Package awsconfig turns the provider's aws settings into a configuration of the AWS SDK.
// Whatever the settings leave out comes from the SDK's default chain.
package awsconfig

import "time"

// DefaultMaxRetries is how often a failed call is repeated unless something says otherwise.
const DefaultMaxRetries = 25

// Settings are the provider's aws settings. The zero value leaves everything to the SDK.
type Settings struct {
	Region  string
	Profile string

	AccessKey, SecretKey, Token string

	SharedConfigFiles      []string
	SharedCredentialsFiles []string

	// WebIdentity is assumed first, then each of Roles with the credentials of the one before.
	WebIdentity *WebIdentity
	Roles       []Role

	AllowedAccountIDs   []string
	ForbiddenAccountIDs []string

	Endpoints    Endpoints
	UseFIPS      *bool
	UseDualStack *bool
	CABundleFile string
	Proxy        Proxy

	MaxRetries *int
	RetryMode  string

	SkipCredentialsValidation bool
	SkipRequestingAccountID   bool
	SkipMetadataAPICheck      bool
	SkipRegionValidation      bool

	// ProviderVersion goes into the User-Agent header.
	ProviderVersion string
}

// Endpoints replaces the URL of single services.
type Endpoints struct {
	EMRContainers, Glue, RDS, SecretsManager, STS string
}

// Proxy overrides HTTP_PROXY, HTTPS_PROXY and NO_PROXY, each where it is not empty.
type Proxy struct {
	HTTP, HTTPS, None string
}

// Session is what both ways of assuming a role have in common.
type Session struct {
	RoleARN    string
	Name       string
	Duration   time.Duration
	Policy     string
	PolicyARNs []string
}

// Role is a role to assume with the credentials at hand.
type Role struct {
	Session
	ExternalID        string
	SourceIdentity    string
	Tags              map[string]string
	TransitiveTagKeys []string
}

// WebIdentity is a role to assume with an OpenID Connect token, given as text or as a file.
type WebIdentity struct {
	Session
	Token, TokenFile string
}
