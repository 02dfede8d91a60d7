package catalog

import (
	"maps"
	"slices"
	"strings"

	"terraform-provider-metastore/internal/checks"
	"terraform-provider-metastore/internal/problem"
	"terraform-provider-metastore/internal/textcheck"
)

// Other clients store passwords in parameters and keys in locations. Resources leave those out,
// which also leaves them on the server, and data sources show them redacted.

// SecretKeys returns, in order, the keys of the parameters that seem to hold a secret.
func SecretKeys(parameters map[string]string) []string {
	var keys []string
	for key, value := range parameters {
		if textcheck.HoldsSecret(key, value) {
			keys = append(keys, key)
		}
	}
	slices.Sort(keys)
	return keys
}

// WithoutSecrets returns a copy of the parameters without those that seem to hold a secret.
func WithoutSecrets(parameters map[string]string) map[string]string {
	parameters = maps.Clone(parameters)
	maps.DeleteFunc(parameters, textcheck.HoldsSecret)
	return parameters
}

// ParametersAsSeen returns stored parameters as a state or a data source may hold them: composed,
// and with each secret redacted unless it is known already.
func ParametersAsSeen(stored, known map[string]string) map[string]string {
	seen := ComposedKeys(stored)
	for key, value := range seen {
		value = composed(value)
		if value != known[key] {
			value = textcheck.Redact(key, value)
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
	for _, key := range SecretKeys(parameters) {
		*l = append(*l, problem.Path{attribute, problem.MapKey(key)}.String())
		delete(parameters, key)
	}
	return parameters
}

func (l *leftOut) warning(object Key) problem.List { return WarnOfSecretsLeftOut(object, *l) }

// WarnOfSecretsLeftOut names all the places, so that it also says what the files of an export lack.
func WarnOfSecretsLeftOut(object Key, places []string) (ps problem.List) {
	if len(places) > 0 {
		checks.SecretsLeftOut.Warnf(&ps, nil, "Imported without its secrets",
			"%s seems to hold a secret in %s. The secret stays in the metastore as it is, and is left out of the plan and the state.",
			object, strings.Join(places, ", "))
	}
	return ps
}

// WarnOfPartitionSecrets is for an import of a table's stored partitions.
func WarnOfPartitionSecrets(table Key, stored map[string]Partition) problem.List {
	var names []string
	for _, name := range sortedKeys(stored) {
		if textcheck.HasCredentials(stored[name].Location) || len(SecretKeys(stored[name].Parameters)) > 0 {
			names = append(names, name)
		}
	}
	if len(names) == 0 {
		return nil
	}
	return WarnOfSecretsLeftOut(table, []string{"the location or the parameters of " + Sample(names)})
}

// SameComment takes a comment for the same as its redacted form, which is all that an import keeps of one with a secret.
func SameComment(a, b string) bool {
	return SameText(a, b) || standsFor(a, b) || standsFor(b, a)
}

func standsFor(redacted, whole string) bool {
	return strings.Contains(redacted, textcheck.Redacted) && SameText(redacted, textcheck.RedactText(whole))
}

// CommentToWrite returns the stored comment if the declared one is its redacted form, so that an update leaves the secret in place.
func CommentToWrite(declared, stored string) string {
	if standsFor(declared, stored) {
		return stored
	}
	return declared
}

// CommentToWrite is the function of that name for a column. One that is renamed finds its comment under another name.
func (c Column) CommentToWrite(stored []Column) string {
	comment := c.Comment
	if !strings.Contains(comment, textcheck.Redacted) {
		return comment
	}
	for _, old := range stored {
		if standsFor(c.Comment, old.Comment) && (comment == c.Comment || SameName(c.Name, old.Name)) {
			comment = old.Comment
		}
	}
	return comment
}

// Redacted returns the table with a placeholder for each secret.
func (t Table) Redacted() Table {
	column := func(c Column) Column { return Column{c.Name, c.Type, textcheck.RedactText(c.Comment)} }
	t.Location, t.Comment, t.SQL = textcheck.RedactMessage(t.Location), textcheck.RedactText(t.Comment), textcheck.RedactText(t.SQL)
	t.Columns, t.PartitionKeys = mapped(t.Columns, column), mapped(t.PartitionKeys, column)
	t.Parameters, t.SerdeParameters = ParametersAsSeen(t.Parameters, nil), ParametersAsSeen(t.SerdeParameters, nil)
	return t
}

// Redacted returns the database with a placeholder for each secret.
func (d Database) Redacted() Database {
	d.Location, d.ManagedLocation = textcheck.RedactMessage(d.Location), textcheck.RedactMessage(d.ManagedLocation)
	d.Comment, d.Parameters = textcheck.RedactText(d.Comment), ParametersAsSeen(d.Parameters, nil)
	return d
}

// Redacted returns the partition with a placeholder for each secret.
func (p Partition) Redacted() Partition {
	p.Location, p.Parameters = textcheck.RedactMessage(p.Location), ParametersAsSeen(p.Parameters, nil)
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
