package tfcatalog_test

import (
	"errors"
	"regexp"
	"strings"
	"testing"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/provider/providertest"
	"terraform-provider-metastore/internal/store"
	"terraform-provider-metastore/internal/testenv"
)

func TestAccTheReadmeAndTheTutorialWorkAsPasted(t *testing.T) {
	t.Parallel()
	installed := providertest.Install(t)
	for _, version := range testenv.FewOrAll([]testenv.HiveVersion{testenv.Hive31}, testenv.HiveVersions) {
		t.Run("README/"+string(version), func(t *testing.T) {
			l := providertest.LabOn(t, version)
			terminal := providertest.NewTerminal(t, installed)
			followPage(l, terminal, "README.md")
			view := providertest.Must(l.Client().Table(t.Context(), "quickstart", "takings"))
			l.Want("the view's columns", view.Columns, []catalog.Column{{Name: "day", Type: "date"}, {Name: "total", Type: "decimal(20,2)"}})
			terminal.Run("terraform destroy")
		})
		t.Run("tutorial/"+string(version), func(t *testing.T) {
			l := providertest.LabOn(t, version)
			followPage(l, providertest.NewTerminal(t, installed), "templates/guides/getting-started.md.tmpl")
			if _, err := l.Client().Database(t.Context(), "tutorial"); !errors.Is(err, store.ErrNotFound) {
				t.Errorf("the tutorial has not cleaned up its database: %v", err)
			}
		})
	}
}

// fileNameComment is the first line of a code block that the reader is to save.
var fileNameComment = regexp.MustCompile(`^(?:#|--) (\S+\.(?:tf|sql))\n`)

// followPage does what a page's code blocks say, in their order. A block of text quotes the output of the commands before it.
func followPage(l *providertest.Lab, terminal *providertest.Terminal, page string) {
	blocks := providertest.CodeBlocks(page)
	for i := 0; i < len(blocks); i++ {
		block := blocks[i]
		switch file := fileNameComment.FindStringSubmatch(block.Text); {
		case file != nil:
			terminal.Write(file[1], strings.ReplaceAll(block.Text, "thrift://localhost:9083", l.Hive.URI()))
		case block.Language == "sql":
			setPropertiesAsAnEngine(l, block.Text)
		case block.Language == "shell" && strings.HasPrefix(block.Text, "make "): // TestAccMakeInstall and CI run these.
		case block.Language == "shell" && i+1 < len(blocks) && blocks[i+1].Language == "text":
			i++
			wantQuotedOutput(l.T, terminal, block.Text, blocks[i].Text)
		case block.Language == "shell":
			terminal.Run(block.Text)
		default:
			l.T.Fatalf("a reader cannot tell what to do with this block of %s:\n%s", page, block.Text)
		}
	}
}

// wantQuotedOutput takes a line "..." for text that the page leaves out. The page must quote the heading of each error and warning.
func wantQuotedOutput(t *testing.T, terminal *providertest.Terminal, commands, quoted string) {
	t.Helper()
	output, err := terminal.Try(commands)
	if shouldFail := strings.Contains(strings.ToLower(quoted), "error: "); shouldFail != (err != nil) {
		t.Fatalf("%sended with the error %v, but the page quotes:\n%s", commands, err, quoted)
	}
	for _, heading := range regexp.MustCompile(`(?m)^(Error|Warning): .*`).FindAllString(output, -1) {
		// The page tells in words of the warning that terraform init gives for a local provider.
		if !strings.Contains(quoted, heading) && !strings.Contains(heading, "Incomplete lock file") {
			t.Errorf("%sprinted %q, which the page does not quote", commands, heading)
		}
	}
	// Terraform wraps and aligns its lines.
	rest := strings.Join(strings.Fields(output), " ")
	for _, passage := range regexp.MustCompile(`(?m)^ *\.\.\.$`).Split(quoted, -1) {
		_, after, found := strings.Cut(rest, strings.Join(strings.Fields(passage), " "))
		if !found {
			t.Errorf("%sdid not print:\n%s", commands, passage)
			continue
		}
		rest = after
	}
}

// setPropertiesAsAnEngine has the lab's second client stand in for an engine, since no single engine works with every release of Hive.
func setPropertiesAsAnEngine(l *providertest.Lab, statement string) {
	parts := regexp.MustCompile(`^ALTER TABLE (\w+)\.(\w+) SET TBLPROPERTIES \((.*)\);\n$`).FindStringSubmatch(statement)
	if parts == nil {
		l.T.Fatalf("the test cannot run this statement:\n%s", statement)
	}
	before, _ := providertest.Must(l.Client().Table(l.T.Context(), parts[1], parts[2])).Declarable()
	after := before
	after.Parameters = map[string]string{}
	for _, property := range regexp.MustCompile(`'(\w+)' = '(\w+)'`).FindAllStringSubmatch(parts[3], -1) {
		after.Parameters[property[1]] = property[2]
	}
	providertest.Must(l.Client().UpdateTable(l.T.Context(), catalog.TableChange{Before: before, After: after}))
}
