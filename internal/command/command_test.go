package command

import (
	"context"
	"flag"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

// An outcome is what a run of the program left.
type outcome struct {
	status         int
	stdout, stderr string
}

func runCommand(ctx context.Context, args ...string) outcome {
	var stdout, stderr strings.Builder
	status := Run(ctx, "1.2.3", args, &stdout, &stderr)
	return outcome{status, stdout.String(), stderr.String()}
}

func TestStatusesAndStreams(t *testing.T) {
	for line, want := range map[string]outcome{
		"":               {StatusUsage, "", "Commands:"},
		"-h":             {StatusOK, "Commands:", ""},
		"--help":         {StatusOK, "Commands:", ""},
		"help":           {StatusOK, "Commands:", ""},
		"help export":    {StatusOK, "Usage: metastore export", ""},
		"export sql -h":  {StatusOK, "-site-files", ""},
		"version":        {StatusOK, "metastore 1.2.3 ", ""},
		"--version":      {StatusOK, "metastore 1.2.3 ", ""},
		"version now":    {StatusUsage, "", "no arguments"},
		"chekc":          {StatusUsage, "", `no command "chekc"`},
		"help chekc":     {StatusUsage, "", `no command "chekc"`},
		"export":         {StatusUsage, "", `Run "metastore export -help"`},
		"export -nosuch": {StatusUsage, "", "-nosuch"},
	} {
		got := runCommand(t.Context(), strings.Fields(line)...)
		holds := func(text, part string) bool { return strings.Contains(text, part) && (text == "") == (part == "") }
		if got.status != want.status || !holds(got.stdout, want.stdout) || !holds(got.stderr, want.stderr) {
			t.Errorf("metastore %s: got %+v, want %+v", line, got, want)
		}
	}
}

func TestOptionsStandAnywhere(t *testing.T) {
	options := flag.NewFlagSet("test", flag.ContinueOnError)
	var names list
	options.Var(&names, "n", "")
	rest, err := parseOptions(options, []string{"-n", "a, b", "one", "--n=c", "two", "--", "-n", "three", "-n"})
	if err != nil || !slices.Equal(names, list{"a", "b", "c"}) || !slices.Equal(rest, []string{"one", "two", "-n", "three", "-n"}) {
		t.Errorf("got %q, %q and %v", names, rest, err)
	}
}

func TestAssignments(t *testing.T) {
	values, err := assignments{"env=dev", "filter=a=b, c", "env=prod", "none="}.byName()
	if err != nil || len(values) != 3 || values["env"] != "prod" || values["filter"] != "a=b, c" {
		t.Errorf("got %q and %v", values, err)
	}
	if _, err := (assignments{"hunter2"}).byName(); err == nil || strings.Contains(err.Error(), "hunter2") {
		t.Errorf("a value without a name: %v", err)
	}
}

func TestProgressIsOneLineThatOutputRemoves(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var screen strings.Builder
		c := newConsole("", &screen, &screen)
		c.progress.showf("not on a terminal")
		c.progress.terminal, c.progress.width = &screen, 9
		c.progress.showf("%d of %d tables", 1, 300)
		c.progress.showf("too soon")
		time.Sleep(progressInterval)
		c.progress.showf("last")
		if _, err := c.stdout.Write([]byte("done\n")); err != nil {
			t.Fatal(err)
		}
		if want := "\r1 of 300\rlast    \r        \rdone\n"; screen.String() != want {
			t.Errorf("got %q, want %q", &screen, want)
		}
	})
}
