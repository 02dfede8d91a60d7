package clientconfig

import (
	"regexp"
	"strings"
)

var (
	// Only a name's last word counts: secret.key holds a secret, while secret.name and password.file point to one.
	secretName = regexp.MustCompile(`(?i)(password\d?|passwd|passphrase|(^|[._-])(pwd|pass)|secret|token|credentials?|` +
		`(secret|access|api|private|account|encryption)[._-]?key([._-]?id)?)$|\.account\.key\.`)

	// Spark's own settings that name a Kubernetes secret rather than hold its content.
	secretReference = regexp.MustCompile(`^spark\.kubernetes\.(driver|executor)\.(secrets|secretKeyRef)\.`)

	// A variable, a switch, or the address at which a secret is kept.
	noSecretValue = regexp.MustCompile(`^(\$\{[^}]+\}|\$\(\w+\)|(?i:true|false)|arn:\S+|(s3a?|file|local)://\S+)?$`)
)

// IsLiteralSecret reports whether a setting, option or variable of this name holds a secret itself,
// as opposed to a reference to one. A value that is not known yet does not count.
func IsLiteralSecret(name, value string) bool {
	if !secretName.MatchString(name) || secretReference.MatchString(name) {
		return false
	}
	return !HasUnknown(value) && !noSecretValue.MatchString(strings.TrimSpace(value))
}
