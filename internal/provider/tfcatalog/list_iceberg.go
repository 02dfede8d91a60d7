package tfcatalog

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/list"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/plan"
	"terraform-provider-metastore/internal/provider/report"
)

const icebergKind = "iceberg_table"

// NewIcebergTableList returns the list of metastore_iceberg_table.
func NewIcebergTableList() list.ListResource { return &catalogList{kind: icebergKind} }

// describeIceberg returns false for a table of another kind, and for one whose metadata cannot be read.
func (l *catalogList) describeIceberg(ctx context.Context, q query, entry catalog.StoredTable) (plan.IcebergTable, bool) {
	if entry.IcebergMetadataFile() == "" {
		return plan.IcebergTable{}, false
	}
	stored, err := l.Session().Iceberg(q.Writer).Load(ctx, entry)
	if err != nil {
		q.leaveOut(entry.ID(), err)
		return plan.IcebergTable{}, false
	}
	imported, secrets := plan.ImportIcebergTable(stored.Describe())
	config, leftOut := imported.AsConfiguration()
	report.Problems(q.diags, append(secrets, leftOut...))
	return config, true
}
