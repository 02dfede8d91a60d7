package standin

import (
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/gohcl"
	"github.com/hashicorp/hcl/v2/hclsyntax"
)

// A configuration is that of one file, or of all together.
type configuration struct {
	settings  *block
	resources map[string]*block
	// moved has the new address by the old one, and imports the id by the address.
	moved, imports map[string]string
	// removed tells of each address in a removed block whether its object is destroyed.
	removed map[string]bool
}

// A block is that of a resource or of the provider.
type block struct {
	arguments hcl.Attributes
	// references are the addresses in its arguments, and dependsOn has those of depends_on too.
	references, dependsOn []string
	createBeforeDestroy   bool
	// constant is the value of a block without references, once it is evaluated.
	constant value
}

func newConfiguration() *configuration {
	return &configuration{resources: map[string]*block{}, moved: map[string]string{}, imports: map[string]string{}, removed: map[string]bool{}}
}

func (c *configuration) addresses() []string {
	return slices.Sorted(maps.Keys(c.resources))
}

// dependencies returns all that a resource depends on, directly or not.
func (c *configuration) dependencies(address string) []string {
	found := slices.Clone(c.resources[address].dependsOn)
	for i := 0; i < len(found); i++ {
		for _, next := range c.resources[found[i]].dependsOn {
			if !slices.Contains(found, next) {
				found = append(found, next)
			}
		}
	}
	return found
}

// createsBeforeDestroying is true too of whatever such a resource depends on.
func (c *configuration) createsBeforeDestroying(address string) bool {
	for other, b := range c.resources {
		if b.createBeforeDestroy && (other == address || slices.Contains(c.dependencies(other), address)) {
			return true
		}
	}
	return false
}

func (tf *Terraform) load(files []string) (*configuration, Diagnostics) {
	whole := newConfiguration()
	for _, text := range files {
		if tf.parsed[text] == nil {
			file, problems := parse(text)
			if problems.HasErrors() {
				return nil, failure("", "Invalid configuration", "%v", problems)
			}
			tf.parsed[text] = file
		}
		if ds := whole.merge(tf.parsed[text]); ds != nil {
			return nil, ds
		}
	}
	return whole, whole.validate()
}

func (c *configuration) merge(other *configuration) (ds Diagnostics) {
	if other.settings != nil {
		c.settings = other.settings
	}
	maps.Copy(c.removed, other.removed)
	return slices.Concat(addOnce(c.resources, other.resources), addOnce(c.moved, other.moved), addOnce(c.imports, other.imports))
}

func addOnce[T any](to, from map[string]T) (ds Diagnostics) {
	for address, entry := range from {
		if _, taken := to[address]; taken {
			ds = failure(address, "Duplicate configuration", "Two blocks of one kind have this address.")
		}
		to[address] = entry
	}
	return ds
}

func (c *configuration) validate() Diagnostics {
	for _, address := range c.addresses() {
		for _, other := range c.resources[address].dependsOn {
			if c.resources[other] == nil {
				return failure(address, "Reference to undeclared resource", "%s is not declared.", other)
			}
		}
		if _, removed := c.removed[address]; removed || c.moved[address] != "" {
			return failure(address, "Resource still exists", "A moved or removed block says that it is no longer declared.")
		}
	}
	for _, address := range slices.Sorted(maps.Keys(c.imports)) {
		if c.resources[address] == nil {
			return failure(address, "Configuration for import target does not exist", "Declare it, or remove the import block.")
		}
	}
	return nil
}

type fileSyntax struct {
	Providers []struct {
		Name      string         `hcl:"name,label"`
		Arguments hcl.Attributes `hcl:",remain"`
	} `hcl:"provider,block"`
	Resources []resourceSyntax `hcl:"resource,block"`
	Moved     []struct {
		From hcl.Expression `hcl:"from"`
		To   hcl.Expression `hcl:"to"`
	} `hcl:"moved,block"`
	Removed []struct {
		From      hcl.Expression `hcl:"from"`
		Lifecycle struct {
			Destroy bool `hcl:"destroy"`
		} `hcl:"lifecycle,block"`
	} `hcl:"removed,block"`
	Imports []struct {
		To hcl.Expression `hcl:"to"`
		ID string         `hcl:"id"`
	} `hcl:"import,block"`
}

type resourceSyntax struct {
	Type string   `hcl:"type,label"`
	Name string   `hcl:"name,label"`
	Body hcl.Body `hcl:",remain"`
}

func parse(text string) (*configuration, hcl.Diagnostics) {
	file, problems := hclsyntax.ParseConfig([]byte(text), "main.tf", hcl.InitialPos)
	if problems.HasErrors() {
		return nil, problems
	}
	var syntax fileSyntax
	if problems := gohcl.DecodeBody(file.Body, nil, &syntax); problems.HasErrors() {
		return nil, problems
	}
	c := newConfiguration()
	for _, provider := range syntax.Providers {
		c.settings = &block{arguments: provider.Arguments}
	}
	for _, resource := range syntax.Resources {
		address := resource.Type + "." + resource.Name
		if c.resources[address] != nil {
			return nil, hcl.Diagnostics{{Severity: hcl.DiagError, Summary: "Duplicate resource", Detail: address}}
		}
		b, found := parseResource(resource.Body)
		c.resources[address], problems = b, problems.Extend(found)
	}
	for _, moved := range syntax.Moved {
		c.moved[addressIn(moved.From)] = addressIn(moved.To)
	}
	for _, removed := range syntax.Removed {
		c.removed[addressIn(removed.From)] = removed.Lifecycle.Destroy
	}
	for _, imported := range syntax.Imports {
		c.imports[addressIn(imported.To)] = imported.ID
	}
	return c, problems
}

func parseResource(body hcl.Body) (*block, hcl.Diagnostics) {
	syntax, _ := body.(*hclsyntax.Body)
	b := &block{arguments: hcl.Attributes{}}
	for name, argument := range syntax.Attributes {
		b.dependsOn = append(b.dependsOn, addressesIn(argument.Expr)...)
		if name != "depends_on" {
			b.arguments[name] = argument.AsHCLAttribute()
			b.references = append(b.references, addressesIn(argument.Expr)...)
		}
	}
	b.dependsOn = slices.Compact(slices.Sorted(slices.Values(b.dependsOn)))
	for _, nested := range syntax.Blocks {
		if nested.Type != "lifecycle" {
			return nil, hcl.Diagnostics{{Severity: hcl.DiagError, Summary: "Unsupported block type", Detail: nested.Type}}
		}
		var lifecycle struct {
			CreateBeforeDestroy bool `hcl:"create_before_destroy"`
		}
		if problems := gohcl.DecodeBody(nested.Body, nil, &lifecycle); problems.HasErrors() {
			return nil, problems
		}
		b.createBeforeDestroy = lifecycle.CreateBeforeDestroy
	}
	return b, nil
}

// addressesIn returns the first two names of each reference.
func addressesIn(expression hcl.Expression) (addresses []string) {
	for _, reference := range expression.Variables() {
		address := reference.RootName()
		if len(reference) > 1 {
			name, _ := reference[1].(hcl.TraverseAttr)
			address += "." + name.Name
		}
		addresses = append(addresses, address)
	}
	return addresses
}

func addressIn(expression hcl.Expression) string {
	return strings.Join(addressesIn(expression), "")
}

func typeNameOf(address string) string {
	typeName, _, _ := strings.Cut(address, ".")
	return typeName
}
