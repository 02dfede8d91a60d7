package standin_test

import (
	"bytes"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"terraform-provider-metastore/internal/provider/providertest/standin"
)

// things is a provider of one resource, which writes down the calls that it gets. A change of its key replaces a thing.
type things struct {
	tfprotov6.ProviderServer
	calls []string
	// fails has the calls that fail, and lies those that answer with another note than they should.
	fails, lies              []string
	replacesOnlyWhenApplying bool
}

var thingType = tftypes.Object{AttributeTypes: map[string]tftypes.Type{"name": tftypes.String, "key": tftypes.String, "note": tftypes.String}}

func (*things) GetProviderSchema(context.Context, *tfprotov6.GetProviderSchemaRequest) (*tfprotov6.GetProviderSchemaResponse, error) {
	thing := &tfprotov6.SchemaBlock{}
	for name := range thingType.AttributeTypes {
		thing.Attributes = append(thing.Attributes, &tfprotov6.SchemaAttribute{Name: name, Type: tftypes.String, Optional: true})
	}
	return &tfprotov6.GetProviderSchemaResponse{
		Provider:        &tfprotov6.Schema{Block: &tfprotov6.SchemaBlock{}},
		ResourceSchemas: map[string]*tfprotov6.Schema{"thing": {Block: thing}, "other_thing": {Block: thing}},
	}, nil
}

func (p *things) ConfigureProvider(context.Context, *tfprotov6.ConfigureProviderRequest) (*tfprotov6.ConfigureProviderResponse, error) {
	p.calls = append(p.calls, "start")
	return &tfprotov6.ConfigureProviderResponse{}, nil
}

func (*things) ValidateResourceConfig(context.Context, *tfprotov6.ValidateResourceConfigRequest) (*tfprotov6.ValidateResourceConfigResponse, error) {
	return &tfprotov6.ValidateResourceConfigResponse{}, nil
}

// nameIn returns "" for a null, and "?" for a name that is not known.
func nameIn(encoded *tfprotov6.DynamicValue) (name string) {
	var attributes map[string]tftypes.Value
	if value, err := encoded.Unmarshal(thingType); err != nil || value.As(&attributes) != nil || attributes["name"].As(&name) != nil {
		return "?"
	}
	return name
}

// answer writes a call down as "verb before>after private".
func (p *things) answer(verb string, before, after *tfprotov6.DynamicValue, private []byte) (*tfprotov6.DynamicValue, []*tfprotov6.Diagnostic) {
	call := fmt.Sprintf("%s %s>%s", verb, nameIn(before), nameIn(after))
	p.calls = append(p.calls, strings.TrimSpace(call+" "+string(private)))
	switch {
	case slices.Contains(p.fails, call):
		return after, []*tfprotov6.Diagnostic{{Severity: tfprotov6.DiagnosticSeverityError, Summary: "It failed"}}
	case slices.Contains(p.lies, call):
		return &tfprotov6.DynamicValue{MsgPack: bytes.ReplaceAll(after.MsgPack, []byte("true"), []byte("fake"))}, nil
	}
	return after, nil
}

func (p *things) ReadResource(_ context.Context, req *tfprotov6.ReadResourceRequest) (*tfprotov6.ReadResourceResponse, error) {
	p.calls = append(p.calls, "read "+nameIn(req.CurrentState))
	return &tfprotov6.ReadResourceResponse{NewState: req.CurrentState}, nil
}

// PlanResourceChange adds a star to the private state, which shows where that is passed on.
func (p *things) PlanResourceChange(_ context.Context, req *tfprotov6.PlanResourceChangeRequest) (*tfprotov6.PlanResourceChangeResponse, error) {
	verb := "plan"
	if req.ClientCapabilities.DeferralAllowed {
		verb = "replan"
	}
	planned, diagnostics := p.answer(verb, req.PriorState, req.ProposedNewState, req.PriorPrivate)
	starred := append(slices.Clone(req.PriorPrivate), '*')
	resp := &tfprotov6.PlanResourceChangeResponse{PlannedState: planned, PlannedPrivate: starred, Diagnostics: diagnostics}
	if verb == "replan" || !p.replacesOnlyWhenApplying {
		resp.RequiresReplace = []*tftypes.AttributePath{tftypes.NewAttributePath().WithAttributeName("key")}
	}
	return resp, nil
}

func (p *things) ApplyResourceChange(_ context.Context, req *tfprotov6.ApplyResourceChangeRequest) (*tfprotov6.ApplyResourceChangeResponse, error) {
	result, diagnostics := p.answer("apply", req.PriorState, req.PlannedState, req.PlannedPrivate)
	return &tfprotov6.ApplyResourceChangeResponse{NewState: result, Diagnostics: diagnostics}, nil
}

func (p *things) ImportResourceState(_ context.Context, req *tfprotov6.ImportResourceStateRequest) (*tfprotov6.ImportResourceStateResponse, error) {
	p.calls = append(p.calls, "import "+req.ID)
	state, err := encodeJSON(fmt.Appendf(nil, `{"name": %q}`, req.ID))
	return &tfprotov6.ImportResourceStateResponse{ImportedResources: []*tfprotov6.ImportedResource{{State: state}}}, err
}

