package main

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"strings"

	"terraform-provider-metastore/internal/problem"
)

// A topic is what the doc comments of one file say. The file has one group of variables, each of which is a check.
type topic struct {
	introduction string
	entries      []entry
}

type entry struct {
	variable string
	// description is the doc comment without the variable's name, so it begins with a verb.
	description string
}

// describes reports whether the variable is named after the check, as TypedCSV is after typed_csv.
func (e entry) describes(check problem.Check) bool {
	return strings.EqualFold(e.variable, strings.ReplaceAll(check.Name, "_", ""))
}

func readTopic(project fs.FS, file string) (topic, error) {
	source, err := fs.ReadFile(project, file)
	if err != nil {
		return topic{}, err
	}
	parsed, err := parser.ParseFile(token.NewFileSet(), file, source, parser.ParseComments|parser.SkipObjectResolution)
	if err != nil {
		return topic{}, err
	}
	var found topic
	for node := range ast.Preorder(parsed) {
		switch node := node.(type) {
		case *ast.GenDecl:
			if node.Tok == token.VAR {
				found.introduction = oneLine(node.Doc)
			}
		case *ast.ValueSpec:
			variable := node.Names[0].Name
			description, beginsWithName := strings.CutPrefix(oneLine(node.Doc), variable+" ")
			if !beginsWithName || !strings.HasSuffix(description, ".") {
				return topic{}, fmt.Errorf(`%s: %s needs a doc comment in whole sentences, such as "%[2]s finds ..."`, file, variable)
			}
			found.entries = append(found.entries, entry{variable, description})
		}
	}
	if found.introduction == "" {
		return topic{}, fmt.Errorf("%s: the group of checks needs a doc comment that says what they look at", file)
	}
	return found, nil
}

func oneLine(comment *ast.CommentGroup) string {
	return strings.Join(strings.Fields(comment.Text()), " ")
}
