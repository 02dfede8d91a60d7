package ddl

import (
	"regexp"
	"slices"
	"strings"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/ddl/query"
)

// A patch takes the difference between two CREATEs of this package into one that a person has written. So that keeps
// its layout, its comments and its placeholders. What it cannot take over, such as another format, it leaves.
type patch struct {
	text   string
	trino  bool
	object *Object
	// displaced has the comments within the parts that are replaced.
	displaced string
}

// A rendering is a CREATE of this package.
type rendering struct {
	text string
	outline
}

func patched(create written, o *Object, before, after string) string {
	p := &patch{text: create.text(), trino: create.trino, object: o}
	render := func(text string) rendering { return rendering{text, outlineOf(text, o.isTrinoView(), o.Kind == View)} }
	old, now := render(before), render(after)
	for i, clause := range now.outline {
		if was := old.find(clause.name); was == nil || old.text[was.value:was.end] != now.text[clause.value:clause.end] {
			p.takeClause(old, now, i)
		}
	}
	for _, clause := range old.outline {
		if own := p.find(clause.name); own != nil && now.find(clause.name) == nil {
			p.replace(len(strings.TrimRight(p.text[:own.start], " \t")), own.end, "")
			p.text = withoutBlankLineAt(p.text, own.start)
		}
	}
	return p.displaced + p.text
}

// withoutBlankLineAt takes out the line on which a clause has stood, unless something else is on it.
func withoutBlankLineAt(text string, offset int) string {
	start := strings.LastIndexByte(text[:min(offset, len(text))], '\n')
	if start < 0 {
		return text
	}
	line, _, _ := strings.Cut(text[start+1:], "\n")
	// The semicolon that follows the statement must not come to stand in a comment.
	if strings.TrimSpace(line) != "" || start+1+len(line) == len(text) && strings.Contains(text[strings.LastIndexByte(text[:start], '\n')+1:], "--") {
		return text
	}
	return text[:start] + text[start+1+len(line):]
}

func (p *patch) find(name string) *outlinedClause {
	return outlineOf(p.text, p.trino, p.object.Kind == View).find(name)
}

func (p *patch) replace(start, end int, text string) {
	isBeforeQuery := p.object.Kind == View && end < len(p.text)
	p.displaced += commentsIn(p.text[start:end], p.trino, isBeforeQuery)
	p.text = p.text[:start] + text + p.text[end:]
}

// takeClause gives the statement the clause at an index of the new rendering.
func (p *patch) takeClause(old, now rendering, i int) {
	clause := now.outline[i]
	switch own, was := p.find(clause.name), old.find(clause.name); {
	case own == nil:
		p.addClause(now, i)
	case clause.items != nil && (was != nil || clause.name != columnsClause):
		p.takeItems(old, now, clause.name)
	case clause.name == queryClause:
		p.replace(own.value, own.end, now.text[clause.value:clause.end])
	default:
		p.replace(own.value, own.end, p.respelt(now.text[clause.value:clause.end]))
	}
}

// addClause keeps to the order of the rendering, which Hive insists on.
func (p *patch) addClause(now rendering, i int) {
	clause, separator := now.outline[i], " "
	if strings.Contains(p.text, "\n") {
		separator = "\n"
	}
	text := p.respelt(now.text[clause.start:clause.end])
	if i > 0 && strings.TrimSpace(now.text[now.outline[i-1].end:clause.start]) == "" {
		if previous := p.find(now.outline[i-1].name); previous != nil {
			p.replace(previous.end, previous.end, separator+text)
			return
		}
	}
	for _, later := range now.outline[i+1:] {
		if next := p.find(later.name); next != nil {
			p.replace(next.start, next.start, text+separator)
			return
		}
	}
	p.text += separator + text
}

func (p *patch) takeItems(old, now rendering, list string) {
	before, after := old.find(list), now.find(list)
	if before == nil {
		before = &outlinedClause{}
	}
	for i, item := range after.items {
		text := now.text[item.start:item.end]
		if at := before.indexOf(item.name); at >= 0 && old.text[before.items[at].start:before.items[at].end] == text {
			continue
		}
		own := p.find(list)
		if text = p.respelt(text); list == columnsClause {
			text = p.asColumn(text, own)
		}
		if at := own.indexOf(item.name); at >= 0 {
			p.replace(own.items[at].start, own.items[at].end, text)
			continue
		}
		previous := -1
		for _, earlier := range slices.Backward(after.items[:i]) {
			if previous = own.indexOf(earlier.name); previous >= 0 {
				break
			}
		}
		p.addItem(own, previous, text)
	}
	for _, item := range before.items {
		if after.indexOf(item.name) >= 0 {
			continue
		}
		if own := p.find(list); own.indexOf(item.name) >= 0 {
			p.removeItem(own, own.indexOf(item.name))
		}
	}
}