func (p *things) MoveResourceState(_ context.Context, req *tfprotov6.MoveResourceStateRequest) (*tfprotov6.MoveResourceStateResponse, error) {
	p.calls = append(p.calls, "move "+req.SourceTypeName+">"+req.TargetTypeName)
	state, err := encodeJSON(req.SourceState.JSON)
	return &tfprotov6.MoveResourceStateResponse{TargetState: state}, err
}

func encodeJSON(text []byte) (*tfprotov6.DynamicValue, error) {
	value, err := tfprotov6.RawState{JSON: text}.Unmarshal(thingType)
	if err != nil {
		return nil, err
	}
	encoded, err := tfprotov6.NewDynamicValue(thingType, value)
	return &encoded, err
}

type workspace struct {
	*standin.Terraform
	*things
	t *testing.T
}

// newWorkspace has applied a configuration.
func newWorkspace(t *testing.T, seed uint64, config string) workspace {
	t.Helper()
	server := &things{}
	provider, err := standin.NewProvider(t.Context(), func() tfprotov6.ProviderServer { return server })
	if err != nil {
		t.Fatal(err)
	}
	w := workspace{standin.New(provider, seed), server, t}
	if ds := w.run(standin.Options{}, config); ds != nil {
		t.Fatal(ds)
	}
	return w
}

// run plans and applies, and leaves only those calls written down.
func (w workspace) run(options standin.Options, config string) standin.Diagnostics {
	w.calls = nil
	plan, ds := w.Plan(w.t.Context(), options, config)
	if ds.HasError() {
		return ds
	}
	return w.Apply(w.t.Context(), plan)
}

func thing(label string, arguments ...string) string {
	return fmt.Sprintf("resource \"thing\" %q {\n%s\n}\n", label, strings.Join(arguments, "\n"))
}

const (
	namedA, namedB = `name = "a"`, `name = "b"`
	newKey         = `key = "new"`
	createsFirst   = "lifecycle { create_before_destroy = true }"
	late           = "resource \"terraform_data\" \"late\" { input = \"b\" }\n"
)

func TestTheCallsForOneResource(t *testing.T) {
	a := thing("a", namedA)
	for name, c := range map[string]struct {
		config  string
		options standin.Options
		tainted bool
		want    string
	}{
		"no change": {config: a, want: "start, read a, plan a>a, start"},
		"update":    {config: thing("a", namedB), want: "start, read a, plan a>b, start, replan a>b, apply a>b *"},
		"unknown": {
			config: late + thing("a", "name = terraform_data.late.output"),
			want:   "start, read a, plan a>?, start, replan a>b, apply a>b *",
		},
		"replacement": {
			config: thing("a", namedB, newKey),
			want:   "start, read a, plan a>b, plan >b *, start, apply a> **, replan >b, apply >b *",
		},
		"-replace, creating first": {
			config: thing("a", namedB, createsFirst), options: standin.Options{Replace: []string{"thing.a"}},
			want: "start, read a, plan a>b, plan >b *, start, replan >b, apply >b *, apply a> **",
		},
		"tainted":  {config: a, tainted: true, want: "start, read a, plan >a, start, apply a> *, replan >a, apply >a *"},
		"left out": {want: "start, read a, plan a>, start, apply a> *"},
		"-destroy": {config: a, options: standin.Options{Destroy: true}, want: "start, read a, plan a>a, start, plan a>, start, apply a> *"},
		"removed":  {config: "removed {\nfrom = thing.a\nlifecycle { destroy = false }\n}", want: "start, start"},
		"moved twice": {
			config: thing("c", namedA) + "moved {\nfrom = thing.b\nto = thing.c\n}\nmoved {\nfrom = thing.a\nto = thing.b\n}",
			want:   "start, read a, plan a>a, start",
		},
		"moved to another type": {
			config: "resource \"other_thing\" \"a\" { name = \"a\" }\nmoved {\nfrom = thing.a\nto = other_thing.a\n}",
			want:   "start, move thing>other_thing, read a, plan a>a, start",
		},
		"imported": {
			config: a + thing("b", namedB, "depends_on = [thing.a]") + "import {\nto = thing.b\nid = \"b\"\n}",
			want:   "start, read a, plan a>a, import b, read b, plan b>b, start",
		},
	} {
		w := newWorkspace(t, 1, a)
		if c.tainted {
			w.Taint("thing.a")
		}
		if ds := w.run(c.options, c.config); ds != nil || strings.Join(w.calls, ", ") != c.want {
			t.Errorf("%s: got %q, want %q\n%s", name, strings.Join(w.calls, ", "), c.want, ds)
		}
	}
}

