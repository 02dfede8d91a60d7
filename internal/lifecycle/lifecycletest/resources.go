package lifecycletest

import (
	"terraform-provider-metastore/internal/ddl"
	"terraform-provider-metastore/internal/lifecycle"
	"terraform-provider-metastore/internal/plan"
)

func names(id string) (database, name plan.Text) {
	key := ddl.KeyOf(id)
	return plan.Set(key.Database), plan.Set(key.Table + key.Function)
}

// Columns returns columns of the type string.
func Columns(names ...string) plan.List[plan.Column] {
	return plan.ListOf(names, func(name string) plan.Value[plan.Column] {
		return plan.Set(plan.Column{Name: plan.Set(name), Type: plan.Set("string")})
	})
}

// IcebergColumns returns columns of the type string.
func IcebergColumns(names ...string) plan.List[plan.IcebergColumn] {
	return plan.ListOf(names, func(name string) plan.Value[plan.IcebergColumn] {
		return plan.Set(plan.IcebergColumn{Name: plan.Set(name), Type: plan.Set("string")})
	})
}

// Texts returns a list.
func Texts(texts ...string) plan.List[string] { return plan.TextList(texts) }

// Entries returns partitions that have no settings.
func Entries(names ...string) plan.Map[plan.Partition] {
	entries := map[string]plan.Value[plan.Partition]{}
	for _, name := range names {
		entries[name] = plan.Set(plan.Partition{})
	}
	return plan.Set(entries)
}

// TableConfig declares a Parquet table with the one column a, and without a location.
func TableConfig(id string, partitionKeys ...string) plan.Table {
	config := plan.Table{Format: plan.Set("parquet"), Columns: Columns("a")}
	config.Database, config.Name = names(id)
	if len(partitionKeys) > 0 {
		config.PartitionKeys = Columns(partitionKeys...)
	}
	return config
}

// DeclareDatabase adds a metastore_database to the configuration.
func (w *World) DeclareDatabase(name string) *Resource[plan.Database] {
	return Declare(w, (*lifecycle.Session).Databases, plan.Database{Name: plan.Set(name)})
}

// DeclareTable adds a metastore_table to the configuration, as [TableConfig] has it.
func (w *World) DeclareTable(id string, partitionKeys ...string) *Resource[plan.Table] {
	return Declare(w, (*lifecycle.Session).Tables, TableConfig(id, partitionKeys...))
}

// DeclareView adds a metastore_view to the configuration.
func (w *World) DeclareView(id string) *Resource[plan.Table] {
	config := plan.Table{View: true, SQL: plan.Set("SELECT 'x' AS a"), Columns: Columns("a")}
	config.Database, config.Name = names(id)
	return Declare(w, (*lifecycle.Session).Views, config)
}

// DeclareFunction adds a metastore_function to the configuration.
func (w *World) DeclareFunction(id string) *Resource[plan.Function] {
	config := plan.Function{Class: plan.Set("com.example.Mask")}
	config.Database, config.Name = names(id)
	return Declare(w, (*lifecycle.Session).Functions, config)
}

// DeclareIcebergTable adds a metastore_iceberg_table to the configuration, with the one column a and without a location.
func (w *World) DeclareIcebergTable(id string) *Resource[plan.IcebergTable] {
	config := plan.IcebergTable{Columns: IcebergColumns("a")}
	config.Database, config.Name = names(id)
	return Declare(w, (*lifecycle.Session).IcebergTables, config)
}

// DeclarePartitions adds a metastore_partitions to the configuration.
func (w *World) DeclarePartitions(table string, partitions ...string) *Resource[plan.Partitions] {
	config := plan.Partitions{Entries: Entries(partitions...)}
	config.Database, config.Table = names(table)
	return Declare(w, (*lifecycle.Session).Partitions, config)
}
