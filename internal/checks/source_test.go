package checks_test

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"io/fs"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"terraform-provider-metastore/internal/checks"
	"terraform-provider-metastore/internal/problem"
)

// These tests read the product's source, since no run of it makes every finding.

type source struct {
	positions *token.FileSet
	// packages has the files by their folder, such as lifecycle/sqlfiles.
	packages map[string][]*ast.File
}

func readSource(t *testing.T) source {
	t.Helper()
	s := source{token.NewFileSet(), map[string][]*ast.File{}}
	err := filepath.WalkDir("..", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() && strings.HasSuffix(path, "test") { // It holds what tests share.
			return fs.SkipDir
		}
		if err != nil || !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go") {
			return err
		}
		file, err := parser.ParseFile(s.positions, path, nil, parser.SkipObjectResolution)
		folder := strings.TrimPrefix(filepath.ToSlash(filepath.Dir(path)), "../")
		s.packages[folder] = append(s.packages[folder], file)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return s
}

// each visits every node, with the folder and the top-level declaration that it is in.
func (s source) each(visit func(folder string, within ast.Decl, node ast.Node)) {
	for folder, files := range s.packages {
		for _, file := range files {
			for _, declaration := range file.Decls {
				for node := range ast.Preorder(declaration) {
					visit(folder, declaration, node)
				}
			}
		}
	}
}

// checkIn returns the check that an expression such as checks.TypedCSV stands for, if it is of that package.
func checkIn(expression ast.Expr, packageName string) (problem.Check, bool) {
	selector, ok := expression.(*ast.SelectorExpr)
	if !ok || types.ExprString(selector.X) != packageName {
		return problem.Check{}, false
	}
	i := slices.IndexFunc(everyCheck, func(c problem.Check) bool {
		return strings.EqualFold(strings.ReplaceAll(c.Name, "_", ""), selector.Sel.Name)
	})
	if i < 0 {
		return problem.Check{}, false
	}
	return everyCheck[i], true
}

// A site is a call that makes a finding: a check's own method, or a helper that takes the check first. The summary is its third argument.
type site struct {
	at        token.Position
	check     problem.Check
	isError   bool
	summaries []string
}

func (s source) sites() (sites []site) {
	s.each(func(folder string, within ast.Decl, node ast.Node) {
		call, ok := node.(*ast.CallExpr)
		if !ok || len(call.Args) < 4 {
			return
		}
		check, found := checkIn(call.Args[0], "checks")
		isError := false
		if method, ok := call.Fun.(*ast.SelectorExpr); ok && !found {
			check, found = checkIn(method.X, "checks")
			isError = method.Sel.Name == "Errorf"
		}
		if found {
			sites = append(sites, site{s.positions.Position(call.Pos()), check, isError, s.texts(call.Args[2], folder, within)})
		}
	})
	return sites
}

// texts returns the values that an expression may have, with a * for each part that is not constant.
func (s source) texts(expression ast.Expr, folder string, within ast.Decl) (texts []string) {
	switch e := expression.(type) {
	case *ast.BasicLit:
		text, _ := strconv.Unquote(e.Value)
		return []string{text}
	case *ast.BinaryExpr:
		return []string{s.texts(e.X, folder, within)[0] + s.texts(e.Y, folder, within)[0]}
	case *ast.Ident:
		texts = literalsGivenTo(e.Name, within)
		for _, file := range s.packages[folder] {
			for _, declaration := range file.Decls {
				if _, isFunction := declaration.(*ast.FuncDecl); !isFunction && texts == nil {
					texts = literalsGivenTo(e.Name, declaration)
				}
			}
		}
	}
	if texts == nil {
		return []string{"*"}
	}
	return texts
}

func literalsGivenTo(name string, within ast.Decl) (texts []string) {
	note := func(target ast.Expr, values []ast.Expr, i int) {
		if i >= len(values) || types.ExprString(target) != name {
			return
		}
		if literal, ok := values[i].(*ast.BasicLit); ok {
			text, _ := strconv.Unquote(literal.Value)
			texts = append(texts, text)
		}
	}
	for node := range ast.Preorder(within) {
		switch n := node.(type) {
		case *ast.ValueSpec:
			for i, target := range n.Names {
				note(target, n.Values, i)
			}
		case *ast.AssignStmt:
			for i, target := range n.Lhs {
				note(target, n.Rhs, i)
			}
		}
	}
	return texts
}

