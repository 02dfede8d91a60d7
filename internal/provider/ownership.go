package provider

import (
	"context"
	"encoding/json"
	"maps"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/diag"
)

// privateState is the framework's store for what a resource remembers outside its attributes.
type privateState interface {
	GetKey(ctx context.Context, key string) ([]byte, diag.Diagnostics)
	SetKey(ctx context.Context, key string, value []byte) diag.Diagnostics
}

// A privateKey names a value of type T in private state. The names and the JSON are part of the state's format.
type privateKey[T any] string

func (k privateKey[T]) get(ctx context.Context, private privateState, diags *diag.Diagnostics) (value T) {
	encoded, found := private.GetKey(ctx, string(k))
	diags.Append(found...)
	if len(encoded) == 0 {
		return value
	}
	if err := json.Unmarshal(encoded, &value); err != nil {
		diags.AddError("Unreadable state", "The private state "+string(k)+" is damaged: "+err.Error())
	}
	return value
}

func (k privateKey[T]) set(ctx context.Context, private privateState, value T, diags *diag.Diagnostics) {
	encoded, err := json.Marshal(value)
	if err != nil {
		diags.AddError("Cannot save state", err.Error())
		return
	}
	diags.Append(private.SetKey(ctx, string(k), encoded)...)
}

func (k privateKey[T]) clear(ctx context.Context, private privateState, diags *diag.Diagnostics) {
	diags.Append(private.SetKey(ctx, string(k), nil)...)
}

// ownership maps each attribute that an apply has set to its keys, if it is a map. Only these are
// cleared on the server when they leave the configuration. An import owns nothing.
type ownership map[string][]string

const ownedKey privateKey[ownership] = "owned"

func (o ownership) has(attribute string) bool {
	_, owned := o[attribute]
	return owned
}

func (o ownership) hasKey(attribute, key string) bool {
	return slices.Contains(o[attribute], key)
}

// claim returns what the configuration owns once it has been applied.
func (rules attributeRules) claim(config object, previous ownership, created bool) ownership {
	owned := ownership{}
	for name, rule := range rules {
		switch {
		case rule.perKey && !config[name].IsNull():
			owned[name] = slices.Sorted(maps.Keys(objectOf(config[name])))
		case !config[name].IsNull(), rule.structural && (created || previous.has(name)):
			owned[name] = nil
		}
	}
	return owned
}
