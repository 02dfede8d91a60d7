package provider

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/tfsdk"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-metastore/internal/sqlschema"
	"terraform-provider-metastore/internal/sqlschema/rds"
)

const (
	sqlDefaultConnectTimeout = 30 * time.Second
	sqlDefaultLockTimeout    = 5 * time.Minute
)

// sqlBackend is the database behind the metastore. Each operation makes its own connection.
type sqlBackend struct {
	unresolved bool
	settings   rds.Settings
}

type sqlModel struct {
	Engine         types.String `tfsdk:"engine"`
	Host           types.String `tfsdk:"host"`
	Port           types.Int64  `tfsdk:"port"`
	Database       types.String `tfsdk:"database"`
	Username       types.String `tfsdk:"username"`
	Password       types.String `tfsdk:"password"`
	SecretID       types.String `tfsdk:"secret_id"`
	IAMAuth        types.Bool   `tfsdk:"iam_auth"`
	RDSIdentifier  types.String `tfsdk:"rds_identifier"`
	TunnelAddress  types.String `tfsdk:"tunnel_address"`
	TLSMode        types.String `tfsdk:"tls_mode"`
	CAPEM          types.String `tfsdk:"ca_pem"`
	ConnectTimeout types.String `tfsdk:"connect_timeout"`
	LockTimeout    types.String `tfsdk:"lock_timeout"`
}

func configureSQL(ctx context.Context, config tfsdk.Config, aws *awsBackend, diags *diag.Diagnostics) *sqlBackend {
	if !settingsKnown(config, "sql") {
		return &sqlBackend{unresolved: true}
	}
	var model *sqlModel
	diags.Append(config.GetAttribute(ctx, path.Root("sql"), &model)...)
	settings := cmp.Or(model, &sqlModel{}).settings()
	settings.AWS = aws.config
	return &sqlBackend{settings: settings}
}

// settings drops the errors of parsing, which the attributes' validators have reported.
func (m *sqlModel) settings() rds.Settings {
	engine, _ := rds.ParseEngine(m.Engine.ValueString())
	connectTimeout, _ := time.ParseDuration(m.ConnectTimeout.ValueString())
	lockTimeout, _ := time.ParseDuration(m.LockTimeout.ValueString())
	return rds.Settings{
		Database: sqlschema.Database{
			Engine:         engine,
			Host:           m.Host.ValueString(),
			Port:           int(m.Port.ValueInt64()),
			Name:           m.Database.ValueString(),
			Username:       m.Username.ValueString(),
			TunnelAddress:  m.TunnelAddress.ValueString(),
			TLSMode:        sqlschema.TLSMode(m.TLSMode.ValueString()),
			CAPEM:          m.CAPEM.ValueString(),
			ConnectTimeout: cmp.Or(connectTimeout, sqlDefaultConnectTimeout),
			LockTimeout:    cmp.Or(lockTimeout, sqlDefaultLockTimeout),
		},
		Password:   m.Password.ValueString(),
		Identifier: m.RDSIdentifier.ValueString(),
		SecretID:   m.SecretID.ValueString(),
		IAMAuth:    m.IAMAuth.ValueBool(),
	}
}

// database returns the whole description of the database, or errUnresolved while it is unknown.
func (b *sqlBackend) database(ctx context.Context) (_ sqlschema.Database, err error) {
	if b.unresolved {
		return sqlschema.Database{}, errUnresolved
	}
	settings := b.settings
	if settings.Fallback, err = sqlLoginFromEnvironment(); err != nil {
		return sqlschema.Database{}, err
	}
	return settings.Resolve(ctx)
}

func sqlLoginFromEnvironment() (rds.Login, error) {
	engine, engineErr := rds.ParseEngine(os.Getenv("METASTORE_SQL_ENGINE"))
	port, portErr := rds.ParsePort(os.Getenv("METASTORE_SQL_PORT"))
	if err := errors.Join(engineErr, portErr); err != nil {
		return rds.Login{}, fmt.Errorf("in METASTORE_SQL_ENGINE or METASTORE_SQL_PORT, %w", err)
	}
	return rds.Login{
		Engine:   engine,
		Host:     os.Getenv("METASTORE_SQL_HOST"),
		Port:     port,
		Database: os.Getenv("METASTORE_SQL_DATABASE"),
		Username: os.Getenv("METASTORE_SQL_USERNAME"),
		Password: os.Getenv("METASTORE_SQL_PASSWORD"),
	}, nil
}

// snapshot takes an RDS snapshot of the database, which holds the given schema version.
func (b *sqlBackend) snapshot(ctx context.Context, version string) (string, error) {
	config, err := b.settings.AWS(ctx)
	if err != nil {
		return "", err
	}
	writer, err := rds.FindWriter(ctx, config, b.settings.Identifier)
	if err != nil {
		return "", err
	}
	return writer.Snapshot(ctx, version)
}
