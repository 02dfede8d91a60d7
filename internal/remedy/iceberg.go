package remedy

import (
	"fmt"
	"strings"
)

const (
	renameInSQL  = "keep the old name in the CREATE TABLE, and add an ALTER TABLE ... RENAME COLUMN"
	allowDrop    = "To drop the column, set allow_unsafe_column_changes = true"
	allowDropSQL = "To drop the column, list the table in allow_unsafe_column_changes"
	takePlace    = "If one table is to take the other's place, drop the old table first, in a separate apply."
)

// The remedies for Iceberg tables.
var (
	AllowColumnDrop = worded(
		allowDrop+". If the column has a new name, say so in renamed_columns.",
		allowDropSQL+". If the column has a new name, "+renameInSQL+".")
	DeclareRenames = worded(
		"If a column has a new name, say so in renamed_columns.",
		"If a column has a new name, "+renameInSQL+".")
	AddAsOptional = worded(
		"Add the column as optional. If it is an old column under a new name, say so in renamed_columns.",
		"Add the column without NOT NULL. If it is an old column under a new name, "+renameInSQL+".")
	LeaveOptional = worded(
		"Leave the column optional.",
		"Leave NOT NULL out.")
	RemoveRename = worded(
		"If the values are to stay where they are, remove the entry from renamed_columns.",
		"If the values are to stay where they are, remove the RENAME COLUMN, and give the column its present name in the CREATE TABLE.")
	CorrectRename = worded(
		"Correct the entry in renamed_columns. If you mean to drop the column, do so in a separate apply.",
		"Correct the RENAME COLUMN. If you mean to drop the column, do so in a separate apply.")
	SortWithout = worded(
		"Set sort_by without the column.",
		"Add a WRITE ORDERED BY without the column.")
	IdentifyWithout = worded(
		"Set identifier_columns without the column.",
		"Add a SET IDENTIFIER FIELDS without the column.")
	DeclareOrder = worded(
		"Set sort_by or identifier_columns instead.",
		"Add a WRITE ORDERED BY or a SET IDENTIFIER FIELDS instead.")
	SeparateDirectories = worded(
		"Give each table a location of its own. To rename a table, change its name in place. "+takePlace,
		"Give each table a LOCATION of its own. To rename a table, add an ALTER TABLE ... RENAME TO. "+takePlace)
	UseEmptyDirectory = worded(
		"For a table without those rows, set location to an empty directory, or first move the files away.",
		"For a table without those rows, give the table an empty directory as its LOCATION, or first move the files away.")
)

// RenameColumn says that a column has a new name, and is not dropped.
type RenameColumn struct {
	From, To string
}

// InAttributes implements [problem.Remedy].
func (r RenameColumn) InAttributes() string {
	return fmt.Sprintf("To rename the column, add %q = %q to renamed_columns. %s.", r.From, r.To, allowDrop)
}

// InSQL implements [problem.Remedy].
func (r RenameColumn) InSQL() string {
	return "To rename the column, " + renameInSQL + ". " + allowDropSQL + "."
}

// SetFormatVersion gives an Iceberg table a version of the format.
type SetFormatVersion struct {
	Version int
}

// InAttributes implements [problem.Remedy].
func (r SetFormatVersion) InAttributes() string {
	return fmt.Sprintf("Set format_version = %d.", r.Version)
}

// InSQL implements [problem.Remedy].
func (r SetFormatVersion) InSQL() string {
	return fmt.Sprintf("Set the property format-version to %d.", r.Version)
}

// OrderPartitionFields lists the partition fields as format 1 keeps them.
type OrderPartitionFields struct {
	Fields []string
}

// InAttributes implements [problem.Remedy].
func (r OrderPartitionFields) InAttributes() string {
	return "List them as " + strings.Join(r.Fields, ", ") + ", or set format_version = 2."
}

// InSQL implements [problem.Remedy].
func (r OrderPartitionFields) InSQL() string {
	return "List them as " + strings.Join(r.Fields, ", ") + ", or set the property format-version to 2."
}

// RegisterFrom brings a dropped table back from its metadata.
type RegisterFrom struct {
	Table, File string
}

// InAttributes implements [problem.Remedy].
func (r RegisterFrom) InAttributes() string {
	return fmt.Sprintf("To restore the table, declare it as a metastore_iceberg_table with:\n\n  register_from = %q", r.File)
}

// InSQL implements [problem.Remedy].
func (r RegisterFrom) InSQL() string {
	return "To restore the table, put this statement in a SQL file:\n\n  " + RegisterCall(r.Table, r.File)
}

// RegisterCall returns the statement that registers a table from a metadata file.
func RegisterCall(table, file string) string {
	escaped := strings.NewReplacer(`\`, `\\`, "'", `\'`)
	return fmt.Sprintf("CALL system.register_table('%s', '%s');", escaped.Replace(table), escaped.Replace(file))
}

// RegisterLater keeps the commits that a table has had since the file which was to be registered.
type RegisterLater struct {
	Table, File string
}

const failedCommitsToo = "A failed commit can leave a later metadata file too. The file that a destroy prints is always the table's true last file."

// InAttributes implements [problem.Remedy].
func (r RegisterLater) InAttributes() string {
	return fmt.Sprintf("To keep them, set:\n\n  register_from = %q\n\n%s", r.File, failedCommitsToo)
}

// InSQL implements [problem.Remedy].
func (r RegisterLater) InSQL() string {
	return fmt.Sprintf("To keep them, write:\n\n  %s\n\n%s", RegisterCall(r.Table, r.File), failedCommitsToo)
}

// RegisterInstead gives a new table the rows of the one whose metadata lies in its directory.
type RegisterInstead struct {
	Table, File string
}

// InAttributes implements [problem.Remedy].
func (r RegisterInstead) InAttributes() string {
	return fmt.Sprintf("If that table is gone from its metastore, restore it with:\n\n  register_from = %q", r.File)
}

// InSQL implements [problem.Remedy].
func (r RegisterInstead) InSQL() string {
	return fmt.Sprintf("If that table is gone from its metastore, restore it by listing %q in register_existing, "+
		"or with this statement in a SQL file:\n\n  %s",
		r.Table, RegisterCall(r.Table, r.File))
}

// MoveToIceberg hands an Iceberg table from the metastore_table of this label to its own kind of resource.
type MoveToIceberg struct {
	Label string
}

// InAttributes implements [problem.Remedy].
func (r MoveToIceberg) InAttributes() string {
	return fmt.Sprintf("Declare the table as a metastore_iceberg_table, with the parameters as its properties, and carry the state over:\n\n"+
		"  moved {\n    from = metastore_table.%s\n    to   = metastore_iceberg_table.%[1]s\n  }", r.Label)
}

// InSQL implements [problem.Remedy].
func (r MoveToIceberg) InSQL() string { return "Write the table's statement with USING iceberg." }
