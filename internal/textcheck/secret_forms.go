package textcheck

import (
	"regexp"
	"strings"
)

// This file knows a secret by its own form, under whatever name it stands.

// A secretForm has the secret in its first group that matches. It is tried only on text with one of its signs.
type secretForm struct {
	signs   []string
	pattern *regexp.Regexp
}

func form(pattern string, signs ...string) secretForm {
	return secretForm{signs, regexp.MustCompile(pattern)}
}

var knownForms = []secretForm{
	// People leave an @ in a password unescaped. A secret key may hold a slash, and then only a port's digits tell it from host:port/path@name.
	form(`://[^/\s:@\['"]*:(\d+|\d*[^\d/\s'";?][^/\s'"]*|(?:[^/\s@'"]*[^\d/\s@'"][^/\s@'"]*)?/[^\s@'";?]*)@`, "@"),
	form(`(?i)jdbc:oracle:\w+:[^/\s@]+/("[^"]+"|[^\s'"]+)@`, "@"),
	// Azure, AWS and Google sign addresses in the query. Azure's token is also given without its address.
	form(`(?i)(?:^sig|[?&](?:sig|signature|x-(?:amz|goog)-(?:signature|credential|security-token)))=([\w%+/=.<-][^&\s'"]*)`, "="),
	// AWS answers a wrong signature with the headers that it was sent.
	form(`x-amz-security-token:([\w+/=-]{16,})`, "x-amz-security-token:"),
	form(`(?i)authorization["']?\s*[:=]\s*["']?(?:basic|bearer|token|negotiate)\s+([\w+/=.~-]{8,})`, "uthorization", "UTHORIZATION"),
	form(`^Bearer ([\w+/=.~-]*\d[\w+/=.~-]*)$|\bBearer ([\w+/=.~-]{20,})`, "Bearer "),
	form(`\b((?:AKIA|ASIA)[A-Z0-9]{16}\b(?::[\w/+%=]+)?)`, "AKIA", "ASIA"),
	form(`(-----BEGIN [A-Z ]*PRIVATE KEY(?: BLOCK)?-----[^"']*)`, "-----BEGIN "),
	// A JSON web token, and the tokens that Databricks, GitHub, GitLab, Slack and Google mark as theirs.
	form(`\b(eyJ[\w-]{8,}\.eyJ[\w-]{8,}\.[\w-]+)`, ".eyJ"),
	form(`\b(dapi[0-9a-f]{32}|gh[pousr]_\w{36,}|github_pat_\w{36,}|glpat-[\w-]{20,}|xox[abprs]-[\w-]{20,}|ya29\.[\w.-]{20,}|AIza[\w-]{35})`,
		"dapi", "ghp_", "gho_", "ghu_", "ghs_", "ghr_", "github_pat_", "glpat-", "xox", "ya29.", "AIza"),
}

// addressOption is one of a URL or a connection string. Db2 puts a colon before the first, Teradata a slash or a
// comma, and SQL Server takes a value in braces. A value that begins like a pattern of LIKE or of regexp_extract is none.
var addressOption = regexp.MustCompile(`(?:[?&;]([\w.-]+)|jdbc:[^\s?&;'"]*[:/,]((?i:pwd|password)))=` +
	`(\{(?:[^}]|\}\})+\}|(?:%[0-9A-F]{2}|[^\s&;'"%(\[\\.])[^\s&;'"]*)`)

var (
	// standsForAny matches what has a secret's place in a pattern, a format or an example: ([^&]+), %s, ***, <api-key> or YOUR_TOKEN.
	standsForAny = regexp.MustCompile(`^(?:\(\?|\(?(?:\.[*+]|\[(?:\^|\w-\w)|\[?\\+[Swd][+*{\]\\-])|%\{)|` +
		`^(?:[%*._?]+|%(?:\d\$)?s|(?i:x{3,}|your[_-][a-z_-]+|[<{\[](?:[a-z]+[_ -])*(?:pass(?:word)?|pwd|token|secret|key)[>}\]]))$`)
	// exampleLogin needs both words, since root:password may well be a real one.
	exampleLogin = regexp.MustCompile(`(?i)[/:](?:user_?(?:name)?|login|name)[:/](?:pass(?:word|wd)?|pwd|secret)$`)
)

func isExample(text string, secret span) bool {
	const longestUser = len("/user_name:")
	return standsForAny.MatchString(secret.of(text)) || exampleLogin.MatchString(text[max(0, secret.start-longestUser):secret.end])
}

func secretForms(text string) (found []span) {
	if len(text) < distinctLength { // Most names and types are, and no form is.
		return nil
	}
	for _, f := range knownForms {
		if !containsAny(text, f.signs...) {
			continue
		}
		for _, match := range f.pattern.FindAllStringSubmatchIndex(text, -1) {
			if secret := firstGroup(match); !isReference(secret.of(text)) && !isExample(text, secret) {
				found = append(found, secret)
			}
		}
	}
	if !strings.Contains(text, "=") || !mayNameSecret(text) {
		return found
	}
	for _, match := range addressOption.FindAllStringSubmatchIndex(text, -1) {
		name, secret := firstGroup(match[:6]), span{match[6], match[7]}
		if isLiteralSecret(name.of(text), secret.of(text)) && !isExample(text, secret) {
			found = append(found, secret)
		}
	}
	return found
}
