package projection

import (
	"regexp"
	"strconv"
	"strings"
	"time"

	"terraform-provider-metastore/internal/engines"
	"terraform-provider-metastore/internal/hivetype"
)

const (
	day   = 24 * time.Hour
	month = 30 * day
	year  = 365 * day
)

// units has the length of each unit of an interval, roughly. Trino knows those from a second to a day.
// Athena's guide spells the shortest in full, and calls the units those of Java, which has MILLIS.
var units = map[string]time.Duration{
	"YEARS": year, "MONTHS": month, "WEEKS": 7 * day, "DAYS": day, "HOURS": time.Hour, "MINUTES": time.Minute, "SECONDS": time.Second,
	"MILLISECONDS": time.Millisecond, "MILLIS": time.Millisecond,
}

var relativeDate = regexp.MustCompile(`^\s*NOW\s*(?:([+-])\s*([0-9]+)\s*(YEAR|MONTH|WEEK|DAY|HOUR|MINUTE|SECOND)S?\s*)?$`)

type dates struct {
	format      dateFormat
	first, last time.Time
}

func (s dates) pattern() string { return s.format.pattern() }

// spell does not go by the interval, since a range that starts relative to the present has other steps at each query.
func (s dates) spell(value string) (string, bool) {
	if s.format.opaque {
		return value, true
	}
	moment, fits := s.format.parse(value)
	return value, fits && moment.Add(s.format.precision()).After(s.first) && !moment.After(s.last)
}

func (k keyReview) readDates() series {
	k.needsKeyType(engines.Trino, hivetype.Date, hivetype.Timestamp)
	first, last, isPair := k.bounds(`"2020-01-01,NOW"`)
	format, hasFormat := k.readFormat()
	if !hasFormat {
		return nil
	}
	k.checkInterval(format)
	if !isPair {
		return nil
	}
	now := time.Now()
	from, hasStart := k.readBound(first, format, now)
	to, hasEnd := k.readBound(last, format, now)
	switch parameter := k.parameter("range"); {
	case !hasStart || !hasEnd:
		return nil
	case from.IsZero() || to.IsZero():
	case from.After(to):
		k.refuse(both, parameter, "the range ends before it starts, so no partition is read. Write the earlier date first")
		return nil
	case from.Equal(to):
		k.refuse(engines.Trino, parameter, "every query fails unless the range ends after it starts. Give it a later end")
	}
	return dates{format, from, to}
}

func (k keyReview) readFormat() (dateFormat, bool) {
	text, given := k.required("format", `"yyyy-MM-dd"`)
	if !given {
		return dateFormat{}, false
	}
	parameter := k.parameter("format")
	format, err := parseDateFormat(text)
	if err != nil {
		k.refuse(both, parameter, "every query fails, since %.100q is not a pattern of Java's DateTimeFormatter: %v", text, err)
		return format, false
	}
	if mistake := format.mistake(); mistake != "" {
		k.refuse(both, parameter, "%s", mistake)
		return format, false
	}
	if !format.opaque && !format.has('D') && (!format.has('d') || !format.has('M', 'L')) {
		k.refuse(engines.Trino, parameter, "every query fails unless the format shows a whole date. Project the key as an integer or an enum")
	}
	if !format.opaque && !k.holds(format.example()) {
		k.refuse(engines.Athena, parameter, "a value such as %q cannot be read as %q, which is of type %s. Make the key a string",
			format.example(), k.name, k.keyType)
	}
	return format, true
}

// readBound returns the zero time for a date in a format that it cannot read.
func (k keyReview) readBound(text string, format dateFormat, now time.Time) (time.Time, bool) {
	parameter := k.parameter("range")
	if parts := relativeDate.FindStringSubmatch(text); parts != nil {
		unit := units[parts[3]+"S"]
		if unit > day {
			k.refuse(engines.Trino, parameter, "every query fails on %.50q, since the longest unit is a day. Count in DAYS", strings.TrimSpace(text))
		}
		count, err := strconv.ParseInt("0"+parts[2], 10, 32)
		if err != nil {
			k.refuse(both, parameter, "the number in %.50q is too large. Write a smaller one", text)
		}
		if parts[1] == "-" {
			count = -count
		}
		return time.Unix(now.Unix()+count*int64(unit/time.Second), 0), err == nil
	}
	if format.opaque {
		return time.Time{}, true
	}
	moment, fits := format.parse(strings.TrimSpace(text))
	if !fits {
		k.refuse(both, parameter, "every query fails, since %.50q is not a date in the key's format. "+
			"Write it as %q, or in capitals as NOW or NOW-30DAYS",
			text, format.example())
	} else if _, fitsAsWritten := format.parse(text); !fitsAsWritten {
		k.refuse(engines.Athena, parameter, "white space is part of a date, so %.50q is not in the key's format. Remove it", text)
	}
	return moment, fits
}

func (k keyReview) checkInterval(format dateFormat) {
	k.count("interval")
	parameter, precision := k.parameter("interval.unit"), format.precision()
	// Athena has defaults for days and months, and Trino only for days.
	if precision != day && precision != month && !format.opaque && !k.has("interval") {
		k.refuse(engines.Athena, k.parameter("interval"), "only a format that ends at the day or the month has a default interval. "+
			`Set this parameter, for example to "1"`)
	}
	if !k.has("interval.unit") {
		switch {
		case format.opaque || precision == month || precision == day && format.has('d'):
		case precision == day:
			k.refuse(engines.Trino, parameter, `only a format that ends at the day of the month has a default unit. Set this parameter to "DAYS"`)
		default:
			k.required("interval.unit", `"HOURS"`)
		}
		return
	}
	name := strings.ToUpper(k.word("interval.unit"))
	unit, known := units[name]
	switch {
	case !known:
		k.refuse(both, parameter, "%.50q is not a unit, so every query fails. Write YEARS, MONTHS, WEEKS, DAYS, HOURS, MINUTES or SECONDS", name)
		return
	case unit > day || unit < time.Second:
		k.refuse(engines.Trino, parameter, "every query fails on the unit %s. The units there are DAYS, HOURS, MINUTES and SECONDS", name)
	}
	switch interval, _ := strconv.ParseInt(strings.TrimSpace(k.Parameters[k.parameter("interval")]), 10, 32); {
	case format.opaque:
	case float64(unit)*float64(max(interval, 1)) < float64(precision):
		k.refuse(engines.Athena, parameter, "a step in %s is shorter than the format can show, which does not work. Use the format's last unit", name)
	case precision < day && unit >= day:
		k.doubt(parameter, "steps in %s project only one time of each day, though the format shows the time. Use the format's last unit", name)
	}
}
