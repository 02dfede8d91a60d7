// Package private keeps a struct in a resource's private state, with a key for each JSON field.
package private

import (
	"context"
	"encoding/json"
	"reflect"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/diag"

	"terraform-provider-metastore/internal/checks"
	"terraform-provider-metastore/internal/problem"
	"terraform-provider-metastore/internal/provider/report"
)

// State is the framework's store for what a resource remembers outside its attributes.
type State interface {
	GetKey(ctx context.Context, key string) ([]byte, diag.Diagnostics)
	SetKey(ctx context.Context, key string, value []byte) diag.Diagnostics
}

// Keys lists the keys of the struct T.
func Keys[T any]() (keys []string) {
	for field := range reflect.TypeFor[T]().Fields() {
		keys = append(keys, keyOf(field))
	}
	return keys
}

func keyOf(field reflect.StructField) string {
	key, _, _ := strings.Cut(field.Tag.Get("json"), ",")
	return key
}

// Load leaves zero each field whose key is absent.
func Load[T any](ctx context.Context, store State, diags *diag.Diagnostics) (memory T) {
	for field, value := range reflect.ValueOf(&memory).Elem().Fields() {
		encoded, found := store.GetKey(ctx, keyOf(field))
		diags.Append(found...)
		if len(encoded) == 0 {
			continue
		}
		if err := json.Unmarshal(encoded, value.Addr().Interface()); err != nil {
			var ps problem.List
			checks.UnreadableState.Errorf(&ps, nil, "Unreadable state", "The private state %s is damaged: %v", keyOf(field), err)
			report.Problems(diags, ps)
		}
	}
	return memory
}

// Save removes the key of each field that is zero.
func Save(ctx context.Context, store State, memory any, diags *diag.Diagnostics) {
	for field, value := range reflect.ValueOf(memory).Fields() {
		var encoded []byte
		var err error
		if !value.IsZero() {
			encoded, err = json.Marshal(value.Interface())
		}
		report.Failure(diags, "save state", err)
		diags.Append(store.SetKey(ctx, keyOf(field), encoded)...)
	}
}
