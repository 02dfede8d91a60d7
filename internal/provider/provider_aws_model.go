package provider

import (
	"time"

	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-metastore/internal/awsconfig"
)

type awsModel struct {
	Region                    types.String         `tfsdk:"region"`
	Profile                   types.String         `tfsdk:"profile"`
	AccessKey                 types.String         `tfsdk:"access_key"`
	SecretKey                 types.String         `tfsdk:"secret_key"`
	Token                     types.String         `tfsdk:"token"`
	SharedConfigFiles         []string             `tfsdk:"shared_config_files"`
	SharedCredentialsFiles    []string             `tfsdk:"shared_credentials_files"`
	AllowedAccountIDs         []string             `tfsdk:"allowed_account_ids"`
	ForbiddenAccountIDs       []string             `tfsdk:"forbidden_account_ids"`
	AssumeRole                []awsRoleModel       `tfsdk:"assume_role"`
	WebIdentity               *awsWebIdentityModel `tfsdk:"assume_role_with_web_identity"`
	Endpoints                 *awsEndpointsModel   `tfsdk:"endpoints"`
	UseFIPSEndpoint           *bool                `tfsdk:"use_fips_endpoint"`
	UseDualStackEndpoint      *bool                `tfsdk:"use_dualstack_endpoint"`
	CustomCABundle            types.String         `tfsdk:"custom_ca_bundle"`
	HTTPProxy                 types.String         `tfsdk:"http_proxy"`
	HTTPSProxy                types.String         `tfsdk:"https_proxy"`
	NoProxy                   types.String         `tfsdk:"no_proxy"`
	DefaultTags               *awsDefaultTagsModel `tfsdk:"default_tags"`
	IgnoreTags                *awsIgnoreTagsModel  `tfsdk:"ignore_tags"`
	MaxRetries                *int                 `tfsdk:"max_retries"`
	RetryMode                 types.String         `tfsdk:"retry_mode"`
	SkipCredentialsValidation types.Bool           `tfsdk:"skip_credentials_validation"`
	SkipRequestingAccountID   types.Bool           `tfsdk:"skip_requesting_account_id"`
	SkipMetadataAPICheck      types.Bool           `tfsdk:"skip_metadata_api_check"`
	SkipRegionValidation      types.Bool           `tfsdk:"skip_region_validation"`
}

type awsSessionModel struct {
	RoleARN     string       `tfsdk:"role_arn"`
	SessionName types.String `tfsdk:"session_name"`
	Duration    types.String `tfsdk:"duration"`
	Policy      types.String `tfsdk:"policy"`
	PolicyARNs  []string     `tfsdk:"policy_arns"`
}

type awsRoleModel struct {
	awsSessionModel
	ExternalID        types.String      `tfsdk:"external_id"`
	SourceIdentity    types.String      `tfsdk:"source_identity"`
	Tags              map[string]string `tfsdk:"tags"`
	TransitiveTagKeys []string          `tfsdk:"transitive_tag_keys"`
}

type awsWebIdentityModel struct {
	awsSessionModel
	Token     types.String `tfsdk:"web_identity_token"`
	TokenFile types.String `tfsdk:"web_identity_token_file"`
}

type awsEndpointsModel struct {
	EMRContainers  types.String `tfsdk:"emrcontainers"`
	Glue           types.String `tfsdk:"glue"`
	RDS            types.String `tfsdk:"rds"`
	SecretsManager types.String `tfsdk:"secretsmanager"`
	STS            types.String `tfsdk:"sts"`
}

type awsDefaultTagsModel struct {
	Tags map[string]string `tfsdk:"tags"`
}

type awsIgnoreTagsModel struct {
	Keys        []string `tfsdk:"keys"`
	KeyPrefixes []string `tfsdk:"key_prefixes"`
}

func (m *awsModel) settings(version string) awsconfig.Settings {
	s := awsconfig.Settings{
		Region:                 m.Region.ValueString(),
		Profile:                m.Profile.ValueString(),
		AccessKey:              m.AccessKey.ValueString(),
		SecretKey:              m.SecretKey.ValueString(),
		Token:                  m.Token.ValueString(),
		SharedConfigFiles:      m.SharedConfigFiles,
		SharedCredentialsFiles: m.SharedCredentialsFiles,
		AllowedAccountIDs:      m.AllowedAccountIDs,
		ForbiddenAccountIDs:    m.ForbiddenAccountIDs,
		UseFIPS:                m.UseFIPSEndpoint,
		UseDualStack:           m.UseDualStackEndpoint,
		CABundleFile:           m.CustomCABundle.ValueString(),
		Proxy: awsconfig.Proxy{
			HTTP:  m.HTTPProxy.ValueString(),
			HTTPS: m.HTTPSProxy.ValueString(),
			None:  m.NoProxy.ValueString(),
		},
		MaxRetries:                m.MaxRetries,
		RetryMode:                 m.RetryMode.ValueString(),
		SkipCredentialsValidation: m.SkipCredentialsValidation.ValueBool(),
		SkipRequestingAccountID:   m.SkipRequestingAccountID.ValueBool(),
		SkipMetadataAPICheck:      m.SkipMetadataAPICheck.ValueBool(),
		SkipRegionValidation:      m.SkipRegionValidation.ValueBool(),
		ProviderVersion:           version,
	}
	for _, role := range m.AssumeRole {
		s.Roles = append(s.Roles, awsconfig.Role{
			Session:           role.session(),
			ExternalID:        role.ExternalID.ValueString(),
			SourceIdentity:    role.SourceIdentity.ValueString(),
			Tags:              role.Tags,
			TransitiveTagKeys: role.TransitiveTagKeys,
		})
	}
	if web := m.WebIdentity; web != nil {
		s.WebIdentity = &awsconfig.WebIdentity{
			Session:   web.session(),
			Token:     web.Token.ValueString(),
			TokenFile: web.TokenFile.ValueString(),
		}
	}
	if e := m.Endpoints; e != nil {
		s.Endpoints = awsconfig.Endpoints{
			EMRContainers:  e.EMRContainers.ValueString(),
			Glue:           e.Glue.ValueString(),
			RDS:            e.RDS.ValueString(),
			SecretsManager: e.SecretsManager.ValueString(),
			STS:            e.STS.ValueString(),
		}
	}
	return s
}

func (m awsSessionModel) session() awsconfig.Session {
	// The schema has checked the form, and an unset duration is rightly zero.
	duration, _ := time.ParseDuration(m.Duration.ValueString())
	return awsconfig.Session{
		RoleARN:    m.RoleARN,
		Name:       m.SessionName.ValueString(),
		Duration:   duration,
		Policy:     m.Policy.ValueString(),
		PolicyARNs: m.PolicyARNs,
	}
}

func (m *awsModel) tagPolicy() awsconfig.TagPolicy {
	var policy awsconfig.TagPolicy
	if m.DefaultTags != nil {
		policy.Defaults = m.DefaultTags.Tags
	}
	if m.IgnoreTags != nil {
		policy.IgnoredKeys = m.IgnoreTags.Keys
		policy.IgnoredPrefixes = m.IgnoreTags.KeyPrefixes
	}
	return policy
}
