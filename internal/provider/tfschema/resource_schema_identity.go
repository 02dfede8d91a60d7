package tfschema

import (
	"fmt"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-metastore/internal/sqlschema"
)

// memory ties the state, and so a saved plan that changes the schema, to a database. It is
// private because a restart changes it, which Terraform would report as drift.
type memory struct {
	Database *sqlschema.Identity `json:"database"`
}

// A record is what the state knows of the database. It is the zero value for a new resource.
type record struct {
	schemaModel
	// identity is nil in the state of 0.1.0, until a refresh.
	identity *sqlschema.Identity
}

// checkName does for a state that has no identity what little its id allows.
func (r record) checkName(db sqlschema.Database) error {
	if r.identity == nil && r.PostgresSchema.ValueString() == db.Schema && !r.ID.Equal(schemaID(db)) {
		return sqlschema.OtherDatabaseError(r.ID.String(), db.String())
	}
	return nil
}

// checkRefresh reports whether what a refresh found may replace the record.
func (r record) checkRefresh(db sqlschema.Database, found sqlschema.Identity, diags *diag.Diagnostics) bool {
	err := r.checkName(db)
	switch found.Likeness(r.identity) {
	case sqlschema.Other:
		err = sqlschema.OtherDatabaseError(r.identity.String(), found.String())
	case sqlschema.SameOrCopy:
		diags.AddWarning("The database has moved", fmt.Sprintf(
			"The database was at %s, and now another server process answers at %s. "+
				"The provider assumes that this is the same database, as after a failover. "+
				"But a restored snapshot or a clone looks no different, so check the provider's sql settings before you apply.",
			r.identity.Endpoint, found.Endpoint))
	}
	if err != nil {
		reportSchemaError(diags, "Cannot read the schema", err)
	}
	return err == nil
}

// warnGone is no error, because making a schema where there is none can lose nothing.
func (r record) warnGone(db sqlschema.Database, diags *diag.Diagnostics) {
	was := r.ID.String()
	if r.identity != nil {
		was = r.identity.String()
	}
	diags.AddWarning("The schema is gone", fmt.Sprintf("The state has a schema in %s, but none of Hive's tables is in %s. "+
		"An apply would create a new, empty schema there. If you do not expect that, check the provider's sql settings.", was, db))
}

// serverID ties the saved plan of a new resource, which has no private state, to its server:
// Terraform applies no plan in which a known value has changed.
func serverID(identity sqlschema.Identity) types.String {
	if identity.Server == "" && identity.Engine == sqlschema.MySQL {
		return types.StringValue(identity.Process)
	}
	return types.StringValue(identity.Server)
}
