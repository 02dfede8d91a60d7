package checks

// These checks look at [SQL files](sql-files.md) and at the statements in them.
var (
	// SQLFiles finds a path that cannot be read, or that holds no statement. It also reports files that `metastore export` cannot write
	// or update.
	SQLFiles = binding("sql_files")

	// InvalidSQL finds a statement that the provider cannot parse, or that an engine would refuse. It also finds a view whose columns
	// cannot be worked out from its query.
	InvalidSQL = binding("invalid_sql")

	// NeedsEngine finds a statement that only an engine can carry out. With `skip_unsupported`, the provider skips the statement and
	// gives a warning.
	NeedsEngine = binding("needs_engine")

	// DataStatement finds a [statement](refused-sql.md#statements) that works on rows, files or statistics, such as `INSERT` or `ANALYZE`. The
	// provider never runs such a statement. With `skip_unsupported`, the finding is a warning.
	DataStatement = waivable("data_statement")

	// SessionSetting finds a `SET` that the provider does not follow, but that would change the result of a later statement in an
	// engine.
	SessionSetting = waivable("session_setting")

	// MigrationOrder finds files whose [order](migration-tools.md) is in doubt, such as two migrations with the same version. It also
	// finds an `ALTER` that would be skipped because it comes before its `CREATE`.
	MigrationOrder = waivable("migration_order")

	// MigrationCondition finds a migration that Flyway or Liquibase runs only under a condition, which the provider does not evaluate.
	// If you waive the check, the migration counts as run.
	MigrationCondition = waivable("migration_condition")

	// IdleStatement finds a statement that does nothing. One example is a `CREATE ... IF NOT EXISTS` that differs from an earlier
	// `CREATE`, and another is `MSCK REPAIR TABLE` on a table without partition keys.
	IdleStatement = advisory("idle_statement")

	// CascadingDrop finds a `DROP DATABASE ... CASCADE` that also removes objects which earlier files create.
	CascadingDrop = advisory("cascading_drop")

	// RestrictOverruled finds an `ALTER ... RESTRICT` in the same apply as an earlier change of columns that goes to the partitions. The
	// partitions get both changes.
	RestrictOverruled = advisory("restrict_overruled")

	// BareFunction finds a view that calls a declared function without naming its database. An engine would look for the function in the
	// reader's current database.
	BareFunction = waivable("bare_function")

	// SecretInStatement finds a new or changed property, comment, constraint or query that seems to hold a [secret](secrets.md), which
	// would be written to the state. A property that is already stored gives a warning.
	SecretInStatement = waivable("secret_in_statement")

	// ConstraintNotStored finds a constraint that this metastore cannot store, so that no engine would know of it.
	ConstraintNotStored = waivable("constraint_not_stored")

	// IcebergConstraint finds a default or a constraint that a new Iceberg table would not keep. An Iceberg table stores only `NOT NULL`
	// and a primary key.
	IcebergConstraint = waivable("iceberg_constraint")

	// Dialect finds text that means different things to different engines, while neither the resource nor the file names a
	// [dialect](dialects.md#where-the-dialect-must-be-named).
	Dialect = waivable("dialect")

	// IgnoredClause finds a clause or a property that has an effect in an engine, but would have no effect when the provider applies it.
	IgnoredClause = waivable("ignored_clause")

	// UndeclaredTarget finds an `ALTER` of something that the metastore has, but that the SQL files never declared. The provider changes
	// only what the files declare, so the statement would do nothing.
	UndeclaredTarget = waivable("undeclared_target")

	// OutsideDatabases finds a statement that creates, alters, renames, syncs or drops something outside the resource's `databases`.
	// Such an object may belong to [another team](teams.md).
	OutsideDatabases = waivable("outside_databases")
)
