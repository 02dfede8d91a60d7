package sitefile

import (
	"fmt"
	"regexp"
	"strings"
)

// maxSubstitutions is Hadoop's limit for one value, which it refuses on reaching.
const maxSubstitutions = 20

// variablePattern matches the innermost ${name}, so that ${a.${b}} resolves b first.
var variablePattern = regexp.MustCompile(`\$\{([^}$ ]+)\}`)

// resolve substitutes variables as Hadoop does: it stops at the first one that is unset, and
// leaves a value alone if a variable in it refers directly to itself.
func (s *Site) resolve(key string) (string, error) {
	value := s.raw[key]
	for range maxSubstitutions {
		at := variablePattern.FindStringSubmatchIndex(value)
		if at == nil {
			return value, nil
		}
		replacement, ok := s.variable(value[at[2]:at[3]])
		if !ok {
			return value, nil
		}
		if strings.Contains(replacement, value[at[0]:at[1]]) {
			return s.raw[key], nil
		}
		value = value[:at[0]] + replacement + value[at[1]:]
		if len(value) > maxBytes {
			return "", fmt.Errorf("%s: with its variables resolved, %w", key, errTooLarge)
		}
	}
	return "", fmt.Errorf("%s: reached Hadoop's limit of %d substitutions in one value; look for ${variables} that refer to each other",
		key, maxSubstitutions)
}

func (s *Site) variable(name string) (string, bool) {
	if reference, ok := strings.CutPrefix(name, "env."); ok {
		if value, ok := s.environment(reference); ok {
			return value, true
		}
	}
	value, ok := s.raw[name]
	return value, ok
}

// environment resolves NAME, NAME-default (if unset) and NAME:-default (if unset or empty).
func (s *Site) environment(reference string) (string, bool) {
	name, fallback, hasFallback := strings.Cut(reference, "-")
	if !hasFallback {
		return s.lookupEnv(name)
	}
	name, alsoIfEmpty := strings.CutSuffix(name, ":")
	value, ok := s.lookupEnv(name)
	if !ok || alsoIfEmpty && value == "" {
		return fallback, true
	}
	return value, true
}
