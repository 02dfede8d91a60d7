// Package parent tells how the program that started this one was called.
package parent

import (
	"os"
	"slices"
	"strings"
)

// Subcommand returns the parent's first argument that is no option, such as the "validate" of "terraform -chdir=lake validate".
// It returns "" if there is none, or if the system does not tell.
func Subcommand() string {
	line, err := commandLine(os.Getppid())
	if err != nil || len(line) == 0 {
		return ""
	}
	args := line[1:]
	if at := slices.IndexFunc(args, func(arg string) bool { return !strings.HasPrefix(arg, "-") }); at >= 0 {
		return args[at]
	}
	return ""
}
