package query

import (
	"math/big"
	"regexp"
	"strconv"
	"strings"

	"terraform-provider-metastore/internal/ddl/query/typing"
)

var (
	trinoUnits = []string{"year", "month", "day", "hour", "minute", "second"}
	// fractionPattern matches a decimal that needs no keyword before it.
	fractionPattern = regexp.MustCompile(`^-?(?:\d+\.\d*|\.\d+)$`)
)

// literal reads one, and reports whether one comes next.
func (p trinoParser) literal() (phrase, bool) {
	t, after := p.peek(), p.peekAt(1)
	kind, isKeyword := keywordLiterals[t.key]
	switch {
	case isKeyword:
		p.next()
		return atom(newLiteral(t.offset, typing.Literal{Kind: kind, Text: t.key}), strings.ToUpper(t.key)), true
	case t.kind == text:
		value := p.textValue()
		return atom(newText(t.offset, value), SpellTrinoText(value)), true
	case t.kind == number || t.key == "-" && after.kind == number:
		return numberAt(t.offset, p.take("-")+p.number()), true
	case t.key == "interval" && (after.kind == text || (after.key == "-" || after.key == "+") && p.peekAt(2).kind == text):
		return p.interval(), true
	case p.seesName() && after.kind == text, p.sees("double precision") && p.peekAt(2).kind == text:
		return p.prefixedText(), true
	}
	return phrase{}, false
}

// textValue reads a token of kind text.
func (p trinoParser) textValue() string {
	t := p.peek()
	if t.kind != text {
		p.expected("a text in quotes")
		return ""
	}
	p.next()
	opening := strings.IndexByte(t.written, '\'')
	value, isWhole := unquote(t.written[opening:])
	if isWhole && opening > 0 {
		mark := `\`
		if p.accept("uescape") {
			mark = p.textValue()
		}
		if isWhole = len(mark) == 1; isWhole {
			value, isWhole = unescape(value, mark)
		}
	}
	if !isWhole {
		p.failAt(t.offset, "this text is never closed, or has an escape that is not whole")
	}
	return value
}

// number returns one in decimal digits, and a double with one digit before its point.
func (p trinoParser) number() string {
	t := p.next()
	digits := strings.ReplaceAll(strings.ToLower(t.written), "_", "")
	base := 10
	if len(digits) > 2 && digits[0] == '0' && strings.ContainsAny(digits[1:2], "xob") {
		base = 0
	}
	// Beyond that length it is no integer of Trino's, and reading it would take long.
	if whole, ok := new(big.Int).SetString(digits[:min(len(digits), 100)], base); ok && len(digits) <= 100 {
		return whole.String()
	}
	value, err := strconv.ParseFloat(digits, 64)
	switch {
	case err != nil:
		p.failAt(t.offset, "%.50s is not a number that Trino can hold", t.written)
	case strings.Contains(digits, "e"):
		mantissa, exponent, _ := strings.Cut(strconv.FormatFloat(value, 'E', -1, 64), "E")
		power, _ := strconv.Atoi(exponent)
		return mantissa + "E" + strconv.Itoa(power)
	}
	return digits
}

func numberAt(offset int, digits string) phrase {
	f := atom(newLiteral(offset, typing.Literal{Kind: typing.Number, Text: digits}), digits)
	if strings.HasPrefix(digits, "-") {
		f.binds = signLevel
	}
	return f
}

// prefixedText reads a text after the name of its type, as in DATE '2026-01-01'.
func (p trinoParser) prefixedText() phrase {
	offset, name := p.peek().offset, p.name()
	p.accept("precision")
	value := p.textValue()
	e := newLiteral(offset, typing.Literal{Kind: typing.Prefixed, Keyword: name, Text: value})
	switch {
	case name == "decimal" && fractionPattern.MatchString(value):
		return numberAt(offset, value)
	case name == "x":
		return atom(e, "X", SpellTrinoText(strings.ToUpper(strings.Join(strings.Fields(value), ""))))
	}
	return atom(e, strings.ToUpper(SpellTrinoName(name)), " ", SpellTrinoText(value))
}

func (p trinoParser) interval() phrase {
	offset := p.next().offset
	p.accept("+")
	sign, value := p.take("-"), p.textValue()
	if !p.sees(trinoUnits...) {
		p.expected("YEAR, MONTH, DAY, HOUR, MINUTE or SECOND")
	}
	e := newLiteral(offset, typing.Literal{Kind: typing.Interval, Keyword: p.peek().key})
	return atom(e, "INTERVAL ", sign, SpellTrinoText(value), p.words(trinoUnits...), p.words("to month", "to hour", "to minute", "to second"))
}
