package catalog

import (
	"math/big"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"terraform-provider-metastore/internal/checks"
	"terraform-provider-metastore/internal/hivetype"
	"terraform-provider-metastore/internal/problem"
)

// maxPartitionProblems keeps one mistake in a generated map from being reported for every entry.
const maxPartitionProblems = 10

// DeclaredPartitions maps the names of partitions, as a configuration spells them, to their settings.
type DeclaredPartitions map[string]Partition

// ValidatePartitionTable checks the names by which partitions refer to their table.
func ValidatePartitionTable(database, table string) problem.List {
	var ps problem.List
	widestLimits.checkObjectName(&ps, problem.Path{"database"}, "database", database, widestLimits.DatabaseName)
	widestLimits.checkObjectName(&ps, problem.Path{"table"}, "table", table, widestLimits.TableName)
	return ps
}

// CheckPartitionCount refuses more partitions than one resource may hold.
func CheckPartitionCount(count int) problem.List {
	var ps problem.List
	if count > MaxPartitions {
		checks.SizeLimit.Errorf(&ps, problem.Path{"partitions"}, "Too many partitions",
			"There are %d partitions, and the limit for one resource or data source is %d. Split them between several.", count, MaxPartitions)
	}
	return ps
}

// Validate checks what needs neither the table nor a server.
func (d DeclaredPartitions) Validate() problem.List {
	spellings := make(map[string]string, len(d))
	return d.checkEach(func(ps *problem.List, at problem.Path, spelling string, name PartitionName) {
		canonical := name.String()
		if other, repeated := spellings[canonical]; repeated {
			checks.PartitionName.Errorf(ps, at, "Duplicate partition", "%q and %q name the same partition.", other, spelling)
		}
		spellings[canonical] = spelling
		widestLimits.checkPartition(ps, at, canonical, name.Values, d[spelling])
	})
}

// CheckAgainst checks the partitions against their table's keys and the server's limits.
// A key's name or type that is not yet known is empty, and takes anything.
func (d DeclaredPartitions) CheckAgainst(keys []Column, server Server) problem.List {
	if len(keys) == 0 {
		var ps problem.List
		checks.NotPartitioned.Errorf(&ps, problem.Path{"table"}, "Table is not partitioned", "The table has no partition keys.")
		return ps
	}
	keyNames, limits := columnNames(keys), server.limits()
	keyTypes := make([]hivetype.Type, len(keys))
	for i, key := range keys {
		keyTypes[i], _ = hivetype.Parse(key.Type) // A malformed type has no kind, and so takes any value.
	}
	return d.checkEach(func(ps *problem.List, at problem.Path, spelling string, name PartitionName) {
		if !slices.EqualFunc(name.Keys, keyNames, func(given, key string) bool { return SameText(given, key) || key == "" }) {
			checks.PartitionName.Errorf(ps, at, "Wrong partition keys",
				"The table's partitions are named %s=..., with every key and in that order, unlike %q.",
				strings.Join(keyNames, "=.../"), spelling)
			return
		}
		for i, value := range name.Values {
			if form := expectedForm(keyTypes[i], value); form != "" && value != nullPartition {
				checks.PartitionValue.Errorf(ps, at, "Invalid partition value",
					"Key %q is of type %s, and engines would read %q as NULL or fail. Write %s.",
					name.Keys[i], keyTypes[i], value, form)
			}
		}
		limits.checkPartition(ps, at, name.String(), name.Values, d[spelling])
	})
}

func (d DeclaredPartitions) checkEach(check func(ps *problem.List, at problem.Path, spelling string, name PartitionName)) problem.List {
	var ps problem.List
	for _, spelling := range sortedKeys(d) {
		var found problem.List
		at := problem.Path{"partitions", problem.MapKey(spelling)}
		if name, err := ParsePartitionName(spelling); err != nil {
			checks.PartitionName.Errorf(&found, at, "Invalid partition name", "%v.", err)
		} else {
			check(&found, at, spelling, name)
		}
		// Warnings must not use up the room for an error, nor may errors that can be waived use up that for one which cannot.
		if len(ps) < maxPartitionProblems || found.Stops() || found.HasError() && !ps.HasError() {
			ps.Add(found)
		}
		if found.Stops() && len(ps) >= maxPartitionProblems {
			break
		}
	}
	return ps
}

func (l *Limits) checkPartition(ps *problem.List, at problem.Path, name string, values []string, p Partition) {
	l.checkText(ps, at, "A partition's name", name, l.PartitionName)
	for _, value := range values {
		l.checkText(ps, at, "A partition's value", value, l.PartitionValue)
	}
	l.checkLocation(ps, at.To("location"), p.Location, l.Location)
	l.checkParameters(ps, at.To("parameters"), p.Parameters, l.ParameterKey, l.PartitionParameter)
	for key := range p.Parameters {
		if IsVolatileParameter(key) {
			checks.ReservedParameter.Errorf(ps, at.To("parameters", problem.MapKey(key)), "Reserved parameter",
				"Remove %q: %s.", key, ReservedParameter(key, ""))
		}
	}
}

var (
	integerBits    = map[hivetype.Kind]int{hivetype.TinyInt: 8, hivetype.SmallInt: 16, hivetype.Int: 32, hivetype.BigInt: 64}
	decimalPattern = regexp.MustCompile(`^[+-]?0*(\d*?)(?:\.(\d*?)0*)?$`)
)

// expectedForm says how a value of type t is written, or returns "" if value is one.
func expectedForm(t hivetype.Type, value string) string {
	unless := func(valid bool, form string) string {
		if valid {
			return ""
		}
		return form
	}
	switch t.Kind {
	case hivetype.TinyInt, hivetype.SmallInt, hivetype.Int, hivetype.BigInt:
		_, err := strconv.ParseInt(value, 10, integerBits[t.Kind])
		return unless(err == nil, "a whole number within the type's range")
	case hivetype.Float, hivetype.Double:
		_, _, err := big.ParseFloat(value, 10, 0, big.ToNearestEven)
		return unless(err == nil, "a number such as 1.5")
	case hivetype.Decimal:
		digits := decimalPattern.FindStringSubmatch(value)
		fits := digits != nil && strings.ContainsAny(value, "0123456789") && len(digits[1]) <= t.Precision-t.Scale && len(digits[2]) <= t.Scale
		return unless(fits, "a number whose digits fit the type")
	case hivetype.Boolean:
		return unless(isTrue(value) || strings.EqualFold(value, "false"), "true or false")
	case hivetype.Date:
		_, err := time.Parse(time.DateOnly, value)
		return unless(err == nil, "a date such as 2026-01-31")
	case hivetype.Timestamp:
		_, err := time.Parse(time.DateTime, value)
		return unless(err == nil, "a time such as 2026-01-31 23:59:00")
	case hivetype.Char, hivetype.Varchar:
		return unless(utf8.RuneCountInString(value) <= t.Length, "at most "+strconv.Itoa(t.Length)+" characters")
	}
	return ""
}
