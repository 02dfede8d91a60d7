// Package checks names the checks of the catalog's resources, data sources and functions. Every finding is made by one of
// them, and its message ends with that name. Users' configurations hold the names, so none may change or go.
//
// Each file has the checks of one topic. Their doc comments are written for users, in Markdown: the command writelist makes
// the manual's list of checks from them, so their links lead to pages of the manual.
package checks

import "terraform-provider-metastore/internal/problem"

// Registry lists every check of this package.
var Registry = problem.Registry{WhyBinding: "it guards against a loss, or no correct result is possible if it fails"}

// binding is for a check that keeps files from being deleted or moved, or objects from being dropped unseen, for the
// failure of an operation, and for an error after which no right result is possible.
func binding(name string) problem.Check { return Registry.Add(name, problem.Binding) }

// waivable is for an error that judges what an engine will do, which a user may know better.
// Whatever finds one must go on to its other checks, as if it had found a warning.
func waivable(name string) problem.Check { return Registry.Add(name, problem.Waivable) }

// advisory is for a check that only ever warns.
func advisory(name string) problem.Check { return Registry.Add(name, problem.Advisory) }