func TestTheOrdersOfAnApply(t *testing.T) {
	const onA, renamed = "depends_on = [thing.a]", `name = "c"`
	apart, chained := thing("a", namedA)+thing("b", namedB), thing("a", namedA)+thing("b", namedB, onA)
	for name, c := range map[string]struct {
		before, after string
		want          []string
	}{
		"unrelated creates":           {"", apart, []string{">a >b", ">b >a"}},
		"dependent creates":           {"", chained, []string{">a >b"}},
		"unrelated destroys":          {apart, "", []string{"a> b>", "b> a>"}},
		"dependent destroys":          {chained, "", []string{"b> a>"}},
		"an update after a destroy":   {chained, thing("a", renamed), []string{"b> a>c"}},
		"its former dependency":       {chained, thing("b", renamed), []string{"a> b>c"}},
		"two replacements":            {chained, thing("a", namedA, newKey) + thing("b", namedB, newKey, onA), []string{"b> a> >a >b"}},
		"both creating first for one": {chained, thing("a", namedA, newKey) + thing("b", namedB, newKey, onA, createsFirst), []string{">a >b b> a>"}},
	} {
		seen := map[string]bool{}
		for seed := range uint64(30) {
			w := newWorkspace(t, seed, c.before)
			if ds := w.run(standin.Options{}, c.after); ds != nil {
				t.Fatalf("%s: %s", name, ds)
			}
			var applies []string
			for _, call := range w.calls {
				if words := strings.Fields(call); words[0] == "apply" {
					applies = append(applies, words[1])
				}
			}
			seen[strings.Join(applies, " ")] = true
		}
		if got := slices.Sorted(maps.Keys(seen)); !slices.Equal(got, c.want) {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestAFailedCreateIsTaintedAndStopsOnlyItsDependants(t *testing.T) {
	config := thing("a", namedA) + thing("b", namedB, "depends_on = [thing.a]") + thing("c", `name = "c"`)
	w := newWorkspace(t, 1, "")
	w.fails = []string{"apply >a"}
	if ds := w.run(standin.Options{}, config); !ds.HasError() {
		t.Fatal("the apply passed")
	}
	plan, ds := w.Plan(t.Context(), standin.Options{}, config)
	want := []standin.Change{{Address: "thing.a", Action: standin.Replace}, {Address: "thing.b", Action: standin.Create}}
	if ds != nil || !slices.Equal(plan.Changes, want) {
		t.Errorf("got %+v\n%s", plan, ds)
	}
}

func TestAnObjectThatOutlivesItsReplacementIsDestroyedLater(t *testing.T) {
	config := thing("a", namedB, newKey, createsFirst)
	w := newWorkspace(t, 1, thing("a", namedA))
	w.fails = []string{"apply a>"}
	if ds := w.run(standin.Options{}, config); !ds.HasError() {
		t.Fatal("the apply passed")
	}
	w.fails = nil
	if ds := w.run(standin.Options{}, config); ds != nil || w.calls[len(w.calls)-1] != "apply a> *" || len(w.State()) != 1 {
		t.Errorf("got %q\n%s", w.calls, ds)
	}
}

func TestAFailedSecondPlanLeavesTheOldObjectSetAside(t *testing.T) {
	w := newWorkspace(t, 1, thing("a", namedA))
	w.fails = []string{"replan >b"}
	ds := w.run(standin.Options{}, thing("a", namedB, newKey, createsFirst))
	if got := slices.Collect(maps.Keys(w.State())); !ds.HasError() || !slices.Equal(got, []string{"thing.a" + standin.Deposed}) {
		t.Errorf("got %q\n%s", got, ds)
	}
}

func TestMistakesAreErrors(t *testing.T) {
	noted := thing("a", namedA, `note = "true"`)
	for _, c := range []struct{ config, lie, want string }{
		{noted, "plan >a", "Provider produced invalid plan"},
		{noted, "replan >a", "Provider produced invalid plan"},
		{noted, "apply >a", "Provider produced inconsistent result after apply"},
		{thing("a", "name = thing.b.name"), "", "Reference to undeclared resource"},
		{thing("a", "name = thing.b.name") + thing("b", "name = thing.a.name"), "", "Cycle"},
		{thing("a", "count = 2"), "", "Invalid configuration"},
		{`output "a" { value = 1 }`, "", "Invalid configuration"},
	} {
		w := newWorkspace(t, 1, "")
		w.lies = []string{c.lie}
		var summaries []string
		for _, d := range w.run(standin.Options{}, c.config) {
			summaries = append(summaries, d.Summary)
		}
		if got := strings.Join(summaries, ""); got != c.want {
			t.Errorf("%s with a lie at %q: got %q, want %q", c.config, c.lie, got, c.want)
		}
	}
}

func TestAnUpdateMayNotProveAReplacement(t *testing.T) {
	w := newWorkspace(t, 1, thing("a", namedA))
	w.replacesOnlyWhenApplying = true
	ds := w.run(standin.Options{}, thing("a", namedA, newKey))
	if len(ds) != 1 || ds[0].Summary != "Provider produced inconsistent final plan" {
		t.Errorf("got %s", ds)
	}
}

func TestAPlanIsAppliedOnce(t *testing.T) {
	w := newWorkspace(t, 1, "")
	plan, _ := w.Plan(t.Context(), standin.Options{}, thing("a", namedA))
	if first, second := w.Apply(t.Context(), plan), w.Apply(t.Context(), plan); first != nil || !second.HasError() {
		t.Errorf("got %q, then %q", first, second)
	}
}
