package awsconfig

import (
	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/credentials/stscreds"
	"github.com/aws/aws-sdk-go-v2/service/emrcontainers"
	"github.com/aws/aws-sdk-go-v2/service/glue"
	"github.com/aws/aws-sdk-go-v2/service/rds"
	"github.com/aws/aws-sdk-go-v2/service/secretsmanager"
	"github.com/aws/aws-sdk-go-v2/service/sts"
)

// apply lets an endpoint win over the switches for FIPS and dual stack, which the SDK refuses beside one.
func (e Endpoints) apply(_ string, options any) {
	override := func(endpoint **string, fips *aws.FIPSEndpointState, dualStack *aws.DualStackEndpointState, address string) {
		if address != "" {
			*endpoint = &address
		}
		if *endpoint != nil {
			*fips, *dualStack = aws.FIPSEndpointStateDisabled, aws.DualStackEndpointStateDisabled
		}
	}
	switch o := options.(type) {
	case *emrcontainers.Options:
		override(&o.BaseEndpoint, &o.EndpointOptions.UseFIPSEndpoint, &o.EndpointOptions.UseDualStackEndpoint, e.EMRContainers)
	case *glue.Options:
		override(&o.BaseEndpoint, &o.EndpointOptions.UseFIPSEndpoint, &o.EndpointOptions.UseDualStackEndpoint, e.Glue)
	case *rds.Options:
		override(&o.BaseEndpoint, &o.EndpointOptions.UseFIPSEndpoint, &o.EndpointOptions.UseDualStackEndpoint, e.RDS)
	case *secretsmanager.Options:
		override(&o.BaseEndpoint, &o.EndpointOptions.UseFIPSEndpoint, &o.EndpointOptions.UseDualStackEndpoint, e.SecretsManager)
	case *sts.Options:
		override(&o.BaseEndpoint, &o.EndpointOptions.UseFIPSEndpoint, &o.EndpointOptions.UseDualStackEndpoint, e.STS)
	}
}

// The SDK makes the STS clients of its default chain before it reads any service's options, so a
// role in a profile or in the environment has to be redirected by itself.

func (e Endpoints) redirectProfileRole(o *stscreds.AssumeRoleOptions) {
	if client, ok := o.Client.(*sts.Client); ok {
		o.Client = e.redirect(client)
	}
}

func (e Endpoints) redirectProfileWebIdentity(o *stscreds.WebIdentityRoleOptions) {
	if client, ok := o.Client.(*sts.Client); ok {
		o.Client = e.redirect(client)
	}
}

func (e Endpoints) redirect(client *sts.Client) *sts.Client {
	return sts.New(client.Options(), func(o *sts.Options) { e.apply(sts.ServiceID, o) })
}
