// Package projectiontest has the projections that the quick tests judge, and that a test on Trino judges by their rows.
package projectiontest

import (
	"strings"

	"terraform-provider-metastore/internal/engines"
	"terraform-provider-metastore/internal/projection"
)

// A Case is a table with the one partition key k, whose files lie in $ROOT.
type Case struct {
	KeyType string
	// Settings are name=value, with semicolons between. A name without a dot is a property of k, and template is the template.
	Settings string
	// Directories each hold a row that the table is meant to return.
	Directories string
	// Failing are the engines that fail on the table or miss a row. Phrase is part of the first finding, which may be a warning.
	Failing engines.Set
	Phrase  string
}

// Table returns the case with projection enabled, unless its settings say otherwise.
func (c Case) Table(root string) projection.Table {
	parameters := map[string]string{projection.EnabledKey: "true"}
	for setting := range strings.SplitSeq(c.Settings, ";") {
		name, value, _ := strings.Cut(strings.ReplaceAll(setting, "$ROOT", root), "=")
		switch {
		case name == "template":
			name = projection.TemplateKey
		case name == "unit":
			name = "projection.k.interval.unit"
		case !strings.Contains(name, "."):
			name = "projection.k." + name
		}
		parameters[name] = value
	}
	return projection.Table{Keys: []projection.Key{{Name: "k", Type: c.KeyType}}, Parameters: parameters}
}

const (
	none   = engines.None
	athena = engines.Athena
	trino  = engines.Trino
	both   = athena | trino

	enum     = "type=enum;values=a,b"
	days     = "type=date;format=yyyy-MM-dd;range=2024-12-30,2024-12-31"
	twoDays  = "k=2024-12-30 k=2024-12-31"
	hours    = "type=date;format=yyyy/MM/dd/HH;range=2024/12/31/22,2024/12/31/23;template=$ROOT/${k}/"
	twoHours = "2024/12/31/22 2024/12/31/23"
)

