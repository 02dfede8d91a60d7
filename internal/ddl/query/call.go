package query

import "strings"

var (
	// unitFunctions take a unit of time before their other arguments.
	unitFunctions = setOf(`dateadd date_add datediff date_diff timestampadd timestampdiff timediff`)
	// argumentWords stand between the expressions in a call or a window.
	argumentWords = []string{
		"partition by", "distribute by", "order by", "sort by", "cluster by", "nulls first", "nulls last", "rows between", "range between",
		"unbounded preceding", "unbounded following", "current row", "ignore nulls", "respect nulls",
		"distinct", "both", "leading", "trailing", "from", "where", "and",
	}
)

// functionName returns the name without its database.
func (p *parser) functionName() string {
	first := p.peek()
	path := p.path()
	if len(path) > 1 {
		p.functions = append(p.functions, strings.Join(path, "."))
		return path[len(path)-1]
	}
	if first.kind == word { // "if" and "left" are functions only without back-quotes.
		first.spelling = first.key
	}
	p.bareCalls = append(p.bareCalls, Reference{p.database + "." + path[0], first.offset})
	return path[0]
}

func (p *parser) call(r *reads) {
	name := p.functionName()
	p.peek().tight = true
	p.expect("(")
	if name == "extract" || unitFunctions[name] && units[p.peek().key] && p.countArguments() == 3 {
		p.keyword()
	}
	p.restOfArguments(r)
}

func (p *parser) countArguments() int {
	count := 1
	for ahead, depth := 0, 0; depth >= 0 && p.peekAt(ahead).kind != end; ahead++ {
		switch key := p.peekAt(ahead).key; {
		case key == "(":
			depth++
		case key == ")":
			depth--
		case key == "," && depth == 0:
			count++
		}
	}
	return count
}

func (p *parser) arguments(r *reads) []value {
	p.expect("(")
	return p.restOfArguments(r)
}

// restOfArguments takes any words between expressions, since many functions have their own.
func (p *parser) restOfArguments(r *reads) []value {
	var values []value
	for afterValue := false; !p.accept(")") && p.fault == nil; {
		wasAfterValue := afterValue
		afterValue = false
		switch {
		case p.accept(",", "*"), p.accept(argumentWords...):
			continue
		case p.sees("rows", "range") && (p.peekAt(1).kind == number || p.peekAt(1).key == "unbounded" || p.peekAt(1).key == "current"):
			p.keyword()
		case wasAfterValue && p.omit("asc"):
			continue
		case wasAfterValue && p.accept("as"):
			p.name()
		case wasAfterValue && p.accept("desc", "preceding", "following", "for", "placing", "to"):
			if units[p.peek().key] && p.peekAt(1).key == ")" { // floor(at TO day)
				p.keyword()
			}
		case wasAfterValue && p.seesAlias() && (p.peekAt(1).key == "," || p.peekAt(1).key == ")"):
			p.name()
		case wasAfterValue:
			p.expected(`"," or ")"`)
		default:
			values, afterValue = append(values, p.expression(r)), true
		}
	}
	return values
}

func (p *parser) window(r *reads) {
	if !p.accept("(") {
		p.name()
		return
	}
	if p.seesName() && !p.sees(argumentWords...) && !p.sees("rows", "range") { // the window that it refines
		p.name()
	}
	p.restOfArguments(r)
}
