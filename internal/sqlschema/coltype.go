package sqlschema

import (
	"math"
	"strconv"
	"strings"
)

// A capacity places a column type among those that hold the same kind of value.
type capacity struct {
	family string
	size   int64
}

const unlimited = math.MaxInt64

// capacities gives the size that a type has when it is written without one.
var capacities = map[string]capacity{
	"tinyint":   {"integer", 1},
	"smallint":  {"integer", 2},
	"mediumint": {"integer", 3},
	"int":       {"integer", 4},
	"integer":   {"integer", 4},
	"bigint":    {"integer", 8},

	"float":            {"float", 4},
	"real":             {"float", 4},
	"double":           {"float", 8},
	"double precision": {"float", 8},

	"varchar":           {"text", unlimited},
	"character varying": {"text", unlimited},
	"tinytext":          {"text", 1<<8 - 1},
	"text":              {"text", 1<<16 - 1},
	"mediumtext":        {"text", 1<<24 - 1},
	"longtext":          {"text", 1<<32 - 1},

	"varbinary":  {"binary", unlimited},
	"tinyblob":   {"binary", 1<<8 - 1},
	"blob":       {"binary", 1<<16 - 1},
	"mediumblob": {"binary", 1<<24 - 1},
	"longblob":   {"binary", 1<<32 - 1},
}

func capacityOf(engine Engine, columnType string) capacity {
	name, argument, _ := strings.Cut(strings.TrimSuffix(columnType, ")"), "(")
	c, known := capacities[name]
	if !known {
		return capacity{family: columnType}
	}
	if engine == Postgres && name == "text" {
		c.size = unlimited
	}
	if length, err := strconv.ParseInt(argument, 10, 64); err == nil && c.size == unlimited {
		c.size = length
	}
	return c
}
