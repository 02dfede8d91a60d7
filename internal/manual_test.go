package internal_test

import (
	"io/fs"
	"os"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// mostWords is what a reader gets through in ten minutes, code included.
const mostWords = 2000

// generatedLookUps are the guides that nobody reads through. A program writes their entries from the code.
var generatedLookUps = []string{"docs/guides/checks.md", "docs/guides/what-engines-read.md"}

var subcategories = []string{
	"Getting started", "Concepts", "Safety", "SQL files", "Tables and data files", "Glue and Athena", "Connecting", "SQL schema", "Jobs", "Reference",
}

var (
	project = os.DirFS("..")

	fencedCode    = regexp.MustCompile("(?ms)^ *```.*?^ *```$")
	inlineCode    = regexp.MustCompile("`[^`\n]*`")
	link          = regexp.MustCompile(`\]\(([^)\s]+)\)`)
	linkToPage    = regexp.MustCompile(`\]\(([^)\s]+\.md(?:#[^)\s]*)?)\)`)
	heading       = regexp.MustCompile(`(?m)^#+ (.*)$`)
	notInAnchor   = regexp.MustCompile(`[^\w -]`)
	subcategory   = regexp.MustCompile(`(?m)^subcategory: "(.*)"$`)
	includedFile  = regexp.MustCompile(`\{\{ (?:tffile|codefile "\w+") "([^"]+)" \}\}`)
	frontMatter   = regexp.MustCompile(`(?s)^---\n.*?\n---\n`)
	letterOrDigit = regexp.MustCompile(`\w`)
)

func read(t *testing.T, name string) string {
	t.Helper()
	content, err := fs.ReadFile(project, name)
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

// filesIn lists the files beneath a folder whose names have the suffix.
func filesIn(t *testing.T, folder, suffix string) (names []string) {
	t.Helper()
	err := fs.WalkDir(project, folder, func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Name() == ".terraform" {
			return fs.SkipDir
		}
		if strings.HasSuffix(name, suffix) {
			names = append(names, name)
		}
		return err
	})
	if err != nil || len(names) == 0 {
		t.Fatalf("%s has no file that ends in %s: %v", folder, suffix, err)
	}
	return names
}

// pages returns the text of each page by the path at which people read it. A page of docs/ is given by its template, which is never out of date.
func pages(t *testing.T) map[string]string {
	texts := map[string]string{}
	for _, name := range append(filesIn(t, "examples", ".md"), "README.md", "CHANGELOG.md", "CONTRIBUTING.md") {
		texts[name] = read(t, name)
	}
	for _, name := range filesIn(t, "templates", ".md.tmpl") {
		texts["docs"+strings.TrimSuffix(strings.TrimPrefix(name, "templates"), ".tmpl")] = read(t, name)
	}
	return texts
}

// anchors returns what a link may name in a page, by the rules that GitHub and the registries share.
func anchors(page string) (names []string) {
	seen := map[string]int{}
	for _, match := range heading.FindAllStringSubmatch(fencedCode.ReplaceAllString(page, ""), -1) {
		name := strings.ReplaceAll(notInAnchor.ReplaceAllString(strings.ToLower(match[1]), ""), " ", "-")
		if seen[name]++; seen[name] > 1 {
			name += "-" + strconv.Itoa(seen[name]-1)
		}
		names = append(names, name)
	}
	if strings.Contains(page, ".SchemaMarkdown") {
		names = append(names, "schema")
	}
	return names
}

// faultOfLink returns "" if a link in the page at from leads somewhere.
func faultOfLink(texts map[string]string, from, target string) string {
	if strings.Contains(target, "://") {
		return ""
	}
	file, anchor, _ := strings.Cut(target, "#")
	if file == "" {
		file = path.Base(from)
	}
	file = path.Join(path.Dir(from), file)
	text, isPage := texts[file]
	_, err := fs.Stat(project, file)
	switch {
	case strings.HasPrefix(from, "docs/") && !strings.HasPrefix(file, "docs/"):
		return "a registry publishes nothing outside docs/"
	case !isPage && (err != nil || strings.HasPrefix(file, "docs/guides/")):
		return "there is no such file"
	case anchor != "" && !slices.Contains(anchors(text), anchor):
		return "the page has no such heading"
	}
	return ""
}

func TestEveryLinkOfTheManualResolves(t *testing.T) {
	texts := pages(t)
	for name, text := range texts {
		prose := inlineCode.ReplaceAllString(fencedCode.ReplaceAllString(text, ""), "")
		for _, match := range link.FindAllStringSubmatch(prose, -1) {
			if fault := faultOfLink(texts, name, match[1]); fault != "" {
				t.Errorf("%s links to %s, but %s", name, match[1], fault)
			}
		}
	}
}

func TestEveryLinkInADescriptionResolves(t *testing.T) {
	texts := pages(t)
	for _, name := range filesIn(t, "internal/provider", ".go") {
		shownIn := "docs/resources/any.md"
		if path.Dir(name) == "internal/provider" {
			shownIn = "docs/index.md"
		}
		for _, match := range linkToPage.FindAllStringSubmatch(read(t, name), -1) {
			if fault := faultOfLink(texts, shownIn, match[1]); fault != "" {
				t.Errorf("%s links to %s, but %s", name, match[1], fault)
			}
		}
	}
}

func TestEachKindOfBrokenLinkIsFound(t *testing.T) {
	texts := map[string]string{"docs/guides/a.md": "# A\n## 1. Run `init`, twice\n```shell\n# comment\n```\n## Notes\n## Notes\n"}
	for target, resolves := range map[string]bool{
		"a.md": true, "#1-run-init-twice": true, "../guides/a.md#notes-1": true, "https://example.com/b.md": true,
		"b.md": false, "a.md#comment": false, "#notes-2": false, "../resources/none.md": false, "../../README.md": false,
	} {
		if fault := faultOfLink(texts, "docs/guides/a.md", target); (fault == "") != resolves {
			t.Errorf("%s has the fault %q", target, fault)
		}
	}
}

func TestEachGuideIsListedAndShort(t *testing.T) {
	texts := pages(t)
	for name, text := range texts {
		if path.Dir(name) != "docs/guides" {
			continue
		}
		if found := subcategory.FindStringSubmatch(text); found == nil || !slices.Contains(subcategories, found[1]) {
			t.Errorf("%s has none of the subcategories %q", name, subcategories)
		}
		if !strings.Contains(texts["docs/index.md"], "(guides/"+path.Base(name)+")") {
			t.Errorf("the index does not list %s", name)
		}
		shown := includedFile.ReplaceAllStringFunc(frontMatter.ReplaceAllString(text, ""), func(directive string) string {
			return read(t, includedFile.FindStringSubmatch(directive)[1])
		})
		words := slices.DeleteFunc(strings.Fields(shown), func(word string) bool { return !letterOrDigit.MatchString(word) })
		if len(words) > mostWords && !slices.Contains(generatedLookUps, name) {
			t.Errorf("%s has %d words, and may have %d", name, len(words), mostWords)
		}
	}
}

func TestTheReadmeShowsTheFilesOfTheDemo(t *testing.T) {
	for _, name := range []string{"examples/quickstart/main.tf", "examples/quickstart/sql/rides.sql"} {
		if !strings.Contains(read(t, "README.md"), "\n"+read(t, name)+"```\n") {
			t.Errorf("no code block of README.md is %s", name)
		}
	}
}
