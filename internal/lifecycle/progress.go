package lifecycle

import (
	"context"
	"fmt"

	"github.com/hashicorp/terraform-plugin-log/tflog"
)

// LogProgress tells Terraform's log how far an apply has come. The line has a logger of its own,
// since the provider's would add the id, the method and the address of the request to it.
func LogProgress(ctx context.Context, format string, facts ...any) {
	const subsystem = "progress"
	tflog.SubsystemInfo(tflog.NewSubsystem(ctx, subsystem), subsystem, fmt.Sprintf(format, facts...))
}
