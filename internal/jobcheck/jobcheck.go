// Package jobcheck names the checks of job templates, runs, pods and clients' settings. They judge
// programs that the provider never sees, so a user may turn one that is wrong into a warning.
package jobcheck

import "terraform-provider-metastore/internal/problem"

// Registry lists every check of this package.
var Registry = problem.Registry{WhyBinding: "there is no result to render where it fails"}

func waivable(name string) problem.Check { return Registry.Add(name, problem.Waivable) }
