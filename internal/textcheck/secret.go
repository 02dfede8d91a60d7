package textcheck

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
)

// Redacted takes the place of a secret in text that is shown or stored.
const Redacted = "<redacted>"

const pathSegment = `([a-z0-9_.-]|[A-Z][a-z])+`

var (
	// Only a name's last word counts: secret.key holds a secret, while secret.name and password.file point to one.
	secretName = regexp.MustCompile(`(?i)(password\d?|passwd|passphrase|(^|[._-])(pwd|pass)|secret|token|credentials?|` +
		`(secret|access|api|private|account|encryption)[._-]?key([._-]?id)?)$|\.account\.key\.`)

	// Settings of Spark, and annotations of a pod, that name a secret rather than hold its content.
	secretReference = regexp.MustCompile(
		`^spark\.kubernetes\.(driver|executor)\.((secrets|secretKeyRef)\.|(annotation|label)\..*secret$)|agent-inject-secret$`)

	// Secrets Manager and Vault name a secret with words and slashes, which a random key does not spell.
	namesSecret = regexp.MustCompile(`(?i)secret$`)
	secretPath  = regexp.MustCompile(`^/?` + pathSegment + `(/` + pathSegment + `)+$|^rds!(db|cluster)-[0-9a-f-]+$`)

	// With KMS, S3's encryption key is the id of a key that never leaves AWS.
	namesEncryptionKey = regexp.MustCompile(`(?i)encryption[._-]?key([._-]?id)?$`)
	kmsKeyID           = regexp.MustCompile(`^([0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}|mrk-[0-9a-f]{32})$`)

	// A variable, a switch, or the address at which a secret is kept. A file needs its extension,
	// because a key in base64 may start with a slash too.
	noSecretValue = regexp.MustCompile(`^(\$\{[^}]+\}|\$\(\w+\)|\$[A-Z_]+|(?i:true|false)|` +
		`(arn:|alias/|(s3a?|file|local)://)\S+|(/[\w.-]+)+\.\w+)?$`)

	// What may come before a value: name=, "name": or --name and a space.
	valueName = regexp.MustCompile(`([\w.-]+)(?:=|"\s*:\s*)|(--[\w.-]+)\s+`)
	nextValue = regexp.MustCompile(`^(?:"([^"]*)"|'([^']*)'|([^\s&;"']+))`)

	// People leave an @ in a password unescaped, and a slash in the secret key that follows a key's id.
	urlPassword = regexp.MustCompile(`://[^/\s:@]*:([^/\s]+)@`)
	keyMaterial = regexp.MustCompile(`\b(?:AKIA|ASIA)[A-Z0-9]{16}\b(?::[\w/+%=]+)?|-----BEGIN [A-Z ]*PRIVATE KEY-----[^"']*`)
)

// HoldsSecret reports whether a value is a secret or has one within it, as opposed to a reference
// to one. The name is that of its setting, option or variable, if it has one.
func HoldsSecret(name, value string) bool {
	return len(secretsIn(name, value)) > 0
}

// Redact returns the value with Redacted in place of what HoldsSecret finds.
func Redact(name, value string) string {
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

// isLiteralSecret judges the value as a whole. One that is not known yet does not count.
func isLiteralSecret(name, value string) bool {
	if !secretName.MatchString(name) || secretReference.MatchString(name) {
		return false
	}
	value = strings.TrimSpace(value)
	pointsToOne := noSecretValue.MatchString(value) ||
		namesSecret.MatchString(name) && secretPath.MatchString(value) ||
		namesEncryptionKey.MatchString(name) && kmsKeyID.MatchString(value)
	return !strings.Contains(value, Unknown) && !pointsToOne
}

// span is a part of a text, in bytes.
type span struct{ start, end int }

func secretsIn(name, value string) []span {
	if isLiteralSecret(name, value) {
		return []span{{0, len(value)}}
	}
	var found []span
	for _, match := range valueName.FindAllStringSubmatchIndex(value, -1) {
		named, rest := firstGroup(match), value[match[1]:]
		following := nextValue.FindStringSubmatchIndex(rest)
		if following == nil || strings.HasPrefix(rest, "--") {
			continue
		}
		if secret := firstGroup(following); isLiteralSecret(value[named.start:named.end], rest[secret.start:secret.end]) {
			found = append(found, span{match[1] + secret.start, secretEnd(value, named.start, match[1]+secret.end)})
		}
	}
	for _, match := range urlPassword.FindAllStringSubmatchIndex(value, -1) {
		if secret := firstGroup(match); isLiteralSecret("password", value[secret.start:secret.end]) {
			found = append(found, secret)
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