// itemsRestPattern matches what may follow an item that is the last on its line.
var itemsRestPattern = regexp.MustCompile(`^[ \t]*,?[ \t]*(?:--[^\n]*|/\*[^\n]*\*/[ \t]*)?\n`)

// addItem puts an item after the one at an index, or first if that is -1. It gets a line of its own if its neighbour has one.
func (p *patch) addItem(list *outlinedClause, previous int, text string) {
	if len(list.items) == 0 {
		p.replace(list.value+len("("), list.value+len("("), text)
		return
	}
	neighbour := list.items[max(previous, 0)]
	lead := p.text[strings.LastIndexByte(p.text[:neighbour.start], '\n')+1 : neighbour.start]
	rest := itemsRestPattern.FindString(p.text[neighbour.end:])
	lineEnd := neighbour.end + len(rest)
	switch isIndent := strings.TrimSpace(lead) == ""; {
	case previous < 0 && isIndent:
		p.replace(neighbour.start, neighbour.start, text+",\n"+lead)
	case previous < 0:
		p.replace(neighbour.start, neighbour.start, text+", ")
	case rest != "" && strings.TrimSpace(lead) == ",": // Commas begin the lines.
		p.replace(lineEnd, lineEnd, lead+text+"\n")
	case rest != "" && isIndent && neighbour.comma != 0 && neighbour.comma < lineEnd:
		p.replace(lineEnd, lineEnd, lead+text+",\n")
	case rest != "" && isIndent:
		p.replace(lineEnd, lineEnd, lead+text+"\n")
		p.replace(neighbour.end, neighbour.end, ",")
	default:
		p.replace(neighbour.end, neighbour.end, ", "+text)
	}
}

// removeItem also takes one of the commas beside it: that on its own line, if there is one.
func (p *patch) removeItem(list *outlinedClause, at int) {
	item, commaBefore := list.items[at], 0
	if at > 0 {
		commaBefore = list.items[at-1].comma
	}
	isOnLine := func(from, to int) bool { return strings.Trim(p.text[from:to], ", \t") == "" }
	remove := func(start, end int) {
		start, end = withBlanksAround(p.text, start, end)
		p.replace(start, end, "")
	}
	switch {
	case item.comma != 0 && isOnLine(item.end, item.comma):
		remove(item.start, item.comma+len(","))
	case commaBefore != 0 && isOnLine(commaBefore, item.start):
		remove(commaBefore, item.end)
	case item.comma != 0:
		p.replace(item.comma, item.comma+len(","), " ")
		remove(item.start, item.end)
	default:
		remove(item.start, item.end)
		if commaBefore != 0 {
			p.replace(commaBefore, commaBefore+len(","), "")
		}
	}
}

var trinosEscapes = strings.NewReplacer(`\\`, `\`, `\'`, `''`, `\073`, ";")

// respelt returns a part of a table's rendering with the strings of Trino's grammar, if the statement is in that.
func (p *patch) respelt(text string) string {
	if p.trino && !p.object.isTrinoView() {
		return trinosEscapes.Replace(text)
	}
	return text
}

var (
	// renderedColumnPattern matches a column's name, its type, and the rest.
	renderedColumnPattern = regexp.MustCompile("(?s)^(`(?:[^`]|``)*`) (.*?)((?: NOT NULL)?(?: COMMENT '.*)?)$")
	sparksTimestamps      = regexp.MustCompile(`\btimestamp(?:_ntz)?\b`)
)

// asColumn spells a table's column as the statement does its others.
func (p *patch) asColumn(text string, list *outlinedClause) string {
	parts := renderedColumnPattern.FindStringSubmatch(text)
	if parts == nil || p.object.Kind == View {
		return text
	}
	name, columnType := parts[1], parts[2]
	if p.object.Kind == Iceberg && (p.object.zoneless || p.trino) {
		columnType = sparksTimestamps.ReplaceAllStringFunc(columnType, func(sparks string) string {
			switch {
			case p.trino && sparks == "timestamp":
				return "timestamp(6) with time zone"
			case p.trino:
				return "timestamp(6)"
			case sparks == "timestamp":
				return "timestamp with local time zone"
			}
			return "timestamp"
		})
	}
	switch bare := unquoteName(name); {
	case p.trino:
		if trinos, err := catalog.TrinoType(columnType); err == nil {
			columnType = trinos
		}
		name = query.SpellTrinoName(bare)
	case len(list.items) > 0 && p.text[list.items[0].start] != '`' && bareNamePattern.MatchString(bare) && bare[0] != '_' && !query.IsReserved(bare):
		name = bare
	}
	return name + " " + columnType + parts[3]
}
