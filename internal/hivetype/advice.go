package hivetype

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/agext/levenshtein"
)

// foreignWords maps the types of other databases to the nearest one here.
var foreignWords = map[string]string{
	"bool": "boolean", "bit": "boolean",
	"int2": "smallint", "int16": "smallint", "int4": "int", "int32": "int", "mediumint": "int", "serial": "int",
	"int8": "bigint", "int64": "bigint", "bigserial": "bigint",
	"float4": "float", "float32": "float", "float8": "double", "float64": "double",
	"number": "decimal(precision,scale)", "money": "decimal(precision,scale)",
	"text": "string", "str": "string", "json": "string", "jsonb": "string", "uuid": "string", "clob": "string",
	"character": "char(length) or varchar(length)", "varchar2": "varchar(length)", "nvarchar": "varchar(length)",
	"varbinary": "binary", "blob": "binary", "bytea": "binary", "bytes": "binary",
	"datetime": "timestamp", "timestamptz": "timestamp",
	"list": "array<type>", "set": "array<type>", "row": "struct<name:type>", "record": "struct<name:type>",
}

// engineSpecificTypes explains the types that Hive or Spark has, but that cannot be shared through a metastore.
var engineSpecificTypes = map[string]string{
	"uniontype":           "Spark cannot read a uniontype: use a struct with a field for each alternative",
	"timestamp_ntz":       "a metastore cannot hold Spark's timestamp_ntz. " + keepEngineType + "write timestamp, whose values Spark shifts by the time zone",
	"variant":             "a metastore cannot hold Spark's variant. " + keepEngineType + "write string",
	"time":                "a metastore has no type for a time of day: write string or timestamp",
	"interval":            "an interval cannot be stored in a column: write bigint or string",
	"interval_day_time":   "an interval cannot be stored in a column: write bigint or string",
	"interval_year_month": "an interval cannot be stored in a column: write int or string",
}

const keepEngineType = "If the table already has it, leave columns out. For a new column, "

// typeWord matches a word, and the colon that makes it the name of a struct's field.
var typeWord = regexp.MustCompile(`\w+(\s*:)?`)

// IsEngineSpecific reports whether a stored type is, or holds, one that only Hive or only Spark has.
func IsEngineSpecific(stored string) bool {
	return slices.ContainsFunc(typeWord.FindAllString(strings.ToLower(stored), -1), func(word string) bool { return engineSpecificTypes[word] != "" })
}

func adviceForUnknown(word string) string {
	if advice, ok := engineSpecificTypes[word]; ok {
		return advice
	}
	if native, ok := foreignWords[word]; ok {
		return fmt.Sprintf("%q is not a Hive type: write %s", word, native)
	}
	if nearest := nearestKeyword(word); nearest != "" {
		return fmt.Sprintf("%q is not a Hive type: did you mean %s?", word, nearest)
	}
	return excerpt(word) + " is not a Hive type. The types are boolean, tinyint, smallint, int, bigint, float, double, " +
		"decimal, string, varchar, char, binary, date, timestamp, array, map and struct"
}

func nearestKeyword(word string) Kind {
	const longestTypo = 20
	if len(word) > longestTypo {
		return ""
	}
	var nearest Kind
	best := min(3, len(word)/2+1)
	for _, keyword := range slices.Sorted(maps.Keys(keywords)) {
		if distance := levenshtein.Distance(word, keyword, nil); distance < best {
			nearest, best = keywords[keyword], distance
		}
	}
	return nearest
}

var containerForms = map[Kind]string{Array: "array<string>", Map: "map<string,int>", Struct: "struct<id:int,name:string>"}

// trinoContainer matches array(x) and map(x,y) over plain types, whose Hive spelling is certain.
var trinoContainer = regexp.MustCompile(`^(?i)(array|map)\s*\(([\w\s,]+)\)`)

func adviceForBrackets(kind Kind, text string) string {
	if match := trinoContainer.FindStringSubmatch(text); match != nil {
		inner := strings.ReplaceAll(strings.ToLower(match[2]), "varchar", "string")
		if fixed, err := Normalize(match[1] + "<" + inner + ">"); err == nil {
			return fmt.Sprintf("%s takes angle brackets, not parentheses: write %s", kind, fixed)
		}
	}
	return fmt.Sprintf("%s needs its contents in angle brackets, as in %s", kind, containerForms[kind])
}

// adviceForSuffix explains a word that other dialects allow after the type t, or returns "".
func adviceForSuffix(t Type, word string) string {
	switch {
	case word == "not" || word == "null":
		return "a metastore type carries no NULL or NOT NULL: remove it"
	case word == "unsigned":
		return "Hive has no unsigned types: use a wider signed type, or decimal(20,0)"
	case word == "comment":
		return "a column's comment is no part of its type: give it to the column itself"
	case t.Kind == Timestamp && (word == "with" || word == "without"):
		return "Hive and Spark share no timestamp with a time zone clause: write timestamp"
	}
	return ""
}
