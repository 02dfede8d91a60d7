package provider_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/msgpack"

	"terraform-provider-metastore/internal/provider"
	"terraform-provider-metastore/internal/provider/providertest"
)

// leftTyped are the only nested attributes whose misspelt keys Terraform may drop. The manual names each.
var leftTyped = []string{
	"resource metastore_table.columns", "resource metastore_table.partition_keys",
	"resource metastore_view.columns", "resource metastore_iceberg_table.columns",
}

func isConfigurable(a *tfprotov6.SchemaAttribute) bool { return a.Required || a.Optional }

// misspellings are a letter left out, two exchanged, one doubled, and the wrong case.
func misspellings(key string) []string {
	middle := len(key) / 2
	return []string{
		key[:middle] + key[middle+1:],
		key[:middle-1] + key[middle:middle+1] + key[middle-1:middle] + key[middle+1:],
		key + key[len(key)-1:],
		strings.ToUpper(key),
	}
}

// withEachKey calls try for every key at any depth, with a function that writes the attribute with only that key, in any spelling.
func withEachKey(a *tfprotov6.SchemaAttribute, try func(key string, siblings []string, write func(spelling string) cty.Value)) {
	holding := func(key string, value cty.Value) cty.Value {
		object := cty.ObjectVal(map[string]cty.Value{key: value})
		switch a.NestedType.Nesting {
		case tfprotov6.SchemaObjectNestingModeSingle:
			return object
		case tfprotov6.SchemaObjectNestingModeMap:
			return cty.ObjectVal(map[string]cty.Value{"a=1": cty.EmptyObjectVal, "a=2": object})
		}
		return cty.TupleVal([]cty.Value{cty.EmptyObjectVal, object})
	}
	var keys []string
	for _, nested := range a.NestedType.Attributes {
		keys = append(keys, nested.Name)
	}
	for _, nested := range a.NestedType.Attributes {
		try(nested.Name, keys, func(spelling string) cty.Value { return holding(spelling, cty.DynamicVal) })
		if nested.NestedType != nil {
			withEachKey(nested, func(key string, siblings []string, write func(string) cty.Value) {
				try(key, siblings, func(spelling string) cty.Value { return holding(nested.Name, write(spelling)) })
			})
		}
	}
}

// validate returns the errors of a block that sets one attribute.
func validate(t *testing.T, server tfprotov6.ProviderServer, block string, schema *tfprotov6.Schema, name string, value cty.Value) string {
	// A null is encoded alike for every type.
	values, types := map[string]cty.Value{}, map[string]cty.Type{}
	for _, a := range schema.Block.Attributes {
		values[a.Name], types[a.Name] = cty.NullVal(cty.DynamicPseudoType), cty.DynamicPseudoType
	}
	values[name] = value
	config := &tfprotov6.DynamicValue{MsgPack: providertest.Must(msgpack.Marshal(cty.ObjectVal(values), cty.Object(types)))}

	var said []*tfprotov6.Diagnostic
	switch kind, typeName, _ := strings.Cut(block, " "); kind {
	case "provider":
		said = providertest.Must(server.ValidateProviderConfig(t.Context(), &tfprotov6.ValidateProviderConfigRequest{Config: config})).Diagnostics
	case "resource":
		said = providertest.Must(server.ValidateResourceConfig(t.Context(), &tfprotov6.ValidateResourceConfigRequest{TypeName: typeName, Config: config})).Diagnostics
	case "data":
		said = providertest.Must(server.ValidateDataResourceConfig(t.Context(), &tfprotov6.ValidateDataResourceConfigRequest{TypeName: typeName, Config: config})).Diagnostics
	case "ephemeral":
		said = providertest.Must(server.ValidateEphemeralResourceConfig(t.Context(), &tfprotov6.ValidateEphemeralResourceConfigRequest{TypeName: typeName, Config: config})).Diagnostics
	default:
		t.Fatalf("%s has a nested attribute, and package strict converts no call of its kind", block)
	}
	var errors strings.Builder
	for _, d := range said {
		if d.Severity == tfprotov6.DiagnosticSeverityError {
			fmt.Fprintln(&errors, d.Detail)
		}
	}
	return errors.String()
}

func TestEachMisspeltKeyOfEverySettingIsAnError(t *testing.T) {
	server, keys := provider.NewServer("test"), 0
	for block, schema := range blocksOf(t, provider.NewDescribedServer("test")) {
		for _, a := range schema.Block.Attributes {
			if a.NestedType == nil || !isConfigurable(a) || slices.Contains(leftTyped, block+"."+a.Name) {
				continue
			}
			withEachKey(a, func(key string, siblings []string, write func(string) cty.Value) {
				keys++
				for _, wrong := range misspellings(key) {
					want := fmt.Sprintf("has no key %q. Did you mean %q?", wrong, key)
					if slices.Contains(siblings, wrong) {
						continue
					}
					if said := validate(t, server, block, schema, a.Name, write(wrong)); !strings.Contains(said, want) || !strings.HasPrefix(said, a.Name) {
						t.Errorf("%s.%s: want %s, got %s", block, a.Name, want, said)
					}
				}
			})
		}
	}
	if keys < 300 {
		t.Errorf("only %d keys were found", keys)
	}
}

// Terraform has one set of flags for the whole of a setting.
func TestNoKeyNeedsAFlagOfItsOwn(t *testing.T) {
	served := attributesOf(t, provider.NewServer("test"))
	for name, key := range publicAttributes(t) {
		if served[name] != nil {
			continue
		}
		setting := strings.Join(strings.Split(name, ".")[:2], ".")
		isInPlans := strings.HasPrefix(name, "resource ") || strings.HasPrefix(name, "data ")
		switch {
		case key.Computed || key.WriteOnly || key.Deprecated:
			t.Errorf("%s is computed, write-only or deprecated, which Terraform cannot be told: put it at the top level", name)
		case key.Sensitive && !served[setting].Sensitive:
			t.Errorf("%s is sensitive, and %s is not", name, setting)
		case isInPlans && served[setting].Sensitive && !key.Sensitive && key.NestedType == nil:
			t.Errorf("plans would hide %s along with the secret beside it: put that at the top level", name)
		}
	}
}

func TestExportRefusesAMisspeltKey(t *testing.T) {
	for settings, want := range map[string]string{
		`{"uri": "x"}`:                                    `The provider has no key "uri". Did you mean "uris"?`,
		`{"kerberos": {"pasword": "hunter2"}}`:            `kerberos has no key "pasword". Did you mean "password"?`,
		`{"aws": {"assume_role": [{"role": "hunter2"}]}}`: `aws.assume_role[0] has no key "role". Did you mean "role_arn"?`,
		`{"sql": {"port": "hunter2"}}`:                    "sql.port must be a number.",
	} {
		_, err := provider.SessionFor(t.Context(), "test", []byte(settings))
		if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%s: got %v, want %s", settings, err, want)
		}
	}
}
