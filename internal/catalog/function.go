package catalog

import (
	"regexp"

	"terraform-provider-metastore/internal/checks"
	"terraform-provider-metastore/internal/problem"
	"terraform-provider-metastore/internal/textcheck"
)

// Function is a permanent function: a Java class, and what an engine must fetch to run it.
type Function struct {
	Database string   `json:"Database"`
	Name     string   `json:"Name"`
	Class    string   `json:"Class"`
	Owner    string   `json:"Owner"`
	Jars     []string `json:"Jars"`
	Files    []string `json:"Files"`
	Archives []string `json:"Archives"`
	// Origin is set when it is stored.
	Origin Origin `json:"Origin"`
}

// Key names the function.
func (f Function) Key() Key { return FunctionKey(f.Database, f.Name) }

// ID returns "database.name" in the server's lower case. A table may have the same one.
func (f Function) ID() string {
	return f.Key().String()
}

const maxFunctionName = 128

// functionClassPattern allows a class without a package, as small functions often are.
var functionClassPattern = regexp.MustCompile(`^[\pL_$][\pL\pN_$]*(\.[\pL_$][\pL\pN_$]*)*$`)

// Validate checks a declared function against what every server needs.
func (f Function) Validate() problem.List {
	var ps problem.List
	checkObjectName(&ps, problem.Path{"database"}, "database", f.Database, maxDatabaseName)
	checkObjectName(&ps, problem.Path{"name"}, "function", f.Name, maxFunctionName)
	checkLength(&ps, problem.Path{"owner"}, "A function's owner", f.Owner, maxDatabaseOwner)
	checkLength(&ps, problem.Path{"class"}, "A class name", f.Class, maxText)
	if !functionClassPattern.MatchString(f.Class) {
		checks.ClassName.Errorf(&ps, problem.Path{"class"}, "Invalid class name",
			"%.200q is not a Java class name, such as com.example.Mask.", f.Class)
	}
	checkResources(&ps, "jars", f.Jars)
	checkResources(&ps, "files", f.Files)
	checkResources(&ps, "archives", f.Archives)
	return ps
}

func checkResources(ps *problem.List, attribute string, uris []string) {
	for i, uri := range uris {
		at := problem.Path{attribute, i}
		checkLength(ps, at, "A resource's address", uri, maxText)
		switch {
		case textcheck.HasCredentials(uri):
			checks.FunctionResource.Errorf(ps, at, "Invalid resource",
				"It holds credentials, which anyone who can read the catalog would see. Give them to the engines instead.")
		case uri == "" || textcheck.IsPadded(uri) || textcheck.HasControl(uri):
			checks.FunctionResource.Errorf(ps, at, "Invalid resource",
				"%.200q is empty, or has a control character or a space at one end.", uri)
		case textcheck.Placeholder(uri) != "":
			checks.FunctionResource.Errorf(ps, at, "Invalid resource",
				"%.200q still holds the placeholder %s.", uri, textcheck.Placeholder(uri))
		}
	}
}
