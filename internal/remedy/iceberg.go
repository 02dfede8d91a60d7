package remedy

import (
	"fmt"
	"strings"
)

const (
	renameInSQL  = "keep the old name in the CREATE TABLE, and add an ALTER TABLE ... RENAME COLUMN"
	allowDrop    = "To drop it, set allow_unsafe_column_changes = true"
	allowDropSQL = "To drop it, list the table in allow_unsafe_column_changes"
	takePlace    = "If one is to take the other's place, drop that one first, in an apply of its own."
)

// The remedies for Iceberg tables.
var (
	AllowColumnDrop = worded(
		allowDrop+"; if it has a new name, say so in renamed_columns.",
		allowDropSQL+"; if it has a new name, "+renameInSQL+".")
	DeclareRenames = worded(
		"If one has a new name, say so in renamed_columns.",
		"If one has a new name, "+renameInSQL+".")
	AddAsOptional = worded(
		"Add it as optional or, if it is an old column under a new name, say so in renamed_columns.",
		"Add it without NOT NULL or, if it is an old column under a new name, "+renameInSQL+".")
	LeaveOptional = worded(
		"Leave it optional.",
		"Leave NOT NULL out.")
	RemoveRename = worded(
		"If they are to stay, remove the entry.",
		"If they are to stay, remove the RENAME COLUMN, and give the column its present name in the CREATE TABLE.")
	CorrectRename = worded(
		"Correct the entry or, if the drop is meant, make it in an apply of its own.",
		"Correct the RENAME COLUMN or, if the drop is meant, make it in an apply of its own.")
	SortWithout = worded(
		"Set sort_by without it.",
		"Add a WRITE ORDERED BY without it.")
	IdentifyWithout = worded(
		"Set identifier_columns without it.",
		"Add a SET IDENTIFIER FIELDS without it.")
	DeclareOrder = worded(
		"Set sort_by or identifier_columns instead.",
		"Add a WRITE ORDERED BY or a SET IDENTIFIER FIELDS instead.")
	SeparateDirectories = worded(
		"Give each a location of its own. To rename a table, change its name in place. "+takePlace,
		"Give each a LOCATION of its own. To rename a table, add an ALTER TABLE ... RENAME TO. "+takePlace)
	UseEmptyDirectory = worded(
		"For a table without those rows, set location to an empty directory, or first move the files away.",
		"For a table without those rows, give it an empty directory as its LOCATION, or first move the files away.")
)

// RenameColumn says that a column has a new name, and is not dropped.
type RenameColumn struct {
	From, To string
}

// InAttributes implements [problem.Remedy].
func (r RenameColumn) InAttributes() string {
	return fmt.Sprintf("To rename it, add %q = %q to renamed_columns. %s.", r.From, r.To, allowDrop)
}

// InSQL implements [problem.Remedy].
func (r RenameColumn) InSQL() string {
	return "To rename it, " + renameInSQL + ". " + allowDropSQL + "."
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
	return fmt.Sprintf("To have the table back, declare it as a metastore_iceberg_table with:\n\n  register_from = %q", r.File)
}

// InSQL implements [problem.Remedy].
func (r RegisterFrom) InSQL() string {
	return "To have the table back, put this in a file:\n\n  " + RegisterCall(r.Table, r.File)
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

const failedCommitsToo = "A commit that failed leaves such a file too. The one that a destroy prints is the true last one."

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
	return fmt.Sprintf("If that table is gone from its metastore, have it back with:\n\n  register_from = %q", r.File)
}

// InSQL implements [problem.Remedy].
func (r RegisterInstead) InSQL() string {
	return fmt.Sprintf("If that table is gone from its metastore, have it back by listing %q in register_existing, or with this in a file:\n\n  %s",
		r.Table, RegisterCall(r.Table, r.File))
}

// MoveToIceberg hands an Iceberg table from the metastore_table of this label to its own kind of resource.
type MoveToIceberg struct {
	Label string
}

// InAttributes implements [problem.Remedy].
func (r MoveToIceberg) InAttributes() string {
	return fmt.Sprintf("Declare it as a metastore_iceberg_table, with the parameters as its properties, and carry the state over:\n\n"+
		"  moved {\n    from = metastore_table.%s\n    to   = metastore_iceberg_table.%[1]s\n  }", r.Label)
}

// InSQL implements [problem.Remedy].
func (r MoveToIceberg) InSQL() string { return "Write its statement with USING iceberg." }