// Terraform shows one of the warnings that have the same summary. Errors count too, since a waiver or a setting can make them warnings.
func TestNoTwoChecksShareASummary(t *testing.T) {
	first := map[string]site{}
	for _, site := range readSource(t).sites() {
		for _, summary := range site.summaries {
			if other, seen := first[summary]; summary == "*" {
				t.Errorf("%s: write the summary as a constant, so that it can be compared with the others", site.at)
			} else if !seen {
				first[summary] = site
			} else if other.check != site.check {
				t.Errorf("%q is the summary of %s at %s, and of %s at %s", summary, site.check.Name, site.at, other.check.Name, other.at)
			}
		}
	}
}

func TestEveryCheckIsUsedAsItsKindSays(t *testing.T) {
	used := map[problem.Check]bool{problem.OperationFailed: true}
	for _, site := range readSource(t).sites() {
		used[site.check] = true
		if site.isError && site.check.Kind == problem.Advisory {
			t.Errorf("%s: %s is listed as a check that only warns", site.at, site.check.Name)
		}
	}
	for _, check := range checks.Registry.Checks {
		if !used[check] {
			t.Errorf("nothing is found by checks.%s, or its variable is not named after it", check.Name)
		}
	}
}

func TestNoJobCheckThatOnlyWarnsGivesAnError(t *testing.T) {
	s := readSource(t)
	s.each(func(_ string, _ ast.Decl, node ast.Node) {
		method, ok := node.(*ast.SelectorExpr)
		if !ok || method.Sel.Name != "Errorf" {
			return
		}
		if check, found := checkIn(method.X, "jobcheck"); found && check.Kind == problem.Advisory {
			t.Errorf("%s: %s is listed as a check that only warns", s.positions.Position(method.Pos()), check.Name)
		}
	})
}

func makesFindingOrCheck(literal *ast.CompositeLit) bool {
	switch types.ExprString(literal.Type) {
	case "problem.Problem", "problem.Check":
		return len(literal.Elts) > 0
	case "problem.List":
		return slices.ContainsFunc(literal.Elts, func(element ast.Expr) bool {
			_, isLiteral := element.(*ast.CompositeLit)
			return isLiteral
		})
	}
	return false
}

func TestEveryFindingIsMadeByACheck(t *testing.T) {
	s := readSource(t)
	ownDiagnostic := regexp.MustCompile(`\.(Add(Attribute)?(Error|Warning)|New(Attribute)?(Error|Warning)Diagnostic)$`)
	s.each(func(folder string, _ ast.Decl, node ast.Node) {
		switch n := node.(type) {
		case *ast.CompositeLit:
			if n.Type != nil && makesFindingOrCheck(n) {
				t.Errorf("%s: make a finding with its check's Errorf or Warnf, and a check in a registry", s.positions.Position(n.Pos()))
			}
		case *ast.CallExpr:
			isCatalogs := slices.Contains([]string{"provider/tfcatalog", "provider/managed", "provider/private"}, folder)
			if isCatalogs && ownDiagnostic.MatchString(types.ExprString(n.Fun)) {
				t.Errorf("%s: this diagnostic has no check: report a problem instead", s.positions.Position(n.Pos()))
			}
		}
	})
}

func TestNoCodeMatchesOrRewritesAMessage(t *testing.T) {
	s := readSource(t)
	matcher := regexp.MustCompile(`\.(Contains|Cut|EqualFold|Find|Has|Index|Match|Replace|Split)\w*$`)
	s.each(func(folder string, within ast.Decl, node ast.Node) {
		if function, ok := within.(*ast.FuncDecl); ok && folder == "textcheck" && function.Name.Name == "Conceal" {
			return // It takes a user's value out of any message, whatever that says.
		}
		var operands []ast.Expr
		switch n := node.(type) {
		case *ast.BinaryExpr:
			if n.Op == token.EQL || n.Op == token.NEQ {
				operands = []ast.Expr{n.X, n.Y}
			}
		case *ast.SwitchStmt:
			operands = []ast.Expr{n.Tag}
		case *ast.AssignStmt:
			operands = n.Lhs
		case *ast.CallExpr:
			if matcher.MatchString(types.ExprString(n.Fun)) {
				operands = n.Args
			}
		}
		for _, operand := range operands {
			field, ok := operand.(*ast.SelectorExpr)
			if ok && (field.Sel.Name == "Summary" || field.Sel.Name == "Detail") {
				t.Errorf("%s: go by the finding's check and fields, not by its words", s.positions.Position(field.Pos()))
			}
		}
	})
}
