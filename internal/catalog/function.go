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

// functionClassPattern allows a class without a package, as small functions often are.
var functionClassPattern = regexp.MustCompile(`^[\pL_$][\pL\pN_$]*(\.[\pL_$][\pL\pN_$]*)*$`)

// Validate checks a declared function against what every server needs.
func (f Function) Validate() problem.List { return f.ValidateFor(anyServer) }

// ValidateFor checks a declared function against one server's limits.
func (f Function) ValidateFor(server Server) problem.List {
	var ps problem.List
	limits := server.limits()
	limits.checkObjectName(&ps, problem.Path{"database"}, "database", f.Database, limits.DatabaseName)
	limits.checkObjectName(&ps, problem.Path{"name"}, "function", f.Name, limits.FunctionName)
	limits.checkLine(&ps, problem.Path{"owner"}, "A function's owner", f.Owner, limits.DatabaseOwner)
	limits.checkText(&ps, problem.Path{"class"}, "A class name", f.Class, limits.FunctionClass)
	if !functionClassPattern.MatchString(f.Class) {
		checks.ClassName.Errorf(&ps, problem.Path{"class"}, "Invalid class name",
			"%.200q is not a Java class name, such as com.example.Mask.", f.Class)
	}
	checkResources(&ps, "jars", f.Jars, &limits)
	checkResources(&ps, "files", f.Files, &limits)
	checkResources(&ps, "archives", f.Archives, &limits)
	if count := len(f.Jars) + len(f.Files) + len(f.Archives); limits.FunctionResources > 0 && count > limits.FunctionResources {
		checks.SizeLimit.Errorf(&ps, nil, "Too many resources",
			"The function has %d jars, files and archives, and %s holds at most %d. Put several of them into one archive.",
			count, server, limits.FunctionResources)
	}
	return ps
}

func checkResources(ps *problem.List, attribute string, uris []string, limits *Limits) {
	for i, uri := range uris {
		at := problem.Path{attribute, i}
		limits.checkText(ps, at, "A resource's address", uri, limits.FunctionResource)
		switch {
		case textcheck.HasCredentials(uri):
			checks.FunctionResource.Errorf(ps, at, "Invalid resource",
				"The address holds credentials, which anyone who can read the metastore would see. Give the credentials to the engines instead.")
		case uri == "" || textcheck.IsPadded(uri) || textcheck.HasControl(uri):
			checks.FunctionResource.Errorf(ps, at, "Invalid resource",
				"%.200q is empty, or has a control character or a space at one end.", uri)
		case textcheck.Placeholder(uri) != "":
			checks.FunctionResource.Errorf(ps, at, "Invalid resource",
				"%.200q still holds the placeholder %s.", uri, textcheck.Placeholder(uri))
		}
	}
}
