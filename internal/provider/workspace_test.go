package provider

import (
	"context"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/hashicorp/go-hclog"
	"github.com/hashicorp/go-plugin"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6/tf6server"

	"terraform-provider-metastore/internal/testenv"
)

// A workspace runs Terraform as a user does, for what terraform-plugin-testing cannot show:
// warnings, progress messages, generated files and states written by hand.
type workspace struct {
	t        *testing.T
	dir      string
	reattach string
}

// newWorkspace serves each provider from the test binary, as hashicorp/<name>, and this one under its own address too.
func newWorkspace(t *testing.T, factories serverFactories) *workspace {
	t.Helper()
	served := map[string]any{}
	for name, factory := range factories {
		server, err := factory()
		if err != nil {
			t.Fatal(err)
		}
		attachment := serveProvider(t, name, server)
		served["registry.terraform.io/hashicorp/"+name] = attachment
		served["registry.opentofu.org/hashicorp/"+name] = attachment
		if name == "metastore" {
			served[testenv.BuildSetting(t, "ADDRESS")] = attachment
		}
	}
	reattach, err := json.Marshal(served)
	if err != nil {
		t.Fatal(err)
	}
	return &workspace{t: t, dir: t.TempDir(), reattach: string(reattach)}
}

// serveProvider returns the provider's entry in TF_REATTACH_PROVIDERS.
func serveProvider(t *testing.T, name string, server tfprotov6.ProviderServer) map[string]any {
	t.Helper()
	ctx, stop := context.WithCancel(t.Context())
	started, stopped, failed := make(chan *plugin.ReattachConfig, 1), make(chan struct{}), make(chan error, 1)
	go func() {
		failed <- tf6server.Serve(name, func() tfprotov6.ProviderServer { return server },
			tf6server.WithDebug(ctx, started, stopped), tf6server.WithGoPluginLogger(hclog.NewNullLogger()),
			tf6server.WithLoggingSink(t), tf6server.WithoutLogStderrOverride())
	}()
	t.Cleanup(stop)

	select {
	case config := <-started:
		t.Cleanup(func() { <-stopped })
		return map[string]any{
			"Protocol": config.Protocol, "ProtocolVersion": config.ProtocolVersion, "Pid": config.Pid, "Test": true,
			"Addr": map[string]string{"Network": config.Addr.Network(), "String": config.Addr.String()},
		}
	case err := <-failed:
		t.Fatalf("serving %s: %v", name, err)
		return nil
	}
}

func (w *workspace) write(name, content string) {
	w.t.Helper()
	if err := os.WriteFile(filepath.Join(w.dir, name), []byte(content), 0o600); err != nil {
		w.t.Fatal(err)
	}
}

// copyExample copies what a folder of examples/ holds into the workspace.
func (w *workspace) copyExample(folder string) {
	w.t.Helper()
	if err := os.CopyFS(w.dir, os.DirFS(filepath.Join(testenv.Root(), "examples", folder))); err != nil {
		w.t.Fatal(err)
	}
}

func (w *workspace) read(name string) string {
	w.t.Helper()
	content, err := os.ReadFile(filepath.Join(w.dir, name))
	if err != nil {
		w.t.Fatal(err)
	}
	return string(content)
}

// succeeds runs a command such as "apply -auto-approve", and checks that its output has each wanted text.
// It returns the output with single spaces for all white space, since Terraform wraps and aligns it.
func (w *workspace) succeeds(command string, wanted ...string) string {
	w.t.Helper()
	return w.run(command, true, wanted)
}

// fails is succeeds for a command that must fail.
func (w *workspace) fails(command string, wanted ...string) {
	w.t.Helper()
	w.run(command, false, wanted)
}

func (w *workspace) command(command string) *exec.Cmd {
	cmd := exec.CommandContext(w.t.Context(), testenv.Terraform(), strings.Fields(command)...)
	cmd.Dir = w.dir
	cmd.Env = append(os.Environ(), "TF_REATTACH_PROVIDERS="+w.reattach, "TF_CLI_ARGS=-no-color", "TF_INPUT=0", "TF_IN_AUTOMATION=1")
	return cmd
}

func (w *workspace) run(command string, succeeds bool, wanted []string) string {
	w.t.Helper()
	output, err := w.command(command).CombinedOutput()
	if (err == nil) != succeeds {
		w.t.Fatalf("terraform %s ended with error %v:\n%s", command, err, output)
	}
	flat := strings.Join(strings.Fields(string(output)), " ")
	for _, text := range wanted {
		if !strings.Contains(flat, text) {
			w.t.Fatalf("terraform %s did not print %q:\n%s", command, text, output)
		}
	}
	return flat
}
