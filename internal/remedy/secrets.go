package remedy

import "fmt"

// TakeSecretOut is for a secret in a place that has no write-only form.
var TakeSecretOut = alike("Anyone who can read the metastore would see the secret too. Take it out, and give it to the engines in their own settings.")

// WriteOnly moves a secret parameter to where no plan and no state holds it.
type WriteOnly struct {
	// Attribute is the map that has it now, such as parameters.
	Attribute string
}

// InAttributes implements [problem.Remedy].
func (r WriteOnly) InAttributes() string {
	return fmt.Sprintf("Move the secret to %s_wo, which is write-only.", r.Attribute)
}

// InSQL implements [problem.Remedy].
func (WriteOnly) InSQL() string {
	return "Write '${name}' in place of the secret, and give the value in variables_wo, which is write-only."
}
