package provider

import (
	"context"
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
)

func newShortPathServer() *shortPathServer {
	server, _ := NewServer("test").(*shortPathServer)
	return server
}

// A validator or plan modifier added to these schemas would never run.
func TestShortPathSchemasArePlain(t *testing.T) {
	plainFields := []string{"Required", "Optional", "Computed", "MarkdownDescription", "ElementType", "Attributes", "NestedObject"}
	checkFields := func(at string, holder any, allowed ...string) {
		for field, value := range reflect.ValueOf(holder).Fields() {
			if !value.IsZero() && !slices.Contains(allowed, field.Name) {
				t.Errorf("%s sets %s, which the short path does not serve", at, field.Name)
			}
		}
	}
	var check func(parent string, attributes map[string]schema.Attribute, top bool)
	check = func(parent string, attributes map[string]schema.Attribute, top bool) {
		for name, attribute := range attributes {
			at, allowed := parent+"."+name, plainFields
			switch typed := attribute.(type) {
			case schema.BoolAttribute:
				allowed = append(slices.Clone(allowed), "Default")
			case schema.SingleNestedAttribute:
				check(at, typed.Attributes, false)
			case schema.ListNestedAttribute:
				checkFields(at, typed.NestedObject, "Attributes")
				check(at, typed.NestedObject.Attributes, false)
			case schema.MapNestedAttribute:
				checkFields(at, typed.NestedObject, "Attributes")
				check(at, typed.NestedObject.Attributes, false)
			}
			checkFields(at, attribute, allowed...)
			if attribute.IsComputed() && !top {
				t.Errorf("%s is computed, which the short path serves only at the top level", at)
			}
		}
	}
	for name, plain := range newShortPathServer().resources {
		checkFields(name, plain.schema, "Attributes", "MarkdownDescription", "Version")
		check(name, plain.schema.Attributes, true)
	}
}

// A comparingServer puts each call of the short path to the framework too, and requires the same answer.
type comparingServer struct {
	*shortPathServer
	t *testing.T
}

func comparingFactories(t *testing.T) serverFactories {
	return serving(func() tfprotov6.ProviderServer { return comparingServer{newShortPathServer(), t} })
}

func compareAnswers[Request, Response any](ctx context.Context, s comparingServer, typeName string, req Request,
	short, framework func(context.Context, Request) (Response, error),
) (Response, error) {
	got, err := short(ctx, req)
	plain, served := s.resources[typeName]
	if !served || err != nil {
		return got, err
	}
	decoded := func(value *tfprotov6.DynamicValue, t tftypes.Type) string {
		if value == nil || must(value.Unmarshal(t)).IsNull() {
			return ""
		}
		return must(value.Unmarshal(t)).String()
	}
	diff := cmp.Diff(must(framework(ctx, req)), got,
		cmp.Transformer("value", func(v *tfprotov6.DynamicValue) string { return decoded(v, plain.valueType) }),
		cmp.Transformer("identity", func(identity *tfprotov6.ResourceIdentityData) string {
			if identity == nil {
				return ""
			}
			return decoded(identity.IdentityData, plain.identityType)
		}),
		cmp.Transformer("private", func(encoded []byte) string {
			var entries map[string][]byte
			_ = json.Unmarshal(encoded, &entries) // No bytes are no entries.
			return fmt.Sprintf("%s", entries)
		}))
	if diff != "" {
		s.t.Errorf("the short path's answer for %s differs (-framework +short path):\n%s", typeName, diff)
	}
	return got, nil
}

func (s comparingServer) ValidateResourceConfig(ctx context.Context, req *tfprotov6.ValidateResourceConfigRequest) (*tfprotov6.ValidateResourceConfigResponse, error) {
	return compareAnswers(ctx, s, req.TypeName, req, s.shortPathServer.ValidateResourceConfig, s.frameworkServer.ValidateResourceConfig)
}

func (s comparingServer) UpgradeResourceState(ctx context.Context, req *tfprotov6.UpgradeResourceStateRequest) (*tfprotov6.UpgradeResourceStateResponse, error) {
	return compareAnswers(ctx, s, req.TypeName, req, s.shortPathServer.UpgradeResourceState, s.frameworkServer.UpgradeResourceState)
}

func (s comparingServer) ReadResource(ctx context.Context, req *tfprotov6.ReadResourceRequest) (*tfprotov6.ReadResourceResponse, error) {
	return compareAnswers(ctx, s, req.TypeName, req, s.shortPathServer.ReadResource, s.frameworkServer.ReadResource)
}

func (s comparingServer) PlanResourceChange(ctx context.Context, req *tfprotov6.PlanResourceChangeRequest) (*tfprotov6.PlanResourceChangeResponse, error) {
	return compareAnswers(ctx, s, req.TypeName, req, s.shortPathServer.PlanResourceChange, s.frameworkServer.PlanResourceChange)
}
