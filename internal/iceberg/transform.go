package iceberg

import (
	"fmt"
	"slices"
	"strings"
)

// Transforms as metadata names them. Those with a width are "bucket[16]" and "truncate[4]".
const (
	identity = "identity"
	void     = "void"
)

// transformNames holds the spellings that Spark and Trino take.
var transformNames = map[string]string{
	"identity": identity, "bucket": "bucket", "truncate": "truncate",
	"year": "year", "years": "year", "month": "month", "months": "month",
	"day": "day", "days": "day", "date": "day", "hour": "hour", "hours": "hour", "date_hour": "hour",
}

var (
	timestamps = []string{"timestamp", "timestamptz", "timestamp_ns", "timestamptz_ns"}
	dated      = append([]string{"date"}, timestamps...)
	truncated  = []string{"int", "long", "decimal", "string", "binary"}
	hashed     = slices.Concat(truncated, dated, []string{"time", "uuid", "fixed"})

	// transformSources lists the families of types that each transform takes.
	transformSources = map[string][]string{
		identity: slices.Concat(hashed, []string{"boolean", "float", "double"}),
		"bucket": hashed, "truncate": truncated, "year": dated, "month": dated, "day": dated, "hour": timestamps,
	}
)

func splitTransform(transform string) (name, width string) {
	name, width, _ = strings.Cut(strings.TrimSuffix(transform, "]"), "[")
	return name, width
}

// A term is an item of partition_by or, with a direction, of sort_by.
type term struct {
	transform             string
	source                path
	descending, nullsLast bool
}

func parsePartitionTerm(text string) (term, error) { return scanAll(text, (*scanner).term) }

func parseSortTerm(text string) (term, error) {
	return scanAll(text, func(s *scanner) term {
		t := s.term()
		t.descending = !s.keywords("asc") && s.keywords("desc")
		t.nullsLast = !s.keywords("nulls", "first") && (s.keywords("nulls", "last") || t.descending)
		return t
	})
}

func (s *scanner) term() term {
	start := s.path()
	if !s.accept("(") {
		return term{transform: identity, source: start}
	}
	t := term{transform: transformNames[start.key()]}
	switch t.transform {
	case "":
		s.fail("%.40q is not a transform; there are year, month, day, hour, bucket and truncate", start)
	case "bucket", "truncate":
		// Spark puts the width first, and Trino last.
		width, first := s.acceptNumber()
		if first {
			s.require(",")
		}
		t.source = s.path()
		if !first {
			s.require(",")
			width = s.number()
		}
		if width < 1 {
			s.fail("the number in %s is at least 1", t.transform)
		}
		t.transform = fmt.Sprintf("%s[%d]", t.transform, width)
	default:
		t.source = s.path()
	}
	s.require(")")
	return t
}

// expression returns the term without its direction.
func (t term) expression(q Quoting) string {
	source := strings.Join(convert(t.source, q.Name), ".")
	name, width := splitTransform(t.transform)
	switch {
	case width != "":
		return name + "(" + width + ", " + source + ")"
	case name != identity:
		return name + "(" + source + ")"
	}
	return source
}

// String leaves out what is the default.
func (t term) String() string {
	text := t.expression(declaredQuoting)
	switch {
	case t.descending && t.nullsLast:
		return text + " DESC"
	case t.descending:
		return text + " DESC NULLS FIRST"
	case t.nullsLast:
		return text + " NULLS LAST"
	}
	return text
}

// termKeys returns, for each text, one that all its spellings share.
func termKeys(texts []string) []string {
	return convert(texts, func(text string) string {
		if t, err := parseSortTerm(folded(text)); err == nil {
			return t.String()
		}
		return text
	})
}

// SameTerms reports whether two values of partition_by, or of sort_by, differ in spelling at most.
func SameTerms(a, b []string) bool {
	return slices.Equal(a, b) || slices.Equal(termKeys(a), termKeys(b))
}

// SameIdentifiers reports whether two values of identifier_columns differ in spelling and order at most.
func SameIdentifiers(a, b []string) bool {
	return slices.Equal(slices.Sorted(slices.Values(termKeys(a))), slices.Sorted(slices.Values(termKeys(b))))
}
