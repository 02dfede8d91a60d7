package projection

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"terraform-provider-metastore/internal/engines"
	"terraform-provider-metastore/internal/hivetype"
)

// allProperties are those of a key. Each follows "projection." and the key's name.
var allProperties = []string{"type", "values", "range", "interval", "interval.unit", "digits", "format"}

// propertiesOf has those that each type of projection uses.
var propertiesOf = map[string][]string{
	"enum":     {"type", "values"},
	"integer":  {"type", "range", "interval", "digits"},
	"date":     {"type", "range", "format", "interval", "interval.unit"},
	"injected": {"type"},
}

// A keyReview reads the projection of one partition key.
type keyReview struct {
	*review
	name    string
	keyType hivetype.Type
}

func (k keyReview) parameter(property string) string { return prefix + k.name + "." + property }

func (k keyReview) has(property string) bool {
	_, given := k.Parameters[k.parameter(property)]
	return given
}

// required returns a property, or reports that it is missing.
func (k keyReview) required(property, example string) (string, bool) {
	value, given := k.Parameters[k.parameter(property)]
	if !given {
		k.refuse(both, k.parameter(property), "every query fails without this parameter. Set it, for example to %s", example)
	}
	return value, given
}

// word returns a property without the white space around it, which only Athena allows.
func (k keyReview) word(property string) string {
	value := k.Parameters[k.parameter(property)]
	if value != strings.TrimSpace(value) {
		k.refuse(engines.Trino, k.parameter(property), "every query fails on the white space around %.50q. Remove it", value)
	}
	return strings.TrimSpace(value)
}

// count returns a property that is a positive number, or 1 if it is left out.
func (k keyReview) count(property string) (int, bool) {
	if !k.has(property) {
		return 1, true
	}
	text := k.word(property)
	count, err := strconv.ParseInt(text, 10, 32)
	if err != nil || count < 1 {
		k.refuse(both, k.parameter(property), "the value must be a whole number from 1 up, unlike %.50q. Write such a number", text)
		return 0, false
	}
	return int(count), true
}

// bounds returns the two ends of the range as they are written.
func (k keyReview) bounds(example string) (first, last string, ok bool) {
	text, given := k.required("range", example)
	first, last, ok = strings.Cut(text, ",")
	if ok = ok && !strings.Contains(last, ","); given && !ok {
		k.refuse(both, k.parameter("range"), "a range is its first and last value with one comma between, unlike %.100q. Write it as %s", text, example)
	}
	return first, last, ok
}

func (k keyReview) isString() bool {
	return k.keyType.Kind == hivetype.String || k.keyType.Kind == hivetype.Varchar
}

// needsKeyType refuses the key's type in the engines that project only a string, or one of these kinds.
func (k keyReview) needsKeyType(concerned engines.Set, kinds ...hivetype.Kind) {
	if k.keyType.Kind != "" && !k.isString() && !slices.Contains(kinds, k.keyType.Kind) {
		k.refuse(concerned, k.parameter("type"), "a key of type %s cannot have this type of projection. Make %q a string", k.keyType, k.name)
	}
}

// read returns nil if the projection cannot be read.
func (k keyReview) read() series {
	const types = `"enum", "integer", "date" or "injected"`
	if _, given := k.required("type", types); !given {
		return nil
	}
	kind := strings.ToLower(k.word("type"))
	if propertiesOf[kind] == nil {
		k.refuse(both, k.parameter("type"), "%.50q is not a type of projection, so every query fails. Write %s", kind, types)
		return nil
	}
	for _, property := range allProperties {
		if k.has(property) && !slices.Contains(propertiesOf[kind], property) {
			k.doubt(k.parameter(property), "a projection of type %s does not use this parameter. Remove it", kind)
		}
	}
	switch kind {
	case "enum":
		return k.readEnum()
	case "integer":
		return k.readIntegers()
	case "date":
		return k.readDates()
	}
	k.needsKeyType(engines.Athena)
	return injected{}
}

// injected takes its values from a query's filter.
type injected struct{}

func (injected) spell(value string) (string, bool) { return value, true }
func (injected) pattern() string                   { return ".+" }

type enum []string

func (e enum) spell(value string) (string, bool) { return value, slices.Contains(e, value) }

func (e enum) pattern() string {
	quoted := make([]string, len(e))
	for i, value := range e {
		quoted[i] = regexp.QuoteMeta(value)
	}
	return "(" + strings.Join(quoted, "|") + ")"
}

