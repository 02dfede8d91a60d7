package projection

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

// A dateFormat is a pattern of Java's DateTimeFormatter.
type dateFormat struct {
	parts []datePart
	// opaque is set if a part is valid in Java and not modelled here, such as a zone or the name of a month.
	opaque bool
}

// A datePart is a run of one letter, or else fixed text.
type datePart struct {
	letter byte
	count  int
	text   string
}

// A dateField is a number that a format can show.
type dateField struct {
	unit        time.Duration
	least, most int
	// widest is the longest run of its letter that stands for a number.
	widest  int
	example int
}

var dateFields = map[byte]dateField{
	'y': {year, 0, 9999, 4, 2024}, 'u': {year, 0, 9999, 4, 2024}, 'M': {month, 1, 12, 2, 11}, 'L': {month, 1, 12, 2, 11},
	'd': {day, 1, 31, 2, 23}, 'D': {day, 1, 366, 3, 328}, 'H': {time.Hour, 0, 24, 2, 14}, 'm': {time.Minute, 0, 59, 2, 30},
	's': {time.Second, 0, 59, 2, 45}, 'S': {time.Millisecond, 0, 999, 3, 500},
}

const patternLetters = "GuyDMLdgQqYwWEecFaBhKkHmsSAnNVvzOXxZp"

func parseDateFormat(text string) (f dateFormat, _ error) {
	for rest := text; rest != ""; {
		first, length := rest[0], 1
		switch {
		case strings.HasPrefix(rest, "''"):
			f.parts, length = append(f.parts, datePart{text: "'"}), 2
		case first == '\'':
			quoted := quotedText.FindString(rest)
			if quoted == "" {
				return f, errors.New("a quote is never closed. Close it")
			}
			f.parts, length = append(f.parts, datePart{text: strings.ReplaceAll(quoted[1:len(quoted)-1], "''", "'")}), len(quoted)
		case strings.IndexByte(patternLetters, first) >= 0:
			length = len(rest) - len(strings.TrimLeft(rest, rest[:1]))
			if length > dateFields[first].widest && strings.IndexByte("dDHms", first) >= 0 {
				return f, fmt.Errorf("%c stands at most %d times in a row. Shorten the run", first, dateFields[first].widest)
			}
			f.parts, f.opaque = append(f.parts, datePart{letter: first, count: length}), f.opaque || length > dateFields[first].widest
		case 'a' <= first && first <= 'z' || 'A' <= first && first <= 'Z' || strings.IndexByte("{}#", first) >= 0:
			return f, fmt.Errorf("%c is reserved. Put fixed text in single quotes", first)
		default:
			f.parts, f.opaque = append(f.parts, datePart{text: rest[:1]}), f.opaque || first == '[' || first == ']'
		}
		rest = rest[length:]
	}
	return f, nil
}

var quotedText = regexp.MustCompile(`^'(?:[^']|'')*'`)

// has reports whether the format has one of these letters.
func (f dateFormat) has(letters ...byte) bool {
	return slices.ContainsFunc(f.parts, func(p datePart) bool { return slices.Contains(letters, p.letter) })
}

// mistake explains a format that Java accepts, but that does not mean what it seems to.
func (f dateFormat) mistake() string {
	switch {
	case f.has('Y') && !f.has('w'):
		return "Y is the year of the week, which differs around New Year. Write yyyy"
	case f.has('D') && f.has('M', 'L'):
		return "D is the day of the year. Write dd for the day of the month"
	case f.has('m') && !f.has('H', 'h', 'k', 'K'):
		return "m is the minute. Write MM for the month"
	case f.has('h', 'K') && !f.has('a', 'B'):
		return "h and K count only to twelve. Write HH for the hour of the day"
	case !f.has('y', 'u', 'Y'):
		return "a format without a year describes no date. Add yyyy, or project the key as an integer"
	}
	return ""
}

// precision returns the shortest unit that the format shows.
func (f dateFormat) precision() time.Duration {
	shortest := year
	for _, p := range f.parts {
		if field, isNumber := dateFields[p.letter]; isNumber {
			shortest = min(shortest, field.unit)
		}
	}
	return shortest
}

// pattern is a regular expression with a group for each number. It is empty for an opaque format.
func (f dateFormat) pattern() string {
	if f.opaque {
		return ""
	}
	var pattern strings.Builder
	for _, p := range f.parts {
		switch widest := dateFields[p.letter].widest; {
		case p.letter == 0:
			pattern.WriteString(regexp.QuoteMeta(p.text))
		case p.isShortYear() || p.letter == 'S':
			fmt.Fprintf(&pattern, `(\d{%d})`, p.count)
		default:
			fmt.Fprintf(&pattern, `(\d{%d,%d})`, p.count, widest)
		}
	}
	return pattern.String()
}

func (p datePart) isShortYear() bool { return dateFields[p.letter].unit == year && p.count == 2 }

// example returns a date in a format that is not opaque.
func (f dateFormat) example() string {
	var text strings.Builder
	for _, p := range f.parts {
		switch digits := strconv.Itoa(dateFields[p.letter].example); {
		case p.letter == 0:
			text.WriteString(p.text)
		case p.isShortYear():
			text.WriteString(digits[2:])
		case p.letter == 'S':
			text.WriteString(digits[:p.count])
		default:
			text.WriteString(digits)
		}
	}
	return text.String()
}

// parse reads a date in a format that is not opaque, to the second.
func (f dateFormat) parse(text string) (time.Time, bool) {
	form, err := regexp.Compile("^" + f.pattern() + "$")
	if err != nil { // The format is not valid UTF-8.
		return time.Time{}, false
	}
	numbers := form.FindStringSubmatch(text)
	if numbers == nil {
		return time.Time{}, false
	}
	value := map[time.Duration]int{month: 1, day: 1}
	for _, p := range f.parts {
		field, isNumber := dateFields[p.letter]
		if !isNumber {
			continue
		}
		numbers = numbers[1:]
		number, _ := strconv.Atoi(numbers[0])
		if number < field.least || number > field.most {
			return time.Time{}, false
		}
		if p.isShortYear() {
			number += 2000
		}
		value[field.unit] = number
	}
	return time.Date(value[year], time.Month(value[month]), value[day], value[time.Hour], value[time.Minute], value[time.Second], 0, time.UTC), true
}
