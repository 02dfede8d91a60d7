package command

import (
	"flag"
	"strings"
)

// parseOptions returns the arguments that are no options. Options may stand among them, up to a "--".
func parseOptions(options *flag.FlagSet, args []string) (rest []string, err error) {
	for len(args) > 0 {
		if err := options.Parse(args); err != nil {
			return nil, err
		}
		left := options.Args()
		if parsed := len(args) - len(left); len(left) == 0 || parsed > 0 && args[parsed-1] == "--" {
			return append(rest, left...), nil
		}
		rest, args = append(rest, left[0]), left[1:]
	}
	return rest, nil
}

// A list is an option whose values are joined by commas, or given one at a time.
type list []string

func (l *list) String() string { return strings.Join(*l, ",") }

func (l *list) Set(joined string) error {
	for value := range strings.SplitSeq(joined, ",") {
		if value = strings.TrimSpace(value); value != "" {
			*l = append(*l, value)
		}
	}
	return nil
}

// assignments are the uses of an option such as -var, each of them name=value.
type assignments []string

func (a *assignments) String() string { return "" }

// Set refuses nothing, since package flag would quote the value, which may be a secret.
func (a *assignments) Set(assignment string) error {
	*a = append(*a, assignment)
	return nil
}

// byName returns the values by their names. As in Terraform, the last one for a name counts.
func (a assignments) byName() (map[string]string, error) {
	values := make(map[string]string, len(a))
	for _, assignment := range a {
		name, value, found := strings.Cut(assignment, "=")
		if name = strings.TrimSpace(name); !found || name == "" {
			return nil, usageErrorf("-var takes a name and a value, as in -var env=prod")
		}
		values[name] = value
	}
	return values, nil
}
