package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"terraform-provider-metastore/internal/testenv"
)

// The exit statuses of `plan -detailed-exitcode`.
const (
	planIsEmpty = iota
	planFails
	planHasChanges
)

// A module is an initialised copy of one example.
type module struct {
	dir string
	env []string
}

func (d *demo) newModule(ctx context.Context, example string, env ...string) (*module, error) {
	m := &module{dir: filepath.Join(d.dir, filepath.Base(example)), env: slices.Concat(os.Environ(), env, []string{"TF_IN_AUTOMATION=1"})}
	if err := os.CopyFS(m.dir, os.DirFS(filepath.Join(testenv.Root(), "examples", example))); err != nil {
		return nil, err
	}
	return m, testenv.Run(m.command(ctx, "init", "-plugin-dir="+d.plugins))
}

func (m *module) command(ctx context.Context, verb string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, testenv.Terraform(), append([]string{verb, "-input=false", "-no-color"}, args...)...)
	cmd.Dir, cmd.Env = m.dir, m.env
	return cmd
}

// write saves a file in the module, and shows it.
func (m *module) write(name, content string) error {
	fmt.Printf("$ cat %s\n%s\n\n", name, content)
	return os.WriteFile(filepath.Join(m.dir, name), []byte(content+"\n"), 0o600)
}

// plan prints the plan, and fails unless it ends with the wanted status.
func (m *module) plan(ctx context.Context, wantedStatus int) error {
	fmt.Println("$ terraform plan")
	cmd := m.command(ctx, "plan", "-detailed-exitcode")
	output, err := cmd.CombinedOutput()
	printWithout(output, "Refreshing state...")
	if status := cmd.ProcessState.ExitCode(); status != wantedStatus {
		return errors.Join(fmt.Errorf("the plan ended with status %d, and not %d", status, wantedStatus), err)
	}
	return nil
}

// planAndApply fails unless the plan has changes.
func (m *module) planAndApply(ctx context.Context) error {
	if err := m.plan(ctx, planHasChanges); err != nil {
		return err
	}
	return m.change(ctx, "apply")
}

// change runs apply or destroy, and prints its progress without the plan before it.
func (m *module) change(ctx context.Context, verb string) error {
	fmt.Println("$ terraform", verb)
	output, err := m.command(ctx, verb, "-auto-approve").CombinedOutput()
	if summary := bytes.Index(output, []byte("\nPlan: ")); err == nil && summary >= 0 {
		output = output[summary+1:]
	}
	printWithout(output, ": Still ")
	return err
}

func printWithout(output []byte, noise string) {
	for line := range strings.Lines(string(output)) {
		if !strings.Contains(line, noise) {
			fmt.Print(line)
		}
	}
}
