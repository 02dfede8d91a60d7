package provider

import (
	"github.com/hashicorp/terraform-plugin-framework-validators/int64validator"
	"github.com/hashicorp/terraform-plugin-framework-validators/stringvalidator"
	"github.com/hashicorp/terraform-plugin-framework/provider/schema"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"

	"terraform-provider-metastore/internal/provider/attribute"
	"terraform-provider-metastore/internal/sqlschema"
	"terraform-provider-metastore/internal/tlsconfig"
)

func sqlAttributes() map[string]schema.Attribute {
	text := func(description string, validators ...validator.String) schema.StringAttribute {
		return schema.StringAttribute{MarkdownDescription: description, Optional: true, Validators: validators}
	}
	return map[string]schema.Attribute{"sql": schema.SingleNestedAttribute{
		MarkdownDescription: "The SQL database behind the metastore, for `metastore_schema`. The provider takes each value from the first source that has it: " +
			"the key that you set here, then `rds_identifier`, then `secret_id`, and then the environment variable that is the key's default.",
		Optional:   true,
		Validators: []validator.Object{sqlLoginValidator{}},
		Attributes: map[string]schema.Attribute{
			"engine": text("The kind of database: `postgres`, or `mysql` for MySQL and MariaDB. The names that RDS uses, such as `aurora-postgresql`, "+
				"are understood too. Defaults to `METASTORE_SQL_ENGINE`.", attribute.TextRule(checkSQLEngine)),
			"host": text("The server's name or address, without a port. Defaults to `METASTORE_SQL_HOST`.", attribute.TextRule(checkSQLHost)),
			"port": schema.Int64Attribute{
				MarkdownDescription: "The server's port. Defaults to `METASTORE_SQL_PORT`, then to 5432 for PostgreSQL and 3306 for MySQL.",
				Optional:            true,
				Validators:          []validator.Int64{int64validator.Between(1, 65535)},
			},
			"database": text("The name of the metastore's database. Defaults to `METASTORE_SQL_DATABASE`.", attribute.TextRule(attribute.CheckSQLName)),
			"username": text("The user who logs in. Defaults to `METASTORE_SQL_USERNAME`.", stringvalidator.LengthAtLeast(1)),
			"role": text("A role to take on after each login, with `SET ROLE`. On PostgreSQL, this role owns the tables that the provider creates. "+
				"Set it to the metastore's own user if you log in as an administrator, or if the login rotates between two users. Defaults to none.", attribute.TextRule(attribute.CheckSQLName)),
			"password": schema.StringAttribute{
				MarkdownDescription: "The user's password. You cannot combine it with `secret_id` or `iam_auth`. Defaults to `METASTORE_SQL_PASSWORD`.",
				Optional:            true,
				Sensitive:           true,
			},
			"secret_id": text("The name or ARN of a Secrets Manager secret that holds the login. RDS may manage the secret. "+
				"A secret that you manage yourself can also give the engine, host, port and database. Defaults to none.", stringvalidator.LengthAtLeast(1)),
			"iam_auth": schema.BoolAttribute{
				MarkdownDescription: "Log in as `username` with an RDS IAM token, which is created for each connection. This login needs TLS. Defaults to `false`.",
				Optional:            true,
			},
			"rds_identifier": text("The name or ARN of an RDS instance or cluster. The provider looks up the engine, host and port of its writer. "+
				"`snapshot_before_upgrade` takes a snapshot of this instance or cluster. Defaults to none.", stringvalidator.LengthAtLeast(1)),
			"region": text("The AWS region of `rds_identifier` and `secret_id`, for which IAM tokens are signed too. "+
				"The region in an ARN overrides this key. Defaults to `aws.region`.", stringvalidator.LengthAtLeast(1)),
			"tunnel_address": text("The `host:port` to connect to in place of the server, such as the local end of an SSH or SSM tunnel. "+
				"The certificate is still checked against the real host, and IAM tokens are still signed for it. Defaults to none.", attribute.TextRule(checkSQLAddress)),
			"tls_mode": text("How the connection is protected. `verify-full`, the default, checks the certificate's authority and its name. `verify-ca` checks only the authority. "+
				"`require` encrypts but checks no certificate, and `disable` does not encrypt.",
				stringvalidator.OneOf(string(sqlschema.VerifyFull), string(sqlschema.VerifyCA), string(sqlschema.RequireTLS), string(sqlschema.DisableTLS))),
			"ca_pem": text("Certificate authorities in PEM form, such as the RDS bundle. `verify-full` trusts them in addition to the system's authorities. "+
				"`verify-ca` trusts only them. Defaults to none.", attribute.TextRule(tlsconfig.CheckAuthorities)),
			"connect_timeout": text("How long connecting and logging in may take. Defaults to `30s`.", attribute.TextRule(attribute.CheckDuration)),
			"lock_timeout": text("How long to wait for another plan or apply, and for each table that a running metastore has locked. Defaults to `5m`.",
				attribute.TextRule(attribute.CheckDuration)),
		},
	}}
}
