package trino

import (
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"

	"terraform-provider-metastore/internal/ddl/query/typing"
	"terraform-provider-metastore/internal/hivetype"
)

// Literal implements [typing.Rules]. The Text of one is its value, without quotes or escapes.
func (r Rules) Literal(l typing.Literal) (Type, error) {
	switch l.Kind {
	case typing.Null:
		return nullType, nil
	case typing.Boolean:
		return boolean, nil
	case typing.Number:
		return r.number(l.Text)
	case typing.Text:
		return Type{Kind: hivetype.Varchar, Length: len([]rune(l.Text))}, nil
	case typing.Interval:
		if strings.HasPrefix(l.Keyword, "year") || strings.HasPrefix(l.Keyword, "month") {
			return Type{Kind: monthInterval}, nil
		}
		return Type{Kind: dayInterval}, nil
	default:
		return r.prefixed(l.Keyword, l.Text)
	}
}

// number types one in decimal digits.
func (r Rules) number(text string) (Type, error) {
	switch value, err := strconv.ParseInt(text, 10, 64); {
	case strings.Contains(text, "E"):
		return Type{Kind: hivetype.Double}, nil
	case strings.Contains(text, "."):
		return r.decimal(text)
	case err != nil:
		return Type{}, r.refuse("%.50s is beyond a bigint; write it as DECIMAL '...'", text)
	case value < math.MinInt32 || value > math.MaxInt32:
		return bigint, nil
	}
	return integer, nil
}

var (
	decimalPattern = regexp.MustCompile(`^[+-]?0*(\d*)(?:\.(\d*))?$`)
	datePattern    = regexp.MustCompile(`^\s*[+-]?\d+-\d\d?-\d\d?\s*$`)
	// These two find the digits of a second's fraction, and the zone.
	timePattern  = regexp.MustCompile(`^\d\d?:\d\d?(?::\d\d?(?:\.(\d{1,12}))?)?\s*([+-]\d\d:\d\d)?$`)
	stampPattern = regexp.MustCompile(`^[+-]?\d{4,}-\d\d?-\d\d?(?: \d\d?:\d\d?(?::\d\d?(?:\.(\d{1,12}))?)?)?\s*((?:[+-]\d|[A-Za-z]{2}|Z).*)?$`)
)

func (r Rules) decimal(text string) (Type, error) {
	digits := decimalPattern.FindStringSubmatch(text)
	if digits == nil || len(digits[1]+digits[2]) > mostDigits {
		return Type{}, r.refuse("%.50s is not a decimal of at most %d digits", text, mostDigits)
	}
	return typing.DecimalOf(max(1, len(digits[1]+digits[2])), len(digits[2])), nil
}

// prefixed types a text that follows the name of a type.
func (r Rules) prefixed(name, text string) (Type, error) {
	switch name {
	case "x":
		return Type{Kind: hivetype.Binary}, nil
	case "char":
		return Type{Kind: hivetype.Char, Length: len([]rune(text))}, nil
	case "decimal":
		return r.decimal(text)
	case "time":
		return moment(timeOfDay, timePattern, text)
	case "timestamp":
		return moment(hivetype.Timestamp, stampPattern, text)
	case "date":
		if !datePattern.MatchString(text) {
			return Type{Kind: hivetype.Date}, r.refuse("%.50q is not a date; write it as 2026-01-31", text)
		}
	}
	return r.CastType(name)
}

// moment types a time or a timestamp, whose text has its precision and says whether it has a zone.
func moment(kind hivetype.Kind, form *regexp.Regexp, text string) (Type, error) {
	parts := form.FindStringSubmatch(text)
	if parts == nil {
		return Type{}, fmt.Errorf("%.50q is not in the usual form of a %s", text, kind)
	}
	if parts[2] != "" {
		kind += withZone
	}
	return Type{Kind: kind, Precision: len(parts[1])}, nil
}
