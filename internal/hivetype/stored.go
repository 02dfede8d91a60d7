package hivetype

import "regexp"

var (
	// storedFieldName matches a struct field's name as Hive's reader takes it, spaces included.
	storedFieldName = regexp.MustCompile(`([<,])[\pL\pN_.$ ]+:`)
	storedWords     = regexp.MustCompile(`^(?:(?:void|boolean|tinyint|smallint|int|bigint|decimal|float|double|string|varchar|char|` +
		`binary|date|timestamp|array|map|struct)\b|[0-9<>(),])+$`)
)

// IsMisspelled reports whether stored is a valid type that Hive cannot read back as it is spelled.
// Hive's reader is stricter than its DDL: it knows no alias, upper case, quote or stray space.
func IsMisspelled(stored string) bool {
	_, err := Parse(stored)
	return err == nil && !storedWords.MatchString(storedFieldName.ReplaceAllString(stored, "$1"))
}
