package ddl

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"terraform-provider-metastore/internal/checks"
	"terraform-provider-metastore/internal/problem"
)

// Most settings only tune queries, and a few are followed where they apply. These are the rest: they change what a later
// statement makes, and are not followed. Each is refused once there is such a statement.

// A settingRule is about settings whose names are in lower case.
type settingRule struct {
	names *regexp.Regexp
	// usual is the value that changes nothing, if there is one.
	usual   string
	bearsOn func(o *Object, created bool) bool
}

func rule(names, usual string, bearsOn func(*Object, bool) bool) settingRule {
	return settingRule{regexp.MustCompile(`^(?:` + strings.ReplaceAll(names, ".", `\.`) + `)$`), usual, bearsOn}
}

func anyObject(*Object, bool) bool { return true }

func noObject(*Object, bool) bool { return false }

func views(o *Object, _ bool) bool { return o.Kind == View }

func newTables(o *Object, created bool) bool {
	return created && (o.Kind == Table || o.Kind == Iceberg)
}

func newIcebergTables(o *Object, created bool) bool { return created && o.Kind == Iceberg }

func defaultLocations(o *Object, created bool) bool {
	return created && o.Kind != View && o.Kind != Function && o.Table.Location == "" && o.Database.Location == ""
}

func locationsWithoutScheme(o *Object, _ bool) bool {
	return strings.HasPrefix(o.Table.Location, "/") || strings.HasPrefix(o.Database.Location, "/")
}

// settingRules are tried in order.
var settingRules = []settingRule{
	rule(`spark.sql.legacy.createhivetablebydefault|spark.sql.legacy.\w*rebasemode\w*`, "", noObject),

	rule(`(?:hive|spark.sql).variable.substitute`, "true", anyObject),
	rule(`spark.sql.(?:casesensitive|parser.escapedstringliterals|ansi.doublequotedidentifiers|legacy.charvarcharasstring|legacy.consecutivestringliterals.enabled)`, "false", anyObject),
	rule(`spark.sql.timestamptype`, "timestamp_ltz", anyObject),
	rule(`spark.sql.defaultcatalog`, "spark_catalog", anyObject),
	rule(`spark.sql.session.collation.default`, "utf8_binary", anyObject),
	rule(`metastore.catalog.default`, "hive", anyObject),
	rule(`hive.metastore.uris|metastore.thrift.uris`, "", anyObject),

	rule(`hive.default.(?:serde|rcfile.serde|storage.handler.class)|hive.table.parameters.default|hive.ddl.createtablelike.properties.whitelist`, "", newTables),
	rule(`hive.create.as.(?:acid|insert.only)|metastore.create.as.acid`, "false", newTables),
	rule(`spark.sql.catalog.\w+.table-(?:default|override).\S+`, "", newIcebergTables),
	rule(`spark.sql.catalog.\w+.type`, "hive", newIcebergTables),
	rule(`(?:hive.)?metastore.warehouse.(?:external.)?dir|spark.sql.warehouse.dir`, "", defaultLocations),
	rule(`fs.defaultfs|fs.default.name`, "", locationsWithoutScheme),

	// Spark keeps these with a view, and Trino its path.
	rule(`spark.sql.(?:ansi.enabled|parser.quotedregexcolumnnames)`, "false", views),
	rule(`spark.sql.(?:session.timezone|mapkeydeduppolicy|groupbyordinal|orderbyordinal|(?:legacy|ansi|function|decimaloperations).\S+)|trino.path`, "", views),
	rule(`hive.support.quoted.identifiers`, "column", views),
}

// settingsByPhrase names the settings that have a statement of their own.
var settingsByPhrase = map[string]string{
	"time zone": "spark.sql.session.timeZone", "collation": "spark.sql.session.collation.default", "path": "trino.path",
}

// An unfollowed is a SET that is in force, and that a rule applies to.
type unfollowed struct {
	settingRule
	name string
	at   place
}

func settingName(written string) string {
	return strings.TrimPrefix(strings.ToLower(written), "spark.hadoop.")
}

func (s *script) noteSetting(written, text string, at place) {
	s.forgetSetting(written)
	name := settingName(written)
	i := slices.IndexFunc(settingRules, func(r settingRule) bool { return r.names.MatchString(name) })
	if i >= 0 && !strings.EqualFold(strings.Trim(text, `'"`), settingRules[i].usual) {
		s.unfollowed = append(s.unfollowed, unfollowed{settingRules[i], name, at})
	}
}

// forgetSetting leaves the list as it was for those who share it.
func (s *script) forgetSetting(written string) {
	s.unfollowed = slices.DeleteFunc(slices.Clone(s.unfollowed), func(u unfollowed) bool { return u.name == settingName(written) })
}

// checkSettings refuses each SET once, at the first statement that it bears on.
func (s *script) checkSettings() {
	for _, setting := range s.unfollowed {
		if o := cmp.Or(s.target, s.byID[s.creates]); o != nil && setting.bearsOn(o, s.creates != "") {
			s.report(setting.at.locate(checks.SessionSetting.Errorf(new(problem.List), nil, "A setting is not followed",
				"in an engine, this SET changes how the statement at %s defines %s, but the provider does not follow the SET; "+
					"write its effect into that statement, and remove the SET or move it after the statement", s.place(s.start).position(), o.ID())))
			s.forgetSetting(setting.name)
		}
	}
}
