package provider

import (
	"context"
	"fmt"
	"time"

	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
)

// A textRule validates a string once it is known.
type textRule func(string) error

func (textRule) Description(context.Context) string { return "must be well formed" }

func (r textRule) MarkdownDescription(ctx context.Context) string { return r.Description(ctx) }

func (r textRule) ValidateString(_ context.Context, req validator.StringRequest, resp *validator.StringResponse) {
	if req.ConfigValue.IsNull() || req.ConfigValue.IsUnknown() {
		return
	}
	if err := r(req.ConfigValue.ValueString()); err != nil {
		resp.Diagnostics.AddAttributeError(req.Path, "Invalid value", fmt.Sprintf("In %s: %s.", req.Path, err))
	}
}

// parsesAs accepts the strings that parse does.
func parsesAs[T any](parse func(string) (T, error)) validator.String {
	return textRule(func(text string) error {
		_, err := parse(text)
		return err
	})
}

func checkDuration(text string) error {
	if duration, err := time.ParseDuration(text); err != nil || duration < time.Millisecond || duration > 24*time.Hour {
		return fmt.Errorf(`%q is not a duration from 1ms to 24h, such as "30s" or "10m"`, text)
	}
	return nil
}
