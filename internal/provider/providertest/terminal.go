package providertest

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"

	"terraform-provider-metastore/internal/testenv"
)

// A CodeBlock is a fenced block in a page of the manual.
type CodeBlock struct {
	Language, Text string
}

var codeBlockPattern = regexp.MustCompile("(?ms)^```(\\w+)\n(.*?)^```$")

// CodeBlocks returns the blocks of a page, whose path begins at the project's root.
func CodeBlocks(page string) (blocks []CodeBlock) {
	content := Must(os.ReadFile(filepath.Join(testenv.Root(), page)))
	for _, match := range codeBlockPattern.FindAllStringSubmatch(string(content), -1) {
		blocks = append(blocks, CodeBlock{Language: match[1], Text: match[2]})
	}
	return blocks
}

// An Installation is a folder with Terraform and this program, which is both the command and the provider that terraform init finds.
type Installation string

// Install builds the program.
func Install(t *testing.T) Installation {
	t.Helper()
	folder, version := t.TempDir(), testenv.BuildSetting(t, "VERSION")
	program := filepath.Join(folder, testenv.BuildSetting(t, "ADDRESS"), version, runtime.GOOS+"_"+runtime.GOARCH, "terraform-provider-metastore_v"+version)
	if err := errors.Join(
		testenv.Run(exec.CommandContext(t.Context(), "go", "build", "-ldflags", "-s -w", "-o", program, testenv.Root())),
		os.Symlink(program, filepath.Join(folder, "metastore")),
		os.Symlink(testenv.Terraform(), filepath.Join(folder, "terraform")),
		os.WriteFile(filepath.Join(folder, "cli.tfrc"), fmt.Appendf(nil, "provider_installation {\n  filesystem_mirror { path = %q }\n}\n", folder), 0o600),
	); err != nil {
		t.Fatal(err)
	}
	return Installation(folder)
}

// A Terminal is where a reader of the manual saves files and types commands.
type Terminal struct {
	t         *testing.T
	Dir       string
	installed Installation
}

// NewTerminal begins in an empty directory.
func NewTerminal(t *testing.T, installed Installation) *Terminal {
	return &Terminal{t: t, Dir: t.TempDir(), installed: installed}
}

// Write saves a file, and creates its folder.
func (term *Terminal) Write(name, content string) {
	term.t.Helper()
	path := filepath.Join(term.Dir, name)
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o750), os.WriteFile(path, []byte(content), 0o600)); err != nil {
		term.t.Fatal(err)
	}
}

// Try runs commands until one fails, and returns what they have printed. It answers the first question with yes.
func (term *Terminal) Try(script string) (string, error) {
	term.t.Helper()
	folder := string(term.installed)
	cmd := exec.CommandContext(term.t.Context(), "sh", "-e", "-c", script)
	cmd.Dir, cmd.Stdin = term.Dir, strings.NewReader("yes\n")
	cmd.Env = append(os.Environ(), "PATH="+folder+":"+os.Getenv("PATH"), "TF_CLI_CONFIG_FILE="+filepath.Join(folder, "cli.tfrc"), "TF_CLI_ARGS=-no-color")
	output, err := cmd.CombinedOutput()
	term.t.Logf("%s\n%s", script, output)
	return string(output), err
}

// Run is Try for commands that must all succeed.
func (term *Terminal) Run(script string) string {
	term.t.Helper()
	output, err := term.Try(script)
	if err != nil {
		term.t.Fatal(err)
	}
	return output
}
