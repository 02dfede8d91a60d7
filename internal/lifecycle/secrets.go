package lifecycle

import (
	"context"
	"slices"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/checks"
	"terraform-provider-metastore/internal/plan"
	"terraform-provider-metastore/internal/problem"
	"terraform-provider-metastore/internal/remedy"
)

type keyed interface {
	Key() (catalog.Key, bool)
}

// A secretKeeper stands between a resource's operations and Terraform. It refuses a new secret that would reach the
// state, and lets write-only values through to the server and nowhere else.
type secretKeeper[V keyed] struct {
	Operations[V]
	session *Session
}

func keepingSecrets[V keyed](s *Session, operations Operations[V]) Operations[V] {
	return secretKeeper[V]{operations, s}
}

func (k secretKeeper[V]) Plan(ctx context.Context, proposal Proposal[V]) (Planned[V], problem.List) {
	config, recorded := proposal.Config, proposal.State
	fresh, standing := plan.Secrets(config, recorded)
	if recorded != nil && len(fresh) > 0 {
		key, _ := (*recorded).Key()
		if state, found := plan.WithStored(*recorded, fresh, k.session.StoredParameters(ctx, key)); found {
			proposal.State = &state
			fresh, standing = plan.Secrets(config, &state)
		}
	}
	planned, ps := k.Operations.Plan(ctx, proposal)
	if plan.SendsWriteOnly(planned.Value) {
		ps.Add(k.session.CheckSendsSecrets(ctx))
	}
	planned.Value = plan.Recordable(planned.Value, config)
	switch {
	case proposal.State == recorded:
	case plan.Equal(planned.Value, *proposal.State):
		planned.Value = *recorded
	default:
		planned.Value = plan.WithConfiguredParameters(planned.Value, config)
	}
	return planned, slices.Concat(refuseSecrets(fresh), refuseSecrets(standing).AsWarnings(), plan.ConcealWriteOnly(config, ps))
}

// refuseSecrets names a few, since each of thousands of partitions may have one.
func refuseSecrets(secrets []plan.Secret) (ps problem.List) {
	const most = 20
	for _, secret := range secrets[:min(len(secrets), most)] {
		_, isParameter := secret.Parameter()
		summary, way := "Secret in a text", remedy.TakeSecretOut
		if isParameter {
			summary = "Secret in a parameter"
		}
		if attribute, _ := secret.At[0].(string); isParameter && len(secret.At) == 2 {
			way = remedy.WriteOnly{Attribute: attribute}
		}
		checks.SecretParameter.Errorf(&ps, secret.At, summary, "%s seems to hold a secret, which plans and the state would hold too.", secret.At).Advise(way)
	}
	return ps
}

// StoredParameters returns an object's maps of parameters by attribute, or nil if the plan cannot read them. Its other checks say why not.
func (s *Session) StoredParameters(ctx context.Context, key catalog.Key) map[string]map[string]string {
	live, ok := s.ServerForPlan(ctx, new(problem.List))
	if !ok || key.Function != "" {
		return nil
	}
	if key.Table == "" {
		stored, err := live.Database(ctx, key.Database)
		if err != nil {
			return nil
		}
		return map[string]map[string]string{"parameters": stored.Parameters}
	}
	stored, err := live.Table(ctx, key.Database, key.Table)
	if err != nil {
		return nil
	}
	// The entry of an Iceberg table has a copy of its properties.
	return map[string]map[string]string{"parameters": stored.Parameters, "serde_parameters": stored.SerdeParameters, "properties": stored.Parameters}
}

// CheckSendsSecrets refuses to send a write-only value where others could read it on its way.
func (s *Session) CheckSendsSecrets(ctx context.Context) (ps problem.List) {
	if live, ok := s.ServerForPlan(ctx, new(problem.List)); ok && live.ExposesSecrets {
		checks.SecretInClearText.Errorf(&ps, nil, "A secret would be sent in clear text",
			"The apply would send a write-only value to the metastore over a connection that is not encrypted. "+
				`In the provider, set tls = {} or kerberos.protection = "privacy". To accept clear text, set tls = { mode = "disable" }.`)
	}
	return ps
}

func (k secretKeeper[V]) Create(ctx context.Context, config, planned V) (*Record[V], problem.List) {
	created, ps := k.Operations.Create(ctx, config, plan.WithWriteOnly(planned, config))
	if created != nil {
		// What the plan left open, as for a table that is registered, now comes from the server.
		created.Value, _ = plan.WithoutNewSecrets(plan.Recordable(created.Value, planned), planned)
	}
	return created, plan.ConcealWriteOnly(config, ps)
}

func (k secretKeeper[V]) Update(ctx context.Context, prior Record[V], config, planned V) (Record[V], problem.List) {
	reached, ps := k.Operations.Update(ctx, prior, config, plan.WithWriteOnly(planned, config))
	reached.Value = plan.Recordable(reached.Value, planned)
	return reached, plan.ConcealWriteOnly(config, ps)
}

func (k secretKeeper[V]) Refresh(ctx context.Context, prior Record[V]) (*Record[V], problem.List) {
	found, ps := k.Operations.Refresh(ctx, prior)
	key, _ := prior.Value.Key()
	return found, append(ps, WarnOfRemovedSecrets(key, prior, found)...)
}

// WarnOfRemovedSecrets is for a refresh, which takes out of the state the secrets that an earlier release imported. Found may be nil.
func WarnOfRemovedSecrets[V any](key catalog.Key, prior Record[V], found *Record[V]) (ps problem.List) {
	if found == nil {
		return nil
	}
	if places := plan.RemovedSecrets(prior.Value, found.Value, prior.Memory.Owned); len(places) > 0 {
		checks.SecretsRemoved.Warnf(&ps, nil, "Secrets leave the state",
			"An import had put %s of %s into the state, and the next apply saves the state without the secret. "+
				"Older copies of the state still hold the secret, so change the secret.", catalog.Sample(places), key)
	}
	return ps
}
