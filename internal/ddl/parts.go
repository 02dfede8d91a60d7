package ddl

import (
	"iter"
	"regexp"
	"strings"

	"terraform-provider-metastore/internal/checks"
	"terraform-provider-metastore/internal/problem"
)

// Migration tools and notebooks give comments a meaning: a line such as "-- +goose Down" says what is run, and where a
// statement ends. They go by whole lines, whatever SQL is around them, and so does this.

// A Tool is a program that marks the parts of a file.
type Tool string

// The tools that are known by their marks.
const (
	Goose      Tool = "goose"
	Dbmate     Tool = "dbmate"
	SQLMigrate Tool = "sql-migrate"
	Liquibase  Tool = "Liquibase"
	Databricks Tool = "Databricks"
	play       Tool = "Play"
	myBatis    Tool = "MyBatis"
	tern       Tool = "tern"
)

// toolMarks match a line without its outer spaces. Where a file has a forward and a rollback part, the group has the word that says which.
var toolMarks = map[Tool]*regexp.Regexp{
	Goose:      regexp.MustCompile(`(?i)^--+\s*\+goose\b\s*(\w*)`),
	SQLMigrate: regexp.MustCompile(`(?i)^--+\s*\+migrate\b\s*(\w*)`),
	Dbmate:     regexp.MustCompile(`(?i)^--+\s*migrate:\s*(up|down)(?:\s+\w+:\w+)*$`),
	play:       regexp.MustCompile(`(?i)^(?:#|--)[\s-]*!(Ups|Downs)\b`),
	myBatis:    regexp.MustCompile(`(?i)^--\s*//\s*@(UNDO)\b`),
	tern:       regexp.MustCompile(`^---- create above / (drop) below ----$`),
	Liquibase:  regexp.MustCompile(`(?i)^--\s*liquibase\s*formatted`),
	Databricks: regexp.MustCompile(`(?i)^--\s*(?:Databricks notebook source|COMMAND -{4,})$`),
}

// ToolOf returns the tool whose mark comes first in a file, or "".
func ToolOf(file File) Tool { return toolOf(newSource(file, 0).text) }

func toolOf(text string) Tool {
	for l := range linesOf(text) {
		if !strings.HasPrefix(l.text, "--") && !strings.HasPrefix(l.text, "#") {
			continue
		}
		for tool, mark := range toolMarks {
			if mark.MatchString(l.text) {
				return tool
			}
		}
	}
	return ""
}

// A line has its text without the spaces around it, and its offsets with them.
type line struct {
	text       string
	start, end int
}

func linesOf(text string) iter.Seq[line] {
	return func(yield func(line) bool) {
		start := 0
		for whole := range strings.Lines(text) {
			trimmed := strings.TrimSpace(whole)
			if strings.HasPrefix(trimmed, "--") { // A mark that was copied from a web page is still meant.
				trimmed = strings.ReplaceAll(trimmed, "\u00a0", " ")
			}
			if !yield(line{trimmed, start, start + len(strings.TrimSuffix(whole, "\n"))}) {
				return
			}
			start += len(whole)
		}
	}
}

// A division is a file as its tool would send it to an engine. What is not sent becomes spaces, so that all else keeps its position.
type division struct {
	*script
	sent []byte
	// ends are the offsets beyond which no statement goes on.
	ends []int
}

// divide leaves in the source only what is to be run, and returns the ends of its parts.
func (s *script) divide() []int {
	if !s.typedViews { // A canonical statement has no marks, only text that may look like one.
		s.source.tool = toolOf(s.source.text)
	}
	if s.source.tool == "" {
		return []int{len(s.source.text)}
	}
	d := &division{script: s, sent: []byte(s.source.text)}
	switch s.source.tool {
	case Liquibase:
		d.divideChangelog()
	case Databricks:
		d.divideNotebook()
	default:
		d.divideMigration(s.source.tool)
	}
	s.source.text = string(d.sent)
	s.defines = s.source.tool != Databricks // A migration that only works on data is no sign of a wrong path.
	return append(d.ends, len(d.sent))
}

func (d *division) leaveOut(start, end int) {
	for i := start; i < end; i++ {
		d.sent[i] = ' '
	}
}

func (d *division) at(l line) place { return place{d.source, l.start} }

func (d *division) divideMigration(tool Tool) {
	marked, rollback := tool == myBatis || tool == tern, false // These two have no mark for the forward part.
	for l := range linesOf(d.source.text) {
		mark := toolMarks[tool].FindStringSubmatch(l.text)
		if mark == nil {
			if rollback {
				d.leaveOut(l.start, l.end)
				d.RunsOtherwise = d.RunsOtherwise || l.text != ""
			}
			continue
		}
		switch word := strings.ToLower(mark[1]); word {
		case "up", "ups", "down", "downs", "undo", "drop":
			if !marked {
				d.refuseSQLBefore(l, "the line that begins the migration")
			}
			marked, rollback = true, !strings.HasPrefix(word, "up")
		case "statementbegin", "statementend":
		case "no", "envsub":
			continue
		default:
			d.report(d.at(l).finding("%s has no mark %.40q; write Up, Down, StatementBegin or StatementEnd", tool, mark[1]))
		}
		d.ends = append(d.ends, l.start)
	}
}

// refuseSQLBefore is for statements that some tools refuse and others pass over. To leave them out would drop their objects.
func (d *division) refuseSQLBefore(l line, what string) {
	head := &scanner{excerpt: excerpt{text: string(d.sent[:l.start]), source: d.source}}
	for head.sees("#") {
		head.readUntil("\n")
	}
	if head.peek().kind != endOfText {
		d.report(head.here().finding("%s does not run what stands before %s; move this statement after that line, or remove it", d.source.tool, what))
	}
}

// conditional reports that only a file's tool can tell whether something is run.
func (d *division) conditional(l line, condition string) {
	d.report(d.at(l).locate(checks.MigrationCondition.Errorf(new(problem.List), nil, "A migration has a condition",
		"whether %s runs this depends on %s, which the provider does not evaluate; keep only what is to run, without the condition",
		d.source.tool, condition)))
}
