package catalog

import (
	"maps"
	"slices"

	"terraform-provider-metastore/internal/checks"
	"terraform-provider-metastore/internal/problem"
	"terraform-provider-metastore/internal/textcheck"
)

// Other clients store passwords in parameters and keys in locations. Resources leave those out,
// which also leaves them on the server, and data sources show them redacted.

func redactParameter(key, value string) string {
	return textcheck.Redact(key, textcheck.RedactCredentials(value))
}

func isSecretParameter(key, value string) bool {
	return redactParameter(key, value) != value
}

// SecretKeys returns, in order, the keys of the parameters that seem to hold a secret.
func SecretKeys(parameters map[string]string) []string {
	return slices.DeleteFunc(sortedKeys(parameters), func(key string) bool { return !isSecretParameter(key, parameters[key]) })
}

// ParametersAsSeen returns stored parameters as a state or a data source may hold them: composed,
// and with each secret redacted unless it is known already.
func ParametersAsSeen(stored, known map[string]string) map[string]string {
	seen := ComposedKeys(stored)
	for key, value := range seen {
		value = composed(value)
		if value != known[key] {
			value = redactParameter(key, value)
		}
		seen[key] = value
	}
	return seen
}

// locationAsSeen returns "" for a location that no state may hold.
func locationAsSeen(location string) string {
	if textcheck.HasCredentials(location) {
		return ""
	}
	return location
}

// leftOut names the secrets that an import does without.
type leftOut []string

func (l *leftOut) location(attribute, location string) string {
	if locationAsSeen(location) != location {
		*l = append(*l, attribute)
	}
	return locationAsSeen(location)
}

func (l *leftOut) parameters(attribute string, stored map[string]string) map[string]string {
	parameters := ComposedKeys(stored)
	for _, key := range sortedKeys(parameters) {
		if isSecretParameter(key, parameters[key]) {
			*l = append(*l, problem.Path{attribute, problem.MapKey(key)}.String())
			delete(parameters, key)
		}
	}
	return parameters
}

func (l *leftOut) warning(object Key) (ps problem.List) {
	if len(*l) > 0 {
		checks.SecretsLeftOut.Warnf(&ps, nil, "Imported without its secrets",
			"%s seems to hold a secret in %s. That stays on the server as it is, and out of the plan and the state.", object, Sample(*l))
	}
	return ps
}

func warnOfSecrets(ps *problem.List, at problem.Path, parameters map[string]string) {
	for _, key := range sortedKeys(parameters) {
		if entry := at.To(problem.MapKey(key)); isSecretParameter(key, parameters[key]) {
			checks.SecretParameter.Warnf(ps, entry, "Secret in a parameter",
				"%.200q seems to hold a secret, which is written to the state, and which anyone who can read the catalog sees. "+
					"Prefer a key store or the engine's own settings.", key).DependsOn(entry)
		}
	}
}

// Redacted returns the table with a placeholder for each secret.
func (t Table) Redacted() Table {
	t.Location = textcheck.RedactCredentials(t.Location)
	t.Parameters, t.SerdeParameters = ParametersAsSeen(t.Parameters, nil), ParametersAsSeen(t.SerdeParameters, nil)
	return t
}

// Redacted returns the database with a placeholder for each secret.
func (d Database) Redacted() Database {
	d.Location, d.ManagedLocation = textcheck.RedactCredentials(d.Location), textcheck.RedactCredentials(d.ManagedLocation)
	d.Parameters = ParametersAsSeen(d.Parameters, nil)
	return d
}

// Redacted returns the partition with a placeholder for each secret.
func (p Partition) Redacted() Partition {
	p.Location, p.Parameters = textcheck.RedactCredentials(p.Location), ParametersAsSeen(p.Parameters, nil)
	return p
}

// AsSeen returns a stored database without the locations that no state may hold.
func (d Database) AsSeen() Database {
	d.Location, d.ManagedLocation = locationAsSeen(d.Location), locationAsSeen(d.ManagedLocation)
	return d
}

// AsSeenFrom returns a stored table as the state recorded should take it: without a location that
// holds credentials, and without what an engine has rewritten to no effect. Its parameters are all there.
func (t StoredTable) AsSeenFrom(recorded []Column) Table {
	seen := t.AsDeclared()
	seen.Location, seen.Columns = locationAsSeen(seen.Location), seen.withoutSerdeRewrite(recorded)
	return seen
}

// AsSeenFrom returns as much of a stored partition as the recorded one tracks, and no new secret.
func (p Partition) AsSeenFrom(recorded Partition) Partition {
	if len(recorded.Parameters) > 0 {
		p.Parameters = ComposedKeys(p.Parameters)
	}
	p = p.NarrowedTo(recorded)
	if !maps.Equal(p.Parameters, recorded.Parameters) {
		p.Parameters = ParametersAsSeen(p.Parameters, recorded.Parameters)
	}
	p.Location = locationAsSeen(p.Location)
	return p
}