// Cases has one or more for each finding, and for each spelling that must pass.
var Cases = []Case{
	{"string", enum, "k=a k=b", none, ""},
	{"varchar(5)", "type=ENUM;values=a,b;projection.enabled=TRUE", "k=a k=b", none, ""},
	{"string", "values=a,b", "k=a", both, "projection.k.type: in Trino and Athena, every query fails without"},
	{"string", "type=list;values=a,b", "k=a", both, "not a type of projection"},
	{"string", "type= enum;values=a,b", "k=a", trino, "white space"},
	{"string", "projection.K.type=enum;projection.K.values=a", "k=a", both, "without this parameter"},
	{"string", "type=enum", "k=a", both, "projection.k.values"},
	{"string", "type=enum;values=,", "k=a", both, "empty list"},
	{"string", "type=enum;values=a, b", "k=a k=b", athena, "part of a value"},
	{"int", "type=enum;values=1,2", "k=1 k=2", trino, "type int cannot"},
	{"int", "type=enum;values=1,x", "k=1", both, "type int cannot"},
	{"string", enum + ";projection.other.type=enum", "k=a k=b", athena, `"other" is not a partition key`},
	{"string", enum + ";vaules=c", "k=a k=b", none, "no such property"},
	{"string", enum + ";digits=2", "k=a k=b", none, "does not use this"},

	{"int", "type=integer;range=-1, 3;interval=2", "k=-1 k=1 k=3", none, ""},
	{"bigint", "type=integer;range=9,10;digits=2", "k=09 k=10", none, ""},
	{"string", "type=integer;range=09,10;digits=2", "k=09 k=10", none, ""},
	{"string", "type=integer;range=01,02", "k=1 k=2", none, "zeros"},
	{"smallint", "type=integer;range=1,2", "k=1", trino, "type smallint cannot"},
	{"date", "type=integer;range=1,2", "k=1", both, "type date cannot"},
	{"int", "type=integer", "k=1", both, "projection.k.range"},
	{"int", "type=integer;range=1-12", "k=1", both, "one comma"},
	{"int", "type=integer;range=1,2,3", "k=1", both, "one comma"},
	{"int", "type=integer;range=1,NOW", "k=1", both, "not a whole number"},
	{"int", "type=integer;range=2,1", "k=1", both, "ends before it starts"},
	{"int", "type=integer;range=3000000000,3000000001", "k=3000000000", both, "does not fit"},
	{"bigint", "type=integer;range=3000000000,3000000001", "k=3000000000", trino, "Narrow it"},
	{"int", "type=integer;range=1,2;interval=one", "k=1", both, "from 1 up"},
	{"int", "type=integer;range=1,2;digits=0", "k=1", both, "from 1 up"},
	{"int", "type=integer;range=1,2;interval=1 ", "k=1", trino, "white space"},

	{"string", days, twoDays, none, ""},
	{"date", days + ";interval=1;unit=days", twoDays, none, ""},
	{"string", days + ";range=2024-12-30, NOW - 2 DAYS;interval=50000", "k=2024-12-30", none, ""},
	{"string", days + ";range=2024-12-30, 2024-12-31", twoDays, athena, "part of a date"},
	{"string", days + ";range=NOW-30YEARS,NOW", twoDays, trino, "Count in DAYS"},
	{"string", days + ";range=2024-12-30,now", twoDays, both, "in capitals"},
	{"string", days + ";range=2024/12/30,NOW", twoDays, both, `Write it as "2024-11-23"`},
	{"string", days + ";range=2024-13-01,NOW", twoDays, both, "not a date in the key's format"},
	{"string", days + ";range=NOW,2024-12-30", twoDays, both, "ends before it starts"},
	{"string", days + ";range=2024-12-30,2024-12-30", "k=2024-12-30", trino, "later end"},
	{"string", days + ";unit=DAY", twoDays, both, "not a unit"},
	{"string", days + ";unit=WEEKS", "k=2024-12-30", trino, "on the unit WEEKS"},
	{"string", days + ";unit=HOURS", twoDays, athena, "shorter than the format"},
	{"string", days + ";format=YYYY-MM-dd", twoDays, both, "Write yyyy"},
	{"string", days + ";format=yyyy-mm-dd", twoDays, both, "Write MM"},
	{"string", days + ";format=yyyy-MM-DD", twoDays, both, "Write dd"},
	{"string", days + ";format=%Y-%m-%d", twoDays, both, "Write yyyy"},
	{"string", days + ";format=yyyy-MM-ddTHH", twoDays, both, "T is reserved"},
	{"string", days + ";format=yyyy-MM-dd'", twoDays, both, "never closed"},
	{"string", "type=date;range=2024-12-30,NOW", twoDays, both, "projection.k.format"},
	{"string", "type=date;format=yyyy-MM;range=2024-11,2024-12", "k=2024-11 k=2024-12", trino, "in Trino"},
	{"string", "type=date;format=yyyy-MM;range=2024-11,2024-12;interval=28;unit=DAYS", "k=2024-11", both, "a whole date"},
	{"string", "type=date;format=yyyy;range=2023,2024;interval=1;unit=YEARS", "k=2023 k=2024", trino, "in Trino"},
	{"string", "type=date;format=yyyyDDD;range=2024365,2024366;unit=DAYS", "k=2024365 k=2024366", none, ""},
	{"string", "type=date;format=dd-MMM-yy;range=30-Dec-24,31-Dec-24", "k=30-Dec-24 k=31-Dec-24", none, ""},
	{"string", "type=date;format=yyyy-MM-dd'T'HH;range=2024-12-31T22,2024-12-31T23;interval=1;unit=HOURS", "k=2024-12-31T22 k=2024-12-31T23", none, ""},
	{"int", "type=date;format=yyyyMMdd;range=20241230,20241231", "k=20241230", trino, "type int cannot"},
	{"date", "type=date;format=yyyy/MM/dd;range=2024/12/30,2024/12/31;template=$ROOT/${k}", "2024/12/30 2024/12/31", athena, "Make the key a string"},
	{"string", hours + ";interval=1;unit=HOURS", twoHours, none, ""},
	{"string", hours + ";unit=HOURS", twoHours, athena, "default interval"},
	{"string", hours + ";interval=1", twoHours, both, "projection.k.interval.unit"},
	{"string", hours + ";interval=1;unit=DAYS", "2024/12/31/22", none, "one time of each day"},
	{"string", hours + ";interval=1;unit=HOURS;format=yyyy/MM/dd/hh;range=2024/12/31/01,2024/12/31/02", "2024/12/31/01 2024/12/31/02", both, "Write HH"},

	{"string", "type=injected", "k=a", none, ""},
	{"int", "type=injected", "k=1", athena, "type int cannot"},

	{"string", enum + ";template=$ROOT/x-${k}/${k}", "x-a/a x-b/b", none, ""},
	{"string", enum + ";template=$ROOT/a/", "a", both, "Add ${k}"},
	{"string", enum + ";template=$ROOT/${K}/", "a", both, "Add ${k}"},
	{"string", enum + ";template=$ROOT/${env}/${k}/", "prod/a", both, "nothing fills in ${env}"},
	{"string", enum + ";template=${k}/", "a", both, "whole location"},
	{"string", enum + ";Storage.Location.Template=$ROOT/${k}/", "a", both, "in lower case"},
}