func (k keyReview) readEnum() series {
	k.needsKeyType(engines.Trino)
	text, given := k.required("values", `"eu,us"`)
	if !given {
		return nil
	}
	parameter, values := k.parameter("values"), enum{}
	for written := range strings.SplitSeq(text, ",") {
		value := strings.TrimSpace(written)
		if value == "" {
			continue
		}
		if value != written {
			k.refuse(engines.Athena, parameter, "white space is part of a value, so %.50q does not find the rows of %.50q. Remove it", written, value)
		}
		if !k.holds(value) {
			k.refuse(engines.Athena, parameter, "%.50q is not a value of %q, which is of type %s. Correct the value or the type", value, k.name, k.keyType)
		}
		values = append(values, value)
	}
	if len(values) == 0 {
		k.refuse(both, parameter, "an empty list projects no partition. List the values, with commas between")
		return nil
	}
	return values
}

var (
	integerBits = map[hivetype.Kind]int{hivetype.TinyInt: 8, hivetype.SmallInt: 16, hivetype.Int: 32, hivetype.BigInt: 64}
	isoForms    = map[hivetype.Kind]*regexp.Regexp{
		hivetype.Date:      regexp.MustCompile(`^\d{4}-\d\d?-\d\d?$`),
		hivetype.Timestamp: regexp.MustCompile(`^\d{4}-\d\d?-\d\d? \d\d?:\d\d:\d\d(\.\d+)?$`),
	}
)

// holds reports whether an engine can read a projected text as a value of the key.
func (k keyReview) holds(value string) bool {
	if bits, isInteger := integerBits[k.keyType.Kind]; isInteger {
		_, err := strconv.ParseInt(value, 10, bits)
		return err == nil
	}
	form := isoForms[k.keyType.Kind]
	return form == nil || form.MatchString(value)
}

type integers struct {
	first, last      int64
	interval, digits int
	// isText says that the key is a string, so that 7 and 07 are two values.
	isText bool
}

func (s integers) spell(value string) (string, bool) {
	number, err := strconv.ParseInt(value, 10, 64)
	spelt := fmt.Sprintf("%0*d", s.digits, number)
	inRange := err == nil && s.first <= number && number <= s.last && uint64(number-s.first)%uint64(s.interval) == 0
	return spelt, inRange && (!s.isText || spelt == value)
}

func (s integers) pattern() string {
	return fmt.Sprintf(`(-\d+|([1-9]\d*)?\d{%d})`, s.digits)
}

func (k keyReview) readIntegers() series {
	k.needsKeyType(engines.Trino, hivetype.Int, hivetype.BigInt)
	k.needsKeyType(engines.Athena, hivetype.TinyInt, hivetype.SmallInt, hivetype.Int, hivetype.BigInt)
	first, last, isPair := k.bounds(`"0,23"`)
	interval, hasInterval := k.count("interval")
	digits, hasDigits := k.count("digits")
	if !isPair {
		return nil
	}
	parameter, s := k.parameter("range"), integers{interval: interval, digits: digits, isText: k.isString()}
	for i, bound := range []*int64{&s.first, &s.last} {
		text := strings.TrimSpace([]string{first, last}[i])
		var err error
		switch *bound, err = strconv.ParseInt(text, 10, 64); {
		case err != nil:
			k.refuse(both, parameter, `%.50q is not a whole number of 64 bits, so every query fails. Write the range as "0,23"`, text)
			return nil
		case k.keyType.Kind.IsInteger() && !k.holds(text):
			k.refuse(both, parameter, "%s does not fit %q, which is of type %s. Narrow the range, or widen the type", text, k.name, k.keyType)
		case *bound < math.MinInt32 || *bound >= math.MaxInt32:
			k.refuse(engines.Trino, parameter, "a range ends below 2147483647 and starts above its negative, unlike with %s. Narrow it", text)
		case len(text) > 1 && text[0] == '0' && !k.has("digits"):
			k.doubt(parameter, "the zeros that %s begins with are not projected. If the directories have them, set %s to %d",
				text, k.parameter("digits"), len(text))
		}
	}
	if s.first > s.last {
		k.refuse(both, parameter, "a range that ends before it starts projects no partition. Write the smaller number first")
	}
	if s.first > s.last || !hasInterval || !hasDigits {
		return nil
	}
	return s
}
