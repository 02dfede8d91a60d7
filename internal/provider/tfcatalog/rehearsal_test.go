package tfcatalog_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/provider"
	"terraform-provider-metastore/internal/provider/providertest/standin"
	"terraform-provider-metastore/internal/store/memory"
)

// A rehearsal runs configurations on a store in memory. In their text, $DIR is a directory of its own.
type rehearsal struct {
	*testing.T
	store     *memory.Store
	provider  *standin.Provider
	terraform *standin.Terraform
	dir       string
}

var rehearsalSchemas struct {
	once     sync.Once
	provider *standin.Provider
	err      error
}

func newRehearsal(t *testing.T) rehearsal {
	t.Helper()
	schemas := &rehearsalSchemas
	schemas.once.Do(func() {
		schemas.provider, schemas.err = standin.NewProvider(t.Context(), func() tfprotov6.ProviderServer { return provider.NewServer("test") })
	})
	if schemas.err != nil {
		t.Fatal(schemas.err)
	}
	r := rehearsal{T: t, dir: filepath.ToSlash(t.TempDir())}
	r.store = memory.New(memory.OnDisk(r.dir))
	r.provider = schemas.provider.With(func() tfprotov6.ProviderServer { return provider.NewServerOn(r.store) })
	r.terraform = standin.New(r.provider, 1)
	return r
}

func (r rehearsal) plan(config string) (*standin.Plan, standin.Diagnostics) {
	return r.terraform.Plan(r.Context(), standin.Options{}, strings.ReplaceAll(config, "$DIR", r.dir))
}

func (r rehearsal) wantPhrases(said standin.Diagnostics, phrases []string) string {
	r.Helper()
	text := said.String()
	for _, phrase := range phrases {
		if !strings.Contains(text, phrase) {
			r.Errorf("%q is not in:\n%s", phrase, text)
		}
	}
	return text
}

// refuses wants the plan to fail, with the phrases.
func (r rehearsal) refuses(config string, phrases ...string) {
	r.Helper()
	_, said := r.plan(config)
	if !said.HasError() {
		r.Fatalf("the plan passes:\n%s", said)
	}
	r.wantPhrases(said, phrases)
}

// applies wants the phrases from the plan, and an empty plan afterwards.
func (r rehearsal) applies(config string, phrases ...string) {
	r.Helper()
	plan, said := r.plan(config)
	if said.HasError() {
		r.Fatalf("the plan fails:\n%s", said)
	}
	r.wantPhrases(said, phrases)
	if said := r.terraform.Apply(r.Context(), plan); said.HasError() {
		r.Fatalf("the apply fails:\n%s", said)
	}
	if again, said := r.plan(config); said.HasError() || len(again.Changes) > 0 {
		r.Fatalf("the next plan is not empty: %+v\n%s", again, said)
	}
}

func (r rehearsal) write(name, content string) {
	r.Helper()
	file := filepath.Join(r.dir, name)
	if err := os.MkdirAll(filepath.Dir(file), 0o755); err != nil {
		r.Fatal(err)
	}
	if err := os.WriteFile(file, []byte(strings.ReplaceAll(content, "$DIR", r.dir)), 0o600); err != nil {
		r.Fatal(err)
	}
}

// sql writes the file of a metastore_ddl that has the database d, and returns the resource.
func (r rehearsal) sql(warnOnly string, statements ...string) string {
	r.write("main.sql", "CREATE DATABASE d;\n"+strings.Join(statements, ";\n"))
	return fmt.Sprintf("resource \"metastore_ddl\" \"all\" {\n paths = [\"$DIR/main.sql\"]\n warn_only = %s\n}", warnOnly)
}

func (r rehearsal) wantColumns(table string, want ...string) {
	r.Helper()
	stored, err := r.store.Table(r.Context(), catalog.TableKey("d", table))
	var got []string
	for _, column := range stored.Columns {
		got = append(got, column.Name+" "+column.Type)
	}
	if err != nil || !slices.Equal(got, want) {
		r.Errorf("d.%s has %q, %v; want %q", table, got, err, want)
	}
}
