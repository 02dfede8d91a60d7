package emr

import (
	"maps"
	"slices"
	"strings"

	"terraform-provider-metastore/internal/jobcheck"
	"terraform-provider-metastore/internal/problem"
	"terraform-provider-metastore/internal/textcheck"
)

// optionBefore returns the option whose value the argument at i is, if any.
func optionBefore(arguments []string, i int) string {
	if i == 0 || !strings.HasPrefix(arguments[i-1], "-") || strings.Contains(arguments[i-1], "=") || strings.HasPrefix(arguments[i], "--") {
		return ""
	}
	return arguments[i-1]
}

// checkSecrets never quotes what it finds.
func (s Spec) checkSecrets(p *problem.List) {
	for _, t := range s.texts() {
		if t.holdsSecret() {
			refuseSecret(p, t.at)
		}
		if strings.Contains(t.key+t.value, "EMR.secret@") {
			jobcheck.SecretReference.Errorf(p, t.at, "Unsupported secret reference", "EMR.secret@ belongs to EMR Serverless and EMR on EC2, "+
				"and is not documented for EMR on EKS. Use metastore.jdbc.password_secret.")
		}
	}
	checkTagSecrets(p, attribute("tags"), s.Tags)
	checkTagSecrets(p, attribute("job_tags"), s.JobTags)
}

func checkTagSecrets(p *problem.List, at problem.Path, tags map[string]string) {
	for _, key := range sortedKeys(tags) {
		if textcheck.HoldsSecret(key, tags[key]) {
			refuseSecret(p, at.To(problem.MapKey(key)))
		}
	}
}

func refuseSecret(p *problem.List, at problem.Path) {
	jobcheck.LiteralSecret.Errorf(p, at, "Literal secret", "%s holds what looks like a password, token or key. "+
		"Anyone who may describe it in AWS or read the state could read it. "+
		"Keep it in a Kubernetes secret: metastore.jdbc.password_secret for the metastore's password, "+
		"spark.kubernetes.driver.secretKeyRef.NAME for any other secret.", at)
}

// WithoutSecrets returns the template with each literal secret redacted.
func (t Template) WithoutSecrets() Template {
	t.SparkProperties = redactProperties(t.SparkProperties)
	t.Tags, t.JobTags = redactProperties(t.Tags), redactProperties(t.JobTags)
	t.Classifications = redactClassifications(t.Classifications)
	t.Monitoring.S3LogURI = textcheck.Redact("", t.Monitoring.S3LogURI)
	if submit := t.SparkSubmit; submit != nil {
		t.SparkSubmit = &SparkSubmit{EntryPoint: textcheck.Redact("", submit.EntryPoint), Parameters: textcheck.Redact("", submit.Parameters)}
		for i, argument := range submit.Arguments {
			t.SparkSubmit.Arguments = append(t.SparkSubmit.Arguments, textcheck.Redact(optionBefore(submit.Arguments, i), argument))
		}
	}
	if sql := t.SparkSQL; sql != nil {
		t.SparkSQL = &SparkSQL{EntryPoint: textcheck.Redact("", sql.EntryPoint), Parameters: textcheck.Redact("", sql.Parameters)}
	}
	parameters := map[string]Parameter{}
	for name, parameter := range t.Parameters {
		parameters[name] = Parameter{Type: parameter.Type, Default: textcheck.Redact(name, parameter.Default)}
	}
	t.Parameters = parameters
	return t
}

// IsRedacted reports whether the template has a placeholder in place of a secret, other than in its tags.
func (t Template) IsRedacted() bool {
	values := slices.Collect(maps.Values(t.JobTags))
	for _, found := range (Spec{Job: t.Job, SparkConf: t.SparkProperties}).texts() {
		values = append(values, found.value)
	}
	return slices.ContainsFunc(values, func(value string) bool { return strings.Contains(value, textcheck.Redacted) })
}

func redactProperties(properties map[string]string) map[string]string {
	redacted := map[string]string{}
	for key, value := range properties {
		redacted[key] = textcheck.Redact(key, value)
	}
	return redacted
}

func redactClassifications(list []Classification) []Classification {
	var redacted []Classification
	for _, c := range list {
		redacted = append(redacted, Classification{Name: c.Name, Properties: redactProperties(c.Properties), Nested: redactClassifications(c.Nested)})
	}
	return redacted
}
