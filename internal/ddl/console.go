package ddl

import (
	"regexp"
	"strings"
)

var (
	lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

	// framePattern matches the box that Beeline and Spark draw around SHOW CREATE TABLE's answer.
	framePattern = regexp.MustCompile(`(?ms)^\+[-+]+[ \t]*\n\| *createtab_stmt *\|[ \t]*\n\+[-+]+[ \t]*$(.*?)^\+-[-+]+[ \t]*$`)
	edgePattern  = regexp.MustCompile(`(?m)^\|| *\|[ \t]*$`)

	// chatterPattern matches what a console prints between statements: a prompt, or a whole line.
	chatterPattern = regexp.MustCompile(`^(?:(?:hive|spark-sql)(?: \(\w+\))?>|\d+: jdbc:hive2:\S*>|` +
		`(?:OK|createtab_stmt|Time taken: .*|(?:\d+|No) rows? (?:selected|affected).*|INFO +: .*)[ \t]*(?:\n|$))`)
)

// unframe takes statements out of their boxes, and leaves them at their lines and columns.
func unframe(text string) string {
	return framePattern.ReplaceAllStringFunc(text, func(frame string) string {
		const headerLines = 3
		body := framePattern.FindStringSubmatch(frame)[1]
		return strings.Repeat("\n", headerLines-1) + edgePattern.ReplaceAllString(body, " ")
	})
}

func (s *scanner) skipChatter() {
	for s.err == nil {
		s.skipSpace()
		chatter := chatterPattern.FindString(s.text[s.pos:])
		if chatter == "" {
			return
		}
		s.pos += len(chatter)
	}
}
