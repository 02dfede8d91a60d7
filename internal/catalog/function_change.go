package catalog

import (
	"slices"

	"terraform-provider-metastore/internal/problem"
	"terraform-provider-metastore/internal/remedy"
	"terraform-provider-metastore/internal/textcheck"
)

// FunctionChange is a planned update. See TableChange for the meaning of its two sides.
type FunctionChange struct {
	Before, After Function
	// Origin is that of the function for which the change was planned.
	Origin Origin
}

// Renames reports whether the function gets another name or database.
func (c FunctionChange) Renames() bool { return c.Before.Key() != c.After.Key() }

// Apply returns current with the change made, and everything else as it is.
func (c FunctionChange) Apply(current Function) Function {
	if c.Renames() {
		key := c.After.Key()
		current.Database, current.Name = key.Database, key.Function
	}
	if c.Before.Class != c.After.Class {
		current.Class = c.After.Class
	}
	if c.After.Owner != "" && c.Before.Owner != c.After.Owner {
		current.Owner = c.After.Owner
	}
	merge := func(current, before, after []string) []string {
		if slices.Equal(before, after) {
			return current
		}
		return after
	}
	current.Jars = merge(current.Jars, c.Before.Jars, c.After.Jars)
	current.Files = merge(current.Files, c.Before.Files, c.After.Files)
	current.Archives = merge(current.Archives, c.Before.Archives, c.After.Archives)
	return current
}

// Check finds what this server would refuse in the change. What the function has already has proved to fit.
func (c FunctionChange) Check(server Server) problem.List {
	return slices.Concat(
		server.CheckRename(c.Before.Key(), c.After.Key(), remedy.DeclareAnew),
		c.After.ValidateFor(server).Without(c.Before.ValidateFor(server)),
	)
}

// Differences names the attributes in which two stored functions differ.
func (f Function) Differences(other Function) []string {
	return differing([]comparison{
		{"name", f.Key() == other.Key()},
		{"class", f.Class == other.Class},
		{"owner", f.Owner == other.Owner},
		{"jars", slices.Equal(f.Jars, other.Jars)},
		{"files", slices.Equal(f.Files, other.Files)},
		{"archives", slices.Equal(f.Archives, other.Archives)},
	})
}

// SameResources reports whether two functions have the same jars, files and archives.
func (f Function) SameResources(other Function) bool {
	return slices.Equal(f.Jars, other.Jars) && slices.Equal(f.Files, other.Files) && slices.Equal(f.Archives, other.Archives)
}

// AsSeen returns a stored function as a state may hold it: composed, and with a placeholder for credentials in an address.
func (f Function) AsSeen() Function {
	seen := func(uris []string) []string {
		uris = slices.Clone(uris)
		for i, uri := range uris {
			uris[i] = textcheck.RedactCredentials(composed(uri))
		}
		return uris
	}
	f.Class, f.Owner = composed(f.Class), composed(f.Owner)
	f.Jars, f.Files, f.Archives = seen(f.Jars), seen(f.Files), seen(f.Archives)
	return f
}

// Declarable returns as much of a stored function as a configuration could hold. A list with
// credentials in it is nil, and any other is not.
func (f Function) Declarable() (Function, problem.List) {
	var secrets leftOut
	declarable := func(attribute string, stored, seen []string) []string {
		if slices.ContainsFunc(stored, textcheck.HasCredentials) {
			secrets = append(secrets, attribute)
			return nil
		}
		return append([]string{}, seen...)
	}
	seen := f.AsSeen()
	seen.Jars = declarable("jars", f.Jars, seen.Jars)
	seen.Files = declarable("files", f.Files, seen.Files)
	seen.Archives = declarable("archives", f.Archives, seen.Archives)
	return seen, secrets.warning(f.Key())
}
