package catalog

import (
	"regexp"
	"slices"
	"strings"

	"terraform-provider-metastore/internal/checks"
	"terraform-provider-metastore/internal/engines"
	"terraform-provider-metastore/internal/hivetype"
	"terraform-provider-metastore/internal/problem"
	"terraform-provider-metastore/internal/projection"
	"terraform-provider-metastore/internal/remedy"
)

// No test runs Athena. These are the demands of its user guide, in the chapters on names, locations, data types and serdes.

// athenasSerdes are those that the guide names, and those of the formats that its STORED AS takes.
var athenasSerdes = []string{
	lazySimpleSerde, csvSerde, parquetSerde, regexSerde, hivePackage + "ql.io.orc.OrcSerde", hivePackage + "serde2.avro.AvroSerDe",
	hivePackage + "serde2.columnar.ColumnarSerDe", hivePackage + "serde2.columnar.LazyBinaryColumnarSerDe",
	"org.apache.hive.hcatalog.data.JsonSerDe", "org.openx.data.jsonserde.JsonSerDe", "com.amazon.ionhiveserde.IonHiveSerDe",
	"com.amazonaws.glue.serde.GrokSerDe", "com.amazon.emr.hive.serde.CloudTrailSerde", "com.esri.hadoop.hive.serde.JsonSerde",
}

var s3Endpoint = regexp.MustCompile(`(^|\.)s3[.-]([\w.-]+\.)?amazon(aws)?\.com(\.cn)?$`)

// checkForAthena finds what Athena does not support in a table.
func checkForAthena(ps *problem.List, t Table, listed engines.Listed) {
	if !listed.Set().Has(engines.Athena) {
		return
	}
	checkNameForAthena(ps, problem.Path{"name"}, t.Name, listed)
	ps.Add(CheckAthenaLocation(problem.Path{"location"}, t.Location, listed))
	if template := t.Parameters[projection.TemplateKey]; t.Projecting(listed).Has(engines.Athena) {
		ps.Add(CheckAthenaLocation(atTemplate, template, listed))
	}
	if serde := t.Storage.Serde; serde != "" && !slices.Contains(athenasSerdes, serde) {
		checks.AthenaSerde.Errorf(ps, problem.Path{"serde"}, "Serde that Athena lacks",
			"Athena loads only its own serdes, and its guide does not list %.200s.", serde).
			Advise(remedy.ChooseFormat{Formats: FormatNames()}).Offer(remedy.UnlistEngines)
	}
	for i, column := range t.Columns {
		checkColumnForAthena(ps, problem.Path{"columns", i}, column, listed)
	}
	for i, key := range t.PartitionKeys {
		checkColumnForAthena(ps, problem.Path{"partition_keys", i}, key, listed)
	}
}

// checkNameForAthena only warns, since the guide itself has keys with hyphens. It passes over a name with a separator, which has checks of its own.
func checkNameForAthena(ps *problem.List, at problem.Path, name string, listed engines.Listed) {
	if listed.Set().Has(engines.Athena) && nonWordPattern.MatchString(name) && !strings.ContainsAny(name, nameSeparators) {
		checks.AthenaName.Warnf(ps, at, "Name that Athena does not support",
			`Athena supports only ASCII letters, digits and "_" in a name, so a query that names %.200q can fail. Try %.200q.`,
			name, nonWordPattern.ReplaceAllString(name, "_")).Offer(remedy.UnlistEngines)
	}
}

func checkColumnForAthena(ps *problem.List, at problem.Path, column Column, listed engines.Listed) {
	checkNameForAthena(ps, at.To("name"), column.Name, listed)
	parsed, _ := hivetype.Parse(column.Type) // Validate reports a type that cannot be read.
	// A field's name may hold a dot.
	for _, name := range fieldNames(parsed) {
		checkNameForAthena(ps, at.To("type"), strings.ReplaceAll(name, ".", "_"), listed)
	}
	if holdsKind(parsed, hivetype.Void) {
		checks.AthenaType.Errorf(ps, at.To("type"), "Type that Athena lacks",
			"Column %q has the type void, which Athena lacks. Give the column the type of the values that it will hold.", column.Name).
			Offer(remedy.UnlistEngines).DependsOn(at.To("name"))
	}
}

// CheckAthenaLocation refuses a location that Athena cannot read, if it is listed. One on the local disk passes, since it can only be
// meant for a trial without Athena.
func CheckAthenaLocation(at problem.Path, text string, listed engines.Listed) (ps problem.List) {
	l := parseLocation(text)
	if !listed.Set().Has(engines.Athena) || l.scheme == "" || l.scheme == "file" {
		return nil
	}
	var fault string
	switch {
	case otherDrivers[l.scheme] == "s3":
		fault = "Athena needs locations to begin with s3://, and this location begins with " + l.scheme + "://. Write s3://"
	case l.scheme != "s3":
		fault = "Athena reads only from S3, and this location is on " + l.scheme + ". Copy the files to s3://"
	case s3Endpoint.MatchString(l.authority) || strings.HasPrefix(l.authority, "arn:"):
		fault = "Athena takes a bucket's name or an access point's alias after s3://, and no endpoint or ARN. Write s3://bucket/path"
	default:
		return nil
	}
	checks.AthenaLocation.Errorf(&ps, at, "Location that Athena cannot read", "%s.", fault).Offer(remedy.UnlistEngines)
	return ps
}
