package jobcheck_test

import (
	"fmt"
	"strings"
	"testing"

	"terraform-provider-metastore/internal/jobcheck"
	"terraform-provider-metastore/internal/problem"
)

func TestApply(t *testing.T) {
	var found problem.List
	jobcheck.Localhost.Errorf(&found, nil, "Listed", "Cause.")
	jobcheck.APILimit.Errorf(&found, nil, "Not listed", "Cause.")
	jobcheck.Placeholder.Warnf(&found, nil, "A guess", "Cause.")
	jobcheck.Structure.Errorf(&found, nil, "Nothing to render", "Cause.")

	shown := problem.Waivers{Entries: []string{"localhost", "structure"}}.Apply(found)
	for i, want := range []struct {
		warning bool
		detail  string
	}{
		{true, "Cause.\n\nCheck: localhost, which is in warn_only."},
		{false, "Cause.\n\nCheck: api_limit. If it is wrong here, add \"api_limit\" to warn_only."},
		{true, "Cause.\n\nCheck: placeholder."},
		{false, "Cause.\n\nCheck: structure."},
	} {
		got := shown[i]
		if message := got.Message(problem.Remedy.InAttributes); got.Warning != want.warning || message != want.detail {
			t.Errorf("%s: got %t with %q, want %+v", got.Summary, got.Warning, message, want)
		}
	}
}

func TestNamesWithoutEffectAreRefused(t *testing.T) {
	for name, want := range map[string]string{
		"localhost": "<nil>",
		"Localhost": `no check is named "Localhost". The names are api_limit, `,
		"structure": "the check structure cannot be made a warning",
	} {
		if got := fmt.Sprint(jobcheck.Registry.CheckWaivable(name)); !strings.HasPrefix(got, want) {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
