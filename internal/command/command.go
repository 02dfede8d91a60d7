// Package command is the program as people run it, under the name "metastore". Each subcommand has a file of its own.
package command

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"runtime"
	"slices"

	"terraform-provider-metastore/internal/textcheck"
)

// The statuses with which the program ends.
const (
	StatusOK = 0
	// StatusFailed says that the command found an error, or could not do its work.
	StatusFailed = 1
	// StatusUsage says that the command line is wrong.
	StatusUsage = 2
	// StatusInterrupted is what a shell reports for a program that Ctrl-C has ended.
	StatusInterrupted = 130
)

// A subcommand is one thing that the program does.
type subcommand struct {
	name string
	// summary is its line in the program's help.
	summary string
	// forms are the ways to call it, each without "metastore" and its name.
	forms []string
	// about is the text of its help, above the options.
	about string
	// define declares its options, and returns what to do once they are parsed.
	define func(options *flag.FlagSet) action
}

// An action carries out a subcommand. It gets the arguments that are no options, and should return soon once ctx ends.
type action func(ctx context.Context, c *console, args []string) error

// subcommands are in the order of the help.
var subcommands = []subcommand{checkCommand, exportCommand, versionCommand}

var (
	asksForHelp    = []string{"help", "-h", "-help", "--help"}
	asksForVersion = []string{"-v", "-version", "--version"}
)

// A usageError is a mistake in the command line.
type usageError struct{ error }

func usageErrorf(format string, args ...any) error {
	return usageError{fmt.Errorf(format, args...)}
}

// errReported fails a subcommand that has already printed why.
var errReported = errors.New("the errors have been printed")

// Run carries out a command line, which lacks the program's name, and returns the status.
// Results go to stdout, and messages to stderr.
func Run(ctx context.Context, version string, args []string, stdout, stderr io.Writer) int {
	c := newConsole(version, stdout, stderr)
	if len(args) == 0 {
		printHelp(stderr)
		return StatusUsage
	}
	name, args := args[0], args[1:]
	switch {
	case slices.Contains(asksForHelp, name):
		if len(args) == 0 || slices.Contains(asksForHelp, args[0]) {
			printHelp(stdout)
			return StatusOK
		}
		name, args = args[0], []string{"-help"}
	case slices.Contains(asksForVersion, name):
		name = versionCommand.name
	}
	at := slices.IndexFunc(subcommands, func(s subcommand) bool { return s.name == name })
	if at < 0 {
		return c.conclude(ctx, "metastore", usageErrorf("there is no command %q", name))
	}
	return c.conclude(ctx, "metastore "+name, subcommands[at].run(ctx, c, args))
}

func (s subcommand) run(ctx context.Context, c *console, args []string) error {
	options := flag.NewFlagSet(s.name, flag.ContinueOnError)
	options.SetOutput(io.Discard)
	act := s.define(options)
	args, err := parseOptions(options, args)
	switch {
	case errors.Is(err, flag.ErrHelp):
		s.printHelp(c.stdout, options)
		return nil
	case err != nil:
		return usageError{err}
	}
	return act(ctx, c, args)
}

// conclude prints what went wrong, if anything did, and returns the status.
func (c *console) conclude(ctx context.Context, called string, err error) int {
	c.progress.clear()
	_, isUsage := errors.AsType[usageError](err)
	switch {
	case err == nil:
		return StatusOK
	case ctx.Err() != nil:
		fmt.Fprintf(c.stderr, "%s: interrupted\n", called)
		return StatusInterrupted
	case isUsage:
		fmt.Fprintf(c.stderr, "%s: %s\nRun \"%[1]s -help\" for its usage.\n", called, textcheck.RedactMessage(err.Error()))
		return StatusUsage
	case !errors.Is(err, errReported):
		fmt.Fprintf(c.stderr, "%s: %s\n", called, textcheck.RedactMessage(err.Error()))
	}
	return StatusFailed
}

var versionCommand = subcommand{
	name:    "version",
	summary: "Print the version",
	forms:   []string{""},
	about:   "Prints the version of the command, which is also that of the provider.",
	define: func(*flag.FlagSet) action {
		return func(_ context.Context, c *console, args []string) error {
			if len(args) > 0 {
				return usageErrorf("it takes no arguments")
			}
			_, err := fmt.Fprintf(c.stdout, "metastore %s %s/%s\n", c.version, runtime.GOOS, runtime.GOARCH)
			return err
		}
	},
}
