package sqlfiles

import (
	"context"
	"slices"
	"strings"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/checks"
	"terraform-provider-metastore/internal/ddl"
	"terraform-provider-metastore/internal/plan"
	"terraform-provider-metastore/internal/problem"
	"terraform-provider-metastore/internal/remedy"
	"terraform-provider-metastore/internal/textcheck"
)

// isSecretProperty passes one in which each secret has a write-only variable.
func isSecretProperty(key, value string) bool {
	if value == standIn {
		return textcheck.NamesSecret(key)
	}
	if hasWriteOnly(value) {
		value = writeOnlyPattern.ReplaceAllLiteralString(value, textcheck.Unknown)
	}
	return textcheck.HoldsSecret(key, value)
}

func secretInProperty(o *ddl.Object, attribute, key string) (ps problem.List) {
	checks.SecretInStatement.Errorf(&ps, problem.Path{attribute, problem.MapKey(key)}, "Secret in a statement",
		"%.200q of %s seems to hold a secret, which the state would hold too.", key, o.ID()).Advise(remedy.WriteOnly{Attribute: attribute})
	return ps
}

// screenProperties compares the secret and the write-only properties of the files with the state and the server, before any step is worked out.
func (d *draft) screenProperties(ctx context.Context) {
	for _, step := range d.steps {
		if step.declared == nil {
			continue
		}
		for attribute, parameters := range parameterMaps(step.declared) {
			for key, value := range *parameters {
				if isSecretProperty(key, value) {
					d.report.about(step.declared, d.screenSecret(ctx, step, attribute, key))
				} else if hasWriteOnly(value) && step.held == nil && step.displaced == nil && !step.reusesName {
					d.report.about(step.declared, d.checkTakesOver(ctx, step, attribute, key))
				}
			}
		}
	}
}

// screenSecret warns of a secret that is in place already. If only the server has it, the files are taken not to declare
// it, so that it stays out of the state as an import leaves it. checkNewSecrets refuses any other.
func (d *draft) screenSecret(ctx context.Context, step *objectStep, attribute, key string) problem.List {
	parameters, found := *parameterMaps(step.declared)[attribute], secretInProperty(step.declared, attribute, key)
	switch waivers := d.report.waivers.For(step.id); {
	case step.held != nil && slices.Contains(step.held.Memory.Owned[attribute], key):
		if prior, _ := step.held.recall(); prior != nil && prior.Value.Kind == step.declared.Kind && (*parameterMaps(prior.Value)[attribute])[key] == parameters[key] {
			return found.AsWarnings()
		}
	case hasStandIn(parameters[key]): // The statement is left for the apply, which would refuse it.
		return found
	case waivers.Unknown, waivers.Waives(checks.SecretInStatement), step.displaced != nil, step.reusesName:
	case d.storedParameters(ctx, step)[attribute][key] == parameters[key]:
		delete(parameters, key)
		return found.AsWarnings()
	}
	return nil
}

func (d *draft) storedParameters(ctx context.Context, step *objectStep) map[string]map[string]string {
	if step.held != nil {
		return d.StoredParameters(ctx, step.held.key())
	}
	return d.StoredParameters(ctx, step.key())
}

// checkTakesOver refuses to take over an object that has another value, since its statement would match all the same.
func (d *draft) checkTakesOver(ctx context.Context, step *objectStep, attribute, key string) (ps problem.List) {
	wanted := filledIn((*parameterMaps(step.declared)[attribute])[key], d.arguments.VariablesWO)
	if stored, exists := d.storedParameters(ctx, step)[attribute][key]; exists && !hasWriteOnly(wanted) && !catalog.SameText(stored, wanted) {
		checks.AlreadyExists.Errorf(&ps, problem.Path{attribute, problem.MapKey(key)}, differsSummary,
			"%s exists, and its value of %.200q differs from the value that variables_wo gives.", step.id, key).Advise(remedy.ImportDatabases)
	}
	return ps
}

// checkNewSecrets is for a statement that is new or has changed. held may be nil.
func (d *draft) checkNewSecrets(declared *ddl.Object, held *heldObject) (ps problem.List) {
	var prior *ddl.Object
	if held != nil && held.Value.Kind == declared.Kind {
		prior = held.Value
	}
	for _, secret := range newSecrets(declared, prior) {
		attribute, _ := secret.At[0].(string)
		if key, isProperty := secret.Parameter(); !isProperty {
			checks.SecretInStatement.Errorf(&ps, secret.At, "Secret in a statement",
				"%s of %s seems to hold a secret, which the state would hold too.", secret.At, declared.ID()).Advise(remedy.TakeSecretOut)
		} else if isSecretProperty(key, secret.Value.Content) {
			ps.Add(secretInProperty(declared, attribute, key))
		}
	}
	for _, c := range declared.Constraints {
		isHeld := prior != nil && slices.ContainsFunc(prior.Constraints, func(old catalog.Constraint) bool { return old.Expression == c.Expression })
		if constraintHoldsSecret(c) && !isHeld {
			checks.SecretInStatement.Errorf(&ps, nil, "Secret in a statement",
				"A constraint of %s seems to hold a secret, which the state would hold too.", declared.ID()).Advise(remedy.TakeSecretOut)
		}
	}
	return append(ps, checkWriteOnlyPlaces(declared, d.arguments.VariablesWO)...)
}

func textHoldsSecret(text string) bool { return textcheck.RedactText(text) != text }

func constraintHoldsSecret(c catalog.Constraint) bool { return textHoldsSecret(c.Expression) }

func newSecrets(declared, prior *ddl.Object) []plan.Secret {
	switch declared.Kind {
	case ddl.Database:
		return newSecretsAs(databaseTranslation{}, declared, prior)
	case ddl.Iceberg:
		return newSecretsAs(icebergTranslation{}, declared, prior)
	case ddl.Function:
		return newSecretsAs(functionTranslation{}, declared, prior)
	}
	// Columns are most of a table, and the general search takes several times as long to find nothing in them.
	if !slices.ContainsFunc(declared.Table.Columns, columnHoldsSecret) {
		declared = new(*declared)
		declared.Table.Columns = nil
	}
	return newSecretsAs(tableTranslation{}, declared, prior)
}

func columnHoldsSecret(c catalog.Column) bool {
	return textHoldsSecret(c.Name) || textHoldsSecret(c.Type) || textHoldsSecret(c.Comment)
}

func newSecretsAs[V any](t translation[V], declared, prior *ddl.Object) []plan.Secret {
	var state *V
	if prior != nil {
		state = new(t.Configure(prior, switches{}))
	}
	fresh, _ := plan.Secrets(t.Configure(declared, switches{}), state)
	return fresh
}

// whyNotExported names a secret that an imported object cannot do without, or returns "".
// The stored query tells a placeholder from one that a view has of its own, as one that masks a column may.
func whyNotExported(o *ddl.Object, storedQuery string) string {
	switch {
	case slices.ContainsFunc(o.Constraints, constraintHoldsSecret):
		return "a constraint of it seems to hold a secret"
	case o.Kind == ddl.View && strings.Count(o.Table.SQL, textcheck.Redacted) > strings.Count(storedQuery, textcheck.Redacted):
		return "its query seems to hold a secret"
	}
	return ""
}
