package catalog

import (
	"maps"
	"unicode/utf8"

	"terraform-provider-metastore/internal/checks"
	"terraform-provider-metastore/internal/engines"
	"terraform-provider-metastore/internal/problem"
	"terraform-provider-metastore/internal/remedy"
)

// Spark reads a table with a data source by that source's options, and every other engine by the serde's settings.

// csvTwins pairs the options of the source csv with the settings of the CSV serde that say the same.
var csvTwins = []struct{ option, setting, fault string }{
	{"sep", "separatorChar", "fields end at another character"},
	{"quote", "quoteChar", "another character encloses a field"},
	{"escape", "escapeChar", "another character escapes a quote"},
}

// twinOf returns an option of the source csv, and whether the serde's setting says the same.
// Where a quote is its own escape, the serde needs no setting: it always takes two quotes for one.
func twinOf(s engines.Settings, option, setting string) (_ engines.Setting, agrees bool) {
	found := s.Read(engines.Spark4, option)
	doubles := option == "escape" && found.Meaning == s.Read(engines.Spark4, "quote").Meaning
	return found, doubles || found.Meaning == s.Read(engines.Hive, setting).Meaning
}

// FollowingSource returns the table with the settings that make its serde follow the options of Spark's source csv or text,
// and whether it lacked any. A setting that the table has is left as it is.
func (t Table) FollowingSource() (_ Table, lacked bool) {
	s := t.settings()
	if s.Source != "csv" && s.Source != "text" || !t.mayBeOnlySparks() || t.IsOnlySparks() {
		return t, false
	}
	add := func(to *map[string]string, key, value string) {
		if s.Find(key).Key == "" {
			with := map[string]string{key: value}
			maps.Copy(with, *to)
			*to, lacked = with, true
		}
	}
	if s.Source == "text" { // No line holds a line break, so each is one value, and none is NULL.
		add(&t.SerdeParameters, engines.FieldDelimiterKey, "\n")
		add(&t.SerdeParameters, "serialization.null.format", "\n")
		return t, lacked
	}
	for _, twin := range csvTwins {
		if option, agrees := twinOf(s, twin.option, twin.setting); !agrees && utf8.RuneCountInString(option.Meaning) == 1 {
			add(&t.SerdeParameters, twin.setting, option.Meaning)
		}
	}
	if s.Read(engines.Spark4, "header").Meaning == "true" {
		add(&t.Parameters, engines.HeaderLinesKey, "1")
	}
	return t, lacked
}

// checkAgreesWithSource finds where Spark's CSV source and the serde return different rows.
func (c serdeCheck) checkAgreesWithSource() {
	if c.Source != "csv" {
		return
	}
	refuse := func(option engines.Setting, key, fault string) {
		at := sourcePath
		if option.Key != "" {
			at = settingPath(option)
		}
		checks.SerdeSetting.Errorf(c.problems, at, "Engines read the files differently",
			"Only Spark follows the options of its CSV source. In %s, %s. Set %s to match.", c.readers, fault, key).
			Offer(remedy.UnlistEngines).DependsOn(settingInputs(key, "sep", "delimiter", "header", "quote", "escape")...)
	}
	twins := csvTwins
	if engines.SerdeName(c.Serde) != "OpenCSVSerde" { // Delimited text has no quotes.
		twins = append(twins[:0:0], twins[0])
		twins[0].setting = engines.FieldDelimiterKey
	}
	for _, twin := range twins {
		if option, agrees := twinOf(c.Settings, twin.option, twin.setting); !agrees {
			refuse(option, twin.setting, twin.fault)
		}
	}
	if header := c.Read(engines.Spark4, "header"); header.Meaning == "true" && c.Find(engines.HeaderLinesKey).Key == "" {
		refuse(header, engines.HeaderLinesKey, "the header comes back as a row")
	}
}

// checkOptionsBeyondSerde finds the options that change Spark's rows, and that no setting gives the other engines.
func (c serdeCheck) checkOptionsBeyondSerde() {
	for _, option := range c.OptionsBeyondSerde() {
		checks.SerdeSetting.Errorf(c.problems, settingPath(option), "Engines read the files differently",
			"Only Spark follows the option %s, so %s would return other rows. Leave the option out.", option.Key, c.readers).
			Offer(remedy.UnlistEngines).DependsOn(problem.Path{"serde"}, sourcePath)
	}
}
