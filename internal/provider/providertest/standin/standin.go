// Package standin plans and applies a configuration as Terraform does, within the test binary and through the
// provider's protocol. It is for tests of thousands of runs, and of the orders that Terraform may choose.
//
// It reads provider, resource, moved, removed and import blocks; references, depends_on and create_before_destroy;
// terraform_data; and the function length. Anything else in a configuration is an error. It makes one call at a
// time, and takes the next from a seeded draw wherever Terraform would leave the order free. Its state stays
// in memory, so it never asks for an upgrade.
package standin

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/zclconf/go-cty/cty"
)

// A Terraform is one workspace with its state. It is not safe for concurrent use.
type Terraform struct {
	provider *Provider
	random   *rand.Rand
	state    state
	// parsed has each file that a plan was given, by its text.
	parsed map[string]*configuration
	// serial rises with each change of the state, which makes earlier plans stale.
	serial int
}

// New returns an empty workspace. The seed decides every order that is free.
func New(provider *Provider, seed uint64) *Terraform {
	return &Terraform{provider: provider, random: rand.New(rand.NewPCG(seed, 0)), state: state{}, parsed: map[string]*configuration{}}
}

// Fork returns a workspace with a copy of the state, and another seed. The two must not be used at the same time.
func (tf *Terraform) Fork(seed uint64) *Terraform {
	fork := New(tf.provider, seed)
	fork.state, fork.parsed = maps.Clone(tf.state), maps.Clone(tf.parsed)
	return fork
}

// Deposed follows the address of an object that create_before_destroy has set aside, and that is yet to be destroyed.
const Deposed = " (deposed)"

// State returns the attributes of each resource, by address.
func (tf *Terraform) State() map[string]cty.Value {
	values := map[string]cty.Value{}
	for _, at := range tf.state.slots() {
		if at.deposed == 0 {
			values[at.address] = tf.state[at].value.Value
		} else {
			values[at.address+Deposed] = tf.state[at].value.Value
		}
	}
	return values
}

// Taint marks a resource for replacement, as a failed create does. It reports whether the state has the resource.
func (tf *Terraform) Taint(address string) bool {
	o, found := tf.state[slot{address: address}]
	if found {
		o.tainted = true
		tf.state[slot{address: address}] = o
		tf.serial++
	}
	return found
}

// PutForeign gives the state a resource of another provider, with its attributes in JSON. Each plan must have a moved block for it.
func (tf *Terraform) PutForeign(address, provider string, attributes, private []byte) {
	source := &tfprotov6.MoveResourceStateRequest{SourceProviderAddress: provider, SourceState: &tfprotov6.RawState{JSON: attributes}}
	tf.state[slot{address: address}] = object{foreign: source, private: private}
	tf.serial++
}

// A slot is the place of an object in the state.
type slot struct {
	address string
	// deposed is not zero for an object whose replacement was created first, and which is yet to be destroyed.
	deposed int
}

// An object is what the state holds for a resource. The zero object is none.
type object struct {
	value    value
	identity *tfprotov6.ResourceIdentityData
	private  []byte
	tainted  bool
	// dependencies are the addresses that it depended on when it was last applied, directly or not. They order its destroy.
	dependencies        []string
	createBeforeDestroy bool
	// foreign is set, in place of the value, for a resource of another provider.
	foreign *tfprotov6.MoveResourceStateRequest
}

func (o object) exists() bool {
	return !o.value.IsNull()
}

type state map[slot]object

// put removes an object that does not exist.
func (s state) put(at slot, o object) {
	if o.exists() {
		s[at] = o
	} else {
		delete(s, at)
	}
}

func (s state) slots() []slot {
	return slices.SortedFunc(maps.Keys(s), func(a, b slot) int {
		if a.address == b.address {
			return a.deposed - b.deposed
		}
		return strings.Compare(a.address, b.address)
	})
}

// A Diagnostic is an error or a warning, of the provider or of Terraform itself.
type Diagnostic struct {
	// Address is that of the resource, if it is about one.
	Address         string
	Summary, Detail string
	Warning         bool
}

// Diagnostics are in the order in which they arose.
type Diagnostics []Diagnostic

// HasError reports whether any is more than a warning.
func (ds Diagnostics) HasError() bool {
	return slices.ContainsFunc(ds, func(d Diagnostic) bool { return !d.Warning })
}

// String gives each its own line, which begins with "Error:" or "Warning:".
func (ds Diagnostics) String() string {
	var text strings.Builder
	for _, d := range ds {
		severity := "Error"
		if d.Warning {
			severity = "Warning"
		}
		fmt.Fprintf(&text, "%s: %s (%s): %s\n", severity, d.Summary, d.Address, d.Detail)
	}
	return text.String()
}

func failure(address, summary, format string, args ...any) Diagnostics {
	return Diagnostics{{Address: address, Summary: summary, Detail: fmt.Sprintf(format, args...)}}
}

// providerBug is Terraform's answer to a provider that breaks the protocol's rules.
func providerBug(address, produced string, err error) Diagnostics {
	return failure(address, "Provider produced "+produced, "%v. This is a bug in the provider.", err)
}
