package emr

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"terraform-provider-metastore/internal/clientconfig"
	"terraform-provider-metastore/internal/problem"
)

// Redacted takes the place of each secret that is found in a template made by other means.
const Redacted = "<redacted>"

var (
	// What may come before a value: name=, "name": or --name and a space.
	valueName = regexp.MustCompile(`([\w.-]+)(?:=|"\s*:\s*)|(--[\w.-]+)\s+`)
	nextValue = regexp.MustCompile(`^(?:"([^"]*)"|'([^']*)'|([^\s&;"']+))`)

	urlPassword = regexp.MustCompile(`://[^/\s:@]*:([^/\s@]+)@`)
	keyMaterial = regexp.MustCompile(`\b(?:AKIA|ASIA)[A-Z0-9]{16}\b|-----BEGIN [A-Z ]*PRIVATE KEY-----[^"']*`)
)

// span is a part of a text, in bytes.
type span struct{ start, end int }

// secretsIn finds the secrets in a value, given its key or the option that comes before it.
func secretsIn(name, value string) []span {
	if clientconfig.IsLiteralSecret(name, value) {
		return []span{{0, len(value)}}
	}
	var found []span
	for _, match := range valueName.FindAllStringSubmatchIndex(value, -1) {
		named, rest := firstGroup(match), value[match[1]:]
		following := nextValue.FindStringSubmatchIndex(rest)
		if following == nil || strings.HasPrefix(rest, "--") {
			continue
		}
		if held := firstGroup(following); clientconfig.IsLiteralSecret(value[named.start:named.end], rest[held.start:held.end]) {
			found = append(found, span{match[1] + held.start, secretEnd(value, named.start, match[1]+held.end)})
		}
	}
	for _, match := range urlPassword.FindAllStringSubmatchIndex(value, -1) {
		if held := firstGroup(match); clientconfig.IsLiteralSecret("password", value[held.start:held.end]) {
			found = append(found, held)
		}
	}
	for _, match := range keyMaterial.FindAllStringIndex(value, -1) {
		found = append(found, span{match[0], match[1]})
	}
	return found
}

// secretEnd carries the end of a secret past any spaces and separators within it. What stands
// before its name tells what really ends it.
func secretEnd(value string, nameStart, end int) int {
	terminators := " \t\r\n\"'"
	if nameStart > 0 {
		switch before := value[nameStart-1 : nameStart]; before {
		case `"`, `'`:
			terminators = before
		case "?", "&", ";":
			return end
		}
	}
	if length := strings.IndexAny(value[end:], terminators); length >= 0 {
		return end + length
	}
	return len(value)
}

// firstGroup returns the first group that took part in a match.
func firstGroup(match []int) span {
	for i := 2; i < len(match); i += 2 {
		if match[i] >= 0 {
			return span{match[i], match[i+1]}
		}
	}
	return span{}
}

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
		name := t.key
		if position, isArgument := t.at[len(t.at)-1].(int); isArgument {
			name = optionBefore(s.SparkSubmit.Arguments, position)
		}
		if len(secretsIn(name, t.value)) > 0 {
			p.Errorf(t.at, "Literal secret", "%s holds what looks like a password, token or key. Anyone who may describe the template "+
				"or read the state could read it. Keep it in a Kubernetes secret: metastore.jdbc.password_secret for the metastore's "+
				"password, spark.kubernetes.driver.secretKeyRef.NAME for any other. If it is no secret, make it the default of a parameter.", t.at)
		}
		if strings.Contains(t.key+t.value, "EMR.secret@") {
			p.Errorf(t.at, "Unsupported secret reference", "EMR.secret@ belongs to EMR Serverless and EMR on EC2, "+
				"and is not documented for EMR on EKS. Use metastore.jdbc.password_secret.")
		}
	}
}

// WithoutSecrets returns the template with Redacted in place of each literal secret.
func (t Template) WithoutSecrets() Template {
	t.SparkProperties = redactProperties(t.SparkProperties)
	t.Classifications = redactClassifications(t.Classifications)
	t.Monitoring.S3LogURI = redact("", t.Monitoring.S3LogURI)
	if submit := t.SparkSubmit; submit != nil {
		t.SparkSubmit = &SparkSubmit{EntryPoint: redact("", submit.EntryPoint), Parameters: redact("", submit.Parameters)}
		for i, argument := range submit.Arguments {
			t.SparkSubmit.Arguments = append(t.SparkSubmit.Arguments, redact(optionBefore(submit.Arguments, i), argument))
		}
	}
	if sql := t.SparkSQL; sql != nil {
		t.SparkSQL = &SparkSQL{EntryPoint: redact("", sql.EntryPoint), Parameters: redact("", sql.Parameters)}
	}
	parameters := map[string]Parameter{}
	for name, parameter := range t.Parameters {
		parameters[name] = Parameter{Type: parameter.Type, Default: redact(name, parameter.Default)}
	}
	t.Parameters = parameters
	return t
}

func redactProperties(properties map[string]string) map[string]string {
	redacted := map[string]string{}
	for key, value := range properties {
		redacted[key] = redact(key, value)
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

func redact(name, value string) string {
	secrets := secretsIn(name, value)
	slices.SortFunc(secrets, func(a, b span) int { return cmp.Compare(a.start, b.start) })

	var result strings.Builder
	done := 0
	for _, secret := range secrets {
		if secret.start >= done {
			result.WriteString(value[done:secret.start] + Redacted)
		}
		done = max(done, secret.end)
	}
	return result.String() + value[done:]
}
