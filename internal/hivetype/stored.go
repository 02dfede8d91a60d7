package hivetype

import "regexp"

var (
	// fieldName matches a stored struct field's name, in which Hive takes spaces for part of the name.
	fieldName = regexp.MustCompile(`([<,])[\pL\pN_.$ ]+:`)
	// storedWords matches what is left when Hive's reader knows every word and meets no space.
	storedWords = regexp.MustCompile(`^(?:(?:void|boolean|tinyint|smallint|int|bigint|float|double|string|binary|date|timestamp|` +
		`interval_day_time|interval_year_month|decimal|array|map|struct|uniontype)\b|(?:var)?char\(|[0-9<>(),])+$`)
)

// HiveReads reports whether the words of a stored type are ones that Hive's own reader takes.
// That reader is stricter than Hive's DDL: it knows no alias, upper case, quote or stray space.
func HiveReads(stored string) bool {
	if _, err := Parse(stored); err != nil && !hiveOnly.MatchString(stored) {
		return false
	}
	return storedWords.MatchString(fieldName.ReplaceAllString(stored, "$1"))
}

var hiveOnly = regexp.MustCompile(`uniontype<|interval_|struct<>`)
