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

// planHasChanges is the exit status of `plan -detailed-exitcode` for a plan that is not empty.
const planHasChanges = 2

// A module is an initialised copy of one example.
type module struct {
	dir string
	env []string
}

func (d *demo) newModule(ctx context.Context, example string, env ...string) (*module, error) {
	m := &module{dir: filepath.Join(d.dir, example), env: slices.Concat(os.Environ(), env, []string{"TF_IN_AUTOMATION=1"})}
	source, err := os.ReadFile(filepath.Join(testenv.Root(), "examples", example, "main.tf"))
	if err != nil {
		return nil, err
	}
	if err := os.MkdirAll(m.dir, 0o755); err != nil {
		return nil, err
	}
	if err := os.WriteFile(filepath.Join(m.dir, "main.tf"), source, 0o600); err != nil {
		return nil, err
	}
	return m, testenv.Run(m.command(ctx, "init", "-plugin-dir="+d.plugins))
}

func (m *module) command(ctx context.Context, verb string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, testenv.Terraform(), append([]string{verb, "-input=false", "-no-color"}, args...)...)
	cmd.Dir, cmd.Env = m.dir, m.env
	return cmd
}

// plan prints the plan, and fails unless it has changes exactly when they are wanted.
func (m *module) plan(ctx context.Context, wantChanges bool) error {
	fmt.Println("$ terraform plan")
	output, err := m.command(ctx, "plan", "-detailed-exitcode").CombinedOutput()
	printWithout(output, "Refreshing state...")
	exit, _ := errors.AsType[*exec.ExitError](err)
	hasChanges := exit != nil && exit.ExitCode() == planHasChanges
	if err != nil && !hasChanges {
		return err
	}
	if hasChanges != wantChanges {
		return errors.New("the plan is not as expected")
	}
	return nil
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
