package managed

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/resource"

	"terraform-provider-metastore/internal/lifecycle"
)

// Mover lets a moved block carry a resource of the type from over to the type to.
func Mover[From, To Attributes](from *Resource[From], to *Resource[To], convert func(lifecycle.Record[From]) lifecycle.Record[To]) resource.StateMover {
	return resource.StateMover{
		SourceSchema: new(from.Describe()),
		StateMover: func(ctx context.Context, req resource.MoveStateRequest, resp *resource.MoveStateResponse) {
			// Left without an answer, the framework says that the move is not supported.
			if req.SourceTypeName != "metastore_"+from.Name || req.SourceState == nil {
				return
			}
			moved := convert(from.load(ctx, *req.SourceState, req.SourcePrivate, &resp.Diagnostics))
			resp.TargetState.Raw = encode(moved.Value, nil, resp.TargetState.Raw)
			to.remember(ctx, moved, resp.TargetIdentity, resp.TargetPrivate, &resp.Diagnostics)
		},
	}
}
