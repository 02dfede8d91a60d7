package ddl

import (
	"math"
	"regexp"
	"strconv"
	"strings"
)

var (
	// directivePattern matches a comment that means something to Liquibase, and has its word and the rest of the line.
	directivePattern     = regexp.MustCompile(`(?i)^--\s*(changeset\b|property\s|preconditions\b|precondition-|ignoreLines:|include(?:All)?\s+(?:file|path):)(.*)`)
	changesetNamePattern = regexp.MustCompile(`^\s+(?:"[^"]+"|[^:]+):(?:"[^"]+"|\S+)`)
	attributePattern     = regexp.MustCompile(`(\w+):\s?("[^"]*"|\S*)`)
	rollbackBlockPattern = regexp.MustCompile(`(?i)^/\*\s*liquibase\s*rollback$`)
	// delimiterAnchors are what people put around an endDelimiter, which is a regular expression.
	delimiterAnchors = regexp.MustCompile(`^(?:\^|\\[rns][*?+]?)+|(?:\\[rns][*?+]?)*(?:\\?\$)?$`)
	escapedSymbol    = regexp.MustCompile(`\\(\W)`)
)

// A changelog is the state of reading a file in Liquibase's "formatted sql".
type changelog struct {
	*division
	begun bool
	// ignoredLines are the lines still to be left out, and inRollback marks those of a block comment.
	ignoredLines int
	inRollback   bool
	changeset
}

type changeset struct {
	ignored bool
	// delimiter ends statements besides the semicolon.
	delimiter string
	// onlyWarns marks a changeset that runs even if its preconditions fail.
	onlyWarns bool
}

func (d *division) divideChangelog() {
	c := &changelog{division: d}
	last := line{start: len(d.sent)}
	for l := range linesOf(d.source.text) {
		directive := directivePattern.FindStringSubmatch(l.text)
		switch {
		case c.ignoredLines > 0:
			if c.ignoredLines--; directive != nil && strings.EqualFold(directive[1]+directive[2], "ignoreLines:end") {
				c.ignoredLines = 0
			}
		case c.inRollback || rollbackBlockPattern.MatchString(l.text):
			c.inRollback = !strings.HasSuffix(l.text, "*/")
			last = l
		case directive != nil:
			c.follow(l, strings.ToLower(strings.TrimSpace(directive[1])), directive[2])
			continue
		case !c.ignored:
			c.endAtDelimiter(l)
			continue
		}
		d.leaveOut(l.start, l.end)
		d.RunsOtherwise = true
	}
	switch {
	case c.inRollback:
		d.report(d.at(last).finding("the comment with a changeset's rollback is never closed with */"))
	case !c.begun:
		d.refuseSQLBefore(line{start: len(d.sent)}, "its first changeset")
	}
}

func (c *changelog) follow(l line, word, rest string) {
	switch word {
	case "changeset":
		c.beginChangeset(l, rest)
	case "property":
		attributes := attributesIn(rest)
		c.refuseFilters(l, attributes)
		if _, known := c.variables.defaults[attributes["name"]]; !known { // The first value of a property holds.
			c.variables.defaults[attributes["name"]] = c.expand(attributes["value"], c.at(l))
		}
	case "preconditions":
		c.onlyWarns = strings.EqualFold(attributesIn(rest)["onfail"], "WARN")
	case "precondition-":
		if !c.onlyWarns && !c.ignored {
			c.conditional(l, "a precondition")
		}
	case "ignorelines:":
		var err error
		if c.ignoredLines, err = strconv.Atoi(rest); strings.EqualFold(rest, "start") {
			c.ignoredLines = math.MaxInt
		} else if err != nil {
			c.report(c.at(l).finding("ignoreLines takes a number of lines, or start and later end"))
		}
	default:
		c.needsEngine(c.at(l), "an include is not followed; list those files among the paths")
	}
}

func (c *changelog) beginChangeset(l line, rest string) {
	name := changesetNamePattern.FindString(rest)
	if name == "" {
		c.report(c.at(l).finding("a changeset begins with --changeset author:id"))
	}
	if !c.begun {
		c.refuseSQLBefore(l, "its first changeset")
	}
	attributes := attributesIn(rest[len(name):])
	c.begun, c.ends = true, append(c.ends, l.start)
	c.changeset = changeset{delimiter: plainDelimiter(attributes["enddelimiter"])}
	switch ignore := c.expand(attributes["ignore"], c.at(l)).sql; {
	case strings.EqualFold(ignore, "true"):
		c.ignored = true
	case strings.Contains(ignore, "${"):
		c.conditional(l, "a variable without a value")
	default:
		c.refuseFilters(l, attributes)
	}
}

func (c *changelog) refuseFilters(l line, attributes map[string]string) {
	switch dbms := attributes["dbms"]; {
	case attributes["context"]+attributes["contextfilter"] != "":
		c.conditional(l, "its context")
	case attributes["labels"] != "":
		c.conditional(l, "its labels")
	case dbms != "" && !strings.EqualFold(dbms, "all"):
		c.conditional(l, "its dbms")
	}
}

// attributesIn returns the name:value pairs of a directive, by their names in lower case.
func attributesIn(text string) map[string]string {
	attributes := map[string]string{}
	for _, pair := range attributePattern.FindAllStringSubmatch(text, -1) {
		attributes[strings.ToLower(pair[1])] = strings.Trim(pair[2], `"`)
	}
	return attributes
}

// plainDelimiter returns the text that an endDelimiter stands for. One that is a true pattern is never found, and then stands in
// the SQL as an error.
func plainDelimiter(pattern string) string {
	if plain := escapedSymbol.ReplaceAllString(pattern, "$1"); strings.Trim(plain, "$") == "" {
		return plain
	}
	return escapedSymbol.ReplaceAllString(delimiterAnchors.ReplaceAllString(pattern, ""), "$1")
}

// endAtDelimiter ends a statement at a delimiter that ends a line. One that could be SQL must be all of the line.
func (c *changelog) endAtDelimiter(l line) {
	switch delimiter := c.delimiter; {
	case strings.EqualFold(l.text, "GO") && delimiter == "", l.text == "/" && delimiter == "", delimiter != "" && strings.EqualFold(l.text, delimiter):
	case delimiter == "" || delimiter == ";" || delimiter == "/" || isWordByte(delimiter[0]) || !strings.HasSuffix(l.text, delimiter):
		return
	case strings.HasPrefix(l.text, "--"):
		return
	default:
		l.start += strings.LastIndex(c.source.text[l.start:l.end], delimiter)
	}
	c.leaveOut(l.start, l.end)
	c.ends = append(c.ends, l.start)
}
