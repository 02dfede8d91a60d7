package catalog

import (
	"terraform-provider-metastore/internal/checks"
	"terraform-provider-metastore/internal/problem"
	"terraform-provider-metastore/internal/remedy"
)

// What a stored object is, if it can be read but must never be written. A write would reach another object, or lose what makes it so.
const (
	ResourceLink      = "a resource link"
	FederatedObject   = "a federated object"
	LakeFormationView = "a view of Lake Formation's"
)

// CheckWritable refuses to change or drop a stored table that is [StoredTable.ReadOnly], or its partitions.
func (t StoredTable) CheckWritable() problem.List { return checkWritable(t.Key(), t.ReadOnly) }

// CheckWritable refuses to change or drop a stored database that is [Database.ReadOnly].
func (d Database) CheckWritable() problem.List { return checkWritable(d.Key(), d.ReadOnly) }

func checkWritable(key Key, readOnly string) (ps problem.List) {
	if readOnly != "" {
		checks.ReadOnlyObject.Errorf(&ps, nil, "The object is read-only",
			"%s is %s, which this provider reads but never changes or drops. Manage it with the provider hashicorp/aws.", key, readOnly).
			Advise(remedy.KeepObject)
	}
	return ps
}

// CheckWritableWithin refuses to create, change or drop an object in a stored database that only stands for another.
func (d Database) CheckWritableWithin(object Key) (ps problem.List) {
	if d.ReadOnly != "" {
		checks.ReadOnlyObject.Errorf(&ps, nil, "The database is read-only",
			"%s is %s, so a write to %s would reach the database that it stands for. Declare the object under the name of that database, "+
				"with a provider for its catalog.", d.Key(), d.ReadOnly, object).Advise(remedy.KeepObject)
	}
	return ps
}

func refuseRegistryColumns(table Key) (ps problem.List) {
	checks.ReadOnlyObject.Errorf(&ps, problem.Path{"columns"}, "The columns are read-only",
		"%s takes its columns from a schema in Glue's Schema Registry. A table with such a schema cannot have columns of its own. "+
			"Change the schema in the registry, and declare the columns that the table then has.", table)
	return ps
}
