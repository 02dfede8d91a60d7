package awsconfig

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/credentials/stscreds"
	"github.com/aws/aws-sdk-go-v2/service/sts"
	ststypes "github.com/aws/aws-sdk-go-v2/service/sts/types"
)

func (s Settings) assumeRoles(cfg *aws.Config) {
	if s.WebIdentity != nil {
		cfg.Credentials = aws.NewCredentialsCache(s.WebIdentity.provider(sts.NewFromConfig(*cfg)))
	}
	for _, role := range s.Roles {
		cfg.Credentials = aws.NewCredentialsCache(role.provider(sts.NewFromConfig(*cfg)))
	}
}

func (r Role) provider(client *sts.Client) aws.CredentialsProvider {
	return stscreds.NewAssumeRoleProvider(client, r.RoleARN, func(o *stscreds.AssumeRoleOptions) {
		o.RoleSessionName = r.Name
		o.Duration = r.Duration
		o.Policy = optional(r.Policy)
		o.PolicyARNs = r.policyDescriptors()
		o.ExternalID = optional(r.ExternalID)
		o.SourceIdentity = optional(r.SourceIdentity)
		o.TransitiveTagKeys = r.TransitiveTagKeys
		for _, key := range slices.Sorted(maps.Keys(r.Tags)) {
			o.Tags = append(o.Tags, ststypes.Tag{Key: aws.String(key), Value: aws.String(r.Tags[key])})
		}
	})
}

func (w WebIdentity) provider(client *sts.Client) aws.CredentialsProvider {
	var token stscreds.IdentityTokenRetriever = literalToken(w.Token)
	if w.TokenFile != "" {
		token = stscreds.IdentityTokenFile(expandHome(w.TokenFile))
	}
	return stscreds.NewWebIdentityRoleProvider(client, w.RoleARN, token, func(o *stscreds.WebIdentityRoleOptions) {
		o.RoleSessionName = w.Name
		o.Duration = w.Duration
		o.Policy = optional(w.Policy)
		o.PolicyARNs = w.policyDescriptors()
	})
}

type literalToken string

func (t literalToken) GetIdentityToken() ([]byte, error) { return []byte(t), nil }

func (s Session) policyDescriptors() []ststypes.PolicyDescriptorType {
	var descriptors []ststypes.PolicyDescriptorType
	for _, arn := range s.PolicyARNs {
		descriptors = append(descriptors, ststypes.PolicyDescriptorType{Arn: aws.String(arn)})
	}
	return descriptors
}

func optional(value string) *string {
	if value == "" {
		return nil
	}
	return &value
}

// Account asks STS which account the credentials belong to. That takes no permission.
func Account(ctx context.Context, cfg aws.Config) (string, error) {
	identity, err := sts.NewFromConfig(cfg).GetCallerIdentity(ctx, &sts.GetCallerIdentityInput{})
	if err != nil {
		return "", fmt.Errorf("finding out which AWS account the credentials belong to: %w", err)
	}
	return aws.ToString(identity.Account), nil
}

func (s Settings) checkAccount(ctx context.Context, cfg aws.Config) error {
	if len(s.AllowedAccountIDs) == 0 && len(s.ForbiddenAccountIDs) == 0 {
		return nil
	}
	account, err := Account(ctx, cfg)
	if err != nil {
		return err
	}
	if slices.Contains(s.ForbiddenAccountIDs, account) {
		return fmt.Errorf("the credentials belong to AWS account %s, which is in forbidden_account_ids", account)
	}
	if len(s.AllowedAccountIDs) > 0 && !slices.Contains(s.AllowedAccountIDs, account) {
		return fmt.Errorf("the credentials belong to AWS account %s, but allowed_account_ids has only %s",
			account, strings.Join(s.AllowedAccountIDs, ", "))
	}
	return nil
}
