// Package jobcheck names the checks of job templates, runs, pods and clients' settings. They judge
// programs that the provider never sees, so a user may turn one that is wrong into a warning. Users' configurations
// hold the names, so none may change or go. The doc comments are written for users, as those of package checks are.
package jobcheck

import "terraform-provider-metastore/internal/problem"

// Registry lists every check of this package.
var Registry = problem.Registry{WhyBinding: "there is no result to render where it fails"}

// binding is for an error after which there is nothing to render.
func binding(name string) problem.Check { return Registry.Add(name, problem.Binding) }

// waivable is for any other error.
func waivable(name string) problem.Check { return Registry.Add(name, problem.Waivable) }

// advisory is for a check that only ever warns, because it guesses or because the outcome is not documented.
func advisory(name string) problem.Check { return Registry.Add(name, problem.Advisory) }
