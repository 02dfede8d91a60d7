package catalog

import (
	"maps"
	"slices"

	"terraform-provider-metastore/internal/checks"
	"terraform-provider-metastore/internal/problem"
)

// Declarable returns as much of a stored table or view as a valid configuration could hold.
// It leaves out what engines own, and warns of what it leaves out for being secret or malformed.
func (t StoredTable) Declarable() (Table, problem.List) {
	declared := t.AsDeclared()
	declared.Parameters = t.DeclarableParameters()
	maps.DeleteFunc(declared.Parameters, func(key, _ string) bool { return isCrawlersRecord(key) })
	declared.SerdeParameters = maps.Clone(t.SerdeParameters)
	if t.hasSparkSource() {
		delete(declared.SerdeParameters, PathParameter) // It is the location.
	}
	if t.EngineOwnsColumns() || len(declared.Columns) == 0 {
		declared.Columns = nil
	}

	declared.Columns = mapped(declared.Columns, func(c Column) Column { return Column{c.Name, composed(c.Type), c.Comment} })

	var secrets leftOut
	declared.Location = secrets.location("location", declared.Location)
	declared.Parameters = secrets.parameters("parameters", declared.Parameters)
	declared.SerdeParameters = secrets.parameters("serde_parameters", declared.SerdeParameters)
	warnings := secrets.warning(t.Key())
	var dropped []any
	for _, p := range declared.Validate() {
		attribute := any("columns")
		if len(p.Path) > 0 {
			attribute = p.Path[0]
		}
		if !p.Warning && !slices.Contains(dropped, attribute) && declared.leaveOut(attribute, p.Path) {
			checks.PartlyImported.Warnf(&warnings, nil, "Imported without its "+problem.Path{attribute}.String(),
				"A part of %s cannot be declared as it is stored, so Terraform does not manage that part. %s", t.ID(), p.Detail).Advise(p.Remedy)
			if attribute != "parameters" && attribute != "serde_parameters" {
				dropped = append(dropped, attribute)
			}
		}
	}
	return declared, warnings
}

// leaveOut clears an attribute, or the key of it that the path names. It returns false if the attribute is required.
func (t *Table) leaveOut(attribute any, at problem.Path) bool {
	var key problem.MapKey
	if len(at) > 1 {
		key, _ = at[1].(problem.MapKey)
	}
	switch attribute {
	case "columns":
		if t.IsView() {
			return false
		}
		t.Columns = nil
	case "partition_keys":
		t.PartitionKeys = nil
	case "location":
		t.Location = ""
	case "serde", "input_format", "output_format":
		t.Storage = Storage{}
	case "bucketing":
		t.Bucketing = nil
	case "skew":
		t.Skew = nil
	case "parameters":
		delete(t.Parameters, string(key))
	case "serde_parameters":
		delete(t.SerdeParameters, string(key))
	default:
		return false
	}
	return true
}

// crawlersRecords are the parameters that each run of one of Glue's crawlers writes anew.
var crawlersRecords = []string{
	"UPDATED_BY_CRAWLER", "CRAWL_RUN_ID", "CrawlerSchemaSerializerVersion", "CrawlerSchemaDeserializerVersion",
	"recordCount", "objectCount", "sizeKey", "averageRecordSize",
}

// isCrawlersRecord keeps a parameter out of an import, which would drift after the next run. A configuration may still
// set it, as the statements that Athena prints do.
func isCrawlersRecord(key string) bool { return slices.Contains(crawlersRecords, key) }

// DeclarableParameters returns the parameters of a stored table that a configuration could hold.
func (t StoredTable) DeclarableParameters() map[string]string {
	parameters := maps.Clone(t.Parameters)
	maps.DeleteFunc(parameters, func(key, value string) bool {
		return ReservedParameter(key, value) != "" || key == "uuid" && t.isIceberg() ||
			slices.Contains(trinoStamps, key) || t.IsTrinoView() && slices.Contains(trinoMarks, key)
	})
	maps.Copy(parameters, t.sparkDefaults())
	return parameters
}

// DeclarablePartition returns as much of a stored partition as a configuration needs to say.
func (t StoredTable) DeclarablePartition(name string, stored Partition) Partition {
	if SameLocation(t.defaultPartitionLocation(name), stored.Location) {
		stored.Location = ""
	}
	stored.Created, stored.Location, stored.Parameters = 0, locationAsSeen(stored.Location), WithoutSecrets(ComposedKeys(stored.Parameters))
	maps.DeleteFunc(stored.Parameters, func(key, _ string) bool {
		return IsVolatileParameter(key) || isCrawlersRecord(key) || slices.Contains(trinoStamps, key)
	})
	return stored
}

// Declarable returns a stored database without its secrets, and warns of those.
func (d Database) Declarable() (Database, problem.List) {
	var secrets leftOut
	d.Location, d.ManagedLocation = secrets.location("location", d.Location), secrets.location("managed_location", d.ManagedLocation)
	d.Parameters = secrets.parameters("parameters", d.Parameters)
	return d, secrets.warning(d.Key())
}
