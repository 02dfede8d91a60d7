package gluetest

import (
	"math/big"
	"regexp"
	"slices"
	"strings"
)

// A filter says whether a partition's values match the Expression of GetPartitions.
type filter func(values []string) bool

// Any other character is a token too, which the grammar then refuses.
var filterToken = regexp.MustCompile("'(?:[^']|'')*'|\"[^\"]*\"|`[^`]*`" + `|-?\d+(?:\.\d+)?\b|\w+|[<>!]=|<>|\S`)

// comparisons tell from the order of a value and a literal whether the value matches.
var comparisons = map[string][]int{"=": {0}, "<>": {-1, 1}, "!=": {-1, 1}, "<": {-1}, "<=": {-1, 0}, ">": {1}, ">=": {0, 1}}

// A filterParser reads comparisons of a key with literals, joined by AND, OR and NOT. After an error it has no more tokens.
type filterParser struct {
	tokens []string
	keys   []Object
	err    error
}

func parseFilter(expression string, keys []Object) (filter, error) {
	p := &filterParser{tokens: filterToken.FindAllString(expression, -1), keys: keys}
	if len(p.tokens) == 0 {
		return func([]string) bool { return true }, nil
	}
	matches := p.disjunction()
	if len(p.tokens) > 0 {
		p.fail("Unsupported expression at %s", p.tokens[0])
	}
	return matches, p.err
}

func (p *filterParser) fail(format string, args ...any) {
	if p.err == nil {
		p.err = refuse(Invalid, format, args...)
	}
	p.tokens = nil
}

func (p *filterParser) next() string {
	if len(p.tokens) == 0 {
		p.fail("Unsupported expression: it ends too early")
		return ""
	}
	first := p.tokens[0]
	p.tokens = p.tokens[1:]
	return first
}

func (p *filterParser) accept(word string) bool {
	present := len(p.tokens) > 0 && strings.EqualFold(p.tokens[0], word)
	if present {
		p.next()
	}
	return present
}

func (p *filterParser) expect(word string) {
	if !p.accept(word) {
		p.fail("Unsupported expression: %s is missing", word)
	}
}

func either(a, b filter) filter { return func(values []string) bool { return a(values) || b(values) } }
func both(a, b filter) filter   { return func(values []string) bool { return a(values) && b(values) } }
func negation(f filter) filter  { return func(values []string) bool { return !f(values) } }
func noPartition([]string) bool { return false }

func (p *filterParser) disjunction() filter {
	matches := p.conjunction()
	for p.accept("OR") {
		matches = either(matches, p.conjunction())
	}
	return matches
}

func (p *filterParser) conjunction() filter {
	matches := p.term()
	for p.accept("AND") {
		matches = both(matches, p.term())
	}
	return matches
}

func (p *filterParser) term() filter {
	if p.accept("NOT") {
		return negation(p.term())
	}
	if p.accept("(") {
		defer p.expect(")")
		return p.disjunction()
	}
	key := p.key()
	if p.accept("NOT") {
		return negation(p.predicate(key))
	}
	return p.predicate(key)
}

// A filterKey is a partition key in an expression.
type filterKey struct {
	index    int
	isNumber bool
}

// value is "" in a partition that was made before the table had this key.
func (k filterKey) value(values []string) string {
	if k.index >= len(values) {
		return ""
	}
	return values[k.index]
}

func (p *filterParser) key() filterKey {
	name := strings.ToLower(strings.Trim(p.next(), "`\""))
	index := keyIndex(p.keys, name)
	if index < 0 {
		p.fail("Unknown column '%s'", name)
		return filterKey{}
	}
	kind := baseType(p.keys[index])
	isNumber := integerBits[kind] > 0 || kind == "decimal"
	if !isNumber && !slices.Contains(textTypes, kind) && kind != "date" && kind != "timestamp" {
		p.fail("Unknown type : '%s'", kind)
	}
	return filterKey{index, isNumber}
}

func (p *filterParser) predicate(key filterKey) filter {
	switch operator := strings.ToUpper(p.next()); operator {
	case "IS": // No value is null: Hive's null is the text __HIVE_DEFAULT_PARTITION__.
		defer p.expect("NULL")
		if p.accept("NOT") {
			return negation(noPartition)
		}
		return noPartition
	case "IN":
		p.expect("(")
		defer p.expect(")")
		matches := p.comparison(key, "=")
		for p.accept(",") {
			matches = either(matches, p.comparison(key, "="))
		}
		return matches
	case "BETWEEN":
		from := p.comparison(key, ">=")
		p.expect("AND")
		return both(from, p.comparison(key, "<="))
	case "LIKE":
		pattern := regexp.MustCompile("(?s)^" + strings.NewReplacer("%", ".*", "_", ".").Replace(regexp.QuoteMeta(p.literal())) + "$")
		return func(values []string) bool { return pattern.MatchString(key.value(values)) }
	default:
		return p.comparison(key, operator)
	}
}

// comparison reads the literal after an operator. A stored value that is no number matches no comparison of numbers.
func (p *filterParser) comparison(key filterKey, operator string) filter {
	orders := comparisons[operator]
	if orders == nil {
		p.fail("Unsupported expression at %s", operator)
	}
	literal := p.literal()
	if !key.isNumber {
		return func(values []string) bool {
			return slices.Contains(orders, strings.Compare(key.value(values), literal))
		}
	}
	bound, ok := new(big.Rat).SetString(literal)
	if !ok {
		p.fail("For input string: %q is not a number.", literal)
	}
	return func(values []string) bool {
		number, ok := new(big.Rat).SetString(key.value(values))
		return ok && slices.Contains(orders, number.Cmp(bound))
	}
}

func (p *filterParser) literal() string {
	written := p.next()
	if len(written) >= 2 && (written[0] == '\'' || written[0] == '"') {
		return strings.ReplaceAll(written[1:len(written)-1], "''", "'")
	}
	if _, isNumber := new(big.Rat).SetString(written); !isNumber {
		p.fail("Unsupported expression at %s", written)
	}
	return written
}
